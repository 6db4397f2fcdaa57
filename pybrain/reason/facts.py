"""Facts, rules and declarations in memory, indexed, with the steps at which they were learned."""

from __future__ import annotations

import threading
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from itertools import compress
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from pybrain.core.corrections import Corrections
from pybrain.errors import InputError, InputTypeError
from pybrain.model.answer import Evidence
from pybrain.model.batch import LEARNED_TYPES, Batch
from pybrain.model.findings import Findings
from pybrain.model.names import loose
from pybrain.model.times import to_micros
from pybrain.model.validation import as_entry, checked_pattern, clean
from pybrain.model.values import checked_step
from pybrain.model.wording import describe_record
from pybrain.reason.terms import Term, relation_key, term_of, value_of
from pybrain.records import Declaration, Entry, Fact, Learned, Retraction, Rule, Usage, Value

if TYPE_CHECKING:
    from pybrain.reason.catalogue import Catalogue
    from pybrain.reason.program import Program
    from pybrain.reason.proof import Inference
    from pybrain.reason.sources import FactSource

T = TypeVar("T")

KINDS = ("fact", "rule", "declaration", *LEARNED_TYPES)
_SOURCE = "appended"


class Details(NamedTuple):
    """What few facts have."""

    qualifiers: dict[str, Value] | None
    plausible: bool | None
    time: int | None


class TermIndex:
    """Rows by their term in one column. It is built when first used, and then kept up."""

    __slots__ = ("_column", "_done", "_rows", "_terms")

    def __init__(self, rows: list[int], column: list[Term]) -> None:
        self._rows = rows
        self._column = column
        self._done = 0
        self._terms: dict[Term, int | list[int]] = {}

    def terms(self) -> dict[Term, int | list[int]]:
        """Most terms have one row, which gets no list: a million lists would keep the garbage collector busy."""
        terms = self._terms
        if self._done < len(self._rows):
            column, note = self._column, terms.setdefault
            for row in self._rows[self._done :]:
                if (known := note(column[row], row)) is not row:
                    if isinstance(known, int):
                        terms[column[row]] = [known, row]
                    else:
                        known.append(row)
            self._done = len(self._rows)
        return terms

    def rows(self, term: Term) -> Sequence[int]:
        rows = self.terms().get(term, ())
        return (rows,) if isinstance(rows, int) else rows


class RelationIndex:
    """The rows that state one relation, or those that deny it."""

    __slots__ = ("by_object", "by_subject", "rows")

    def __init__(self, subjects: list[Term], objects: list[Term]) -> None:
        self.rows: list[int] = []
        self.by_subject = TermIndex(self.rows, subjects)
        self.by_object = TermIndex(self.rows, objects)


class Snapshot:
    """A store as it stood at a step, or at a time, and what else was known then.

    `others` are further sources of facts. `background` gives the rules and declarations that go without saying,
    always the same ones, if any bear on some relations. `cite` words the step of an alias.
    """

    def __init__(
        self,
        store: FactStore,
        step: int,
        time: datetime | None = None,
        *,
        others: Sequence[FactSource] = (),
        background: Callable[[Iterable[str]], tuple[Entry, ...]] | None = None,
        cite: Callable[[int], Evidence] | None = None,
    ) -> None:
        self.store = store
        self.step = step
        self.time = None if time is None else to_micros(time)
        self.others = others
        self.background = background
        self.cite = cite
        self.in_force = store.corrections.at(step)
        self.is_taxonomy: bool | None = None
        """Once it is known, whether `IS_A` is nothing but stored facts that nothing can deny."""
        self.links: dict[int, Inference] = {}
        """By row, the `IS_A` facts that proofs have used. Most proofs share those at the top of a taxonomy."""

    @cached_property
    def aliases_of(self) -> dict[str, list[str]]:
        """For each canonical name, all that are read as it."""
        names: dict[str, list[str]] = {}
        for name, canonical in self.in_force.aliases.items():
            names.setdefault(canonical, [canonical]).append(name)
        return names

    @property
    def catalogue(self) -> Catalogue:
        """The tables, concepts and layers that are in force."""
        from pybrain.reason.catalogue import Catalogue

        count = bisect_right(self.store.learned, self.step, key=attrgetter("step"))
        return self.store.kept(Catalogue, (count, self.in_force, self.time), lambda: Catalogue(self))

    def checked(self) -> Snapshot:
        if self.step > self.store.last:
            raise InputError(f"there is no step {self.step}: the log has {self.store.last:,}")
        return self

    def holds(self, entry: Entry) -> bool:
        return self.counts(entry.step, to_micros(entry.time) if entry.time else None)

    def counts(self, step: int, time: int | None = None) -> bool:
        """Whether the record at `step` is in force. One without a time is so at any time."""
        if step > self.step or self.in_force.retracts(step, step):
            return False
        return time is None or self.time is None or time <= self.time


