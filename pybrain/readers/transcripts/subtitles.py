"""Who speaks in the cues of WebVTT and SubRip: by a `<v>` tag, or by a name before a colon."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct

from pybrain.readers.transcripts.cues import TAG, Cue, read_cues
from pybrain.readers.transcripts.labels import Label, SpeakerLabels, is_plain_name, split_label
from pybrain.readers.transcripts.speech import Speech, SpeechPiece, is_finished, is_sound

_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?(?:\s([^<>]*+))?>")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_REFERENCE = re.compile(r"&(?:\w{2,32}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_CHANGE = re.compile(r"(?:>>++|[-–—])\s*+")


class _CueRow(Struct, gc=False):
    """One row of a cue's text, or the part of it that one voice has."""

    cue: Cue
    text: str
    voice: str | None
    is_first: bool
    label: Label | None


def read_subtitles(speech: Speech, *, has_entities: bool = False) -> None:
    rows = [row for cue in read_cues(speech) for row in _rows(cue, has_entities, speech.options.speakers)]
    known = SpeakerLabels((row.label for row in rows if row.label and row.is_first), speech.options.speakers)
    leaders = {row.label.name for row in rows if row.label and row.is_first}
    has_labels = _has_labels(rows, known, speech.is_track)
    pieces: list[tuple[SpeechPiece, list[str]]] = []
    before = "."
    for row in rows:
        speaker, text, in_sentence = row.voice, row.text, not is_finished(before) and not is_sound(before)
        if row.label and has_labels:
            if row.is_first:
                speaks = known.speaks(row.label, in_sentence=in_sentence)
            else:
                speaks = known.speaks(row.label) and (
                    bool(_CHANGE.match(text))
                    or (known.knows(row.label.name) and not in_sentence)
                    or (row.label.name.isupper() and row.label.name in leaders)
                )
            if speaks:
                speaker, text = row.label.name, row.label.rest
            # The start of a wrapped row, or of a sentence's second half, seldom looks like a name but by chance.
            looks_named = row.is_first and (speaks or is_plain_name(row.label.name))
            is_notable = not in_sentence or looks_named or row.label.name in leaders
            if is_notable and (note := known.doubt(row.label, speaks=speaks)):
                speech.count(note, row.cue.line)
        if has_labels and not (row.is_first or speaker) and _CHANGE.match(text):
            speech.count("marked as another speaker's, but unnamed, and given to the one before", row.cue.line)
        if row.is_first or speaker != row.voice:
            pieces.append((SpeechPiece(speaker, "", row.cue.line, row.cue.start, row.cue.end), []))
        pieces[-1][1].append(text)
        before = text.strip() or before
    for piece, texts in pieces:
        piece.text = " ".join(texts)
        speech.add(piece)
    if rows and not "".join(rows[-1].cue.rows).endswith("</v>"):
        speech.note_if_truncated(rows[-1].text)


def _rows(cue: Cue, has_entities: bool, speakers: Mapping[str, str] | None) -> Iterator[_CueRow]:
    before, *voiced = _VOICE.split("\n".join(cue.rows))
    parts: list[tuple[str | None, str]] = list(zip(voiced[::2], voiced[1::2], strict=True))
    if not parts or _plain(before, has_entities).strip("-–— \n"):
        parts.insert(0, (None, before))
    for voice, text in parts:
        name = _plain(voice or "", has_entities).strip() or None
        for index, row in enumerate(_plain(text, has_entities).strip().split("\n")):
            row = row.strip()
            change = _CHANGE.match(row)
            label = None if name else split_label(row[change.end() :] if change else row, speakers)
            yield _CueRow(cue, row, name, index == 0, label)


def _plain(text: str, has_entities: bool) -> str:
    if "<" in text or "{" in text:
        text = TAG.sub("", _BREAK.sub("\n", text))
    if has_entities and "&" in text:
        from html import unescape

        # On its own, `unescape` would also take the "&copy" of a URL's "&copy=1".
        text = _REFERENCE.sub(lambda reference: unescape(reference[0]), text)
    return text


def _has_labels(rows: list[_CueRow], known: SpeakerLabels, is_track: bool) -> bool:
    """Whether cues name their speakers, or merely have a colon here and there."""
    starts = [row for row in rows if row.is_first and row.text and not is_sound(row.text)]
    names = [row.voice or (row.label.name if row.label and known.speaks(row.label) else None) for row in starts]
    counts = Counter(filter(None, names))
    if sum(map(known.knows, counts)) > 1 or counts.total() * 2 > len(starts):
        return True
    if is_track or not counts:
        return False
    return bool(names[0]) or (len(counts) > 1 and counts.total() * 5 >= len(starts))
