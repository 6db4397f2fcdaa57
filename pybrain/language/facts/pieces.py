"""The single words that go into the name of a relation: verbs, adjectives and prepositions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from pybrain.language.facts.nouns import is_adjective, is_content
from pybrain.language.facts.predicates import DIMENSIONS
from pybrain.language.inflection import PARTICIPLES, PASTS, PRESENTS, is_past, looks_plural, singular, third_person
from pybrain.language.lexicon import (
    FUNCTION_WORDS,
    HEDGES,
    LASTING_VERBS,
    NATIONALITIES,
    NATIONALITY_ENDINGS,
    NOT_NOUNS,
    NOUN_ENDINGS,
    PREPOSITIONS,
    REPORTING_VERBS,
    SIDES,
    STATE_WORDS,
    VERBS,
)
from pybrain.language.words import Word, is_label

Tense: TypeAlias = Literal["singular", "plural", "base", "lasting", "modal"]
"""The present of either number; after "does"; the past of a verb whose deed lasts; or after "can" and the like."""

UNKNOWN_VERB = 3
"""The doubt of taking an unknown word for a verb."""


class Piece(NamedTuple):
    """A word that goes into a relation's name."""

    text: str
    doubt: int = 0


def is_quality(word: Word) -> bool:
    if word.text.islower():
        # Standing alone after "is", a word in -ly is no adverb.
        plain = is_content(word) or (word.key.endswith("ly") and word.key.isalpha() and word.key not in FUNCTION_WORDS)
        return word.key in STATE_WORDS or (plain and word.key not in HEDGES and not is_label(word.text))
    return word.key in NATIONALITIES or (len(word.key) > 5 and word.key.endswith(NATIONALITY_ENDINGS))


def is_done(key: str) -> bool:
    return is_past(key) or (key in PARTICIPLES and key not in VERBS) or key == "been"


def verb_piece(word: Word, tense: Tense) -> Piece | None:
    """A verb in the form that names its relation: the third person, or after a modal the base."""
    key = word.key
    if tense == "lasting":
        base = PASTS.get(key)
        return Piece(third_person(base)) if base in LASTING_VERBS and base else None
    base = PRESENTS.get(key) if tense == "singular" else key
    if not word.text.islower() or base in REPORTING_VERBS:
        return None
    if base in VERBS and base and (key != "found" or tense != "plural"):
        return Piece(base if tense == "modal" else third_person(base))
    if not is_content(word) or not key.replace("-", "").isalpha() or key in PASTS or key in NOT_NOUNS:
        return None
    if tense == "singular":
        regular = key.endswith("s") and looks_plural(key) and not singular(key).endswith(NOUN_ENDINGS)
        return Piece(key, UNKNOWN_VERB) if regular else None
    if is_adjective(key) or key.endswith(NOUN_ENDINGS) or looks_plural(key):
        return None
    return Piece(key if tense == "modal" else third_person(key), UNKNOWN_VERB)


def _adjective(word: Word, tense: Tense) -> Piece | None:
    """ "Going to" and the like tell of what is under way, and "said to" of hearsay."""
    if not is_content(word) or not word.text.islower() or word.key.endswith("ing") or looks_plural(word.key):
        return None
    if word.key in SIDES or word.key == "part":
        return None
    return Piece(word.key, 0 if is_adjective(word.key) else 1)


def _participle(word: Word, tense: Tense, verbs: frozenset[str] = VERBS) -> Piece | None:
    base = PARTICIPLES.get(word.key)
    return Piece(base if tense == "modal" else third_person(base)) if base and base in verbs else None


def _noun(word: Word, tense: Tense) -> Piece | None:
    """As in "has access to", and not in "has gone to"."""
    verbal = is_past(word.key) or word.key in PARTICIPLES or word.key.endswith("ing")
    return Piece(word.key) if is_content(word) and word.text.islower() and not verbal else None


def _comparative(word: Word, tense: Tense) -> Piece | None:
    formed = word.key.endswith("er") or word.key == "worse"
    return Piece(word.key) if formed and is_content(word) and word.key != "greater" else None


def _one_of(table: Iterable[str]) -> Callable[[Word, Tense], Piece | None]:
    return lambda word, tense: Piece(word.key.replace("-", "")) if word.key in table else None


PIECES: dict[str, Callable[[Word, Tense], Piece | None]] = {
    "verb": verb_piece,
    "adjective": _adjective,
    "participle": _participle,
    "comparative": _comparative,
    "lasting": partial(_participle, verbs=LASTING_VERBS),
    "made": lambda word, tense: _participle(word, tense, LASTING_VERBS) and Piece(word.key),
    "noun": _noun,
    "dimension": lambda word, tense: Piece(DIMENSIONS[word.key]) if word.key in DIMENSIONS else None,
    "have": _one_of(("has", "have", "with", "without")),
    "preposition": _one_of(PREPOSITIONS),
    "link": _one_of(PREPOSITIONS - {"of"}),
    "particle": _one_of(("out", "up", "off", "down")),
    "side": _one_of(SIDES),
}
