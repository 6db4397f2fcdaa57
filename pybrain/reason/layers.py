"""Suppositions: facts and bounds that hold for one question, and leave the store as it was."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from msgspec.structs import force_setattr

from pybrain.errors import InputError, InputTypeError
from pybrain.model.validation import checked_pattern, is_variable
from pybrain.model.values import checked_bounds, checked_name, checked_names, checked_number, checked_radii, wrong_type
from pybrain.model.wording import describe_record
from pybrain.records import Fact, Layer


class TheoryLayer(Layer, frozen=True):
    """Hides the facts beneath it that match a pattern in `hides`, and then `adds` its own.

    An added fact also hides its opposite, and other values of a single-valued relation. `bounds` gives concepts
    a least and a greatest value for some features, `radii` gives all their diamonds one radius, and the features
    in `masks` have no say. In a stack, a higher `priority` (by default 0) lies on top.
    """

    def __post_init__(self) -> None:
        force_setattr(self, "name", checked_name(self.name, "a layer's name"))
        force_setattr(self, "adds", checked_patterns(self.adds, f"what {self.name} adds"))
        force_setattr(self, "hides", checked_patterns(self.hides, f"what {self.name} hides"))
        force_setattr(self, "masks", checked_names(self.masks, "the masks"))
        for field, check in (("bounds", checked_bounds), ("radii", checked_radii), ("priority", checked_number)):
            if (given := getattr(self, field)) is not None:
                force_setattr(self, field, check(given, f"the {field}"))
        for fact in self.adds:
            if any(map(is_variable, (fact.subject, fact.object, *(fact.qualifiers or {}).values()))):
                raise InputError(f"{self.name} cannot add a fact with a variable: {describe_record(fact)}")


Layers: TypeAlias = Iterable[TheoryLayer | str] | None
"""A `context_stack`: layers, and names of stored ones."""


class TheoryStack:
    """Layers from the bottom up: by priority, and of equals the later on top. It never changes."""

    __slots__ = ("_layers",)

    def __init__(self, layers: Iterable[TheoryLayer] = ()) -> None:
        given = list(layers) if isinstance(layers, Iterable) else [layers]
        if strays := [layer for layer in given if not isinstance(layer, TheoryLayer)]:
            raise InputTypeError(f"a TheoryStack takes a sequence of TheoryLayers, not {strays[0]!r}")
        self._layers = tuple(sorted(given, key=lambda layer: layer.priority or 0))

    def __iter__(self) -> Iterator[TheoryLayer]:
        return iter(self._layers)

    def __len__(self) -> int:
        return len(self._layers)

    def __repr__(self) -> str:
        return f"TheoryStack({list(self._layers)})"

    @property
    def names(self) -> list[str]:
        return [layer.name for layer in self._layers]

    @property
    def masks(self) -> list[str]:
        return list(dict.fromkeys(name for layer in self._layers for name in layer.masks))

    def push(self, layer: TheoryLayer) -> TheoryStack:
        """A new stack, with this layer too."""
        return TheoryStack((*self._layers, layer))


def checked_patterns(patterns: object, what: str) -> tuple[Fact, ...]:
    if not isinstance(patterns, Iterable) or isinstance(patterns, str):
        raise wrong_type(what, "a sequence of Facts", patterns)
    return tuple(map(checked_pattern, patterns))


def checked_stack(stack: object) -> tuple[TheoryLayer | str, ...]:
    if stack is None:
        return ()
    layers = tuple(stack) if isinstance(stack, Iterable) and not isinstance(stack, str) else None
    if layers is None or not all(isinstance(layer, TheoryLayer | str) for layer in layers):
        raise wrong_type("context_stack", "a sequence of TheoryLayers or their names", stack)
    return layers
