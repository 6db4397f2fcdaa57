"""Rows as facts, rules and declarations."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from pybrain.readers.block import RowBlock, is_text
from pybrain.readers.cells import read_label, read_name
from pybrain.readers.layout import Layout
from pybrain.readers.rows import CellError, Rows
from pybrain.readers.statements import (
    RELATION_NAME,
    declared_by,
    read_conclusion,
    read_denial,
    read_polarity,
    read_premises,
    read_property,
    read_qualifiers,
)

_READERS: dict[str, Callable[[Any], Any]] = {
    "subject": read_name,
    "relation": read_name,
    "negated": read_denial,
    "polarity": read_polarity,
    "qualifiers": read_qualifiers,
    "premises": read_premises,
    "conclusion": read_conclusion,
    "property": read_property,
    "other": read_name,
}
_NEEDS = {
    "fact": ("subject", "relation", "object"),
    "rule": ("premises", "conclusion"),
    "declaration": ("relation", "property"),
}
_MAY_HAVE = {"fact": ("negated", "qualifiers"), "rule": (), "declaration": ("other",)}


def split_events_from_facts(rows: Rows, layout: Layout) -> Iterator[tuple[Rows, bool]]:
    """The rows in runs, each with whether it states facts. A row with an action is an event."""
    action = layout.column_of("action")
    if not layout.has_facts or not action:
        yield rows, layout.has_facts
        return
    block = RowBlock(rows, layout)
    marks = [
        block.cells(column) for role in ("relation", "premises", "conclusion") if (column := layout.column_of(role))
    ]
    stating = (
        action_cell is None and any(cells) for action_cell, *cells in zip(block.cells(action), *marks, strict=True)
    )
    start = 0
    for states, run in groupby(stating):
        stop = start + sum(1 for _ in run)
        yield rows.slice(start, stop), states
        start = stop


def fact_columns(block: RowBlock, layout: Layout, objects: list[Any] | None) -> dict[str, list[Any]]:
    """The columns of a batch, with each row's `kind`. `objects` are the values in the object's column."""
    size = len(block.rows)
    columns = {} if objects is None else {"object": objects}
    for role, read in _READERS.items():
        if column := layout.column_of(role):
            cells = block.cells(column)
            columns[role] = cells if read is read_name and is_text(cells) else block.read(column, cells, read)
    _join_polarity(block, columns)
    _join_qualifiers(block, layout, columns)
    if columns.keys() & {"premises", "conclusion", "property"} or _may_declare(columns.get("subject", ())):
        return _with_kinds(block, columns)
    for role in _NEEDS["fact"]:
        block.require(role, columns.get(role) or [None] * size)
    return {"kind": ["fact"] * size, **columns}


def _join_polarity(block: RowBlock, columns: dict[str, list[Any]]) -> None:
    for row, denied in enumerate(columns.pop("polarity", ())):
        negated = columns.setdefault("negated", [None] * len(block.rows))
        if denied is not None:
            if negated[row] not in (None, denied):
                block.faults.setdefault(row, CellError("its polarity and its negation disagree"))
            negated[row] = denied


def _join_qualifiers(block: RowBlock, layout: Layout, columns: dict[str, list[Any]]) -> None:
    for column, name in layout.qualifiers():
        joined = columns.setdefault("qualifiers", [None] * len(block.rows))
        for row, value in enumerate(block.read(column, block.cells(column), read_label)):
            if value not in (None, ""):
                joined[row] = dict(joined[row] or {})  # Rows with the same cell share what was read from it.
                if joined[row].setdefault(name, value) != value:
                    block.faults.setdefault(row, CellError(f"the row gives its {name} twice, and differently"))
    if "qualifiers" in columns:
        columns["qualifiers"] = [cell or None for cell in columns["qualifiers"]]


def _may_declare(subjects: Any) -> bool:
    return any(map(RELATION_NAME.fullmatch, filter(None, set(subjects))))


def _with_kinds(block: RowBlock, columns: dict[str, list[Any]]) -> dict[str, list[Any]]:
    rows = []
    for index in range(len(block.rows)):
        row = {role: cells[index] for role, cells in columns.items() if cells[index] is not None}
        if row.get("negated") is False:
            del row["negated"]
        if row.keys() == set(_NEEDS["fact"]) and (found := declared_by(row["subject"], row["relation"], row["object"])):
            row = {"relation": row["subject"], "property": found[0], **({"other": found[1]} if found[1] else {})}
        kind = "rule" if row.keys() & _NEEDS["rule"] else "declaration" if "property" in row else "fact"
        if missing := [role for role in _NEEDS[kind] if role not in row]:
            block.faults.setdefault(index, CellError(f"the {kind} has no {missing[0]}"))
        if extra := [role for role in row if role not in (*_NEEDS[kind], *_MAY_HAVE[kind])]:
            block.faults.setdefault(index, CellError(f"the row is a {kind}, which cannot have {extra[0]!r}"))
        rows.append({"kind": kind, **row})
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}
