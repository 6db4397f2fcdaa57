"""What can be said of a subject, and how the relation is named after its verbs, adjectives and prepositions."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from pybrain.language import lexicon
from pybrain.language.facts.words import is_adjective, is_content
from pybrain.language.inflection import PARTICIPLES, PASTS, PRESENTS, is_past, third_person
from pybrain.language.words import Word
from pybrain.model.nouns import looks_plural, singular


class RelationForm(Struct, frozen=True):
    """`relation` and `role` name the slots that they are made of. The last other slot is the object."""

    relation: str
    inverted: bool = False
    role: str = ""
    cost: int = 0


VALUE = "HAS_VALUE"
"""The relation of a plain "is" before a value. What it comes to depends on the subject."""

COMPLEMENTS: dict[str, RelationForm] = {
    "{kind}": RelationForm("IS_A"),
    "(a kind of|a type of|a sort of|a species of|an instance of) {singular}": RelationForm("IS_A"),
    "(a kind of|a type of|kinds of|types of) {plural}": RelationForm("IS_A"),
    "{quality}": RelationForm("IS"),
    "{value}": RelationForm(VALUE),
    "(set to|exactly) {value}": RelationForm(VALUE),
    "{bound}": RelationForm(VALUE),
    "{measure} {dimension}": RelationForm("{dimension}"),
    "a|an|the {role} of {objects}": RelationForm("{role}_OF", role="{role}"),
    "{roles} of {objects}": RelationForm("{roles}_OF", role="{roles}"),
    "{owner} 's {role}": RelationForm("{role}_OF", role="{role}"),
    "[a] part of {objects}": RelationForm("PART_OF"),
    "[located|situated] [to the|on the] {side} of {objects}": RelationForm("{side}_OF"),
    "{comparative} than {compared}": RelationForm("{comparative}_THAN"),
    "more {adjective} than {compared}": RelationForm("MORE_{adjective}_THAN"),
    "less {adjective} than {compared}": RelationForm("MORE_{adjective}_THAN", inverted=True),
    "{participle} by {objects}": RelationForm("{participle}", inverted=True),
    "{adjective} {preposition} {objects}": RelationForm("{adjective}_{preposition}", cost=1),
    "in|inside|at {places}": RelationForm("IS_IN"),
    "located in {places}": RelationForm("LOCATED_IN"),
    "above|over {places}": RelationForm("ABOVE"),
    "below|under|beneath|underneath {places}": RelationForm("BELOW"),
    "(next to|beside) {places}": RelationForm("NEXT_TO"),
    "in front of {places}": RelationForm("IN_FRONT_OF"),
    "behind {places}": RelationForm("BEHIND"),
    "near {places}": RelationForm("NEAR"),
    "on {places}": RelationForm("ON"),
    "from {places}": RelationForm("FROM"),
    "holding|carrying {objects}": RelationForm("HOLDS"),
}
"""What may follow "is"."""

LASTING_COMPLEMENTS: dict[str, RelationForm] = {
    "born in|on {objects}": RelationForm("BORN_IN"),
    "{lasting} by {objects}": RelationForm("{lasting}", inverted=True),
    "{made} in {objects}": RelationForm("{made}_IN"),
}
"""What may follow "was", and is still so."""

ACTIONS: dict[str, RelationForm] = {
    "{verb} {objects}": RelationForm("{verb}"),
    "{verb} {link} {objects}": RelationForm("{verb}_{link}"),
    "{verb} {particle} {link} {objects}": RelationForm("{verb}_{particle}_{link}"),
    "consist|consists of {objects}": RelationForm("CONSISTS_OF"),
    "{verb} {noun} {link} {objects}": RelationForm("{verb}_{noun}_{link}", cost=1),
    "{have} a|an {role} of {measure}": RelationForm("{role}"),
    "lie|lies|stand|stands [to the] {side} of {objects}": RelationForm("{side}_OF"),
    "{intransitive}": RelationForm("DOES"),
}
"""Phrases with any other verb."""

MODALS = {
    "(can|is able to|are able to)": ("CAN", False),
    "(can not|can never|is not able to|are not able to|is unable to|are unable to)": ("CAN", True),
    "(must|has to|have to|needs to|need to|is required to|are required to)": ("MUST", False),
    "(does not have to|do not have to|need not|is not required to|are not required to)": ("MUST", True),
    "must not|never": ("MUST_NOT", False),
    "is|are allowed|permitted to": ("ALLOWED_TO", False),
    "is|are not allowed|permitted to": ("ALLOWED_TO", True),
}
"""What may come before a verb: the start of its relation, and whether that is negated."""
MODAL_WORDS = ("can", "must", "allowed")
"""The first words of those relations."""

BOUNDS = {
    "(more than|greater than|over|above)": ("GREATER_THAN", False),
    "(less than|fewer than|under|below)": ("LESS_THAN", False),
    "(at least|no less than|no fewer than|greater than or equal to)": ("LESS_THAN", True),
    "(at most|no more than|no longer than|less than or equal to)": ("GREATER_THAN", True),
    "equal to": ("EQUALS_VALUE", False),
}
TRAILING_BOUNDS = {
    "or more|greater|longer|higher|above|over": ("LESS_THAN", True),
    "or less|fewer|shorter|lower|below|under": ("GREATER_THAN", True),
}
COMPARISONS = ("GREATER_THAN", "LESS_THAN", "EQUALS_VALUE")
COMPARING_VERBS = {"EXCEEDS": "GREATER_THAN", "EQUALS": "EQUALS_VALUE"}

DIMENSIONS = {"old": "age", "tall": "height", "high": "height", "long": "length", "wide": "width", "deep": "depth"}
"""The attribute that "3 metres tall" gives."""

MEASURING_VERBS = {"WEIGHS": "WEIGHT", "COSTS": "PRICE"}

COMPARATIVES = {
    "older": ("AGE", "GREATER_THAN"),
    "younger": ("AGE", "LESS_THAN"),
    "taller": ("HEIGHT", "GREATER_THAN"),
    "longer": ("LENGTH", "GREATER_THAN"),
    "shorter": ("LENGTH", "LESS_THAN"),
    "wider": ("WIDTH", "GREATER_THAN"),
    "deeper": ("DEPTH", "GREATER_THAN"),
    "heavier": ("WEIGHT", "GREATER_THAN"),
    "lighter": ("WEIGHT", "LESS_THAN"),
    "bigger": ("SIZE", "GREATER_THAN"),
    "larger": ("SIZE", "GREATER_THAN"),
    "smaller": ("SIZE", "LESS_THAN"),
    "faster": ("SPEED", "GREATER_THAN"),
    "slower": ("SPEED", "LESS_THAN"),
    "cheaper": ("PRICE", "LESS_THAN"),
    "higher": ("HEIGHT", "GREATER_THAN"),
    "lower": ("HEIGHT", "LESS_THAN"),
}
"""The attribute that each compares with an amount, and how."""

SYNONYMS = {f"{fit}_{word}": "FITS_IN" for fit in ("FITS", "CAN_FIT") for word in ("IN", "INSIDE", "INTO", "WITHIN")}


VerbContext: TypeAlias = Literal["singular", "plural", "base", "lasting", "modal"]
"""Where a verb stands: in the present of either number, after "does", in a past that stays true, or after a modal."""

UNKNOWN_VERB = 3
"""The cost of taking an unknown word for a verb."""


class RelationWord(NamedTuple):
    """A word that goes into a relation's name."""

    text: str
    cost: int = 0


