"""The step or the time that a question is about."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime, time, tzinfo
from itertools import takewhile

from msgspec import Struct

from pybrain.errors import InputError
from pybrain.model.time_words import MONTHS, WEEKDAYS
from pybrain.model.times import find_zone
from pybrain.model.word_lists import word_set

_STEP_WORDS = ("t", "time", "step", "time step", "timestep")
_STEP_PREPOSITIONS = ("at", "as of", "by", "on", "in", "after", "before")
_PREPOSITIONS = (("as", "of"), ("at",), ("on",))
_BEFORE_A_DATE = word_set("in on at of by before after since until during around last")
_FILLERS = word_set("the of at on")
_CLOCK_WORDS = word_set("am pm a.m p.m noon midnight o'clock")
_TIME_WORDS = word_set("time utc gmt z").union(MONTHS, WEEKDAYS, _CLOCK_WORDS, _FILLERS)
_DIGITS = r"(?:utc|gmt)?[+-]?[0-9][0-9:./+tz-]*(?:st|nd|rd|th|am|pm)?"
_CLOCK = r"[0-9]:[0-9]{2}|[0-9] ?[ap]\.?m\b|noon|midnight|o'clock"
_NUMERIC_DATE = (
    r"(?<![0-9.])(?:[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2[0-9]{2,4})(?![0-9.])"
)
_YEAR_OR_DAY = r"(?:19|20)[0-9]{2}(?:-[0-9]{2})?|[0-9]{1,2}/[0-9]{1,2}"
_MAX_WORDS = 12
_MAX_DIGITS = 18


class UnclearMomentError(InputError):
    """Words name a moment, but it is partial, ambiguous or impossible."""


class NamedMoment(Struct, frozen=True):
    at: int | datetime
    span: bool = False
    """Said of an event, as in "Who left on 3 March 2026?", these words would mean a span of time."""


def parse_moment(text: str, zone: str | None = None) -> int | datetime:
    """A step, or a time in UTC. One written without a zone is in `zone`. Raises `InputError` for anything else."""
    if _is_step(text):
        return _checked_step(int(text))
    moment = _read_moment(["at", *text.split()], find_zone(zone or "UTC"))
    if moment is None:
        raise UnclearMomentError(f"{text[:40]!r} is neither a step nor a time such as 2026-03-01T12:00")
    return moment.at


def parse_step_or_iso_time(text: str, zone: tzinfo) -> int | datetime:
    if _is_step(text):
        return _checked_step(int(text))
    if written := _read_iso_time(text):
        return _instant(written, zone)
    raise UnclearMomentError(f"it needs a step or an ISO time such as 2026-03-01T12:00, not {text[:40]!r}")


def split_moment(text: str, zone: tzinfo) -> tuple[str, NamedMoment | None]:
    """`text` without the step or the time at its end or its start, and that moment."""
    words = text.split()
    if not any(map(str.isdigit, text)) and not _CLOCK_WORDS.intersection(text.lower().replace(",", " ").split()):
        return text, None
    for size in range(min(len(words) - 1, _MAX_WORDS), 0, -1):
        if moment := _read_moment(words[-size:], zone):
            return " ".join(words[:-size]).rstrip(","), moment
        if moment := _read_moment(words[:size], zone):
            return " ".join(words[size:]), moment
    return text, None


def check_dates(text: str) -> None:
    """Raises `UnclearMomentError` if a preposition anywhere in `text` governs a date that is no single instant."""
    words = [word.rstrip(",?") for word in text.split()]
    keys = [word.lower() for word in words]
    for start in (at + 1 for at, key in enumerate(keys) if key in _BEFORE_A_DATE):
        run = list(takewhile(_is_time_word, keys[start : start + _MAX_WORDS]))
        while run and run[-1] in _FILLERS:
            run.pop()
        written = " ".join(words[start : start + len(run)])
        if _looks_like_time(run):
            _read_time(written)
        elif _is_part_of_date(run, last=start + len(run) == len(keys)):
            raise UnclearMomentError(f"{written!r} is only part of a date: write it as in 2026-03-01")


def _is_part_of_date(keys: list[str], *, last: bool) -> bool:
    """Only as the `last` words is "the 3rd" a day, and not the start of "the 3rd floor"."""
    if any(key in MONTHS or key in WEEKDAYS or re.fullmatch(_YEAR_OR_DAY, key) for key in keys):
        return True
    return last and any(re.fullmatch(r"[0-9]{1,2}(?:st|nd|rd|th)", key) for key in keys)


def _is_time_word(key: str) -> bool:
    return key.rstrip(".") in _TIME_WORDS or re.fullmatch(_DIGITS, key.rstrip(".")) is not None


def _read_moment(words: list[str], zone: tzinfo) -> NamedMoment | None:
    keys = [word.lower().rstrip(",:") for word in words]
    if step := _read_step(" ".join(keys)):
        return step
    preposition = next((one for one in _PREPOSITIONS if tuple(keys[: len(one)]) == one), None)
    if preposition is None or not _looks_like_time(keys[len(preposition) :]):
        return None
    text = " ".join(words[len(preposition) :]).rstrip(",:")
    written = _read_time(text)
    if isinstance(written, datetime):
        return NamedMoment(_instant(written, zone))
    clock = time.min if preposition == ("at",) else time.max.replace(fold=1)
    return NamedMoment(_instant(datetime.combine(written, clock, zone), zone), span=preposition == ("on",))


def _instant(written: datetime, zone: tzinfo) -> datetime:
    if written.tzinfo is None and zone.utcoffset(written) != zone.utcoffset(written.replace(fold=1)):
        raise UnclearMomentError(f"the clocks of {zone} skipped or repeated {written}: add its offset, such as +02:00")
    try:
        return written.replace(tzinfo=written.tzinfo or zone).astimezone(UTC)
    except OverflowError:
        raise UnclearMomentError(f"{written} lies outside the years 1 to 9999 in UTC") from None


def _read_step(text: str) -> NamedMoment | None:
    """Reads "at step 5" and "at t=5". Only the second can do without its preposition."""
    preposition = next((one for one in _STEP_PREPOSITIONS if text.startswith(f"{one} ")), "")
    words, _, number = " ".join(text[len(preposition) :].replace("=", " ").replace("#", " ").split()).rpartition(" ")
    if words not in _STEP_WORDS or not _is_step(number) or not (preposition or "=" in text):
        return None
    return NamedMoment(_checked_step(int(number) - (preposition == "before")), span=preposition == "after")


def _is_step(text: str) -> bool:
    return text.removeprefix("-").isdecimal() and len(text) <= _MAX_DIGITS


def _checked_step(step: int) -> int:
    if step < 0:
        raise UnclearMomentError(f"a step cannot be negative: {step}")
    return step


def _looks_like_time(keys: list[str]) -> bool:
    """Tells "at 3 March 2026" and "at 12:00" from "at gate 3" and "at 10.0.0.1"."""
    if not keys or keys[-1] in _FILLERS or not all(map(_is_time_word, keys)):
        return False
    words = [key.rstrip(".") for key in keys]
    text = " ".join(words)
    dated = not MONTHS.keys().isdisjoint(words) and any(map(str.isdigit, text))
    return dated or any(re.search(pattern, text) for pattern in (_NUMERIC_DATE, _CLOCK))


def _read_iso_time(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text.upper())
    except ValueError:
        return None


def _read_time(text: str) -> date:
    """A datetime if `text` has a time of day, and otherwise a date."""
    has_clock = re.search(rf"{_CLOCK}|[0-9]t[0-9]", text.lower()) is not None
    # fromisoformat takes any character as the separator, and would read the zone in "2026-03-01+02:00" as a time.
    moment = _read_iso_time(text) if text[10:11] in ("", " ", "T", "t") else None
    moment = moment or _read_spelled_time(text)
    return moment if has_clock else moment.date()


def _read_spelled_time(text: str) -> datetime:
    from dateutil import parser

    # dateutil reads "UTC+2" as POSIX does, two hours behind.
    plain = re.sub(r"(?:utc|gmt) ?(?=[+-])|\b(?:the|time|on|at|of)\b", " ", text.lower())
    plain = plain.replace("noon", "12:00").replace("midnight", "00:00").replace(" o'clock", ":00").upper()
    year_first = re.search(r"(?<![0-9])[0-9]{4}[-/.]", plain) is not None
    # A part that is missing shows as a difference between two defaults.
    one, another = map(datetime.fromisoformat, ("2000-01-01", "2004-03-03"))
    try:
        moment = parser.parse(plain, default=one)
        other = parser.parse(plain, default=another)
        swapped = parser.parse(plain, default=one, dayfirst=not year_first)
        missing = [part for part in ("year", "month", "day") if getattr(moment, part) != getattr(other, part)]
        moment.utcoffset()  # Raises for an offset of a day or more.
    except (ValueError, OverflowError):
        raise UnclearMomentError(f"{text!r} is not a valid date or time") from None
    if "year" in missing and "month" in missing:
        raise UnclearMomentError(f"{text!r} is a time of day without a date: write it as in 2026-03-01 12:00")
    if missing or f"{moment.year:04}" not in text:
        raise UnclearMomentError(
            f"{text!r} does not give the {(missing or ['full year'])[0]}: write it as in 2026-03-01"
        )
    if "o'clock" in text.lower() and 1 <= moment.hour <= 12 and not re.search(r"[AP]\.?M\b", plain):
        raise UnclearMomentError(f"{text!r} is ambiguous: add am or pm")
    if swapped != moment:
        raise UnclearMomentError(f"{text!r} is ambiguous: write {swapped:%Y-%m-%d} or {moment:%Y-%m-%d}")
    return moment
