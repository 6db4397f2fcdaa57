"""Labelled rows, checked and in columns, and what is learned from them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from pybrain.errors import InputError
from pybrain.model.findings import Findings
from pybrain.model.names import exact, keyword, loose
from pybrain.model.values import checked_text, wrong_type
from pybrain.model.wording import counted, listed
from pybrain.reason.geometry.cover import learn_cover
from pybrain.reason.geometry.features import Cell, category_of, checked_cell, choose_features
from pybrain.reason.geometry.math_engine import MISSING
from pybrain.reason.geometry.space import FeatureLayout
from pybrain.records import Concept, Table


class Examples(Struct):
    """Each column holds numbers or else text. `lines` say where the rows are from, and `label` the labels."""

    columns: dict[str, list[Cell]]
    labels: list[str | None]
    lines: Sequence[int]
    findings: Findings
    label: str | None = None
    ignored: tuple[str, ...] = ()

    @classmethod
    def of(cls, rows: Any, labels: Any, ignore: Sequence[str]) -> Examples:
        """From mappings, and a label for each or the key under which each has it."""
        if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
            raise wrong_type("the rows", "a sequence of mappings", rows)
        if isinstance(labels, Mapping | set) or not isinstance(labels, Iterable):
            raise wrong_type("the labels", "a sequence, or a column's name", labels)
        rows = list(rows)
        raw: dict[str, list[Any]] = {}
        for index, row in enumerate(rows):
            for name, cell in checked_row(row, f"row {index + 1:,}").items():
                if name not in raw:
                    raw[name] = [None] * len(rows)
                raw[name][index] = cell
        label = column_named(labels, raw) if isinstance(labels, str) else None
        if len(given := list(labels) if label is None else raw.pop(label)) != len(rows):
            raise InputError(f"there are {counted(len(rows), 'row')}, but {counted(len(given), 'label')}")
        ignored = tuple(column_named(name, raw) for name in ignore)
        columns = {name: _column(name, cells) for name, cells in raw.items() if name not in ignored}
        named = [label_of(cell, f"row {index:,}: the label") for index, cell in enumerate(given, 1)]
        return cls(columns, named, range(1, len(rows) + 1), Findings("the rows"), label, ignored)

    def learn(self, sceptic: float) -> tuple[Table, list[Concept]]:
        findings, note = self.findings, self.findings.note
        check_distinct(self.columns, findings.source)
        rows = self._without_faulty(range(len(self.lines)), list(map(bool, self.labels)), "have no label")
        if not rows:
            raise InputError("there is no labelled row to learn from", findings.source)
        features = choose_features({name: [cells[row] for row in rows] for name, cells in self.columns.items()}, note)
        if not (layout := FeatureLayout(features)).varying.any():
            cause = "; ".join(["no column has values that could tell one row from another", *findings.notes])
            raise InputError(cause, findings.source)
        columns = [self.columns[name] for name in layout.names]
        codes = np.array([layout.encode([cells[row] for cells in columns]) for row in rows])
        usable = (codes[:, layout.starts[layout.varying]] != MISSING).any(axis=1)
        rows = self._without_faulty(rows, usable.tolist(), "have no value for any feature")
        labels = [str(self.labels[row]) for row in rows]
        concepts = learn_cover(layout, codes[usable], labels, [self.lines[row] for row in rows], sceptic)
        self._note_weak_concepts(concepts)
        ignored = (*self.ignored, *(name for name in self.columns if name not in layout.names))
        return Table(tuple(features), 0, self.label, tuple(filter(None, ignored))), concepts

    def _without_faulty(self, rows: Sequence[int], keep: Sequence[bool], fault: str) -> list[int]:
        if lost := [str(self.lines[row]) for row, kept in zip(rows, keep, strict=True) if not kept]:
            self.findings.note(f"rows that {fault} were left out: {listed(lost)}")
        return [row for row, kept in zip(rows, keep, strict=True) if kept]

    def _note_weak_concepts(self, concepts: list[Concept]) -> None:
        note = self.findings.note
        if single := [concept.name for concept in concepts if concept.examples == 1]:
            note(f"these concepts have one example, so their size is a guess: {listed(single)}")
        if contested := sorted(one.row for concept in concepts for one in concept.diamonds if one.share < 1):
            note(f"equal rows have different labels, and are never judged certain: {listed(map(str, contested))}")
        spellings: dict[str, str] = {}
        twins = [(spellings.setdefault(loose(one.name), one.name), one.name) for one in concepts]
        if twins := [pair for pair in twins if pair[0] != pair[1]]:
            pairs = listed(map(" and ".join, twins))
            note(f"these labels differ only in case, spaces or underscores, and are kept apart: {pairs}")


def checked_row(row: object, what: str) -> Mapping[str, Any]:
    if not isinstance(row, Mapping):
        raise wrong_type(what, "a mapping of features to values", row)
    return {exact(checked_text(name, f"a feature's name in {what}")): cell for name, cell in row.items()}


def check_distinct(names: Iterable[str], source: str | None = None) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (key := keyword(name)) in seen:
            raise InputError(f"the columns {seen[key]!r} and {name!r} have one name; rename one", source)
        seen[key] = name


def column_named(name: str, columns: Iterable[str], source: str | None = None) -> str:
    names = list(columns)
    if not (found := [one for one in names if keyword(one) == keyword(name)]):
        raise InputError(f"there is no column {name!r}; the columns are: {listed(map(repr, names), 40)}", source)
    return name if name in found else found[0]


def label_of(cell: object, what: str) -> str | None:
    if isinstance(cell, int | np.integer) and not isinstance(cell, bool):
        return str(cell)
    return None if (checked := checked_cell(cell, what)) is None else category_of(checked)


def _column(name: str, given: list[Any]) -> list[Cell]:
    cells, first = [], None
    for row, raw in enumerate(given, 1):
        try:
            cells.append(cell := checked_cell(raw, name))
        except InputError as error:
            raise type(error)(f"row {row:,}: {error}") from None
        if first is None:
            first = cell
        elif cell is not None and type(cell) is not type(first):
            raise InputError(f"row {row:,}: {name} mixes numbers and text, as {first!r} and {raw!r}")
    return cells
