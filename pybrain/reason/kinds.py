"""A kind, a member of it and "the" one share a spelling. The sentences show where a proof takes one for another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from pybrain.core.doubt import Doubt
from pybrain.model.nouns import looks_plural, noun_forms, occurs_after
from pybrain.reason.plurals import OTHER_NUMBER
from pybrain.reason.proof import Inference, Proof
from pybrain.reason.terms import IS_A, relation_key
from pybrain.records import Value

_HAVING = ("HAS", "OWNS")


def mistaken_kind(proof: Proof, joined: Iterable[Value] = (), question: str = "") -> Doubt | None:
    """`joined` are the values by which the question's patterns meet, and `question` is its words, if it had any."""
    inferences = proof.inferences
    told = [(one.fact, text) for one in inferences if (text := _sentence(one))]
    named = ((str(name), text) for fact, text in told for name in (fact.subject, *[fact.object] * fact.negated))
    single = {name for name, text in named if occurs_after("the", name, text)}
    kinds = {one.fact.object for one in inferences if _is_membership(one)}
    for name in sorted(single):
        others = (occurs_after("", form, question) for form in noun_forms(name) if form != name)
        is_general = occurs_after("an?|every|each|any|no", name, question) or any(others)
        if name in kinds or (is_general and not occurs_after("the", name, question)):
            return _doubt(f"What was told of the {name} may not hold of every one.")
    for step in (one for one in inferences if one.method == OTHER_NUMBER):
        before = inferences[step.premises[0]].fact
        name = str(before.object) if before.subject == step.fact.subject else before.subject
        if any(occurs_after("the", name, text) for _, text in told):
            return _doubt(f"What was told of the {name} may not hold of another number of them.")
    some = {
        fact.object
        for fact, text in told
        if relation_key(fact.relation) != IS_A and not fact.negated and _is_indefinite(fact.relation, fact.object, text)
    }
    if not some:
        return None
    met = {*joined, *(name for one in inferences for name in _joins(one, proof))}
    for name in sorted(map(str, some)):
        if name in met or any(occurs_after("the", name, text) for text in (question, *(text for _, text in told))):
            return _doubt(f"It takes each mention of {name} to be of the same one, which was not told.")
    return None


def _sentence(inference: Inference) -> str:
    return inference.evidence[0].text if inference.method in ("direct", "rule") else ""


def _is_membership(inference: Inference) -> bool:
    return relation_key(inference.fact.relation) == IS_A and inference.fact.subject != inference.fact.object


def _is_indefinite(relation: str, name: Value, sentence: str) -> bool:
    """Whoever "likes cats" likes the kind, but whoever "has cats" has some."""
    is_several = relation in _HAVING and looks_plural(str(name)) and str(name).islower()
    return occurs_after("an?", name, sentence) or (is_several and not occurs_after("the", name, sentence))


def _joins(inference: Inference, proof: Proof) -> list[Value]:
    """The terms that several of its premises have, unless its rule names them. Each car is a vehicle, whichever."""
    if len(inference.premises) < 2:
        return []
    facts = (proof.inferences[index].fact for index in inference.premises)
    terms = Counter(term for one in facts if relation_key(one.relation) != IS_A for term in {one.subject, one.object})
    return [term for term, count in terms.items() if count > 1 and not occurs_after("an?", term, _sentence(inference))]


def _doubt(explanation: str) -> Doubt:
    return Doubt("kind_or_individual", explanation)
