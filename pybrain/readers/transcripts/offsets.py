"""Places in a recording or in a day, in milliseconds. They put speech in order, but are not times."""

from __future__ import annotations

import re
from typing import Any

from pybrain.readers.cells import PaddedFloat
from pybrain.readers.dates import AM_PM, hour_of_day

_CLOCK = re.compile(rf"(?:(\d{{1,4}}):)?(\d{{1,4}}):(\d\d?)(?:[.,](\d{{1,9}}))?({AM_PM})?")
_SECONDS = re.compile(r"\d{1,12}(?:[.,]\d{1,20})?")
_LONGEST_SECONDS = 1e12


def offset_millis(cell: Any) -> int | None:
    """A place in a recording, given in seconds or as a clock."""
    if isinstance(cell, str):
        if not _SECONDS.fullmatch(cell := cell.strip()):
            return clock_millis(cell)
        cell = float(cell.replace(",", "."))
    return round(cell * 1000) if type(cell) in (int, float, PaddedFloat) and abs(cell) < _LONGEST_SECONDS else None


def clock_millis(text: str) -> int | None:
    """`10:30` is read as minutes and seconds, which keeps the order even if they are hours and minutes."""
    found = _CLOCK.fullmatch(text.strip())
    if not found:
        return None
    hours, minutes, seconds, fraction, half = found.groups("")
    fields = [int(field) for field in (hours, minutes, seconds) if field]
    if half:
        fields = [hour_of_day(fields[0], half), *fields[1:], 0][:3]
    whole = sum(field * 60**place for place, field in enumerate(reversed(fields)))
    return whole * 1000 + int(fraction[:3].ljust(3, "0"))
