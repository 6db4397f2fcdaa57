"""LangChain's messages, as `messages_to_dict`, `dumps` and `model_dump` write them."""

from __future__ import annotations

from typing import Any

_ROLES = {
    "human": "user",
    "ai": "assistant",
    "system": "system",
    "tool": "tool",
    "function": "tool",
    "remove": "system",
}


def with_role(message: Any) -> Any:
    """One of LangChain's messages with a `role`, as other chat messages have. Anything else is returned as it is."""
    match message:
        case {"lc": 1, "id": [*_, str(kind)], "kwargs": {"content": _} as fields}:
            pass
        case {"type": str(kind), "data": {"content": _} as fields} | ({"type": str(kind), "content": _} as fields):
            pass
        case _:
            return message
    kind = kind.removesuffix("Chunk").removesuffix("Message").lower()
    role = fields.get("role") if kind in ("chat", "generic") else _ROLES.get(kind)
    return {"role": role, **fields} if role else message
