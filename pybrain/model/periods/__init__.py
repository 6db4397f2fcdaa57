"""The days that English words point to: "yesterday", "last Friday", "two weeks ago", "7 July 2023".

`tags` marks the words that may tell of time, `phrases` finds each phrase and every reading of it, `days` does the
calendar's arithmetic, `tense` says which way a clause looks, `attachment` whether the date belongs to its verb, and
`snippets` blanks out code. `prefilter` spares most texts all that.

A text gets the one reading that is sure, or none. A question gets them all.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, tzinfo
from itertools import pairwise

from msgspec import Struct

from pybrain.model.periods.days import Days
from pybrain.model.periods.phrases import TimePhrase, phrases_in
from pybrain.model.periods.prefilter import may_tell_time, tells_time
from pybrain.model.periods.snippets import without_code

__all__ = ["Period", "has_time_words", "periods_asked", "periods_in"]

_is_parted = re.compile(r"[.!?;\n]|\b(?:but|and|so|then)\b", re.IGNORECASE).search
_RANGE_LINKS = {"and": ("between",), "to": ("from", "between"), "until": ("from",), "through": ("from",)}


class Period(Struct, frozen=True):
    """The whole days within which `text` points, from `start` up to but not including `end`."""

    text: str
    start: datetime
    end: datetime

    def __str__(self) -> str:
        """The days in ISO 8601, as briefly as they allow: 2023-05-07, 2023-05, 2023, or 2023-05-01 to 2023-05-07."""
        first, after = self.start.date(), self.end.date()
        last = date.fromordinal(max(after.toordinal() - 1, 1))
        if first.day == after.day == 1 and first.year == last.year:
            if first.month == last.month:
                return first.isoformat()[:7]
            if first.month == after.month:
                return first.isoformat()[:4]
        return first.isoformat() if first == last else f"{first} to {last}"


def periods_in(text: str, said: datetime | None) -> tuple[Period, ...]:
    """What the words point to from when they were `said`, in that zone. Without it, only dates that have a year.

    A phrase that can be read in two ways gives nothing, or one period that holds both readings.
    """
    if not may_tell_time(text):
        return ()
    phrases = [phrase for phrase in phrases_in(without_code(text), said, None) if len(phrase.readings) == 1]
    misread = {
        phrase.start
        for one, other in pairwise(phrases)
        if not _is_parted(text, one.end, other.start)
        for phrase, frame in ((one, other), (other, one))
        if _falls_outside(phrase, frame)
    }
    found = (_period(phrase.text, phrase.readings[0], said) for phrase in phrases if phrase.start not in misread)
    return tuple(dict.fromkeys(found))


def periods_asked(question: str, now: datetime, years: range) -> tuple[Period, ...]:
    """Every reading of the dates in a question. A date with no year is read in each of `years`."""
    phrases = list(phrases_in(question, now, years))
    found = [(phrase.text, days) for phrase in phrases for days in phrase.readings]
    for one, other in pairwise(phrases):
        found += _between(question, one, other)
    return tuple(dict.fromkeys(_period(text, days, now) for text, days in found))


def has_time_words(text: str) -> bool:
    """Whether a line says when something happened, or for how long. Quick enough for every line that is indexed."""
    if (verdict := tells_time(text)) is not None:
        return verdict
    return any(phrase.readings for phrase in phrases_in(text, None, range(0)))


def _falls_outside(phrase: TimePhrase, frame: TimePhrase) -> bool:
    """In "back in 2019 we went in June", the June is not the last one."""
    days, around = phrase.readings[0], frame.readings[0]
    return phrase.recurs and around.length > days.length and around.distance(days.start) > 0


def _between(question: str, one: TimePhrase, other: TimePhrase) -> Iterator[tuple[str, Days]]:
    """The stretch that "between 11 August and 15 August" spans, from each start to the first end after it."""
    openers = _RANGE_LINKS.get(question[one.end : other.start].strip().lower(), ())
    if question[max(one.start - 10, 0) : one.start].rstrip().lower().endswith(openers):
        for last in other.readings:
            if first := max((days for days in one.readings if days < last), default=None):
                yield question[one.start : other.end], Days(first.start, last.end)


def _period(text: str, days: Days, said: datetime | None) -> Period:
    zone: tzinfo = (said and said.tzinfo) or UTC
    return Period(text, datetime.combine(days.start, time(), zone), datetime.combine(days.end, time(), zone))
