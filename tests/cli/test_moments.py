"""Zones, what was known when, and plans, on the command line."""

import shlex
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest
from click.testing import CliRunner

from pybrain import Brain, Event
from pybrain.cli import each, main

NEW_YORK = "--zone America/New_York"
STATUS = "'What is the status of A?'"


def run(command, status=0):
    result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    """It is on from 14:00 to 22:00 in UTC."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(each, "ProcessPool", ThreadPoolExecutor)
    Path("t.csv").write_text("order,status,time\nA,on,2020-03-01 09:00\nA,off,2020-03-01 17:00\n")
    run(f"ingest t.brain t.csv --subject order --set status {NEW_YORK}")
    run("export t.brain -o t.jsonl")


@pytest.mark.parametrize("source", ["t.brain", "t.jsonl", "t.csv --subject order --set status"])
@pytest.mark.parametrize(
    ("command", "shown"),
    [
        (f"ask {{}} {STATUS} --at 2020-03-01T18:00", "off\n"),
        ("ask {} 'What was the status of A at 2020-03-01 18:00?'", "off\n"),
        (f"each ask {{}} {STATUS} --at 2020-03-01T18:00", ": off\n"),
        ("each ask {} 'What was the status of A at 2020-03-01 18:00?'", ": off\n"),
        ("state {} --at 2020-03-01T18:00", "status = off"),
        ("history {} A status --at 2020-03-01T18:00", "off  step 2"),
        ("search {} off --at 2020-03-01T18:00", "step 2"),
        ("changes {} 2020-03-01T10:00 2020-03-01T18:00", "on -> off"),
    ],
)
def test_the_zone_applies_to_the_arguments_whatever_the_source(source, command, shown):
    assert shown in run(f"{command.format(source)} {NEW_YORK}")


def test_a_time_with_a_zone_of_its_own_keeps_it_and_an_unknown_zone_is_an_error():
    assert run(f"ask t.brain {STATUS} --at 2020-03-01T18:00Z {NEW_YORK}").startswith("on\n")
    assert run(f"ask t.brain {STATUS} --at 2020-03-01T18:00").startswith("on\n")
    assert "Mars" in run("state t.brain --zone Mars", 2)


@pytest.mark.parametrize("command", [f"ask k.brain {STATUS}", f"each ask k.brain {STATUS}", "state k.brain"])
@pytest.mark.parametrize("known_at", ["1", "2021-01-01T13:00", "2021-01-02T13:00 --zone +02:00"])
def test_known_at_leaves_out_later_writes(command, known_at):
    for day, value in enumerate(["first", "second"], 1):
        with Brain("k.brain", clock=lambda day=day: datetime(2021, 1, day, 12, tzinfo=UTC)) as brain:
            brain.append(Event("A", "sets", "status", value=value))
    assert "second" in run(command)
    shown = run(f"{command} --known-at {known_at}")
    assert ("first" in shown, "second" in shown) == (True, False)


def test_history_marks_a_plan_and_dates_an_undated_value():
    with Brain("p.brain", clock=lambda: datetime(2021, 1, 1, 12, tzinfo=UTC)) as brain:
        brain.append(Event("A", "sets", "status", value="open"))
        brain.append(Event("A", "sets", "status", value="shut", time=datetime(2999, 1, 1, tzinfo=UTC)))
    undated, plan = run("history p.brain A status").splitlines()
    assert (undated.split()[0], undated.endswith("written 2021-01-01T12:00:00Z")) == ("open", True)
    assert (plan.startswith("shut (planned)"), "written" in plan) == (True, False)
    assert "status = open" in run("state p.brain")
