"""What each signal adds to a record's score. `benchmarks/recall.py` fits them, and measures what each is worth."""

from __future__ import annotations

from typing import NamedTuple


class Weights(NamedTuple):
    # For each word of the search, times its rarity, where it is in:
    own: float = 0.0
    """The record itself."""
    question: float = 0.0
    """A question in the turn before."""
    earlier: float = 0.0
    """The last turn but one, which is mostly the same speaker's."""
    around: float = 0.0
    """Its turn, or one of the two on either side."""
    sitting: float = 0.0

    # Once for each record:
    speaker: float = 0.0
    """The search names its speaker."""
    date: float = 0.0
    """The search names a period that it lies in."""
    after_date: float = 0.0
    """It lies in the week after one, when people tell of it."""
    length: float = 0.0
    time_words: float = 0.0
    """It has some, and the search asks when."""
    name: float = 0.0
    asked_name: float = 0.0
    """It has a name, and the search asks for one."""

    # For the likeness in meaning to the search of:
    meaning: float = 0.0
    """The record itself."""
    meaning_sitting: float = 0.0
    """The nearest record in its sitting."""


BY_WORDS = Weights(
    own=1.8,
    question=0.7,
    earlier=0.5,
    around=0.8,
    sitting=4.3,
    speaker=2.6,
    date=4.8,
    after_date=2.8,
    length=1.1,
    time_words=2.5,
    name=0.8,
    asked_name=1.6,
)
WITH_MEANING = Weights(
    own=0.8,
    question=0.6,
    earlier=0.3,
    around=0.8,
    sitting=2.5,
    speaker=2.5,
    date=4.6,
    after_date=2.7,
    length=1.0,
    time_words=2.6,
    name=0.7,
    asked_name=1.6,
    meaning=0.3,
    meaning_sitting=0.4,
)
