PYTHON ?= python3
BIN := .venv/bin
PYTEST = $(BIN)/pytest -n 3 --dist worksteal $(ARGS)
CATALOGUES := $(wildcard */locale/*/LC_MESSAGES/*.po) # installing compiles them
SYSTEM_TESTS := tests/browser tests/faults tests/operations tests/server
unexport PYTHONDONTWRITEBYTECODE # or each of the tests' many processes would compile its imports

.PHONY: run test test-system test-postgresql lint bench

run: .venv/run-ready
	$(BIN)/bayesquiz serve $(ARGS)

# All but the system tests, on SQLite. There are three processes because many tests wait.
test: .venv/dev-ready
	DATABASE_URL= $(PYTEST) $(addprefix --ignore=,$(SYSTEM_TESTS))

# The rest, which drive browsers and whole sites: on SQLite and a desktop's screen.
test-system: .venv/dev-ready
	DATABASE_URL= $(PYTEST) $(SYSTEM_TESTS)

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
