"""The transcript, annotated with every decision of the kernel."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from pybrain.causal.analysis import ContestedLine, contested_lines, unclaimed_strong_intents
from pybrain.causal.extraction import Extraction
from pybrain.causal.links import Candidate, CausalLink, IntentDebugTrace
from pybrain.causal.mask import ExcludedRange
from pybrain.causal.settings import LinkSettings

_EXCERPT = 72
# Controls, line separators, the marks that reorder text, and surrogates, which no stream can encode.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def render_trace(extraction: Extraction) -> Iterator[str]:
    """Lines of text, without line ends: the transcript with its annotations, then the unclaimed strong intents."""
    extraction = extraction.traced()
    intents = {trace.index: (link, trace) for link, trace in zip(extraction, extraction.traces, strict=True)}
    contested = {line.index: line for line in contested_lines(extraction)}
    answered: dict[int | None, list[int]] = defaultdict(list)
    for link in extraction:
        answered[link.consequence_anchor_index].append(link.intent_anchor_index)
    starting: dict[int, list[ExcludedRange]] = defaultdict(list)
    for span in extraction.mask.excluded_ranges:
        starting[span.start].append(span)

    for index, line in enumerate(extraction.lines):
        for span in starting.get(index, ()):
            lines = _label(span.start) + (f" to {_label(span.end)}" if span.end > span.start else "")
            yield from (f"── EXCLUDED {lines}: {span.reason} ──", "")
        heading = f"{_label(index)} {_escaped(line.speaker)}"
        if index in intents and (actor := intents[index][0].actor) != line.speaker:
            heading += f" ({_escaped(actor)})"
        yield heading if extraction.mask.eligible[index] else f"{heading} (excluded)"
        yield f'  "{_escaped(line.text)}"'
        if index in answered:
            yield f"  ├─ CONSEQUENCE of {', '.join(map(_label, answered[index]))}"
        if index in contested:
            yield _contest(contested[index])
        if index in intents:
            yield from _intent(extraction, *intents[index])
        yield ""

    unclaimed = unclaimed_strong_intents(extraction)
    yield f"Unclaimed Strong Intents ({len(unclaimed)})"
    for intent in unclaimed:
        yield f"  {_label(intent.index)} {_escaped(intent.actor)} {_excerpt(intent.text)}: {intent.reason}"


def _intent(extraction: Extraction, link: CausalLink, trace: IntentDebugTrace) -> Iterator[str]:
    yield f"  ├─ INTENT ({link.intent_strength}, {link.intent_type})"
    yield "  ├─ Eligible: true"
    yield f"  ├─ Candidates (K={extraction.settings.k_local}):{'' if trace.candidates else ' none'}"
    for candidate in trace.candidates:
        line = extraction.lines[candidate.index]
        yield f"  │    {_label(candidate.index)} {_escaped(line.speaker)} {_excerpt(line.text)}"
        yield f"  │      {_parts(candidate, extraction.settings)}"
        yield f"  │      final={candidate.score:.3f} {_outcome(candidate, trace)}"
    if trace.claimed_index is None:
        yield "  ├─ UNCLAIMED"
    else:
        yield f"  ├─ CLAIMED: {_label(trace.claimed_index)} ({link.consequence_type})"
    yield f"  └─ Reason: {trace.reason}"


def _parts(candidate: Candidate, settings: LinkSettings) -> str:
    parts = (
        f"dist={candidate.distance}  dScore={candidate.distance_score:.3f}"
        f"  lex={candidate.lexical_score:.2f}  ans={candidate.answer_boost:.2f}"
    )
    if candidate.uptake_boost:
        parts += f"  uptake={candidate.uptake_boost:.2f}"
    if settings.match_addressees:
        parts += f"  addressee={candidate.addressee_boost:+.2f}"
    if settings.penalize_monologues:
        parts += f"  monologue=×{candidate.monologue_factor:.2f}"
    return parts


def _outcome(candidate: Candidate, trace: IntentDebugTrace) -> str:
    if candidate.index == trace.claimed_index:
        return "✓ CLAIMED"
    if candidate.score < trace.threshold:
        return f"(below threshold {trace.threshold:g})"
    return "(outscored)" if candidate.taken_by is None else f"(taken by {_label(candidate.taken_by)})"


def _contest(line: ContestedLine) -> str:
    bids = (f"{_label(bid.index)} {bid.strength} {bid.score:.3f} {'won' if bid.won else 'lost'}" for bid in line.bids)
    return f"  ├─ CONTESTED: {', '.join(bids)}"


def _label(index: int) -> str:
    return f"[L{index:04}]"


def _excerpt(text: str) -> str:
    return f'"{_escaped(text if len(text) <= _EXCERPT else text[: _EXCERPT - 1] + "…")}"'


def _escaped(text: str) -> str:
    """Spells out whatever could move the cursor or forge a line of the trace."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)
