"""A full-text index of steps, on SQLite's FTS5. It keeps no text, and is no part of the file format."""

from __future__ import annotations

from collections.abc import Iterable

from pybrain.store.checksums import tally
from pybrain.store.database import Database


class TextIndex:
    """The tables `{name}*`: in the file, or with the `schema` "temp" for this connection alone."""

    def __init__(self, database: Database, name: str, schema: str = "main") -> None:
        self._database = database
        self._schema = schema
        self._name = name
        self._table = f"{schema}.{self._name}"

    def create(self) -> None:
        """Start anew. Deleting rows would not do for an erasure: their terms would stay in the index."""
        self._database.execute(f"DROP TABLE IF EXISTS {self._table}")
        tokenizer = "porter unicode61 remove_diacritics 0 categories 'L* N* M* Co'"
        self._database.execute(
            f"CREATE VIRTUAL TABLE {self._table} USING fts5(words, content='', tokenize=\"{tokenizer}\")"
        )

    def add(self, texts: Iterable[tuple[int, str]]) -> None:
        self._database.execute_many(f"INSERT INTO {self._table}(rowid, words) VALUES (?, ?)", texts)

    def equals(self, other: TextIndex) -> bool:
        """Whether both have the same words at the same places, and the same counts for ranking."""
        execute, parts = self._database.execute, []
        for index in (self, other):
            words = f"temp.{index._schema}_{index._name}_words"
            execute(
                f"CREATE VIRTUAL TABLE IF NOT EXISTS {words} USING fts5vocab({index._schema}, {index._name}, instance)"
            )
            tables = words, f"{index._table}_docsize", f"{index._table}_data WHERE id = 1"
            parts.append([tally(execute(f"SELECT * FROM {table}")) for table in tables])
        return parts[0] == parts[1]

    def ranked(self, phrases: Iterable[str], last: int) -> list[int]:
        """The steps up to `last` that have any of the phrases: the best by BM25 first, then the newest."""
        query = " OR ".join('"{}"'.format(phrase.replace('"', '""')) for phrase in phrases)
        with self._database.interruptible():
            rows = self._database.execute(
                f"SELECT rowid FROM {self._table} WHERE {self._name} MATCH ? AND rowid BETWEEN 1 AND ?"
                f" ORDER BY bm25({self._name}), rowid DESC",
                (query, last),
            )
            return [step for (step,) in rows]
