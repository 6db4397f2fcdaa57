"""Fuzz every reader: whatever the bytes and options, only a `PybrainError` may come out.

    pip install atheris
    mkdir -p build/corpus && python fuzz/readers.py build/corpus -max_total_time=600

An empty corpus folder is first filled with samples of each format. A case's last byte picks the options.
"""

from __future__ import annotations

import io
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

OPTIONS: list[dict[str, Any]] = [
    {},
    {"skip_bad": True},
    {"format": "transcript"},
    {"format": "transcript", "skip_bad": True, "speakers": {"GM": "Sam", "john smith": "John"}},
    {"format": "transcript", "zone": "Europe/Paris", "date_order": "dmy"},
    {"subject": "order", "set": ["status", "amount"], "skip_bad": True},
    {"token": "action", "time_unit": "excel"},
    {"decimal": ",", "zone": "America/Chicago"},
    {"encoding": "utf-16"},
    {"encoding": "cp1251", "delimiter": " "},
    {"subject": "order", "set": ["status", "amount"]},
    {"subject": "order", "set": "status", "deleted": "op", "empty": "keep"},
    {"time_format": "%d/%m %H:%M:%S:%f", "year": 2026},
    {"case": r"blk_\d+", "year": 2026, "zone": "Europe/Paris"},
    *({"format": name} for name in ("jsonl", "json", "csv", "triples", "vtt", "srt", "log", "chat-json", "chat-csv")),
    *({"format": name} for name in ("xes", "raw-log", "whatsapp", "discord", "chat-zip")),
    *({"format": name, "subject": "order", "set": "status"} for name in ("xlsx", "parquet", "arrow")),
]
CASES = [
    "subject,action,object,value,time\nAnn,sets,size,1.5,2026-03-14T21:30:00Z\nP,dies,,,14/03/2026 9:30 PM CST\n",
    'Orders\nsep=;\norder;status;amount;date\nA1;"pa""id";1.234,5;14 Mar 2026\nTotal;;3;\n',
    "cat\tIS_A\tanimal\ndog\tIS_A\tanimal\tfalse\tversion=1\nPART_OF\tIS\ttransitive\n",
    '{"subject": "Ann", "action": "dies", "time": 1773523800}\n{"step": 2, "event": {"subject": "B", "action": "x"}}\n',
    (
        '{"facts": [{"subject": "a", "relation": "R", "object": 1, "qualifiers": {"v": 1}, "negated": true},\n'
        '{"if": "?x IS_A cat, not ?x IS sad", "then": ["?x", "DOES", "purr"]},\n'
        '{"relation": "R", "property": "inverse", "other": "S"}]}'
    ),
    '[1, 2, "a"]',
    '{"segments": [{"start": 1.5, "end": 2, "text": "Hi", "speaker": "A"}, {"start": 2, "end": 3, "text": "you."}]}',
    '{"TURNS": [{"NAMES": ["A", "B"], "UTTERANCES": ["Hi", "you."]}]}',
    '{"messages": [{"type": "Reply", "timestamp": "2026-03-14", "content": "Hi", "author": {"name": "A"}}]}',
    '[{"type": "message", "from": "A", "ts": "1773523800.1", "text": ["Hi ", {"type": "bold", "text": "you"}]}]',
    "21:02 <@ann> hi\n21:03 * bob waves\n14/03/2026, 21:30 - john smith: hi\n**Cy:** oh\nAnn (ooc): so\nNote: x\n",
    "Ann  0:13\nHi.\n\n[Bob] 21:30:04\nOh.\n\n[3/14/2026 9:30 PM] Ann\nSo.\n",
    "WEBVTT\n\n0:00.0 --> 0:01.0\n \n[A]: <u>I</u><0:00.5><c> go</c>\n\n0:01.0 --> 0:02.0\n[A]: I go\n- B: on &amp;\n",
    "op,order,status,time\nc,A,open,14/03 21:30:00:86\nupdate_preimage,A,,14/03 21:31:00:1\nd,A,,15/03 09:00:00:0\n",
    (
        '<?xml version="1.0" encoding="latin-1"?><log xes.version="1"><trace><int key="concept:name" value="7"/><event>'
        '<string key="concept:name" value="Pay"/><date key="time:timestamp" value="2026-03-14T21:30:00.000+01:00"/>'
        '<list key="a"><boolean key="b" value="1"/></list><float key="c" value="nan"/></event></trace></log>'
    ),
    (
        "2026-03-14 21:30:00,123 INFO [main] a.b.C: Got blk_1 from 10.0.0.1\nMar 14 21:30:01 host sshd[7]: blk_1 lost\n"
        "  at a.b.C.d(C.java:7)\nI0314 21:30:02.000000 7 a.go:1] Up\ntime=2026-03-14T21:30:03Z level=warn msg=Down\n"
    ),
    "14/03/2026, 21:30 - Ann: Hi\nyou\n14/03/2026, 21:31 - Bob: <Media omitted>\n14/03/2026, 21:32 - Ann left\n",
    "=" * 62 + "\nGuild: A\nChannel: b\n" + "=" * 62 + "\n\n[3/14/2026 9:30 PM] Ann\nHi.\n\n{Reactions}\nx\n",
    '{"chats": {"list": [{"id": 1, "messages": [{"from": "A", "date_unixtime": "1773523800", "text": ["Hi"]}]}]}}',
]
READERS = Path(__file__).parent.parent / "tests" / "readers"
SAMPLES = READERS / "samples"
MEMBERS = b"\n--member "
"""A case that starts with this is zipped first, since a mutated zip fails its checksums. A name follows each."""
SLACK = {
    "channels.json": b'[{"id": "C1", "name": "a"}]',
    "users.json": b'[{"id": "U1", "real_name": "Ann"}]',
    "a/2026-03-14.json": b'[{"type": "message", "user": "U1", "ts": "1773523800.1", "text": "<@U1> &amp; <#C1>"}]',
}


