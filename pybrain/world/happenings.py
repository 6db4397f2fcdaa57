"""Questions about events rather than states. The latest match answers them."""

from __future__ import annotations

import re
from collections.abc import Callable

from pybrain.answer import Answer
from pybrain.names import keyword
from pybrain.queries import LastEvent
from pybrain.times import format_micros, to_micros
from pybrain.world.cells import HELD_BY, LOCATION
from pybrain.world.domain import Row
from pybrain.world.inquiry import Inquiry
from pybrain.world.moment import Moment

_ROLES = {"subject": 2, "object": 4, "recipient": 5}


def last_event(inquiry: Inquiry, query: LastEvent) -> Answer:
    names = {index: inquiry.name(name) for role, index in _ROLES.items() if (name := getattr(query, role)) is not None}
    actions = set(map(keyword, query.actions))
    wanted = _ROLES.get(query.want)

    def matches(row: Row) -> bool:
        row = _spelled_out(inquiry.moment, row) if row[4] is None else row
        for index, name in names.items():
            if row[index] != name:
                return False
        return not (wanted and row[wanted] is None) and _deed(inquiry.moment, row) in actions

    if (row := latest(inquiry, matches)) is None:
        return inquiry.refuse("no_evidence", "No such event is known.")
    tick, step = (row := _spelled_out(inquiry.moment, row))[:2]
    if violation := inquiry.violation(tick, step):
        inquiry.contest(violation)
    if query.verb and set(query.verb).isdisjoint(re.findall(r"\w+", (inquiry.entry(step).text or "").lower())):
        inquiry.reserve("other_wording", f"Step {step} tells of it in other words, which may mean less.")
    # A later sentence about these names may tell of a later such event, but cannot undo this one.
    for name in (None,) if query.want == "happened" else (None, *names.values()):
        inquiry.cite(name, step)
    if wanted:
        return inquiry.answer(row[wanted], str(row[wanted]))
    if query.want == "happened":
        return inquiry.answer(True, "yes")
    time = inquiry.entry(step).time
    return inquiry.answer(step, f"step {step}" + (f", {format_micros(to_micros(time))}" if time else ""))


def _spelled_out(moment: Moment, row: Row) -> Row:
    """Who just "left" left the place where they were."""
    if row[3].name == "exits" and row[4] is None:
        place = moment.at(row[:2]).standing(row[2], LOCATION)
        if place and isinstance(place.value, str):
            return *row[:4], place.value, *row[5:]
    return row


def _deed(moment: Moment, row: Row) -> str:
    if row[3].name != "leaves":
        return keyword(row[3].name)
    return "drops" if moment.at(row[:2]).standing(row[4], HELD_BY) else "exits"


def latest(inquiry: Inquiry, matches: Callable[[Row], bool]) -> Row | None:
    known, before = inquiry.moment.known, inquiry.moment.before
    pages = [(high, number) for low, high, number in inquiry.timeline.bounds(known) if before is None or low < before]
    best: Row | None = None
    for high, number in sorted(pages, reverse=True):
        if best and high < best[:2]:
            break
        rows = (row for row in inquiry.timeline.page(number, known) if before is None or row[:2] < before)
        found = max(filter(matches, rows), default=None)
        if found and (best is None or found > best):
            best = found
    return best
