"""Instants as the log keeps them: whole microseconds since 1970, in UTC."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import TypeAlias

from pybrain.errors import InputError

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def to_micros(moment: datetime) -> int:
    """The instant of `moment`. One without a zone is UTC, wherever the program runs."""
    if moment.utcoffset() is None:
        moment = moment.replace(tzinfo=UTC)
    return (moment - _EPOCH) // _MICROSECOND


def from_micros(micros: int, offset: int | None = None) -> datetime:
    """In UTC, or on a clock that is `offset` seconds ahead of it, if that clock shows a year from 1 to 9999."""
    moment = _EPOCH + micros * _MICROSECOND
    if offset:
        with suppress(OverflowError):
            return moment.astimezone(timezone(timedelta(seconds=offset)))
    return moment


def offset_of(moment: datetime) -> int | None:
    """The whole seconds by which its clock is ahead of UTC. None for UTC, and without a zone."""
    offset = moment.utcoffset()
    return (int(offset.total_seconds()) or None) if offset else None


def format_time(moment: datetime) -> str:
    text = moment.isoformat()
    return f"{text[:-6]}Z" if text.endswith("+00:00") else text


def format_micros(micros: int) -> str:
    return format_time(from_micros(micros))


def find_zone(name: str) -> tzinfo:
    """The zone with an IANA name, or a fixed offset such as +02:00."""
    if name.upper() == "UTC":
        return UTC
    if offset := re.fullmatch(r"([+-])([01]\d|2[0-3])(?::?([0-5]\d))?", name):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size)
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(f"--zone {name!r} is neither a name like Europe/Paris nor an offset like +02:00") from None


EARLIEST = to_micros(datetime.min.replace(tzinfo=UTC))
LATEST = to_micros(datetime.max.replace(tzinfo=UTC))

ZONE_SPREAD = 14 * 3600 * 10**6
"""How far a local clock can be from UTC."""

TICK_OFFSET = 1 - EARLIEST
"""A tick is an instant plus this, which leaves 0 for the records of format 1 that come before every time."""

Position: TypeAlias = tuple[int, int]
"""Where a record stands on the timeline: its tick, then its step."""
