# `make demo` and `make test` need only Python 3.11 or later and a C compiler. They set up .venv themselves.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
NATIVE := pyproject.toml CMakeLists.txt $(wildcard csrc/include/pybrain/* csrc/src/* pyx/*)

.PHONY: demo test lint test-c clean

demo: $(VENV)/.built
	$(BIN)/pybrain ask examples/story.txt "Where is the key?"

test: $(VENV)/.test
	$(BIN)/pytest

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(BIN):$$PATH" cython-lint pyx/*
	$(BIN)/mypy

# Needs CMake. With SIMDe's headers installed, the AVX-512 kernels are also run on a CPU that lacks them.
test-c:
	cmake -S . -B build/c -DCMAKE_BUILD_TYPE=RelWithDebInfo -DPYBRAIN_TESTS=ON -DPYBRAIN_SANITIZE=address,undefined
	cmake --build build/c --parallel
	ctest --test-dir build/c --output-on-failure

clean:
	rm -rf build $(VENV)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.built: $(NATIVE) | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: $(NATIVE) | $(BIN)/python
	$(INSTALL) --editable ".[$*]"
	touch $(VENV)/.built $(VENV)/.test $@
