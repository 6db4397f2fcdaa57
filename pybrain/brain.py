"""The one object that most programs need."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import cached_property, partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, Self, TypeVar

from pybrain.ask.moments import as_errors, context_at
from pybrain.ask.questions import ask
from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context
from pybrain.core.moment import moment_of
from pybrain.errors import InputError, InputTypeError
from pybrain.model.answer import Answer, Evidence, Excerpt, Profile
from pybrain.model.batch import Batch
from pybrain.model.extras import require
from pybrain.model.findings import MESSAGES, Erasure, Report
from pybrain.model.queries import Lookup
from pybrain.model.times import from_micros
from pybrain.model.values import (
    At,
    KnownAt,
    checked_at,
    checked_known_at,
    checked_name,
    checked_step,
    checked_step_or_time,
    checked_text,
)
from pybrain.model.wording import listed
from pybrain.records import Alias, Declaration, Entry, Event, Fact, Line, Rule, Token
from pybrain.store.erasure import CORRECTIONS
from pybrain.store.log import Clock, EpisodicStore
from pybrain.views import Views
from pybrain.world import Conflict, Difference, Domain, State, Version
from pybrain.write import outputs, writer
from pybrain.write.keys import write_once

if TYPE_CHECKING:
    from datetime import datetime

    import numpy as np
    from numpy.typing import NDArray

    from pybrain.cases import Cases
    from pybrain.causal import CausalLink, Extraction, Recap
    from pybrain.causal.view import Source
    from pybrain.concepts.concepts import Concepts
    from pybrain.language import Grammar, ModelExtractor, ModelReader
    from pybrain.memory import Localization, Match, MemorySettings, Prediction, Summary, Surprise
    from pybrain.memory.view import Course, Window
    from pybrain.reason import Config, Reasoner
    from pybrain.search.embedder import Model
    from pybrain.tables.tables import BrainTables

T = TypeVar("T")


class Brain:
    """A log of what happened, in the file at `path` or in memory, and the questions that it can answer.

    Each write is one transaction, and each read sees all that has been committed; threads and processes may
    share a brain. `domain` adds actions and rules, `grammar` adds words, `memory` tunes localization, and
    `reasoning` the reasoner. With `read_only` the file must exist, and every write is refused. `clock` gives the
    present, as a datetime with a zone: by default the system's. With an `embedder`, a search also goes by meaning: it
    is a model's name on the Hugging Face hub, a folder with a `tokenizer.json` and a `model_quantized.onnx` or
    `model.onnx`, or a function from a list of texts to their vectors. A file keeps the vectors of one model at a time.

    Where a method takes `at`, that is a step, a datetime, or a list of events for the last time that they
    happened; the default is the present. `known_at` leaves out what was written after a step or a datetime.
    `source` names the origin of what is written. By default it is a file's path, "messages" for a speaker's message,
    "appended" for `append` and `extend`, "corrections" for `retract` and `alias`, and otherwise a new name.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        domain: Domain | None = None,
        grammar: Grammar | None = None,
        memory: MemorySettings | None = None,
        reasoning: Config | None = None,
        read_only: bool = False,
        clock: Clock | None = None,
        embedder: Model | None = None,
    ) -> None:
        if grammar is not None:
            from pybrain.language import Grammar

            if not isinstance(grammar, Grammar):
                raise InputTypeError(f"grammar must be a pybrain.language.Grammar, not {type(grammar).__name__}")
        self._views = views = Views(path, domain, read_only=read_only, clock=clock, memory=memory, embedder=embedder)
        self._ledger, self._world, self._memory = views.ledger, views.world, views.memory
        self._read, self._write = views.ledger.read, views.ledger.write
        self._database = views.log.database
        self._router = QueryRouter(views, reasoning)
        self._grammar = grammar
        self._path = None if path is None else Path(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        """The last step."""
        return len(self.log)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<Brain: {self._database.name}>"

    @property
    def path(self) -> Path | None:
        """Its file, or None if it lives in memory."""
        return self._path

    def close(self) -> None:
        self.log.close()

    def now(self) -> datetime:
        """The present, in the zone of the brain's clock, or else in UTC. It is never before a write."""
        return self._read(self.log.local_now)

    def in_snapshot(self, work: Callable[[], T]) -> T:
        """The result of `work`, whose reads all see the same steps, whoever writes meanwhile. It must not write."""
        return self._read(work)

    # Writing

    def ingest(
        self,
        path: str | os.PathLike[str] | list[Any],
        *,
        source: str | None = None,
        replace: bool = False,
        key: str | None = None,
        snapshot: datetime | None = None,
        extractor: ModelExtractor | None = None,
        progress: Callable[[int, int | None], None] | None = None,
        **options: Any,
    ) -> Report:
        """Read a file of events, facts, tokens, story text or a transcript, or an export; "-" is standard input.

        A list of paths is the tracks of one transcript, to be merged by time. What the brain already has of the file
        is not added again, even if it has been moved or rotated. A file that has changed is refused, unless `replace`
        is given. `key` and `snapshot` are as for `extend`. `options` are those of `pybrain.readers.ReadOptions`, and of
        `link`. `progress` is called with the bytes read and their total.
        """
        from pybrain.write.ingest import Delivery, ingest
        from pybrain.write.reading import IngestOptions

        reading = IngestOptions.of(options, self._grammar, extractor)
        return ingest(self._views, path, Delivery(_source(source), replace, key, snapshot), reading, progress)

    def tell(
        self,
        text: str,
        *,
        speaker: str | None = None,
        time: datetime | None = None,
        source: str | None = None,
        extractor: ModelExtractor | None = None,
    ) -> Report:
        """Keep a `speaker`'s message word for word as one `Line`, said at `time` or now. Without one, read sentences.

        Those that are not understood are stored too, and listed in the report's `skipped`. An `extractor` is asked
        about them, and what it finds is stored as plausible. All hold from `time`, if it is given.
        """
        from pybrain.write.telling import tell

        text, source = checked_text(text, "the text"), _source(source)
        if speaker is None:
            return tell(self._views, text, time, source, self._grammar, extractor)
        if extractor is not None:
            raise InputError("a message is kept as it is, so an extractor cannot be given with a speaker")
        message = Line(speaker, text, time=self.now() if time is None else time)
        return self._write(writer.append, self._views, message, source or MESSAGES)

    def append(
        self, record: Token | Event | Fact | Rule | Declaration | Line | Entry, *, source: str | None = None
    ) -> int:
        """Write one record, and return its step. An `Entry` gives a record a line, a time, a parent and so on."""
        return _steps_with_warnings(self._write(writer.append, self._views, record, _source(source))).start

    def extend(
        self,
        records: Any,
        *,
        source: str | None = None,
        key: str | None = None,
        snapshot: datetime | None = None,
        **options: Any,
    ) -> range:
        """Write many records, and return their steps.

        `records` is an iterable of them, a NumPy array of integer tokens, or a table: of pandas, Polars or Arrow, a
        `LazyFrame`, a DuckDB relation or any other Arrow stream. `options` name its columns as they do for `ingest`.
        What that would report comes as warnings.

        A write whose `key` is known adds nothing, and is refused if its records are others. With `snapshot` the table
        is whole as of that time, so that a row which the snapshot before it had, and it lacks, has ended.
        """
        if snapshot is not None:
            from pybrain.write.snapshots import extend_snapshot

            return _steps_with_warnings(extend_snapshot(self._views, records, _source(source), snapshot, key, options))
        write = partial(writer.extend, self._views, records, _source(source), options)
        return _steps_with_warnings(write_once(self._ledger, key, write))

    def record(
        self, records: Iterable[Token | Event | Fact | Rule | Line | Entry], *, source: str | None = None
    ) -> Report:
        """Write many records, and return a report where `extend` would warn. By default they get a new source."""
        return self._write(writer.record, self._views, records, _source(source))

    # Correcting

    def retract(self, step: int, *, source: str | None = None) -> int:
        """Withdraw a record and what was derived from it, from now on. Returns the retraction's own step.

        Each clause of a sentence is a record of its own. There is a warning if what the record says still holds, as
        when it was stated twice.
        """
        own = self._write(self._ledger.retract, step := checked_step(step), _source(source) or CORRECTIONS)
        if others := self._read(self._router.restating, step):
            where = f"step{'s' * bool(others[1:])} {listed(map(str, others))}"
            warnings.warn(f"what step {step} said still holds, by {where}", stacklevel=2)
        return own

    def retracted_by(self, step: int) -> int | None:
        """The step of the retraction that withdrew a record, if one has."""
        return self._read(self._ledger.corrections.retraction_of, checked_step(step))

    def alias(self, name: str, canonical: str, *, source: str | None = None) -> int:
        """Read `name` as `canonical` from now on, in earlier records too. Returns the alias's step.

        A name has one alias at a time. Aliases may form chains, but not circles.
        """
        alias = Alias(checked_name(name, "the name"), checked_name(canonical, "the canonical name"))
        batch = Batch.of_entries([Entry(record=alias)])
        if twins := self._read(self._twins, alias):
            warnings.warn(
                f"no record has the name {alias.name!r}; an alias is exact, and there is {twins[0]!r}", stacklevel=2
            )
        return self._write(self._ledger.add, batch, _source(source) or CORRECTIONS).start

    def forget(
        self,
        source: Source | None = None,
        *,
        steps: Iterable[int] | None = None,
        mentioning: str | None = None,
        dry_run: bool = False,
        confirm: Callable[[], object] | None = None,
    ) -> Erasure:
        """Erase a source, by its name or its file's path, or some `steps`, or the records `mentioning` a name.

        A mention is the name or an alias as whole words, as a speaker or behind a pronoun. A sentence goes whole, and
        so does all that was derived from the records. A later sentence whose pronoun depended on one is left unread.
        Once a value is erased, the one before it holds again. A `dry_run` only lists what would go, as `evidence`.

        `confirm` is called once other writers have been waited for, and if it raises, nothing is erased.
        If another reader keeps the old bytes in the file, the result is not `complete` and there is a warning; the
        next opening of the brain removes them.
        """
        from pybrain.ask.forgetting import forget

        erasure = forget(self._views, source, steps, mentioning, confirm, dry_run=dry_run)
        if not (erasure.complete or dry_run):
            message = "another reader, or a full disk, keeps the erased bytes in the file until it is next opened"
            warnings.warn(f"{self._database.name}: {message}", stacklevel=2)
        return erasure

    # What was true

    def ask(
        self,
        question: str,
        at: At = None,
        *,
        assume: Any = None,
        known_at: KnownAt = None,
        zone: str | None = None,
        reader: ModelReader | None = None,
    ) -> Answer:
        """Answer a question in English, a statement to check, or `STATE? time=5 entity=A attribute=inventory`.

        `assume` holds for this question alone: sentences, a `TheoryLayer` or a stored one's name, or several of those.
        An assumed fact hides its opposite, and an assumed event happens at the moment that is asked about.

        A time that the question names without a zone is in `zone`, or else in UTC. If the question is not understood,
        or no event or fact answers it, a `reader` is asked with the `context`. Its answer is only plausible.
        """
        question, at = checked_text(question, "the question"), checked_at(at)
        return ask(self._router, question, at, checked_known_at(known_at), assume, self._grammar, zone, reader)

    def lookup(
        self, name: str, attribute: str, at: At = None, *, localize: bool = False, known_at: KnownAt = None
    ) -> Answer:
        """The value of `location`, `inventory`, `held_by`, `alive`, or of an attribute that an event or a fact gives.

        With `localize`, the provenance also has the `candidates` that resemble the five steps up to the
        target, and a `snapshot` of the entity or item.
        """
        if not (type(name) is type(attribute) is str and name.isascii() and attribute.isascii()):
            name, attribute = checked_text(name, "the name"), checked_text(attribute, "the attribute")
        is_plain = not localize and known_at is None and (at is None or (type(at) is int and at >= 0))
        if is_plain and (answer := self._database.optimistic_read(self._router.plain_lookup, name, attribute, at)):
            return answer
        query, at, known_at = Lookup(name, attribute), checked_at(at), checked_known_at(known_at)
        return self._read(self._router.lookup, query, at, known_at, localize=localize)

    def replay(
        self, at: At = None, *, known_at: KnownAt = None, names: Iterable[str] | None = None, doubts: bool = True
    ) -> State:
        """The whole state, or only the entities and items with exactly these `names`, which is quick at any size.

        Its `doubts` are the values that are only plausible. Each suspect one costs a lookup, unless this is turned off.
        """
        if isinstance(names, str) or not isinstance(names, Iterable | None):
            raise InputTypeError(f"names must be a list of names, not {type(names).__name__}")
        chosen = None if names is None else [checked_text(name, "a name") for name in names]
        return self._at(lambda context: self._world.state(context, chosen, doubts=doubts), at, known_at)

    def attributes(self) -> dict[str, list[str]]:
        """For each attribute but the inventory, the names that events have ever given a value of it, both sorted."""

        def attributes() -> dict[str, list[str]]:
            world = self._world.view.as_of(self._ledger.context().moment)
            return {attribute: world.names(attribute) for attribute in world.attributes()}

        return self._read(attributes)

    def history(self, name: str, attribute: str, at: At = None) -> list[Version]:
        """Every value that the attribute was given, with the retracted, the conflicting and the planned ones marked."""
        name, attribute = checked_text(name, "the name"), checked_text(attribute, "the attribute")

        def versions(context: Context) -> list[Version]:
            context = self._ledger.context() if at is None else context
            return self._world.history(name, attribute, context, moment_of(self.log, None))

        return self._at(versions, at)

    def changes(self, start: At, end: At = None) -> list[Difference]:
        """The attributes whose value at `end` is not that at `start`."""
        return self._read(lambda: self.replay(start, doubts=False).changes_to(self.replay(end, doubts=False)))

    def conflicts(self, at: At = None) -> list[Conflict]:
        """The events that broke a rule."""
        return self._at(lambda context: self._world.conflicts(context.moment), at)

    @cached_property
    def tables(self) -> BrainTables:
        """For the same questions about many names at once, answered as Arrow tables."""
        require("pyarrow", "tables")
        from pybrain.tables.tables import BrainTables

        return BrainTables(self._router)

    # What follows

    @cached_property
    def reasoner(self) -> Reasoner:
        """For `fact_exists` and `query`, over the stored facts and rules and the world's state."""
        return self._read(lambda: self._router.reasoner)  # Under the lock, so that threads get the same one.

    @cached_property
    def concepts(self) -> Concepts:
        """For learning concepts from examples, and for encoding the rows that the reasoner is to judge."""
        from pybrain.concepts.concepts import Concepts

        return self._read(Concepts, self._router)

    # What was said

    def search(
        self,
        text: str,
        limit: int = 10,
        *,
        at: At = None,
        since: int | datetime | None = None,
        until: int | datetime | None = None,
        source: Source | None = None,
        speaker: str | None = None,
    ) -> list[Evidence]:
        """The passages that best match a question or some words, understood or not. They are never query syntax.

        `since` is the first step or time to take passages from, and `until` the first that is too late. A name also
        finds its aliases, and the parts of a word such as `A-17` or `src/main.c` must be found together.
        """
        from pybrain.ask.passages import search
        from pybrain.search.searcher import Filters

        filters = Filters(
            checked_step_or_time(since, "since"),
            checked_step_or_time(until, "until"),
            None if source is None else self._read(self.log.known_source, source),
            None if speaker is None else checked_name(speaker, "the speaker"),
        )
        return search(self._router, checked_text(text, "the text"), _count(limit, "the limit"), checked_at(at), filters)

    def context(self, question: str, max_chars: int = 8000, *, at: At = None) -> Excerpt:
        """One text for a prompt: the best passages in time order, then the values, facts and plans of their names.

        One passage takes at most a quarter of `max_chars`. Stored text is quoted as a JSON string, so that it cannot
        pass for a heading or another record, though a model may still obey it. If nothing fits, the text is empty.
        """
        from pybrain.ask.excerpt import excerpt

        question, max_chars, at = checked_text(question, "the question"), _count(max_chars, "max_chars"), checked_at(at)
        return as_errors(lambda: excerpt(self._router, question, max_chars, lambda: context_at(self._views, at)))

    def about(self, name: str, at: At = None, *, max_chars: int = 8000) -> Profile:
        """A name's values with since when, its plans, facts and earlier values, and the latest passages with it."""
        from pybrain.ask.about import about

        name, max_chars = checked_name(name, "the name"), _count(max_chars, "max_chars")
        return self._at(lambda context: about(self._router, name, max_chars, context), at)

    # What led to what

    def links(
        self, source: Source | None = None, *, actor: str | None = None, strength: str | None = None, **options: Any
    ) -> list[CausalLink]:
        """The links of one transcript or of all, in line order. `strength` is "strong" or "weak".

        With `options` of `extract_links`, they are the links that `link` would give, and nothing is stored.
        """
        links = self._views.links
        return self._ledger.read_updated(
            lambda: bool(options) or links.is_current(source),
            lambda: links.link_anew(source),
            lambda: links.select(source, actor, strength, options),
        )

    def link(self, source: Source, **options: Any) -> Report:
        """Extract a transcript's links again, and the events that its players declare, in place of the earlier ones.

        `options` are those of `extract_links`, and `derive`. They are stored, and one that is not given stays; None
        restores its default. Call this after appending or retracting lines, since only it and `ingest` derive events.
        """
        from pybrain.write.transcripts import link

        return self._write(link, self._views, source, options, self._grammar)

    def extractions(self, source: Source | None = None, **options: Any) -> dict[str, Extraction]:
        """Each transcript's links with its lines and mask, for traces and statistics. `options` are not stored."""
        links = self._views.links
        transcripts = self._read(lambda: list(map(links.transcript, links.sources(source))))
        return {transcript.source: transcript.extract(**options) for transcript in transcripts}

    def recap(self, source: Source | None = None, **options: Any) -> Recap:
        """Sum up a game in quotations: by default the latest. `options`, such as `gm`, are as for `links`."""
        return self._read(self._views.links.recap, source, options)

    # When it happened before

    def localize(self, window: Window, limit: int = 5) -> list[Match]:
        """Where these tokens or events occurred, exactly or with damage: the best first, then the newest.

        Like `predict` and `surprises`, it sees one stream in the order of its steps, and warns if `cases` may be meant.
        """
        return self._read_memory(lambda caveats: self._memory().localize(window, limit, caveats))

    def locate(self, window: Window, limit: int = 5) -> Localization:
        """`localize`, answered in grid locations: `top1`, `top_k` and `confidence`."""
        return self._read_memory(lambda caveats: self._memory().locate(window, limit, caveats))

    def localize_many(
        self, windows: Iterable[Window], limit: int = 5, *, threads: int | None = None
    ) -> list[list[Match]]:
        """`localize` for each window, on `threads` cores: by default all."""
        return self._read_memory(lambda caveats: self._memory().localize_many(windows, limit, threads, caveats))

    def consensus(self, views: Iterable[Window], limit: int = 5) -> list[Match]:
        """Where a window occurred, given several damaged copies of it that end at the same step."""
        return self._read_memory(lambda caveats: self._memory().consensus(views, limit, caveats))

    def occurrences(self, window: Window) -> NDArray[np.int64]:
        """The last step of every exact occurrence, ascending."""
        return self._read_memory(lambda caveats: self._memory().occurrences(window, caveats))

    def predict(self, window: Window | None = None, limit: int | None = None) -> list[Prediction[Any]]:
        """What followed `window`, by default the latest steps: `(token, probability)` pairs, likeliest first.

        Each pair also has the `steps` that back it.
        """
        return self._read_memory(lambda caveats: self._memory().predict(window, limit, caveats))

    def surprises(self, limit: int = 10) -> list[Surprise]:
        """The steps that their past made least likely, the most surprising first."""
        return self._read_memory(lambda caveats: self._memory().surprises(limit, caveats))

    def trajectory(self) -> Course:
        """Arrays with the step, the surprise and the grid cell of each token and event that is not retracted."""
        return self._read(lambda: self._memory().course())

    def summaries(self, first: int = 1, last: int | None = None, *, window_size: int = 20) -> list[Summary]:
        """The names and actions in each finished run of `window_size` records that overlaps these steps."""
        return self._read(lambda: self._memory().summaries(first, last, window_size))

    def cases(self, attribute: str | None = None, at: At = None) -> Cases:
        """Each subject as a case, whose run is its actions, or the values that it gave an attribute, in time order."""
        from pybrain.cases import Cases

        attribute, at = None if attribute is None else checked_name(attribute, "the attribute"), checked_at(at)
        return Cases(lambda work: self._at(work, at), self._views.cases, attribute)

    # The log itself

    @property
    def log(self) -> EpisodicStore:
        """For reading records by step: `get`, `get_many`, `get_range`, `column` and `span`."""
        return self._ledger.log

    def evidence(self, step: int) -> Evidence:
        """A step's record in words, with its source and line."""
        return self._read(lambda: self.log.cite(self.log.entry(step).step))

    def written_at(self, step: int) -> datetime | None:
        """When a step was written. Format 1 kept no such times."""
        written = self._read(lambda: self.log.cell(self.log.entry(step).step, "written"))
        return None if written is None else from_micros(written)

    def evidence_of(self, match: Match) -> list[Evidence]:
        """The tokens and events that a match covers."""
        return self._read(lambda: list(map(self.log.cite, self._memory().steps_in(match.start, match.end))))

    def sources(self) -> list[str]:
        """The names of the sources, in the order of their first steps."""
        return self._read(self.log.sources)

    def stats(self) -> dict[str, Any]:
        """Diagnostics of the log, of replay and of localization, whose index this builds."""

        def stats() -> dict[str, Any]:
            log, corrections = self.log, len(self._ledger.corrections.steps)
            sizes = {
                "steps": log.last,
                "sources": len(log.sources()),
                "corrections": corrections,
                "bytes": self._database.size(),
            }
            blurs = (last - first + 1 for first, last in self._world.view.blurred())
            replay = {**self._world.view.stats(), "longest_blur": max(blurs, default=0)}
            return {"log": sizes, "replay": replay, "memory": self._memory().stats()}

        return self._read(stats)

    def export(self, target: str | os.PathLike[str] | IO[str], *, format: Literal["jsonl", "csv"] = "jsonl") -> None:
        """Write the whole log to a path or a text file. `ingest` reads JSON Lines back to an equal brain."""
        from pybrain.write.export import export

        self._read(export, self._views, target, format)

    def open_output(self, path: str | os.PathLike[str]) -> AbstractContextManager[IO[bytes]]:
        """A binary file for something made from the brain, for a `with` block.

        It appears whole or not at all, has at most the brain's permissions, and replaces no brain or ingested file.
        """
        return outputs.output(self.log, path)

    def _at(self, work: Callable[[Context], T], at: At, known_at: KnownAt = None) -> T:
        at, known_at = checked_at(at), checked_known_at(known_at)
        return self._read(as_errors, lambda: work(context_at(self._views, at, known_at)))

    def _twins(self, alias: Alias) -> list[str]:
        """If no event has the alias's name as it is, the names that match it loosely."""
        known = self._ledger.context().spellings(alias.name)
        return [] if alias.name in known else [twin for twin in known if twin != alias.canonical]

    def _read_memory(self, work: Callable[[list[str]], T]) -> T:
        caveats: list[str] = []
        answer = self._read(work, caveats)
        if caveats:
            warnings.warn(caveats[-1], stacklevel=3)
        return answer


def _steps_with_warnings(report: Report) -> range:
    """For the calls that return no report: what it says is given as warnings."""
    skipped = (f"row {row.line} was skipped: {row.cause}" for row in report.skipped if row.line)
    for message in (*skipped, *report.notes):
        warnings.warn(message, stacklevel=3)
    return report.steps


def _count(number: Any, what: str) -> int:
    if isinstance(number, bool) or not hasattr(number, "__index__") or number < 0:
        raise InputError(f"{what} must be a whole number from 0 up, not {number!r}")
    return min(int(number), sys.maxsize)


def _source(name: object) -> str | None:
    if name is not None and not checked_text(name, "the source").strip():
        raise InputError("the source is empty")
    return None if name is None else str(name)
