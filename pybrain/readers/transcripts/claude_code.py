"""Claude Code's logs. Much that they give the role of the user was written by the program, or by another agent."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from pybrain.readers.transcripts import omissions
from pybrain.readers.transcripts.branches import abandoned
from pybrain.readers.transcripts.content import join_parts, text_parts
from pybrain.readers.transcripts.speech import Speech, SpeechPiece

_TAGS = (
    r"system-reminder|command-(?:name|message|args)|local-command-[a-z]+|bash-(?:input|stdout|stderr)|ide_[a-z_]+"
    r"|task-notification|teammate-message|user-prompt-submit-hook"
)
_INSERTED = re.compile(
    rf"(?:\s*+<({_TAGS})\b[^<>]*+>(?>.*?</\1>))++\s*+|\[Request interrupted by user[a-z ]*\]$", re.DOTALL
)
"""What the program puts before the user's words, or in their place."""
_COMMAND = re.compile(r"<command-name>([^<>]*+)</command-name>")


class _SessionRecord(Struct, rename="camel"):
    type: str
    uuid: str | None = None
    parent_uuid: str | None = None
    logical_parent_uuid: str | None = None
    """What came before the history was compacted."""
    session_id: str | None = None
    timestamp: str | None = None
    message: Any = None
    attachment: dict[str, Any] | None = None
    origin: Any = None
    is_sidechain: bool | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None


def is_claude_code(item: dict[str, Any]) -> bool:
    is_bookkeeping = item.get("type") in ("file-history-snapshot", "queue-operation") or "leafUuid" in item
    return is_bookkeeping or {"sessionId", "parentUuid"} <= item.keys()


def read_claude_code(items: Iterable[tuple[int, Any]], speech: Speech) -> None:
    speech.has_conversations = True
    parents: dict[str, str | None] = {}
    said: dict[str, tuple[SpeechPiece, str | None]] = {}
    characters = 0
    for line, record in speech.as_structs(items, _SessionRecord, "a record of Claude Code"):
        if record.is_sidechain:
            speech.drop("side chains, in which agents talk to each other", line)
        elif not record.uuid or record.uuid in parents:
            speech.drop(omissions.NOT_SAID, line)
        else:
            parents[record.uuid] = record.parent_uuid or record.logical_parent_uuid
            if piece := _piece(record, speech, line):
                said[record.uuid] = piece, record.timestamp
                characters += len(piece.text)
            speech.check_size(len(parents), characters, line)
    # Tools that run at once fork the log too, but only a prompt can be taken back.
    prompts = {name for name, (piece, _) in said.items() if piece.speaker == "user"}
    left = abandoned(next(reversed(said), None), parents, prompts)
    for name, (piece, stamp) in said.items():
        if name in left:
            speech.drop(omissions.OTHER_BRANCH, piece.line)
        else:
            speech.add(piece, stamp, verbatim=True)


def _piece(record: _SessionRecord, speech: Speech, line: int) -> SpeechPiece | None:
    role, origin, message = record.type, record.origin, record.message
    if (queued := record.attachment) and _was_typed_during_a_reply(queued):
        role, origin, message = "user", queued.get("origin"), {"content": queued.get("prompt")}
    if (
        role not in ("user", "assistant")
        or not isinstance(message, dict)
        or message.get("model") == "<synthetic>"
        or (isinstance(origin, dict) and origin.get("kind") != "human")
        or (record.is_meta or record.is_compact_summary or record.is_api_error_message)
    ):
        speech.drop(omissions.NOT_SAID, line)
        return None
    parts = list(text_parts(message.get("content"), speech, line))
    if text := join_parts(map(_typed, parts) if role == "user" else parts):
        return SpeechPiece(role, text, line, conversation=f"claude-code/{record.session_id or record.uuid}")
    if parts:
        speech.drop(omissions.NOT_SAID, line)
    return None


def _was_typed_during_a_reply(attachment: dict[str, Any]) -> bool:
    is_prompt = attachment.get("commandMode") in (None, "prompt") and not attachment.get("isMeta")
    return is_prompt and attachment.get("type") == "queued_command"


def _typed(part: str) -> str:
    """What the user typed of a part. A command counts if it has arguments."""
    if inserted := _INSERTED.match(part):
        arguments = inserted[0].partition("<command-args>")[2].partition("</command-args>")[0]
        command = _COMMAND.search(inserted[0])
        part = f"{command[1]} {arguments}" if command and arguments.strip() else part[inserted.end() :]
    return part.partition("\n<system-reminder>")[0].rstrip() if part.rstrip().endswith("</system-reminder>") else part
