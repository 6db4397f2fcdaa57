"""`Brain.tables`: as-of values, the state, histories and the events, as Arrow tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pybrain.ask.moments import as_errors, context_at
from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context
from pybrain.core.moment import Moment, moment_of
from pybrain.model import arrays
from pybrain.model.answer import Truth
from pybrain.model.arrays import Numbers
from pybrain.model.columns import Coded
from pybrain.model.times import ZONE_SPREAD, to_micros
from pybrain.model.values import At, KnownAt, checked_at, checked_known_at, checked_name
from pybrain.tables.attribute import AttributeReader, ValueColumns
from pybrain.tables.conversion import (
    TIME,
    Times,
    end_column,
    number_column,
    read_names,
    read_times,
    step_column,
    text_column,
    tick_column,
    value_column,
)
from pybrain.world.cells import ALIVE, INVENTORY

_TRUTHS = pa.array([Truth.TRUE_CERTAIN.value, Truth.PLAUSIBLE.value, Truth.UNKNOWN.value])
_CERTAIN, _PLAUSIBLE, _UNKNOWN = range(3)


class BrainTables:
    """Each method returns a `pyarrow.Table`, which pandas, Polars and DuckDB take as it is.

    In each, `step` is the record that a row rests on. `truth` is "TRUE_CERTAIN", "PLAUSIBLE" or "UNKNOWN", and `reason`
    is that of a lookup which is only plausible, or conflicting. `known_at` leaves out what was written after it.

    A column of values has one type, which suits all that its attribute was ever set to, even by a retracted row. Whole
    numbers among decimals become floats, and any other mixture becomes text.
    """

    def __init__(self, router: QueryRouter) -> None:
        self._router = router
        self._views = router.views

    def as_of(self, names: Any, times: Any, attribute: str, *, known_at: Any = None) -> pa.Table:
        """What `lookup` gives for each pair, in order: `name`, `time`, `value`, `since`, `step`, `truth`, `reason`.

        `names` and `times` are lists or columns. `known_at` may be a column of datetimes too, with one for each pair.
        """
        subjects, attribute = read_names(names), checked_name(attribute, "the attribute")
        moments = read_times(times, len(subjects), "times")
        is_single = not isinstance(known_at, Iterable) or isinstance(known_at, str)
        knowns = checked_known_at(known_at) if is_single else read_times(known_at, len(subjects), "times in known_at")

        def table() -> pa.Table:
            parts, rows, types = [], [], list[Any]()
            for known, own in self._by_knowledge(knowns, len(subjects)):
                reader = AttributeReader(self._router, self._context(known), attribute)
                parts.append(reader.at_pairs(subjects[own], Times(*(column[own] for column in moments)), known))
                rows.append(own)
                types = reader.column.sample_values()
            found = parts[0] if len(parts) == 1 else _joined(parts, np.concatenate(rows).argsort())
            asked = {"name": text_column(subjects), "time": pa.array(moments.micros, TIME, mask=~moments.is_given)}
            values = {"value": value_column(found.values, types), "since": tick_column(found.ticks)}
            return pa.table({**asked, **values, **_certainty(found.steps, found.reasons)})

        return self._read(table)

    def state(self, at: At = None, *, known_at: KnownAt = None) -> pa.Table:
        """A row for each name that events gave a value, sorted: `name`, each attribute, `step`, `truth`, `reason`.

        `step` is the latest behind any of the row's values. The row is only plausible if one of them is, or is null
        because it is conflicting. An attribute with the name of one of these columns gets an underscore after it.
        """
        at, known_at = checked_at(at), checked_known_at(known_at)

        def table() -> pa.Table:
            context, is_exact = context_at(self._views, at, known_at), self._is_exact(at, known_at)
            readers = [AttributeReader(self._router, context, one) for one in self._attributes(context)]
            found = [reader.at(at, known_at, is_exact=is_exact) for reader in readers]
            names = found[0][0] if len(found) == 1 else sorted(set().union(*(own for own, _ in found)))
            columns, steps = {"name": pa.array(names, pa.string())}, np.zeros(len(names), np.int64)
            reasons = np.full(len(names), None)
            for reader, (own, answers) in zip(readers, found, strict=True):
                values = value_column(answers.values, reader.column.sample_values())
                rows: Any = slice(None)
                if len(own) < len(names):
                    sources = pc.index_in(columns["name"], pa.array(own, pa.string()))
                    values, rows = values.take(sources), sources.is_valid().to_numpy(zero_copy_only=False).nonzero()[0]
                steps[rows] = np.maximum(steps[rows], answers.steps)
                if any(answers.reasons.cells):
                    reasons[rows] = [old or new for old, new in zip(reasons[rows], answers.reasons, strict=True)]
                columns[_unused(reader.attribute, [*columns, "step", "truth", "reason"])] = values
            doubts = arrays.coded(reasons.tolist()) if reasons.any() else arrays.repeated(None, len(names))
            return pa.table({**columns, **_certainty(steps, doubts)})

        return self._read(table)

    def history(self, attribute: str, *, known_at: KnownAt = None) -> pa.Table:
        """Each value as an interval, by name and time: `name`, `value`, `start`, `end`, `step`, `truth`, `reason`.

        A value holds from its `start` up to its `end`, which is null for the last. A `start` is null if it is unknown.
        Plans are included, and facts are not. An item's location is null while it is held.
        """
        attribute, known_at = checked_name(attribute, "the attribute"), checked_known_at(known_at)

        def table() -> pa.Table:
            reader = AttributeReader(self._router, self._context(known_at), attribute)
            names, found = reader.history()
            is_last = np.diff(names.codes, append=-1) != 0
            values = {"name": text_column(names), "value": value_column(found.values, reader.column.sample_values())}
            times = {"start": tick_column(found.ticks), "end": end_column(found.ticks, is_last)}
            return pa.table({**values, **times, **_certainty(found.steps, found.reasons)})

        return self._read(table)

    def events(self, *, known_at: KnownAt = None) -> pa.Table:
        """The events that are not retracted, by step, with pronouns and aliases resolved.

        The columns are `step`, `time`, `subject`, `action`, `object`, `recipient`, `value`, `written`, `source`, `line`
        and `truth`, which is that of the record: whether it broke a rule is for `Brain.conflicts` to say.
        """
        known_at = checked_known_at(known_at)

        def table() -> pa.Table:
            context = self._context(known_at)
            known, steps, pages = context.moment.known, [], []
            for own, batch in context.log.batches(("event",), 0, known, as_arrays=True):
                live, events = context.corrections.live(own, batch, ("event",), known)
                steps.append(live)
                pages.append(context.names.renamed(events))

            def cells(name: str) -> Coded:
                return arrays.joined([arrays.column_of(page, name) for page in pages])

            def numbers(name: str) -> Any:
                return number_column(arrays.column_of(page, name) for page in pages)

            return pa.table(
                {
                    "step": number_column(steps),
                    "time": numbers("time").cast(TIME),
                    "subject": text_column(arrays.joined([page.actors() for page in pages])),
                    **{role: text_column(cells(role)) for role in ("action", "object", "recipient")},
                    "value": value_column(cells("value")),
                    "written": numbers("written").cast(TIME),
                    "source": text_column(cells("source")),
                    "line": numbers("line"),
                    "truth": _TRUTHS.take(cells("plausible").where(bool).astype(np.int8)),
                }
            )

        return self._read(table)

    def _read(self, work: Callable[[], pa.Table]) -> pa.Table:
        return self._views.ledger.read(as_errors, work)

    def _context(self, known_at: KnownAt) -> Context:
        """The context of all that was known by then, whenever it happened."""
        return self._views.ledger.context(Moment(moment_of(self._views.log, None, known_at).known))

    def _by_knowledge(self, knowns: Times | KnownAt, size: int) -> Iterator[tuple[KnownAt, Any]]:
        """The rows of the pairs, grouped by the last step that they know. A missing `known_at` knows no step."""
        if not isinstance(knowns, Times) or not size:
            yield None if isinstance(knowns, Times) else knowns, slice(None)
            return
        log, order = self._views.log, knowns.is_given.nonzero()[0]
        order = order[knowns.micros[order].argsort()]
        micros, start = knowns.micros[order], 0
        while start < len(order):
            known = log.last_written_by(int(micros[start]))
            stop = int(micros.searchsorted(log.cell(known + 1, "written"))) if known < log.last else len(order)
            yield knowns.at(order[start]), order[start:stop]
            start = stop
        if len(order) < size:
            yield 0, (~knowns.is_given).nonzero()[0]

    def _attributes(self, context: Context) -> list[str]:
        """The columns of a state. `alive` is left out of a brain that has only assignments, where it is always true."""
        world = self._views.world.view.as_of(context.moment)
        folded = world.history.attributes()
        return sorted({*world.attributes()} - {ALIVE} | {ALIVE, INVENTORY}.intersection(folded))

    def _is_exact(self, at: At, known_at: KnownAt) -> bool:
        """False if the moment itself may cast doubt, as a window or a time without a zone can."""
        log = self._views.log
        if isinstance(known_at, datetime) and log.last and log.cell(1, "written") is None:
            return False
        if isinstance(at, datetime) and at.tzinfo is None and self._views.world.view.progress.undated:
            return log.last_written_by(to_micros(at)) == log.last_written_by(to_micros(at) + ZONE_SPREAD)
        return isinstance(at, int | datetime | None)


def _certainty(steps: Numbers, reasons: Coded) -> dict[str, Any]:
    truths = np.where(steps == 0, _UNKNOWN, np.where(reasons.where(bool), _PLAUSIBLE, _CERTAIN))
    return {"step": step_column(steps), "truth": _TRUTHS.take(truths), "reason": text_column(reasons)}


def _joined(parts: list[ValueColumns], order: Numbers) -> ValueColumns:
    values, steps, ticks, reasons = zip(*parts, strict=True)
    columns = arrays.joined(values), np.concatenate(steps), np.concatenate(ticks), arrays.joined(reasons)
    return ValueColumns._make(column[order] for column in columns)


def _unused(name: str, taken: list[str]) -> str:
    return _unused(f"{name}_", taken) if name in taken else name
