"""Unsupported answers. They never say that nothing is known, since a stored line may hold the answer."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from pybrain.model.answer import Answer, Evidence, Verdict, unsupported
from pybrain.model.names import UNSPACED, loose
from pybrain.model.wording import listed

_UNKNOWN = "unknown_names"
_LEFT_OPEN = (
    "question_not_understood",
    "unclear_moment",
    "entity_not_found",
    "attribute_not_found",
    "no_evidence",
    "no_link",
    "no_consequence",
)
"""Any other reason says that a name is unclear or something is in dispute, which a model would gloss over."""


def is_left_open(answer: Answer) -> bool:
    """Whether a model may be asked instead."""
    return answer.verdict is Verdict.UNSUPPORTED and answer.reason in _LEFT_OPEN


def not_found(names: Sequence[str], kinds: str, provenance: dict[str, Any], ending: str = ".") -> Answer:
    """`kinds` are the records that were consulted, such as "event or fact"."""
    explanation = f"No {kinds} is about {listed(names)}{ending}"
    return unsupported("entity_not_found", explanation, {**provenance, _UNKNOWN: list(names)})


def with_mentions(answer: Answer, passages_about: Callable[[str], Iterable[Evidence]]) -> Answer:
    """Adds to an answer from `not_found` which of its names speak in stored lines, or are mentioned there."""
    explanation = answer.explanation
    for name in answer.provenance.get(_UNKNOWN, ()):
        lines = [one for one in (*answer.passages, *passages_about(name)) if one.speaker]
        if own := [line for line in lines if loose(line.speaker or "") == loose(name)]:
            explanation = f"{explanation} {name} speaks in stored lines, as at step {own[0].step}."
        elif naming := [line for line in lines if _mentions(line.text, name)]:
            explanation = f"{explanation} Stored lines mention {name}, as at step {naming[0].step}."
    return replace(answer, explanation=explanation)


def _mentions(text: str, name: str) -> bool:
    letter = rf"[^\W{UNSPACED}]"
    return re.search(rf"(?<!{letter}){re.escape(name)}(?!{letter})", text, flags=re.IGNORECASE) is not None
