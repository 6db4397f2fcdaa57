"""A moment is a pair: known up to a step, and true at a time."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from msgspec import Struct

from pybrain.errors import InputError
from pybrain.model.answer import Unanswerable, unsupported
from pybrain.model.times import LATEST, TICK_OFFSET, ZONE_SPREAD, Position, format_micros, to_micros
from pybrain.model.values import KnownAt
from pybrain.store.log import EpisodicStore


class Moment(Struct, frozen=True):
    known: int
    """Later records, retractions and aliases are not seen."""
    before: Position | None = None
    """What stands there or later on the timeline has not happened. With None, all has."""
    time: int | None = None
    """The time that was asked about, if one was."""
    is_now: bool = False
    """Whether `before` comes from the clock, which a local clock may be ahead of."""

    @classmethod
    def at_time(cls, known: int, time: datetime) -> Moment:
        return cls(known, ((micros := to_micros(time)) + TICK_OFFSET + 1, 0), micros)

    @property
    def reach(self) -> Position | None:
        """`before`, for records whose time has no zone: a local clock may be hours ahead of the present."""
        return (self.before[0] + ZONE_SPREAD, 0) if self.before and self.is_now else self.before

    @property
    def end(self) -> int:
        """All that is known and has a lesser tick has happened."""
        return self.before[0] if self.before else LATEST + TICK_OFFSET + 1

    def includes(self, position: Position, *, is_local: bool) -> bool:
        limit = self.reach if is_local else self.before
        return limit is None or position < limit

    def provenance(self) -> dict[str, Any]:
        return {"target_step": self.known} | ({} if self.time is None else {"target_time": format_micros(self.time)})


def moment_of(log: EpisodicStore, at: int | datetime | None, known_at: KnownAt = None) -> Moment:
    """If `at` is a step, all that was known at that step counts, even its plans."""
    if isinstance(at, int) and known_at is not None:
        raise InputError("a step already says what was known, so known_at cannot be given with one")
    step = at if isinstance(at, int) else known_at
    known = log.last if step is None else step if isinstance(step, int) else log.last_written_by(to_micros(step))
    if known > log.last:
        raise Unanswerable(unsupported("step_out_of_range", f"There is no step {known}: the log has {log.last:,}."))
    if isinstance(at, datetime):
        return Moment.at_time(known, at)
    if at is None and log.latest_time > log.last_written and log.latest_time > (now := log.now()):
        return Moment(known, (now + TICK_OFFSET + 1, 0), is_now=True)
    return Moment(known)
