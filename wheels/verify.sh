#!/usr/bin/env bash
# Installs the wheel that build.sh left in wheels/dist in a clean environment outside the checkout, and tests it
# with the sdist's files. LOWEST=1 takes the oldest dependencies that pyproject.toml allows.
#
#   [PYTHON=python3.14] [LOWEST=1] bash wheels/verify.sh [PYTEST ARGUMENTS]
set -euo pipefail

dist=$(cd "$(dirname "$0")" && pwd)/dist
wheel=("$dist"/*.whl)
if [[ ! -f ${wheel[0]} ]]; then
    echo "there is no wheel in $dist: run wheels/build.sh" >&2
    exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python=$work/venv/bin/python
source=$work/source
unset PYTHONPATH MYPYPATH

stage() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }
add() { "$python" -m pip install --quiet --disable-pip-version-check --no-compile -c "$work/pins.txt" "$@"; }

stage "Install the wheel with no extras, on $("${PYTHON:-python3}" --version)"
"${PYTHON:-python3}" -m venv "$work/venv"
mkdir "$source"
tar -xzf "$dist"/*.tar.gz -C "$source" --strip-components 1
cd "$work"
touch pins.txt
[[ -z ${LOWEST:-} ]] || grep -oE '^    "[a-z0-9-]+>=[0-9.]+' "$source/pyproject.toml" | tr -d ' "' | tr '>' = | tee pins.txt
add "${wheel[0]}"
# Tests that read the package's files, or start Python beside them, get the wheel's too. Only the checkout's
# stand-in for the extension stays, for its own test.
mv "$source/pybrain/_core.py" stand-in
rm -r "$source/pybrain"
cp -R "$work"/venv/lib/python3.*/site-packages/pybrain "$source/pybrain"
mv stand-in "$source/pybrain/_core.py"

stage "Run the README, and the commands that need an extra"
"$python" "$source/wheels/smoke.py"

stage "Install the test tools"
add uv # pip takes minutes over these.
[[ -z ${LOWEST:-} ]] || echo "pyarrow<21" >> pins.txt # The latest needs NumPy 2, and does not declare it.
"$python" -m uv pip install --quiet --python "$python" -c pins.txt "${wheel[0]}[test]" cython mypy setuptools

stage "Check the types that a downstream project sees"
cp "$source/wheels/downstream.py" .
"$python" -m mypy --strict --disallow-any-unimported downstream.py
"$python" downstream.py
"$python" -m mypy.stubtest pybrain._core

stage "Build and run the C, Rust and Cython examples"
cd "$source"
bash examples/check.sh "$python"

stage "Run the tests"
"$work/venv/bin/pytest" "$@"

stage "Verified $(basename "${wheel[0]}")"
