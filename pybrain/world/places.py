"""Questions about where things are. What is held is wherever its holder is."""

from __future__ import annotations

from heapq import nlargest
from itertools import chain, islice
from typing import Any

from pybrain.model.answer import Answer
from pybrain.model.names import exact, loose
from pybrain.model.queries import IsIn, WhereBefore, WhoIsIn
from pybrain.records import Event
from pybrain.store.tracks import Change, position_of
from pybrain.world.as_of import WorldAsOf
from pybrain.world.cells import ALIVE, EITHER, HELD_BY, INVENTORY, LOCATION
from pybrain.world.inquiry import Inquiry
from pybrain.world.nesting import is_container, may_be_room_of, may_lie_in, may_overlap
from pybrain.world.occupants import candidates

_CITED_ABSENCES = 20

Trail = list[tuple[str, str, Change]]
"""The cells that lead from a name through its holders to a location, each with its last change."""


def _trail(world: WorldAsOf, name: str) -> Trail:
    trail: Trail = []
    while (held := world.latest(name, HELD_BY)) is not None:
        if held.tried:
            placed = world.standing(name, LOCATION)
            if placed is None or position_of(placed) < position_of(held):
                return [*trail, (name, HELD_BY, held)]
        if held.tried or not isinstance(holder := held.value, str):
            break
        trail.append((name, HELD_BY, held))
        if any(holder == seen for seen, _, _ in trail):
            return trail
        name = holder
    change = world.latest(name, LOCATION)
    return [*trail, (name, LOCATION, change)] if change else trail


def _end(trail: Trail) -> Any:
    return trail[-1][2].value if trail and trail[-1][1] == LOCATION else None


def _follow(inquiry: Inquiry, trail: Trail, world: WorldAsOf) -> Any:
    """Take the trail as evidence, and return the location at its end."""
    for name, attribute, change in trail:
        if change.tried:
            inquiry.contest(change, world.standing(name, attribute))
        (inquiry.rest_on_holder if attribute == HELD_BY else inquiry.rest_on)(name, change)
        if attribute == LOCATION and isinstance(change.value, str) and is_container(change.value):
            inquiry.watch(change.value, change.step)  # It may have been emptied.
    return _end(trail)


def _locate(inquiry: Inquiry, name: str) -> Any:
    trail = _trail(inquiry.world, name)
    if (location := _follow(inquiry, trail, inquiry.world)) is None:
        if not inquiry.exists(name):
            inquiry.unknown(name)
        inquiry.refuse("attribute_not_found", f"Where {name} is, is not known.")
    return location


def note_carrier(inquiry: Inquiry, item: str) -> None:
    """Doubt who holds an item inside a held thing: whoever carries the bag may be said to have the key."""
    if isinstance(location := _end(_trail(inquiry.world, item)[:1]), str):
        for outer in surroundings(inquiry.world, location):
            if (held := inquiry.world.standing(outer, HELD_BY)) and held.value:
                inquiry.doubt("alternatives", f"{item} is in {outer}, which {held.value} has.")


def where(inquiry: Inquiry, name: str) -> Answer:
    if (trail := _trail(inquiry.world, name))[:1] and trail[0][1] == LOCATION and _end(trail) is None:
        event = inquiry.entry(trail[0][2].step).record
        if isinstance(event, Event) and event.action == "sets":  # Any other leaves it somewhere that is not known.
            return inquiry.answer(_follow(inquiry, trail, inquiry.world), "none")
    if isinstance(location := _locate(inquiry, name), str):
        return inquiry.answer(location, location)
    if location[0] == EITHER:
        inquiry.provenance["alternatives"] = location[1:]
        return inquiry.refuse("alternatives", f"{name} is either in {location[1]} or in {location[2]}.")
    return inquiry.refuse("attribute_not_found", f"The events say only that {name} is not in {location[1]}.")


def place_meant(inquiry: Inquiry, asked: str) -> str:
    """A place need not have been named before: being elsewhere still answers a question about it."""
    if (place := inquiry.find(asked)) is not None:
        return place
    # A user's action may have made up the name of a place, which then is in no event.
    world = inquiry.world
    names = world.history.names(LOCATION) if inquiry.has_own_actions else ()
    used = (change.value for name in names if (change := world.latest(name, LOCATION)))
    made_up = (place for place in used if isinstance(place, str) and loose(place) == loose(asked))
    return min(made_up, default=exact(asked), key=lambda place: (place != exact(asked), place))


