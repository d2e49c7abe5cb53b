PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run ui test lint bench

run: $(VENV)/.product ## Set up, and run the main job on ./data
	$(BIN)/mega-brain run

ui: $(VENV)/.product ## Set up, and open the reader and the Dagster UI on ./data
	$(BIN)/mega-brain ui

test: $(VENV)/.development $(VENV)/whisper-tiny/tokenizer.json ## Set up, and run the tests
	$(BIN)/pytest -n auto --dist loadfile

lint: $(VENV)/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.development ## Measure speed and memory. BENCH="job --megabytes 205" chooses
	$(BIN)/python -m pip install --quiet -e '.[bench]'
	$(BIN)/python -m compileall -q mega_brain_dagster
	$(BIN)/python -m benchmarks.speed $(BENCH)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/whisper-tiny/tokenizer.json: | $(VENV)/.development
	$(BIN)/python scripts/make_speech_model.py openai/whisper-tiny $(@D)

$(VENV)/.product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

$(VENV)/.development: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev,semantic,dask,audio]'
	touch $@ $(VENV)/.product
