"""The world's state at one moment, as facts that rules can use. Each is the world's own answer to a question."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from pybrain.core.context import Context
from pybrain.core.doubt import Doubt
from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.model.numerals import quantity
from pybrain.model.queries import HasValue, Holds, IsIn, Lookup, Query
from pybrain.reason.quantities import differ, same
from pybrain.reason.sources import Finding
from pybrain.reason.terms import Term, relation_key, term_of, value_of
from pybrain.world.as_of import WorldAsOf
from pybrain.world.cells import ALIVE, HELD_BY, INVENTORY, LOCATION
from pybrain.world.world import World

_IS_IN, _HOLDS, _IS = map(relation_key, ("IS_IN", "HOLDS", "IS"))
_ALIVE = {"alive": True, "dead": False}


class WorldFacts:
    """A source of facts for the reasoner. It reads the history only to choose the names and values to ask about."""

    def __init__(self, world: World, context: Context) -> None:
        self._world = world
        self._context = context
        self.knows, self.spellings, self.is_live = context.knows, context.spellings, context.is_live
        self._attributes: dict[str, list[str]] = {}
        for attribute in self._state.attributes():
            if attribute not in (ALIVE, HELD_BY, LOCATION):
                self._attributes.setdefault(relation_key(attribute), []).append(attribute)

    @property
    def _state(self) -> WorldAsOf:
        return self._world.view.as_of(self._context.moment)

    def provides(self, relation: str) -> bool:
        return relation in (_IS_IN, _HOLDS, _IS) or relation in self._attributes

    def relations(self) -> list[str]:
        return [_IS_IN, _HOLDS, *self._attributes]

    def has_one_value(self, relation: str) -> bool:
        return relation == _IS_IN or relation in self._attributes

    def find(self, relation: str, negated: bool, subject: Term | None, object: Term | None) -> Iterator[Finding]:
        """Where the world's answer is conflicting, both the fact and its denial are found."""
        for name, target, answer in self._answers(relation, negated, subject, object):
            if answer.verdict is Verdict.CONFLICTING:
                yield Finding(name, target, "world", answer.evidence, note=answer.explanation)
            elif answer.verdict is Verdict.SUPPORTED and (answer.value is False) == negated:
                plausible = answer.truth is Truth.PLAUSIBLE
                doubt = Doubt(str(answer.reason), str(answer.explanation)) if plausible else None
                yield Finding(name, target, "world", answer.evidence, doubt=doubt)

    def _answers(
        self, relation: str, negated: bool, subject: Term | None, object: Term | None
    ) -> Iterator[tuple[Term, Term, Answer]]:
        """The pairs that may fit, each with the world's yes or no."""
        if relation == _IS_IN:
            if subject is None and object is not None and not negated:
                names: Iterable[Term] = self._unaliased(self._world.near(object, self._context))
            else:
                names = self._name_or_all(subject, LOCATION, HELD_BY)
            for name in names:
                for place in (
                    [object] if object is not None else self._places if negated else self._enclosing_places(name)
                ):
                    yield name, place, self._ask(IsIn(name, place))
        elif relation == _HOLDS:
            for holder, item in self._holdings(negated, subject, object):
                yield holder, item, self._ask(Holds(holder, item))
        elif relation == _IS and (object is None or object in _ALIVE):
            for name in self._name_or_all(subject, ALIVE):
                for state in [object] if object else _ALIVE:
                    yield name, state, self._ask(HasValue(name, ALIVE, _ALIVE[state]))
        for attribute in self._attributes.get(relation, ()):
            for name in self._name_or_all(subject, attribute):
                yield from self._attribute_answers(name, attribute, object)

    def _attribute_answers(
        self, name: Term, attribute: str, object: Term | None
    ) -> Iterator[tuple[Term, Term, Answer]]:
        answer = self._ask(Lookup(name, attribute))
        if answer.verdict is Verdict.CONFLICTING:
            for value in self._values(name, attribute) if object is None else [object]:
                yield name, value, answer
        elif answer.verdict is Verdict.SUPPORTED and answer.value is None:
            if object is not None:
                yield name, object, replace(answer, value=False)
        elif answer.verdict is Verdict.SUPPORTED:
            value = term_of(answer.value)
            holds = self._ask(HasValue(name, attribute, answer.value))
            if object is None or same(value, object):
                yield name, value, holds
            elif quantity(object) is None and (read := self._ask(HasValue(name, attribute, value_of(object)))).value:
                yield name, object, read  # As the world reads a question: "Paid" for paid, "yes" for True.
            elif differ(value, object, attribute):
                yield name, object, replace(holds, value=False)

    def _holdings(self, negated: bool, holder: Term | None, item: Term | None) -> Iterator[tuple[Term, Term]]:
        if holder is not None and item is None and not negated:
            inventory = self._ask(Lookup(holder, INVENTORY))
            if inventory.verdict is not Verdict.CONFLICTING:
                yield from ((holder, item) for item in inventory.value or ())
                return
        for name in self._name_or_all(item, HELD_BY):
            holders = self._name_or_all(holder, ALIVE) if holder is not None or negated else self._values(name, HELD_BY)
            yield from ((one, name) for one in holders)

    def _enclosing_places(self, name: Term) -> Iterable[Term]:
        """The places that it may be in: its own, and those that that one lies in."""
        places: dict[Term, None] = {}
        waiting = [name]
        while waiting:
            answer = self._ask(Lookup(waiting.pop(), LOCATION))
            if answer.verdict is Verdict.CONFLICTING:
                return self._places
            found = [answer.value] if answer.value is not None else answer.provenance.get("alternatives", ())
            waiting += [place for place in found if place not in places]
            places.update(dict.fromkeys(found))
        return places

    def _values(self, name: Term, attribute: str) -> list[Term]:
        """The cell's value, and if that is contested every value that it was ever given."""
        if (answer := self._ask(Lookup(name, attribute))).verdict is not Verdict.CONFLICTING:
            return [] if answer.value is None else [term_of(answer.value)]
        return list(dict.fromkeys(term_of(value) for value in self._past_values(name, attribute) if value is not None))

    @cached_property
    def _places(self) -> list[Term]:
        places: set[Any] = set()
        for name in self._state.names(LOCATION):
            for location in self._past_values(name, LOCATION):
                places.update(location[1:] if isinstance(location, tuple) else [location])
        return self._unaliased(places - {None})

    def _past_values(self, name: Term, attribute: str) -> Iterator[Any]:
        return (change.value for change in self._state.ever(name, attribute))

    def _name_or_all(self, name: Term | None, *attributes: str) -> Iterable[Term]:
        """The name, or if there is none every name that has had one of the attributes."""
        if name is not None:
            return [name]
        return self._unaliased({name for one in attributes for name in self._state.names(one)})

    def _unaliased(self, names: set[Term]) -> list[Term]:
        return sorted(name for name in names if not self._context.names.link(name))

    def _ask(self, query: Query) -> Answer:
        return self._world.answer(query, self._context)
