"""Looking at a file that may be damaged, and making it anew from its log."""

from __future__ import annotations

from collections.abc import Iterator

from pybrain.model.batch import Batch
from pybrain.model.wording import step_span
from pybrain.store import blocks
from pybrain.store.database import Database
from pybrain.store.file import FAULTS
from pybrain.store.log import is_sound_block
from pybrain.store.receipts import Receipt, receipt_in


class Inspection:
    """Reads a brain's file without trusting any of it. Its methods are for work in `Database.inspect`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.steps = 0
        self.log_faults: list[str] = []

    def structure_faults(self) -> list[str]:
        """What SQLite itself finds wrong."""
        try:
            with self._database.interruptible():
                found = [text for (text,) in self._database.execute("PRAGMA integrity_check(5)") if text != "ok"]
        except FAULTS as error:
            found = [str(error)]
        return [f"SQLite finds: {' '.join(text.split())}" for text in found]

    def files(self) -> list[tuple[str, str]]:
        """The files that were read, and their sources, if that list can be read."""
        try:
            rows = self._database.execute("SELECT path, source FROM files").fetchall()
        except FAULTS:
            return []
        return [(path, source) for path, source in rows if type(path) is type(source) is str]

    def receipts(self) -> list[Receipt]:
        """The receipts whose checksums hold."""
        try:
            rows = self._database.execute("SELECT data FROM receipts").fetchall()
        except FAULTS:
            return []
        return [receipt for (cell,) in rows if (receipt := receipt_in(cell))]

    def batches(self) -> Iterator[Batch]:
        """The sound blocks of the log, in order. Afterwards `log_faults` names the steps that are not among them."""
        self.steps, self.log_faults, broken = 0, [], False
        try:
            for first, size, kinds, checksum, data in self._database.execute("SELECT * FROM log NOT INDEXED"):
                if not is_sound_block(first, size, kinds, checksum, data):
                    broken = True
                    continue
                if first != self.steps + 1:
                    self.log_faults.append(f"the log is damaged at {step_span(self.steps + 1, first - 1)}")
                self.steps, broken = first + size - 1, False
                yield blocks.decode(data, size)
        except FAULTS:
            broken = True
        last, _ = self._database.setting("log") or (0, None)
        if self.steps < last:
            self.log_faults.append(f"the log is damaged or cut short at {step_span(self.steps + 1, last)}")
        elif broken:
            self.log_faults.append(f"the log is damaged after step {self.steps}")
