"""Queries about attributes and belongings, and the table that sends every query to its answer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from pybrain.core.doubt import respelling
from pybrain.model.answer import Answer
from pybrain.model.names import exact, keyword, loose
from pybrain.model.numerals import equal, number
from pybrain.model.queries import CountHeld, HasValue, Holds, IsIn, LastEvent, Lookup, Not, Query, WhereBefore, WhoIsIn
from pybrain.model.wording import listed
from pybrain.store.tracks import position_of
from pybrain.world import event_queries, places
from pybrain.world.cells import ALIVE, BUILT_IN, CLAIMS, HELD_BY, INVENTORY, LOCATION
from pybrain.world.inquiry import Inquiry

_BUILT_IN = {keyword(attribute): attribute for attribute in BUILT_IN}


def respond(inquiry: Inquiry, query: Query) -> Answer:
    return _RESPONDERS[type(query)](inquiry, query)


def attribute_of(inquiry: Inquiry, name: str, asked: str) -> str:
    """The stored attribute that is meant: the exact one, or else the only one that matches loosely."""
    world = inquiry.world
    if built_in := _BUILT_IN.get(keyword(asked)):
        return built_in
    if world.latest(name, asked := exact(asked)):
        return asked
    meant = [known for known in world.attributes() if keyword(known) == keyword(asked) and world.latest(name, known)]
    if len(meant) > 1:
        inquiry.refuse("ambiguous_name", f"{asked} could be any of {listed(meant)}.")
    return meant[0] if meant else asked


def _lookup(inquiry: Inquiry, query: Lookup | HasValue) -> Answer:
    name = inquiry.name(query.name)
    if not (inquiry.has_own_actions or keyword(query.attribute) in _BUILT_IN or inquiry.exists(name)):
        inquiry.unknown(name)
    attribute = attribute_of(inquiry, name, query.attribute)
    if attribute == LOCATION:
        return places.where(inquiry, name)
    if attribute == INVENTORY:
        items = _inventory(inquiry, name)
        return inquiry.answer(items, ", ".join(items) or "nothing")
    change = inquiry.value(name, attribute)
    if change is None:
        _lacks(inquiry, name, attribute)
    if attribute == HELD_BY:
        places.note_carrier(inquiry, name)
    if (value := change.value) is None:
        return inquiry.answer(None, "nobody" if attribute == HELD_BY else "none")
    return inquiry.answer(value, _YES_NO[value] if isinstance(value, bool) else str(value))


def _lacks(inquiry: Inquiry, name: str, attribute: str) -> NoReturn:
    if not inquiry.exists(name):
        inquiry.unknown(name)
    world = inquiry.world
    known = [known for known in world.attributes() if (change := world.standing(name, known)) and change.value]
    hint = f" It has {listed(known)}." if known else ""
    inquiry.refuse("attribute_not_found", f"No {attribute} is recorded for {name}.{hint}")


def _inventory(inquiry: Inquiry, holder: str) -> list[str]:
    world = inquiry.world
    for claim in world.changes(holder, CLAIMS):
        standing = world.standing(str(claim.value), HELD_BY)
        if standing is None or position_of(standing) < position_of(claim):
            inquiry.contest(claim, standing)
    items = world.held(holder)
    for item, step in items.items():
        if (change := world.latest(item, HELD_BY)) and change.tried:
            inquiry.contest(change, world.standing(item, HELD_BY))
        inquiry.cite(item, step)
    for lost in world.changes(holder, INVENTORY) if inquiry.context.doubts.are_possible() else ():
        if isinstance(lost.value, tuple) and (change := world.standing(lost.value[0], HELD_BY)):
            inquiry.note_namesake(lost.value[0], change)
    inquiry.watch(holder)  # Any unread sentence may have added to the list, and no later event would undo that.
    if not items:
        if (appearance := world.standing(holder, ALIVE)) is None:
            _lacks(inquiry, holder, INVENTORY)
        elif loss := world.latest(holder, INVENTORY):
            # The gain too: the loss may be somebody else's taking, which does not name the holder.
            gone: Any = loss.value
            inquiry.cite(None, world.just_before(loss).held(holder)[gone[0]])
            inquiry.cite(None, loss.step)
        else:
            inquiry.cite(None, appearance.step)
    return list(items)


def _count_held(inquiry: Inquiry, query: CountHeld) -> Answer:
    count = len(_inventory(inquiry, inquiry.name(query.name)))
    return inquiry.answer(count, str(count))


def _holds(inquiry: Inquiry, query: Holds) -> Answer:
    name, item = inquiry.name(query.name), inquiry.name(query.item)
    if (change := inquiry.value(item, HELD_BY)) is None:
        return inquiry.refuse("attribute_not_found", f"Who has {item} is not known.")
    places.note_carrier(inquiry, item)
    return _yes_or_no(inquiry, holds=change.value == name)


def _has_value(inquiry: Inquiry, query: HasValue) -> Answer:
    attribute, asked = _BUILT_IN.get(keyword(query.attribute)), query.value
    if attribute == LOCATION:
        return places.is_in(inquiry, IsIn(query.name, str(asked)))
    if attribute in (INVENTORY, HELD_BY):
        return _holds(
            inquiry, Holds(query.name, str(asked)) if attribute == INVENTORY else Holds(str(asked), query.name)
        )
    if (value := _lookup(inquiry, query).value) is None:
        return _yes_or_no(inquiry, holds=isinstance(asked, str) and loose(asked) in _NO_VALUE)
    if isinstance(asked, str) and not isinstance(value, str) and not _could_be(asked, value):
        inquiry.refuse("not_comparable", f"The value is {value}, and {asked!r} cannot be compared with that.")
    if isinstance(asked, str):
        asked = inquiry.context.names.canonical(asked)
    holds = not _readings(value).isdisjoint(_readings(asked))
    if holds and isinstance(value, str) and (doubt := respelling(str(asked), value)):
        inquiry.doubt(*doubt[:2])
    alike = holds or equal(value, asked, query.attribute)
    if alike is None and number(value) is not None and number(value) == number(asked):
        inquiry.doubt("compared_versions", f"{value} and {asked} are one decimal, but would be two versions.")
        alike = True
    if alike is None or (not alike and isinstance(value, str) and _leaves_open(value, str(asked))):
        inquiry.doubt("other_wording", f"The value is {value}, which does not rule out {asked}.")
    return _yes_or_no(inquiry, holds=bool(alike))


def _leaves_open(value: str, asked: str) -> bool:
    """Whether the value may yet be what is asked: "dark red" may be "red", and "unknown" may be anything."""
    ours, theirs = (set(text.casefold().split()) for text in (value, asked))
    return ours < theirs or theirs < ours or value.casefold() == "unknown"


def _could_be(words: str, value: object) -> bool:
    if isinstance(value, bool):
        return loose(words) in _readings(True) | _readings(False)
    return number(words) is not None


def _readings(value: Any) -> set[object]:
    """A question gives its value in words, so 15 must match "15" and "15.0", and True "yes"."""
    if isinstance(value, bool):
        return {str(value).lower(), _YES_NO[value]}
    if isinstance(value, str):
        return {loose(value)}
    return {str(int(value)), f"{int(value)}.0"} if value == int(value) else {str(value)}


def _not(inquiry: Inquiry, query: Not) -> Answer:
    answer = respond(inquiry, query.query)
    return _yes_or_no(inquiry, holds=not answer.value) if isinstance(answer.value, bool) else answer


def _yes_or_no(inquiry: Inquiry, *, holds: bool) -> Answer:
    return inquiry.answer(holds, _YES_NO[holds])


_NO_VALUE = ("none", "null", "empty", "blank", "unset", "nobody", "noone", "nothing")
_YES_NO = {True: "yes", False: "no"}
_RESPONDERS: dict[type, Callable[[Inquiry, Any], Answer]] = {
    Lookup: _lookup,
    HasValue: _has_value,
    CountHeld: _count_held,
    Holds: _holds,
    Not: _not,
    IsIn: places.is_in,
    WhoIsIn: places.who_is_in,
    WhereBefore: places.where_before,
    LastEvent: event_queries.last_event,
}
