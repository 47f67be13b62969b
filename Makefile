PYTHON ?= python3
BIN := .venv/bin

.PHONY: run site test lint docs pictures bench cross-check limits fuzz

run: .venv/dev
	$(BIN)/hearthrule serve $(ARGS)

test: .venv/dev
	$(BIN)/pytest -q -rs

site: .venv/dev tools/site/node_modules tools/site/wheels
	$(BIN)/python -m tools.site

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/dev
	$(BIN)/python -m tools.make_docs

pictures: .venv/dev
	$(BIN)/python -m tools.pictures

bench: .venv/bench site
	$(BIN)/python -m benchmarks $(ARGS)

cross-check: .venv/bench
	$(BIN)/python -m tools.cross_check

limits: .venv/dev
	$(BIN)/python -m tools.limits

fuzz: .venv/fuzz
	for parser in notation ranges monsters rules; do $(BIN)/python -m tools.fuzz $$parser $(ARGS) || exit 1; done

tools/site/node_modules: tools/site/package-lock.json
	cd tools/site && npm ci
	touch $@

tools/site/wheels: tools/site/wheels.txt | .venv/dev
	rm -rf $@ $@.part
	$(BIN)/python -m pip download --quiet --disable-pip-version-check --require-hashes --no-deps --only-binary :all: \
		--python-version 3.14 --platform pyemscripten_2026_0_wasm32 --platform manylinux2014_x86_64 -r $< --dest $@.part
	mv $@.part $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/dev .venv/bench .venv/fuzz: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".[$(@F)]"
	touch $@
