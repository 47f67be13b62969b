PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint docs bench

run: .venv/dev
	$(BIN)/hearthrule serve $(ARGS)

test: .venv/dev
	$(BIN)/pytest -q -rs

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/dev
	$(BIN)/python -m tools.make_docs

bench: .venv/bench
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/dev .venv/bench: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[$(@F)]"
	touch $@
