"""All that the world derives from one log."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from itertools import pairwise

from msgspec import convert

from pybrain.core.corrections import CORRECTING
from pybrain.core.ledger import Ledger
from pybrain.core.moment import Moment
from pybrain.core.view import View
from pybrain.errors import DomainError
from pybrain.model.batch import Batch, page_of
from pybrain.model.wording import listed
from pybrain.store.history import History
from pybrain.store.leaves import LeafTables
from pybrain.store.tracks import Track
from pybrain.store.world_cache import WorldCache
from pybrain.world.affected import Affected
from pybrain.world.as_of import WorldAsOf
from pybrain.world.cells import HELD_BY, INVENTORY, LOCATION, Cell
from pybrain.world.checkpoints import CheckpointManager
from pybrain.world.domain import Domain, Semantics
from pybrain.world.fold import fold
from pybrain.world.indexer import Indexer, Progress
from pybrain.world.replay import Replayer
from pybrain.world.state import State, Tables
from pybrain.world.timeline import Timeline
from pybrain.world.validator import check_events

CACHE_VERSION = 3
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
        self._checkpoints = CheckpointManager(self._cache)
        self._replayer = Replayer(self._log, self._checkpoints, domain)

    def reset(self) -> None:
        self.require(self._database.setting("domain") or {}, self._database.name)
        self._database.set("domain", self.semantics.versions)
        self._database.set("world_progress", Progress())
        self._cache.create()
        self._leaves.create()
        self.reload(failed=True)
        self._is_rebuilding = True

    def reload(self, *, failed: bool) -> None:
        self.progress = convert(self._database.setting("world_progress") or (), Progress)
        self.history.refresh(failed=failed)
        self.timeline = Timeline(self._log, self._corrections, self.semantics, self._cache)
        self._plain_tracks: dict[Cell, Track] = {}
        self._blurred: list[tuple[int, int]] | None = None
        self._current: Tables | None = None
        self._scratch: tuple[int, History] | None = None
        self._indexer: Indexer | None = None
        self._is_rebuilding = False

    def take(self, steps: range, batch: Batch) -> None:
        if self._indexer is None:
            self._indexer = self._start(steps[0] - 1)
        found, events = self._corrections.live(steps, batch, ("event",), 0)
        if found:
            if self._is_rebuilding:  # They may have been written under other actions, or by a bare store under none.
                check_events(found, events, self.semantics)
            self.timeline.widen(page_of(steps[0]), ticks := events.ticks())
            if "placed" in events.columns or None in events.column("time"):
                self.progress.undated = max(self.progress.undated, *ticks)
        self._indexer.take(steps, batch, self._corrections.between(steps[0] - 1, steps[-1]))

    def finish(self) -> None:
        self._plain_tracks.clear()
        self._is_rebuilding = False
        if indexer := self._indexer:
            indexer.finish(self._log.last)
            for blurred in indexer.blurred:
                self._cache.save_blurred(*blurred)
                self._blurred = None
            self.progress.cells = self._current.size() if self._current else self.progress.cells
            self._database.set("world_progress", self.progress)
            self._indexer = None

    def is_sound(self) -> bool:
        """Whether the checkpoints and the history both give the state that a replay of the whole log gives."""
        self._cache.verify()
        self.history.verify()
        last, replayed = self._log.last, Tables()
        for rows in self.timeline.onward((0, 0), last):
            fold(replayed, rows, self.semantics)
        stored = self._tables(last), self.as_of(Moment(last)).tables()
        return self.step == last and all(State(tables) == State(replayed) for tables in stored)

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
        return self._as_of(moment)

    def state(self, moment: Moment) -> State:
        world = self.as_of(moment) if moment.before or self.step < 0 else None
        return State(world.tables() if world else self._tables(moment.known))

    def plain_track(self, name: str, attribute: str, step: int) -> Track | None:
        """The cell's track, if nothing else in the world has a say in an answer about it."""
        self._trim()
        if self.step < 0 or (self._blurred != [] and self._blur(step) is not None):
            return None
        return self._plain_tracks.get((name, attribute)) or self._find_plain_track(name, attribute)

    def blurred(self) -> list[tuple[int, int]]:
        """The stretches of steps that were taken in as one revision."""
        if self._blurred is None:
            self._blurred = self._cache.blurred()
        return self._blurred

    def stats(self) -> dict[str, int]:
        """What a replay costs: how many steps lie between checkpoints, and how many are not indexed one by one."""
        steps = self._cache.checkpoint_steps()
        return {
            "checkpoints": len(steps),
            "longest_replay": max(last - first for first, last in pairwise([0, *steps, self._log.last])),
            "blurred_steps": sum(last - first + 1 for first, last in self.blurred()),
        }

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
        affected = Affected(self.timeline, self._corrections, self._ledger.index, self.semantics)
        return Indexer(self.timeline, history, affected, self.semantics, tables, progress, after, cache)

    def _tables(self, step: int) -> Tables:
        return self._replayer.resume(step, self._corrections, self._cache) or self._as_of(Moment(step)).tables()

    def _as_of(self, moment: Moment) -> WorldAsOf:
        history = self.history if (after := self._blur(moment.known)) is None else self._unblurred(after, moment.known)
        return WorldAsOf(history, self._log, moment)

    def _trim(self) -> None:
        """Between two questions, let go of what has been read if that has become much."""
        if self.history.trim():
            self._plain_tracks.clear()

    def _find_plain_track(self, name: str, attribute: str) -> Track | None:
        if attribute in (INVENTORY, HELD_BY) or attribute[:1] == " ":
            return None
        may_be_held = attribute == LOCATION and self.history.track(name, HELD_BY).tail
        if may_be_held or self._corrections.alias_steps or self._ledger.index.has_doubts(self._log.last):
            return None
        self._plain_tracks[name, attribute] = found = self.history.track(name, attribute)
        return found

    def _blur(self, step: int) -> int | None:
        """If the step is blurred, the last one before it that is not."""
        index = bisect_right(blurred := self.blurred(), (step, self._log.last))
        return blurred[index - 1][0] - 1 if index and step <= blurred[index - 1][1] else None

    def _unblurred(self, after: int, step: int) -> History:
        if self._scratch is None or self._scratch[0] != step:
            history = History(LeafTables(self._database, self.name), after)
            progress = Progress((self.timeline.last(after, lambda _: True) or (0,))[0])
            indexer = self._indexing(history, self._tables(after), progress, after, None)
            indexer.take_together(after, step)
            indexer.finish(step)
            self._scratch = step, history
        return self._scratch[1]
