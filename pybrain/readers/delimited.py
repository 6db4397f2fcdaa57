"""Rows from CSV and its relatives."""

from __future__ import annotations

import csv
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from pybrain.errors import InputError
from pybrain.model.findings import Findings
from pybrain.model.names import keyword
from pybrain.readers.rows import Rows, row_text
from pybrain.readers.text import MAX_ROW_CHARACTERS, Text, TextBlock

if TYPE_CHECKING:
    from _csv import Reader

# People leave these off the end of a row. An action that needs one still fails without it; a row that lacks
# any other column has more likely been cut short.
_OMISSIBLE = ("object", "recipient", "value", "negated", "polarity", "qualifiers", "")
_FIELD_SIZE_LOCK = threading.RLock()
_RULED_LINE = re.compile(r"(?=.*---)[-+:| ]+")  # Under the header of a Markdown table.
_TOTAL = re.compile(r"(?:Totals?|TOTALS?|Grand [Tt]otal|GRAND TOTAL):?")
_FIGURE = re.compile(r"\W{0,3}\d[\d\s.,']*\W{0,3}|=.+")


class CsvHeader(Struct, frozen=True):
    """A table's column names, and the lines of the file that they take."""

    delimiter: str
    names: tuple[str, ...]
    lines: range
    has_title: bool = False
    spare_cells: int = 0
    """Empty cells that every row has beyond the header's, from a delimiter at the end of the line."""


@contextmanager
def cell_reader(lines: Iterable[str], delimiter: str, *, strict: bool = True) -> Iterator[Reader]:
    """A reader that takes long cells. Their limit is the whole process's, so it is raised only inside the block."""
    with _FIELD_SIZE_LOCK:
        limit = csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_ROW_CHARACTERS))
        try:
            yield csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
        finally:
            csv.field_size_limit(limit)


def sample_rows(lines: list[str], delimiter: str, most: int | None = 200) -> list[list[str]]:
    """The first rows that are not empty, trimmed, and read leniently."""
    with cell_reader(lines, delimiter, strict=False) as reader:
        return list(islice(filter(any, (list(map(str.strip, row)) for row in reader)), most))


def read_delimited(header: CsvHeader, text: Text, findings: Findings) -> Iterator[Rows]:
    if header.has_title:
        findings.note(f"the header is on line {header.lines.start}; what is above it was not read")
    return without_totals(_BodyReader(header, text, findings).read(text.blocks(findings)), findings)


class _BodyReader:
    """The rows below a header."""

    def __init__(self, header: CsvHeader, text: Text, findings: Findings) -> None:
        self._header = header
        self._width = len(header.names)
        self._text = text
        self._findings = findings

    def read(self, blocks: Iterator[TextBlock]) -> Iterator[Rows]:
        yield self._rows([], [])
        unclosed: TextBlock | None = None
        tried = 0
        below_header = (part for block in blocks for part in block.without(range(self._header.lines.stop)))
        for block in map(self._without_padding, below_header):
            if unclosed:
                unclosed = TextBlock(unclosed.text + block.text, range(unclosed.lines.start, block.lines.stop))
                if len(unclosed.text) < 2 * tried:  # Parsing it again only when it has doubled keeps this linear.
                    continue
            rows = None if unclosed else self._regular(block)
            if rows is None:
                rows, unclosed = self._row_by_row(unclosed or block)
            yield rows
            if unclosed and (tried := len(unclosed.text)) > MAX_ROW_CHARACTERS:
                cause = f"a quote opens in this row and is not closed within {MAX_ROW_CHARACTERS:,} characters"
                raise InputError(cause, self._text.name, unclosed.lines.start)
        if unclosed:
            rows, unclosed = self._row_by_row(unclosed)
            yield rows
        if unclosed:
            cause = "a quote opens in this row and is never closed: it is a stray one, or the file is truncated"
            raise InputError(cause, self._text.name, unclosed.lines.start)

    def _without_padding(self, block: TextBlock) -> TextBlock:
        """Exports of fixed-width fields leave NULs at the end of a cell, and spreadsheets no-break spaces in it."""
        block = TextBlock(block.text.replace("\xa0", " "), block.lines)
        if "\0" not in block.text:
            return block
        padding = rf'(?<!\0)\0++(?=[{re.escape(self._header.delimiter)}"\n])'
        return TextBlock(re.sub(padding, "", block.text), block.lines)

    def _regular(self, block: TextBlock) -> Rows | None:
        """All of a block at once, if each of its lines is one full row."""
        delimiter, width, count = self._header.delimiter, self._width, len(block.lines)
        if delimiter == "|" and "---" in block.text:
            return None
        if '"' in block.text or delimiter == " ":
            try:
                with cell_reader(block.split(), delimiter) as reader:
                    table = list(reader)
            except csv.Error:
                return None
            if len(table) != count or set(map(len, table)) != {width}:
                return None
            cells, stride = list(chain.from_iterable(table)), width
        else:
            # Each line end becomes a cell of its own, so that one split does it all and rows can still be told.
            cells, stride = block.text.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)[:-1], width + 1
            if len(cells) != count * stride or cells[width::stride].count("\n") != count:
                return None
        rows = Rows(self._header.names, block.lines, lambda index: _trimmed(cells[index::stride]), delimiter)
        # One column with no gap and no copy of its name shows that no row is empty or a repeated header.
        columns = ((name, rows.column(index)) for index, name in enumerate(self._header.names))
        return rows if any(all(column) and name not in column for name, column in columns) else None

    def _row_by_row(self, block: TextBlock) -> tuple[Rows, TextBlock | None]:
        """The good rows of a block, and its last row if that ends inside a quote."""
        lines = [line + "\n" for line in block.split()]
        table: list[list[str]] = []
        starts: list[int] = []
        # The reader asks for the line after the last only when it is inside a quote.
        with cell_reader(chain(lines, [""]), self._header.delimiter) as reader:
            while (done := reader.line_num) < len(lines):
                line = block.lines[done]
                try:
                    cells: list[str] | None = next(reader)
                except csv.Error:
                    if reader.line_num > len(lines):
                        return self._rows(table, starts), TextBlock("".join(lines[done:]), block.lines[done:])
                    if reader.line_num > done + 1:
                        cause = "a quote opens in this row and is not closed, or a quote inside it is not doubled"
                        raise InputError(cause, self._text.name, line) from None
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
        """The cells that the header names, or None for a row that is to be left out."""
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
            return cells[:width]
        cause = f"the header has {width} columns, but this row has {len(cells)}"
        if len(cells) > width:
            cause += f"; put quotes around a cell that holds {self._header.delimiter!r}"
        elif line == self._text.unended_line:
            cause += ": the file may be truncated"
        self._findings.bad_row(line, cause, row_text(cells))
        return None

    def _rows(self, table: list[list[str]], lines: Sequence[int]) -> Rows:
        return Rows(
            self._header.names,
            lines,
            lambda index: [row[index] or None if index < len(row) else None for row in table],
            self._header.delimiter,
            lambda index, row: index < len(table[row]),
        )


def _trimmed(cells: list[str]) -> list[Any]:
    cells = list(map(str.strip, cells))
    return cells if all(cells) else [cell or None for cell in cells]


def without_totals(blocks: Iterator[Rows], findings: Findings) -> Iterator[Rows]:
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
    cells = (str(cell) for index in range(len(rows.names)) if (cell := rows.column(index)[row]) is not None)
    if not _TOTAL.fullmatch(next(cells)):
        return False
    figures = list(cells)
    return bool(figures) and all(map(_FIGURE.fullmatch, figures))
