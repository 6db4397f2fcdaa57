"""The two tables in which a `History` lies. They are no part of the file format."""

from __future__ import annotations

from collections.abc import Iterable

from pybrain.store.checksums import sealed
from pybrain.store.database import Database


class LeafTables:
    """`{name}_leaves` and `{name}_chunks`. It holds on to what it has read, so it must not outlive another's commit."""

    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._execute = database.execute
        self._leaves, self._chunks = f"{name}_leaves", f"{name}_chunks"
        self._attributes: set[str] | None = None

    def create(self) -> None:
        self._database.recreate(self._leaves, "attribute TEXT, low TEXT, high TEXT, data BLOB, UNIQUE (attribute, low)")
        self._database.recreate(self._chunks, "id INTEGER PRIMARY KEY, data BLOB")
        self._attributes = None

    def attributes(self) -> set[str]:
        if self._attributes is None:
            # Each attribute's first leaf is found from that of the one before, so as not to pass over the others.
            rows = self._execute(
                f"""WITH RECURSIVE seen(name) AS (
                    SELECT min(attribute) FROM {self._leaves} UNION
                    SELECT (SELECT min(attribute) FROM {self._leaves} WHERE attribute > name) FROM seen
                ) SELECT name FROM seen WHERE name IS NOT NULL"""
            ).fetchall()
            self._database.check_tally(self._leaves, rows)
            self._attributes = {attribute for (attribute,) in rows}
        return self._attributes

    def leaf(self, attribute: str, name: str) -> tuple[str, str | None, bytes] | None:
        """The leaf whose range holds `name`: its low key, the next leaf's, and its data."""
        low, high, cell = self._execute(
            f"SELECT low, high, data FROM {self._leaves} WHERE attribute = ? AND low <= ? ORDER BY low DESC LIMIT 1",
            (attribute, name),
        ).fetchone() or ("", None, None)
        if cell is None and attribute not in self.attributes():
            return None
        data = self._database.unsealed(cell, attribute, low, high)
        self._database.require(low <= name and (high is None or name < high))
        return low, high, data

    def save_leaves(self, attribute: str, leaves: Iterable[tuple[str, str | None, bytes]]) -> None:
        if attribute not in (attributes := self.attributes()):
            attributes.add(attribute)
            self._database.keep_tally(self._leaves, added=[(attribute,)])
        self._database.execute_many(
            f"INSERT INTO {self._leaves} VALUES (?, ?, ?, ?)"
            " ON CONFLICT (attribute, low) DO UPDATE SET high = excluded.high, data = excluded.data",
            ((attribute, low, high, sealed(data, attribute, low, high)) for low, high, data in leaves),
        )

    def chunk(self, number: int) -> bytes:
        (cell,) = self._execute(f"SELECT data FROM {self._chunks} WHERE id = ?", (number,)).fetchone() or (None,)
        return self._database.unsealed(cell, number)

    def save_chunk(self, number: int | None, data: bytes) -> int:
        """Replace a chunk, or add one and return its number."""
        key: int = number or self._execute(f"SELECT coalesce(max(id), 0) + 1 FROM {self._chunks}").fetchone()[0]
        self._execute(f"INSERT OR REPLACE INTO {self._chunks} VALUES (?, ?)", (key, sealed(data, key)))
        return key
