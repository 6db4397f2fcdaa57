"""A typed table that is read by columns gives what it gives row by row: the same log, notes, errors and answers."""

import io
import random
import warnings
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest

from pybrain import Brain, InputError, check
from pybrain.readers import batches, frames, gathering, wide

NOW = datetime(2026, 3, 29, 12, tzinfo=UTC)
ORDERS = {"subject": "order", "set": "status", "time": "time"}
NAMES = [
    ["A", "B", "C"],
    ["ann", "Ann", "e\u0301", "é", " B", "B", "P"],
    [7, 8],
    [7.0, 8.0],
    ["A", "B", "A", None, " "],
]
VALUES = [
    ["open", "paid", "A"],
    ["open", None, " ", "", "$5"],
    [1, 2, None, 2**40],
    [0.5, 1.0, float("nan"), None],
    [0.5, 1.0, 2.0, 3.0, float("inf")],
    [True, False],
    [Decimal("1.10"), Decimal("2.00")],
    [date(2026, 1, 1)],
]


def random_times(rng, size):
    hours = [rng.randrange(-12, 12) for _ in range(size)]
    hours = rng.choice([hours, sorted(hours), sorted(hours, reverse=True)])
    times = [NOW + timedelta(hours=hour - rng.choice([0, 0, 0, 4000])) for hour in hours[:1]] * size
    times = [time + timedelta(hours=hour) for time, hour in zip(times, hours, strict=True)]
    return rng.choice(
        [
            *[pa.array(times, pa.timestamp(unit, "Europe/Paris")) for unit in ("s", "us", "ns")],
            pa.array([time.replace(tzinfo=None) for time in times]),
            pa.array([time.isoformat() for time in times]),
            pa.array([time.date() for time in times]),
            pa.array([int(time.timestamp()) for time in times]),
            pa.array([int(time.timestamp()) * 10**9 + rng.choice([0] * 30 + [5]) for time in times], "timestamp[ns]"),
            pa.array([None if rng.random() < 0.03 else time for time in times]),
        ]
    )


def categorical(table):
    return pl.from_arrow(table).with_columns(pl.col(pl.String).cast(pl.Categorical))


def random_table(rng):
    size = rng.choice([9, 60, 60, 60, 1100])
    columns = {"who": rng.choices(rng.choice(NAMES), k=size), "when": random_times(rng, size)}
    options = {"subject": "who", "time": rng.choice(["when", "when", ""]), "skip_bad": rng.random() < 0.8}
    if rng.random() < 0.7:
        attributes = rng.sample(["status", "version", "price", "location"], rng.choice([1, 1, 2]))
        columns |= {attribute: rng.choices(rng.choice(VALUES), k=size) for attribute in attributes}
        options |= {"set": attributes, "empty": rng.choice([None, "keep"])}
    else:
        actions = rng.choice([["Check", "Pay"], ["Sets"], ["sets", "picks up", "dies", "sings"]])
        columns |= {"action": rng.choices(actions, k=size), "object": rng.choices(["mood", "key"], k=size)}
        columns |= {"value": rng.choices(rng.choice(VALUES), k=size)}
    table = pa.table(columns)
    return rng.choice([pa.table, categorical, pl.from_arrow, pa.Table.to_pandas])(table), options


def loaded(path, tables):
    with warnings.catch_warnings(record=True) as heard, Brain(path, clock=lambda: NOW) as brain:
        warnings.simplefilter("always")
        errors = []
        for table, options in tables:
            try:
                brain.extend(table, **options)
            except InputError as error:
                errors.append(str(error))
        brain.export(log := io.StringIO())
        answers = [brain.lookup(name, "status") for name in ("A", "ANN", "Ann", "7")]
        return log.getvalue(), errors, sorted(str(one.message) for one in heard), answers, repr(brain.replay())


@pytest.mark.parametrize("seed", range(20))
def test_columns_give_what_rows_give(seed, monkeypatch, tmp_path):
    rng = random.Random(seed)
    tables = [random_table(rng) for _ in range(2)]
    monkeypatch.setattr(frames, "_FIRST_ROWS", 8)
    monkeypatch.setattr(frames, "_ROWS_AT_ONCE", 20)
    monkeypatch.setattr(wide, "MOST_EVENTS", rng.choice([30, 1 << 21, 1 << 21]))
    by_rows = loaded(None, tables)
    monkeypatch.setattr(batches, "WIDE_ROWS", 1)
    assert loaded(tmp_path / "a.brain", tables) == by_rows
    assert check(tmp_path / "a.brain").faults == ()


@pytest.mark.parametrize("seed", range(10))
def test_gathered_rows_give_what_single_ones_give(seed, monkeypatch, tmp_path):
    rng = random.Random(seed)
    tables = [random_table(rng) for _ in range(2)]
    monkeypatch.setattr(frames, "_FIRST_ROWS", 8)
    monkeypatch.setattr(frames, "_ROWS_AT_ONCE", 20)
    monkeypatch.setattr(batches, "WIDE_ROWS", 10**6)
    singly = loaded(None, tables)
    monkeypatch.setattr(gathering, "FIRST_RECORDS", 1)
    monkeypatch.setattr(gathering, "MOST_RECORDS", rng.choice([50, 1 << 19]))
    assert loaded(tmp_path / "a.brain", tables) == singly
    assert check(tmp_path / "a.brain").faults == ()


