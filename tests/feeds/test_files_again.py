import gzip
import io
import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from msgspec.structs import replace

from pybrain import Brain, Event, InputError, check
from pybrain.readers import batches
from pybrain.readers.raw_logs import reader as raw_logs

PLAIN, DATED = "order,status\n", "order,status,date\n"
ORDERS = {"subject": "order", "set": "status"}


def test_a_moved_file_is_the_same_source_and_can_be_forgotten_by_its_new_path(brain, load, folder):
    load(PLAIN + "A,placed\n", "day1.csv")
    load(PLAIN + "A,shipped\n", "day2.csv")
    Path("day1.csv").rename("old.csv")
    report = brain.ingest("old.csv", **ORDERS)
    assert (report.source, len(report.steps), "moved" in report.notes[0]) == (str(folder / "day1.csv"), 0, True)
    assert brain.lookup("A", "status").value == "shipped"
    with pytest.raises(InputError, match="was read from"):
        brain.export("old.csv")
    assert brain.forget("old.csv").records == 1


def test_an_equal_file_beside_one_that_is_in_place_is_new(brain, load, live):
    load(PLAIN + "A,open\n", "monday.csv")
    load(PLAIN + "A,open\n", "friday.csv")
    assert (len(brain.sources()), live(brain)) == (2, [("A", "open")] * 2)


def test_two_files_may_swap_places(brain, load):
    load(first := PLAIN + "A,open\n", "a.csv")
    load(second := PLAIN + "B,open\n", "b.csv")
    Path("b.csv").write_text(first)
    assert not load(second, "a.csv").steps
    assert not brain.ingest("b.csv", **ORDERS).steps


def test_a_log_that_grew_and_was_rotated_and_packed_gives_its_tail(brain, load, live):
    load(old := DATED + "A,placed,2026-03-01\n")
    Path("rows.csv.1.gz").write_bytes(gzip.compress(f"{old}A,paid,2026-03-02\n".encode()))
    assert not load(DATED).steps
    assert "rotated" in load(DATED + "A,shipped,2026-03-03\n").notes[-1]
    assert len(brain.ingest("rows.csv.1.gz", **ORDERS).steps) == 1
    assert len(load(DATED + "A,shipped,2026-03-03\nB,placed,2026-03-04\n").steps) == 1
    assert [one.value for one in brain.history("A", "status")] == ["placed", "paid", "shipped"]
    with pytest.raises(InputError, match="no source"):  # That would take the other generation too.
        brain.forget("rows.csv.1.gz")
    load(DATED + "A,lost,2026-03-03\n", replace=True)
    assert live(brain) == [("A", "placed"), ("A", "paid"), ("A", "lost")]


@pytest.mark.parametrize("rows", ["B,open,2026-03-02\n", "B,open,2026-03-03\nC,open,2026-03-01\n", "B,open,\n"])
def test_a_file_with_a_row_that_is_not_later_has_not_been_rotated(brain, load, rows):
    load(DATED + "A,open,2026-03-02\n")
    with pytest.raises(InputError, match="differs here"):
        load(DATED + rows)
    assert len(brain) == 1


def test_the_same_rows_in_another_zone_are_no_rotation(load):
    load(text := DATED + "A,open,2026-03-02 10:00\n")
    with pytest.raises(InputError, match="other options"):
        load(text, zone="-05:00")


@pytest.mark.parametrize("source", [None, "log"])
def test_a_log_without_times_is_rotated_once_its_old_file_has_been_read(brain, load, live, source):
    load(PLAIN + "A,placed\n", source=source)
    with pytest.raises(InputError, match="first ingest the old file"):
        load(PLAIN + "A,shipped\n", source=source)
    load(PLAIN + "A,placed\nA,paid\n", "rows.csv.1", source=source)
    brain.ingest("rows.csv", source=source, **ORDERS)
    assert live(brain) == [("A", "placed"), ("A", "paid"), ("A", "shipped")]


@pytest.mark.parametrize("name", ["rows.csv.1", "rows-2026-03-01.csv", "rows.csv-20260301"])
@pytest.mark.parametrize(("header", "date"), [(PLAIN, ""), (DATED, ",2026-03-01")])
def test_where_times_do_not_show_a_rotation_the_old_file_beside_it_does(brain, load, live, name, header, date):
    load(old := f"{header}A,placed{date}\n")
    for beside, text in (("rows.csv.bak", old), (name, f"{old}A,paid{date}\n")):
        Path(beside).write_text(text)
        with pytest.raises(InputError, match="first ingest the old file"):
            load(f"{header}A,shipped{date}\n")
    Path(name).write_text(old)
    brain.ingest("rows.csv", **ORDERS)
    brain.ingest(name, **ORDERS)
    assert live(brain) == [("A", "placed"), ("A", "shipped")]


