"""Checking a whole brain file, and repairing all of it that follows from the log."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from pybrain.errors import StoreError
from pybrain.records import KINDS
from pybrain.store import migration
from pybrain.store.database import Database
from pybrain.store.inspection import Inspection
from pybrain.store.log import EpisodicStore
from pybrain.views import Views
from pybrain.world.domain import Domain


class Checkup(Struct, frozen=True):
    """What `check` found. A brain with no `faults`, or one that was `repaired`, is sound."""

    steps: int
    faults: tuple[str, ...] = ()
    repairable: bool = True
    """Whether the log is whole, so that everything else can be made anew."""
    repaired: bool = False


def check(path: str | os.PathLike[str], *, repair: bool = False, domain: Domain | None = None) -> Checkup:
    """Read the whole file, and compare all that is derived with the log. With `repair`, make that anew.

    A repair needs the file to itself, and room for a copy beside it. It changes nothing unless the log is whole.
    """
    with closing(Database(path, read_only=True)) as database:
        inspection = Inspection(database)
        faults = database.inspect(_file_faults, inspection)
    faults = faults or list(_derived_faults(path, domain))
    if repairing := repair and not inspection.log_faults:
        _rebuild(path, domain)
    return Checkup(inspection.steps, tuple(faults), not inspection.log_faults, repairing)


def _file_faults(inspection: Inspection) -> list[str]:
    for _ in inspection.batches():
        pass
    return inspection.log_faults + inspection.structure_faults()


def _derived_faults(path: str | os.PathLike[str], domain: Domain | None) -> Iterator[str]:
    try:
        views = Views(path, domain, read_only=True)
    except StoreError as error:
        yield _cause(error, path)
        return
    checks: dict[str, Callable[[], bool]] = {"the list of sources": lambda: _has_its_sources(views.log)}
    checks["the list of receipts"] = lambda: all(views.log.extents.receipts)
    checks |= {view.title: view.is_sound for view in views.ledger.views if view.version is not None}
    with views.log:
        for part, is_sound in checks.items():
            try:
                if not views.ledger.read(is_sound):
                    yield f"{part} does not agree with the log"
            except StoreError:
                yield f"{part} is damaged"


def _cause(error: StoreError, path: str | os.PathLike[str]) -> str:
    return str(error).removeprefix(f"{os.fspath(path)}: ").partition("; `")[0]


def _has_its_sources(log: EpisodicStore) -> bool:
    """An extent may be too wide, since an erasure may have taken the records at its ends."""
    seen = set[str]()
    for steps, batch in log.batches(KINDS, columns=("source",)):
        cells = list(zip(batch.column("source"), steps, strict=True))
        ends = [(name, step) for order in (cells, cells[::-1]) for name, step in dict(order).items() if name]
        if not all(step in log.extent(name) for name, step in ends):
            return False
        seen.update(name for name, _ in ends)
    return seen == set(log.sources())


def _rebuild(path: str | os.PathLike[str], domain: Domain | None) -> None:
    """Write the log to a new brain, and copy that over the old in one transaction. Damaged tables cannot be dropped."""
    with closing(Database(path)) as damaged, TemporaryDirectory(prefix=".repair-", dir=Path(path).parent) as folder:
        damaged.lock_exclusively()
        with EpisodicStore(draft := Path(folder, "draft.brain")) as log:
            log.database.write(damaged.inspect, _copy, damaged, log)
        with Views(draft, domain).log as log:
            damaged.overwrite_with(log.database)


def _copy(damaged: Database, log: EpisodicStore) -> None:
    inspection = Inspection(damaged)
    for batch in inspection.batches():
        log.add(batch)
    if inspection.log_faults:
        raise StoreError(f"{damaged.name}: {inspection.log_faults[0]}")
    log.database.set("domain", damaged.setting("domain"))
    if migration.is_due(damaged):
        log.place_undated()
    for path, source in inspection.files():
        log.extents.note_file(path, source)
    for receipt in inspection.receipts():
        log.extents.restore(receipt)
