"""A brain's memory, kept through corrections, against that of the same file opened again."""

import random
import warnings
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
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


@pytest.mark.parametrize("seed", range(8))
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


@pytest.mark.parametrize("seed", range(4))
def test_long_runs_of_integers_are_taken_in_as_they_are_one_by_one(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("pybrain.store.log._JOINED_PAGES", 3)
    monkeypatch.setattr("pybrain.memory.view._JOINED_TOKENS", 4000)
    rng, live = np.random.default_rng(seed), {}
    with Brain(tmp_path / "a.brain") as brain:
        for top in rng.permutation([9, 9, 9, 300, 70_000, 2**32] * 2):
            tokens = rng.integers(0, top, rng.choice([5, 1024, 2048, 5000]))
            live |= zip(brain.extend(tokens if rng.random() < 0.7 else tokens.tolist()), tokens.tolist(), strict=True)
            match rng.integers(6):
                case 0:
                    live[brain.append("word")] = "word"
                case 1:
                    brain.extend([Fact("Ann", "LIKES", "tea")] * 2100)
                case 2:
                    brain.retract(step := int(rng.choice(list(live))))
                    del live[step]
                case 3:
                    brain.predict()
        expected = SequenceMemory()
        expected.extend(list(live), list(live.values()))
        with Brain(tmp_path / "a.brain") as reopened:
            for course in (brain.trajectory(), reopened.trajectory()):
                assert np.array_equal(course.steps, list(live))
                assert np.array_equal(course.loc_keys, expected.locations())


def test_the_times_of_many_integers_are_still_seen(brain):
    brain.extend(Entry(record=n % 7, time=datetime(2020, 1, 1 + (n < 1500), tzinfo=UTC)) for n in range(4000))
    brain.log._pages.clear()
    with pytest.warns(UserWarning, match="step 1501 is dated before 1500"):
        brain.localize([1, 2])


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
