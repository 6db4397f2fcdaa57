"""When a record holds from, and what a moment sees."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from pybrain import Brain, Entry, Event, Fact, InputError, InputTypeError, Line, Rule

NOW = datetime(2026, 6, 1, 12, tzinfo=UTC)
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


class Clock:
    now = NOW

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def brain(clock, path):
    with Brain(path, clock=clock) as brain:
        yield brain


def sets(value, time=None, name="A1"):
    return Event(name, "sets", "status", value=value, time=time)


def status(brain, at=None, name="A1", **options):
    answer = brain.lookup(name, "status", at, **options)
    return answer.value, answer.reason


def local(time):
    return time.replace(tzinfo=None)


def test_a_plan_is_not_the_present_until_the_clock_gets_there(brain, clock):
    brain.extend([sets("open", NOW - DAY), sets("closed", NOW + DAY)])
    assert status(brain) == ("open", None)
    assert brain.replay().entities["A1"].attributes == {"status": "open"}
    assert status(brain, NOW + DAY) == status(brain, 2) == ("closed", None)
    assert [(one.value, one.planned) for one in brain.history("A1", "status")] == [("open", False), ("closed", True)]
    clock.now += DAY
    assert status(brain) == ("closed", None)
    assert not any(one.planned for one in brain.history("A1", "status"))


def test_what_is_told_holds_from_when_it_was_written(brain, clock):
    brain.append(Event("Ann", "moves_to", "hall", time=NOW - 9 * DAY))
    brain.tell("Ann went to the yard. Bob went to the loft.")
    clock.now += DAY
    assert [brain.lookup("Ann", "location", at).value for at in (NOW - DAY, NOW, None)] == ["hall", "yard", "yard"]
    assert brain.lookup("Bob", "location", NOW - DAY).verdict == "unsupported"
    told = brain.history("Ann", "location")[-1]
    assert (told.time, told.written) == (None, NOW)


def test_no_record_borrows_the_time_of_another_subject(brain):
    brain.extend([sets("far", NOW + 999 * DAY, "B2"), sets("open")])
    assert status(brain) == ("open", None)


def test_a_backfill_does_not_replace_what_was_told_later(brain, clock):
    brain.append(sets("told"))
    clock.now += DAY
    brain.append(sets("old", NOW - DAY))
    assert (status(brain), status(brain, NOW - HOUR)) == (("told", None), ("old", None))


def test_known_at_leaves_out_what_was_written_later(brain, clock):
    brain.append(sets("open", NOW - 9 * DAY))
    clock.now += DAY
    late = brain.append(sets("paid", NOW - 5 * DAY))
    clock.now += DAY
    brain.retract(late)
    known = [NOW, NOW + DAY, NOW + 2 * DAY, 1, 2]
    values = ["open", "paid", "open", "open", "paid"]
    assert [status(brain, NOW - DAY, known_at=one)[0] for one in known] == values
    assert [brain.ask("What is the status of A1?", NOW - DAY, known_at=one).value for one in known] == values
    assert status(brain, known_at=NOW - HOUR) == (None, "entity_not_found")
    assert status(brain, known_at=9) == (None, "step_out_of_range")
    with pytest.raises(InputError, match="a step already says what was known"):
        status(brain, 1, known_at=1)


def test_the_clock_never_runs_backwards(brain, clock, path):
    brain.append(sets("first"))
    clock.now -= DAY
    with Brain(path, clock=clock) as other:
        other.append(sets("second"))
    assert status(brain) == ("second", None)
    assert [one.written for one in brain.history("A1", "status")] == [NOW, NOW]


@pytest.mark.parametrize("clock", [lambda: local(NOW), lambda: 5])
def test_a_clock_must_give_a_time_with_a_zone(brain):
    with pytest.raises(InputTypeError, match="a datetime with a zone"):
        brain.append(1)


@pytest.mark.parametrize("hours", range(-12, 15))
def test_a_local_clock_in_any_zone_gives_the_last_value_written(hours):
    rng, clock = random.Random(hours), Clock()
    brain = Brain(clock=clock)
    for number in range(12):
        clock.now += timedelta(minutes=rng.choice([1, 30, 600]))
        brain.append(sets(number, rng.choice([None, local(clock.now + hours * HOUR)])))
        assert status(brain)[0] == number


def test_an_answer_that_depends_on_a_missing_zone_is_plausible(brain, clock):
    brain.extend([sets("old", local(NOW - 3 * DAY)), sets("ahead", local(NOW + 9 * HOUR))])
    assert status(brain) == ("ahead", "local_time")
    clock.now += DAY
    assert status(brain) == ("ahead", None)
    brain.append(sets("told"))
    brain.append(sets("behind", local(clock.now - 8 * HOUR)))
    assert status(brain) == ("behind", "uncertain_order")
    brain.append(sets("next week", local(clock.now + 7 * DAY)))
    assert status(brain)[0] == "behind"


def test_a_question_at_a_local_time_just_before_a_write_is_plausible(brain):
    brain.extend([sets("old", NOW - 9 * DAY), sets("told")])
    times = local(NOW - 8 * HOUR), NOW - 8 * HOUR, local(NOW - DAY), local(NOW)
    assert [status(brain, at) for at in times] == [("old", "local_time"), ("old", None), ("old", None), ("told", None)]


def test_a_blank_time_makes_plausible_what_its_place_could_change(brain, tmp_path):
    rows = ["id,time,status", "A1,2026-01-01,open", "A1,,paid", "B2,2026-01-02,open", "C3,,open"]
    (file := tmp_path / "orders.csv").write_text("\n".join(rows))
    brain.ingest(file, subject="id", time="time", set="status")
    assert [status(brain, name=name) for name in ("A1", "B2", "C3")] == [
        ("paid", "unknown_time"),
        ("open", None),
        ("open", None),
    ]
    assert status(brain, datetime(2026, 1, 5), "C3")[1] == "unknown_time"


@pytest.mark.parametrize(("timing", "gap"), [("tied", 0), ("repeated", 20)])
def test_times_that_do_not_settle_the_order_make_an_answer_plausible(brain, timing, gap):
    times = NOW - DAY, NOW - DAY + timedelta(minutes=gap)
    brain.extend(Entry(record=sets(number, time), timing=timing) for number, time in enumerate(times))
    assert status(brain) == (1, "uncertain_order")
    brain.append(sets("settled", NOW - HOUR))
    assert status(brain) == ("settled", None)


def test_a_rule_always_holds_and_an_undated_fact_is_plausible_of_the_past(brain, clock):
    brain.extend([Fact("Tom", "IS_A", "cat"), Entry(record=Fact("Kit", "IS_A", "cat"), time=NOW - 9 * DAY)])
    brain.append(Rule((Fact("?x", "IS_A", "cat"),), Fact("?x", "CAN", "purr")))

    def purrs(name, at):
        answer = brain.reasoner.fact_exists(name, "CAN", "purr", at=at)
        return answer.value, answer.reason

    assert purrs("Tom", NOW - DAY) == (True, "undated_fact")
    assert purrs("Tom", NOW) == purrs("Tom", None) == purrs("Kit", NOW - DAY) == (True, None)
    assert purrs("Kit", NOW - 10 * DAY)[0] is None


def test_a_planned_fact_or_line_is_not_in_the_present(brain, clock):
    brain.append(Entry(record=Fact("Ann", "employer", "Acme"), time=NOW + DAY))
    brain.append(Line("Ann", "Hello, Acme.", time=NOW + DAY))
    assert (brain.lookup("Ann", "employer").value, brain.search("Acme")) == (None, [])
    clock.now += DAY
    assert (brain.lookup("Ann", "employer").value, len(brain.search("Acme"))) == ("Acme", 2)


def test_an_export_keeps_the_times_of_writing(brain, clock, tmp_path):
    brain.append(sets("open"))
    clock.now += DAY
    brain.append(sets("paid"))
    brain.export(file := tmp_path / "all.jsonl")
    (copy := Brain()).ingest(file)
    assert copy.history("A1", "status") == brain.history("A1", "status")
    assert status(copy, NOW + HOUR) == ("open", None)
