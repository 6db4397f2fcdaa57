"""Conversations in JSON: which platform wrote them, and else chat messages, a recogniser's segments or CRD3's turns."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, TypeAlias

from pybrain.errors import InputError
from pybrain.model.findings import Findings
from pybrain.model.names import keyword
from pybrain.readers.detect import Sample
from pybrain.readers.json_rows import line_values
from pybrain.readers.json_values import ENVELOPE_KEYS, JsonDocument
from pybrain.readers.rows import quoted
from pybrain.readers.text import Lookahead, Text
from pybrain.readers.transcripts import omissions
from pybrain.readers.transcripts.chatgpt import is_chatgpt, read_chatgpt
from pybrain.readers.transcripts.claude import is_claude, read_claude
from pybrain.readers.transcripts.claude_code import is_claude_code, read_claude_code
from pybrain.readers.transcripts.content import join_parts, text_parts
from pybrain.readers.transcripts.fields import Fields, find_fields, is_machine
from pybrain.readers.transcripts.langchain import with_role
from pybrain.readers.transcripts.offsets import offset_millis
from pybrain.readers.transcripts.slack import is_slack, read_slack
from pybrain.readers.transcripts.speech import Speech, SpeechPiece
from pybrain.readers.transcripts.telegram import is_telegram, is_telegram_account, read_telegram, read_telegram_account

_ItemReader: TypeAlias = Callable[[Iterable[tuple[int, Any]], Speech], None]

_PLATFORMS: dict[Callable[[dict[str, Any]], bool], _ItemReader] = {
    is_chatgpt: read_chatgpt,
    is_claude: read_claude,
    is_claude_code: read_claude_code,
    is_slack: read_slack,
    is_telegram: read_telegram,
}
_LISTS = ("messages", "segments", "TURNS", "turns", "utterances", "lines", "conversations", "conversation",
          "contents", "dialogue", "transcript")  # fmt: skip
_THREADS = (*_LISTS, "replies", "comments", "children")
_TOOL_ITEM = re.compile(r"\w+_call(?:_output)?|mcp_\w+|tool_search_output|reasoning|compaction|item_reference")
_DISCORD_SPEECH = ("default", "reply", "0", "19")
_SAMPLED = 20


def read_messages(speech: Speech) -> None:
    if is_telegram_account(speech.text):
        read_telegram_account(speech)
    else:
        items = json_items(speech.text, speech.findings)
        first = list(islice(items, _SAMPLED))
        (_platform(item for _, item in first) or _read_plain)(chain(first, items), speech)


def is_chat_json(sample: Sample) -> bool:
    """Whether most of the first items are plainly speech. Whatever is wrong with them is for their reader to say."""
    if not sample.is_json or sample.expects_speech or is_telegram_account(sample.text):
        return sample.is_json
    votes: list[bool] = []
    with suppress(InputError):
        for _, item in islice(json_items(sample.text, Lookahead(sample.text.name)), _SAMPLED):
            if _platform([item]):
                return True
            is_other = isinstance(item, dict) and find_fields(tuple(item)).is_other
            messages = map(with_role, (not is_other and _conversation(item)) or [item])
            votes += islice((_is_plainly_speech(one) for one in messages if not _is_for_tools(one)), _SAMPLED)
    return sum(votes) * 2 > len(votes)


def json_items(text: Text, findings: Findings) -> Iterator[tuple[int, Any]]:
    """Where there is certainly one value a line, a bad line can be skipped."""
    first, _, rest = text.head.strip().partition("\n")
    if first.startswith("{") and first.rstrip().endswith("}") and rest.lstrip().startswith("{"):
        blocks = text.blocks(findings)
        return (item for block in blocks for item in line_values(block, text, findings, keep_surrogates=True))
    return JsonDocument(text.chunks(findings), text.name, keep_surrogates=True).items_under((*_LISTS, *ENVELOPE_KEYS))


def _platform(items: Iterable[Any]) -> _ItemReader | None:
    objects = (item for item in items if isinstance(item, dict))
    return next((read for item in objects for fits, read in _PLATFORMS.items() if fits(item)), None)


def _read_plain(items: Iterable[tuple[int, Any]], speech: Speech) -> None:
    conversations, is_event_log = 0, False
    for line, item in items:
        conversation = _conversation(item)
        conversations += conversation is not None
        for message in map(with_role, _with_replies([item] if conversation is None else conversation)):
            if isinstance(message, dict):
                fields = find_fields(tuple(message))
                is_event_log = is_event_log or fields.is_event_log
                _read_message(message, fields, speech, line)
            else:
                cause = f"a message must be a JSON object, not {quoted(message)}"
                speech.findings.bad_row(line, cause, quoted(message))
    if conversations > 1:
        speech.findings.note(f"the file's {conversations:,} conversations were read as one, in the file's order")
    speech.correct_offset_unit()
    if is_event_log:
        speech.sort_by_time()


def _is_plainly_speech(message: Any) -> bool:
    if not isinstance(message, dict):
        return False
    fields = find_fields(tuple(message))
    if fields.is_plain:
        return not fields.is_event_log or bool(message[fields.texts[0]])
    return not fields.is_other and {"start", "end", "text"} <= message.keys()


def _conversation(item: Any) -> list[Any] | None:
    """The messages of an item that holds several."""
    if isinstance(item, dict):
        fields = find_fields(tuple(item))
        if fields.is_plain and isinstance(item[fields.texts[0]], str):
            return None
        if exchange := _exchange(item):
            return exchange
        for key in (*_LISTS, "chat_messages"):
            if isinstance(inner := item.get(key), list) and inner and isinstance(inner[0], dict):
                return inner
        return [] if item.get("messages") == [] else None
    return item if isinstance(item, list) else None


def _exchange(item: dict[str, Any]) -> list[Any]:
    """The items of a request to OpenAI's Responses API, of its response, or of both."""
    asked, answered = (part if isinstance(part := item.get(key), list) else [] for key in ("input", "output"))
    if not any(isinstance(one, dict) and ("role" in one or _is_for_tools(one)) for one in (*asked, *answered)):
        return []
    if isinstance(prompt := item.get("input"), str):
        asked = [{"role": "user", "content": prompt}]
    return [*asked, *answered]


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


