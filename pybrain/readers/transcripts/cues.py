"""The cues of WebVTT and SubRip.

No library is used: those for Python lose `<v>` speakers, misread the unpadded times of Teams, or pass over a damaged
cue without a word, and none gives a cue's line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import TypeAlias

from msgspec import Struct

from pybrain.errors import InputError
from pybrain.readers.detect import Sample
from pybrain.readers.rows import quoted
from pybrain.readers.transcripts.speech import Speech

_TIME = r"(?:(\d{1,6}):)?(\d{1,4}):(\d\d?)(?:[.,](\d{1,9}))?"
_CUE_TIMES = re.compile(rf"\s*+{_TIME}\s*+-->\s*+{_TIME}(?:\s|$)")
_INTENDED_TIMES = re.compile(
    r"-?\d++:[\d:.,]*+\s*+[-–—]{1,3} ?>(?:\s*+(?:-?\d++:|$))|\S{1,20}\s*+-->\s*+-?\d++:\d++[:.,]"
)
"""A line that is meant to be a cue's times, whether or not it can be read."""
_CUT_TIMES = re.compile(r"\d[\d:.,]*+(?: ?-{1,2}(?:> ?[\d:.,]*+)?)?")
_CUE_SETTINGS = re.compile(r"(?:\s+(?:[a-z]{1,10}|[XY][12]):\S{1,20}+)+$")
_WEBVTT = re.compile(r"\s*+WEBVTT(?:\s|$)")
_IDENTIFIER = re.compile(r"\d++|[0-9a-f]{8}-[-/0-9a-f]*+")
_HEX = re.compile(r"[0-9a-f]++")
_REMARK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
TAG = re.compile(
    r"</?(?:(?:font|lang|span|c)\b[^<>]*+|(?:[biusv]|em|strong|ruby|rt)(?:\.[\w.-]*+)?|\d++:[\d:.]*+)>|\{\\[^{}]*+\}",
    re.IGNORECASE,
)
_WORD_TIME = re.compile(r"<\d[\d:.]*+><c")
_HIGHLIGHTING = re.compile(r"</?u>|\s")
_WIDE = r"[\u3001-\u30ff\u3400-\u9fff\uff01-\uff9f]"
_WIDE_GAP = re.compile(rf"(?<={_WIDE}) | (?={_WIDE})")
_ROLLING_GAP = 100

_NumberedLine: TypeAlias = tuple[int, str]


class Cue(Struct, gc=False):
    line: int
    start: int
    end: int
    rows: list[str]


def is_webvtt(sample: Sample) -> bool:
    return bool(_WEBVTT.match(sample.text.head)) or "," not in (_first_cue_times(sample) or ",")


def is_subrip(sample: Sample) -> bool:
    return "," in _first_cue_times(sample)


def _first_cue_times(sample: Sample) -> str:
    """Times with words after them, other than a cue's settings, start a line of a log instead."""
    lines = (_CUE_SETTINGS.sub("", line.strip()[:200]) for line in sample.lines if "-->" in line)
    return next(filter(_CUE_TIMES.fullmatch, lines), "")


def read_cues(speech: Speech) -> list[Cue]:
    """The file's cues, without the text that is only shown again."""
    cues = list(_without_highlights(_all_cues(speech), speech))
    _drop_rolled_rows(cues, speech)
    return cues


def _all_cues(speech: Speech) -> list[Cue]:
    """Each cue, with the number of the line that has its times."""
    cues: list[Cue] = []
    block: list[_NumberedLine] = []
    for following in _blocks(speech):
        _read_block(block, cues, speech)
        block = following
    if block and _is_start_of_cue(block, speech):
        raise _truncated(speech, block[-1][0])
    _read_block(block, cues, speech)
    if cues and block[-1][0] == speech.text.unended_line and block[0][0] <= cues[-1].line and _is_cut(cues):
        raise _truncated(speech, block[-1][0])
    return cues


