"""Records and tables on their way into the log."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, islice
from types import GeneratorType
from typing import Any

from pybrain.errors import InputError, InputTypeError
from pybrain.model.batch import PAGE, Batch
from pybrain.model.columns import Integers
from pybrain.model.findings import Findings, Report, Skipped
from pybrain.model.times import EARLIEST
from pybrain.model.validation import MAX_TOKEN, as_entry
from pybrain.model.wording import counted, listed
from pybrain.records import KINDS, Entry, Event
from pybrain.store.log import APPENDED, EpisodicStore
from pybrain.views import Views
from pybrain.world.validator import EventValidator
from pybrain.write.placing import Placer

BATCH = 4 * PAGE


class Writer:
    """One write to one source: it admits batches, adds them, and gathers the report."""

    def __init__(
        self, views: Views, source: str, findings: Findings, *, pronouns: bool = True, fresh: bool = False
    ) -> None:
        """With `fresh`, a pronoun cannot stand for a subject from before this write."""
        self.findings = findings
        self.views = views
        self._ledger = views.ledger
        self._placer = Placer(views)
        self.source = source
        self._first = views.log.last + 1
        self._validator = EventValidator(
            views.world.view.semantics, findings, None if fresh else self._previous, pronouns=pronouns
        )
        self.admit = self._validator.admit
        views.ledger.index.take_twins()
        self._greatest = EARLIEST
        self._late = 0
        self._renumbered = False

    @property
    def last(self) -> int:
        """The step after which the next batch goes."""
        return self._ledger.log.last

    def add(self, batch: Batch) -> None:
        """Add a batch that `admit` has returned."""
        if not batch.size:
            return
        own_steps = batch.columns.pop("own_step", None)
        if "source" in batch.columns:
            batch.columns["source"] = [name or self.source for name in batch.columns["source"]]
        self._placer.place(batch)
        steps = self._ledger.add(batch, None if "source" in batch.columns else self.source)
        self._validator.count_unknown(batch)
        self._count_late(batch.columns.get("time", ()))
        if own_steps and not self._renumbered:
            self._compare_steps(own_steps, steps, batch.column("line"))
        if "unread" in batch.kinds():
            for kind, line, text in zip(*map(batch.column, ("kind", "line", "text")), strict=True):
                if kind == "unread":
                    self.findings.skipped.append(Skipped(line, "stored, but not understood", text))

    def report(self) -> Report:
        self._validator.finish()
        self._ledger.catch_up()
        index, names = self._ledger.index, self._ledger.context().names
        if twins := [(new, old) for new, old in index.take_twins() if names.canonical(new) != names.canonical(old)]:
            self.findings.note(
                "these names differ only in case, spaces or underscores, and are kept apart unless you alias them: "
                + listed(f"{new} and {old}" for new, old in twins)
            )
        if self._late:
            self.findings.note(
                f"times are out of order in {counted(self._late, 'record')}; steps keep the order of the rows"
            )
        return self.findings.report(self.source, range(self._first, self._ledger.log.last + 1))

    def _previous(self) -> Entry | None:
        step = next(self._ledger.latest(("event", "erased")), None)
        return None if step is None else self._ledger.log.entry(step)

    def _count_late(self, column: Sequence[int | None]) -> None:
        greatest = self._greatest
        if isinstance(column, Integers):
            import numpy as np

            so_far = np.maximum.accumulate(column.values).clip(greatest)
            self._late, self._greatest = self._late + int((column.values < so_far).sum()), int(so_far[-1])
            return
        for time in column:
            if time is not None:
                if time < greatest:
                    self._late += 1
                else:
                    greatest = time
        self._greatest = greatest

    def _compare_steps(self, own_steps: Sequence[Any], steps: range, lines: Sequence[int | None]) -> None:
        for own, step, line in zip(own_steps, steps, lines, strict=True):
            if own is not None and own != step:
                self._renumbered = True
                self.findings.note(
                    f"the rows' own step numbers are not the brain's: line {line} says {own}, and is step {step}"
                )
                return


def unused_source(log: EpisodicStore, prefix: str) -> str:
    """A numbered source: by its first step, unless somebody has taken that name."""
    return next(name for number in count(log.last + 1) if not log.extent(name := f"{prefix}{number}"))


def append(views: Views, record: object, source: str | None) -> Report:
    return _add_records(views, [record], source or APPENDED, numbered=False)


def extend(views: Views, records: Any, source: str | None, options: dict[str, Any]) -> Report:
    source = source or APPENDED
    if not isinstance(records, list | tuple | GeneratorType | range):
        from pybrain.readers import ReadOptions
        from pybrain.readers.frames import is_stream, is_table

        if is_table(records) or is_stream(records):
            from pybrain.readers.inputs import read_table

            reading = ReadOptions.of(**options)
            writer = Writer(views, source, Findings("the table", skip_bad=reading.skip_bad), pronouns=not reading.set)
            for batch in read_table(records, reading, writer.findings):
                writer.add(writer.admit(batch))
            return writer.report()
    if options:
        raise InputTypeError(f"the option {next(iter(options))!r} applies to tables, not to {type(records).__name__}")
    if _is_integer_array(records):
        return Report(source, views.ledger.add(_integer_tokens(records), source))
    return _add_records(views, records, source, numbered=True)


def record(views: Views, records: Any, source: str | None) -> Report:
    return _add_records(views, records, source or unused_source(views.log, "record-"), numbered=True)


def in_pages(batches: Iterable[Batch], last: int) -> Iterator[Batch]:
    """The same records, to follow step `last`, cut so that no page of the log has to be written twice."""
    held: list[Batch] = []
    room = PAGE - last % PAGE
    for batch in batches:
        if batch.size < room:
            held.append(batch)
            room -= batch.size
            continue
        whole = batch.size - (batch.size - room) % PAGE
        yield Batch.join([*held, batch.slice(0, room)])
        yield batch.slice(room, whole)
        held, room = [batch.slice(whole, batch.size)], PAGE - (batch.size - whole)
    if held:
        yield Batch.join(held)


def in_batches(entries: Iterable[Entry], place: str) -> Iterator[Batch]:
    """The entries in batches. An error gets the `place` that the text is from, which the grammar does not know."""
    remaining = iter(entries)
    try:
        while some := list(islice(remaining, BATCH)):
            yield Batch.of_entries(some)
    except InputError as error:
        raise type(error)(error.cause, error.source or place, error.line) from None


def _add_records(views: Views, records: Any, source: str, *, numbered: bool) -> Report:
    if isinstance(records, str | bytes | Mapping | set | frozenset) or not isinstance(records, Iterable):
        raise InputTypeError(f"expected records in order, or for extend a table, not {type(records).__name__}")
    writer = Writer(views, source, Findings(source))
    remaining, done = iter(records), 0
    while some := list(islice(remaining, BATCH)):
        batch = _batch_of(some)
        batch.columns["ordinal"] = range(done + 1, done + len(some) + 1)
        try:
            batch = writer.admit(batch)
        except InputError as error:
            raise type(error)(f"record {error.line:,}: " * numbered + error.cause) from None
        del batch.columns["ordinal"]
        for kind in sorted(batch.kinds()):
            if method := KINDS[kind].made_by:
                raise InputError(f"{kind} records are not appended, but made by Brain.{method}")
        writer.add(batch)
        done += len(some)
    return writer.report()


def _batch_of(records: list[Any]) -> Batch:
    types = set(map(type, records))
    if types <= {int, str}:
        return Batch.of("token", len(records), token=records)
    if types == {Event}:
        return Batch.of_events(records)
    return Batch.of_entries(map(as_entry, records))


def _is_integer_array(records: Any) -> bool:
    """It does not import NumPy. A masked array has gaps, and is left to be checked cell by cell."""
    numpy = sys.modules.get("numpy")
    return numpy is not None and type(records) in (numpy.ndarray, numpy.memmap) and records.dtype.kind in "iu"


def _integer_tokens(tokens: Any) -> Batch:
    from pybrain.model.arrays import token_batch

    if tokens.ndim != 1:
        raise InputError(f"an array of tokens must have one dimension, not {tokens.ndim}")
    high = int(tokens.max(initial=0))
    if high > MAX_TOKEN or tokens.min(initial=0) < 0:
        bad = int(((tokens < 0) | (tokens > MAX_TOKEN)).argmax())
        raise InputError(f"record {bad + 1:,}: an integer token must be from 0 to {MAX_TOKEN}, not {tokens[bad]}")
    code = "B" if high < 1 << 8 else "H" if high < 1 << 16 else "I"
    return token_batch(array(code, tokens.astype(code).tobytes()))