def _read_message(message: dict[str, Any], fields: Fields, speech: Speech, line: int) -> None:
    speaker = _speaker(message, fields, speech)
    if kind := _other_than_speech(message, speaker, fields):
        speech.drop(kind, line)
    elif fields.texts or fields.role or fields.is_event_log:
        text = next(filter(None, (join_parts(text_parts(message[name], speech, line)) for name in fields.texts)), "")
        start, end = (offset_millis(message[name]) if name else None for name in (fields.start, fields.end))
        stamps = [message[name] for name in fields.times if message[name] is not None]
        stamp = stamps[0] if len(stamps) == 1 else " ".join(map(str, stamps)) or None
        speech.add(SpeechPiece(speaker, text, line, start, end), stamp, verbatim=fields.is_verbatim)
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
            return omissions.NOTICES
        if author.get("isBot") or author.get("bot"):
            return omissions.BOTS
    role = message[fields.role] if fields.role else message.get("from")
    return omissions.NOT_SAID if is_machine(role, speaker) or _is_for_tools(message) else None


def _is_for_tools(message: Any) -> bool:
    """An agent's log may have many more of these than of messages."""
    if not isinstance(message, dict):
        return False
    if message.get("role") in ("tool", "function"):
        return True
    return bool(_TOOL_ITEM.fullmatch(str(message.get("type")))) and not find_fields(tuple(message)).is_plain


def _speaker(message: dict[str, Any], fields: Fields, speech: Speech) -> str | None:
    speakers = speech.options.speakers or {}
    for cell in (message[name] for name in (*fields.speakers, fields.role) if name):
        if isinstance(cell, dict):
            # The map may know someone by the account's name, which stays when a nickname changes.
            cell = speech.preferred_name(
                map(cell.get, ("nickname", "real_name", "display_name", "name", "username", "role"))
            )
        elif isinstance(cell, list):
            cell = " & ".join(speakers.get(name, name) for name in cell if isinstance(name, str))
        if type(cell) is int or (isinstance(cell, str) and cell.strip()):
            return str(cell)
    return None
