"""Rows that come as a stream of Arrow batches: Parquet and Arrow files, queries, and readers."""

from __future__ import annotations

import struct
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from pybrain.errors import InputError
from pybrain.model.extras import require
from pybrain.model.findings import Findings
from pybrain.readers import arrow_sizes
from pybrain.readers.arrow_sizes import ARROW_FILE, ARROW_MESSAGE
from pybrain.readers.detect import Sample
from pybrain.readers.files import File
from pybrain.readers.frames import decoded, table_rows, with_saved_index
from pybrain.readers.options import ReadOptions
from pybrain.readers.rows import Rows, quoted
from pybrain.readers.text import Text

_ROWS_AT_ONCE = 1 << 16
_ADVICE = "open it yourself, and pass its rows to Brain.extend"


def is_parquet(sample: Sample) -> bool:
    return sample.text.file.start.startswith(b"PAR1\x15")


def is_arrow(sample: Sample) -> bool:
    """A file, which is also called Feather, or a saved stream."""
    start = sample.text.file.start
    return start.startswith(ARROW_FILE + b"\0") or (start.startswith(ARROW_MESSAGE) and start[7:8] == b"\0")


def read_parquet(text: Text, _options: ReadOptions, _findings: Findings) -> Iterator[Rows]:
    parquet, stream = require("pyarrow.parquet", "tables"), text.file.stream
    with _reading(text.file, "Parquet"):
        # In nanoseconds, Spark's times would wrap around outside the years 1677 to 2262.
        file = parquet.ParquetFile(
            stream, pre_buffer=False, coerce_int96_timestamp_unit="us", page_checksum_verification=True
        )

        def batches() -> Iterator[Any]:
            for group in range(file.num_row_groups):
                rows = arrow_sizes.parquet_batch_rows(stream, file.metadata, group, _ROWS_AT_ONCE)
                yield from file.iter_batches(rows, [group], use_threads=False)

        yield from _file_rows(text.file, arrow_sizes.parquet_size(file.metadata), file.schema_arrow, batches())


def read_arrow(text: Text, _options: ReadOptions, _findings: Findings) -> Iterator[Rows]:
    pyarrow, stream = require("pyarrow", "tables"), text.file.stream
    with _reading(text.file, "Arrow"):
        size = arrow_sizes.arrow_size(stream, is_file=(is_file := text.file.start.startswith(ARROW_FILE)))
        if is_file:
            reader = pyarrow.ipc.open_file(stream)
        else:  # With a place of its own in the file, since passes overlap.
            reader = pyarrow.ipc.open_stream(pyarrow.PythonFile(stream, "r").get_stream(0, stream.seek(0, 2)))
        yield from _file_rows(text.file, size, reader.schema, _batches(reader) if is_file else reader)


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
            columns = zip(batch.schema, map(decoded, batch.columns), strict=True)
            fields, arrays = zip(*((field.with_type(array.type), array) for field, array in columns), strict=True)
            return pyarrow.table(list(arrays), schema=pyarrow.schema(fields, batch.schema.metadata))

        empty = pyarrow.record_batch([pyarrow.nulls(0, one.type) for one in reader.schema], schema=reader.schema)
        with pyarrow.ipc.new_file(copy, schema := plain(empty).schema) as writer:
            for batch in _produced(reader):
                writer.write_table(plain(batch), _ROWS_AT_ONCE)
        yield lambda: _rows(schema, _batches(pyarrow.ipc.open_file(copy)))


def _produced(reader: Any) -> Iterator[Any]:
    try:
        yield from reader
    except (require("pyarrow", "tables").ArrowException, OSError) as error:
        raise InputError(f"the stream failed: {error}", "the table") from error


def _batches(file: Any) -> Iterator[Any]:
    return map(file.get_batch, range(file.num_record_batches))


def _file_rows(file: File, size: arrow_sizes.DeclaredSize, schema: Any, batches: Iterable[Any]) -> Iterator[Rows]:
    file.check_unpacked(size.unpacked, "the table", _ADVICE)
    sizes = Counter[int]()

    def checked(batch: Any) -> Any:
        batch.validate(full=True)
        for index, column in enumerate(batch.columns):
            sizes[index] += arrow_sizes.decoded_size(column)
            file.check_unpacked(sizes[index], f"column {quoted(schema.field(index).name)}", _ADVICE)
        return batch

    return _rows(schema, map(checked, batches), size.rows)


def _rows(schema: Any, batches: Iterable[Any], total: int | None = None) -> Iterator[Rows]:
    done = 0
    for batch in filter(len, batches):
        yield from table_rows(with_saved_index(batch, done, total), as_printed=True, after=done)
        done += len(batch)
    if not done:
        yield from table_rows(with_saved_index(schema.empty_table(), 0, total))


@contextmanager
def _reading(file: File, format: str) -> Iterator[None]:
    if file.is_gzip:
        raise InputError(f"{format} cannot be read through gzip: unpack it first", file.name)
    try:
        yield
    except InputError:
        raise
    except (require("pyarrow", "tables").ArrowException, OSError, ValueError, struct.error) as error:
        raise InputError(f"cannot be read as {format}, and may be cut short or damaged: {error}", file.name) from None
