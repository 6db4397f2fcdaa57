import gc
import signal

import pytest
from hypothesis import settings

from pybrain import Brain
from pybrain.store import history, runs
from pybrain.world import affected, checkpoints, holdings, indexer, patches, view

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background inherits it ignored.


def pytest_collection_finish():
    """The tests and the libraries that they import are millions of objects, which every collection would go through."""
    gc.freeze()


@pytest.fixture
def brain():
    with Brain() as brain:
        yield brain


@pytest.fixture
def path(tmp_path):
    return tmp_path / "test.brain"


@pytest.fixture
def shrink(monkeypatch):
    """Shrinks the world's sizes and thresholds at random, so that a few dozen events reach every branch."""

    def shrink(rng):
        for module, name, choices in (
            (history, "CHUNK", (1, 2, 5, 128)),
            (history, "TAIL", (1, 3, 128)),
            (history, "LEAF", (1, 4, 256)),
            (history, "_KEPT_CHANGES", (0, 1 << 21)),
            (affected, "FEW_NAMES", (1, 3, 8)),
            (holdings, "_SUMMARY_EVERY", (1, 3, 64)),
            (patches, "_LARGEST", (0, 1 << 14, 1 << 14)),
            (indexer, "FEW_LATE", (0, 2, 1000)),
            (indexer, "CREDIT_PER_PAGE", (0, 3, 1000)),
            (indexer, "_WINDOW_PAGES", (0, 32)),
            (runs, "SMALL", (0, 3, 64)),
            (runs, "LARGE", (1, 20, 1 << 19)),
            (runs, "BLOCK", (1, 2, 5, 1024)),
            (view, "CELLS_PER_EVENT", (0, 0, 64)),
            (indexer, "_FLUSH_EVENTS", (1, 1 << 17)),
        ):
            monkeypatch.setattr(module, name, rng.choice(choices))
        spacing = rng.choice((1, 2, 7, 30, 512))
        monkeypatch.setattr(checkpoints.CheckpointManager, "gap", lambda self, cells: spacing)

    return shrink
