"""How a relation is named after its words."""

from __future__ import annotations

import re


def relation_name(words: str) -> str:
    """The relation `IDLE_TIME` for "idle time"."""
    return re.sub(r"[\s_-]+", "_", words.strip()).upper()
