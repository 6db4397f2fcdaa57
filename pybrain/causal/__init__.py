"""What led to what: links from the intents in a transcript to the lines that answer them."""

from typing import TYPE_CHECKING

from pybrain import _lazy

if TYPE_CHECKING:
    from pybrain.causal.analysis import (
        Bid,
        ContestedLine,
        Coverage,
        DistanceCount,
        LinkStats,
        UnclaimedIntent,
        contested_lines,
        link_stats,
        unclaimed_strong_intents,
    )
    from pybrain.causal.cues import DEFAULT_CUES
    from pybrain.causal.extraction import Extraction, extract_links
    from pybrain.causal.links import Candidate, CausalLink, IntentDebugTrace
    from pybrain.causal.mask import (
        EligibilityMask,
        ExcludedRange,
        build_eligibility_mask,
        count_consecutive_eligible,
        find_next_eligible_line,
        get_exclusion_reasons,
        is_line_eligible,
    )
    from pybrain.causal.settings import LinkSettings
    from pybrain.causal.trace import render_trace

__all__ = [
    "DEFAULT_CUES",
    "Bid",
    "Candidate",
    "CausalLink",
    "ContestedLine",
    "Coverage",
    "DistanceCount",
    "EligibilityMask",
    "ExcludedRange",
    "Extraction",
    "IntentDebugTrace",
    "LinkSettings",
    "LinkStats",
    "UnclaimedIntent",
    "build_eligibility_mask",
    "contested_lines",
    "count_consecutive_eligible",
    "extract_links",
    "find_next_eligible_line",
    "get_exclusion_reasons",
    "is_line_eligible",
    "link_stats",
    "render_trace",
    "unclaimed_strong_intents",
]

_EXPORTS = {
    "analysis": (
        "Bid",
        "ContestedLine",
        "Coverage",
        "DistanceCount",
        "LinkStats",
        "UnclaimedIntent",
        "contested_lines",
        "link_stats",
        "unclaimed_strong_intents",
    ),
    "cues": ("DEFAULT_CUES",),
    "extraction": ("Extraction", "extract_links"),
    "links": ("Candidate", "CausalLink", "IntentDebugTrace"),
    "mask": (
        "EligibilityMask",
        "ExcludedRange",
        "build_eligibility_mask",
        "count_consecutive_eligible",
        "find_next_eligible_line",
        "get_exclusion_reasons",
        "is_line_eligible",
    ),
    "settings": ("LinkSettings",),
    "trace": ("render_trace",),
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = _lazy.exports(__name__, _EXPORTS)
