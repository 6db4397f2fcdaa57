"""From the solver's derivations to the proof that a user sees."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from pybrain.reason.clauses import CLAIMS, Derivation
from pybrain.reason.proof import Inference, Proof
from pybrain.reason.terms import value_of
from pybrain.records import Fact


def with_premises(roots: Iterable[Derivation], seen: set[Derivation] | None = None) -> Iterator[Derivation]:
    """The derivations and all that they rest on, each once and after its premises, less those already `seen`."""
    seen = set() if seen is None else seen
    waiting = [(root, False) for root in reversed(list(roots))]
    while waiting:
        derivation, ready = waiting.pop()
        if ready:
            yield derivation
        elif derivation not in seen:
            seen.add(derivation)
            waiting.append((derivation, True))
            waiting += ((premise, False) for premise in reversed(derivation.premises))


def fact_of(derivation: Derivation, name_of: Callable[[str], str]) -> Fact:
    relation, negated, _ = derivation.predicate
    claim = str(value_of(derivation.subject)), name_of(relation), value_of(derivation.object)
    return Fact(*claim, negated=negated, qualifiers=dict(derivation.case) or None)


def proof_of(roots: list[Derivation], name_of: Callable[[str], str]) -> Proof:
    """The solver's own scaffolding is left out: a path becomes its links, a computation its operands' values."""
    inferences: list[Inference] = []
    positions: dict[Derivation, int] = {}
    leaves: dict[tuple[object, ...], int] = {}
    for derivation in with_premises(roots):
        if derivation.predicate.level not in CLAIMS:
            continue
        premises = tuple(_shown(derivation, positions))
        position = len(inferences)
        if not derivation.premises:  # Several goals may each have found the same fact.
            key = derivation.predicate[:2], derivation.subject, derivation.object, derivation.case, derivation.evidence
            position = leaves.setdefault(key, position)
        positions[derivation] = position
        if derivation.method == "transitive":  # A longer path can then cite this one, and not all its links again.
            positions[derivation.premises[0]] = position
        if position == len(inferences):
            plugin = derivation.premises[-1].plugin if derivation.method == "computed" else None
            result = None if derivation.result is None else value_of(derivation.result)
            origin = derivation.method, derivation.evidence, premises, result, plugin, derivation.note
            inferences.append(Inference(fact_of(derivation, name_of), *origin))
    return Proof(tuple(inferences), tuple(dict.fromkeys(positions[root] for root in roots)))


def _shown(derivation: Derivation, positions: dict[Derivation, int]) -> Iterator[int]:
    waiting = list(reversed(derivation.premises))
    while waiting:
        if (premise := waiting.pop()) in positions:
            yield positions[premise]
        else:
            waiting += reversed(premise.premises)
