"""The log's events in the order in which they happened, as that was known at a given step."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, compress, repeat
from typing import Any, NamedTuple, TypeVar

from pybrain.core.corrections import Corrections, InForce
from pybrain.model.batch import PAGE, Batch, page_of, steps_of
from pybrain.records import Retraction
from pybrain.world.cells import TICK_OFFSET, Position
from pybrain.world.domain import Row, Semantics
from pybrain.world.ports import Log

R = TypeVar("R", bound=tuple[Any, ...])

COLUMNS = frozenset({"kind", "subject", "resolved_subject", "action", "object", "recipient", "value", "time"})
_KEPT_PAGES = 16


class Span(NamedTuple):
    """The ticks that a page's events give (0 if none does), and whether some give none."""

    earliest: int
    latest: int
    untimed: int


def events_in(batch: Batch, steps: Sequence[int], in_force: InForce | None = None) -> tuple[Sequence[int], Batch]:
    """The events among `batch`, less the retracted ones, with their steps."""
    kinds = batch.columns["kind"]
    retracted = in_force.retracts if in_force and in_force.retracts(steps[0], steps[-1]) else None
    if kinds.count("event") == batch.size and not retracted:
        return steps, batch
    rows = list(compress(range(batch.size), map("event".__eq__, kinds)))
    if retracted:
        rows = [row for row in rows if not retracted(steps[row], steps[row])]
    return [steps[row] for row in rows], batch.select(rows)


def actors_of(events: Batch) -> Sequence[str]:
    subjects = events.column("subject")
    if "resolved_subject" not in events.columns:
        return subjects
    return [name or subject for name, subject in zip(events.columns["resolved_subject"], subjects, strict=True)]


def rows_of(
    steps: Sequence[int], events: Batch, now: int, semantics: Semantics, aliases: Mapping[str, str]
) -> list[Row]:
    """The events as rows. One without a time takes the greatest tick so far, which before the first is `now`."""
    ticks: Iterable[int] = repeat(now)
    if (times := events.columns.get("time")) is not None:
        if None in times:
            own = [0 if time is None else time + TICK_OFFSET for time in times]
            greatest = list(accumulate(own, max, initial=now))
            ticks = [tick or lent for tick, lent in zip(own, greatest, strict=False)]
        else:
            ticks = [time + TICK_OFFSET for time in times]
    spellings = events.column("action")
    actions = map({spelling: semantics.action(spelling) for spelling in set(spellings)}.__getitem__, spellings)
    targets, recipients, values = (
        events.columns.get(name) or repeat(None) for name in ("object", "recipient", "value")
    )
    rows: list[Row] = list(zip(ticks, steps, actors_of(events), actions, targets, recipients, values, strict=False))
    return [_aliased(row, aliases.get) for row in rows] if aliases else rows


def _aliased(row: Row, canonical: Callable[[Any, Any], Any]) -> Row:
    tick, step, subject, action, target, recipient, value = row
    if action.name != "sets":  # Its object is an attribute, not a name.
        target = canonical(target, target)
    return (
        tick,
        step,
        canonical(subject, subject),
        action,
        target,
        canonical(recipient, recipient),
        canonical(value, value),
    )


def merged(pages: Iterable[tuple[Position, int]], load: Callable[[int], list[R]], start: Position) -> Iterator[list[R]]:
    """The rows of some pages from `start` on, sorted, in runs. Each page comes with a bound below its rows.

    A page is read only when the rows before its bound have been given, so a log that is nearly in order, or in
    reverse, is never held whole.
    """
    waiting: list[Any] = []
    left = 0
    for low, number in sorted(pages):
        if len(waiting) >= 2 * left:
            waiting.sort()
            ready = bisect_left(waiting, low)
            yield waiting[bisect_left(waiting, start) : ready]
            del waiting[:ready]
            left = len(waiting)
        waiting += load(number)
    waiting.sort()
    yield waiting[bisect_left(waiting, start) :]


