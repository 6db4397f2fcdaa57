import json
import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pybrain.model.times import to_micros

CHICAGO = "America/Chicago"


def table(*rows):
    """Each row is a subject and a time, with a space between them."""
    return "subject,action,time\n" + "".join(f"{row[0]},dies,{row[2:]}\n" for row in rows)


def on_days(*rows):
    return table(*(f"{row[0]} 2026-03-0{row[1]}T00:00Z" for row in rows))


def json_lines(rows):
    return "".join(json.dumps({"subject": "A", "action": "dies", **row}) + "\n" for row in rows)


def marked(result, timing):
    return [row for row, found in enumerate(result.column("timing")) if found == timing]


def micros(*texts):
    return [to_micros(datetime.fromisoformat(text)) for text in texts]


@pytest.fixture(params=[16, 1 << 17], ids=["many batches", "one batch"])
def any_batches(request, chunk_size):
    chunk_size(request.param)


@pytest.mark.parametrize(
    ("cell", "timing"),
    [
        *((cell, "local") for cell in ("2026-03-14 21:30", "2026-03-14", "14 Mar 2026 21:30", "20260314213000")),
        *((cell, None) for cell in ("2026-03-14T21:30Z", "14 Mar 2026 21:30 +0100", "1773523800", "1773523800.5")),
    ],
)
def test_a_time_without_a_zone_is_local_unless_the_zone_is_given(read, cell, timing):
    assert read(table(f"A {cell}")).column("timing") == [timing]
    assert read(table(f"A {cell}", "B 2026-04-01 00:00 UTC")).column("timing") == [timing, None]
    assert read(table(f"A {cell}"), zone=CHICAGO).column("timing") == [None]


def test_every_kind_of_row_gets_its_timing(read):
    rows = "A,x,y,2026-03-01\nB,x,y,\n"
    assert read("subject,relation,object,time\n" + rows).column("timing") == ["local", "unknown"]
    assert read("token,a,b,time\n" + rows).column("timing") == ["local", "unknown"]
    timings = read("id,a,b,time\n" + rows, subject="id", set=["a", "b"]).column("timing")
    assert timings == ["local", "local", "unknown", "unknown"]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_a_frame_gets_its_timings(read, frame):
    times = [datetime.fromisoformat(day) if day else None for day in ("2026-03-02", "2026-03-02", "", "2026-03-01")]
    result = read(frame({"subject": ["A"] * 4, "action": ["dies"] * 4, "time": times}))
    assert result.column("timing") == ["local", "tied", "unknown", "local"]


@pytest.mark.usefixtures("any_batches")
@pytest.mark.parametrize("blank", [{}, {"Time_Stamp": None}, {"Time_Stamp": " "}])
def test_a_blank_time_is_unknown_even_above_the_first_time(read, blank):
    result = read(json_lines([*[blank] * 30, {"Time_Stamp": 1773523800}, blank]))
    assert result.column("timing") == ["unknown"] * 30 + [None, "unknown"]
    assert result.findings.notes == ["in 31 rows, first on line 1, the time is blank, and so unknown"]


def test_a_source_without_times_has_no_timings(read):
    for content in (table("A ", "B "), json_lines([{}, {"time": None}]), "subject,action\nA,dies\n"):
        assert set(read(content).column("timing")) == {None}
    assert read(table("A 2026-03-01", "B "), time="").column("timing") == [None, None]


def test_neither_a_rule_nor_a_bad_row_has_an_unknown_time(read):
    rule = '{"if": "?x IS_A cat", "then": "?x DOES purr"}\n'
    result = read(json_lines([{"time": 1773523800}, {"time": "soon"}]) + rule, skip_bad=True)
    assert (result.column("timing"), result.notes) == ([None, None], "")


@pytest.mark.usefixtures("any_batches")
@pytest.mark.parametrize(
    ("rows", "tied"),
    [
        ("A3 B2 B2 A1", [2]),
        ("A3 A3 A3 B3 A2", [1, 2]),
        ("A2 B2 A2 C1", [2]),
        ("A2 A2 A1 B5 B4 B4 C9", [1, 5]),
        ("A5 A4 A4 A6 A3 A2", [2]),
        ("A3 P3 B2 P2 P1", [1, 3]),
        ("A1 B2 B2 A3", []),
        ("A1 A1 A1", []),
        ("C8 C8 C9 B5 B6 A1 A1", []),
        ("A3 B3 C2", []),
    ],
)
def test_ties_are_marked_only_where_the_newest_row_comes_first(read, rows, tied):
    result = read(on_days(*rows.split()))
    assert marked(result, "tied") == tied
    assert len(result.findings.notes) == bool(tied)


def test_ties_equal_those_found_by_comparing_every_pair_of_rows(read, chunk_size):
    rng = random.Random(1)
    for _ in range(300):
        chunk_size(rng.choice([16, 64, 200, 4096]))
        rows = [(rng.choice("ABCDEF"), rng.randint(1, 9)) for _ in range(rng.randint(0, 20))] + [("Z", 1), ("Z", 9)]
        is_newest_first, is_grouped = rng.random() < 0.5, rng.random() < 0.5
        rows.sort(key=lambda row: (row[0] * is_grouped, -row[1] if is_newest_first else row[1]))
        expected = [index for index, row in enumerate(rows) if is_newest_first and row in rows[:index]]
        assert marked(read(on_days(*rows)), "tied") == expected, rows


