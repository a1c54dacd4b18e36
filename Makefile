PYTHON ?= python3
BIN := .venv/bin
# --inexact leaves uv itself in the environment.
SYNC := $(BIN)/uv sync --frozen --inexact --quiet

RIVALS := tests/bench/speed/rivals

.PHONY: run test check bench

# make run ARGS="--host 0.0.0.0 --port 9000"
run: $(BIN)/uv
	$(SYNC) --no-dev
	$(BIN)/playhall serve $(ARGS)

# make test ARGS="-k reversi"
test: $(BIN)/uv
	$(SYNC)
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

# The linters and type checkers. Those for the browser's code need Node.js.
check: $(BIN)/uv node_modules
	$(BIN)/uv lock --check --quiet
	$(SYNC)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/django-admin makemigrations --check --dry-run --settings tests.settings --pythonpath .
	npm run --silent check

# make bench ARGS="frame --only playhall --runs 1"
bench: $(BIN)/uv $(RIVALS)/node_modules
	$(SYNC) --group bench
	$(BIN)/python -m tests.bench.speed $(ARGS)

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit("Playhall needs Python 3.11 or later. Name one: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check "uv>=0.14,<0.15"

node_modules: package-lock.json
	npm ci --silent
	touch $@

$(RIVALS)/node_modules: $(RIVALS)/package-lock.json
	npm ci --silent --prefix $(RIVALS)
	touch $@
