"""Tables say what lookups say, row for row."""

import random
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from world_model import PEOPLE, SEEDS, Log, minute, random_event

from pybrain import Brain, Domain, Entry, Event, Fact, InputError
from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context

NAMES = [*PEOPLE, "o_1", "o_2", "o_3", "o_4"]
EARLIEST = datetime.min.replace(tzinfo=UTC)
VALUES = ["open", "paid", None, "Bob"]


def sets(name, value, time=None, attribute="status"):
    return Event(name, "sets", attribute, value=value, time=time)


def grown(rng):
    log, is_eventful = Log(), rng.random() < 0.6
    domain = Domain()
    domain.action("waits")(lambda scene, event: None)
    brain = Brain(clock=log.clock, domain=domain if rng.random() < 0.1 else None)

    def time():
        return None if is_eventful and rng.random() < 0.1 else minute(rng.randrange(60))

    def assignment():
        return sets(rng.choice(NAMES), rng.choice(VALUES), time(), rng.choice(["status", "status", "owner"]))

    writes = [*[lambda: brain.extend([assignment() for _ in range(rng.randrange(9))])] * 5]
    writes += [lambda: brain.retract(rng.randrange(len(brain)))]
    others = [
        lambda: brain.extend([random_event(rng, time()) for _ in range(9)]),
        lambda: brain.append(Event(rng.choice(PEOPLE), "dies", time=time())),
        lambda: brain.alias(*rng.sample(NAMES, 2)),
        lambda: brain.tell(f"Whatever became of {rng.choice(NAMES)}, one wonders."),
        lambda: brain.append(Entry(record=sets(rng.choice(NAMES), "lost"), timing="unknown")),
        lambda: brain.append(sets(rng.choice(NAMES), "local", minute(rng.randrange(90)).replace(tzinfo=None))),
        lambda: brain.append(Fact(rng.choice(NAMES), "owner", "Zed")),
    ]
    brain.extend([sets("o_1", "new", minute(0)), sets("o_1", "Ann", minute(0), "owner")])
    for _ in range(14):
        log.wait(rng.choice((0, 1, 10)))
        with suppress(InputError):
            rng.choice(writes + others * is_eventful)()
    return brain


def as_row(answer):
    """Its value, truth and reason."""
    if answer.verdict != "supported":
        return None, "UNKNOWN", answer.reason if answer.verdict == "conflicting" else None
    return answer.value, "PLAUSIBLE" if answer.reason else "TRUE_CERTAIN", answer.reason


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", SEEDS)
def test_pairs_equal_lookups(seed, shrink):
    shrink(rng := random.Random(seed))
    brain = grown(rng)
    names = rng.choices([*NAMES, "ANN", "O1", " o_2", "nobody"], k=40)
    times = [minute(rng.randrange(-2, 70)).replace(tzinfo=rng.choice([UTC, None])) for _ in names]
    each = [minute(rng.randrange(-2, 70)) for _ in names]
    for attribute, known_at in (
        ("Status", None),
        ("owner", rng.randrange(len(brain))),
        ("status", each),
        ("location", None),
    ):
        table = brain.tables.as_of(names, times, attribute, known_at=known_at).to_pylist()
        for index, (name, time, row) in enumerate(zip(names, times, table, strict=True)):
            answer = brain.lookup(name, attribute, time, known_at=each[index] if known_at is each else known_at)
            assert (row["value"], row["truth"], row["reason"]) == as_row(answer)
            assert row["step"] in ([one.step for one in answer.evidence] if answer.verdict == "supported" else [None])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", SEEDS)
def test_state_and_history_equal_those_of_each_name(seed, shrink):
    shrink(rng := random.Random(seed))
    brain = grown(rng)
    for at in (None, rng.randrange(len(brain)), minute(rng.randrange(60)), minute(20).replace(tzinfo=None)):
        rows, state = {row["name"]: row for row in brain.tables.state(at).to_pylist()}, brain.replay(at)
        assert list(rows) == sorted(rows)
        assert {name for name, entity in state.entities.items() if entity.attributes} <= rows.keys()
        assert rows.keys() <= {*state.entities, *state.items, *(name for name in rows if rows[name]["reason"])}
        for name, row in rows.items():
            value, truth, _ = as_row(brain.lookup(name, "status", at))
            assert row["status"] == value
            assert truth != "PLAUSIBLE" or row["truth"] == truth
    intervals = brain.tables.history("status").to_pylist()
    for name in {row["name"] for row in intervals}:
        own = [row for row in intervals if row["name"] == name]
        versions = [one for one in brain.history(name, "status") if not (one.retracted_by or one.conflicting)]
        assert [(row["step"], row["value"]) for row in own] == [(one.step, one.value) for one in versions]
        assert [row["end"] for row in own] == [*(row["start"] or EARLIEST for row in own[1:]), None]
        for row in own:
            if row["truth"] == "TRUE_CERTAIN" and row["start"] and row["start"] != row["end"]:
                assert as_row(brain.lookup(name, "status", row["start"]))[0] == row["value"]
    assert {row["name"] for row in intervals} >= {row["name"] for row in rows.values() if row["status"]}


