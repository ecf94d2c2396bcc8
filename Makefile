PYTHON ?= python3
BIN := .venv/bin

.PHONY: book test lint bench mutants clean

book: .venv/installed
	$(BIN)/teachal build

# The browser tests read the one real build, so it comes first and has all the cores.
test: lint book
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: .venv/installed
	$(BIN)/python -m benchmarks

mutants: .venv/installed
	$(BIN)/python -m tests.mutants

clean:
	rm -rf _build/runs _build/stage

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps -e .
	touch $@
