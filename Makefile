PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint editor

demo: .venv/ready
	$(BIN)/grader check submissions_example/hanoi/passed/recursive.py
	@echo
	$(BIN)/grader check submissions_example/hanoi/larger-on-smaller/swapped_first_call.py || test $$? = 1

test: .venv/ready-to-test
	$(BIN)/pytest -n auto --maxprocesses 4

lint: .venv/ready-to-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

# Makes the web page's copy of CodeMirror again, from the versions in its lock file.
editor:
	cd grader/platforms/web/codemirror && npm ci && npm run build && rm -r node_modules

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/ready-to-test: .venv/ready
	$(BIN)/pip install --quiet --editable '.[test,lint]'
	touch $@
