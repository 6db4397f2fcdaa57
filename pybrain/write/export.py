"""The whole log as text: JSON Lines that restore an equal brain, or CSV for a spreadsheet."""

from __future__ import annotations

import csv
import io
import os
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import IO, Any

from msgspec import DecodeError, Struct, json

from pybrain.errors import InputError, InputTypeError
from pybrain.model.batch import FIELDS, PAGE, STAMPS, Batch
from pybrain.model.findings import Findings, Report
from pybrain.model.spreadsheets import spreadsheet_cell
from pybrain.model.times import format_micros, to_micros
from pybrain.model.wording import counted
from pybrain.records import KINDS
from pybrain.store.log import EpisodicStore
from pybrain.store.receipts import checked_receipts
from pybrain.views import Views
from pybrain.world.validator import EventValidator
from pybrain.write.outputs import output

VERSION = 2

_COLUMNS = list(dict.fromkeys(["step", "kind", *(name for names in FIELDS.values() for name in names)]))
_TIMES = ("time", *STAMPS)
_ENCODINGS = {"jsonl": "utf-8", "csv": "utf-8-sig"}  # The mark tells a spreadsheet that the text is UTF-8.


class _Header(Struct):
    pybrain: int
    steps: int = 0
    domain: dict[str, str] = {}


def export(views: Views, target: Any, format: str) -> None:
    if (write := {"jsonl": _write_json_lines, "csv": _write_csv}.get(format)) is None:
        raise InputError(f"the format of an export is 'jsonl' or 'csv', not {format!r}")
    if not isinstance(target, str | os.PathLike):
        if not hasattr(target, "write") or isinstance(target, io.RawIOBase | io.BufferedIOBase):
            raise InputTypeError(f"an export goes to a path or a text file, not to {type(target).__name__}")
        write(views, target)
        return
    with output(views.log, target) as file:
        write(views, text := io.TextIOWrapper(file, _ENCODINGS[format], newline=""))
        text.detach()


def _write_json_lines(views: Views, file: IO[str]) -> None:
    file.write(json.encode(_Header(VERSION, views.log.last, views.world.view.semantics.versions)).decode() + "\n")
    encode, receipts = json.Encoder().encode_lines, views.log.extents.receipts.by_step()
    for steps, page in views.log.batches(KINDS):
        rows = _rows(page, steps)
        for step in receipts.keys() & steps:
            rows[step - steps.start]["receipts"] = receipts[step]
        file.write(encode(rows).decode())


def _write_csv(views: Views, file: IO[str]) -> None:
    writer = csv.DictWriter(file, [*_COLUMNS, "retracted_by"])
    writer.writeheader()
    retraction_of = views.ledger.corrections.retraction_of
    for steps, page in views.log.batches(KINDS):
        for row in _rows(page, steps):
            row["retracted_by"] = retraction_of(row["step"])
            writer.writerow({name: spreadsheet_cell(cell) for name, cell in row.items()})


def is_csv_header(line: str) -> bool:
    """Whether this is how a CSV export starts, also once a spreadsheet has saved it again."""
    return re.split(r"\W+", line.strip('" '))[:4] == _COLUMNS[:4]


