"""Records and values as phrases for people."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import json

from pybrain.model.batch import Batch
from pybrain.model.times import format_time, from_micros
from pybrain.records import Alias, Concept, Declaration, Erased, Fact, Layer, Linking, Retraction, Rule, Table, Usage

if TYPE_CHECKING:
    from pybrain.model.periods import Period


def describe(batch: Batch, row: int) -> str:
    """The words that a record was read from, or else the record in a few words."""
    columns = batch.columns
    if "text" in columns and (text := columns["text"][row]) is not None:
        speaker = columns["speaker"][row] if "speaker" in columns else None
        if "model" in columns and (model := columns["model"][row]) is not None:
            return f"{text} (as read by {model})"
        return attributed(speaker, str(text))
    if columns["kind"][row] != "event":
        return describe_record(batch.entry(row).record)
    words = f"{columns['subject'][row]} {columns['action'][row]}"
    if "resolved_subject" in columns and (cell := columns["resolved_subject"][row]) is not None:
        words = f"{columns['subject'][row]} ({cell}) {columns['action'][row]}"
    if "object" in columns and (cell := columns["object"][row]) is not None:
        words = f"{words} {cell}"
    if "recipient" in columns and (cell := columns["recipient"][row]) is not None:
        words = f"{words} to {cell}"
    if "value" in columns and (cell := columns["value"][row]) is not None:
        words = f"{words} = {cell}"
    elif columns["action"][row] == "sets":
        words = f"{words} to no value"
    if "time" in columns and (cell := columns["time"][row]) is not None:
        words = f"{words} at {format_time(from_micros(cell, batch.cell('offset', row)))}"
    return words


def attributed(speaker: str | None, text: str) -> str:
    return text if speaker is None else f"{speaker}: {text}"


def describe_record(record: object) -> str:
    match record:
        case Fact():
            qualifiers = ", ".join(f"{name} {value}" for name, value in (record.qualifiers or {}).items())
            claim = f"{'not ' * record.negated}{record.subject} {record.relation} {record.object}"
            return f"{claim} ({qualifiers})" if qualifiers else claim
        case Rule():
            return f"if {' and '.join(map(describe_record, record.premises))} then {describe_record(record.conclusion)}"
        case Declaration():
            claim = f"{record.relation} is {record.property.replace('_', '-')}"
            return f"{claim} of {record.other}" if record.other else claim
        case Retraction():
            return f"retracts {listed(step_span(first, last) for first, last in record.ranges)}"
        case Alias():
            return f"{record.name} is another name for {record.canonical}"
        case Linking():
            options = (f"{name} {json.encode(value).decode()}" for name, value in (record.options or {}).items())
            return f"lines are linked with {listed(options) or 'the default settings'}"
        case Table():
            return f"a table with the features {listed(feature.name for feature in record.features)}"
        case Concept():
            examples, diamonds = counted(record.examples, "example"), counted(len(record.diamonds), "diamond")
            return f"the concept {record.name}: {examples} in {diamonds}"
        case Layer():
            return f"the layer {record.name}"
        case Usage():
            return record.name + (" was used" if record.priority is None else f" has priority {record.priority:g}")
        case Erased():
            return "(erased)"
    return str(record)


def describe_periods(periods: Iterable[Period]) -> str:
    return listed((f"{' '.join(period.text.split())} = {period}" for period in periods), 4)


def step_span(first: int, last: int) -> str:
    return f"step {first}" if first == last else f"steps {first}-{last}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def clipped(text: str, most: int, mark: str = "...", *, tail: int = 0) -> str:
    """At most `most` of its characters, `tail` of them from its end. A `{}` in `mark` gets the number left out."""
    if len(text) <= most:
        return text
    return f"{text[: most - tail]}{mark.format(len(text) - most)}{text[len(text) - tail :]}"


def listed(phrases: Iterable[str], most: int = 8) -> str:
    """The first few phrases, and how many were left out."""
    every = list(phrases)
    shown = ", ".join(every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"


def best_quote_start(text: str, question: str, size: int) -> int:
    """Where to start quoting `size` characters of a text, so as to have most of a question's words in some form."""
    if len(text) <= size:
        return 0
    stems = {word[:5] for word in re.findall(r"\w+", question.casefold())}

    def worth(start: int) -> int:
        stretch = text[start : start + size].casefold()
        return sum(len(stem) ** 2 for stem in stems if stem in stretch)

    return max(range(0, len(text) - size // 2, max(size // 2, 1)), key=worth)
