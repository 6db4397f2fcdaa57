"""When two terms are one value, and when they are certainly not."""

from __future__ import annotations

from pybrain.model.numerals import equal, quantity_key, split_quantity
from pybrain.reason.terms import Term, value_of


def same(one: Term, other: Term) -> bool:
    """Equal, or one quantity in two units."""
    return one == other or (split_quantity(one) is not None and identity(one) == identity(other))


def identity(term: Term) -> object:
    """Equal for terms that are the `same`."""
    return quantity_key(term) or term


def differ(one: Term, other: Term, relation: str = "") -> bool:
    """Certainly not the same value. 30 may be short for "30 minutes", and 2.5 for "2.50", so these are neither."""
    return one != other and equal(value_of(one), value_of(other), relation) is False
