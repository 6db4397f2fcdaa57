"""The tables in which the world keeps what it has derived from the log. They are no part of the file format."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from typing import Any

from pybrain.errors import StoreError
from pybrain.store.database import Database

_TABLES = {
    "world_leaves": "(attribute TEXT, low TEXT, data BLOB, UNIQUE (attribute, low))",
    "world_chunks": "(id INTEGER PRIMARY KEY, data BLOB)",
    "world_checkpoints": "(step INTEGER PRIMARY KEY, data BLOB)",
    "world_patches": "(step INTEGER PRIMARY KEY, data BLOB)",
    "world_spans": "(page INTEGER PRIMARY KEY, earliest INTEGER, latest INTEGER, untimed INTEGER)",
    "world_blurred": "(first INTEGER PRIMARY KEY, last INTEGER)",
}


class WorldCache:
    """The store behind `pybrain.world.ports.Cache`, where the methods are described."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._execute = database.execute

    def clear(self) -> None:
        for table in self._column("SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB 'world_*'"):
            self._execute('DROP TABLE "{}"'.format(table.replace('"', '""')))
        for table, columns in _TABLES.items():
            self._execute(f"CREATE TABLE {table} {columns}")

    def progress(self) -> Any:
        return self._database.setting("world")

    def save_progress(self, progress: object) -> None:
        self._database.set("world", progress)

    def attributes(self) -> list[str]:
        return self._column("SELECT DISTINCT attribute FROM world_leaves")

    def leaf(self, attribute: str, name: str) -> tuple[str, str | None, bytes] | None:
        row = self._execute(
            "SELECT low, (SELECT min(low) FROM world_leaves WHERE attribute = ?1 AND low > ?2), data"
            " FROM world_leaves WHERE attribute = ?1 AND low <= ?2 ORDER BY low DESC LIMIT 1",
            (attribute, name),
        ).fetchone()
        return None if row is None else (row[0], row[1], self._unsealed(row[2]))

    def save_leaves(self, leaves: Iterable[tuple[str, str, bytes]]) -> None:
        self._database.execute_many(
            "INSERT INTO world_leaves VALUES (?, ?, ?) ON CONFLICT (attribute, low) DO UPDATE SET data = excluded.data",
            ((attribute, low, _sealed(data)) for attribute, low, data in leaves),
        )

    def chunk(self, number: int) -> bytes:
        (data,) = self._column("SELECT data FROM world_chunks WHERE id = ?", number) or [None]
        return self._unsealed(data)

    def save_chunk(self, number: int | None, data: bytes) -> int:
        cursor = self._execute("INSERT OR REPLACE INTO world_chunks VALUES (?, ?)", (number, _sealed(data)))
        return cursor.lastrowid or 0

    def checkpoint(self, step: int) -> bytes | None:
        found = self._column("SELECT data FROM world_checkpoints WHERE step <= ? ORDER BY step DESC LIMIT 1", step)
        return self._unsealed(found[0]) if found else None

    def save_checkpoint(self, step: int, data: bytes) -> None:
        self._execute("INSERT OR REPLACE INTO world_checkpoints VALUES (?, ?)", (step, _sealed(data)))

    def checkpoint_steps(self) -> list[int]:
        return self._column("SELECT step FROM world_checkpoints ORDER BY step")

    def patches(self, after: int, last: int) -> list[bytes]:
        found = self._column("SELECT data FROM world_patches WHERE step > ? AND step <= ? ORDER BY step", after, last)
        return list(map(self._unsealed, found))

    def save_patch(self, step: int, data: bytes) -> None:
        self._execute("INSERT INTO world_patches VALUES (?, ?)", (step, _sealed(data)))

    def spans(self) -> list[tuple[int, int, int, int]]:
        return self._execute("SELECT * FROM world_spans ORDER BY page").fetchall()

    def save_span(self, page: int, earliest: int, latest: int, untimed: int) -> None:
        self._execute("INSERT OR REPLACE INTO world_spans VALUES (?, ?, ?, ?)", (page, earliest, latest, untimed))

    def blurred(self) -> list[tuple[int, int]]:
        return self._execute("SELECT * FROM world_blurred ORDER BY first").fetchall()

    def save_blurred(self, first: int, last: int) -> None:
        self._execute("INSERT INTO world_blurred VALUES (?, ?)", (first, last))

    def _column(self, query: str, *parameters: object) -> list[Any]:
        return [cell for (cell,) in self._execute(query, parameters)]

    def _unsealed(self, sealed: object) -> bytes:
        if not isinstance(sealed, bytes) or sealed != _sealed(data := sealed[4:]):
            raise StoreError(f"{self._database.name}: the file is damaged, in data derived from the log")
        return data


def _sealed(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4, "little") + data
