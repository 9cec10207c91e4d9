PYTHON ?= python3
BIN := .venv/bin

.PHONY: serve test lint benchmark openapi

serve: .venv/.service
	$(BIN)/wilks serve $(ARGS)

test: .venv/.dev
	$(BIN)/pytest $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

openapi: .venv/.dev
	$(BIN)/wilks openapi > openapi/openapi.json

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.service: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
