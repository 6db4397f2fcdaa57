"""What might lie behind an observation, ranked by how well it fits and by its priority."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from pybrain.core.doubt import Doubt
from pybrain.errors import InputError
from pybrain.model.answer import Answer, Evidence, Truth, Verdict, unsupported
from pybrain.model.validation import is_variable
from pybrain.model.wording import describe_record
from pybrain.reason.answers import cited, supported
from pybrain.reason.geometry.math_engine import MathEngine, checked_vector
from pybrain.reason.geometry.profiles import Profiles
from pybrain.reason.geometry.retriever import Candidate, Retriever
from pybrain.reason.geometry.symbols import symbols
from pybrain.reason.proof import Proof
from pybrain.reason.terms import Term, relation_key, term_of, value_of
from pybrain.reason.usage import usage_at
from pybrain.records import Fact, Value

_UNKNOWN = "?hypothesis"


class Hypothesis(Struct, frozen=True):
    """`score` weighs `fit` and `priority`, all from 0 to 1. The `facts` confirm it, by the records in `evidence`."""

    name: Value
    score: float
    fit: float
    priority: float
    distance: int
    similarity: float
    facts: tuple[Fact, ...]
    evidence: tuple[Evidence, ...]


def from_vector(profiles: Profiles, observation: object, relation: str) -> Answer:
    """The observation is a profile, perhaps a damaged one. Taking a relation off it exposes the objects."""
    config, key = profiles.config, relation_key(relation)
    observed = checked_vector(observation, "the observation", config.dimensions)
    retriever, objects = profiles.of_objects(key)
    probe = profiles.permuter.unbind(observed, key)
    candidates = retriever.nearest(probe, config.candidates)
    standing = list(filter(retriever.stands_out, candidates))
    # Raw distances differ by a few percent, and any priority would swamp them. So the best fits 1 and the worst 0,
    # where the worst is an unrelated symbol if all the candidates are real.
    distances = [one.distance for one in candidates]
    if len(standing) == len(candidates):
        distances.append(MathEngine.distance_masked_l1(probe, symbols([""], config.dimensions, config.seed)[0]))
    nearest, farthest = min(distances), max(distances)
    hypotheses = []
    for one in standing:
        stated = {found.subject: found for found in reversed(profiles.find(key, None, objects[one.name]))}
        (closest,) = profiles.of_subjects(sorted(stated)).nearest(observed, 1)
        finding, fit = stated[closest.name], (farthest - one.distance) / (farthest - nearest or 1)
        hypotheses.append(
            _hypothesis(profiles, objects[one.name], one, fit, [profiles.fact(key, finding)], finding.evidence)
        )
    return _answer(profiles, hypotheses, {"candidates": candidates})


def from_names(profiles: Profiles, observations: Sequence[str], relation: str, *, inverse: bool) -> Answer:
    """The facts are at hand, so nothing is left to chance: the fit is the share of the observations explained."""
    config = profiles.config
    facts: dict[Term, dict[str, Fact]] = {}
    evidence: dict[Term, list[Evidence]] = {}
    names = list(dict.fromkeys(map(profiles.read, observations)))
    for name in names:
        if is_variable(name):
            raise InputError(f"an observation cannot be a variable ({name})")
        pattern = Fact(_UNKNOWN, relation, name) if inverse else Fact(name, relation, _UNKNOWN)
        found = profiles.theory.prove(pattern)
        if found.verdict is Verdict.CONFLICTING or found.truth is Truth.UNKNOWN_TIMEOUT:
            return found
        proof = found.provenance.get("proof") or Proof((), ())
        for index in proof.conclusions:
            fact = proof.inferences[index].fact
            facts.setdefault(cause := term_of(fact.subject if inverse else fact.object), {})[name] = fact
            evidence.setdefault(cause, []).extend(_evidence_of(proof, index))
    causes = {str(cause): cause for cause in sorted(facts)}
    retriever = Retriever(causes.keys(), config)
    probe = MathEngine.bundle(
        (retriever[name] for name, cause in causes.items() for _ in facts[cause]), config.dimensions
    )
    hypotheses = [
        _hypothesis(profiles, cause, one, len(facts[cause]) / len(names), list(facts[cause].values()), evidence[cause])
        for one in retriever.nearest(probe, len(causes))
        for cause in [causes[one.name]]
    ]
    explained = {name for own in facts.values() for name in own}
    return _answer(profiles, hypotheses, {"unexplained": [name for name in names if name not in explained]})


def _hypothesis(
    profiles: Profiles, name: Term, found: Candidate, fit: float, facts: list[Fact], evidence: Sequence[Evidence]
) -> Hypothesis:
    priority, weight = usage_at(profiles.theory.snapshot, name).priority, profiles.config.priority_weight
    score = (1 - weight) * fit + weight * priority
    return Hypothesis(
        value_of(name), score, fit, priority, found.distance, found.similarity, (*facts,), cited(evidence)
    )


def _answer(profiles: Profiles, hypotheses: list[Hypothesis], details: dict[str, Any]) -> Answer:
    hypotheses.sort(key=lambda one: (-one.score, str(one.name)))
    provenance = {**profiles.provenance("abductive"), **details, "hypotheses": hypotheses[: profiles.config.candidates]}
    if not hypotheses:
        return unsupported("no_candidates", "Nothing known accounts for the observation.", provenance)
    best, *others = hypotheses
    provenance.update(distance=best.distance, weighed_most=list(map(describe_record, best.facts)))
    if tied := [one for one in others if one.score == best.score]:
        explanation = f"It is one of {len(tied) + 1:,} explanations that rank equally."
    elif others:
        explanation = f"It is the best of {len(hypotheses):,} explanations."
    else:
        explanation = "No other explanation is known."
    return supported(best.name, str(best.name), best.evidence, provenance, Doubt("hypothesis", explanation))


def _evidence_of(proof: Proof, index: int) -> Iterator[Evidence]:
    reached, seen = [index], {index}
    for position in reached:
        yield from proof.inferences[position].evidence
        reached += (fresh := set(proof.inferences[position].premises) - seen)
        seen |= fresh