def _blocks(speech: Speech) -> Iterator[list[_NumberedLine]]:
    """The runs of lines between blank ones. A second line of times starts a block too, as does its cue's number."""
    block: list[_NumberedLine] = []
    has_times = False
    for number, text in speech.lines():
        text = text.strip()
        is_times = bool(">" in text and _INTENDED_TIMES.match(text))
        if block and (not text or (is_times and has_times)):
            numbered = [block.pop()] if text and _IDENTIFIER.fullmatch(block[-1][1]) else []
            yield block
            block, has_times = numbered, False
        if text:
            block.append((number, text))
            has_times = has_times or is_times
    if block:
        yield block


def _read_block(block: list[_NumberedLine], cues: list[Cue], speech: Speech) -> None:
    texts = [text for _, text in block]
    for index, (number, text) in enumerate(block):
        if timing := _CUE_TIMES.match(text):
            fields = timing.groups("0")
            cues.append(Cue(number, _millis(*fields[:4]), _millis(*fields[4:]), texts[index + 1 :]))
            return
        if _INTENDED_TIMES.match(text) and not texts[0].startswith("NOTE"):
            speech.findings.bad_row(number, f"the cue's times cannot be read: {quoted(text)}", " ".join(texts))
            return
    if not block or _REMARK.match(texts[0]) or (len(block) == 1 and _IDENTIFIER.fullmatch(texts[0])):
        return
    if cues and not cues[-1].rows:
        cues[-1].rows = texts  # YouTube starts a cue's text with a row of one space.
    else:
        speech.skip(block[0][0], "this text is in no cue", " ".join(texts))


def _is_start_of_cue(block: list[_NumberedLine], speech: Speech) -> bool:
    """Whether a block is a cue's identifier, or its times as far as they go, and no more."""
    number, last = block[-1]
    if len(block) == 1 and (
        _IDENTIFIER.fullmatch(last) or (number == speech.text.unended_line and _HEX.fullmatch(last))
    ):
        return True
    return len(block) <= 2 and bool(_CUT_TIMES.fullmatch(last)) and not any(_CUE_TIMES.match(text) for _, text in block)


def _is_cut(cues: list[Cue]) -> bool:
    """Whether the last cue, which has no line end, lacks its text or the rest of its tags."""
    text = " ".join(cues[-1].rows)
    closes_voices = len(cues) > 1 and all("</v>" in "".join(cue.rows) for cue in cues[:-1])
    in_tag = re.fullmatch(r"<(?:/\w*+|v(?:[ .][^>]*+)?)?", text[text.rfind("<") :])
    return not text or bool(in_tag) or (closes_voices and "<v" in text and "</v>" not in text)


def _truncated(speech: Speech, line: int) -> InputError:
    return InputError("the last cue is incomplete: the file is truncated", speech.text.name, line)


def _millis(hours: str, minutes: str, seconds: str, millis: str) -> int:
    """Teams writes 80 milliseconds as `.80`."""
    return ((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * 1000 + int(millis[:3])


def _without_highlights(cues: list[Cue], speech: Speech) -> Iterator[Cue]:
    """Whisper can write a cue again for each of its words, with that word underlined.

    WhisperX then puts spaces between the words of Japanese and Chinese, though not in a copy without an underline.
    """
    for _, run in groupby(cues, lambda cue: _HIGHLIGHTING.sub("", "".join(cue.rows))):
        copies = list(run)
        seen: set[tuple[str, ...]] = set()
        kept: list[Cue] = []
        is_highlighted = len(copies) > 1 and any("<u>" in row for cue in copies for row in cue.rows)
        for cue in copies:
            # The same word underlined once more starts the same sentence, said again.
            if not is_highlighted or not kept or tuple(cue.rows) in seen:
                kept.append(cue)
                seen.clear()
            else:
                kept[-1].end = cue.end
                speech.drop("repeats that highlight a word", cue.line)
            if is_highlighted and "<u>" in "".join(cue.rows):
                seen.add(tuple(cue.rows))
        for cue in kept if is_highlighted else ():
            cue.rows = [_WIDE_GAP.sub("", row.replace("<u>", "").replace("</u>", "")) for row in cue.rows]
        yield from kept


def _drop_rolled_rows(cues: list[Cue], speech: Speech) -> None:
    """Rolling captions show each row again while the next one is being spoken."""
    repeats, plain = [], ([TAG.sub("", row).strip() for row in cue.rows] for cue in cues)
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
