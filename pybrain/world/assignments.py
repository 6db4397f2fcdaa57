"""The events that set an attribute which no action reads. They depend on no other, and so are sorted and not folded.

Their runs hold them as they were written. What a fold would have made of them is worked out here, as they are read:

- Retractions leave some out, and aliases rename and merge them.
- One whose subject is dead breaks a rule, and only tries to change its cell.
- The first about a name makes it `ALIVE`, unless the fold already has it as an entity or an item.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from heapq import merge
from itertools import takewhile
from operator import itemgetter
from typing import Any

from pybrain.core.corrections import Corrections
from pybrain.core.names import Names
from pybrain.model.times import Position
from pybrain.store.history import History
from pybrain.store.log import EpisodicStore
from pybrain.store.runs import KeyedRow, RunStack
from pybrain.store.tracks import Change, position_of
from pybrain.world.actions import only_introduces
from pybrain.world.cells import ALIVE, BUILT_IN, CONFLICTS, HELD_BY, same
from pybrain.world.verifier import dead_actor_violation

_position = itemgetter(2, 3)


def is_assignable(attribute: str) -> bool:
    return attribute not in BUILT_IN and not attribute.startswith(" ")


class Assignments:
    """The assignments that were known at a step, read together with the `history` of the folded events."""

    def __init__(
        self, stack: RunStack, history: History, log: EpisodicStore, corrections: Corrections, known: int
    ) -> None:
        self.stack = stack
        self.runs = [run for run in stack.runs if run.header.first_step <= known]
        self.corrections = corrections
        self.names = Names(corrections, known)
        self.known = known
        self._history = history
        self._log = log
        self._introductions: dict[str, Change | None] = {}

    def back(self, name: str, attribute: str, before: Position | None) -> Iterator[Change]:
        """What `Track.back` would give of any cell, had the assignments been folded with the other events."""
        if is_assignable(attribute):
            return self._changes(name, attribute, before)
        folded = self._history.track(name, attribute).back(self.known, before)
        if attribute == ALIVE and (introduction := self._introduction(name)):
            folded = filter(self._is_explicit, folded)
            return _latest_first(folded, [introduction] * (before is None or position_of(introduction) < before))
        if attribute == CONFLICTS:
            return _latest_first(folded, *(self._violations(name, before) for name in self.ever_dead))
        return folded

    def retracted(self, name: str, attribute: str) -> Iterator[Change]:
        """The cell's retracted assignments, each `until` its retraction."""
        for _, _, tick, step, value in self._written(name, attribute, None) if self.corrections.steps else ():
            if self._is_retracted(step):
                until = self.corrections.retraction_of(step) or 0
                yield Change(step, self.names.canonical(value), tick, until=until)

    def violation(self, tick: int, step: int) -> Change | None:
        """The violation of the event at a position, if that is an assignment by somebody dead."""
        name = self.names.canonical(self._log.cell(step, "resolved_subject") or self._log.cell(step, "subject"))
        if not self._has_died(name):
            return None
        return next(takewhile(lambda one: one.step == step, self._violations(name, (tick, step + 1))), None)

    def _has_died(self, name: str) -> bool:
        track = self._history.track(name, ALIVE)
        return bool(track.tail) and any(change.value is False for change in track.back(self.known))

    @cached_property
    def ever_dead(self) -> list[str]:
        return list(filter(self._has_died, self._history.names(ALIVE)))

    def _changes(self, name: str, attribute: str, before: Position | None) -> Iterator[Change]:
        """The latest first. As in the fold, an attempt to set the value that the cell already has is left out."""
        attempts: list[Change] = []
        for _, _, tick, step, value in self._live(name, attribute, before):
            value = self.names.canonical(value)
            if self._is_dead(name, (tick, step)):
                attempts.append(Change(step, value, tick, (name, ALIVE), tried=True))
                continue
            yield from (attempt for attempt in attempts if not same(attempt.value, value))
            attempts.clear()
            yield Change(step, value, tick)
        yield from (attempt for attempt in attempts if attempt.value is not None)

    def _violations(self, name: str, before: Position | None) -> Iterator[Change]:
        rows = merge(*(self._live(name, one, before) for one in self.stack.attributes()), key=_position, reverse=True)
        violation: Any = tuple(dead_actor_violation(name))
        return (
            Change(step, violation, tick, (name, ALIVE))
            for _, _, tick, step, _ in rows
            if self._is_dead(name, (tick, step))
        )

    def _introduction(self, name: str) -> Change | None:
        """The change to `ALIVE` that the name's first assignment makes, if the name was new then."""
        if name not in self._introductions:
            cells = ((run, one) for run in self.runs for one in run.directory.attributes)
            onward = (run.onward(one, attribute, self.known) for run, attribute in cells for one in self._group(name))
            firsts = (next((row for row in rows if not self._is_retracted(row[3])), None) for rows in onward)
            first = min(map(_position, filter(None, firsts)), default=None)
            is_new = first and not any(self._history.standing(name, one, self.known, first) for one in (ALIVE, HELD_BY))
            self._introductions[name] = Change(first[1], True, first[0]) if first and is_new else None
        return self._introductions[name]

    def _is_explicit(self, change: Change) -> bool:
        return not only_introduces(self._log.cell(change.step, "action"), change.value)

    def _is_dead(self, name: str, position: Position) -> bool:
        change = self._history.standing(name, ALIVE, self.known, position)
        return change is not None and change.value is False

    def _live(self, name: str, attribute: str, before: Position | None) -> Iterator[KeyedRow]:
        rows = self._written(name, attribute, before)
        return (row for row in rows if not self._is_retracted(row[3])) if self.corrections.steps else rows

    def _written(self, name: str, attribute: str, before: Position | None) -> Iterator[KeyedRow]:
        """The latest first."""
        parts = [run.back(one, attribute, self.known, before) for one in self._group(name) for run in self.runs]
        return parts[0] if len(parts) == 1 else merge(*parts, key=_position, reverse=True)

    def _group(self, name: str) -> list[str]:
        """The names under which the assignments of `name` were written. An alias has none of its own."""
        if not self.names.has_aliases:
            return [name]
        return [] if self.names.link(name) else self.names.group(name)

    def _is_retracted(self, step: int) -> bool:
        return self.corrections.is_retracted(step, self.known)


def _latest_first(*tracks: Iterable[Change]) -> Iterator[Change]:
    return merge(*tracks, key=position_of, reverse=True)
