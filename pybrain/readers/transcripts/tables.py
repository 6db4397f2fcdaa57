"""Conversations in CSV: Discord's export, an event log with what was said, or any table of speakers and texts."""

from __future__ import annotations

import re

from pybrain.errors import InputError
from pybrain.model.names import keyword
from pybrain.readers.delimited import Header, read_delimited
from pybrain.readers.rows import quoted
from pybrain.readers.transcripts.fields import find_fields, is_machine
from pybrain.readers.transcripts.speech import Piece, Speech, offset_millis

# The export has no column for a message's type, so its notices can be told only by their words.
_DISCORD_NOTICE = re.compile(
    r"Joined the server\.|Pinned a message\.|Started a thread\.|Changed the channel icon\.|Left the group\."
    r"|(?:Added|Removed) a recipient\.|Changed the channel name(?:\.|: .{1,100})"
    r"|Started a call that lasted [\d,]{1,9} minutes\."
)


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
            elif is_machine(role, speaker):
                speech.drop("system and tool messages", line)
            else:
                piece = Piece(speaker or role, text or "", line, offset_millis(start))
                speech.add(piece, " ".join(filter(None, stamp)) or None)
    if speech.pieces and names[-1] == fields.texts[0]:
        speech.doubt_the_end(speech.pieces[-1].text)
    if fields.is_event_log:
        speech.sort_events()
