"""The moment that a window of events stands for, as in "the last time that Ann took the key"."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from msgspec.structs import replace

from pybrain.core.context import Context
from pybrain.core.doubt import Doubt
from pybrain.core.moment import moment_of
from pybrain.model.names import keyword
from pybrain.model.times import EARLIEST
from pybrain.model.values import checked_name
from pybrain.records import Event, Token
from pybrain.views import Views

if TYPE_CHECKING:
    from pybrain.memory import Match

Window: TypeAlias = Sequence[Event | Token]

_MOVES = ("moves_to", "enters")
_STATE_ACTIONS = {keyword("is_in"): (*_MOVES, "is_in"), keyword("holds"): ("picks_up", "holds")}
_WORDINGS = {**dict.fromkeys(map(keyword, _MOVES), _MOVES), **_STATE_ACTIONS}
"""The actions of the log that an action in an asker's window may stand for."""
_MOST_WORDINGS = 256


class WindowMatch(NamedTuple):
    match: Match
    steps: list[int]
    doubt: Doubt | None
    """Why it may not be the moment that was meant."""


def find_window(views: Views, window: Window) -> WindowMatch | None:
    """The last time that the events happened, in any of their wordings, or else what comes closest."""
    memory, present = views.memory(), views.ledger.context(moment_of(views.log, None))
    spelled = [_with_stored_names(present, record) if isinstance(record, Event) else record for record in window]
    wordings = [[event for event in _wordings(one) if len(memory.occurrences([event]))] or [one] for one in spelled]
    windows = [spelled] if prod(map(len, wordings)) > _MOST_WORDINGS else list(product(*wordings))
    explanation = None
    if ends := {end: one for one in windows for end in memory.occurrences(one).tolist()}:
        if not (end := _last_to_happen(views, present, ends)):
            return None
        newer = sum(step >= end and one is ends[end] for step, one in ends.items())
        match = memory.localize(ends[end], newer)[-1]
        if any(isinstance(one, Event) and keyword(one.action) in _STATE_ACTIONS for one in spelled):
            explanation = f"That was so for a while, and this is as of its start, step {end}."
    elif close := [match for one in windows for match in memory.localize(one, 1) if present.counts(match.end)]:
        match = max(close, key=lambda match: (match.score, match.end))
        explanation = f"Those events are not in the log; steps {match.start} to {match.end} come closest."
    else:
        return None
    steps = [*memory.steps_in(match.start, match.end), *_placement_after(present, match.end)]
    return WindowMatch(match, steps, Doubt("inexact_window", explanation) if explanation else None)


def _last_to_happen(views: Views, present: Context, steps: Collection[int]) -> int:
    """The step that is latest in time and is not a plan. Tokens have no times, so theirs is the highest step."""
    if views.log.latest_time == EARLIEST or views.log.cell(max(steps), "kind") != "event":
        return max(steps)
    return views.world.last_to_happen(present, steps)


def _placement_after(context: Context, step: int) -> list[int]:
    """The next step, if it says where the same sentence put the thing, as in "Ann left the key in the shed"."""
    log = context.log
    if not context.counts(step + 1):
        return []
    drop, then = log.entry(step), log.entry(step + 1)
    match drop.record, then.record:
        case Event(action="drops", object=item), Event(action="is_in") as placed if placed.actor == item:
            return [then.step] if drop.text and (drop.source, drop.text) == (then.source, then.text) else []
    return []


def _with_stored_names(context: Context, event: Event) -> Event:
    subject, target, recipient = (
        name and (context.resolve(checked_name(name, "a name in the window")) or name)
        for name in (event.actor, event.object, event.recipient)
    )
    action = checked_name(event.action, "an action in the window")
    return Event(subject or "", action, target, recipient=recipient, value=event.value)


def _wordings(record: Event | Token) -> list[Event | Token]:
    if isinstance(record, Event) and (actions := _WORDINGS.get(keyword(record.action))):
        return [replace(record, action=action) for action in actions]
    return [record]
