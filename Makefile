PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint docs bench cross-check limits fuzz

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

cross-check: .venv/bench
	$(BIN)/python -m tools.cross_check

limits: .venv/dev
	$(BIN)/python -m tools.limits

fuzz: .venv/fuzz
	for parser in notation ranges monsters rules; do $(BIN)/python -m tools.fuzz $$parser $(ARGS) || exit 1; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/dev .venv/bench .venv/fuzz: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[$(@F)]"
	touch $@
