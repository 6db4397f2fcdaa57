"""Brings the state, the history and the checkpoints up to the end of the log.

Events in order are folded. A late event is a `Revision` of its own, so that the history is exact at every step.
Where that would cost too much, as in a file that runs newest first, a whole stretch is *pooled*: sorted once and
taken in as one revision. The steps inside it are *blurred*, and a question about one works it out when asked.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from msgspec import Struct

from pybrain.model.batch import PAGE, Batch, page_of
from pybrain.world import holdings, patches
from pybrain.world.cells import INVENTORY, Position
from pybrain.world.checkpoints import Checkpoint, CheckpointManager
from pybrain.world.domain import Row, Semantics
from pybrain.world.fold import fold, new_journal
from pybrain.world.history import History
from pybrain.world.ports import Cache
from pybrain.world.revision import Pair, Revision
from pybrain.world.state import Tables
from pybrain.world.timeline import Timeline, merged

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

    step: int = 0
    now: int = 0
    """The greatest tick so far."""
    unsaved: int = 0
    """Events since the last checkpoint."""


class _Pool(Struct):
    after: int
    first: Position
    last: Position
    middle: int
    """The median tick of its latest page."""


class Indexer:
    """One catching up. Without a `cache` it is a scratch run, which stores nothing."""

    def __init__(
        self,
        timeline: Timeline,
        history: History,
        semantics: Semantics,
        tables: Tables,
        progress: Progress,
        cache: Cache | None = None,
    ) -> None:
        self.blurred: list[tuple[int, int]] = []
        self._timeline = timeline
        self._history = history
        self._semantics = semantics
        self._tables = tables
        self._progress = progress
        self._cache = cache
        self._checkpoints = cache and CheckpointManager(cache)
        self._journal = new_journal()
        self._unflushed = 0
        self._pool: _Pool | None = None
        self._credit = CREDIT_PER_PAGE + 4 * page_of(progress.step + 1)

    def take(self, batch: Batch, steps: range, corrections: list[int]) -> None:
        """Take in the next records, which lie on one page. `corrections` are the steps of those among them."""
        done = 0
        for stop in [*map(steps.index, corrections), batch.size]:
            if done < stop:
                self._take_events(batch.slice(done, stop), steps[done:stop])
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

    def _take_events(self, batch: Batch, steps: range) -> None:
        progress = self._progress
        now = progress.now if self._pool is None else max(progress.now, self._pool.last[0])
        if not (rows := self._timeline.events(batch, steps, steps[-1], now)):
            return
        late = _late(rows, now) if "time" in batch.columns else []
        self._credit += CREDIT_PER_PAGE
        if self._pool and min(rows)[0] >= self._pool.middle and self._credit >= 0:
            self._drain(steps[0] - 1)
        reach = self._timeline.reach(min(rows[index][0] for index in late), steps[-1]) if late else 0
        if self._pool or len(late) > max(FEW_LATE, len(rows) // 8) or len(late) * reach > self._credit:
            self._add_to_pool(rows, steps[0] - 1)
        elif late:
            self._credit -= len(late) * reach
            self._take_late(rows, late, windowed=reach <= _WINDOW_PAGES)
        else:
            self._fold(rows)
        self._flush_if_due()

    def _correct(self, step: int) -> None:
        """Take in the retraction or alias at `step`."""
        self._drain(step - 1)
        timeline = self._timeline
        old, new = ({number: ends for *ends, number in timeline.bounds(known)} for known in (step - 1, step))

        def pairs(number: int) -> list[Pair]:
            return _paired(timeline.page(number, step - 1), timeline.page(number, step))

        ends = []
        for number in timeline.corrected_by(step):
            if changed := [pair[:2] for pair in pairs(number) if pair[2] is not pair[3]]:
                ends += [min(changed), max(changed)]
        self._progress.now = timeline.now(step, step)
        start, last = min(ends, default=(0, 0)), max(ends, default=(0, 0))
        pages = [(min(old[page][0], new[page][0]), page) for page in old if max(old[page][1], new[page][1]) >= start]
        self._revise(chain.from_iterable(merged(pages if ends else (), pairs, start)), last, step - 1, step)
        self._save_if_due(step)

    def _take_late(self, rows: list[Row], late: list[int], *, windowed: bool) -> None:
        """`windowed`: the events that the late ones come before are few enough to be kept at hand."""
        window: list[Row] = []
        if windowed:
            start = min(rows[index] for index in late)[:2]
            window = list(chain.from_iterable(self._timeline.onward(start, rows[0][1] - 1)))
        done = 0
        for index in late:
            row, run, done = rows[index], rows[done:index], index + 1
            self._fold(run)
            if windowed:
                window += run
                window.insert(place := bisect_left(window, row), row)
                later: Iterable[Row] = islice(window, place, None)
            else:
                later = chain.from_iterable(self._timeline.onward(row[:2], row[1]))
            self._revise(_with_new(later, row[1] - 1), row[:2], row[1] - 1, row[1])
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
        runs = self._timeline.onward(pool.first, step)
        now, self._progress.now = self._progress.now, max(self._progress.now, pool.last[0])
        if pool.first[0] >= now:
            for run in runs:
                fold(self._tables, run, self._semantics, self._journal)
                self._unflushed += len(run)
                self._flush_if_due()
        else:
            self._credit -= 4 * self._timeline.reach(pool.first[0], pool.after)
            self._revise(_with_new(chain.from_iterable(runs), pool.after), pool.last, pool.after, step)
        self.blurred.append((pool.after + 1, step - 1))
        self._save_if_due(step)

    def _revise(self, pairs: Iterable[Pair], last: Position, old: int, new: int) -> None:
        self._history.absorb(self._journal)
        patch = Revision(self._history, self._semantics, old, new).run(pairs, last)
        patch.now = self._progress.now
        patch.apply(self._tables)
        if self._cache:
            patches.save(self._cache, patch)
        self._unflushed += new - old
        self._progress.unsaved += _PATCH_WEIGHT

    def _fold(self, rows: list[Row]) -> None:
        """Fold events that are in order, stopping for checkpoints."""
        progress, done = self._progress, 0
        while done < len(rows):
            room = self._checkpoints.gap(self._tables) - progress.unsaved if self._checkpoints else PAGE
            run = rows[done : done + max(room, 1)]
            fold(self._tables, run, self._semantics, self._journal)
            done += len(run)
            progress.now = run[-1][0]
            progress.unsaved += len(run)
            self._save_if_due(run[-1][1])
        self._unflushed += done

    def _save_if_due(self, step: int) -> None:
        progress = self._progress
        if self._checkpoints and progress.unsaved >= self._checkpoints.gap(self._tables):
            self._checkpoints.save(Checkpoint(step, progress.now, self._semantics.versions, self._tables))
            progress.unsaved = 0

    def _flush_if_due(self) -> None:
        # A flush rewrites every leaf that has changed, so a larger world waits for more changes.
        if self._unflushed >= _FLUSH_EVENTS and self._unflushed >= 4 * self._tables.size():
            self._flush()

    def _flush(self) -> None:
        self._history.absorb(self._journal)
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


def _with_new(rows: Iterable[Row], after: int) -> Iterator[Pair]:
    return ((row[0], row[1], row if row[1] <= after else None, row) for row in rows)


def _paired(old: list[Row], new: list[Row]) -> list[Pair]:
    if old == new:
        return [(row[0], row[1], row, row) for row in new]
    before = {row[:2]: row for row in old}
    pairs: list[Pair] = []
    for row in new:
        was = before.pop(row[:2], None)
        pairs.append((row[0], row[1], row if was == row else was, row))
    return pairs + [(row[0], row[1], row, None) for row in before.values()]
