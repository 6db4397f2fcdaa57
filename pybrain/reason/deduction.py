"""One question being answered: its solutions, the best proof of each, and the verdict that those allow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import prod
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pybrain.core.doubt import Doubt
from pybrain.model.absence import not_found
from pybrain.model.answer import Answer, Evidence, unsupported
from pybrain.model.numerals import number, quantity
from pybrain.model.validation import is_variable
from pybrain.model.wording import describe_record
from pybrain.reason.answers import cited, conflicting, disproved, supported
from pybrain.reason.clauses import Derivation, Premise
from pybrain.reason.contradictions import Contradictions
from pybrain.reason.kinds import mistaken_kind
from pybrain.reason.patterns import Workpad
from pybrain.reason.proving import fact_of, proof_of, with_premises
from pybrain.reason.quantities import differ, identity, same
from pybrain.reason.scope import ARBITRARY_MEMBER, Scope
from pybrain.reason.solver import Budget, Solver
from pybrain.reason.terms import IS_A, Case, Term, joined, overridden, value_of, without
from pybrain.records import Value


class _Solution(Struct):
    """The wanted terms, and a derivation for each pattern."""

    terms: tuple[Term, ...]
    derivations: tuple[Derivation, ...]
    case: Case


_Solutions: TypeAlias = dict[tuple[object, ...], _Solution]
_Dispute: TypeAlias = tuple[Derivation, Derivation]


class Deduction:
    """`context` holds the question's qualifiers."""

    def __init__(self, scope: Scope, context: Case, budget: Budget, provenance: dict[str, Any]) -> None:
        self._scope = scope
        self._context = context
        self._budget = budget
        self._provenance = provenance
        self._solver = Solver(scope, budget)
        # Its own solver, so that it need not finish the searches that a first proof has made needless.
        self._contradictions = Contradictions(Solver(scope, budget), scope.program.properties)

    def answer(self, want: Sequence[str]) -> Answer:
        """With nothing wanted, the question is one of yes or no."""
        premises = self._scope.premises
        if solutions := self._solutions(self._solver, premises, want):
            return self._judge(solutions, premises, want, holds=True)
        for premise in () if want else premises:
            if not any(map(is_variable, (premise.subject, premise.object, premise.result))):
                denial = [replace(premise, predicate=premise.predicate.opposite(), result=None)]
                if solutions := self._solutions(self._solver, denial, ()):
                    return self._judge(solutions, denial, (), holds=False)
                if premise.result and (solutions := self._other_result(premise)):
                    return self._judge(solutions, [replace(premise, result=None)], (), holds=False)
        return self._unknown(want)

    def _other_result(self, premise: Premise) -> _Solutions:
        """The computation's results, if none of them can be the one that was asked about."""
        solutions = self._solutions(self._solver, [replace(premise, result=None)], ())
        results = [solution.derivations[0].result for solution in solutions.values()]
        all_differ = all(result and premise.result and differ(result, premise.result) for result in results)
        return solutions if all_differ else {}

    def _solutions(self, solver: Solver, premises: Sequence[Premise], want: Sequence[str]) -> _Solutions:
        """For each distinct row of wanted values, the solution that takes the fewest qualifiers for granted."""
        workpad, found = Workpad(), _Solutions()
        order = self._scope.program.planner.order(premises)
        choices = [self._choices(solver, premises[order[0]], workpad, ())]
        used: dict[int, Derivation] = {}
        while choices:
            if (choice := next(choices[-1], None)) is None:
                choices.pop()
                continue
            used[order[len(choices) - 1]], case = choice
            if len(choices) < len(order):
                choices.append(self._choices(solver, premises[order[len(choices)]], workpad, case))
            else:
                terms = tuple(workpad[variable] for variable in want)
                if (known := found.get(terms)) is None or len(case) < len(known.case):
                    found[terms] = _Solution(terms, tuple(used[index] for index in range(len(order))), case)
                if not want and not case:
                    break
        return found

    def _choices(
        self, solver: Solver, premise: Premise, workpad: Workpad, case: Case
    ) -> Iterator[tuple[Derivation, Case]]:
        """Each way to meet the premise, with its variables bound on the workpad for as long as it is the choice."""
        subject, target = workpad.resolve(premise.subject), workpad.resolve(premise.object)
        roles = {"subject": premise.subject, "object": premise.object, "result": premise.result}
        unbound = {role: term for role, term in roles.items() if term and workpad.resolve(term) is None}
        result, mark = premise.result and workpad.resolve(premise.result), workpad.mark()
        for answer in solver.solve((premise.predicate, subject, target, overridden(self._context, premise.case))):
            self._budget.spend()
            if answer.method == ARBITRARY_MEMBER or (premise.result and answer.result is None):
                continue
            if result and not same(result, str(answer.result)):
                continue
            both = joined(case, without(answer.case, premise.case))
            found = {"subject": answer.subject, "object": answer.object, "result": answer.result}
            if both is not None and workpad.unify(unbound, found):
                yield answer, both
                workpad.backtrack(mark)

    def _judge(self, solutions: _Solutions, premises: Sequence[Premise], want: Sequence[str], holds: bool) -> Answer:
        """A first proof that is contested or doubtful gives way to one that is not, if there is one."""
        objection = self._contradictions.objection
        self._contradictions.rank_long_chains(_all_of(solutions.values()))
        if self._disputes(solutions.values()):
            careful = self._solutions(Solver(self._scope, self._budget, lambda one: not objection(one)), premises, want)
            if lost := [solution for key, solution in solutions.items() if key not in careful]:
                return self._conflict(lost)
            solutions = careful
        if any(one.doubt for one in _all_of(solutions.values())):
            certain = Solver(self._scope, self._budget, lambda one: not one.doubt and not objection(one))
            solutions.update(self._solutions(certain, premises, want))
        return self._supported(self._distinct(list(solutions.values())), want, holds)

    def _distinct(self, solutions: list[_Solution]) -> list[_Solution]:
        """In the spelling of an answer, and without those that repeat a noun, or a quantity in another unit."""
        plurals = self._scope.plurals
        distinct: dict[tuple[object, ...], _Solution] = {}
        for solution in solutions:
            solution.terms = tuple(plurals.as_answered(term, solution.derivations) for term in solution.terms)
            distinct.setdefault(tuple(identity(plurals.canonical(term)) for term in solution.terms), solution)
        return list(distinct.values())

    def _disputes(self, solutions: Iterable[_Solution]) -> list[_Dispute]:
        return [(one, against) for one in _all_of(solutions) if (against := self._contradictions.objection(one))]

    def _supported(self, solutions: list[_Solution], want: Sequence[str], holds: bool) -> Answer:
        roots = [root for solution in solutions for root in solution.derivations]
        derivations = list(with_premises(roots))
        evidence, provenance = self._record(roots, derivations), self._provenance
        if cases := list(dict.fromkeys(solution.case for solution in solutions if solution.case)):
            provenance["qualifiers"] = list(map(dict, cases))
        if want and (obstacles := self._solver.obstacles):
            provenance["not_computed"] = list(dict.fromkeys(one.explanation for one in obstacles))
        value: Any
        if want:
            rows = sorted((tuple(map(value_of, solution.terms)) for solution in solutions), key=_sort_key)
            provenance["solutions"] = [dict(zip(want, row, strict=True)) for row in rows]
            value = rows if len(want) > 1 else [row[0] for row in rows] if len(rows) > 1 else rows[0][0]
            text = ("; " if len(want) > 1 else ", ").join(", ".join(map(_text, row)) for row in rows)
        else:
            result = roots[0].result if holds and len(roots) == 1 and not self._scope.premises[0].result else None
            text = _text(value := holds if result is None else value_of(result))
        doubts = [one.doubt for one in derivations if one.doubt]
        doubts += (
            Doubt(one.reason, f"A candidate was left out. {one.explanation}")
            for one in self._solver.obstacles
            if want and one.reason in ("ambiguous_unit", "compared_versions")
        )
        if self._scope.has_sentences:
            doubts += filter(None, [mistaken_kind(provenance["proof"], self._joined(solutions))])
        if cases:
            doubts.append(_qualified_doubt(cases[0]))
        if not doubts:
            return supported(value, text, evidence, provenance) if holds else disproved(evidence, provenance)
        doubt = next((doubt for doubt in doubts if doubt.reason == "alternatives"), doubts[0])
        if doubt.reason == "alternatives" and not want:
            value, text = None, "maybe"
        return supported(value, text, evidence, provenance, doubt)

    def _joined(self, solutions: list[_Solution]) -> Iterator[Term]:
        """The values of the variables that several patterns have, beside those that say what kind a thing is of."""
        patterns = [(at, one) for at, one in enumerate(self._scope.premises) if one.predicate.relation != IS_A]
        uses = Counter(term for _, one in patterns for term in (one.subject, one.object))
        for index, premise in patterns:
            if is_variable(premise.object) and uses[premise.object] > 1:
                yield from (one.derivations[index].object for one in solutions if index < len(one.derivations))

    def _conflict(self, solutions: list[_Solution]) -> Answer:
        asked = [root for solution in solutions for root in solution.derivations]
        disputes = self._disputes(solutions)
        claim, against = next((dispute for dispute in disputes if dispute[0] in asked), disputes[0])
        reason, explanation = self._explain(claim, against)
        if claim not in asked:
            reason, explanation = "contested_premise", f"It rests on a contested premise. {explanation}"
        # Of two values, each is the objection to the other, and both are shown already.
        shown = {(one.predicate[:2], one.subject, one.object) for one in asked}
        objections = {
            (one.predicate[:2], one.subject, one.object): one
            for one in (other.premises[0] if other.method == "single_valued" else other for _, other in disputes)
        }
        roots = [*asked, *(one for key, one in objections.items() if key not in shown)]
        evidence = self._record(roots, list(with_premises([*roots, *(other for _, other in disputes)])))
        return conflicting(reason, explanation, evidence, self._provenance)

    def _explain(self, claim: Derivation, against: Derivation) -> tuple[str, str]:
        if claim.predicate.negated:
            claim, against = against, claim
        if note := next((one.note for one in (claim, against) if one.note and one.method != "learned"), None):
            return "violation", note
        fact = fact_of(claim, self._scope.name_of)
        if against.method == "single_valued":
            reason, other = "several_values", fact_of(against.premises[0], self._scope.name_of)
            explanation = f"{fact.relation} has one value, but {describe_record(fact)} and {describe_record(other)}."
        else:
            reason, other = "contradiction", fact_of(against, self._scope.name_of)
            explanation = f"Both follow: {describe_record(fact)}, and {describe_record(other)}."
        if apart := [name for name, value in claim.case if dict(against.case).get(name, value) != value]:
            explanation += f" Say which {' or '.join(apart)} is meant."
        return reason, explanation

    def _record(self, roots: list[Derivation], derivations: list[Derivation]) -> tuple[Evidence, ...]:
        """Put the proof in the provenance, and return the records of the log that it rests on."""
        proof = proof_of(roots, self._scope.name_of)
        methods = {proof.inferences[index].method for index in proof.conclusions}
        method = "direct" if methods <= {"direct", "world", "assumed"} else "inferred"
        confidence = prod(one.confidence for one in derivations)
        self._provenance.update(method=method, proof=proof)
        if methods == {"computed"}:
            plugin = proof.inferences[proof.conclusions[0]].plugin
            self._provenance.update(method="computed", plugin=plugin, confidence=confidence)
        elif confidence < 1:
            self._provenance["confidence"] = confidence
        return cited(chain(self._scope.evidence, *(one.evidence for one in derivations)))

    def _unknown(self, want: Sequence[str]) -> Answer:
        provenance = self._provenance
        provenance["method"] = "no_evidence"
        for obstacle in self._solver.obstacles:
            provenance["plugin"] = obstacle.plugin
            explanation = obstacle.explanation or f"The plugin {obstacle.plugin} could not compute it."
            return unsupported(obstacle.reason or "not_computable", explanation, provenance)
        subjects = {premise.subject for premise in self._scope.premises}
        names = [
            name for name in self._scope.unknown if name in subjects and number(name) is None and not quantity(name)
        ]
        if names:
            return not_found(names, "event or fact", provenance)
        asked = " and ".join(map(describe_record, self._scope.patterns))
        explanation = f"No event or fact fits {asked}." if want else f"Neither {asked} nor its opposite follows."
        return unsupported("no_evidence", explanation, provenance)


def _all_of(solutions: Iterable[_Solution]) -> Iterator[Derivation]:
    return with_premises(root for solution in solutions for root in solution.derivations)


def _qualified_doubt(case: Case) -> Doubt:
    where = " and ".join(f"{name} {value}" for name, value in case)
    return Doubt("qualified", f"That is known for {where}, which the question does not name.")


def _sort_key(row: tuple[Value, ...]) -> list[tuple[bool, Any]]:
    return [(isinstance(value, str), value) for value in row]


def _text(value: Value) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)
