"""The links of a brain's transcripts. They follow from the log, and a table keeps them for the next reader."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from pybrain import causal
from pybrain.core.context import Context
from pybrain.core.ledger import Ledger
from pybrain.core.names import AmbiguousName, NameSet
from pybrain.core.view import View
from pybrain.errors import InputError
from pybrain.model.batch import Batch
from pybrain.model.values import checked_name
from pybrain.model.wording import listed
from pybrain.records import Line
from pybrain.store.link_cache import LINK_FIELDS, LinkCache

if TYPE_CHECKING:
    from pybrain.causal.extraction import Extraction
    from pybrain.causal.links import CausalLink
    from pybrain.causal.recap import Recap
    from pybrain.causal.transcript import StoredTranscript

Source = str | os.PathLike[str]

_TRANSCRIBED = ("line", "linking")


class Anchored(NamedTuple):
    """A link, and the steps of its lines."""

    link: CausalLink
    intent: int
    consequence: int | None


class Resolved(NamedTuple):
    """A link, what came of it if that is known, and the steps of the lines from the intent to the outcome."""

    link: CausalLink
    outcome: str | None
    steps: tuple[int, ...]


def anchored(transcript: StoredTranscript, extraction: Extraction) -> list[Anchored]:
    steps: dict[int | None, Any] = {None: None, **{index: entry.step for index, entry in enumerate(transcript.entries)}}
    return [Anchored(one, steps[one.intent_anchor_index], steps[one.consequence_anchor_index]) for one in extraction]


class LinkView(View):
    """A write only marks the transcripts that it changes. Each is linked anew when it is next asked for.

    Where its methods take a `source`, None stands for all that have lines.
    """

    name = "links"
    title = "the table of links"
    kinds = (*_TRANSCRIBED, "retraction")
    columns = frozenset({"kind", "source", "ranges"})
    version = 3  # Raise it when the kernel gives other links for the same lines, or the table's layout changes.
    is_eager = True

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._cache = LinkCache(ledger.log.database)

    def reset(self) -> None:
        self._cache.create()

    def take(self, steps: range, batch: Batch) -> None:
        cells = zip(batch.columns["kind"], batch.column("source"), strict=True)
        for name in dict.fromkeys(name for kind, name in cells if kind in _TRANSCRIBED):
            self._cache.outdate(name)
        for ranges in filter(None, batch.columns.get("ranges", ())):
            self._cache.outdate_steps(min(ranges)[0], max(last for _, last in ranges))

    def is_sound(self) -> bool:
        """Whether each transcript is known, and the rows that claim to be up to date are."""
        linked = self._cache.linked()
        if linked.keys() != {entry.source for entry in self._ledger.log.entries_of(_TRANSCRIBED)}:
            return False
        current = [self.transcript(name) for name in linked if linked[name]]
        return not self._cache.has_strays() and all(
            self._cache.rows(one.source) is not None and self.of(one.source) == anchored(one, one.extract())
            for one in current
        )

    def has_transcripts(self) -> bool:
        return bool(self._cache.linked())

    def transcript(self, source: str, context: Context | None = None) -> StoredTranscript:
        from pybrain.causal.transcript import StoredTranscript

        return StoredTranscript(self._ledger, source, context)

    def at(self, context: Context) -> Iterator[Resolved]:
        """All the links, also those in fights, as the lines that count give them."""
        from pybrain.causal.outcomes import follow

        configured = {entry.source for entry in self._ledger.log.entries_of(("linking",))}
        for source in self.sources(None):
            if context.is_whole and source not in configured:  # With no game master there are no dice and no fights.
                for link, intent, reply in self.of(source):
                    yield Resolved(link, link.consequence_text, (intent, reply) if reply else (intent,))
                continue
            transcript = self.transcript(source, context)
            options = transcript.linking.options or {}
            # The settings may name speakers who have no line yet, which would be an error.
            transcript.lines += (Line(name, "") for name in (*options.get("gm", ()), *options.get("actors", ())))
            for link, roll, outcome in follow(transcript.extract().with_fights()):
                cited = {link.intent_anchor_index, link.consequence_anchor_index, roll, outcome}
                steps = sorted(transcript.entries[index].step for index in cited if index is not None)
                yield Resolved(link, None if outcome is None else transcript.lines[outcome].text, tuple(steps))

    def recap(self, source: Source | None, options: dict[str, Any]) -> Recap:
        """Here None stands for the transcript that was begun last."""
        from pybrain.causal.recapper import Recapper

        if not (sources := self.sources(source)):
            raise InputError("there is no transcript to recap")
        transcript = self.transcript(sources[-1])
        if not (extraction := transcript.extract(**options)).gms:
            raise InputError("a recap tells what a game master let happen, so it needs gm (--gm)", transcript.source)
        return Recapper(extraction, [entry.step for entry in transcript.entries]).recap()

    def sources(self, source: Source | None) -> list[str]:
        transcribed = sorted(self._cache.linked(), key=lambda name: self._ledger.log.extent(name).start)
        if source is None:
            return transcribed
        if (name := self._ledger.log.known_source(source)) not in transcribed:
            raise InputError(f"there is no transcript {name!r}; the transcripts are: {listed(transcribed) or 'none'}")
        return [name]

    def is_current(self, source: Source | None) -> bool:
        return not self._outdated(source)

    def link_anew(self, source: Source | None) -> None:
        for name in self._outdated(source):
            transcript = self.transcript(name)
            self.save(transcript, transcript.extract())

    def save(self, transcript: StoredTranscript, extraction: Extraction) -> None:
        rows = [
            (*(getattr(link, name) for name in LINK_FIELDS), intent, consequence)
            for link, intent, consequence in anchored(transcript, extraction)
        ]
        self._cache.replace(transcript.source, rows)

    def of(self, source: str) -> list[Anchored]:
        if (rows := self._cache.rows(source)) is None:
            transcript = self.transcript(source)
            return anchored(transcript, transcript.extract())
        return [Anchored(causal.CausalLink(**dict(zip(LINK_FIELDS, row, strict=False))), *row[-2:]) for row in rows]

    def select(
        self, source: Source | None, actor: str | None, strength: str | None, options: dict[str, Any]
    ) -> list[CausalLink]:
        if strength not in (None, "strong", "weak"):
            raise InputError(f"a link's strength is 'strong' or 'weak', not {strength!r}")
        sources = self.sources(source)
        if options:
            links = [link for name in sources for link in self.transcript(name).extract(**options)]
        else:
            links = [one.link for name in sources for one in self.of(name)]
        if actor is not None:
            links = self._by(checked_name(actor, "the actor"), links, sources)
        return [link for link in links if strength in (None, link.intent_strength)]

    def _by(self, actor: str, links: list[CausalLink], sources: list[str]) -> list[CausalLink]:
        """The links of an actor, or else of a speaker. A speaker may have none, but an unknown name is an error."""
        actors = {link.actor for link in links}
        if found := self._meant(actor, actors):
            return [link for link in links if link.actor in found]
        said = {
            (source, index): line.speaker
            for source in sources
            for index, line in enumerate(self.transcript(source).lines)
        }
        speakers = self._meant(actor, set(said.values()))
        spoken = {place for place, speaker in said.items() if speaker in speakers}
        if not spoken:
            raise InputError(f"there is no actor {actor!r}; the actors are: {listed(sorted(actors)) or 'none'}")
        return [link for link in links if (link.session_id, link.intent_anchor_index) in spoken]

    def _meant(self, asked: str, among: set[str]) -> set[str]:
        names = self._ledger.context().names
        try:
            meant = names.canonical(names.resolve(asked, [NameSet(among)]))
        except AmbiguousName as ambiguous:
            raise InputError(ambiguous.cause) from None
        return {name for name in among if names.canonical(name) == meant}

    def _outdated(self, source: Source | None) -> list[str]:
        linked = self._cache.linked()
        return [name for name in self.sources(source) if not linked[name]]
