"""Nothing that pybrain does beside SQLite loses a commit or shows a brain to others."""

import os
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from pybrain import Brain, Event, InputError, read_transcript
from pybrain.report import write_page
from pybrain.store import file as brain_file

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it is about POSIX locks and permissions")
OUTPUTS = [Brain.export, write_page]


def in_another_process(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], check=False).returncode


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def brain(path):
    mask = os.umask(0)
    with Brain(path) as brain:
        brain.append(Event("Ann", "enters", "hall"))
        yield brain
    os.umask(mask)


@pytest.mark.parametrize("end", ["", "-wal", "-shm"])
def test_the_files_of_an_open_brain_are_not_opened_again_by_any_path(brain, path, end):
    (link := path.with_name("link.csv")).symlink_to(own := Path(f"{path}{end}"))
    (twin := path.with_name("twin.txt")).hardlink_to(own)
    for name in (own, link, twin):
        for use in (brain.ingest, Brain().ingest, read_transcript, brain.export, lambda name: write_page(brain, name)):
            with pytest.raises(InputError, match="brain"):
                use(name)
    # Had a lock been dropped, the other process would take itself for the last, and delete the journal.
    assert in_another_process("import sys, pybrain; b = pybrain.Brain(sys.argv[1]); b.append(1); b.close()", path) == 0
    assert Path(f"{path}-wal").exists()
    assert brain.append(2) == 3


def test_the_journal_is_written_back_only_while_nobody_can_commit(brain, path, monkeypatch):
    def pragma(file, name):
        if "checkpoint" in name:
            with closing(sqlite3.connect(path, timeout=0)) as rival, pytest.raises(sqlite3.OperationalError) as error:
                rival.execute("BEGIN IMMEDIATE")
            refused.append(error.value.sqlite_errorname)
        return real(file, name)

    real, refused = brain_file.BrainFile.pragma, []
    monkeypatch.setattr(brain_file.BrainFile, "pragma", pragma)
    monkeypatch.setattr(brain_file, "_JOURNAL_BYTES", 1)
    brain.append(1, source="gone")
    brain.forget("gone")
    assert len(refused) > 2
    assert set(refused) == {"SQLITE_BUSY"}
    assert brain.log.database.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)


def test_the_journal_does_not_grow_with_the_writes(brain, path, monkeypatch):
    monkeypatch.setattr(brain_file, "_JOURNAL_BYTES", limit := 1 << 18)
    for number in range(100):
        brain.append(number)
    assert Path(f"{path}-wal").stat().st_size < 2 * limit


def test_a_new_brain_is_its_owners_alone(brain, path):
    assert {file.name: mode(file) for file in path.parent.iterdir()} == {
        f"{path.name}{end}": 0o600 for end in ("", "-wal", "-shm")
    }


@pytest.mark.parametrize("write", OUTPUTS)
def test_an_output_is_no_more_open_than_its_brain_or_than_what_it_replaces(brain, path, write):
    write(brain, first := path.with_name("first.html"))
    path.chmod(0o644)
    write(brain, second := path.with_name("second.html"))
    write(brain, first)
    write(Brain(), third := path.with_name("third.html"))
    assert list(map(mode, (first, second, third))) == [0o600, 0o644, 0o600]


@pytest.mark.parametrize("write", OUTPUTS)
def test_an_output_does_not_replace_an_ingested_file(brain, tmp_path, write):
    (story := tmp_path / "story.txt").write_text("Bob went to the yard.")
    brain.ingest(story, source="under another name")
    (link := tmp_path / "link.html").symlink_to(story)
    for name in (story, link):
        with pytest.raises(InputError, match="a file that the brain was read from"):
            write(brain, name)
    assert story.read_text() == "Bob went to the yard."


def test_a_killed_export_leaves_no_draft(brain, path, tmp_path):
    code = """
import os, sys, pybrain
os.fsync = lambda _: os.kill(os.getpid(), 9)
pybrain.Brain(sys.argv[1]).export(sys.argv[2])
"""
    (folder := tmp_path / "out").mkdir()
    assert in_another_process(code, path, folder / "all.jsonl") == -signal.SIGKILL
    assert list(folder.iterdir()) == []


def test_a_read_only_brain_changes_no_byte_though_a_killed_writer_left_a_journal(path):
    code = "import os, sys, pybrain; b = pybrain.Brain(sys.argv[1]); b.tell('Ann went to the hall.'); os._exit(0)"
    assert in_another_process(code, path) == 0
    before = [file.read_bytes() for file in (path, Path(f"{path}-wal"))]
    with Brain(path, read_only=True) as brain:
        assert (brain.ask("Where is Ann?").value, len(brain.search("hall"))) == ("hall", 1)
    assert [file.read_bytes() for file in (path, Path(f"{path}-wal"))] == before
