# Each target makes the virtual environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: demo test

demo: $(VENV)/.demo
	$(BIN)/python -m reproduce table5 profile=demo

test: $(VENV)/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m pytest -n auto --dist loadfile

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.demo: setup.cfg constraints.txt | $(BIN)/python
	$(INSTALL) ".[demo]"
	touch $@

$(VENV)/.test: setup.cfg constraints.txt | $(BIN)/python
	$(INSTALL) ".[demo,text,bert,pretrained,launchers,tensorboard,dev]"
	touch $@
