"""From the pieces of one file, or of several tracks, to lines: named, in order, and joined where they were cut."""

from __future__ import annotations

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from pathlib import PurePath

from pybrain.errors import InputError
from pybrain.model.names import exact
from pybrain.model.times import to_micros
from pybrain.readers.transcripts.labels import without_aside
from pybrain.readers.transcripts.speech import Speech, SpeechPiece, is_finished
from pybrain.records import Entry, Line

UNKNOWN_SPEAKER = "Unknown"

_LONGEST_PAUSE = 2000
"""In milliseconds, between pieces that are joined."""
_LONGEST_LAG = 60_000
"""In milliseconds, by which a track's clock may go back."""
_LONGEST_JOIN = 1000
"""In characters. Automatic captions may run for an hour without a full stop."""
_ANONYMOUS = re.compile(r"(?:speaker|spk)[ _]?\w{1,3}", re.IGNORECASE)
_EXTENSIONS = re.compile(r"(?:\.(?:aac|flac|m4a|mp3|mp4|ogg|opus|wav))?(?:\.\w{2,6})?(?:\.gz)?$", re.IGNORECASE)


def turns(tracks: Sequence[Speech]) -> list[Entry]:
    """The lines of one file, or of tracks merged by time. Each file's findings get its notes.

    An entry's `source` is its track, or the name that an export has for its conversation.
    """
    for speech in tracks:
        speech.read_times()
    if not any(speech.pieces or speech.has_conversations for speech in tracks):
        raise _no_speech(tracks[0])
    _name_tracks([speech for speech in tracks if speech.is_track])
    for speech in tracks:
        _name_speakers(speech)
    entries = [
        Entry(
            record=Line(piece.speaker or UNKNOWN_SPEAKER, piece.text, time=piece.time),
            source=speech.text.name if speech.is_track else piece.conversation,
            line=piece.line,
            timing=piece.timing,
        )
        for speech, piece in _joined(_merged([speech for speech in tracks if speech.pieces]))
    ]
    for speech in tracks:
        speech.report()
    return entries


def _no_speech(speech: Speech) -> InputError:
    speech.report()
    hints = [*(row.cause for row in speech.findings.skipped[:1]), *speech.findings.notes]
    return InputError("; ".join(["no speakers were found, nor anything said", *hints]), speech.text.name)


def _name_tracks(tracks: list[Speech]) -> None:
    """A track without speakers is named by its file. So is one whose `SPEAKER_00` is also in another track."""
    labels = [{piece.speaker for piece in speech.pieces if piece.speaker} for speech in tracks]
    counts = Counter(label for own in labels for label in own)
    named: dict[str, str] = {}
    for speech, own in zip(tracks, labels, strict=True):
        shared = {label for label in own if counts[label] > 1 and _ANONYMOUS.fullmatch(label)}
        if (own and not shared) or not speech.pieces:
            continue
        path, file = speech.text.name, PurePath(speech.text.name).name
        mapped = (name for name in (path, file) if exact(name) in (speech.options.speakers or ()))
        name = next(mapped, _EXTENSIONS.sub("", file, count=1) or file)
        if named.setdefault(name, path) != path:
            raise InputError(f"this track has the same name as {named[name]}: map their paths with --speakers", path)
        speech.findings.note(f"its speaker is taken from the file's name, as {name!r}")
        for piece in speech.pieces:
            if len(own) < 2:
                piece.speaker = name
            elif piece.speaker in shared:
                piece.speaker = f"{name} ({piece.speaker})"


def _name_speakers(speech: Speech) -> None:
    labels = {piece.speaker for piece in speech.pieces if piece.speaker}
    speakers = speech.options.speakers or {}
    if speech.pieces and not labels:
        name = speakers.get(UNKNOWN_SPEAKER, UNKNOWN_SPEAKER)
        advice = "for links, export it with their names, or give one file for each speaker"
        speech.findings.note(f"the transcript has no speakers, so all of it is given to {name!r}; {advice}")
        for piece in speech.pieces:
            piece.speaker = name
        return
    names = {label: _name(label, labels, speakers) for label in labels}
    is_recording = _is_recording(speech)
    for piece in speech.pieces:
        if piece.speaker:
            piece.speaker, manner = names[piece.speaker]
            piece.text = manner + piece.text
        elif not is_recording:
            piece.speaker = UNKNOWN_SPEAKER
            speech.count(f"without a speaker, and given to {UNKNOWN_SPEAKER!r}", piece.line)


