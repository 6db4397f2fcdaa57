"""Claude's export: each conversation is a list of messages, with all its branches."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from pybrain.readers.transcripts import omissions
from pybrain.readers.transcripts.branches import abandoned
from pybrain.readers.transcripts.content import join_parts, text_parts
from pybrain.readers.transcripts.fields import is_machine
from pybrain.readers.transcripts.speech import Speech, SpeechPiece


class _ClaudeMessage(Struct):
    sender: str
    uuid: str = ""
    parent_message_uuid: str | None = None
    created_at: str | None = None
    content: Any = None
    text: str | None = None
    """All that an older export has. Beside `content`, it also holds the thinking, and placeholders for tools."""
    attachments: list[Any] | None = None
    files: list[Any] | None = None


class _ClaudeChat(Struct):
    uuid: str
    chat_messages: list[_ClaudeMessage]
    current_leaf_message_uuid: str | None = None


def is_claude(item: dict[str, Any]) -> bool:
    return "chat_messages" in item and "uuid" in item


def read_claude(items: Iterable[tuple[int, Any]], speech: Speech) -> None:
    speech.has_conversations = True
    for line, chat in speech.as_structs(items, _ClaudeChat, "a conversation of Claude"):
        by_time = sorted(chat.chat_messages, key=lambda message: message.created_at or "")
        parents = {message.uuid: message.parent_message_uuid for message in by_time}
        left = abandoned(chat.current_leaf_message_uuid or next(reversed(parents), None), parents, parents)
        for message in chat.chat_messages:
            if message.uuid in left:
                speech.drop(omissions.OTHER_BRANCH, line)
            elif is_machine(message.sender, None):
                speech.drop(omissions.NOT_SAID, line)
            else:
                if message.attachments or message.files:
                    speech.drop(omissions.ATTACHMENTS, line)
                text = join_parts(text_parts(message.content or message.text, speech, line))
                speaker = "user" if message.sender == "human" else message.sender
                piece = SpeechPiece(speaker, text, line, conversation=f"claude/{chat.uuid}")
                speech.add(piece, message.created_at, verbatim=True)
