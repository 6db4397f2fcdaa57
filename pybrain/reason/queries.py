"""A question to the reasoner: checked, and then taken to an answer within the limit on iterations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from pybrain.core.names import AmbiguousName
from pybrain.errors import InputError
from pybrain.model.answer import Answer
from pybrain.model.validation import is_variable
from pybrain.model.values import checked_qualifiers, wrong_type
from pybrain.model.wording import listed
from pybrain.reason.answers import doubted
from pybrain.reason.config import Config
from pybrain.reason.deduction import Deduction
from pybrain.reason.facts import Snapshot
from pybrain.reason.layers import TheoryStack, checked_patterns
from pybrain.reason.plugins import PluginRegistry
from pybrain.reason.scope import Scope
from pybrain.reason.solver import Budget, OutOfIterations
from pybrain.reason.terms import case_of
from pybrain.records import Fact


class Theory(Struct):
    """What one question is answered from: the facts of a moment, with layers over them."""

    snapshot: Snapshot
    layers: TheoryStack
    plugins: PluginRegistry
    config: Config
    scopes: list[Scope] = []

    def scope(self, *patterns: Fact) -> Scope:
        self.scopes.append(Scope(self.snapshot, self.plugins, patterns, self.layers, self.config))
        return self.scopes[-1]

    def prove(self, pattern: Fact) -> Answer:
        return PatternQuery([pattern], None, None).answer(self)

    def attempt(self, work: Callable[[dict[str, Any]], Answer]) -> Answer:
        """`work` gets the start of a provenance. It may meet an ambiguous name, or run out of iterations."""
        provenance, before = self.snapshot.moment.provenance(), len(self.scopes)
        if self.layers:
            provenance["active_layers"] = self.layers.names
        try:
            answer = work(provenance)
        except (AmbiguousName, OutOfIterations) as end:
            return replace(end.answer, provenance=provenance)
        return doubted(answer, next(filter(None, (scope.doubt for scope in self.scopes[before:])), None))


class PatternQuery:
    def __init__(self, patterns: Iterable[Fact], want: object, qualifiers: object) -> None:
        self._patterns = checked_patterns(patterns, "the patterns")
        if not self._patterns:
            raise InputError("a query needs at least one pattern")
        self._want = _wanted(want, self._patterns)
        self._context = () if qualifiers is None else case_of(checked_qualifiers(qualifiers, "the qualifiers"))
        for name, value in self._context:
            if is_variable(value):
                raise InputError(f"the qualifier {name} cannot be a variable ({value})")

    def answer(self, theory: Theory) -> Answer:
        def deduce(provenance: dict[str, Any]) -> Answer:
            budget = Budget(theory.config.max_reasoner_iterations)
            return Deduction(theory.scope(*self._patterns), self._context, budget, provenance).answer(self._want)

        return theory.attempt(deduce)


def _wanted(want: object, patterns: Iterable[Fact]) -> list[str]:
    terms = (term for one in patterns for term in (one.subject, one.object, *(one.qualifiers or {}).values()))
    variables = list(dict.fromkeys(str(term) for term in terms if is_variable(term)))
    if want is None:
        return variables
    if not isinstance(want, Sequence):
        raise wrong_type("want", "a variable or a sequence of them", want)
    wanted = [want] if isinstance(want, str) else list(want)
    if missing := [str(variable) for variable in wanted if variable not in variables]:
        raise InputError(f"no pattern has {listed(missing)}; the variables are: {listed(variables) or 'none'}")
    return wanted
