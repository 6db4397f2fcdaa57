"""What every record must satisfy before it is written, whoever hands it in."""

from __future__ import annotations

import math
import operator
import reprlib
from collections.abc import Callable, Mapping, Sequence
from types import NoneType
from typing import Any, get_args

from msgspec.structs import asdict

from pybrain.batch import Batch, NotATime
from pybrain.errors import InputError, InputTypeError
from pybrain.findings import Findings
from pybrain.names import exact
from pybrain.records import Entry, Fact, Property, Value
from pybrain.times import EARLIEST, LATEST

MAX_TOKEN = 2**32 - 1

_RECORDS = "an int, a str, an Event, a Fact, a Rule, a Declaration or a Line"
_REQUIRED = {
    "token": ("token",),
    "event": ("subject", "action"),
    "fact": ("subject", "relation", "object"),
    "rule": ("premises", "conclusion"),
    "declaration": ("relation", "property"),
    "line": ("speaker", "text"),
    "unread": ("text",),
    "retraction": ("ranges",),
    "alias": ("name", "canonical"),
    "erased": (),
}


def as_entry(record: Any) -> Entry:
    return record if isinstance(record, Entry) else Entry(record=record)


def checked_step(step: Any) -> int:
    if (number := _integer(step, "a step")) < 0:
        raise InputError(f"a step cannot be negative, and this one is {number}")
    return number


def checked_text(text: object, what: str) -> str:
    if type(text) is str and text.isascii():
        return text
    if not isinstance(text, str):
        raise _wrong_type(what, "a str", text)
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(f"{what} holds a lone surrogate, which is not text: {reprlib.repr(text)}") from None
    return str.__str__(text)  # A subclass, such as an enum's member, is stored as its plain text.


def checked_name(name: object, what: str) -> str:
    if not (stored := exact(checked_text(name, what))):
        raise InputError(f"{what} is empty")
    return stored


