"""Every question, put to many sources in real processes and on Dask, gets the answers that it gets for each alone."""

import csv
import json
import shlex
import shutil
from contextlib import nullcontext
from http.server import HTTPServer
from pathlib import Path
from threading import Thread

import click
import pytest
from click.testing import CliRunner
from model_server import Handler, answers

from pybrain import Brain, parallel
from pybrain.cli import each as each_commands
from pybrain.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
SHOPS, GAMES = "north.brain south.brain", "game.vtt game.brain"


@pytest.fixture(scope="module")
def pool():
    with parallel.ProcessPool(1) as pool:
        yield pool


@pytest.fixture(params=["pool", "client"])
def executor(request, monkeypatch):
    """The commands use it too, so that workers are started once."""
    workers = request.getfixturevalue(request.param)
    executor = workers if request.param == "pool" else workers.get_executor()
    monkeypatch.setattr(each_commands, "ProcessPool", lambda jobs: nullcontext(executor))
    return executor


@pytest.fixture(autouse=True)
def sources(folder):
    shutil.copy(EXAMPLES / "game.vtt", ".")
    Path("south.csv").write_text("when,order,status,total\n2026-03-01 09:00,A-17,placed,7\n2026-03-02,A-17,lost,n.a.\n")
    Path("calls.csv").write_text("name,time\nA-17,2026-03-01 09:10\n")
    for name, file in (("north", EXAMPLES / "orders.csv"), ("south", "south.csv")):
        with Brain(f"{name}.brain") as brain:
            brain.ingest(file, subject="order", time="when", set=["status", "total"], empty="keep")
    with Brain("game.brain") as brain:
        brain.ingest("game.vtt", gm="Sam")


def run(command, status=0):
    result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def objects(command, status=0):
    return [json.loads(line) for line in run(command, status).stdout.splitlines()]


def test_each_command_gives_what_it_gives_alone(executor):
    for command, sources, arguments in (
        ("search --speaker Sam -n 2", GAMES, "'the door'"),
        ("search", GAMES, "-- door -key"),
        ("context --max-chars 900", GAMES, "'Who opened the door?'"),
        ("about", SHOPS, "A-17"),
        ("recap --gm Sam", "game.vtt game.vtt", ""),
        ("history", SHOPS, "A-17 status"),
        ("changes --zone +05:00", SHOPS, "2026-03-01T14:05"),
        ("cases variants --attribute status", SHOPS, ""),
        ("cases through --attribute status", SHOPS, "placed"),
        ("cases predict --attribute status", SHOPS, "-- placed"),
        ("cases judge --attribute status --name A-17", SHOPS, ""),
    ):
        alone = [objects(f"{command} --json {source} {arguments}") for source in sources.split()]
        assert all(alone)
        assert objects(f"each {command} --json {sources} {arguments}") == [
            {"source": source, "results": results, "error": None}
            for source, results in zip(sources.split(), alone, strict=True)
        ]


def test_tables_become_one_that_names_the_inputs(executor):
    for command, arguments in (("history", "status"), ("as-of", "status calls.csv"), ("state --count status", "")):
        assert objects(f"each table {command} {SHOPS} {arguments} --to jsonl") == [
            {"input": source, **row}
            for source in SHOPS.split()
            for row in objects(f"table {command} {source} {arguments} --to jsonl")
        ]
    Path("story.txt").write_text("Mira went to the hall.")
    rows = csv.DictReader(run(f"each table state {SHOPS} gone.brain story.txt", 2).stdout.splitlines())
    assert [(row["input"], row["total"], row["location"]) for row in rows if row["name"] != "A-18"] == [
        ("north.brain", "42.5", ""),
        ("south.brain", "n.a.", ""),
        ("story.txt", "", "hall"),
    ]


def test_any_question_can_be_put_from_python(executor):
    def questions(brain):
        cases = brain.cases("status")
        return (
            brain.about("A-17"),
            brain.tables.state(),
            cases.variants(),
            cases.judge("A-17"),
            cases.predict(["placed"]),
        )

    def searches(brain):
        return brain.search("door"), brain.context("Who opened the door?"), brain.recap()

    for source, job in (("north.brain", questions), ("game.brain", searches)):
        with Brain(source) as brain:
            assert parallel.each([source], job, executor=executor)[0].result() == job(brain)


@pytest.mark.parametrize("executor", ["pool"], indirect=True)
class TestInProcesses:
    def test_text_is_indented_under_its_source_and_notes_and_errors_name_theirs(self, executor):
        result = run("each search game.vtt north.brain gone.txt calls.csv door", 2)
        alone = run("search game.vtt door").stdout.splitlines()
        assert result.stdout.splitlines() == ["game.vtt:", *(f"  {line}" for line in alone)]
        *_, silent, gone, unread, total = result.stderr.splitlines()
        assert (silent, gone) == ("north.brain: No record has any of these words.", "pybrain: gone.txt: no such file")
        assert unread.startswith("pybrain: calls.csv:")
        assert (unread.count("calls.csv"), total) == (1, "pybrain: 2 of 4 inputs failed")

    def test_the_status_is_1_only_if_no_source_has_an_answer(self, executor):
        assert [one["results"] != [] for one in objects(f"each search {SHOPS} lost --json")] == [False, True]
        run(f"each search {SHOPS} zebra", 1)
        assert "give either" in objects(f"each cases judge {SHOPS} --attribute status --json", 2)[0]["error"]

    def test_a_model_answers_for_each_brain(self, executor):
        line = objects("search game.brain door -n 1 --json")[0]["text"].partition(": ")[2]
        with HTTPServer(("127.0.0.1", 0), Handler) as server:
            server.requests, server.script = [], [answers("the door", line)]
            Thread(target=server.handle_request, daemon=True).start()
            model = f"--llm-url http://127.0.0.1:{server.server_port}/v1 --llm-model m"
            (asked,) = objects(f"each ask game.brain 'Why that door, then?' {model} --json")
        assert asked["answer"]["reason"] == "model_answer"

    def test_the_embedder_reaches_the_workers(self, executor):
        Path("model").mkdir()
        for command in ("search", "ask"):
            assert "model" in objects(f"each {command} game.vtt 'Why the door?' --embedder model --json", 2)[0]["error"]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (f"search {SHOPS}", "south.brain is a file"),
        ("about A-17", "give the sources first"),
        (f"about {SHOPS} -- A-17 A-18", "extra argument"),
        (f"changes {SHOPS} soon", "soon"),
        (f"table state {SHOPS} -o all.csv", "No such option"),
        ("recap -", "standard input"),
    ],
)
def test_a_mistake_in_the_command_is_said_once(command, words):
    result = run(f"each {command}", 2)
    assert (result.stdout, result.stderr.count(words)) == ("", 1)


def test_every_command_that_only_prints_what_a_source_says_is_there():
    context = click.Context(main)
    commands = [main.get_command(context, name) for name in main.list_commands(context)]
    reading = {one.name for one in commands if {"source", "paths"} & {a.name for a in one.params if a.required}}
    assert reading - each_commands.each.commands.keys() == {"report", "export"}
