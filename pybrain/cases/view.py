"""The log's events, as the runs of its cases at any moment. It is built on first use."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybrain.cases.events import EventTable
from pybrain.cases.runs import NO_CASE, CaseRows, Runs
from pybrain.core.context import Context
from pybrain.core.moment import Moment
from pybrain.core.view import View
from pybrain.errors import InputError
from pybrain.model.batch import STAMPS, Batch
from pybrain.model.names import keyword
from pybrain.model.wording import listed

_LOCATION = "location"
_MOVES = ("moves_to", "enters")
_JOINED_PAGES = 256


class RunsAt(NamedTuple):
    moment: Moment
    runs: Runs


class CaseView(View):
    name = "cases"
    kinds = ("event",)
    columns = frozenset({"kind", "subject", "resolved_subject", "action", "object", "value", "time", "timing", *STAMPS})
    takes_arrays = True

    def reset(self) -> None:
        self._table = EventTable()
        self._pages: list[tuple[Sequence[int], Batch]] = []
        """The steps and events that are not yet in the table. Many pages at once are added much faster."""
        self._latest: dict[str | None, RunsAt] = {}

    def take(self, steps: range, batch: Batch) -> None:
        if batch.kinds() == {"event"}:
            self._pages.append((steps, batch))
        elif rows := [row for row, kind in enumerate(batch.columns["kind"]) if kind == "event"]:
            self._pages.append(([steps[row] for row in rows], batch.select(rows)))
        if len(self._pages) == _JOINED_PAGES:
            self.finish()

    def finish(self) -> None:
        if self._pages:
            self._table.add(*zip(*self._pages, strict=True))
            self._pages = []

    def runs_at(self, context: Context, attribute: str | None, earlier: RunsAt | None) -> RunsAt:
        """The runs of actions, or of an attribute's values. Those of an `earlier` moment spare work."""
        if earlier is None or earlier.runs.table is not self._table:
            earlier = self._latest.get(attribute)
        if earlier and earlier.moment == context.moment:
            return earlier
        case_rows = self._case_rows(context, attribute)
        if earlier and all(map(np.array_equal, earlier.runs.case_rows[2:], case_rows[2:])):
            runs = earlier.runs
        else:
            runs = Runs(case_rows, earlier.runs if earlier else None)
        self._latest[attribute] = RunsAt(context.moment, runs)
        return self._latest[attribute]

    def _case_rows(self, context: Context, attribute: str | None) -> CaseRows:
        table, aliased = self._table, list(context.corrections.links)
        if attribute is None:
            activities, tokens, is_chosen = table.actions, table["action"], ~self._has_action("sets")
            if table.size and not is_chosen.any():
                raise InputError(f"the events only set values, so name an attribute: {listed(self._attributes())}")
        else:
            activities, (tokens, is_chosen) = table.values, self._values(attribute)
            tokens = activities.canonical_numbers(tokens, context.names, aliased)
        if table.size:
            is_chosen &= context.counts_each(table["step"], table["tick"], table["is_local"])
        subjects = table.subjects.canonical_numbers(table["subject"], context.names, aliased)
        return CaseRows(table, activities, np.where(is_chosen, subjects, NO_CASE), tokens)

    def _values(self, attribute: str) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """For each row, the value that it gives the attribute, and whether it gives one."""
        table = self._table
        values, is_chosen = table["value"], self._has_action("sets") & (table["object"] == table.values.find(attribute))
        if attribute == _LOCATION:
            is_move = self._has_action(*_MOVES)
            values, is_chosen = np.where(is_move, table["object"], values), is_chosen | is_move
        if is_chosen.any() or not table.size:
            return values, is_chosen & (values != 0)
        known = self._attributes()
        if len(meant := [one for one in known if keyword(one) == keyword(attribute)]) != 1:
            raise InputError(f"no event sets {attribute}; the attributes are: {listed(known) or 'none'}")
        return self._values(meant[0])

    def _attributes(self) -> list[str]:
        objects = np.unique(self._table["object"][self._has_action("sets")])
        moves = [_LOCATION] if self._has_action(*_MOVES).any() else []
        return sorted({*map(self._table.values.cells.__getitem__, objects.tolist()), *moves})

    def _has_action(self, *actions: str) -> NDArray[np.bool_]:
        found = np.zeros(self._table.size, bool)
        for number in filter(None, map(self._table.actions.find, actions)):
            found |= self._table["action"] == number
        return found
