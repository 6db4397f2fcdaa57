import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import hazards
import pytest

from pybrain import InputError, parallel
from pybrain.parallel import ProcessPool, WorkerError


def test_a_pool_runs_calls_in_one_reused_process_and_outlives_their_failures(capfd):
    with ProcessPool(1) as pool:
        worker = pool.submit(os.getpid).result()
        assert list(pool.map(bytes, [0, 1 << 20])) == [b"", bytes(1 << 20)]
        assert pool.submit(os.write, 1, b"noise").result() == 5
        assert isinstance(pool.submit(input).exception(), EOFError)
        assert isinstance(pool.submit(int, "x").exception(), ValueError)
        assert "pickle" in str(pool.submit(threading.Lock).exception())
        assert pool.submit(os.getpid).result() == worker != os.getpid()

        dying, waiting = pool.submit(os._exit, 7), pool.submit(os.getpid)
        with pytest.raises(WorkerError, match="exited with status 7"):
            dying.result()
        assert waiting.result() != worker
    assert capfd.readouterr() == ("", "noise")


@pytest.mark.parametrize("jobs", [0, -1, True, "2"])
def test_jobs_is_a_positive_integer(jobs):
    with pytest.raises(InputError, match="jobs must be"):
        ProcessPool(jobs)


def test_an_exception_in_the_block_kills_the_busy_and_cancels_the_waiting():
    pool = ProcessPool(1)
    stalling = pool.submit(hazards.stall, Path("a.pid").absolute())
    waiting = pool.submit(os.getpid)
    hazards.stalled("a")
    with pytest.raises(KeyboardInterrupt), pool:
        raise KeyboardInterrupt
    assert isinstance(stalling.exception(0), WorkerError)
    assert waiting.cancelled()


@pytest.mark.parametrize(
    "pool", [lambda: ProcessPool(2), lambda: ProcessPoolExecutor(2, get_context("spawn"))], ids=["ours", "standard"]
)
def test_a_file_that_kills_its_worker_fails_alone_and_leaves_nothing(stories, pool):
    files = ["0.txt", hazards.write("bomb.jsonl", "crashes"), *list(stories)[1:]]
    with pool() as executor:
        outcomes = parallel.ingest(files, "brains", executor=executor, opener=hazards.opener)
    assert [one.source for one in outcomes] == files
    assert str(outcomes.pop(1).error).endswith("bomb.jsonl: its worker process exited with status 7")
    assert sorted(Path("brains").absolute().iterdir()) == [one.result() for one in outcomes]


def test_a_script_needs_no_guard_and_may_send_its_own_functions(stories):
    Path("script.py").write_text(
        "from pybrain import parallel\n"
        "class Size(int): pass\n"
        "size = parallel.each(['0.txt'], lambda brain: Size(len(brain)))[0].result()\n"
        "print(size, type(size) is Size)\n"
    )
    printed = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=True)
    assert (printed.stdout, printed.stderr) == ("1 True\n", "")


def test_a_daemon_may_have_a_pool_and_its_workers_import_nothing_from_the_working_directory(stories):
    Path("signal.py").write_text("raise SystemExit(3)")
    Path("program").mkdir()
    Path("program/script.py").write_text(
        "import multiprocessing\n"
        "from pybrain import parallel\n"
        "multiprocessing.current_process().daemon = True\n"
        "print(parallel.each(['0.txt'], len)[0].result(), multiprocessing.get_start_method(allow_none=True))\n"
    )
    printed = subprocess.run([sys.executable, "program/script.py"], capture_output=True, text=True, check=True)
    assert (printed.stdout, printed.stderr) == ("1 None\n", "")


@pytest.mark.skipif(os.name != "posix", reason="signals")
def test_a_worker_that_is_killed_while_idle_is_replaced(stories):
    with ProcessPool(1) as pool:
        os.kill(pool.submit(os.getpid).result(), signal.SIGKILL)
        assert [one.result() for one in parallel.each(stories, len, executor=pool)] == [1] * 5


def test_workers_end_in_good_order_even_if_their_pool_is_never_shut_down():
    program = "import sys, pybrain; pybrain.parallel.ProcessPool(1).submit(exec, sys.argv[1]).result()"
    job = "import atexit; atexit.register(print, 'ended')"
    command = [sys.executable, "-c", program, job]
    assert subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stderr == "ended\n"
