"""What a fact has to do with the world of events, which changes while facts do not."""

from __future__ import annotations

from collections.abc import Collection

from pybrain.language import lexicon
from pybrain.language.facts.amounts import read_number
from pybrain.language.facts.nouns import is_adjective
from pybrain.language.facts.syntax import Amount, Members, Name, Predication
from pybrain.language.grammar import Grammar
from pybrain.language.inflection import PRESENTS
from pybrain.records import Declaration, Fact

_MODALS = ("can", "must", "allowed")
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
    first = relation.partition("_")[0].lower()
    if relation in _TIMELESS or relation.endswith("_THAN") or first in _MODALS:
        return False
    if relation == "IS_A":
        return str(fact.object).rpartition(" ")[2] in lexicon.DISPLACED
    if relation == "IS":
        return fact.object in lexicon.DISPLACED if ruled else not _is_lasting_quality(str(fact.object).lower())
    if any(one.relation == relation and one.property == "inverse" for one in declarations):
        role = relation.removesuffix("_OF").lower()
        return role in grammar.properties or role in lexicon.DISPLACED or role in ("location", "place")
    verb = PRESENTS.get(first)
    if verb is None:
        return not ("_" in relation and _is_lasting_quality(first))
    return verb not in lexicon.STATIVE_VERBS and verb not in lexicon.LASTING_VERBS


def unsettled_by(fact: Fact) -> tuple[str, ...]:
    """The names in a fact, without its variables, amounts and adjectives."""
    terms = (fact.subject,) if fact.relation in ("IS", "IS_A", "DOES") else (fact.subject, fact.object)
    words = (term for term in dict.fromkeys(terms) if isinstance(term, str) and not term.startswith("?"))
    return tuple(term for term in words if read_number(term.partition(" ")[0]) is None)


def _is_lasting_quality(word: str) -> bool:
    known = word in lexicon.ADJECTIVES or word in lexicon.NATIONALITIES
    formed = word.endswith((*lexicon.ADJECTIVE_ENDINGS, *lexicon.NATIONALITY_ENDINGS))
    return (known or formed) and word not in lexicon.DISPLACED


def is_true_of_kind(subject: Members, predicate: Predication) -> bool:
    """Tells "A cat has claws" from "A cat chases Ann", and "Dogs are loyal" from "Dogs are barking"."""
    target = predicate.object
    first = predicate.relation.partition("_")[0].lower()
    if predicate.relation == "IS" and isinstance(target, Name):
        word = target.text
        if word in lexicon.DISPLACED or word in lexicon.STATE_WORDS or _is_under_way(word):
            return False
        done = is_adjective(word) and not _is_lasting_quality(word)
        return subject.plural or not (done or word in lexicon.PASSING_STATES)
    if subject.plural or predicate.relation == "IS_A" or first in _MODALS or isinstance(target, Amount):
        return True
    if not isinstance(target, Members):
        return False
    verb = PRESENTS.get(first)
    lasting = verb in lexicon.STATIVE_VERBS or verb in lexicon.HAVING_VERBS or predicate.relation.endswith("_THAN")
    return lasting or target.plural or predicate.relation == "PART_OF"


def _is_under_way(word: str) -> bool:
    stem = word.removesuffix("ing")
    return stem != word and not lexicon.VERBS.isdisjoint((stem, f"{stem}e", stem[:-1]))
