"""One attribute of many names: what a lookup would say of each, found by a search of arrays where that will do.

The search answers for a *plain* name, whose value depends on no alias, death, doubt or fact. The *special* names, and
all names of an attribute that is folded, are looked up one by one, so those rules are not written a second time here.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from pybrain.ask.merging import relations_of
from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context
from pybrain.core.moment import Moment
from pybrain.errors import InputError
from pybrain.model import arrays
from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.model.arrays import Numbers
from pybrain.model.columns import Coded
from pybrain.model.names import exact, keyword
from pybrain.model.queries import Lookup
from pybrain.model.times import TICK_OFFSET, ZONE_SPREAD
from pybrain.model.values import At, KnownAt
from pybrain.model.wording import listed
from pybrain.tables.conversion import Times
from pybrain.world.assigned import Assigned, AssignedColumn
from pybrain.world.assignments import is_assignable
from pybrain.world.cells import BUILT_IN
from pybrain.world.versions import versions


class ValueRow(NamedTuple):
    """A value, the step that gave it (0 if it is unknown), that step's tick, and why it is not certain."""

    value: Any = None
    step: int = 0
    tick: int = 0
    reason: str | None = None


class ValueColumns(NamedTuple):
    values: Coded
    steps: Numbers
    ticks: Numbers
    reasons: Coded

    @classmethod
    def of(cls, size: int, found: Assigned, others: Mapping[int, ValueRow]) -> ValueColumns:
        """Rows from a search, whose keys are row numbers, and from lookups, which win. The rest are unknown."""
        values, steps, ticks, reasons = zip(ValueRow(), *others.values(), strict=True)
        sources = np.zeros(size, np.int64)
        sources[found.keys] = np.arange(len(found.keys)) + len(values)
        sources[list(others)] = np.arange(len(others)) + 1
        return cls(
            arrays.joined([values, found.values])[sources],
            np.concatenate([steps, found.steps])[sources],
            np.concatenate([ticks, found.ticks])[sources],
            arrays.joined([reasons, arrays.repeated(None, len(found.keys))])[sources],
        )


