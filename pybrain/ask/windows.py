"""The moment that a window of events stands for, as in "the last time that Ann took the key"."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pybrain.core.ledger import Ledger
from pybrain.model.names import keyword
from pybrain.model.values import checked_name
from pybrain.records import Event, Token
from pybrain.world.world import Occasion

if TYPE_CHECKING:
    from pybrain.memory import Match
    from pybrain.memory.view import Recall

_MOVES = ("moves_to", "enters")
_STATES = {keyword("is_in"): (*_MOVES, "is_in"), keyword("holds"): ("picks_up", "holds")}
_WORDINGS = {**dict.fromkeys(map(keyword, _MOVES), _MOVES), **_STATES}
"""The actions of the log that an action in an asker's window may stand for."""
_MOST_WORDINGS = 256


def find_occasion(ledger: Ledger, recall: Recall, window: Sequence[Event | Token]) -> tuple[Match, Occasion] | None:
    """The last time that the events happened, in any of their wordings, or else what comes closest."""
    spelled = [_spelled(ledger, record) if isinstance(record, Event) else record for record in window]
    wordings = [[event for event in _wordings(one) if len(recall.occurrences([event]))] or [one] for one in spelled]
    windows = [spelled] if prod(map(len, wordings)) > _MOST_WORDINGS else list(product(*wordings))
    reservation = None
    if ends := {end: one for one in windows for end in recall.occurrences(one).tolist()}:
        end = ledger.world.last_to_happen(ends)
        newer = sum(step >= end and one is ends[end] for step, one in ends.items())
        match = recall.localize(ends[end], newer)[-1]
        if any(isinstance(one, Event) and keyword(one.action) in _STATES for one in spelled):
            reservation = "inexact_window", f"That was so for a while, and this is as of its start, step {end}."
    elif close := [match for one in windows for match in recall.localize(one, 1)]:
        match = max(close, key=lambda match: (match.score, match.end))
        reservation = (
            "inexact_window",
            f"Those events are not in the log; steps {match.start} to {match.end} come closest.",
        )
    else:
        return None
    return match, Occasion([*recall.steps_in(match.start, match.end), *_placing(ledger, match.end)], reservation)


def _placing(ledger: Ledger, step: int) -> list[int]:
    """The next step, if it says where the same sentence put the thing, as in "Ann left the key in the shed"."""
    log = ledger.log
    if step == log.last or ledger.corrections.retraction_of(step + 1):
        return []
    drop, then = log.entry(step), log.entry(step + 1)
    match drop.record, then.record:
        case Event(action="drops", object=item), Event(action="is_in") as placed if placed.actor == item:
            return [then.step] if drop.text and (drop.source, drop.text) == (then.source, then.text) else []
    return []


def _spelled(ledger: Ledger, event: Event) -> Event:
    subject, target, recipient = (
        None if name is None else ledger.world.spelled(checked_name(name, "a name in the window"))
        for name in (event.actor, event.object, event.recipient)
    )
    action = checked_name(event.action, "an action in the window")
    return Event(subject or "", action, target, recipient=recipient, value=event.value)


def _wordings(record: Event | Token) -> list[Event | Token]:
    if isinstance(record, Event) and (actions := _WORDINGS.get(keyword(record.action))):
        return [replace(record, action=action) for action in actions]
    return [record]
