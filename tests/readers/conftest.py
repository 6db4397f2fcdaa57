import json
from dataclasses import dataclass

import pytest

from pybrain.errors import InputError
from pybrain.model.findings import Findings
from pybrain.readers import ReadOptions, files
from pybrain.readers.inputs import open_input, read_table


@dataclass
class Result:
    """What was read: each record as a mapping of its filled cells, or the lines of a story."""

    format: str
    records: list
    findings: Findings

    def column(self, name):
        return [record.get(name) for record in self.records]

    @property
    def content(self):
        return [{name: cell for name, cell in record.items() if name != "line"} for record in self.records]

    @property
    def notes(self):
        return "\n".join(self.findings.notes)

    @property
    def skipped(self):
        return sorted(row.line for row in self.findings.skipped)


def records_of(batches):
    records = []
    for batch in batches:
        assert batch.size > 0
        assert {len(column) for column in batch.columns.values()} == {batch.size}
        for row in range(batch.size):
            cells = {name: column[row] for name, column in batch.columns.items() if name != "kind"}
            records.append({name: cell for name, cell in cells.items() if cell is not None})
    return records


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a file whose name gives no hint of its format, or a path, or a table."""

    def read(content, *, name="input", **given):
        options = ReadOptions.of(**given)
        findings = Findings(name, skip_bad=options.skip_bad)
        if isinstance(content, str | bytes):
            path = tmp_path / name
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        elif hasattr(content, "__fspath__"):
            path = content
        else:
            return Result("table", records_of(read_table(content, options, findings)), findings)
        with open_input(path, options) as file:
            is_text = file.format in ("story", "export")
            records = list(file.lines(findings)) if is_text else records_of(file.batches(findings))
            return Result(file.format, records, findings)

    return read


@pytest.fixture
def refusal(read):
    """The error with which reading fails."""

    def refusal(content, **options):
        with pytest.raises(InputError) as caught:
            read(content, **options)
        return caught.value

    return refusal


@dataclass
class Heard:
    """A transcript as it was read."""

    entries: list
    findings: Findings

    @property
    def said(self):
        return [(entry.record.speaker, entry.record.text) for entry in self.entries]

    @property
    def notes(self):
        return "\n".join(self.findings.notes)


@pytest.fixture
def hear(tmp_path):
    """Read text, bytes or JSON data that must be recognised as a transcript."""

    def hear(content, **given):
        content = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        (tmp_path / "input").write_bytes(content.encode() if isinstance(content, str) else content)
        options = ReadOptions.of(**given)
        findings = Findings("input", skip_bad=options.skip_bad)
        with open_input(tmp_path / "input", options) as file:
            return Heard(file.transcript(findings), findings)

    return hear


@pytest.fixture
def chunk_size(monkeypatch):
    """Set how many bytes are read at a time, to put the seams between chunks inside a small file."""

    def chunk_size(size):
        monkeypatch.setattr(files, "CHUNK_BYTES", size)

    return chunk_size
