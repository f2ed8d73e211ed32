# One container, with SQLite and the embedded broker:
#   docker compose -f deploy/compose.yaml up -d
# Put LISTEN=0.0.0.0 before that to let other machines in.
name: tablecast

services:
  host:
    build: {context: .., dockerfile: deploy/Dockerfile}
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    environment:
      TABLECAST_NAME: tablecast
    ports:
      - ${LISTEN:-127.0.0.1}:8080:8080
      - ${LISTEN:-127.0.0.1}:1883:1883
    volumes:
      - data:/data
    tmpfs: [/tmp]
    ulimits: {nofile: 65536}

volumes:
  data:
