"""A log and its views, kept in step through commits, failures and other processes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import takewhile
from typing import ParamSpec, TypeVar

from msgspec.structs import replace

from pybrain.core.context import Context
from pybrain.core.corrections import CORRECTING, Corrections, to_ranges
from pybrain.core.index import NameIndex
from pybrain.core.moment import Moment
from pybrain.core.names import Names, NameSource
from pybrain.core.view import STALE, View
from pybrain.errors import DomainError, InputError
from pybrain.model.batch import PAGE, Batch, steps_of
from pybrain.model.columns import Coded
from pybrain.records import Alias, Entry, Erased, Fact, Retraction, Rule
from pybrain.store import erasure
from pybrain.store.log import EpisodicStore

P = ParamSpec("P")
T = TypeVar("T")
V = TypeVar("V", bound=View)


class Ledger:
    """`attach` every stored view, and then `open`.

    `read`, `write`, `read_updated` and `forget` run transactions. Every other method is for work in one.
    """

    def __init__(self, log: EpisodicStore, other_names: Callable[[Context], Iterable[NameSource]]) -> None:
        self.log = log
        self.read = log.database.read
        self.views: list[View] = []
        self.corrections = self.attach(Corrections())
        self.index = self.attach(NameIndex(log))
        self._database = log.database
        self._other_names = other_names
        self._erasures = 0
        self._written: int | None = None

    def attach(self, view: V) -> V:
        """Views take each page in the order of their attaching."""
        self.views.append(view)
        return view

    def open(self) -> None:
        database = self._database
        database.watch(self._refresh)
        if database.read(self._stale):
            database.prepare(self._rebuild_stale)
        if not database.read_only:
            erasure.finish(database)

    def write(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        last: int | None = None

        def with_views() -> T:
            nonlocal last
            self.require_current()
            last, self._written = self.log.last, None
            result = work(*args, **kwargs)
            self.catch_up()
            return result

        with self._database.lock:
            try:
                return self._database.write(with_views)
            except BaseException:
                for view in self.views:
                    if last is not None and view.step > last:
                        view.step = STALE
                raise

    def read_updated(self, is_current: Callable[[], bool], update: Callable[[], object], work: Callable[[], T]) -> T:
        """`read`, after an `update` of stored data that writes do not keep current. A read-only brain skips that."""

        def updated() -> T:
            update()
            with self._database.only_reading():
                return work()

        with self._database.lock:
            if self._database.read_only or self._database.is_reading:
                return self.read(work)
            if found := self.read(lambda: [work()] if is_current() else []):
                return found[0]
            return self.write(updated)

    def current(self, view: V) -> V:
        if view.step != self.log.last:
            self.catch_up(view)
        return view

    def catch_up(self, *views: View, until: int | None = None, given: tuple[range, Batch] | None = None) -> None:
        """Bring these views, or else the eager ones, to a step or to the end.

        If all the records that they lack are `given`, the log is not read.
        """
        log, last = self.log, self.log.last if until is None else until
        behind = [view for view in views or (view for view in self.views if view.is_eager) if view.step < last]
        if not behind:
            return
        done = {}
        for view in behind:
            step, view.step = view.step, STALE  # If this is interrupted, the next call starts again.
            if step == STALE:
                view.reset()
            done[view] = max(step, 0)
        wanted = [view.columns for view in behind]
        columns = None if None in wanted else frozenset[str]().union(*filter(None, wanted))
        kinds = {kind for view in behind for kind in view.kinds}
        first = min(done.values())
        as_arrays = last - first >= PAGE and all(view.takes_arrays for view in behind)  # The last page is in memory.
        joined = all(view.joins_tokens for view in behind)
        read = log.joined_batches if joined else partial(log.batches, as_arrays=as_arrays)
        for steps, batch in [given] if given else read(kinds, first, last, columns):
            for view, after in done.items():
                start = max(after + 1 - steps.start, 0)
                if start < batch.size and log.pages_with(view.kinds, steps[0], steps[-1]):
                    view.take(steps[start:], batch.slice(start, batch.size))
        for view in behind:
            view.finish()
            view.step = last
        if stored := {view.name: (view.version, last) for view in behind if view.version is not None}:
            self._database.set("views", {**(self._database.setting("views") or {}), **stored})

    def require_current(self) -> None:
        if self._stale():
            raise DomainError("the brain has since been opened with other actions or rules; open it again")

    def context(self, moment: Moment | None = None) -> Context:
        """By default, of all that is known."""
        return Context(self.log, self.corrections, self.index, moment or Moment(self.log.last), self._other_names)

    @property
    def written(self) -> int:
        """The time of the write that is under way."""
        if self._written is None:
            self._written = self.log.now()
        return self._written

    def add(self, batch: Batch, source: str | None, *, is_copy: bool = False) -> range:
        """Append a valid batch, if the steps that it refers to allow that. A copy keeps its own write times."""
        if is_columnar := batch.size > PAGE and isinstance(batch.columns["kind"], Coded) and batch.kinds() != {"token"}:
            self.catch_up()
        steps = self.log.add(batch, source, None if is_copy else self.written)
        if is_columnar:  # This spares the views the decoding of every page.
            self.catch_up(given=(steps, Batch(batch.size, {"written": [self.written] * batch.size, **batch.columns})))
        if "parent" in batch.columns or not batch.kinds().isdisjoint(CORRECTING):
            self.catch_up(self.corrections)
            for row, (kind, parent) in enumerate(zip(batch.columns["kind"], batch.column("parent"), strict=True)):
                if kind in CORRECTING or parent:
                    self._check_references(batch.entry(row, steps[row]))
        return steps

    def retract(self, step: int, source: str) -> int:
        record = self.log.entry(step).record
        if isinstance(record, Retraction):
            raise InputError(f"step {step} is a retraction, which cannot be retracted; append the record again")
        if isinstance(record, Erased):
            raise InputError(f"step {step} has been erased")
        if earlier := self.corrections.retraction_of(step):
            raise InputError(f"step {step} was already retracted, at step {earlier}")
        return self.withdraw(self._steps_of_clause(step) if isinstance(record, Fact | Rule) else [step], source)

    def withdraw(self, steps: list[int], source: str, *, restart: bool = False) -> int:
        """Retract ascending steps, and everything that was derived from them."""
        doomed = set(steps)
        for later, batch in self.log.batches(("parent",), steps[0], columns=("parent",)):
            for step, parent in zip(later, batch.column("parent"), strict=True):
                if parent in doomed:
                    doomed.add(step)
        return self.add(Batch.of_entries([Entry(record=Retraction(to_ranges(sorted(doomed)), restart))]), source).start

    def was_replaced(self, step: int, source: str | None) -> bool:
        """Whether a record was retracted by reading or linking its `source` anew, and not by the user."""
        retraction = self.corrections.retraction_of(step)
        return retraction is not None and self.log.cell(retraction, "source") == source

    def restart_of(self, source: str, known: int) -> int:
        """The step, up to `known`, at which the source's file was last replaced, or 0."""
        restarts = (
            step
            for step, record in zip(self.corrections.steps, self.corrections.records, strict=True)
            if isinstance(record, Retraction) and record.restart and step <= known
        )
        return max((step for step in restarts if self.log.cell(step, "source") == source), default=0)

    def latest(self, kinds: tuple[str, ...], first: int = 1) -> Iterator[int]:
        """The steps from `first` on that are of these kinds and not retracted, the latest first."""
        for number in reversed(self.log.pages_with(kinds, first)):
            page, steps = self.log.page(number), steps_of(number)
            for step, kind in zip(reversed(steps[: page.size]), reversed(page.columns["kind"]), strict=True):
                if kind in kinds and step >= first and not self.corrections.retraction_of(step):
                    yield step

    def forget(self, chosen: Callable[[], Iterable[int]]) -> tuple[int, bool]:
        """Erase steps and what was derived from them. Returns how many went, and whether their bytes did too."""
        return self.write(self._erase, chosen), erasure.finish(self._database)

    def _erase(self, chosen: Callable[[], Iterable[int]]) -> int:
        if not (eraser := erasure.Eraser(self.log, chosen())).erased:
            return 0
        eraser.erase()
        self._erasures = self.log.erasures
        for view in self.views:
            view.step = STALE
        self.catch_up(self.corrections)
        self._rebuild_stale()
        return len(eraser.erased)

    def _stale(self) -> list[View]:
        return [view for view in self.views if view.step == STALE and view.version is not None]

    def _rebuild_stale(self) -> None:
        """Reset the stored views that are stale. Those that are not eager stay empty until they are asked."""
        stored = dict(self._database.setting("views") or {})
        for view in self._stale():
            view.reset()
            view.step, stored[view.name] = 0, (view.version, 0)
        self._database.set("views", stored)
        self.catch_up()

    def _steps_of_clause(self, step: int) -> list[int]:
        """A clause may be stored with a rule for each further way in which it can hold. They go together."""
        entry = self.log.entry(step)

        def is_twin(other: int) -> bool:
            twin = self.log.entry(other)
            return (
                Rule in (type(twin.record), type(entry.record))
                and replace(twin, step=step, record=entry.record) == entry
            )

        if entry.span is None:
            return [step]
        before, after = (
            takewhile(is_twin, range(step - 1, 0, -1)),
            takewhile(is_twin, range(step + 1, self.log.last + 1)),
        )
        return sorted([*before, step, *after])

    def _check_references(self, entry: Entry) -> None:
        record, step, parent = entry.record, entry.step, entry.parent
        if parent is not None and (
            parent >= step
            or self.log.cell(parent, "kind") == "erased"
            or self.corrections.is_retracted(parent, step - 1)
        ):
            raise InputError(f"step {step} cannot be derived from step {parent}: it is not an earlier, live step")
        if isinstance(record, Retraction) and not all(first <= last < step for first, last in record.ranges):
            raise InputError(f"step {step} can only retract earlier steps")
        if isinstance(record, Alias):
            names = Names(self.corrections, step - 1)
            if record.name in (chain := names.chain(record.canonical)):
                circle = " -> ".join([record.name, *chain[: chain.index(record.name) + 1]])
                raise InputError(f"aliases cannot run in a circle: {circle}")
            if link := names.link(record.name):
                raise InputError(f"{record.name} is already an alias of {link[0]}; retract step {link[1]} first")

    def _refresh(self, failed: bool) -> None:
        """After another connection's commit, a failed write or an interruption."""
        stored = self._database.setting("views") or {}
        for view in self.views:
            if view.version is not None:
                version, step = stored.get(view.name, (None, STALE))
                view.step = step if version == view.version else STALE
                view.reload(failed=failed)
            elif self._erasures != self.log.erasures:
                view.step = STALE
        self._erasures = self.log.erasures
        self.catch_up(self.corrections)
