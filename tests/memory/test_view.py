"""A brain's memory, kept through corrections, against that of the same file opened again."""

import random
import warnings
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from pybrain import Brain, Entry, Event, Fact, InputError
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


def caveats(ask, *arguments):
    with warnings.catch_warnings(record=True, action="always") as raised:
        ask(*arguments)
    return " ".join(str(warning.message) for warning in raised)


def test_a_question_about_one_subject_among_many_points_to_cases(brain):
    opens, pays = Event("A", "opens"), Event("A", "pays")
    brain.extend([opens, pays, opens, Event("A", "waits"), pays])
    assert caveats(brain.occurrences, [opens, pays]) == caveats(brain.predict) == ""
    brain.extend([opens, Event("B", "opens"), pays, Event("B", "pays")])
    for ask in (brain.occurrences, brain.localize, brain.locate):
        assert "another subject's came between" in caveats(ask, iter([opens, pays]))
        assert "opens is an action" in caveats(ask, ["opens", "pays"])
        assert caveats(ask, [opens, Event("B", "opens")]) == caveats(ask, [opens, Event("A", "waits")]) == ""
    for ask in (brain.localize_many, brain.consensus):
        assert "`cases`" in caveats(ask, [[opens], [opens, pays]])
    assert "not what B does next" in caveats(brain.predict, [Event("B", "opens")])


def test_steps_that_are_out_of_time_order_are_warned_of_until_they_are_retracted(brain):
    def add(*days):
        brain.extend(Entry(record="x", time=day and datetime(2026, 1, day, tzinfo=UTC)) for day in days)
        return caveats(brain.occurrences, ["x", "x"])

    assert add(1, None, 1, 9) == ""
    brain.retract(4)
    assert add(8) == ""
    assert "step 7 is dated before 6" in add(5, 3)
    assert "dated before" in caveats(brain.predict) == caveats(brain.surprises)
    brain.retract(6)
    assert "step 8 is dated before 7" in add()
    brain.retract(8)
    assert add() == ""
