"""The tables in which the world keeps what it has derived from the log. They are no part of the file format."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pybrain.store.checksums import sealed, unsealed
from pybrain.store.database import Database

_TABLES = {
    "world_leaves": "(attribute TEXT, low TEXT, high TEXT, data BLOB, UNIQUE (attribute, low))",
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
        self._attributes: set[str] | None = None
        database.on_change.append(self._forget_attributes)

    def clear(self) -> None:
        tables = self._execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name GLOB 'world_*'").fetchall()
        for (table,) in tables:
            self._execute('DROP TABLE "{}"'.format(table.replace('"', '""')))
        for table, columns in _TABLES.items():
            self._execute(f"CREATE TABLE {table} {columns}")
        for table in ("world_leaves", "world_spans", "world_blurred"):
            self._database.set(table, 0)
        self._attributes = set()

    def progress(self) -> Any:
        return self._database.setting("world")

    def save_progress(self, progress: object) -> None:
        self._database.set("world", progress)

    def attributes(self) -> set[str]:
        if self._attributes is None:
            rows = self._execute("SELECT attribute FROM world_leaves WHERE low = ''").fetchall()
            self._database.check_tally("world_leaves", rows)
            self._attributes = {attribute for (attribute,) in rows}
        return self._attributes

    def leaf(self, attribute: str, name: str) -> tuple[str, str | None, bytes] | None:
        low, high, cell = self._execute(
            "SELECT low, high, data FROM world_leaves WHERE attribute = ? AND low <= ? ORDER BY low DESC LIMIT 1",
            (attribute, name),
        ).fetchone() or ("", None, None)
        if cell is None and attribute not in self.attributes():
            return None
        data = self._unsealed(cell, attribute, low, high)
        self._require(low <= name and (high is None or name < high))
        return low, high, data

    def save_leaves(self, attribute: str, leaves: Iterable[tuple[str, str | None, bytes]]) -> None:
        if attribute not in (attributes := self.attributes()):
            attributes.add(attribute)
            self._database.keep_tally("world_leaves", added=[(attribute,)])
        self._database.execute_many(
            "INSERT INTO world_leaves VALUES (?, ?, ?, ?)"
            " ON CONFLICT (attribute, low) DO UPDATE SET high = excluded.high, data = excluded.data",
            ((attribute, low, high, sealed(data, attribute, low, high)) for low, high, data in leaves),
        )

    def chunk(self, number: int) -> bytes:
        (cell,) = self._execute("SELECT data FROM world_chunks WHERE id = ?", (number,)).fetchone() or (None,)
        return self._unsealed(cell, number)

    def save_chunk(self, number: int | None, data: bytes) -> int:
        key: int = number or self._execute("SELECT coalesce(max(id), 0) + 1 FROM world_chunks").fetchone()[0]
        self._execute("INSERT OR REPLACE INTO world_chunks VALUES (?, ?)", (key, sealed(data, key)))
        return key

    def checkpoint(self, step: int) -> bytes | None:
        query = "SELECT * FROM world_checkpoints WHERE step <= ? ORDER BY step DESC LIMIT 1"
        return next(iter(self._by_step(self._execute(query, (step,)), 0, step)), None)

    def save_checkpoint(self, step: int, data: bytes) -> None:
        self._execute("INSERT OR REPLACE INTO world_checkpoints VALUES (?, ?)", (step, sealed(data, step)))

    def checkpoint_steps(self) -> list[int]:
        return [step for (step,) in self._execute("SELECT step FROM world_checkpoints ORDER BY step")]

    def patches(self, after: int, last: int) -> list[bytes]:
        query = "SELECT * FROM world_patches WHERE step > ? AND step <= ? ORDER BY step"
        return self._by_step(self._execute(query, (after, last)), after + 1, last)

    def save_patch(self, step: int, data: bytes) -> None:
        self._execute("INSERT INTO world_patches VALUES (?, ?)", (step, sealed(data, step)))

    def spans(self) -> list[tuple[int, int, int, int]]:
        return self._whole("world_spans")

    def save_span(self, page: int, earliest: int, latest: int, untimed: int) -> None:
        row = page, earliest, latest, int(untimed)
        if (old := self._execute("SELECT * FROM world_spans WHERE page = ?", (page,)).fetchall()) != [row]:
            self._execute("INSERT OR REPLACE INTO world_spans VALUES (?, ?, ?, ?)", row)
            self._database.keep_tally("world_spans", added=[row], removed=old)

    def blurred(self) -> list[tuple[int, int]]:
        return self._whole("world_blurred")

    def save_blurred(self, first: int, last: int) -> None:
        self._execute("INSERT INTO world_blurred VALUES (?, ?)", (first, last))
        self._database.keep_tally("world_blurred", added=[(first, last)])

    def verify(self) -> None:
        """Read every row, as questions would."""
        self.spans(), self.blurred(), self.attributes()
        for table in ("world_chunks", "world_checkpoints", "world_patches", "world_leaves"):
            for *key, cell in self._execute(f"SELECT * FROM {table}"):
                self._unsealed(cell, *key)

    def _forget_attributes(self, _failed: bool) -> None:
        self._attributes = None

    def _whole(self, table: str) -> list[Any]:
        rows = self._execute(f"SELECT * FROM {table} ORDER BY 1").fetchall()
        self._database.check_tally(table, rows)
        return rows

    def _by_step(self, rows: Iterable[tuple[int, object]], first: int, last: int) -> list[bytes]:
        """A checkpoint or a patch that is missing only makes a replay longer, but one in the wrong place misleads."""
        found = {step: self._unsealed(cell, step) for step, cell in rows}
        self._require(list(found) == sorted(found) and all(first <= step <= last for step in found))
        return list(found.values())

    def _unsealed(self, cell: object, *key: object) -> bytes:
        data = unsealed(cell, *key)
        self._require(data is not None)
        return data or b""

    def _require(self, sound: bool) -> None:
        if not sound:
            raise self._database.damaged("in data derived from the log")