def seeds() -> list[bytes]:
    texts = [*map(str.encode, CASES), *(path.read_bytes()[:700] for path in sorted(SAMPLES.glob("[!.]*")))]
    assistants = [path.read_bytes() for path in sorted((READERS / "assistants").iterdir())]
    archives = [_joined(members) for members in (SLACK, {"conversations.json": assistants[0]}, _workbook())]
    return [*texts, *assistants, *archives, _zipped(archives[0]), *_tables()]


def _tables() -> Iterator[bytes]:
    import pandas as pd
    import pyarrow as pa
    import pyarrow.parquet

    columns = {"status": pd.Categorical(["open", None]), "amount": [1.5, 2], "time": pd.to_datetime([0, 10**18])}
    table = pa.table(pd.DataFrame(columns).set_axis(pd.Index(["A", "B"], name="order")))
    pyarrow.parquet.write_table(table, file := io.BytesIO(), compression="none", store_schema=False)
    yield file.getvalue()
    for begin, compression in ((pa.ipc.new_file, "zstd"), (pa.ipc.new_stream, None)):
        with begin(
            file := io.BytesIO(), table.schema, options=pa.ipc.IpcWriteOptions(compression=compression)
        ) as writer:
            writer.write_table(table)
        yield file.getvalue()


def _workbook() -> dict[str, bytes]:
    import openpyxl

    sheet = (book := openpyxl.Workbook()).active
    for row in (
        ["order", "status", "amount", "time"],
        [7, "open", 1.1, date(2026, 3, 14)],
        ["B", None, 2, None, "=1+1"],
    ):
        sheet.append(row)
    sheet.merge_cells("B2:B3")
    book.save(file := io.BytesIO())
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.startswith(("doc", "xl/theme"))}


def _joined(members: dict[str, bytes]) -> bytes:
    return b"".join(MEMBERS + name.encode() + b"\n" + data for name, data in members.items())


def _zipped(case: bytes) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in dict(member.partition(b"\n")[::2] for member in case.split(MEMBERS)[1:]).items():
            archive.writestr(zipfile.ZipInfo(ascii(name[:99])[2:-1] or "-"), data)
    return file.getvalue()


def read(case: bytes, path: Path) -> bool:
    """Read a case from a scratch file at `path`. False if it is refused."""
    from pybrain.errors import PybrainError
    from pybrain.model.findings import Findings
    from pybrain.readers import ReadOptions
    from pybrain.readers.conversations import merge_tracks
    from pybrain.readers.inputs import open_input

    path.write_bytes(_zipped(case[:-1]) if case.startswith(MEMBERS) else case[:-1])
    options = ReadOptions.of(**OPTIONS[case[-1] % len(OPTIONS) if case else 0])
    findings = Findings(path.name, skip_bad=options.skip_bad)
    try:
        with open_input(path, options) as file:
            if file.format in ("story", "export"):
                list(file.lines(findings))
            elif not file.is_transcript:
                list(file.batches(findings))
            elif len(case) % 8:
                file.transcript(findings)
            else:
                merge_tracks([path, SAMPLES / "zoom.vtt"], options, findings)
    except PybrainError:
        return False
    return True


def main() -> None:
    import atheris

    with atheris.instrument_imports(include=["pybrain"]):
        import pybrain.readers.conversations
        import pybrain.readers.inputs  # noqa: F401

    import chardet  # noqa: F401  # Loaded here, so that its import does not count against one case.

    corpus = next((Path(argument) for argument in sys.argv[1:] if Path(argument).is_dir()), None)
    if corpus and not any(corpus.iterdir()):
        for number, seed in enumerate(seeds()):
            for choice in (0, 1, 2, 10):
                (corpus / f"seed-{number}-{choice}").write_bytes(seed + bytes([choice]))
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup(sys.argv, lambda case: read(case, Path(folder) / "case"))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
