"""Who and what may ever have been in each place, so that a question about one place need not look at every name.

The entries are never taken back. They only say which names are worth a look.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

from msgspec.structs import astuple

from pybrain.store.history import History
from pybrain.store.tracks import Change, Journal, new_journal, position_at, values_of
from pybrain.world.as_of import WorldAsOf
from pybrain.world.cells import CLAIMS, HELD_BY, LOCATION, OCCUPANTS
from pybrain.world.nesting import inner_kinds, kind_of

_CARRIED = " carried"
_GROUP = 16
"""How many names one entry has."""


class Occupants:
    """Notes the entries of one write. A place that may lie in another is itself entered, under a space and its kind."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._seen: defaultdict[Any, set[str]] = defaultdict(set)
        """By a value of `LOCATION`, the names that have had it."""
        self._things: set[str] = set()

    def note_all(self, journal: Journal) -> None:
        self._things.update(journal.get(HELD_BY, ()))
        for name, flat in journal.get(LOCATION, {}).items():
            for location in set(values_of(flat)):
                self._seen[location].add(name)

    def note(self, name: str, attribute: str, value: Any) -> None:
        if attribute == HELD_BY:
            self._things.add(name)
        elif attribute == LOCATION:
            self._seen[value].add(name)

    def save(self) -> None:
        """For when the history has all the changes that were noted."""
        history, journal, entries = self._history, new_journal(), defaultdict[str, set[str]](set)
        for location in filter(None, self._seen):
            for place in location[1:] if isinstance(location, tuple) else (location,):
                entries[place] |= self._seen[location]
                if kind := kind_of(place):
                    entries[f" {kind}"].add(place)
                if history.tail(place, HELD_BY):
                    entries[_CARRIED].add(place)
        entries[_CARRIED].update(thing for thing in self._things if history.tail(thing, OCCUPANTS))
        for key, names in entries.items():
            tail = history.tail(key, OCCUPANTS)  # A name that is only in an older entry is entered again.
            new, tick = sorted(names.difference(*values_of(tail))), position_at(tail, -1)[0] if tail else 0
            for start in range(0, len(new), _GROUP):
                journal[OCCUPANTS][key] += astuple(Change(0, tuple(new[start : start + _GROUP]), tick + start + 1))
        history.absorb(journal)
        self._seen.clear()
        self._things.clear()


def candidates(world: WorldAsOf, place: str) -> list[str]:
    """The names that may be in the place, or in or with something that may be."""
    # A place that is carried may be in any other without that being said, and so may some by their nouns.
    kinds = _CARRIED, *(f" {kind}" for kind in inner_kinds(place))
    waiting = [place, *(one for kind in kinds for one in _entered(world.history, kind))]
    found: set[str] = set()
    while waiting:
        outer = waiting.pop()
        claimed = (str(claim.value) for claim in world.changes(outer, CLAIMS))
        for name in chain(_entered(world.history, outer), world.held(outer), claimed):
            if name not in found:
                found.add(name)
                waiting.append(name)
    return sorted(name for name in found if world.history.tail(name, LOCATION))


def _entered(history: History, key: str) -> Iterator[str]:
    return (name for flat in history.track(key, OCCUPANTS).onward() for names in values_of(flat) for name in names)