@pytest.mark.parametrize("is_timed", [False, True])
def test_a_gathered_story_over_several_pages_is_folded_as_one_read_in_small_batches(is_timed, monkeypatch):
    rng, size = random.Random(0), 3500
    story = {
        "subject": rng.choices(["Ann", "Bo", "Cy", "P"], [9, 9, 9, not is_timed], k=size),
        "action": rng.choices(["moves_to", "picks up", "drops"], k=size),
        "object": rng.choices(["key", "lamp", "cart"], k=size),
    }
    if is_timed:
        story["time"] = [NOW + timedelta(minutes=row - size - rng.choice([0] * 200 + [9])) for row in range(size)]
    tables = [(pa.table(story)[:700], {}), (pa.table(story), {})]
    monkeypatch.setattr(frames, "_FIRST_ROWS", 8)
    monkeypatch.setattr(batches, "WIDE_ROWS", 10**6)
    singly = loaded(None, tables)
    monkeypatch.setattr(gathering, "FIRST_RECORDS", 1)
    assert loaded(None, tables) == singly
    assert not singly[1]


@pytest.fixture
def orders():
    rows = range(3000)
    times = [datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=row * 7 % 3000) for row in rows]
    return pa.table(
        {"order": [f"{row % 40:03}" for row in rows], "status": [f"s{row % 7}" for row in rows], "time": times}
    )


def records(brain):
    return [(entry.record, entry.line) for entry in brain.log.get_range(1, len(brain))]


def extended(table):
    (brain := Brain()).extend(table, **ORDERS)
    return records(brain)


def test_a_regular_table_is_not_read_row_by_row(orders, monkeypatch):
    expected = extended(orders[:1000])
    monkeypatch.delattr(batches._TableReader, "_batch")
    for table in (orders, orders.to_pandas(), pl.from_arrow(orders)):
        assert extended(table)[:1000] == expected


@pytest.mark.parametrize(
    "stream",
    [
        lambda table: table.to_reader(700),
        lambda table: table.to_reader(30),
        lambda table: pl.from_arrow(table).lazy(),
        lambda table: categorical(table).lazy(),
        duckdb.from_arrow,
        lambda table: duckdb.from_arrow(table).to_arrow_reader(),
    ],
)
def test_a_stream_gives_what_its_table_gives(orders, stream):
    assert extended(stream(orders)) == extended(orders)


def save_stream(table, path):
    with pa.ipc.new_stream(path, table.schema) as writer:
        writer.write_table(table, 1100)


SAVES = [pyarrow.parquet.write_table, pyarrow.feather.write_feather, save_stream]


@pytest.mark.parametrize("save", SAVES)
def test_a_file_gives_what_its_table_gives_and_is_read_once(orders, save, tmp_path):
    save(orders, file := tmp_path / "orders")
    (brain := Brain()).ingest(file, **ORDERS)
    assert records(brain) == extended(orders)
    assert not brain.ingest(file, **ORDERS).steps
    save(orders[:0], file := tmp_path / "none")
    assert brain.ingest(file, **ORDERS).notes == ("there are no rows",)


@pytest.mark.parametrize("save", SAVES)
def test_a_file_that_is_cut_short_is_refused_whole(orders, save, tmp_path):
    save(orders, file := tmp_path / "orders")
    file.write_bytes(file.read_bytes()[:-900])
    with pytest.raises(InputError, match=r"orders: .* cut short or damaged"):
        (brain := Brain()).ingest(file, **ORDERS)
    assert len(brain) == 0


def test_the_index_that_pandas_saved_is_a_column(tmp_path):
    frame = pd.DataFrame({"order": ["007"], "status": ["paid"]}, index=pd.to_datetime(["2026-03-01"]))
    frame.to_parquet(file := tmp_path / "a.parquet")
    (brain := Brain()).ingest(file, subject="order", set="status")
    assert brain.log.entry(1).time == datetime(2026, 3, 1, tzinfo=UTC)


def test_a_series_is_still_tokens():
    assert len(Brain().extend(pd.Series([1, 2]))) == len(Brain().extend(pl.Series(["a", "b"]))) == 2


def test_a_second_table_of_many_names_finds_the_twins_of_the_first():
    def table(names):
        return pa.table({"order": names, "status": ["open"] * len(names)})

    names = [f"order {number}" for number in range(5000)]
    (brain := Brain()).extend(table(names), subject="order", set="status")
    with pytest.warns(UserWarning, match="alias them: ORDER 17 and order 17, Order_4999 and order 4999$"):
        brain.extend(table([*names, "ORDER 17", "Order_4999", "order 5000"]), subject="order", set="status")
    assert brain.lookup("order5000", "status").value == "open"
