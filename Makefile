PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint site perf reports

install: .venv/installed

# pip compiles no editable source, and where Python may not cache it, every worker would.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	$(BIN)/python -m compileall -q mdbench plugins
	touch $@

# Apart, so that the demo and the tests stay light. Its CPU build is enough.
.venv/pytorch: .venv/installed
	$(BIN)/python -m pip install --quiet torch==2.16.0
	touch $@

demo: install
	$(BIN)/mdbench run examples/demo.yaml --out results/demo

test: install
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal -ra $(PYTEST_OPTIONS)

lint: .venv/pytorch
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

site: install
	$(BIN)/sphinx-build --quiet --fail-on-warning --conf-dir docs . site

perf: .venv/pytorch
	$(BIN)/python -m perf

reports: .venv/pytorch
	$(BIN)/python reports/regenerate.py
