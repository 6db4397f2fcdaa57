"""Recognising and reading a chat log: plain text in which a line starts with its speaker, perhaps after a time."""

from __future__ import annotations

import re
from collections import Counter
from itertools import groupby, pairwise

from pybrain.readers.detect import Sample
from pybrain.readers.transcripts import omissions
from pybrain.readers.transcripts.chat_lines import BANNER, NOTICE, ChatLine, is_dated, parse_lines, speaker_labels
from pybrain.readers.transcripts.labels import (
    Label,
    are_levels,
)
from pybrain.readers.transcripts.speech import Speech, SpeechPiece, is_finished, is_sound, without_colours
from pybrain.readers.transcripts.stamps import without_marks

_PERIOD = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|morning|afternoon|evening|night", re.IGNORECASE
)
_KEY = re.compile(r"(?:\w+[ _])?(?:name|id|type|status|description|address|email|version|value)", re.IGNORECASE)
_TALK = re.compile(r"\b(?:i|me|my|we|you|your|hi|hey|hello|ok|okay|yeah|thanks|lol)\b", re.IGNORECASE)
_LONGEST_VALUE = 24
_MANY_TURNS = 6
_MOST_LINES_PER_TURN = 8


def read_chat_log(speech: Speech) -> None:
    rows, known = parse_lines(speech.lines(), speech.options.speakers)
    turns: list[tuple[SpeechPiece, str | None, list[str]]] = []
    for row, label in zip(rows, speaker_labels(rows, known), strict=True):
        if label:
            turns.append((SpeechPiece(without_marks(label.name), "", row.number), row.stamp, [label.rest]))
            if not row.stamp and (note := known.doubt(label, speaks=True)):
                speech.count(note, row.number)
        elif row.is_quoted and turns:
            turns[-1][2].append(row.text)
        elif BANNER.match(row.text) or (row.stamp and NOTICE.match(row.text)):
            speech.drop("banners and notices", row.number)
        elif is_sound(row.text):
            speech.drop(omissions.SOUNDS, row.number)
        elif not turns and not speech.is_track:
            speech.drop(omissions.PREAMBLE, row.number)
        else:
            if not turns or is_dated(row) or (row.stamp and not turns[-1][0].speaker):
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


def is_chat_log(sample: Sample) -> bool:
    """A transcript that is in no other format is a chat log."""
    return sample.expects_speech or looks_like_chat_log(sample)


def looks_like_chat_log(sample: Sample) -> bool:
    """Whether speakers take turns in most of the text. A story may quote a few lines in the same way."""
    if sample.is_json or sample.has_known_header:
        return False
    rows, known = parse_lines(enumerate(map(without_colours, sample.lines)), None)
    said = [
        (row, label)
        for row, label in zip(rows, speaker_labels(rows, known), strict=True)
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
    share = 0.5 if is_dated(said[0][0]) else 0.8  # A chat program's export has notices in words of its own.
    if sum(bool(label and (row.stamp or label.is_marked)) for row, label in said) > share * len(said):
        return True  # In a busy channel, most speakers never return.
    returning = [count for count in turns.values() if count > 1]
    if sum(returning) * 2 < turns.total():
        # Speakers who never return may be the keys of a form, unless they speak in sentences.
        is_talk = sum(is_finished(row.text) for row, _ in said) * 2 >= len(said)
        return is_talk and starts_with_speaker and not _count_narration(said)
    if len(returning) > 1 and starts_with_speaker and turns.total() >= _MANY_TURNS:
        return _count_narration(said) < 2 * len(names) and len(said) < _MOST_LINES_PER_TURN * len(names)
    return _count_narration(said) * 2 < len(names) and len(said) < _MOST_LINES_PER_TURN * len(names)


def _is_no_speech(text: str) -> bool:
    return bool(BANNER.match(text) or is_sound(text) or NOTICE.match(text))


def _is_data(said: list[tuple[ChatLine, Label | None]]) -> bool:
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


def _count_narration(said: list[tuple[ChatLine, Label | None]]) -> int:
    """How many lines have no speaker, and neither continue a sentence nor stand under a bare name."""
    opens = not said[0][1] and is_finished(said[0][0].text)
    return opens + sum(not label and is_finished(above.text) for (above, _), (_, label) in pairwise(said))
