"""What Parquet and Arrow data will take once it is unpacked. Arrow's library finds that out only by unpacking it."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, NamedTuple

from pybrain.model.extras import require
from pybrain.readers.files import CELL_BYTES

ARROW_FILE = b"ARROW1"
ARROW_MESSAGE = b"\xff\xff\xff\xff"

_BATCH_BYTES = 1 << 26
_DICTIONARY_BATCH, _RECORD_BATCH = 2, 3


class DeclaredSize(NamedTuple):
    rows: int
    unpacked: int
    """In bytes. A run of equal cells takes next to none, so those of one column are counted too."""


def parquet_size(metadata: Any) -> DeclaredSize:
    """It asks about no single column of a group: where that is damaged, pyarrow aborts the process."""
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    return DeclaredSize(metadata.num_rows, sum(one.total_byte_size + CELL_BYTES * one.num_rows for one in groups))


def parquet_batch_rows(stream: IO[bytes], metadata: Any, index: int, most: int) -> int:
    """How many rows of a row group to unpack at once, if each may have the longest text of every dictionary."""
    group, longest = metadata.row_group(index), 1
    if min(most, group.num_rows) * group.total_byte_size <= _BATCH_BYTES:
        return most
    texts = [column.path for column in metadata.schema if column.physical_type == "BYTE_ARRAY"]
    parquet, compute = require("pyarrow.parquet", "tables"), require("pyarrow.compute", "tables")
    file = parquet.ParquetFile(stream, metadata=metadata, read_dictionary=texts, pre_buffer=False)
    with suppress(OSError, StopIteration):  # Text in the delta encodings has no dictionary.
        for column in next(file.iter_batches(1, [index], texts, use_threads=False)).columns:
            if hasattr(column, "dictionary"):  # The first row brings all of it.
                longest += compute.max(_text_lengths(column.dictionary)).as_py() or 0
    return min(most, _BATCH_BYTES // longest + 1)


def arrow_size(stream: IO[bytes], *, is_file: bool) -> DeclaredSize:
    """From the headers of the batches, as Arrow's Message.fbs lays them out. Damage raises `struct.error`."""
    rows = unpacked = 0
    for message, body in _file_messages(stream) if is_file else _stream_messages(stream):
        if (kind := message.number(1, "B")) in (_DICTIONARY_BATCH, _RECORD_BATCH):
            batch = message.table(2) if kind == _RECORD_BATCH else message.table(2).table(1)
            rows += batch.number(0, "Q") * (kind == _RECORD_BATCH)
            unpacked += CELL_BYTES * max([batch.number(0, "Q"), *(cells for cells, _ in batch.structs(1, "QQ"))])
            for offset, size in batch.structs(2, "QQ"):
                is_packed = size and batch.has(3)
                unpacked += max(size, *struct.unpack("<q", _read(stream, body + offset, 8))) if is_packed else size
    return DeclaredSize(rows, unpacked)


def decoded_size(column: Any) -> int:
    """The bytes of an array once each row has its own copy of its text."""
    lengths = _text_lengths(getattr(column, "dictionary", column))
    if lengths is None:
        return int(column.nbytes)
    return (lengths.take(column.indices) if hasattr(column, "dictionary") else lengths).sum().as_py() or 0


def _text_lengths(array: Any) -> Any:
    import numpy as np

    if str(array.type).endswith("string_view") and len(array):  # A view has 16 bytes, and starts with its length.
        views = np.frombuffer(array.buffers()[1], np.int32, 4 * len(array), 16 * array.offset)
        return require("pyarrow", "tables").array(views[::4], mask=array.is_null().to_numpy(zero_copy_only=False))
    is_text = str(array.type).removeprefix("large_") in ("string", "binary")
    return require("pyarrow.compute", "tables").binary_length(array) if is_text else None


class _FlatTable:
    """A table of FlatBuffers, whose fields are known by number. `pointer` is where the offset to it lies."""

    def __init__(self, data: bytes, pointer: int = 0) -> None:
        self._data = data
        self._start = pointer + self._at(pointer, "I")
        self._directory = self._start - self._at(self._start, "i")

    def has(self, field: int) -> bool:
        return self._place(field) != self._start

    def number(self, field: int, code: str) -> int:
        return self._at(self._place(field), code) if self.has(field) else 0

    def table(self, field: int) -> _FlatTable:
        return _FlatTable(self._data, self._place(field))

    def structs(self, field: int, codes: str) -> Iterator[tuple[int, ...]]:
        start = self._place(field) + self.number(field, "I")
        size = self._at(start, "I") * struct.calcsize(f"<{codes}") if self.has(field) else 0
        return struct.iter_unpack(f"<{codes}", self._data[start + 4 : start + 4 + size])

    def _place(self, field: int) -> int:
        entry = 4 + 2 * field
        return self._start + (self._at(self._directory + entry, "H") if entry < self._at(self._directory, "H") else 0)

    def _at(self, place: int, code: str) -> int:
        return int(struct.unpack_from(f"<{code}", self._data, place)[0])


def _file_messages(stream: IO[bytes]) -> Iterator[tuple[_FlatTable, int]]:
    end = stream.seek(0, 2) - len(ARROW_FILE) - 4
    (size,) = struct.unpack("<I", _read(stream, end, 4))
    footer = _FlatTable(_read(stream, end - size, size))
    places = (place for field in (2, 3) for place, *_ in footer.structs(field, "QQQ"))
    return filter(None, (_message(stream, place) for place in places))


def _stream_messages(stream: IO[bytes]) -> Iterator[tuple[_FlatTable, int]]:
    place = 0
    while place != stream.seek(0, 2) and (found := _message(stream, place)):
        yield found
        place = found[1] + found[0].number(3, "Q")


def _message(stream: IO[bytes], place: int) -> tuple[_FlatTable, int] | None:
    """With the place of its body. None is the mark that ends a stream."""
    place += len(ARROW_MESSAGE) * (_read(stream, place, 4) == ARROW_MESSAGE)
    (size,) = struct.unpack("<I", _read(stream, place, 4))
    return (_FlatTable(_read(stream, place + 4, size)), place + 4 + size) if size else None


def _read(stream: IO[bytes], place: int, size: int) -> bytes:
    if not 0 <= place <= stream.seek(0, 2) - size:
        raise struct.error("a part of it would lie outside the file")
    stream.seek(place)
    return stream.read(size)
