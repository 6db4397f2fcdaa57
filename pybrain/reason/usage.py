"""How often a name was used, and the priority that abduction gives it."""

from __future__ import annotations

from msgspec import Struct

from pybrain.reason.facts import Snapshot
from pybrain.records import Usage

_NEUTRAL = 0.5
_HALFWAY = 5
"""This many uses take a priority half of the way to 1."""


class UsageStats(Struct, frozen=True):
    """The `priority` is the last one that was set. Without one, it rises from 0.5 towards 1 with the `uses`."""

    uses: int
    last_step: int | None
    priority: float


def usage_at(snapshot: Snapshot, name: str) -> UsageStats:
    name, by_name = snapshot.names.canonical(name), snapshot.store.usage
    entries = (entry for one in snapshot.names.group(name) for entry in by_name.get(one, ()))
    live = sorted(
        (entry.step, entry.record.priority)
        for entry in filter(snapshot.holds, entries)
        if isinstance(entry.record, Usage)
    )
    uses = [step for step, priority in live if priority is None]
    earned = _NEUTRAL + (1 - _NEUTRAL) * len(uses) / (len(uses) + _HALFWAY)
    priority = next((priority for _, priority in reversed(live) if priority is not None), earned)
    return UsageStats(len(uses), uses[-1] if uses else None, priority)
