"""Facts, rules and declarations in memory, indexed, with the steps at which they were learned."""

from __future__ import annotations

import threading
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import compress
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from pybrain.answer import Evidence
from pybrain.batch import Batch
from pybrain.corrections import Corrections
from pybrain.errors import InputError, InputTypeError
from pybrain.findings import Findings
from pybrain.intake import as_entry, checked_pattern, checked_step, clean, is_variable
from pybrain.names import loose
from pybrain.reason.patterns import match_pattern
from pybrain.reason.snapshot import Snapshot
from pybrain.reason.terms import Term, case_of, left_open, relation_key, term_of, value_of
from pybrain.records import Declaration, Entry, Fact, Retraction, Rule, Value
from pybrain.wording import describe_record

T = TypeVar("T")

KINDS = ("fact", "rule", "declaration")
_SOURCE = "appended"


class Details(NamedTuple):
    """What few facts have."""

    qualifiers: dict[str, Value] | None
    plausible: bool | None
    time: int | None


class Index:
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


class Shelf:
    """The rows that state one relation, or those that deny it."""

    __slots__ = ("by_object", "by_subject", "rows")

    def __init__(self, subjects: list[Term], objects: list[Term]) -> None:
        self.rows: list[int] = []
        self.by_subject = Index(self.rows, subjects)
        self.by_object = Index(self.rows, objects)


class FactStore:
    """What a `Reasoner` reasons from. Each record takes the next step; an `Entry` gives it a source and a line."""

    def __init__(
        self, records: Iterable[Fact | Rule | Declaration | Entry] = (), *, corrections: Corrections | None = None
    ) -> None:
        self.last = 0
        self.corrections = corrections or Corrections()
        self.general: list[Entry] = []
        """The rules and declarations."""
        self.shelves: dict[tuple[str, bool], Shelf] = {}
        self.relation_names: dict[str, str] = {}
        self.has_times = False
        self.steps: list[int] = []
        self.subjects: list[Term] = []
        self.objects: list[Term] = []
        self.relations: list[str] = []
        self.details: dict[int, Details] = {}
        self.programs: dict[object, Any] = {}
        """Compiled rules, which snapshots share."""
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

    def extend(self, records: Iterable[Fact | Rule | Declaration | Entry]) -> range:
        """Add all the records, or none if one is refused, and return their steps."""
        entries = list(map(as_entry, records))
        for entry in entries:
            if not isinstance(entry.record, Fact | Rule | Declaration):
                raise InputTypeError(f"a FactStore takes Facts, Rules and Declarations, not {entry.record!r}")
        batch = Batch.of_entries(entries)
        batch.columns["source"] = [entry.source or _SOURCE for entry in entries]
        batch.columns["ordinal"] = range(1, batch.size + 1)
        try:
            batch = clean(batch, Findings(_SOURCE))
        except InputError as error:
            raise type(error)(f"record {error.line:,}: {error.cause}") from None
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
        pattern = checked_pattern(pattern)
        roles = {"subject": pattern.subject, "object": term_of(pattern.object)}
        variables = {role: term for role, term in roles.items() if is_variable(term)}
        subject, target = (None if role in variables else term for role, term in roles.items())
        context = case_of(pattern.qualifiers)

        def matches(snapshot: Snapshot) -> list[dict[str, Value]]:
            return [
                {variable: value_of(term) for variable, term in bindings.items()}
                for found in snapshot.find(relation_key(pattern.relation), pattern.negated, subject, target)
                if left_open(found.case, context) is not None
                and (bindings := match_pattern(variables, {"subject": found.subject, "object": found.object}))
                is not None
            ]

        return self.consult(matches, at)

    # The rest is for the engine, and for whoever feeds the store from a log.

    def consult(self, work: Callable[[Snapshot], T], at: Any) -> T:
        with self._lock:
            if isinstance(at, datetime):
                return work(Snapshot(self, self.last, at))
            return work(Snapshot(self, self.last if at is None else checked_step(at)))

    def take(self, steps: Sequence[int], batch: Batch) -> None:
        """Add the facts, rules and declarations of a clean batch."""
        self.last = steps[-1]
        self.has_times = self.has_times or any(
            time is not None and kind in KINDS
            for time, kind in zip(batch.columns.get("time", ()), batch.columns["kind"], strict=False)
        )
        if batch.kinds() != {"fact"}:
            kinds = batch.columns["kind"]
            self.general += (batch.entry(row, steps[row]) for row, kind in enumerate(kinds) if kind in KINDS[1:])
            rows = list(compress(range(batch.size), map("fact".__eq__, kinds)))
            steps, batch = [steps[row] for row in rows], batch.select(rows)
        if steps:
            self._take_facts(steps, batch)

    def general_by(self, step: int) -> int:
        """How many rules and declarations there were at the step."""
        return bisect_right(self.general, step, key=attrgetter("step"))

    def cite(self, row: int, negated: bool) -> Evidence:
        if (text := self._texts[row]) is None:
            qualifiers = self.details[row].qualifiers if row in self.details else None
            claim = self.subjects[row], self.relations[row], value_of(self.objects[row])
            if negated or qualifiers:
                text = describe_record(Fact(*claim, negated=negated, qualifiers=qualifiers))
            else:
                text = f"{claim[0]} {claim[1]} {claim[2]}"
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

    def _take_facts(self, steps: Sequence[int], facts: Batch) -> None:
        rows = range(len(self.steps), len(self.steps) + facts.size)
        relations, objects = facts.columns["relation"], facts.columns["object"]
        self.steps += steps
        self.subjects += facts.columns["subject"]
        self.relations += relations
        self.objects += objects if set(map(type, objects)) == {str} else map(term_of, objects)
        self._sources += facts.column("source")
        self._lines += facts.column("line")
        self._texts += facts.column("text")
        if not facts.columns.keys().isdisjoint(Details._fields):
            for row, *cells in zip(rows, *map(facts.column, Details._fields), strict=True):
                if cells != [None, None, None]:
                    self.details[row] = Details(*cells)
        if "negated" not in facts.columns and relations.count(relations[0]) == facts.size:
            self._shelf(relations[0], False).rows += rows
        else:
            for row, relation, negated in zip(rows, relations, facts.column("negated"), strict=True):
                self._shelf(relation, bool(negated)).rows.append(row)

    def _shelf(self, relation: str, negated: bool) -> Shelf:
        key = relation_key(relation)
        if (shelf := self.shelves.get((key, negated))) is None:
            shelf = self.shelves[key, negated] = Shelf(self.subjects, self.objects)
            self.relation_names.setdefault(key, relation)
        return shelf
