"""Removing and replacing, against a memory that is built afresh from the resulting stream."""

import pickle
import random
from itertools import accumulate

import pytest

from pybrain.errors import InputError, InputTypeError
from pybrain.memory import Localizer, MemorySettings, SequenceMemory


def remember(stream, settings=None):
    memory = SequenceMemory(settings)
    memory.extend(list(stream), list(stream.values()))
    return memory


def answers(memory, windows):
    return (
        len(memory),
        memory.most_unusual(20),
        memory.locations().tolist(),
        [column.tolist() for column in memory.surprise()],
        [memory.occurrences(window).tolist() for window in windows],
        [(memory.localize(window, 9), memory.locate(window)) for window in windows],
        [[(*guess, guess.steps, guess.context) for guess in memory.predict(window)] for window in (None, *windows)],
        memory.consensus(windows),
    )


def change(memory, stream, rng, symbol):
    """Makes one change to the memory, and returns the stream that it should then hold."""
    steps = list(stream)
    near = rng.choice([steps, steps, steps[-10:], steps[1015:1030] or steps])
    chosen = rng.sample(near, min(len(near), rng.choice([1, 1, 1, 3, 40])))
    match rng.choice(["remove", "remove", "remove a range", "replace", "rename", "extend"]) if steps else "extend":
        case "remove":
            memory.remove([*chosen, chosen[0], 0, steps[-1] + 1])
            return {step: held for step, held in stream.items() if step not in chosen}
        case "remove a range":
            memory.remove(span := range(chosen[0] - 1, chosen[0] + rng.randrange(9)))
            return {step: held for step, held in stream.items() if step not in span}
        case "replace":
            memory.replace(chosen, symbols := [symbol() for _ in chosen])
            return stream | dict(zip(chosen, symbols, strict=True))
        case "rename":
            names = {stream[step]: rng.choice([symbol(), f"new {rng.randrange(99)}"]) for step in chosen[:3]}
            renamed = {step: names[held] for step, held in stream.items() if held in names}
            memory.replace(list(renamed), list(renamed.values()))
            return stream | renamed
    first = max(steps, default=0) + rng.choice([1, 3])
    added = {step: symbol() for step in range(first, first + 5)}
    memory.extend(list(added), list(added.values()))
    return stream | added


@pytest.mark.parametrize("seed", range(24))
def test_every_answer_after_a_change_is_that_of_a_fresh_memory(seed):
    rng = random.Random(seed)
    variety = rng.choice([2, 30, 10_000])
    spellings = rng.choice([[int], [str], [int, str, lambda n: (n,), lambda n: 2**31 + n]])
    settings = MemorySettings(
        grid_check=seed % 4 == 0, max_candidates=rng.choice([4, 2048]), width=rng.choice([9, 999])
    )

    def symbol():
        return rng.choice(spellings)(rng.randrange(variety))

    strides = rng.choices(rng.choice([[1], [1, 1, 1, 4]]), k=rng.choice([6, 80, 1100, 5200]))
    stream = {step: symbol() for step in accumulate(strides)}
    memory = remember(stream, settings)
    for _ in range(12):
        before, stream = stream, change(memory, stream, rng, symbol)
        symbols = list(stream.values()) or [None]
        changed = next((row for row, pair in enumerate(before.items()) if pair not in stream.items()), 0)
        across = symbols[max(changed - 8, 0) : changed + 8] or symbols
        damaged = [held if rng.random() < 0.8 else None for held in across]
        windows = [across, damaged, across[-2:], list(before.values())[changed : changed + 1] or [None]]
        assert answers(memory, windows) == answers(remember(stream, settings), windows)
    assert answers(pickle.loads(pickle.dumps(memory)), windows) == answers(memory, windows)


def test_a_change_of_no_steps_changes_nothing():
    memory = remember(stream := {1: "a", 2: "b", 4: "a"})
    memory.remove([])
    memory.replace([], [])
    assert answers(memory, [["a"]]) == answers(remember(stream), [["a"]])


def test_two_symbols_can_change_places():
    memory = remember({1: "a", 2: "b", 4: "a"})
    memory.replace([1, 2, 4], ["b", "a", "b"])
    assert [memory.occurrences([symbol]).tolist() for symbol in "ab"] == [[2], [1, 4]]


@pytest.mark.parametrize(
    ("method", "arguments", "error", "words"),
    [
        ("remove", ([1, -1],), InputError, "a step"),
        ("remove", (1,), InputTypeError, "a sequence"),
        ("replace", ([1, 3], ["x", "y"]), InputError, "no symbol for 'y' to replace"),
        ("replace", ([1], ["x", "y"]), InputError, "1 steps for 2 symbols"),
        ("replace", ([1, 2], ["x", []]), InputTypeError, "hashable"),
        ("replace", ([1, 2], ["x", 1.5]), InputTypeError, "float"),
    ],
)
def test_a_refused_change_changes_nothing(method, arguments, error, words):
    memory = remember(stream := {1: "a", 2: "b", 4: "a"})
    with pytest.raises(error, match=words):
        getattr(memory, method)(*arguments)
    assert answers(memory, [["a"]]) == answers(remember(stream), [["a"]])


def test_a_change_that_is_cut_short_leaves_the_stream_before_it(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    memory = remember({1: "a", 3: "b", 4: "c", 5: "d"})
    with monkeypatch.context() as patch:
        patch.setattr(Localizer, "extend", interrupt)
        with pytest.raises(KeyboardInterrupt):
            memory.remove([4])
    memory.extend([4], ["e"])
    assert answers(memory, [["b"], ["d"]]) == answers(remember({1: "a", 3: "b", 4: "e"}), [["b"], ["d"]])
