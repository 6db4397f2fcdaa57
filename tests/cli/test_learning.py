import csv
import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from pybrain import Brain
from pybrain.cli import main
from pybrain.records import Feature

LOANS = """id,city,income,rate,outcome
1,Zürich,52000.5,3.25,paid
2,Paris,18000,7.5,late
3,Zürich,61000,-0.5,paid
4,Köln,21500,8.25,late
5,Paris,,3.5,paid
6,Köln,17250,7,late
"""
FEATURES = (
    Feature("city", categories=("Köln", "Paris", "Zürich")),
    Feature("income", 17250, 61000),
    Feature("rate", -0.5, 8.25),
)
LEARN = "learn bank.brain loans.csv --label outcome"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("loans.csv", LOANS)


def write(name, text, encoding="utf-8"):
    Path(name).write_text(text, encoding)


def run(command, status=0, **options):
    result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def features():
    with Brain("bank.brain") as brain:
        (learned,) = brain.concepts.tables().values()
    return learned


def test_learn_says_what_it_learned_and_does_so_once():
    result = run(LEARN)
    assert result.stdout.splitlines()[:2] == [
        "loans.csv: 2 concepts, steps 1-3",
        "  step 1  a table with the features city, income, rate",
    ]
    assert "'id'" in result.stderr
    assert run(LEARN).stdout == "loans.csv: nothing new\n"
    write("loans.csv", LOANS + "7,Bern,1,1,late\n")
    assert "--replace" in run(LEARN, 2).stderr
    assert run(f"{LEARN} --replace").stdout.startswith("loans.csv: 2 concepts, steps 5-7")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (LOANS, "utf-16"),
        (LOANS.replace(",", ";").replace(".", ","), "cp1252"),
        ("Loans, 2026\n\n" + LOANS.replace("\n", ",\n"), "utf-8-sig"),
        (
            LOANS.replace(",,", ",N/A,")
            .replace("61000", '"61,000"')
            .replace("18000", "+1.8e4")
            .replace("17250", "17 250"),
            "utf-8",
        ),
        (LOANS.replace("id,", ",", 1).replace(",,", ",?,").replace("3.25", "3.250000000000000000001"), "utf-8"),
        ("".join(json.dumps(row) + "\n" for row in csv.DictReader(LOANS.splitlines())), "utf-8"),
    ],
)
def test_a_table_teaches_the_same_however_it_was_saved(text, encoding):
    write("loans.csv", text, encoding)
    run(LEARN)
    assert features() == FEATURES


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (LOANS.replace("7.5", "7.5%"), "", "loans.csv:3: column 'rate': '7.5%' is not a number"),
        (LOANS.replace("7.5", "inf"), "", "loans.csv:3: column 'rate'"),
        (LOANS.replace("outcome", "result"), "", "no column 'outcome'; the columns are: 'id', 'city'"),
        (LOANS.replace("rate", "Income"), "", "'income' and 'Income' have one name"),
        (LOANS, "--ignore town", "no column 'town'"),
        (LOANS.splitlines()[0], "", "no labelled row"),
        ("", "", "empty"),
        ("cost,outcome\n" + "".join(f"${cost},a\n" for cost in range(20)), "", "loans.csv:2: column 'cost' has $0"),
    ],
)
def test_a_table_that_cannot_be_learned_is_refused_and_leaves_no_brain(text, options, message):
    write("loans.csv", text)
    assert message in run(f"{LEARN} {options}", 2).stderr
    assert not Path("bank.brain").exists()


def test_options_skip_bad_rows_and_choose_columns():
    write("loans.csv", LOANS + "7,Bern,much,1,late\n")
    assert "loans.csv:8" in run(f"{LEARN} --skip-bad --ignore city --as-text rate").stderr
    assert [(one.name, len(one.categories)) for one in features()] == [("income", 0), ("rate", 6)]


def test_classify_gives_each_row_a_verdict_and_exits_with_one_if_a_row_has_none():
    run(LEARN)
    assert "6 of 6 labels agree" in run("classify bank.brain loans.csv").stderr
    write("new.csv", "Rate;City;Income\n3,25;zürich;52000\n7,5;Bern;18000\n7;Paris;9000000\n")
    assert [line.split()[:4] for line in run("classify bank.brain new.csv", 1).stdout.splitlines()] == [
        ["line", "2", "paid", "certain"],
        ["line", "3", "late", "plausible"],
        ["line", "4", "unsupported", "It"],
    ]
    answers = [json.loads(line) for line in run("classify bank.brain new.csv --mask income --json").stdout.splitlines()]
    assert [(one["line"], one["value"], one["provenance"]["mask"]) for one in answers][-1] == (4, "late", ["income"])


def test_a_constant_number_is_the_same_however_it_is_written():
    write("loans.csv", 'fee,sum,outcome\n2.50,"1,000,000",paid\n2.50,5,late\n')
    run(LEARN)
    assert features() == (Feature("fee", 2.5, 2.5), Feature("sum", 5, 1e6))
    assert run("classify bank.brain loans.csv").stdout.count("certain") == 2


def test_classify_refuses_a_column_or_a_mask_that_it_does_not_know():
    run(LEARN)
    write("new.csv", "income,rat\n52000,3\n")
    assert "no feature 'rat'; the features are: rate" in run("classify bank.brain new.csv", 2).stderr
    assert "no feature 'sex'" in run("classify bank.brain new.csv --ignore rat --mask sex", 2).stderr
    assert "paid" in run("classify bank.brain - --ignore rat", input="income,rat\n52000,3\n").stdout


def test_classify_leaves_out_further_columns_beside_all_the_features():
    run(LEARN)
    write("new.csv", "remark,city,income,rate\ncall back,Zürich,52000,3\n")
    assert "left out: 'remark'" in run("classify bank.brain new.csv").stderr


def test_csv_output_keeps_text_as_text_and_numbers_as_numbers():
    write("loans.csv", LOANS.replace("paid", "=1+1").replace("Zürich", "@home"))
    run(LEARN)
    rows = list(csv.reader(run("classify bank.brain loans.csv --csv").stdout.splitlines()))
    assert rows[0][-3:] == ["concept", "verdict", "explanation"]
    assert rows[3][:7] == ["3", "'@home", "61000", "-0.5", "'=1+1", "'=1+1", "certain"]


def test_ask_shows_what_it_assumed_and_passages_that_are_no_evidence():
    write("story.txt", "Mary went to the kitchen. Mary picked up the key.\nThe gong, oddly, resounds.\n")
    assert run("ask story.txt 'Where is the key?' --assume 'Mary went to the garden.'").stdout.splitlines() == [
        "garden",
        "  step 2  story.txt:1  Mary picked up the key.",
        "  assuming  Mary went to the garden.",
    ]
    lines = run("ask story.txt 'Where is the gong?'", 1).stdout.splitlines()
    assert lines[:-1] == [
        "These passages come nearest, but are not evidence:",
        "  step 3  story.txt:2",
        "    The gong, oddly, resounds.",
    ]
    assert json.loads(run("ask story.txt 'Where is the gong?' --json", 1).stdout)["passages"][0]["step"] == 3
