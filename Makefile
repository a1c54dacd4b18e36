PYTHON ?= python3
BIN := .venv/bin
# --inexact leaves uv itself in the environment.
SYNC := $(BIN)/uv sync --frozen --inexact --quiet
DRY_RUN := $(SYNC) --no-dev --no-install-project --dry-run

# The newest Python that Django 5.2 supports. .ci/run reads this line.
NEWEST_PYTHON := 3.14

define NO_WHEELS

Some of Playhall's libraries have no wheel (a ready-made build) for this Python on this computer.
There are wheels for Python 3.11 to 3.15, and no newer one, on macOS 10.15 or later, and on
64-bit Linux with glibc 2.28 or later. Either of these should help:

  To use another Python:  rm -rf .venv && make run PYTHON=python$(NEWEST_PYTHON)
  To compile the libraries, with a C compiler and Rust installed:  make run COMPILE=yes

endef
export NO_WHEELS

RIVALS := tests/bench/speed/rivals
# Three processes keep two cores busy, because many tests spend their time waiting for ticks.
PARALLEL := --numprocesses 3 --dist worksteal
PYTEST := $(BIN)/pytest $(PARALLEL)
SERVER_TESTS := $(patsubst %,tests/config/test_%.py,back_pressure guards proxy short_path)

# The tests start many Python processes, which should not each compile Django again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow test-scaled test-newest test-mac-versions test-all check bench

# make run ARGS="--host 0.0.0.0 --port 9000"
# A wheel is missing if the dry run fails only while it may not compile.
run: $(BIN)/uv
ifneq ($(COMPILE),yes)
	@$(DRY_RUN) --no-build || { $(DRY_RUN) 2>/dev/null && echo "$$NO_WHEELS" >&2; exit 1; }
endif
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

# The quick tests on the newest Python. uv downloads that if it is not on the PATH.
test-newest: $(BIN)/uv
	UV_PROJECT_ENVIRONMENT=.venv/newest $(SYNC) --python $(NEWEST_PYTHON)
	PATH="$$PATH:$(CURDIR)/$(BIN)" .venv/newest/bin/pytest $(PARALLEL) --quick $(ARGS)

# The server's tests with the older libraries that an Intel Mac gets. They run on any system.
test-mac-versions: $(BIN)/uv
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .venv/mac
	$(BIN)/uv export --frozen --no-emit-project --no-hashes \
	  | $(BIN)/uv pip compile - --no-deps --python .venv/mac --python-platform x86_64-apple-darwin \
	  | $(BIN)/uv pip sync - --quiet --python .venv/mac
	.venv/mac/bin/pytest $(PARALLEL) $(SERVER_TESTS) $(ARGS)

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
