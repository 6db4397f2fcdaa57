"""`tell` with a speaker or a time."""

from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from pybrain import Brain, Entry, Event, InputError, Line

NOW = datetime(2026, 3, 10, 9, tzinfo=UTC)


@pytest.fixture
def brain():
    with Brain(clock=lambda: NOW) as brain:
        yield brain


@pytest.mark.parametrize("text", ["Run:\r\n```python\ndef f(x):\n\treturn x\n```\n", " Ann went to the hall. ", ""])
def test_a_message_is_one_line_kept_word_for_word_and_said_now(brain, text):
    assert brain.tell(text, speaker="Dana").steps == range(1, 2)
    assert brain.log.get(1).record == Line("Dana", text, time=NOW)


def test_yesterday_is_read_on_the_speakers_clock(brain):
    evening = datetime(2026, 3, 9, 20, tzinfo=timezone(timedelta(hours=-8)))
    for time in (evening, None):
        brain.tell("I adopted a greyhound yesterday!", speaker="Dana", time=time)
    assert [brain.evidence(step).dates[0].start.date() for step in (1, 2)] == [date(2026, 3, 8), date(2026, 3, 9)]


def test_messages_without_a_source_are_one_conversation(brain):
    brain.tell("Which vet do you use?", speaker="assistant")
    brain.tell("Dr. Okafor.", speaker="user")
    assert [one.step for one in brain.context("Who is the vet?").passages] == [1, 2]
    assert brain.sources() == ["messages"]


def test_sentences_told_with_a_time_hold_from_then(brain):
    brain.tell("Ann's employer is now Globex.")
    brain.tell("Ann's employer is now Acme. Ann likes tea.", time=datetime(2020, 1, 1, tzinfo=UTC))
    assert [brain.lookup("Ann", "employer", at).value for at in (None, NOW - timedelta(1))] == ["Globex", "Acme"]
    assert brain.ask("Does Ann like tea?", NOW - timedelta(1)).truth == "TRUE_CERTAIN"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"speaker": " "}, "the speaker is empty"),
        ({"speaker": "Dana", "time": "today"}, "the time must be a datetime"),
        ({"time": 0}, "the time must be a datetime"),
        ({"speaker": "Dana", "extractor": object()}, "an extractor cannot be given with a speaker"),
    ],
)
def test_a_bad_call_stores_nothing(brain, options, cause):
    with pytest.raises(InputError, match=cause):
        brain.tell("Hello.", **options)
    assert len(brain) == 0


def test_a_message_without_a_time_is_said_in_the_clocks_zone():
    brain = Brain(clock=lambda: NOW.astimezone(timezone(timedelta(hours=-10))))
    brain.tell("It rained yesterday.", speaker="Dana")
    assert (brain.evidence(1).dates[0].start.date(), brain.written_at(1)) == (date(2026, 3, 8), NOW)


def test_i_in_a_question_favours_the_user(brain):
    for speaker in ("user", "assistant"):
        brain.tell("I would go for the green sofa.", speaker=speaker, source=speaker)
    assert [brain.search(f"Which sofa did {who} pick?")[0].speaker for who in ("I", "you")] == ["user", "assistant"]


def test_a_message_brings_what_holds_now_of_the_names_that_were_recorded_from_it(brain):
    for text, city in (("I live in Boston.", "Boston"), ("Boxes everywhere!", "Seattle")):
        (step,) = brain.tell(text, speaker="caller", source=city).steps
        brain.record([Entry(record=Event("Dana", "sets", "city", value=city), parent=step)])
    assert '"Dana city = Seattle"' in brain.context("Who lives where?").text
