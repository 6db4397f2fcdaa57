"""The reader of each format."""

from __future__ import annotations

from pybrain.errors import InputError
from pybrain.model.wording import listed
from pybrain.readers.detect import find_header
from pybrain.readers.rows import quoted
from pybrain.readers.transcripts.detect import is_by_line, speech_header
from pybrain.readers.transcripts.logs import read_log
from pybrain.readers.transcripts.messages import read_messages
from pybrain.readers.transcripts.speech import Speech
from pybrain.readers.transcripts.subtitles import read_subtitles
from pybrain.readers.transcripts.tables import read_table


def read_speech(speech: Speech, format: str, head: str) -> Speech:
    if format in ("vtt", "srt"):
        read_subtitles(speech, is_webvtt=format == "vtt")
    elif format == "log":
        read_log(speech)
    elif format == "chat-json":
        read_messages(speech, by_line=is_by_line(head))
    elif header := speech_header(head, speech.options, expected=True):
        read_table(speech, header)
    else:
        columns = listed(map(quoted, find_header(head, speech.options).names))
        cause = f"the table has no speakers: it needs columns such as 'speaker' and 'text', and has {columns}"
        raise InputError(cause, speech.text.name)
    return speech
