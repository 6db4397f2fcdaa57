"""The step or the time that a question is about."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, time

from msgspec import Struct

from pybrain.errors import InputError
from pybrain.language.lexicon import word_set

_STEP_WORDS = ("t", "time", "step", "time step", "timestep")
_STEP_PREPOSITIONS = ("at", "as of", "by", "on", "in", "after", "before")
_PREPOSITIONS = (("as", "of"), ("at",), ("on",))
_MONTHS = word_set("""
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
""")
_CLOCK_WORDS = word_set("am pm a.m p.m noon midnight o'clock")
_FILLERS = word_set("the of at on time utc gmt z monday tuesday wednesday thursday friday saturday sunday")
_TIME_WORDS = _MONTHS | _CLOCK_WORDS | _FILLERS
_DIGITS = r"(?:utc|gmt)?[+-]?[0-9][0-9:./+tz-]*(?:st|nd|rd|th|am|pm)?"
_CLOCK = r"[0-9]:[0-9]{2}|[0-9] ?[ap]\.?m\b|noon|midnight|o'clock"
_NUMERIC_DATE = (
    r"(?<![0-9.])(?:[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2[0-9]{2,4})(?![0-9.])"
)
_MAX_WORDS = 12
_MAX_DIGITS = 18


class Moment(Struct, frozen=True):
    at: int | datetime
    span: bool = False
    """Said of an event, as in "Who left on 3 March 2026?", these words would mean a span of time."""


def split_moment(text: str) -> tuple[str, Moment | None]:
    """`text` without the step or the time at its end or its start, and that moment."""
    words = text.split()
    if not any(map(str.isdigit, text)) and not _CLOCK_WORDS.intersection(text.lower().split()):
        return text, None
    for size in range(min(len(words) - 1, _MAX_WORDS), 0, -1):
        if moment := _read_moment(words[-size:]):
            return " ".join(words[:-size]).rstrip(","), moment
        if moment := _read_moment(words[:size]):
            return " ".join(words[size:]), moment
    return text, None


def _read_moment(words: list[str]) -> Moment | None:
    keys = [word.lower().rstrip(",:") for word in words]
    if step := _read_step(" ".join(keys)):
        return step
    preposition = next((one for one in _PREPOSITIONS if tuple(keys[: len(one)]) == one), None)
    if preposition is None or not _looks_like_time(keys[len(preposition) :]):
        return None
    text = " ".join(words[len(preposition) :]).rstrip(",:")
    moment = _read_time(text)
    if isinstance(moment, datetime):
        return Moment(moment)
    clock = time.min if preposition == ("at",) else time.max
    return Moment(datetime.combine(moment, clock, UTC), span=preposition == ("on",))


def _read_step(text: str) -> Moment | None:
    """Reads "at step 5" and "at t=5". Only the second can do without its preposition."""
    preposition = next((one for one in _STEP_PREPOSITIONS if text.startswith(f"{one} ")), "")
    words, _, number = " ".join(text[len(preposition) :].replace("=", " ").replace("#", " ").split()).rpartition(" ")
    if words not in _STEP_WORDS or not is_step(number) or not (preposition or "=" in text):
        return None
    return Moment(checked_step(int(number) - (preposition == "before")), span=preposition == "after")


def is_step(text: str) -> bool:
    return text.removeprefix("-").isdecimal() and len(text) <= _MAX_DIGITS


def checked_step(step: int) -> int:
    if step < 0:
        raise InputError(f"a step cannot be negative: {step}")
    return step


def _looks_like_time(keys: list[str]) -> bool:
    """Tells "at 3 March 2026" and "at 12:00" from "at gate 3" and "at 10.0.0.1"."""
    if not keys or keys[-1] in ("the", "of", "at", "on"):
        return False
    words = [key.rstrip(".") for key in keys]
    if not all(word in _TIME_WORDS or re.fullmatch(_DIGITS, word) for word in words):
        return False
    text = " ".join(words)
    dated = bool(_MONTHS.intersection(words)) and any(map(str.isdigit, text))
    return dated or any(re.search(pattern, text) for pattern in (_NUMERIC_DATE, _CLOCK))


def read_iso_time(text: str) -> datetime | None:
    """The instant that `text` gives in ISO 8601, if it does."""
    try:
        return _in_utc(datetime.fromisoformat(text.upper()))
    except (ValueError, OverflowError):
        return None


def _read_time(text: str) -> date:
    """A datetime if `text` has a time of day, and otherwise a date."""
    has_clock = re.search(rf"{_CLOCK}|[0-9]t[0-9]", text.lower()) is not None
    # fromisoformat takes any character as the separator, and would read the zone in "2026-03-01+02:00" as a time.
    moment = read_iso_time(text) if text[10:11] in ("", " ", "T", "t") else None
    moment = moment or _read_spelled_time(text)
    return moment if has_clock else moment.date()


def _read_spelled_time(text: str) -> datetime:
    from dateutil import parser

    # dateutil reads "UTC+2" as POSIX does, two hours behind.
    plain = re.sub(r"(?:utc|gmt) ?(?=[+-])|\b(?:the|time|on|at|of)\b", " ", text.lower())
    plain = plain.replace("noon", "12:00").replace("midnight", "00:00").replace(" o'clock", ":00").upper()
    year_first = re.search(r"(?<![0-9])[0-9]{4}[-/.]", plain) is not None
    try:
        # A part that is missing shows as a difference between two defaults.
        moment = parser.parse(plain, default=datetime(2000, 1, 1, tzinfo=UTC))
        other = parser.parse(plain, default=datetime(2004, 3, 3, tzinfo=UTC))
        swapped = parser.parse(plain, default=datetime(2000, 1, 1, tzinfo=UTC), dayfirst=not year_first)
        missing = [part for part in ("year", "month", "day") if getattr(moment, part) != getattr(other, part)]
        instant = _in_utc(moment)
    except (ValueError, OverflowError):
        raise InputError(f"{text!r} is not a valid date or time") from None
    if "year" in missing and "month" in missing:
        raise InputError(f"{text!r} is a time of day without a date: write it as in 2026-03-01 12:00")
    if missing or f"{moment.year:04}" not in text:
        raise InputError(f"{text!r} does not give the {(missing or ['full year'])[0]}: write it as in 2026-03-01")
    if swapped != moment:
        raise InputError(f"{text!r} is ambiguous: write {swapped:%Y-%m-%d} or {moment:%Y-%m-%d}")
    return instant


def _in_utc(moment: datetime) -> datetime:
    return moment.replace(tzinfo=UTC) if moment.utcoffset() is None else moment.astimezone(UTC)
