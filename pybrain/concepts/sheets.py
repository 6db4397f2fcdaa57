"""A file or a data frame as examples to learn from, or as rows to judge."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, time
from itertools import chain
from typing import Any

from pybrain.errors import InputError
from pybrain.model.findings import Findings
from pybrain.model.wording import listed
from pybrain.readers import ReadOptions, frames
from pybrain.readers.files import open_file
from pybrain.readers.formats import read_named_columns
from pybrain.readers.numbers import NumberReader, is_label, number_in_text
from pybrain.readers.rows import AmbiguityError, CellError, Rows, quoted
from pybrain.readers.text import Text
from pybrain.reason.geometry.examples import Examples, check_distinct, column_named, label_of
from pybrain.reason.geometry.features import Cell, category_of, checked_cell

_NO_VALUE = re.compile(
    r"[-–—?.]+|na|n/a|n\.a\.|nan|null|none|nil|missing|unknown|#[a-z/0]{3,}[!?]?|<na>|\\n", re.IGNORECASE
)
_NO_CATEGORY = ("?", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "<NA>", "\\N")
"""Fewer words count as missing among text, where NA may be North America and "none" an answer."""
_FLOAT = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"-?[1-9][0-9]{0,2}(?:([.,])[0-9]{3}(?:\1[0-9]{3})+|(?:['’ ][0-9]{3})+)")
_FIGURES = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s．，]*(?:[eE][-+]?\d+)?")
_DOTTED_DATE = re.compile(r"\d+\.\d{1,2}\.\d+")
_FEW_CATEGORIES = 12


class Sheet:
    """The `cells` of each column as they were written, and the `lines` of their rows."""

    def __init__(self, blocks: Iterable[Rows], findings: Findings, decimal: str | None) -> None:
        parts = list(blocks)
        names = parts[-1].names if parts else ()
        columns = [list(chain.from_iterable(part.column(index) for part in parts)) for index in range(len(names))]
        # A delimiter at the end of each line, or an object whose members have columns of their own, makes no column.
        named = [
            (name, cells)
            for name, cells in zip(names, columns, strict=True)
            if (name or any(cells)) and dict not in map(type, cells)
        ]
        check_distinct((name for name, _ in named), findings.source)
        self.cells: dict[str, list[Any]] = dict(named)
        self.lines: Sequence[int] = list(chain.from_iterable(part.lines for part in parts))
        self.labels: list[str | None] = []
        self.findings = findings
        self._decimal = decimal
        self._delimiter = parts[-1].delimiter if parts else None
        self._bad: set[int] = set()

    @classmethod
    def of_file(cls, path: str | os.PathLike[str], options: ReadOptions, column: str | None = None) -> Sheet:
        """`column` is one that the header is known to have, which helps to find it below a title."""
        with open_file(path) as file:
            findings = Findings(file.name, skip_bad=options.skip_bad)
            hint = ReadOptions(
                format=options.format, token=column or None, delimiter=options.delimiter, sheet=options.sheet
            )
            return cls(read_named_columns(Text(file, options.encoding), hint, findings), findings, options.decimal)

    @classmethod
    def of_frame(cls, table: Any, options: ReadOptions) -> Sheet:
        blocks = frames.table_rows(table)
        return cls(blocks, Findings("the table", skip_bad=options.skip_bad), options.decimal)

    def examples(self, labels: Any, ignore: Sequence[str], as_text: Sequence[str]) -> Examples:
        """`labels` is a column's name, or a label for each row."""
        label = self.column(labels) if isinstance(labels, str) else None
        ignored, textual = tuple(map(self.column, ignore)), set(map(self.column, as_text))
        if label is None:
            self.labels = Examples.of([{}] * len(self.lines), labels, ()).labels
        else:
            self.read_labels(label)
        names = [name for name in self.cells if name not in (label, *ignored)]
        columns = self.read({name: name not in textual and self._is_numeric(name) for name in names})
        return Examples(columns, self.labels, self.lines, self.findings, label, ignored)

    def column(self, name: str) -> str:
        return column_named(name, self.cells, self.findings.source)

    def read_labels(self, column: str) -> None:
        self.labels = self._read(column, lambda cell: None if cell in _NO_CATEGORY else label_of(cell, "it"))

    def read(self, numeric: dict[str, bool | None]) -> dict[str, list[Cell]]:
        """Some columns, as numbers or as text, or with None as whichever a cell is. Bad rows then leave the sheet."""
        columns = {
            name: self._read(name, _category if is_numeric is False else self._number_reader(name, bool(is_numeric)))
            for name, is_numeric in numeric.items()
        }
        if self._bad:
            kept = [row for row in range(len(self.lines)) if row not in self._bad]
            for cells in (*columns.values(), *self.cells.values(), self.labels, self.lines):
                cells[:] = [cells[row] for row in kept] if cells else []  # type: ignore[index]
        return columns

    def _read(self, name: str, read: Callable[[Any], Any]) -> list[Any]:
        cells, known = [], dict[str, Any]()
        for row, cell in enumerate(self.cells[name]):
            try:
                if type(cell) is str and cell not in known:
                    known[cell] = read(cell)
                cells.append(known[cell] if type(cell) is str else None if cell is None else read(cell))
            except (CellError, InputError) as error:
                cause = f"column {quoted(name)}: {error}"
                if isinstance(error, AmbiguityError):
                    raise InputError(cause, self.findings.source, self.lines[row]) from None
                self.findings.bad_row(self.lines[row], cause)
                self._bad.add(row)
                cells.append(None)
        return cells

    def _number_reader(self, name: str, strict: bool) -> Callable[[Any], Cell]:
        # The reader's notes are for users who might mean labels; this column is known to hold quantities.
        numbers = NumberReader(name, self._decimal, self._delimiter or ",", lambda: self._texts(name), Findings(name))

        def read(cell: Any) -> Cell:
            if isinstance(cell, str):
                if strict and _NO_VALUE.fullmatch(cell.strip()):
                    self.findings.note(f"column {quoted(name)}: {quoted(cell)} is read as a missing value")
                    return None
                cell = numbers.read(cell.strip().removeprefix("+"))
            if isinstance(cell, str):
                cell = self._long_number(cell)
            if isinstance(value := checked_cell(cell, "it"), str) and strict:
                raise CellError(f"{quoted(cell)} is not a number; if it holds categories, learn it with --as-text")
            return value

        return read

    def _long_number(self, cell: str) -> float | str:
        """The reader leaves 007, 1,000,000 and 0.1234567890123456789 as text, since they may be codes."""
        if _GROUPED.fullmatch(cell):
            return float(re.sub("[^-0-9]", "", cell))
        has_comma = self._decimal == "," or (self._decimal is None and re.search(r",[0-9]{4}", cell))
        digits = cell.translate({ord(","): ".", ord("."): ","}) if has_comma else cell
        return float(digits) if _FLOAT.fullmatch(digits) else cell

    def _texts(self, name: str) -> Iterator[str]:
        return (cell for cell in self.cells[name] if isinstance(cell, str))

    def _is_numeric(self, name: str) -> bool:
        """By most of its cells, so that a stray word among numbers is an error and does not make them categories."""
        cells = [cell for cell in self.cells[name] if cell is not None and not _NO_VALUE.fullmatch(str(cell))]
        others = [cell for cell in cells if not _looks_numeric(cell)]
        if 2 * len(others) < len(cells):
            if is_coded := is_label(name) and all(str(cell).isdecimal() for cell in cells):
                self.findings.note(f"column {quoted(name)} is read as text, since its name says that it holds codes")
            return not is_coded
        distinct: list[Any] = list(dict.fromkeys(map(str, others)))
        if len(distinct) > _FEW_CATEGORIES and all(number_in_text([cell]) for cell in distinct):
            cause = f"column {quoted(name)} has {listed(distinct, 2)}: give plain numbers, or --as-text or --ignore it"
            raise InputError(cause, self.findings.source, self.lines[self.cells[name].index(others[0])])
        return False


def _looks_numeric(cell: object) -> bool:
    if isinstance(cell, str):
        return bool(_FIGURES.fullmatch(cell.strip())) and not _DOTTED_DATE.fullmatch(cell)
    return not isinstance(cell, bool | date | time | list)


def _category(cell: Any) -> str | None:
    if cell in _NO_CATEGORY or (value := checked_cell(cell, "it")) is None:
        return None
    return str(cell) if type(cell) is int else category_of(value)
