"""The links of each transcript, as rows that SQL can query. They are no part of the file format."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pybrain.store.checksums import checksum
from pybrain.store.database import Database

_COLUMNS = {
    "id": "TEXT NOT NULL",
    "session_id": "TEXT NOT NULL",
    "actor": "TEXT NOT NULL",
    "intent_text": "TEXT NOT NULL",
    "intent_type": "TEXT NOT NULL",
    "intent_strength": "TEXT NOT NULL",
    "intent_anchor_index": "INTEGER NOT NULL",
    "consequence_text": "TEXT",
    "consequence_type": "TEXT NOT NULL",
    "consequence_anchor_index": "INTEGER",
    "distance": "INTEGER",
    "score": "REAL",
    "claimed": "INTEGER NOT NULL",
    "created_at_ms": "INTEGER NOT NULL",
    "intent_step": "INTEGER NOT NULL",
    "consequence_step": "INTEGER",
}
LINK_FIELDS = tuple(_COLUMNS)[:-2]
"""A row has these fields of a link, and then the steps of its two lines."""
_CLAIMED = LINK_FIELDS.index("claimed")

_SCHEMA = (
    "DROP TABLE IF EXISTS causal_links",
    "DROP TABLE IF EXISTS link_sources",
    f"CREATE TABLE causal_links({', '.join(f'{name} {kind}' for name, kind in _COLUMNS.items())})",
    "CREATE INDEX causal_links_by_session ON causal_links(session_id)",
    "CREATE INDEX causal_links_by_actor ON causal_links(session_id, actor)",
    "CREATE INDEX causal_links_by_strength ON causal_links(session_id, intent_strength)",
    "CREATE TABLE link_sources(name TEXT PRIMARY KEY, checksum INTEGER) WITHOUT ROWID",
)


class LinkCache:
    """A link's `session_id` is its source. The rows of a source are all up to date, or there are none."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._execute = database.execute

    def create(self) -> None:
        for statement in _SCHEMA:
            self._execute(statement)
        self._database.set("link_sources", 0)

    def linked(self) -> dict[str, bool]:
        """Each source that has lines, and whether it has its rows."""
        linked = dict(self._execute("SELECT name, checksum IS NOT NULL FROM link_sources"))
        self._database.check_tally("link_sources", zip(linked))
        return linked

    def has_strays(self) -> bool:
        """Whether there are rows of a source that should have none."""
        stamped = "SELECT name FROM link_sources WHERE checksum IS NOT NULL"
        return bool(self._execute(f"SELECT 1 FROM causal_links WHERE session_id NOT IN ({stamped})").fetchone())

    def outdate(self, source: str) -> None:
        self.replace(source, None)

    def outdate_steps(self, first: int, last: int) -> None:
        """The same for each source that may have one of these steps."""
        touched = "SELECT name FROM link_sources JOIN sources USING (name) WHERE first <= ? AND last >= ?"
        for (source,) in self._execute(touched, (last, first)).fetchall():
            self.outdate(source)

    def replace(self, source: str, rows: Sequence[Sequence[Any]] | None) -> None:
        if not self._execute("DELETE FROM link_sources WHERE name = ?", (source,)).rowcount:
            self._database.keep_tally("link_sources", added=[(source,)])
        self._execute("DELETE FROM causal_links WHERE session_id = ?", (source,))
        self._database.execute_many(f"INSERT INTO causal_links VALUES ({', '.join('?' * len(_COLUMNS))})", rows or ())
        self._execute("INSERT INTO link_sources VALUES (?, ?)", (source, None if rows is None else checksum(*rows)))

    def rows(self, source: str) -> list[tuple[Any, ...]] | None:
        """None unless they are there, and unchanged."""
        found = self._execute("SELECT * FROM causal_links WHERE session_id = ? ORDER BY rowid", (source,))
        rows = [(*row[:_CLAIMED], bool(row[_CLAIMED]), *row[_CLAIMED + 1 :]) for row in found]
        stamp = self._execute("SELECT checksum FROM link_sources WHERE name = ?", (source,)).fetchone()
        return rows if stamp == (checksum(*rows),) else None
