PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: run test lint soak

run: $(READY)
	$(BIN)/tablecast serve $(ARGS)

test: $(READY)
	$(BIN)/pytest -n 3 --dist worksteal -ra $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

soak: $(READY)
	$(BIN)/pytest -m soak --timeout 3600 -s $(ARGS)

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
