"""All that the world derives from one log."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise, starmap

from msgspec import convert

from pybrain.core.corrections import CORRECTING
from pybrain.core.ledger import Ledger
from pybrain.core.moment import Moment
from pybrain.core.view import View
from pybrain.errors import DomainError
from pybrain.model.batch import PAGE, Batch, page_of, steps_of
from pybrain.model.columns import bounds, picked
from pybrain.model.wording import listed
from pybrain.store.history import History
from pybrain.store.leaves import LeafTables
from pybrain.store.runs import RunStack
from pybrain.store.tracks import Track
from pybrain.store.world_cache import WorldCache
from pybrain.world.affected import Affected
from pybrain.world.as_of import WorldAsOf
from pybrain.world.assignments import Assignments
from pybrain.world.cells import HELD_BY, INVENTORY, LOCATION, Cell
from pybrain.world.checkpoints import CheckpointManager
from pybrain.world.domain import Domain, Semantics
from pybrain.world.fold import fold
from pybrain.world.indexer import Indexer, Progress
from pybrain.world.replay import Replayer
from pybrain.world.state import State, Tables
from pybrain.world.timeline import FoldTimeline, Timeline
from pybrain.world.validator import check_events

CACHE_VERSION = 4
"""Raise it when the layout of the derived data, or what a built-in action or rule does, changes."""
CELLS_PER_EVENT = 64
"""An event that is taken in without the whole state costs about as much as loading so many cells."""


class WorldView(View):
    name = "world"
    title = "the state"
    kinds = ("event", *CORRECTING)
    is_eager = True

    def __init__(self, ledger: Ledger, domain: Domain | None) -> None:
        self.semantics = Semantics(domain)
        self.version = [CACHE_VERSION, self.semantics.versions, self.semantics.fingerprints]
        self._ledger = ledger
        self._log, self._database, self._corrections = ledger.log, ledger.log.database, ledger.corrections
        self._cache = WorldCache(self._database)
        self._leaves = LeafTables(self._database, self.name)
        self.history = History(self._leaves)
        self.runs = RunStack(self._database, self.name)
        self._checkpoints = CheckpointManager(self._cache)
        self._replayer = Replayer(self._log, self._checkpoints, domain)

    def reset(self) -> None:
        self.require(self._database.setting("domain") or {}, self._database.name)
        self._database.set("domain", self.semantics.versions)
        self._database.set("world_progress", Progress())
        self._cache.create()
        self._leaves.create()
        self.runs.create()
        self.reload(failed=True)
        self._is_rebuilding = True

    def reload(self, *, failed: bool) -> None:
        self.progress = convert(self._database.setting("world_progress") or (), Progress)
        self.history.refresh(failed=failed)
        self.runs.reload(failed=failed)
        self.timeline = Timeline(self._log, self._corrections, self.semantics, self._cache)
        self._folded = FoldTimeline(self._log, self._corrections, self.semantics, self._cache)
        self._plain_tracks: dict[Cell, Track] = {}
        self._blurred: list[tuple[int, int]] | None = None
        self._current: Tables | None = None
        self._scratch: tuple[int, History] | None = None
        self._indexer: Indexer | None = None
        self._is_rebuilding = False

    def take(self, steps: range, batch: Batch) -> None:
        found, events = self._corrections.live(steps, batch, ("event",), 0)
        if self._is_rebuilding:  # They may have been written under other actions, or by a bare store under none.
            check_events(found, events, self.semantics)
        folded, assigned = self.semantics.split(events)
        if folded and page_of(steps[0]) < page_of(steps[-1]):
            for number in range(page_of(steps[0]), page_of(steps[-1]) + 1):
                start, stop = max(steps_of(number).start - steps.start, 0), steps_of(number).stop - steps.start
                self.take(steps[start:stop], batch.slice(start, stop))
            return
        if found:
            self._note_events(found, events, folded, assigned)
        if (corrections := self._corrections.between(steps[0] - 1, steps[-1])) or folded:
            self._indexer = self._indexer or self._start(steps[0] - 1)
            self._indexer.take(steps, batch, corrections)

    def finish(self) -> None:
        self._plain_tracks.clear()
        self._is_rebuilding = False
        self.runs.flush()
        if indexer := self._indexer:
            indexer.finish(self._log.last)
            for blurred in indexer.blurred:
                self._cache.save_blurred(*blurred)
                self._blurred = None
            self.progress.cells = self._current.size() if self._current else self.progress.cells
            self._indexer = None
        self._database.set("world_progress", self.progress)

    def is_sound(self) -> bool:
        """Whether whole columns and single cells both give the state that a fold of the whole log gives."""
        self._cache.verify()
        self.history.verify()
        self.runs.verify()
        last, replayed = self._log.last, Tables()
        for rows in self.timeline.onward((0, 0), last):
            fold(replayed, rows, self.semantics)
        stored = self.state(Moment(last)), State(self.as_of(Moment(last)).tables())
        return self.step == last and all(state == State(replayed) for state in stored)

    def require(self, versions: Mapping[str, str], place: str) -> None:
        """For a log that was written with these actions and rules."""
        if missing := self.semantics.lacks(versions):
            raise DomainError(
                f"{place}: it was written with the {listed(missing)}. Open it with the same domain"
                " (--actions MODULE), or with one that retires what is gone for good"
            )

    def as_of(self, moment: Moment) -> WorldAsOf:
        if self.step < 0 and not self._indexer:
            self._ledger.require_current()
        self._trim()
        history = self._history_at(moment.known)
        assignments = Assignments(self.runs, history, self._log, self._corrections, moment.known)
        return WorldAsOf(history, assignments if self.runs.runs else None, self._log, moment)

    def state(self, moment: Moment) -> State:
        if self.step < 0:
            self._ledger.require_current()
        tables = self._fold_at(moment).tables() if moment.before or self.step < 0 else self._tables(moment.known)
        return State(self.as_of(moment).with_assignments(tables) if self.runs.runs else tables)

    def plain_text(self, name: str, attribute: str, step: int) -> tuple[int, str] | None:
        """The step and the text that an event simply wrote to the cell, if nothing else has a say in an answer."""
        self._trim()
        if self.step < 0 or (self._blurred != [] and self._before_blur(step) is not None):
            return None
        if track := self._plain_tracks.get((name, attribute)):
            return track.plain_text(step)
        if attribute in (INVENTORY, HELD_BY) or attribute[:1] == " " or self._corrections.alias_steps:
            return None
        if self._ledger.index.has_doubts(self._log.last):
            return None
        if self.runs.runs and attribute != LOCATION:
            assignments = Assignments(self.runs, self.history, self._log, self._corrections, step)
            change = next(assignments.back(name, attribute, None), None)
            return (change.step, change.value) if change and type(change.value) is str and not change.tried else None
        if attribute == LOCATION and self.history.track(name, HELD_BY).tail:
            return None
        self._plain_tracks[name, attribute] = track = self.history.track(name, attribute)
        return track.plain_text(step)

    def blurred(self) -> list[tuple[int, int]]:
        """The stretches of steps that were taken in as one revision, and so have no history of their own."""
        if self._blurred is None:
            self._blurred = self._cache.blurred()
        return self._blurred

    def stats(self) -> dict[str, int]:
        """What a replay costs: how many steps lie between checkpoints, and how many are not indexed one by one."""
        steps = self._cache.checkpoint_steps()

        def replayed(after: int, last: int) -> int:
            """Pages with nothing to fold are not read."""
            pages = range(page_of(after + 1), page_of(last) + 1)
            return min(last - after, PAGE * sum(map(self._folded.spans.__contains__, pages)))

        return {
            "checkpoints": len(steps),
            "longest_replay": max(starmap(replayed, pairwise([0, *steps, self._log.last]))),
            "blurred_steps": sum(last - first + 1 for first, last in self.blurred()),
        }

    def _note_events(self, steps: Sequence[int], events: Batch, folded: Sequence[int], assigned: Sequence[int]) -> None:
        ticks = events.ticks()
        for number in range(page_of(steps[0]), page_of(steps[-1]) + 1):
            page = steps_of(number)
            self.timeline.widen(number, *bounds(ticks[bisect_left(steps, page.start) : bisect_left(steps, page.stop)]))
        if "placed" in events.columns or None in events.column("time"):
            self.progress.undated = max(self.progress.undated, bounds(ticks)[1])
        if folded:
            self._folded.widen(page_of(steps[0]), *bounds(picked(ticks, folded)))
        if assigned:
            columns = events.actors(), events.columns["object"], ticks, steps, events.column("value")
            self.runs.add(*(picked(column, assigned) for column in columns))

    def _start(self, after: int) -> Indexer:
        """A few events do without the whole state, unless that is in memory or is due to be saved."""
        progress, count = self.progress, self._log.last - after
        is_due = progress.unsaved + count >= self._checkpoints.gap(progress.cells)
        if self._current is None and (is_due or count * CELLS_PER_EVENT >= progress.cells):
            self._current = self._tables(after)
        return self._indexing(self.history, self._current, progress, after, self._cache)

    def _indexing(
        self, history: History, tables: Tables | None, progress: Progress, after: int, cache: WorldCache | None
    ) -> Indexer:
        affected = Affected(self._folded, self._corrections, self._ledger.index, self.semantics)
        return Indexer(self._folded, history, affected, self.semantics, tables, progress, after, cache)

    def _tables(self, step: int) -> Tables:
        """The state at a step, without the assignments."""
        resumed = self._replayer.resume(step, self._folded, self._corrections, self._cache)
        return resumed or self._fold_at(Moment(step)).tables()

    def _fold_at(self, moment: Moment) -> WorldAsOf:
        return WorldAsOf(self._history_at(moment.known), None, self._log, moment)

    def _history_at(self, step: int) -> History:
        return self.history if (after := self._before_blur(step)) is None else self._unblurred(after, step)

    def _trim(self) -> None:
        """Empty the caches that have grown too large. This is for between two questions."""
        if self.history.trim():
            self._plain_tracks.clear()
        if self.runs.runs:
            self.runs.trim()

    def _before_blur(self, step: int) -> int | None:
        """If the step is blurred, the last one before it that is not."""
        index = bisect_right(blurred := self.blurred(), (step, self._log.last))
        return blurred[index - 1][0] - 1 if index and step <= blurred[index - 1][1] else None

    def _unblurred(self, after: int, step: int) -> History:
        """The history at a blurred step, worked out in memory from that at the step `after`."""
        if self._scratch is None or self._scratch[0] != step:
            history = History(LeafTables(self._database, self.name), after)
            progress = Progress((self._folded.last(after, lambda _: True) or (0,))[0])
            indexer = self._indexing(history, self._tables(after), progress, after, None)
            indexer.take_together(after, step)
            indexer.finish(step)
            self._scratch = step, history
        return self._scratch[1]
