#!/usr/bin/env bash
# Usage: examples/check.sh PYTHON
#
# Builds the C, Rust and Cython examples in a temporary folder, and holds each to find.py or judge.py run by PYTHON,
# which must have pybrain installed. It needs a C compiler, CMake, pkg-config and Cargo. It changes nothing in PYTHON's
# environment.
set -euo pipefail
python=$(command -v "${1:?usage: examples/check.sh PYTHON}")
[[ $python == /* ]] || python=$PWD/$python
examples=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -R "$examples"/{c,rust,cython} .

fail() {
    echo "$1" >&2
    exit 1
}

quietly() {
    "$@" > "$work/log" 2>&1 || { cat "$work/log" >&2; fail "failed: $*"; }
}

# The library is moved after it is installed, to show that nothing in it names the prefix.
quietly cmake -S "$examples/.." -B library -DCMAKE_INSTALL_LIBDIR=lib
quietly cmake --build library --parallel 2
quietly cmake --install library --prefix first
mv first prefix
export PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig

quietly cmake -S c -B c/build -DCMAKE_PREFIX_PATH="$work/prefix"
quietly cmake --build c/build
read -ra flags <<< "$(pkg-config --cflags --libs pybrain)"
quietly "${CC:-cc}" -Wall -Wextra -Werror c/find.c "${flags[@]}" -Wl,-rpath,"$work/prefix/lib" -o c/find

quietly cargo build --offline --manifest-path rust/Cargo.toml --target-dir rust/target

if ! "$python" -c "import Cython, setuptools" 2> /dev/null; then
    quietly "$python" -m pip install --target tools cython setuptools
    export PYTHONPATH=$work/tools
fi
(cd cython && quietly "$python" setup.py build_ext --inplace)

"$python" - > windows << 'END'
from pathlib import Path
from pybrain.hashing import murmur_hash32
from pybrain.memory import CaseMap, Column

stream = [murmur_hash32(i) % 100 for i in range(20_000)]
stream[15_000:15_008] = stream[300:308]
column = Column(seed=7)
column.extend(stream)
Path("column").write_bytes(column.to_bytes())
Path("damaged").write_bytes(column.to_bytes()[:-1])
runs = [[1, 2, *[3] * (token % 3), 4 + token % 2] for token in stream[:500]]
Path("map").write_bytes(CaseMap(runs, running=[499]).to_bytes())
print(*stream[300:308])
print(*stream[9_000:9_006], 4_000_000_000)
print(*stream[40:42])
END

in_cython() {
    (cd cython && "$python" -c "import find; find.main()" "$@")
}

while read -ra window; do
    "$python" "$examples/find.py" column expected.column "${window[@]}" > expected.txt
    [[ -s expected.txt ]] || fail "Python did not find ${window[*]}"
    for program in c/build/find c/build/find_static c/find rust/target/debug/find in_cython; do
        rm -f found.column
        "$program" "$work/column" "$work/found.column" "${window[@]}" > found.txt
        diff expected.txt found.txt || fail "$program prints something else"
        cmp expected.column found.column || fail "$program saves something else"
        if "$program" "$work/damaged" "$work/found.column" 1 2> refusal || ! grep -q "cut short" refusal; then
            fail "$program did not refuse a damaged column"
        fi
    done
done < windows

for run in "1 2 3 4" "1 2 3" "1 3 3 5" "1 2 9"; do
    read -ra activities <<< "$run"
    for program in c/build/judge rust/target/debug/judge; do
        "$python" "$examples/judge.py" map "${activities[@]}" > expected.txt
        "$program" map "${activities[@]}" | diff expected.txt - || fail "$program prints something else"
    done
done
echo "The C, Rust and Cython examples give what Python gives."
