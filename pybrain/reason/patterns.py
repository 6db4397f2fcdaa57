"""Patterns with `?variables`, and the bindings that matching them makes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from pybrain.errors import InputError
from pybrain.model.validation import is_variable


def match_pattern(pattern: Mapping[str, Any], fact: Mapping[str, Any]) -> dict[str, Any] | None:
    """The bindings under which every role of `pattern` equals that of `fact`, or None if there are none.

    A match that binds nothing is an empty dict. A role that `fact` lacks does not match, and True is not 1.
    """
    workpad = Workpad()
    return dict(workpad) if workpad.unify(pattern, fact) else None


class _DictView(Mapping[str, Any]):
    __slots__ = ("_items",)
    _items: dict[str, Any]

    def __getitem__(self, key: str) -> Any:
        return self._items[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._items!r})"


class WorkSignature(_DictView):
    """An immutable map of roles to values, which as a pattern may be variables.

    `WorkSignature(subject="?x", predicate="enters", object="hall")`
    """

    __slots__ = ()

    match_pattern = staticmethod(match_pattern)

    def __init__(self, roles: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        self._items = {**(roles or {}), **more}

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))


class Workpad(_DictView):
    """The variables bound so far in a search. `mark` notes a point that `backtrack` returns to."""

    __slots__ = ()

    def __init__(self) -> None:
        self._items = {}  # A dict keeps its order, so backtracking pops its latest items.

    def resolve(self, term: Any) -> Any:
        """A constant as it is, a bound variable's value, and None for an unbound one."""
        return self._items.get(term) if is_variable(term) else term

    def bind(self, variable: str, value: Any) -> bool:
        """False, and no change, if the variable already has another value."""
        if not is_variable(variable):
            raise InputError(f"a variable starts with '?', and {variable!r} does not")
        return _equal(self._items.setdefault(variable, value), value)

    def unify(self, pattern: Mapping[str, Any], fact: Mapping[str, Any]) -> bool:
        """Bind the pattern's variables to the fact's values. False, and no change, if the two do not match."""
        start = self.mark()
        for role, term in pattern.items():
            if role not in fact or not (self.bind if is_variable(term) else _equal)(term, fact[role]):
                self.backtrack(start)
                return False
        return True

    def mark(self) -> int:
        return len(self._items)

    def backtrack(self, mark: int) -> None:
        """Undo the bindings made since `mark`."""
        while len(self._items) > mark:
            self._items.popitem()


def _equal(one: Any, other: Any) -> bool:
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)
