"""Conversations in JSON: chat messages, exports of chat programs, a recogniser's segments, and CRD3's turns."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from pybrain.errors import InputError
from pybrain.findings import Findings
from pybrain.readers.json_rows import line_values
from pybrain.readers.json_values import ENVELOPE_KEYS, Document
from pybrain.readers.rows import quoted
from pybrain.readers.text import Text
from pybrain.readers.transcripts.fields import Fields, find_fields
from pybrain.readers.transcripts.speech import Piece, Speech, clock_millis

_LISTS = ("messages", "segments", "TURNS", "turns", "utterances", "lines", "conversations", "conversation",
          "chat_messages", "contents", "dialogue", "transcript")  # fmt: skip
_MACHINE_ROLES = ("system", "developer", "tool", "function", "function_call", "observation", "ipython")
_TOOL_TYPES = ("function_call", "function_call_output", "reasoning")
_TEXT_PARTS = ("text", "input_text", "output_text")
_DISCORD_SPEECH = ("Default", "Reply", "0", "19")
_SLACK_SPEECH = (None, "thread_broadcast", "me_message", "file_share")
_SAMPLED = 20
_LONGEST_SECONDS = 1e12


def read_messages(speech: Speech, *, by_line: bool) -> None:
    for line, message in _messages(speech.text, speech.findings, by_line):
        if not isinstance(message, dict):
            speech.findings.bad_row(line, f"a message must be a JSON object, not {quoted(message)}", quoted(message))
            continue
        fields = find_fields(tuple(message))
        if kind := _other_than_speech(message, fields):
            speech.drop(kind, line)
        elif not fields.texts and not fields.role and not fields.speakers:
            cause = f"this is no message, with a speaker and a text: its keys are {quoted(list(message))}"
            speech.findings.bad_row(line, cause, quoted(message))
        else:
            text = next(filter(None, (_text(message[name], fields, speech, line) for name in fields.texts)), "")
            start, end = (_millis(message[name]) if name else None for name in (fields.start, fields.end))
            stamps = [message[name] for name in fields.times if type(message[name]) in (str, int, float)]
            stamp = stamps[0] if len(stamps) == 1 else " ".join(map(str, stamps)) or None
            speech.add(Piece(_speaker(message, fields, speech), text, line, start, end), stamp)


def looks_like_messages(text: Text, *, by_line: bool) -> bool:
    """Whether most of the first items are plainly speech. Whatever is wrong with them is for their reader to say."""
    votes = []
    try:
        for _, item in islice(_messages(text.without_progress(), Findings(text.name), by_line), _SAMPLED):
            fields = find_fields(tuple(item) if isinstance(item, dict) else ())
            is_segment = bool(fields.texts) and {"start", "end"} <= item.keys() and "subject" not in item
            votes.append(fields.is_plain or is_segment)
    except InputError:
        pass
    return sum(votes) * 2 > len(votes)


def _messages(text: Text, findings: Findings, by_line: bool) -> Iterator[tuple[int, Any]]:
    if by_line:
        items = (item for block in text.blocks(findings) for item in line_values(block, findings))
    else:
        items = Document(text.pieces(findings), text.name).items_under((*_LISTS, *ENVELOPE_KEYS))
    conversations = 0
    for line, item in items:
        inner = item if isinstance(item, list) else _conversation(item)
        conversations += inner is not None
        for message in [item] if inner is None else inner:
            yield line, message
    if conversations > 1:
        findings.note(f"the file's {conversations:,} conversations were read as one, in the file's order")


def _conversation(item: Any) -> list[Any] | None:
    if isinstance(item, dict):
        for key in _LISTS:
            if isinstance(inner := item.get(key), list) and (not inner or isinstance(inner[0], dict)):
                return inner
    return None


def _other_than_speech(message: dict[str, Any], fields: Fields) -> str | None:
    author, kind = message.get("author"), message.get("type")
    if isinstance(author, dict):
        if kind is not None and "content" in message and str(kind) not in _DISCORD_SPEECH and "id" in author:
            return "notices"
        if author.get("isBot") or author.get("bot"):
            return "messages of bots"
    role = message[fields.role] if fields.role else message.get("from")
    if (isinstance(role, str) and role.lower() in _MACHINE_ROLES) or kind in _TOOL_TYPES:
        return "system and tool messages"
    if "ts" in message and message.get("bot_id"):
        return "messages of bots"
    if kind == "service" or ("ts" in message and message.get("subtype") not in _SLACK_SPEECH):
        return "notices"
    return None


def _speaker(message: dict[str, Any], fields: Fields, speech: Speech) -> str | None:
    speakers = speech.options.speakers or {}
    cells = [message.get("user_profile"), *(message[name] for name in fields.speakers)]
    for cell in (*cells, message[fields.role] if fields.role else None):
        if isinstance(cell, dict):
            # The map may know someone by the account's name, which stays when a nickname changes.
            keys = ("nickname", "real_name", "display_name", "name", "username", "role")
            names = [name for key in keys if isinstance(name := cell.get(key), str) and name.strip()]
            cell = next((name for name in names if name in speakers), names[0] if names else None)
        elif isinstance(cell, list):
            cell = " & ".join(speakers.get(name, name) for name in cell if isinstance(name, str))
        if type(cell) is int or (isinstance(cell, str) and cell.strip()):
            return str(cell)
    return None


def _text(content: Any, fields: Fields, speech: Speech, line: int) -> str:
    if isinstance(content, str):
        return content
    if isinstance(content, dict):
        content = content.get("parts", [content])
    if not isinstance(content, list):
        return "" if content is None else str(content)
    # Telegram cuts a sentence wherever its style changes, and names the style as the part's type.
    is_styled = fields.texts[0] == "text" and "from" in fields.speakers
    texts = []
    for part in content:
        if isinstance(part, dict) and (is_styled or part.get("type", "text") in _TEXT_PARTS) and "thought" not in part:
            part = part.get("text")
        if isinstance(part, str):
            texts.append(part)
        else:
            speech.drop("parts that are not text, such as images and tool calls", line)
    return ("" if is_styled else " ").join(texts)


def _millis(seconds: Any) -> int | None:
    if isinstance(seconds, str):
        return clock_millis(seconds)
    return round(seconds * 1000) if type(seconds) in (int, float) and abs(seconds) < _LONGEST_SECONDS else None
