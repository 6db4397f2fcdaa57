"""Endings: the events that end a row's values when a snapshot lacks a row that the table's previous one had."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from pybrain.model.batch import Batch
from pybrain.model.columns import cells_in
from pybrain.model.findings import Findings
from pybrain.store.receipts import SnapshotReceipt
from pybrain.views import Views
from pybrain.write.overlap import has_erasures, stored_records
from pybrain.write.writer import Writer


class SnapshotSeries:
    """The snapshots of one table, in any order. `names` are those of one whose rows are not written yet, by its id."""

    def __init__(
        self, views: Views, snapshots: Iterable[SnapshotReceipt], names: dict[str, set[str]] | None = None
    ) -> None:
        self._views = views
        self._names = names or {}
        self.snapshots = {one.id: one for one in sorted(snapshots, key=lambda one: (one.time, one.id))}
        self.ended: dict[str, int] = {}
        """How many names `settle` has ended, by snapshot."""

    def names(self, snapshot: SnapshotReceipt) -> set[str]:
        if snapshot.id not in self._names:
            self._names[snapshot.id] = names_in(batch for _, batch in stored_records(self._views.log, snapshot))
        return self._names[snapshot.id]

    def unsettled(self) -> Iterator[tuple[SnapshotReceipt, dict[str, SnapshotReceipt]]]:
        """Each snapshot whose predecessors have changed, with its predecessor for each of its attributes."""
        latest: dict[str, SnapshotReceipt] = {}
        for snapshot in list(self.snapshots.values()):
            before = {name: latest[name] for name in snapshot.attributes if name in latest}
            if _versions(before) != snapshot.follows:
                yield snapshot, before
            latest.update(dict.fromkeys(snapshot.attributes, snapshot))

    def obsolete(self) -> list[int]:
        """The steps of the endings that a change in the series has made wrong. Ask before `settle`."""
        found = []
        for snapshot, before in self.unsettled():
            wanted = self._lacking(snapshot, before)
            found += [step for step, cell in self._endings(snapshot) if cell not in wanted]
        return sorted(found)

    def settle(self) -> None:
        """Write the endings that are missing, but not again those that the user has retracted."""
        log, ledger = self._views.log, self._views.ledger
        for snapshot, before in self.unsettled():
            lacking, ends = self._lacking(snapshot, before), snapshot.ends
            for step, cell in self._endings(snapshot):
                if not ledger.was_replaced(step, snapshot.source):
                    lacking.discard(cell)
            if lacking:
                names, attributes = map(list, zip(*sorted(lacking), strict=True))
                events = Batch.of("event", len(names), subject=names, action=["sets"] * len(names), object=attributes)
                ends += ((log.last + 1, log.last + len(names)),)
                Writer(self._views, snapshot.source, Findings(snapshot.source)).add(dated(events, snapshot))
                self.ended[snapshot.id] = len(set(names))
            self.snapshots[snapshot.id] = settled = replace(snapshot, ends=ends, follows=_versions(before))
            log.extents.receipts.put(settled)

    def _lacking(self, snapshot: SnapshotReceipt, before: dict[str, SnapshotReceipt]) -> set[tuple[str, str]]:
        listed, ledger = self.names(snapshot), self._views.ledger
        cells = {
            (name, attribute) for attribute, one in before.items() for name in self._standing(one, attribute) - listed
        }
        if cells and ledger.corrections.alias_steps:
            canonical = ledger.context().names.canonical
            listed = set(map(canonical, listed))
            return {cell for cell in cells if canonical(cell[0]) not in listed}
        return cells

    def _standing(self, snapshot: SnapshotReceipt, attribute: str) -> set[str]:
        """Its names. Where a row has been forgotten, that of an earlier snapshot holds on, and has to be ended too."""
        names, ended = set[str](), set[str]()
        series = [one for one in self.snapshots.values() if attribute in one.attributes]
        for one in reversed(series[: [one.id for one in series].index(snapshot.id) + 1]):
            names |= self.names(one) - ended
            if not has_erasures(self._views.log, one.runs):
                break
            ended.update(name for _, (name, its_attribute) in self._endings(one) if its_attribute == attribute)
        return names

    def _endings(self, snapshot: SnapshotReceipt) -> Iterator[tuple[int, tuple[str, str]]]:
        for steps, batch in stored_records(self._views.log, replace(snapshot, runs=snapshot.ends)):
            yield from zip(steps, zip(batch.column("subject"), batch.column("object"), strict=True), strict=True)


def rejoin_snapshots(views: Views, source: str, *, dry_run: bool) -> list[int]:
    """Before a source is forgotten, join the snapshots on either side of its own.

    Returns the other sources' endings that are to go with it, since the names that they end came from it.
    """
    receipts, obsolete = views.log.extents.receipts, []
    for table in sorted({one.label for one in receipts.find(SnapshotReceipt, source=source)}):
        series = SnapshotSeries(
            views, (one for one in receipts.find(SnapshotReceipt, label=table) if one.source != source)
        )
        obsolete += series.obsolete()
        if not dry_run:
            series.settle()
    if not dry_run:
        receipts.remove(source)
    return obsolete


def names_in(batches: Iterable[Batch], column: str = "subject") -> set[str]:
    return set(chain.from_iterable(cells_in(batch.column(column)) for batch in batches))


def dated(batch: Batch, snapshot: SnapshotReceipt) -> Batch:
    batch.columns["time"] = [snapshot.time] * batch.size
    if snapshot.is_local:
        batch.columns["timing"] = ["local"] * batch.size
    return batch


def _versions(snapshots: dict[str, SnapshotReceipt]) -> dict[str, str]:
    return {attribute: f"{one.id} {one.revision}" for attribute, one in snapshots.items()}
