"""Plain text in which a line starts with its speaker, perhaps after a time."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby, pairwise

from msgspec import Struct

from pybrain.readers.dates import AM_PM, NUMERIC_DATE, UTC_OFFSET
from pybrain.readers.detect import Sample
from pybrain.readers.transcripts.labels import (
    Label,
    SpeakerLabels,
    are_levels,
    could_be_name,
    is_plain_name,
    split_label,
)
from pybrain.readers.transcripts.speech import Speech, SpeechPiece, is_finished, is_sound, without_colours
from pybrain.readers.transcripts.stamps import DIRECTION_MARKS, without_marks

_CLOCK = rf"\d{{1,3}}:\d\d(?::\d\d)?(?:[.,]\d{{1,9}})?(?:{AM_PM})?"
_STAMP = re.compile(
    rf"""(?: \[(?P<enclosed>(?=[^\[\]]{{0,60}}?\d:\d\d)[^\[\]]{{1,80}}+)\]
           | \((?P<round>{_CLOCK})\)
           | (?P<bare>(?:{NUMERIC_DATE},?[ T])?{_CLOCK}(?:{UTC_OFFSET}|\ -->\ {_CLOCK})?)(?=\s)
         )\s*+(?:[-–|]\s++)?""",
    re.VERBOSE,
)
_FULL_CLOCK = re.compile(r"\d{1,3}:\d\d:\d\d")
_BANNER = re.compile(r"#|---|===|\*\*\*|-!-|-->|<--|```$")
_NOTICE = re.compile(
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
_PERIOD = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|morning|afternoon|evening|night", re.IGNORECASE
)
_KEY = re.compile(r"(?:\w+[ _])?(?:name|id|type|status|description|address|email|version|value)", re.IGNORECASE)
_TALK = re.compile(r"\b(?:i|me|my|we|you|your|hi|hey|hello|ok|okay|yeah|thanks|lol)\b", re.IGNORECASE)
_LONGEST_VALUE = 24
_MANY_TURNS = 6
_MOST_LINES_A_TURN = 8


class _ChatLine(Struct, gc=False):
    """A line that is not blank. `text` is what follows its time."""

    number: int
    indent: int
    whole: str
    stamp: str | None
    text: str
    label: Label | None
    is_quoted: bool = False
    """Whether it is certainly inside a message, however much it looks like a banner or a sound."""


def read_log(speech: Speech) -> None:
    rows, known = _parse(speech.lines(), speech.options.speakers)
    turns: list[tuple[SpeechPiece, str | None, list[str]]] = []
    for row, label in zip(rows, _speakers(rows, known), strict=True):
        if label:
            turns.append((SpeechPiece(without_marks(label.name), "", row.number), row.stamp, [label.rest]))
            if not row.stamp and (note := known.doubt(label, speaks=True)):
                speech.count(note, row.number)
        elif row.is_quoted and turns:
            turns[-1][2].append(row.text)
        elif _BANNER.match(row.text) or (row.stamp and _NOTICE.match(row.text)):
            speech.drop("banners and notices", row.number)
        elif is_sound(row.text):
            speech.drop("sounds, such as [music]", row.number)
        elif not turns and not speech.is_track:
            speech.drop("text before the first speaker", row.number)
        else:
            if not turns or _is_dated(row) or (row.stamp and not turns[-1][0].speaker):
                turns.append((SpeechPiece(None, "", row.number), row.stamp, []))
            elif row.label and (note := known.doubt(row.label, speaks=False)):
                speech.count(note, row.number)
            elif row.stamp:
                speech.count("with a time but no speaker, and read as more of the line before", row.number)
            elif not (row.indent or turns[-1][1] or speech.is_track) and is_finished(turns[-1][2][-1]):
                speech.count("without a speaker, and read as more of the line before", row.number)
            turns[-1][2].append(row.text)
    for piece, stamp, texts in turns:
        piece.text = " ".join(texts)
        speech.add(piece, stamp and stamp.partition("-->")[0])
    if rows:
        speech.note_if_truncated(rows[-1].text)


def is_log(sample: Sample) -> bool:
    """A transcript that is in no other format is a log."""
    return sample.expects_speech or looks_like_log(sample)


def looks_like_log(sample: Sample) -> bool:
    """Whether speakers take turns in most of the text. A story may quote a few lines in the same way."""
    if sample.is_json or sample.has_known_header:
        return False
    rows, known = _parse(enumerate(map(without_colours, sample.lines)), None)
    said = [
        (row, label)
        for row, label in zip(rows, _speakers(rows, known), strict=True)
        if label or not (row.indent or row.is_quoted or _is_no_speech(row.text))
    ]
    names = [label.name for _, label in said if label]
    turns = Counter(name for name, _ in groupby(names))
    if not names or all(map(_PERIOD.fullmatch, turns)) or _is_data(said):
        return False
    if rows[0].is_quoted and len(names) < _MANY_TURNS and len(rows) > 3 * len(names):
        return False  # A story that quotes a few dated messages.
    starts_with_speaker = said[0][1] is not None
    if all(bool(row.stamp) == bool(label) for row, label in said) and (
        starts_with_speaker or len(turns) < turns.total()
    ):
        return len(names) > 1
    if len(turns) < 2:
        return False
    share = 0.5 if _is_dated(said[0][0]) else 0.8  # A chat program's export has notices in words of its own.
    if sum(bool(label and (row.stamp or label.is_marked)) for row, label in said) > share * len(said):
        return True  # In a busy channel, most speakers never return.
    returning = [count for count in turns.values() if count > 1]
    if sum(returning) * 2 < turns.total():
        # Speakers who never return may be the keys of a form, unless they speak in sentences.
        is_talk = sum(is_finished(row.text) for row, _ in said) * 2 >= len(said)
        return is_talk and starts_with_speaker and not _narration(said)
    if len(returning) > 1 and starts_with_speaker and turns.total() >= _MANY_TURNS:
        return _narration(said) < 2 * len(names) and len(said) < _MOST_LINES_A_TURN * len(names)
    return _narration(said) * 2 < len(names) and len(said) < _MOST_LINES_A_TURN * len(names)


def _is_no_speech(text: str) -> bool:
    return bool(_BANNER.match(text) or is_sound(text) or _NOTICE.match(text))


def _is_data(said: list[tuple[_ChatLine, Label | None]]) -> bool:
    """Whether the labels are the levels of a program's log, or the keys of records."""
    labels = [label for _, label in said if label]
    if are_levels([label.name for label in labels]):
        return True
    if any(label and (row.stamp or label.is_marked) for row, label in said):
        return False
    has_keys = sum(bool(_KEY.fullmatch(label.name)) for label in labels) * 5 >= len(labels)
    texts = [label.rest if label else row.text for row, label in said]
    talk = sum(len(text.encode()) > _LONGEST_VALUE or is_finished(text) or bool(_TALK.search(text)) for text in texts)
    return has_keys or talk * 5 < len(texts)


