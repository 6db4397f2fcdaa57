"""The two tables in which a `History` lies. They are no part of the file format."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

from pybrain.store.checksums import sealed
from pybrain.store.database import Database


class LeafTables:
    """`{name}_leaves` and `{name}_chunks`. A leaf gets a greater id each time that it is saved."""

    def __init__(self, database: Database, name: str) -> None:
        self._database = database
        self._execute = database.execute
        self._leaves, self._chunks = f"{name}_leaves", f"{name}_chunks"
        self._attributes: set[str] | None = None
        self._seen: tuple[int, int] | None = None
        """Once a leaf has been read: the version of the schema, and the last id that is accounted for."""

    def create(self) -> None:
        columns = "id INTEGER PRIMARY KEY, attribute TEXT, low TEXT, high TEXT, data BLOB, UNIQUE (attribute, low)"
        self._database.recreate(self._leaves, columns)
        self._database.recreate(self._chunks, "id INTEGER PRIMARY KEY, data BLOB")

    def changed(self) -> list[tuple[str, str]] | None:
        """The attribute and low key of each leaf that others have saved since the last call. None stands for all."""
        seen, self._seen, self._attributes = self._seen, None, None
        if seen is None or seen[0] != self._schema_version():
            return None
        self._seen = seen[0], self._last_id(self._leaves)
        return self._execute(f"SELECT attribute, low FROM {self._leaves} WHERE id > ?", seen[1:]).fetchall()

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
        self._seen = self._seen or (self._schema_version(), self._last_id(self._leaves))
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
        rows = ((attribute, low, high, sealed(data, attribute, low, high)) for low, high, data in leaves)
        ids = count(self._last_id(self._leaves) + 1)
        self._database.execute_many(
            f"INSERT OR REPLACE INTO {self._leaves} VALUES (?, ?, ?, ?, ?)", ((next(ids), *row) for row in rows)
        )
        self._seen = self._seen and (self._seen[0], next(ids) - 1)

    def chunk(self, number: int) -> bytes:
        (cell,) = self._execute(f"SELECT data FROM {self._chunks} WHERE id = ?", (number,)).fetchone() or (None,)
        return self._database.unsealed(cell, number)

    def save_chunk(self, number: int | None, data: bytes) -> int:
        """Replace a chunk, or add one and return its number."""
        key = number or self._last_id(self._chunks) + 1
        self._execute(f"INSERT OR REPLACE INTO {self._chunks} VALUES (?, ?)", (key, sealed(data, key)))
        return key

    def _last_id(self, table: str) -> int:
        return self._execute(f"SELECT max(id) FROM {table}").fetchone()[0] or 0

    def _schema_version(self) -> int:
        return int(self._execute("PRAGMA schema_version").fetchone()[0])
