"""The links of a brain's transcripts. They follow from the log, and a table keeps them for the next reader."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from pybrain.causal import CausalLink, Extraction
from pybrain.causal.extraction import VERSION
from pybrain.causal.transcript import Transcript
from pybrain.core.ledger import Ledger
from pybrain.errors import InputError
from pybrain.model.names import loose
from pybrain.model.values import checked_name
from pybrain.model.wording import listed
from pybrain.store.link_cache import LINK_FIELDS
from pybrain.write.writer import known_source

Source = str | os.PathLike[str]


class Anchored(NamedTuple):
    """A link, and the steps of its lines."""

    link: CausalLink
    intent: int
    consequence: int | None


def anchored(transcript: Transcript, extraction: Extraction) -> list[Anchored]:
    steps: dict[int | None, Any] = {None: None, **{index: entry.step for index, entry in enumerate(transcript.entries)}}
    return [Anchored(one, steps[one.intent_anchor_index], steps[one.consequence_anchor_index]) for one in extraction]


class Links:
    """Its methods are for work in a transaction. Where they take a `source`, None stands for all that have lines."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._cache = ledger.link_cache

    def sources(self, source: Source | None) -> list[str]:
        transcribed = sorted(self._cache.versions(), key=lambda name: self._ledger.log.extent(name).start)
        if source is None:
            return transcribed
        if (name := known_source(self._ledger, source)) not in transcribed:
            raise InputError(f"there is no transcript {name!r}; the transcripts are: {listed(transcribed) or 'none'}")
        return [name]

    def is_current(self, source: Source | None) -> bool:
        return not self._outdated(source)

    def is_sound(self) -> bool:
        """Whether each transcript is known, and the rows that claim to be up to date are."""
        versions = self._cache.versions()
        if versions.keys() != {entry.source for entry in self._ledger.log.entries_of(("line", "linking"))}:
            return False
        current = [Transcript(self._ledger, name) for name in versions if versions[name] == VERSION]
        return not self._cache.has_strays() and all(
            self._cache.rows(one.source, VERSION) is not None and self.of(one.source) == anchored(one, one.extract())
            for one in current
        )

    def catch_up(self, source: Source | None) -> None:
        for name in self._outdated(source):
            transcript = Transcript(self._ledger, name)
            self.save(transcript, transcript.extract())

    def save(self, transcript: Transcript, extraction: Extraction) -> None:
        rows = [
            (*(getattr(link, name) for name in LINK_FIELDS), intent, consequence)
            for link, intent, consequence in anchored(transcript, extraction)
        ]
        self._cache.replace(transcript.source, rows, VERSION)

    def of(self, source: str) -> list[Anchored]:
        if (rows := self._cache.rows(source, VERSION)) is None:
            transcript = Transcript(self._ledger, source)
            return anchored(transcript, transcript.extract())
        return [Anchored(CausalLink(**dict(zip(LINK_FIELDS, row, strict=False))), *row[-2:]) for row in rows]

    def select(
        self, source: Source | None, actor: str | None, strength: str | None, options: dict[str, Any]
    ) -> list[CausalLink]:
        if strength not in (None, "strong", "weak"):
            raise InputError(f"a link's strength is 'strong' or 'weak', not {strength!r}")
        sources = self.sources(source)
        if options:
            links = [link for name in sources for link in Transcript(self._ledger, name).extract(**options)]
        else:
            links = [one.link for name in sources for one in self.of(name)]
        if actor is not None:
            links = self._by(checked_name(actor, "the actor"), links, sources)
        return [link for link in links if strength in (None, link.intent_strength)]

    def _by(self, actor: str, links: list[CausalLink], sources: list[str]) -> list[CausalLink]:
        """The links of an actor, or else of a speaker. One may have none, but a name that nobody has is a slip."""
        aliases = self._ledger.corrections.at(self._ledger.log.last).aliases
        meant, actors = aliases.get(actor, actor), {link.actor for link in links}
        found = {name for name in actors if aliases.get(name, name) == meant}
        if found := found or {name for name in actors if loose(aliases.get(name, name)) == loose(meant)}:
            return [link for link in links if link.actor in found]
        spoken = {
            (source, index)
            for source in sources
            for index, line in enumerate(Transcript(self._ledger, source).lines)
            if loose(aliases.get(line.speaker, line.speaker)) == loose(meant)
        }
        if not spoken:
            raise InputError(f"there is no actor {actor!r}; the actors are: {listed(sorted(actors)) or 'none'}")
        return [link for link in links if (link.session_id, link.intent_anchor_index) in spoken]

    def _outdated(self, source: Source | None) -> list[str]:
        versions = self._cache.versions()
        return [name for name in self.sources(source) if versions[name] != VERSION]
