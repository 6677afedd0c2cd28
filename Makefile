PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: compile test lint docs bench clean

compile: $(VENV)/.installed
	$(BIN)/specc compile --base none

test: $(VENV)/.installed
	$(BIN)/pytest $(PYTEST_ARGS)

lint: $(VENV)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(VENV)/.installed
	$(BIN)/python scripts/write_docs.py

bench: $(VENV)/.installed
	$(BIN)/pip install --quiet check-jsonschema
	$(BIN)/python -m compileall -q specc
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python benchmarks/run.py

clean:
	rm -rf $(VENV) dist .mypy_cache .pytest_cache .ruff_cache .hypothesis

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
