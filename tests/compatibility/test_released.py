"""What has been released keeps working. The files here are never made anew; a new format version adds its own."""

import json
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import pytest
from compatibility.surface import surface
from workload import ROUNDS

from pybrain import Brain, Event, InputError, check
from pybrain.model.batch import FIELDS

HERE = Path(__file__).parent
NOW = datetime(2026, 5, 1, tzinfo=UTC)


def test_the_public_names_arguments_and_flags_are_those_listed():
    """A line of the list may be added or extended, and no more. `python tests/compatibility/surface.py` writes it."""
    assert surface() == (HERE / "surface.txt").read_text("utf-8").splitlines()


@pytest.fixture(params=["as stored", "read-only", "with its caches made anew", "from its export"])
def brain(request, version, path, monkeypatch):
    stored = HERE / f"version-{version}.brain"
    if request.param == "from its export":
        with Brain(path) as brain:
            brain.ingest(stored.with_suffix(".jsonl.gz"))
    else:
        shutil.copy(stored, path)
    if request.param == "with its caches made anew":
        Brain(path).close()
        monkeypatch.setattr("pybrain.world.view.CACHE_VERSION", -1)
    with Brain(path, read_only=request.param == "read-only", clock=lambda: NOW) as brain:
        yield brain
    assert request.param != "read-only" or path.read_bytes() == stored.read_bytes()
    assert check(path).faults == ()


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_brain_has_its_records_and_gives_its_answers(brain):
    entries = brain.log.get_range(1, len(brain))
    kinds = {type(entry.record).__name__.lower() for entry in entries}
    assert kinds == {"int", "str", *FIELDS} - {"token"}
    assert brain.sources()[:4] == ["story", "orders", "game", "tokens"]

    assert "Then Tobin went to the tower." in [one.text for one in brain.ask("Where is the key?").evidence]
    assert brain.ask("Who can open the vault?").value == "Tobin Reed"
    assert brain.ask("Where is the lamp?").verdict == "conflicting"
    assert brain.lookup("A-17", "status", at=datetime(2026, 3, 1, 12)).value == "paid"
    assert [(one.value, bool(one.retracted_by)) for one in brain.history("A-17", "total")] == [(9.5, False), (0, True)]
    assert brain.reasoner.fact_exists("api", "PORT", 443, qualifiers={"version": "2.0"}).value is True
    assert brain.reasoner.fact_exists("Rex", "IS_A", "cat").value is False
    assert brain.search("zebra") == []
    assert brain.search("lighthouse")[0].line == 3

    assert brain.links(actor="Wren")[0].consequence_text == "The rope comes free."
    assert (brain.ask("Who has the rope?").value, brain.ask("Who has the rope?").truth) == ("Wren", "PLAUSIBLE")

    tokens = [entry.record for entry in entries if entry.source == "tokens"]
    assert tokens == [*(number**3 % 70_001 for number in range(3000)), "end"]
    assert brain.occurrences(tokens[-4:]).size == 1

    row = brain.concepts.encode({"weight": 4.2, "coat": "fur"})
    assert brain.reasoner.classify(row).value == "cat"
    assert (list(brain.concepts.layers()), brain.concepts.usage("cat").uses) == (["strict"], 1)


