"""Fuzz every reader: whatever the bytes and options, only a `PybrainError` may come out.

    pip install atheris
    mkdir -p build/corpus && python fuzz/readers.py build/corpus -max_total_time=600

An empty corpus folder is first filled with samples of each format. A case's last byte picks the options.
"""

from __future__ import annotations

import sys
import tempfile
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
    *({"format": name} for name in ("jsonl", "json", "csv", "triples", "vtt", "srt", "log", "chat-json", "chat-csv")),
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
]
SAMPLES = Path(__file__).parent.parent / "tests" / "readers" / "samples"


def seeds() -> list[bytes]:
    return [*map(str.encode, CASES), *(path.read_bytes()[:700] for path in sorted(SAMPLES.glob("[!.]*")))]


def read(case: bytes, path: Path) -> bool:
    """Read a case from a scratch file at `path`. False if it is refused."""
    from pybrain.errors import PybrainError
    from pybrain.model.findings import Findings
    from pybrain.readers import ReadOptions
    from pybrain.readers.conversations import merge_tracks
    from pybrain.readers.inputs import open_input

    path.write_bytes(case[:-1])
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
        import pybrain.readers.conversations  # noqa: F401

    import chardet  # noqa: F401  # Loaded here, so that its import does not count against one case.

    corpus = next((Path(argument) for argument in sys.argv[1:] if Path(argument).is_dir()), None)
    if corpus and not any(corpus.iterdir()):
        for number, seed in enumerate(seeds()):
            for choice in range(3):
                (corpus / f"seed-{number}-{choice}").write_bytes(seed + bytes([choice]))
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup(sys.argv, lambda case: read(case, Path(folder) / "case"))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
