"""A brain's memory, kept through corrections, against that of the same file opened again."""

import random
from contextlib import suppress

import pytest

from pybrain import Brain, Event, Fact, InputError
from pybrain.memory import SequenceMemory

NAMES = ["Ann", "Anna", "Bo", "Bob", "hall", "mood", "Rare"]


def record(rng, names):
    one, other, third = rng.choices(names, k=3)
    return rng.choice(
        [
            Event(one, rng.choice(["waves_at", "Waves At", "WAVES-AT"]), other),
            Event(one, "tells", rng.choice([other, f"tale {rng.randrange(999)}"]), recipient=third),
            Event(one, "sets", "mood", value=rng.choice([other, 1, True])),
            Event("P", "hums"),
            Fact(one, "LIKES", other),
            rng.choice([one, rng.randrange(3)]),
        ]
    )


def answers(brain, windows):
    return (
        [(brain.occurrences(window).tolist(), brain.localize(window, 9)) for window in windows],
        [[(*guess, guess.steps) for guess in brain.predict(window)] for window in (None, *windows)],
        brain.surprises(50),
        brain.summaries(window_size=7),
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_memory_that_was_kept_through_corrections_equals_a_reopened_one(seed, tmp_path):
    rng, path = random.Random(seed), tmp_path / "kept.brain"
    records = [Event("Rare", "hums"), *(record(rng, NAMES[:-1]) for _ in range(20 if seed % 4 else 2200))]
    with Brain(path) as brain, Brain(path) as other:
        steps, aliases = list(brain.extend(records)), []
        for _ in range(8):
            for change in rng.choices(["retract", "alias", "retract an alias", "extend"], k=rng.choice([1, 1, 5])):
                writer = rng.choice([brain, other])
                if change == "retract":
                    writer.retract(steps.pop(rng.choice([0, -1, rng.randrange(len(steps))])))
                elif change == "retract an alias" and aliases:
                    writer.retract(aliases.pop(rng.randrange(len(aliases))))
                elif change == "extend":
                    steps += writer.extend([Event("Bo", "hums"), *(record(rng, NAMES) for _ in range(5))])
                else:
                    with suppress(InputError):  # It may close a circle, or the name may have an alias.
                        aliases.append(writer.alias(*rng.sample(NAMES, 2)))
            start = rng.randrange(len(records) - 12)
            told = [one for one in records[start : start + 12] if not isinstance(one, Fact)]
            window = [Event("Bo", "HUMS"), *told]
            windows = [window, window[:1], window[:2], [*window[:4], None, *window[5:]]]
            with Brain(path) as reopened:
                assert answers(brain, windows) == answers(reopened, windows)


def test_a_correction_does_not_read_the_stream_again(monkeypatch):
    with Brain() as brain:
        brain.extend([Event("Ann", "hums"), "wrong", Event("Bob", "hums")])
        assert brain.localize([Event("Bob", "hums")] * 2) == []
        monkeypatch.delattr(SequenceMemory, "extend")
        brain.retract(2)
        alias = brain.alias("Ann", "Bob")
        assert brain.occurrences([Event("Bob", "hums")] * 2).tolist() == [3]
        brain.retract(alias)
        assert brain.occurrences([Event("Ann", "hums"), Event("Bob", "hums")]).tolist() == [3]


def test_an_action_is_spelled_as_in_its_first_live_event_and_not_as_in_a_question():
    with Brain() as brain:
        brain.localize([Event("Ann", "HUMS")])
        brain.extend([Event("Ann", "hums"), "x", Event("Ann", "Hums")])
        assert brain.predict(["x"])[0].symbol == Event("Ann", "hums")
        brain.retract(1)
        assert brain.predict(["x"])[0].symbol == Event("Ann", "Hums")
