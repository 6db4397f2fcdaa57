"""Cells that already have a type, from JSON or a table, as names, tokens and values."""

from __future__ import annotations

import math
from datetime import date, time
from decimal import Decimal
from typing import Any

from pybrain.model.values import parse_step
from pybrain.readers.rows import CellError, quoted
from pybrain.records import Token, Value

_EXACT_FLOATS = 1 << 53
_INT64 = range(-(1 << 63), 1 << 63)


class PaddedFloat(float):
    """A JSON number that ends in a zero which a float drops, such as 1.10. It may be a version."""

    __slots__ = ("text",)
    text: str


def parse_float(text: str) -> float:
    if text[-1] != "0" or text[-2] == ".":
        return float(text)
    number = PaddedFloat(text)
    number.text = text
    return number


def as_written(cell: Any) -> str:
    return cell.text if isinstance(cell, PaddedFloat) else str(cell)


def read_label(cell: Any) -> Value:
    """A value whose digits are no quantity, so that 1.10 must not become 1.1."""
    return as_written(cell) if isinstance(cell, PaddedFloat | Decimal) else read_value(cell)


def read_token(cell: Any) -> Token | None:
    if isinstance(cell, str):
        return str(cell) or None
    if type(cell) is int:
        return cell
    # pandas turns a column of integers into floats as soon as one is missing.
    if isinstance(cell, float | Decimal) and math.isfinite(cell) and cell == int(cell):
        if isinstance(cell, float) and abs(cell) >= _EXACT_FLOATS:
            raise CellError(f"{quoted(cell)} is too large a float to be an exact id")
        return int(cell)
    if _is_uuid(cell):
        return str(cell)
    raise CellError(f"expected text or a whole number, not {quoted(cell)}")


def read_name(cell: Any) -> str | None:
    token = read_token(cell)
    return None if token is None else str(token)


def read_value(cell: Any) -> Value:
    if isinstance(cell, float):
        if not math.isfinite(cell):
            raise CellError(f"{cell} is not a finite number")
        return float(cell)
    if isinstance(cell, int):
        return cell if cell in _INT64 else str(cell)
    if isinstance(cell, Decimal):
        if cell.as_tuple().exponent == 0:  # Warehouses keep whole numbers as decimals with no places.
            return read_value(int(cell))
        return exact_float(str(cell), otherwise=str(cell))
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, str) or _is_uuid(cell):
        return str(cell)
    raise CellError(f"expected text, a number, true or false, not {quoted(cell)}")


def read_step(cell: Any) -> int | None:
    """A row's own step number. Anything else in a column called "step" is not one."""
    if isinstance(cell, str):
        return parse_step(cell)
    return int(cell) if type(cell) is int or (isinstance(cell, float) and cell.is_integer()) else None


def exact_float(digits: str, *, otherwise: str) -> float | str:
    """The float that prints as the same number, if there is one."""
    number = float(digits)
    return number if math.isfinite(number) and Decimal(repr(number)) == Decimal(digits) else otherwise


def _is_uuid(cell: Any) -> bool:
    return type(cell).__module__ == "uuid"
