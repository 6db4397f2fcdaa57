"""The times that a chat program writes in its user's locale, put into a form that `TimeReader` takes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from pybrain.readers.dates import DATE_ORDERS, readings, split_time
from pybrain.readers.day_periods import Hours, hours_meant, letters
from pybrain.readers.transcripts.speech import Speech, SpeechPiece

DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_REMOVING_MARKS = dict.fromkeys(map(ord, DIRECTION_MARKS))

_DATE = r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}"
_CLOCK = r"\d\d?(?:[:.]|\s?h\s?)\d\d(?:[:.]\d\d|\smin\s\d\d\ss)?"
_WORDS = r"[^\d\[\]:]"
STAMP = rf"{_WORDS}{{0,12}}?(?:{_DATE}{_WORDS}{{1,30}}?{_CLOCK}|{_CLOCK}{_WORDS}{{1,30}}?{_DATE}){_WORDS}{{0,30}}?"
"""A date in figures and a clock, in either order and any script, among words."""

_LAYOUTS = [
    re.compile(rf"(\D*)(?P<{first}>{one})(\D+)(?P<{second}>{other})(\D*)")
    for (first, one), (second, other) in ((("date", _DATE), ("clock", _CLOCK)), (("clock", _CLOCK), ("date", _DATE)))
]
_NUMBER = re.compile(r"\d+")
_HALVES = (frozenset(range(6, 12)), frozenset(range(12))), (frozenset(range(12, 19)), frozenset(range(12, 24)))
_FIRST_YEAR = 2009
"""Neither WhatsApp nor Discord is older."""
_BUDDHIST = re.compile(r"(\d+/\d+/)(?:25)?(5[2-9]|[6-9]\d)")
_BUDDHIST_2500 = 1957


class _Stamp(NamedTuple):
    date: str
    hour: int
    minutes: str
    phrase: str


def without_marks(text: str) -> str:
    """Without the invisible characters that set the direction of writing."""
    return text.translate(_REMOVING_MARKS)


def add_dated(speech: Speech, messages: Sequence[tuple[SpeechPiece, str]]) -> None:
    """Add messages, which are oldest first, each with its time as written."""
    unread = () if speech.options.time_format else {written for _, written in messages}
    stamps = {written: stamp for written in unread if (stamp := _split(written))}
    hours = _hours({stamp.phrase for stamp in stamps.values()}, max((one.hour for one in stamps.values()), default=0))
    dates = _gregorian(list(dict.fromkeys(stamps[written].date for _, written in messages if written in stamps)))
    if not speech.options.date_order:
        _settle_order(list(dates.values()), speech)
    for piece, written in messages:
        if not (stamp := stamps.get(written)):
            speech.add(piece, written)
        elif stamp.date not in dates:
            speech.count("kept without a time, as the calendar is not the Gregorian one", piece.line)
            speech.add(piece)
        elif stamp.phrase not in hours or (hour := _hour(stamp.hour, hours[stamp.phrase])) is None:
            speech.count("kept without a time, as the words beside the clock do not show the hour", piece.line)
            speech.add(piece)
        else:
            speech.add(piece, f"{dates[stamp.date]} {hour}:{stamp.minutes}")


def _split(written: str) -> _Stamp | None:
    """None for one that is left to `TimeReader` as it is, such as one with a zone or a month's name."""
    if (plain := split_time(written)) and (plain.zone_name or plain.offset is not None) and readings(plain.day):
        return None
    found = next(filter(None, (layout.fullmatch(written) for layout in _LAYOUTS)), None)
    if not found or written[: found.start("date")][-1:].isalpha():  # The letter of an era, as in R8/03/21.
        return None
    date = _NUMBER.sub(lambda number: str(int(number[0])).zfill(len(number[0])), found["date"])
    hour, *minutes = map(int, _NUMBER.findall(found["clock"]))
    # Only dots without spaces show that the day comes first.
    date = date if date.count(".") == 2 and " " not in date else "/".join(_NUMBER.findall(date))
    return _Stamp(date, hour, ":".join(f"{field:02}" for field in minutes), letters("".join(found.group(1, 3, 5))))


def _hours(phrases: set[str], latest: int) -> dict[str, Hours | None]:
    """The hours that each phrase may mean. One that stands beside every time of a 24-hour clock says nothing."""
    return dict.fromkeys(phrases) if latest > 12 and len(phrases) == 1 else hours_meant(phrases)


def _hour(shown: int, meant: Hours | None) -> int | None:
    if meant is None or shown > 12:
        return shown
    either = {shown % 12, shown % 12 + 12}
    # Older phones use the words for forenoon and afternoon for all of their half of the day.
    fitting = meant & either or next((half & either for core, half in _HALVES if meant <= core), frozenset())
    return min(fitting) if len(fitting) == 1 else None


def _gregorian(dates: list[str]) -> dict[str, str]:
    """Thailand's years are converted. Dates in a calendar with other months are left out."""
    if all(found := list(map(_BUDDHIST.fullmatch, dates))):
        return {match[0]: f"{match[1]}{_BUDDHIST_2500 + int(match[2])}" for match in filter(None, found)}
    return {date: date for date in dates if not re.search(r"1[34]\d\d", date)}


def _settle_order(dates: list[str], speech: Speech) -> None:
    """Set the `date_order`, if only one makes all the dates valid and recent or, of several, makes them ascend."""
    runs = {order: [readings(date).get(order) for date in dates] for order in DATE_ORDERS}
    valid = {order: list(filter(None, run)) for order, run in runs.items() if dates and all(run)}
    recent = {order: run for order, run in valid.items() if min(run).year >= _FIRST_YEAR}
    orders = [order for order, run in recent.items() if all(day <= later for day, later in pairwise(run))]
    if len(orders) == 2 and "ymd" in orders and len(dates) > 1 and len({day.day for day in recent["ymd"]}) == 1:
        orders.remove("ymd")
        speech.findings.note(f"dates such as {dates[0]} are read with the year last; if not, give --date-order")
    if len(orders := orders or list(recent)) == 1:
        speech.options = replace(speech.options, date_order=orders[0])