def test_an_edit_beside_a_numbered_copy_is_no_rotation(load):
    load(old := PLAIN + "A,open\nB,open\n")
    Path("rows.csv.1").write_text(old)
    with pytest.raises(InputError, match="differs here"):
        load(PLAIN + "A,open\nB,paid\n")


def test_only_a_known_file_may_be_empty(load):
    with pytest.raises(InputError, match="is empty"):
        load("")
    load(PLAIN + "A,open\n")
    assert load("").notes == ("the file is empty",)


def test_only_what_a_completed_line_changes_is_superseded(brain, load, live):
    load("order,status,total\nA,open,1", set=["status", "total"])
    report = load("order,status,total\nA,open,125\nB,open,3\n", set=["status", "total"])
    assert "line 2 has been completed" in report.notes[0]
    assert live(brain) == [("A", "open"), ("A", 125), ("B", "open"), ("B", 3)]
    assert brain.lookup("A", "total", at=2).value == 1


@pytest.mark.parametrize("rows", ["A,open\nB,paid", "A,open\nB,sh", "A,opened\nB,shipped\n"])
def test_an_edit_is_no_completion(load, rows):
    load(PLAIN + "A,open\nB,ship")
    with pytest.raises(InputError, match="differs here"):
        load(PLAIN + rows)


@pytest.mark.parametrize(("cut", "rest"), [("C", ",x\n"), ('C,"a, ', 'b"\n')])
def test_an_unfinished_line_of_a_known_file_is_listed_and_left_for_later(brain, load, cut, rest):
    load(PLAIN + "A,open\n")
    report = load(text := f"{PLAIN}A,open\nB,open\n{cut}")
    assert (len(report.steps), [(row.line, "unfinished" in row.cause) for row in report.skipped]) == (1, [(4, True)])
    assert len(load(text + rest).steps) == 1
    with pytest.raises(InputError, match=r"rows\.csv:5"):
        load(f"{text}{rest}a bad row\nD")


def test_a_new_file_that_ends_in_an_unfinished_line_needs_skip_bad(load):
    with pytest.raises(InputError, match="truncated"):
        load(text := PLAIN + 'A,open\nB,"op')
    assert [row.line for row in load(text, skip_bad=True).skipped] == [3]
    assert len(load(text + 'en"\n').steps) == 1


def test_a_sentence_and_a_message_may_be_completed_too(brain):
    for text in ("Mary went to the hall.\nMary went to the ki", "Mary went to the hall.\nMary went to the kitchen.\n"):
        Path("story.txt").write_text(text)
        brain.ingest("story.txt")
    assert (brain.lookup("Mary", "location").value, brain.lookup("Mary", "location").truth) == (
        "kitchen",
        "TRUE_CERTAIN",
    )
    for end in ("lan", "lantern.\nAnn: Good.\n"):
        Path("chat.txt").write_text(f"Ann: Hello.\nBob: Hi.\nAnn: What is there?\nBob: A {end}")
        brain.ingest("chat.txt", format="transcript")
    (extraction,) = brain.extractions().values()
    assert [line.text for line in extraction.lines if line.text][-2:] == ["A lantern.", "Good."]


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("B,y A,on A,off A,on", "B,y A,on A,off"),
        ("A,off A,on", "A,off"),
        ("A,on A,off", "A,on A,off"),
        ("B,y A,on A,off A,on A,on", "B,y A,on A,off A,on"),
        ("A,up A,on A,off A,on A,down", "A,up A,on A,off A,down"),
    ],
)
def test_replace_retracts_again_the_very_row_that_the_user_retracted(brain, load, live, new, expected):
    load(PLAIN + "A,on\nA,off\nA,on\nB,x\n")
    brain.retract(3)
    load(PLAIN + new.replace(" ", "\n") + "\n", replace=True)
    assert " ".join(map(",".join, live(brain))) == expected


def test_a_retraction_outlasts_several_replacements_and_other_options(brain, load, live, restored):
    load(DATED + "A,bogus,2026-03-01\nB,x,2026-03-01\n")
    brain.retract(1)
    load(DATED + "B,y,2026-03-01\n", replace=True)
    brain = restored(brain)
    load(text := DATED + "A,bogus,2026-03-01\nB,z,2026-03-01\n", into=brain, replace=True)
    assert load(text, into=brain, replace=True, zone="+02:00").steps
    assert live(brain) == [("B", "z")]