@pytest.mark.parametrize("version", [2])
def test_a_brain_of_format_2_keeps_its_times_messages_and_tables(brain):
    assert [brain.written_at(step).day for step in (1, len(brain))] == [1, 2]
    assert [brain.lookup("A-17", "status", at).value for at in (None, datetime(2026, 7, 1, tzinfo=UTC))] == [
        "shipped",
        "returned",
    ]
    assert [one.value for one in brain.history("A-17", "courier")] == ["Kite", None]
    assert (brain.lookup("A-17", "courier").verdict, brain.lookup("D", "status").verdict) == ("supported",) * 2
    assert [brain.lookup(name, "status").value for name in "CDE"] == ["paid", None, "lost"]
    assert brain.lookup("E", "status").reason == "unknown_time"

    said = brain.search("moved to Seattle")[0]
    assert said.text == "Dana: I moved to Seattle yesterday.\n    indented()"
    assert (said.time.isoformat(), str(said.dates[0])) == ("2026-03-10T19:00:00-08:00", "2026-03-09")
    assert brain.log.get(brain.lookup("Dana", "city").evidence[0].step).parent == said.step
    assert brain.search("ferry")[0].text == "user: Book the ferry."
    assert brain.search("entry 1099")[0].text.startswith("Log: entry 1099: the tide")

    moment = datetime(2026, 1, 1, 10, 7, tzinfo=UTC)
    assert brain.tables.as_of(["T-7", "T-8"], [moment] * 2, "stage")["value"].to_pylist() == ["stage 2", "stage 1"]
    assert [(len(one.run), one.count) for one in brain.cases("stage").variants()] == [(10, 300)]
    assert brain.lookup("T-7", "stage", known_at=datetime(2026, 4, 2, tzinfo=UTC)).verdict == "unsupported"


def test_a_brain_of_format_2_knows_what_it_has_been_given(path, tmp_path):
    shutil.copy(HERE / "version-2.brain", path)
    (file := tmp_path / "open.csv").write_bytes(b"order,status\nC,paid\n")
    with Brain(path) as brain:
        with pytest.raises(InputError, match="key"):
            brain.extend([Event("A-17", "sets", "status", value="lost")], source="orders", key="first")
        snapshot = {"subject": "order", "set": "status", "source": "open"}
        assert not brain.ingest(file, snapshot=datetime(2026, 3, 10, tzinfo=UTC), **snapshot).steps


def test_a_record_of_format_1_without_a_time_keeps_its_place_and_is_only_plausible_of_a_time(tmp_path):
    moves = [("Bob", "loft", "2026-03-05T00:00:00Z"), ("Ann", "yard", None), ("Ann", "hall", "2026-03-02T00:00:00Z")]
    rows = [{"pybrain": 1, "steps": 3, "domain": {}}]
    for step, (name, place, time) in enumerate(moves, 1):
        event = {"kind": "event", "subject": name, "action": "enters", "object": place, "source": "log"}
        rows.append({"step": step, **event, **({"time": time} if time else {})})
    (file := tmp_path / "old.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (brain := Brain()).ingest(file)
    answers = [brain.lookup("Ann", "location", at) for at in (None, datetime(2026, 3, 3), datetime(2026, 3, 6))]
    assert [(one.value, one.reason) for one in answers] == [
        ("yard", None),
        ("hall", "unknown_time"),
        ("yard", "unknown_time"),
    ]
    brain.append(Event("Ann", "enters", "loft"))
    assert brain.lookup("Ann", "location").value == "loft"


KILLED = """
import os, sqlite3, sys
from itertools import count
import pybrain

def connect(*arguments, real=sqlite3.connect, statements=count(), **options):
    connection = real(*arguments, **options)
    connection.set_trace_callback(lambda _: next(statements) == int(sys.argv[2]) and os._exit(9))
    return connection

sqlite3.connect = connect
pybrain.Brain(sys.argv[1]).close()
"""


def test_a_migration_that_is_killed_at_any_statement_is_taken_up_again(tmp_path):
    def opened(path):
        with Brain(path) as brain:
            return brain.log.get_range(1, len(brain)), brain.replay(), brain.links(), brain.search("lighthouse")

    expected = opened(shutil.copy(HERE / "version-1.brain", tmp_path / "whole.brain"))
    for statement in count(1, max(60 // ROUNDS, 1)):
        path = shutil.copy(HERE / "version-1.brain", tmp_path / f"{statement}.brain")
        status = subprocess.call([sys.executable, "-c", KILLED, path, str(statement)])
        assert (opened(path), check(path).faults) == (expected, ())
        if status != 9:
            break
    assert (status, statement > 50) == (0, True)
