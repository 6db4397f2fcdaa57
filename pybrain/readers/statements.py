"""Cells as the parts of facts, rules and declarations."""

from __future__ import annotations

import json
import re
from typing import Any

from pybrain.model.names import keyword
from pybrain.readers.cells import read_label, read_name, read_value
from pybrain.readers.numbers import is_label
from pybrain.readers.rows import CellError, quoted
from pybrain.records import Fact, Property, Value

_TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0"), False),
}
_POLARITIES = {
    **_TRUTHS,
    **dict.fromkeys(("+", "+1", "positive", "pos", "affirm", "affirmed", "assert"), True),
    **dict.fromkeys(("-", "−", "-1", "negative", "neg", "not", "negated", "deny", "denied"), False),
}
_PROPERTIES: dict[str, Property] = {
    "transitive": "transitive",
    "symmetric": "symmetric",
    "asymmetric": "asymmetric",
    "inverse": "inverse",
    "inverseof": "inverse",
    "inherited": "inherited",
    "singlevalued": "single_valued",
}
_DECLARING = ("is", "hasproperty")
_PATTERN_KEYS = {"subject", "relation", "object", "negated", "qualifiers"}
_PATTERN_WORD = re.compile(r'"[^"]*+"|[^\s,"]++|\S')
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(\.[0-9]{1,15})?")

RELATION_NAME = re.compile(r"[A-Z][A-Z0-9_]++")


def is_polarity(cell: str) -> bool:
    return cell.lower() in _POLARITIES


def read_denial(cell: Any) -> bool:
    """Whether a cell under "negated" says so."""
    if (truth := _TRUTHS.get(str(cell).lower())) is None:
        raise CellError(f"expected true or false, not {quoted(cell)}")
    return truth


def read_polarity(cell: Any) -> bool:
    """Whether a cell under "polarity" denies its fact."""
    if (affirmed := _POLARITIES.get(str(cell).lower())) is None:
        raise CellError(f"expected + or -, or true or false, not {quoted(cell)}")
    return not affirmed


def read_qualifiers(cell: Any) -> dict[str, Value]:
    """From an object, or from text such as `version=1.0; region=EU`."""
    if isinstance(cell, str) and cell.startswith("{"):
        try:
            cell = json.loads(cell, parse_float=str)
        except (ValueError, RecursionError):
            raise CellError(f"{quoted(cell)} is not valid JSON") from None
    if isinstance(cell, dict):
        return {name: read_label(value) for name, value in cell.items() if value is not None}
    parts = filter(str.strip, re.split("[;,]", cell)) if isinstance(cell, str) else [""]
    pairs = [(name.strip(), value.strip()) for name, _, value in (part.partition("=") for part in parts)]
    if not all(name and value for name, value in pairs) or len(dict(pairs)) < len(pairs):
        raise CellError(f"expected qualifiers such as version=1.0; region=EU, each once, not {quoted(cell)}")
    return dict(pairs)


def read_property(cell: Any) -> Property:
    if (found := _PROPERTIES.get(keyword(str(cell)))) is None:
        raise CellError(f"expected one of {', '.join(dict.fromkeys(_PROPERTIES.values()))}, not {quoted(cell)}")
    return found


def declared_by(subject: str, relation: str, target: Value) -> tuple[Property, str | None] | None:
    """What a triple about a relation declares: `ANCESTOR_OF IS transitive`, `PARENT_OF INVERSE_OF CHILD_OF`."""
    if not isinstance(target, str) or not RELATION_NAME.fullmatch(subject):
        return None
    if keyword(relation) == "inverseof":
        return "inverse", target
    found = _PROPERTIES.get(keyword(target)) if keyword(relation) in _DECLARING else None
    return (found, None) if found else None


def read_premises(cell: Any) -> tuple[Fact, ...]:
    if isinstance(cell, str):
        return _written_patterns(cell)
    if isinstance(cell, dict) or (isinstance(cell, list) and _is_triple(cell)):
        return (_pattern(cell),)
    if not isinstance(cell, list) or not cell:
        raise CellError(f"expected a list of one or more patterns, not {quoted(cell)}")
    return tuple(fact for one in cell for fact in (_written_patterns(one) if isinstance(one, str) else [_pattern(one)]))


def read_conclusion(cell: Any) -> Fact:
    conclusion, *more = read_premises(cell)
    if more:
        raise CellError("a rule has one conclusion; write a rule for each")
    return conclusion


def _is_triple(cells: list[Any]) -> bool:
    return len(cells) == 3 and isinstance(cells[1], str) and len(cells[1].split()) < 3


def _pattern(cell: Any) -> Fact:
    if isinstance(cell, list) and _is_triple(cell):
        cell = dict(zip(("subject", "relation", "object"), cell, strict=True))
    if not isinstance(cell, dict):
        raise CellError(f"a pattern is a subject, a relation and an object, not {quoted(cell)}")
    if unknown := sorted(cell.keys() - _PATTERN_KEYS):
        raise CellError(f"a pattern cannot have {quoted(unknown[0])}; its keys are {', '.join(sorted(_PATTERN_KEYS))}")
    if missing := [key for key in ("subject", "relation", "object") if cell.get(key) in (None, "")]:
        raise CellError(f"the pattern {quoted(cell)} has no {missing[0]}")
    subject, negated, qualifiers = read_value(cell["subject"]), cell.get("negated"), cell.get("qualifiers")
    return Fact(
        str(subject),
        read_name(cell["relation"]) or "",
        (read_label if is_label(str(cell["relation"])) else read_value)(cell["object"]),
        negated=negated is not None and read_denial(negated),
        qualifiers=read_qualifiers(qualifiers) if qualifiers else None,
    )


def _written_patterns(text: str) -> tuple[Fact, ...]:
    """From `?x IS_A cat, not ?x LIKES "wet food"`."""
    groups: list[list[str]] = [[]]
    for word in _PATTERN_WORD.findall(text):
        if word.lower() in (",", "and"):
            groups.append([])
        else:
            groups[-1].append(word)
    facts = []
    for words in groups:
        negated = len(words) == 4 and words[0].lower() == "not"
        if len(words) - negated != 3 or '"' in words or "not" in (word.lower() for word in words[negated:]):
            advice = 'write [not] SUBJECT RELATION OBJECT, with "quotes" around a name of several words'
            raise CellError(f"{quoted(' '.join(words))} is not a pattern: {advice}")
        subject, relation, target = words[negated:]
        number = None if is_label(relation) else _NUMBER.fullmatch(target)
        value = target.strip('"') if number is None else float(target) if number[1] else int(target)
        facts.append(Fact(subject.strip('"'), relation.strip('"'), value, negated=negated))
    return tuple(facts)
