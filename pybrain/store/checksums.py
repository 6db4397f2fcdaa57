"""Checksums. SQLite has none of its own, so whatever is read from the file is checked here before it is believed."""

from __future__ import annotations

import zlib
from collections.abc import Iterable

from msgspec import msgpack


def checksum(*cells: object) -> int:
    return zlib.crc32(msgpack.encode(cells))


def tally(rows: Iterable[Iterable[object]]) -> int:
    """A checksum of a whole table that can be kept up row by row. It shows a row that has gone missing."""
    return sum(checksum(*row) for row in rows)


def sealed(data: bytes, *key: object) -> bytes:
    """Data with a checksum in front, which also covers the key that it is to be stored under."""
    return zlib.crc32(data, checksum(*key)).to_bytes(4, "little") + data


def unsealed(cell: object, *key: object) -> bytes | None:
    """None if the data or its key has changed."""
    return data if isinstance(cell, bytes) and cell == sealed(data := cell[4:], *key) else None
