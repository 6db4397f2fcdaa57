import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import count, cycle, islice

import pytest
from workload import (
    ALL_WRITES,
    FORMAT_1,
    ROUNDS,
    answers,
    converse,
    embed,
    embedder,
    exported,
    fill,
    grown_file,
    ingest,
    keyed_batch,
    opened,
    questions,
    wide_table,
)

from pybrain import StoreError, check

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="it forks, and sends signals"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]

MIGRATION = None
"""The write that opening a brain of format 1 makes."""


def schedule(first):
    """Each trial starts with another, so that a short run has every write between them."""
    return islice(cycle(ALL_WRITES), start := ALL_WRITES.index(first), start + ROUNDS)


def make(write, path, brain):
    if write is MIGRATION:
        opened(path).close()
    else:
        write(brain)


def opened_for(write, path):
    return opened(None if write is MIGRATION else path, embedder=embedder)


def in_child(path, write, *, before=None, after_opening=None, kill=None):
    """Make a write in another process. Returns what that reported."""
    ours, theirs = multiprocessing.Pipe()

    def run():
        if before:
            before()
        with suppress(KeyboardInterrupt), opened_for(write, path) as brain:
            if after_opening:
                after_opening(brain)
            theirs.send("ready")
            try:
                make(write, path, brain)
                theirs.send("done")
            except StoreError as error:
                theirs.send(str(error))
            time.sleep(60 * bool(kill))

    (child := multiprocessing.get_context("fork").Process(target=run)).start()
    theirs.close()
    assert ours.recv() == "ready"
    if kill:
        time.sleep(kill[1])
        os.kill(child.pid, kill[0])
    outcome = "stopped"
    with suppress(EOFError):
        outcome = ours.recv()
    child.join()
    return outcome


def contents(path):
    """A reader uses the vectors that are stored, and stores none."""
    with opened(path) as brain, opened(path, read_only=True, embedder=embedder) as reader:
        return exported(brain), brain.links(), brain.replay(), reader.search("key in the loft")


def rounds(path, twin, rng, first):
    """Each write with its name, for two files that are alike."""
    with opened(path) as brain:
        fill(brain, rng, path.parent)
    shutil.copy(path, twin)
    for choose in schedule(first):
        with opened(twin) as brain:
            write = choose(brain, rng, path.parent)
        yield choose.__name__, write
    for _ in range(ROUNDS // len(ALL_WRITES) + 1):
        for one in (path, twin):
            shutil.copy(FORMAT_1, one)
        yield "migration", MIGRATION


def trial(tmp_path, first, disturb):
    """`disturb(path, write, seconds, rng)` makes a write go wrong. A twin file gets the same writes in peace."""
    rng, path, twin, seen = random.Random(7), tmp_path / "a.brain", tmp_path / "twin.brain", Counter()
    after = None
    for name, write in rounds(path, twin, rng, first):
        before = after or contents(twin)
        with opened_for(write, twin) as brain:
            start = time.perf_counter()
            make(write, twin, brain)
            seconds = time.perf_counter() - start
        after = contents(twin)
        before = after if write is MIGRATION else before
        outcome = disturb(path, write, seconds, rng)
        assert check(path).faults == ()
        found = contents(path)
        assert found in {"done": [after], "stopped": [before, after]}.get(outcome, [before]), name
        is_unseen = before == after  # Vectors and a migration change no answer.
        seen["done" if outcome == "done" else "unseen" if is_unseen else "whole" if found == after else "absent"] += 1
        seen[name] += outcome != "done"
        if found != after:
            with opened_for(write, path) as brain:
                make(write, path, brain)
    print(dict(seen))
    return seen


@pytest.mark.parametrize(("sent", "first"), [("SIGKILL", wide_table), ("SIGINT", converse)])
def test_a_writer_that_is_stopped_leaves_all_of_its_write_or_none(tmp_path, sent, first):
    def stop(path, write, seconds, rng):
        return in_child(path, write, kill=(signal.Signals[sent], rng.uniform(0, 1.2 * seconds)))

    trial(tmp_path, first, stop)


def test_a_write_that_finds_no_room_fails_clearly_and_changes_nothing(tmp_path):
    import resource

    def starve(path, write, _, rng):
        def limit(brain):
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (int(2 ** rng.uniform(12, 18)),) * 2)

        rng.random()  # The child draws from a copy.
        outcome = in_child(path, write, after_opening=limit)
        assert outcome == "done" or "full" in outcome
        return outcome

    assert trial(tmp_path, grown_file, starve)["absent"]


