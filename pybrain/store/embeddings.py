"""The vectors of records, and the signature of the model that made them. They are no part of the file format."""

from __future__ import annotations

from collections.abc import Iterable

from pybrain.store.checksums import sealed
from pybrain.store.database import Database

_SIGNATURE = 0
"""It lies where the vector of a step 0 would."""


class EmbeddingTable:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._execute = database.execute

    def create(self) -> None:
        """If there is one, it stays as it is."""
        self._execute("CREATE TABLE IF NOT EXISTS text_vectors(step INTEGER PRIMARY KEY, data BLOB)")

    def signature(self) -> bytes:
        return self.between(_SIGNATURE, _SIGNATURE).get(_SIGNATURE, b"")

    def start_anew(self, signature: bytes) -> None:
        self._execute("DELETE FROM text_vectors")
        self.add([(_SIGNATURE, signature)])

    def steps(self) -> list[int]:
        return [step for (step,) in self._execute("SELECT step FROM text_vectors WHERE step != ?", (_SIGNATURE,))]

    def between(self, first: int, last: int) -> dict[int, bytes]:
        rows = self._execute("SELECT step, data FROM text_vectors WHERE step BETWEEN ? AND ?", (first, last))
        return {step: self._database.unsealed(cell, step) for step, cell in rows.fetchall()}

    def first(self, count: int) -> dict[int, bytes]:
        rows = self._execute("SELECT step FROM text_vectors WHERE step > ? ORDER BY step LIMIT ?", (_SIGNATURE, count))
        return self.between(_SIGNATURE + 1, max((step for (step,) in rows), default=_SIGNATURE))

    def add(self, vectors: Iterable[tuple[int, bytes]]) -> None:
        rows = ((step, sealed(vector, step)) for step, vector in vectors)
        self._database.execute_many("INSERT INTO text_vectors VALUES (?, ?)", rows)

    def remove(self, steps: Iterable[int]) -> None:
        self._database.execute_many("DELETE FROM text_vectors WHERE step = ?", zip(steps))
