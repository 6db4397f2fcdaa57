"""Rows from CSV and its relatives."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec, module_from_spec
from itertools import chain
from types import ModuleType
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from pybrain.errors import InputError
from pybrain.model.findings import Findings
from pybrain.model.names import keyword
from pybrain.readers.rows import Rows, row_text
from pybrain.readers.text import MAX_ROW_CHARACTERS, Passage, Text

if TYPE_CHECKING:
    from _csv import Reader

# People leave these off the end of a row. An action that needs one still fails without it; a row that lacks
# any other column has more likely been cut short.
_OMISSIBLE = ("object", "recipient", "value", "negated", "polarity", "qualifiers", "")
_RULED_LINE = re.compile(r"(?=.*---)[-+:| ]+")  # Under the header of a Markdown table.
_TOTAL = re.compile(r"(?:Totals?|TOTALS?|Grand [Tt]otal|GRAND TOTAL):?")
_FIGURE = re.compile(r"\W{0,3}\d[\d\s.,']*\W{0,3}")


def _own_csv_module() -> ModuleType:
    """A second instance of the module behind `csv`. Each has a limit on a cell's size, and the shared one stays."""
    spec = find_spec("_csv")
    assert spec is not None
    assert spec.loader is not None
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(4 * MAX_ROW_CHARACTERS)
    return module


_csv = _own_csv_module()


class Header(Struct, frozen=True):
    """A table's column names, and the lines of the file that they take."""

    delimiter: str
    names: tuple[str, ...]
    lines: range
    has_title: bool = False
    spare_cells: int = 0
    """Empty cells that every row has beyond the header's, from a delimiter at the end of the line."""


def split_cells(lines: Iterable[str], delimiter: str, *, strict: bool = True) -> Reader:
    reader: Reader = _csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    return reader


def read_delimited(header: Header, text: Text, findings: Findings) -> Iterator[Rows]:
    if header.has_title:
        findings.note(f"the header is on line {header.lines.start}; what is above it was not read")
    return _without_totals(_Body(header, text, findings).read(text.blocks(findings)), findings)


