"""The world of one log, asked about any step or time."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from pybrain.errors import InputError
from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.model.queries import Lookup, Query
from pybrain.model.times import format_micros, to_micros
from pybrain.model.wording import listed
from pybrain.world.answers import attribute_of, respond
from pybrain.world.cells import ALIVE, CONFLICTS, HELD_BY, INVENTORY, LOCATION, TICK_OFFSET
from pybrain.world.event_queries import latest
from pybrain.world.inquiry import Inquiry, Unanswerable, unsupported
from pybrain.world.moment import Moment
from pybrain.world.state import Conflict, State, to_conflict
from pybrain.world.versions import Version, versions
from pybrain.world.view import Chronicle
from pybrain.world.vocabulary import Vocabulary


class Occasion(NamedTuple):
    """The moment just after the records at `steps` had happened, as it is known now."""

    steps: Sequence[int]
    reservation: tuple[str, str] | None = None
    """If it may not be the moment that was meant: a reason and an explanation."""


At: TypeAlias = int | datetime | Occasion | None

_SUPPORTED, _CERTAIN = Verdict.SUPPORTED, Truth.TRUE_CERTAIN  # Finding an enum's member is slow.


@contextmanager
def _refusal_as_error() -> Iterator[None]:
    """For the calls that return no `Answer`, and so cannot be unsupported."""
    try:
        yield
    except Unanswerable as end:
        raise InputError(str(end.answer.explanation)) from None


class World:
    def __init__(self, chronicle: Chronicle) -> None:
        self._chronicle = chronicle
        self._log = chronicle.log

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
        known = log.last if step is None else step
        track = self._chronicle.plain_track(name, attribute, known) if known <= log.last else None
        if track and (found := track.plain_text(known)) and not log.is_plausible(found[0]):
            evidence, provenance = (log.cite(found[0]),), {"method": "direct", "target_step": known}
            return Answer(_SUPPORTED, _CERTAIN, found[1], found[1], evidence, provenance)
        return self.answer(Lookup(name, attribute), step)

    def spelled(self, name: str, at: At = None) -> str:
        """The stored name that is meant, or else `name` itself."""
        with _refusal_as_error():
            return self._inquiry(at).find(name) or name

    def twins(self, name: str, other: str) -> list[str]:
        """If `name` is not stored as it is, the stored names that match it loosely, but for `other`."""
        known = self._vocabulary(self._log.last).spellings(name)
        return [] if name in known else [twin for twin in known if twin != other]

    def state(self, at: At) -> State:
        if isinstance(at, datetime | Occasion):
            return State(self.moment(at).tables())
        if (last := self._chronicle.progress.step) < (at or 0):
            raise InputError(f"there is no step {at}: the log has {last:,}")
        return State(self._chronicle.tables(last if at is None else at))

    def conflicts(self, at: At) -> list[Conflict]:
        changes: list[Any] = list(self.moment(at).changes("", CONFLICTS))
        return [to_conflict(change.step, change.value) for change in reversed(changes)]

    def history(self, name: str, attribute: str, at: At) -> list[Version]:
        with _refusal_as_error():
            inquiry = self._inquiry(at)
            name = inquiry.name(name)
            attribute = attribute_of(inquiry, name, attribute)
        if attribute not in (known := sorted({LOCATION, INVENTORY, HELD_BY, ALIVE, *inquiry.moment.attributes()})):
            raise InputError(f"nothing has an attribute {attribute!r}; there are: {listed(known)}")
        return list(versions(inquiry.moment, name, attribute, self._log, self._chronicle.corrections))

    def last_step_by(self, time: datetime) -> int:
        """The step of the last event to happen up to `time`, or 0."""
        row = latest(self._inquiry(time), lambda _: True)
        return row[1] if row else 0

    def last_to_happen(self, steps: Collection[int]) -> int:
        """Of the steps of some events, that of the latest on the timeline. Of tokens, the greatest."""
        if len(steps) > 1 and self._chronicle.progress.now and self._chronicle.timeline.row(max(steps), self._log.last):
            row = latest(self._inquiry(None), lambda row: row[1] in steps)
            return row[1] if row else max(steps)
        return max(steps)

    def moment(self, at: At) -> Moment:
        with _refusal_as_error():
            return self._inquiry(at).moment

    def _vocabulary(self, step: int) -> Vocabulary:
        return Vocabulary(self._chronicle.history, self._log, step)

    def _rest_on(self, inquiry: Inquiry, occasion: Occasion) -> None:
        if occasion.reservation:
            inquiry.reserve(*occasion.reservation)
        present = self._inquiry(None)
        for step in occasion.steps:
            inquiry.cite(None, step)
            if row := self._chronicle.timeline.row(step, self._log.last):
                if violation := present.violation(*row[:2]):
                    inquiry.contest(violation)
                present.watch(row[2], occasion.steps[-1])
        if (later := present.answer(None, "")).reason == "unread_sentence":
            step = later.evidence[-1].step
            inquiry.cite(None, step)
            inquiry.reserve(
                later.reason, f"The sentence at step {step} was not understood, and may tell of a later time."
            )

    def _inquiry(self, at: At) -> Inquiry:
        chronicle, last = self._chronicle, self._log.last
        progress, timeline = chronicle.progress, chronicle.timeline
        chronicle.trim()
        if isinstance(at, datetime):
            if not progress.now:
                raise Unanswerable(unsupported("no_times", "No event has a time, so only steps can be asked about."))
            moment = chronicle.moment(last)
            moment.before = to_micros(at) + TICK_OFFSET + 1, 0
        elif isinstance(at, Occasion):
            row = timeline.row(step := at.steps[-1], last)
            moment = chronicle.moment(last).at((row[0] if row else timeline.now(step, last), step + 1))
        elif at is not None and at > last:
            raise Unanswerable(unsupported("step_out_of_range", f"There is no step {at}: the log has {last:,}."))
        else:
            moment = chronicle.moment(last if at is None else at)
        inquiry = Inquiry(moment, self._log, timeline, self._vocabulary(moment.known))
        if isinstance(at, datetime):
            inquiry.provenance["target_time"] = format_micros(to_micros(at))
        elif isinstance(at, Occasion):
            inquiry.provenance["target_step"] = at.steps[-1]
        return inquiry
