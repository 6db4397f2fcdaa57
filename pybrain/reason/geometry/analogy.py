"""A is to B as C is to what?"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from pybrain.core.doubt import Doubt
from pybrain.model.answer import Answer, unsupported
from pybrain.model.values import checked_name
from pybrain.model.wording import describe_record, listed
from pybrain.reason.answers import cited, conflicting, supported
from pybrain.reason.geometry.math_engine import MathEngine, Vector, checked_vector
from pybrain.reason.geometry.profiles import Profiles
from pybrain.reason.sources import Finding
from pybrain.reason.terms import Term, value_of
from pybrain.vectors import dot, subtract

_MIN_SHARE = 0.75
"""The share of a change that a candidate must show. Lacking the old value, and the new one too, is already 0.5."""


def analogy(profiles: Profiles, given: Sequence[str | Vector]) -> Answer:
    provenance, config = profiles.provenance("analogical"), profiles.config
    names = [profiles.read(checked_name(one, "a name")) if isinstance(one, str) else None for one in given]
    facts = [profiles.facts(name) if name else [] for name in names]
    a, b, c = (
        profiles.vector(own) if name else checked_vector(one, "each of the three", config.dimensions)
        for one, name, own in zip(given, names, facts, strict=True)
    )
    if all(names) and (related := _by_relation(profiles, list(filter(None, names)), provenance)):
        return related
    if bare := [name for name, own in zip(names, facts, strict=True) if name and not own]:
        return unsupported("entity_not_found", f"No fact describes {listed(bare)}.", provenance)
    expected, retriever = MathEngine.translate(c, a, b), profiles.of_subjects()
    inputs = [vector for vector, name in zip((a, b, c), names, strict=True) if name is None]
    candidates = [
        one
        for one in retriever.nearest(expected, config.candidates + len(given))
        if one.name not in names and not any(np.array_equal(retriever[one.name], vector) for vector in inputs)
    ][: config.candidates]
    provenance["candidates"] = candidates
    fitting = [one for one in candidates if retriever.stands_out(one) and _completes(retriever[one.name], a, b, c)]
    if not fitting:
        explanation = "Nothing known differs from the third as the second does from the first."
        return unsupported("no_candidates", explanation, provenance)
    best = fitting[0]
    own = profiles.facts(best.name)
    before = {(relation, one.object) for relation, one in facts[2]}
    changed = [profiles.fact(*pair) for pair in own if (pair[0], pair[1].object) not in before] if names[2] else []
    provenance.update(
        distance=best.distance, similarity=best.similarity, weighed_most=list(map(describe_record, changed))
    )
    grounds = [finding for some in (*facts, own) for _, finding in some]
    explanation = (
        "The facts differ in just the same way." if best.distance == 0 else "It is the nearest, but not exact."
    )
    tied = [one.name for one in fitting if one.distance == best.distance]
    return _answer(tied, grounds, provenance, explanation)


def _completes(found: Vector, a: Vector, b: Vector, c: Vector) -> bool:
    """Being near is not enough: it must have most of what `b` adds to `a`, and most of what `c` does."""
    for start, step in ((c, subtract(b, a)), (b, subtract(c, a))):
        if dot(subtract(found, start), step) <= _MIN_SHARE * dot(step, step):
            return False
    return True


def _by_relation(profiles: Profiles, names: list[Term], provenance: dict[str, Any]) -> Answer | None:
    """Where facts join the first two, the fourth is joined to the third by the same relations."""
    a, b, c = names
    links = [(relation, one, True) for relation, one in profiles.facts(a, b)]
    links += [(relation, one, False) for relation, one in profiles.facts(b, a)]
    found: dict[Term, list[Finding]] = {}
    for relation, link, forwards in links:
        for one in profiles.find(relation, *((c, None) if forwards else (None, c))):
            if (name := one.object if forwards else one.subject) not in names:
                found.setdefault(name, []).extend((link, one))
    if not found:
        return None
    most = max(map(len, found.values()))
    tied = sorted(name for name, grounds in found.items() if len(grounds) == most)
    provenance.update(distance=0, weighed_most=[describe_record(profiles.fact(*link[:2])) for link in links])
    return _answer(tied, (one for name in tied for one in found[name]), provenance, "The same relation joins them.")


def _answer(names: list[Term], grounds: Iterable[Finding], provenance: dict[str, Any], explanation: str) -> Answer:
    evidence = cited(one for finding in grounds for one in finding.evidence)
    if len(names) > 1:
        return conflicting("several_values", f"These fit equally well: {listed(names)}.", evidence, provenance)
    value = value_of(names[0])
    return supported(value, str(value), evidence, provenance, Doubt("analogy", explanation))
