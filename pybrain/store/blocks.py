"""A batch as bytes. Each column takes the smallest of a few plain encodings; docs/formats.md lists them.

A block needs nothing outside itself: it can be checked, decoded and erased on its own.
"""

from __future__ import annotations

import sys
import zlib
from array import array
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, Literal

from msgspec import Raw, Struct, ValidationError, msgpack

from pybrain.model.batch import PAGE, Batch, distinct_texts, is_one_text
from pybrain.model.columns import Coded, Integers, bounds

_UNSIGNED = (("B", 1 << 8), ("H", 1 << 16), ("I", 1 << 32))
_TYPECODES = {1: "B", 2: "H", 4: "I", 8: "q"}
_DEFLATE_ABOVE = 32 * 1024

_split_columns = msgpack.Decoder(dict[str, Raw]).decode


class _BareTokens(Struct):
    token: tuple[Literal["integers"], int, bytes]
    time: None = None


_split_bare_tokens = msgpack.Decoder(_BareTokens).decode


def encode(batch: Batch) -> bytes:
    return msgpack.encode(_encode_columns(batch.columns))


def encode_pages(same: Mapping[str, Sequence[Any]], varying: Batch) -> Iterator[bytes]:
    """Each whole page of `varying`, with a page of columns that is the `same` in all."""
    shared = _encode_columns(same)
    for start in range(0, varying.size - PAGE + 1, PAGE):
        own = {name: column[start : start + PAGE] for name, column in varying.columns.items()}
        yield msgpack.encode(shared | _encode_columns(own))


def bare_tokens(data: bytes) -> array[int] | None:
    """Of a block of tokens: the tokens, if they are packed integers and have no times."""
    try:
        return _integers(*_split_bare_tokens(data).token[1:])
    except ValidationError:
        return None


def decode(data: bytes, size: int, only: Container[str] | None = None) -> Batch:
    """The batch in `data`, with all its columns or `only` some."""
    columns = _split_columns(data).items()
    return Batch(size, {name: _decode_column(raw, size) for name, raw in columns if only is None or name in only})


def decode_arrays(data: bytes, size: int, only: Container[str] | None = None) -> Batch:
    """The same as `decode`, with no object made for a row whose encoding has none."""
    columns = _split_columns(data).items()
    return Batch(size, {name: _decode_array(raw, size) for name, raw in columns if only is None or name in only})


def _encode_columns(columns: Mapping[str, Sequence[Any]]) -> dict[str, tuple[Any, ...]]:
    encoded = {}
    for name, column in columns.items():
        # Write times never run backwards, so their ends show whether all are the same.
        cells = ("same", column[0]) if name == "written" and column[0] == column[-1] else _encode_column(column)
        if cells != ("same", None):
            encoded[name] = cells
    return encoded


def _encode_column(column: Sequence[Any]) -> tuple[Any, ...]:
    if isinstance(column, array):
        return "integers", column.itemsize, _little_endian(column).tobytes()
    if isinstance(column, Coded):
        return _encode_coded(column)
    if isinstance(column, Integers):
        return _encode_scaled(column)
    if isinstance(column, range) and column.step == 1:
        return "count", column.start
    first = column[0]
    if is_one_text(column):
        return "same", first
    if isinstance(first, str | None) and (distinct := distinct_texts(column)) is not None:
        return _encode_texts(column, distinct)
    types = set(map(type, column))
    if types == {int} and (integers := _narrowest(column)) is not None:
        counts = integers[-1] - first == len(column) - 1 and list(column) == list(range(first, first + len(column)))
        return ("count", first) if counts else _encode_column(integers)
    return "nested" if tuple in types else "list", list(column)


def _encode_coded(column: Coded) -> tuple[Any, ...]:
    if len(column.cells) == 1:
        return "same", column.cells[0]
    width = 1 if len(column.cells) <= 256 else 2
    return "coded", column.cells, width, column.codes.astype(f"<u{width}").tobytes()


