import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from pybrain.cli import main, progress

EXAMPLES = Path(__file__).parents[2] / "examples"
ORDERS = "orders.csv --subject order --time when --set status"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    (tmp_path / "log.csv").write_text("id,message\n" + "E1,start\nE2,work\nE3,stop\n" * 9 + "E9,panic\nE1,start\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run(command, status=0, **options):
    result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def objects(command, status=0):
    return [json.loads(line) for line in run(f"{command} --json", status).stdout.splitlines()]


def test_ask_answers_from_a_plain_file_with_its_lines_and_creates_no_file(folder):
    before = set(folder.iterdir())
    assert run("ask story.txt 'Where is the key?'").stdout.splitlines() == [
        "tower",
        "  step 6  story.txt:3  She gave Tobin the key.",
        "  step 7  story.txt:4  After that, Tobin went to the tower.",
    ]
    assert set(folder.iterdir()) == before


def test_an_unsupported_or_conflicting_answer_exits_with_one():
    assert run("ask story.txt 'Where is Mirra?'", 1).stdout.startswith("unsupported: No event is about Mirra. Did you")
    (answer,) = objects("ask tickets.jsonl 'What is the status of T-2?' --actions tickets.py", 1)
    assert (answer["verdict"], [found["line"] for found in answer["evidence"]]) == ("conflicting", [5, 6, 7])


def test_ingest_reports_and_a_second_one_adds_nothing():
    assert run(f"ingest shop.brain {ORDERS}").stdout == "orders.csv: 5 records, steps 1-5\n"
    assert objects(f"ingest shop.brain {ORDERS}")[0]["steps"] is None
    assert run("sources shop.brain").stdout == "orders.csv\n"


@pytest.mark.parametrize(
    ("at", "status"), [("3", "shipped"), ("2026-03-01T12:00", "paid"), ("2026-03-01T10:02+01:00", "placed")]
)
def test_at_takes_a_step_or_a_time(at, status):
    assert objects(f"ask {ORDERS} 'What is the status of A-17?' --at {at}")[0]["value"] == status


def test_state_history_changes_and_conflicts():
    assert run("state story.txt --at 2").stdout.splitlines() == ["Mira  in cellar; has key", "key   held by Mira"]
    assert objects("state story.txt")[0]["items"]["lantern"]["location"] == "tower"
    assert [one["value"] for one in objects(f"history {ORDERS} A-17 status")] == [
        "placed",
        "paid",
        "shipped",
        "delivered",
    ]
    assert run("changes story.txt 6 7").stdout == "Tobin  location  kitchen -> tower\n"
    assert "assignee_closes:  T-2 is assigned to Ivo" in run("conflicts tickets.jsonl --actions tickets.py").stdout
    assert objects("conflicts tickets.jsonl --actions tickets.py")[0]["violations"][0]["rule"] == "assignee_closes"


def test_retract_alias_forget_and_export(folder):
    run("ingest a.brain story.txt")
    assert run("retract a.brain 7").stdout == "step 9: retracts step 7\n"
    assert "tower (retracted at step 9)" in run("history a.brain Tobin location").stdout
    run("alias a.brain Tobin Toby")
    run("ingest b.brain -", input=run("export a.brain").stdout_bytes)
    assert run("ask b.brain 'Who has the key?'").stdout.startswith("Toby\n")
    run("export a.brain -o out.csv")
    assert (folder / "out.csv").read_text("utf-8-sig").startswith("step,kind,")
    assert run("forget a.brain story.txt").stdout == "story.txt: 8 records erased\n"
    assert b"cellar" not in (folder / "a.brain").read_bytes()


def test_localize_prints_steps_with_their_source_lines():
    result = run("localize log.csv --token id E2 E3 E1 -n 1")
    assert result.stdout.splitlines()[:2] == ["steps 23-25: exact", "  step 23  log.csv:24  E2 | work"]
    assert "newest 1 of 8" in result.stderr
    assert run("localize log.csv --token id E7 E8", 1).stdout == ""


@pytest.mark.parametrize(
    "window",
    [
        "'Mira went to the cellar' 'Mira took the key'",
        "'Mira moves_to cellar' 'Mira picks_up key'",
        """'{"subject": "Mira", "action": "picks_up", "object": "key"}'""",
    ],
)
def test_localize_takes_events_in_words_or_json(window):
    assert objects(f"localize story.txt {window}")[0]["end"] == 2


def test_digits_on_the_command_line_find_integer_tokens(folder):
    (folder / "numbers.jsonl").write_text("".join(f'{{"n": {n}}}\n' for n in range(9)))
    assert objects("localize numbers.jsonl --token n 3 4")[0]["end"] == 5


def test_predict_surprises_and_stats():
    assert run("predict log.csv --token id").stdout == (
        "100.0%  E2  at least 9 times, most recently at 14, 17, 20, 23, 26\n"
    )
    assert objects("predict log.csv --token id E2")[0]["steps"][:2] == [3, 6]
    assert "E9 | panic" in run("surprises log.csv --token id -n 1").stdout
    assert objects("stats log.csv --token id")[0]["memory"]["distinct_symbols"] == 4
    assert "longest replay" in run("stats story.txt").stdout


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("ask missing.brain 'Where is Ann?'", "missing.brain: no such file"),
        ("ask missing.txt 'Where is Ann?'", "missing.txt: no such file"),
        ("retract missing.brain 1", "missing.brain: no such file"),
        ("ask text.brain 'Where is Ann?'", "text.brain: it is not a brain file"),
        ("ingest story.txt log.csv", "story.txt: it is not a brain file"),
        ("ingest new.brain bad.jsonl", "bad.jsonl:2: "),
        ("export story.txt -o story.txt", "that the brain was read from"),
        ("state bad.jsonl", "bad.jsonl:2: "),
        ("state story.txt --at 99", "There is no step 99"),
        ("state story.txt --at 03/04/2026", "ambiguous"),
        ("state story.txt --at soon", "neither a step nor a time"),
        ("state story.txt --actions nowhere", "nowhere: the actions cannot be loaded"),
        ("state story.txt --actions json", "it should have a `domain"),
        ("localize log.csv --token Id2 E1", "id"),
    ],
)
def test_an_error_is_one_message_with_status_two_and_leaves_no_file(folder, command, message):
    (folder / "text.brain").write_text("Ann went to the hall.")
    (folder / "bad.jsonl").write_text('{"subject": "Ann", "action": "dies"}\n{"subject": \n')
    before = set(folder.iterdir())
    result = run(command, 2)
    assert (result.stdout, set(folder.iterdir())) == ("", before)
    assert message in result.stderr


