import logging
import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[1] / "hazards.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def client():
    """Its workers start before any test has changed the working directory."""
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=logging.CRITICAL,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    )
    with cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture
def stories():
    """Relative paths of files that each give another answer to "Where is Mira?", with that answer."""
    rooms = {f"{number}.txt": room for number, room in enumerate(["tower", "cellar", "kitchen", "garden", "attic"])}
    for name, room in rooms.items():
        Path(name).write_text(f"Mira went to the {room}.\n")
    return rooms
