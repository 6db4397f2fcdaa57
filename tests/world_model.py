"""The world, done the slow and obvious way: sort the live events, and fold them from the first."""

import os
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from pybrain import Event
from pybrain.records import Alias

SEEDS = range(int(os.environ.get("PYBRAIN_TEST_SEEDS", "10")))
"""For the random histories. Ask for hundreds after a change to the world."""
PEOPLE = ["Ann", "Bob", "Cy", "Di"]
ITEMS = ["key", "map", "cup", "rope"]
ROOMS = ["hall", "yard", "loft"]
START = datetime(2026, 1, 1, tzinfo=UTC)


def minute(number):
    return START + timedelta(minutes=number)


def random_event(rng, time=None, *, statements=False):
    """Mostly moves and takings; many of the drops and gifts break a rule."""
    person, item, room = rng.choice(PEOPLE), rng.choice(ITEMS), rng.choice(ROOMS)
    events = [
        *[Event(person, "moves_to", room), Event(person, "picks_up", item), Event(person, "drops", item)] * 5,
        *[Event(person, "gives", item, recipient=rng.choice(PEOPLE)), Event(person, "revives")] * 3,
        *[Event(person, "sets", "mood", value=rng.choice([1, True, 1.0, "calm", None]))] * 2,
        Event(person, "enters", room),
        Event(person, "exits", rng.choice([room, None])),
        Event(person, "dies"),
        Event(person, "sings"),
    ]
    if statements:
        anything = rng.choice([person, item])
        events += [
            Event(anything, "is_in", room),
            Event(anything, "is_not_in", room),
            Event(anything, "is_either_in", room, value=rng.choice(ROOMS)),
            Event(person, "leaves", rng.choice([item, room])),
            Event(anything, "sets", "location", value=room),
            Event(item, "moves_to", room),
            Event(person, "picks_up", rng.choice(PEOPLE)),
        ]
    return replace(rng.choice(events), time=time)


class Log:
    """Its records, by step, are events, aliases and retractions (the step withdrawn). None only takes a step.

    A moment is `at`, and `known_at`, as a brain takes them. A brain that is to agree needs this log's `clock`.
    """

    def __init__(self):
        self.records = {}
        self.written = {}
        self.last = 0
        self.now = START

    def clock(self):
        return self.now

    def wait(self, minutes):
        self.now += timedelta(minutes=minutes)

    def add(self, *records):
        self.records |= {step: record for step, record in enumerate(records, self.last + 1) if record}
        self.written |= {step: self.now for step, _ in enumerate(records, self.last + 1)}
        self.last += len(records)
        return self.last

    def live(self, at=None):
        """`at` is a step, or else stands for all that is known."""
        known = {step: record for step, record in self.records.items() if not isinstance(at, int) or step <= at}
        retracted = {record for record in known.values() if isinstance(record, int)}
        return {step: record for step, record in known.items() if step not in retracted}

    def known(self, at, known_at):
        if isinstance(known_at, datetime):
            return max((step for step, time in self.written.items() if time <= known_at), default=0)
        return at if known_at is None else known_at

    def canonical(self, name, at=None):
        aliases = {record.name: record.canonical for record in self.live(at).values() if isinstance(record, Alias)}
        while name in aliases:
            name = aliases[name]
        return name

    def timeline(self, at=None, known_at=None):
        """(step, event) in the order of happening, with aliases applied. Without a time, it is as of its write."""
        known = self.known(at, known_at)
        names = {name: self.canonical(name, known) for name in PEOPLE + ITEMS + ROOMS}
        timed = []
        for step, event in self.live(known).items():
            if isinstance(event, Event):
                fields = {field: getattr(event, field) for field in ("subject", "object", "recipient", "value")}
                renamed = {field: names[name] for field, name in fields.items() if name in names}
                timed.append((event.time or self.written[step], step, replace(event, **renamed)))
        return [(step, event) for time, step, event in sorted(timed) if isinstance(at, int) or time <= (at or self.now)]


