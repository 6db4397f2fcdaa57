"""What every record must satisfy before it is written, whoever hands it in."""

from __future__ import annotations

import math
import operator
import reprlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, get_args

from msgspec import ValidationError, convert, json, to_builtins
from msgspec.structs import asdict

from pybrain.errors import InputError
from pybrain.model.batch import STAMPS, Batch, NotATime, distinct_texts
from pybrain.model.columns import Coded, Integers, bounds, cells_in
from pybrain.model.findings import Findings
from pybrain.model.names import keyword
from pybrain.model.times import EARLIEST, LATEST
from pybrain.model.values import (
    checked_bounds,
    checked_integer,
    checked_name,
    checked_number,
    checked_qualifiers,
    checked_radii,
    checked_text,
    checked_value,
    tuple_of,
    wrong_type,
)
from pybrain.records import KINDS, Diamond, Entry, Fact, Feature, Kind, Property, Timing, Value

MAX_TOKEN = 2**32 - 1
RESULT = "result"
"""The qualifier that stands for the result of a computed premise."""

_MOST_DIMENSIONS = 2**24
_RECORDS = "an int, a str, an Event, a Fact, a Rule, a Declaration or a Line"


def _required(kind: Kind) -> tuple[str, ...]:
    fields, defaults = (kind.type.__struct_fields__, kind.type.__struct_defaults__) if kind.type else ((), ())
    return *fields[: len(fields) - len(defaults)], *kind.needs


_REQUIRED = {name: _required(kind) for name, kind in KINDS.items()}


def as_entry(record: Any) -> Entry:
    return record if isinstance(record, Entry) else Entry(record=record)


def checked_token(token: Any, what: str = "a token") -> int | str:
    if isinstance(token, str):
        return checked_name(token, what)
    if isinstance(token, bool) or not hasattr(token, "__index__") or hasattr(token, "__len__"):
        raise wrong_type("a record", _RECORDS, token)
    if not 0 <= (number := operator.index(token)) <= MAX_TOKEN:
        raise InputError(f"an integer token must be from 0 to {MAX_TOKEN}; give others as text")
    return number


def is_variable(term: object) -> bool:
    return isinstance(term, str) and term.startswith("?")


def checked_pattern(pattern: Any) -> Fact:
    """A fact in a question. It may have variables, and its subject may be a number to compute with."""
    if not isinstance(pattern, Fact):
        raise wrong_type("a pattern", "a Fact", pattern)
    subject: Any = checked_value(pattern.subject, "the subject")
    relation, target = checked_name(pattern.relation, "the relation"), checked_value(pattern.object, "the object")
    if subject in (None, "") or target is None:
        raise InputError(f"the fact has no {'object' if target is None else 'subject'}")
    qualifiers = None if pattern.qualifiers is None else checked_qualifiers(pattern.qualifiers, "the qualifiers")
    _check_variables(relation, qualifiers or {}, computed=True)
    return Fact(subject, relation, target, negated=bool(_flag(pattern.negated, "negated")), qualifiers=qualifiers)


def clean(batch: Batch, findings: Findings) -> Batch:
    """The batch as it is to be stored: types checked, names made exact, and bad rows reported and left out."""
    faults: dict[int, InputError] = {}
    columns = dict(batch.columns)
    kinds = batch.kinds() if batch.size else set()
    for name, column in batch.columns.items():
        if name == "object" and "fact" in kinds and not _is_clean(column, name):
            checks = [checked_value if kind == "fact" else checked_name for kind in columns["kind"]]
            columns[name] = _clean_cells(column, checks, f"the {name}", faults)
        elif name in _CHECKS and not _is_clean(cells_in(column), name):
            columns[name] = _clean_column(column, _CHECKS[name], f"the {name}", faults)
    for kind in kinds:
        for name in _REQUIRED[kind]:
            if not all(cells_in(column := columns.get(name) or batch.column(name))):
                for row, cell in enumerate(column):
                    if cell is None and columns["kind"][row] == kind:
                        faults.setdefault(row, _missing(kind, name))
    batch = Batch(batch.size, columns)
    for kind in kinds & _STATEMENT_CHECKS.keys():
        _check_statements(batch, kind, faults)
    return without_faults(batch, faults, findings)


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
    if not column:
        return True
    if isinstance(column, range):
        return name == "line" and column.start > 0
    if name in _TEXTUAL and not isinstance(column[0], int) and (distinct := distinct_texts(column)) is not None:
        texts = list(filter(None, distinct))
        return "" not in distinct and "".join(texts).isascii() and list(map(str.strip, texts)) == texts
    if name == "timing":
        return {None, *get_args(Timing)}.issuperset(distinct_texts(column) or [""])
    if name in _BOUNDS and (isinstance(column, Integers) or set(map(type, column)) == {int}):
        (low, high), (least, greatest) = _BOUNDS[name], bounds(column)
        return low <= least and greatest <= high
    return False


