from collections.abc import Callable

import pytest

from pybrain.language import Grammar, StoryReader
from pybrain.model.wording import describe_record
from pybrain.records import Event, Unread


def _read(text: str, grammar: Grammar | None = None) -> list[str]:
    told = []
    for entry in StoryReader(grammar).read(text.split("\n")):
        record = entry.record
        if isinstance(record, Event):
            parts = (record.actor, record.action, record.object, record.recipient, record.value)
            told.append(" | ".join(str(part) for part in parts if part is not None))
        elif isinstance(record, Unread):
            told.append(" ".join(("?", *sorted(record.mentions))))
        else:
            told.append(describe_record(record))
    return told


@pytest.fixture
def read() -> Callable[..., list[str]]:
    """Reads a story into one string an entry: "Ann | gives | key | Bob", or "?" and the mentions if unread."""
    return _read
