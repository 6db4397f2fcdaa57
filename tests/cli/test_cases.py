import json

import pytest
from click.testing import CliRunner

from pybrain.cli import main

ROWS = list(enumerate(["open", "pay", "close"]))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    rows = sorted((case + late, f"T{case}", action) for case in range(9) for late, action in ROWS[:: 1 + (case == 1)])
    lines = (f"2026-01-01T{hour:02}:00Z,{name},{action}\n" for hour, name, action in rows)
    (tmp_path / "log.csv").write_text("time,subject,action\n" + "".join(lines))
    codes = ({"subject": "T0", "action": "sets", "object": "code", "value": code} for code in (202, 204))
    (tmp_path / "codes.jsonl").write_text("\n".join(map(json.dumps, codes)))
    monkeypatch.chdir(tmp_path)


def run(command, status=0):
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def first(command):
    return json.loads(run(f"cases {command} --json").stdout.splitlines()[0])


def test_through_cites_each_cases_lines_and_counts_them_all():
    result = run("cases through log.csv open close --gaps -n 1")
    assert [line.split()[:3] for line in result.stdout.splitlines()] == [
        ["T0"],
        ["step", "1", "log.csv:2"],
        ["step", "4", "log.csv:5"],
    ]
    assert "9 of 9 cases went this way" in result.stderr
    assert first("through log.csv open close")["name"] == "T1"
    assert "no case has shut" in run("cases through log.csv open shut", 1).stderr


def test_each_question_answers_in_text_and_in_json():
    for command, words, field, value in (
        ("predict log.csv open", "pay", "activity", "pay"),
        ("predict log.csv --name T8 --at 2026-01-01T09:30", "close", "probability", 1),
        ("predict codes.jsonl --attribute code 202", "204", "activity", 204),
        ("judge log.csv open --running", "the run: has precedent", "running", True),
        ("judge log.csv --name T1", "T1: unusual", "missing", ["pay"]),
        ("unusual log.csv", "close (step 6) without pay", "name", "T1"),
        ("similar log.csv --name T1", "0.80  T0  log.csv:2", "score", 0.8),
        ("variants log.csv", "8  T0 and 7 more  open, pay, close", "count", 8),
    ):
        assert (words in run(f"cases {command}").stdout, first(command)[field]) == (True, value), command


def test_the_export_of_a_process_mining_tool_is_put_in_time_order(tmp_path):
    rows = ["Case ID,Activity,Complete Timestamp", "7,close,2012/10/09 14:51:01.000", "7,open,2012/10/09 14:50:17.000"]
    (tmp_path / "export.csv").write_text("\n".join(rows))
    assert first("variants export.csv")["run"] == ["open", "close"]


def test_a_case_is_given_one_way():
    assert "either the activities" in run("cases judge log.csv open --name T1", 2).stderr


def test_the_commands_on_one_stream_point_to_cases():
    assert "`cases` follows" in run("localize log.csv open pay", 1).stderr
    assert "open is an action" in run("localize log.csv open", 1).stderr
    assert "may cross from one 'subject' to another" in run("localize log.csv --token action open pay").stderr
    assert "not what T8 does next" in run("predict log.csv", 1).stderr
