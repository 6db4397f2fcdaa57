"""Reading a file into the log: as an export, a snapshot, a batch with a key, or a file that may be known."""

from __future__ import annotations

import os
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from pybrain.errors import InputError
from pybrain.model.files import source_of
from pybrain.model.findings import Report
from pybrain.readers.inputs import Input, open_input
from pybrain.readers.options import flag
from pybrain.views import Views
from pybrain.write import export
from pybrain.write.feeds import follow
from pybrain.write.keys import write_once
from pybrain.write.reading import FileReading, IngestOptions, Tracks
from pybrain.write.snapshots import TableSnapshot
from pybrain.write.writer import unused_source


class Delivery(NamedTuple):
    """The arguments that say how a file's records relate to those that the brain already has."""

    source: str | None
    replace: bool
    key: str | None
    snapshot: datetime | None


def ingest(
    views: Views,
    path: str | os.PathLike[str] | list[Any],
    delivery: Delivery,
    reading: IngestOptions,
    progress: Callable[[int, int | None], None] | None,
) -> Report:
    views.log.database.require_writable()
    if delivery.key is not None and delivery.replace:
        raise InputError("--replace does not apply to a write with a --key, which is made once")
    snapshot = TableSnapshot.of(delivery.snapshot, reading.options, delivery.source, delivery.key)
    if snapshot:
        reading = reading._replace(options=snapshot.options)
    if isinstance(path, list | tuple):
        if snapshot:
            raise InputError("a snapshot is one file, and several are given")
        tracks = Tracks(path, reading.options)
        files = list(map(source_of, tracks.paths))
        named = delivery._replace(source=delivery.source or " + ".join(files))
        return _write(FileReading(views, tracks, reading, files), named, None)
    if not (delivery.replace or snapshot) and _is_emptied(views, path):
        return Report(delivery.source or source_of(path), range(0), notes=("the file is empty",))
    with open_input(path, reading.options, progress) as file:
        place = file.name
        files = [source_of(place)] if path != "-" and Path(place).is_file() else []
        if reading.linking and not file.is_transcript:
            option = flag(min(reading.linking))
            raise InputError(f"{option} is for transcripts, and this is read as {file.format}", place)
        if file.format == "export":
            if any(delivery) or reading.options.skip_bad:
                cause = "an export is restored whole: --source, --replace, --key and --skip-bad do not apply"
                raise InputError(cause, place)
            return views.ledger.write(export.restore, views, file.lines(), place, files)
        if file.has_conversations:
            from pybrain.write.conversations import write_conversations

            how = delivery.source, reading.linking, reading.grammar
            write = partial(write_conversations, views, file, files, *how, anew=delivery.replace)
            return write_once(views.ledger, delivery.key, write)
        if file.format == "csv" and export.is_csv_header(next(file.lines(), "")):
            raise InputError("a CSV export is for spreadsheets; export as JSON Lines to restore a brain", place)
        return _write(FileReading(views, file, reading, files), delivery, snapshot)


def _write(reading: FileReading, delivery: Delivery, snapshot: TableSnapshot | None) -> Report:
    """Without a path or a source the input is a pipe, which has no identity from one time to the next."""
    views, file = reading.views, reading.file
    path = reading.paths[0] if reading.paths and isinstance(file, Input) else None
    source = delivery.source or path
    if source and not snapshot and delivery.key is None:
        return follow(reading, path, None if source == path else source, replace=delivery.replace)
    reading = reading.with_proposals()

    def write() -> Report:
        name = source or unused_source(views.log, "stdin-")
        if snapshot:
            report = snapshot.write(reading.writer, name, reading.batches, replaces=delivery.replace)
            reading.note_paths(report.source)
            return report
        writer = reading.writer(name)
        reading.add(writer, reading.batches(writer))
        return writer.report()

    return write_once(views.ledger, delivery.key, write)


def _is_emptied(views: Views, path: object) -> bool:
    """Whether a file that has been read has no bytes now, as a log has just after its rotation."""
    if not isinstance(path, str | os.PathLike) or not Path(path).is_file() or Path(path).stat().st_size:
        return False
    return bool(views.ledger.read(views.log.extents.read_from, source_of(path)))
