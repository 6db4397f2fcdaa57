"""The questions that can be put to facts and rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from pybrain.answer import Answer
from pybrain.errors import InputTypeError
from pybrain.reason.config import Config
from pybrain.reason.facts import Snapshot
from pybrain.reason.taxonomy import is_a
from pybrain.reason.terms import IS_A, relation_key
from pybrain.records import Fact, Value

if TYPE_CHECKING:
    from pybrain.reason.layers import TheoryLayer
    from pybrain.reason.plugins import PluginRegistry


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
        if not isinstance(config, Config | None):
            raise InputTypeError(f"config must be a Config, not {type(config).__name__}")
        if plugins is not None and not hasattr(plugins, "is_computable"):
            raise InputTypeError(f"plugins must be a PluginRegistry, not {type(plugins).__name__}")
        self.config = config or Config()
        self._facts = facts
        self._plugins = plugins

    @property
    def plugins(self) -> PluginRegistry:
        if self._plugins is None:
            from pybrain.reason import MathPlugin, PhysicsPlugin, PluginRegistry

            epsilon = self.config.epsilon
            self._plugins = PluginRegistry((MathPlugin(epsilon), PhysicsPlugin(epsilon)), installed=True)
        return self._plugins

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
        plain = qualifiers is None and context_stack is None and type(relation) is str

        def answer(snapshot: Snapshot) -> Answer:
            if plain and type(subject) is str and type(object) is str and relation_key(relation) == IS_A:
                found = is_a(snapshot, subject, object, self.config.max_reasoner_iterations)
                if found is not None:
                    return found
            from pybrain.reason.queries import Query

            pattern = Fact(subject, relation, object, qualifiers=qualifiers)  # type: ignore[arg-type]
            return Query([pattern], None, None, context_stack).answer(snapshot, self.plugins, self.config)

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
        from pybrain.reason.queries import Query

        query = Query(patterns, want, qualifiers, context_stack)
        return self._facts.consult(lambda snapshot: query.answer(snapshot, self.plugins, self.config), at)
