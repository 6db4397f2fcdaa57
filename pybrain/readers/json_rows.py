"""Rows from JSON Lines and JSON. Each key is a column; a nested object's members are columns like `user.id`."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Any

import msgspec

from pybrain.errors import InputError
from pybrain.model.findings import Findings
from pybrain.readers.cells import parse_float
from pybrain.readers.json_values import (
    MAX_DEPTH,
    JsonDocument,
    is_cut_short,
    is_too_deep,
    json_fault,
    may_be_too_deep,
    parse_value,
)
from pybrain.readers.options import ReadOptions
from pybrain.readers.rows import Rows, quoted, without_nan
from pybrain.readers.text import Text, TextBlock

MAX_KEYS = 10_000
_MAX_KEYS_AT_ONCE = 256
_FLATTENED_DEPTH = 8
_WRAPPERS = ("event", "fact")
_FLAT_CELL: Any = str | int | float | bool | list[Any] | None
_VALUES = msgspec.json.Decoder(float_hook=parse_float)
_PADDED = re.compile(r"\.[0-9]+0[\s,}\]]")


def read_json_lines(text: Text, _options: ReadOptions, findings: Findings) -> Iterator[Rows]:
    objects = _RowBuilder(text.name, findings)
    for block in text.blocks(findings):
        yield objects.at_once(block) or objects.one_by_one(line_values(block, text, findings))


def read_json(text: Text, _options: ReadOptions, findings: Findings) -> Iterator[Rows]:
    objects = _RowBuilder(text.name, findings)
    document = JsonDocument(text.chunks(findings), text.name)
    for _, items in groupby(document.items(), lambda _: document.refills):
        yield objects.one_by_one(items)
    if document.unread_keys:
        findings.note(f"keys beside the list of rows were not read: {', '.join(map(quoted, document.unread_keys))}")


def line_values(
    block: TextBlock, file: Text, findings: Findings, *, keep_surrogates: bool = False
) -> Iterator[tuple[int, Any]]:
    for line, text in zip(block.lines, map(str.strip, block.split()), strict=True):
        if text:
            try:
                yield line, _line_value(text, keep_surrogates)
            except json.JSONDecodeError as error:
                is_cut = line == file.unended_line and is_cut_short(error)
                findings.bad_row(line, json_fault(error) + ": the file is truncated" * is_cut, text)


def _line_value(text: str, keep_surrogates: bool) -> Any:
    try:
        value = _VALUES.decode(text)
        if len(text) <= 2 * MAX_DEPTH or not is_too_deep(value, text):
            return value
    except (msgspec.DecodeError, RecursionError):
        pass
    # It takes NaN, and says more about what it does not take.
    value, end = parse_value(text, 0, keep_surrogates=keep_surrogates)
    if end < len(text):
        raise json.JSONDecodeError("more text after the value", text, end)
    return value


class _RowBuilder:
    """Turns JSON values into rows. Their columns are all the keys so far, in order of first appearance."""

    def __init__(self, source: str, findings: Findings) -> None:
        self._names: dict[str, None] = {}
        self._source = source
        self._findings = findings
        self._bare_tokens: bool | None = None
        self._decoder: msgspec.json.Decoder[Any] | None = None

    def one_by_one(self, values: Iterable[tuple[int, Any]]) -> Rows:
        lines, table = [], []
        for line, value in values:
            if self._bare_tokens is None:
                self._bare_tokens = type(value) in (int, str)
            if self._bare_tokens:
                row = {"token": value}
            elif isinstance(value, dict):
                row = _flattened(value) if dict in map(type, value.values()) else value
            else:
                self._findings.bad_row(line, f"a row must be a JSON object, not {quoted(value)}", quoted(value))
                continue
            if not row.keys() <= self._names.keys():
                self._add_names(row, line)
            lines.append(line)
            table.append(row)
        names, by_key = list(self._names), cache(lambda: _by_key(table))
        return Rows(
            names,
            lines,
            lambda index: without_nan([row.get(names[index]) for row in table]),
            has_cell=lambda index, row: _has_key(table[row], names[index]),
            sparse=lambda index: by_key()[names[index]] if len(names) > _MAX_KEYS_AT_ONCE else None,
        )

    def at_once(self, block: TextBlock) -> Rows | None:
        """A whole block in one call, if each line is one flat object with no new key."""
        count = len(block.lines)
        # A line feed between two braces can only lie between top-level values. With as many values as lines,
        # that makes one value a line.
        if not 0 < len(self._names) <= _MAX_KEYS_AT_ONCE or self._bare_tokens or block.text.count("}\n{") != count - 1:
            return None
        if "[" in block.text and may_be_too_deep(block.text.replace("{", "[").split("\n")):
            return None
        try:
            self._decoder = self._decoder or self._make_decoder()
            table = self._decoder.decode_lines(block.text)
        except (ValueError, msgspec.DecodeError, RecursionError):
            return None
        if len(table) != count:
            return None
        names = list(self._names)
        # The quick decoder tells neither a null from an absent key, nor 1.10 from 1.1. That takes a second reading.
        objects = cache(lambda: _VALUES.decode_lines(block.text))
        has_null = cache(lambda: "null" in block.text)
        is_padded = cache(lambda: "." in block.text and _PADDED.search(block.text))

        def build(index: int) -> list[Any]:
            cells = list(map(attrgetter(f"cell{index}"), table))
            is_lossy = is_padded() and not {float, list}.isdisjoint(map(type, cells))
            return [row.get(names[index]) for row in objects()] if is_lossy else cells

        def has_cell(index: int, row: int) -> bool:
            return has_null() and _has_key(objects()[row], names[index])

        return Rows(names, block.lines, build, has_cell=has_cell)

    def _make_decoder(self) -> msgspec.json.Decoder[Any]:
        keys = {f"cell{index}": name for index, name in enumerate(self._names)}
        cells = [(field, _FLAT_CELL, None) for field in keys]
        return msgspec.json.Decoder(msgspec.defstruct("Row", cells, rename=keys, forbid_unknown_fields=True, gc=False))

    def _add_names(self, row: dict[str, Any], line: int) -> None:
        self._names.update(dict.fromkeys(row))
        self._decoder = None
        if len(self._names) > MAX_KEYS:
            raise InputError(f"the rows have more than {MAX_KEYS:,} different keys", self._source, line)


def _by_key(table: list[dict[str, Any]]) -> defaultdict[str, dict[int, Any]]:
    columns = defaultdict[str, dict[int, Any]](dict)
    for row, cells in enumerate(table):
        for key, cell in cells.items():
            columns[key][row] = cell
    return columns


def _has_key(row: dict[str, Any], name: str) -> bool:
    """A null in place of an object stands for all its members."""
    while name not in row and "." in name:
        if row.get(name := name.rpartition(".")[0]) is not None:
            return False
    return name in row


def _flattened(row: dict[str, Any], depth: int = 0) -> dict[str, Any]:
    """The row with its nested objects' members beside them. Those of `{"step": 1, "event": {...}}` move up."""
    wrapper = next((key for key in _WRAPPERS if isinstance(row.get(key), dict)), None) if depth == 0 else None
    if wrapper:
        row = {**{key: cell for key, cell in row.items() if key != wrapper}, **row[wrapper]}
        if dict not in map(type, row.values()):
            return row
    flat = dict(row)
    for key, cell in row.items():
        if isinstance(cell, dict) and depth < _FLATTENED_DEPTH:
            for member, inner in _flattened(cell, depth + 1).items():
                flat.setdefault(f"{key}.{member}", inner)
    return flat
