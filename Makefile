PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test test-firefox lint
.DELETE_ON_ERROR:

demo: .venv/installed
	@mkdir -p build
	$(BIN)/inkwise example > build/example.jsonl
	$(BIN)/inkwise analyze build/example.jsonl -o build/example.png --force

test: .venv/installed-test
	$(BIN)/python -m pytest

# Later releases of Playwright send a command that Debian's Firefox 153 does not know.
test-firefox: .venv/installed-test
	$(PIP) --upgrade --target build/playwright "playwright==1.60.*"
	PYTHONPATH=build/playwright INKWISE_TEST_BROWSER=firefox $(BIN)/python -m pytest \
		tests/web/canvas/test_drawing.py tests/web/canvas/test_storage.py

lint: .venv/installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Dependency groups need pip 25.1.
.venv/installed: pyproject.toml | $(BIN)/python
	$(PIP) "pip>=25.1"
	$(PIP) --editable ".[read,remarkable]"
	@touch $@

# The project is named again so that a group cannot move a library past what the project allows.
.venv/installed-%: .venv/installed
	$(PIP) --editable ".[read,remarkable]" --group $*
	@touch $@
