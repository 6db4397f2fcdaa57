"""The state of the world at one moment."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct, field

from pybrain.records import Value
from pybrain.world.cells import ALIVE, CONFLICTS, HELD_BY, INVENTORY, LOCATION, MISSING, Cell, Effect, same

T = TypeVar("T")

_BUILT_IN = (LOCATION, HELD_BY, ALIVE)


class Violation(NamedTuple):
    rule: str
    message: str


class Conflict(NamedTuple):
    """An event that broke rules, and so changed nothing."""

    step: int
    violations: tuple[Violation, ...]


class Entity(Struct, frozen=True, gc=False):
    """`location` is None when it is not known for certain. `inventory` is in the order of picking up."""

    location: str | None = None
    inventory: list[str] = []
    alive: bool = True
    attributes: dict[str, Value] = {}


class Item(Struct, frozen=True, gc=False):
    """`location` is None while it is held."""

    location: str | None = None
    held_by: str | None = None
    attributes: dict[str, Value] = {}


class Difference(Struct, frozen=True):
    """An attribute with another value in a later state. None stands for no value."""

    name: str
    attribute: str
    before: Any
    after: Any

    @property
    def is_incidental(self) -> bool:
        """Whether it only shows that the name is new, since a first event says in passing that its subject is alive."""
        return self.attribute == ALIVE and {self.before, self.after} == {None, True}


class Tables(Struct, array_like=True):
    """A state in the form that is quick to change and to store."""

    values: dict[str, dict[str, Value | tuple[str, ...]]] = field(
        default_factory=lambda: {attribute: {} for attribute in _BUILT_IN}
    )
    inventories: dict[str, dict[str, None]] = {}
    violations: dict[int, tuple[int, tuple[str, ...]]] = {}
    """By step: the event's tick, and its value under `CONFLICTS`."""

    def size(self) -> int:
        return sum(map(len, self.values.values())) + len(self.violations)

    def read(self, name: str, attribute: str) -> Any:
        if attribute == INVENTORY:
            return list(self.inventories.get(name, ()))
        column = self.values.get(attribute)
        return MISSING if column is None else column.get(name, MISSING)

    def write(self, name: str, attribute: str, value: Any) -> None:
        if value is MISSING:
            del self.values[attribute][name]
        else:
            self.values.setdefault(attribute, {})[name] = value

    def apply(self, effects: Iterable[Effect], tick: int, step: int) -> None:
        for name, attribute, value, _, tried in effects:
            if attribute == CONFLICTS:
                self.violations[step] = tick, value
            elif tried:
                continue
            elif attribute != INVENTORY:
                self.write(name, attribute, value)
            elif isinstance(value, str):
                self.inventories.setdefault(name, {})[value] = None
            else:
                del self.inventories[name][value[0]]


def to_conflict(step: int, flat: tuple[str, ...]) -> Conflict:
    return Conflict(step, tuple(map(Violation, flat[::2], flat[1::2])))


