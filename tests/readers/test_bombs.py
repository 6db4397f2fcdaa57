"""Small files that would take far more than a reader's limits are refused, with little memory and time."""

import io
import json
import multiprocessing
import sys
import zipfile
import zlib
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

from pybrain import Brain, InputError
from pybrain.readers import workbook_parts, xes

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="it forks, and caps a process"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]

MB = 1 << 20
CPU_SECONDS = 30
ORDERS = {"subject": "order", "set": "status"}
LAUGHS = "<!ENTITY a0 'ha'>" + "".join(f"<!ENTITY a{level + 1} '{f'&a{level};' * 10}'>" for level in range(10))
SHEET, STYLES = "xl/worksheets/sheet1.xml", "xl/styles.xml"
LOG_LINE = "2026-03-14 21:30:00,123 ERROR [main] com.shop.Till: Failed to open till 7\n"
TRACE = '<log xes.version="1.0"><trace><string key="concept:name" value="A"/>'


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    """The cause that a process gives which may grow by no more than `megabytes`."""
    monkeypatch.setattr(xes, "MAX_TRACE_EVENTS", xes.MAX_TRACE_EVENTS // 10)  # These two take seconds to reach.
    monkeypatch.setattr(workbook_parts, "MAX_ELEMENTS", workbook_parts.MAX_ELEMENTS // 10)

    def ingest(path, megabytes, options, pipe):
        import resource

        pa.set_memory_pool(pa.system_memory_pool())  # The others reserve gigabytes of addresses.
        size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + megabytes * MB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
        try:
            pipe.send(f"it was read: {Brain().ingest(path, **options)}")
        except InputError as error:
            pipe.send(error.cause)

    def refusal(content, megabytes=250, **options):
        (path := tmp_path / "bomb").write_bytes(content)
        ours, theirs = multiprocessing.Pipe()
        child = multiprocessing.get_context("fork").Process(target=ingest, args=(path, megabytes, options, theirs))
        child.start()
        child.join()
        assert child.exitcode == 0
        return ours.recv()

    return refusal


def deflated(start, repeated, megabytes):
    """A stream that goes on for so long, and its size. One packed megabyte is copied, and there is no proper end."""
    packer, block = zlib.compressobj(wbits=-15), repeated * (MB // len(repeated))
    head, body = (packer.compress(text.encode()) + packer.flush(zlib.Z_FULL_FLUSH) for text in (start, block))
    return head + body * megabytes, len(start) + len(block) * megabytes


def zipped(members):
    """A member is its bytes, or what `deflated` gives."""
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member[0] if isinstance(member, tuple) else member)
            if isinstance(member, tuple):
                archive.getinfo(name).compress_type, archive.getinfo(name).file_size = zipfile.ZIP_DEFLATED, member[1]
    return saved.getvalue()


def workbook(changed=None, **cells):
    book = openpyxl.Workbook()
    for place, value in {"A1": "order", "B1": "status", **cells}.items():
        book.active[place] = value
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as archive:
        return zipped({name: archive.read(name) for name in archive.namelist()} | (changed or {}))


@pytest.mark.parametrize(
    ("part", "start", "repeated", "megabytes", "cause"),
    [
        (SHEET, "<worksheet>", " ", 1000, "unpacks to more than"),
        (SHEET, "<worksheet><sheetData><row>", "<c/>", 200, "elements or"),
        (SHEET, "<worksheet><sheetData><row><c><v>", "a", 200, "elements or"),
        (SHEET, '<worksheet a="', "a", 200, "a tag or a comment is longer"),
        (SHEET, f"<!DOCTYPE a [{LAUGHS}]><worksheet>&a10;", " ", 1, "has a DTD"),
        (STYLES, "<styleSheet>", "<a>", 200, "elements or"),
    ],
    ids=["packed", "row", "cell", "tag", "entities", "styles"],
)
def test_a_workbook(refusal, part, start, repeated, megabytes, cause):
    assert cause in refusal(workbook({part: deflated(start, repeated, megabytes)}), **ORDERS)


def test_a_sheet_that_is_vast_and_all_but_empty(refusal):
    assert "of 1,048,576 rows and 16,384 columns" in refusal(workbook(XFD1="far", A1048576="A"), **ORDERS)


@pytest.mark.parametrize(
    ("start", "repeated", "cause"),
    [
        (TRACE + "<list>", "<a>", "nested too deeply"),
        (TRACE, "<event/>", "a trace has more than"),
        (TRACE + '<string key="', "a", "a tag or a comment is longer"),
        (f"<!DOCTYPE log [{LAUGHS}]>{TRACE}&a10;", " ", "has a DTD"),
        (LOG_LINE * 3, "a", "the line is longer"),
        (LOG_LINE * 3, f"  at com.shop.Till.open({'a' * 200})\n", "the lines that go on"),
        ("14/03/2026, 21:30 - Ann: Hi.\n" * 2, "Oh.\n", "the transcript has more than"),
        ('[{"uuid": "a", "chat_messages": []}, {"uuid": "', "a", "a JSON value is longer"),
        ('[{"current_node": "a", "mapping": {}}, ', "[", "nested too deeply"),
    ],
    ids=["depth", "trace", "tag", "entities", "line", "stack", "whatsapp", "claude", "chatgpt"],
)
def test_a_text_that_never_ends(refusal, start, repeated, cause):
    assert cause in refusal(start.encode() + repeated.encode() * (20 * MB // len(repeated)), 350)


def test_a_gzip_file(refusal):
    assert "unpacks to more than" in refusal(b"\x1f\x8b\x08" + bytes(7) + deflated(TRACE, " ", 1000)[0])


def test_an_archive_whose_members_are_too_large_only_together(refusal):
    days = {f"general/2026-03-{day}.json": deflated("[", " ", 100) for day in range(10, 30)}
    assert "unpacks to more than" in refusal(zipped({"channels.json": b"[]", **days}))


def test_an_archive_packed_by_a_method_that_cannot_be_bounded(refusal):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("conversations.json", json.dumps([]))
    assert "another method than deflate" in refusal(saved.getvalue())


def saved(table, format):
    file = io.BytesIO()
    if format == "parquet":
        plain = {"use_dictionary": ["remark"], "write_statistics": False, "store_schema": False}
        pyarrow.parquet.write_table(table, file, len(table), compression="zstd", **plain)
    else:
        begin = pa.ipc.new_file if format == "file" else pa.ipc.new_stream
        with begin(file, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
            writer.write_table(table)
    return file.getvalue()


@pytest.mark.parametrize("format", ["parquet", "file", "stream"])
def test_a_table_with_a_vast_cell(refusal, format):
    offsets, zeros = np.array([0, 270 * MB], np.int32), np.zeros(270 * MB, np.uint8)
    cell = pa.StringArray.from_buffers(1, pa.py_buffer(offsets), pa.py_buffer(zeros))
    assert "the table unpacks to more" in refusal(saved(pa.table({"order": ["A"], "status": cell}), format), **ORDERS)


@pytest.mark.parametrize("format", ["parquet", "file"])
def test_a_table_with_endless_empty_rows(refusal, format):
    table = pa.table({"order": pa.nulls(34_000_000)})
    assert "the table unpacks to more" in refusal(saved(table, format), token="order", skip_bad=True)


@pytest.mark.parametrize("format", ["parquet", "file"])
def test_a_table_whose_rows_share_a_long_text(refusal, format):
    shared = pa.DictionaryArray.from_arrays(np.zeros(20_000, np.int32), ["a" * (MB // 2)])
    table = pa.table({"order": ["A"] * len(shared), "status": ["open"] * len(shared), "remark": shared})
    assert "column 'remark' unpacks to more" in refusal(saved(table, format), 700, **ORDERS)
