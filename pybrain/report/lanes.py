"""Which attribute and which names the timeline's lanes follow, and the values that came late."""

from __future__ import annotations

from collections import Counter
from itertools import islice
from math import inf
from typing import NamedTuple

from pybrain.brain import Brain
from pybrain.records import Alias
from pybrain.report.contents import Contents
from pybrain.world import Version

LANES = 8
_LANE_EVENTS = 2000
"""A name with more has no marks for its late events, which could not be told apart."""


class TimelineLane(NamedTuple):
    name: str
    steps: list[int]
    late: list[Version]
    """The values that were written after one that is dated later, and so never were the latest."""


def lanes_of(
    brain: Brain, contents: Contents, attribute: str, names: list[str], events: Counter[str]
) -> list[TimelineLane]:
    """For the first of the names that have the attribute. An item's lane of places also shows who holds it."""
    keys = (attribute, "held_by") if attribute == "location" else (attribute,)
    owners = {key: set(contents.owners.get(key, ())) for key in keys}
    aliases = {entry.record.name for entry in contents.listing("alias")[1] if isinstance(entry.record, Alias)}
    chosen = (name for name in names if name not in aliases and any(name in owners[key] for key in keys))
    lanes = []
    for name in islice(chosen, LANES):
        tracks = [
            brain.history(name, key) if events[name] <= _LANE_EVENTS and name in owners[key] else [] for key in keys
        ]
        lanes.append(TimelineLane(name, [version.step for track in tracks for version in track], _late(tracks[0])))
    return lanes


def telling_attribute(contents: Contents) -> str:
    """A place, or else the attribute whose values recur most: a status, and not a total."""
    if "location" in contents.owners or not contents.assigned:
        return "location"
    given = Counter(zip(contents.of_events("object"), contents.of_events("value"), strict=True))
    events, values = Counter(key for key, _ in given.elements()), Counter(key for key, _ in given)
    return str(max(contents.assigned, key=lambda key: events[key] / values[key]))


def _late(history: list[Version]) -> list[Version]:
    late, earliest = [], inf
    for version in reversed(history):
        if not (version.conflicting or version.retracted_by):
            if version.step > earliest and version.value is not None:
                late.append(version)
            earliest = min(earliest, version.step)
    return late