@pytest.fixture
def orders():
    (brain := Brain()).extend([sets("7", "paid", minute(9)), sets("7", "open", minute(1)), sets("8", None, minute(2))])
    return brain


def test_plain_names_need_no_lookup(orders, monkeypatch):
    monkeypatch.delattr(QueryRouter, "lookup")
    monkeypatch.delattr(QueryRouter, "answer")
    assert orders.tables.as_of(["7", "9", None, "8"], minute(5), "status").to_pydict() == {
        "name": ["7", "9", None, "8"],
        "time": [minute(5)] * 4,
        "value": ["open", None, None, None],
        "since": [minute(1), None, None, minute(2)],
        "step": [2, None, None, 3],
        "truth": ["TRUE_CERTAIN", "UNKNOWN", "UNKNOWN", "TRUE_CERTAIN"],
        "reason": [None] * 4,
    }
    assert orders.tables.state()["status"].to_pylist() == ["paid", None]
    assert orders.tables.history("status")["end"].to_pylist() == [minute(9), None, None]


def test_only_a_name_that_may_be_another_spelling_is_resolved(orders, monkeypatch):
    orders.extend([sets("the Mill", "shut", minute(1)), sets("9", "Ann", minute(1), "owner")])
    orders.alias("Seven", "7")
    resolved, resolve = set(), Context.resolve
    monkeypatch.setattr(Context, "resolve", lambda context, name: resolved.add(name) or resolve(context, name))
    table = orders.tables.as_of(["mill", "THE MILL", "seven", "9", "nobody"], minute(5), "status")
    assert table["value"].to_pylist() == ["shut", "shut", "open", None, None]
    assert resolved == {"mill", "THE MILL", "seven"}


@pytest.mark.parametrize(
    "column", [list, tuple, pa.array, pd.Series, pl.Series, lambda cells: pa.chunked_array([cells])]
)
def test_pairs_come_as_any_kind_of_column(orders, column):
    for names in ([7, 7, 7], ["7"] * 3, [7.0] * 3):
        table = orders.tables.as_of(column(names), column([minute(1), None, minute(10)]), "status")
        assert table["value"].to_pylist() == ["open", None, "paid"]


@pytest.mark.parametrize(
    "times",
    [
        np.array(["2026-01-01T00:08:59.999999999", "2026-01-02"], "M8[ns]"),
        [minute(8).astimezone(timezone(timedelta(hours=5))), datetime(2026, 1, 1, 0, 9)],
        [pd.Timestamp("2026-01-01T01:08+01:00"), pd.Timestamp("2026-01-01T00:09")],
    ],
)
def test_times_keep_their_instants(orders, times):
    assert orders.tables.as_of(np.array([7, 7]), times, "status")["value"].to_pylist() == ["open", "paid"]


@pytest.mark.parametrize("column", [list, iter, np.array, pd.Series])
def test_a_time_keeps_its_time_of_day_among_dates_and_gaps(orders, column):
    times = column([date(2026, 1, 2), datetime(2026, 1, 1, 0, 5), pd.NaT, float("nan"), minute(9)])
    assert orders.tables.as_of(["7"] * 5, times, "status")["value"].to_pylist() == ["paid", "open", None, None, "paid"]


def test_one_date_stands_for_all_and_nan_is_no_name(orders):
    assert orders.tables.as_of(["7", float("nan")], date(2026, 1, 2), "status")["value"].to_pylist() == ["paid", None]


def test_only_the_last_interval_has_no_end():
    (brain := Brain()).extend(Entry(record=sets("7", value), timing="unknown") for value in ("open", "paid"))
    assert brain.tables.history("status")["end"].to_pylist() == [EARLIEST, None]


def test_a_history_of_an_attribute_with_two_spellings_needs_one_of_them(orders):
    orders.append(sets("9", "lost", attribute="Status"))
    assert orders.tables.history("Status")["value"].to_pylist() == ["lost"]
    with pytest.raises(InputError, match="could be any of Status, status"):
        orders.tables.history("STATUS")


