"""A brain's concepts, layers and usage, which are records of its log."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from pybrain.ask.router import QueryRouter
from pybrain.errors import InputError, InputTypeError
from pybrain.model.answer import Answer
from pybrain.model.batch import Batch
from pybrain.model.files import source_of
from pybrain.model.findings import Findings, Report
from pybrain.model.names import keyword
from pybrain.model.validation import clean
from pybrain.model.values import At, checked_names, checked_step
from pybrain.model.wording import listed
from pybrain.reason import ConceptStore, TemporalMemory, TheoryLayer
from pybrain.reason.catalogue import Catalogue
from pybrain.reason.facts import Snapshot
from pybrain.reason.layers import Layers, checked_stack
from pybrain.records import Entry, Event, Token
from pybrain.store.log import APPENDED

if TYPE_CHECKING:
    from pybrain.concepts.sheets import Sheet
    from pybrain.readers import ReadOptions

T = TypeVar("T")

_READING = ("format", "encoding", "sheet", "delimiter", "decimal", "skip_bad", "as_text")


class Classification(Struct, frozen=True):
    """For each row that was read: its answer, its line, and its cells as written. `labels` is empty if it has none."""

    answers: list[Answer]
    lines: list[int]
    columns: dict[str, list[Any]]
    labels: list[str | None]
    report: Report


class Concepts(ConceptStore):
    """A `ConceptStore` that also reads files and data frames. Retraction and `forget` apply to what it writes."""

    def __init__(self, router: QueryRouter) -> None:
        super().__init__(None, router.reasoner.config)
        self.facts = self._knowledge = router.knowledge
        self._ledger = router.views.ledger
        self._reasoner = router.reasoner

    def learn(
        self,
        rows: Any,
        labels: Iterable[object],
        *,
        ignore: Iterable[str] = (),
        source: str | None = None,
        replace: bool = False,
        **options: Any,
    ) -> Report:
        """Learn a concept for each label: from mappings, a CSV or JSON file, or a pandas, Polars or Arrow table.

        `labels` has one for each row, or names their column. A file is its own `source`, and `options` say how to
        read it. The same table is not learned twice, and a changed one is refused unless `replace` is given.
        """
        if isinstance(rows, list | tuple) or not _is_sheet(rows):
            if options:
                raise InputTypeError(f"the option {next(iter(options))!r} applies to files and data frames")
            return super().learn(rows, labels, ignore=ignore, source=source, replace=replace)
        reading = _reading(options)
        sheet = _sheet(rows, reading, labels if isinstance(labels, str) else None)
        examples = sheet.examples(labels, checked_names(ignore, "the ignored columns"), reading.as_text)
        if not (isinstance(rows, str | os.PathLike) and rows != "-" and Path(rows).is_file()):
            return self._learn(examples, source, replace)
        report = self._learn(examples, source_of(rows) if source is None else source, replace)
        if source is not None:
            self._ledger.write(self._ledger.log.extents.note_file, source_of(rows), report.source)
        return report

    def classify_file(
        self,
        rows: Any,
        *,
        table: str | os.PathLike[str] | None = None,
        masks: Iterable[str] = (),
        context_stack: Layers = None,
        ignore: Iterable[str] = (),
        at: At = None,
        **options: Any,
    ) -> Classification:
        """`Reasoner.classify` for each row of a file or a data frame. The features in `masks` have no say."""
        stack = list(checked_stack(context_stack))
        if masked := checked_names(masks, "the masks"):
            stack.append(TheoryLayer("--mask", masks=masked))
        catalogue = self.facts.view(lambda snapshot: snapshot.catalogue, at)
        if not catalogue.concepts:
            raise InputError("no concept has been learned; `pybrain learn` does that")
        tables = [catalogue.tables[step].record for step in catalogue.steps_of(table)]
        sheet = _sheet(rows, _reading(options), tables[-1].features[0].name)
        ignored = set(map(sheet.column, checked_names(ignore, "the ignored columns")))
        names = [name for name in sheet.cells if name not in ignored]
        keys = set(map(keyword, names))
        # Beside all of a table's features, another column is no misspelling of one.
        if any(keys.issuperset(keyword(feature.name) for feature in one.features) for one in tables):
            if others := [name for name in names if keyword(name) not in catalogue.columns]:
                sheet.findings.note(f"these columns are no features, and were left out: {listed(map(repr, others))}")
            names = [name for name in names if name not in others]
        labels = {keyword(one.label) for one in tables if one.label}
        if label := next((name for name in names if keyword(name) in labels), None):
            sheet.read_labels(label)
        columns = sheet.read(_kinds(catalogue, names, sheet.findings))

        def judge(*cells: Any) -> Answer:
            # The columns that are no features are blank, but their names help to tell which table is meant.
            vector = self.encode({**dict.fromkeys(names), **dict(zip(columns, cells, strict=True))}, table=table, at=at)
            return self._reasoner.classify(vector, table=table, context_stack=stack, at=at)

        answers = self._ledger.read(lambda: list(map(judge, *columns.values())))
        report = sheet.findings.report(sheet.findings.source, range(0))
        return Classification(answers, list(sheet.lines), sheet.cells, sheet.labels, report)

    def timeline(self, count: int = 400) -> TemporalMemory:
        """The latest tokens and events, for `temporal_recall`. An event is named by its words."""
        ledger, count = self._ledger, checked_step(count)
        records = ledger.read(
            lambda: [ledger.log.entry(step).record for step in islice(ledger.latest(("token", "event")), count)]
        )
        return TemporalMemory(map(_name, reversed(records)), self.config)

    def _writing(self, work: Callable[[Snapshot], T]) -> T:
        return self._ledger.write(lambda: work(self._knowledge.snapshot(self._ledger.context())))

    def _add(self, entries: Sequence[Entry]) -> range:
        batch = Batch.of_entries(replace(entry, source=entry.source or APPENDED) for entry in entries)
        return self._ledger.add(clean(batch, Findings(entries[0].source or APPENDED)), None)

    def _withdraw(self, step: int, source: str) -> int:
        return self._ledger.withdraw([step], source)


def _is_sheet(rows: object) -> bool:
    from pybrain.readers.frames import is_table

    return isinstance(rows, str | os.PathLike) or is_table(rows)


def _reading(options: dict[str, Any]) -> ReadOptions:
    from pybrain.readers import ReadOptions

    if unknown := [name for name in options if name not in _READING]:
        raise InputTypeError(f"unknown option {unknown[0]!r}; the options are {', '.join(_READING)}")
    return ReadOptions.of(**options)


def _sheet(rows: Any, reading: ReadOptions, column: str | None) -> Sheet:
    from pybrain.concepts.sheets import Sheet

    if not _is_sheet(rows):
        raise InputTypeError(f"expected a file's path or a data frame, not {type(rows).__name__}")
    return (
        Sheet.of_file(rows, reading, column) if isinstance(rows, str | os.PathLike) else Sheet.of_frame(rows, reading)
    )


def _kinds(catalogue: Catalogue, names: list[str], findings: Findings) -> dict[str, bool | None]:
    """Of the columns that are features, whether each is numeric, or None where the tables differ on that."""
    try:
        catalogue.check_columns(names)
    except InputError as error:
        raise InputError(f"{error}. Leave the column out with --ignore", findings.source) from None
    kinds = {name: {not one.categories for one in catalogue.features.get(keyword(name), ())} for name in names}
    if not any(kinds.values()):
        raise InputError("it has none of the features that were learned", findings.source)
    return {name: None if len(numeric) > 1 else numeric.pop() for name, numeric in kinds.items() if numeric}


def _name(record: Any) -> Token:
    if not isinstance(record, Event):
        token: Token = record
        return token
    parts = record.actor, record.action, record.object, record.recipient, record.value
    return " ".join(str(part) for part in parts if part is not None)