def _clean_column(
    column: Sequence[Any], check: Callable[[Any, str], Any], what: str, faults: dict[int, InputError]
) -> Sequence[Any]:
    if isinstance(column, Coded):
        from pybrain.model.arrays import recoded

        cells = _clean_cells(column.cells, [check] * len(column.cells), what, bad := dict[int, InputError]())
        if not bad:
            return recoded(column, cells)
    return _clean_cells(column, [check] * len(column), what, faults)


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


def _check_statements(batch: Batch, kind: str, faults: dict[int, InputError]) -> None:
    """What the fields of a fact, a rule or a declaration must satisfy together."""
    check, fields = _STATEMENT_CHECKS[kind]
    columns = list(map(batch.column, fields))
    if kind == "fact" and "?" not in repr(list(map(cells_in, columns))):  # A quick proof that no cell is a variable.
        return
    sources, lines = batch.column("source"), batch.column("line")
    for row, (own, *cells) in enumerate(zip(batch.columns["kind"], *columns, strict=True)):
        if own == kind and row not in faults:
            try:
                check(*cells)
            except InputError as fault:
                # A row that is reported by its ordinal may also have a place of its own.
                placed = InputError(str(InputError(fault.cause, sources[row], lines[row])))
                faults[row] = placed if "ordinal" in batch.columns else fault


def _check_fact(subject: str, relation: str, object: Value, qualifiers: dict[str, Value] | None) -> None:
    if variable := next(filter(is_variable, (subject, relation, object, *(qualifiers or {}).values())), None):
        raise InputError(f"a fact cannot have a variable ({variable}); what holds of everything is a Rule")


def _check_rule(premises: tuple[dict[str, Any], ...], conclusion: dict[str, Any]) -> None:
    bound: set[Value] = set()
    for fact in (*premises, conclusion):
        _check_variables(fact["relation"], qualifiers := fact.get("qualifiers", {}), computed=fact is not conclusion)
        if fact is not conclusion:
            bound.update((fact["subject"], fact["object"], *qualifiers.values()))
    for term in (conclusion["subject"], conclusion["object"]):
        if is_variable(term) and term not in bound:
            raise InputError(f"the rule's conclusion has the variable {term}, which no premise binds")


def _check_variables(relation: str, qualifiers: dict[str, Value], *, computed: bool) -> None:
    if is_variable(relation):
        raise InputError(f"a relation cannot be a variable ({relation})")
    for name, value in qualifiers.items():
        if is_variable(value) and not (computed and keyword(name) == RESULT):
            raise InputError(f"the qualifier {name} cannot be a variable ({value}); only a premise's {RESULT} can")


def _check_declaration(relation: str, property: str, other: str | None) -> None:
    for name in (relation, other or ""):
        _check_variables(name, {}, computed=False)
    if property == "inverse" and other is None:
        raise InputError(f"the declaration does not say of which other relation {relation} is the inverse")
    if property != "inverse" and other is not None:
        raise InputError(f"only an inverse has another relation, and {relation} is declared {property}")


def _missing(kind: str, field: str) -> InputError:
    return wrong_type("a record", _RECORDS, None) if kind == "token" else InputError(f"the {kind} has no {field}")


def _between(low: int, high: int) -> Callable[[Any, str], int]:
    def check(cell: Any, what: str) -> int:
        if not low <= (number := checked_integer(cell, what)) <= high:
            raise InputError(f"{what} is out of range")
        return number

    return check


def _time(cell: object, what: str) -> int:
    if isinstance(cell, NotATime):
        raise wrong_type(what, "a datetime", cell.given)
    return _between(EARLIEST, LATEST)(cell, what)


def _flag(cell: object, what: str) -> bool | None:
    if not isinstance(cell, bool):
        raise wrong_type(what, "a bool", cell)
    return cell or None


