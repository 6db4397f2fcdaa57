"""Writes that have a key, and so can be tried again."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from pybrain.core.ledger import Ledger
from pybrain.errors import InputError
from pybrain.model.findings import Report
from pybrain.model.values import checked_text
from pybrain.records import KINDS
from pybrain.store.log import EpisodicStore
from pybrain.store.receipts import KeyReceipt
from pybrain.write.overlap import NOT_CONTENT, Overlap, Stored, has_erasures

_NOT_GIVEN = NOT_CONTENT | {"resolved_subject"}


class _Repeated(Exception):  # noqa: N818
    """Undoes a write that was made only to be compared with the first."""

    def __init__(self, report: Report) -> None:
        self.report = report


def write_once(ledger: Ledger, key: str | None, write: Callable[[], Report]) -> Report:
    """Run `write` in a transaction, and keep what it adds only if the key is new."""
    if key is None:
        return ledger.write(write)
    from hashlib import sha256  # It would slow every start.

    if not checked_text(key, "the key").strip():
        raise InputError("the key is empty")
    log, label = ledger.log, sha256(key.encode()).hexdigest()[:32]

    def keyed() -> Report:
        known, report = log.extents.receipts.find(KeyReceipt, label=label), write()
        if known:
            ((first, last),), steps = known[0].runs, report.steps
            # What is forgotten cannot be compared, and an iterator that has been used up gives nothing to compare.
            if steps and not has_erasures(log, known[0].runs) and _differ(log, range(first, last + 1), steps):
                raise InputError(f"the key {key!r} was used for other records, from step {first} on; give another")
            raise _Repeated(Report(known[0].source, range(steps.start, steps.start)))
        if steps := report.steps:
            source = log.cell(steps[0], "source")
            log.extents.receipts.put(KeyReceipt(source=source, id=label, label=label, runs=((steps[0], steps[-1]),)))
        return report

    try:
        return ledger.write(keyed)
    except _Repeated as repeated:
        return repeated.report


def _differ(log: EpisodicStore, old: range, new: range) -> bool:
    return not Overlap(_given(log, old), ignored=_NOT_GIVEN).equals(batch for _, batch in _given(log, new))


def _given(log: EpisodicStore, steps: range) -> Iterator[Stored]:
    """Less what a transcript's settings add, which depends on the lines before."""
    for some, batch in log.batches(KINDS, steps[0] - 1, steps[-1]):
        cells = enumerate(zip(batch.columns["kind"], batch.column("parent"), batch.column("plausible"), strict=True))
        if rows := [
            row for row, (kind, parent, plausible) in cells if not (KINDS[kind].made_by or (parent and plausible))
        ]:
            yield [some[row] for row in rows], batch.select(rows)
