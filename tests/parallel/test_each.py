import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import hazards
import pytest
from click.testing import CliRunner

from pybrain.cli import each as each_commands
from pybrain.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def threads(monkeypatch):
    """They start sooner than processes, which have tests of their own."""
    monkeypatch.setattr(each_commands, "ProcessPool", ThreadPoolExecutor)


def run(command, status=0):
    result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def objects(command, status=0):
    printed = re.sub(r'"created_at_ms":\d+', '"created_at_ms":0', run(f"{command} --json", status).stdout)
    return [json.loads(line) for line in printed.splitlines()]


def test_ask_prints_each_answer_with_its_evidence_and_each_failure_once(stories):
    result = run("each ask 1.txt gone.txt 0.txt 'Where is Mira?' --jobs 2", 2)
    assert result.stdout.splitlines() == [
        "1.txt: cellar",
        "  step 1  1.txt:1  Mira went to the cellar.",
        "0.txt: tower",
        "  step 1  0.txt:1  Mira went to the tower.",
    ]
    assert result.stderr.splitlines() == ["pybrain: gone.txt: no such file", "pybrain: 1 of 3 inputs failed"]


def test_json_has_one_object_for_each_input_with_the_single_commands_answer(stories):
    gone, found = objects("each ask gone.txt 0.txt 'Where is Mira?' --at 1", 2)
    assert gone == {"source": "gone.txt", "answer": None, "report": None, "error": "gone.txt: no such file"}
    assert [found["answer"]] == objects("ask 0.txt 'Where is Mira?' --at 1")


def test_ask_exits_with_1_only_if_no_source_has_an_answer(stories):
    Path("other.txt").write_text("Tobin went to the hall.")
    assert "0.txt: unsupported" in run("each ask 0.txt other.txt 'Where is Tobin?'").stdout
    run("each ask 0.txt 1.txt 'Where is Tobin?'", 1)


def test_ingest_takes_reading_options_and_passes_on_the_notes():
    shutil.copy(EXAMPLES / "orders.csv", ".")
    command = "each ingest brains orders.csv --subject order --time when --set status"
    result = run(command)
    assert result.stdout == f"orders.csv -> {Path('brains/orders.csv.brain')}: 5 records, steps 1-5\n"
    assert "orders.csv: columns that were not read" in result.stderr
    assert run(command).stdout.endswith(": nothing new\n")
    assert Path(objects(command)[0]["brain"]) == Path("brains/orders.csv.brain")


@pytest.mark.skipif(sys.platform != "linux", reason="file names that are not text")
def test_json_escapes_a_file_name_that_is_not_text(stories):
    Path("0.txt").rename("a\udcff.txt")
    kept, gone = objects("each ingest . a\udcff.txt b\udcff.txt", 2)
    assert (kept["source"], kept["brain"]) == (r"a\udcff.txt", r"a\udcff.txt.brain")
    assert gone["error"] == r"b\udcff.txt: no such file"


def test_links_are_those_of_the_single_command():
    shutil.copy(EXAMPLES / "game.vtt", ".")
    run("each ingest . game.vtt")
    options = "--gm Sam --link k_local=1"
    expected = objects(f"links game.vtt {options}")
    assert expected != objects("links game.vtt")
    assert [one["links"] for one in objects(f"each links game.vtt game.vtt.brain {options}")] == [expected, expected]
    assert run("each links game.vtt").stdout == "game.vtt:\n" + run("links game.vtt").stdout


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("ask 0.txt 1.txt", "the question comes last"),
        ("ask 0.txt Who? --jobs 2 --scheduler inproc://unused", "either --jobs or --scheduler"),
        ("ask 0.txt 1.txt Who? --actions gone.py", "the actions cannot be loaded"),
        ("ask - Who?", "standard input"),
        ("ingest 0.txt 1.txt", "expected a folder"),
    ],
)
def test_a_mistake_in_the_command_is_said_once(stories, command, words):
    result = run(f"each {command}", 2)
    assert (result.stdout, result.stderr.count(words)) == ("", 1)


def test_a_cluster_needs_the_extra(stories, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[dask]"' in run("each ask 0.txt Who? --scheduler inproc://unused", 2).stderr


@pytest.mark.skipif(os.name != "posix", reason="signals to a process group")
def test_ctrl_c_stops_the_workers_at_once_and_keeps_only_whole_brains(stories):
    files = ["0.txt", hazards.write("slow.jsonl", "stalls"), "1.txt"]
    command = [sys.executable, "-m", "pybrain", "each", "ingest", "brains", *files, "-j1", "--actions", "hazards.py"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        worker = hazards.stalled("slow.jsonl")
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[1] == "pybrain: interrupted\n"
    assert process.returncode == 130
    assert [path.name for path in Path("brains").iterdir()] == ["0.txt.brain"]
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)