def as_verb(word: Word, context: VerbContext) -> RelationWord | None:
    """A verb in the form that names its relation: the third person, or after a modal the base."""
    key = word.key
    if context == "lasting":
        base = PASTS.get(key)
        return RelationWord(third_person(base)) if base and base in lexicon.LASTING_VERBS else None
    base = PRESENTS.get(key) if context == "singular" else key
    if not word.text.islower() or base in lexicon.REPORTING_VERBS:
        return None
    if base and base in lexicon.VERBS and (key != "found" or context != "plural"):
        return RelationWord(base if context == "modal" else third_person(base))
    if not is_content(word) or not key.replace("-", "").isalpha() or key in PASTS or key in lexicon.NOT_NOUNS:
        return None
    if context == "singular":
        regular = key.endswith("s") and looks_plural(key) and not singular(key).endswith(lexicon.NOUN_ENDINGS)
        return RelationWord(key, UNKNOWN_VERB) if regular else None
    if is_adjective(key) or key.endswith(lexicon.NOUN_ENDINGS) or looks_plural(key):
        return None
    return RelationWord(key if context == "modal" else third_person(key), UNKNOWN_VERB)


def _adjective(word: Word, context: VerbContext) -> RelationWord | None:
    """No word in -ing counts, since "going to" and the like tell of what is under way."""
    if not is_content(word) or not word.text.islower() or word.key.endswith("ing") or looks_plural(word.key):
        return None
    if word.key in lexicon.SIDES or word.key == "part":
        return None
    return RelationWord(word.key, 0 if is_adjective(word.key) else 1)


def _participle(word: Word, context: VerbContext, verbs: frozenset[str] = lexicon.VERBS) -> RelationWord | None:
    base = PARTICIPLES.get(word.key)
    return RelationWord(base if context == "modal" else third_person(base)) if base and base in verbs else None


def _noun(word: Word, context: VerbContext) -> RelationWord | None:
    """As in "has access to", and not in "has gone to"."""
    verbal = is_past(word.key) or word.key in PARTICIPLES or word.key.endswith("ing")
    return RelationWord(word.key) if is_content(word) and word.text.islower() and not verbal else None


def _comparative(word: Word, context: VerbContext) -> RelationWord | None:
    formed = word.key.endswith("er") or word.key == "worse"
    return RelationWord(word.key) if formed and is_content(word) and word.key != "greater" else None


def _one_of(table: Iterable[str]) -> Callable[[Word, VerbContext], RelationWord | None]:
    return lambda word, context: RelationWord(word.key.replace("-", "")) if word.key in table else None


RELATION_WORDS: dict[str, Callable[[Word, VerbContext], RelationWord | None]] = {
    "verb": as_verb,
    "adjective": _adjective,
    "participle": _participle,
    "comparative": _comparative,
    "lasting": partial(_participle, verbs=lexicon.LASTING_VERBS),
    "made": lambda word, context: _participle(word, context, lexicon.LASTING_VERBS) and RelationWord(word.key),
    "noun": _noun,
    "dimension": lambda word, context: RelationWord(DIMENSIONS[word.key]) if word.key in DIMENSIONS else None,
    "have": _one_of(("has", "have", "with", "without")),
    "preposition": _one_of(lexicon.PREPOSITIONS),
    "link": _one_of(lexicon.PREPOSITIONS - {"of"}),
    "particle": _one_of(("out", "up", "off", "down")),
    "side": _one_of(lexicon.SIDES),
}
