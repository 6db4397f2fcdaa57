"""Conversations in CSV: Discord's export, an event log with what was said, or any table of speakers and texts."""

from __future__ import annotations

import re
from operator import attrgetter

from pybrain.errors import InputError
from pybrain.names import keyword
from pybrain.readers.delimited import Header, read_delimited
from pybrain.readers.rows import quoted
from pybrain.readers.transcripts.fields import find_fields
from pybrain.readers.transcripts.speech import Piece, Speech, clock_millis

# The export has no column for a message's type, so its notices can be told only by their words.
_DISCORD_NOTICE = re.compile(
    r"Joined the server\.|Pinned a message\.|Started a thread\.|Changed the channel icon\.|Left the group\."
    r"|(?:Added|Removed) a recipient\.|Started a call that lasted [\d,]{1,9} minutes\."
)
_SECONDS = re.compile(r"\d{1,12}(?:[.,]\d{1,20})?")


def read_table(speech: Speech, header: Header) -> None:
    names, fields = header.names, find_fields(header.names)
    times = tuple(filter(None, speech.options.time)) if speech.options.time else fields.times
    spelled = {keyword(name): index for index, name in reversed(list(enumerate(names)))}
    for column in times:
        if keyword(column) not in spelled:
            raise InputError(f"no column {quoted(column)} for --time", speech.text.name)
    wanted = (fields.speakers[0] if fields.speakers else None, fields.role, fields.texts[0], fields.start, *times)
    indexes = [spelled[keyword(name)] if name else len(names) for name in wanted]
    is_discord = "authorid" in spelled
    for rows in read_delimited(header, speech.text, speech.findings):
        for line, speaker, role, text, start, *stamp in zip(rows.lines, *map(rows.column, indexes), strict=True):
            if is_discord and _DISCORD_NOTICE.fullmatch(text or ""):
                speech.drop("notices", line)
            else:
                piece = Piece(speaker or role, text or "", line, _millis(start) if start else None)
                speech.add(piece, " ".join(filter(None, stamp)) or None)
    if times and keyword(wanted[0] or "").endswith("resource"):
        _sort_events(speech)


def _sort_events(speech: Speech) -> None:
    """An event log is often grouped by case, and only its times give the order."""
    speech.read_times(needed=True)
    untimed = [piece for piece in speech.pieces if piece.time is None]
    if len(untimed) == len(speech.pieces):
        return
    for piece in untimed:
        speech.findings.bad_row(piece.line, "the row has no time, so its place in the order is unknown", piece.text)
    speech.pieces = sorted((piece for piece in speech.pieces if piece.time), key=attrgetter("time"))


def _millis(cell: str) -> int | None:
    return round(float(cell.replace(",", ".")) * 1000) if _SECONDS.fullmatch(cell) else clock_millis(cell)
