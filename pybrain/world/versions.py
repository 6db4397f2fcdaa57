"""The values that an attribute has had."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from typing import Any

from msgspec import Struct

from pybrain.core.corrections import Corrections
from pybrain.model.answer import Evidence
from pybrain.model.times import from_micros
from pybrain.world import holdings
from pybrain.world.cells import INVENTORY, TICK_OFFSET
from pybrain.world.moment import Moment
from pybrain.world.ports import Log
from pybrain.world.tracks import Change, changes_in, position_of


class Version(Struct, frozen=True, repr_omit_defaults=True):
    """The value that the event at `step` gave an attribute; None if it left it without a certain one.

    The value never took effect if the event was `conflicting`, and no longer counts if it was `retracted_by`
    a later step. `time` is the event's own, or the greatest before it.
    """

    step: int
    value: Any
    evidence: Evidence
    time: datetime | None = None
    conflicting: bool = False
    retracted_by: int | None = None


def versions(moment: Moment, name: str, attribute: str, log: Log, corrections: Corrections) -> Iterator[Version]:
    """In the order in which they happened."""
    items: dict[str, int] = {}
    for change in chain.from_iterable(map(changes_in, moment.history.track(name, attribute).onward())):
        if moment.before is not None and position_of(change) >= moment.before:
            break
        undone = 0 < change.until <= moment.known
        if (change.since or change.step) > moment.known or (undone and not _withdrawn(change, moment, corrections)):
            continue
        value: Any = None if isinstance(change.value, tuple) else change.value
        if attribute == INVENTORY:
            holdings.apply(after := dict(items) if undone else items, [(change.step, change.value)])
            value = list(after)
        time = from_micros(change.tick - TICK_OFFSET) if change.tick else None
        yield Version(change.step, value, log.cite(change.step), time, change.tried, change.until if undone else None)


def _withdrawn(change: Change, moment: Moment, corrections: Corrections) -> bool:
    """Whether it was undone by the retraction of its own event, not as a consequence of something else."""
    return moment.in_force.retracts(change.step, change.step) and corrections.retraction_of(change.step) == change.until
