import pytest
from click.testing import CliRunner

from pybrain.cli import main
from pybrain.readers import formats
from pybrain.readers.options import FILE_OPTIONS, ROW_OPTIONS
from pybrain.readers.rows import Rows

PACKED = b"PAR1\x15\0\xffAnn\0\xffdies"


def is_packed(sample):
    return sample.text.file.start.startswith(b"PAR1")


def read_packed(text, _options, _findings):
    _, *cells = b"".join(text.file.chunks(quietly=False)).split(b"\0\xff")
    yield Rows(["subject", "action"], [1], lambda index: [cells[index].decode()])


@pytest.fixture
def packed(monkeypatch, tmp_path):
    """A file in a binary format that has been given a row in the table, and nothing else."""
    format = formats.Format("packed", "a packed file", (*FILE_OPTIONS, *ROW_OPTIONS), is_packed, rows=read_packed)
    monkeypatch.setattr(formats, "FORMATS", [format, *formats.FORMATS])
    (tmp_path / "packed").write_bytes(PACKED)
    return tmp_path / "packed"


def test_a_row_in_the_table_is_enough_for_a_binary_format(read, refusal, packed):
    result = read(packed)
    assert (result.format, result.content) == ("packed", [{"subject": "Ann", "action": "dies"}])
    assert refusal(packed, delimiter=";").cause == "--delimiter does not apply to a packed file"


def test_the_command_line_takes_its_formats_from_the_table(packed, tmp_path):
    assert "packed" in CliRunner().invoke(main, ["ingest", "--help"]).output
    result = CliRunner().invoke(main, ["ingest", str(tmp_path / "new.brain"), str(packed), "--format", "packed"])
    assert result.exit_code == 0, result.output


def test_an_unknown_format_is_refused_with_those_that_are_known(refusal):
    cause = refusal("Mary left.", format="klingon").cause
    assert cause.startswith("--format must be one of")
    assert all(repr(format.name) in cause for format in formats.FORMATS)
