"""A question to the reasoner: checked, and then taken to an answer within the limit on iterations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pybrain.core.names import AmbiguousName
from pybrain.errors import InputError, InputTypeError
from pybrain.model.answer import Answer, Truth, unsupported
from pybrain.model.validation import is_variable
from pybrain.model.values import checked_qualifiers
from pybrain.model.wording import listed
from pybrain.reason.config import Config
from pybrain.reason.deduction import Deduction
from pybrain.reason.facts import Snapshot
from pybrain.reason.layers import TheoryLayer, TheoryStack, checked_patterns, checked_stack, stack_at
from pybrain.reason.plugins import PluginRegistry
from pybrain.reason.scope import Scope
from pybrain.reason.solver import Budget, OutOfIterations
from pybrain.reason.terms import case_of
from pybrain.records import Fact


class Query:
    def __init__(self, patterns: Iterable[Fact], want: object, qualifiers: object, context_stack: object) -> None:
        self._patterns = checked_patterns(patterns, "the patterns")
        if not self._patterns:
            raise InputError("a query needs at least one pattern")
        self._want = _wanted(want, self._patterns)
        self._context = () if qualifiers is None else case_of(checked_qualifiers(qualifiers, "the qualifiers"))
        for name, value in self._context:
            if is_variable(value):
                raise InputError(f"the qualifier {name} cannot be a variable ({value})")
        self._layers = checked_stack(context_stack)

    def answer(self, snapshot: Snapshot, plugins: PluginRegistry, config: Config) -> Answer:
        def inquire(stack: TheoryStack, provenance: dict[str, Any]) -> Answer:
            scope = Scope(snapshot, plugins, self._patterns, stack, config)
            return Deduction(scope, self._context, Budget(config.max_reasoner_iterations), provenance).answer(
                self._want
            )

        return attempt(inquire, snapshot, self._layers, config)


def attempt(
    work: Callable[[TheoryStack, dict[str, Any]], Answer],
    snapshot: Snapshot,
    layers: Sequence[TheoryLayer | str],
    config: Config,
) -> Answer:
    """What every mode shares: `work` gets the layers and the start of a provenance, and may run out of iterations."""
    if snapshot.step > (last := snapshot.store.last):
        return unsupported("step_out_of_range", f"There is no step {snapshot.step}: the log has {last:,}.", {})
    provenance = snapshot.moment.provenance()
    if stack := stack_at(snapshot, layers):
        provenance["active_layers"] = stack.names
    try:
        return work(stack, provenance)
    except AmbiguousName as name:
        return unsupported("ambiguous_name", f"{name.cause}.", provenance)
    except OutOfIterations:
        limit = config.max_reasoner_iterations
        explanation = f"The search was stopped after {limit:,} iterations (max_reasoner_iterations)."
        return unsupported("iteration_limit", explanation, provenance, Truth.UNKNOWN_TIMEOUT)


def _wanted(want: object, patterns: Iterable[Fact]) -> list[str]:
    terms = (term for one in patterns for term in (one.subject, one.object, *(one.qualifiers or {}).values()))
    variables = list(dict.fromkeys(str(term) for term in terms if is_variable(term)))
    if want is None:
        return variables
    if not isinstance(want, Sequence):
        raise InputTypeError(f"want must be a variable or a sequence of them, not {type(want).__name__}")
    wanted = [want] if isinstance(want, str) else list(want)
    if missing := [str(variable) for variable in wanted if variable not in variables]:
        raise InputError(f"no pattern has {listed(missing)}; the variables are: {listed(variables) or 'none'}")
    return wanted
