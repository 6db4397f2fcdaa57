import io

import pytest

from pybrain import Brain


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path.resolve()


@pytest.fixture
def load(brain, folder):
    """Writes a table of orders to a file, and ingests it."""

    def load(text, name="rows.csv", into=brain, **options):
        (folder / name).write_bytes(text.encode())
        return into.ingest(name, **{"subject": "order", "set": "status", **options})

    return load


@pytest.fixture
def restored(folder):
    """A new brain from the export of another."""

    def restored(brain):
        brain.export(text := io.StringIO())
        (folder / "export.jsonl").write_text(text.getvalue(), "utf-8")
        (copy := Brain()).ingest(folder / "export.jsonl")
        return copy

    return restored


@pytest.fixture
def live():
    """The subject and the value of each event that is not retracted."""

    def live(brain):
        entries = (one for one in brain.log.get_range(1, len(brain)) if not brain.retracted_by(one.step))
        return [(one.record.subject, one.record.value) for one in entries if hasattr(one.record, "action")]

    return live
