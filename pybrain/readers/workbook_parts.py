"""A workbook's XML on its way to openpyxl, which has no limits, and which gives as empty some cells that are not."""

from __future__ import annotations

import io
from collections import deque
from typing import IO, Any

from pybrain.model.extras import require
from pybrain.readers.files import CHUNK_BYTES, File
from pybrain.readers.markup import XmlParser
from pybrain.readers.text import MAX_ROW_CHARACTERS
from pybrain.readers.zips import Archive

ADVICE = "save the sheet as CSV"
MAX_ELEMENTS = 1 << 19
"""Of one part, in memory together. Rows and shared texts are let go one by one."""

_MOST_ROWS = 1 << 20
_LET_GO = {("si", 1), ("row", 2)}
"""With their depth."""


class WorkbookParts:
    """Stands in for openpyxl's `ZipFile`. Each byte is scanned once, when it is first read."""

    def __init__(self, file: File) -> None:
        self._archive = Archive(file, ADVICE)
        self._name = file.name
        self._scans: dict[str, PartScan] = {}

    def namelist(self) -> list[str]:
        return self._archive.names

    def open(self, name: str) -> io.RawIOBase:
        if name not in self._scans:
            has_stand_ins = any(scan.asks_for_calculation for scan in self._scans.values())
            self._scans[name] = PartScan(f"{self._name}, part {name}", has_stand_ins=has_stand_ins)
        return _ScannedPart(self._archive.open(name), self._scans[name])

    def read(self, name: str) -> bytes:
        with self.open(name) as part:
            return part.readall()

    def scan(self, name: str) -> PartScan:
        """Of the whole part."""
        with self.open(name) as part:
            deque(iter(lambda: part.read(CHUNK_BYTES), b""), 0)
        return self._scans[name]


class _ScannedPart(io.RawIOBase):
    def __init__(self, part: IO[bytes], scan: PartScan) -> None:
        self._part, self._scan = part, scan

    def readinto(self, buffer: Any) -> int:
        scanned = self._scan.bytes_fed - self._part.tell()
        data = self._part.read(len(buffer))
        if unscanned := data[scanned:]:
            self._scan.feed(unscanned)
        buffer[: len(data)] = data
        return len(data)


class PartScan(XmlParser):
    """With `has_stand_ins`, a formula's result of 0 is none: that is what XlsxWriter, and so pandas, puts there."""

    def __init__(self, source: str, *, has_stand_ins: bool) -> None:
        super().__init__(source)
        self.merged: dict[int, list[tuple[range, int]]] = {}
        """By first row, the indexes of the columns and the last row of each cell that goes on downwards."""
        self.uncalculated: dict[int, list[range]] = {}
        """By row, the indexes of the formulas with no result. Programs that write them leave that to a spreadsheet."""
        self.last_row = 0
        """The last with a value or a formula. Formats may go on to the bottom of the sheet."""
        self.asks_for_calculation = False
        self._no_results = ("", "0") if has_stand_ins else ("",)
        self._bounds = require("openpyxl.utils", "tables").range_boundaries
        self._row = self._depth = self._elements = self._bytes_let_go = 0
        self._item_start = 0, 0
        self._cells: list[dict[str, str]] = []
        self._result: list[str] | None = None
        self._array: str | None = None
        self.expat.StartElementHandler = self._start
        self.expat.EndElementHandler = self._end

    def feed(self, data: str | bytes, *, is_last: bool = False) -> None:
        super().feed(data, is_last=is_last)
        if self._elements > MAX_ELEMENTS or self.bytes_fed - self._bytes_let_go > 2 * MAX_ROW_CHARACTERS:
            limit = f"{MAX_ELEMENTS:,} elements or {2 * MAX_ROW_CHARACTERS:,} bytes"
            raise self.error(f"a row, a text or the styles take more than {limit}; {ADVICE}")

    def _start(self, tag: str, markup: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._cells.append(markup)
        elif tag in ("v", "is", "f"):
            self.last_row = self._row
            if tag == "f" and self._cells and self._cells[-1].get("t") != "str":  # A text result may be empty.
                self._result, self._array = [], markup.get("ref") if markup.get("t") == "array" else None
            elif tag == "v" and self._result is not None:
                self.expat.CharacterDataHandler = self._result.append
        elif (tag, self._depth) in _LET_GO:
            self._item_start = self._elements, self.expat.CurrentByteIndex
            if tag == "row":
                self._start_row(int(float(markup.get("r", self._row + 1))))
        elif tag == "mergeCell":
            column, first, _, last = self._bounds(markup["ref"])
            self.merged.setdefault(first, []).append((range(column - 1, column), last))
        elif tag == "calcPr":
            self.asks_for_calculation = markup.get("fullCalcOnLoad") in ("1", "true")
        elif tag == "workbook" and markup.get("conformance") == "strict":
            raise self.error("this is Strict Open XML; save it as an ordinary Excel workbook")
        self._depth += 1
        self._elements += 1

    def _start_row(self, row: int) -> None:
        if not self._row < row <= _MOST_ROWS:
            raise ValueError(f"row {row} comes after row {self._row}")
        self._row, self._cells = row, []

    def _lack_result(self) -> None:
        """The formula of an array stands in its first cell only."""
        place = self._array or self._cells[-1].get("r")
        left, _, right, last = self._bounds(place) if place else (len(self._cells), 0, len(self._cells), 0)
        self.uncalculated.setdefault(self._row, []).append(range(left - 1, right))
        if last > self._row:
            self.merged.setdefault(self._row, []).append((range(left - 1, right), last))

    def _end(self, tag: str) -> None:
        self._depth -= 1
        if self._result is not None and tag.rpartition(":")[2] != "f":
            if "".join(self._result) in self._no_results:
                self._lack_result()
            self._result = self.expat.CharacterDataHandler = None
        if self._depth < 3 and (tag.rpartition(":")[2], self._depth) in _LET_GO:
            self._elements, start = self._item_start
            self._bytes_let_go += self.expat.CurrentByteIndex - start + len(tag) + len("</>")
