# `make demo` and `make test` need only Python 3.11 or later and a C compiler. They set up .venv themselves.
# .ci/run lists what the other targets need.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
NATIVE := pyproject.toml CMakeLists.txt $(wildcard csrc/cmake/* csrc/include/pybrain/* csrc/src/* pyx/*)
FUZZ_SECONDS ?= 600

.PHONY: demo test lint test-c test-arm wheel coverage trials fuzz bench reference clean

demo: $(VENV)/.built
	$(BIN)/pybrain search examples/chat.txt "When did Dana move?" -n 1
	@echo
	$(BIN)/pybrain cases unusual examples/helpdesk.csv -n 1
	@echo
	$(BIN)/pybrain ask examples/story.txt "Where is the key?"

# Many tests start a process, which would compile the package again wherever Python is told not to keep bytecode.
test: $(VENV)/.test
	$(BIN)/python -m compileall -q pybrain
	$(BIN)/pytest --numprocesses auto --dist worksteal

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint pyx/*
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

test-c:
	for check in memory threads interface fuzz; do bash csrc/tests/run.sh $$check || exit; done

test-arm:
	bash csrc/tests/run.sh cross

wheel:
	bash wheels/build.sh --numprocesses auto

coverage: $(VENV)/.dev
	$(BIN)/pytest --numprocesses auto --cov
	bash csrc/tests/run.sh coverage

trials: $(VENV)/.test
	PYBRAIN_TRIALS=200 $(BIN)/pytest --numprocesses auto -rP tests/trials

fuzz: $(VENV)/.fuzz
	bash csrc/tests/run.sh fuzz $(FUZZ_SECONDS)
	for target in readers grammar; do \
		mkdir -p build/corpus/$$target && \
		$(BIN)/python fuzz/$$target.py build/corpus/$$target -max_total_time=$(FUZZ_SECONDS) -timeout=30 || exit; \
	done

# A cold command is timed with its bytecode compiled, as an installed one has it.
bench: $(VENV)/.bench
	$(BIN)/python -m compileall -q pybrain
	$(BIN)/python benchmarks/peers.py
	$(BIN)/python benchmarks/cases.py

reference: $(VENV)/.test
	$(BIN)/python tests/compatibility/surface.py
	$(BIN)/python -m tests.compatibility.reference

clean:
	rm -rf build wheels/dist $(VENV)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.built: $(NATIVE) | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

$(addprefix $(VENV)/.,test dev fuzz bench): $(VENV)/.%: $(NATIVE) | $(BIN)/python
	$(INSTALL) --editable ".[$*]"
	touch $(VENV)/.built $@
	test $* != dev || touch $(VENV)/.test
