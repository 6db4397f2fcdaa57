"""Where concepts, named layers and usage are kept, and rows become vectors."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from pybrain.errors import InputError, InputTypeError
from pybrain.model.findings import Report
from pybrain.model.names import keyword
from pybrain.model.values import checked_name, checked_names, checked_number, wrong_type
from pybrain.model.wording import listed
from pybrain.reason.catalogue import Catalogue
from pybrain.reason.config import Config, checked_config
from pybrain.reason.fact_store import FactStore
from pybrain.reason.facts import Snapshot
from pybrain.reason.geometry.examples import Examples, check_distinct, checked_row
from pybrain.reason.geometry.features import checked_cell
from pybrain.reason.geometry.matcher import blank_vector
from pybrain.reason.geometry.math_engine import Vector
from pybrain.reason.geometry.space import CHECKSUM_WIDTH, FeatureLayout
from pybrain.reason.layers import TheoryLayer
from pybrain.reason.reasoner import Knowledge
from pybrain.reason.usage import UsageStats, usage_at
from pybrain.records import Concept, Entry, Feature, Layer, Learned, Table, Usage

T = TypeVar("T")


class ConceptStore:
    """Writes records to `facts`, by default a new `FactStore`. A `Reasoner` over the same facts judges by them."""

    def __init__(self, facts: FactStore | None = None, config: Config | None = None) -> None:
        if not isinstance(facts, FactStore | None):
            raise InputTypeError(f"a ConceptStore needs a FactStore, not {type(facts).__name__}")
        self._store = FactStore() if facts is None else facts
        self.facts: Knowledge = self._store
        self.config = checked_config(config)

    def learn(
        self,
        rows: Iterable[Mapping[str, Any]],
        labels: Iterable[object],
        *,
        ignore: Iterable[str] = (),
        source: str | None = None,
        replace: bool = False,
    ) -> Report:
        """Learn a concept for each label. `labels` has one for each row, or is the key under which rows have theirs.

        Each call learns a table of its own, named by `source`. The same table is not learned twice, and another
        under the same name is refused, unless it is to `replace` the first.
        """
        return self._learn(Examples.of(rows, labels, checked_names(ignore, "the ignored columns")), source, replace)

    def encode(self, row: Mapping[str, Any], *, table: str | os.PathLike[str] | None = None, at: Any = None) -> Vector:
        """The row as a vector, for a `table` or else for those that have its columns. None is a missing value."""
        return self.facts.view(lambda snapshot: encode(snapshot.catalogue, row, table, self.config), at)

    def names(self, at: Any = None) -> list[str]:
        """The concepts' names, sorted."""
        return self.facts.view(lambda snapshot: sorted(snapshot.catalogue.concepts), at)

    def tables(self, at: Any = None) -> dict[str, tuple[Feature, ...]]:
        """The features of each, by its source."""
        tables = self.facts.view(lambda snapshot: snapshot.catalogue.tables.values(), at)
        return {table.source: table.record.features for table in tables}

    def save_layer(self, layer: TheoryLayer, *, source: str | None = None) -> int:
        """From now on, a `context_stack` can have the layer's name in its place. Returns the step."""
        if not isinstance(layer, TheoryLayer):
            raise wrong_type("a layer", "a TheoryLayer", layer)
        self.facts.view(lambda snapshot: snapshot.catalogue.check(layer), None)
        return self._append(Layer(**asdict(layer)), source)

    def layers(self, at: Any = None) -> dict[str, TheoryLayer]:
        catalogue = self.facts.view(lambda snapshot: snapshot.catalogue, at)
        return {name: catalogue.layer(name) for name in catalogue.layers}

    def record_usage(self, name: str, *, source: str | None = None) -> int:
        """Count one use of a concept, or of any name. Asking never does. Returns the step."""
        return self._append(Usage(checked_name(name, "the name")), source)

    def set_priority(self, name: str, priority: float, *, source: str | None = None) -> int:
        """From 0 to 1, in place of what its uses earn it. Returns the step."""
        return self._append(Usage(checked_name(name, "the name"), checked_number(priority, "a priority", 0, 1)), source)

    def usage(self, name: str, at: Any = None) -> UsageStats:
        return self.facts.view(lambda snapshot: usage_at(snapshot, checked_name(name, "the name")), at)

    # A brain overrides these three, to write to its log.

    def _writing(self, work: Callable[[Snapshot], T]) -> T:
        return self._store.view(work, None)

    def _add(self, entries: Sequence[Entry]) -> range:
        return self._store.extend(entries)

    def _withdraw(self, step: int, source: str) -> int:
        return self._store.retract(step)

    def _append(self, record: Learned, source: str | None) -> int:
        entry = Entry(record=record, source=None if source is None else checked_name(source, "the source"))
        return self._writing(lambda _: self._add([entry]).start)

    def _learn(self, examples: Examples, source: str | None, replacing: bool) -> Report:
        source = None if source is None else checked_name(source, "the source")
        if replacing and source is None:
            raise InputError("only a table with a source can be replaced")
        table, concepts = examples.learn(self.config.sceptic)  # It may take long, and so holds no lock.
        return self._writing(lambda snapshot: self._keep(snapshot, examples, table, concepts, source, replacing))

    def _keep(
        self,
        snapshot: Snapshot,
        examples: Examples,
        table: Table,
        concepts: list[Concept],
        source: str | None,
        replacing: bool,
    ) -> Report:
        findings, last = examples.findings, snapshot.step
        tables = list(snapshot.catalogue.tables.values())
        # A file from before strays were counted has none, and gets them only when the table is replaced.
        forms = [concepts, concepts if replacing else [replace(one, strays=0) for one in concepts]]
        for old in tables:
            is_same = replace(old.record, start=0) == table and [one.record for one in old.concepts] in forms
            if is_same and source in (None, old.source):
                findings.note(f"already learned, at step {old.step}")
                return findings.report(old.source, range(last + 1, last + 1))
            if old.source == source and not replacing:
                cause = f"step {old.step} learned something else from {source}; --replace retracts that and learns anew"
                raise InputError(cause, findings.source)
        for old in tables:
            if old.source == source:
                last = self._withdraw(old.step, old.source)
                findings.note(f"step {last} retracts what was learned before")
        keys = {keyword(feature.name) for feature in table.features}
        alike = [
            old for old in tables if old.source != source and keys == {keyword(f.name) for f in old.record.features}
        ]
        if alike:
            others = listed(old.source for old in alike)
            findings.note(f"the same features are in {others}; each table keeps its own scales and its own diamonds")
        # A retracted table keeps its dimensions, since a question may be about a step at which it held.
        earlier = [entry.record for entry in snapshot.store.learned if isinstance(entry.record, Table)]
        start = earlier[-1].start + FeatureLayout(earlier[-1].features).width + CHECKSUM_WIDTH if earlier else 0
        source = source or f"table-{last + 1}"
        entries = [Entry(record=concept, source=source, parent=last + 1) for concept in concepts]
        return findings.report(source, self._add([Entry(record=replace(table, start=start), source=source), *entries]))


def encode(catalogue: Catalogue, row: object, table: str | os.PathLike[str] | None, config: Config) -> Vector:
    given = checked_row(row, "the row")
    catalogue.check_columns(given)
    check_distinct(given)
    steps = catalogue.steps_of(table)
    spaces = [space for space in catalogue.spaces if space.table.step in steps]
    names = {keyword(name): name for name in given}
    spaces = [space for space in spaces if space.columns >= names.keys()] or spaces
    used = {key for space in spaces for key in space.keys}
    cells = {key: checked_cell(given[name], name) for key, name in names.items() if key in used}
    textual = {key for space in spaces for key, numeric in zip(space.keys, space.numeric, strict=True) if not numeric}
    for key, cell in cells.items():
        if isinstance(cell, str) and key not in textual:
            raise InputTypeError(f"{names[key]} must be a number, not {given[names[key]]!r}")
    vector = blank_vector(catalogue, config)
    for space in spaces:
        vector[space.place] = space.encode_row(cells)
    return vector
