"""Rows from a sheet of an Excel workbook (xlsx), through openpyxl. A row's line is its number in the sheet."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from pybrain.errors import InputError, PybrainError
from pybrain.model.extras import require
from pybrain.model.findings import Findings
from pybrain.model.wording import listed
from pybrain.readers.cells import parse_float
from pybrain.readers.delimited import without_totals
from pybrain.readers.detect import Sample
from pybrain.readers.files import CELL_BYTES, File
from pybrain.readers.headers import SAMPLED_LINES, find_header, fitting_header
from pybrain.readers.options import ReadOptions
from pybrain.readers.rows import Rows, quoted
from pybrain.readers.text import Text
from pybrain.readers.workbook_parts import ADVICE, PartScan, WorkbookParts
from pybrain.readers.zips import Archive, is_zip

_CELLS_AT_ONCE = 1 << 14
_EXACT_NUMBERS = 10**15
_DIGITS_FORMAT = re.compile(r"0(?:(?:\\?[- ])?0){1,29}")
"""That of an id: 00000, or 000-00-0000."""
_DECIMALS_FORMAT = re.compile(r"0\.(0{2,15})")
_ASIAN_DATES = frozenset((*range(27, 37), *range(50, 59)))
"""Built-in formats of Chinese, Japanese and Korean Excel, which openpyxl takes for those of numbers."""
_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")
_TABLES: WeakKeyDictionary[File, _SheetTable] = WeakKeyDictionary()
"""A reader is called again to look ahead, and opening a workbook takes a pass over all of it."""


def is_workbook(sample: Sample) -> bool:
    return is_zip(sample.text.file) and "xl/workbook.xml" in Archive(sample.text.file).names


def read_workbook(text: Text, options: ReadOptions, findings: Findings) -> Iterator[Rows]:
    if text.file not in _TABLES:
        with _reading(text.name):
            _TABLES[text.file] = _find_table(text.file, options)
    return without_totals(_TABLES[text.file].read(text.file, findings), findings)


@contextmanager
def _reading(source: str) -> Iterator[None]:
    """openpyxl meets a damaged file with errors of any type, and warns of styles that it would not save again."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")
        try:
            yield
        except (PybrainError, MemoryError):
            raise
        except Exception as error:
            raise InputError(f"the workbook is damaged ({error})", source) from error


def _sheets(file: File, parts: WorkbookParts) -> Any:
    """What `load_workbook` does, less the charts, pictures and properties."""
    excel = require("openpyxl.reader.excel", "tables")
    reader = excel.ExcelReader(file.stream, read_only=True, data_only=True, keep_links=False)
    reader.archive, reader.read_chartsheet = parts, lambda *_: None
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    excel.apply_stylesheet(parts, reader.wb)
    styles = enumerate(reader.wb._cell_styles)
    reader.wb._date_formats = {
        *reader.wb._date_formats,
        *(index for index, one in styles if one.numFmtId in _ASIAN_DATES),
    }
    reader.read_worksheets()
    return reader.wb.worksheets


def _find_table(file: File, options: ReadOptions) -> _SheetTable:
    """The sheet that was asked for, or else the only one with the columns that are needed."""
    sheets = _sheets(file, parts := WorkbookParts(file))
    if options.sheet is None:
        wanted = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    elif not (wanted := [sheet for sheet in sheets if sheet.title.casefold() == options.sheet.casefold()]):
        names = listed(quoted(sheet.title) for sheet in sheets)
        raise InputError(f"no sheet {quoted(options.sheet)}; the sheets are {names}", file.name)
    tables = [table for sheet in wanted if (table := _SheetTable(sheet, parts, options)).width]
    fitting = [table for table in tables if table.fits] or tables
    if not fitting:
        raise InputError("the workbook is empty" if options.sheet is None else "the sheet is empty", file.name)
    if len(fitting) > 1:
        cause = f"the table may be on any of the sheets {listed(quoted(table.title) for table in fitting)}"
        raise InputError(f"{cause}: give --sheet, and to read several, a --source for each", file.name)
    fitting[0].has_rivals = len(tables) > 1
    return fitting[0]


