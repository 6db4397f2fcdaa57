import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[1] / "hazards.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def stories():
    """Relative paths of files that each give another answer to "Where is Mira?", with that answer."""
    rooms = {f"{number}.txt": room for number, room in enumerate(["tower", "cellar", "kitchen", "garden", "attic"])}
    for name, room in rooms.items():
        Path(name).write_text(f"Mira went to the {room}.\n")
    return rooms
