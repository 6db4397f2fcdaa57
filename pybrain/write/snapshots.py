"""Full snapshots of a table: each row holds from the snapshot's time, and a row that it lacks has ended."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from pybrain.errors import InputError, InputTypeError
from pybrain.model.batch import Batch
from pybrain.model.findings import Findings, Report
from pybrain.model.names import keyword
from pybrain.model.times import find_zone, format_micros, to_micros
from pybrain.model.values import checked_step_or_time, wrong_type
from pybrain.model.wording import counted
from pybrain.readers import ReadOptions
from pybrain.readers.options import flag
from pybrain.store.log import APPENDED
from pybrain.store.receipts import SnapshotReceipt
from pybrain.views import Views
from pybrain.world.cells import LOCATION
from pybrain.write.endings import SnapshotSeries, dated, names_in
from pybrain.write.overlap import Overlap, has_erasures, stored_records, stored_steps
from pybrain.write.vetoes import Vetoes
from pybrain.write.writer import Writer, in_pages

_NOT_FOR_SNAPSHOTS = {
    "time": "its rows hold from the snapshot's time",
    "skip_bad": "a row that was left out would count as ended",
    "deleted": "a row is deleted by being left out",
    **dict.fromkeys(("action", "object", "recipient", "value"), "it holds attributes, and no events"),
}


class TableSnapshot:
    """A table as it was at `moment`. The table is known by the `name` of its source, or else by its subject column."""

    def __init__(self, moment: datetime, options: ReadOptions, name: str | None) -> None:
        self.options = replace(options, time=("",), action="", empty="end")
        """How its rows are to be read."""
        self._is_named = name is not None
        table = f"source {name}" if name else f"column {keyword(options.subject or 'subject')}"
        given = (column.rpartition("=")[2] or column for column in options.set)
        attributes = sorted({LOCATION if keyword(one) == LOCATION else one for one in given})
        self._receipt = SnapshotReceipt(
            source="",
            id=" ".join([format_micros(to_micros(moment)), table, *attributes]),
            label=table,
            time=to_micros(moment),
            is_local=moment.utcoffset() is None,
            attributes=tuple(attributes),
        )

    @classmethod
    def of(cls, moment: Any, options: ReadOptions, name: str | None, key: str | None) -> TableSnapshot | None:
        """Check a snapshot as a user gave it, if there is one."""
        if moment is None:
            return None
        if not isinstance(moment, datetime):
            raise wrong_type("the snapshot", "the datetime that it shows", moment)
        checked_step_or_time(moment, "the snapshot", "a datetime")
        if not options.set:
            raise InputError("a snapshot needs --set, for the columns that are attributes")
        if key is not None:
            raise InputError("--key does not apply to a snapshot: it is known by its time, and never written twice")
        if options.empty == "keep":
            raise InputError("--empty keep does not apply to a snapshot: an empty cell is a value that has ended")
        for option, cause in _NOT_FOR_SNAPSHOTS.items():
            if (given := getattr(options, option)) and given != ("",):
                raise InputError(f"{flag(option)} does not apply to a snapshot: {cause}")
        if moment.utcoffset() is None and options.zone:
            moment = moment.replace(tzinfo=find_zone(options.zone))
        return cls(moment, options, name)

    def write(
        self,
        writer_to: Callable[[str], Writer],
        source: str,
        read: Callable[[Writer], Iterable[Batch]],
        *,
        replaces: bool = False,
    ) -> Report:
        """For work in a transaction. `read` gives the admitted rows."""
        writer = writer_to(source)
        ledger, log = writer.views.ledger, writer.views.log
        others = {one.id: one for one in log.extents.receipts.find(SnapshotReceipt, label=self._receipt.label)}
        new, old = replace(self._receipt, source=source), others.pop(self._receipt.id, None)
        writer = writer_to(old.source) if old else writer
        batches = [dated(batch, new) for batch in read(writer)]
        vetoes = None
        if old:
            if Overlap(stored_records(log, old)).equals(batches) or (has_erasures(log, old.runs) and not replaces):
                writer.findings.note("the brain has this snapshot already")
                return writer.report()
            if not replaces:
                cause = f"the brain has another snapshot of this table at {format_micros(old.time)}"
                raise InputError(f"{cause}; to correct it, ingest a file with --replace", writer.findings.source)
            vetoes, new = Vetoes(ledger, old), replace(old, revision=old.revision + 1, runs=())
            new = replace(new, follows=dict.fromkeys(old.follows, ""))
            if steps := stored_steps(log, old):
                writer.findings.note(f"step {ledger.withdraw(steps, old.source)} retracts the snapshot as it was")

        new = replace(new, attributes=tuple(sorted(names_in(batches, "object"))) or new.attributes)
        series = SnapshotSeries(writer.views, [*others.values(), new], {new.id: names_in(batches)})
        self._check_names(series, new, sum(batch.size for batch in batches), writer.findings)
        # The endings come first, so that a name which later turns out to be an alias of a listed one does not end that.
        _settle(series, writer)
        first = log.last + 1
        for batch in in_pages(batches, log.last):
            writer.add(batch)
        new = replace(series.snapshots[new.id], runs=((first, log.last),) if first <= log.last else ())
        log.extents.receipts.put(replace(new, vetoed=vetoes.renew(writer, new)) if vetoes else new)
        return writer.report()

    def _check_names(self, series: SnapshotSeries, new: SnapshotReceipt, records: int, findings: Findings) -> None:
        if records > len(names := series.names(new)) * len(new.attributes):
            findings.note("some names have several rows, of which the last counts")
        pairs = [(one, other) for one, before in series.unsettled() for other in before.values()]
        for other in (earlier if later is new else later for later, earlier in pairs if new in (later, earlier)):
            if not self._is_named and names and series.names(other) and names.isdisjoint(series.names(other)):
                cause = f"it has no name in common with the snapshot {other.source} of {format_micros(other.time)}"
                if other.attributes != new.attributes:
                    raise InputError(f"{cause}, and other columns; give each table a --source", findings.source)
                findings.note(f"{cause}; if they are different tables, forget it and give each table a --source")


def extend_snapshot(views: Views, table: Any, source: str | None, moment: Any, key: str | None, options: Any) -> Report:
    from pybrain.readers.frames import is_stream, is_table
    from pybrain.readers.inputs import read_table

    snapshot = TableSnapshot.of(moment, ReadOptions.of(**options), source, key)
    if snapshot is None or not (is_table(table) or is_stream(table)):
        raise InputTypeError(f"a snapshot is a table, not {type(table).__name__}")
    return views.ledger.write(
        snapshot.write,
        lambda name: Writer(views, name, Findings("the table"), pronouns=False),
        source or APPENDED,
        lambda writer: map(writer.admit, read_table(table, snapshot.options, writer.findings)),
    )


def _settle(series: SnapshotSeries, writer: Writer) -> None:
    ledger = writer.views.ledger
    obsolete = [step for step in series.obsolete() if not ledger.corrections.retraction_of(step)]
    series.settle()
    for source, steps in groupby(obsolete, lambda step: ledger.log.cell(step, "source")):
        ledger.withdraw(list(steps), source)
    for id, count in series.ended.items():
        time = format_micros(series.snapshots[id].time)
        writer.findings.note(f"missing from the snapshot of {time}, and so ended: {counted(count, 'name')}")
