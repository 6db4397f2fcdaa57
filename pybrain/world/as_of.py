"""The world at one moment, read from the history of the fold and from the assignments."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, takewhile
from typing import Any

from pybrain.core.moment import Moment
from pybrain.errors import InputError
from pybrain.model.times import Position
from pybrain.model.wording import listed
from pybrain.store.history import History
from pybrain.store.log import EpisodicStore
from pybrain.store.tracks import Change, changes_in, position_of
from pybrain.world import holdings
from pybrain.world.assignments import Assignments, is_assignable
from pybrain.world.cells import ALIVE, BUILT_IN, CONFLICTS, HELD_BY, INVENTORY
from pybrain.world.state import Tables


class WorldAsOf:
    """Without `assignments`, the `history` has every change."""

    __slots__ = ("_log", "assignments", "history", "known", "moment")

    def __init__(self, history: History, assignments: Assignments | None, log: EpisodicStore, moment: Moment) -> None:
        self.history = history
        self.assignments = assignments
        self.moment = moment
        self.known = moment.known
        self._log = log

    def at(self, position: Position) -> WorldAsOf:
        """Just before a position, with the same knowledge."""
        return WorldAsOf(self.history, self.assignments, self._log, Moment(self.known, position))

    def just_before(self, change: Change) -> WorldAsOf:
        return self.at(position_of(change))

    def has_happened(self, position: Position) -> bool:
        if self.moment.includes(position, is_local=False):
            return True
        if not self.moment.includes(position, is_local=True):
            return False
        page, row = self._log.locate(position[1])
        return page.is_local(row)

    def latest(self, name: str, attribute: str) -> Change | None:
        """The last change to the cell, made or only tried."""
        if self.moment.is_now or self.assignments:
            return next(self.changes(name, attribute), None)
        return self.history.latest(name, attribute, self.known, self.moment.before)

    def changes(self, name: str, attribute: str) -> Iterator[Change]:
        """The changes to the cell, made or only tried, the latest first."""
        changes = self.ever(name, attribute, self.moment.reach)
        return (one for one in changes if self.has_happened(position_of(one))) if self.moment.is_now else changes

    def ever(self, name: str, attribute: str, before: Position | None = None) -> Iterator[Change]:
        """The same at any time, or before a position, whatever the time of the moment."""
        if self.assignments:
            return self.assignments.back(name, attribute, before)
        return self.history.track(name, attribute).back(self.known, before)

    def versions(self, name: str, attribute: str) -> Iterable[Change]:
        """In order and at any time, the changes that are believed, and those that were until they were retracted."""
        if not self.assignments or not (attribute == ALIVE or is_assignable(attribute)):
            changes = chain.from_iterable(map(changes_in, self.history.track(name, attribute).onward()))
            return filter(self._is_version, changes)
        folded = WorldAsOf(self.history, None, self._log, self.moment).versions(name, attribute)
        retracted = (change for change in folded if 0 < change.until <= self.known)
        changes = chain(self.ever(name, attribute), self.assignments.retracted(name, attribute), retracted)
        return sorted(changes, key=position_of)

    def violation(self, tick: int, step: int) -> Change | None:
        """The violation of the event at a position, if it broke a rule."""
        change = self.history.latest("", CONFLICTS, self.known, (tick, step + 1))
        if change and change.step == step:
            return change
        return self.assignments.violation(tick, step) if self.assignments else None

    def names(self, attribute: str) -> list[str]:
        """The names that have had the attribute at any step, sorted."""
        if not self.assignments or not (attribute == ALIVE or is_assignable(attribute)):
            return list(self.history.names(attribute))
        from pybrain.world.assigned import ever_assigned

        stack, canonical = self.assignments.stack, self.assignments.names.canonical
        attributes = stack.attributes() if attribute == ALIVE else [attribute]
        names = set[str]().union(*(ever_assigned(stack.runs, one) for one in attributes))
        return sorted({*names, *map(canonical, names), *self.history.names(attribute)})

    def standing(self, name: str, attribute: str) -> Change | None:
        """The change that gave the cell its value."""
        if (change := self.latest(name, attribute)) is None or not change.tried:
            return change
        return next((change for change in self.changes(name, attribute) if not change.tried), None)

    def held(self, holder: str) -> dict[str, int]:
        items = holdings.held(self.history, holder, self.known, before := self.moment.before)
        if before and self.moment.is_now:
            ahead = list(takewhile(lambda one: position_of(one) >= before, self.changes(holder, INVENTORY)))
            holdings.apply(items, ((one.step, one.value) for one in reversed(ahead)))
        return items

    def attributes(self) -> list[str]:
        """The attributes that anything has ever had, sorted, without the inventory and the internal ones."""
        own = {name for name in self.history.attributes() if name != INVENTORY and not name.startswith(" ")}
        return sorted({*own, ALIVE, *self.assignments.stack.attributes()} if self.assignments else own)

    def unknown_attribute(self, asked: str) -> InputError:
        known = sorted({*BUILT_IN, *self.attributes()})
        return InputError(f"nothing has an attribute {asked!r}; there are: {listed(known)}")

    def grounds(self, change: Change) -> Iterator[tuple[str, int, int]]:
        """All that the change's value was read from: a name, the step that wrote to it, and the step that read it."""
        waiting, seen = [change], set()
        while waiting:
            change = waiting.pop()
            if not change.grounds or (change.step, change.grounds) in seen:
                continue
            seen.add((change.step, change.grounds))
            then = self.just_before(change)
            for name, attribute in zip(change.grounds[::2], change.grounds[1::2], strict=True):
                if attribute == INVENTORY:
                    yield from ((name, step, change.step) for step in then.held(name).values())
                elif ground := then.standing(name, attribute):
                    yield name, ground.step, change.step
                    waiting.append(ground)

    def tables(self, names: Collection[str] | None = None) -> Tables:
        """The state, read cell by cell. With `names`, it has only their cells, and no conflicts."""
        tables = Tables()
        for attribute in self.attributes():
            for name in self.names(attribute) if names is None else names:
                if change := self.standing(name, attribute):
                    tables.write(name, attribute, change.value)
        holders = self.history.names(INVENTORY) if names is None else names
        tables.inventories = {name: dict.fromkeys(self.held(name)) for name in holders if self.latest(name, INVENTORY)}
        if names is None:
            self._add_conflicts(tables)
        return tables

    def with_assignments(self, tables: Tables) -> Tables:
        """Complete the tables of the fold, a column at a time."""
        if not (assignments := self.assignments):
            return tables
        from pybrain.world.assigned import AssignedColumn

        alive, held_by = tables.values[ALIVE], tables.values[HELD_BY]
        special, assigned = self.irregular(), set[str]()
        for attribute in sorted(assignments.stack.attributes()):
            names, found = AssignedColumn(assignments, attribute).at(self.moment.end)
            column = tables.values[attribute] = dict(zip(names, found.values, strict=True))
            assigned.update(names)
            for name in special:
                column.pop(name, None)
                if change := self.standing(name, attribute):
                    column[name] = change.value
        # An item is an entity too if it was assigned to before it was held.
        special |= assigned & held_by.keys()
        alive.update(dict.fromkeys(assigned - special - alive.keys(), True))
        alive.update((name, change.value) for name in special if (change := self.standing(name, ALIVE)))
        if assignments.ever_dead:
            self._add_conflicts(tables)
        return tables

    def irregular(self) -> set[str]:
        """The names whose cells may hold something else than their last assignment before `moment.end`."""
        if not (assignments := self.assignments):
            return set()
        names = {*assignments.ever_dead, *assignments.names.linked()}
        if self.moment.before and (self.moment.is_now or self.moment.before[1]):
            from pybrain.world.assigned import AssignedColumn

            # A local clock may be ahead, and a position may lie among the events of one tick.
            last = (self.moment.reach or self.moment.before)[0] + 1
            for attribute in assignments.stack.attributes():
                known, found = AssignedColumn(assignments, attribute).at(last)
                names.update(known[key] for key in found.keys[found.ticks >= self.moment.end].tolist())
        return names

    def _add_conflicts(self, tables: Tables) -> None:
        for change in self.changes("", CONFLICTS):
            violations: Any = change.value
            tables.violations[change.step] = change.tick, violations

    def _is_version(self, change: Change) -> bool:
        return (change.since or change.step) <= self.known
