"""A chat completion, and how to tell its answer from a model's thinking."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from msgspec import DecodeError, Struct, json


class ModelReply(Struct, frozen=True):
    """The `text` without the thinking. It is not to be used if there is a `flaw`, which says how it was cut off."""

    text: str
    flaw: str | None = None
    has_thought: bool = False
    lacked_room: bool = False
    """Whether it reached the token limit, and thinking may be what used that up."""

    def fields(self) -> dict[str, Any] | None:
        """Its JSON object. A model that is not held to the schema may put words or a fence around it."""
        return _object(self.text[self.text.find("{") : self.text.rfind("}") + 1])


class _ContentPart(Struct):
    type: str = "text"
    text: Any = None


class _Message(Struct):
    content: str | list[_ContentPart | str] | None = None
    reasoning: Any = None
    reasoning_content: Any = None


class _CompletionChoice(Struct):
    message: _Message | None = None
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_CompletionChoice]
    usage: Any = None


def read_reply(body: bytes) -> ModelReply | None:
    """None if it is no chat completion."""
    try:
        completion = json.decode(body, type=_Completion)
        choice = completion.choices[0]
    except (DecodeError, IndexError, RecursionError, UnicodeError):
        return None
    if choice.message is None and choice.finish_reason in (None, "stop"):
        return None
    message, is_cut = choice.message or _Message(), choice.finish_reason == "length"
    text, has_thought = _content(message)
    reasoning = message.reasoning_content or message.reasoning
    has_thought = has_thought or bool(reasoning) or _counts_thinking(completion.usage)
    if not text and isinstance(reasoning, str) and _object(reasoning):
        text = reasoning  # A schema kept the model from closing its thinking, so the server took the answer for that.
    if has_thought and not text and choice.finish_reason != "content_filter":
        return ModelReply("", "the reply was cut off while the model was thinking", True, is_cut)
    if is_cut and not text.startswith(("{", "```")):  # Some templates open the thinking, so that no tag shows it.
        return ModelReply(text, "the reply was truncated before its answer, perhaps while thinking", has_thought, True)
    if is_cut or choice.finish_reason == "content_filter":
        flaw = f"the reply was truncated ({choice.finish_reason})"
        return ModelReply(text, flaw, has_thought, is_cut and has_thought)
    return ModelReply(text, None, has_thought)


def _content(message: _Message) -> tuple[str, bool]:
    """The text after any thinking, and whether there was some."""
    given = message.content if isinstance(message.content, list) else [message.content or ""]
    parts = [_ContentPart(text=part) if isinstance(part, str) else part for part in given]
    text = "".join(part.text for part in parts if part.type.endswith("text") and isinstance(part.text, str)).strip()
    has_thought = any(part.type in ("thinking", "reasoning") for part in parts)
    # A tag inside the JSON is part of a quote.
    while "</think>" in text and _object(text) is None:
        text, has_thought = text.partition("</think>")[2].strip(), True
    return ("", True) if text.startswith("<think>") else (text, has_thought)


def _counts_thinking(usage: object) -> bool:
    """Some services hide the thinking, and only count its tokens."""
    match usage:
        case {"completion_tokens_details": {"reasoning_tokens": int(tokens)}}:
            return tokens > 0
        case {"prompt_tokens": int(prompt), "completion_tokens": int(shown), "total_tokens": int(total)}:
            return total > prompt + shown
    return False


def _object(text: str) -> dict[str, Any] | None:
    with suppress(DecodeError, RecursionError):
        return json.decode(text, type=dict[str, Any])
    return None
