PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint perf reports

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/mdbench run examples/demo.yaml --out results/demo

test: install
	$(BIN)/python -m pytest --numprocesses auto -ra $(PYTEST_OPTIONS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

perf: install
	$(BIN)/python -m perf

reports: install
	$(BIN)/python reports/regenerate.py
