PYTHON ?= python3
BIN := .venv/bin
# --inexact leaves uv itself in the environment.
SYNC := $(BIN)/uv sync --frozen --inexact --quiet

RIVALS := tests/bench/speed/rivals
# Three processes keep two cores busy, because many tests spend their time waiting for ticks.
PYTEST := $(BIN)/pytest --numprocesses 3 --dist worksteal

# The tests start many Python processes, which should not each compile Django again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow test-scaled test-all check bench

# make run ARGS="--host 0.0.0.0 --port 9000"
run: $(BIN)/uv
	$(SYNC) --no-dev
	$(BIN)/playhall serve $(ARGS)

# The quick tests: make test ARGS="-k reversi"
# A file or folder that is named runs whole, slow or not: make test ARGS="tests/browser/test_room.py"
test: $(BIN)/uv
	$(SYNC)
	$(PYTEST) --quick $(ARGS)

test-all: test test-slow test-scaled

# The tests marked `slow`. Those in the browser need axe-core, from node_modules.
test-slow: $(BIN)/uv node_modules
	$(SYNC)
	$(PYTEST) -m slow $(ARGS)

# The lobby's tests again, on PostgreSQL and Redis.
test-scaled: $(BIN)/uv
	$(SYNC)
	$(PYTEST) --scaled tests/lobby $(ARGS)

# The linters and type checkers. They need Node.js and GNU gettext.
check: $(BIN)/uv node_modules
	$(BIN)/uv lock --check --quiet
	$(SYNC)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/django-admin makemigrations --check --dry-run --settings tests.settings --pythonpath .
	npm run --silent check
	$(BIN)/playhall translate --check

# Alone, this lists the scenes. To run one: make bench ARGS="frame --only playhall --runs 1"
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