class _SheetTable:
    """The header of a sheet, found as a CSV file's is, and the rows below it."""

    def __init__(self, sheet: Any, parts: WorkbookParts, options: ReadOptions) -> None:
        sheet.reset_dimensions()  # Some programs write wrong ones.
        self.title: str = sheet.title
        self.has_rivals = False
        self._sheet = sheet
        self._parts = parts
        top = [list(map(_text, row)) for row in islice(sheet.iter_rows(), SAMPLED_LINES)]
        self.width = max((len("\t".join(row).rstrip("\t").split("\t")) for row in top if any(row)), default=0)
        top = [(row + [""] * self.width)[: self.width] for row in top] or [[]]
        lines, as_csv = ["\t".join(row).replace('"', "'") for row in top], replace(options, delimiter="\t")
        self.fits = fitting_header(lines, as_csv) is not None
        self._header = find_header(lines, as_csv)
        self._names = top[self._header.lines.start - 1]

    def read(self, file: File, findings: Findings) -> Iterator[Rows]:
        if self.has_rivals:
            findings.note(f"only the sheet {quoted(self.title)} was read; --sheet names another")
        if self._header.has_title:
            findings.note(f"the header is in row {self._header.lines.start}; what is above it was not read")
        yield self._rows([])
        body = self._body(file, findings)
        while True:
            with _reading(file.name):
                some = list(islice(body, _CELLS_AT_ONCE // self.width + 1))
            if not some:
                return
            yield self._rows(some)

    def _rows(self, some: list[tuple[int, list[Any]]]) -> Rows:
        return Rows(self._names, [line for line, _ in some], lambda index: [row[index] for _, row in some])

    def _body(self, file: File, findings: Findings) -> Iterator[tuple[int, list[Any]]]:
        first, scan, repeated = self._header.lines.stop, self._scan, [name or None for name in self._names]
        what = f"the sheet, of {scan.last_row:,} rows and {self.width:,} columns,"
        file.check_unpacked(scan.last_row * self.width * CELL_BYTES, what, ADVICE)
        merged: dict[int, tuple[int, Any]] = {}
        for line, cells in enumerate(self._sheet.iter_rows(first, scan.last_row, max_col=self.width), first):
            row = [None if cell.value is None else _value(cell) for cell in cells]
            for columns in scan.uncalculated.get(line, ()):
                for column in range(self.width)[columns.start : columns.stop]:
                    row[column] = _Uncalculated()
            has_cells = row.count(None) < self.width
            for columns, last in scan.merged.get(line, ()):
                for column in range(self.width)[columns.start : columns.stop]:
                    merged[column] = last, row[column]
            for column, (last, value) in merged.items():
                if line <= last:
                    row[column] = value
            if row == repeated and self.width > 1:
                findings.note("the header is repeated among the rows; the repeats were left out")
            elif has_cells:
                yield line, row

    @cached_property
    def _scan(self) -> PartScan:
        return self._parts.scan(self._sheet._worksheet_path)


class _Uncalculated:
    """Stands for a formula's missing result, so that its row is a bad one only if its column is read."""

    def __repr__(self) -> str:
        return "a formula with no result: save the file from a spreadsheet"

    def __str__(self) -> str:
        return "=?"


def _value(cell: Any) -> Any:
    """A cell's value, with what only its format shows: the zeros of 007 and of 1.10, and that a date has no time."""
    value = cell.value
    if isinstance(value, str):
        text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value) if "_x00" in value else value
        return text.replace("\r\n", "\n").replace("\xa0", " ").strip() or None
    if isinstance(value, datetime):
        return value.date() if value.time() == value.min.time() and _is_date_format(cell.number_format) else value
    if type(value) is float and value.is_integer() and abs(value) < _EXACT_NUMBERS:
        value = int(value)  # A sheet has one type of number, which some programs write as 12.0.
    if type(value) is int and _DIGITS_FORMAT.fullmatch(cell.number_format):
        return _as_id(value, cell.number_format.replace("\\", ""))
    if type(value) is float and (decimals := _DECIMALS_FORMAT.fullmatch(cell.number_format)):
        return parse_float(shown) if float(shown := f"{value:.{len(decimals[1])}f}") == value else value
    return str(value) if isinstance(value, timedelta) else value


def _as_id(number: int, mask: str) -> int | str:
    """As the sheet shows it, unless that is the plain number."""
    if not 0 <= number < 10 ** mask.count("0"):
        return number
    shown = mask.replace("0", "{}").format(*str(number).zfill(mask.count("0")))
    return number if shown == str(number) else shown


@lru_cache(maxsize=256)
def _is_date_format(number_format: str) -> bool:
    return bool(require("openpyxl.styles.numbers", "tables").is_datetime(number_format.lower()) == "date")


def _text(cell: Any) -> str:
    return "" if cell.value is None or (value := _value(cell)) is None else " ".join(str(value).split())
