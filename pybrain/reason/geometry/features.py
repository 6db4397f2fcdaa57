"""Which columns of a table become features, and how a feature's values become int8s."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, time
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from pybrain.errors import InputError
from pybrain.model.names import exact, keyword, loose
from pybrain.model.values import checked_number, checked_text, wrong_type
from pybrain.model.wording import listed
from pybrain.reason.geometry.math_engine import LIMIT, MISSING
from pybrain.reason.geometry.symbols import AMPLITUDE, symbols
from pybrain.records import Feature

Cell: TypeAlias = float | str | None

SCALE = 100
"""The examples' least and greatest value are at -100 and 100."""
EDGE = LIMIT - 1
"""The bounds of every learned diamond's box. Only a value that is off the scale lies beyond them."""

_CODE_WIDTH = SCALE // AMPLITUDE * 2
"""Two symbols of this length are as far apart, on average, as the two ends of a numeric feature."""
_FEW_ROWS = 10
_ROW_NUMBER = re.compile(r"|id|uuid|guid|index|idx|row|rowid|rownumber|no\.?|nr|#|unnamed:0")
_IDENTIFIER = re.compile(r".*(?:[\W_](?i:id)|[a-z]I[dD])")


def checked_cell(cell: Any, what: str) -> Cell:
    if type(cell) is float and math.isfinite(cell):
        return cell
    if isinstance(cell, str):
        return exact(checked_text(cell, what)) or None
    if cell is None or isinstance(cell, bool | np.bool_):
        return cell if cell is None else str(cell).lower()
    if not isinstance(cell, Real | Decimal | date | time):
        raise wrong_type(what, "a number, text, a bool, a date or None", cell)
    if cell != cell:
        raise InputError(f"{what} is NaN; give None for a value that is missing")
    if isinstance(cell, date | time):
        return cell.isoformat()
    return checked_number(float(cell) if isinstance(cell, Decimal) else cell, what)


def category_of(cell: float | str) -> str:
    return cell if isinstance(cell, str) else str(int(cell) if cell.is_integer() else cell)


def choose_features(columns: Mapping[str, Sequence[Cell]], note: Callable[[str], None]) -> list[Feature]:
    """The features of columns that each hold numbers or else text."""
    features, empty, naming, constant = [], [], [], []
    for name, cells in columns.items():
        values: list[Any] = [cell for cell in cells if cell is not None]
        distinct = sorted(set(values))
        if not values:
            empty.append(name)
        elif _names_rows(name, values, distinct):
            naming.append(name)
        elif isinstance(values[0], str):
            categories = {_folded(text): text for text in reversed(distinct)}
            features.append(Feature(name, categories=tuple(sorted(categories.values()))))
            constant += [name] * (len(categories) == 1)
        else:
            features.append(Feature(name, distinct[0], distinct[-1]))
            constant += [name] * (len(distinct) == 1)
            _note_odd_column(features[-1], values, distinct, note)
    for names, remark in (
        (empty, "were left out, as they are empty"),
        (naming, "were left out, as they give nearly every row a name or number of its own"),
        (constant, "have one value, and so tell no concept from another"),
    ):
        if names:
            note(f"these columns {remark}: {listed(map(repr, names))}")
    return features


class Scale:
    """A numeric feature has two dimensions. What overflows the first goes into the second, at the same scale."""

    width = 2

    def __init__(self, feature: Feature) -> None:
        self._low, self._span = feature.low / 2, feature.high / 2 - feature.low / 2  # Halves cannot overflow.

    def position(self, number: float) -> int:
        """The sum of its two dimensions."""
        position = (number / 2 - self._low) / (self._span or math.ulp(0)) * (2 * SCALE) - SCALE
        return round(max(-EDGE - LIMIT, min(position, EDGE + LIMIT)))

    @staticmethod
    def split(position: int) -> tuple[int, int]:
        first = max(-EDGE, min(position, EDGE))
        return first, position - first

    def code(self, cell: Cell) -> Sequence[int]:
        return self.split(self.position(cell)) if isinstance(cell, float) else (MISSING, MISSING)


class Categories:
    """A few categories get a dimension each, and many get a symbol each. An unseen category is all zeros."""

    def __init__(self, categories: Sequence[str]) -> None:
        count = len(categories)
        self.width = min(count, _CODE_WIDTH)
        codes = SCALE * np.eye(count, dtype=np.int8) if count == self.width else symbols(categories, self.width)
        self._codes = dict(zip(map(_folded, categories), codes.tolist(), strict=True))

    def code(self, cell: Cell) -> Sequence[int]:
        if cell is None:
            return [MISSING] * self.width
        return self._codes.get(_folded(category_of(cell))) or [0] * self.width


def coder_of(feature: Feature) -> Scale | Categories:
    """A constant has no scale. Like a lone category, it can only be the same or not."""
    return (
        Scale(feature) if feature.low < feature.high else Categories(feature.categories or [category_of(feature.low)])
    )


def _folded(category: str) -> str:
    """Blood groups A+ and A- stay apart, and "New York" and "new york" do not."""
    return loose(category) or category


def _names_rows(name: str, values: list[Any], distinct: list[Any]) -> bool:
    """Measurements may all differ too, so numbers name rows only if their header says so."""
    if len(distinct) < 0.9 * len(values) or len(values) == 1:
        return False
    is_text = isinstance(values[0], str)
    if _ROW_NUMBER.fullmatch(keyword(name)) or _IDENTIFIER.fullmatch(name):
        return is_text or all(map(float.is_integer, distinct))
    return is_text and len(values) >= _FEW_ROWS


def _note_odd_column(feature: Feature, values: list[float], distinct: list[float], note: Callable[[str], None]) -> None:
    if len(distinct) < _FEW_ROWS // 2:
        return
    scale, tenth = Scale(feature), max(len(distinct) // 10, 1)
    if len(values) >= _FEW_ROWS and values == [feature.low + row for row in range(len(values))]:
        note(f"column {feature.name!r} counts the rows; if it is no measurement, leave it out with --ignore")
    elif scale.position(distinct[-1 - tenth]) - scale.position(distinct[tenth]) < SCALE // 20:
        span = f"{feature.low:g} to {feature.high:g}"
        note(f"column {feature.name!r} runs from {span}, so widely that most of its values can hardly be told apart")
