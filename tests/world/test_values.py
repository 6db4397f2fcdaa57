"""A value can end, and one identifier does not answer for another."""

import pytest

from pybrain import Event, Fact, Rule
from pybrain.model.names import keyword, loose


def sets(name, attribute, value):
    return Event(name, "sets", attribute, value=value)


@pytest.mark.parametrize("attribute", ["owner", "location"])
def test_a_value_that_has_ended_is_none_and_cites_its_end(brain, attribute):
    brain.extend([sets("T1", attribute, "Oda"), sets("T1", attribute, None)])
    answer = brain.lookup("T1", attribute)
    assert (answer.truth, answer.value, answer.text) == ("TRUE_CERTAIN", None, "none")
    assert [one.text for one in answer.evidence] == [f"T1 sets {attribute} to no value"]
    assert [one.value for one in brain.history("T1", attribute)] == ["Oda", None]
    assert [(one.before, one.after) for one in brain.changes(1)] == [("Oda", None)]
    assert (brain.replay().entities["T1"].attributes, brain.lookup("T1", attribute, 1).value) == ({}, "Oda")


def test_nothing_follows_from_a_value_that_has_ended(brain):
    brain.append(Rule((Fact("?ticket", "owner", "?who"),), Fact("?who", "IS", "busy")))
    brain.extend([sets("T1", "owner", "Oda"), sets("T1", "owner", None)])
    assert [brain.ask(f"Is the owner of T1 {who}?").value for who in ("Oda", "none")] == [False, True]
    assert brain.reasoner.fact_exists("T1", "owner", "Oda").value is False
    assert [brain.ask("Who is busy?", at).value for at in (2, None)] == ["Oda", None]


@pytest.mark.parametrize("form", [loose, keyword])
def test_digits_are_not_regrouped(form):
    assert form("user_1_23") == form("User 1  23") != form("user_12_3") != form("user_123") == form("user123")


def test_a_loose_match_of_a_name_with_digits_is_plausible(brain):
    brain.extend([sets("aB3x", "code", "k9Z"), sets("Ann Lee", "code", "Blue"), sets("user_1_23", "code", 1)])
    answers = [brain.lookup(name, "code") for name in ("aB3x", "Ab3X", "ann_lee", "user_12_3")]
    assert [one.reason for one in answers] == [None, "loose_name", None, "entity_not_found"]
    assert brain.ask("Is the code of aB3x K9z?").reason == "loose_name"
    assert brain.ask("Is the code of Ann Lee blue?").truth == "TRUE_CERTAIN"
