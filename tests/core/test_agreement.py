"""`ask`, `lookup`, `search` and the reasoner mean the same by a name and by a moment."""

from datetime import UTC, datetime, timedelta

import pytest

from pybrain import Brain, Entry, Event, Fact

NOW, DAY = datetime(2026, 6, 1, tzinfo=UTC), timedelta(days=1)
WAYS = {
    "as an event": lambda time: Event("Ann Lee", "sets", "employer", value="Acme", time=time),
    "as a fact": lambda time: Entry(record=Fact("Ann Lee", "employer", "Acme"), time=time),
}


def employers(brain, name, at=None):
    answers = (
        brain.ask(f"What is {name}'s employer?", at),
        brain.lookup(name, "employer", at),
        brain.reasoner.query(Fact(name, "employer", "?firm"), at=at),
    )
    found = any("Acme" in passage.text for passage in brain.search(name, at=at))
    return {*(answer.value for answer in answers), "Acme" if found else None}


@pytest.fixture(params=WAYS)
def employed(request):
    return WAYS[request.param]


@pytest.fixture
def brain():
    return Brain(clock=lambda: NOW)


def test_a_told_value_is_known_to_each(brain):
    brain.tell("Ann's employer is Acme.")
    assert employers(brain, "Ann") == {"Acme"}


def test_they_agree_about_names(brain, employed):
    brain.append(employed(None))
    assert employers(brain, "Ann Lee") == employers(brain, "ann lee") == {"Acme"}
    alias = brain.alias("Nan", "Ann Lee")
    assert (employers(brain, "Nan"), employers(brain, "Nan", alias - 1)) == ({"Acme"}, {None})
    brain.retract(alias)
    assert (employers(brain, "Nan"), employers(brain, "Nan", alias)) == ({None}, {"Acme"})


@pytest.mark.parametrize("days", [-3, 3])
def test_they_agree_about_moments(brain, employed, days):
    step = brain.append(employed(time := NOW + days * DAY))
    seen = [employers(brain, "Ann Lee", at) for at in (0, step, time - DAY, time, None)]
    assert seen == [{None}, {"Acme"}, {None}, {"Acme"}, {"Acme" if days < 0 else None}]
    brain.retract(step)
    assert [employers(brain, "Ann Lee", at) for at in (step, time, None)] == [{"Acme"}, {None}, {None}]


@pytest.mark.parametrize("question", ["Where is Bob?", "Is Tom a cat?"])
def test_a_window_is_checked_whoever_answers(brain, question):
    brain.tell("Tom is a cat. Bob went to the yard. Ann went to the hall.")
    window = [Event("Ann", "moves_to", "hall")]
    assert brain.ask(question, window).truth == "TRUE_CERTAIN"
    brain.tell("Ann, alas, did it all again.")
    assert brain.ask(question, window).reason == "unread_sentence"
    brain.tell("Ann died. Ann went to the hall.")
    assert brain.ask(question, window).verdict == "conflicting"
