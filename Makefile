# Each target makes the virtual environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := -m pip install --quiet --disable-pip-version-check -c constraints.txt
INSTALL := $(BIN)/python $(PIP) -e
PYTEST := $(BIN)/python -m pytest -n auto --dist worksteal

# TensorFlow and PyTorch each bring a cuDNN, so on a GPU each has an environment of its own.
KERAS_BACKEND ?= tensorflow
GPU_VENV ?= .venv-gpu-$(KERAS_BACKEND)
GPU_EXTRA := $(if $(filter torch,$(KERAS_BACKEND)),pretrained,gpu)

.PHONY: demo test test-all test-long docs renew trim mutants test-gpu has-gpu

demo: $(VENV)/.demo
	$(BIN)/python -m reproduce table5 profile=demo

test: $(VENV)/.test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(PYTEST) -m "not slow and not long"

test-all: test
	$(PYTEST) -m "slow and not long"
	KERAS_BACKEND=torch $(PYTEST) -m torch tests/models tests/pytorch

test-long: $(VENV)/.test
	$(BIN)/python $(PIP) hydra-optuna-sweeper
	$(BIN)/python -m pytest -m "long or optuna"

# mkdocstrings passes over a folder without __init__.py, and datasets/ and models/ must have none.
docs: $(VENV)/.test
	rm -rf build/api && mkdir -p build/api && cp -RL reproduce build/api
	touch build/api/reproduce/datasets/__init__.py build/api/reproduce/models/__init__.py
	$(BIN)/mkdocs build

renew: $(VENV)/.test
	$(BIN)/python -m tests.pinned.renew $(if $(RAISE),--raise)

trim: $(VENV)/.test
	$(BIN)/python -m tests.trim_records

mutants: $(VENV)/.test
	$(BIN)/python -m tests.mutants $(FAULTS)

test-gpu: has-gpu $(GPU_VENV)/.gpu
	KERAS_BACKEND=$(KERAS_BACKEND) $(GPU_VENV)/bin/python -m benchmarks.gpu_report

has-gpu:
	@nvidia-smi -L || { echo "error: nvidia-smi lists no GPU, so nothing was tested." >&2; exit 1; }

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.demo: setup.cfg constraints.txt | $(BIN)/python
	$(INSTALL) ".[demo]"
	touch $@

$(VENV)/.test: setup.cfg constraints.txt | $(BIN)/python
	$(INSTALL) ".[demo,text,bert,pretrained,launchers,tensorboard,lint,dev]"
	touch $@

$(GPU_VENV)/.gpu: setup.cfg constraints.txt | has-gpu
	$(PYTHON) -m venv $(GPU_VENV)
	$(GPU_VENV)/bin/python $(PIP) -e ".[demo,dev,$(GPU_EXTRA)]"
	touch $@
