"""Conversations in JSON: chat messages, exports of chat programs, a recogniser's segments, and CRD3's turns."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from pybrain.errors import InputError
from pybrain.model.findings import Findings
from pybrain.model.names import keyword
from pybrain.readers.cells import PaddedFloat
from pybrain.readers.detect import Sample
from pybrain.readers.json_rows import line_values
from pybrain.readers.json_values import ENVELOPE_KEYS, JsonDocument
from pybrain.readers.rows import quoted
from pybrain.readers.text import Lookahead, Text
from pybrain.readers.transcripts.fields import Fields, find_fields, is_machine
from pybrain.readers.transcripts.speech import Speech, SpeechPiece, offset_millis

_LISTS = ("messages", "segments", "TURNS", "turns", "utterances", "lines", "conversations", "conversation",
          "chat_messages", "contents", "dialogue", "transcript")  # fmt: skip
_THREADS = (*_LISTS, "replies", "comments", "children")
_TOOL_TYPES = ("function_call", "function_call_output", "reasoning")
_TEXT_PARTS = ("text", "input_text", "output_text")
_DISCORD_SPEECH = ("default", "reply", "0", "19")
_SLACK_SPEECH = (None, "thread_broadcast", "me_message", "file_share")
_SAMPLED = 20


def read_messages(speech: Speech) -> None:
    conversations, is_event_log = 0, False
    accounts: dict[str | None, str] = {}
    for line, item in _items(speech.text, speech.findings):
        conversation = _conversation(item)
        conversations += conversation is not None
        for message in _with_replies([item] if conversation is None else conversation):
            if isinstance(message, dict):
                fields = find_fields(tuple(message))
                is_event_log = is_event_log or fields.is_event_log
                speaker = _speaker(message, fields, speech)
                if speaker and "user_profile" in message and isinstance(message.get("user"), str):
                    accounts[message["user"]] = speaker
                _read_message(message, speaker, fields, speech, line)
            else:
                speech.findings.bad_row(
                    line, f"a message must be a JSON object, not {quoted(message)}", quoted(message)
                )
    for piece in speech.pieces:  # Slack gives the profile with only some of an account's messages.
        piece.speaker = accounts.get(piece.speaker, piece.speaker)
    if conversations > 1:
        speech.findings.note(f"the file's {conversations:,} conversations were read as one, in the file's order")
    if is_event_log:
        speech.sort_events()


def is_chat_json(sample: Sample) -> bool:
    """Whether most of the first items are plainly speech. Whatever is wrong with them is for their reader to say."""
    if not sample.is_json or sample.expects_speech:
        return sample.is_json
    votes: list[bool] = []
    with suppress(InputError):
        for _, item in islice(_items(sample.text, Lookahead(sample.text.name)), _SAMPLED):
            is_other = isinstance(item, dict) and find_fields(tuple(item)).is_other
            votes += map(_is_plainly_speech, ((not is_other and _conversation(item)) or [item])[:_SAMPLED])
    return sum(votes) * 2 > len(votes)


def _is_plainly_speech(message: Any) -> bool:
    if not isinstance(message, dict):
        return False
    fields = find_fields(tuple(message))
    if fields.is_plain:
        return not fields.is_event_log or bool(message[fields.texts[0]])
    return not fields.is_other and {"start", "end", "text"} <= message.keys()


def _items(text: Text, findings: Findings) -> Iterator[tuple[int, Any]]:
    """Where there is certainly one value a line, a bad line can be skipped."""
    first, _, rest = text.head.strip().partition("\n")
    if first.startswith("{") and first.rstrip().endswith("}") and rest.lstrip().startswith("{"):
        return (item for block in text.blocks(findings) for item in line_values(block, text, findings))
    return JsonDocument(text.chunks(findings), text.name).items_under((*_LISTS, *ENVELOPE_KEYS))


def _conversation(item: Any) -> list[Any] | None:
    """The messages of an item that holds several."""
    if isinstance(item, dict):
        fields = find_fields(tuple(item))
        if fields.is_plain and isinstance(item[fields.texts[0]], str):
            return None
        for key in _LISTS:
            if isinstance(inner := item.get(key), list) and inner and isinstance(inner[0], dict):
                return inner
        return [] if item.get("messages") == [] else None
    return item if isinstance(item, list) else None


def _with_replies(messages: list[Any]) -> Iterator[Any]:
    """Each message, and then those of its thread."""
    waiting = messages[::-1]
    while waiting:
        yield (message := waiting.pop())
        if isinstance(message, dict):
            threads = [inner for key, inner in message.items() if key in _THREADS and isinstance(inner, list)]
            waiting += reversed([reply for thread in threads for reply in thread if _is_reply(reply)])


def _is_reply(item: Any) -> bool:
    fields = find_fields(tuple(item) if isinstance(item, dict) else ())
    return bool(fields.texts and (fields.speakers or fields.role))


def _read_message(message: dict[str, Any], speaker: str | None, fields: Fields, speech: Speech, line: int) -> None:
    if kind := _other_than_speech(message, speaker, fields):
        speech.drop(kind, line)
    elif fields.texts or fields.role or fields.is_event_log:
        text = next(filter(None, (_text(message[name], fields, speech, line) for name in fields.texts)), "")
        start, end = (offset_millis(message[name]) if name else None for name in (fields.start, fields.end))
        stamps = [message[name] for name in fields.times if type(message[name]) in (str, int, float, PaddedFloat)]
        stamp = stamps[0] if len(stamps) == 1 else " ".join(map(str, stamps)) or None
        speech.add(SpeechPiece(speaker, text, line, start, end), stamp)
    elif fields.speakers:
        speech.skip(line, f"the message has no text: its keys are {quoted(list(message))}", quoted(message))
    else:
        cause = f"this is no message, with a speaker and a text: its keys are {quoted(list(message))}"
        speech.findings.bad_row(line, cause, quoted(message))


def _other_than_speech(message: dict[str, Any], speaker: str | None, fields: Fields) -> str | None:
    author, kind = message.get("author"), message.get("type")
    if isinstance(author, dict):
        # Discord's types are capitalised names, or numbers where the exporter has no name for them.
        if kind is not None and not str(kind).islower() and keyword(str(kind)) not in _DISCORD_SPEECH:
            return "notices"
        if author.get("isBot") or author.get("bot"):
            return "messages of bots"
    role = message[fields.role] if fields.role else message.get("from")
    if is_machine(role, speaker) or kind in _TOOL_TYPES:
        return "system and tool messages"
    if "ts" in message and message.get("bot_id"):
        return "messages of bots"
    if kind == "service" or ("ts" in message and message.get("subtype") not in _SLACK_SPEECH):
        return "notices"
    return None


def _speaker(message: dict[str, Any], fields: Fields, speech: Speech) -> str | None:
    speakers = speech.options.speakers or {}
    is_mapped = isinstance(account := message.get("user"), str) and account in speakers
    cells = [None if is_mapped else message.get("user_profile"), *(message[name] for name in fields.speakers)]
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
        if (
            isinstance(part, dict)
            and (is_styled or part.get("type", "text") in _TEXT_PARTS)
            and not part.get("thought")
        ):
            part = part.get("text")
        if isinstance(part, str):
            texts.append(part)
        else:
            speech.drop("parts that are not text, such as images and tool calls", line)
    return ("" if is_styled else " ").join(texts)
