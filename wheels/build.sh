#!/usr/bin/env bash
# Builds the sdist, and from it an audited manylinux wheel, into wheels/dist. Then runs verify.sh on them.
#
#   [PYTHON=python3.12] bash wheels/build.sh [PYTEST ARGUMENTS]
set -euo pipefail

wheels=$(cd "$(dirname "$0")" && pwd)
dist=$wheels/dist
if [[ $(uname) != Linux ]]; then
    echo "wheels/build.sh is for Linux; elsewhere use cibuildwheel with wheels/cibuildwheel.toml" >&2
    exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tools=$work/tools/bin

stage() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

stage "Install the build tools"
"${PYTHON:-python3}" -m venv "$work/tools"
"$tools/pip" install --quiet --disable-pip-version-check --no-compile abi3audit auditwheel build patchelf

stage "Build the sdist, and the wheel from it"
rm -rf "$dist"
"$tools/python" -P -m build --outdir "$work" "$wheels/.." > "$work/build.log" 2>&1 || { cat "$work/build.log"; exit 1; }

stage "Repair and audit the wheel"
# Naming the platform makes it an error to need a newer C library than the manual says.
PATH=$tools:$PATH auditwheel repair --plat "manylinux_2_17_$(uname -m)" --strip --wheel-dir "$dist" "$work"/*.whl
"$tools/auditwheel" show "$dist"/*.whl
"$tools/abi3audit" --strict --summary "$dist"/*-abi3-*.whl
mv "$work"/*.tar.gz "$dist"
ls -lh "$dist"

bash "$wheels/verify.sh" "$@"
