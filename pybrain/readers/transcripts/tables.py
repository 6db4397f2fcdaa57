"""Conversations in CSV: Discord's export, an event log with what was said, or any table of speakers and texts."""

from __future__ import annotations

from pybrain.errors import InputError
from pybrain.model.names import keyword
from pybrain.model.wording import listed
from pybrain.readers.delimited import CsvHeader, read_delimited, sample_rows
from pybrain.readers.detect import Sample
from pybrain.readers.headers import find_header, header_candidates
from pybrain.readers.options import ReadOptions
from pybrain.readers.rows import quoted
from pybrain.readers.transcripts import omissions
from pybrain.readers.transcripts.chat_logs import looks_like_chat_log
from pybrain.readers.transcripts.discord import NOTICE
from pybrain.readers.transcripts.fields import find_fields, is_machine
from pybrain.readers.transcripts.offsets import offset_millis
from pybrain.readers.transcripts.speech import Speech, SpeechPiece

_WHISPER_COLUMNS = {"start", "end", "speaker", "text"}


def is_chat_csv(sample: Sample) -> bool:
    """Where speech is expected, any table counts, so that the reader can say which columns it lacks."""
    lines, options = sample.text.head_lines, sample.options
    if not sample.is_json and _speech_header(lines, options, expected=sample.expects_speech):
        return True
    names = find_header(lines, options).names if sample.expects_speech and sample.shape == "csv" else ()
    return len(names) > 1 and not any(": " in name for name in names) and not looks_like_chat_log(sample)


def read_chat_csv(speech: Speech) -> None:
    if not (header := _speech_header(speech.text.head_lines, speech.options, expected=True)):
        columns = listed(map(quoted, find_header(speech.text.head_lines, speech.options).names))
        cause = f"the table has no speakers: it needs columns such as 'speaker' and 'text', and has {columns}"
        raise InputError(cause, speech.text.name)
    names, fields = header.names, find_fields(header.names)
    times = tuple(filter(None, speech.options.time)) if speech.options.time else fields.times
    spelled = {keyword(name): index for index, name in reversed(list(enumerate(names)))}
    for column in times:
        if keyword(column) not in spelled:
            raise InputError(f"no column {quoted(column)} for --time", speech.text.name)
    places = fields.start, fields.end if _is_whisper_table(names) else None
    wanted = (fields.speakers[0] if fields.speakers else None, fields.role, fields.texts[0], *places, *times)
    indexes = [spelled[keyword(name)] if name else len(names) for name in wanted]
    is_discord = "authorid" in spelled
    for rows in read_delimited(header, speech.text, speech.findings):
        for line, speaker, role, text, start, end, *stamp in zip(rows.lines, *map(rows.column, indexes), strict=True):
            if is_discord and NOTICE.fullmatch(text or ""):
                speech.drop(omissions.NOTICES, line)
            elif is_machine(role, speaker):
                speech.drop(omissions.NOT_SAID, line)
            else:
                piece = SpeechPiece(speaker or role, text or "", line, offset_millis(start), offset_millis(end))
                speech.add(piece, " ".join(filter(None, stamp)) or None, verbatim=fields.is_verbatim)
    if speech.pieces and names[-1] == fields.texts[0]:
        speech.note_if_truncated(speech.pieces[-1].text)
    speech.correct_offset_unit()
    if fields.is_event_log:
        speech.sort_by_time()


def _speech_header(lines: list[str], options: ReadOptions, *, expected: bool) -> CsvHeader | None:
    """The first row that names a column of speakers and one of texts, unless a table of something else comes first."""
    for header in header_candidates(lines, options):
        fields = find_fields(header.names)
        fits = expected and fields.texts and (fields.speakers or fields.role or fields.start)
        if (
            fits
            or _is_whisper_table(header.names)
            or (fields.is_plain and (not fields.is_event_log or _is_mostly_filled(lines, header, fields.texts[0])))
        ):
            return find_header(lines, options, header)
        if fields.is_other:
            break
    return None


def _is_whisper_table(names: tuple[str, ...]) -> bool:
    return {"speaker", *names} == _WHISPER_COLUMNS


def _is_mostly_filled(lines: list[str], header: CsvHeader, column: str) -> bool:
    index, rows = header.names.index(column), sample_rows(lines[header.lines.stop - 1 :], header.delimiter, most=None)
    return sum(any(row[index : index + 1]) for row in rows) * 2 >= len(rows)
