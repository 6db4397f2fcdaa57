"""A table's columns of values: which cells are numbers, and which are labels, such as versions, that look like them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache, partial
from itertools import islice
from operator import methodcaller
from typing import Any, TypeAlias

from pybrain.model.findings import Findings
from pybrain.readers.block import RowBlock, around_gaps, is_text
from pybrain.readers.cells import PaddedFloat, as_written, read_value
from pybrain.readers.layout import Layout
from pybrain.readers.numbers import NumberReader, are_versions, is_label, may_be_version, number_in_text
from pybrain.readers.rows import quoted

Survey: TypeAlias = Callable[[Callable[[RowBlock], list[Any]]], Iterator[Any]]
"""Gives the cells that a function picks from each block, from the top of the table, on a pass of their own."""

_PADDED = re.compile(r"[0-9]+\.[0-9]+0")
_LIKE_A_VERSION = re.compile(r"^[0-9]{1,8}\.[1-9]0$", re.MULTILINE)
_SURVEYED_VERSIONS = 2000


class ValueReader:
    """Reads the values in the successive blocks of one table, remembering what each column was found to hold."""

    def __init__(self, layout: Layout, findings: Findings, survey: Survey) -> None:
        self._layout = layout
        self._options = layout.options
        self._findings = findings
        self._survey = survey
        self._numbers: dict[str, NumberReader] = {}
        self._noted: set[tuple[str, str]] = set()
        self._holds_versions = cache(self._survey_versions)

    def read(self, block: RowBlock, column: str, name: str, *, note: bool = True) -> list[Any]:
        """The values in a column, called `name` by the user. With `note`, text such as "5 kg" is reported."""
        cells = block.cells(column)
        kept = map(self._layout.indexes, self._options.as_text)
        holds_labels = (as_text := self._layout.indexes(column) in kept) or is_label(name)
        if block.rows.delimiter is not None:
            values = cells if holds_labels else self._numbers_in(block, column, block.rows.delimiter)
        elif is_text(cells):
            values = cells
        else:
            cells = (
                [as_written(cell) if isinstance(cell, int | float) else cell for cell in cells] if as_text else cells
            )
            values = block.read(column, cells, read_value)
        if note and not holds_labels and (column, "text") not in self._noted and (text := number_in_text(values)):
            self._noted.add((column, "text"))
            self._findings.note(f"column {quoted(column)}: values such as {quoted(text)} are kept as text, not numbers")
        return self._with_versions(block, column, name, values) if float in map(type, values) else values

    def _with_versions(self, block: RowBlock, column: str, name: str, values: list[Any]) -> list[Any]:
        """The values, with text in place of each version that has lost a zero as a number."""
        cells, attributes = block.cells(column), self._attributes(column, block)
        if block.rows.delimiter is None and {PaddedFloat, Decimal}.isdisjoint(map(type, cells)):
            return values
        versions = {one for one in set(attributes or [name]) if one and may_be_version(one)}
        if not versions and not attributes and self._holds_versions(column):
            versions = {name}
        if versions:
            values = values.copy()
            for row, attribute in enumerate(attributes or [name] * len(cells)):
                if attribute in versions and type(values[row]) is float and _PADDED.fullmatch(as_written(cells[row])):
                    values[row] = as_written(cells[row])
        if (column, "zero") not in self._noted:
            written = (cell for cell, value in zip(cells, values, strict=True) if type(value) is float)
            if found := _LIKE_A_VERSION.search(
                "\n".join(written if block.rows.delimiter else map(as_written, written))
            ):
                self._noted.add((column, "zero"))
                cause = f"{found[0]} is read as the number {found[0][:-1]}; if it is a label, such as a version"
                self._findings.note(f"column {quoted(column)}: {cause}, give --as-text")
        return values

    def _survey_versions(self, column: str) -> bool:
        cells = islice(self._survey(methodcaller("cells", column)), _SURVEYED_VERSIONS)
        if found := not self._options.decimal and are_versions(map(as_written, cells)):
            self._findings.note(f"column {quoted(column)} seems to hold versions, so one such as 1.10 is kept as text")
        return found

    def _numbers_in(self, block: RowBlock, column: str, delimiter: str) -> list[Any]:
        if column not in self._numbers:
            survey = partial(self._survey, partial(self._quantities, column))
            self._numbers[column] = NumberReader(column, self._options.decimal, delimiter, survey, self._findings)
        numbers, quantities = self._numbers[column], self._quantities(column, block)
        values = around_gaps(quantities, numbers.read_regular) or block.read(column, quantities, numbers.read)
        return [cell if value is None else value for cell, value in zip(block.cells(column), values, strict=True)]

    def _quantities(self, column: str, block: RowBlock) -> list[Any]:
        """A column's cells, without the values that events and facts give to attributes such as a version."""
        cells, attributes = block.cells(column), self._attributes(column, block)
        if not attributes:
            return cells
        labels = {name for name in set(attributes) if name and is_label(name)}
        return [None if name in labels else cell for name, cell in zip(attributes, cells, strict=True)]

    def _attributes(self, column: str, block: RowBlock) -> list[str | None]:
        """What each row's cell is the value of, if another column says so."""
        column_of = self._layout.column_of
        naming = {column_of("value"): column_of("object"), column_of("object"): column_of("relation")}.get(column)
        names = block.cells(naming) if naming else []
        return names if block.rows.delimiter else [name if isinstance(name, str) else None for name in names]
