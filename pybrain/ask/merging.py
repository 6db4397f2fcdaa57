"""Questions that both the world and the stated facts may answer, such as "Where is the key?"."""

from __future__ import annotations

from itertools import chain
from typing import Any

from msgspec.structs import replace

from pybrain.model.answer import Answer, Evidence, Truth, Verdict
from pybrain.model.names import keyword, loose
from pybrain.model.queries import Claim, HasValue, Lookup, Not, Query, Select
from pybrain.model.validation import is_variable
from pybrain.records import Fact
from pybrain.world.cells import ALIVE, HELD_BY, INVENTORY, LOCATION

_SEEN_AS = {LOCATION: ("IS_IN", "HOLDS"), HELD_BY: ("HOLDS",), INVENTORY: ("HOLDS",), ALIVE: ("IS",)}


def as_facts(lookup: Lookup) -> Select | None:
    """The same question, to facts that state the attribute."""
    name, attribute, value = lookup.name, keyword(lookup.attribute), "?x"
    if attribute == ALIVE or is_variable(name) or not (name.strip() and attribute):
        return None
    built_in = {
        LOCATION: (name, "IS_IN", value),
        INVENTORY: (name, "HOLDS", value),
        keyword(HELD_BY): (value, "HOLDS", name),
    }
    return Select((Fact(*built_in.get(attribute, (name, lookup.attribute.lstrip("?"), value))),), (value,))


def relations_of(query: Query | Claim | Select) -> set[str]:
    """The keys of the relations that a query asks about, or that may bear on one to the world."""
    match query:
        case Claim():
            return {keyword(query.fact.relation)}
        case Select():
            return {keyword(pattern.relation) for pattern in query.patterns}
        case Not():
            return relations_of(query.query)
        case Lookup() | HasValue():
            return set(map(keyword, _SEEN_AS.get(query.attribute, [query.attribute])))
    return set(map(keyword, _SEEN_AS[LOCATION]))


def reconciled(world: Answer, facts: Answer) -> Answer:
    """One answer from the world's, which is not conflicting, and the reasoner's, which has seen the world too."""
    if facts.truth is Truth.UNKNOWN_TIMEOUT:
        return facts
    if facts.verdict is Verdict.UNSUPPORTED:
        known_as_facts = world.reason == "entity_not_found" and facts.reason != "entity_not_found"
        return facts if known_as_facts and facts.provenance.get("method") else world
    proof = facts.provenance["proof"]
    stated = [proof.inferences[index] for index in proof.conclusions if proof.inferences[index].method != "world"]
    if not stated:
        return world
    if world.verdict is Verdict.UNSUPPORTED or (world.value, world.text) == (None, "maybe"):
        return facts
    evidence = _merged(world.evidence, facts.evidence)
    if facts.verdict is Verdict.CONFLICTING:
        return replace(facts, evidence=evidence)
    found = facts.value if isinstance(facts.value, list) else [facts.value]
    if isinstance(world.value, list):
        terms = {term for inference in stated for term in (inference.fact.subject, inference.fact.object)}
        known = set(map(_comparison_key, world.value))
        if not (more := [value for value in found if value in terms and _comparison_key(value) not in known]):
            return world
        values, weaker = [*world.value, *more], world if world.truth is Truth.PLAUSIBLE else facts
        text = ", ".join(map(str, values))
        return replace(weaker, value=values, text=text, evidence=evidence, provenance=facts.provenance)
    if _comparison_key(world.value) in map(_comparison_key, found) or len(stated) < len(proof.conclusions):
        return world
    return _contradiction(world, facts, f"The events say {world.text}, and the facts say {facts.text}.")


def with_counterexample(answer: Answer, witness: Answer) -> Answer:
    """The answer, or a conflict if the `witness` against it is proved or is itself in dispute."""
    if witness.value is not True and witness.verdict is not Verdict.CONFLICTING:
        return answer
    return _contradiction(answer, witness, "A general statement and a known case disagree.")


def with_exception(general: Answer, exception: Answer) -> Answer:
    """The answer about all members of a kind, given whether one is known to be an exception."""
    if general.value is True:
        return with_counterexample(general, exception)
    if general.reason == "no_evidence" and exception.value is True:
        return replace(exception, truth=Truth.PLAUSIBLE if exception.reason else Truth.FALSE, value=False, text="no")
    return general


def _contradiction(one: Answer, other: Answer, explanation: str) -> Answer:
    """A conflicting answer that cites both, with the provenance of the `other`."""
    evidence = _merged(one.evidence, other.evidence)
    return Answer(
        Verdict.CONFLICTING, Truth.UNKNOWN, None, None, evidence, other.provenance, "contradiction", explanation
    )


def _comparison_key(value: Any) -> object:
    return loose(value) if isinstance(value, str) else (value, isinstance(value, bool))


def _merged(*lists: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
    by_step = {evidence.step: evidence for evidence in chain(*lists)}
    return tuple(by_step[step] for step in sorted(by_step))