def test_replace_does_not_bring_back_an_event_that_a_line_declared(brain, live):
    text = "GM: You see a rope.\nWren: I pick up the rope.\nGM: The rope comes free.\nWren: Thanks.\n"
    Path("game.txt").write_text(text)
    brain.ingest("game.txt", gm="GM")
    brain.retract(brain.log.column("kind").index("event") + 1)
    Path("game.txt").write_text(text.replace("see", "spot"))
    brain.ingest("game.txt", replace=True)
    assert (brain.log.column("kind").count("event"), live(brain)) == (2, [])


def test_a_forgotten_row_stays_forgotten_as_its_file_grows(brain, load, live):
    load(text := PLAIN + "A,secret\nB,open\nC,secret\n")
    brain.forget(steps=[1, 3])
    assert not load(text, replace=True).steps
    load(text + "D,open\nE,op")
    load(text + "D,open\nE,open\n")
    assert live(brain) == [("B", "open"), ("D", "open"), ("E", "open")]


def test_forget_leaves_nothing_of_a_feed(path, load):
    with Brain(path) as brain:
        load(text := PLAIN + "A,open\n", "secret.csv", brain)
        Path("secret.csv").rename("secret.old")
        brain.ingest("secret.old", **ORDERS)
        brain.extend([Event("A", "dies")], source="secrets", key="secret key")
        load(text, "secret.snapshot", brain, snapshot=datetime(2026, 3, 1))
        for source in brain.sources():
            brain.forget(source)
    with closing(sqlite3.connect(path)) as connection:
        assert not connection.execute("SELECT * FROM receipts").fetchall()
    assert b"secret" not in path.read_bytes()


def test_receipts_are_checked_and_outlast_a_repair(path, load):
    with Brain(path) as brain:
        load(PLAIN + "A,open\n", "a.csv", brain)
        load(PLAIN + "B,open\n", "b.csv", brain)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE receipts SET data = x'00' WHERE source LIKE '%b.csv'")
    assert check(path, repair=True).faults == ("the list of receipts is damaged",)
    with Brain(path) as brain:
        assert not brain.ingest(Path("a.csv").rename("c.csv"), **ORDERS).steps
        assert not brain.ingest("b.csv", **ORDERS).steps


def test_an_older_export_leaves_the_receipts_as_they_are(brain, load):
    load(PLAIN + "A,open\n")
    brain.export("old.jsonl")
    load(text := PLAIN + "A,open\nB,open\n")
    brain.ingest("old.jsonl")
    assert not load(text).steps


@pytest.mark.parametrize("change", [{"runs": [[1, 9]]}, {"kind": "other"}])
def test_an_export_with_a_bad_receipt_is_refused_with_its_line(brain, load, change):
    load(PLAIN + "A,open\n")
    brain.export(text := io.StringIO())
    header, row = map(json.loads, text.getvalue().splitlines())
    row["receipts"][0].update(change)
    Path("bad.jsonl").write_text(f"{json.dumps(header)}\n{json.dumps(row)}\n")
    with pytest.raises(InputError, match=r"bad\.jsonl:2: .*receipt"):
        Brain().ingest("bad.jsonl")


