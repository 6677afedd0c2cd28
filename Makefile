PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: compile test cases environments lint docs bench foresight imports fuzz clean

compile: $(VENV)/.installed
	$(BIN)/specc compile --base none

test: $(VENV)/.installed
	$(BIN)/pytest $(or $(PYTEST_ARGS),--numprocesses 2 --dist loadfile)

cases: $(VENV)/.installed
	SPECC_TEST_REFRESH=1 $(BIN)/pytest --quiet tests/test_cases.py $(PYTEST_ARGS)

environments: $(VENV)/.installed
	$(BIN)/python -c 'from specc.smoke.environments import RECIPES, environment_for; list(map(environment_for, RECIPES))'

lint: $(VENV)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: $(VENV)/.installed
	$(BIN)/python scripts/write_docs.py

bench: $(VENV)/.installed
	$(BIN)/pip install --quiet check-jsonschema
	$(BIN)/python -m compileall -q specc
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python benchmarks/run.py

foresight: $(VENV)/.installed
	$(BIN)/python benchmarks/foresight.py $(REPOSITORIES)

imports: $(VENV)/.installed
	$(BIN)/python benchmarks/imports.py $(REPOSITORIES)

fuzz: $(VENV)/.installed
	$(BIN)/pip install --quiet atheris
	$(BIN)/python tests/shell/fuzz.py -max_total_time=300

clean:
	rm -rf $(VENV) dist .mypy_cache .pytest_cache .ruff_cache .hypothesis

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
