import pickle
from itertools import accumulate

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from memory import models

from pybrain.errors import InputError, InputTypeError
from pybrain.memory import SequenceMemory

symbols = st.sampled_from([5, "5", (5,), 2**31, 2**32 - 1])


def remember(log, first=1):
    memory = SequenceMemory()
    memory.extend(range(first, first + len(log)), log)
    return memory


@given(
    st.lists(st.tuples(st.sampled_from([1, 1, 4]), symbols), max_size=60),
    st.lists(symbols, min_size=1, max_size=3),
    st.integers(1, 20),
)
def test_it_speaks_in_the_logs_steps_and_symbols(records, window, page):
    steps, log = list(accumulate(stride for stride, _ in records)), [symbol for _, symbol in records]
    memory = SequenceMemory()
    for first in range(0, len(log), page):
        memory.extend(steps[first : first + page], log[first : first + page])
    ends = models.occurrences(log, window)
    assert memory.occurrences(window).tolist() == [steps[end - 1] for end in ends]
    expected = [(steps[end - len(window)], steps[end - 1]) for end in reversed(ends)]
    assert [match[:2] for match in memory.localize(window, 99)] == expected
    assert memory.localize_many([window]) == [memory.localize(window)] == [memory.consensus([window, window])]
    assert memory.surprise()[0].tolist() == steps
    for guess in memory.predict(window):
        assert {log[steps.index(step)] for step in guess.steps} == {guess.symbol}


def test_a_few_occurrences_are_mapped_among_many_gaps():
    memory = SequenceMemory()
    memory.extend(range(2, 2002, 2), np.arange(1000))
    assert memory.occurrences([41, 42]).tolist() == [86]


def test_the_path_has_the_cell_of_each_match():
    memory = SequenceMemory()
    memory.extend([2, 4, 9], ["a", "b", "c"])
    assert memory.locations().tolist() == [memory.localize([symbol])[0].loc_key for symbol in "abc"]


def test_an_integer_is_one_symbol_however_it_arrives():
    values = [7, 2**31, 2**32 - 1, 0]
    memory = remember(np.array(values, np.uint32))
    for window in (values, np.array(values), list(np.array(values)), pd.Series(values), np.array(values, object)):
        assert memory.occurrences(window).tolist() == [4]
    assert memory.predict([2**31]) == [(2**32 - 1, 1)]
    assert memory.locate(values).confidence == 1


def test_an_unknown_symbol_is_only_a_mismatch():
    log = [f"event {number}" for number in range(200)]
    memory = remember(log)
    masked = np.ma.array(log[50:58], mask=[0, 0, 1, 0, 0, 0, 0, 0])
    for window in ([*log[50:53], "other", *log[54:58]], [*log[50:53], None, *log[54:58]], masked):
        assert len(memory.occurrences(window)) == 0
        [match] = memory.localize(window)
        assert (match.start, match.end, match.score) == (51, 58, pytest.approx(7 / 8))


@pytest.mark.parametrize(
    ("steps", "given_symbols", "error", "message"),
    [
        ([12, 13], ["new"], InputError, "2 steps for 1 symbols"),
        (range(11, 12), ["new"], InputError, "11 follows 11"),
        ([15, 20, 20], ["new", "b", "c"], InputError, "20 follows 20"),
        ([12.0], ["new"], InputTypeError, "a step must be an integer"),
        ([12, 13], ["new", -1], InputError, "must be in 0..4294967295"),
        ([12, 13], ["new", 1.0], InputTypeError, "not float"),
        ([12, 13], ["new", True], InputTypeError, "not bool"),
        ([12, 13], ["new", []], InputTypeError, "hashable, not list"),
        ([12, 13], "ab", InputTypeError, "a sequence, not str"),
    ],
)
def test_a_refused_write_leaves_no_trace(steps, given_symbols, error, message):
    disturbed, calm = remember(["a", "b"], first=10), remember(["a", "b"], first=10)
    with pytest.raises(error, match=message):
        disturbed.extend(steps, given_symbols)
    for memory in (disturbed, calm):
        memory.extend([12, 14, 15], ["x", "y", "z"])
    assert disturbed.localize(["b", "x", "y", "z"]) == calm.localize(["b", "x", "y", "z"]) != []


@given(st.lists(st.integers(0, 2), max_size=80), st.lists(st.integers(0, 3), min_size=1, max_size=14))
def test_predictions_equal_the_model(log, window):
    memory = remember(log)
    for guesses, context in ((memory.predict(window), window), (memory.predict(), log)):
        assert dict(guesses) == pytest.approx(models.prediction(log, context))
        probabilities = [probability for _, probability in guesses]
        assert probabilities == sorted(probabilities, reverse=True)
        assert sum(probabilities) == pytest.approx(1 if guesses else 0)


def test_a_longer_context_overrules_a_commoner_follower():
    memory = remember(list("xab" * 9 + "yac" * 4 + "ya"))
    best, other = memory.predict()
    assert (best.symbol, other.symbol) == ("c", "b")
    assert best.probability > 0.8
    assert (other.context, other.steps) == (1, tuple(range(3, 28, 3)))
    assert memory.predict(["x", "a"], limit=1)[0].symbol == "b"
    assert memory.predict(["never seen"]) == memory.predict(limit=0) == []
    assert pickle.loads(pickle.dumps(best)).steps == best.steps


def test_old_habits_fade():
    assert remember(list("ab" * 900 + "ac" * 256)).predict(["a"]) == [("c", 1)]


@given(st.lists(st.integers(0, 2), max_size=50))
def test_surprise_equals_the_model_and_sees_only_the_past(log):
    expected = [models.surprise(log[:step], token) for step, token in enumerate(log)]
    assert remember(log).surprise()[1].tolist() == pytest.approx(expected)


def test_the_most_unusual_steps_are_the_breaks_in_a_routine():
    log = ["open", "read", "close"] * 100
    log[151], log[250] = "crash", "close"
    memory = remember(log, first=1001)
    assert {step[:2] for step in memory.most_unusual(2)} == {(1152, "crash"), (1251, "close")}
    everything = memory.most_unusual(999)
    assert [step.bits for step in everything] == sorted(memory.surprise()[1], reverse=True)
    assert memory.most_unusual(0) == SequenceMemory().most_unusual() == []