def test_a_brain_takes_no_reading_options_and_needs_its_actions():
    run("ingest t.brain tickets.jsonl --actions tickets.py")
    assert "--token says how to read a file" in run("state t.brain --token x", 2).stderr
    assert "--actions MODULE" in run("state t.brain", 2).stderr


def test_users_text_cannot_command_the_terminal(folder):
    (folder / "odd.jsonl").write_text(json.dumps({"subject": "Ann", "action": "enters", "object": "a\x1b[2J\nb[red]"}))
    assert run("state odd.jsonl").stdout == "Ann  in a\\x1b[2J\\nb[red]\n"


@pytest.mark.parametrize("name", main.commands)
def test_every_commands_help_has_an_example(name):
    assert f"pybrain {name} " in run(f"{name} --help").stdout.partition("Example")[2]


def test_long_work_shows_a_bar_on_a_terminal_only(monkeypatch, capsys):
    with progress.progress_bar("big.csv") as advance:
        assert advance is None
    monkeypatch.setattr(progress, "_DELAY_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with progress.progress_bar("big.csv") as advance:
        advance(5, 10)
    assert "Reading big.csv" in capsys.readouterr().err


def test_a_cold_question_loads_neither_numpy_nor_rich():
    run("ingest a.brain story.txt")
    command = [sys.executable, "-X", "importtime", "-m", "pybrain", "ask", "a.brain", "Where is Mira?"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, env={**os.environ, "LC_ALL": "C"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout.startswith("kitchen")
    assert "click" in loaded
    assert not loaded & {"numpy", "rich", "dateutil"}


@pytest.mark.parametrize(("script", "says"), [("orders.py", "A-17 was paid"), ("tickets.py", "T-1 was opened 2 times")])
def test_the_examples_run(script, says):
    assert says in subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout


def test_changes_does_not_tell_that_a_new_order_is_alive():
    assert run(f"changes {ORDERS} 1 2").stdout == "A-18  status  - -> placed\n"
