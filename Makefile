PYTHON ?= python3
PORT ?= 8000
SLOW ?= slow

# Use the machine's uv, or fetch one into the checkout.
UV := $(or $(shell command -v uv),.uv/bin/uv)
BIN := .venv/bin
# Where mimalloc is installed, it takes a sixteenth off the tests.
MIMALLOC := $(firstword $(wildcard /usr/lib/*/libmimalloc.so))
PYTEST := $(if $(MIMALLOC),LD_PRELOAD=$(MIMALLOC) PYTHONMALLOC=malloc MIMALLOC_LARGE_OS_PAGES=1) $(BIN)/pytest

.PHONY: demo serve test test-slow lint setup

demo: $(UV)
	$(UV) sync --quiet --frozen --inexact --no-dev
	$(BIN)/crux demo --port $(PORT)

serve: $(UV)
	$(UV) sync --quiet --frozen --inexact --no-dev
	$(BIN)/crux serve --port $(PORT)

setup: $(UV)
	$(UV) sync --quiet --frozen --all-extras

test: setup
	$(PYTEST) -n auto --maxprocesses 4 --dist worksteal -m "not slow"

# Browsers and servers often wait, so three processes keep two cores busy.
test-slow: setup
	UV=$(abspath $(UV)) $(PYTEST) -n 3 --dist loadgroup -m "$(SLOW)"

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

# Debian's Python has pip or venv only as separate packages, so either will do.
.uv/bin/uv:
	$(PYTHON) -m pip install --quiet --target .uv uv \
		|| { $(PYTHON) -m venv .uv && .uv/bin/pip install --quiet uv; } \
		|| { echo "Could not fetch uv: $(PYTHON) needs pip or venv, and a network." >&2; exit 1; }
