"""ChatGPT's export: each conversation is a tree of messages, of which one branch is shown."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from pybrain.readers.transcripts import omissions
from pybrain.readers.transcripts.branches import path_to
from pybrain.readers.transcripts.content import join_parts, text_parts
from pybrain.readers.transcripts.fields import is_machine
from pybrain.readers.transcripts.speech import Speech, SpeechPiece

_HIDDEN = ("is_visually_hidden_from_conversation", "is_user_system_message", "is_thinking_preamble_message")
# Private characters mark what the app draws as a footnote, a link or a card. Only a name or a label is words.
_WIDGET = re.compile(
    r"""\ue200(?: \w*entity\ue202\["[^"\ue200]*+",\s*"(?P<name>[^"\ue200]*+)"
                | (?:url|link_title|video)\ue202(?P<label>[^\ue200-\ue202]*+) )?[^\ue200\ue201]*+\ue201
      | [\ue203-\ue206]""",
    re.VERBOSE,
)


class _Author(Struct):
    role: str


class _ChatGptMessage(Struct):
    author: _Author
    content: dict[str, Any] | None = None
    create_time: Any = None
    recipient: str | None = None
    channel: str | None = None
    metadata: dict[str, Any] | None = None


class _TreeNode(Struct):
    parent: str | None = None
    message: _ChatGptMessage | None = None


class _MessageTree(Struct):
    mapping: dict[str, _TreeNode]
    current_node: str | None = None
    conversation_id: str | None = None
    id: str | None = None


def is_chatgpt(item: dict[str, Any]) -> bool:
    return "mapping" in item and ("current_node" in item or {"title", "create_time"} <= item.keys())


def read_chatgpt(items: Iterable[tuple[int, Any]], speech: Speech) -> None:
    speech.has_conversations = True
    for line, tree in speech.as_structs(items, _MessageTree, "a conversation of ChatGPT"):
        parents = {name: node.parent for name, node in tree.mapping.items()}
        messages = {name: node.message for name, node in tree.mapping.items() if node.message}
        latest = max(reversed(messages), key=lambda name: _seconds(messages[name]), default=None)
        path = path_to(tree.current_node if tree.current_node in parents else latest, parents)
        if not (shown := [name for name in path if name in messages]):
            continue
        if path[0] not in parents:
            speech.count("with a missing message, and read only from there on", line)
        conversation = f"chatgpt/{tree.conversation_id or tree.id or shown[0]}"
        for name in shown:
            _read_message(messages[name], conversation, speech, line)
        for _ in range(len(messages) - len(shown)):
            speech.drop(omissions.OTHER_BRANCH, line)


def _seconds(message: _ChatGptMessage) -> float:
    return message.create_time if isinstance(message.create_time, int | float) else 0


def _read_message(message: _ChatGptMessage, conversation: str, speech: Speech, line: int) -> None:
    role, metadata = message.author.role, message.metadata or {}
    if is_machine(role, None) or message.recipient not in (None, "all") or any(map(metadata.get, _HIDDEN)):
        speech.drop(omissions.NOT_SAID, line)
    elif message.channel == "analysis" or "parts" not in (message.content or ()):
        speech.drop(omissions.NOT_TEXT, line)
    else:
        text = join_parts(text_parts(message.content, speech, line))
        if role == "assistant":
            text = _WIDGET.sub(lambda widget: widget["name"] or widget["label"] or "", text)
        if metadata.get("attachments"):
            speech.drop(omissions.ATTACHMENTS, line)
        speech.add(SpeechPiece(role, text, line, conversation=conversation), message.create_time or None, verbatim=True)
