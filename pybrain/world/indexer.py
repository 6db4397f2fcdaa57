"""Brings the state, the history and the checkpoints up to the end of the log.

Events in order are folded. A late event is a `Revision` of its own, so that the history is exact at every step. Where
that would cost too much, as in a story that runs newest first, a whole stretch is *pooled*: sorted once and taken in as
one revision. The steps inside it are *blurred*, and a question about one works it out when asked.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, islice

from msgspec import Struct

from pybrain.model.batch import PAGE, Batch, page_of
from pybrain.model.times import Position
from pybrain.store.history import History
from pybrain.store.tracks import new_journal
from pybrain.store.world_cache import WorldCache
from pybrain.world import holdings, patches
from pybrain.world.affected import Affected
from pybrain.world.cells import INVENTORY
from pybrain.world.checkpoints import Checkpoint, CheckpointManager
from pybrain.world.domain import Row, Semantics
from pybrain.world.fold import fold
from pybrain.world.occupants import Occupants
from pybrain.world.revision import Pair, Revision, with_new
from pybrain.world.state import Tables
from pybrain.world.timeline import FoldTimeline

FEW_LATE = 16
"""A page is pooled if more of its events are late than this, and than an eighth of them."""
CREDIT_PER_PAGE = 128
"""How many pages the revisions of a write may pass over, for each page written."""
_WINDOW_PAGES = 32
_PATCH_WEIGHT = 8
"""A patch costs a replay about as much as so many events."""
_FLUSH_EVENTS = 1 << 16


class Progress(Struct, array_like=True):
    """How far the derived data has got."""

    now: int = 0
    """No live event of the fold has a greater tick."""
    unsaved: int = 0
    """Events since the last checkpoint."""
    cells: int = 0
    """The size of the state when it was last in memory."""
    undated: int = 0
    """The greatest tick among the batches that had an event with no time, or one that was `placed`."""


class _Pool(Struct):
    """The events past the step `after` that wait to be sorted together, and their `first` and `last` position."""

    after: int
    first: Position
    last: Position
    middle: int
    """The median tick of its latest page. A next page with nothing before that is taken to be in order again."""


class Indexer:
    """Takes in the new records of one write. Without a `cache` it stores nothing.

    Without `tables`, which are the whole state, it works on the history alone: slower for each event, but with no
    cost for the size of the world.
    """

    def __init__(
        self,
        timeline: FoldTimeline,
        history: History,
        affected: Affected,
        semantics: Semantics,
        tables: Tables | None,
        progress: Progress,
        after: int,
        cache: WorldCache | None = None,
    ) -> None:
        self.blurred: list[tuple[int, int]] = []
        self._timeline = timeline
        self._history = history
        self._affected = affected
        self._occupants = Occupants(history)
        self._semantics = semantics
        self._tables = tables
        self._progress = progress
        self._cache = cache
        self._checkpoints = cache and CheckpointManager(cache)
        self._journal = new_journal()
        self._unflushed = 0
        self._pool: _Pool | None = None
        self._credit = CREDIT_PER_PAGE + 4 * page_of(after + 1)

    def take(self, steps: range, batch: Batch, corrections: list[int]) -> None:
        """Take in the next records, which lie on one page. `corrections` are the steps of those among them."""
        done = 0
        for stop in [*map(steps.index, corrections), batch.size]:
            if done < stop:
                self._take_events(steps[done:stop], batch.slice(done, stop))
            if stop < batch.size:
                self._correct(steps[stop])
            done = stop + 1

    def take_together(self, after: int, last: int) -> None:
        """Take in the events after one step and up to another as one revision."""
        pages = (number for number in range(page_of(after + 1), page_of(last) + 1) if number in self._timeline.spans)
        for number in pages:
            if rows := [row for row in self._timeline.page(number, last) if row[1] > after]:
                self._add_to_pool(rows, after)
        self._drain(last)

    def finish(self, step: int) -> None:
        self._drain(step)
        self._flush()

    def _take_events(self, steps: range, batch: Batch) -> None:
        progress = self._progress
        now = progress.now if self._pool is None else max(progress.now, self._pool.last[0])
        if not (rows := self._timeline.events(steps, batch, steps[-1])):
            return
        is_dated = "time" in batch.columns or "placed" in batch.columns
        late = _late(rows, now) if is_dated or rows[0][0] < now else []
        self._credit += CREDIT_PER_PAGE
        if self._pool and min(rows)[0] >= self._pool.middle and self._credit >= 0:
            self._drain(steps[0] - 1)
        first = min(rows[index] for index in late)[:2] if late else (0, 0)
        reach = len(self._timeline.pages_from(first, steps[-1])) if late else 0
        is_windowed = reach <= min(len(late), _WINDOW_PAGES)
        if self._pool or len(late) > max(FEW_LATE, len(rows) // 8) or len(late) * reach > self._credit:
            self._add_to_pool(rows, steps[0] - 1)
        else:
            self._credit -= len(late) * reach
            self._take_late(rows, late, first if late and is_windowed else None)
        self._flush_if_due()

    def _correct(self, step: int) -> None:
        """Take in the retraction or alias at `step`."""
        self._drain(step - 1)
        pages, first, last = self._affected.corrected_by(step)
        if last[0] >= self._progress.now:
            self._progress.now = (self._timeline.last(step, lambda _: True) or (0,))[0]
        self._revise(lambda revision: self._affected.pairs(revision, pages, first, step), last, step - 1, step)
        self._save_if_due(step)

    def _take_late(self, rows: list[Row], late: list[int], start: Position | None) -> None:
        """With a `start`, the events from there on are few enough to be kept at hand for all the late ones."""
        window = list(chain.from_iterable(self._timeline.onward(start, rows[0][1] - 1))) if start else []

        def pairs(revision: Revision, row: Row) -> Iterable[Pair]:
            if not start:
                return self._affected.pairs(revision, {page_of(row[1]): None}, row[:2], row[1])
            window.insert(place := bisect_left(window, row), row)
            return with_new(islice(window, place, None), row[1] - 1)

        done = 0
        for index in late:
            row, in_order, done = rows[index], rows[done:index], index + 1
            self._fold(in_order)
            window += in_order
            self._progress.now = max(self._progress.now, row[0])
            self._revise(partial(pairs, row=row), row[:2], row[1] - 1, row[1])
        self._fold(rows[done:])

    def _add_to_pool(self, rows: list[Row], after: int) -> None:
        ordered = sorted(rows)
        first, last, middle = ordered[0][:2], ordered[-1][:2], ordered[len(rows) // 2][0]
        if pool := self._pool:
            after, first, last = pool.after, min(first, pool.first), max(last, pool.last)
        self._pool = _Pool(after, first, last, middle)
        self._progress.unsaved += len(rows)

    def _drain(self, step: int) -> None:
        """Take in the pool, which ends at `step`."""
        if (pool := self._pool) is None:
            return
        self._pool = None
        parts = self._timeline.onward(pool.first, step)
        now, self._progress.now = self._progress.now, max(self._progress.now, pool.last[0])
        if pool.first[0] >= now and self._tables:
            for part in parts:
                fold(self._tables, part, self._semantics, self._journal)
                self._unflushed += len(part)
                self._flush_if_due()
        else:
            self._credit -= 4 * len(self._timeline.pages_from(pool.first, pool.after))
            self._revise(lambda _: with_new(chain.from_iterable(parts), pool.after), pool.last, pool.after, step)
        self.blurred.append((pool.after + 1, step - 1))
        self._save_if_due(step)

    def _revise(self, pairs: Callable[[Revision], Iterable[Pair]], last: Position, old: int, new: int) -> None:
        self._absorb()
        revision = Revision(self._history, self._occupants, self._semantics, old, new)
        patch = revision.run(pairs(revision), last)
        patch.now = self._progress.now
        if self._tables:
            patch.apply(self._tables)
        if self._cache:
            patches.save(self._cache, patch)
        self._unflushed += new - old
        self._progress.unsaved += _PATCH_WEIGHT

    def _fold(self, rows: list[Row]) -> None:
        """Take in events in order, stopping for checkpoints."""
        progress, tables, done = self._progress, self._tables, 0
        while done < len(rows):
            room = self._checkpoints.gap(tables.size()) - progress.unsaved if tables and self._checkpoints else PAGE
            part = rows[done : done + max(room, 1)]
            if tables:
                fold(tables, part, self._semantics, self._journal)
            for row in () if tables else part:
                revision = Revision(self._history, self._occupants, self._semantics, row[1] - 1, row[1])
                revision.run(with_new([row], row[1] - 1), row[:2])
            done += len(part)
            progress.now = max(progress.now, part[-1][0])
            progress.unsaved += len(part)
            self._save_if_due(part[-1][1])
        self._unflushed += done

    def _save_if_due(self, step: int) -> None:
        progress, tables = self._progress, self._tables
        if tables and self._checkpoints and progress.unsaved >= self._checkpoints.gap(tables.size()):
            self._checkpoints.save(Checkpoint(step, progress.now, self._semantics.versions, tables))
            progress.unsaved = 0

    def _flush_if_due(self) -> None:
        # A flush rewrites every leaf that has changed, so a larger world waits for more changes.
        if self._tables and self._unflushed >= _FLUSH_EVENTS and self._unflushed >= 4 * self._tables.size():
            self._flush()

    def _absorb(self) -> None:
        self._occupants.note_all(self._journal)
        self._history.absorb(self._journal)

    def _flush(self) -> None:
        self._absorb()
        self._occupants.save()
        self._unflushed = 0
        for holder in self._history.long_tails(INVENTORY):
            holdings.summarise(self._history, holder)
        if self._cache:
            self._history.flush()


def _late(rows: list[Row], now: int) -> list[int]:
    """The indexes of the rows that happened before an earlier one."""
    late = []
    for index, row in enumerate(rows):
        if row[0] < now:
            late.append(index)
        else:
            now = row[0]
    return late
