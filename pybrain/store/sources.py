"""The first and the last step of each source, so that a source's records are found without a pass over the log."""

from __future__ import annotations

from pybrain.model.batch import Batch
from pybrain.store.checksums import checksum
from pybrain.store.database import Database
from pybrain.store.receipts import FileReceipt, Receipt, ReceiptTable, SnapshotReceipt


class SourceTable:
    """Its methods are for work in a transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._execute = database.execute
        self._is_whole = False
        self.receipts = ReceiptTable(database)

    def names(self) -> list[str]:
        """In the order of their first steps."""
        rows = self._execute("SELECT * FROM sources ORDER BY first").fetchall()
        self._database.check_tally("sources", [row[:1] for row in rows])
        self._is_whole = True
        return [self._checked(*row)[0] for row in rows]

    def extent(self, name: str) -> range:
        """Empty if there is no such source."""
        if (row := self._execute("SELECT * FROM sources WHERE name = ?", (name,)).fetchone()) is not None:
            _, first, last = self._checked(*row)
            return range(first, last + 1)
        if not self._is_whole:
            self.names()
        return range(0)

    def note(self, name: str, first: int, last: int) -> None:
        if known := self.extent(name):
            first, last = min(first, known[0]), max(last, known[-1])
        else:
            self._database.keep_tally("sources", added=[(name,)])
        row = name, first, last
        self._execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?)", (*row, checksum(*row)))

    def note_all(self, batch: Batch, steps: range) -> None:
        names = batch.column("source")
        firsts = dict(zip(reversed(names), reversed(steps[: batch.size]), strict=True))
        for name, last in dict(zip(names, steps, strict=False)).items():
            if name is not None:
                self.note(name, firsts[name], last)

    def remove(self, name: str) -> None:
        self._execute("DELETE FROM sources WHERE name = ?", (name,))
        self._execute("DELETE FROM files WHERE source = ?", (name,))
        empty = [one for one in self.receipts.find(SnapshotReceipt, source=name) if not one.runs]
        self.receipts.remove(name)
        for snapshot in empty:  # It still says that the table was empty, though it has no name left to end.
            self.receipts.put(snapshot)
        self._database.keep_tally("sources", removed=[(name,)])

    def note_file(self, path: str, source: str) -> None:
        """Remember a file that was read under another name than its path, or gave no record."""
        if path != source or not self.extent(source):
            self._execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (path, source))

    def read_from(self, path: str) -> list[str]:
        """The sources that have had something from a file."""
        others = [name for (name,) in self._execute("SELECT source FROM files WHERE path = ?", (path,))]
        return list(dict.fromkeys([path, *others])) if self.extent(path) else others

    def source_at(self, path: str) -> str | None:
        """The source that is named after a path, or whose one file has been moved there."""
        if self.extent(path):
            return path
        for name in self.read_from(path):
            if [(one.path, one.is_named) for one in self.receipts.find(FileReceipt, source=name)] == [(path, False)]:
                return name
        return None

    def restore(self, receipt: Receipt) -> None:
        """Take over a receipt from an export, or from a damaged file."""
        self.receipts.put(receipt)
        if isinstance(receipt, FileReceipt) and receipt.path:
            self.note_file(receipt.path, receipt.source)

    def _checked(self, name: str, first: int, last: int, stored: int) -> tuple[str, int, int]:
        if stored != checksum(name, first, last):
            raise self._database.damaged("in its list of sources")
        return name, first, last
