PYTHON ?= python3
BIN := .venv/bin
CORPORA ?= ../shared/corpora

.PHONY: demo test check lowest benchmarks pins

demo: .venv/demo
	$(BIN)/stylome demo

test: .venv/dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

check: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lowest: .venv/dev
	.ci/lowest

benchmarks: .venv/dev .venv/benchmarks
	$(BIN)/python -m benchmarks --corpora $(CORPORA) $(SUITES)

# After upgrading packages in .venv, record their versions.
pins: .venv/dev .venv/benchmarks
	$(BIN)/pip list --format freeze --exclude stylome --exclude pip --exclude setuptools > constraints.txt

# Each of these installs the extra of its name.
.venv/demo .venv/dev .venv/benchmarks: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$(@F)]"
	touch $@