class _Body:
    """The rows below a header."""

    def __init__(self, header: Header, text: Text, findings: Findings) -> None:
        self._header = header
        self._width = len(header.names)
        self._text = text
        self._source = text.name
        self._findings = findings

    def read(self, blocks: Iterator[Passage]) -> Iterator[Rows]:
        yield self._rows([], [])
        unclosed: Passage | None = None
        tried = 0
        for block in map(self._without_padding, self._below_header(blocks)):
            if unclosed:
                unclosed = Passage(unclosed.text + block.text, range(unclosed.lines.start, block.lines.stop))
                if len(unclosed.text) < 2 * tried:  # Parsing it again only when it has doubled keeps this linear.
                    continue
            rows = None if unclosed else self._regular(block)
            if rows is None:
                rows, unclosed = self._row_by_row(unclosed or block)
            yield rows
            if unclosed and (tried := len(unclosed.text)) > MAX_ROW_CHARACTERS:
                cause = f"a quote opens in this row and is not closed within {MAX_ROW_CHARACTERS:,} characters"
                raise InputError(cause, self._source, unclosed.lines.start)
        if unclosed:
            rows, unclosed = self._row_by_row(unclosed)
            yield rows
        if unclosed:
            cause = "a quote opens in this row and is never closed: it is a stray one, or the file is truncated"
            raise InputError(cause, self._source, unclosed.lines.start)

    def _below_header(self, blocks: Iterator[Passage]) -> Iterator[Passage]:
        first = self._header.lines.stop
        for block in blocks:
            if block.lines.start >= first:
                yield block
            elif block.lines.stop > first:
                yield Passage(block.text.split("\n", first - block.lines.start)[-1], range(first, block.lines.stop))

    def _without_padding(self, block: Passage) -> Passage:
        """Exports of fixed-width fields leave NULs at the end of a cell, and spreadsheets no-break spaces in it."""
        block = Passage(block.text.replace("\xa0", " "), block.lines)
        if "\0" not in block.text:
            return block
        padding = rf'(?<!\0)\0++(?=[{re.escape(self._header.delimiter)}"\n])'
        return Passage(re.sub(padding, "", block.text), block.lines)

    def _regular(self, block: Passage) -> Rows | None:
        """All of a block at once, if each of its lines is one full row."""
        delimiter, width, count = self._header.delimiter, self._width, len(block.lines)
        if delimiter == "|" and "---" in block.text:
            return None
        if '"' in block.text or delimiter == " ":
            try:
                table = list(split_cells(block.split(), delimiter))
            except _csv.Error:
                return None
            if len(table) != count or set(map(len, table)) != {width}:
                return None
            cells, stride = list(chain.from_iterable(table)), width
        else:
            # Each line end becomes a cell of its own, so that one split does it all and rows can still be told.
            cells, stride = block.text.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)[:-1], width + 1
            if len(cells) != count * stride or cells[width::stride].count("\n") != count:
                return None
        rows = Rows(self._header.names, block.lines, lambda index: _trimmed(cells[index::stride]))
        # One column with no gap and no copy of its name shows that no row is empty or a repeated header.
        columns = ((name, rows.column(index)) for index, name in enumerate(self._header.names))
        return rows if any(all(column) and name not in column for name, column in columns) else None

    def _row_by_row(self, block: Passage) -> tuple[Rows, Passage | None]:
        """The good rows of a block, and its last row if that ends inside a quote."""
        lines = [line + "\n" for line in block.split()]
        # The reader asks for the line after the last only when it is inside a quote.
        reader = split_cells(chain(lines, [""]), self._header.delimiter)
        table: list[list[str]] = []
        starts: list[int] = []
        while (done := reader.line_num) < len(lines):
            line = block.lines[done]
            try:
                cells: list[str] | None = next(reader)
            except _csv.Error:
                if reader.line_num > len(lines):
                    return self._rows(table, starts), Passage("".join(lines[done:]), block.lines[done:])
                if reader.line_num > done + 1:
                    cause = "a quote opens in this row and is not closed, or a quote inside it is not doubled"
                    raise InputError(cause, self._source, line) from None
                cells = self._with_stray_quote(lines[done], line)
            if cells is not None and (row := self._fitted(cells, line)):
                table.append(row)
                starts.append(line)
        return self._rows(table, starts), None

    def _with_stray_quote(self, text: str, line: int) -> list[str] | None:
        if self._header.delimiter == "\t":  # Many writers of tab-separated files never quote.
            return text.split("\t")
        self._findings.bad_row(line, 'text follows a closing quote; write a quote inside a cell as ""', text.strip())
        return None

    def _fitted(self, cells: list[str], line: int) -> list[str] | None:
        """The cells at the header's width, or None for a row that is to be left out."""
        names, width = self._header.names, self._width
        cells = list(map(str.strip, cells))
        is_ruled = self._header.delimiter == "|" and _RULED_LINE.fullmatch("|".join(cells))
        if not any(cells) or is_ruled or (cells == ["```"] and width > 1):
            return None
        if tuple(cells) == names and width > 1:
            self._findings.note("the header is repeated among the rows; the repeats were left out")
            return None
        if len(cells) < width:
            fits = all(keyword(name) in _OMISSIBLE for name in names[len(cells) :])
        else:
            fits = len(cells) <= width + self._header.spare_cells and not any(cells[width:])
        if fits:
            return cells[:width] + [""] * (width - len(cells))
        cause = f"the header has {width} columns, but this row has {len(cells)}"
        if len(cells) > width:
            cause += f"; put quotes around a cell that holds {self._header.delimiter!r}"
        elif line == self._text.unended_line:
            cause += ": the file may be truncated"
        self._findings.bad_row(line, cause, row_text(cells))
        return None

    def _rows(self, table: list[list[str]], lines: Sequence[int]) -> Rows:
        return Rows(self._header.names, lines, lambda index: [row[index] or None for row in table])


def _trimmed(cells: list[str]) -> list[Any]:
    cells = list(map(str.strip, cells))
    return cells if all(cells) else [cell or None for cell in cells]


def _without_totals(blocks: Iterator[Rows], findings: Findings) -> Iterator[Rows]:
    """Leave out a spreadsheet's row of sums, if it is the last of the file."""
    held = None
    for rows in blocks:
        if held and rows:
            yield held
            held = None
        last = len(rows) - 1
        if rows and _is_totals(rows, last):
            held = rows.slice(last, last + 1)
            yield rows.slice(0, last)
        else:
            yield rows
    if held:
        findings.note(f"line {held.lines[0]} looks like a row of totals and was left out")


def _is_totals(rows: Rows, row: int) -> bool:
    cells = (cell for index in range(len(rows.names)) if (cell := rows.column(index)[row]))
    if not _TOTAL.fullmatch(next(cells)):
        return False
    figures = list(cells)
    return bool(figures) and all(map(_FIGURE.fullmatch, figures))
