PYTHON ?= python3
BIN := .venv/bin
PYTEST = $(BIN)/pytest -n 3 --dist worksteal $(ARGS)
CATALOGUES := $(wildcard */locale/*/LC_MESSAGES/*.po) # installing compiles them
unexport PYTHONDONTWRITEBYTECODE # or each of the tests' many processes would compile its imports

.PHONY: run test test-postgresql lint bench

run: .venv/run-ready
	$(BIN)/bayesquiz serve $(ARGS)

# Every test, on SQLite and a desktop's screen. There are three processes because many tests
# wait for a server.
test: .venv/dev-ready
	DATABASE_URL= $(PYTEST)

# Every test again, on a throwaway PostgreSQL and a phone's screen.
test-postgresql: .venv/dev-ready
	$(BIN)/python -m tests.postgres $(PYTEST)

bench: .venv/dev-ready
	$(BIN)/python -m benchmarks $(ARGS)

lint: .venv/dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/djlint templates --lint

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "bayesquiz needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/run-ready: pyproject.toml constraints.txt $(CATALOGUES) | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[pdf]"
	touch $@

.venv/dev-ready: pyproject.toml constraints.txt $(CATALOGUES) | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	touch $@ .venv/run-ready
