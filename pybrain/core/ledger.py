"""A log together with what is derived from it, kept in step through commits, failures and other processes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from itertools import takewhile
from typing import Any, ParamSpec, TypeVar

from msgspec.structs import replace

from pybrain.core.corrections import KINDS, Corrections, to_ranges
from pybrain.errors import DomainError, InputError, StoreError
from pybrain.model.batch import Batch, page_of, steps_of
from pybrain.model.findings import Erasure
from pybrain.model.wording import listed
from pybrain.records import Alias, Entry, Erased, Fact, Retraction, Rule
from pybrain.search.view import Search
from pybrain.store import erasure
from pybrain.store.link_cache import LinkCache
from pybrain.store.log import EpisodicStore
from pybrain.store.world_cache import WorldCache
from pybrain.world.domain import Domain
from pybrain.world.view import Chronicle
from pybrain.world.world import World

P = ParamSpec("P")
T = TypeVar("T")

_TRANSCRIBED = ("line", "linking")
_CACHES_VERSION = 1
"""Raise it when the layout of the text index or of the table of links changes."""


class Ledger:
    """`read` and `write` run work in a transaction. Every other method but `forget` is for such work."""

    def __init__(self, path: str | os.PathLike[str] | None, domain: Domain | None, *, read_only: bool) -> None:
        self.log = EpisodicStore(path, read_only=read_only)
        self.domain = domain
        self.corrections = Corrections()
        self._database = database = self.log.database
        self.cache = WorldCache(database)
        self.search = Search(self.log)
        self.link_cache = LinkCache(database)
        self._seen = 0, 0
        self.read = database.read
        try:
            self.chronicle = Chronicle(self.log, self.cache, self.corrections, domain)
            self.world = World(self.chronicle)
            database.on_change.append(self._refresh)
            if not database.read(self._is_ready):
                if database.read_only:
                    raise StoreError(f"{database.name}: its derived data must be made anew; open it once for writing")
                database.write(self._prepare)
            if not database.read_only:
                erasure.finish(database)
        except BaseException:
            database.close()
            raise

    def write(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        def derived_too() -> T:
            result = work(*args, **kwargs)
            self.chronicle.catch_up()
            self._seen = self.log.erasures, self.log.last
            return result

        return self._database.write(derived_too)

    def read_updated(self, is_current: Callable[[], bool], update: Callable[[], object], work: Callable[[], T]) -> T:
        """`read`, for work on a cache that writes leave behind. In a read-only brain the work has to make do."""
        if self._database.read_only or self.read(is_current):
            return self.read(work)
        return self.write(lambda: (update(), work())[1])

    def add(self, batch: Batch, source: str | None) -> range:
        """Append an admitted batch, if the steps that it refers to allow that."""
        first, kinds = self.log.last + 1, batch.kinds()
        if "parent" in batch.columns or not kinds.isdisjoint(KINDS):
            for row, (kind, parent) in enumerate(zip(batch.columns["kind"], batch.column("parent"), strict=True)):
                if kind in KINDS or parent:
                    self._check_references(entry := batch.entry(row, first + row))
                    if kind in KINDS:
                        self._correct(entry)
        steps = self.log.add(batch, source)
        self.search.take(batch, steps)
        if not kinds.isdisjoint(_TRANSCRIBED):
            self._outdate_links(batch, source)
        return steps

    def retract(self, step: int, source: str) -> int:
        record = self.log.entry(step).record
        if isinstance(record, Retraction):
            raise InputError(f"step {step} is a retraction, which cannot be retracted; append the record again")
        if isinstance(record, Erased):
            raise InputError(f"step {step} has been erased")
        if earlier := self.corrections.retraction_of(step):
            raise InputError(f"step {step} was already retracted, at step {earlier}")
        return self.withdraw(self._readings(step) if isinstance(record, Fact | Rule) else [step], source)

    def _readings(self, step: int) -> list[int]:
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

    def withdraw(self, steps: list[int], source: str, *, restart: bool = False) -> int:
        """Retract ascending steps, and everything that was derived from them."""
        if pages := self.log.pages_with(("parent",), steps[0]):
            doomed = set(steps)
            for number in pages:
                for step, parent in zip(
                    steps_of(number), self.log.scan(number, ("parent",)).column("parent"), strict=False
                ):
                    if parent in doomed:
                        doomed.add(step)
            steps = sorted(doomed)
        return self.add(Batch.of_entries([Entry(record=Retraction(to_ranges(steps), restart))]), source).start

    def restart_of(self, source: str, known: int) -> int:
        """The step, up to `known`, at which the source's file was last replaced, or 0."""
        restarts = (
            step
            for step, record in zip(self.corrections.steps, self.corrections.records, strict=True)
            if isinstance(record, Retraction) and record.restart and step <= known
        )
        return max((step for step in restarts if self.log.source_of(step) == source), default=0)

    def latest(self, kinds: tuple[str, ...], first: int = 1) -> Iterator[int]:
        """The steps from `first` on that are of these kinds and not retracted, the latest first."""
        in_force = self.corrections.at(self.log.last)
        for number in reversed(self.log.pages_with(kinds, first)):
            page, steps = self.log.page(number), steps_of(number)
            for step, kind in zip(reversed(steps[: page.size]), reversed(page.columns["kind"]), strict=True):
                if kind in kinds and step >= first and not in_force.retracts(step, step):
                    yield step

    def require(self, versions: Mapping[str, str], place: str) -> None:
        if missing := self.chronicle.semantics.lacks(versions):
            raise DomainError(
                f"{place}: it was written with the {listed(missing)}. Open it with the same domain"
                " (--actions MODULE), or with one that retires what is gone for good"
            )

    def stats(self) -> dict[str, Any]:
        last = self.log.last
        log = {"steps": last, "sources": len(self.log.sources()), "corrections": len(self.corrections.steps)}
        return {"log": {**log, "bytes": self._database.size()}, "replay": self.chronicle.stats()}

    def forget(self, source: str) -> Erasure:
        records = self._database.write(self._erase, source)
        return Erasure(source, records, erasure.finish(self._database))

    def _erase(self, source: str) -> int:
        if not self.log.extent(source):
            raise InputError(f"there is no source {source!r}; the sources are: {listed(self.log.sources()) or 'none'}")
        self.chronicle.catch_up()
        records = erasure.erase(self.log, source)
        self._refresh(failed=True)
        self.chronicle.rebuild()
        self._rebuild_caches()
        return records

    def _rebuild_caches(self) -> None:
        self.search.rebuild()
        self.link_cache.create()
        for number in self.log.pages_with(_TRANSCRIBED):
            self._outdate_links(self.log.scan(number, ("kind", "source")), None)
        self._database.set("caches", _CACHES_VERSION)

    def _outdate_links(self, batch: Batch, source: str | None) -> None:
        cells = zip(batch.columns["kind"], batch.column("source"), strict=True)
        for name in {source or name for kind, name in cells if kind in _TRANSCRIBED}:
            self.link_cache.outdate(name)

    def _check_references(self, entry: Entry) -> None:
        record, step = entry.record, entry.step
        if (parent := entry.parent) is not None:
            erased = parent <= self.log.last and isinstance(self.log.entry(parent).record, Erased)
            if parent >= step or erased or self.corrections.at(step).retracts(parent, parent):
                raise InputError(f"step {step} cannot be derived from step {parent}: it is not an earlier, live step")
        if isinstance(record, Retraction) and not all(first <= last < step for first, last in record.ranges):
            raise InputError(f"step {step} can only retract earlier steps")
        if isinstance(record, Alias):
            in_force = self.corrections.at(step)
            if record.name in (chain := in_force.chain(record.canonical)):
                circle = " -> ".join([record.name, *chain[: chain.index(record.name) + 1]])
                raise InputError(f"aliases cannot run in a circle: {circle}")
            if record.name in in_force.links:
                canonical, earlier = in_force.links[record.name]
                raise InputError(f"{record.name} is already an alias of {canonical}; retract step {earlier} first")

    def _correct(self, entry: Entry) -> None:
        self.corrections.add(entry)
        if isinstance(entry.record, Retraction) and (ranges := entry.record.ranges):
            self.link_cache.outdate_steps(min(ranges)[0], max(last for _, last in ranges))

    def _refresh(self, failed: bool) -> None:
        erasures, last = self._seen
        if failed or erasures != self.log.erasures:
            self.corrections.clear()
            last = 0
        if page_of(last + 1) <= page_of(self.log.last):
            for entry in self.log.entries_of(KINDS, last + 1):
                self.corrections.add(entry)
        self._seen = self.log.erasures, self.log.last
        self.chronicle.load()

    def _is_ready(self) -> bool:
        self.require(self._database.setting("domain") or {}, self._database.name)
        return self.chronicle.is_current() and self._database.setting("caches") == _CACHES_VERSION

    def _prepare(self) -> None:
        if not self._is_ready():
            self._database.set("domain", self.chronicle.semantics.versions)
            self.chronicle.rebuild()
            self._rebuild_caches()
