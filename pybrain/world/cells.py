"""The world is a set of cells: a name and an attribute, with a value. This is its vocabulary."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, TypeAlias

LOCATION: Final = "location"
"""A place, None, `(EITHER, a, b)` or `(NOT, a)`. None while an item is held."""
HELD_BY: Final = "held_by"
"""Every item that has been held has this cell."""
ALIVE: Final = "alive"
"""Every entity has this cell."""
INVENTORY: Final = "inventory"
"""Follows from `held_by`. A change to it is an item gained, or `(item,)` for one lost."""
BUILT_IN: Final = (LOCATION, HELD_BY, INVENTORY, ALIVE)
"""The attributes that the built-in actions write."""

# Stored names are trimmed, so no user's attribute starts with a space.
SUMMARY: Final = " summary"
"""A holder's whole inventory now and then, as item, step, item, step, ..."""
CLAIMS: Final = " claims"
"""An item that a violation tried to give to this holder."""
CONFLICTS: Final = " conflicts"
"""Under the name "": an event's violations, as rule, message, rule, message, ..."""
OCCUPANTS: Final = " occupants"
"""Under a place: the names that may ever have been there. See `occupants`."""

EITHER: Final = "either"
NOT: Final = "not"

MISSING: Final[Any] = object()
"""What is read from a cell that nothing has written."""

Cell: TypeAlias = tuple[str, str]
Read: TypeAlias = Callable[[str, str], Any]
Effect: TypeAlias = tuple[str, str, Any, tuple[str, ...], bool]
"""A write: name, attribute, value, the cells that it rests on (flattened), and whether it was only tried."""


def same(one: object, other: object) -> bool:
    """Equal, and not merely as 1 equals True."""
    return one == other and type(one) is type(other)
