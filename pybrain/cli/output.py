"""Results go to standard output, as text, JSON or CSV; notes go to standard error."""

from __future__ import annotations

import csv
import io
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NoReturn, TypeVar

import click
from msgspec import Struct, json, to_builtins
from msgspec.structs import asdict, replace

from pybrain.model.answer import Evidence
from pybrain.model.findings import Report
from pybrain.model.wording import attributed, best_quote_start, clipped, counted, describe_periods, step_span

T = TypeVar("T")

NO_ANSWER = 1
ERROR = 2

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NESTING = (Struct, dict, list, tuple)
_SHOWN_UNREAD = 10
_MAX_PASSAGE = 500

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")


def visible(text: str) -> str:
    """Users' text stays text: it cannot start a line, or command the terminal."""
    return _CONTROLS.sub(lambda control: repr(control[0])[1:-1], text)


def say(text: str = "") -> None:
    click.echo(visible(text))


def note(text: str) -> None:
    click.echo(visible(text), err=True)


@contextmanager
def warnings_as_notes() -> Iterator[None]:
    """Each distinct warning of the block is a note at its end. It also serves as a decorator."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as raised:
        try:
            yield
        finally:
            for message in dict.fromkeys(str(warning.message) for warning in raised):
                note(message)


def no_answer(reason: str) -> NoReturn:
    note(reason)
    raise SystemExit(NO_ANSWER)


def say_json(result: object) -> None:
    click.echo(json.encode(_with_dates(result), enc_hook=_json_fallback))


def evidence_json(evidence: Evidence) -> dict[str, Any]:
    fields: dict[str, Any] = to_builtins(evidence)
    return fields | {"dates": dates} if (dates := evidence.dates) else fields


def _with_dates(value: Any) -> Any:
    """An encoder sees only a struct's fields, and the dates of evidence are worked out on demand."""
    if isinstance(value, Evidence):
        return evidence_json(value)
    if isinstance(value, Struct):
        parts = {name: part for name, part in asdict(value).items() if part and isinstance(part, _NESTING)}
        return replace(value, **_with_dates(parts)) if parts else value
    if isinstance(value, dict):
        return {name: _with_dates(part) for name, part in value.items()}
    return tuple(map(_with_dates, value)) if isinstance(value, list | tuple) else value


@contextmanager
def utf8_output(file: IO[bytes] | None = None) -> Iterator[IO[str]]:
    """Text for a file, by default standard output, whatever the terminal's encoding and the platform's line ends."""
    stream = io.TextIOWrapper(file or sys.stdout.buffer, "utf-8", newline="")
    try:
        yield stream
    finally:
        stream.detach().flush()


def say_csv(rows: Iterable[Iterable[object]], line_end: str = "\r\n", file: IO[bytes] | None = None) -> None:
    with utf8_output(file) as stream:
        csv.writer(stream, lineterminator=line_end).writerows(rows)


def say_table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    cells = [[visible(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say(indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True) if width).rstrip())


def say_results(
    results: Iterable[T],
    as_json: bool,
    row: Callable[[T], Sequence[object]],
    json_form: Callable[[T], object] = lambda result: result,
) -> None:
    """A table with the `row` of each result, or a line of JSON for each."""
    if as_json:
        for result in results:
            say_json(json_form(result))
    else:
        say_table(map(row, results))


def cited(evidence: Evidence, about: str | None = None) -> tuple[str, str, str]:
    """The cells that show a record: its step, its place, its words. A line of dialogue also shows its days.

    A long one that was found by some words is cut to the stretch that is `about` them.
    """
    words = evidence.text
    if about is not None:
        start = best_quote_start(words, about, _MAX_PASSAGE)
        lead = attributed(evidence.speaker, "...") if start else ""
        words = lead + clipped(" ".join(words[start:].split()), _MAX_PASSAGE)
    if evidence.speaker and evidence.time:
        words = f"{evidence.time.date()} {words}" + (
            f" [{dates}]" if (dates := describe_periods(evidence.dates)) else ""
        )
    if evidence.superseded_by:
        words = f"{words} (superseded by step {evidence.superseded_by})"
    return f"step {evidence.step}", place(evidence.source, evidence.line), words


def place(source: str, line: int | None = None) -> str:
    """A source as it would be typed here, and a line in it."""
    if Path(source).is_absolute():
        with suppress(OSError, ValueError):  # Another drive, or a working directory that is gone.
            source = min(source, os.path.relpath(source), key=len)
    return source if line is None else f"{source}:{line}"


def note_report(report: Report, path: str, *, every_row: bool) -> None:
    for row in report.skipped if every_row else report.skipped[:_SHOWN_UNREAD]:
        note(f"{place(path, row.line)}: {row.cause}" + (f": {row.text[:200]}" if row.text else ""))
    if not every_row and len(report.skipped) > _SHOWN_UNREAD:
        note(f"{path}: and {len(report.skipped) - _SHOWN_UNREAD:,} more; `pybrain ingest` lists them all")
    for text in report.notes:
        note(f"{path}: {text}")


def say_added(label: str, steps: range, count: int, noun: str = "record") -> None:
    say(f"{label}: {counted(count, noun)}, {step_span(steps[0], steps[-1])}" if steps else f"{label}: nothing new")


def _json_fallback(value: Any) -> object:
    if isinstance(value, range):
        return {"first": value[0], "last": value[-1]} if value else None
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{type(value).__name__} has no JSON form")
