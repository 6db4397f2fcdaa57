from datetime import UTC, datetime

import pytest

from pybrain import Brain, Entry, Event, Fact, InputError


def month(number):
    return datetime(2026, number, 1, tzinfo=UTC)


def city(value, when):
    return Event("Sam", "sets", "city", value=value, time=month(when))


@pytest.fixture
def brain():
    with Brain(clock=lambda: month(6)) as brain:
        brain.extend([city("Denver", 2), city("Austin", 3), city("Austin", 4), city("Oslo", 9), city("Lima", 1)])
        brain.extend(
            [Fact("Sam", "LIKES", "tea"), Fact("Ann", "TRUSTS", "Sam"), Event("Ann", "sets", "boss", value="Sam")]
        )
        brain.tell("Oh, and Sam swears by cold showers.", speaker="Dana", time=month(5))
        brain.tell("The same goes for Samuel.", speaker="Dana")
        yield brain


def spans(details):
    return [(one.value, one.since, one.until) for one in details]


def test_values_have_since_when_and_plans_and_earlier_values_stand_apart(brain):
    sam = brain.about("sam")
    assert (sam.name, spans(sam.values)) == ("Sam", [("Austin", month(3), None)])
    assert spans(sam.plans) == [("Oslo", month(9), None)]
    assert spans(sam.earlier) == [("Denver", month(2), month(3)), ("Lima", month(1), month(2))]
    assert [one.value for one in sam.facts] == [Fact("Ann", "TRUSTS", "Sam"), Fact("Sam", "LIKES", "tea")]
    assert [one.step for one in sam.passages] == [3, 9, 8]


def test_an_earlier_moment_shows_nothing_later(brain):
    sam = brain.about("Sam", month(2))
    assert (spans(sam.values), spans(sam.earlier)) == ([("Denver", month(2), None)], [("Lima", month(1), month(2))])
    assert (sam.plans, sam.passages) == ((), ())
    assert "Austin" not in brain.about("Sam", 1).text


def test_it_follows_aliases_and_leaves_out_what_is_retracted(brain):
    brain.alias("Samuel", "Sam")
    for step in (1, 4, 6, 9):
        brain.retract(step)
    text = brain.about("Samuel").text
    assert [word in text for word in ("Austin", "same goes", "Denver", "Oslo", "tea", "showers")] == [1, 1, 0, 0, 0, 0]


def test_a_doubtful_value_says_why(brain):
    brain.tell("Rumour has it Sam skipped town.")
    sam = brain.about("Sam")
    assert (sam.values[0].doubt, "only plausible: unread_sentence" in sam.text) == ("unread_sentence", True)


@pytest.mark.parametrize("size", [0, 200, 700, 3000])
def test_the_text_is_bounded_and_the_data_is_what_it_shows(brain, size):
    brain.extend(Event("Sam", "sets", f"score {number % 40}", value=number) for number in range(400))
    sam = brain.about("Sam", max_chars=size)
    assert len(sam.text) <= size
    shown = (*sam.values, *sam.plans, *sam.facts, *sam.earlier, *sam.passages)
    assert len(shown) == sum(line.startswith("[") for line in sam.text.splitlines())
    assert ("\n...\n" in sam.text) == bool(shown)


def test_an_unknown_name_has_no_text_and_an_ambiguous_one_is_an_error(brain):
    assert brain.about("Zoe").text == ""
    brain.append(Event("SAM", "dies"))
    with pytest.raises(InputError, match="sam could be any of SAM, Sam"):
        brain.about("sam")


def test_the_context_of_a_question_has_the_plans_of_its_names(brain):
    assert '[4] "Sam city = Oslo" (from 2026-09-01)' in brain.context("Is Sam going to move?").text


def test_any_event_or_fact_that_is_dated_ahead_is_a_plan(brain):
    trip, lease = Event("Sam", "flies_to", "Lisbon", time=month(7)), Fact("Sam", "RENTS", "a flat")
    brain.extend([Entry(record=lease, time=month(8)), trip])
    assert [one.value for one in brain.about("Sam").plans] == [trip, lease, "Oslo"]
    assert "Sam flies_to Lisbon" in brain.context("Who is off to Lisbon?").text
