"""Cells that a spreadsheet shows as they are, and does not run or convert."""

from __future__ import annotations

import re

from msgspec import json

from pybrain.model.time_words import MONTH_PATTERN

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "\uff1d", "\uff0b", "\uff0d", "\uff20")
_CONVERTED = re.compile(
    rf"""(?=.*\d)(?: [\s$€£¥(]*+[\d.,][\d\s.,:/%$€£)-]*+(?:e[-+]?\d++|[ap]m)?\s*+
                  | [\d\s./-]*+{MONTH_PATTERN}[\d\s.,/-]*+ )
      | \s*+(?:true|false)\s*+""",
    re.VERBOSE | re.IGNORECASE,
)
"""What a spreadsheet takes for a number, a date, a time or a truth value."""
_KEPT_NUMBER = re.compile(r"(?=.{1,11}$)(?:0|[1-9][0-9]*)(?:\.[0-9]*[1-9])?")
_SPREADSHEET_DIGITS = 15


def spreadsheet_cell(cell: object) -> object:
    """A cell for a CSV file. What a spreadsheet would run or change gets an apostrophe, which marks it as text."""
    if isinstance(cell, tuple | dict):
        return json.encode(cell).decode()
    if isinstance(cell, str):
        is_formula = cell.startswith(_FORMULA_STARTS) or cell.lstrip().startswith(_FORMULA_STARTS)
        return f"'{cell}" if is_formula or (_CONVERTED.fullmatch(cell) and not _KEPT_NUMBER.fullmatch(cell)) else cell
    return f"'{cell}" if isinstance(cell, int) and abs(cell) >= 10**_SPREADSHEET_DIGITS else cell
