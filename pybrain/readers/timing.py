"""What the order of a source's rows shows about their times, and what it leaves in doubt: see `Timing`."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from itertools import compress, pairwise
from operator import eq
from typing import Any, NamedTuple

from pybrain.model.columns import Coded, Integers, last_by
from pybrain.model.findings import Findings
from pybrain.model.wording import counted
from pybrain.readers.instants import TimeReader
from pybrain.records import Timing

_ENOUGH_PAIRS = 200
_NOTES: dict[Timing, str] = {
    "unknown": "the time is blank, and so unknown",
    "tied": "the order is in doubt, as a row above has the same subject and the same time, but may be the later one",
    "repeated": "the time is in an hour that the clocks repeated, and was read as the first of the two",
}


class TimedRows(NamedTuple):
    """Consecutive rows. `cells` are their times as written, and `times` and `timings` as `TimeReader` read them."""

    lines: Sequence[int]
    subjects: Sequence[Hashable]
    cells: Sequence[Any]
    times: list[int | None]
    timings: list[Timing | None]


class _Direction:
    """Counts how often the time goes forward, and how often back, from one row of a sequence to its next."""

    def __init__(self) -> None:
        self.forward = self.back = 0
        self._last: dict[Hashable, tuple[int, int]] = {}

    def add(self, sequence: Hashable, earliest: int, latest: int) -> None:
        if before := self._last.get(sequence):
            self.forward += earliest > before[1]
            self.back += latest < before[0]
        self._last[sequence] = earliest, latest


class TimingMarker:
    """Completes the timings of one source. `survey` gives its rows from the top, on a pass of their own."""

    def __init__(self, time_reader: TimeReader, survey: Callable[[], Iterable[TimedRows]]) -> None:
        self._time_reader = time_reader
        self._survey = survey
        self._rows_seen = 0
        self._last_times: dict[Hashable, int | None] = {}
        self._last_cells: dict[Hashable, Any] = {}
        self._counts: Counter[Timing] = Counter()
        self._first_lines: dict[Timing, int] = {}

    def mark(self, rows: TimedRows, exempt: Container[int] = ()) -> None:
        """Change the `times` and `timings` of the next rows in place. The `exempt` ones are bad, or need no time."""
        lines, _, _, times, timings = rows
        marks: dict[int, Timing] = {}
        if self._time_reader.zone and "repeated" in timings:
            for row in (row for row, timing in enumerate(timings) if timing == "repeated"):
                if (time := next(self._repeated_times)) is None:
                    marks[row] = "repeated"
                else:
                    times[row], timings[row] = time, None
        if not all(times) and self._has_times:
            marks.update((row, "unknown") for row, time in enumerate(times) if time is None)
        for row in self._ties(rows, exempt):
            marks.setdefault(row, "tied")
        for row, timing in marks.items():
            if row not in exempt:
                timings[row] = timing
                self._counts[timing] += 1
                self._first_lines.setdefault(timing, lines[row])

    def mark_columns(self, lines: range, subjects: Coded, times: Integers, timings: Coded) -> Coded:
        """The timings that `mark` would leave, for rows with whole microseconds and no blank or repeated time."""
        from pybrain.model import arrays

        last_times, tied = self._last_times, list[int]()
        is_new = len(subjects.cells) == len(subjects) and last_times.keys().isdisjoint(subjects.cells)
        self._rows_seen += len(lines)
        if not is_new and not self._is_newest_first:
            return timings
        if not is_new:
            order, (firsts, _) = arrays.stable_order(subjects.codes), subjects.first_and_last_rows()
            codes, values = subjects.codes[order], times.values[order]
            tied = order[1:][(codes[1:] == codes[:-1]) & (values[1:] == values[:-1])].tolist()
            tied += compress(firsts.tolist(), map(eq, map(last_times.get, subjects.cells), times[firsts]))
        last_times.update(last_by(subjects, times))
        self._last_cells.update(dict.fromkeys(subjects.cells, date.min))  # It stands for any without nanoseconds.
        if not tied:
            return timings
        self._counts["tied"] += len(tied)
        self._first_lines.setdefault("tied", lines[min(tied)])
        codes = timings.codes.copy()
        codes[tied] = len(timings.cells)
        return Coded.compacted([*timings.cells, "tied"], codes)

    def report(self, findings: Findings) -> None:
        for timing, count in self._counts.items():
            findings.note(f"in {counted(count, 'row')}, first on line {self._first_lines[timing]}, {_NOTES[timing]}")

    def _ties(self, rows: TimedRows, exempt: Container[int]) -> Iterator[int]:
        """The rows whose steps may put them on the wrong side of an earlier row with the same subject and time."""
        _, subjects, cells, times, _ = rows
        last_times, last_cells = self._last_times, self._last_cells
        has_returning_subject = self._rows_seen > len(last_times)
        if times.count(None) == len(times) or (
            has_returning_subject and not self._time_reader.has_nanoseconds and not self._is_newest_first
        ):
            return
        self._rows_seen += len(times)
        are_distinct = len(times) in (len(set(column)) for column in (subjects, times))
        if are_distinct and all(times) and not exempt and not any(map(eq, map(last_times.get, subjects), times)):
            last_times.update(zip(subjects, times, strict=True))
            last_cells.update(zip(subjects, cells, strict=True))
            return
        for row, (subject, time, cell) in enumerate(zip(subjects, times, cells, strict=True)):
            if time is None or row in exempt:
                continue
            if last_times.get(subject) == time:
                lead = self._time_reader.nanoseconds_between(last_cells[subject], cell)
                if lead < 0 or (lead == 0 and self._is_newest_first):
                    yield row
                    continue
            last_times[subject], last_cells[subject] = time, cell

    @cached_property
    def _has_times(self) -> bool:
        return any(rows.times.count(None) < len(rows.times) for rows in self._survey())

    @cached_property
    def _is_newest_first(self) -> bool:
        """By each subject's own rows, and if those show nothing, by all rows. A few late rows do not change it."""
        overall, by_subject = _Direction(), _Direction()
        for subject, earliest, latest in self._spans():
            overall.add(None, earliest, latest)
            by_subject.add(subject, earliest, latest)
            if by_subject.forward + by_subject.back >= _ENOUGH_PAIRS:
                break
        direction = by_subject if by_subject.forward or by_subject.back else overall
        return direction.back >= max(2 * direction.forward, 1)

    @cached_property
    def _repeated_times(self) -> Iterator[int | None]:
        """For each row in a repeated hour, its time, or None if the order of the rows does not show it."""
        overall, by_subject = _Direction(), _Direction()
        repeated = []
        for subject, earliest, latest in self._spans():
            overall.add(None, earliest, latest)
            by_subject.add(subject, earliest, latest)
            if earliest < latest:
                repeated.append((subject, (earliest, latest)))
        found: dict[int, int] = {}
        for direction in (overall, by_subject):
            nights = defaultdict(list)
            for index, (subject, (earliest, _)) in enumerate(repeated):
                sequence = subject if direction is by_subject else None
                nights[sequence, self._time_reader.local(earliest).date()].append(index)
            for night in nights.values():
                if passes := _second_passes([repeated[index][1][0] for index in night], direction):
                    for index, is_second in zip(night, passes, strict=True):
                        found.setdefault(index, repeated[index][1][is_second])
        return map(found.get, range(len(repeated)))

    def _spans(self) -> Iterator[tuple[Hashable, int, int]]:
        """Each timed row's subject, and the earliest and the latest instant that its time can mean."""
        for rows in self._survey():
            for subject, time, timing in zip(rows.subjects, rows.times, rows.timings, strict=False):
                if time is not None:
                    yield subject, time, self._time_reader.second_pass(time) if timing == "repeated" else time


def _second_passes(times: list[int], direction: _Direction) -> list[bool] | None:
    """Which times of one repeated hour are in its second pass, if the rows are sorted and the clock turns just once."""
    backs = [row for row, (above, time) in enumerate(pairwise(times), 1) if time < above]
    forwards = [row for row, (above, time) in enumerate(pairwise(times), 1) if time > above]
    may_be_oldest_first = not direction.back and len(backs) <= 1
    may_be_newest_first = not direction.forward and len(forwards) <= 1
    turns = backs if may_be_oldest_first else forwards
    if may_be_oldest_first == may_be_newest_first or not turns:
        return None
    return [(row >= turns[0]) == may_be_oldest_first for row in range(len(times))]
