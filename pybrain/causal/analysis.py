"""How much of a transcript was linked, and where the links deserve a second look."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from pybrain.causal.extraction import Extraction
from pybrain.causal.links import CausalLink, ClaimReason, IntentType, Strength
from pybrain.causal.mask import REASONS, build_eligibility_mask


class Coverage(Struct, frozen=True):
    """How many of some intents found a consequence. `None` stands for every actor, or for both strengths."""

    actor: str | None
    strength: Strength | None
    intents: int
    claimed: int

    @property
    def share(self) -> float:
        return self.claimed / self.intents if self.intents else 0.0


class DistanceCount(Struct, frozen=True):
    """How many claimed links span `distance` lines."""

    distance: int
    strong: int
    weak: int


class LinkStats(Struct, frozen=True):
    lines: int
    eligible_lines: int
    excluded_lines: dict[str, int]
    """By reason. A line that is excluded for two reasons counts under both."""
    total: Coverage
    by_strength: tuple[Coverage, ...]
    by_actor: tuple[Coverage, ...]
    """A row for each actor and strength that has an intent, in order of name."""
    distances: tuple[DistanceCount, ...]
    """From 1 to the greatest that occurs."""


class Bid(Struct, frozen=True):
    """The intent at line `index` wanted a line, and has it if it `won`."""

    index: int
    actor: str
    text: str
    strength: Strength
    score: float
    won: bool


class ContestedLine(Struct, frozen=True):
    index: int
    speaker: str
    text: str
    bids: tuple[Bid, ...]


class UnclaimedIntent(Struct, frozen=True):
    """`best_index` and `best_score` are those of its best candidate, if it had any."""

    index: int
    actor: str
    text: str
    intent_type: IntentType
    reason: ClaimReason
    best_index: int | None
    best_score: float | None


_STRENGTHS: tuple[Strength, ...] = ("strong", "weak")


def link_stats(extraction: Extraction) -> LinkStats:
    """Coverage by actor and by strength, and the distribution of distances."""
    groups: dict[tuple[str, Strength], list[CausalLink]] = defaultdict(list)
    for link in extraction:
        groups[link.actor, link.intent_strength].append(link)
    spans = Counter((link.distance, link.intent_strength) for link in extraction if link.distance)
    longest = max((distance for distance, _ in spans), default=0)
    excluded: dict[str, int] = {
        reason: build_eligibility_mask(extraction.lines, ranges).eligible.count(False)
        for reason in REASONS
        if (ranges := [span for span in extraction.mask.excluded_ranges if span.reason == reason])
    }
    return LinkStats(
        lines=len(extraction.lines),
        eligible_lines=sum(extraction.mask.eligible),
        excluded_lines=excluded,
        total=_coverage(None, None, extraction),
        by_strength=tuple(
            _coverage(None, strength, [link for link in extraction if link.intent_strength == strength])
            for strength in _STRENGTHS
        ),
        by_actor=tuple(_coverage(*key, groups[key]) for key in sorted(groups)),
        distances=tuple(DistanceCount(d, spans[d, "strong"], spans[d, "weak"]) for d in range(1, longest + 1)),
    )


def _coverage(actor: str | None, strength: Strength | None, links: Sequence[CausalLink]) -> Coverage:
    return Coverage(actor, strength, len(links), sum(link.claimed for link in links))


def nearer_rivals(links: Sequence[CausalLink]) -> dict[str, CausalLink]:
    """For the id of each link that reaches past another actor's intent, the last such. Those are the least sure."""
    by_line = {(link.session_id, link.intent_anchor_index): link for link in links}
    return {
        link.id: rival
        for link in links
        for index in range(link.intent_anchor_index + 1, link.consequence_anchor_index or 0)
        if (rival := by_line.get((link.session_id, index))) and rival.actor != link.actor
    }


def contested_lines(extraction: Extraction) -> list[ContestedLine]:
    """The lines that several intents bid for. An intent bids for the line it claims, and for any better one."""
    bids: dict[int, list[Bid]] = defaultdict(list)
    for link, trace in zip(extraction, extraction.traced().traces, strict=True):
        for candidate in sorted(trace.candidates, key=lambda candidate: -candidate.score):
            if candidate.score < trace.threshold:
                break
            won = candidate.index == trace.claimed_index
            bid = Bid(trace.index, link.actor, link.intent_text, link.intent_strength, candidate.score, won)
            bids[candidate.index].append(bid)
            if won:
                break
    lines = extraction.lines
    return [
        ContestedLine(index, lines[index].speaker, lines[index].text, tuple(bids[index]))
        for index in sorted(bids)
        if len(bids[index]) > 1
    ]


def unclaimed_strong_intents(extraction: Extraction) -> list[UnclaimedIntent]:
    """What was declared, proposed or requested and got no consequence, with the reason."""
    unclaimed = []
    for link, trace in zip(extraction, extraction.traced().traces, strict=True):
        if link.intent_strength == "strong" and not link.claimed:
            best = max(trace.candidates, key=lambda candidate: candidate.score, default=None)
            index, score = (best.index, best.score) if best else (None, None)
            unclaimed.append(
                UnclaimedIntent(trace.index, link.actor, link.intent_text, link.intent_type, trace.reason, index, score)
            )
    return unclaimed
