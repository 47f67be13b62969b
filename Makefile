PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint docs bench

run: .venv/dev
	$(BIN)/hearthrule roll chase --predator-speed 40 --predator-skill "Ride +6" --prey-skill 4 --faces 12,16
	$(BIN)/hearthrule odds chase --predator-speed 40 --predator-skill "Ride +6" --prey-skill 4

test: .venv/dev
	$(BIN)/pytest -q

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
