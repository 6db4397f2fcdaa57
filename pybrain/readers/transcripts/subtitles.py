"""WebVTT and SubRip.

No library is used: those for Python lose `<v>` speakers, misread the unpadded times of Teams, or pass over a damaged
cue without a word, and none gives a cue's line.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from msgspec import Struct

from pybrain.errors import InputError
from pybrain.readers.transcripts.labels import Cast, Label, doubt, split_label
from pybrain.readers.transcripts.speech import Piece, Speech, is_finished, is_sound

_TIME = r"(?:(\d{1,6}):)?(\d{1,4}):(\d\d?)(?:[.,](\d{1,9}))?"
TIMING = re.compile(rf"\s*+{_TIME}\s*+-->\s*+{_TIME}(?:\s|$)")
_DAMAGED_TIMING = re.compile(r"\s*+-?\d++:[\d:.,]*+\s*+[-–—]{1,3} ?>|.{0,30}-->\s*+-?\d++:\d")
_CUT_TIMING = re.compile(r"\d[\d:.,]*+(?: ?-{1,2}(?:> ?[\d:.,]*+)?)?")
_IDENTIFIER = re.compile(r"\d++|[0-9a-f]{8}-[-/0-9a-f]*+")
_REMARK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?(?:\s([^<>]*+))?>")
_TAG = re.compile(r"</?(?:(?:font|lang|span|c)\b[^<>]*+|[a-z][\w.-]*+/?|\d[\d:.]*+)>|\{\\[^{}]*+\}", re.IGNORECASE)
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_REFERENCE = re.compile(r"&(?:\w{2,32}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_WORD_TIME = re.compile(r"<\d[\d:.]*+><c")
_CHANGE = re.compile(r"(?:>>++|[-–—])\s*+")
_ROLLING_GAP = 100


class _Cue(Struct, gc=False):
    line: int
    start: int
    end: int
    rows: list[str]


class _Row(Struct, gc=False):
    """One row of a cue's text, or the part of it that one voice has."""

    cue: _Cue
    text: str
    voice: str | None
    is_first: bool
    label: Label | None


def read_subtitles(speech: Speech, *, is_webvtt: bool) -> None:
    cues = list(_cues(speech))
    _drop_rolled_rows(cues, speech)
    rows = [row for cue in cues for row in _rows(cue, is_webvtt)]
    cast = Cast((row.label for row in rows if row.label and row.is_first), speech.options.speakers)
    has_labels = _has_labels(rows, cast, speech.is_track)
    pieces: list[tuple[Piece, list[str]]] = []
    before = "."
    for row in rows:
        speaker, text, in_sentence = row.voice, row.text, not is_finished(before) and not is_sound(before)
        if row.label and has_labels:
            if row.is_first:
                speaks = cast.speaks(row.label, in_sentence=in_sentence)
            else:
                speaks = cast.speaks(row.label) and (
                    bool(_CHANGE.match(text)) or (cast.knows(row.label.name) and not in_sentence)
                )
            if speaks:
                speaker, text = row.label.name, row.label.rest
            elif not in_sentence and (note := doubt(row.label)):
                speech.count(note, row.cue.line)
        if row.is_first or speaker != row.voice:
            pieces.append((Piece(speaker, "", row.cue.line, row.cue.start, row.cue.end), []))
        pieces[-1][1].append(text)
        before = text.strip() or before
    for piece, texts in pieces:
        piece.text = " ".join(texts)
        speech.add(piece)
    speech.doubt_the_end()


def _cues(speech: Speech) -> Iterator[_Cue]:
    """Each cue, with the number of the line that has its times."""
    cue: _Cue | None = None
    earlier: _Cue | None = None
    block: list[tuple[int, str]] = []
    held: tuple[int, str] | None = None
    for is_blank, lines in groupby(speech.lines(), lambda line: not line[1].strip()):
        if is_blank:
            continue
        block, held = list(lines), None
        if not any("-->" in text and TIMING.match(text) for _, text in block):
            held = _without_times(block, cue, speech)
            continue
        current = None
        for number, text in block:
            if timing := TIMING.match(text):
                if current and current.rows and _IDENTIFIER.fullmatch(current.rows[-1].strip()):
                    current.rows.pop()  # No blank line came before this cue's number.
                if cue:
                    yield cue
                fields = timing.groups("0")
                earlier, cue = cue, _Cue(number, _millis(*fields[:4]), _millis(*fields[4:]), [])
                current = cue
            elif current:
                current.rows.append(text)
    if held or (cue and block[-1][0] == speech.unended_line and _is_cut(cue, earlier)):
        raise _truncated(speech, block[-1][0])
    if cue:
        yield cue


