"""The questions that can be put to facts, rules and learned concepts."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from msgspec.structs import replace

from pybrain.errors import InputError, InputTypeError
from pybrain.model.answer import Answer, Truth
from pybrain.model.values import checked_name, checked_names, wrong_type
from pybrain.reason.bias import BiasController
from pybrain.reason.config import Config, checked_config
from pybrain.reason.facts import Snapshot
from pybrain.reason.layers import Layers, TheoryLayer, checked_stack
from pybrain.reason.taxonomy import taxonomy_of
from pybrain.reason.terms import IS_A, relation_key
from pybrain.records import Fact, Value

if TYPE_CHECKING:  # These load NumPy or the solver, so each method imports what it needs.
    from pybrain.reason.geometry.diamond import BoundedDiamond
    from pybrain.reason.geometry.matcher import Matcher
    from pybrain.reason.geometry.math_engine import Vector
    from pybrain.reason.geometry.profiles import Profiles
    from pybrain.reason.geometry.temporal import TemporalMemory
    from pybrain.reason.plugins import PluginRegistry
    from pybrain.reason.queries import Theory

T = TypeVar("T")


class Knowledge(Protocol):
    """A `FactStore`, or a brain's log."""

    def consult(self, work: Callable[[Snapshot], Answer], at: Any) -> Answer:
        """Run `work` on what was known at that moment, which does not change meanwhile."""

    def view(self, work: Callable[[Snapshot], T], at: Any) -> T:
        """The same for work that gives no `Answer`, so that a moment which cannot be found is an error."""


