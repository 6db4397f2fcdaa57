"""Tells a statement about all of a kind, such as "A cat has claws", from one about some of its members."""

from __future__ import annotations

from msgspec.structs import replace

from pybrain.language import lexicon
from pybrain.language.facts.relations import MODAL_WORDS
from pybrain.language.facts.syntax import (
    Amount,
    Attribute,
    FactClause,
    Members,
    Name,
    NotUnderstoodError,
    Predication,
    Term,
    leaves,
)
from pybrain.language.facts.words import is_adjective, is_lasting_quality
from pybrain.language.inflection import PRESENTS
from pybrain.language.words import first_word


def check_generic(subject: Term, clause: FactClause) -> None:
    """Refuses a subject that may be about some members of a kind, and not about all."""
    while isinstance(subject, Attribute) and subject.name is None:
        subject = subject.owner
    if not isinstance(subject, Members) or subject.quantifier in ("every", "any", "no", "that"):
        return
    # A relative clause is how a general statement is made: "someone who is big eats the dog".
    general = replace(subject, plural=True) if subject.relative else subject
    someone = subject.quantifier == "some" and not subject.relative
    if someone or not all(_is_true_of_kind(general, one) for one in leaves(clause.predicates)):
        raise NotUnderstoodError


def _is_true_of_kind(subject: Members, predicate: Predication) -> bool:
    """Tells "A cat has claws" from "A cat chases Ann", and "Dogs are loyal" from "Dogs are barking"."""
    target = predicate.object
    first = first_word(predicate.relation)
    if predicate.relation == "IS" and isinstance(target, Name):
        word = target.text
        if word in lexicon.DISPLACED or word in lexicon.STATE_WORDS or _is_progressive(word):
            return False
        done = is_adjective(word) and not is_lasting_quality(word)
        return subject.plural or not (done or word in lexicon.PASSING_STATES)
    if subject.plural or predicate.relation == "IS_A" or first in MODAL_WORDS or isinstance(target, Amount):
        return True
    if not isinstance(target, Members):
        return False
    verb = PRESENTS.get(first)
    lasting = verb in lexicon.STATIVE_VERBS or verb in lexicon.HAVING_VERBS or predicate.relation.endswith("_THAN")
    return lasting or target.plural or predicate.relation == "PART_OF"


def _is_progressive(word: str) -> bool:
    stem = word.removesuffix("ing")
    return stem != word and not lexicon.VERBS.isdisjoint((stem, f"{stem}e", stem[:-1]))
