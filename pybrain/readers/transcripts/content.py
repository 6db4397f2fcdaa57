"""A message's content: a string, or a list of parts of which only some are words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from pybrain.readers.transcripts import omissions
from pybrain.readers.transcripts.speech import Speech

_WORDS_KEY = {
    **dict.fromkeys(("text", "input_text", "output_text", "audio_transcription", "voice_note"), "text"),
    **dict.fromkeys(("audio", "input_audio", "output_audio"), "transcript"),
    "refusal": "refusal",
}
"""By the type of a part."""


def text_parts(content: Any, speech: Speech, line: int) -> Iterator[str]:
    """The words of each part that has some. The other parts are counted."""
    if isinstance(content, dict):
        content = content.get("parts", [content])
    if not isinstance(content, list):
        content = [] if content is None else [str(content)]
    for part in content:
        if isinstance(part, dict) and not part.get("thought"):
            kind = part.get("type") or part.get("content_type") or "text"
            part = part.get(_WORDS_KEY.get(str(kind)))
        if isinstance(part, str):
            yield part
        else:
            speech.drop(omissions.NOT_TEXT, line)


def join_parts(parts: Iterable[str]) -> str:
    """Parts may be paragraphs, which code needs kept apart, or stretches of one sentence that cite a document."""
    texts: list[str] = []
    for part in filter(None, parts):
        if texts and not (texts[-1][-1].isspace() or part[0].isspace() or part[0] in ".,;:!?"):
            texts.append("\n\n" if "\n" in texts[-1] or "\n" in part else " ")
        texts.append(part)
    return "".join(texts)
