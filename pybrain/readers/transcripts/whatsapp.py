"""WhatsApp's "Export chat", in any locale. Its own words are translated, so they are known by their form."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from msgspec import Struct

from pybrain.readers.detect import Sample
from pybrain.readers.transcripts import omissions
from pybrain.readers.transcripts.labels import are_levels
from pybrain.readers.transcripts.speech import Speech, SpeechPiece, without_colours
from pybrain.readers.transcripts.stamps import STAMP, add_dated, without_marks

_SENDER = r"(?:(?:~\s?)?(?!<[^<>]{1,40}>\s|\*\s)(?P<name>\S.{0,100}?)\s?[:：](?:\s|$))?"
"""Any name, but not the start of a line of IRC."""
_IPHONE = re.compile(rf"\[(?P<stamp>{STAMP})\]\s{_SENDER}")
_ANDROID = re.compile(rf"(?P<stamp>{STAMP})\s[-–]\s{_SENDER}")
_OF_OTHER_PROGRAMS = re.compile(r"\s*(?:\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d|\[[-/.\d]+,? \d+:\d\d(?: ?[AP]M)?\])")
_FORM = re.compile(r"^(?=\D)|(?<=\d)[-/.:,]")
_COLON = re.compile("[:：]")
_QUOTE = re.compile('["“”„«»「」]')
_MESSAGES_PER_TITLE_LINE = 5
"""With fewer messages than this for each line above the first, the file may be a story that quotes them."""
_MARK = "\u200e"
"""An iPhone puts it before its own words, and before a line that has an attachment."""
_MEDIA = re.compile(
    r"<(?![A-Za-z]+>)[^\W\da-z][^<>\d=]{2,60}>|[A-Z]{3}-\d{8}-WA\d+\.\w+ \(.*\)"
    r"|null|This message was deleted|You deleted this message"
)
_MESSAGE = "(?i:mess[ae]g|mensa|missatge|nachricht|bericht|meddela|wiadomo|mesaj|pesan|сообщени|повідомлення)"
_EDITED = re.compile(rf" (?:[\u200e\u200f]<[^<>]{{1,200}}>|<(?=[A-ZА-Я])(?=[^<>]{{0,40}}{_MESSAGE})[^<>]{{12,60}}>)$")
"""Without an iPhone's mark, only the word for a message tells it from an aside that somebody typed."""


class _ChatEntry(Struct):
    line: int
    stamp: str
    name: str | None
    rows: list[str]
    is_marked: bool


def is_whatsapp(sample: Sample) -> bool:
    """Whether most dated lines are somebody's, and little comes before them. Other logs look much alike."""
    lines = [without_colours(line) for line in sample.text.head_lines if line.strip()]
    entries = [entry for entry in _entries(enumerate(lines)) if entry.stamp]
    names = [entry.name for entry in entries if entry.name]
    if not names or (entries[0].line * _MESSAGES_PER_TITLE_LINE > len(names) and len(names) * 2 <= len(lines)):
        return False
    head = "\n".join(lines[entries[0].line :])
    is_unlike_iphone = head.lstrip().startswith("[") and len(names) < len(entries)
    if _MARK not in head and (is_unlike_iphone or _OF_OTHER_PROGRAMS.match(head)):
        return False
    is_evident = len(entries) > 1 and len(names) * 2 > len(entries)
    return (is_evident or "WhatsApp" in PurePath(sample.text.name).name) and not are_levels(names)


def read_whatsapp(speech: Speech) -> None:
    messages = []
    for entry in _entries(speech.lines()):
        text = "\n".join(entry.rows).strip()
        if not entry.stamp:
            speech.drop(omissions.PREAMBLE, entry.line)
            continue
        if not entry.name or text.startswith(_MARK):
            speech.drop("notices and attachments", entry.line)
            continue
        if _MEDIA.fullmatch(without_marks(entry.rows[0]).strip()):
            words = "\n".join(entry.rows[1:])
        else:
            words = text.partition(_MARK)[0] if entry.is_marked else _EDITED.sub("", text)
        if words != text:
            speech.drop("WhatsApp's words for an attachment, a deletion or an edit", entry.line)
        if words or not text:
            messages.append((SpeechPiece(entry.name, without_marks(words), entry.line), entry.stamp))
    add_dated(speech, messages)
    if messages:
        speech.note_if_truncated(messages[-1][0].text)


def _entries(lines: Iterable[tuple[int, str]]) -> Iterator[_ChatEntry]:
    """Each message or notice. The first shows how they start, and any other line was typed into the one above.

    An excerpt may open with a title or the end of a message. Each such line is an entry without a stamp.
    """
    entry: _ChatEntry | None = None
    for number, line in lines:
        plain = without_marks(line)
        if not entry:
            style = _IPHONE if plain.startswith("[") else _ANDROID
        found = style.match(plain)
        if found and (not entry or _starts_message(found, entry.stamp)):
            yield from [entry] if entry else ()
            # A notice may quote a group's name that has a colon in it.
            is_quoted = len(_QUOTE.findall(found["name"] or "")) % 2 and _QUOTE.search(plain, found.end())
            name = None if is_quoted else found["name"]
            words = _after_colons(line, found[0]) if name else ""
            entry = _ChatEntry(number, found["stamp"], name, [words], line.startswith(_MARK))
        elif entry:
            entry.rows.append(line)
        elif plain.strip():
            yield _ChatEntry(number, "", None, [line], False)
    yield from [entry] if entry else ()


def _starts_message(found: re.Match[str], stamp: str) -> bool:
    """People type dates too. One that is written unlike the last stamp needs a digit first and a name after it."""
    is_named = bool(found["name"]) and found["stamp"][0].isdigit()
    return is_named or _FORM.findall(found["stamp"]) == _FORM.findall(stamp)


def _after_colons(line: str, start: str) -> str:
    """What follows the `start` of a line, which was found without the marks that the words still need."""
    return _COLON.split(line, len(_COLON.findall(start)))[-1]