def _pattern(cell: object, what: str) -> dict[str, Any]:
    """A fact inside a rule."""
    fields = asdict(cell) if isinstance(cell, Fact) else cell
    if not isinstance(fields, dict) or not set(_REQUIRED["fact"]) <= fields.keys() <= set(Fact.__struct_fields__):
        raise wrong_type(what, "made of Facts", cell)
    if missing := [name for name in _REQUIRED["fact"] if fields[name] is None]:
        raise InputError(f"a fact in {what} has no {missing[0]}")
    checks = {**_CHECKS, "object": checked_value}
    checked = {name: checks[name](part, f"a rule's {name}") for name, part in fields.items() if part is not None}
    return {name: part for name, part in checked.items() if part is not None}


def _options(cell: object, what: str) -> object:
    """Whether they are valid is for the link kernel to say; here they only have to be plain data."""
    if not isinstance(cell, dict):
        raise wrong_type(what, "a dict", cell)
    try:
        return json.decode(json.encode(cell)) or None
    except (TypeError, ValueError):
        raise wrong_type(what, "plain data", cell) from None


def _struct(cell: object, what: str, shape: Any) -> Any:
    try:
        return convert(cell, shape)
    except ValidationError as error:
        raise InputError(f"{what}: {error}") from None


def _feature(cell: object, what: str) -> Any:
    feature = _struct(cell, what, Feature)
    if not feature.categories and not -math.inf < feature.low <= feature.high < math.inf:
        raise InputError(f"the feature {feature.name} has neither categories nor a range")
    return to_builtins(feature)


def _diamond(cell: object, what: str) -> Any:
    diamond = _struct(cell, what, Diamond)
    checked_number(diamond.radius, "a diamond's radius", 1)
    return asdict(diamond)


def _one_of(choices: tuple[str, ...], cell: object, what: str) -> object:
    if cell not in choices:
        raise InputError(f"{what} must be one of {', '.join(choices)}, not {reprlib.repr(cell)}")
    return cell


_STATEMENT_CHECKS: dict[str, tuple[Callable[..., None], tuple[str, ...]]] = {
    "fact": (_check_fact, ("subject", "relation", "object", "qualifiers")),
    "rule": (_check_rule, ("premises", "conclusion")),
    "declaration": (_check_declaration, ("relation", "property", "other")),
}
_NAMES = ("subject", "action", "object", "recipient", "resolved_subject", "relation", "speaker", "name", "canonical")
_TEXTUAL = {*_NAMES, "token", "value", "text", "source"}
_BOUNDS = {
    **dict.fromkeys(("time", *STAMPS), (EARLIEST, LATEST)),
    "offset": (-86_399, 86_399),
    "token": (0, MAX_TOKEN),
    "line": (1, 2**63 - 1),
    "value": (-(2**63), 2**63 - 1),
}
_step = _between(1, 2**63 - 1)
_CHECKS: dict[str, Callable[[Any, str], Any]] = {
    **dict.fromkeys(_NAMES, checked_name),
    **dict.fromkeys(("negated", "plausible", "restart", "derive"), _flag),
    **dict.fromkeys(("text", "source"), checked_text),
    "token": checked_token,
    "value": checked_value,
    "qualifiers": checked_qualifiers,
    **dict.fromkeys(("time", *STAMPS), _time),
    "offset": _between(*_BOUNDS["offset"]),
    "line": _step,
    "parent": _step,
    "span": tuple_of(_between(0, 2**63 - 1), 2),
    "antecedents": tuple_of(_step),
    **dict.fromkeys(("mentions", "unsettles", "ignored", "masks"), tuple_of(checked_name)),
    **dict.fromkeys(("premises", "adds", "hides"), tuple_of(_pattern)),
    "conclusion": _pattern,
    "property": partial(_one_of, get_args(Property)),
    "timing": partial(_one_of, get_args(Timing)),
    **dict.fromkeys(("other", "model", "label"), checked_name),
    "options": _options,
    "features": tuple_of(_feature),
    "start": _between(0, _MOST_DIMENSIONS),
    "diamonds": tuple_of(_diamond),
    "reach": partial(checked_number, low=0),
    "examples": _step,
    "strays": _step,
    "bounds": checked_bounds,
    "radii": checked_radii,
    "priority": checked_number,
    "ranges": tuple_of(tuple_of(_step, 2)),
}