def _name(label: str, labels: set[str], speakers: Mapping[str, str]) -> tuple[str, str]:
    """A label's name, and what of it belongs to the text: `Tobin (ooc)` is Tobin, if he also speaks without it."""
    whole, bare = exact(label), without_aside(label)
    aside = label[len(bare) :].strip()
    if whole in speakers:
        return speakers[whole], ""
    if bare in labels and (aside[1:2].islower() or aside == "(OOC)") and "/" not in aside:
        return speakers.get(exact(bare), exact(bare)), f"{aside} "
    return speakers.get(exact(bare), whole), ""


def _is_recording(speech: Speech) -> bool:
    return any(piece.end is not None for piece in speech.pieces)


def _merged(tracks: list[Speech]) -> Iterator[tuple[Speech, SpeechPiece]]:
    for speech in tracks:
        if _is_recording(speech):
            speech.pieces = [piece for _, _, piece in sorted(_placed(speech, by_time=False), key=itemgetter(0))]
        times = [piece.time for piece in speech.pieces if piece.time and not piece.conversation]
        if times and times[0] > times[-1]:
            speech.findings.note("the last line is older than the first, but the lines are kept in the file's order")
    if len(tracks) == 1:
        return ((tracks[0], piece) for piece in tracks[0].pieces)
    by_time = all(any(piece.time for piece in speech.pieces) for speech in tracks)
    for speech in tracks:
        if not by_time and all(piece.start is None for piece in speech.pieces):
            has_dates = any(piece.time for piece in speech.pieces)
            cause = "has dates, and another track has not" if has_dates else "has no times"
            raise InputError(f"the tracks cannot be merged by time: this one {cause}", speech.text.name)
    placed = heapq.merge(*(_placed(speech, by_time=by_time) for speech in tracks), key=itemgetter(0))
    return ((speech, piece) for _, speech, piece in placed)


def _placed(speech: Speech, *, by_time: bool) -> Iterator[tuple[float, Speech, SpeechPiece]]:
    """Each piece with its place in time. One that has none takes that of the piece before it."""
    place = float("-inf")
    for piece in speech.pieces:
        if by_time and piece.time:
            place = to_micros(piece.time)
        elif not by_time and piece.start is not None:
            if piece.end is None and piece.start < place - _LONGEST_LAG and speech.is_track:
                cause = "the tracks cannot be merged by time: the clock goes back here, and there are no dates"
                raise InputError(cause, speech.text.name, piece.line)
            place = piece.start
        yield place, speech, piece


def _joined(pieces: Iterator[tuple[Speech, SpeechPiece]]) -> Iterator[tuple[Speech, SpeechPiece]]:
    """Join what a recording's software cut in mid-sentence. Talking over someone does not end their line."""
    lines: list[tuple[Speech, SpeechPiece, list[str]]] = []
    unfinished: dict[Speech, tuple[SpeechPiece, list[str]]] = {}
    speakers: dict[Speech, str | None] = {}
    for speech, piece in pieces:
        is_unnamed = piece.speaker is None
        piece.speaker = speakers[speech] = piece.speaker or speakers.get(speech)
        line, texts = unfinished.pop(speech, (None, []))
        if line and line.speaker == piece.speaker and piece.end is not None and _pause(line, piece) <= _LONGEST_PAUSE:
            line.end = max(line.end or 0, piece.end)
        else:
            line, texts = piece, []
            lines.append((speech, line, texts))
            if is_unnamed:
                to = "the one before" if piece.speaker else repr(UNKNOWN_SPEAKER)
                speech.count(f"without a speaker, and given to {to}", piece.line)
            if unfinished:
                unfinished = {track: held for track, held in unfinished.items() if _pause(held[0], piece) < 0}
        texts.append(piece.text)
        if line.end is not None and not is_finished(piece.text) and sum(map(len, texts)) < _LONGEST_JOIN:
            unfinished[speech] = line, texts
    for speech, line, texts in lines:
        line.text = " ".join(texts)
        yield speech, line


def _pause(line: SpeechPiece, piece: SpeechPiece) -> float:
    return float("inf") if piece.start is None or line.end is None else piece.start - line.end
