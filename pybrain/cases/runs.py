"""The cases of one moment, each with its run in time order."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybrain import _core
from pybrain.cases.events import EventTable, Numbering
from pybrain.memory import CaseMap
from pybrain.model.arrays import Numbers, order_within

NO_CASE = 0


class CaseRows(NamedTuple):
    """What each row of a table is at one moment: the subject whose run it is in, or `NO_CASE`, and its activity."""

    table: EventTable
    activities: Numbering
    subjects: NDArray[np.int32]
    tokens: NDArray[np.int32]


class _PackedCases(NamedTuple):
    """Cases side by side. Each takes a place for a boundary, and then one for each of its events."""

    subjects: NDArray[np.int32]
    sizes: Numbers
    firsts: Numbers
    """The row of each case's first event."""
    rows: NDArray[np.uint32]
    tokens: NDArray[np.uint32]

    @property
    def starts(self) -> Numbers:
        """The place of each case's boundary, and last the place after all."""
        return np.append(0, self.sizes.cumsum())


class Runs:
    """It never changes. Cases are numbered in the order of their first events.

    Of the cases that `earlier` has of the same table, only those that have changed are sorted again.
    """

    def __init__(self, case_rows: CaseRows, earlier: Runs | None = None) -> None:
        self.case_rows, self.table = case_rows, case_rows.table
        if earlier is None:
            parts = [_sorted_cases(case_rows, np.flatnonzero(case_rows.subjects))]
            is_kept = np.ones(len(parts[0].sizes), bool)
        else:
            is_changed = _changed_subjects(earlier.case_rows, case_rows)
            parts = [earlier._packed, _sorted_cases(case_rows, np.flatnonzero(is_changed[case_rows.subjects]))]
            is_kept = np.append(~is_changed[parts[0].subjects], np.ones(len(parts[1].sizes), bool))
        packed = _merged(parts, np.flatnonzero(is_kept), self.table["tick"])
        self._packed: _PackedCases = packed
        self.tokens, self.rows, self.starts = packed.tokens, packed.rows, packed.starts
        """Every run with a boundary on each side, the row of each activity, and where each boundary is."""
        self.lengths = packed.sizes - 1

    def __len__(self) -> int:
        return len(self.lengths)

    def names(self, numbers: Any) -> list[str]:
        return list(map(self.table.subjects.cells.__getitem__, self._packed.subjects[numbers].tolist()))

    def number(self, name: str) -> int | None:
        subject = self.table.subjects.find(name) or NO_CASE
        return None if subject >= len(self._numbers) or self._numbers[subject] < 0 else int(self._numbers[subject])

    def places(self, number: int) -> Numbers:
        return np.arange(self.starts[number] + 1, self.starts[number + 1])

    def case_at(self, places: NDArray[Any]) -> Numbers:
        return self.starts.searchsorted(places, "right") - 1

    def steps(self, places: Any) -> list[int]:
        steps: list[int] = self.table["step"][self.rows[places]].tolist()
        return steps

    def activities(self, tokens: NDArray[np.uint32]) -> list[Any]:
        return list(map(self.case_rows.activities.cells.__getitem__, tokens.tolist()))

    def passing(self, run: NDArray[np.uint32], *, gaps: bool) -> Numbers:
        """The cases that have the run."""
        if not gaps:
            numbers = self.case_at(_core.find_in_runs(self.tokens, run)[::-1].astype(np.int64) - 1)
            return numbers[np.diff(numbers, prepend=-1) > 0]
        numbers, ends = np.arange(len(self)), self.starts[:-1]
        for token in run:
            if len(numbers):
                places = np.append(np.flatnonzero(self.tokens == token), len(self.tokens))
                ends = places[places.searchsorted(ends, "right")]
                is_within = ends < self.starts[numbers + 1]
                numbers, ends = numbers[is_within], ends[is_within]
        return numbers

    @cached_property
    def unsure(self) -> Numbers:
        """The cases with several events, of which one has a time that does not settle its place."""
        if not (is_unsure := self.table["is_unsure"]).any():
            return np.empty(0, np.int64)
        numbers = np.unique(self.case_at(np.flatnonzero((self.tokens != _core.BOUNDARY) & is_unsure[self.rows])))
        return numbers[self.lengths[numbers] > 1]

    @cached_property
    def is_running(self) -> NDArray[np.bool_]:
        """Whether, after a case's last activity and a silence as long as its own, cases more often went on than not.

        Silence is measured up to the latest event of any case: in time, or in steps if no event has one.
        """
        if not len(self):
            return np.zeros(0, bool)
        table, lasts = self.table, self.starts[1:] - 1
        is_timed = (table["is_timed"][: len(self.case_rows.subjects)] & (self.case_rows.subjects != NO_CASE)).any()
        clock, tokens = table["tick" if is_timed else "step"], self.tokens.view(np.int32)  # A boundary is -1.
        is_last = np.zeros(len(self.case_rows.activities.cells) + 1, bool)
        is_last[tokens[lasts]] = True
        places = np.flatnonzero(is_last.take(tokens[:-1]) & (tokens[1:] >= 0))
        waits = clock.take(self.rows[1:].take(places)) - clock.take(self.rows.take(places))
        silences = (ends := clock.take(self.rows[lasts])).max() - ends
        # A key is an activity and then a duration, which gives up its lowest bits if they do not fit.
        room = 62 - len(is_last).bit_length()
        shift = max(int(waits.max(initial=silences.max())).bit_length() - room, 0)
        keys = tokens.take(places).astype(np.int64) << room | waits.clip(0) >> shift
        keys.sort()
        stops = tokens[lasts].astype(np.int64) << room | silences >> shift
        stops, order = np.sort(stops), stops.argsort()
        beyond = stops | (1 << room) - 1
        went_on = keys.searchsorted(beyond, "right") - keys.searchsorted(stops)
        is_running = np.empty(len(self), bool)
        is_running[order] = went_on > stops.searchsorted(beyond, "right") - stops.searchsorted(stops, "right")
        return is_running

    @cached_property
    def map(self) -> CaseMap:
        return CaseMap._of_joined(self.tokens, np.flatnonzero(self.is_running))

    @cached_property
    def supports(self) -> NDArray[np.uint32]:
        return self.map.supports()

    def likeness(self, run: NDArray[np.uint32]) -> NDArray[np.float64]:
        """For each case, the share of its run and this one that is left if both drop what they do not have in order."""
        return 2.0 * self.map.compare(run) / (self.lengths + len(run))

    @cached_property
    def _numbers(self) -> Numbers:
        """The case of each subject, or -1."""
        numbers = np.full(self._packed.subjects.max(initial=NO_CASE) + 1, -1)
        numbers[self._packed.subjects] = np.arange(len(self))
        return numbers


