"""The lines of a chat log, each split into its time, its speaker's label and its words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from pybrain.readers.dates import AM_PM, NUMERIC_DATE, UTC_OFFSET, ZONE_NAME
from pybrain.readers.transcripts.labels import (
    Label,
    SpeakerLabels,
    could_be_name,
    is_plain_name,
    split_label,
)
from pybrain.readers.transcripts.speech import is_finished, is_sound
from pybrain.readers.transcripts.stamps import DIRECTION_MARKS

_CLOCK = rf"\d{{1,3}}:\d\d(?::\d\d)?(?:[.,]\d{{1,9}})?(?:{AM_PM})?"
_STAMP = re.compile(
    rf"""(?: \[(?P<enclosed>(?=[^\[\]]{{0,60}}?\d:\d\d)[^\[\]]{{1,80}}+)\]
           | \((?P<round>{_CLOCK})\)
           | (?P<bare> {NUMERIC_DATE},?[ T]{_CLOCK}\ (?:{ZONE_NAME})
                     | (?:{NUMERIC_DATE},?[ T])?{_CLOCK}(?:{UTC_OFFSET}|\ -->\ {_CLOCK})? )(?=\s)
         )\s*+(?:[-–|]\s++)?""",
    re.VERBOSE,
)
_FULL_CLOCK = re.compile(r"\d{1,3}:\d\d:\d\d")
BANNER = re.compile(r"#|---|===|\*\*\*|-!-|-->|<--|```$")
NOTICE = re.compile(
    r"""(?:\*\s)?\S++(?:\s\S++){0,3}?\s
        (?:has\s(?:joined|left|quit)|(?:joined|left)(?:\sthe\s(?:chat|room|channel|group|game|meeting)|\s\#|\.?$)
          |is\snow\sknown\sas|sets\smode|changed\sthe\s(?:topic|subject))
      | \*\s(?:Joins|Parts|Quits): | Messages\sand\scalls\sare\send-to-end""",
    re.VERBOSE,
)
_NICK = re.compile(r"<[ @+%~&]?([^\s<>/][^<>]{0,40}+)>(?:\s|$)")
_ACTION = re.compile(r"\* ([^\s:]{1,40}+) ")
_ADDRESSED = re.compile(r"From\s{1,3}([^:]{1,60}?)(?:\s{1,3}[Tt]o\s[^:]{1,80}+)?\s?:")
# A name and a time, with the words on the lines below: Otter and Teams, Rev, and Zoom's saved captions.
_HEADING = re.compile(rf"\[?(?P<name>[^\[\]:]{{1,60}}?)\]?\s{{1,8}}[(\[]?(?P<stamp>{_CLOCK})(?:[)\]]:?|$)")


class ChatLine(Struct, gc=False):
    """A line that is not blank. `text` is what follows its time."""

    number: int
    indent: int
    whole: str
    stamp: str | None
    text: str
    label: Label | None
    is_quoted: bool = False
    """Whether it is certainly inside a message, however much it looks like a banner or a sound."""


def parse_lines(
    lines: Iterable[tuple[int, str]], speakers: Mapping[str, str] | None
) -> tuple[list[ChatLine], SpeakerLabels]:
    rows = [_parse_line(number, line, speakers) for number, line in lines if line.strip().strip(DIRECTION_MARKS)]
    _read_headings(rows)
    _quote_code(rows)
    _quote_undated(rows, speakers or {})
    return rows, SpeakerLabels((row.label for row in rows if row.label), speakers)


def _quote_code(rows: list[ChatLine]) -> None:
    """Mark the code that a speaker has fenced. One who also speaks outside it shows that a fence was left open."""
    first = next((index for index, row in enumerate(rows) if row.label), len(rows))
    fences = [index for index in range(first, len(rows)) if rows[index].text.count("```") % 2]
    code = {index for start, end in zip(fences[::2], fences[1::2], strict=False) for index in range(start + 1, end)}
    outside = {row.label.name for index, row in enumerate(rows) if row.label and index not in code}
    for row in (rows[index] for index in code):
        if not row.label or not (row.stamp or row.label.name in outside):
            row.stamp, row.text, row.label, row.is_quoted = None, row.whole, None, True


def _quote_undated(rows: list[ChatLine], speakers: Mapping[str, str]) -> None:
    """A chat program dates every message, so a line without a date was typed or pasted into the one above."""
    labelled = [row for row in rows if row.label]
    if sum(map(is_dated, labelled)) * 2 > len(labelled):
        for row in rows:
            if not (row.stamp or row.text.startswith(("---", "===")) or (row.label and row.label.name in speakers)):
                row.label, row.is_quoted = None, True


def is_dated(row: ChatLine) -> bool:
    return bool(row.stamp and re.match(NUMERIC_DATE, row.stamp))


def _parse_line(number: int, line: str, speakers: Mapping[str, str] | None) -> ChatLine:
    whole = text = line.strip().lstrip(DIRECTION_MARKS)
    indent, stamp = len(line) - len(line.lstrip()), None
    if found := _STAMP.match(whole):
        stamp, text = found["enclosed"] or found["round"] or found["bare"], whole[found.end() :].lstrip(DIRECTION_MARKS)
    label = _label(text, speakers, is_timed=bool(stamp))
    # A wrapped line may start with "10:30 tomorrow".
    if found and not label and _may_be_words(found, text):
        stamp, text = None, whole
    return ChatLine(number, indent, whole, stamp, text, label)


def _may_be_words(stamp: re.Match[str], rest: str) -> bool:
    """Whether a time is short and has no brackets, and no notice or action follows it."""
    if not stamp["bare"] or len(stamp["bare"]) > len("10:30 a. m."):
        return False
    return not (_FULL_CLOCK.match(stamp[0]) or BANNER.match(rest) or NOTICE.match(rest) or _ACTION.match(rest))


def _label(text: str, speakers: Mapping[str, str] | None, *, is_timed: bool) -> Label | None:
    if BANNER.match(text):
        return None
    if marked := _NICK.match(text) or (_ADDRESSED.match(text) if is_timed else None):
        return Label(marked[1].strip(), text[marked.end() :], is_marked=True) if marked[1].strip() else None
    if is_timed and (action := _ACTION.match(text)) and not NOTICE.match(text):
        return Label(action[1], text[2:], is_marked=True)
    return split_label(text, speakers)


def _read_headings(rows: list[ChatLine]) -> None:
    """Label the lines that are a name and a time, in a file that gives its speakers that way."""
    headings = []
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        if row.stamp and not row.label:
            name, stamp, rest = row.text.removesuffix(" (pinned)"), row.stamp, ""
            is_heading = below is not None and not below.stamp and len(name) <= 60 and not is_finished(name)
        elif not row.stamp and (found := _HEADING.match(row.whole)):
            name, stamp, rest = found["name"].strip(), found["stamp"], row.whole[found.end() :]
            is_heading = True
        else:
            continue
        if (
            is_heading
            and (name[:1].isalpha() or (name and is_dated(row)))
            and could_be_name(name)
            and not BANNER.match(name)
        ):
            headings.append((row, stamp, Label(name, rest, is_marked=True)))
    lines = {row.number for row, _, _ in headings}
    others = sum(bool(row.label and could_be_name(row.label.name)) for row in rows if row.number not in lines)
    names = [label.name for _, _, label in headings]
    has_words = len(headings) < len(rows) or any(label.rest for _, _, label in headings)
    if (
        has_words
        and len(headings) > max(others, 1)
        and (len(set(names)) < len(names) or all(map(is_plain_name, names)))
    ):
        for row, stamp, label in headings:
            row.stamp, row.label = stamp, label


def speaker_labels(rows: list[ChatLine], known: SpeakerLabels) -> Iterable[Label | None]:
    """For each row its label, if that starts a speaker's turn."""
    labelled = [row for row in rows if row.label and known.speaks(row.label, is_timed=bool(row.stamp))]
    timed = [row.label.name for row in labelled if row.stamp and row.label]
    # Where turns have times, a line without one is more of the message above, whatever it starts with.
    timed_names = set(timed) if len(timed) * 2 > len(labelled) else None
    indent, before = None, "."
    for row in rows:
        label = row.label
        if label and not row.stamp and not known.is_mapped(label.name):
            is_indented = indent is not None and row.indent > indent and not known.knows(label.name)
            if is_indented or (timed_names is not None and label.name not in timed_names):
                label = None
        if label and not known.speaks(label, in_sentence=not is_finished(before), is_timed=bool(row.stamp)):
            label = None
        if label:
            indent = row.indent
        if label or not (BANNER.match(row.text) or is_sound(row.text)):
            before = row.text if indent is not None else "."
        yield label
