"""Comparing what may be versions, by which 3.10 comes after 3.9, or decimals, by which it comes before."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from pybrain.model.numerals import numeral_kind, version_order
from pybrain.model.validation import is_variable
from pybrain.reason.clauses import Premise
from pybrain.reason.plugins import UNSURE, Outcome
from pybrain.reason.terms import HAS_VALUE, Case, overridden, relation_key, value_of
from pybrain.records import Value

_SENSE = " sense"
"""A qualifier that no user can write. It is part of a goal, so a price and a version never share a table."""
_EQUALS = relation_key("EQUALS_VALUE")
_ORDERS = {relation_key("LESS_THAN"): -1, _EQUALS: 0, relation_key("GREATER_THAN"): 1}
_SUMS = tuple(map(relation_key, ("PLUS", "MINUS", "TIMES", "DIVIDED_BY")))


def with_number_senses(premises: Sequence[Premise], name_of: Callable[[str], str]) -> tuple[Premise, ...]:
    """Each computation is told what the names of its operands, or of the relations that give them, say they are."""

    def told(premise: Premise) -> Premise:
        if premise.predicate.relation not in (*_ORDERS, *_SUMS):
            return premise
        operands = premise.subject, premise.object
        names = [term for term in operands if not is_variable(term)]
        for other in premises:
            if other is not premise and is_variable(other.object) and other.object in operands:
                relation = other.predicate.relation
                names.append(other.subject if relation == HAS_VALUE else name_of(relation))
        senses = set(map(numeral_kind, names))
        # A subject is always text, so there only a last zero tells that more than a number may be meant.
        if re.fullmatch(r"[0-9]+\.[0-9]*[1-9]", premise.subject) and not isinstance(value_of(premise.object), str):
            senses.add("amount")
        sense = next((one for one in ("version", "amount") if one in senses), None)
        return replace(premise, case=overridden(premise.case, ((_SENSE, sense),))) if sense else premise

    return tuple(map(told, premises))


def as_versions(outcome: Outcome | None, relation: str, left: Value, right: Value, context: Case) -> Outcome | None:
    """The plugins' `outcome`, which is by decimals, as far as the operands are or may be versions."""
    sense = dict(context).get(_SENSE)
    if sense == "amount" or (order := version_order(left, right)) is None:
        return outcome
    if relation in _SUMS and sense and "." in f"{left}{right}":
        return Outcome(None, reason="compared_versions", explanation="A version is no number to calculate with.")
    if relation not in _ORDERS:
        return outcome
    holds = order == _ORDERS[relation]
    if sense and isinstance(left, float) and (version_order(f"{left}0", right) == _ORDERS[relation]) != holds:
        explanation = f"The version {left} is stored as a number, and may have been {left}0."
        return Outcome(holds, None, UNSURE, "compared_versions", explanation, "math")
    disputed = outcome is not None and outcome.holds != holds
    if sense and not (disputed and re.search(r"\.0[0-9]", f"{left} {right}")):  # 1.05 may come before 1.1.
        return Outcome(holds, plugin="math")
    if outcome and disputed and (relation != _EQUALS or isinstance(left, str) or isinstance(right, str)):
        explanation = f"It takes {left} and {right} for decimals. If they are versions, the opposite holds."
        return replace(outcome, confidence=UNSURE, reason="compared_versions", explanation=explanation)
    return outcome
