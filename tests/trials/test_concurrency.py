import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

from sharing import BATCH, work
from workload import ROUNDS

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


def test_processes_share_one_file_from_its_creation(path):
    with ProcessPoolExecutor(4, multiprocessing.get_context("spawn")) as pool:
        acknowledged = list(pool.map(work, [path] * 4, range(4), [ROUNDS] * 4))
    assert_nothing_lost(path, acknowledged)
