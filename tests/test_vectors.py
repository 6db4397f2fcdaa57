import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from pybrain import vectors
from pybrain.errors import InputError, InputTypeError

WIDTHS = [0, 1, 7, 31, 32, 33, 63, 64, 65, 200, 1024, 65_536, 65_537]
EDGES = np.array([-128, -127, -1, 0, 1, 127], np.int8)
ZEROS = np.zeros(4, np.int8)


def draw(rng, *shape):
    """Any int8 values, or only those at which arithmetic goes wrong, which also makes ties common."""
    return rng.integers(-128, 128, shape, np.int8) if rng.random() < 0.5 else rng.choice(EDGES, shape)


def masks(rng, width):
    return [None, rng.random(width) < 0.5, rng.choice(np.array([0, 1, 2, 128, 255], np.uint8), width)]


def distances(matrix, query, mask):
    gaps = np.abs(matrix.astype(np.int64) - query)
    return (gaps if mask is None else gaps * (mask != 0)).sum(axis=-1)


@pytest.mark.parametrize("width", WIDTHS)
def test_arithmetic_on_two_vectors_equals_numpy(width):
    rng = np.random.default_rng(width)
    for _ in range(5):
        a, b = draw(rng, width), draw(rng, width)
        wide = a.astype(np.int64)
        assert vectors.dot(a, b) == wide @ b
        assert np.array_equal(vectors.add(a, b), np.clip(wide + b, -127, 127))
        assert np.array_equal(vectors.subtract(a, b), np.clip(wide - b, -127, 127))
        order = rng.permutation(width).astype(np.uint32)
        assert np.array_equal(vectors.permute(a, order), a[order])
        for mask in masks(rng, width):
            assert vectors.l1_distance(a, b, mask) == distances(a, b, mask)


@pytest.mark.parametrize(("rows", "width"), [(0, 8), (3000, 3), (2049, 70), *((9, width) for width in WIDTHS)])
def test_the_nearest_rows_are_those_of_a_stable_sort(rows, width):
    rng = np.random.default_rng(rows + width)
    matrix, query = draw(rng, rows, width), draw(rng, width)
    for k in (0, 1, 10, rows, 2**40):
        for mask in masks(rng, width):
            expected = distances(matrix, query, mask)
            best = np.argsort(expected, kind="stable")[:k]
            assert np.array_equal(vectors.l1_distances(matrix, query, mask), expected)
            assert np.array_equal(vectors.nearest_l1(matrix, query, k, mask), [best, expected[best]])
        products = matrix.astype(np.int64) @ query
        best = np.argsort(-products, kind="stable")[:k]
        assert np.array_equal(vectors.nearest_dot(matrix, query, k), [best, products[best]])


def test_sums_past_32_bits_are_exact():
    lowest = np.full(9_000_000, -128, np.int8)
    assert vectors.dot(lowest, lowest) == 128 * 128 * 9_000_000
    assert vectors.l1_distance(lowest, ~lowest) == 255 * 9_000_000


def test_minus_128_is_read_as_it_is_and_never_produced():
    lowest = np.full(4, -128, np.int8)
    assert vectors.add(lowest, ZEROS).tolist() == [-127] * 4
    assert vectors.subtract(ZEROS, lowest).tolist() == [127] * 4
    assert vectors.subtract(lowest, lowest).tolist() == [0] * 4


@pytest.mark.parametrize("place", [0, 31, 64, 99])
def test_one_dimension_outside_the_box_decides_unless_it_is_masked(place):
    centre, low, high = (np.full(100, value, np.int8) for value in (0, -5, 5))
    vector, mask = np.ones(100, np.int8), np.arange(100) != place
    for value, expected in [(5, 104), (-5, 104), (6, None), (-6, None), (-128, None), (127, None)]:
        vector[place] = value
        assert vectors.box_distance(vector, centre, low, high) == expected
        assert vectors.box_distance(vector, centre, low, high, mask) == 99


def test_strided_and_read_only_arrays_are_read_by_value():
    matrix = draw(np.random.default_rng(1), 40, 90)
    matrix.flags.writeable = False
    rows, query = matrix.T[::-2], matrix[:, 3]
    assert np.array_equal(vectors.l1_distances(rows, query), distances(rows, query, None))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: vectors.dot([1, 2, 3, 4], ZEROS), InputTypeError, "a must be a NumPy array of int8, not list"),
        (lambda: vectors.add(ZEROS, ZEROS.astype(np.uint8)), InputTypeError, "b must .* not an array of uint8"),
        (lambda: vectors.add(ZEROS, np.full(4, np.nan)), InputTypeError, "not an array of float64"),
        (lambda: vectors.dot(np.ma.array(ZEROS, mask=[1, 0, 0, 0]), ZEROS), InputTypeError, "not a masked one"),
        (lambda: vectors.dot(ZEROS, ZEROS[:3]), InputError, "b has 3 dimensions, but a has 4"),
        (lambda: vectors.l1_distance(ZEROS, ZEROS, np.arange(4)), InputTypeError, "mask must .* bool or uint8"),
        (lambda: vectors.l1_distance(ZEROS, ZEROS, np.ones(5, bool)), InputError, "mask has 5 dimensions"),
        (lambda: vectors.box_distance(ZEROS, ZEROS, ZEROS, ZEROS[:1]), InputError, "high has 1 dimensions"),
        (lambda: vectors.nearest_l1(ZEROS, ZEROS), InputError, r"matrix must be a matrix, not of shape \(4,\)"),
        (lambda: vectors.nearest_l1(ZEROS[None], ZEROS[None]), InputError, "query must be a vector"),
        (lambda: vectors.nearest_l1(ZEROS[None], ZEROS, -1), InputError, "k must be in 0"),
        (lambda: vectors.nearest_dot(ZEROS[None], ZEROS, 1.5), InputTypeError, "k must be an integer"),
        (lambda: vectors.permute(ZEROS, np.array([0, 1, 1, 3], np.uint32)), InputError, "lacks 2"),
        (lambda: vectors.permute(ZEROS, np.array([4, 1, 2, 3], np.uint32)), InputError, "lacks 0"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_threads_may_search_one_matrix():
    matrix = np.random.default_rng(2).integers(-128, 128, (2000, 256), np.int8)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda row: vectors.nearest_l1(matrix, row, 1)[0][0], matrix[:64])) == list(range(64))


def test_every_simd_level_gives_the_same_results():
    program = """if True:
        import numpy as np
        from pybrain import vectors as v
        m = np.random.default_rng(3).integers(-128, 128, (99, 333), np.int8)
        q, mask = m[0], m[1] > 0
        print(v.l1_distances(m, q, mask), v.nearest_dot(m, q), v.add(q, m[2]), v.subtract(q, m[2]))
    """
    outputs = {
        subprocess.check_output([sys.executable, "-c", program], env={**os.environ, "PYBRAIN_SIMD": level})
        for level in ("portable", "avx2", "avx512")
    }
    assert len(outputs) == 1
