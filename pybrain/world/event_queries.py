"""Questions about events rather than states. The latest match answers them, with the rest of its sentence."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from pybrain.model.answer import Answer
from pybrain.model.names import keyword
from pybrain.model.queries import LastEvent
from pybrain.model.times import format_micros, format_time
from pybrain.records import Entry, Event, Line
from pybrain.world.as_of import WorldAsOf
from pybrain.world.cells import HELD_BY, LOCATION
from pybrain.world.domain import Row
from pybrain.world.inquiry import Inquiry, clause_of
from pybrain.world.places import lies_in

if TYPE_CHECKING:
    from pybrain.model.periods import Period

_ROLES = ("subject", "object", "recipient")
_MOVES = ("moves_to", "enters")
_OUTCOMES = {"kills": "dies", "resurrects": "revives"}


class _Description(NamedTuple):
    """One way to describe an event: "Ann gives the key to Bob" is "Bob gets the key". The action is a keyword."""

    subject: str | None
    action: str
    object: str | None = None
    recipient: str | None = None


def last_event(inquiry: Inquiry, query: LastEvent) -> Answer:
    names = {role: inquiry.name(name) for role in _ROLES if (name := getattr(query, role)) is not None}
    actions = set(map(keyword, query.actions))
    wanted = query.want if query.want in _ROLES else None

    place = names.get("object") if "exits" in actions else None
    departures = cache(partial(_departures, inquiry.world, place))
    needed = [name for name in names.values() if name != place]

    def description(row: Row) -> _Description | None:
        for name in needed:
            if name not in row:
                return None
        if place and row[3].name in _MOVES:
            if row[1] not in departures(row[2]) or lies_in(inquiry.world, str(row[4]), place):
                return None
            row = *row[:3], replace(row[3], name="exits"), place, None, None
        for told in _descriptions(inquiry, row, actions):
            fits = told.action in actions and all(getattr(told, role) == name for role, name in names.items())
            if fits and (not wanted or getattr(told, wanted) is not None):
                return told
        return None

    if (row := latest(inquiry, lambda row: description(row) is not None)) is None:
        return inquiry.refuse("no_evidence", "No such event is recorded.")
    step, rows = row[1], [row]
    if wanted:
        rows = [
            one for one in (_naming(inquiry, needed) if query.every else _told_with(inquiry, row)) if description(one)
        ]
    if query.verb and not (worded := [one for one in rows if _words_at(inquiry, one[1]) & set(query.verb)]):
        inquiry.doubt("other_wording", f"Step {step} tells of it in other words, which may mean less.")
    elif query.verb:
        rows = worded
    for tick, step, *_ in rows:
        if violation := inquiry.world.violation(tick, step):
            inquiry.contest(violation)
        inquiry.cite(None, step)
    # A later sentence about these names may tell of a later such event, but cannot undo this one.
    for name in () if query.want == "happened" else names.values():
        inquiry.watch(name, 0 if query.every else step)
    if wanted:
        found = list(dict.fromkeys(getattr(description(one), wanted) for one in rows))
        return inquiry.answer(found if found[1:] else found[0], ", ".join(found))
    if query.want == "happened":
        return inquiry.answer(True, "yes")
    return inquiry.answer(step, _when(inquiry, inquiry.entry(step)))


def _when(inquiry: Inquiry, entry: Entry) -> str:
    """The best that is known of an event's time, and its step."""
    step, time, words, remark = f"step {entry.step}", entry.time, entry.text, ""
    line = inquiry.entry(entry.parent) if entry.parent else None
    if line and isinstance(line.record, Line) and time in (None, line.time):
        time, words, remark = line.time, words or line.record.text, " (when it was said)"
    if words and isinstance(entry.record, Event) and (period := _period_of(entry.record, words, time)):
        since = f", said {format_time(time)}" if time else ""
        return f'{period} ("{period.text}"{since}), {step}'
    if time:
        return f"{format_time(time)}{remark}, {step}"
    if (written := inquiry.context.log.cell(entry.step, "written")) is None:
        return f"{step}; no time was given"
    return f"{step}; no time was given, and it was written at {format_micros(written - written % 10**6)}"


def _period_of(event: Event, words: str, said: datetime | None) -> Period | None:
    """The one period in an event's words, unless that is part of a name or a value, or was still to come."""
    from pybrain.model.periods import periods_in

    names = f"{event.subject}|{event.object}|{event.recipient}|{event.value}".lower()
    found = [period for period in periods_in(words, said) if period.text.lower() not in names]
    return found[0] if len(found) == 1 and (said is None or found[0].start <= said) else None


def _naming(inquiry: Inquiry, names: list[str]) -> list[Row]:
    """In order, the events that have happened to the first of the names."""
    context, world = inquiry.context, inquiry.world
    spellings = set(context.names.group(names[0]))
    pages = context.index.pages(world.known, spellings)
    rows = (row for page in pages for row in inquiry.timeline.page(page, world.known, spellings))
    return sorted(row for row in rows if world.has_happened(row[:2]))


def _told_with(inquiry: Inquiry, row: Row) -> list[Row]:
    """The events of the row's clause, up to the row: "Ann took the key and the lamp" has two."""
    entry, step = inquiry.entry(row[1]), row[1]
    while entry.span and step > 1 and clause_of(inquiry.entry(step - 1)) == clause_of(entry):
        step -= 1
    return [one for earlier in range(step, row[1] + 1) if (one := inquiry.timeline.row(earlier, inquiry.world.known))]


def _descriptions(inquiry: Inquiry, row: Row, asked: set[str]) -> Iterator[_Description]:
    """The event as it is stored, and the others that it implies. One that is slow to find needs to be `asked`."""
    _, step, subject, stored, target, recipient, _ = row
    action, world = stored.name, inquiry.world
    if action == "leaves" and target is not None:
        action = "drops" if world.at(row[:2]).standing(target, HELD_BY) else "exits"
    elif action == "exits" and target is None:
        target = _origin(world, row)
    yield _Description(subject, keyword(action), target, recipient)
    if action == "gives":
        yield _Description(recipient, "gets", target)
    elif action in _OUTCOMES:
        yield _Description(target, _OUTCOMES[action])
    elif action == "picks_up" and "gives" in asked and _words_at(inquiry, step) & {"receives", "received"}:
        yield _Description(None, "gives", target, subject)


def _departures(world: WorldAsOf, place: str | None, name: str) -> set[int]:
    """The steps at which `name` went from the place to anywhere else."""
    changes = (change for change in world.changes(name, LOCATION) if not change.tried)
    return {later.step for later, earlier in pairwise(changes) if earlier.value == place}


def _origin(world: WorldAsOf, row: Row) -> str | None:
    place = world.at(row[:2]).standing(row[2], LOCATION)
    return place.value if place and isinstance(place.value, str) else None


def _words_at(inquiry: Inquiry, step: int) -> set[str]:
    return set(re.findall(r"\w+", (inquiry.entry(step).text or "").lower()))


def latest(inquiry: Inquiry, matches: Callable[[Row], bool]) -> Row | None:
    world = inquiry.world
    return inquiry.timeline.last(
        world.known, lambda row: world.has_happened(row[:2]) and matches(row), world.moment.reach
    )
