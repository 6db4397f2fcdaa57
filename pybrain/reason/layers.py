"""Suppositions: facts that are added or hidden for one question, and leave the store as it was."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import force_setattr

from pybrain.errors import InputError, InputTypeError
from pybrain.intake import checked_name, checked_pattern, is_variable
from pybrain.records import Fact
from pybrain.wording import describe_record


class TheoryLayer(Struct, frozen=True, repr_omit_defaults=True):
    """Hides the facts beneath it that match a pattern in `hides`, and then `adds` its own."""

    name: str
    adds: tuple[Fact, ...] = ()
    hides: tuple[Fact, ...] = ()

    def __post_init__(self) -> None:
        force_setattr(self, "name", checked_name(self.name, "a layer's name"))
        force_setattr(self, "adds", checked_patterns(self.adds, f"what {self.name} adds"))
        force_setattr(self, "hides", checked_patterns(self.hides, f"what {self.name} hides"))
        for fact in self.adds:
            if any(map(is_variable, (fact.subject, fact.object, *(fact.qualifiers or {}).values()))):
                raise InputError(f"{self.name} cannot add a fact with a variable: {describe_record(fact)}")


def checked_patterns(patterns: object, what: str) -> tuple[Fact, ...]:
    if not isinstance(patterns, Iterable) or isinstance(patterns, str):
        raise InputTypeError(f"{what} must be a sequence of Facts, not {type(patterns).__name__}")
    return tuple(map(checked_pattern, patterns))


def checked_stack(stack: object) -> tuple[TheoryLayer, ...]:
    if stack is None:
        return ()
    layers = tuple(stack) if isinstance(stack, Iterable) else None
    if layers is None or not all(isinstance(layer, TheoryLayer) for layer in layers):
        raise InputTypeError(f"context_stack must be a sequence of TheoryLayers, not {stack!r}")
    return layers
