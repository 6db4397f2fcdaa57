#!/usr/bin/env bash
# Usage: csrc/tests/run.sh CHECK [ARGUMENT]
#
# Builds the C library in build/CHECK, or under $BUILD, and runs one of the checks below.
set -euo pipefail
cd "$(dirname "$0")/../.."
build=${BUILD:-build}/${1:-}

compile() {
    cmake -S . -B "$build" -DCMAKE_BUILD_TYPE=RelWithDebInfo "$@" > /dev/null
    cmake --build "$build" --parallel 2 > "$build/build.log" || { cat "$build/build.log"; exit 1; }
}

run_tests() {
    ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel 2 "$@"
}

check_memory() {
    compile -DPYBRAIN_TESTS=ON -DPYBRAIN_SANITIZE=address,undefined
    run_tests
}

check_threads() {
    compile -DPYBRAIN_TESTS=ON -DPYBRAIN_SANITIZE=thread
    # The sanitizer of GCC 12 cannot start under the address randomisation of newer kernels.
    local launcher=()
    setarch -R true 2> /dev/null && launcher=(setarch -R)
    "${launcher[@]}" "$build/csrc/tests/test_threads"
    echo "The thread sanitizer found no race."
}

# With no argument, a short seeded pass. With a number, that many seconds for each target, keeping the corpus.
check_fuzz() {
    compile -DCMAKE_C_COMPILER=clang -DPYBRAIN_TESTS=ON -DPYBRAIN_FUZZ=ON -DPYBRAIN_SANITIZE=address,undefined
    run_tests -R test_saved # It writes the samples.
    fuzz load 30000 "${1:-}" "$build/samples"
    fuzz operations 1000 "${1:-}" -max_len=200 -len_control=0
}

fuzz() {
    local target=$1 corpus=$build/corpus-$1 limit=(-seed=1 -runs="$2")
    if [[ $3 ]]; then limit=(-max_total_time="$3"); else rm -rf "$corpus"; fi
    mkdir -p "$corpus"
    "$build/csrc/tests/fuzz_$target" "${limit[@]}" -timeout=60 -artifact_prefix="$build/" "$corpus" "${@:4}" \
        2> "$build/$target.log" || { tail -n 60 "$build/$target.log"; exit 1; }
    echo "fuzz_$target: $(tail -n 1 "$build/$target.log")"
}

# Line coverage by the C tests alone, which must be 90% or more. Kernels that this CPU lacks count as not covered.
check_coverage() {
    compile -DCMAKE_C_COMPILER=gcc -DPYBRAIN_TESTS=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=--coverage
    find "$build" -name '*.gcda' -delete
    run_tests -E 'emulated|threads'
    gcov --no-output "$build"/CMakeFiles/pybrain_static.dir/csrc/src/*.gcno 2> /dev/null | awk -F "[:%' ]+" '
        /^File/ { file = $0 ~ /csrc/ ? $(NF - 1) : ""; sub(".*/", "", file) }
        /^Lines/ && file { printf "%6.1f%% of %4d  %s\n", $3, $5, file; lines += $5; sum += $3 * $5; file = "" }
        END { printf "%6.1f%% of %4d  in all\n", sum / lines, lines; exit sum / lines < 90 }'
}

# The tests on another processor, under QEMU, or on Windows, under Wine. The argument is the cross compiler's prefix.
check_cross() {
    local target=${1:-aarch64-linux-gnu} system=Linux emulator
    emulator=qemu-${target%%-*}
    if [[ $target == *mingw* ]]; then system=Windows emulator=wine; fi
    build=$build/$target
    compile -DPYBRAIN_TESTS=ON -DCMAKE_SYSTEM_NAME=$system -DCMAKE_C_COMPILER="$target-gcc" \
        -DCMAKE_EXE_LINKER_FLAGS=-static -DCMAKE_CROSSCOMPILING_EMULATOR="$emulator"
    run_tests
}

# The shared library exports what the headers declare and nothing else, the static one defines no name without the
# prefix, each header compiles alone as C and as C++, and Cython is told of every function.
check_interface() {
    compile
    local declared header
    declared=$(grep -ho '^PB_API [^(]*' csrc/include/pybrain/*.h | grep -o 'pb_\w*$' | sort)
    diff <(echo "$declared") <(nm -D --defined-only --format=just-symbols "$build/libpybrain.so" | sort)
    diff <(echo "$declared") <(grep -o 'pb_\w*(' pyx/capi.pxd | tr -d '(' | grep -vx pb_location | sort)
    diff /dev/null <(nm -g --defined-only --format=just-symbols "$build/libpybrain.a" | grep -v '^pb_')
    for header in csrc/include/pybrain/*.h; do
        "${CC:-cc}" -std=c99 -Wall -Wpedantic -Werror -fsyntax-only -Icsrc/include -include "$header" -xc /dev/null
        "${CXX:-c++}" -std=c++11 -Wall -Wpedantic -Werror -fsyntax-only -Icsrc/include -include "$header" -xc++ /dev/null
    done
    echo "The library exports its $(wc -l <<< "$declared") declared functions, and no other name."
}

if [[ $(type -t "check_${1:-}") != function ]]; then
    echo "usage: $0 memory | threads | fuzz [SECONDS] | coverage | cross [PREFIX] | interface" >&2
    exit 2
fi
"check_$1" "${@:2}"
