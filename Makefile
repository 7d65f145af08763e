PYTHON ?= python3
BIN := .venv/bin
MARKER := \# compiled:
GROUPS := $(shell grep -rh --include='*.py' '^$(MARKER) ' arena | cut -d' ' -f3 | sort -u)
sources = $(shell grep -rlx --include='*.py' '$(MARKER) $1' arena)

.PHONY: build demo test test-all lint bench clean

build: $(GROUPS:%=build/%.stamp)
	@$(BIN)/python -m compileall -q arena protocol sdk/python

.venv/installed: pyproject.toml
	test -d .venv || $(PYTHON) -m venv .venv
	ARENA_COMPILE=none $(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

# A stale shared library would hide an edited source file.
.SECONDEXPANSION:
build/%.stamp: $$(call sources,$$*) | .venv/installed
	mkdir -p build && touch $@.started
	ARENA_COMPILE=$* $(BIN)/python setup.py --quiet build_ext --inplace
	mv $@.started $@

demo: build
	$(BIN)/arena run "$(BIN)/python starter_bots/halite/python/bot.py" @miner

test: build
	$(BIN)/pytest --numprocesses auto -m "not slow" $(ARGS)

test-all: build
	$(BIN)/pytest --numprocesses auto $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: build
	$(BIN)/python -m bench $(ARGS)

clean:
	rm -rf build dist
	find arena -name '*.so' -delete
