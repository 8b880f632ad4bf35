PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test test-oldest lint lint-web bench fuzz codecs generate cow go clean

demo: .venv/installed codecs  ## Build the KGS and Cow descriptions, and decode a few frames
	@$(BIN)/wirebook build kgs -o build/kgs
	@$(BIN)/wirebook build cow -o build/cow
	@printf '\nKGS frames from a client:\n'
	@$(BIN)/wirebook decode kgs --origin client --hex examples/kgs_client.hex
	@printf '\nCow datagrams from a server:\n'
	@$(BIN)/wirebook decode cow --origin server --hex examples/cow_server.hex
	@printf '\nOpen the reference pages:\n  file://%s/build/kgs/index.html\n  file://%s/build/cow/index.html\n' "$(CURDIR)" "$(CURDIR)"

test: .venv/with-dev codecs
	$(BIN)/pytest -q -n auto

OLDEST := build/oldest
test-oldest:  ## The tests that meet each dependency, on the oldest versions that pyproject.toml allows
	$(PYTHON) -m venv --clear $(OLDEST)
	sed -n '/^dependencies/,/^dev/p' pyproject.toml | grep -oE '[a-z0-9-]+>=[0-9.]+' \
		| sed 's/>=/==/' > $(OLDEST)/constraints.txt
	$(OLDEST)/bin/pip install --quiet --disable-pip-version-check --constraint $(OLDEST)/constraints.txt \
		--editable '.[kgs,strategies]' lxml playwright pytest pytest-asyncio pytest-timeout
	$(OLDEST)/bin/pytest -q tests/cli/test_hex.py tests/generate/html/test_page.py tests/tools/test_explain.py \
		tests/test_strategies.py tests/runtime/net/test_udp.py tests/games/kgs/go/test_sgf.py \
		tests/games/kgs/server/test_matches.py tests/games/kgs/web/test_front.py

lint: .venv/with-dev codecs
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-web: .venv/installed codecs  ## Needs Node
	$(BIN)/wirebook build kgs --target typescript -o build/web
	npm install --silent --no-package-lock
	npm run --silent lint

bench: .venv/with-dev .venv/with-bench codecs  ## Needs Node, tshark and a quiet machine
	@for file in benchmarks/*_bench.py; do \
		printf '\n== %s\n' $$file; $(BIN)/python -m benchmarks.$$(basename $$file .py) || exit 1; \
	done

SECONDS_EACH ?= 60
fuzz: .venv/with-dev .venv/with-fuzz codecs
	@for file in fuzz/*_fuzz.py; do \
		name=$$(basename $$file .py); mkdir -p build/fuzz/$$name; \
		$(BIN)/python -m fuzz.$$name build/fuzz/$$name -artifact_prefix=build/fuzz/ -max_total_time=$(SECONDS_EACH) || exit 1; \
	done

codecs: src/wirebook/protocols/kgs.py  ## Installing writes the bundled codecs; this keeps them current

generate: .venv/installed codecs  ## After a change to the grammar
	$(BIN)/wirebook schema > docs/wirebook.xsd

cow: .venv/installed codecs
	@$(BIN)/python -m wirebook.games.cow.demo

go: .venv/with-kgs codecs
	@$(BIN)/python -m wirebook.games.kgs.web.demo

clean:
	rm -rf .venv build dist node_modules

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Wirebook needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

COMPILER := description importers lowering layout plan planning generate/python
src/wirebook/protocols/kgs.py: $(wildcard src/wirebook/protocols/*.xml $(COMPILER:%=src/wirebook/%/*.py))
	@$(BIN)/python -m wirebook.compiler.bundle

.venv/installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/with-%: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[$*]'
	@touch $@
