import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from sharing import BATCH, deliver, work
from workload import FORMAT_1, ROUNDS, embedder, exported, opened

from pybrain import Brain, check


def assert_nothing_lost(path, acknowledged):
    with Brain(path) as brain:
        assert len(brain) == sum(map(len, acknowledged)) * BATCH
        for worker, firsts in enumerate(acknowledged):
            assert [brain.log.get(first).record.value for first in firsts] == list(range(len(firsts)))
            assert brain.lookup(f"worker {worker}", "round").value == len(firsts) - 1
    assert check(path).faults == ()


def test_eight_threads_share_one_brain(path):
    with Brain(path) as brain, ThreadPoolExecutor(8) as pool:
        acknowledged = list(pool.map(lambda worker: work(brain, worker, ROUNDS), range(8)))
    assert_nothing_lost(path, acknowledged)


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(4, multiprocessing.get_context("spawn")) as pool:
        yield pool


def test_processes_share_one_file_from_its_creation(path, processes):
    assert_nothing_lost(path, list(processes.map(work, [path] * 4, range(4), [ROUNDS] * 4)))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("racers", ["threads", "processes"])
def test_racers_who_migrate_and_deliver_the_same_leave_what_one_would(path, tmp_path, processes, racers):
    rounds, alone = ROUNDS // 2, shutil.copy(FORMAT_1, tmp_path / "alone.brain")
    shutil.copy(FORMAT_1, path)
    if racers == "processes":
        added = list(processes.map(deliver, [path] * 4, [rounds] * 4))
    else:
        with opened(path, embedder=embedder) as brain, ThreadPoolExecutor(4) as pool:
            added = list(pool.map(deliver, [brain] * 4, [rounds] * 4))
    print(added)
    assert sum(added) == deliver(alone, rounds)
    with opened(path) as brain, opened(alone) as twin:
        assert (exported(brain), brain.replay()) == (exported(twin), twin.replay())
    assert check(path).faults == ()
