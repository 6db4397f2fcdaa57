import random

import pytest

from pybrain.core.corrections import Corrections, to_ranges
from pybrain.records import Retraction


@pytest.mark.parametrize("seed", range(20))
def test_overlapping_retractions_equal_a_table_of_steps(seed):
    rng, corrections, retracted_at = random.Random(seed), Corrections(), {}
    for step in range(41, 47):
        steps = sorted(rng.sample(range(1, 41), rng.choice([1, 3, 25])))
        corrections.add(step, Retraction(to_ranges(steps)))
        retracted_at = dict.fromkeys(steps, step) | retracted_at
    assert [corrections.retraction_of(step) for step in range(42)] == [retracted_at.get(step) for step in range(42)]
    for _ in range(100):
        known, first = rng.randrange(39, 48), rng.randrange(1, 41)
        last = first + rng.randrange(4)
        expected = any(retracted_at.get(step, 99) <= known for step in range(first, last + 1))
        assert corrections.retracts(first, last, known) == expected