def surroundings(world: WorldAsOf, place: str) -> dict[str, Trail]:
    """The place and those that it lies in, each with the trail that shows it."""
    around: dict[str, Trail] = {place: []}
    while isinstance(outer := _end(trail := _trail(world, place)), str) and outer not in around:
        around[outer], place = around[place] + trail, outer
    return around


def _may_mean(asked: str, place: str) -> bool:
    """Whether two names may be of one place, as "mill" and "old mill" or "York" and "York City" may."""
    short, full = sorted((name.casefold().split() for name in (asked, place)), key=len)
    return loose(asked) == loose(place) or short in (full[len(full) - len(short) :], full[: len(short)])


def _drop_into(world: WorldAsOf, name: str) -> Change | None:
    """The drop, if the thing was dropped and at once said to be somewhere, as in "Ann put the key in the box"."""
    changes = list(islice(world.changes(name, LOCATION), 2))
    return changes[1] if changes[1:] and changes[1].grounds and changes[1].step == changes[0].step - 1 else None


def lies_in(world: WorldAsOf, inner: str, outer: str) -> bool:
    return outer in surroundings(world, inner)


def _unplaced_outer(world: WorldAsOf, name: str, location: str, place: str) -> str | None:
    """The outermost thing around `name`, which is in `location`, if that thing may be in `place` for all one knows."""
    drop = _drop_into(world, name)
    if drop and isinstance(drop.value, str) and not _trail(world, location):
        return None  # Whoever put it there has shown where that is.
    *_, outermost = surroundings(world, location)
    carried = world.standing(outermost, HELD_BY) is not None
    return outermost if carried or may_lie_in(outermost, place) else None


def _may_hold(world: WorldAsOf, place: str, name: str, location: str) -> bool:
    """Whether `name` may be in a `place` inside its `location`: a kitchen in a house, or a drawer in a room."""
    stated = not world.standing(name, HELD_BY) and not world.standing(name, ALIVE)
    fits = may_be_room_of(place, location) or (stated and is_container(place))
    return fits and _unplaced_outer(world, name, place, location) is not None


def _may_overlap(inquiry: Inquiry, trail: Trail, location: str, place: str) -> bool:
    """Whether a sentence put something in a location that may lie in the place, or around it."""
    around, other = surroundings(inquiry.world, location), surroundings(inquiry.world, place)
    if not inquiry.entry(trail[-1][2].step).text or around.keys() & other.keys():
        return False  # Two places that are said to lie in a third are side by side.
    return may_overlap([*around][-1], [*other][-1])


def is_in(inquiry: Inquiry, query: IsIn) -> Answer:
    name, place, world = inquiry.name(query.name), place_meant(inquiry, query.place), inquiry.world
    location = _locate(inquiry, name)
    if isinstance(location, str):
        if place in (around := surroundings(world, location)):
            _follow(inquiry, around[place], world)
            return inquiry.answer(True, "yes")
        if location in surroundings(world, place):
            return inquiry.maybe(f"{name} is somewhere in {location}, where {place} is too.")
        if _may_mean(place, location):
            return inquiry.maybe(f"{name} is in {location}, which may be the place that is meant.")
        if (drop := _drop_into(world, name)) and drop.value == place:
            inquiry.rest_on(name, drop)
            return inquiry.maybe(f"{name} was put in {location} from {place}, so {location} may be there.")
        if outer := _unplaced_outer(world, name, location, place):
            return inquiry.maybe(f"{name} is in {outer}, which may be in {place}.")
        if _may_hold(world, place, name, location):
            return inquiry.maybe(f"{name} is somewhere in {location}, where {place} may be too.")
        if _may_overlap(inquiry, _trail(world, name), location, place):
            return inquiry.maybe(f"{name} is in {location}, and that and {place} may lie in each other.")
        return inquiry.answer(False, "no")
    kind, *places = location
    if kind == EITHER:
        trail = _trail(world, name)
        nested = (
            lies_in(world, one, place) or lies_in(world, place, one) or _may_overlap(inquiry, trail, one, place)
            for one in places
        )
        if any(nested) or any(_unplaced_outer(world, name, one, place) for one in places):
            return inquiry.maybe(f"{name} is either in {places[0]} or in {places[1]}.")
        return inquiry.answer(False, "no")
    if places[0] in (around := surroundings(world, place)):
        _follow(inquiry, around[places[0]], world)
        return inquiry.answer(False, "no")
    return inquiry.refuse("attribute_not_found", f"The events say only that {name} is not in {places[0]}.")


