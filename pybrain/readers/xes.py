"""Rows from XES, the XML format of process mining (IEEE 1849).

Each event is a row, and each attribute's key a column. Those of its trace begin with `case:`, as pm4py names them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from msgspec.structs import replace

from pybrain.model.findings import Findings
from pybrain.model.names import keyword
from pybrain.readers.detect import Sample
from pybrain.readers.json_rows import MAX_KEYS
from pybrain.readers.json_values import MAX_DEPTH
from pybrain.readers.markup import XmlParser
from pybrain.readers.options import ReadOptions
from pybrain.readers.rows import Rows, quoted, without_nan
from pybrain.readers.text import Lookahead, Text

_Attributes: TypeAlias = dict[str, Any]

MAX_TRACE_EVENTS = 1_000_000
"""A trace is held in memory whole."""

_CASE, _ACTIVITY, _TIME = "case:concept:name", "concept:name", "time:timestamp"
_ROOT = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>)*+<(?:\w+:)?log[\s>]", re.DOTALL)
_SIGN = re.compile(r"<(?:\w+:)?trace[\s>]|xes\.version|xes-standard")
_DECLARED_ENCODING = re.compile(r"""<\?xml[^>]*\sencoding=["'](?!utf)([\w-]+)""", re.IGNORECASE)
_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_TYPES: dict[str, Callable[[str], Any]] = {"int": int, "float": float, "boolean": lambda text: _TRUTH[text.lower()]}
_ROWS_AT_ONCE = 8192


def is_xes(sample: Sample) -> bool:
    return bool(_ROOT.match(sample.text.head) and _SIGN.search(sample.text.head))


def xes_defaults(text: Text, options: ReadOptions) -> ReadOptions:
    """The standard says which attribute is what, so one that happens to be called "Action" or "value" has no part."""
    parts = ("object", "recipient", "value", "relation", "token")
    defaults: dict[str, Any] = {"subject": _CASE, "action": _ACTIVITY, "empty": "keep", **dict.fromkeys(parts, "")}
    if options.token or options.relation:
        defaults = {}
    elif any(keyword(column.partition("=")[0]) == keyword(_ACTIVITY) for column in options.set):
        defaults["action"] = ""
    if not options.time and _has_times(text, options):
        options = replace(options, time=(_TIME,))
    return replace(options, **{name: value for name, value in defaults.items() if getattr(options, name) is None})


def _has_times(text: Text, options: ReadOptions) -> bool:
    """The key may also be only a trace's, or only declared."""
    parts = read_xes(text, options, Lookahead(text.name))
    return text.mentions([re.compile(_TIME)]) and any(_TIME in rows.names for rows in parts)


def read_xes(text: Text, options: ReadOptions, findings: Findings) -> Iterator[Rows]:
    if not options.encoding and (declared := _DECLARED_ENCODING.match(text.head)):
        text = Text(text.file, ReadOptions(encoding=declared[1]).encoding)
    log = _XesParser(text.name, findings)
    for chunk in text.chunks(findings):
        log.feed(chunk.text)
        if len(log.events) >= _ROWS_AT_ONCE:
            yield log.take_rows()
    log.feed("", is_last=True)
    if log.events:
        yield log.take_rows()


class _XesParser(XmlParser):
    """Collects the `events` of each trace when it closes, since the trace's own attributes may come last."""

    def __init__(self, source: str, findings: Findings) -> None:
        super().__init__(source)
        self.events: list[tuple[int, _Attributes, _Attributes]] = []
        self._findings = findings
        self._names: dict[str, None] = {}
        self._cases: set[Any] = set()
        self._open: list[_Attributes | None] = []
        """For each open element, where its attributes go. None for the log's, and for those of other attributes."""
        self._trace: _Attributes | None = None
        self._trace_events: list[tuple[int, _Attributes, _Attributes]] = []
        self.expat.StartElementHandler = self._start
        self.expat.EndElementHandler = self._end

    def take_rows(self) -> Rows:
        lines, traces, events = zip(*self.events, strict=True)
        self.events, names = [], list(self._names)

        def build(index: int) -> list[Any]:
            name = names[index]
            return without_nan([own.get(name, trace.get(name)) for trace, own in zip(traces, events, strict=True)])

        def has_cell(index: int, row: int) -> bool:
            return names[index] in events[row] or names[index] in traces[row]

        return Rows(names, list(lines), build, has_cell=has_cell)

    def _start(self, tag: str, markup: dict[str, str]) -> None:
        tag, depth, own = tag.rpartition(":")[2], len(self._open), None
        if depth > MAX_DEPTH:
            raise self.error(f"the XML is nested too deeply, beyond {MAX_DEPTH} levels")
        if depth and (owner := self._open[-1]) is not None and tag != "event":
            self._add(owner, tag, markup)
        elif tag == "trace" and depth == 1:
            own = self._trace = {}
        elif tag == "event":
            own = {}
            events = self.events if self._trace is None else self._trace_events
            events.append((self.expat.CurrentLineNumber, {} if self._trace is None else self._trace, own))
            if len(self._trace_events) > MAX_TRACE_EVENTS:
                raise self.error(f"a trace has more than {MAX_TRACE_EVENTS:,} events: split it, or save it as CSV")
        self._open.append(own)

    def _end(self, _tag: str) -> None:
        if (closed := self._open.pop()) is None or closed is not self._trace:
            return
        if not self._trace_events:
            self._findings.note("traces without events were left out")
        elif (name := closed.get(_CASE)) is not None:
            if name in self._cases:
                self._findings.note("some traces have the same name, and are read as one case")
            self._cases.add(name)
        self.events += self._trace_events
        self._trace, self._trace_events = None, []

    def _add(self, owner: _Attributes, kind: str, markup: dict[str, str]) -> None:
        if kind in ("list", "container"):
            self._findings.note("attributes that are lists or containers were not read")
            return
        if (key := markup.get("key")) is None or (text := markup.get("value")) is None:
            raise self.error(f"<{kind}> needs a key and a value")
        key = f"case:{key}" if owner is self._trace else key
        try:
            value = _TYPES[kind](text) if kind in _TYPES else text
        except (ValueError, KeyError):
            value = text
        if owner.setdefault(key, value) is not value and owner[key] != value:
            raise self.error(f"{quoted(key)} is given twice, as {quoted(owner[key])} and {quoted(value)}")
        if key not in self._names:
            self._names[key] = None
            if len(self._names) > MAX_KEYS:
                raise self.error(f"the events have more than {MAX_KEYS:,} different keys")
