"""Who and what may ever have been in each place, so that a question about one place need not look at every name.

The entries are never taken back. They only say which names are worth a look.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import Any

from msgspec.structs import astuple

from pybrain.store.history import History
from pybrain.store.tracks import Change, Journal, new_journal, values_of
from pybrain.world.as_of import WorldAsOf
from pybrain.world.cells import CLAIMS, HELD_BY, LOCATION, OCCUPANTS
from pybrain.world.nesting import inner_kinds, kind_of

_CARRIED = "carried"


class Occupants:
    """Notes the entries of one write. A place that may lie in another is itself entered, under a space and its kind."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._seen: set[tuple[str, str]] = set()
        self._things: set[str] = set()

    def note_all(self, journal: Journal) -> None:
        self._things.update(journal.get(HELD_BY, ()))
        for name, run in journal.get(LOCATION, {}).items():
            self.note(name, LOCATION, set(values_of(run)))

    def note(self, name: str, attribute: str, values: Iterable[Any]) -> None:
        if attribute == HELD_BY:
            self._things.add(name)
        elif attribute == LOCATION:
            places = chain.from_iterable(one[1:] if isinstance(one, tuple) else (one,) for one in values if one)
            self._seen.update((place, name) for place in places)

    def save(self) -> None:
        """For when the history has all the changes that were noted."""
        history, journal = self._history, new_journal()
        places = {place for place, _ in self._seen}
        entries = {(f" {kind}", place) for place in places if (kind := kind_of(place))}
        carried = [place for place in places if history.tail(place, HELD_BY)]
        carried += (thing for thing in self._things if any(history.names_from(OCCUPANTS, f"{thing}\0")))
        for key in map("\0".join, self._seen | entries | {(f" {_CARRIED}", name) for name in carried}):
            if not history.tail(key, OCCUPANTS):
                journal[OCCUPANTS][key] += astuple(Change(0, None))
        history.absorb(journal)
        self._seen.clear()
        self._things.clear()


def candidates(world: WorldAsOf, place: str) -> list[str]:
    """The names that may be in the place, or in or with something that may be."""
    # A place that is carried may be in any other without that being said, and so may some by their nouns.
    kinds = _CARRIED, *inner_kinds(place)
    waiting = [place, *(one for kind in kinds for one in world.history.names_from(OCCUPANTS, f" {kind}\0"))]
    found: set[str] = set()
    while waiting:
        outer = waiting.pop()
        claimed = (str(claim.value) for claim in world.changes(outer, CLAIMS))
        for name in chain(world.history.names_from(OCCUPANTS, f"{outer}\0"), world.held(outer), claimed):
            if name not in found:
                found.add(name)
                waiting.append(name)
    return sorted(name for name in found if world.history.tail(name, LOCATION))