class AttributeReader:
    def __init__(self, router: QueryRouter, context: Context, asked: str) -> None:
        views = router.views
        self._router = router
        self._context = context
        self._world = world = views.world.view.as_of(context.moment)
        self._alike = alike = sorted(one for one in {*BUILT_IN, *world.attributes()} if keyword(one) == keyword(asked))
        self.attribute = alike[0] if len(alike) == 1 else exact(asked)
        stated = views.ledger.current(views.relations).stated
        is_stated = not stated.isdisjoint(relations_of(Lookup("", self.attribute)))
        if not (alike or is_stated):
            raise world.unknown_attribute(asked)
        self._is_searched = bool(world.assignments) and is_assignable(self.attribute)
        self._is_plain = self._is_searched and len(alike) == 1 and not is_stated
        self.column = AssignedColumn(world.assignments if self._is_searched else None, self.attribute)

    def at_pairs(self, names: Coded, times: Times, known_at: KnownAt) -> ValueColumns:
        """A pair that lacks its name or its time has no value."""
        log, ticks = self._context.log, times.micros + TICK_OFFSET
        found = self.column.at_pairs(names, np.where(times.is_given, ticks + 1, 0))
        special = self._special(names.cells)
        if self._is_plain and (lacking := self.column.lacking(names.cells) - {None, ""}):
            special |= self._context.respelled(list(lacking))
        is_special = _among(names, special)
        is_special[found.keys] |= _among(found.values, self._doubted(found.values))
        if self._router.views.world.view.progress.undated:  # Such a time may be that of a clock behind UTC.
            first_write = log.cell(1, "written") or log.last_written
            is_special |= (
                times.is_local & (times.micros < log.last_written) & (times.micros > first_write - ZONE_SPREAD)
            )
        # Format 1 kept no times of writing, which puts every answer in doubt.
        if not isinstance(known_at, int | None) and log.cell(max(self._context.moment.known, 1), "written") is None:
            is_special[:] = True
        rows = (is_special & times.is_given).nonzero()[0].tolist()
        others = {row: self._look_up(name, times.at(row), known_at) for row in rows if (name := names[row])}
        return ValueColumns.of(len(names), found, others)

    def at(self, at: At, known_at: KnownAt, *, is_exact: bool) -> tuple[list[str], ValueColumns]:
        """The names that have been given a value by then, sorted. Unless the time `is_exact`, each is looked up."""
        names, found = self.column.at(self._context.moment.end)
        given = self._world.names(self.attribute) if not self._is_searched else names
        special = (self._special(given) | self._world.irregular()) if is_exact else {*given, *self._world.irregular()}
        special.update(names[key] for key in found.keys[_among(found.values, self._doubted(found.values))].tolist())
        if not special:
            return names, ValueColumns.of(len(names), found, {})
        answers = {
            name: self._look_up(name, at, known_at) for name in special if self._world.latest(name, self.attribute)
        }
        kept = sorted({*names} - special | answers.keys())
        rows = dict(zip(kept, range(len(kept)), strict=True))
        plain = found.select(np.array([key for key in found.keys.tolist() if names[key] not in special], np.int64))
        plain = plain._replace(keys=np.array([rows[names[key]] for key in plain.keys.tolist()], np.int64))
        return kept, ValueColumns.of(len(kept), plain, {rows[name]: one for name, one in answers.items()})

    def history(self) -> tuple[Coded, ValueColumns]:
        """Every value that took effect, by name and position."""
        if self._alike and self.attribute not in self._alike:
            raise InputError(f"the attribute {self.attribute!r} could be any of {listed(self._alike)}")
        names, found = self.column.whole()
        subjects = Coded(names, found.keys)
        special = self._world.irregular() | self._context.doubts.suspects(names)
        special.update(subjects[_among(found.values, self._doubted(found.values)).nonzero()[0]].cells)
        if not self._is_plain:
            special.update(self._world.names(self.attribute))
        if not special:
            return subjects, ValueColumns(found.values, found.steps, found.ticks, arrays.repeated(None, len(subjects)))
        plain = (~_among(subjects, special)).nonzero()[0]
        others = [(name, row) for name in sorted(special) for row in self._versions(name)]
        subjects = arrays.in_order(arrays.joined([subjects[plain], [name for name, _ in others]]))
        places = np.empty(len(subjects), np.int64)
        places[order := arrays.stable_order(subjects.codes)] = np.arange(len(subjects))
        placed = dict(zip(places[len(plain) :].tolist(), (row for _, row in others), strict=True))
        return subjects[order], ValueColumns.of(
            len(order), found.select(plain)._replace(keys=places[: len(plain)]), placed
        )

    def _look_up(self, name: str, at: At, known_at: KnownAt) -> ValueRow:
        answer = self._router.lookup(Lookup(name, self.attribute), at, known_at, localize=False)
        if answer.verdict is not Verdict.SUPPORTED:
            return ValueRow(reason=answer.reason if answer.verdict is Verdict.CONFLICTING else None)
        cited = {one.step for one in answer.evidence}
        changes = self._world.ever(self._context.names.canonical(self._context.resolve(name) or name), self.attribute)
        # A doubt cites later steps too, and a fact has no change.
        own = (change.step for change in changes if change.step in cited and change.value == answer.value)
        step = next(own, max(cited, default=0))
        return ValueRow(_hashable(answer.value), step, step and self._context.log.tick(step), _reason(answer))

    def _versions(self, name: str) -> Iterable[ValueRow]:
        """The name's values in order. Each is as certain as a lookup just before the next one."""
        context, world = self._context, self._world
        given = versions(world, name, self.attribute, context, context.moment)
        standing = [(context.log.tick(one.step), one) for one in given if not (one.conflicting or one.retracted_by)]
        for index, (tick, version) in enumerate(standing, 1):
            end = max((standing[index][0], standing[index][1].step), (tick + 1, 0)) if index < len(standing) else None
            then = self._router.views.ledger.context(Moment(context.moment.known, end))
            reason = _reason(self._router.answer(Lookup(name, self.attribute), then))
            yield ValueRow(_hashable(version.value), version.step, tick, reason)

    def _special(self, names: Collection[Any]) -> set[str]:
        if not self._is_plain:
            return set(filter(None, names))
        return self._world.irregular() | self._context.doubts.suspects(filter(None, names))

    def _doubted(self, values: Coded) -> set[str]:
        """The values that are in doubt: an unread sentence may be about one, such as an owner who has left."""
        return self._context.doubts.suspects(cell for cell in values.cells if isinstance(cell, str))


def _reason(answer: Answer) -> str | None:
    return answer.reason if answer.truth is Truth.PLAUSIBLE or answer.verdict is Verdict.CONFLICTING else None


def _hashable(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def _among(column: Coded, cells: set[str]) -> Any:
    return column.where(cells.__contains__) if cells else np.zeros(len(column), bool)