def _narration(said: list[tuple[_ChatLine, Label | None]]) -> int:
    """The lines that have no speaker, and neither go on a sentence nor stand under a bare name."""
    opens = not said[0][1] and is_finished(said[0][0].text)
    return opens + sum(not label and is_finished(above.text) for (above, _), (_, label) in pairwise(said))


def _parse(
    lines: Iterable[tuple[int, str]], speakers: Mapping[str, str] | None
) -> tuple[list[_ChatLine], SpeakerLabels]:
    rows = [_row(number, line, speakers) for number, line in lines if line.strip().strip(DIRECTION_MARKS)]
    _read_headings(rows)
    _quote_code(rows)
    _quote_undated(rows, speakers or {})
    return rows, SpeakerLabels((row.label for row in rows if row.label), speakers)


def _quote_code(rows: list[_ChatLine]) -> None:
    """Mark the code that a speaker has fenced. One who also speaks outside it shows that a fence was left open."""
    first = next((index for index, row in enumerate(rows) if row.label), len(rows))
    fences = [index for index in range(first, len(rows)) if rows[index].text.count("```") % 2]
    code = {index for start, end in zip(fences[::2], fences[1::2], strict=False) for index in range(start + 1, end)}
    outside = {row.label.name for index, row in enumerate(rows) if row.label and index not in code}
    for row in (rows[index] for index in code):
        if not row.label or not (row.stamp or row.label.name in outside):
            row.stamp, row.text, row.label, row.is_quoted = None, row.whole, None, True


def _quote_undated(rows: list[_ChatLine], speakers: Mapping[str, str]) -> None:
    """A chat program dates every message, so a line without a date was typed or pasted into the one above."""
    labelled = [row for row in rows if row.label]
    if sum(map(_is_dated, labelled)) * 2 > len(labelled):
        for row in rows:
            if not (row.stamp or row.text.startswith(("---", "===")) or (row.label and row.label.name in speakers)):
                row.label, row.is_quoted = None, True


def _is_dated(row: _ChatLine) -> bool:
    return bool(row.stamp and re.match(NUMERIC_DATE, row.stamp))


def _row(number: int, line: str, speakers: Mapping[str, str] | None) -> _ChatLine:
    whole = text = line.strip().lstrip(DIRECTION_MARKS)
    indent, stamp = len(line) - len(line.lstrip()), None
    if found := _STAMP.match(whole):
        stamp, text = found["enclosed"] or found["round"] or found["bare"], whole[found.end() :].lstrip(DIRECTION_MARKS)
    label = _label(text, speakers, is_timed=bool(stamp))
    # A wrapped line may start with "10:30 tomorrow".
    if (
        found
        and found["bare"]
        and not label
        and len(found["bare"]) <= len("10:30 a. m.")
        and not _is_aside(found, text)
    ):
        stamp, text = None, whole
    return _ChatLine(number, indent, whole, stamp, text, label)


def _is_aside(stamp: re.Match[str], text: str) -> bool:
    return bool(_FULL_CLOCK.match(stamp[0]) or _BANNER.match(text) or _NOTICE.match(text) or _ACTION.match(text))


def _label(text: str, speakers: Mapping[str, str] | None, *, is_timed: bool) -> Label | None:
    if _BANNER.match(text):
        return None
    if marked := _NICK.match(text) or (_ADDRESSED.match(text) if is_timed else None):
        return Label(marked[1].strip(), text[marked.end() :], is_marked=True) if marked[1].strip() else None
    if is_timed and (action := _ACTION.match(text)) and not _NOTICE.match(text):
        return Label(action[1], text[2:], is_marked=True)
    return split_label(text, speakers)


def _read_headings(rows: list[_ChatLine]) -> None:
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
            and (name[:1].isalpha() or (name and _is_dated(row)))
            and could_be_name(name)
            and not _BANNER.match(name)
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


def _speakers(rows: list[_ChatLine], known: SpeakerLabels) -> Iterable[Label | None]:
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
        if label or not (_BANNER.match(row.text) or is_sound(row.text)):
            before = row.text if indent is not None else "."
        yield label
