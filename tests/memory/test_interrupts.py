"""Ctrl-C during long native calls."""

import _thread
import operator
import signal
import threading
import time
from contextlib import contextmanager
from functools import partial

import numpy as np
import pytest

from pybrain import _core, hashing, vectors
from pybrain.memory import Match, MemorySettings, SequenceMemory

STREAM = np.random.default_rng(0).integers(0, 100, 20_000, np.uint32)
DAMAGED = np.insert(STREAM[:5000], 99, 777)
ZEROS = np.zeros(20_000, np.uint32)
RUNS = np.array([_core.BOUNDARY, *STREAM, _core.BOUNDARY, *STREAM, _core.BOUNDARY], np.uint32)
MATRIX = STREAM.view(np.int8).reshape(-1, 4)


def column(stream=STREAM):
    made = _core.ColumnHandle(0, 2, 3, 512, 512, 4, 500)
    made.extend(stream)
    return made


def localizer(stream=STREAM):
    made = _core.LocalizerHandle(MemorySettings())
    made.extend(stream)
    return made


def case_map():
    return _core.CaseMapHandle(RUNS, [])


def method(make, name, *arguments):
    return lambda: (part := make(), partial(getattr(part, name), *arguments))


def function(call, *arguments):
    return lambda: (None, partial(call, *arguments))


# Each gives the object that is worked on, if any, and the call.
CALLS = {
    "column.extend": method(column, "extend", STREAM),
    "column.localize": method(column, "localize", STREAM[:300], 5),
    "column.save": method(column, "save"),
    "column.load": function(_core.load, _core.ColumnHandle, column().save(), "Column"),
    "grid.update_many": method(lambda: _core.GridHandle(999, 999, 4, None), "update_many", STREAM, STREAM),
    "localizer.extend": method(localizer, "extend", STREAM),
    "localizer.occurrences": method(lambda: localizer(ZEROS), "occurrences", ZEROS[:9000], None),
    "localizer.localize": method(localizer, "localize", DAMAGED, 5, Match),
    "localizer.localize_many": method(localizer, "localize_many", [STREAM[:9], DAMAGED, STREAM[9:20]], 5, Match),
    "localizer.consensus": method(localizer, "consensus", [DAMAGED, STREAM[:5000]], 5, Match),
    "localizer.save": method(localizer, "save"),
    "localizer.load": function(_core.load, _core.LocalizerHandle, localizer().save(), "Localizer"),
    "case_map.load": function(_core.load, _core.CaseMapHandle, case_map().save(), "CaseMap"),
    "case_map.judge": method(case_map, "judge", STREAM, True),
    "case_map.judge_case": method(case_map, "judge_case", 0, True),
    "case_map.supports": method(case_map, "supports"),
    "case_map.compare": method(case_map, "compare", STREAM[:9]),
    "find_in_runs": function(_core.find_in_runs, ZEROS, ZEROS[:9000]),
    "foresee": function(_core.foresee, STREAM, 4),
    "nearest_l1": function(vectors.nearest_l1, MATRIX, MATRIX[0]),
    "nearest_dot": function(vectors.nearest_dot, MATRIX, MATRIX[0]),
    "hash_strings": function(hashing.hash_strings, ["a"] * 70_000),
    "list of tokens": function(hashing.hash_combine_u32, [1] * 70_000),
    "list of symbols": function(_core.SymbolTable().encode, ["a"] * 70_000),
}


@contextmanager
def handled_by(handler):
    previous = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def press_and_call(call, results):
    """No bytecode runs between the two, so only the call itself can notice the signal before it returns."""
    next_look = time.process_time() + 0.06  # The binding looks once in 50 ms of processor time.
    while time.process_time() < next_look:
        pass
    results.extend(map(operator.call, [_thread.interrupt_main, call]))


def state(part, result=None):
    return [each.save() if isinstance(each, _core.Part) else each for each in (part, result)]


@pytest.mark.parametrize("name", CALLS)
def test_ctrl_c_stops_the_call_and_leaves_no_lock_held(name):
    (part, call), results = CALLS[name](), []
    with handled_by(signal.default_int_handler), pytest.raises(KeyboardInterrupt):
        press_and_call(call, results)
    assert results == [None]
    if hasattr(part, "extend"):
        part.extend([1])


@pytest.mark.parametrize("name", CALLS)
def test_a_handler_that_returns_may_use_the_object_and_the_call_then_finishes(name):
    (part, call), (calm_part, calm_call), results, handled = CALLS[name](), CALLS[name](), [], []
    with handled_by(lambda number, _: handled.append((number, len(results), state(part)))):
        press_and_call(call, results)
    assert [each[:2] for each in handled] == [(signal.SIGINT, 1)]
    np.testing.assert_equal(state(part, results[1]), state(calm_part, calm_call()))


def test_a_memory_goes_on_from_the_symbols_before_ctrl_c():
    # One cell that keeps many tokens makes each step slow: appending them all would take half a minute.
    settings = MemorySettings(columns=(2,), grid_check=True, width=1, height=1, k=65_536)
    memory, expected = SequenceMemory(settings), SequenceMemory(settings)
    symbols = np.arange(2**31, 2**31 + 300_000, dtype=np.uint32)
    steps = np.arange(1, 600_000, 2)
    timer = threading.Timer(0.3, _thread.interrupt_main)
    with handled_by(signal.default_int_handler), pytest.raises(KeyboardInterrupt):  # noqa: PT012
        timer.start()
        memory.extend(steps, symbols)
    kept = len(memory)
    assert kept < len(symbols)
    expected.extend(steps[:kept], symbols[:kept])
    for each in (memory, expected):
        each.extend([2 * kept + 5], ["next"])
    assert memory.occurrences(["next"]).tolist() == [2 * kept + 5]
    assert memory.__getstate__()[:2] == expected.__getstate__()[:2]
    assert memory.stats().distinct_symbols == kept + 1
