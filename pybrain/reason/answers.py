"""How each mode of reasoning builds its `Answer`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from pybrain.core.doubt import Doubt
from pybrain.model.answer import Answer, Evidence, Truth, Verdict


def supported(
    value: Any, text: str, evidence: tuple[Evidence, ...], provenance: dict[str, Any], doubt: Doubt | None = None
) -> Answer:
    """Certain, or with a doubt only plausible."""
    if doubt is None:
        return Answer(Verdict.SUPPORTED, Truth.TRUE_CERTAIN, value, text, evidence, provenance)
    return Answer(Verdict.SUPPORTED, Truth.PLAUSIBLE, value, text, evidence, provenance, *doubt[:2])


def doubted(answer: Answer, doubt: Doubt | None) -> Answer:
    """Only plausible, if it was certain and there is a doubt."""
    if doubt is None or answer.truth not in (Truth.TRUE_CERTAIN, Truth.FALSE):
        return answer
    return replace(answer, truth=Truth.PLAUSIBLE, reason=doubt.reason, explanation=doubt.explanation)


def disproved(evidence: tuple[Evidence, ...], provenance: dict[str, Any]) -> Answer:
    return Answer(Verdict.SUPPORTED, Truth.FALSE, False, "no", evidence, provenance)


def conflicting(reason: str, explanation: str, evidence: tuple[Evidence, ...], provenance: dict[str, Any]) -> Answer:
    return Answer(Verdict.CONFLICTING, Truth.UNKNOWN, None, None, evidence, provenance, reason, explanation)


def cited(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
    """The records of the log, each once and in order."""
    by_step = {one.step: one for one in evidence if one.step}
    return tuple(by_step[step] for step in sorted(by_step))