def _changed_subjects(old: CaseRows, new: CaseRows) -> NDArray[np.bool_]:
    count = len(old.subjects)
    rows = np.flatnonzero((old.subjects != new.subjects[:count]) | (old.tokens != new.tokens[:count]))
    is_changed = np.zeros(len(new.table.subjects.cells), bool)
    for subjects in (old.subjects[rows], new.subjects[rows], new.subjects[count:]):
        is_changed[subjects] = True
    is_changed[NO_CASE] = False
    return is_changed


def _sorted_cases(case_rows: CaseRows, rows: Numbers) -> _PackedCases:
    """The cases of these rows, in the order of their subjects' numbers."""
    subjects = case_rows.subjects[rows]
    rows = rows[order_within(subjects, case_rows.table["tick"][rows])]
    lengths = np.bincount(subjects)
    present = np.flatnonzero(lengths)
    offsets = lengths[present].cumsum() - lengths[present]
    tokens = np.insert(case_rows.tokens[rows].view(np.uint32), offsets, _core.BOUNDARY)
    firsts = rows[offsets]
    return _PackedCases(
        present.astype(np.int32), lengths[present] + 1, firsts, np.insert(rows.astype(np.uint32), offsets, 0), tokens
    )


def _merged(parts: list[_PackedCases], kept: Numbers, ticks: Numbers) -> _PackedCases:
    """The `kept` cases of the parts by their first events, with a last boundary. Neighbours are copied together."""
    subjects, sizes, firsts = (np.concatenate(column) for column in zip(*(part[:3] for part in parts), strict=True))
    kept = kept[np.lexsort((firsts[kept], ticks[firsts[kept]]))]
    origins = np.repeat(np.arange(len(parts)), [len(part.sizes) for part in parts])[kept]
    starts = np.concatenate([part.starts[:-1] for part in parts])[kept]
    stops = starts + sizes[kept]
    is_break = np.ones(len(kept) + 1, bool)
    is_break[1:-1] = (starts[1:] != stops[:-1]) | (origins[1:] != origins[:-1])
    stretches = list(
        zip(origins[is_break[:-1]].tolist(), starts[is_break[:-1]].tolist(), stops[is_break[1:]].tolist(), strict=True)
    )
    rows = [parts[origin].rows[start:stop] for origin, start, stop in stretches]
    tokens = [parts[origin].tokens[start:stop] for origin, start, stop in stretches]
    end, no_row = np.array([_core.BOUNDARY], np.uint32), np.zeros(1, np.uint32)
    return _PackedCases(
        subjects[kept], sizes[kept], firsts[kept], np.concatenate([*rows, no_row]), np.concatenate([*tokens, end])
    )
