"""What a log holds. One record is one step; a token is a plain `int` or `str`."""

from __future__ import annotations

from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec import Struct

__all__ = [
    "Alias",
    "Concept",
    "Declaration",
    "Diamond",
    "Entry",
    "Erased",
    "Event",
    "Fact",
    "Feature",
    "Layer",
    "Line",
    "Linking",
    "Record",
    "Retraction",
    "Rule",
    "Table",
    "Token",
    "Unread",
    "Usage",
    "Value",
]

Value: TypeAlias = str | int | float | bool | None
Token: TypeAlias = int | str


class _EventHead(Struct, frozen=True, gc=False, repr_omit_defaults=True):
    """The fields of `Event` that may be given by position."""

    subject: str
    action: str
    object: str | None = None


class Event(_EventHead, frozen=True, kw_only=True):
    """Something that happened: `Event("Alice", "gives", "key", recipient="Bob")`.

    The subject `"P"` stands for the subject of the event before. The brain resolves it once, when the
    event is written, and keeps the name in `resolved_subject`. A `time` without a zone is UTC.

    These actions are built in. Any other changes no state, unless a `Domain` defines it.

    - `sets` gives the subject's attribute `object` the `value`, or with None ends it. The attribute may be any but
      `alive`, `held_by` and `inventory`.
    - `moves_to` and `enters` put the subject in the place `object`. After `exits`, its place is unknown.
    - `picks_up` and `holds` give the subject the item `object`, `drops` leaves it where the subject is, and `gives`
      passes it to the `recipient`. `leaves` is `drops` if the object has ever been held, and otherwise `exits`.
    - `dies` and `revives` set the subject's `alive`, and `kills` and `resurrects` set the object's.
    - `is_in`, `is_not_in` and `is_either_in` state where the subject is. The last has its second place in `value`.
    - `SCENE_RESET` clears the pronoun `"P"`.

    Two rules are built in: the dead cannot act, and nobody can drop or give an item that the log puts elsewhere.
    """

    recipient: str | None = None
    value: Value = None
    time: datetime | None = None
    resolved_subject: str | None = None

    @property
    def actor(self) -> str:
        """The subject, with a pronoun resolved."""
        return self.resolved_subject or self.subject


class _FactHead(Struct, frozen=True, gc=False, repr_omit_defaults=True):
    subject: str
    relation: str
    object: Value


class Fact(_FactHead, frozen=True, kw_only=True):
    """A claim, or with `negated` its denial. `qualifiers` say where it applies, such as in which version."""

    negated: bool = False
    qualifiers: dict[str, Value] | None = None


class Rule(Struct, frozen=True):
    """Wherever all the `premises` hold, so does the `conclusion`. A term that starts with `?` is a variable."""

    premises: tuple[Fact, ...]
    conclusion: Fact


Property: TypeAlias = Literal["transitive", "symmetric", "asymmetric", "inverse", "inherited", "single_valued"]


class Declaration(Struct, frozen=True, repr_omit_defaults=True):
    """A property of a relation: "transitive", "symmetric", "asymmetric", "inverse", "inherited" or "single_valued".

    `other` is the relation that it is the inverse of. An inherited relation passes from a kind to whatever `IS_A` it.
    `IS_A` is always transitive, `DISJOINT_WITH` symmetric, and `HAS_VALUE` single-valued.
    """

    relation: str
    property: Property
    other: str | None = None


class _LineHead(Struct, frozen=True, repr_omit_defaults=True):
    speaker: str
    text: str


class Line(_LineHead, frozen=True, kw_only=True):
    """What one speaker said."""

    time: datetime | None = None


class Linking(Struct, frozen=True, repr_omit_defaults=True):
    """From its own step on, the lines of its source are linked with these options of `extract_links`.

    With `derive`, what a player declares and the game master lets happen is also written as a plausible event.
    """

    options: dict[str, Any] | None = None
    derive: bool = False


class Feature(Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True):
    """A column that was learned from: numbers from `low` to `high`, or else one of the `categories`."""

    name: str
    low: float = 0.0
    high: float = 0.0
    categories: tuple[str, ...] = ()


class Table(Struct, frozen=True, repr_omit_defaults=True):
    """The features of a learned table, which take the dimensions from `start` on, and its other columns."""

    features: tuple[Feature, ...]
    start: int = 0
    label: str | None = None
    ignored: tuple[str, ...] = ()


class Diamond(Struct, frozen=True, gc=False):
    """The region around one example. `centre` has an int8 for each of its table's dimensions."""

    centre: bytes
    radius: float
    row: int
    """The example's line, or its position from 1."""
    share: float = 1.0
    """Of the examples that are equal to this one, the share that has its label."""


