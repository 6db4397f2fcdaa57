"""The world of one log: kept up to date as records are written, and asked about any step or time."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from msgspec import convert

from pybrain.answer import Answer, Truth, Verdict
from pybrain.batch import PAGE, Batch, steps_of
from pybrain.corrections import KINDS, Corrections
from pybrain.errors import DomainError, InputError
from pybrain.queries import Lookup, Query
from pybrain.times import format_micros, to_micros
from pybrain.wording import listed
from pybrain.world.admission import check_events
from pybrain.world.answers import attribute_of, respond
from pybrain.world.cells import ALIVE, CONFLICTS, HELD_BY, INVENTORY, LOCATION, MENTIONS, TICK_OFFSET, Cell
from pybrain.world.checkpoints import CheckpointManager
from pybrain.world.domain import Domain, Semantics
from pybrain.world.fold import fold
from pybrain.world.happenings import latest
from pybrain.world.history import History
from pybrain.world.indexer import Indexer, Progress
from pybrain.world.inquiry import Inquiry, Unanswerable, unsupported
from pybrain.world.moment import Moment
from pybrain.world.ports import Cache, Log
from pybrain.world.replay import Replayer
from pybrain.world.state import Conflict, State, Tables, to_conflict
from pybrain.world.timeline import COLUMNS, Span, Timeline, events_in
from pybrain.world.tracks import Track
from pybrain.world.versions import Version, versions
from pybrain.world.vocabulary import Lexicographer, Vocabulary


class Occasion(NamedTuple):
    """The moment just after the records at `steps` had happened, as it is known now."""

    steps: Sequence[int]
    reservation: tuple[str, str] | None = None
    """If it may not be the moment that was meant: a reason and an explanation."""


At: TypeAlias = int | datetime | Occasion | None

_SUPPORTED, _CERTAIN = Verdict.SUPPORTED, Truth.TRUE_CERTAIN  # Finding an enum's member is slow.

CACHE_VERSION = 1
"""Raise it when the layout of the derived data, or what a built-in action or rule does, changes."""


@contextmanager
def _refusal_as_error() -> Iterator[None]:
    """For the calls that return no `Answer`, and so cannot be unsupported."""
    try:
        yield
    except Unanswerable as end:
        raise InputError(str(end.answer.explanation)) from None


class World:
    """`load` comes before any other call, and again whenever the log or the cache has changed from outside."""

    def __init__(self, log: Log, cache: Cache, corrections: Corrections, domain: Domain | None = None) -> None:
        self.semantics = Semantics(domain)
        self._log = log
        self._cache = cache
        self._corrections = corrections
        self._replayer = Replayer(log, CheckpointManager(cache), domain)
        self._stamp = [CACHE_VERSION, self.semantics.versions]
        self._progress: Progress | None = None

    def load(self) -> None:
        stamp, progress = self._cache.progress() or (None, None)
        self._progress = convert(progress, Progress) if stamp == self._stamp else None
        self._history = History(self._cache)
        self._plain_tracks: dict[Cell, Track] = {}
        self._timeline: Timeline | None = None
        self._blurred = self._cache.blurred() if self._progress else []
        self._current: Tables | None = None
        self._scratch: tuple[int, History] | None = None

    def is_current(self) -> bool:
        """Whether the derived data was made by these actions and rules."""
        return self._progress is not None

    def rebuild(self) -> None:
        for number in self._log.pages_with(("event",)):
            page = self._log.scan(number, COLUMNS)
            check_events(*events_in(page, steps_of(number)[: page.size]), self.semantics)
        self._cache.clear()
        self._cache.save_progress((self._stamp, Progress()))
        self.load()
        self.catch_up()

    def catch_up(self) -> list[tuple[str, str]]:
        """Derive what follows from the records written since the last call. Returns their names' loose twins."""
        progress, last = self._require(), self._log.last
        if progress.step == last:
            return []
        self._plain_tracks.clear()
        lexicographer, indexer = Lexicographer(self._history), None
        for number in self._log.pages_with(("event", "fact", "unread", *KINDS), progress.step + 1):
            page = self._log.scan(number)
            start = max(progress.step - number * PAGE, 0)
            batch, steps = page.slice(start, page.size), steps_of(number)[start : page.size]
            if not steps:
                continue
            self._note(number, batch, steps, lexicographer)
            if indexer is None:
                self._current = self._current or self._tables(progress.step)
                indexer = Indexer(self.timeline, self._history, self.semantics, self._current, progress, self._cache)
            indexer.take(batch, steps, self._corrections.between(steps[0] - 1, steps[-1]))
        if indexer:
            lexicographer.finish()
            indexer.finish(last)
            for blurred in indexer.blurred:
                self._cache.save_blurred(*blurred)
            self._blurred += indexer.blurred
        progress.step = last
        self._cache.save_progress((self._stamp, progress))
        aliases = self._corrections.at(last).aliases
        return [(new, old) for new, old in lexicographer.twins if aliases.get(new, new) != aliases.get(old, old)]

    def answer(self, query: Query, at: At) -> Answer:
        try:
            inquiry = self._inquiry(at)
            if isinstance(at, Occasion):
                self._rest_on(inquiry, at)
            return respond(inquiry, query)
        except Unanswerable as end:
            return end.answer

    def lookup(self, name: str, attribute: str, step: int | None) -> Answer:
        """`answer` for a `Lookup`, with a shortcut for text that one event plainly wrote to the exact name."""
        log = self._log
        self._trim()
        known = log.last if step is None else step
        track = self._plain_tracks.get((name, attribute)) or self._plain_track(name, attribute)
        indexed = known <= log.last and (not self._blurred or self._blur(known) is None)
        if track and indexed and (found := track.plain_text(known)) and not log.is_plausible(found[0]):
            evidence, provenance = (log.cite(found[0]),), {"method": "direct", "target_step": known}
            return Answer(_SUPPORTED, _CERTAIN, found[1], found[1], evidence, provenance)
        return self.answer(Lookup(name, attribute), step)

    def spelled(self, name: str, at: At = None) -> str:
        """The stored name that is meant, or else `name` itself."""
        with _refusal_as_error():
            return self._inquiry(at).find(name) or name

    def twins(self, name: str, other: str) -> list[str]:
        """If `name` is not stored as it is, the stored names that match it loosely, but for `other`."""
        known = Vocabulary(self._history, self._log, self._log.last).spellings(name)
        return [] if name in known else [twin for twin in known if twin != other]

    def state(self, at: At) -> State:
        if isinstance(at, datetime | Occasion):
            return State(self._strictly(at).tables())
        return State(self._tables(self._strictly(None).known if at is None else self._step(at)))

    def conflicts(self, at: At) -> list[Conflict]:
        changes: list[Any] = list(self._strictly(at).changes("", CONFLICTS))
        return [to_conflict(change.step, change.value) for change in reversed(changes)]

    def history(self, name: str, attribute: str, at: At) -> list[Version]:
        with _refusal_as_error():
            inquiry = self._inquiry(at)
            name = inquiry.name(name)
            attribute = attribute_of(inquiry, name, attribute)
        if attribute not in (known := sorted({LOCATION, INVENTORY, HELD_BY, ALIVE, *inquiry.moment.attributes()})):
            raise InputError(f"nothing has an attribute {attribute!r}; there are: {listed(known)}")
        return list(versions(inquiry.moment, name, attribute, self._log, self._corrections))

    def last_step_by(self, time: datetime) -> int:
        """The step of the last event to happen up to `time`, or 0."""
        row = latest(self._inquiry(time), lambda _: True)
        return row[1] if row else 0

    def last_to_happen(self, steps: Collection[int]) -> int:
        """Of the steps of some events, that of the latest on the timeline. Of tokens, the greatest."""
        if len(steps) > 1 and self._require().now and self.timeline.row(max(steps), self._log.last):
            row = latest(self._inquiry(None), lambda row: row[1] in steps)
            return row[1] if row else max(steps)
        return max(steps)

    def agrees_with_log(self) -> bool:
        """Whether the checkpoints and the history both give the state that a replay of the whole log gives."""
        last, replayed = self._log.last, Tables()
        for rows in self.timeline.onward((0, 0), last):
            fold(replayed, rows, self.semantics)
        return self._require().step == last and State(replayed) == self.state(None) == State(
            self._moment(last).tables()
        )

    def stats(self) -> dict[str, int]:
        """What a replay costs: how many steps lie between checkpoints, and how many are not indexed one by one."""
        steps = self._cache.checkpoint_steps()
        return {
            "checkpoints": len(steps),
            "longest_replay": max(last - first for first, last in pairwise([0, *steps, self._log.last])),
            "blurred_steps": sum(last - first + 1 for first, last in self._blurred),
        }

    @property
    def timeline(self) -> Timeline:
        if self._timeline is None:
            self._timeline = Timeline(self._log, self._corrections, self.semantics, self._cache.spans())
        return self._timeline

    def _require(self) -> Progress:
        if self._progress is None:
            raise DomainError("the brain has since been opened with other actions or rules; open it again")
        return self._progress

    def _trim(self) -> None:
        if self._history.trim():
            self._plain_tracks.clear()

    def _plain_track(self, name: str, attribute: str) -> Track | None:
        """The cell's track, if at no step anything else has a say in an answer about it."""
        if self._progress is None or attribute in (INVENTORY, HELD_BY) or attribute[:1] == " ":
            return None
        track = self._history.track
        if (
            self._corrections.has_aliases
            or track("", MENTIONS).tail
            or (attribute == LOCATION and track(name, HELD_BY).tail)
        ):
            return None
        self._plain_tracks[name, attribute] = found = track(name, attribute)
        return found

    def _rest_on(self, inquiry: Inquiry, occasion: Occasion) -> None:
        if occasion.reservation:
            inquiry.reserve(*occasion.reservation)
        present = self._inquiry(None)
        for step in occasion.steps:
            inquiry.cite(None, step)
            if row := self.timeline.row(step, self._log.last):
                if violation := present.violation(*row[:2]):
                    inquiry.contest(violation)
                present.watch(row[2], occasion.steps[-1])
        if (later := present.answer(None, "")).reason == "unread_sentence":
            step = later.evidence[-1].step
            inquiry.cite(None, step)
            inquiry.reserve(
                later.reason, f"The sentence at step {step} was not understood, and may tell of a later time."
            )

    def _note(self, number: int, batch: Batch, steps: range, lexicographer: Lexicographer) -> None:
        event_steps, events = events_in(batch, steps)
        if event_steps:
            lexicographer.note_events(event_steps, events)
            times = [time for time in events.columns.get("time", ()) if time is not None]
            low, high = (min(times) + TICK_OFFSET, max(times) + TICK_OFFSET) if times else (0, 0)
            self._cache.save_span(number, *self.timeline.widen(number, Span(low, high, len(times) < events.size)))
        lexicographer.note_doubts(steps, batch)

    def _tables(self, step: int) -> Tables:
        return self._replayer.resume(step, self._corrections, self._cache) or self._moment(step).tables()

    def _step(self, step: int) -> int:
        self._require()
        if step > self._log.last:
            raise InputError(f"there is no step {step}: the log has {self._log.last:,}")
        return step

    def _strictly(self, at: At) -> Moment:
        with _refusal_as_error():
            return self._inquiry(at).moment

    def _inquiry(self, at: At) -> Inquiry:
        progress, last = self._require(), self._log.last
        self._trim()
        if isinstance(at, datetime):
            if not progress.now:
                raise Unanswerable(unsupported("no_times", "No event has a time, so only steps can be asked about."))
            moment = self._moment(last)
            moment.before = to_micros(at) + TICK_OFFSET + 1, 0
        elif isinstance(at, Occasion):
            row = self.timeline.row(step := at.steps[-1], last)
            moment = self._moment(last).at((row[0] if row else self.timeline.now(step, last), step + 1))
        elif at is not None and at > last:
            raise Unanswerable(unsupported("step_out_of_range", f"There is no step {at}: the log has {last:,}."))
        else:
            moment = self._moment(last if at is None else at)
        inquiry = Inquiry(moment, self._log, self.timeline, Vocabulary(self._history, self._log, moment.known))
        if isinstance(at, datetime):
            inquiry.provenance["target_time"] = format_micros(to_micros(at))
        elif isinstance(at, Occasion):
            inquiry.provenance["target_step"] = at.steps[-1]
        return inquiry

    def _moment(self, step: int) -> Moment:
        history = self._history if (after := self._blur(step)) is None else self._unblurred(after, step)
        return Moment(history, self._corrections.at(step), step)

    def _blur(self, step: int) -> int | None:
        """If the step is blurred, the last one before it that is not."""
        index = bisect_right(self._blurred, (step, self._log.last))
        return self._blurred[index - 1][0] - 1 if index and step <= self._blurred[index - 1][1] else None

    def _unblurred(self, after: int, step: int) -> History:
        if self._scratch is None or self._scratch[0] != step:
            history, progress = History(self._cache, after), Progress(after, self.timeline.now(after, after))
            indexer = Indexer(self.timeline, history, self.semantics, self._tables(after), progress)
            indexer.take_together(after, step)
            indexer.finish(step)
            self._scratch = step, history
        return self._scratch[1]
