"""Times in the pattern that `--time-format` gives, read by `strptime` but without its silent guesses."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime

from pybrain.errors import InputError
from pybrain.readers.rows import AmbiguityError, CellError, quoted

_DIRECTIVE = re.compile(r"%-?(.?)")
_SHORTHANDS = {"F": "%Y-%m-%d", "T": "%H:%M:%S", "R": "%H:%M", "D": "%m/%d/%y", "e": "%d", "k": "%H", "L": "%f"}
_KNOWN = set("aAbBdfHIjmMpSyYzGVuUWw%")
_RUN = re.compile(r"(?:%[YymdjHIMS]){2,}")
_BELOW_A_MICROSECOND = re.compile(r"(?<=[.,]\d{6})\d{1,3}(?!\d)")
_MILLISECONDS = re.compile(r"(?<=:)\d\d?(?=[^:]*$)(?!\d)")
_LEAP_YEAR = 2000


class TimePattern:
    """A pattern of `strptime`. Making one checks it."""

    def __init__(self, written: str) -> None:
        self._written = written
        self._pattern = _DIRECTIVE.sub(lambda found: _SHORTHANDS.get(found[1], f"%{found[1]}"), written)
        used = _DIRECTIVE.findall(self._pattern)
        if cause := _fault([directive for directive in used if directive != "%"]):
            raise InputError(f"--time-format {written!r} {cause}")
        self.has_year = not {"Y", "y", "G"}.isdisjoint(used)
        self._runs = _RUN.findall(self._pattern)
        self._widths = [len(date.max.strftime(word)) if _RUN.fullmatch(word) else 0 for word in self._pattern.split()]

    def read(self, text: str, year: int = _LEAP_YEAR) -> datetime:
        """`year` counts if the pattern has none."""
        full = self._with_all_digits(text)
        dated = (full, self._pattern) if self.has_year else (f"{full} {year:04}", f"{self._pattern} %Y")
        with suppress(ValueError):
            moment = datetime.strptime(*dated)  # noqa: DTZ007
            # Digits that run together, as in 2026111, can be split in one way only if none is left out.
            if all(moment.strftime(run) in full for run in self._runs):
                return moment
        raise CellError(f"{quoted(text)} is not a time in the --time-format {self._written!r}")

    def years(self, texts: Iterable[str], year: int) -> dict[int, int]:
        """The year of each month, from that of the first row. It goes on where the months go back by over six."""
        years: dict[int, int] = {}
        above = None
        for text in texts:
            try:
                month = self.read(text).month
            except CellError:
                continue
            if above is not None:
                year += (above - month > 6) - (month - above == 11)
            if years.setdefault(month, year) != year:
                raise AmbiguityError("the times have no year, and the rows run over more than one: split the file")
            above = month
        return years

    def _with_all_digits(self, text: str) -> str:
        """A number has lost its leading zeros in a table. A log's 22:15:29:86 has 86 milliseconds, and not 860."""
        if any(self._widths) and len(words := text.split()) == len(self._widths):
            text = " ".join(map(str.zfill, words, self._widths))
        if self._pattern.endswith(":%f"):
            text = _MILLISECONDS.sub(lambda found: found[0].zfill(3), text)
        return _BELOW_A_MICROSECOND.sub("", text) if "%f" in self._pattern else text


def _fault(directives: list[str]) -> str | None:
    used = set(directives)
    if "Z" in used:
        return "has %Z, but a zone's abbreviation can mean several: write it out, and give --zone"
    if "s" in used:
        return "has %s: for a count since 1970, give --time-unit"
    if unknown := used - _KNOWN:
        return f"has %{min(unknown)}, which is not known"
    if len(used) < len(directives):
        return "has a directive twice; %m is the month, and %M the minute"
    if used.isdisjoint("mbBjVUW"):
        return "has no month; it is written as for Python's strptime, such as '%d/%m/%Y %H:%M'"
    if not used.isdisjoint("VUW") and used.isdisjoint("aAuw"):
        return "has a week, and needs its day too"
    if ("I" in used) != ("p" in used):
        return "needs %I and %p together, or %H for the hours up to 23"
    return None