class Concept(Struct, frozen=True):
    """What was learned of one label of the `Table` that is its parent: diamonds that cover its examples.

    `reach` is how far its members may lie from one another, and the radius of a diamond with no other concept near.
    `strays` is how many of its examples are nearer to one of another concept than to any of its own.
    """

    name: str
    diamonds: tuple[Diamond, ...]
    reach: float
    examples: int
    strays: int = 0


class Layer(Struct, frozen=True, repr_omit_defaults=True):
    """A named supposition, as the log holds it. `pybrain.reason.TheoryLayer` describes the fields."""

    name: str
    adds: tuple[Fact, ...] = ()
    hides: tuple[Fact, ...] = ()
    bounds: dict[str, dict[str, tuple[float | None, float | None]]] | None = None
    radii: dict[str, float] | None = None
    masks: tuple[str, ...] = ()
    priority: float | None = None


class Usage(Struct, frozen=True, repr_omit_defaults=True):
    """One use of a name, or else the `priority`, from 0 to 1, that it has from now on."""

    name: str
    priority: float | None = None


class Unread(Struct, frozen=True, repr_omit_defaults=True):
    """A sentence that was not understood. `mentions` are the names that its pronouns may stand for."""

    text: str
    mentions: tuple[str, ...] = ()


class Retraction(Struct, frozen=True, repr_omit_defaults=True):
    """Withdraws the steps in the inclusive `ranges`, from its own step on.

    With `restart`, its source begins anew after it: a changed file has been read again.
    """

    ranges: tuple[tuple[int, int], ...]
    restart: bool = False


class Alias(Struct, frozen=True):
    """From its own step on, `name` is read as `canonical`."""

    name: str
    canonical: str


class Erased(Struct, frozen=True):
    """What `forget` leaves of a record: its step, and nothing else."""


Learned: TypeAlias = Table | Concept | Layer | Usage
Record: TypeAlias = (
    Token | Event | Fact | Rule | Declaration | Line | Linking | Learned | Unread | Retraction | Alias | Erased
)


class Kind(NamedTuple):
    """How a log treats one kind of record."""

    type: Any
    """None for a token, which is a plain value."""
    made_by: str | None = None
    """The method of `Brain` that writes it, if it cannot be appended or read from a file."""
    searchable: bool = False
    needs: tuple[str, ...] = ()
    """The columns that it must have, beside its type's fields that have no default."""


KINDS = {
    "token": Kind(None, searchable=True, needs=("token",)),
    "event": Kind(Event, searchable=True),
    "fact": Kind(Fact, searchable=True),
    "rule": Kind(Rule, searchable=True),
    "declaration": Kind(Declaration, searchable=True),
    "line": Kind(Line, searchable=True),
    "linking": Kind(Linking, "link"),
    "unread": Kind(Unread, searchable=True),
    "retraction": Kind(Retraction, "retract"),
    "alias": Kind(Alias, "alias", searchable=True),
    "erased": Kind(Erased, "forget"),
    "table": Kind(Table, "concepts.learn"),
    "concept": Kind(Concept, "concepts.learn", needs=("parent",)),
    "layer": Kind(Layer, "concepts.save_layer"),
    "usage": Kind(Usage, "concepts.record_usage"),
}
"""By the name that the log stores. A kind's place here is its bit in the file, so a new one goes last."""

LEARNED = tuple(name for name, kind in KINDS.items() if kind.type in Learned.__args__)

Timing: TypeAlias = Literal["local", "unknown", "tied", "repeated"]
"""Why a time may mislead: it had no zone, and was taken as UTC; it was left blank, in a source that has times; another
record of its subject has the same time, and the file does not show which came first; its hour came twice that night."""


class Entry(Struct, frozen=True, kw_only=True, repr_omit_defaults=True):
    """A record with what is known of its origin. `step` is 0 until it has been written."""

    step: int = 0
    record: Record
    source: str | None = None
    line: int | None = None
    text: str | None = None
    """The words that the record was read from, where they say more than the record does."""
    span: tuple[int, int] | None = None
    """The part of `text` that holds the record, as a half-open range of characters."""
    time: datetime | None = None
    plausible: bool = False
    model: str | None = None
    """The language model that proposed the record."""
    parent: int | None = None
    """The step that this one was derived from. Retracting or erasing that step takes this one too."""
    unsettles: tuple[str, ...] = ()
    """Names that its sentence may have moved, or changed the belongings of, in a way that no event records."""
    antecedents: tuple[int, ...] = ()
    """Steps in other sources from which its pronouns took their names."""
    timing: Timing | None = None
    """Why its time may mislead: "local" (it had no zone), "unknown" (it was blank), "tied" or "repeated" (its hour)."""