class State:
    """Who is where with what. `State()` is the empty world; the mappings are read-only, and sorted by name."""

    __hash__ = None  # type: ignore[assignment]

    def __init__(self, tables: Tables | None = None) -> None:
        self.tables = tables or Tables()
        self.doubts: dict[Cell, str] = {}
        """By name and attribute, the values that are only plausible, each with the reason that a lookup gives."""

    @property
    def entities(self) -> Mapping[str, Entity]:
        location, _, alive = self._built_in()
        values, inventories = self.tables.values, self.tables.inventories

        def entity(name: str) -> Entity:
            place, inventory = location.get(name), list(inventories.get(name, ()))
            return Entity(place if type(place) is str else None, inventory, alive[name], _attributes(values, name))

        return _LazyMapping(alive.keys, entity)

    @property
    def items(self) -> Mapping[str, Item]:
        location, held_by, alive = self._built_in()
        values = self.tables.values

        def item(name: str) -> Item:
            if name not in held_by and (name in alive or name not in location):
                raise KeyError(name)
            place = location.get(name)
            return Item(place if type(place) is str else None, held_by.get(name), _attributes(values, name))

        return _LazyMapping(lambda: held_by.keys() | (location.keys() - alive.keys()), item)

    @property
    def conflicts(self) -> list[Conflict]:
        """In the order in which the events happened."""
        found = sorted((tick, step, flat) for step, (tick, flat) in self.tables.violations.items())
        return [to_conflict(step, flat) for _, step, flat in found]

    def changes_to(self, later: State) -> list[Difference]:
        """The attributes that differ in `later`, by name and attribute."""
        before, after, found = self._columns(), later._columns(), []
        for attribute in before.keys() | after.keys():
            olds, news = before.get(attribute, {}), after.get(attribute, {})
            # Most values are the same object in both, and need no closer look.
            for name in [name for name, new in news.items() if olds.get(name) is not new] + [*olds.keys() - news]:
                old, new = (None if type(one) is tuple else one for one in (olds.get(name), news.get(name)))
                if not same(old, new):
                    found.append(Difference(name, attribute, old, new))
        return sorted(found, key=attrgetter("name", "attribute"))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return (self.entities, self.items, self.conflicts) == (other.entities, other.items, other.conflicts)

    def __repr__(self) -> str:
        doubts = f", doubts={self.doubts}" if self.doubts else ""
        return f"State(entities={self.entities}, items={self.items}, conflicts={self.conflicts}{doubts})"

    def _repr_html_(self) -> str:
        from pybrain.model import notebook

        def table(caption: str, named: Mapping[str, Any], fields: tuple[str, ...]) -> str:
            shown = dict(islice(named.items(), notebook.ROWS))
            own = sorted({key for one in shown.values() for key in one.attributes})
            rows = (
                (name, *(_worded(getattr(one, field)) for field in fields), *map(one.attributes.get, own))
                for name, one in shown.items()
            )
            return notebook.table(caption, ("name", *fields, *own), rows, len(named))

        anyone_dead = not all(self.tables.values[ALIVE].values())
        conflicts = self.conflicts
        broken = ((step, "; ".join(message for _, message in violations)) for step, violations in conflicts)
        doubts = ((*cell, reason) for cell, reason in self.doubts.items())
        tables = (
            table("Entities", self.entities, (LOCATION, INVENTORY, *[ALIVE] * anyone_dead))
            + table("Items", self.items, (LOCATION, HELD_BY))
            + notebook.table("Conflicts", ("step", "why it changed nothing"), broken, len(conflicts))
            + notebook.table("Only plausible", ("name", "attribute", "reason"), doubts, len(self.doubts))
        )
        return notebook.panel(tables or notebook.sentence("The world is empty."))

    def _built_in(self) -> list[dict[str, Any]]:
        return [self.tables.values[attribute] for attribute in _BUILT_IN]

    def _columns(self) -> dict[str, dict[str, Any]]:
        inventories = {name: list(held) for name, held in self.tables.inventories.items() if held}
        return self.tables.values | {INVENTORY: inventories}


def _attributes(values: dict[str, dict[str, Any]], name: str) -> dict[str, Any]:
    if len(values) == len(_BUILT_IN):
        return {}
    own = ((key, values[key].get(name)) for key in sorted(values) if key not in _BUILT_IN)
    return {key: value for key, value in own if value is not None}


def _worded(value: object) -> object:
    return ", ".join(value) if isinstance(value, list) else value


class _LazyMapping(Mapping[str, T]):
    """Builds each value when it is asked for, so that a large state costs only what is read of it."""

    def __init__(self, names: Callable[[], Collection[str]], build: Callable[[str], T]) -> None:
        self._names, self._build = names, build

    def __getitem__(self, name: str) -> T:
        return self._build(name)

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._names()))

    def __len__(self) -> int:
        return len(self._names())

    def __repr__(self) -> str:
        return repr(dict(self))
