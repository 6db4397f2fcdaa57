"""Arrow tables written as CSV, JSON Lines or Parquet."""

from __future__ import annotations

import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from typing import IO, Any

from msgspec import json

from pybrain.cli.output import say_csv
from pybrain.model.extras import require
from pybrain.model.spreadsheets import spreadsheet_cell
from pybrain.model.times import format_time

_ROWS_AT_ONCE = 8192


def _parts(rows: Any) -> Iterator[list[dict[str, Any]]]:
    return (part.to_pylist() for part in rows.to_batches(_ROWS_AT_ONCE))


def _write_csv(rows: Any, file: IO[bytes]) -> None:
    def cell(value: object) -> object:
        if isinstance(value, datetime):
            return format_time(value)
        return spreadsheet_cell(tuple(value) if isinstance(value, list) else value)

    if file is not sys.stdout.buffer:
        file.write(BOM_UTF8)  # It tells a spreadsheet that the text is UTF-8.
    body = (map(cell, row.values()) for part in _parts(rows) for row in part)
    say_csv(chain([map(cell, rows.column_names)], body), file=file)


def _write_json_lines(rows: Any, file: IO[bytes]) -> None:
    file.writelines(map(json.Encoder().encode_lines, _parts(rows)))


def _write_parquet(rows: Any, file: IO[bytes]) -> None:
    require("pyarrow.parquet", "tables").write_table(rows, file)


WRITERS = {"csv": _write_csv, "jsonl": _write_json_lines, "parquet": _write_parquet}


def write_as_one(inputs: list[tuple[str, bytes]], to: str) -> None:
    """Print the Parquet of several inputs as one table, whose first column names them. Types that clash become text."""
    pyarrow, parquet = require("pyarrow", "tables"), require("pyarrow.parquet", "tables")
    tables = [parquet.ParquetFile(pyarrow.BufferReader(content)).read() for _, content in inputs]
    columns = {}
    for name in dict.fromkeys(name for one in tables for name in one.column_names):
        parts = [
            pyarrow.table({name: one[name] if name in one.column_names else pyarrow.nulls(len(one))}) for one in tables
        ]
        try:
            joined = pyarrow.concat_tables(parts, promote_options="permissive")
        except pyarrow.ArrowException:
            joined = pyarrow.concat_tables(part.cast(pyarrow.schema({name: pyarrow.string()})) for part in parts)
        columns[name] = joined[name]
    label = "input"
    while label in columns:
        label += "_"
    labels = pyarrow.chunked_array(
        pyarrow.repeat(name, len(one)) for (name, _), one in zip(inputs, tables, strict=True)
    )
    WRITERS[to](pyarrow.table({label: labels, **columns}), sys.stdout.buffer)
    sys.stdout.buffer.flush()
