"""Which of the files that a brain has read a file is, whatever it is called now."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from pybrain.errors import InputError
from pybrain.model.batch import Batch
from pybrain.readers.files import open_file
from pybrain.readers.inputs import Input, open_input
from pybrain.store.receipts import FileReceipt
from pybrain.write.overlap import Overlap, first_difference, stored_records
from pybrain.write.reading import FileReading

_START_SIZES = sorted({step << shift for shift in range(13) for step in range(1, 17)})
"""A file's label is of its start, in the largest of these sizes that it has. So a grown one can have had few labels."""


class Recognition:
    """For work in a transaction. With a `name`, only the files of that source are considered."""

    def __init__(self, reading: FileReading, path: str | None, name: str | None) -> None:
        self._reading = reading
        self._log = reading.views.log
        self._receipts = self._log.extents.receipts
        self._path, self._name = path, name
        file = reading.file.bytes if isinstance(reading.file, Input) else None
        starts = file.checksums(_START_SIZES, whole=False) if file else {}
        self._own = self._of_source(name) if name else self._at_path()
        others = [] if name else [one for label in starts.values() for one in self._unnamed(label=label)]
        checksums = file.checksums([one.size for one in (*self._own, *others)]) if file else {}

        self.size = max(checksums, default=0)
        self._label, self._checksum = starts.get(max(starts, default=0), ""), checksums.get(self.size, "")
        options = f"{reading.file.format} {replace(reading.how.options, skip_bad=False)!a}"
        self._options = sha256(options.encode()).hexdigest()[:16]

        alike = (one for one in (*self._own, *others) if one.checksum == checksums.get(one.size))
        longest_first = sorted(alike, key=lambda one: (-one.size, one.path != path))
        found = next((one for one in longest_first if one in self._own or not _is_in_place(one)), None)
        self.has_its_bytes = found is not None
        """Whether the file starts with all that was read for the `receipt`."""
        self.receipt = found or self._by_records() or self._by_place()
        """That of this file, or of the one whose place it has taken."""

    @property
    def has_only_grown(self) -> bool:
        """Whether the file is the same, and is read the same way, but for what may have been appended."""
        return bool(self.receipt and self.has_its_bytes and self.receipt.options == self._options)

    def keep(self, receipt: FileReceipt, *, has_its_lines: bool = True) -> None:
        """Store the receipt, as that of the file as it is now."""
        for other in self._here():
            self._receipts.put(replace(other, path=None))
        if receipt.records:
            options = self._options if has_its_lines else ""
            seen = replace(receipt, label=self._label, size=self.size, checksum=self._checksum, options=options)
            self._receipts.put(replace(seen, path=self._path))
        elif self.receipt:  # Any file with the same header would have its checksum.
            self._receipts.put(replace(receipt, checksum="", path=self._path))

    def _here(self) -> list[FileReceipt]:
        return [one for one in self._own if one.path and one.path == self._path]

    def _of_source(self, source: str) -> list[FileReceipt]:
        """A source with no receipt, as in format 1, is taken to be one file, from its last replacement on."""
        if self._receipts.has_any(source) or not (extent := self._log.extent(source)):
            return self._receipts.find(FileReceipt, source=source)
        first = max(extent[0], self._reading.views.ledger.restart_of(source, self._log.last))
        path = source if Path(source).is_absolute() else None
        return [FileReceipt(source=source, id=str(first), runs=((first, extent[-1]),), path=path, is_named=not path)]

    def _at_path(self) -> list[FileReceipt]:
        sources = self._log.extents.read_from(self._path) if self._path else []
        return [
            one for source in sources for one in self._of_source(source) if one.path == self._path and not one.is_named
        ]

    def _unnamed(self, **cells: str) -> list[FileReceipt]:
        return [one for one in self._receipts.find(FileReceipt, **cells) if not one.is_named]

    def _by_records(self) -> FileReceipt | None:
        """Among the files of format 1, which have no checksums."""
        log = self._log
        if not log.last or log.cell(1, "written") is not None:
            return None
        others = [] if self._name else [*self._unnamed(label=""), *self._unreceipted()]
        for receipt in (*self._own, *others):
            stored = None if receipt.checksum else next(stored_records(log, receipt), None)
            if (
                stored
                and self._first_record
                and first_difference(stored[1].slice(0, 1), self._first_record) is None
                and (receipt in self._own or (_holds(self._reading, receipt) and not self._is_still_read(receipt)))
            ):
                return receipt
        return None

    def _unreceipted(self) -> Iterator[FileReceipt]:
        for source in self._log.sources():
            if Path(source).is_absolute() and not self._receipts.has_any(source):
                yield from self._of_source(source)

    @cached_property
    def _first_record(self) -> Batch | None:
        batches = self._reading.batches(self._reading.writer(""))
        return next((batch.slice(0, 1) for batch in batches if batch.size), None)

    def _is_still_read(self, receipt: FileReceipt) -> bool:
        if receipt.path and Path(receipt.path).is_file():
            with suppress(InputError), open_input(receipt.path, self._reading.how.options) as file:
                return _holds(self._reading._replace(file=file), receipt)
        return False

    def _by_place(self) -> FileReceipt | None:
        """A named source is one file under any path, except one that its file is known to have left."""
        if here := self._here():
            return here[0]
        if self._name and self._path and self._name in self._log.extents.read_from(self._path):
            return None
        return max(self._own, key=lambda one: one.runs[:1], default=None)


def is_rotated_beside(receipt: FileReceipt) -> bool:
    """Whether what was read, and no more, is now under the file's name with a number or a date in it."""
    if not receipt.path:
        return False
    path = Path(receipt.path)
    stem, suffix = re.escape(path.stem), re.escape(path.suffix)
    rotated = re.compile(rf"{stem}({suffix})?[-_.]\d[-_.:T\d]*({suffix})?(\.gz)?")
    start = max((size for size in _START_SIZES if size <= receipt.size), default=0)
    return any(
        _checksums(other, start).get(start) == receipt.label
        and _checksums(other, receipt.size, receipt.size + 1) == {receipt.size: receipt.checksum}
        for other in map(str, path.parent.glob("*"))
        if rotated.fullmatch(Path(other).name)
    )


def _is_in_place(receipt: FileReceipt) -> bool:
    return _checksums(receipt.path, receipt.size).get(receipt.size) == receipt.checksum


def _checksums(path: str | None, *sizes: int) -> dict[int, str]:
    if path and Path(path).is_file():
        with suppress(InputError), open_file(path) as file:
            return file.checksums(sizes, whole=False)
    return {}


def _holds(reading: FileReading, receipt: FileReceipt) -> bool:
    return Overlap(stored_records(reading.views.log, receipt)).covers(reading.batches(reading.writer("")))
