"""What a fact has to do with the world of events, which changes while facts do not."""

from __future__ import annotations

from collections.abc import Collection

from pybrain.language import lexicon
from pybrain.language.facts.amounts import read_number
from pybrain.language.facts.relations import MODAL_WORDS
from pybrain.language.facts.words import is_lasting_quality
from pybrain.language.grammar import Grammar
from pybrain.language.inflection import PRESENTS
from pybrain.language.words import first_word
from pybrain.model.validation import is_variable
from pybrain.records import Declaration, Fact

_TIMELESS = ("DISJOINT_WITH", "HAS_VALUE", "PART_OF", "BORN_IN", "EQUALS_VALUE")
_HOLDING = ("has", "holds", "carries")


def is_world_state(fact: Fact, grammar: Grammar) -> bool:
    """Whether it says where somebody is, what they carry or that they live. As a fact, that would hold for ever."""
    verb, *rest = fact.relation.lower().split("_")
    if fact.relation == "IS_IN" or (fact.relation == "IS" and fact.object in ("alive", "dead")):
        return True
    thing = " ".join(rest[:-1]) if rest[-1:] == ["count"] else str(fact.object)
    return verb in _HOLDING and (grammar.kind(thing) in lexicon.THINGS or (verb == "holds" and fact.negated))


def may_change_world(
    fact: Fact, declarations: Collection[Declaration], grammar: Grammar, *, ruled: bool = False
) -> bool:
    """Whether its sentence may have moved somebody, or changed what they hold. Unknown words may have.

    An attribute's value need not count: a question about it is put to the facts as well as to the world. Nor need an
    unknown adjective that is `ruled` by a condition, since nothing is said to have happened.
    """
    relation = fact.relation
    if Declaration(relation, "single_valued") in declarations and not relation.endswith("_COUNT"):
        return False
    first = first_word(relation)
    if relation in _TIMELESS or relation.endswith("_THAN") or first in MODAL_WORDS:
        return False
    if relation == "IS_A":
        return str(fact.object).rpartition(" ")[2] in lexicon.DISPLACED
    if relation == "IS":
        return fact.object in lexicon.DISPLACED if ruled else not is_lasting_quality(str(fact.object).lower())
    if any(one.relation == relation and one.property == "inverse" for one in declarations):
        role = relation.removesuffix("_OF").lower()
        return role in grammar.properties or role in lexicon.DISPLACED or role in ("location", "place")
    verb = PRESENTS.get(first)
    if verb is None:
        return not ("_" in relation and is_lasting_quality(first))
    return verb not in lexicon.STATIVE_VERBS and verb not in lexicon.LASTING_VERBS


def unsettled_by(fact: Fact) -> tuple[str, ...]:
    """The names in a fact, without its variables, amounts and adjectives."""
    terms = (fact.subject,) if fact.relation in ("IS", "IS_A", "DOES") else (fact.subject, fact.object)
    words = (term for term in dict.fromkeys(terms) if isinstance(term, str) and not is_variable(term))
    return tuple(term for term in words if read_number(term.partition(" ")[0]) is None)
