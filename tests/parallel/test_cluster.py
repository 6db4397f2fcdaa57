"""A real Dask cluster of worker processes on this machine."""

import json
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import hazards
import pytest
from click.testing import CliRunner

from pybrain import Brain, InputTypeError, parallel
from pybrain.cli import each as each_commands
from pybrain.cli import main

pytest.importorskip("distributed")

WHERE = "Where is Mira?"
KILL = getattr(signal, "SIGKILL", signal.SIGTERM)


def wait_until_started(cluster):
    """A nanny gives up on a worker that dies before it has heard that the worker is up."""
    deadline = time.monotonic() + 60
    while not all(nanny.process.status.name == "running" and nanny.is_alive() for nanny in cluster.workers.values()):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_command_finds_relative_paths_though_the_workers_run_elsewhere(client, stories, folder):
    Path("hazards.py").rename("mine.py")
    cluster = ["--scheduler", client.scheduler.address]
    ingested = CliRunner().invoke(main, ["each", "ingest", "brains", "0.txt", "--actions", "mine.py", *cluster])
    assert ingested.stdout == f"0.txt -> {Path('brains/0.txt.brain')}: 1 record, step 1\n"
    sources = ["brains/0.txt.brain", "1.txt"]
    asked = CliRunner().invoke(main, ["each", "ask", *sources, WHERE, "--actions", "mine", "--json", *cluster])
    assert [json.loads(line)["answer"]["value"] for line in asked.stdout.splitlines()] == ["tower", "cellar"]
    with Brain("brains/0.txt.brain", domain=hazards.domain) as brain:
        assert brain.sources() == [str(folder / "0.txt")]


def test_an_answer_is_never_taken_from_before_the_file_changed(client, stories):
    held = []

    class Remembering(type(client.get_executor())):
        """Dask keeps a result for as long as any client holds a future of it."""

        def submit(self, fn):
            held.append(client.submit(fn))
            return super().submit(fn)

    executor = Remembering(client)
    assert parallel.ask(["0.txt"], WHERE, executor=executor)[0].result().value == "tower"
    Path("0.txt").write_text("Mira went to the hall.")
    assert parallel.ask(["0.txt"], WHERE, executor=executor)[0].result().value == "hall"


def test_a_client_given_for_its_executor_is_explained(client):
    with pytest.raises(InputTypeError, match=r"client\.get_executor"):
        parallel.ask(["0.txt"], WHERE, executor=client)


def test_a_scheduler_that_is_not_there_is_one_error(stories, monkeypatch):
    monkeypatch.setattr(each_commands, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{deaf.getsockname()[1]}", "odd://scheme", ""):
            result = CliRunner().invoke(main, ["each", "ask", "0.txt", WHERE, "--scheduler", address])
            assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
            assert "scheduler" in result.stderr


def test_a_worker_killed_in_the_middle_of_a_write_loses_nothing_and_repeats_nothing(client, stories):
    files = ["0.txt", hazards.write("slow.jsonl", "stalls"), *list(stories)[1:]]
    with ThreadPoolExecutor(1) as killer:
        killed = killer.submit(lambda: os.kill(hazards.stalled("slow.jsonl"), KILL))
        outcomes = parallel.ingest(files, "brains", executor=client.get_executor(), opener=hazards.opener)
        killed.result()
    assert [one.source for one in outcomes] == files
    assert sorted(Path("brains").absolute().iterdir()) == sorted(one.result() for one in outcomes)
    sizes = parallel.each([one.value for one in outcomes], len, executor=client.get_executor(), opener=hazards.opener)
    assert [one.result() for one in sizes] == [1, 2, 1, 1, 1, 1]


def test_a_file_that_kills_every_worker_fails_alone(client, stories, monkeypatch):
    # One death then fails all that the worker had queued, as four do by default.
    monkeypatch.setattr(client.cluster.scheduler, "allowed_failures", 0)
    wait_until_started(client.cluster)
    executor = client.get_executor()
    files = [hazards.write("bomb.jsonl", "crashes"), *stories]
    bomb, *others = parallel.ask(files, WHERE, executor=executor, opener=hazards.opener)
    assert "bomb.jsonl: KilledWorker" in str(bomb.error)
    assert [one.result().value for one in others] == list(stories.values())