def _without_times(block: list[tuple[int, str]], cue: _Cue | None, speech: Speech) -> tuple[int, str] | None:
    """Deal with a block that is not a cue. Gives it back if it is the start of one, which must not end the file."""
    texts = [text.strip() for _, text in block]
    number = block[0][0]
    if _REMARK.match(texts[0]):
        return None
    is_last = block[-1][0] == speech.unended_line
    if len(texts) <= 2 and (_IDENTIFIER.fullmatch(texts[0]) or is_last) and _CUT_TIMING.fullmatch(texts[-1]):
        if len(texts) == 1 or is_last:
            return block[-1]
    elif len(texts) == 1 and (_IDENTIFIER.fullmatch(texts[0]) or (is_last and re.fullmatch("[0-9a-f]+", texts[0]))):
        return block[0]
    damaged = next((line for line in block[:2] if _DAMAGED_TIMING.match(line[1])), None)
    if damaged:
        speech.findings.bad_row(damaged[0], f"the cue's times cannot be read: {damaged[1][:60]!r}", " ".join(texts))
    elif cue and not cue.rows:
        cue.rows = texts  # YouTube starts a cue's text with a row of one space.
    else:
        speech.skip(number, "this text is in no cue", " ".join(texts))
    return None


def _is_cut(cue: _Cue, earlier: _Cue | None) -> bool:
    """Whether a cue that ends the file, without a line end, lacks its text or the rest of its tags."""
    text = " ".join(cue.rows)
    closes_voices = earlier is not None and "</v>" in "".join(earlier.rows)
    in_tag = re.fullmatch(r"<(?:/\w*+|v(?:[ .][^>]*+)?)?", text[text.rfind("<") :])
    return not text or bool(in_tag) or (closes_voices and "<v" in text and "</v>" not in text)


def _truncated(speech: Speech, line: int) -> InputError:
    return InputError("the last cue is incomplete: the file is truncated", speech.text.name, line)


def _millis(hours: str, minutes: str, seconds: str, millis: str) -> int:
    """Teams writes 80 milliseconds as `.80`."""
    return ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(millis[:3])


def _drop_rolled_rows(cues: list[_Cue], speech: Speech) -> None:
    """Rolling captions show each row again while the next one is being spoken."""
    repeats, plain = [], ([_TAG.sub("", row).strip() for row in cue.rows] for cue in cues)
    for (earlier, above), (cue, rows) in pairwise(zip(cues, plain, strict=True)):
        if cue.start - earlier.end <= _ROLLING_GAP:
            size = next((size for size in (3, 2, 1) if len(rows) >= size and above[-size:] == rows[:size]), 0)
            if size:
                repeats.append((cue, size))
    scrolled = sum(len(cue.rows) > size for cue, size in repeats)
    times_words = any(_WORD_TIME.search(row) for cue in cues[:20] for row in cue.rows)
    if scrolled and (times_words or (scrolled > 1 and len(repeats) * 2 >= len(cues))):
        for cue, size in repeats:
            del cue.rows[:size]
            speech.drop("repeats in rolling captions", cue.line)
        emptied = {cue.line for cue, _ in repeats if not cue.rows}
        cues[:] = [cue for cue in cues if cue.line not in emptied]


def _rows(cue: _Cue, is_webvtt: bool) -> Iterator[_Row]:
    before, *voiced = _VOICE.split("\n".join(cue.rows))
    parts: list[tuple[str | None, str]] = list(zip(voiced[::2], voiced[1::2], strict=True))
    if not parts or _plain(before, is_webvtt).strip("-–— \n"):
        parts.insert(0, (None, before))
    for voice, text in parts:
        name = _plain(voice or "", is_webvtt).strip() or None
        for index, row in enumerate(_plain(text, is_webvtt).strip().split("\n")):
            row = row.strip()
            change = _CHANGE.match(row)
            label = None if name else split_label(row[change.end() :] if change else row)
            yield _Row(cue, row, name, index == 0, label)


def _plain(text: str, is_webvtt: bool) -> str:
    if "<" in text or "{" in text:
        text = _TAG.sub("", _BREAK.sub("\n", text))
    if is_webvtt and "&" in text:
        from html import unescape

        # On its own, `unescape` would also take the "&copy" of a URL's "&copy=1".
        text = _REFERENCE.sub(lambda reference: unescape(reference[0]), text)
    return text


def _has_labels(rows: list[_Row], cast: Cast, is_track: bool) -> bool:
    """Whether cues name their speakers, or merely have a colon here and there."""
    starts = [row for row in rows if row.is_first and row.text and not is_sound(row.text)]
    names = [row.voice or (row.label.name if row.label and cast.speaks(row.label) else None) for row in starts]
    counts = Counter(filter(None, names))
    if sum(map(cast.knows, counts)) > 1 or counts.total() * 2 > len(starts):
        return True
    return not is_track and bool(counts) and (bool(names[0]) or counts.total() * 5 >= len(starts) > 0 < len(counts) - 1)