@pytest.fixture
def old_brain(brain, folder):
    """Of format 1, with two rows from rows.csv."""
    rows = [{"pybrain": 1, "steps": 2, "domain": {}}]
    for step, order in enumerate("AB", 1):
        event = {"kind": "event", "subject": order, "action": "sets", "object": "status", "value": "open"}
        rows.append({"step": step, **event, "time": "2026-03-01", "source": str(folder / "rows.csv"), "line": step + 1})
    Path("old.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    brain.ingest("old.jsonl")
    Path("rows.csv").write_text(DATED + "A,open,2026-03-01\nB,open,2026-03-01\n")
    return brain


@pytest.mark.parametrize("order", [("rows.csv", "rows.1"), ("rows.1", "rows.csv")])
def test_a_source_of_format_1_may_grow_and_be_rotated(old_brain, live, order):
    Path("rows.1").write_text(Path("rows.csv").read_text() + "C,open,2026-03-02\n")
    Path("rows.csv").write_text(DATED + "D,open,2026-03-03\n")
    for name in order * 2:
        old_brain.ingest(name, **ORDERS)
    assert sorted(live(old_brain)) == [(order, "open") for order in "ABCD"]


def test_a_copy_of_a_source_of_format_1_is_new_while_that_is_in_place(old_brain):
    assert len(old_brain.ingest(shutil.copy("rows.csv", "copy.csv"), **ORDERS).steps) == 2
    assert not old_brain.ingest("rows.csv", **ORDERS).steps


def hourly(start, count):
    return [(start + timedelta(hours=hour)).isoformat() for hour in range(count)]


LONG = {
    "quoted lines": (
        DATED + "".join(f'o{row},"a\nb{row}",2026-03-01\n' for row in range(3000)),
        "o1,x,2026-03-02\n",
        {},
    ),
    "json": ("".join(f'{{"order": {row % 7}, "status": {row}}}\n' for row in range(3000)), '{"order": 1}\n' * 2, {}),
    "a date order from the middle": (
        DATED + "".join(f"A,{row},{13 if row == 1500 else 1}/02/2026\n" for row in range(3000)),
        "A,x,03/04/2026\n",
        {},
    ),
    "a change's time": (
        "order,status,updated_at\n"
        + "".join(f"A,x,{time}\n" for time in hourly(datetime(2020, 1, 1, tzinfo=UTC), 3000)),
        "A,y,2020-01-02\n",
        {},
    ),
}
NEEDING_ALL = {
    "a pronoun": (
        "subject,action\n" + "Ann,waves\n" * 1500 + "Bob,waves\n" + "P,waves\n" * 1500,
        "P,nods\n",
        {"subject": None, "set": None},
    ),
    "a repeated hour": (
        DATED + "".join(f"A,x,{time}\n" for time in hourly(datetime(2024, 9, 1, 0, 30), 3000)),
        "A,y,2025-10-26T02:30\nA,z,2025-10-26T02:10\n",
        {"zone": "Europe/Paris"},
    ),
    "newest first": (
        DATED + "".join(f"o{row},x,{time}\n" for row, time in enumerate(hourly(datetime(2020, 1, 1), 3000)[::-1])),
        "o1500,y,2020-03-03T11:00\n",
        {},
    ),
}


@pytest.mark.parametrize("case", [*LONG, *NEEDING_ALL])
def test_the_tail_of_a_long_file_is_read_as_in_the_whole_and_where_possible_alone(brain, load, case, monkeypatch):
    text, tail, options = {**LONG, **NEEDING_ALL}[case]
    load(text + tail, into=(whole := Brain()), **options)
    load(text, **options)
    parsed, real = [], batches.split_events_from_facts
    monkeypatch.setattr(batches, "split_events_from_facts", lambda *rows: parsed.append(len(rows[0])) or real(*rows))
    load(text + tail, **options)
    assert brain.log.get_range(1, len(brain)) == whole.log.get_range(1, len(whole))
    assert (sum(parsed) < 1000) == (case in LONG)


def test_a_new_row_is_held_against_the_unread_times_of_all_the_old(load):
    rows = (f"o{row},x,{time}\n" for row, time in enumerate(hourly(datetime(2020, 1, 1), 3000)))
    load(text := "order,status,seen\n" + "".join(rows))
    with pytest.raises(InputError, match=r"3002: .*goes back in time"):
        load(text + "o1500,y,2020-01-01\n")


@pytest.mark.parametrize("case", [None, r"job (\d+)"])
def test_a_programs_log_is_read_on_through_a_trace_that_is_being_written(brain, case, monkeypatch):
    times = hourly(datetime(2020, 1, 1), 2001)
    *lines, last = (f"{time} ERROR db.pool: job {row % 9} failed\n" for row, time in enumerate(times))
    text = "".join(lines) + (end := f"Traceback (most recent call last):\n  File 'a.py', line 1\nKeyError: 'x'\n{last}")
    Path("app.log").write_text(text)
    (whole := Brain()).ingest("app.log", case=case)
    parsed, real = [], raw_logs.template
    monkeypatch.setattr(raw_logs, "template", lambda message: parsed.append(message) or real(message))
    for size in [*range(len(text) - len(end), len(text), 17), len(text)]:
        Path("app.log").write_text(text[:size])
        parsed.clear()
        brain.ingest("app.log", case=case)
    entries = (one for one in brain.log.get_range(1, len(brain)) if not brain.retracted_by(one.step) and one.line)
    assert [replace(one, step=0) for one in entries] == [replace(one, step=0) for one in whole.log.get_range(1, 2001)]
    assert len(parsed) < 1500