def test_a_full_disk_leaves_the_open_brain_as_it_was(path, tmp_path):
    rng = random.Random(1)
    with opened(path) as brain:
        fill(brain, rng, tmp_path)
        before, write = answers(brain), ingest(brain, rng, tmp_path)
        brain.log.database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match="the disk is full"):
            write(brain)
        assert answers(brain) == before
        brain.log.database.execute("PRAGMA max_page_count = 100000")
        assert len(write(brain).steps) == 400


@pytest.mark.parametrize("protected", ["file", "folder"])
def test_a_protected_file_is_read_and_refuses_every_write(tmp_path, protected):
    rng, folder = random.Random(2), tmp_path / "shelf"
    folder.mkdir()
    with opened(path := folder / "a.brain", embedder=embedder) as brain:
        fill(brain, rng, tmp_path)
        expected, writes = answers(brain), [one(brain, rng, tmp_path) for one in ALL_WRITES if one is not embed]
    stored = path.read_bytes()
    path.chmod(0o444 if protected == "file" else 0o666)
    folder.chmod(0o777 if protected == "file" else 0o555)

    def read(brain):
        assert answers(brain) == expected
        assert brain.search("key")
        assert check(path).faults == ()

    def refuse_all(brain):
        for write in writes:
            with pytest.raises(StoreError, match="read-only"):
                write(brain)

    assert in_child(path, refuse_all, before=drop_privileges, after_opening=read) == "done"
    assert [file.read_bytes() for file in folder.iterdir()] == [stored]
    folder.chmod(0o777)


def drop_privileges():
    """Root may write to anything. This leaves it the owner of its files, and no more."""
    if os.geteuid() == 0:
        import ctypes

        libc, set_securebits, no_root = ctypes.CDLL(None), 28, 1
        assert libc.prctl(set_securebits, no_root | 4, 0, 0, 0) == 0
        assert libc.capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()) == 0


def interrupted(work, calls):
    """Raise KeyboardInterrupt at that many calls and returns into `work`. Returns how many there were."""
    counter = count()

    def profile(frame, event, _):
        if "pybrain" in frame.f_code.co_filename and next(counter) == calls:
            raise KeyboardInterrupt

    sys.setprofile(profile)
    try:
        work()
    except KeyboardInterrupt:
        pass
    finally:
        sys.setprofile(None)
    return next(counter)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(("stored", "first"), [(True, keyed_batch), (False, ingest)])
def test_a_brain_that_is_interrupted_anywhere_goes_on_answering_rightly(path, tmp_path, stored, first):
    rng = random.Random(3)
    with opened(path if stored else None, embedder=embedder) as brain, opened(embedder=embedder) as twin:
        for one in (brain, twin):
            fill(one, random.Random(4), tmp_path)
        for choose in schedule(first):
            write, before = choose(twin, rng, tmp_path), exported(twin)
            calls = interrupted(lambda: write(twin), -1)  # noqa: B023
            interrupted(lambda: write(brain), rng.randrange(calls))  # noqa: B023
            if exported(brain) == before:
                write(brain)
            ask = rng.choice(list(questions(twin)))
            calls = interrupted(lambda: ask(twin), -1)  # noqa: B023
            interrupted(lambda: ask(brain), rng.randrange(calls))  # noqa: B023
            assert answers(brain) == answers(twin)


def test_ctrl_c_ends_the_wait_for_another_writer_and_a_long_statement(path):
    def long_statement(brain):
        with brain.log.database.interruptible():
            brain.log.database.execute("WITH n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n")

    opened(path).close()
    assert in_child(path, long_statement, kill=(signal.SIGINT, 0.1)) == "stopped"

    def lock(_):
        lock.holder = sqlite3.connect(path)
        lock.holder.execute("BEGIN IMMEDIATE")

    assert in_child(path, lambda brain: brain.append(1), after_opening=lock, kill=(signal.SIGINT, 0.1)) == "stopped"