def restore(views: Views, lines: Iterator[str], place: str, paths: list[str]) -> Report:
    """Add an export to a brain that is empty, or that is an earlier state of the same log."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    header = _read_header(*next(numbered), place)
    views.world.view.require(header.domain, place)
    findings, log = Findings(place), views.log
    validator = EventValidator(views.world.view.semantics, findings, pronouns=False)
    had, step = log.last, 0
    while some := list(islice(numbered, PAGE)):
        rows = [_read_row(line, step + index, place, number) for index, (number, line) in enumerate(some, 1)]
        _restore_receipts(log, rows, some, place, header.steps, is_newer=header.steps >= had)
        batch = Batch.of_cells(rows)
        batch.columns["ordinal"] = [number for number, _ in some]
        batch = validator.admit(batch)
        del batch.columns["ordinal"]
        known = min(max(had - step, 0), batch.size)
        for row in range(known):
            if batch.entry(row, step + row + 1) != log.entry(step + row + 1):
                cause = f"the brain has another step {step + row + 1}; restore an export into a new brain"
                raise InputError(cause, place, some[row][0])
        _check_write_times(log, batch.column("written")[known:], some[known:], place)
        try:
            if known < batch.size:
                views.ledger.add(batch.slice(known, batch.size), None, is_copy=True)
        except InputError as error:
            raise InputError(error.cause, place) from None
        step += batch.size
    if step != header.steps:
        raise InputError(f"the export should have {counted(header.steps, 'step')}, and has {step:,}", place)
    if header.pybrain < VERSION:
        log.place_undated(had)
    for path in paths:
        log.extents.note_file(path, "")
    if had and step:
        findings.note(f"already in the brain, and not added again: {counted(min(had, step), 'record')}")
    return findings.report(place, range(had + 1, log.last + 1))


def _restore_receipts(
    log: EpisodicStore,
    rows: list[dict[str, Any]],
    lines: list[tuple[int, str]],
    place: str,
    last: int,
    *,
    is_newer: bool,
) -> None:
    for row, (number, _) in zip(rows, lines, strict=True):
        try:
            receipts = checked_receipts(row.pop("receipts"), last) if "receipts" in row else []
        except InputError as error:
            raise InputError(error.cause, place, number) from None
        for receipt in receipts if is_newer else ():
            log.extents.restore(receipt)


def _check_write_times(log: EpisodicStore, times: Sequence[Any], lines: list[tuple[int, str]], place: str) -> None:
    """Only the records of format 1, which come first, have none."""
    latest = log.cell(log.last, "written") if log.last else None
    for time, (number, _) in zip(times, lines, strict=True):
        if latest is not None and (time is None or time < latest):
            raise InputError("the record was not written after the one before it", place, number)
        latest = time


def _rows(page: Batch, steps: range) -> list[dict[str, Any]]:
    columns = {"step": steps, **{name: page.columns[name] for name in _COLUMNS if name in page.columns}}
    for name in columns.keys() & _TIMES:
        columns[name] = list(
            map({time: format_micros(time) for time in set(columns[name]) - {None}}.get, columns[name])
        )
    return [
        {name: cell for name, cell in zip(columns, cells, strict=True) if cell is not None}
        for cells in zip(*columns.values(), strict=False)
    ]


def _read_header(number: int, line: str, place: str) -> _Header:
    try:
        header = json.decode(line, type=_Header)
    except DecodeError as error:
        raise InputError(f"this is not the first line of an export: {error}", place, number) from None
    if header.pybrain > VERSION:
        cause = f"the export has version {header.pybrain}, and this pybrain reads up to {VERSION}; upgrade pybrain"
        raise InputError(cause, place, number)
    return header


def _read_row(line: str, step: int, place: str, number: int) -> dict[str, Any]:
    try:
        row = json.decode(line, type=dict[str, Any])
        for name in row.keys() & _TIMES:
            row[name] = to_micros(datetime.fromisoformat(row[name]))
    except (DecodeError, ValueError, TypeError, RecursionError) as error:
        raise InputError(f"this is not a line of an export: {error}", place, number) from None
    kind = row.get("kind")
    if (found := row.pop("step", None)) != step:
        cause = f"step {step} should come here, not {found}"
    elif not isinstance(kind, str) or kind not in FIELDS:
        cause = f"{kind!r} is not a kind of record"
    elif unknown := row.keys() - {"kind", "receipts", *FIELDS[kind]}:
        cause = f"{kind} records have no field {min(unknown)!r}"
    elif kind != "erased" and not row.get("source"):
        cause = "the record has no source"
    else:
        return row
    raise InputError(cause, place, number)
