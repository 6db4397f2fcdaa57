"""Facts, rules and declarations in memory, indexed, and which of them count at a moment."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from pybrain.core.corrections import Corrections
from pybrain.core.moment import Moment
from pybrain.core.names import Names
from pybrain.model.answer import Evidence
from pybrain.model.batch import Batch
from pybrain.model.names import loose
from pybrain.model.times import TICK_OFFSET, from_micros, to_micros
from pybrain.model.wording import describe_record
from pybrain.reason.catalogue import Catalogue
from pybrain.reason.layers import TheoryLayer, TheoryStack
from pybrain.reason.sources import FactSource
from pybrain.reason.terms import Term, relation_key, term_of, value_of
from pybrain.records import LEARNED, Declaration, Entry, Fact, Rule, Usage, Value

T = TypeVar("T")

KINDS = ("fact", "rule", "declaration", *LEARNED)


class FactDetails(NamedTuple):
    """The fields that few facts have."""

    qualifiers: dict[str, Value] | None
    plausible: bool | None
    time: int | None
    timing: str | None
    offset: int | None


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
    """A store as of a moment, and what else was known then.

    `written` has the steps that had been written by the moment's time. If it is given, facts whose time does not show
    that they held are left out; the `lenient` snapshot has those too. `others` are further sources of facts.
    `background` gives the built-in rules and declarations, always the same ones, if any bear on some relations.
    `cite` gives the evidence for an alias's step.
    """

    def __init__(
        self,
        store: FactIndex,
        moment: Moment,
        *,
        written: range | None = None,
        others: Sequence[FactSource] = (),
        background: Callable[[Iterable[str]], tuple[Entry, ...]] | None = None,
        cite: Callable[[int], Evidence] | None = None,
    ) -> None:
        self.store = store
        self.moment = moment
        self.step = moment.known
        self.written = written
        self.others = others
        self.background = background
        self.cite = cite
        self.names = Names(store.corrections, moment.known)

    @cached_property
    def lenient(self) -> Snapshot:
        """Itself, if it leaves nothing out."""
        if self.written is None or not (self.moment.time is not None or (self.moment.is_now and self.store.has_times)):
            return self
        return Snapshot(self.store, self.moment, others=self.others, background=self.background, cite=self.cite)

    @property
    def catalogue(self) -> Catalogue:
        """The tables, concepts and layers that are in force."""
        learned = self.store.learned
        return self.store.cached(
            Catalogue, self.version_of(learned), lambda: Catalogue(filter(self.holds, learned), self.names)
        )

    def version_of(self, entries: list[Entry]) -> object:
        """Equal for two snapshots in which the same of these entries hold, with the same names."""
        count = bisect_right(entries, self.step, key=attrgetter("step"))
        dated = (
            (entry for entry in entries[:count] if entry.time) if self.moment.before and self.store.has_times else ()
        )
        return count, self.store.corrections.count(self.step), tuple(one.step for one in dated if not self.holds(one))

    def stack(self, layers: Iterable[TheoryLayer | str]) -> TheoryStack:
        """A name stands for the layer that was stored under it at this moment."""
        stack = TheoryStack([self.catalogue.layer(one) if isinstance(one, str) else one for one in layers])
        for layer in stack:
            if layer.bounds or layer.radii or layer.masks:
                self.catalogue.check(layer)
        return stack

    def cite_aliases(self, *names: object) -> tuple[Evidence, ...]:
        """The aliases by which these names are read as others."""
        return tuple(map(self.cite, self.names.steps(*names))) if self.cite else ()

    def holds(self, entry: Entry) -> bool:
        """Whether a record that is not a fact is in force. One without a time is in force at any time."""
        return self.counts(entry.step) and (
            not entry.time or self._is_past(to_micros(entry.time), entry.step, entry.timing)
        )

    def has_fact(self, row: int) -> bool:
        step, details = self.store.steps[row], self.store.details.get(row)
        if not self.counts(step):
            return False
        if details and details.time is not None:
            return self._is_past(details.time, step, details.timing)
        if self.written is None or self.moment.time is None:
            return True
        return step in self.written and not (details and details.timing)

    def counts(self, step: int) -> bool:
        """Whether the record is known, and not retracted."""
        return step <= self.step and not self.store.corrections.is_retracted(step, self.step)

    def _is_past(self, time: int, step: int, timing: str | None) -> bool:
        return self.moment.includes((time + TICK_OFFSET, step), is_local=timing == "local" and self.written is None)


class FactIndex:
    """The records that the reasoner reads, retracted or not. Facts are rows in columns."""

    def __init__(self, corrections: Corrections) -> None:
        self.last = 0
        self.corrections = corrections
        self.rules: list[Entry] = []
        """The rules and declarations."""
        self.learned: list[Entry] = []
        """The tables, concepts and layers."""
        self.usage: dict[str, list[Entry]] = {}
        self.ruled_relations: set[str] = set()
        """The relations that a rule concludes or a declaration names."""
        self.indexes: dict[tuple[str, bool], RelationIndex] = {}
        self.relation_names: dict[str, str] = {}
        self.has_times = False
        self.has_sentences = False
        self.steps = array("q")
        self.subjects: list[Term] = []
        self.objects: list[Term] = []
        self.relations: list[str] = []
        self.details: dict[int, FactDetails] = {}
        self._cache: dict[object, tuple[object, Any]] = {}
        self._sources: list[str | None] = []
        self._lines: list[int | None] = []
        self.texts: list[str | None] = []
        self._first_rows: dict[Term, int] = {}
        self._named = 0
        self._spellings: dict[str, tuple[str, ...]] = {}
        self._spelled = 0

    def cached(self, kind: object, version: object, build: Callable[[], T]) -> T:
        """A cache with one entry for each kind, which is built again when its version changes."""
        if (entry := self._cache.get(kind)) is None or entry[0] != version:
            entry = self._cache[kind] = version, build()
        built: T = entry[1]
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

    def cite(self, row: int, negated: bool = False) -> Evidence:
        if (text := self.texts[row]) is None:
            subject, relation, target = self.subjects[row], self.relations[row], self.objects[row]
            if negated or row in self.details or type(target) is not str:
                qualifiers = self.details[row].qualifiers if row in self.details else None
                text = describe_record(
                    Fact(subject, relation, value_of(target), negated=negated, qualifiers=qualifiers)
                )
            else:
                text = f"{subject} {relation} {target}"
        details = self.details.get(row)
        time = None if details is None or details.time is None else from_micros(details.time, details.offset)
        return Evidence(self.steps[row], self._sources[row] or "", self._lines[row], text, None, time)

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
                self.rules.append(entry)
                self.ruled_relations.add(relation_key(record.conclusion.relation))
                self.has_sentences = self.has_sentences or bool(entry.text)
            case Declaration():
                self.rules.append(entry)
                self.ruled_relations.update(map(relation_key, filter(None, (record.relation, record.other))))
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
        self.texts += facts.column("text")
        self.has_sentences = self.has_sentences or any(facts.columns.get("text", ()))
        if not facts.columns.keys().isdisjoint(FactDetails._fields):
            for row, *cells in zip(rows, *map(facts.column, FactDetails._fields), strict=True):
                if cells.count(None) < len(cells):
                    self.details[row] = FactDetails(*cells)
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
