"""The tables, concepts and layers that are in force at one moment, by name. Nothing here needs NumPy."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import PurePath
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from pybrain.core.doubt import Doubt, respelling
from pybrain.core.names import AmbiguousName, Names, NameSet
from pybrain.errors import InputError
from pybrain.model.names import exact, keyword
from pybrain.model.values import checked_name
from pybrain.model.wording import listed
from pybrain.reason.layers import TheoryLayer
from pybrain.reason.learned import LearnedConcept, LearnedTable
from pybrain.records import Concept, Entry, Feature, Layer, Table

if TYPE_CHECKING:
    from pybrain.reason.geometry.space import FeatureSpace


class Catalogue:
    def __init__(self, entries: Iterable[Entry], aliases: Names) -> None:
        self.tables: dict[int, LearnedTable] = {}
        self.concepts: dict[str, list[LearnedTable]] = {}
        """For each name, the tables that teach it."""
        self.layers: dict[str, Layer] = {}
        self.names = NameSet(self.concepts)
        self._aliases = aliases
        for entry in entries:
            match record := entry.record:
                case Table():
                    self.tables[entry.step] = LearnedTable(entry.source or "", entry.step, record, [])
                case Concept() if table := self.tables.get(entry.parent or 0):
                    name = self._aliases.canonical(record.name)
                    table.concepts.append(LearnedConcept(name, entry.step, record))
                    self.concepts.setdefault(name, []).append(table)
                case Layer():
                    self.layers[record.name] = record

    @cached_property
    def spaces(self) -> list[FeatureSpace]:
        from pybrain.reason.geometry.space import FeatureSpace

        return list(map(FeatureSpace, self.tables.values()))

    @cached_property
    def features(self) -> dict[str, list[Feature]]:
        """By their keywords."""
        features: dict[str, list[Feature]] = {}
        for table in self.tables.values():
            for feature in table.record.features:
                features.setdefault(keyword(feature.name), []).append(feature)
        return features

    @cached_property
    def columns(self) -> set[str]:
        """The keywords of the features, and of the columns that were left out."""
        records = [table.record for table in self.tables.values()]
        others = (name for record in records for name in (*record.ignored, record.label or ""))
        return {*self.features, *map(keyword, others)}

    def meanings(self, name: str) -> list[str]:
        """The concepts that a name may mean."""
        try:
            meant = self._aliases.canonical(self._aliases.resolve(name, [self.names]))
        except AmbiguousName as ambiguous:
            return ambiguous.names
        return [meant] if meant in self.concepts else []

    def concept(self, name: str) -> str:
        if len(meant := self.meanings(exact(name))) != 1:
            raise _unknown("concept", name, meant or self.concepts)
        return meant[0]

    def respelling(self, name: str) -> Doubt | None:
        """For a name that means one concept."""
        return respelling(exact(name), self._aliases.resolve(exact(name), [self.names]) or name)

    def layer(self, name: str) -> TheoryLayer:
        if (layer := self.layers.get(exact(name))) is None:
            raise _unknown("layer", name, self.layers)
        return TheoryLayer(**asdict(layer))

    def steps_of(self, table: str | os.PathLike[str] | None) -> list[int]:
        """The steps of all the tables, or of those with this source, or else with a file of this path or name."""
        if table is None:
            return list(self.tables)
        table = checked_name(os.fspath(table) if isinstance(table, os.PathLike) else table, "the table")
        tables = self.tables.values()
        steps = [one.step for one in tables if one.source in (table, os.path.realpath(table))]
        steps = steps or [one.step for one in tables if table in (PurePath(one.source).name, PurePath(one.source).stem)]
        if not steps:
            raise _unknown("table", table, [one.source for one in tables])
        return steps

    def check_columns(self, names: Iterable[str]) -> None:
        for name in names:
            if keyword(name) not in self.columns:
                raise _unknown("feature", name, [features[0].name for features in self.features.values()])

    def check(self, layer: TheoryLayer) -> None:
        """A name that is misspelled in a layer would otherwise change nothing, and nobody would know."""
        try:
            self.check_columns(layer.masks)
            for name in layer.radii or ():
                self.concept(name)
            for name, bounds in (layer.bounds or {}).items():
                tables = self.concepts[self.concept(name)]
                numeric = [one.name for table in tables for one in table.record.features if one.low < one.high]
                for feature in bounds:
                    if keyword(feature) not in map(keyword, numeric):
                        raise _unknown("numeric feature", feature, numeric)
        except InputError as error:
            raise InputError(f"the layer {layer.name}: {error}") from None


def _unknown(kind: str, name: str, known: Collection[str]) -> InputError:
    from difflib import get_close_matches

    if not known:
        return InputError(f"there is no {kind} {name!r}, nor any other")
    closest = get_close_matches(name, known)
    return InputError(f"there is no {kind} {name!r}; the {kind}s are: {listed(dict.fromkeys((*closest, *known)))}")