@pytest.mark.usefixtures("any_batches")
@pytest.mark.parametrize(
    "spelling", ["2026-03-14T21:30:00.000001{}Z", "14 Mar 2026 21:30:00.000001{}", "1773523800000001{}"]
)
def test_times_that_differ_below_a_microsecond_are_tied_if_out_of_order(read, spelling):
    rows = [f"{row[0]} {spelling.format(row[1:])}" for row in ("A100", "A900", "B050", "A500", "A700", "A900", "B060")]
    assert marked(read(table(*rows, "A 2027-01-01")), "tied") == [3, 4]


@pytest.mark.parametrize("convert", [lambda table: table, pa.Table.to_pandas, pl.from_arrow])
@pytest.mark.parametrize("zone", [None, "UTC"])
def test_a_frames_nanoseconds_count(read, convert, zone):
    times = pa.array([1773523800 * 10**9 + more for more in (0, 9, 5, 1000)] + [None], pa.timestamp("ns", zone))
    result = read(convert(pa.table({"subject": ["A"] * 5, "action": ["dies"] * 5, "time": times})))
    assert result.column("time") == [1773523800 * 10**6] * 3 + [1773523800 * 10**6 + 1, None]
    assert marked(result, "tied") == [2]


@pytest.mark.usefixtures("any_batches")
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("subjects", ["A", "AB"])
@pytest.mark.parametrize(
    ("zone", "start"), [(CHICAGO, "2026-11-01T05:00Z"), ("Australia/Lord_Howe", "2026-04-04T13:30Z")]
)
def test_the_order_of_the_rows_shows_which_pass_of_an_hour_is_meant(read, zone, start, subjects, order):
    moments = [datetime.fromisoformat(start) + timedelta(minutes=13 * step) for step in range(16)][::order]
    rows = [f"{name} {moment.astimezone(ZoneInfo(zone)):%F %R}" for name in subjects for moment in moments]
    result = read(table(*rows), zone=zone)
    assert result.column("time") == list(map(to_micros, moments)) * len(subjects)
    assert (set(result.column("timing")), result.notes) == ({None}, "")


@pytest.mark.parametrize(
    ("clocks", "repeated"),
    [
        ("00:30 01:10 01:40 02:30", [1, 2]),
        ("01:40 01:10", [0, 1]),
        ("00:30 01:40 01:20 01:10 02:30", [1, 2, 3]),
        ("00:30 00:20 01:40 01:10 02:30", [2, 3]),
    ],
)
def test_a_repeated_hour_that_the_order_does_not_settle_is_marked(read, clocks, repeated):
    result = read(table(*(f"A 2026-11-01 {clock}" for clock in clocks.split())), zone=CHICAGO)
    assert marked(result, "repeated") == repeated
    assert result.column("time")[repeated[0]] < micros("2026-11-01T07:00")[0]


def test_a_skipped_hour_is_noted(read):
    result = read(table("A 2026-03-08 02:30"), zone=CHICAGO)
    assert (result.column("time"), result.column("timing")) == (micros("2026-03-08T08:30"), [None])
    assert "skipped" in result.notes


def test_a_conversation_gets_its_timings(hear):
    said = [("Ann", "2026-03-02 09:00"), ("Ann", "2026-03-02 09:00"), ("Bo", None), ("Ann", "2026-03-01T09:00Z")]
    heard = hear([{"speaker": name, "text": "Hello.", "time": time} for name, time in said])
    assert [entry.timing for entry in heard.entries] == ["local", "tied", "unknown", None]
    log = "".join(f"[2026-11-01 {clock}] Ann: Hello.\n" for clock in ("00:50", "01:50", "01:10"))
    times = [entry.record.time for entry in hear(log, zone=CHICAGO).entries]
    assert times == [datetime(2026, 11, 1, *clock, tzinfo=UTC) for clock in ((5, 50), (6, 50), (7, 10))]


@pytest.mark.parametrize(
    ("cells", "order", "first"),
    [
        ("2026030112", "ymd", "2026-03-01T12:00"),
        ("1998123123.0 1998123124.0", "ymd", "1998-12-31T23:00"),
        ("2603011230", "ymd", "2026-03-01T12:30"),
        ("2026030112304550", "ymd", "2026-03-01T12:30:45.5"),
        ("0903202612 1503202612 1603202600", "dmy", "2026-03-09T12:00"),
        ("1231202512 0101202612 0102202612", "mdy", "2025-12-31T12:00"),
    ],
)
def test_digits_that_spell_a_time_are_not_taken_for_a_count(read, refusal, cells, order, first):
    content = table(*(f"A {cell}" for cell in cells.split()))
    cause = refusal(content, skip_bad=True).cause
    assert f"--date-order {order} for {datetime.fromisoformat(first)}" in cause
    assert "--time-unit" in cause
    assert read(content, date_order=order).column("time")[:1] == micros(first)


def test_counts_since_1970_need_no_option(read):
    rng = random.Random(1)
    columns = [[2026030112 + 37 * step for step in range(50)], [1701201600], [1701011200, 1701011230, 1701011259]]
    columns += [sorted(rng.sample(range(10**9, 18 * 10**8), rng.randint(1, 4))) for _ in range(200)]
    for counts in columns:
        assert read(json_lines({"time": count} for count in counts)).column("time") == [n * 10**6 for n in counts]
    assert read(table("A 2026030112"), time_unit="s").column("time") == [2026030112 * 10**6]
