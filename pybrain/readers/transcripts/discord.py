"""DiscordChatExporter's plain text. Its JSON and CSV are read like any others."""

from __future__ import annotations

import re
from itertools import takewhile

from pybrain.readers.detect import Sample
from pybrain.readers.transcripts import omissions
from pybrain.readers.transcripts.speech import Speech, SpeechPiece
from pybrain.readers.transcripts.stamps import add_dated, without_marks

NOTICE = re.compile(
    r"Joined the server\.|Pinned a message\.|Started a thread\.|Changed the channel icon\.|Left the group\."
    r"|(?:Added|Removed) a recipient\.|Changed the channel name(?:\.|: .{1,100})"
    r"|Started a call that lasted [\d,]{1,9} minutes\."
)
"""Neither the text nor the CSV gives a message's type, so that notices can be told only by their words."""

_RULE = "=" * 62
_PREAMBLE = re.compile(rf"\s*{_RULE}\s*\nGuild: .*\nChannel: ")
_HEADING = re.compile(r"\[(?P<stamp>(?:[^\d\]]{0,30}+\d++){4,7}[^\d\]]{0,30}+)\] (?P<name>[^:]{1,80}?)(?: \(pinned\))?")
_SECTIONS = ("{Attachments}", "{Components}", "{Embed}", "{Forwarded Message}", "{Reactions}", "{Stickers}")


def is_discord_text(sample: Sample) -> bool:
    """By its banner or, where that was cut off, by a first heading and a section or the footer."""
    rows = [without_marks(line.strip()) for line in sample.text.head_lines if line.strip()]
    is_excerpt = bool(rows and _HEADING.fullmatch(rows[0])) and not {_RULE, *_SECTIONS}.isdisjoint(rows)
    return is_excerpt or bool(_PREAMBLE.match(sample.text.head))


def read_discord_text(speech: Speech) -> None:
    posts: list[tuple[int, re.Match[str], list[str]]] = []
    above, is_banner = "", False
    for number, line in speech.lines():
        line = line.rstrip()
        if line == _RULE and (is_banner or not above):
            is_banner = not is_banner
        elif not above and (heading := _HEADING.fullmatch(without_marks(line))):
            posts.append((number, heading, []))
            is_banner = False
        elif posts and not is_banner:
            posts[-1][2].append(line)
        above = "" if line == _RULE else line
    messages = []
    for number, heading, rows in posts:
        said = list(takewhile(lambda row: row not in _SECTIONS, rows))
        if len(said) < len(rows):
            speech.drop("attachments, embeds and reactions", number)
        if NOTICE.fullmatch(text := "\n".join(said).strip()):
            speech.drop(omissions.NOTICES, number)
        else:
            messages.append((SpeechPiece(heading["name"], text, number), heading["stamp"]))
    add_dated(speech, messages)
    if messages:
        speech.note_if_truncated(messages[-1][0].text)
