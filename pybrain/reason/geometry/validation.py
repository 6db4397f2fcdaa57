"""Checks that the concepts, the layers and the facts can all hold together."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from pybrain.errors import InputTypeError
from pybrain.model.answer import Evidence
from pybrain.model.wording import listed
from pybrain.reason.answers import cited
from pybrain.reason.facts import Snapshot
from pybrain.reason.geometry import classification
from pybrain.reason.geometry.diamond import overlap
from pybrain.reason.geometry.matcher import Matcher
from pybrain.reason.geometry.space import Cover, FeatureSpace
from pybrain.reason.layers import Layers, checked_stack
from pybrain.reason.queries import Theory
from pybrain.reason.reasoner import Reasoner
from pybrain.records import Fact
from pybrain.vectors import l1_distances


class Problem(Struct, frozen=True):
    """`layers` are the active ones that change the `concepts`."""

    kind: Literal["empty_concept", "overlap"]
    concepts: tuple[str, ...]
    layers: tuple[str, ...]
    explanation: str
    evidence: tuple[Evidence, ...] = ()


class ValidationEngine:
    def __init__(self, reasoner: Reasoner) -> None:
        if not isinstance(reasoner, Reasoner):
            raise InputTypeError(f"a ValidationEngine needs a Reasoner, not {type(reasoner).__name__}")
        self._reasoner = reasoner

    def validate(self, context_stack: Layers = None, *, at: Any = None) -> list[Problem]:
        """The concepts that the layers leave empty, and disjoint ones of which one row could certainly be both."""
        layers, reasoner = checked_stack(context_stack), self._reasoner

        def problems(snapshot: Snapshot) -> list[Problem]:
            return list(_problems(Theory(snapshot, snapshot.stack(layers), reasoner.plugins, reasoner.config)))

        return reasoner.facts.view(problems, at)


def _problems(theory: Theory) -> Iterator[Problem]:
    matcher = Matcher(theory.snapshot.catalogue, theory.layers, theory.config)
    for name in matcher.catalogue.concepts:
        if (layers := _changing(matcher, name)) and classification.compose(matcher, name).value is None:
            yield Problem("empty_concept", (name,), layers, f"Nothing is left of {name} under {listed(layers)}.")
    for space in matcher.catalogue.spaces:
        for one, other in combinations(space.covers, 2):
            proof = theory.prove(Fact(one.name, "IS_A", other.name))
            if proof.value is False and (rows := _meeting(matcher, space, one, other)):
                names = one.name, other.name
                evidence = cited((one.cite(rows[0]), other.cite(rows[1]), *proof.evidence))
                explanation = f"{one.name} and {other.name} are disjoint, but some rows fit both for certain."
                yield Problem("overlap", names, _changing(matcher, *names), explanation, evidence)


def _changing(matcher: Matcher, *concepts: str) -> tuple[str, ...]:
    return tuple(
        layer.name
        for layer in matcher.layers
        if layer.masks
        or any(matcher.catalogue.concept(name) in concepts for name in (*(layer.bounds or ()), *(layer.radii or ())))
    )


def _meeting(matcher: Matcher, space: FeatureSpace, one: Cover, other: Cover) -> tuple[int, int] | None:
    """The rows of two examples whose diamonds overlap within the sceptic's radius."""
    sceptic = matcher.config.sceptic
    ours, theirs = (matcher.compose(space, cover, whole=False) for cover in (one, other))
    common = np.logical_and.reduce([diamond.mask for diamond in theirs])
    radii = np.array([diamond.radius for diamond in theirs])
    for diamond, own in zip(ours, one.record.diamonds, strict=True):
        at_least = l1_distances(other.centres, diamond.centre, diamond.mask & common)
        for index in (at_least <= sceptic * (radii + diamond.radius)).nonzero()[0]:
            if overlap(diamond, theirs[index], sceptic):
                return own.row, other.record.diamonds[index].row
    return None
