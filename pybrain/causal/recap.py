"""A game in its own words: by scene, what each player tried and what came of it. Nothing is paraphrased."""

from __future__ import annotations

from msgspec import Struct


class Quote(Struct, frozen=True):
    """The line at position `index`, word for word from the sentence that matters to its end."""

    index: int
    step: int
    speaker: str
    text: str


class Attempt(Struct, frozen=True):
    """What a player set out to do. `roll` reports the dice, and `outcome` is None if none was found."""

    actor: str
    intent: Quote
    roll: Quote | None
    outcome: Quote | None


class RecapScene(Struct, frozen=True):
    """The lines from `first` to `last`. The `opening` is the game master's line that sets the stage."""

    first: int
    last: int
    is_fight: bool
    opening: Quote
    attempts: tuple[Attempt, ...]


class Introduction(Struct, frozen=True):
    """A name, the line that first has it, and how often it is said."""

    name: str
    quote: Quote
    mentions: int


class Recap(Struct, frozen=True):
    """All that was found in one transcript. `unanswered` has the deeds and questions that were passed over."""

    source: str
    scenes: tuple[RecapScene, ...]
    names: tuple[Introduction, ...]
    unanswered: tuple[Quote, ...]
    text: str = ""
    """A selection that fits on two pages."""
