"""The values in a CSV column. A cell becomes a number only if that is what it is, and otherwise stays text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from unicodedata import normalize

from pybrain.model.findings import Findings
from pybrain.readers.cells import exact_float
from pybrain.readers.rows import AmbiguityError, CellError, quoted
from pybrain.records import Value

_BOOLEANS = {spell(str(truth)): truth for truth in (True, False) for spell in (str, str.lower, str.upper)}
_MARK_NAMES = {".": "point", ",": "comma"}

# No plus sign and no leading zero: those are phone numbers and codes. Longer runs of digits are ids.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_INTEGERS = re.compile(rf"(?:(?:{_INTEGER.pattern})\n)*+")
_REGULAR = {
    mark: re.compile(rf"(?:(?:{_INTEGER.pattern}|-?(?:0|[1-9][0-9]{{0,7}})[{mark}][0-9]{{1,7}})\n)*+") for mark in ".,"
}
_NUMERIC = re.compile(r"[-−]?[0-9.,][0-9.,'’ \xa0\u202f]{0,40}(?:[eE][-+]?[0-9]{1,3})?")
_FULL_WIDTH = re.compile(r"(?=.*[０-９])[-.,－．，０-９]{1,40}")
_NUMBER_IN_TEXT = re.compile(
    r"^(?:[$€£¥]? ?-?(?!0[0-9])\d[\d.,．，'’\u202f]{0,14}(?: \d{3}[\d.,]{0,4})? ?(?:[$€£¥%]|°?[A-Za-z]{0,3})"
    r"|NaN|-?inf|[nN]/[aA]|#[A-Z/0]{3,}[!?]?)$",
    re.MULTILINE,
)
_LABEL_WORD = re.compile(
    "version|ver|release|revision|build|firmware|section|chapter|clause"
    "|id|code|zip|postcode|phone|telephone|tel|mobile|fax|sku|isbn|ean|upc|serial|ip"
)
_VERSION_NAME = re.compile(r"\b(?:version|semver|firmware)\b|\b(?:v|rev|fw|tag|sdk|api|kernel|python|paragraph)$")
_VERSION = re.compile(r"([0-9]{1,8})\.([0-9]{1,4})((?:\.[0-9]+)*)")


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
    words = _words(name)
    if words and words[-1] in ("number", "no", "nr"):
        return len(words) > 1
    return bool(words) and bool(_LABEL_WORD.fullmatch(words[-1]))


@lru_cache(maxsize=1024)
def may_be_version(name: str) -> bool:
    """Whether a name is a label's, or hints at a version."""
    return is_label(name) or bool(_VERSION_NAME.search(" ".join(_words(name))))


def are_versions(cells: Iterable[str]) -> bool:
    """Whether 3.10 stands beside 3.9 or 3.9.1, and nothing like 3.05. Amounts are padded all or not at all."""
    parts = [found.groups() for found in map(_VERSION.fullmatch, cells) if found]
    padded = {major for major, minor, rest in parts if minor[1:].endswith("0") and not rest}
    if any(minor[:-1].startswith("0") for _, minor, _ in parts):
        return False
    return any(major in padded and (rest or len(minor) == 1) for major, minor, rest in parts)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def number_in_text(values: list[Value]) -> str | None:
    """The first text among the values that the user may take for a number or for its absence: $12, 5 kg, #N/A."""
    if str not in map(type, values):
        return None
    found = _NUMBER_IN_TEXT.search("\n".join([value for value in dict.fromkeys(values) if isinstance(value, str)]))
    return found[0] if found else None


def read_integers(cells: list[str]) -> list[int] | None:
    """Cells all at once, if they are all plain integers."""
    joined = "\n".join(cells) + "\n"
    return list(map(int, cells)) if _INTEGERS.fullmatch(joined) and joined.count("\n") == len(cells) else None


class NumberReader:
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

    def read_regular(self, cells: list[str]) -> list[int] | list[float] | None:
        """Cells all at once, if they are all short numbers without thousands separators."""
        if integers := read_integers(cells):
            return integers
        joined = "\n".join(cells) + "\n"
        for mark, pattern in _REGULAR.items():
            if pattern.fullmatch(joined) and joined.count("\n") == len(cells) and self._mark == mark:
                return [float(cell) if "." in cell else int(cell) for cell in joined.replace(mark, ".").split()]
        return None

    def read(self, cell: str) -> Value:
        if not _NUMERIC.fullmatch(cell):
            if _FULL_WIDTH.fullmatch(cell) and not isinstance(number := self.read(normalize("NFKC", cell)), str):
                return number
            return _BOOLEANS.get(cell, cell)
        if _INTEGER.fullmatch(digits := cell.replace("−", "-")):
            return int(digits)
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
            cell = normalize("NFKC", cell) if _FULL_WIDTH.fullmatch(cell) else cell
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
        return exact_float(digits, otherwise=cell)


def _possible_marks(cell: str) -> str:
    return "".join([mark for mark, pattern in _NUMBERS.items() if pattern.fullmatch(cell)])
