import threading
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest

from pybrain import Brain, Entry, Event, Fact, InputError, InputTypeError, Line, StoreError
from pybrain.model.batch import Batch
from pybrain.records import Alias, Retraction

MOVE = Event("Ann", "moves_to", "hall")


def test_writes_return_their_steps_counted_from_one(brain):
    assert brain.append("a") == 1
    assert brain.extend([1, MOVE, Fact("a", "IS_A", "b")]) == range(2, 5)
    assert brain.extend(np.array([7, 2**32 - 1], dtype=np.uint32)) == range(5, 7)
    assert brain.extend([]) == brain.extend(np.array([], dtype=np.uint32)) == range(7, 7)
    assert brain.tell("Bob went to the yard.").steps == range(7, 8)
    assert [entry.record for entry in brain.log.get_range(5, 6)] == [7, 2**32 - 1]


def test_each_tell_is_a_source_and_appends_share_one(brain):
    brain.append(1)
    told = [brain.tell("Ann went to the hall.").source for _ in range(2)]
    brain.extend([2])
    brain.append(3, source="mine")
    assert brain.sources() == ["appended", *told, "mine"]
    assert told[0] != told[1]
    brain.append(4, source=f"tell-{len(brain) + 2}")
    assert brain.tell("Ann died.").source not in brain.sources()[:-1]


@pytest.mark.parametrize(
    ("record", "error", "cause"),
    [
        (None, InputTypeError, "a record must be"),
        (1.5, InputTypeError, "not float"),
        (True, InputTypeError, "not bool"),
        ({"subject": "Ann"}, InputTypeError, "not dict"),
        ([1, 2], InputTypeError, "not list"),
        (-1, InputError, "from 0 to 4294967295"),
        (2**32, InputError, "from 0 to 4294967295"),
        (" ", InputError, "is empty"),
        ("\ud800", InputError, "lone surrogate"),
        (Event(7, "moves_to", "hall"), InputTypeError, "the subject must be a str"),
        (Event("Ann", ["moves_to"], "hall"), InputTypeError, "the action must be a str"),
        (Event(None, "moves_to", "hall"), InputError, "has no subject"),
        (Event("", "moves_to", "hall"), InputError, "the subject is empty"),
        (Event("Ann", "Moves To"), InputError, "moves_to needs an object"),
        (Event("Ann", "gives", "key"), InputError, "gives needs a recipient"),
        (Event("Ann", "sets", value=5), InputError, "sets needs an object"),
        (Event("Ann", "sets", "age", value=float("nan")), InputError, "finite"),
        (Event("Ann", "sets", "age", value=2**63), InputError, "64 bits"),
        (Event("Ann", "sets", "age", value=[1]), InputTypeError, "text, a number or a bool"),
        (Event("Ann", "sets", "Inventory", value=3), InputError, "cannot be set"),
        (Event("Ann", "dies", time="noon"), InputTypeError, "the time must be a datetime"),
        (Event("Ann", "dies", time=1_700_000_000), InputTypeError, "the time must be a datetime"),
        (Event("Ann", "dies", time=pd.NaT), InputTypeError, "the time must be a datetime"),
        (Fact("a", "IS_A", "b", negated="yes"), InputTypeError, "must be a bool"),
        (Line("Ann", None), InputError, "has no text"),
    ],
)
def test_a_bad_record_is_refused_by_number_and_nothing_is_written(brain, record, error, cause):
    with pytest.raises(error, match=cause):
        brain.append(record)
    with pytest.raises(error, match=f"record 5,001: .*{cause}"):
        brain.extend([MOVE] * 5000 + [record])
    assert (len(brain), brain.sources(), brain.lookup("Ann", "location").reason) == (0, [], "entity_not_found")


@pytest.mark.parametrize("records", ["abc", b"abc", {1, 2}, {"a": 1}, 7, MOVE, np.array([1.5]), np.array([True])])
def test_extend_refuses_what_is_not_records_in_order(brain, records):
    with pytest.raises(InputTypeError):
        brain.extend(records)


@pytest.mark.parametrize("tokens", [np.array([1, -1]), np.array([1, 2**32]), np.zeros((2, 2), dtype=np.uint32)])
def test_an_array_is_never_wrapped_or_flattened(brain, tokens):
    with pytest.raises(InputError, match=r"record 2|one dimension"):
        brain.extend(tokens)


@pytest.mark.parametrize("record", [Alias("a", "b"), Retraction(((1, 1),)), Entry(record=1, parent=9)])
def test_corrections_and_dangling_parents_cannot_be_appended(brain, record):
    brain.append(1)
    with pytest.raises(InputError, match=r"made by Brain|cannot be derived"):
        brain.append(record)