class FactStore:
    """What a `Reasoner` reasons from. Each record takes the next step; an `Entry` gives it a source and a line."""

    def __init__(
        self, records: Iterable[Fact | Rule | Declaration | Entry] = (), *, corrections: Corrections | None = None
    ) -> None:
        self.last = 0
        self.corrections = corrections or Corrections()
        self.general: list[Entry] = []
        """The rules and declarations."""
        self.learned: list[Entry] = []
        """The tables, concepts and layers."""
        self.usage: dict[str, list[Entry]] = {}
        self.governed: set[str] = set()
        """The relations that a rule concludes or a declaration names."""
        self.indexes: dict[tuple[str, bool], RelationIndex] = {}
        self.relation_names: dict[str, str] = {}
        self.has_times = False
        self.has_sentences = False
        self.steps = array("q")
        self.subjects: list[Term] = []
        self.objects: list[Term] = []
        self.relations: list[str] = []
        self.details: dict[int, Details] = {}
        self.programs: dict[object, Program] = {}
        """Compiled rules, which snapshots share."""
        self._kept: dict[object, tuple[object, Any]] = {}
        self._sources: list[str | None] = []
        self._lines: list[int | None] = []
        self._texts: list[str | None] = []
        self._first_rows: dict[Term, int] = {}
        self._named = 0
        self._spellings: dict[str, tuple[str, ...]] = {}
        self._spelled = 0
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
            batch = clean(batch, Findings(_SOURCE))
        except InputError as error:
            raise type(error)(f"record {error.line:,}: {error.cause}") from None
        batch.columns["source"] = [source or _SOURCE for source in batch.column("source")]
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
            self.corrections.add(Entry(step=self.last, record=Retraction(((step, step),))))
            return self.last

    def match(self, pattern: Fact, at: int | None = None) -> list[dict[str, Value]]:
        """The bindings for each stored fact that the pattern matches. Nothing is inferred."""
        from pybrain.reason.stored import StoredFacts

        return self.consult(lambda snapshot: StoredFacts(snapshot).match(checked_pattern(pattern)), at)

    # The rest is for the engine, and for whoever feeds the store from a log.

    def consult(self, work: Callable[[Snapshot], T], at: Any) -> T:
        with self._lock:
            if isinstance(at, datetime):
                return work(Snapshot(self, self.last, at))
            return work(Snapshot(self, self.last if at is None else checked_step(at)))

    def view(self, work: Callable[[Snapshot], T], at: Any) -> T:
        with self._lock:
            return self.consult(lambda snapshot: work(snapshot.checked()), at)

    def kept(self, kind: object, version: object, build: Callable[[], T]) -> T:
        """What was last built of this kind, if it is of this version."""
        if (kept := self._kept.get(kind)) is None or kept[0] != version:
            kept = self._kept[kind] = version, build()
        built: T = kept[1]
        return built

    def take(self, steps: Sequence[int], batch: Batch) -> None:
        """Add those records of a clean batch that are of the `KINDS`."""
        self.last = steps[-1]
        self.has_times = self.has_times or any(
            time is not None and kind in KINDS
            for time, kind in zip(batch.columns.get("time", ()), batch.columns["kind"], strict=False)
        )
        if batch.kinds() != {"fact"}:
            kinds = batch.columns["kind"]
            for row in (row for row, kind in enumerate(kinds) if kind != "fact" and kind in KINDS):
                self._take_other(batch.entry(row, steps[row]))
            rows = list(compress(range(batch.size), map("fact".__eq__, kinds)))
            steps, batch = [steps[row] for row in rows], batch.select(rows)
        if steps:
            self._take_facts(steps, batch)

    def general_by(self, step: int) -> int:
        """How many rules and declarations there were at the step."""
        return bisect_right(self.general, step, key=attrgetter("step"))

    def cite(self, row: int, negated: bool = False) -> Evidence:
        if (text := self._texts[row]) is None:
            subject, relation, target = self.subjects[row], self.relations[row], self.objects[row]
            if negated or row in self.details or type(target) is not str:
                qualifiers = self.details[row].qualifiers if row in self.details else None
                text = describe_record(
                    Fact(subject, relation, value_of(target), negated=negated, qualifiers=qualifiers)
                )
            else:
                text = f"{subject} {relation} {target}"
        return Evidence(self.steps[row], self._sources[row] or "", self._lines[row], text)

    def first_rows(self) -> dict[Term, int]:
        """Every term, with the first row that has it."""
        note = self._first_rows.setdefault
        for row in range(self._named, len(self.steps)):
            note(self.subjects[row], row)
            note(self.objects[row], row)
        self._named = len(self.steps)
        return self._first_rows

    def spellings(self, name: str) -> tuple[str, ...]:
        """The terms, live or not, that are loosely equal to `name`."""
        first_rows, spellings = self.first_rows(), self._spellings
        for row in range(self._spelled, len(self.steps)):
            for term in (self.subjects[row], self.objects[row]):
                if first_rows[term] == row and type(term) is str:
                    known = spellings.get(key := loose(term), ())
                    spellings[key] = known if term in known else (*known, term)
        self._spelled = len(self.steps)
        return spellings.get(loose(name), ())

    def _take_other(self, entry: Entry) -> None:
        match record := entry.record:
            case Rule():
                self.general.append(entry)
                self.governed.add(relation_key(record.conclusion.relation))
            case Declaration():
                self.general.append(entry)
                self.governed.update(map(relation_key, filter(None, (record.relation, record.other))))
            case Usage():
                self.usage.setdefault(record.name, []).append(entry)
            case _:
                self.learned.append(entry)

    def _take_facts(self, steps: Sequence[int], facts: Batch) -> None:
        rows = range(len(self.steps), len(self.steps) + facts.size)
        relations, objects = facts.columns["relation"], facts.columns["object"]
        self.steps.fromlist(list(steps))
        self.subjects += facts.columns["subject"]
        self.relations += relations
        self.objects += objects if set(map(type, objects)) == {str} else map(term_of, objects)
        self._sources += facts.column("source")
        self._lines += facts.column("line")
        self._texts += facts.column("text")
        self.has_sentences = self.has_sentences or any(facts.columns.get("text", ()))
        if not facts.columns.keys().isdisjoint(Details._fields):
            for row, *cells in zip(rows, *map(facts.column, Details._fields), strict=True):
                if cells != [None, None, None]:
                    self.details[row] = Details(*cells)
        if "negated" not in facts.columns and relations.count(relations[0]) == facts.size:
            self._index_of(relations[0], False).rows += rows
        else:
            for row, relation, negated in zip(rows, relations, facts.column("negated"), strict=True):
                self._index_of(relation, bool(negated)).rows.append(row)

    def _index_of(self, relation: str, negated: bool) -> RelationIndex:
        key = relation_key(relation)
        if (stated := self.indexes.get((key, negated))) is None:
            stated = self.indexes[key, negated] = RelationIndex(self.subjects, self.objects)
            self.relation_names.setdefault(key, relation)
        return stated
