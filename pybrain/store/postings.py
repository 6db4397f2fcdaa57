"""An inverted index of records, in checksummed rows. It is no part of the file format.

Steps fall into shards of a fixed size, which are searched one by one. A shard is stored as a few segments: each write
adds one, and merges it with those before it that are not much larger.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import msgpack

from pybrain.model.batch import Batch
from pybrain.store import blocks
from pybrain.store.checksums import sealed
from pybrain.store.database import Database

SHARD = 1 << 16
"""In steps, so that a record's row in its shard takes two bytes."""

_BUCKET_BYTES = 3000
_DIRECTORY = -1, 0
_decode_bucket = msgpack.Decoder(dict[str, bytes]).decode


def shard_of(step: int) -> int:
    return (step - 1) // SHARD


class Postings(NamedTuple):
    """Consecutive records of one shard, and for each term its rows there: a little-endian uint16 for each use."""

    records: Batch
    terms: dict[str, bytes]

    @classmethod
    def join(cls, parts: Iterable[Postings]) -> Postings:
        records, terms = Batch(0, {}), dict[str, bytes]()
        for part in parts:
            records.extend(part.records)
            terms |= {term: terms.get(term, b"") + rows for term, rows in part.terms.items()}
        return cls(records, terms)


class Segment(NamedTuple):
    """Stored postings: one row for the records, and the terms spread over `buckets` rows by their hash.

    So a term has one row that must be there, and damage cannot pass for its absence.
    """

    first: int
    """The step of its first record."""
    size: int
    buckets: int


class PostingsTable:
    """The table `name`, which with "temp." before it is for this connection alone."""

    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._name = name
        self._shards: dict[int, tuple[Segment, ...]] | None = None

    def create(self) -> None:
        self._database.execute(f"DROP TABLE IF EXISTS {self._name}")
        self._database.execute(f"CREATE TABLE {self._name}(id INTEGER PRIMARY KEY, data BLOB)")
        self._save_directory({})

    def reload(self) -> None:
        self._shards = None

    def shards(self) -> dict[int, tuple[Segment, ...]]:
        """Those that have any record, by number, in order."""
        if self._shards is None:
            self._shards = msgpack.decode(self._read(*_DIRECTORY), type=dict[int, tuple[Segment, ...]])
        return self._shards

    def records(self, segment: Segment) -> Batch:
        return blocks.decode(self._read(segment.first, 0), segment.size)

    def rows(self, segment: Segment, term: str) -> bytes:
        return _decode_bucket(self._read(segment.first, _bucket_of(term, segment.buckets))).get(term, b"")

    def whole(self, segment: Segment) -> Postings:
        buckets = (_decode_bucket(self._read(segment.first, part)) for part in range(1, segment.buckets + 1))
        return Postings(self.records(segment), {term: rows for bucket in buckets for term, rows in bucket.items()})

    def add(self, postings: Postings) -> None:
        """The records must follow those that their shard has."""
        number = shard_of(postings.records.cell("step", 0))
        kept, parts, size = list(self.shards().get(number, ())), [postings], postings.records.size
        while kept and kept[-1].size <= 2 * size:
            parts.insert(0, self.whole(last := kept.pop()))
            size += last.size
            bounds = _id(last.first, 0), _id(last.first, last.buckets)
            self._database.execute(f"DELETE FROM {self._name} WHERE id BETWEEN ? AND ?", bounds)
        added = self._save(Postings.join(parts) if parts[1:] else postings)
        self._save_directory({**self.shards(), number: (*kept, added)})

    def _save(self, postings: Postings) -> Segment:
        records, terms = postings
        weight = sum(map(len, terms)) + sum(map(len, terms.values()))
        segment = Segment(records.cell("step", 0), records.size, min(weight // _BUCKET_BYTES + 1, SHARD - 1))
        buckets: list[dict[str, bytes]] = [{} for _ in range(segment.buckets)]
        for term, rows in terms.items():
            buckets[_bucket_of(term, segment.buckets) - 1][term] = rows
        self._write(segment.first, [blocks.encode(records), *map(msgpack.encode, buckets)])
        return segment

    def _save_directory(self, shards: dict[int, tuple[Segment, ...]]) -> None:
        self._write(_DIRECTORY[0], [msgpack.encode(shards)])
        self._shards = shards

    def _write(self, first: int, parts: list[bytes]) -> None:
        rows = ((key, sealed(data, key)) for key, data in enumerate(parts, _id(first, 0)))
        self._database.execute_many(f"INSERT OR REPLACE INTO {self._name} VALUES (?, ?)", rows)

    def _read(self, first: int, part: int) -> bytes:
        key = _id(first, part)
        (cell,) = self._database.execute(f"SELECT data FROM {self._name} WHERE id = ?", (key,)).fetchone() or (None,)
        return self._database.unsealed(cell, key)


def _id(first: int, part: int) -> int:
    return first * SHARD + part


def _bucket_of(term: str, buckets: int) -> int:
    return zlib.crc32(term.encode()) % buckets + 1
