"""A value can end, one identifier does not answer for another, and a state marks what is in doubt."""

import random

import pytest
from world_model import ITEMS, PEOPLE, ROOMS, minute, random_event

from pybrain import Brain, Entry, Event, Fact, Rule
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


@pytest.mark.parametrize(("name", "reason"), [("Ann", "short_name"), ("Ab3", None)])
def test_a_later_change_to_a_name_that_differs_in_case_casts_doubt_unless_it_has_digits(brain, name, reason):
    brain.extend([sets(name, "mood", "calm"), sets(name.lower(), "mood", "cross")])
    assert (brain.lookup(name, "mood").reason, brain.replay().doubts.get((name, "mood"))) == (reason, reason)
    assert brain.lookup(name.lower(), "mood").reason is None


def test_a_state_marks_what_is_only_plausible(brain):
    brain.tell("Ann went to the hall. Bob went to the yard. Ann, alas, wandered off.")
    assert {cell for cell in brain.replay().doubts if cell[1] == "location"} == {("Ann", "location")}
    assert brain.replay(2).doubts == brain.replay(doubts=False).doubts == {}


@pytest.mark.parametrize("seed", range(20))
def test_a_states_doubts_are_those_of_a_lookup_of_each_cell(seed):
    rng, brain = random.Random(seed), Brain()
    for _ in range(rng.randrange(5, 40)):
        name, event = rng.choice([*PEOPLE, *ITEMS, *ROOMS, "calm", "Everyone"]), random_event(rng, statements=seed % 2)
        if (choice := rng.random()) < 0.03:
            brain.tell(f"{name}, alas, frobnicated.")
        else:
            timing = "unknown" if choice < 0.05 else None
            time = None if timing else minute(rng.randrange(99))
            brain.append(Entry(record=event, time=time, timing=timing, plausible=choice > 0.98))
    state = brain.replay()
    cells = {(name, key) for key, column in state.tables.values.items() for name in column}
    answers = {cell: brain.lookup(*cell) for cell in cells | {(name, "inventory") for name in state.entities}}
    assert state.doubts == {cell: one.reason for cell, one in answers.items() if one.truth == "PLAUSIBLE"}


def test_a_location_that_has_ended_is_no_place_called_none(brain):
    ended = [Event("Ann", "sets", "location", value=place) for place in ("hall", None)]
    assert brain.record([*ended, Event("none", "sets", "status", value="open")]).notes == ()


@pytest.mark.parametrize(
    ("first", "then", "superseded_by"),
    [
        (Event("Ann", "kills", "Bob"), Event("Bob", "revives"), 2),
        (Event("Ann", "resurrects", "Bob"), Event("Bob", "dies"), 2),
        (Event("Ann", "enters", "hall"), Event("Ann", "dies"), None),
    ],
)
def test_a_death_or_a_revival_is_superseded_whatever_its_action(brain, first, then, superseded_by):
    brain.extend([Entry(record=first, text="as was said"), then])
    assert brain.search("said")[0].superseded_by == superseded_by
