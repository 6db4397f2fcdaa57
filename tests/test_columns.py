"""Coded columns against the lists that they stand for."""

import random
from collections import Counter

import numpy as np
import pytest

from pybrain.model import arrays
from pybrain.model.columns import Integers, bounds, counts, last_by, picked

CELLS = [None, "a", "b", "1", 1, 1.0, True, 0, False, *(f"name {number}" for number in range(400))]


def typed(column):
    return [(type(cell), cell) for cell in column]


def assert_stands_for(column, cells):
    assert typed(column) == typed(cells) == typed(column[row] for row in range(len(column)))
    assert Counter(typed(column.cells)) == Counter(set(typed(cells)))


@pytest.mark.parametrize("seed", range(30))
def test_a_coded_column_is_the_list_that_it_was_made_from(seed):
    rng = random.Random(seed)
    cells, more = (rng.choices(CELLS[: rng.choice([1, 3, 9, 400])], k=rng.choice([1, 5, 900])) for _ in "ab")
    column, rows = arrays.coded(cells), rng.choices(range(len(cells)), k=rng.randrange(6))
    assert_stands_for(column, cells)
    assert_stands_for(column[2:7], cells[2:7])
    assert_stands_for(picked(column, rows), picked(cells, rows))
    assert_stands_for(arrays.joined([column, more, []]), cells + more)
    assert_stands_for(arrays.recoded(column, [str(cell)[0] for cell in column.cells]), [str(cell)[0] for cell in cells])


@pytest.mark.parametrize("seed", range(30))
def test_work_on_whole_columns_equals_that_on_lists(seed):
    rng = random.Random(seed)
    names, times = rng.choices("dcbae", k=60), rng.choices(range(-9, 9), k=60)
    times = sorted(times) if seed % 2 else times
    column, integers = arrays.in_order(arrays.coded(names)), Integers(np.array(times))
    assert (list(column), list(integers), bounds(integers)) == (names, times, (min(times), max(times)))
    assert dict(last_by(column, integers)) == dict(last_by(names, times))
    assert counts(column, {"a", "c"}) == counts(names, {"a", "c"})
    by_name_and_time = sorted(range(60), key=lambda row: (names[row], times[row]))
    assert arrays.order_within(column.codes, integers.values).tolist() == by_name_and_time
