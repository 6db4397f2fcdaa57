"""What can be asked: `language` turns English into these. `world` answers a `Query`, and `reason` the others.

Names are as the asker spelled them, without an article. The world matches them to stored names.
"""

from __future__ import annotations

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct

from pybrain.records import Event, Fact, Value


class Lookup(Struct, frozen=True):
    """An attribute's value: `location`, `inventory`, `held_by`, `alive`, or one that an event has set."""

    name: str
    attribute: str


class HasValue(Struct, frozen=True):
    """Yes or no: is the attribute equal to `value`? "Is Bob dead?" asks whether `alive` is False."""

    name: str
    attribute: str
    value: Value


class IsIn(Struct, frozen=True):
    name: str
    place: str


class Holds(Struct, frozen=True):
    name: str
    item: str


class CountHeld(Struct, frozen=True):
    name: str


class WhoIsIn(Struct, frozen=True):
    """Who is in the place, or with `items` what is."""

    place: str
    items: bool = False


class WhereBefore(Struct, frozen=True):
    """Where `name` was just before it last came to `place`."""

    name: str
    place: str


class LastEvent(Struct, frozen=True):
    """A part of the latest event with one of `actions` and the given names; None matches any name.

    `want="happened"` is the yes-or-no form: "Did Ann give the key to Bob?"
    """

    want: Literal["subject", "object", "recipient", "when", "happened"]
    actions: tuple[str, ...]
    subject: str | None = None
    object: str | None = None
    recipient: str | None = None
    verb: tuple[str, ...] = ()
    """The asker's words, where they say more than the action does: the forms of "steal", or "train"."""
    every: bool = False
    """Whether all such events are meant, as in "What has Ann bought?"."""


class Not(Struct, frozen=True):
    """The opposite of a yes-or-no query."""

    query: Query


Query: TypeAlias = Lookup | HasValue | IsIn | Holds | CountHeld | WhoIsIn | WhereBefore | LastEvent | Not


class Claim(Struct, frozen=True):
    """Yes or no: does the fact follow from the facts, the rules and the world's state?

    Its qualifiers say which case the question is about, for every premise too. `given` are facts that the question
    itself states, as in "If Ann is idle for 20 minutes, is she absent?"
    """

    fact: Fact
    given: tuple[Fact, ...] = ()
    universal: bool = False
    """Its subject stands for anything of which the given facts about it hold: "Can all birds fly?"."""


class Select(Struct, frozen=True):
    """The values of the `?variables` in `want` for which all the patterns follow. With none, yes or no."""

    patterns: tuple[Fact, ...]
    want: tuple[str, ...]
    rivals: tuple[tuple[Fact, ...], ...] = ()
    """Other patterns that are as likely to be meant, where the words leave out a preposition."""


class LinkQuery(Struct, frozen=True):
    """The consequence of the intent that `words` tell of, or with `why` the intent behind what they tell of."""

    why: bool
    words: str


class Question(Struct, frozen=True):
    """A query and the moment that it is about: a step, a time, or the last time that some events happened."""

    query: Query | Claim | Select | None
    """None if the words are not understood. `reason` and `explanation` are then those of the unsupported answer."""
    at: int | datetime | tuple[Event, ...] | None = None
    otherwise: Claim | Select | None = None
    """Another reading of the same words, as a question about facts, for where `query` has no answer."""
    ever: bool = False
    """Without a moment, these words may ask whether it was ever so: "Was Ann in the hall?"."""
    link: LinkQuery | None = None
    """A reading as a question about what led to what, for where there is no other answer."""
    reason: Literal["question_not_understood", "unclear_moment"] | None = None
    explanation: str = ""
