"""From the lines of a transcript to its links."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import overload

from pybrain.causal.cast import Cast
from pybrain.causal.cues import compile_cues
from pybrain.causal.intents import detect_intent
from pybrain.causal.kernel import allocate
from pybrain.causal.links import CausalLink, IntentDebugTrace
from pybrain.causal.mask import DEFAULT_SESSION, EligibilityMask, ExcludedRange, build_eligibility_mask
from pybrain.causal.replies import consequence_type
from pybrain.causal.scoring import Scorer
from pybrain.causal.settings import LinkSettings
from pybrain.causal.words import split_words
from pybrain.records import Line

VERSION = 1
"""Changes whenever the same lines and options would give other links."""


@dataclass(frozen=True, eq=False, repr=False)
class Extraction(Sequence[CausalLink]):
    """One link for each intent, claimed or not, in line order. It equals any sequence of the same links."""

    links: tuple[CausalLink, ...]
    lines: tuple[Line, ...]
    mask: EligibilityMask
    settings: LinkSettings
    gms: frozenset[str]
    traces: tuple[IntentDebugTrace, ...] = field(default=())
    """One for each link, if `emit_traces` was set."""

    def is_gm(self, speaker: str) -> bool:
        return speaker in self.gms

    def traced(self) -> Extraction:
        """The same extraction, with its traces."""
        if len(self.traces) == len(self.links):
            return self
        options = self.settings.given()
        return extract_links(self.lines, session_id=self.mask.session_id, mask=self.mask, emit_traces=True, **options)

    @overload
    def __getitem__(self, index: int) -> CausalLink: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[CausalLink, ...]: ...
    def __getitem__(self, index: int | slice) -> CausalLink | tuple[CausalLink, ...]:
        return self.links[index]

    def __iter__(self) -> Iterator[CausalLink]:
        return iter(self.links)

    def __len__(self) -> int:
        return len(self.links)

    def __eq__(self, other: object) -> bool:
        return self.links == tuple(other) if isinstance(other, Extraction | list | tuple) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.links)

    def __repr__(self) -> str:
        claimed = sum(link.claimed for link in self.links)
        return f"<Extraction of {len(self.lines)} lines: {len(self.links)} intents, {claimed} claimed>"


def extract_links(
    lines: Iterable[Line],
    gm: str | Iterable[str] | None = None,
    *,
    session_id: str = DEFAULT_SESSION,
    mask: EligibilityMask | None = None,
    emit_traces: bool = False,
    **options: object,
) -> Extraction:
    """Links each intent to the line of the game master, or with no `gm` of anyone else, that answers it."""
    settings = LinkSettings.of(gm, **options)
    lines = tuple(lines)
    cues = compile_cues(settings.cues)
    speakers = [line.speaker for line in lines]
    cast = Cast(speakers, settings)
    words = [split_words(line.text) for line in lines]
    ranges = (
        mask.excluded_ranges if mask else [ExcludedRange(i, i, "noise") for i, said in enumerate(words) if not said]
    )
    mask = build_eligibility_mask(lines, [*ranges, *settings.exclude], session_id)
    eligible = mask.eligible
    intents = {
        index: kind
        for index, speaker in enumerate(speakers)
        if eligible[index] and speaker in cast.actors and (kind := detect_intent(words[index], cues))
    }

    def replies(index: int) -> Iterator[int]:
        for reply in range(index + 1, min(index + 1 + settings.k_local, len(speakers))):
            if not eligible[reply]:
                return
            if speakers[reply] in cast.gms if cast.gms else speakers[reply] != speakers[index]:
                yield reply

    now = time.time_ns() // 1_000_000
    links, traces = [], []
    for trace, won in sorted(
        allocate(intents, replies, Scorer(words, settings, cues), settings), key=lambda x: x[0].index
    ):
        index, kind = trace.index, intents[trace.index]
        head = (
            f"{session_id}:{index}",
            session_id,
            cast.actors[speakers[index]],
            lines[index].text,
            kind,
            "weak" if kind == "question" else "strong",
            index,
        )
        tail = (
            (lines[won.index].text, consequence_type(words[won.index], cues), won.index, won.distance, won.score, True)
            if won
            else ()
        )
        links.append(CausalLink(*head, *tail, created_at_ms=now))  # type: ignore
        traces.append(trace)
    return Extraction(tuple(links), lines, mask, settings, cast.gms, tuple(traces) if emit_traces else ())