def test_an_interrupted_write_leaves_file_and_memory_as_they_were(path):
    def interrupted():
        yield from [Event("Ann", "moves_to", "yard")] * 9000
        raise KeyboardInterrupt

    with Brain(path) as brain:
        brain.append(MOVE)
        with pytest.raises(KeyboardInterrupt):
            brain.extend(interrupted())
        assert brain.append(Event("Ann", "picks_up", "key")) == 2
        assert brain.ask("Where is the key?").value == "hall"
        assert list(brain.occurrences([Event("Ann", "moves_to", "yard")])) == []


def test_a_brain_cannot_be_read_or_written_from_inside_its_own_write(brain):
    for call in (lambda: brain.append(1), lambda: brain.lookup("Ann", "location"), brain.predict):
        with pytest.raises(StoreError, match="inside"):
            brain.extend(call() for _ in range(1))


def test_names_are_trimmed_and_composed_and_actions_spelled_one_way(brain):
    brain.append(Event(" Rene\u0301e ", "PICKS-UP", "cle\u0301"))
    assert brain.log.get(1).record == Event("Renée", "picks_up", "clé")
    assert brain.lookup("Rene\u0301e", "inventory").value == ["clé"]


def test_times_are_kept_as_instants_and_one_without_a_zone_is_utc(brain):
    paris = timezone(timedelta(hours=1))
    brain.extend(
        Event("Ann", "waves", time=time) for time in (datetime(2026, 3, 1, 12), datetime(2026, 3, 1, 13, tzinfo=paris))
    )
    assert {entry.time for entry in brain.log.get_range(1, 2)} == {datetime(2026, 3, 1, 12, tzinfo=UTC)}


def test_columns_of_bare_events_equal_those_of_entries():
    events = [
        MOVE,
        Event("P", "gives", "key", recipient="Bob", value=0, time=datetime(2026, 3, 1), resolved_subject="A"),
    ]
    assert Batch.of_events(events).columns == Batch.of_entries(Entry(record=event) for event in events).columns


def test_a_table_is_written_by_its_own_columns_and_skipped_rows_warn(brain):
    table = pd.DataFrame({"order": ["A-1", None, "A-1"], "status": ["new", "lost", "paid"]})
    with pytest.warns(UserWarning, match="row 2 was skipped"):
        assert brain.extend(table, subject="order", set="status", skip_bad=True) == range(1, 3)
    assert brain.lookup("A-1", "status").value == "paid"
    with pytest.raises(InputTypeError, match="applies to tables"):
        brain.extend([1], subject="order")


def test_p_is_resolved_when_written_and_both_subjects_are_kept(path):
    with Brain(path) as brain:
        brain.extend([MOVE, "a token", Event("P", "picks_up", "key"), Event("Bob", "waves")])
    with Brain(path) as brain:
        brain.append(Event("P", "moves_to", "yard"))
        assert brain.log.get(3).record == Event("P", "picks_up", "key", resolved_subject="Ann")
        brain.retract(4)
        assert brain.lookup("Bob", "location").value == "yard"


def test_p_reaches_across_the_batches_of_a_long_write(brain):
    brain.extend([MOVE, *range(9000), Event("P", "picks_up", "key")])
    assert brain.lookup("key", "held_by").value == "Ann"


@pytest.mark.parametrize("before", [[], [MOVE, Event(None, "scene reset")]])
def test_p_with_nothing_before_it_is_an_error(brain, before):
    brain.extend(before)
    with pytest.raises(InputError, match="no subject before it"):
        brain.append(Event("P", "dies"))
    brain.append(Event("p", "dies"))
    assert brain.lookup("p", "alive").value is False


def test_pronouns_in_text_resolve_within_their_source(path):
    with Brain(path) as brain:
        brain.tell("Mary went to the hall.")
        brain.tell("Susan went to the yard.", source="diary")
    with Brain(path) as brain:
        brain.tell("She took the key.")
        brain.tell("She took the map.", source="diary")
        assert brain.tell("She took the cup.", source="new").skipped[0].text == "She took the cup."
        assert [brain.lookup(item, "held_by").value for item in ("key", "map", "cup")] == ["Mary", "Susan", None]


def test_threads_on_one_brain_lose_no_write(path):
    def work(name):
        for room in range(20):
            brain.append(Event(name, "moves_to", str(room)))
            seen.append(brain.lookup(name, "location").value == str(room))

    with Brain(path) as brain:
        seen, threads = [], [threading.Thread(target=work, args=(name,)) for name in "ABCD"]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert (len(brain), seen) == (80, [True] * 80)


def test_what_a_report_would_note_comes_as_a_warning(brain):
    for write in (brain.append, lambda event: brain.extend([event])):
        with pytest.warns(UserWarning, match="unknown actions are stored, but change no state: entered"):
            write(Event("Ann", "entered", "yard"))
