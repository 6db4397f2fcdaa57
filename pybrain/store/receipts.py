"""What was written from each file, key and snapshot, so that none is written twice.

Receipts take no step, and cannot be made again from the log: an export and a repair carry them along.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import TypeAlias, TypeVar

from msgspec import Struct, ValidationError, convert, msgpack

from pybrain.errors import InputError
from pybrain.store.checksums import sealed, unsealed
from pybrain.store.database import Database

Runs: TypeAlias = tuple[tuple[int, int], ...]


class Receipt(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="kind"):
    source: str
    id: str
    """What tells it from the source's other receipts of its kind."""
    label: str = ""
    """What it is looked up by."""
    runs: Runs = ()
    """Its records are those of the source within these inclusive ranges of steps."""
    vetoed: tuple[int, ...] = ()
    """Steps that the user retracted, and that a replacement has not had again."""


class KeyReceipt(Receipt, frozen=True, kw_only=True, tag="key"):
    """Its `label` is a checksum of the key."""


class FileReceipt(Receipt, frozen=True, kw_only=True, tag="file"):
    """A source has one for each generation of its file. Its `label` is a checksum of the file's start."""

    path: str | None = None
    """Where it was last read, unless another file has been read there since."""
    is_named: bool = False
    """Whether its source is a name that the user gave."""
    size: int = 0
    checksum: str = ""
    """Of the `size` bytes that were read, unpacked. A source of format 1 has none."""
    options: str = ""
    """A checksum of how they were read."""
    records: int = 0
    line: int = 0
    """That of the last record."""


class SnapshotReceipt(Receipt, frozen=True, kw_only=True, tag="snapshot"):
    """Its `label` names the table that it shows."""

    time: int
    is_local: bool = False
    attributes: tuple[str, ...]
    revision: int = 0
    ends: Runs = ()
    """The events that end what it lacks."""
    follows: dict[str, str] = {}
    """For each attribute, the snapshot from which those events were worked out."""


class ConversationReceipt(Receipt, frozen=True, kw_only=True, tag="conversation"):
    """Its `runs` are exactly the steps of its messages, and so tell which erased steps were its own."""


AnyReceipt: TypeAlias = KeyReceipt | FileReceipt | SnapshotReceipt | ConversationReceipt
R = TypeVar("R", bound=Receipt)

_decode = msgpack.Decoder(AnyReceipt).decode


def checked_receipts(given: object, last: int) -> list[AnyReceipt]:
    """Those on a line of an export that goes up to the step `last`."""
    try:
        receipts = convert(given, list[AnyReceipt])
    except ValidationError as error:
        raise InputError(f"the receipts cannot be read: {error}") from None
    for receipt in receipts:
        for steps in ([*chain(*receipt.runs)], [*chain(*getattr(receipt, "ends", ()))], [*receipt.vetoed]):
            if steps != sorted(steps) or not all(1 <= one <= last for one in steps):
                raise InputError("a receipt has steps that are out of order, or not in the export")
    return receipts


def receipt_in(cell: object) -> AnyReceipt | None:
    """None if it is damaged."""
    return None if (data := unsealed(cell)) is None else _decode(data)


class ReceiptTable:
    """Its methods are for work in a transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __iter__(self) -> Iterator[AnyReceipt]:
        rows = self._database.execute("SELECT * FROM receipts ORDER BY kind, source, id").fetchall()
        self._database.check_tally("receipts", [row[:-1] for row in rows])
        return (self._checked(row[-1]) for row in rows)

    def find(self, kind: type[R], **cells: str) -> list[R]:
        """Those of a kind, or only those with some `source` or `label`."""
        tests = "".join(f" AND {column} = ?" for column in cells)
        rows = self._database.execute(f"SELECT data FROM receipts WHERE kind = ?{tests}", (_tag(kind), *cells.values()))
        return [one for (cell,) in rows.fetchall() if isinstance(one := self._checked(cell), kind)]

    def by_step(self) -> dict[int, list[AnyReceipt]]:
        """Each under the last step of its records, or else under the first of all."""
        found: dict[int, list[AnyReceipt]] = {}
        for receipt in self:
            found.setdefault(receipt.runs[-1][1] if receipt.runs else 1, []).append(receipt)
        return found

    def has_any(self, source: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM receipts WHERE source = ?", (source,)).fetchone())

    def put(self, receipt: Receipt) -> None:
        key = receipt.source, _tag(type(receipt)), receipt.id
        self._delete("source = ? AND kind = ? AND id = ?", key)
        row = *key, receipt.label
        self._database.execute("INSERT INTO receipts VALUES (?, ?, ?, ?, ?)", (*row, sealed(msgpack.encode(receipt))))
        self._database.keep_tally("receipts", added=[row])

    def remove(self, source: str) -> None:
        self._delete("source = ?", (source,))

    def _delete(self, test: str, cells: tuple[object, ...]) -> None:
        if rows := self._database.execute(
            f"SELECT source, kind, id, label FROM receipts WHERE {test}", cells
        ).fetchall():
            self._database.execute(f"DELETE FROM receipts WHERE {test}", cells)
            self._database.keep_tally("receipts", removed=rows)

    def _checked(self, cell: object) -> AnyReceipt:
        if (receipt := receipt_in(cell)) is None:
            raise self._database.damaged("in its receipts")
        return receipt


def _tag(kind: type[Receipt]) -> object:
    return kind.__struct_config__.tag
