"""The events whose place in time is in doubt, and the cells that their order matters to."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import compress, count
from typing import Any

from pybrain.model.batch import Batch
from pybrain.model.columns import bounds, cells_in
from pybrain.model.times import TICK_OFFSET

_HOUR = 3600 * 10**6


class Unsure(StrEnum):
    """The ways in which an event's place in time is in doubt. The index of names has tracks for each, by cell."""

    FORMAT_1 = "format 1"
    UNKNOWN = "unknown"
    NEAR = "near"
    """It may have been up to some hours earlier than its latest possible time."""
    AHEAD = "ahead"
    """Its time has no zone, and was ahead of the clock."""


def cells_of(events: Batch, row: int) -> list[tuple[str, str]]:
    """The cell that an event sets. For any other event, each of its names with "", for the built-in attributes."""
    subject = events.cell("resolved_subject", row) or events.cell("subject", row)
    target, recipient = events.cell("object", row), events.cell("recipient", row)
    if events.cell("action", row) == "sets":
        if target != "location":
            return [(subject, target)]
        target = events.cell("value", row)
    return [(name, "") for name in dict.fromkeys((subject, target, recipient)) if isinstance(name, str)]


def maybe_unsure(batch: Batch) -> Iterable[int]:
    """The rows that are worth a call of `uncertainty`, which finds nothing in the others."""
    written, times, timings = batch.cell("written", 0), batch.column("time"), batch.columns.get("timing", ())
    if "placed" in batch.columns or (written is None and None in times):
        return range(batch.size)
    suspect = set(cells_in(timings)) - {None}
    if "local" in suspect and written is not None and None not in times and bounds(times)[1] <= written:
        suspect.remove("local")
    return compress(count(), map(suspect.__contains__, timings)) if suspect else ()


def uncertainty(batch: Batch, row: int) -> tuple[Unsure, int, int] | None:
    """Why a record's place in time is in doubt, and the least and the greatest tick that it may have had."""
    cells: Sequence[Any] = [batch.cell(name, row) for name in ("time", "written", "placed", "timing")]
    (time, written, placed, timing), tick = cells, batch.tick(row)
    if written is None:
        return (Unsure.FORMAT_1, 0, 0) if time is None else None
    if timing == "unknown":
        return Unsure.UNKNOWN, 0, written + TICK_OFFSET
    if placed is not None:
        return Unsure.NEAR, (written if time is None else time) + TICK_OFFSET, tick
    if timing in ("tied", "repeated"):
        return Unsure.NEAR, tick, tick + _HOUR * (timing == "repeated")
    return (Unsure.AHEAD, tick, tick) if timing == "local" and time is not None and time > written else None
