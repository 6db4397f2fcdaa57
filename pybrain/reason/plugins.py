"""Relations that are computed rather than stored, and the registry of the plugins that compute them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from pybrain.errors import PybrainError
from pybrain.model.numerals import number, quantity, to_number
from pybrain.model.values import checked_value, wrong_type
from pybrain.reason.fact_store import FactStore
from pybrain.reason.terms import DISJOINT_WITH, IS_A, relation_key
from pybrain.records import Fact, Value

ENTRY_POINTS = "pybrain.plugins"

UNSURE = 0.5
"""The confidence of an outcome that holds under one reading of its operands, and not under another."""

_RESERVED = (IS_A, DISJOINT_WITH)


class PluginError(PybrainError):
    """A plugin cannot be loaded, is declared wrongly, or has failed."""


class Outcome(Struct, frozen=True, repr_omit_defaults=True):
    """Whether a relation `holds`, and the `value` that it results in, if any.

    Where the computation is impossible, `holds` is None, with a code in `reason` and a sentence in `explanation`.
    A `confidence` below 1 makes what rests on the outcome only plausible, and those two may say why. The registry
    fills in `plugin`.
    """

    holds: bool | None
    value: Value = None
    confidence: float = 1.0
    reason: str | None = None
    explanation: str | None = None
    plugin: str | None = None


class Plugin(ABC):
    """Computes `relations`. It keeps no state: the same operands always give the same outcome."""

    name: str
    relations: Collection[str]
    functions: Collection[str] = ()
    """Those of the relations whose object it can find, given only the subject."""

    @abstractmethod
    def evaluate(self, relation: str, subject: Value, object: Value) -> Outcome | None:
        """None for operands that are not its kind. For one of `functions`, an `object` of None asks for the value."""


class PluginRegistry:
    """Plugins, tried in order. With `installed`, those that packages offer as entry points come after `plugins`."""

    def __init__(self, plugins: Iterable[Plugin] = (), *, installed: bool = False) -> None:
        self.revision = 0
        """How often `register` has been called."""
        self._by_relation: dict[str, list[tuple[Plugin, str]]] = {}
        self._names: set[str] = set()
        self._undiscovered = installed
        for plugin in plugins:
            self._add(plugin)

    def register(self, plugin: Plugin) -> None:
        self._discover()
        self._add(plugin)
        self.revision += 1

    def is_computable(self, relation: str) -> bool:
        return bool(self._plugins(relation))

    def is_function(self, relation: str) -> bool:
        return any(name in plugin.functions for plugin, name in self._plugins(relation))

    def evaluate(self, relation: str, subject: Value, object: Value) -> Outcome | None:
        """The outcome from the first plugin that takes these operands."""
        for plugin, name in self._plugins(relation):
            if object is None and name not in plugin.functions:
                continue
            try:
                if (outcome := plugin.evaluate(name, subject, object)) is not None:
                    return _checked(outcome, plugin)
            except Exception as error:
                raise PluginError(
                    f"the plugin {plugin.name} failed on {subject!r} {name} {object!r}: {type(error).__name__}: {error}"
                ) from error
        return None

    @staticmethod
    def extract_numeric_value(operand: Value, store: FactStore | None = None) -> Value:
        """The number or quantity that `operand` is, or that is its only stored `HAS_VALUE`; otherwise None."""
        if (amount := number(operand)) is not None:
            return to_number(amount) if not amount or 1e-308 <= abs(amount) <= 1e308 else None
        if quantity(operand) is not None:
            return operand
        if store is None or not isinstance(operand, str):
            return None
        values = {found["?value"] for found in store.match(Fact(operand, "HAS_VALUE", "?value"))}
        return PluginRegistry.extract_numeric_value(values.pop()) if len(values) == 1 else None

    def _plugins(self, relation: str) -> list[tuple[Plugin, str]]:
        if (key := relation_key(relation)) in _RESERVED:  # So that IS_A never triggers the slow entry-point search.
            return []
        self._discover()
        return self._by_relation.get(key, [])

    def _discover(self) -> None:
        if self._undiscovered:
            found = _installed()
            for plugin in found:
                self._check(plugin)
            self._undiscovered = False
            for plugin in found:
                self._add(plugin)

    def _add(self, plugin: Plugin) -> None:
        self._check(plugin)
        self._names.add(plugin.name)
        for relation in plugin.relations:
            self._by_relation.setdefault(relation_key(relation), []).append((plugin, relation))

    def _check(self, plugin: object) -> None:
        if not isinstance(plugin, Plugin):
            raise wrong_type("a plugin", "an instance of pybrain.reason.Plugin", plugin)
        relations = getattr(plugin, "relations", None)
        if not isinstance(getattr(plugin, "name", None), str) or not isinstance(relations, Collection):
            raise PluginError(f"the plugin {type(plugin).__name__} needs a name and a collection of relations")
        if isinstance(relations, str) or not all(isinstance(relation, str) for relation in relations):
            raise PluginError(f"the relations of the plugin {plugin.name} must be a collection of names")
        if plugin.name in self._names:
            raise PluginError(f"there is already a plugin named {plugin.name}")
        if any(relation_key(relation) in _RESERVED for relation in relations):
            raise PluginError(f"the plugin {plugin.name} cannot compute IS_A or DISJOINT_WITH")


def _checked(outcome: object, plugin: Plugin) -> Outcome:
    if not isinstance(outcome, Outcome) or not isinstance(outcome.holds, bool | None):
        raise TypeError(f"it must return None or an Outcome that holds True, False or None, not {outcome!r}")
    if not 0 < outcome.confidence <= 1:
        raise ValueError(f"a confidence must be above 0 and at most 1, not {outcome.confidence}")
    return replace(outcome, value=checked_value(outcome.value, "its value"), plugin=plugin.name)


@cache
def _installed() -> tuple[Plugin, ...]:
    from importlib.metadata import entry_points

    plugins: dict[str, Plugin] = {}
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: (point.name, point.value)):
        try:
            plugin = point.load()()
            if not isinstance(plugin, Plugin):
                raise TypeError("it is not a subclass of pybrain.reason.Plugin")
            if plugins.setdefault(plugin.name, plugin) is not plugin:
                raise ValueError(f"there is already a plugin named {plugin.name}")
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise PluginError(f"the plugin {point.name} ({point.value}) cannot be loaded: {cause}") from error
    return tuple(plugins.values())
