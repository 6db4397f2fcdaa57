"""What may fill each slot of a verb phrase."""

from __future__ import annotations

from msgspec import Struct

from pybrain.language.lexicon import PEOPLE, PLACES, THINGS, Kind


class Slot(Struct, frozen=True):
    """The kinds of noun that fit, and whether an unknown noun or an unknown proper name does."""

    kinds: frozenset[Kind]
    unknown_nouns: bool = True
    unknown_names: bool = True
    pronouns: tuple[str, ...] = ()
    several: bool = False
    """Whether it takes a list, as in "the key and the lamp"."""


SLOTS = {
    "place": Slot(PLACES),
    "room": Slot(PLACES, unknown_nouns=False, unknown_names=False),
    "region": Slot(frozenset({"place"}), unknown_nouns=False),
    "spot": Slot(PLACES | {"container"}),
    "there": Slot(frozenset(), unknown_nouns=False, unknown_names=False, pronouns=("there",)),
    "item": Slot(THINGS, pronouns=("it", "them"), several=True),
    "belonging": Slot(THINGS, unknown_nouns=False, unknown_names=False, pronouns=("it", "them"), several=True),
    "unknown": Slot(frozenset()),
    "fixture": Slot(frozenset({"fixture", "container"}), unknown_nouns=False, unknown_names=False),
    "person": Slot(PEOPLE, pronouns=("him", "her")),
    "human": Slot(PEOPLE, unknown_nouns=False, pronouns=("him", "her")),
    "object": Slot(PEOPLE | PLACES | THINGS | {"fixture", "abstract"}, pronouns=("it", "them"), several=True),
    "value": Slot(frozenset()),
}

SUBJECT = Slot(PEOPLE | PLACES | THINGS | {"fixture"}, pronouns=("he", "she", "it", "they"), several=True)