def checked_value(value: Any, what: str) -> Value:
    if type(value).__module__ == "numpy" and value.shape == ():
        value = value.item()
    if isinstance(value, bool | None):
        return value
    if isinstance(value, str):
        return exact(checked_text(value, what))
    if isinstance(value, int):
        if not -(2**63) <= value < 2**63:
            raise InputError(f"{what} does not fit in 64 bits; give it as text")
        return int(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            raise InputError(f"{what} must be a finite number, not {value}")
        return float(value)
    raise _wrong_type(what, "text, a number or a bool", value)


def checked_token(token: Any, what: str = "a token") -> int | str:
    if isinstance(token, str):
        return checked_name(token, what)
    if isinstance(token, bool) or not hasattr(token, "__index__") or hasattr(token, "__len__"):
        raise _wrong_type("a record", _RECORDS, token)
    if not 0 <= (number := operator.index(token)) <= MAX_TOKEN:
        raise InputError(f"an integer token must be from 0 to {MAX_TOKEN}; give others as text")
    return number


def clean(batch: Batch, findings: Findings) -> Batch:
    """The batch as it is to be stored: types checked, names made exact, and bad rows reported and left out."""
    faults: dict[int, InputError] = {}
    columns = dict(batch.columns)
    kinds = batch.kinds() if batch.size else set()
    for name, column in batch.columns.items():
        if name == "object" and "fact" in kinds:
            checks = [checked_value if kind == "fact" else checked_name for kind in columns["kind"]]
            columns[name] = _clean_cells(column, checks, f"the {name}", faults)
        elif name in _CHECKS and not _is_clean(column, name):
            columns[name] = _clean_cells(column, [_CHECKS[name]] * batch.size, f"the {name}", faults)
    for kind in kinds:
        for name in _REQUIRED[kind]:
            if not all(column := columns.get(name) or batch.column(name)):
                for row, cell in enumerate(column):
                    if cell is None and columns["kind"][row] == kind:
                        faults.setdefault(row, _missing(kind, name))
    return without_faults(Batch(batch.size, columns), faults, findings)


def without_faults(batch: Batch, faults: Mapping[int, InputError], findings: Findings) -> Batch:
    """Report the faults, by row, and return the other rows. An `ordinal` column numbers rows in place of `line`."""
    if not faults:
        return batch
    lines = batch.columns.get("ordinal") or batch.column("line")
    for row, fault in sorted(faults.items()):
        if not findings.skip_bad:
            raise type(fault)(fault.cause, findings.source, lines[row])
        findings.bad_row(lines[row], fault.cause)
    return batch.select([row for row in range(batch.size) if row not in faults])


def _is_clean(column: Sequence[Any], name: str) -> bool:
    """A quick proof, for the usual columns, that no cell needs a look of its own."""
    if isinstance(column, range):
        return name == "line" and column.start > 0
    types = set(map(type, column))
    if types <= {str, NoneType} and name in _TEXTUAL:
        texts = list(filter(None, distinct := set(column)))
        return "" not in distinct and "".join(texts).isascii() and list(map(str.strip, texts)) == texts
    if types == {int} and name in _BOUNDS:
        low, high = _BOUNDS[name]
        return bool(low <= min(column) and max(column) <= high)
    return False


def _clean_cells(
    column: Sequence[Any], checks: Sequence[Callable[[Any, str], Any]], what: str, faults: dict[int, InputError]
) -> list[Any]:
    cells = list(column)
    for row, cell in enumerate(cells):
        if cell is not None:
            try:
                cells[row] = checks[row](cell, what)
            except InputError as fault:
                faults.setdefault(row, fault)
    return cells


def _wrong_type(what: str, expected: str, actual: object) -> InputTypeError:
    return InputTypeError(f"{what} must be {expected}, not {type(actual).__name__} ({reprlib.repr(actual)})")


def _missing(kind: str, field: str) -> InputError:
    return _wrong_type("a record", _RECORDS, None) if kind == "token" else InputError(f"the {kind} has no {field}")


def _integer(number: Any, what: str) -> int:
    if isinstance(number, bool) or not hasattr(number, "__index__"):
        raise _wrong_type(what, "an int", number)
    return operator.index(number)


def _between(low: int, high: int) -> Callable[[Any, str], int]:
    def check(cell: Any, what: str) -> int:
        if not low <= (number := _integer(cell, what)) <= high:
            raise InputError(f"{what} is out of range")
        return number

    return check


def _time(cell: object, what: str) -> int:
    if isinstance(cell, NotATime):
        raise _wrong_type(what, "a datetime", cell.given)
    return _between(EARLIEST, LATEST)(cell, what)


def _flag(cell: object, what: str) -> bool | None:
    if not isinstance(cell, bool):
        raise _wrong_type(what, "a bool", cell)
    return cell or None


def _tuple_of(check: Callable[[Any, str], Any], length: int | None = None) -> Callable[[Any, str], Any]:
    def check_each(cells: object, what: str) -> tuple[Any, ...] | None:
        if not isinstance(cells, tuple | list) or length not in (None, len(cells)):
            raise _wrong_type(what, "a pair" if length else "a tuple", cells)
        return tuple(check(cell, what) for cell in cells) or None

    return check_each


def _qualifiers(cell: object, what: str) -> dict[str, Value]:
    if not isinstance(cell, Mapping):
        raise _wrong_type(what, "a mapping", cell)
    return {checked_name(key, "a qualifier"): checked_value(value, f"the {key}") for key, value in cell.items()}


def _pattern(cell: object, what: str) -> dict[str, Any]:
    """A fact inside a rule."""
    fields = asdict(cell) if isinstance(cell, Fact) else cell
    if not isinstance(fields, dict) or not set(_REQUIRED["fact"]) <= fields.keys() <= set(Fact.__struct_fields__):
        raise _wrong_type(what, "made of Facts", cell)
    if missing := [name for name in _REQUIRED["fact"] if fields[name] is None]:
        raise InputError(f"a fact in {what} has no {missing[0]}")
    checks = {**_CHECKS, "object": checked_value}
    checked = {name: checks[name](part, f"a rule's {name}") for name, part in fields.items() if part is not None}
    return {name: part for name, part in checked.items() if part is not None}


def _property(cell: object, what: str) -> object:
    if cell not in get_args(Property):
        raise InputError(f"{what} must be one of {', '.join(get_args(Property))}, not {reprlib.repr(cell)}")
    return cell


_NAMES = ("subject", "action", "object", "recipient", "resolved_subject", "relation", "speaker", "name", "canonical")
_TEXTUAL = {*_NAMES, "token", "value", "text", "source"}
_BOUNDS = {"token": (0, MAX_TOKEN), "time": (EARLIEST, LATEST), "line": (1, 2**63 - 1), "value": (-(2**63), 2**63 - 1)}
_step = _between(1, 2**63 - 1)
_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys(_NAMES, checked_name),
    **dict.fromkeys(("negated", "plausible", "restart"), _flag),
    **dict.fromkeys(("text", "source"), checked_text),
    "token": checked_token,
    "value": checked_value,
    "qualifiers": _qualifiers,
    "time": _time,
    "line": _step,
    "parent": _step,
    "span": _tuple_of(_between(0, 2**63 - 1), 2),
    "antecedents": _tuple_of(_step),
    **dict.fromkeys(("mentions", "unsettles"), _tuple_of(checked_name)),
    "premises": _tuple_of(_pattern),
    "conclusion": _pattern,
    "property": _property,
    "other": checked_name,
    "ranges": _tuple_of(_tuple_of(_step, 2)),
}
