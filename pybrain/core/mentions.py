"""The words by which a sentence may mention a name."""

from __future__ import annotations

import re

from pybrain.model.names import UNSPACED, exact
from pybrain.records import Entry, Unread

_WORD = f"[{UNSPACED}]|[^\\W_{UNSPACED}]+|[^\\w\\s\x00-\x7f\u2000-\u206f]"


def words_of(text: str) -> list[str]:
    return re.findall(_WORD, exact(text).casefold())


def short_forms(name: str) -> list[str]:
    """What a story may call `name` for short: "Edith" or "Marsh" for "Dr. Edith Marsh", "key" for "brass key"."""
    words = [word for word in name.split() if word.isalpha()]
    if " " not in name or not words or "of" in words:
        return []
    return words[-1:] if words[-1].islower() or not name.endswith(words[-1]) else [words[0], words[-1]]


def doubtful_words(entry: Entry) -> tuple[str, ...]:
    """The words that the entry casts doubt on."""
    return (entry.record.text, *entry.record.mentions) if isinstance(entry.record, Unread) else entry.unsettles
