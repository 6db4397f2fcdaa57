"""Forgetting some records. Whole sources are in test_corrections.py."""

from datetime import UTC, datetime

import pytest

import pybrain
from pybrain import Brain, Entry, Event, Fact, InputError, InputTypeError
from pybrain.records import Erased


@pytest.fixture
def filed(tmp_path):
    with Brain(tmp_path / "a.brain") as brain:
        yield brain


def stored(brain):
    return b"".join(file.read_bytes() for file in brain.path.parent.iterdir()).lower()


def doomed(brain, **what):
    return [one.step for one in brain.forget(**what, dry_run=True).evidence]


def test_a_message_goes_to_the_last_byte_with_what_was_derived_and_its_neighbours_stay(filed):
    filed.tell("My divorce from Quillon is final.", speaker="Sam")
    filed.tell("I cannot eat peanuts.", speaker="Sam")
    filed.record([Entry(record=Event("Sam", "sets", "ex", value="Quillon"), parent=1)])
    filed.record([Entry(record=Fact("Quillon", "IS", "divorced"), parent=3), Fact("Sam", "AVOIDS", "peanuts")])
    assert len(filed.search("Quillon")) == 3
    assert (doomed(filed, steps=[1]), b"quillon" in stored(filed)) == ([1, 3, 4], True)

    assert filed.forget(steps=[1]) == pybrain.Erasure(None, 3, True)
    assert b"quillon" not in stored(filed)
    assert b"divorce" not in stored(filed)
    assert {one.step for one in filed.search("peanuts")} == {2, 5}
    assert filed.sources() == ["messages", "record-4"]
    assert pybrain.check(filed.path).faults == ()


def test_a_sentence_that_gave_several_records_goes_whole(filed):
    filed.tell("Zebulon went to the hall and took the key. Ann went to the yard.")
    assert filed.forget(steps=[2]).records == 2
    assert b"zebulon" not in stored(filed)
    assert filed.lookup("Ann", "location").value == "yard"


@pytest.mark.parametrize(
    "write",
    [
        lambda brain: brain.tell("Mr. Zebulon went to the hall. He took the key. He went to the yard."),
        lambda brain: brain.tell("Mr. Zebulon went to the hall. He is rich. He, alas, snores like thunder."),
        lambda brain: brain.extend([Event("Zebulon", "dies"), Event("P", "revives"), Event("P", "waves")]),
    ],
)
def test_pronouns_of_the_same_write_lose_the_name(filed, write):
    write(filed)
    assert filed.forget(steps=[1]).records == 1
    assert b"zebulon" not in stored(filed)
    assert [type(entry.record).__name__ for entry in filed.log.get_range(1, 3)] == ["Erased", "Unread", "Unread"]


def test_a_pronoun_keeps_a_name_that_a_remaining_sentence_gave(brain):
    brain.tell("Mr. Zebulon went to the hall. Mr. Zebulon went to the yard. He took the key.")
    brain.forget(steps=[1])
    assert brain.ask("Who has the key?").value == "Mr. Zebulon"


def test_mentions_are_whole_words_aliases_speakers_and_pronouns_whether_or_not_they_count(brain):
    brain.tell("That's SAM's bike.", speaker="Dana")
    brain.tell("The same sample, Samuel.", speaker="Dana")
    brain.tell("Hello.", speaker="Sam")
    brain.append(Event("Ann", "sets", "partner", value="Sam", time=datetime(2999, 1, 1, tzinfo=UTC)))
    brain.tell("Sam went to the hall. He took the key.")
    brain.append(Fact("Sammy", "LIKES", "tea"))
    brain.alias("Sammy", "Sam")
    brain.retract(1)
    assert doomed(brain, mentioning="sam") == [1, 3, 4, 5, 6, 7, 8]
    assert doomed(brain, mentioning="Zoe") == []
    assert brain.forget(mentioning="Sam").records == 7
    assert [entry.step for entry in brain.log.get_range(1, 8) if entry.record != Erased()] == [2]


def test_erasing_nothing_changes_nothing(brain):
    brain.extend([1, 2])
    brain.forget(steps=[1])
    assert [brain.forget(steps=steps).records for steps in ([], [1])] == [0, 0]


def test_a_dry_run_needs_no_right_to_write(filed):
    filed.tell("Hi.", speaker="Sam")
    with Brain(filed.path, read_only=True) as reader:
        assert doomed(reader, source="messages") == [1]


@pytest.mark.parametrize(
    ("what", "error", "cause"),
    [
        ({}, InputError, "exactly one of"),
        ({"source": "appended", "steps": [1]}, InputError, "exactly one of"),
        ({"steps": [1, 3]}, InputError, "there is no step 3: the log has 2"),
        ({"steps": 1}, InputTypeError, "steps must be a list of steps"),
        ({"steps": [True]}, InputTypeError, "a step must be an int"),
        ({"mentioning": " "}, InputError, "the name is empty"),
    ],
)
def test_a_bad_call_erases_nothing(brain, what, error, cause):
    brain.extend([1, 2])
    with pytest.raises(error, match=cause):
        brain.forget(**what)
    assert brain.log.column("token") == [1, 2]
