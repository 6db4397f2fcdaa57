"""Telegram Desktop's JSON, of one chat or of a whole account."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timezone
from typing import Any

from msgspec import Struct, field

from pybrain.readers.json_values import JsonDocument
from pybrain.readers.text import Text
from pybrain.readers.transcripts import omissions
from pybrain.readers.transcripts.speech import Speech, SpeechPiece

_ACCOUNT = re.compile(r'\s*\{\s*"about"\s*:[^\n]{0,2000}?Telegram|(?s:.*?)"chats"\s*:\s*\{\s*"(?:about|list)"\s*:')
_TO_MESSAGES = (("chats", "left_chats"), ("list",), ("messages",))


class _StyledText(Struct):
    text: str = ""


class _TelegramMessage(Struct):
    type: str = "message"
    date: str | None = None
    """On the clock of the computer that made the export."""
    date_unixtime: str | int | None = None
    name: str | None = field(default=None, name="from")
    from_id: str | int | None = None
    forwarded_from: str | None = None
    text: str | list[str | _StyledText] = ""


def is_telegram(item: dict[str, Any]) -> bool:
    is_typed = item.get("type") in ("message", "service") and "text" in item
    return is_typed and not item.keys().isdisjoint(("date_unixtime", "from_id", "actor"))


def read_telegram(items: Iterable[tuple[int, Any]], speech: Speech) -> None:
    _read(((line, item, None) for line, item in items), speech)


def is_telegram_account(text: Text) -> bool:
    return text.head.lstrip().startswith("{") and bool(_ACCOUNT.match(text.head))


def read_telegram_account(speech: Speech) -> None:
    text, speech.has_conversations = speech.text, True
    items = JsonDocument(text.chunks(speech.findings), text.name, keep_surrogates=True).items_at(_TO_MESSAGES)
    _read(((line, item, f"telegram/{chat.get('id', chat.get('name'))}") for line, item, chat in items), speech)


def _read(items: Iterable[tuple[int, Any, str | None]], speech: Speech) -> None:
    names: dict[str, str] = {}
    for line, item, conversation in items:
        for _, message in speech.as_structs([(line, item)], _TelegramMessage, "a message of Telegram"):
            if message.type == "service":
                speech.drop(omissions.NOTICES, line)
                continue
            account = str(message.from_id or message.name or "")
            if message.name:
                names[account] = message.name
            speech.add(SpeechPiece(account, _words(message), line, conversation=conversation), _time(message))
    speech.name_accounts(names)


def _words(message: _TelegramMessage) -> str:
    """A text is cut wherever its style changes."""
    text = message.text
    if not isinstance(text, str):
        text = "".join(part if isinstance(part, str) else part.text for part in text)
    return f"(forwarded from {message.forwarded_from}) {text}" if message.forwarded_from and text.strip() else text


def _time(message: _TelegramMessage) -> datetime | str | None:
    """The instant, in the offset that the two times show together. An older export has only the local one."""
    with suppress(ValueError, OverflowError, OSError):
        instant = datetime.fromtimestamp(int(message.date_unixtime or ""), UTC)
        with suppress(ValueError):
            return instant.astimezone(timezone(datetime.fromisoformat(f"{message.date}Z") - instant))
        return instant
    return message.date