class World:
    """Knows the actions that `random_event` gives without `statements`."""

    def __init__(self, timeline):
        self.cells = {}
        self.contested = set()
        self.conflicts = []
        for step, event in timeline:
            self._apply(step, event)

    def people(self):
        return sorted(name for name, attribute in self.cells if attribute == "alive")

    def items(self):
        return sorted(name for name, attribute in self.cells if attribute == "held_by")

    def inventory(self, person):
        """Cells keep the order in which they last got a new value."""
        return [name for (name, attribute), holder in self.cells.items() if (attribute, holder) == ("held_by", person)]

    def where(self, name):
        return self.cells.get((self.cells.get((name, "held_by")) or name, "location"))

    def _apply(self, step, event):
        who, what = event.subject, event.object
        writes = {
            "moves_to": {(who, "location"): what},
            "enters": {(who, "location"): what},
            "exits": {(who, "location"): None},
            "picks_up": {(what, "held_by"): who, (what, "location"): None},
            "drops": {(what, "held_by"): None, (what, "location"): self.cells.get((who, "location"))},
            "gives": {(what, "held_by"): event.recipient, (what, "location"): None},
            "dies": {(who, "alive"): False},
            "revives": {(who, "alive"): True},
            "sets": {(who, what): event.value},
        }.get(event.action)
        if writes is None:
            return
        broken = []
        if self.cells.get((who, "alive")) is False and event.action != "revives":
            broken.append("dead_actor")
        if event.action in ("drops", "gives") and self.cells.get((what, "held_by"), who) != who:
            broken.append("not_the_holder")
        if broken:
            self.conflicts.append((step, broken))
            self.contested |= {cell for cell, value in writes.items() if repr(self.cells.get(cell)) != repr(value)}
            return
        for person in filter(None, (who, event.recipient)):
            self.cells.setdefault((person, "alive"), True)
        for cell, value in writes.items():
            if self.cells.get(cell) != value:
                self.cells.pop(cell, None)
            self.cells[cell] = value
        self.contested -= writes.keys()


def assert_agrees(brain, log, at=None, known_at=None):
    """The brain's state and its answers at `at` are those of the model."""
    world, state = World(log.timeline(at, known_at)), brain.replay(at, known_at=known_at)
    assert (list(state.entities), list(state.items)) == (world.people(), world.items())
    found = [(step, [violation.rule for violation in violations]) for step, violations in state.conflicts]
    assert found == world.conflicts
    assert known_at is not None or brain.conflicts(at) == state.conflicts
    for name, entity in state.entities.items():
        assert entity.location == world.cells.get((name, "location"))
        assert (entity.inventory, entity.alive) == (world.inventory(name), world.cells[name, "alive"])
        assert repr(entity.attributes.get("mood")) == repr(world.cells.get((name, "mood")))
    for name, item in state.items.items():
        assert (item.held_by, item.location) == (world.cells[name, "held_by"], world.cells[name, "location"])

    for asked in PEOPLE + ITEMS:
        name = log.canonical(asked, log.known(at, known_at))
        for attribute in ("mood", "held_by", "alive"):
            answer = brain.lookup(asked, attribute, at, known_at=known_at)
            cell = name, attribute
            verdict = (
                "conflicting" if cell in world.contested else "supported" if cell in world.cells else "unsupported"
            )
            assert answer.verdict == verdict
            assert repr(answer.value) == repr(world.cells[cell] if verdict == "supported" else None)
        place, inventory = (brain.lookup(asked, one, at, known_at=known_at) for one in ("location", "inventory"))
        if place.verdict != "conflicting":
            assert place.value == world.where(name)
        if inventory.verdict != "conflicting":
            assert inventory.value == (world.inventory(name) if name in world.people() else None)
        if not world.conflicts:
            assert "conflicting" not in (place.verdict, inventory.verdict)
