import inspect
import os
import pickle
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import lazy_loader
import mmh3
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pybrain
from pybrain import _core
from pybrain.errors import InputError, InputTypeError
from pybrain.hashing import hash_bytes, hash_combine_u32, hash_string, hash_strings, murmur_hash32, simd_level

uint32s = st.integers(0, 2**32 - 1)
texts = st.lists(st.sampled_from("a\0é€🎲")).map("".join)  # UTF-8 of every width
LEVELS = ["portable", "avx2", "avx512"]


def reference(value, seed):
    return mmh3.hash(struct.pack("<I", value), seed, signed=False)


def run_python(code, *options, **arguments):
    return subprocess.run(
        [sys.executable, *options, "-c", code], capture_output=True, text=True, check=False, **arguments
    )


def test_the_documented_vectors_hold():
    page = Path(__file__).parent.parent / "docs" / "c-library.md"
    rows = [line.split("`")[1:4:2] for line in page.read_text(encoding="utf-8").splitlines() if "` | `0x" in line]
    assert len(rows) == 22
    for call, expected in rows:
        assert eval(call, vars(pybrain.hashing).copy()) == int(expected, 16), call


@given(st.binary(max_size=70), texts, uint32s, uint32s)
def test_single_hashes_equal_mmh3(data, text, value, seed):
    assert hash_bytes(data, seed) == mmh3.hash(data, seed, signed=False)
    assert hash_string(text, seed) == mmh3.hash(text, seed, signed=False)
    assert murmur_hash32(value, seed) == reference(value, seed)


@given(st.lists(uint32s, max_size=80), st.lists(texts, max_size=5), uint32s)
def test_batches_equal_single_hashes(values, words, seed):
    assert murmur_hash32(np.array(values, np.uint32), seed).tolist() == [reference(value, seed) for value in values]
    assert hash_strings(words, seed).tolist() == [hash_string(word, seed) for word in words]


@given(st.lists(uint32s, max_size=9), uint32s)
def test_combining_seeds_each_hash_with_the_last(values, seed):
    expected = seed
    for value in values:
        expected = reference(value, expected)
    assert hash_combine_u32(values, seed) == expected


@pytest.mark.parametrize(
    "array",
    [
        np.arange(40, dtype=np.uint32)[::-3],
        np.arange(12, dtype=np.int64).reshape(3, 4).T,
        np.arange(9, dtype=">u4"),
        np.arange(9, dtype=np.int8),
        np.frombuffer(bytes(range(41)), np.uint32, offset=1),
        np.array(7),
        np.empty((0, 2), np.uint32),
    ],
    ids=["strided", "transposed", "big-endian", "narrow", "unaligned", "scalar", "empty"],
)
def test_any_integer_array_hashes_by_value(array):
    hashes = murmur_hash32(array, seed=3)
    assert (hashes.shape, hashes.dtype) == (array.shape, np.uint32)
    assert hashes.ravel().tolist() == [reference(value, 3) for value in array.ravel().tolist()]


def test_other_containers_hash_alike():
    expected = [hash_string("a"), hash_string("é")]
    for words in (("a", "é"), iter("aé"), np.array(["a", "é"])):
        assert hash_strings(words).tolist() == expected
    long = bytes(range(256)) * 100
    assert hash_bytes(bytearray(long)) == hash_bytes(memoryview(long)) == mmh3.hash(long, signed=False)
    assert murmur_hash32(np.uint32(5)) == murmur_hash32(5)


def test_hash_string_is_an_ordinary_function():
    assert hash_string("a", 1) == hash_string("a", seed=1) == hash_string(seed=1, text="a") != hash_string("a")
    assert str(inspect.signature(hash_string)) == "(text, seed=0)"
    assert pickle.loads(pickle.dumps(hash_string)) is hash_string
    for arguments, keywords in (((), {}), (("a", 1, 2), {}), (("a",), {"salt": 1})):
        with pytest.raises(TypeError):
            hash_string(*arguments, **keywords)


@pytest.mark.parametrize(
    ("function", "arguments", "error", "message"),
    [
        (murmur_hash32, (-1,), InputError, "value must be in 0..4294967295, not -1"),
        (murmur_hash32, (2**32,), InputError, "not 4294967296"),
        (murmur_hash32, (10**5000,), InputError, "past 64 bits"),
        (murmur_hash32, (1, -1), InputError, "seed must be in"),
        (murmur_hash32, (np.array([1, -2]),), InputError, "not -2"),
        (murmur_hash32, (np.array([2**63], np.uint64),), InputError, "must be in"),
        (murmur_hash32, (np.array([1.0]),), InputTypeError, "float64"),
        (murmur_hash32, (np.ma.array([1], mask=[True]),), InputTypeError, "no mask"),
        (murmur_hash32, (1.0,), InputTypeError, "an integer, not float"),
        (murmur_hash32, (True,), InputTypeError, "not bool"),
        (hash_string, (b"a",), InputTypeError, "a str, not bytes"),
        (hash_string, ("a\ud800",), InputError, "lone surrogate at index 1"),
        (hash_string, ("a", 2**32), InputError, "seed must be in"),
        (hash_strings, ("ab",), InputTypeError, "a sequence, not str"),
        (hash_strings, (["a", None],), InputTypeError, "not NoneType"),
        (hash_bytes, ("a",), InputTypeError, "bytes-like object, not str"),
        (hash_bytes, (memoryview(b"abcd")[::2],), InputTypeError, "contiguous"),
        (hash_combine_u32, ({1, 2},), InputTypeError, "a sequence, not set"),
        (hash_combine_u32, ([2**32],), InputError, "must be in"),
    ],
)
def test_bad_input_is_refused_not_wrapped(function, arguments, error, message):
    with pytest.raises(error, match=message):
        function(*arguments)


def test_every_simd_level_gives_the_same_results():
    code = """
import numpy as np
from pybrain.hashing import hash_bytes, murmur_hash32, simd_level
from pybrain.memory import Localizer
hashes = murmur_hash32(np.arange(20_001), 9)
localizer = Localizer()
localizer.extend(hashes % 3)
print(simd_level(), hash_bytes(hashes), hash_bytes(localizer.occurrences([0, 1, 2, 2])))
"""
    levels = LEVELS[: LEVELS.index(simd_level()) + 1]
    outputs = [run_python(code, env=os.environ | {"PYBRAIN_SIMD": level}).stdout.split() for level in levels]
    assert [output[0] for output in outputs] == levels
    assert all(output[1:] == outputs[0][1:] for output in outputs)


def test_a_checkout_borrows_the_installed_extension_or_says_what_to_do(tmp_path):
    source = Path(__file__).parent.parent / "pybrain"
    shutil.copytree(source, tmp_path / "pybrain", ignore=shutil.ignore_patterns("*.so", "*.pyd", "__pycache__"))
    shutil.copytree(Path(lazy_loader.__file__).parent, tmp_path / "lazy_loader")
    code = "from pybrain.hashing import hash_string; print(hash_string('a'))"
    installed = os.pathsep.join(str(Path(module.__file__).parent.parent) for module in (_core, np))

    borrowed = run_python(code, "-S", cwd=tmp_path, env=os.environ | {"PYTHONPATH": installed})
    assert borrowed.stdout == f"{hash_string('a')}\n"
    alone = run_python(code, "-S", "-E", cwd=tmp_path)
    assert "run `pip install -e .`" in alone.stderr.splitlines()[-1]
