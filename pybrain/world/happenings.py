"""Questions about events rather than states. The latest match answers them."""

from __future__ import annotations

from collections.abc import Callable

from pybrain.answer import Answer
from pybrain.names import keyword
from pybrain.queries import LastEvent
from pybrain.times import format_micros
from pybrain.world.cells import HELD_BY, TICK_OFFSET
from pybrain.world.domain import Row
from pybrain.world.inquiry import Inquiry
from pybrain.world.moment import Moment

_ROLES = {"subject": 2, "object": 4, "recipient": 5}


def last_event(inquiry: Inquiry, query: LastEvent) -> Answer:
    names = {index: inquiry.name(name) for role, index in _ROLES.items() if (name := getattr(query, role)) is not None}
    actions = set(map(keyword, query.actions))
    wanted = _ROLES.get(query.want)

    def matches(row: Row) -> bool:
        if any(row[index] != name for index, name in names.items()) or (wanted and row[wanted] is None):
            return False
        return _deed(inquiry.moment, row) in actions

    if (row := latest(inquiry, matches)) is None:
        return inquiry.refuse("no_evidence", "No such event is known.")
    tick, step = row[:2]
    if violation := inquiry.violation(tick, step):
        inquiry.contest(violation)
    # A later sentence about these names may tell of a later such event, but cannot undo this one.
    for name in (None,) if query.want == "happened" else (None, *names.values()):
        inquiry.cite(name, step)
    if wanted:
        return inquiry.answer(row[wanted], str(row[wanted]))
    if query.want == "happened":
        return inquiry.answer(True, "yes")
    return inquiry.answer(step, f"step {step}" + (f", {format_micros(tick - TICK_OFFSET)}" if tick else ""))


def _deed(moment: Moment, row: Row) -> str:
    if row[3].name != "leaves":
        return keyword(row[3].name)
    then = Moment(moment.history, moment.in_force, moment.known, row[:2])
    return "drops" if then.standing(row[4], HELD_BY) else "exits"


def latest(inquiry: Inquiry, matches: Callable[[Row], bool]) -> Row | None:
    known, before = inquiry.moment.known, inquiry.moment.before
    pages = [(high, number) for low, high, number in inquiry.timeline.bounds(known) if before is None or low < before]
    best: Row | None = None
    for high, number in sorted(pages, reverse=True):
        if best and high < best[:2]:
            break
        rows = (row for row in inquiry.timeline.page(number, known) if before is None or row[:2] < before)
        found = next(filter(matches, sorted(rows, reverse=True)), None)
        if found and (best is None or found > best):
            best = found
    return best
