PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test test-slow test-engines test-oldest lint lint-web bench fuzz codecs generate cow go clean

demo: .venv/installed codecs  ## Build the KGS and Cow descriptions, and decode a few frames
	@$(BIN)/wirebook build kgs -o build/kgs
	@$(BIN)/wirebook build cow -o build/cow
	@printf '\nKGS frames from a client:\n'
	@$(BIN)/wirebook decode kgs --origin client --hex examples/kgs_client.hex
	@printf '\nCow datagrams from a server:\n'
	@$(BIN)/wirebook decode cow --origin server --hex examples/cow_server.hex
	@printf '\nOpen the reference pages:\n  file://%s/build/kgs/index.html\n  file://%s/build/cow/index.html\n' "$(CURDIR)" "$(CURDIR)"

SLOW := tests/games/kgs/web tests/generate/c tests/test_install.py
test: .venv/with-dev codecs
	$(BIN)/pytest -q -n auto $(SLOW:%=--ignore=%)
	@echo 'Left to make test-slow: $(SLOW)'

test-slow: .venv/with-dev codecs  ## The Go page in browsers, generated C under sanitizers, and installs with pip
	$(BIN)/pytest -q -n auto $(SLOW)

ON_BOTH_ENGINES := tests/generate/python/test_conformance.py tests/generate/python/test_properties.py
SANITIZED := build/sanitized
test-engines: .venv/with-dev codecs  ## The codec's tests again: without the engine, and with it under ASan and UBSan
	WIREBOOK_ENGINE=python $(BIN)/pytest -q -n auto $(ON_BOTH_ENGINES) tests/runtime/net
	rm -rf $(SANITIZED) && mkdir -p $(SANITIZED) && cp -R src/wirebook $(SANITIZED)
	$(COMPILE_ENGINE) -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all \
		-o $(SANITIZED)/wirebook/runtime/engine/$(EXTENSION)
	$(UNDER_SANITIZERS) $(BIN)/pytest -q -n auto --capture=sys $(ON_BOTH_ENGINES) tests/runtime/engine

UNDER_SANITIZERS = PYTHONPATH=$(SANITIZED) PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0 \
	LD_PRELOAD="$(shell $(CC) -print-file-name=libasan.so) $(shell $(CC) -print-file-name=libstdc++.so.6)"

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
	$(BIN)/python -m fuzz.engines $(SECONDS_EACH)

codecs: src/wirebook/protocols/kgs.py .venv/engine  ## Installing builds the bundled codecs and the engine; this keeps them current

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

COMPILER := description importers lowering layout plan planning generate/native generate/python
ENGINE := src/wirebook/runtime/engine
src/wirebook/protocols/kgs.py: $(wildcard src/wirebook/protocols/*.xml $(COMPILER:%=src/wirebook/%/*.py)) $(ENGINE)/c/instructions.h
	@$(BIN)/python -m wirebook.compiler.bundle

SYSCONFIG = $(shell $(BIN)/python -c 'import sysconfig; print(sysconfig.$(1))')
EXTENSION = _machine$(call SYSCONFIG,get_config_var("EXT_SUFFIX"))
COMPILE_ENGINE = $(CC) -std=c11 -Wall -Wextra -Werror -fPIC -fvisibility=hidden -shared $(ENGINE)/c/*.c \
	-isystem $(call SYSCONFIG,get_path("include")) $(if $(filter Darwin,$(shell uname)),-undefined dynamic_lookup)

# Under another name first, as a running program may have the old file open.
.venv/engine: $(wildcard $(ENGINE)/c/*)
	@$(COMPILE_ENGINE) -O2 -DNDEBUG -o $@.so && mv $@.so $(ENGINE)/$(EXTENSION) \
		|| { echo 'The native engine was not built, so the Python codec will run.'; test -z "$$CI"; }
	@touch $@

.venv/installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) .
	@touch $@

.venv/with-%: pyproject.toml | $(BIN)/pip
	$(INSTALL) '.[$*]'
	@touch $@