@pytest.mark.parametrize(
    ("names", "times", "attribute", "message"),
    [
        ("7", minute(1), "status", "names must be a list or a column, not str"),
        (["7", 8], minute(1), "status", "names must all be of one type"),
        ({"7", "8"}, [minute(1), minute(2)], "status", "names must be a list or a column, not set"),
        (pa.table({"name": ["7"]}), minute(1), "status", "names must be one column"),
        (["7", "7"], [date(2026, 1, 1), 20500], "status", "row 2 is of the type int"),
        (["7"], pa.array([2**31 - 1], pa.date32()), "status", "outside the years"),
        ([7.5], minute(1), "status", "expected text or a whole number, not 7.5"),
        (["7"], [3], "status", "times must be datetimes, not int64"),
        (["7"], [date(2026, 1, 1)] * 2, "status", "there are 1 names, and 2 times"),
        (["7"], np.array(["12000-01-01"], "M8[s]"), "status", "row 1 is outside the years"),
        (["7"], minute(1), "state", "nothing has an attribute 'state'; there are: .*status"),
    ],
)
def test_bad_pairs_are_refused(orders, names, times, attribute, message):
    with pytest.raises(InputError, match=message):
        orders.tables.as_of(names, times, attribute)


@pytest.mark.parametrize(
    ("values", "expected", "kind"),
    [
        ([1, 2], [1, 2], "int64"),
        ([1, 2.5], [1.0, 2.5], "double"),
        ([2**53 + 1, 2.5], ["9007199254740993", "2.5"], "string"),
        ([True, False], [True, False], "bool"),
        ([True, "n/a"], ["true", "n/a"], "string"),
    ],
)
def test_a_column_has_one_type_whatever_is_asked(values, expected, kind):
    (brain := Brain()).extend(sets(name, value, minute(1)) for name, value in zip("AB", values, strict=True))
    table = brain.tables.state()
    assert (table["status"].to_pylist(), str(table["status"].type)) == (expected, kind)
    assert set(table["truth"].to_pylist()) == {"TRUE_CERTAIN"}
    assert str(brain.tables.as_of([], [], "status")["value"].type) == kind


def test_an_attribute_does_not_take_the_place_of_a_column():
    (brain := Brain()).extend([sets("7", "Ann", attribute="name"), sets("7", 3, attribute="step")])
    assert brain.tables.state().to_pylist() == [
        {"name": "7", "name_": "Ann", "step_": 3, "step": 2, "truth": "TRUE_CERTAIN", "reason": None}
    ]


def test_a_story_has_a_state_and_a_history_too():
    (brain := Brain()).tell("Ann went to the hall. Ann took the key. Ann went to the yard.")
    state = brain.tables.state().select(["name", "location", "inventory", "held_by"]).to_pylist()
    assert [list(row.values()) for row in state] == [["Ann", "yard", ["key"], None], ["key", "yard", None, "Ann"]]
    assert brain.tables.history("location")["value"].to_pylist() == ["hall", "yard", None]


def test_events_are_the_live_ones_under_their_present_names(orders):
    orders.extend(
        ["token", Event("8", "gives", "key", recipient="7"), Entry(record=Event("P", "sings"), plausible=True)]
    )
    orders.retract(2)
    orders.alias("8", "eight")
    events = orders.tables.events().select(["step", "subject", "action", "recipient", "value", "time", "truth"])
    assert [list(row.values()) for row in events.to_pylist()] == [
        [1, "7", "sets", None, "paid", minute(9), "TRUE_CERTAIN"],
        [3, "eight", "sets", None, None, minute(2), "TRUE_CERTAIN"],
        [5, "eight", "gives", "7", None, None, "TRUE_CERTAIN"],
        [6, "eight", "sings", None, None, None, "PLAUSIBLE"],
    ]
    assert orders.tables.events(known_at=2)["subject"].to_pylist() == ["7", "7"]


def test_a_loaded_table_comes_back_and_other_libraries_take_it():
    rows = pa.table(
        {"who": [f"o{row % 90}" for row in range(3000)], "n": range(3000), "time": map(minute, range(3000))}
    )
    (brain := Brain()).extend(rows, subject="who", set="n")
    events = brain.tables.events()
    assert events.select(["subject", "value", "time"]).rename_columns(rows.column_names).equals(rows)
    assert len(events.to_pandas()) == len(pl.from_arrow(events)) == len(duckdb.from_arrow(events).fetchall())


def test_an_empty_brain_has_empty_tables():
    tables = Brain().tables
    assert [len(tables.state()), len(tables.events()), len(tables.history("location"))] == [0, 0, 0]
    assert tables.as_of(["A"], minute(1), "location")["truth"].to_pylist() == ["UNKNOWN"]