def _encode_scaled(column: Integers) -> tuple[Any, ...]:
    """Times are mostly whole seconds or milliseconds, and lie close together."""
    low, high = bounds(column)
    if low == high:
        return "same", low
    offsets, unit = column.values - low, 1
    if high - low == len(column) - 1 and (offsets[1:] > offsets[:-1]).all():
        return "count", low
    while unit < 10**6 and (high - low) // unit % 1000 == 0 and ((fewer := offsets // 1000) * 1000 == offsets).all():
        offsets, unit = fewer, unit * 1000
    width = (((high - low) // unit).bit_length() + 7) // 8
    return "scaled", low, unit, width, offsets.astype("<i8", copy=False).view("u1").reshape(-1, 8).T[:width].tobytes()


def _offsets(size: int, width: int, planes: bytes) -> bytearray:
    """As little-endian integers of eight bytes."""
    offsets = bytearray(8 * size)
    for byte in range(width):
        offsets[byte::8] = planes[byte * size : (byte + 1) * size]
    return offsets


def _decode_scaled(size: int, low: int, unit: int, width: int, planes: bytes) -> list[int]:
    return [low + unit * offset for offset in _integers(8, _offsets(size, width, planes))]


def _encode_texts(column: Sequence[str | None], distinct: list[str | None]) -> tuple[Any, ...]:
    if 2 * len(distinct) <= len(column):
        codes = dict(zip(distinct, range(len(distinct)), strict=True))
        coded = _looked_up(codes, column)
        packed = array("B", bytes(coded)) if len(codes) <= 256 else array("H", coded)
        return "coded", distinct, packed.itemsize, _little_endian(packed).tobytes()
    plain = msgpack.encode(list(column))
    return ("deflated", zlib.compress(plain, 1)) if len(plain) > _DEFLATE_ABOVE else ("list", Raw(plain))


def _looked_up(table: Any, keys: Sequence[Any]) -> tuple[Any, ...]:
    """For two keys or more. It is twice as fast as a loop."""
    found: tuple[Any, ...] = itemgetter(*keys)(table)
    return found


def _narrowest(column: Sequence[int]) -> array[int] | None:
    low, high = min(column), max(column)
    if high >= 1 << 63:
        return None
    return array(next((code for code, limit in _UNSIGNED if low >= 0 and high < limit), "q"), column)


def _little_endian(integers: array[int]) -> array[int]:
    if sys.byteorder == "big":
        integers = integers[:]
        integers.byteswap()
    return integers


def _integers(width: int, data: bytes | bytearray) -> array[int]:
    return _little_endian(array(_TYPECODES[width], data))


def _frozen(cell: object) -> object:
    return tuple(map(_frozen, cell)) if isinstance(cell, list) else cell


_DECODERS: dict[str, Callable[..., Sequence[Any]]] = {
    "same": lambda size, cell: [cell] * size,
    "count": lambda size, first: range(first, first + size),
    "integers": lambda _, width, data: _integers(width, data),
    "scaled": _decode_scaled,
    "coded": lambda _, cells, width, data: list(_looked_up(cells, _integers(width, data))),
    "list": lambda _, cells: cells,
    "nested": lambda _, cells: list(map(_frozen, cells)),
    "deflated": lambda _, data: msgpack.decode(zlib.decompress(data)),
}


def _decode_column(raw: Raw, size: int) -> Sequence[Any]:
    encoding, *parts = msgpack.decode(raw)
    return _DECODERS[encoding](size, *parts)


def _decode_array(raw: Raw, size: int) -> Sequence[Any]:
    import numpy as np

    match msgpack.decode(raw):
        case "same", cell:
            return Coded([cell], np.zeros(size, np.uint8))
        case "coded", cells, width, data:
            return Coded(cells, np.frombuffer(data, f"<u{width}").astype(np.int32))
        case "integers", width, data:
            return Integers(np.frombuffer(data, "<i8" if width == 8 else f"<u{width}").astype(np.int64))
        case "scaled", low, unit, width, planes:
            return Integers(np.frombuffer(_offsets(size, width, planes), "<i8") * unit + low)
    return _decode_column(raw, size)
