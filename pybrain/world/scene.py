"""The world as one action or rule sees it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

from pybrain.errors import InputError
from pybrain.model.values import checked_name, checked_value
from pybrain.records import Value
from pybrain.world.cells import ALIVE, CLAIMS, HELD_BY, INVENTORY, LOCATION, MISSING, Cell, Effect, Read, same


class Scene:
    """The state just before an event, with what its action has set so far.

    Actions and rules use `get`, `where` and `set`. Whatever they read becomes the evidence of what they set
    afterwards, or of the violation that they report. The other methods serve the built-in actions.
    """

    __slots__ = ("_cited", "_read", "_writes")

    def __init__(self, read: Read) -> None:
        self._read = read
        self._writes: dict[Cell, tuple[Any, tuple[str, ...]]] = {}
        self._cited: dict[Cell, None] = {}

    def get(self, name: str, attribute: str, default: Any = None) -> Any:
        """The attribute's value, or `default` if it has none. `inventory` is a list of names."""
        if attribute == INVENTORY:
            self._cited[name, INVENTORY] = None
            return self._inventory(name)
        value = self.cite(name, attribute)
        return default if value is None or isinstance(value, tuple) else value

    def where(self, name: str) -> str | None:
        """The place of `name`, or of whoever holds it, if that is known for certain."""
        seen = set()
        while name not in seen and self.peek(name, HELD_BY):
            seen.add(name)
            name = self.get(name, HELD_BY)
        place: str | None = self.get(name, LOCATION)
        return place

    def set(self, name: str, attribute: str, value: Value) -> None:
        """Give the attribute a value. Setting an item's `held_by` keeps inventories and its location in step."""
        name, attribute = checked_name(name, "the name"), checked_name(attribute, "the attribute")
        if attribute == INVENTORY:
            raise InputError("an inventory follows from its items: set their held_by")
        if attribute == ALIVE and not isinstance(value, bool):
            raise InputError(f"alive must be True or False, not {value!r}")
        if attribute in (LOCATION, HELD_BY) and value is not None:
            value = checked_name(value, f"the {attribute}")
        self.assign(name, attribute, checked_value(value, f"the {attribute}"))

    def assign(self, name: str, attribute: str, value: Any) -> None:
        """`set`, for a value that has been checked."""
        if attribute == HELD_BY:
            self.write(name, HELD_BY, value)
            if value is not None:
                self.write(name, LOCATION, None)
                self.introduce(value)
            return
        if not self.has(name, HELD_BY):
            self.introduce(name)
        if attribute == LOCATION:
            self.place(name, value)
        else:
            self.write(name, attribute, value)

    def place(self, name: str, location: Any) -> None:
        """Put `name` somewhere, and so out of anybody's hands."""
        self.write(name, LOCATION, location)
        if self.peek(name, HELD_BY):
            self.cite(name, HELD_BY)
            self.write(name, HELD_BY, None)

    def introduce(self, name: str) -> None:
        if not self.has(name, ALIVE):
            self._writes[name, ALIVE] = True, ()

    def apart(self) -> Scene:
        """The same moment, for reading what is not to become evidence."""
        return Scene(self._read)

    def has(self, name: str, attribute: str) -> bool:
        return (name, attribute) in self._writes or self._read(name, attribute) is not MISSING

    def peek(self, name: str, attribute: str) -> Any:
        """The raw value or None, read without becoming evidence."""
        written = self._writes.get((name, attribute))
        value = self._read(name, attribute) if written is None else written[0]
        return None if value is MISSING else value

    def cite(self, name: str, attribute: str) -> Any:
        if (name, attribute) not in self._writes:
            self._cited[name, attribute] = None
        return self.peek(name, attribute)

    def write(self, name: str, attribute: str, value: Any) -> None:
        self._writes[name, attribute] = value, self.grounds()

    def grounds(self) -> tuple[str, ...]:
        return tuple(chain.from_iterable(self._cited))

    def effects(self) -> Iterator[Effect]:
        for (name, attribute), (value, grounds) in self._writes.items():
            yield name, attribute, value, grounds, False
            if attribute == HELD_BY and (holder := self._read(name, HELD_BY)) != value:
                if isinstance(holder, str):
                    yield holder, INVENTORY, (name,), (), False
                if value is not None:
                    yield value, INVENTORY, name, (), False

    def attempts(self, grounds: tuple[str, ...]) -> Iterator[Effect]:
        """What would have changed, had the event not broken a rule on these grounds."""
        for (name, attribute), (value, _) in self._writes.items():
            standing = self._read(name, attribute)
            if standing is MISSING:
                standing = True if attribute == ALIVE else None
            if not same(standing, value):
                yield name, attribute, value, grounds, True
                if attribute == HELD_BY and value is not None:
                    yield value, CLAIMS, name, (), True

    def _inventory(self, holder: str) -> list[str]:
        handed = {name: value for (name, attribute), (value, _) in self._writes.items() if attribute == HELD_BY}
        items = dict.fromkeys([*self._read(holder, INVENTORY), *handed])
        return [item for item in items if handed.get(item, holder) == holder]