class Reasoner:
    """Answers from the `facts`, and keeps nothing from one question to the next.

    By default `plugins` are math, physics and those that other packages have installed. In each question, `at` is
    a step or a time, `qualifiers` say which case is meant, and `context_stack` lays suppositions over the facts,
    the last on top. A `mode` names features in `bias` that are to have no say.
    """

    def __init__(
        self,
        facts: Knowledge,
        *,
        plugins: PluginRegistry | None = None,
        bias: BiasController | None = None,
        config: Config | None = None,
    ) -> None:
        if not hasattr(facts, "consult"):
            raise InputTypeError(f"a Reasoner needs a FactStore, not {type(facts).__name__}")
        if plugins is not None and not hasattr(plugins, "is_computable"):
            raise wrong_type("plugins", "a PluginRegistry", plugins)
        if bias is not None and not hasattr(bias, "layer"):
            raise wrong_type("bias", "a BiasController", bias)
        self.config = checked_config(config)
        self.facts = facts
        self._bias = bias
        self._plugins = plugins

    @cached_property
    def bias(self) -> BiasController:
        return BiasController() if self._bias is None else self._bias

    @property
    def plugins(self) -> PluginRegistry:
        if self._plugins is None:
            from pybrain.reason.arithmetic import MathPlugin
            from pybrain.reason.physics import PhysicsPlugin
            from pybrain.reason.plugins import PluginRegistry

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
        context_stack: Layers = None,
    ) -> Answer:
        """Yes or no: by a stored fact, or else by a plugin, or else by inference. Its denial is looked for too."""
        layers = () if context_stack is None else checked_stack(context_stack)
        claim = Fact(subject, relation, object, qualifiers=qualifiers)  # type: ignore[arg-type]
        return self.facts.consult(partial(self._prove, claim, layers), at)

    def query(
        self,
        *patterns: Fact,
        want: str | Sequence[str] | None = None,
        qualifiers: Mapping[str, Value] | None = None,
        at: Any = None,
        context_stack: Layers = None,
    ) -> Answer:
        """The values of the `?variables` in `want`, by default all, for which every pattern follows.

        The value is the one solution of one variable, or else a list: of values, or of a tuple for each solution.
        With nothing wanted it is yes or no.
        """
        from pybrain.reason.queries import PatternQuery

        query, layers = PatternQuery(patterns, want, qualifiers), checked_stack(context_stack)
        return self.facts.consult(lambda snapshot: query.answer(self._theory(snapshot, layers)), at)

    # Learned concepts

    def answer(
        self, vector: Vector, concept: str, *, context_stack: Layers = None, mode: str | None = None, at: Any = None
    ) -> Answer:
        """Yes, maybe or no: is it of the concept, or of a kind that the facts put above a learned one?"""
        from pybrain.reason.geometry.classification import answer

        name = checked_name(concept, "the concept")
        return self._match(lambda matcher, theory: answer(matcher, theory, vector, name), context_stack, mode, at)

    def classify(
        self,
        vector: Vector,
        *,
        table: str | os.PathLike[str] | None = None,
        context_stack: Layers = None,
        mode: str | None = None,
        at: Any = None,
    ) -> Answer:
        """The concept that it fits best: of one `table`, by default the one whose features it has."""
        from pybrain.reason.geometry.classification import classify

        return self._match(lambda matcher, _: classify(matcher, vector, table), context_stack, mode, at)

    def compose_concept(
        self, concept: str, context_stack: Layers = None, *, mode: str | None = None, at: Any = None
    ) -> Answer:
        """The value is the concept's `BoundedDiamond`s, as the layers leave them."""
        from pybrain.reason.answers import doubted
        from pybrain.reason.geometry.classification import compose

        name = checked_name(concept, "the concept")

        def work(matcher: Matcher, _: Theory) -> Answer:
            return doubted(compose(matcher, matcher.catalogue.concept(name)), matcher.catalogue.respelling(name))

        return self._match(work, context_stack, mode, at)

    def adversarial_check(self, vector: Vector, diamond: BoundedDiamond | Iterable[BoundedDiamond]) -> Answer:
        """Yes within the sceptic's radius of a diamond, or of any of several; maybe within the optimist's; else no."""
        from pybrain.reason.geometry.diamond import adversarial_check

        return adversarial_check(vector, diamond, self.config)

    def counterfactual(
        self,
        subject: Vector | str,
        concept: str,
        layer: TheoryLayer | str,
        *,
        context_stack: Layers = None,
        mode: str | None = None,
        at: Any = None,
    ) -> Answer:
        """Would the vector or the name be of the concept, with `layer` on top? `provenance["actual"]` is the truth."""

        def ask(layers: Layers) -> Answer:
            if isinstance(subject, str):
                return self.fact_exists(subject, "IS_A", concept, context_stack=self._layers(layers, mode), at=at)
            return self.answer(subject, concept, context_stack=layers, mode=mode, at=at)

        given = checked_stack(context_stack), checked_stack([layer])
        below, (top,) = self.facts.view(lambda snapshot: list(map(snapshot.stack, given)), at)
        answer = ask([*below, replace(top, priority=max(one.priority or 0 for one in (*below, top)))])
        try:
            answer.provenance["actual"] = ask(below).truth
        except InputError:  # The same question was just answered, so only the layer knows the concept.
            answer.provenance["actual"] = Truth.UNKNOWN
        return answer

    # Facts as vectors

    def profile(self, name: str, *, context_stack: Layers = None, at: Any = None) -> Vector:
        """The name as a vector: the sum of the objects of its stated facts, each permuted by its relation."""
        from pybrain.reason.geometry.profiles import profile_of

        layers = checked_stack(context_stack)
        return self.facts.view(lambda snapshot: profile_of(name, self._theory(snapshot, layers)), at)

    def abductive(
        self,
        observation: Vector | str | Iterable[str],
        relation: str,
        *,
        inverse: bool = False,
        context_stack: Layers = None,
        at: Any = None,
    ) -> Answer:
        """The likeliest X for which "observation `relation` X" holds, or with `inverse` "X `relation` observation".

        The observation is a name, several names to be explained together, or a vector like those of `profile`.
        """
        from pybrain.reason.geometry.abduction import from_names, from_vector

        relation = checked_name(relation, "the relation")
        if getattr(observation, "dtype", None) is None or observation.dtype.kind in "OTU":  # type: ignore[union-attr]
            names = checked_names(observation, "the observations")
            return self._associate(lambda one: from_names(one, names, relation, inverse=inverse), context_stack, at)
        if inverse:
            raise InputError("a vector holds the facts of which it is the subject, so inverse needs names")
        return self._associate(lambda profiles: from_vector(profiles, observation, relation), context_stack, at)

    def analogical(
        self, a: Vector | str, b: Vector | str, c: Vector | str, *, context_stack: Layers = None, at: Any = None
    ) -> Answer:
        """What is to `c` as `b` is to `a`. Each is a name or a profile."""
        from pybrain.reason.geometry.analogy import analogy

        return self._associate(lambda profiles: analogy(profiles, (a, b, c)), context_stack, at)

    def temporal_recall(self, memory: TemporalMemory, steps: int, *, state: Vector | None = None) -> Answer:
        """The event `steps` before the memory's latest, or before that of an earlier `state` of it."""
        from pybrain.reason.geometry.temporal import TemporalMemory

        if not isinstance(memory, TemporalMemory):
            raise wrong_type("the memory", "a TemporalMemory", memory)
        return memory.recall(steps, state)

    def _prove(self, claim: Fact, layers: Sequence[TheoryLayer | str], snapshot: Snapshot) -> Answer:
        subject, relation, kind = claim.subject, claim.relation, claim.object
        if type(subject) is type(relation) is str and type(kind) is str and relation_key(relation) == IS_A:
            taxonomy = taxonomy_of(snapshot) if claim.qualifiers is None and not layers else None
            if taxonomy and (found := taxonomy.prove(subject, kind, self.config.max_reasoner_iterations)):
                return found
        return self._theory(snapshot, layers).prove(claim)

    def _layers(self, context_stack: Layers, mode: str | None) -> list[TheoryLayer | str]:
        return [*checked_stack(context_stack), *([] if mode is None else [self.bias.layer(mode)])]

    def _theory(self, snapshot: Snapshot, layers: Iterable[TheoryLayer | str]) -> Theory:
        from pybrain.reason.queries import Theory

        return Theory(snapshot, snapshot.stack(layers), self.plugins, self.config)

    def _match(self, work: Callable[[Matcher, Theory], Answer], layers: Layers, mode: str | None, at: Any) -> Answer:
        from pybrain.reason.geometry.matcher import Matcher

        def with_matcher(theory: Theory) -> Answer:
            return work(Matcher(theory.snapshot.catalogue, theory.layers, self.config), theory)

        answer = self._run(with_matcher, self._layers(layers, mode), at)
        answer.provenance["mode"] = mode
        return answer

    def _associate(self, work: Callable[[Profiles], Answer], layers: Layers, at: Any) -> Answer:
        from pybrain.reason.geometry.profiles import Profiles

        return self._run(lambda theory: work(Profiles(theory)), checked_stack(layers), at)

    def _run(self, work: Callable[[Theory], Answer], layers: Sequence[TheoryLayer | str], at: Any) -> Answer:
        def answer(snapshot: Snapshot) -> Answer:
            theory = self._theory(snapshot, layers)
            return theory.attempt(lambda more: replace(found := work(theory), provenance=found.provenance | more))

        return self.facts.consult(answer, at)
