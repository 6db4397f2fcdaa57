"""JSON documents as the values of a name, escaped so that loose matching and normalising cannot touch them."""

from __future__ import annotations

import json
import re
import reprlib
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from pybrain.brain import Brain
from pybrain.errors import InputError, InputTypeError
from pybrain.model.names import without_surrogates
from pybrain.records import Entry, Event
from pybrain.world import Version

_ATTRIBUTE = "document"
_ESCAPED = re.compile(r"[^a-z0-9-]+")


def name_of(*labels: str) -> str:
    """Names match loosely, so all but lowercase letters, digits and hyphens is escaped as in a URL."""
    return "/".join(
        _ESCAPED.sub(lambda run: "%" + run[0].encode(errors="surrogatepass").hex("%"), one) for one in labels
    )


def labels_of(name: str) -> tuple[str, ...]:
    return tuple(unquote(label, errors="surrogatepass") for label in name.split("/"))


def document_entry(name: str, document: Any, words: str, source: str) -> Entry:
    """The record that gives `name` a document. A search finds it by `words` alone."""
    try:
        text = json.dumps(document, separators=(",", ":"), allow_nan=False)  # ASCII, which no normalising changes.
        if json.loads(text) != document:
            raise TypeError("it has a tuple, or a key that is not a string")
    except (TypeError, ValueError) as error:
        raise InputTypeError(f"{reprlib.repr(document)} would not come back from JSON as it is: {error}") from None
    event = Event(name, "sets", _ATTRIBUTE, value=text)
    return Entry(record=event, text=without_surrogates(words) or " ", source=source)


def versions_of(brain: Brain, name: str) -> list[Version]:
    """With the retracted ones, the oldest first. Each `value` is JSON."""
    try:
        return brain.history(name, _ATTRIBUTE)
    except InputError:  # No name has a document yet.
        return []


def live_versions_of(brain: Brain, name: str) -> list[Version]:
    return [version for version in versions_of(brain, name) if not version.retracted_by]


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from strings_in(member)
