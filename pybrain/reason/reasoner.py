"""The questions that can be put to facts and rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol

from pybrain.answer import Answer, Truth
from pybrain.errors import InputError, InputTypeError
from pybrain.intake import checked_pattern, is_variable
from pybrain.reason.arithmetic import MathPlugin
from pybrain.reason.chains import plain_chain
from pybrain.reason.config import Config
from pybrain.reason.inquiry import Inquiry, unsupported
from pybrain.reason.layers import TheoryLayer, checked_patterns, checked_stack
from pybrain.reason.physics import PhysicsPlugin
from pybrain.reason.plugins import PluginRegistry
from pybrain.reason.scope import AmbiguousName, Scope
from pybrain.reason.snapshot import Snapshot
from pybrain.reason.solver import Budget, OutOfIterations
from pybrain.reason.terms import case_of
from pybrain.records import Fact, Value
from pybrain.times import format_micros, to_micros
from pybrain.wording import listed


class Knowledge(Protocol):
    """A `FactStore`, or a brain's log."""

    def consult(self, work: Callable[[Snapshot], Answer], at: Any) -> Answer:
        """Run `work` on what was known at that moment, which does not change meanwhile."""


class Reasoner:
    """Answers from the `facts`, and keeps nothing from one question to the next.

    By default `plugins` are math, physics and those that other packages have installed. In each question, `at` is
    a step or a time, `qualifiers` say which case is meant, and `context_stack` lays suppositions over the facts,
    the last on top.
    """

    def __init__(
        self, facts: Knowledge, *, plugins: PluginRegistry | None = None, config: Config | None = None
    ) -> None:
        if not hasattr(facts, "consult"):
            raise InputTypeError(f"a Reasoner needs a FactStore, not {type(facts).__name__}")
        for name, given, expected in (("plugins", plugins, PluginRegistry), ("config", config, Config)):
            if given is not None and not isinstance(given, expected):
                raise InputTypeError(f"{name} must be a {expected.__name__}, not {type(given).__name__}")
        self.config = config or Config()
        standard = MathPlugin(self.config.epsilon), PhysicsPlugin(self.config.epsilon)
        self.plugins = plugins or PluginRegistry(standard, installed=True)
        self._facts = facts

    def fact_exists(
        self,
        subject: str | float,
        relation: str,
        object: Value,
        *,
        qualifiers: Mapping[str, Value] | None = None,
        at: Any = None,
        context_stack: Iterable[TheoryLayer] | None = None,
    ) -> Answer:
        """Yes or no: by a stored fact, or else by a plugin, or else by inference. Its denial is looked for too."""
        simple = qualifiers is None and context_stack is None and type(relation) is str

        def answer(snapshot: Snapshot) -> Answer:
            if simple and type(subject) is str and type(object) is str:
                limit = self.config.max_reasoner_iterations
                if found := plain_chain(snapshot, self.plugins, subject, relation, object, limit):
                    return found
            pattern = checked_pattern(Fact(subject, relation, object, qualifiers=qualifiers))  # type: ignore[arg-type]
            return self._answer(snapshot, [pattern], _variables([pattern]), None, checked_stack(context_stack))

        return self._facts.consult(answer, at)

    def query(
        self,
        *patterns: Fact,
        want: str | Sequence[str] | None = None,
        qualifiers: Mapping[str, Value] | None = None,
        at: Any = None,
        context_stack: Iterable[TheoryLayer] | None = None,
    ) -> Answer:
        """The values of the `?variables` in `want`, by default all, for which every pattern follows.

        The value is the one solution of one variable, or else a list: of values, or of a tuple for each solution.
        With nothing wanted it is yes or no.
        """
        checked, layers = checked_patterns(patterns, "the patterns"), checked_stack(context_stack)
        if not checked:
            raise InputError("a query needs at least one pattern")
        variables = _variables(checked)
        if not isinstance(want, Sequence | None):
            raise InputTypeError(f"want must be a variable or a sequence of them, not {type(want).__name__}")
        wanted = variables if want is None else [want] if isinstance(want, str) else list(want)
        if missing := [str(variable) for variable in wanted if variable not in variables]:
            raise InputError(f"no pattern has {listed(missing)}; the variables are: {listed(variables) or 'none'}")
        context = checked_pattern(Fact("?", "IS", "?", qualifiers=qualifiers)).qualifiers  # type: ignore[arg-type]
        return self._facts.consult(lambda snapshot: self._answer(snapshot, checked, wanted, context, layers), at)

    def _answer(
        self,
        snapshot: Snapshot,
        patterns: Sequence[Fact],
        want: Sequence[str],
        qualifiers: Mapping[str, Value] | None,
        layers: Sequence[TheoryLayer],
    ) -> Answer:
        if snapshot.step > (last := snapshot.store.last):
            return unsupported("step_out_of_range", f"There is no step {snapshot.step}: the log has {last:,}.", {})
        provenance: dict[str, Any] = {"target_step": snapshot.step}
        if snapshot.time is not None:
            provenance["target_time"] = format_micros(to_micros(snapshot.time))
        if layers:
            provenance["active_layers"] = [layer.name for layer in layers]
        budget = Budget(self.config.max_reasoner_iterations)
        try:
            scope = Scope(snapshot, self.plugins, patterns, layers)
            return Inquiry(scope, case_of(qualifiers), budget, provenance).answer(want)
        except AmbiguousName as name:
            return unsupported("ambiguous_name", f"{name.asked} could be any of {listed(name.names)}.", provenance)
        except OutOfIterations:
            explanation = f"The search was stopped after {budget.limit:,} iterations (max_reasoner_iterations)."
            return unsupported("iteration_limit", explanation, provenance, Truth.UNKNOWN_TIMEOUT)


def _variables(patterns: Iterable[Fact]) -> list[str]:
    terms = (term for one in patterns for term in (one.subject, one.object, *(one.qualifiers or {}).values()))
    return list(dict.fromkeys(str(term) for term in terms if is_variable(term)))
