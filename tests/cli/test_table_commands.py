import json
import shlex
from pathlib import Path

import pyarrow.parquet
import pytest
from click.testing import CliRunner

from pybrain.cli import main

ORDERS = """\
order,when,status,price
007,2026-03-01 09:00,open,5
B,2026-03-01 10:00,open,7
007,2026-03-01 09:30,=paid(),5
C,2026-03-02 10:00,open,7
B,2026-03-01 11:30,,7
"""


def run(command, status=0):
    result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def rows(command):
    return [list(json.loads(line).values()) for line in run(f"table {command} --to jsonl").stdout.splitlines()]


@pytest.fixture(autouse=True)
def _shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("orders.csv").write_text(ORDERS)
    run("ingest shop.brain orders.csv --subject order --set status --set price --time when")


def test_csv_keeps_ids_and_formulas_as_text():
    assert run("table state shop.brain").stdout.splitlines() == [
        "name,price,status,step,truth,reason",
        "'007,5,'=paid(),6,TRUE_CERTAIN,",
        "B,7,,10,TRUE_CERTAIN,",
        "C,7,open,8,TRUE_CERTAIN,",
    ]


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ("--where Status=open", ["C"]),
        ("--where status=open --at 2026-03-01T10:00", ["B"]),
        ("--where status=open --known-at 4", ["007", "B"]),
        ("--where status=", ["B"]),
        ("--where price=7 --where status=open", ["C"]),
    ],
)
def test_which_names_have_a_value(options, names):
    assert [row[0] for row in rows(f"state shop.brain {options}")] == names


def test_a_time_is_matched_as_it_is_written_for_at():
    found = rows("history shop.brain status --where 'start=2026-03-01 10:30' --zone Europe/Paris")
    assert [row[:2] for row in found] == [["007", "=paid()"]]
    assert "cannot be a value of start" in run("table history shop.brain status --where start=5", 2).stderr


def test_how_many_have_each_value():
    assert rows("state shop.brain --count price") == [[7, "TRUE_CERTAIN", 2], [5, "TRUE_CERTAIN", 1]]


def test_how_long_each_value_lasted():
    assert rows("history shop.brain status --where name=007")[0][:5] == [
        *("007", "open", "2026-03-01T09:00:00Z", "2026-03-01T09:30:00Z", 1800)
    ]
    assert rows("history shop.brain status --count value")[0] == ["open", "TRUE_CERTAIN", 3, 3600, 5400]


def test_pairs_come_from_a_file_with_a_row_for_each():
    Path("calls.csv").write_text("id;time;action\n007;01 Mar 2026 10:15;x\nB;;y\n007;01 Mar 2026 10:45;z\n")
    found = rows("as-of shop.brain status calls.csv --pair-name id --zone Europe/Paris")
    assert [(row[0], row[2]) for row in found] == [("007", "open"), ("B", None), ("007", "=paid()")]
    assert (
        "cannot take the place" in run("table as-of shop.brain status calls.csv --pair-name id -o calls.csv", 2).stderr
    )
    assert Path("calls.csv").read_text().startswith("id;")


def test_the_ending_names_the_format():
    for name in ("e.parquet", "e.jsonl", "e.csv"):
        assert f"{name}: 10 rows" in run(f"table events shop.brain -o {name}").stderr
    assert pyarrow.parquet.read_table("e.parquet")["subject"][0].as_py() == "007"
    assert json.loads(Path("e.jsonl").read_text().splitlines()[0])["subject"] == "007"
    assert Path("e.csv").read_bytes().startswith(b"\xef\xbb\xbfstep,time,subject")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--where status", "--where takes COLUMN=VALUE"),
        ("--where price=high", "'high' cannot be a value of price"),
        ("--count colour", "there is no column 'colour'; the columns are: name, price"),
        ("-o state.xlsx", "its ending is none of csv, jsonl, parquet"),
        ("-o orders.csv", "orders.csv"),
    ],
)
def test_mistakes_are_named(options, message):
    assert message in run(f"table state shop.brain {options}", 2).stderr
    assert Path("orders.csv").read_text() == ORDERS


@pytest.mark.parametrize(
    ("pairs", "advice"),
    [
        ("id,time\nB,2026-03-01", "for --pair-name"),
        ("name,at\nB,2026-03-01", "for --pair-time"),
        ("name,time\nB,03/04/2026", "ISO 8601"),
    ],
)
def test_advice_about_the_pairs_can_be_followed(pairs, advice):
    Path("calls.csv").write_text(pairs)
    assert advice in run("table as-of shop.brain status calls.csv", 2).stderr


def test_a_value_that_no_row_has_is_noted_with_those_that_there_are():
    assert (
        "no row has status=Open; there are: =paid(), open" in run("table state shop.brain --where status=Open").stderr
    )
