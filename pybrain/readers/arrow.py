"""Rows that come as a stream of Arrow batches: Parquet and Arrow files, queries, and readers."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pybrain.errors import InputError
from pybrain.model.extras import require
from pybrain.model.findings import Findings
from pybrain.readers.detect import Sample
from pybrain.readers.frames import decoded, table_rows
from pybrain.readers.options import ReadOptions
from pybrain.readers.rows import Rows
from pybrain.readers.text import Text

_ROWS_AT_ONCE = 1 << 16
_PANDAS_INDEX = "__index_level_0__"


def is_parquet(sample: Sample) -> bool:
    return sample.text.file.start.startswith(b"PAR1\x15")


def is_arrow(sample: Sample) -> bool:
    """A file, which is also called Feather, or a saved stream."""
    start = sample.text.file.start
    return start.startswith(b"ARROW1\0") or (start.startswith(b"\xff\xff\xff\xff") and start[7:8] == b"\0")


def read_parquet(text: Text, _options: ReadOptions, _findings: Findings) -> Iterator[Rows]:
    parquet = require("pyarrow.parquet", "tables")
    with _as_input_errors("Parquet", text.name):
        file = parquet.ParquetFile(text.file.stream, page_checksum_verification=True)
        yield from _rows(file.schema_arrow, file.iter_batches(_ROWS_AT_ONCE, use_threads=False))


def read_arrow(text: Text, _options: ReadOptions, _findings: Findings) -> Iterator[Rows]:
    ipc, stream = require("pyarrow.ipc", "tables"), text.file.stream
    with _as_input_errors("Arrow", text.name):
        if text.file.start.startswith(b"ARROW1"):
            yield from _saved_rows(ipc.open_file(stream))
            return
        stream.seek(0)
        with rereadable(ipc.open_stream(stream)) as scan:
            yield from scan()


@contextmanager
def rereadable(source: Any) -> Iterator[Callable[[], Iterator[Rows]]]:
    """The rows of a Polars `LazyFrame`, or of anything with the Arrow stream interface, as often as they are wanted.

    A stream can be read once, and a query may give another order each time, so they are copied to a nameless file.
    """
    pyarrow = require("pyarrow", "tables")
    if hasattr(source, "collect_batches"):
        source = source.collect_batches()
    with tempfile.TemporaryFile() as copy:
        reader = pyarrow.RecordBatchReader.from_stream(source)

        def plain(batch: Any) -> Any:
            """A file can have only one dictionary for a column, and a stream one for each batch."""
            return pyarrow.table(list(map(decoded, batch.columns)), batch.schema.names)

        empty = pyarrow.record_batch([pyarrow.nulls(0, one.type) for one in reader.schema], schema=reader.schema)
        with pyarrow.ipc.new_file(copy, plain(empty).schema) as writer:
            for batch in reader:
                writer.write_table(plain(batch), _ROWS_AT_ONCE)
        yield lambda: _saved_rows(pyarrow.ipc.open_file(copy))


def _saved_rows(file: Any) -> Iterator[Rows]:
    return _rows(file.schema, map(file.get_batch, range(file.num_record_batches)))


def _rows(schema: Any, batches: Iterable[Any]) -> Iterator[Rows]:
    names, done = list(schema.names), 0
    if _PANDAS_INDEX in names and "date" not in names and "timestamp" in str(schema.field(_PANDAS_INDEX).type):
        names[names.index(_PANDAS_INDEX)] = "date"  # As in the frame that was saved.
    for batch in filter(len, batches):
        batch.validate(full=True)
        yield from table_rows(batch.rename_columns(names), as_printed=True, after=done)
        done += len(batch)
    if not done:
        yield from table_rows(schema.empty_table())


@contextmanager
def _as_input_errors(format: str, name: str) -> Iterator[None]:
    try:
        yield
    except (require("pyarrow", "tables").ArrowException, OSError, UnicodeDecodeError) as error:
        raise InputError(f"cannot be read as {format}, and may be cut short or damaged: {error}", name) from None
