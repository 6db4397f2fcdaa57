"""The values in a CSV column. A cell becomes a number only if that is what it is, and otherwise stays text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from pybrain.findings import Findings
from pybrain.readers.cells import exact_float
from pybrain.readers.rows import AmbiguityError, CellError, quoted
from pybrain.records import Value

_BOOLEANS = {spell(str(truth)): truth for truth in (True, False) for spell in (str, str.lower, str.upper)}
_MARK_NAMES = {".": "point", ",": "comma"}

# No plus sign and no leading zero: those are phone numbers and codes. Longer runs of digits are ids.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_INTEGERS = re.compile(rf"(?:(?:{_INTEGER.pattern})\n)*+")
_NUMERIC = re.compile(r"[-−]?[0-9.,][0-9.,'’ \xa0\u202f]{0,40}(?:[eE][-+]?[0-9]{1,3})?")
_LABEL_WORD = re.compile(
    "version|ver|release|revision|rev|build|firmware|section|chapter|clause"
    "|id|code|zip|postcode|phone|telephone|tel|mobile|fax|sku|isbn|ean|upc|serial|ip"
)


def _number_pattern(mark: str, group: str) -> re.Pattern[str]:
    mark = re.escape(mark)
    return re.compile(
        rf"""[-−]?(?:
            (?:0|[1-9][0-9]*)?{mark}[0-9]+(?:[eE][-+]?[0-9]+)?
          | [1-9][0-9]*[eE][-+][0-9]+                                     # 12e3, with no sign, may be a code
          | [1-9][0-9]{{0,2}}([{group}'’ \xa0\u202f])[0-9]{{3}}(?:\1[0-9]{{3}})*{mark}[0-9]+
          | [1-9][0-9]{{0,2}}([{group}'’\xa0\u202f])[0-9]{{3}}(?:\2[0-9]{{3}})?  # more groups may be an address
        )""",
        re.VERBOSE,
    )


_NUMBERS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN = {mark: str.maketrans({**dict.fromkeys(".,'’ \xa0\u202f"), mark: ".", "−": "-"}) for mark in _NUMBERS}


@lru_cache(maxsize=1024)
def is_label(name: str) -> bool:
    """Whether a column's or an attribute's name says that its digits are no quantity: version 1.10 is not 1.1."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    if words and words[-1].lower() in ("number", "no", "nr"):
        return len(words) > 1
    return bool(words) and bool(_LABEL_WORD.fullmatch(words[-1].lower()))


def read_integers(cells: list[str]) -> list[int] | None:
    """A whole column at once, if it holds nothing but plain integers."""
    joined = "\n".join(cells) + "\n"
    return list(map(int, cells)) if _INTEGERS.fullmatch(joined) and joined.count("\n") == len(cells) else None


class Numbers:
    """Reads the cells of one column. Its decimal mark is the one given, or that of its first cell to show one."""

    def __init__(
        self, column: str, mark: str | None, delimiter: str, survey: Callable[[], Iterable[str]], findings: Findings
    ) -> None:
        self._column = column
        self._given_mark = mark
        # Spreadsheets write semicolons where the comma is the decimal mark. Elsewhere 1.234 means what it says.
        self._point_may_group = delimiter == ";"
        self._survey = survey
        self._findings = findings
        self._noted_zero = False

    def read(self, cell: str) -> Value:
        if not _NUMERIC.fullmatch(cell):
            return _BOOLEANS.get(cell, cell)
        if _INTEGER.fullmatch(cell):
            return int(cell)
        marks = _possible_marks(cell)
        if not marks:
            return cell
        if "." not in cell and "," not in cell:
            return self._number(cell, ".")
        if self._mark and self._mark in marks:
            return self._number(cell, self._mark)
        if self._given_mark:
            return cell
        advice = f"give --decimal . or --decimal , or keep the column as it is with --as-text {quoted(self._column)}"
        if self._mark is None:
            raise AmbiguityError(f"{quoted(cell)} may have a decimal mark or a thousands separator: {advice}")
        raise CellError(f"{quoted(cell)} does not fit the decimal {_MARK_NAMES[self._mark]} of other rows: {advice}")

    @cached_property
    def _mark(self) -> str | None:
        if self._given_mark:
            return self._given_mark
        for cell in self._survey():
            marks = _possible_marks(cell) if _NUMERIC.fullmatch(cell) else ""
            if marks == ",":
                self._findings.note(f"column {quoted(self._column)} is read with a decimal comma, as in {quoted(cell)}")
            if len(marks) == 1 or (marks and "." in cell and not self._point_may_group):
                return marks[0]
        return None

    def _number(self, cell: str, mark: str) -> Value:
        digits = cell.translate(_PLAIN[mark])
        if _INTEGER.fullmatch(digits):
            return int(digits)
        number = exact_float(digits, otherwise=cell)
        if not self._noted_zero and number is not cell and re.fullmatch(r"[0-9]+\.[1-9]0", cell):
            self._noted_zero = True
            self._findings.note(
                f"column {quoted(self._column)}: {cell} is read as the number {number}; "
                "if it is a label, such as a version, give --as-text"
            )
        return number


def _possible_marks(cell: str) -> str:
    return "".join([mark for mark, pattern in _NUMBERS.items() if pattern.fullmatch(cell)])
