"""Change feeds: a row that deletes is read as one in which every attribute is empty."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from pybrain.errors import InputError
from pybrain.model.findings import Findings
from pybrain.readers.layout import Layout
from pybrain.readers.options import ReadOptions
from pybrain.readers.order import rough_times
from pybrain.readers.rows import Rows, quoted
from pybrain.readers.text import Lookahead

_BEFORE = "update_preimage"
"""Delta Lake gives a row as it was and as it is, with the same time and in no certain order."""
_DELETES = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "d", "delete", "deleted", "remove", "removed"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "", "c", "create", "i", "insert", "r", "read"), False),
    **dict.fromkeys(("u", "update", "upsert", "modify", "replace", _BEFORE, "update_postimage"), False),
}
_NEVER = re.compile(r"(?:9999-12-31|0000-00-00|(?:0001|1900|1970)-01-01)(?!\d)")
"""The times that stand for none in a column that cannot be null."""


def with_deletions(
    scan: Callable[[Findings], Iterator[Rows]], options: ReadOptions, source: str
) -> tuple[Callable[[Findings], Iterator[Rows]], ReadOptions]:
    """The rows of a table with a column for `deleted`, and the options by which to read them."""

    reading = replace(options, action="", empty="end")

    def rows(findings: Findings) -> Iterator[Rows]:
        feed = _ChangeFeed(replace(reading, empty=options.empty), source)
        yield from map(feed.rewrite, scan(findings))
        if not isinstance(findings, Lookahead):
            feed.finish(findings)

    return rows, reading


class _ChangeFeed:
    def __init__(self, options: ReadOptions, source: str) -> None:
        self._options = options
        self._source = source
        self._column, _, self._marks = (options.deleted or "").partition("=")
        self._layout = Layout(options, ())
        self._names: list[tuple[str, int]] = []
        """The columns that are passed on, each with its index. -1 is for one that only deletions have needed so far."""
        self._has_updates = False

    def rewrite(self, rows: Rows) -> Rows:
        layout = self._layout
        layout.learn(rows.names)
        flags = layout.indexes(self._column)
        if not flags and rows.has_header:
            raise InputError(f"no column {quoted(self._column)} for --deleted", self._source)
        words = list(map(_word, rows.column(flags[0]))) if flags else []
        deleting = self._deleting(words, rows.lines)
        outdated = {row for row, word in enumerate(words) if word == _BEFORE} - deleting
        self._has_updates = self._has_updates or len(deleting) < len(rows)

        attributes = [column for column, _ in layout.attributes()]
        subject = layout.column_of("subject") or ""
        ended = {-1, *(index for column in attributes for index in layout.indexes(column))}
        passed = [(name, index) for index, name in enumerate(rows.names) if index not in flags or index in ended]
        absent = [(name, -1) for name in (*attributes, subject) if deleting and name and not layout.indexes(name)]
        known = set(self._names)
        self._names = names = self._names + [one for one in (*passed, *absent) if one not in known]
        # Debezium has the row that it deletes under `before`, and every other under `after`.
        earlier = layout.indexes(subject.replace("after.", "before.", 1)) if "after." in subject else []

        def build(position: int) -> list[Any]:
            name, index = names[position]
            cells = rows.column(index) if index >= 0 else [None] * len(rows)
            if name == subject:
                return _merged(cells, rows.column(earlier[0]), deleting) if earlier else cells
            if index in ended:
                cells = [None if _is_blank(cell) else cell for cell in cells]
                return _merged(cells, [None] * len(rows), deleting | outdated)
            return cells

        def has_cell(position: int, row: int) -> bool:
            _, index = names[position]
            if index in ended and row in deleting:
                return True
            if index < 0 or (index in ended and (self._options.empty == "keep" or row in outdated)):
                return False
            return rows.has_cell(index, row) or rows.column(index)[row] is not None

        return Rows([name for name, _ in names], rows.lines, build, rows.delimiter, has_cell)

    def finish(self, findings: Findings) -> None:
        if self._has_updates and (cause := self._layout.lacks(final=True)):
            raise InputError(cause, self._source)
        if self._has_updates and not self._layout.indexes(self._column):
            findings.note(f"no row has {quoted(self._column)}, so none deletes")

    def _deleting(self, words: list[str], lines: Sequence[int]) -> set[int]:
        if self._marks:
            marks = {_word(mark) for mark in self._marks.split(",")}
        else:
            marks = {word for word in set(words) if _DELETES.get(word, bool(rough_times(word.upper())))}
            if unknown := set(words) - marks - _DELETES.keys():
                row = min(map(words.index, unknown))
                cause = f"column {quoted(self._column)}: it is not known whether {quoted(words[row])} deletes a row"
                advice = f"name the values that do, as in --deleted {self._column}=VALUE,VALUE"
                raise InputError(f"{cause}; {advice}", self._source, lines[row])
        return {row for row, word in enumerate(words) if word in marks}


def _word(cell: Any) -> str:
    """pandas turns 1 into 1.0 as soon as a cell is missing."""
    word = "" if cell is None else str(cell).strip().lower().removesuffix(".0")
    return "" if _NEVER.match(word) else word


def _is_blank(cell: Any) -> bool:
    return isinstance(cell, str) and not cell.strip()


def _merged(cells: list[Any], others: list[Any], rows: set[int]) -> list[Any]:
    return [others[row] if row in rows else cell for row, cell in enumerate(cells)]
