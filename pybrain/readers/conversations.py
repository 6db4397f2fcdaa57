"""Reading a conversation from its file, or from one file for each speaker."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, cast

from msgspec.structs import replace

from pybrain.errors import InputError
from pybrain.model.files import AnyPath
from pybrain.model.findings import Findings, Skipped
from pybrain.readers.formats import transcript_format
from pybrain.readers.inputs import open_input
from pybrain.readers.options import ReadOptions
from pybrain.readers.transcripts.speech import LEFT_OUT, Speech
from pybrain.readers.transcripts.turns import turns
from pybrain.records import Entry, Line


def read_transcript(
    path: AnyPath | Iterable[AnyPath], speakers: Mapping[str, str] | AnyPath | None = None, **options: Any
) -> list[Line]:
    """Who said what in a file, or in several tracks of one recording, merged by time.

    `speakers` maps the file's labels to names, or is the path of a JSON file that does. `options` are those of
    `ReadOptions`. What `Brain.ingest` would report goes to the logger "pybrain": what was left out as not being
    speech at the level INFO, and all that was skipped or guessed as a WARNING.
    """
    reading = _for_transcripts(ReadOptions.of(speakers=speakers, **options))
    if isinstance(path, str | bytes | os.PathLike) or not isinstance(path, Iterable):
        with open_input(path, reading) as file:
            findings = Findings(file.name, skip_bad=reading.skip_bad)
            entries = file.transcript(findings)
    else:
        findings = Findings("tracks", skip_bad=reading.skip_bad)
        entries = merge_tracks(list(path), reading, findings)
    _log(findings)
    return [cast(Line, entry.record) for entry in entries]


def merge_tracks(paths: Iterable[AnyPath], options: ReadOptions, findings: Findings) -> list[Entry]:
    """The lines of several files of one conversation, in order of time; a tie goes to the earlier path.

    A track without speakers takes its speaker from its file's name, through `options.speakers`. Each entry's `source`
    is the path of its track as given, and its `line` is in that file. `findings` gets the notes and skipped rows of
    every track, each after the track's path.
    """
    tracks: list[Speech] = []
    for path in paths:
        with open_input(path, _for_transcripts(options)) as file:
            if any(os.path.realpath(file.name) == os.path.realpath(track.text.name) for track in tracks):
                raise InputError("this track is given twice", file.name)
            tracks.append(file.speech(Findings(file.name, skip_bad=findings.skip_bad), is_track=True))
    if not tracks:
        raise InputError("expected the path of at least one track")
    entries = turns(tracks)
    for own in (track.findings for track in tracks):
        findings.notes += [f"{own.source}: {note}" for note in own.notes]
        findings.skipped += [Skipped(row.line, f"{own.source}: {row.cause}", row.text) for row in own.skipped]
    return entries


def _for_transcripts(options: ReadOptions) -> ReadOptions:
    return replace(options, format=transcript_format(options.format))


def _log(findings: Findings) -> None:
    import logging

    logger = logging.getLogger("pybrain")
    for note in findings.notes:
        logger.log(logging.INFO if LEFT_OUT in note else logging.WARNING, "%s: %s", findings.source, note)
    for row in findings.skipped:
        logger.warning("%s:%s: skipped: %s", findings.source, row.line, row.cause)
