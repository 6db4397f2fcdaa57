"""The parts that a parse is made of.

The `cost` of a part counts the guesses in it, such as that an unknown word is a verb.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, Literal, TypeAlias, TypeVar

from msgspec import Struct

from pybrain.model.nouns import singular
from pybrain.model.numerals import as_written

Part = TypeVar("Part", covariant=True)
Qualifiers: TypeAlias = tuple[tuple[str, str], ...]
Quantifier: TypeAlias = Literal["", "a", "some", "any", "every", "no", "that"]
"""It is empty for a bare plural, and `some` for "someone" and "something"."""


class NotUnderstoodError(Exception):
    """A parse has no meaning that facts and rules can hold, or the words have too many parses."""


class Name(Struct, frozen=True):
    text: str
    plural: bool = False
    definite: bool = False
    quoted: bool = False
    cost: int = 0


class Amount(Struct, frozen=True):
    """A number, with a `unit` or with the noun that it has `counted`."""

    number: int | float
    written: str
    unit: str = ""
    counted: str = ""

    @property
    def value(self) -> int | float | str:
        if len(self.unit) == 1 and self.written.endswith(self.unit):
            return self.written  # Flat 4B is not four bytes, nor are the 1990s seconds.
        words = self.unit or self.counted
        return f"{self.number} {words}" if words else as_written(self.written, self.number)

    @property
    def counted_kind(self) -> str:
        return self.counted if self.number == 1 else singular(self.counted)


class Variable(Struct, frozen=True):
    name: str


class Pronoun(Struct, frozen=True):
    key: str


class Members(Struct, frozen=True):
    """Members of a kind: "a cat", "red things", "everyone who holds the key". `noun` is in the singular."""

    quantifier: Quantifier
    noun: str
    modifiers: tuple[str, ...] = ()
    plural: bool = False
    condition: Predications | None = None
    relative: bool = False
    """Whether the condition is a clause with "who" or "that", and not a mere description such as "with a hat"."""
    cost: int = 0
    written: str = ""
    """The modifiers and the noun as they were written, since "pandas" may be a name and no plural."""

    @property
    def kind(self) -> str:
        return " ".join((*self.modifiers, self.noun))


class Attribute(Struct, frozen=True):
    """As in "its timeout". "The box of chocolates" has the same form, so the words may also be a `name`."""

    noun: str
    owner: Term
    name: Name | None = None


class Bound(Struct, frozen=True):
    """As in "more than 5". "At least 5" is a negated `LESS_THAN`; "older than 5" has the `measure` AGE."""

    relation: str
    limit: Term
    negated: bool = False
    measure: str = ""


Term: TypeAlias = Name | Amount | Variable | Pronoun | Members | Attribute | Bound


class Series(Struct, Generic[Part], frozen=True):
    """Parts that all hold, or with `either` of which one does."""

    parts: tuple[Part, ...]
    either: bool = False


class Predication(Struct, frozen=True):
    """What is said of a subject. With `inverted`, as in a passive, the object is the fact's subject.

    The `role` of "is the parent of" is PARENT.
    """

    relation: str
    object: Term
    negated: bool = False
    inverted: bool = False
    role: str = ""
    qualifiers: Qualifiers = ()
    cost: int = 0


Predications: TypeAlias = "Predication | Series[Predications]"


class FactClause(Struct, frozen=True):
    """`start` and `end` count words."""

    subjects: Series[Term]
    predicates: Predications
    start: int = 0
    end: int = 0

    @property
    def has_choice(self) -> bool:
        return self.subjects.either or _has_choice(self.predicates)


def leaves(predicates: Predications) -> list[Predication]:
    if isinstance(predicates, Predication):
        return [predicates]
    return [leaf for part in predicates.parts for leaf in leaves(part)]


def each(predicates: Predications, change: Callable[[Predication], Predication]) -> Predications:
    if isinstance(predicates, Predication):
        return change(predicates)
    return Series(tuple(each(part, change) for part in predicates.parts), predicates.either)


def can_be_denied(predicates: Predications) -> bool:
    if isinstance(predicates, Predication):
        return not predicates.negated
    return (predicates.either or len(predicates.parts) == 1) and all(map(can_be_denied, predicates.parts))


def _has_choice(predicates: Predications) -> bool:
    return isinstance(predicates, Series) and (predicates.either or any(map(_has_choice, predicates.parts)))


def head_noun(term: Term) -> str:
    noun = term.noun if isinstance(term, Attribute) else term.text if isinstance(term, Name) else ""
    return noun.rpartition(" ")[2]
