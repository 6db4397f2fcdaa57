"""Facts and rules for a `Reasoner` that has no brain."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, TypeVar

from pybrain.core.corrections import Corrections
from pybrain.core.moment import Moment
from pybrain.errors import InputError, InputTypeError
from pybrain.model.answer import Answer, unsupported
from pybrain.model.batch import Batch
from pybrain.model.findings import Findings
from pybrain.model.validation import as_entry, checked_pattern, clean
from pybrain.model.values import checked_step
from pybrain.reason.facts import FactIndex, Snapshot
from pybrain.records import Declaration, Entry, Fact, Learned, Retraction, Rule, Value
from pybrain.store.log import APPENDED

T = TypeVar("T")


class FactStore(FactIndex):
    """What a `Reasoner` reasons from. Each record takes the next step; an `Entry` gives it a source and a line."""

    def __init__(
        self, records: Iterable[Fact | Rule | Declaration | Entry] = (), *, corrections: Corrections | None = None
    ) -> None:
        super().__init__(corrections or Corrections())
        self._lock = threading.RLock()
        if records != ():
            self.extend(records)

    def __len__(self) -> int:
        """The last step."""
        return self.last

    def add(self, record: Fact | Rule | Declaration | Entry) -> int:
        return self.extend([record]).start

    def extend(self, records: Iterable[Fact | Rule | Declaration | Learned | Entry]) -> range:
        """Add all the records, or none if one is refused, and return their steps."""
        entries = list(map(as_entry, records))
        for entry in entries:
            if not isinstance(entry.record, Fact | Rule | Declaration | Learned):
                raise InputTypeError(f"a FactStore takes Facts, Rules and Declarations, not {entry.record!r}")
        batch = Batch.of_entries(entries)
        batch.columns["ordinal"] = range(1, batch.size + 1)
        try:
            batch = clean(batch, Findings(APPENDED))
        except InputError as error:
            raise type(error)(f"record {error.line:,}: {error.cause}") from None
        batch.columns["source"] = [source or APPENDED for source in batch.column("source")]
        with self._lock:
            steps = range(self.last + 1, self.last + 1 + batch.size)
            if steps:
                self.take(steps, batch)
            return steps

    def retract(self, step: int) -> int:
        """Withdraw a record from now on. Returns the retraction's own step."""
        with self._lock:
            if not 1 <= (step := checked_step(step)) <= self.last:
                raise InputError(f"there is no step {step}: the store has {self.last:,}")
            if step in self.corrections.steps or self.corrections.retraction_of(step):
                raise InputError(f"step {step} is a retraction, or was already retracted")
            self.last += 1
            self.corrections.add(self.last, Retraction(((step, step),)))
            return self.last

    def match(self, pattern: Fact, at: int | None = None) -> list[dict[str, Value]]:
        """The bindings for each stored fact that the pattern matches. Nothing is inferred."""
        from pybrain.reason.stored import StoredFacts  # An `IS_A` question does not need it.

        with self._lock:
            return StoredFacts(self._snapshot(at)).match(checked_pattern(pattern))

    # These two make it a `Knowledge`.

    def consult(self, work: Callable[[Snapshot], Answer], at: Any) -> Answer:
        with self._lock:
            if (snapshot := self._snapshot(at)).step > self.last:
                return unsupported("step_out_of_range", f"There is no step {snapshot.step}: the log has {self.last:,}.")
            return work(snapshot)

    def view(self, work: Callable[[Snapshot], T], at: Any) -> T:
        with self._lock:
            if (snapshot := self._snapshot(at)).step > self.last:
                raise InputError(f"there is no step {snapshot.step}: the log has {self.last:,}")
            return work(snapshot)

    def _snapshot(self, at: Any) -> Snapshot:
        if isinstance(at, datetime):
            return Snapshot(self, Moment.at_time(self.last, at))
        return Snapshot(self, Moment(self.last if at is None else checked_step(at)))
