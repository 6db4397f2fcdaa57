"""Answers about learned concepts: whether a vector is of one, which it is of, and what one amounts to."""

from __future__ import annotations

import os
from typing import Any

from msgspec.structs import replace

from pybrain.core.doubt import Doubt
from pybrain.model.answer import Answer, Truth, Verdict, unsupported
from pybrain.model.wording import counted, listed
from pybrain.reason.answers import cited, conflicting, doubted, supported
from pybrain.reason.geometry.diamond import gap_to_box, membership
from pybrain.reason.geometry.matcher import Fit, Matcher, doubt_if_mixed
from pybrain.reason.geometry.math_engine import Vector
from pybrain.reason.queries import Theory
from pybrain.records import Fact

_MEMBER = Truth.TRUE_CERTAIN, Truth.PLAUSIBLE
_BETWEEN = Doubt(
    "nearest_concept", "It lies in no concept, but is as near to this one as its examples are to each other."
)


def answer(matcher: Matcher, theory: Theory, vector: Vector, name: str) -> Answer:
    """By the concept's own examples, or failing that by those of a concept that the facts put beneath it."""
    catalogue = matcher.catalogue
    doubt = None
    if catalogue.meanings(name) or theory.scope(Fact(name, "IS_A", name)).unknown:
        doubt = catalogue.respelling(name)
        own = doubted(_by_examples(matcher, vector, name := catalogue.concept(name)), doubt)
        if own.truth in _MEMBER:
            return own
    else:
        own = unsupported("no_evidence", f"It fits no learned kind of {name}.", matcher.provenance())
    found, fits = [], matcher.fits(vector, catalogue.tables)
    for concept in dict.fromkeys(fit.concept for fit in fits if matcher.band(fit)[0] in _MEMBER):
        proof = theory.prove(Fact(concept, "IS_A", name))
        if proof.value or proof.verdict is Verdict.CONFLICTING:
            found.append((_by_examples(matcher, vector, concept), proof))
    if not found:
        return own
    member, proof = min(
        found, key=lambda pair: (pair[1].verdict is not Verdict.SUPPORTED, *(bool(x.reason) for x in pair))
    )
    evidence = tuple(sorted((*member.evidence, *proof.evidence), key=lambda one: one.step))
    provenance = {**member.provenance, "proof": proof.provenance["proof"]}
    return doubted(replace(proof if proof.reason else member, evidence=evidence, provenance=provenance), doubt)


def classify(matcher: Matcher, vector: Vector, table: str | os.PathLike[str] | None) -> Answer:
    catalogue, config = matcher.catalogue, matcher.config
    if not (fits := matcher.fits(vector, catalogue.steps_of(table))):
        if not catalogue.concepts:
            return unsupported("no_concepts", "No concept has been learned.", matcher.provenance())
        return unsupported("no_features", "It has no usable value for any feature.", matcher.provenance())
    inside = [fit for fit in fits if fit.ratio <= config.optimist]
    # An example may lie `sceptic` reaches from the centre that covers it, and a row `optimist` more from the example.
    reaches = config.sceptic + config.optimist
    near = [fit for fit in fits if not fit.outside and fit.distance <= reaches * matcher.reach(fit.cover)]
    best, *others = inside or sorted(near, key=lambda fit: fit.distance) or fits
    provenance = matcher.provenance(best)
    if not (inside or near):
        cause = f"its {listed(best.outside)} is out of range" if best.outside else f"the nearest is {best.concept}"
        return unsupported("no_candidates", f"It is far from every concept: {cause}.", provenance)
    rivals = [fit for fit in others if fit.concept != best.concept]
    provenance["alternatives"] = list(dict.fromkeys(fit.concept for fit in rivals))
    if conflict := _conflict(best, others, provenance):
        return conflict
    doubt = matcher.band(best)[1] if inside else _BETWEEN
    if doubt is None and (also := [fit.concept for fit in rivals if fit.ratio <= config.sceptic]):
        doubt = Doubt("several_concepts", f"It also fits {listed(also)}.")
    return supported(best.concept, best.concept, (best.evidence,), provenance, doubt)


def compose(matcher: Matcher, concept: str) -> Answer:
    covers = [(space, cover) for space in matcher.catalogue.spaces for cover in space.covers if cover.name == concept]
    diamonds = [diamond for space, cover in covers for diamond in matcher.compose(space, cover)]
    provenance = {**matcher.provenance(), "concept": concept}
    if not (left := tuple(one for one in diamonds if gap_to_box(one) <= matcher.config.optimist * one.radius)):
        return unsupported("empty_concept", f"The layers leave nothing of {concept}.", provenance)
    evidence = tuple(cover.cite() for _, cover in covers)
    return supported(left, counted(len(left), "diamond"), evidence, provenance)


def _by_examples(matcher: Matcher, vector: Vector, concept: str) -> Answer:
    fits = matcher.fits(vector, (table.step for table in matcher.catalogue.concepts[concept]))
    if (best := next((fit for fit in fits if fit.concept == concept), None)) is None:
        return unsupported("no_features", f"It has no usable value for any feature of {concept}.", matcher.provenance())
    truth, doubt = matcher.band(best)
    if truth is Truth.FALSE and not best.outside and (doubt := doubt_if_mixed(best.cover.record)):
        truth = Truth.PLAUSIBLE
    others = (fit for fit in fits if fit.concept != concept and fit.ratio <= matcher.config.sceptic)
    if truth is Truth.TRUE_CERTAIN and (other := next((one for one in others if one.table != best.table), None)):
        truth, doubt = Truth.PLAUSIBLE, Doubt("several_tables", f"By {other.evidence.source} it is {other.concept}.")
    return membership(truth, doubt, (best.evidence,), matcher.provenance(best))


def _conflict(best: Fit, others: list[Fit], provenance: dict[str, Any]) -> Answer | None:
    """Tables that disagree, or concepts that fit equally well."""
    by_table = {fit.table: fit for fit in reversed([best, *others])}
    if len({fit.concept for fit in by_table.values()}) > 1:
        verdicts = listed(f"{fit.concept} by {fit.evidence.source}" for _, fit in sorted(by_table.items()))
        evidence = cited(fit.evidence for fit in by_table.values())
        return conflicting("several_tables", f"It is {verdicts}. Say which table is meant.", evidence, provenance)
    tied = [
        fit
        for fit in (best, *others)
        if (fit.ratio, fit.diamond.share, fit.distance) == (best.ratio, best.diamond.share, best.distance)
    ]
    if len(names := dict.fromkeys(fit.concept for fit in tied)) > 1:
        evidence = cited(fit.evidence for fit in tied)
        return conflicting("several_concepts", f"It fits these equally well: {listed(names)}.", evidence, provenance)
    return None
