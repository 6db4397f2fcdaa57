"""The values that an attribute has had."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct

from pybrain.core.context import Context
from pybrain.core.moment import Moment
from pybrain.model.answer import Evidence
from pybrain.model.times import from_micros
from pybrain.store.tracks import Change, position_of
from pybrain.world import holdings
from pybrain.world.as_of import WorldAsOf
from pybrain.world.cells import INVENTORY


class Version(Struct, frozen=True, repr_omit_defaults=True):
    """The value that the event at `step` gave an attribute; None if it left it without a certain one.

    The value never took effect if the event was `conflicting`, and no longer counts if it was `retracted_by`
    a later step. It is `planned` until the clock gets to its `time`, which is the event's own. One without a time
    holds from when it was `written`.
    """

    step: int
    value: Any
    evidence: Evidence
    time: datetime | None = None
    conflicting: bool = False
    retracted_by: int | None = None
    planned: bool = False
    written: datetime | None = None


def versions(world: WorldAsOf, name: str, attribute: str, context: Context, present: Moment) -> Iterator[Version]:
    """In the order in which they happened."""
    log, known, before = context.log, context.moment.known, context.moment.before
    items: dict[str, int] = {}
    for change in world.versions(name, attribute):
        if before is not None and position_of(change) >= before:
            break
        undone = 0 < change.until <= known
        if undone and not _is_own_retraction(change, context):
            continue
        value: Any = None if isinstance(change.value, tuple) else change.value
        if attribute == INVENTORY:
            holdings.apply(after := dict(items) if undone else items, [(change.step, change.value)])
            value = list(after)
        page, row = log.locate(change.step)
        time, written = (
            None if one is None else from_micros(one) for one in (page.cell("time", row), page.cell("written", row))
        )
        planned = not present.includes(position_of(change), is_local=page.is_local(row))
        retraction = change.until if undone else None
        yield Version(change.step, value, log.cite(change.step), time, change.tried, retraction, planned, written)


def _is_own_retraction(change: Change, context: Context) -> bool:
    """Whether it was undone by the retraction of its own event, not as a consequence of something else."""
    return context.corrections.retraction_of(change.step) == change.until
