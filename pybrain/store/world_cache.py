"""The tables in which the world keeps what it has derived, beside its history. They are no part of the file format."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pybrain.store.checksums import sealed
from pybrain.store.database import Database

EVENT_SPANS, FOLD_SPANS = "world_spans", "world_fold_spans"
"""Each page that has events, or events that are folded, with their least and their greatest tick."""

_TABLES = {
    "world_checkpoints": "step INTEGER PRIMARY KEY, data BLOB",
    "world_patches": "step INTEGER PRIMARY KEY, data BLOB",
    **dict.fromkeys((EVENT_SPANS, FOLD_SPANS), "page INTEGER PRIMARY KEY, earliest INTEGER, latest INTEGER"),
    "world_blurred": "first INTEGER PRIMARY KEY, last INTEGER",
}


class WorldCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._execute = database.execute

    def create(self) -> None:
        for table, columns in _TABLES.items():
            self._database.recreate(table, columns)

    def checkpoint(self, step: int) -> bytes | None:
        """The latest one saved at or before `step`."""
        query = "SELECT * FROM world_checkpoints WHERE step <= ? ORDER BY step DESC LIMIT 1"
        return next(iter(self._by_step(self._execute(query, (step,)), 0, step)), None)

    def save_checkpoint(self, step: int, data: bytes) -> None:
        self._execute("INSERT OR REPLACE INTO world_checkpoints VALUES (?, ?)", (step, sealed(data, step)))

    def checkpoint_steps(self) -> list[int]:
        return [step for (step,) in self._execute("SELECT step FROM world_checkpoints ORDER BY step")]

    def patches(self, after: int, last: int) -> list[bytes]:
        """Those of the steps in `(after, last]`, in order."""
        query = "SELECT * FROM world_patches WHERE step > ? AND step <= ? ORDER BY step"
        return self._by_step(self._execute(query, (after, last)), after + 1, last)

    def save_patch(self, step: int, data: bytes) -> None:
        self._execute("INSERT INTO world_patches VALUES (?, ?)", (step, sealed(data, step)))

    def spans(self, table: str) -> list[tuple[int, int, int]]:
        return self._whole(table)

    def widen_span(self, table: str, page: int, earliest: int, latest: int) -> tuple[int, int]:
        old = self._execute(f"SELECT * FROM {table} WHERE page = ?", (page,)).fetchall()
        for _, low, high in old:
            self._database.require(type(low) is type(high) is int)
            earliest, latest = min(earliest, low), max(latest, high)
        if old != [row := (page, earliest, latest)]:
            self._execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", row)
            self._database.keep_tally(table, added=[row], removed=old)
        return earliest, latest

    def blurred(self) -> list[tuple[int, int]]:
        return self._whole("world_blurred")

    def save_blurred(self, first: int, last: int) -> None:
        self._execute("INSERT INTO world_blurred VALUES (?, ?)", (first, last))
        self._database.keep_tally("world_blurred", added=[(first, last)])

    def verify(self) -> None:
        """Read every row, as questions would."""
        for table in (EVENT_SPANS, FOLD_SPANS, "world_blurred"):
            self._whole(table)
        for step, cell in self._execute("SELECT * FROM world_checkpoints UNION ALL SELECT * FROM world_patches"):
            self._database.unsealed(cell, step)

    def _whole(self, table: str) -> list[Any]:
        rows = self._execute(f"SELECT * FROM {table} ORDER BY 1").fetchall()
        self._database.check_tally(table, rows)
        return rows

    def _by_step(self, rows: Iterable[tuple[int, object]], first: int, last: int) -> list[bytes]:
        """A checkpoint or a patch that is missing only makes a replay longer, but one in the wrong place misleads."""
        found = {step: self._database.unsealed(cell, step) for step, cell in rows}
        self._database.require(list(found) == sorted(found) and all(first <= step <= last for step in found))
        return list(found.values())
