"""All that the world derives from one log, kept up to date as records are written."""

from __future__ import annotations

from bisect import bisect_right
from itertools import pairwise

from msgspec import convert

from pybrain.core.corrections import KINDS, Corrections
from pybrain.errors import DomainError
from pybrain.model.batch import PAGE, Batch, steps_of
from pybrain.world.cells import HELD_BY, INVENTORY, LOCATION, MENTIONS, TICK_OFFSET, Cell
from pybrain.world.checkpoints import CheckpointManager
from pybrain.world.domain import Domain, Semantics
from pybrain.world.fold import fold
from pybrain.world.history import History
from pybrain.world.indexer import Indexer, Progress
from pybrain.world.moment import Moment
from pybrain.world.ports import Cache, Log
from pybrain.world.replay import Replayer
from pybrain.world.state import State, Tables
from pybrain.world.timeline import COLUMNS, Span, Timeline, events_in
from pybrain.world.tracks import Track
from pybrain.world.validator import check_events
from pybrain.world.vocabulary import Lexicographer

CACHE_VERSION = 1
"""Raise it when the layout of the derived data, or what a built-in action or rule does, changes."""


class Chronicle:
    """`load` comes before any other call, and again whenever the log or the cache has changed from outside."""

    def __init__(self, log: Log, cache: Cache, corrections: Corrections, domain: Domain | None = None) -> None:
        self.semantics = Semantics(domain)
        self.log = log
        self.corrections = corrections
        self._cache = cache
        self._replayer = Replayer(log, CheckpointManager(cache), domain)
        self._stamp = [CACHE_VERSION, self.semantics.versions]
        self._progress: Progress | None = None

    def load(self) -> None:
        stamp, progress = self._cache.progress() or (None, None)
        self._progress = convert(progress, Progress) if stamp == self._stamp else None
        self.history = History(self._cache)
        self._plain_tracks: dict[Cell, Track] = {}
        self._timeline: Timeline | None = None
        self._blurred = self._cache.blurred() if self._progress else []
        self._current: Tables | None = None
        self._scratch: tuple[int, History] | None = None

    def is_current(self) -> bool:
        """Whether the derived data was made by these actions and rules."""
        return self._progress is not None

    def rebuild(self) -> None:
        for number in self.log.pages_with(("event",)):
            page = self.log.scan(number, COLUMNS)
            check_events(*events_in(page, steps_of(number)[: page.size]), self.semantics)
        self._cache.clear()
        self._cache.save_progress((self._stamp, Progress()))
        self.load()
        self.catch_up()

    def catch_up(self) -> list[tuple[str, str]]:
        """Derive what follows from the records written since the last call. Returns their names' loose twins."""
        progress, last = self.progress, self.log.last
        if progress.step == last:
            return []
        self._plain_tracks.clear()
        lexicographer, indexer = Lexicographer(self.history), None
        for number in self.log.pages_with(("event", "fact", "unread", *KINDS), progress.step + 1):
            page = self.log.scan(number)
            start = max(progress.step - number * PAGE, 0)
            batch, steps = page.slice(start, page.size), steps_of(number)[start : page.size]
            if not steps:
                continue
            self._note(number, batch, steps, lexicographer)
            if indexer is None:
                self._current = self._current or self.tables(progress.step)
                indexer = Indexer(self.timeline, self.history, self.semantics, self._current, progress, self._cache)
            indexer.take(batch, steps, self.corrections.between(steps[0] - 1, steps[-1]))
        if indexer:
            lexicographer.finish()
            indexer.finish(last)
            for blurred in indexer.blurred:
                self._cache.save_blurred(*blurred)
            self._blurred += indexer.blurred
        progress.step = last
        self._cache.save_progress((self._stamp, progress))
        aliases = self.corrections.at(last).aliases
        return [(new, old) for new, old in lexicographer.twins if aliases.get(new, new) != aliases.get(old, old)]

    @property
    def progress(self) -> Progress:
        if self._progress is None:
            raise DomainError("the brain has since been opened with other actions or rules; open it again")
        return self._progress

    @property
    def timeline(self) -> Timeline:
        if self._timeline is None:
            self._timeline = Timeline(self.log, self.corrections, self.semantics, self._cache.spans)
        return self._timeline

    def tables(self, step: int) -> Tables:
        return self._replayer.resume(step, self.corrections, self._cache) or self.moment(step).tables()

    def moment(self, step: int) -> Moment:
        history = self.history if (after := self._blur(step)) is None else self._unblurred(after, step)
        return Moment(history, self.corrections.at(step), step)

    def trim(self) -> None:
        """Between two questions, let go of what has been read if that has become much."""
        if self.history.trim():
            self._plain_tracks.clear()

    def plain_track(self, name: str, attribute: str, step: int) -> Track | None:
        """The cell's track, if nothing else has a say in an answer about it."""
        self.trim()
        if self._blurred and self._blur(step) is not None:
            return None
        return self._plain_tracks.get((name, attribute)) or self._find_plain_track(name, attribute)

    def agrees_with_log(self) -> bool:
        """Whether the checkpoints and the history both give the state that a replay of the whole log gives."""
        last, replayed = self.log.last, Tables()
        for rows in self.timeline.onward((0, 0), last):
            fold(replayed, rows, self.semantics)
        stored = self.tables(last), self.moment(last).tables()
        return self.progress.step == last and all(State(tables) == State(replayed) for tables in stored)

    def stats(self) -> dict[str, int]:
        """What a replay costs: how many steps lie between checkpoints, and how many are not indexed one by one."""
        steps = self._cache.checkpoint_steps()
        return {
            "checkpoints": len(steps),
            "longest_replay": max(last - first for first, last in pairwise([0, *steps, self.log.last])),
            "blurred_steps": sum(last - first + 1 for first, last in self._blurred),
        }

    def _note(self, number: int, batch: Batch, steps: range, lexicographer: Lexicographer) -> None:
        event_steps, events = events_in(batch, steps)
        if event_steps:
            lexicographer.note_events(event_steps, events)
            times = [time for time in events.columns.get("time", ()) if time is not None]
            low, high = (min(times) + TICK_OFFSET, max(times) + TICK_OFFSET) if times else (0, 0)
            self._cache.save_span(number, *self.timeline.widen(number, Span(low, high, len(times) < events.size)))
        lexicographer.note_doubts(steps, batch)

    def _find_plain_track(self, name: str, attribute: str) -> Track | None:
        if self._progress is None or attribute in (INVENTORY, HELD_BY) or attribute[:1] == " ":
            return None
        track = self.history.track
        may_be_held = attribute == LOCATION and track(name, HELD_BY).tail
        if may_be_held or self.corrections.has_aliases or track("", MENTIONS).tail:
            return None
        self._plain_tracks[name, attribute] = found = track(name, attribute)
        return found

    def _blur(self, step: int) -> int | None:
        """If the step is blurred, the last one before it that is not."""
        index = bisect_right(self._blurred, (step, self.log.last))
        return self._blurred[index - 1][0] - 1 if index and step <= self._blurred[index - 1][1] else None

    def _unblurred(self, after: int, step: int) -> History:
        if self._scratch is None or self._scratch[0] != step:
            history, progress = History(self._cache, after), Progress(after, self.timeline.now(after, after))
            indexer = Indexer(self.timeline, history, self.semantics, self.tables(after), progress)
            indexer.take_together(after, step)
            indexer.finish(step)
            self._scratch = step, history
        return self._scratch[1]