def who_is_in(inquiry: Inquiry, query: WhoIsIn) -> Answer:
    place, world = place_meant(inquiry, query.place), inquiry.world
    found, gone, visited = [], [], False
    names = set(candidates(world, place))
    if (doubts := inquiry.context.doubts).are_possible():  # Whoever is in doubt may have come here, with anything.
        located = list(world.history.names(LOCATION))
        names.update(located if query.items else doubts.suspects(located))
    for name in sorted(names):
        if not (trail := _trail(world, name)):
            continue
        wanted = query.items == (world.standing(name, HELD_BY) is not None or not world.standing(name, ALIVE))
        last, attribute, change = trail[-1]
        sides = [change, world.standing(last, attribute)] if change.tried else [change]
        there = any(side and _puts_in(world, side, attribute, place) for side in sides)
        visited = visited or there
        if there and wanted:
            if not isinstance(location := _follow(inquiry, trail, world), str):
                inquiry.refuse("alternatives", f"{name} is either in {location[1]} or in {location[2]}.")
            _follow(inquiry, surroundings(world, location)[place], world)
            found.append(name)
        elif there and _is_guessed(inquiry, name):
            inquiry.doubt("kind_unknown", f"{name} is there too, and only its spelling says if it is a person.")
        elif wanted:
            gone.append(trail)
            if (drop := _drop_into(world, last)) and drop.value == place:
                inquiry.doubt("alternatives", f"{last} was put in {change.value} from {place}, and may be there.")
            elif isinstance(end := _end(trail), str) and (outer := _unplaced_outer(world, last, end, place)):
                inquiry.doubt("alternatives", f"{name} is in {outer}, which may be in {place}.")
            elif isinstance(end, str) and _may_overlap(inquiry, trail, end, place):
                inquiry.doubt("alternatives", f"{name} is in {end}, and that and {place} may lie in each other.")
    # An unread sentence may have brought a stranger to the place, or somebody who was last seen elsewhere.
    inquiry.watch(place)
    for name, _, change in chain.from_iterable(gone):
        inquiry.watch(name, change.step)
    if not found:
        if not visited and inquiry.find(query.place) is None:
            inquiry.unknown(query.place)
        for step in nlargest(_CITED_ABSENCES, (trail[-1][2].step for trail in gone if not trail[-1][2].tried)):
            inquiry.cite(None, step)
    return inquiry.answer(found, ", ".join(found) or ("nothing" if query.items else "nobody"))


def _is_guessed(inquiry: Inquiry, name: str) -> bool:
    """Whether the name has only ever been stated to be somewhere, and has neither acted nor been held."""
    world = inquiry.world
    if world.standing(name, HELD_BY) or world.latest(name, INVENTORY):
        return False
    records = (inquiry.entry(change.step).record for change in world.changes(name, LOCATION))
    return all(isinstance(event, Event) and event.action.startswith("is_") for event in records)


def _puts_in(world: WorldAsOf, change: Change, attribute: str, place: str) -> bool:
    location: Any = change.value
    if attribute == HELD_BY:
        location = location and _end(_trail(world, location))
    if isinstance(location, tuple):
        return location[0] == EITHER and any(place in surroundings(world, one) for one in location[1:])
    return location is not None and place in surroundings(world, location)


def where_before(inquiry: Inquiry, query: WhereBefore) -> Answer:
    name, place, world = inquiry.name(query.name), place_meant(inquiry, query.place), inquiry.world
    arrival: tuple[Trail, WorldAsOf] | None = None
    while trail := _trail(world, name):
        location = _end(trail)
        if arrival and location != place:
            _follow(inquiry, *arrival)
            if not isinstance(_follow(inquiry, trail, world), str):
                # Having left one place and come to another, one was in the first before the second.
                if not isinstance(location, tuple) or location[0] == EITHER:
                    break
                if _end(_trail(world.just_before(trail[-1][2]), name)) != location[1]:
                    break
                location = location[1]
            return inquiry.answer(location, location)
        if location == place:
            arrival = trail, world
        world = world.just_before(max((change for _, _, change in trail), key=position_of))
    if arrival is None:
        return inquiry.refuse("no_evidence", f"{name} is not known to have been in {place}.")
    return inquiry.refuse("attribute_not_found", f"Where {name} was before {place} is not known.")
