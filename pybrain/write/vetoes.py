"""A veto is a retraction by the user. When a file is read anew, it is applied to the new copy of its record."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from itertools import takewhile
from typing import NamedTuple

from pybrain.core.ledger import Ledger
from pybrain.model.batch import Batch
from pybrain.records import KINDS
from pybrain.store.erasure import CORRECTIONS
from pybrain.store.receipts import Receipt
from pybrain.write.overlap import NOT_CONTENT, within
from pybrain.write.writer import Writer


class _StoredRow(NamedTuple):
    step: int
    content: str


class Vetoes:
    """Make it before the receipt's records are withdrawn, and `renew` it once the new ones are written.

    With `by_line` the lines are as they were, but may be read in another way.
    """

    def __init__(self, ledger: Ledger, receipt: Receipt, *, by_line: bool = False) -> None:
        self._ledger = ledger
        self._by_line = by_line
        self._source = receipt.source
        log, runs = ledger.log, receipt.runs
        self._vetoed = {
            step
            for first, last in (ledger.corrections.retracted(runs[0][0], log.last, log.last) if runs else ())
            for step in range(first, last + 1)
            if self._is_read(step, receipt) and self._is_by_user(step)
        }
        self._absent = [step for step in receipt.vetoed if log.cell(step, "kind") != "erased"]
        self._subjects = {log.cell(step, "subject") for step in (*self._vetoed, *self._absent)}
        self._old = self._by_subject(receipt) if self._vetoed else {}

    def renew(self, writer: Writer, receipt: Receipt) -> tuple[int, ...]:
        """Retract their counterparts among the receipt's records. Returns the steps that have none."""
        log, again, absent = self._ledger.log, set[int](), []
        new = self._by_subject(receipt) if self._subjects else {}
        for subject, old in self._old.items():
            again.update(_counterparts(old, new.get(subject, []), self._vetoed))
        present = {stored.content: stored.step for some in new.values() for stored in reversed(some)}
        for step in sorted((*self._absent, *self._vetoed)):
            if (twin := present.get(self._content(*log.locate(step)))) is None:
                absent.append(step)
            elif step not in self._vetoed:
                again.add(twin)
        if again:
            retraction = self._ledger.withdraw(sorted(again), CORRECTIONS)
            writer.findings.note(f"what had been retracted of it is retracted again, at step {retraction}")
        return tuple(absent)

    def _is_read(self, step: int, receipt: Receipt) -> bool:
        """Whether it is one of the receipt's records, or was derived from one under the same source."""
        page, row = self._ledger.log.locate(step)
        origin = page.cell("parent", row) or step
        return (
            page.cell("source", row) == self._source
            and not KINDS[page.cell("kind", row)].made_by
            and within(receipt.runs, origin, origin)
        )

    def _is_by_user(self, step: int) -> bool:
        """Linking a transcript anew retracts the events that were derived from it, under its own source."""
        return not (self._ledger.log.cell(step, "parent") and self._ledger.was_replaced(step, self._source))

    def _by_subject(self, receipt: Receipt) -> dict[str | None, list[_StoredRow]]:
        found = defaultdict(list)
        for steps, batch in self._ledger.log.batches_from(self._source, receipt.runs[0][0]) if receipt.runs else ():
            for row, subject in enumerate(batch.column("subject")):
                if subject in self._subjects and self._is_read(steps[row], receipt):
                    found[subject].append(_StoredRow(steps[row], self._content(batch, row)))
        return found

    def _content(self, batch: Batch, row: int) -> str:
        names = ("line", "subject", "object") if self._by_line else sorted(batch.columns.keys() - NOT_CONTENT)
        return repr([(name, cell) for name in names if (cell := batch.cell(name, row)) is not None])


def _counterparts(old: list[_StoredRow], new: list[_StoredRow], wanted: Container[int]) -> Iterator[int]:
    """Rows may repeat. Those at either end that are unchanged pair up, and between them equal ones do, in order."""
    start = _common_start(old, new)
    end = _common_start(old[start:][::-1], new[start:][::-1])
    pairs = [*zip(old[:start], new, strict=False), *zip(old[::-1][:end], reversed(new), strict=False)]
    between = dict(_numbered(new[start : len(new) - end]))
    pairs += [(was, between[key]) for key, was in _numbered(old[start : len(old) - end]) if key in between]
    return (now.step for was, now in pairs if was.step in wanted)


def _common_start(old: list[_StoredRow], new: list[_StoredRow]) -> int:
    return sum(takewhile(bool, (was.content == now.content for was, now in zip(old, new, strict=False))))


def _numbered(records: list[_StoredRow]) -> Iterator[tuple[tuple[str, int], _StoredRow]]:
    seen = Counter[str]()
    for stored in records:
        seen[stored.content] += 1
        yield (stored.content, seen[stored.content]), stored
