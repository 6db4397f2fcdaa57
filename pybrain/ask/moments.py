"""From the moment that an asker names to the context in which every view answers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TypeVar

from pybrain.ask.windows import Window, WindowMatch, find_window
from pybrain.core.context import Context
from pybrain.core.doubt import Doubt
from pybrain.core.moment import Moment, moment_of
from pybrain.errors import InputError
from pybrain.model.answer import Answer, Unanswerable, unsupported
from pybrain.model.times import LATEST, ZONE_SPREAD, from_micros
from pybrain.model.values import At, KnownAt
from pybrain.views import Views

T = TypeVar("T")

_UNKNOWN_WRITE = Doubt("unknown_time", "When the records of format 1 were written is not known.")
_NO_WINDOW = "Those events are not known to have happened, one after the other."


def answer_at(views: Views, work: Callable[[Context], Answer], at: At, known_at: KnownAt = None) -> Answer:
    """Runs `work` at a moment, and adds the doubts that the moment itself raises. A window's events become evidence."""
    try:
        if isinstance(at, Sequence):
            return _at_window(views, work, at, known_at)
        context = views.ledger.context(moment := moment_of(views.log, at, known_at))
        answer = work(context)
    except Unanswerable as end:
        return end.answer
    if isinstance(known_at, datetime) and moment.known and views.log.cell(moment.known, "written") is None:
        return context.doubts.cast(answer, _UNKNOWN_WRITE)
    if isinstance(at, datetime) and at.tzinfo is None and (steps := _written_soon_after(views, work, moment, answer)):
        explanation = f"The time has no zone. In one behind UTC, it is after step {steps[0]}, which changes this."
        return context.doubts.cast(answer, Doubt("local_time", explanation, steps))
    return answer


def context_at(views: Views, at: At, known_at: KnownAt = None) -> Context:
    """For the calls that return no `Answer`, and so take nothing but an exact window. See `as_errors`."""
    if not isinstance(at, Sequence):
        return views.ledger.context(moment_of(views.log, at, known_at))
    window = _found_window(views, at, known_at)
    if window.doubt:
        raise Unanswerable(unsupported("no_candidates", _NO_WINDOW))
    return _context_after(views, window.steps[-1])


def as_errors(work: Callable[[], T]) -> T:
    """Runs `work` for a call that returns no `Answer`, and raises `InputError` where that would be unsupported."""
    try:
        return work()
    except Unanswerable as end:
        raise InputError(str(end.answer.explanation)) from None


def _written_soon_after(
    views: Views, work: Callable[[Context], Answer], moment: Moment, answer: Answer
) -> tuple[int, ...]:
    """The records without a time that give another answer, if the moment was read from a local clock."""
    assert moment.time is not None
    log, latest = views.log, min(moment.time + ZONE_SPREAD, LATEST)
    if moment.time >= log.last_written or (first := log.last_written_by(moment.time)) == log.last_written_by(latest):
        return ()
    later = answer_at(views, work, from_micros(latest), moment.known)
    steps = (one.step for one in later.evidence if first < one.step and log.cell(one.step, "time") is None)
    return tuple(steps) if later.value != answer.value else ()


def _at_window(views: Views, work: Callable[[Context], Answer], events: Window, known_at: KnownAt) -> Answer:
    match, steps, doubt = _found_window(views, events, known_at)
    context = _context_after(views, steps[-1])
    try:
        doubt = doubt or views.world.window_doubt(steps, views.ledger.context(moment_of(views.log, None)))
        answer = context.doubts.cast(work(context), doubt or context.doubts.records(steps), steps)
    except Unanswerable as end:
        answer = end.answer
    answer.provenance.update(window=match, target_step=match.end)
    return answer


def _found_window(views: Views, events: Window, known_at: KnownAt) -> WindowMatch:
    if known_at is not None:
        raise InputError("a window of events is looked for in all that is known, so known_at cannot be given with one")
    if (found := find_window(views, events)) is None:
        raise Unanswerable(unsupported("no_candidates", _NO_WINDOW))
    return found


def _context_after(views: Views, step: int) -> Context:
    """The moment just after the record happened, with all that is known now."""
    return views.ledger.context(Moment(views.log.last, (views.log.tick(step), step + 1)))
