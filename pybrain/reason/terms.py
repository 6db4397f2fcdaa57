"""Names, values, relations and qualifiers in the form in which the engine compares them.

A term is always text, so that a value can stand where a name does, and True stays apart from 1.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import TypeAlias

from pybrain.model.names import keyword
from pybrain.records import Value

Term: TypeAlias = str
Case: TypeAlias = tuple[tuple[str, str], ...]
"""Qualifiers, sorted by name."""

relation_key = lru_cache(4096)(keyword)

IS_A = relation_key("IS_A")
DISJOINT_WITH = relation_key("DISJOINT_WITH")
HAS_VALUE = relation_key("HAS_VALUE")


class _Scalar(str):
    """The text of a number or a bool, which remembers what it was."""

    __slots__ = ("value",)
    value: Value


def term_of(value: Value) -> Term:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        scalar = _Scalar(f" {value}")  # Stored text is trimmed, so none equals this.
    else:
        scalar = _Scalar(int(value) if isinstance(value, float) and value.is_integer() else value)
    scalar.value = value
    return scalar


def value_of(term: Term) -> Value:
    return term.value if type(term) is _Scalar else term


def case_of(qualifiers: Mapping[str, Value] | None) -> Case:
    if not qualifiers:
        return ()
    return tuple(sorted({keyword(name): str(value).casefold() for name, value in qualifiers.items()}.items()))


def joined(one: Case, other: Case) -> Case | None:
    """The case in which both apply, if there is one."""
    if not one or not other:
        return one or other
    both = dict(one)
    return tuple(sorted(both.items())) if all(both.setdefault(name, value) == value for name, value in other) else None


def without(case: Case, names: Case) -> Case:
    fixed = dict(names)
    return tuple(pair for pair in case if pair[0] not in fixed)


def overridden(case: Case, own: Case) -> Case:
    return tuple(sorted({**dict(case), **dict(own)}.items())) if own else case


def left_open(case: Case, context: Case) -> Case | None:
    """The qualifiers that `context` does not settle, or None if it rules the case out."""
    if not case or not context:
        return case
    return None if joined(case, context) is None else without(case, context)
