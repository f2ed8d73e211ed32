# From the project's root: docker build -f deploy/Dockerfile -t tablecast .
FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/tablecast && /opt/tablecast/bin/pip install --no-cache-dir /source

FROM python:3.12-slim
RUN useradd --uid 10001 --user-group --no-create-home tablecast \
    && install -d -o tablecast -g tablecast -m 700 /data
COPY --from=build /opt/tablecast /opt/tablecast
ENV PATH=/opt/tablecast/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    TABLECAST_BIND=0.0.0.0 \
    TABLECAST_DATA=/data
USER 10001:10001
VOLUME /data
EXPOSE 1883 8080
HEALTHCHECK --interval=10s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/healthz', timeout=3)"]
ENTRYPOINT ["tablecast"]
CMD ["serve"]
