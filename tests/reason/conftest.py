"""An independent proof checker. It knows the records and the meaning of each method, and nothing of the engine."""

from itertools import pairwise, product

import pytest

from pybrain import Declaration, Fact, Rule

BY_DEFAULT = {("IS_A", "transitive"), ("DISJOINT_WITH", "symmetric"), ("HAS_VALUE", "single_valued")}
COMPUTED = {"LESS_THAN": lambda a, b: a < b, "GREATER_THAN": lambda a, b: a > b, "EQUALS_VALUE": lambda a, b: a == b}


def literal(fact):
    return fact.subject, fact.relation, fact.object, fact.negated


def instance_of(rule, premises, conclusion):
    bindings = {}
    for pattern, fact in zip((*rule.premises, rule.conclusion), (*premises, conclusion), strict=True):
        for term, value in zip(literal(pattern), fact, strict=True):
            if (bindings.setdefault(term, value) if str(term).startswith("?") else term) != value:
                return False
    return True


def climb(name, facts):
    """Where a run of IS_A facts leads from `name`, or None if it is not such a run."""
    for subject, relation, kind, negated in facts:
        if (subject, relation, negated) != (name, "IS_A", False):
            return None
        name = kind
    return name


def declared(records, relation, property):
    if property == "transitive" and records and isinstance(records[0], Rule):
        links = [("1", relation, "2", False), ("2", relation, "3", False)]
        return any(instance_of(records[0], order, ("1", relation, "3", False)) for order in (links, links[::-1]))
    return records == [Declaration(relation, property)] or (not records and (relation, property) in BY_DEFAULT)


def follows(method, fact, premises, records):
    subject, relation, target, negated = fact
    if method == "direct":
        return not premises and [literal(record) for record in records if isinstance(record, Fact)] == [fact]
    if method == "rule":
        return len(records) == 1 and instance_of(records[0], premises, fact)
    if method == "inverse":
        [(_, other, _, _)] = premises
        stated = records in ([Declaration(relation, "inverse", other)], [Declaration(other, "inverse", relation)])
        return stated and premises == [(target, other, subject, negated)]
    if method == "disjoint":
        [at] = [index for index, premise in enumerate(premises) if premise[1] == "DISJOINT_WITH"]
        apart = climb(subject, premises[:at]), "DISJOINT_WITH", climb(target, premises[at + 1 :]), False
        return (relation, negated) == ("IS_A", True) and premises[at] == apart
    if method == "computed":
        values = [[term, *(p[2] for p in premises if p[:2] == (term, "HAS_VALUE"))] for term in (subject, target)]
        numbers = [pair for pair in product(*values) if not any(isinstance(one, str) for one in pair)]
        return any(COMPUTED[relation](*pair) != negated for pair in numbers)
    if not declared(records, relation, method):
        return False
    if method == "transitive":
        ends = (premises[0][0], premises[-1][2]) == (subject, target)
        chained = all(one[2] == following[0] for one, following in pairwise(premises))
        return ends and chained and not negated and all(one[1::2] == (relation, False) for one in premises)
    if method == "inherited":
        return premises[1:] == [(climb(subject, premises[:1]), relation, target, negated)]
    if method == "single_valued":
        [(owner, own, value, denied)] = premises
        return negated and not denied and (owner, own) == (subject, relation) and value != target
    mirrored = {"symmetric": negated, "asymmetric": False if negated else None}[method]
    return premises == [(target, relation, subject, mirrored)]


@pytest.fixture
def check_proof():
    def check(answer, record_at):
        """Fails unless each inference follows. Returns the conclusions, as subject, relation, object and negated."""
        proof = answer.provenance["proof"]
        facts, cases, steps = [], [], set()
        for inference in proof.inferences:
            assert all(premise < len(facts) for premise in inference.premises), "a proof must not be circular"
            records = [record_at(evidence.step) for evidence in inference.evidence]
            fact = literal(inference.fact)
            assert follows(inference.method, fact, [facts[index] for index in inference.premises], records), inference
            stated = [getattr(getattr(one, "conclusion", one), "qualifiers", None) or {} for one in records]
            case = {pair for one in stated for pair in one.items()}.union(*(cases[i] for i in inference.premises))
            assert len(dict(case)) == len(case), "a proof must not mix cases"
            facts.append(fact)
            cases.append(case)
            steps.update(evidence.step for evidence in inference.evidence)
        cited = [evidence.step for evidence in answer.evidence]
        assert cited == sorted(steps) or (answer.verdict == "conflicting" and steps <= set(cited))
        return [facts[index] for index in proof.conclusions]

    return check
