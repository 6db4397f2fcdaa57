"""Messages, and the records that cite them."""

from datetime import datetime

import pytest

from pybrain import Brain, Event, Fact
from pybrain.records import Entry


def evening(day):
    return datetime.fromisoformat(f"2026-{day}T19:00-08:00")


@pytest.fixture
def brain():
    brain = Brain(clock=lambda: evening("05-03"))

    def hear(day, text, *records, time=None):
        (step,) = brain.tell(text, speaker="user", time=evening(day)).steps
        brain.extend([Entry(record=one, parent=step, time=evening(time or day)) for one in records])

    hear(
        "01-05",
        "Boston is home, and I like tea.",
        Event("Dana", "sets", "city", value="Boston"),
        Fact("Dana", "LIKES", "tea"),
    )
    hear("03-10", "We relocated.", Event("Dana", "sets", "city", value="Seattle"))
    hear("04-01", "I fly to Rome in June.", Event("Dana", "sets", "trip", value="Rome"), time="06-03")
    return brain


def test_a_message_says_that_its_plan_was_called_off(brain):
    assert "retracted" not in brain.context("Rome").text
    brain.retract(7)
    for recalled in (brain.context("Rome"), brain.about("Dana")):
        assert '"Dana sets trip = Rome" is retracted by [8]' in recalled.text
    assert [brain.search("fly", at=at)[0].superseded_by for at in (None, 7)] == [8, None]


def test_a_message_names_its_value_that_has_changed_and_is_not_superseded_while_another_holds(brain):
    assert '("Dana sets city = Boston" is superseded by [5])' in brain.context("home").text
    assert "superseded" not in brain.context("home", at=evening("02-01")).text
    assert brain.search("home")[0].superseded_by is None
    brain.retract(3)
    assert brain.search("home")[0].superseded_by == 8


def test_about_quotes_the_messages_that_a_names_records_come_from(brain):
    assert [one.step for one in brain.about("Dana").passages] == [1, 4, 6]


def test_the_day_and_a_plans_hour_are_the_users(brain):
    text = brain.about("Dana").text
    assert text.startswith("Records as of Sunday 2026-05-03")
    assert "from 2026-06-03 19:00 UTC-08:00" in text


def test_a_small_context_has_the_value_that_took_the_place_of_a_recalled_one(brain):
    brain.extend(Event("Dana", "sets", f"preference {number}", value="something") for number in range(40))
    assert '[5] "Dana city = Seattle"' in brain.context("Where is home?", max_chars=800).text