class Timeline:
    """`known` is always a step: later events, retractions and aliases are not seen."""

    def __init__(
        self,
        log: Log,
        corrections: Corrections,
        semantics: Semantics,
        stored: Callable[[], list[tuple[int, int, int, int]]],
    ) -> None:
        self._log = log
        self._corrections = corrections
        self._semantics = semantics
        self._pages: dict[tuple[int, int, int], list[Row]] = {}
        self._stored = stored

    @cached_property
    def spans(self) -> dict[int, Span]:
        return {number: Span(*span) for number, *span in self._stored()}

    @cached_property
    def _ceilings(self) -> list[int]:
        """For each page, the greatest tick up to its end, retracted or not."""
        spans = self.spans
        latest = (spans[number].latest if number in spans else 0 for number in range(max(spans, default=-1) + 1))
        return list(accumulate(latest, max))

    def widen(self, number: int, span: Span) -> Span:
        """Take note of more events on the last page, and return its span."""
        if old := self.spans.get(number):
            earliest = min(old.earliest or span.earliest, span.earliest or old.earliest)
            span = Span(earliest, max(old.latest, span.latest), old.untimed or span.untimed)
        self.spans[number] = span
        self._ceilings += [self._ceiling(number)] * (number + 1 - len(self._ceilings))
        self._ceilings[number] = max(self._ceilings[number], span.latest)
        return span

    def events(self, batch: Batch, steps: range, known: int, now: int) -> list[Row]:
        """The rows for part of the log, in step order. `now` is the greatest tick before it."""
        in_force = self._corrections.at(known)
        return rows_of(*events_in(batch, steps, in_force), now, self._semantics, in_force.aliases)

    def page(self, number: int, known: int) -> list[Row]:
        if not (steps := steps_of(number)[: max(known - number * PAGE, 0)]):
            return []
        key = number, len(steps), self._corrections.at(known).step
        if (rows := self._pages.get(key)) is None:
            batch = self._log.scan(number, COLUMNS).slice(0, len(steps))
            lent = self._before(number, known) if self.spans[number].untimed else 0
            if len(self._pages) >= _KEPT_PAGES:
                del self._pages[next(iter(self._pages))]
            rows = self._pages[key] = self.events(batch, steps, known, lent)
        return rows

    def row(self, step: int, known: int) -> Row | None:
        """The live event at `step`, if there is one."""
        rows = self.page(page_of(step), known) if page_of(step) in self.spans else []
        return next((row for row in rows if row[1] == step), None)

    def now(self, step: int, known: int) -> int:
        """The greatest tick up to `step`."""
        number = page_of(step)
        rows = self.page(number, known) if number in self.spans and self._ceiling(number) else []
        return max([self._before(number, known), *(row[0] for row in rows if row[1] <= step)])

    def bounds(self, known: int) -> Iterator[tuple[Position, Position, int]]:
        """For each page with events: a position that none of them is before, one that none is after, the page."""
        last = page_of(known)
        for number, (earliest, latest, untimed) in self.spans.items():
            if number > last:
                break
            low, high = earliest, latest
            if untimed:
                lent = self._before(number, known)
                low, high = min(lent, earliest or lent), max(lent, latest)
            yield (low, number * PAGE + 1), (high, (number + 1) * PAGE), number

    def onward(self, start: Position, known: int) -> Iterator[list[Row]]:
        """The rows from a position on, in order."""
        pages = [(low, number) for low, high, number in self.bounds(known) if high >= start]
        return merged(pages, lambda number: self.page(number, known), start)

    def corrected_by(self, step: int) -> Iterator[int]:
        """The pages whose rows the correction at `step` may change."""
        old, new = self._corrections.at(step - 1), self._corrections.at(step)
        renamed = (
            set() if old.aliases is new.aliases else {name for name, _ in old.aliases.items() ^ new.aliases.items()}
        )
        ranges = record.ranges if isinstance(record := self._corrections.record(step), Retraction) else ()
        withdrawn = {page for first, last in ranges for page in range(page_of(first), page_of(last) + 1)}
        for number, span in self.spans.items():
            if number > page_of(step - 1):
                break
            if number in withdrawn or (renamed and self._has_any(number, renamed)):
                yield number
            elif span.untimed and self._before(number, step - 1) != self._before(number, step):
                yield number  # The event that lent these their time is gone.

    def reach(self, tick: int, step: int) -> int:
        """How many pages, up to that of `step`, have an event later than `tick`."""
        pages = range(bisect_left(self._ceilings, tick + 1), page_of(step) + 1)
        return sum(number in self.spans and self._highest(number) > tick for number in pages)

    def _has_any(self, number: int, names: set[str]) -> bool:
        columns = self._log.scan(number, COLUMNS).columns
        return not all(names.isdisjoint(columns.get(name, ())) for name in COLUMNS)

    def _highest(self, number: int) -> int:
        return self._ceilings[number] if self.spans[number].untimed else self.spans[number].latest

    def _ceiling(self, number: int) -> int:
        return self._ceilings[min(number, len(self._ceilings) - 1)] if self._ceilings and number >= 0 else 0

    def _before(self, number: int, known: int) -> int:
        """The greatest tick before a page. A retracted event does not count: its time may be what was wrong."""
        in_force, greatest = self._corrections.at(known), 0
        for earlier in range(min(number, len(self._ceilings)) - 1, -1, -1):
            steps, ceiling = steps_of(earlier), self._ceilings[earlier]
            if ceiling <= greatest or not in_force.retracts(1, steps[-1]):
                return max(greatest, ceiling)
            if earlier not in self.spans or (latest := self.spans[earlier].latest) <= greatest:
                continue
            if in_force.retracts(steps[0], steps[-1]):
                _, events = events_in(self._log.scan(earlier, ("kind", "time")), steps, in_force)
                latest = max((time + TICK_OFFSET for time in events.column("time") if time is not None), default=0)
            greatest = max(greatest, latest)
        return greatest
