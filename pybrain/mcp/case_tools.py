"""The tool that follows each subject as a case."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from pybrain.brain import Brain
from pybrain.errors import InputError
from pybrain.mcp.tool import (
    MAX_TEXT,
    At,
    Citation,
    Limit,
    Name,
    Rank,
    Result,
    Scalar,
    Tool,
    bounded,
    citation,
    moment,
    page,
    with_notes,
)
from pybrain.model.answer import Evidence

if TYPE_CHECKING:
    from pybrain.cases import Cases, Judgement

_CITED = 5
_TAKING_A_CASE = ("through", "predict", "judge", "similar")


class CaseResult(Result, frozen=True):
    """A case, a variant with its first case, or a predicted activity."""

    name: str | None = None
    activities: Any = None
    count: int | None = None
    activity: Any = None
    probability: float | None = None
    score: float | None = None
    unusual: bool | None = None
    running: bool | None = None
    explanation: str | None = None
    evidence: tuple[Citation, ...] = ()


class CaseResults(Result, frozen=True):
    cases: int
    results: list[CaseResult]
    total: Annotated[int | None, Meta(description="For through and variants: how many there are in all.")] = None
    next_offset: int | None = None
    notes: tuple[str, ...] = ()


class CasesTool(Tool, frozen=True):
    """Follow each subject's own activities in time order: which went this way, what is next, which are odd."""

    title = "Ask about cases"

    question: Literal["variants", "unusual", "through", "predict", "judge", "similar"]
    activities: Annotated[list[Scalar] | None, Meta(description="A run, for through, predict, judge and similar.")] = (
        None
    )
    name: Annotated[Name | None, Meta(description="A stored case, in place of activities.")] = None
    attribute: Annotated[Name | None, Meta(description="Follow its values. Default: the actions.")] = None
    gaps: Annotated[bool, Meta(description="For through: allow other activities between.")] = False
    running: Annotated[bool | None, Meta(description="For judge: whether the run is unfinished.")] = None
    at: At = None
    limit: Limit = 5
    offset: Rank = 0

    def run(self, brain: Brain) -> CaseResults:
        given = (self.activities is not None) + (self.name is not None)
        if given != (takes_case := self.question in _TAKING_A_CASE):
            raise InputError(
                f"{self.question} takes {'either activities or' if takes_case else 'no activities and no'} name"
            )
        results, notes = with_notes(lambda: brain.in_snapshot(lambda: self._answer(brain)))
        return replace(results, notes=notes)

    def _answer(self, brain: Brain) -> CaseResults:
        cases = brain.cases(self.attribute, moment(self.at))
        found, show = self._found(brain, cases)
        results, next_offset = page(found, self.offset, self.limit, show)
        total = len(found) if self.question in ("through", "variants") else None
        return CaseResults(len(cases), results, total, next_offset)

    def _found(self, brain: Brain, cases: Cases) -> tuple[Sequence[Any], Callable[[Any], CaseResult]]:
        """The answers as far as one past the page, and how one is shown."""
        case, most = self.name or self.activities or [], self.offset + self.limit + 1
        cited = partial(_cited, brain)
        match self.question:
            case "variants":
                return cases.variants(), lambda one: CaseResult(bounded(one.names[0]), bounded(one.run), one.count)
            case "unusual":
                return cases.unusual(most), partial(_judged, brain)
            case "judge":
                return [cases.judge(case, running=self.running)], partial(_judged, brain)
            case "through":
                run = cases.run(case) if isinstance(case, str) else case
                return cases.through(run, gaps=self.gaps), lambda name: CaseResult(
                    bounded(name), evidence=cited(cases.evidence(name, run, gaps=self.gaps))
                )
            case "predict":
                return cases.predict(case, most), lambda guess: CaseResult(
                    activity=bounded(guess.symbol),
                    probability=round(guess.probability, 4),
                    evidence=cited([brain.evidence(guess.steps[-1])]),
                )
            case "similar":
                return cases.similar(case, most), lambda one: CaseResult(
                    bounded(one.name),
                    bounded(cases.run(one.name)),
                    score=round(one.score, 4),
                    evidence=cited(one.evidence[:1]),
                )


def _cited(brain: Brain, evidence: Sequence[Evidence]) -> tuple[Citation, ...]:
    return tuple(page(evidence, 0, _CITED, partial(citation, brain), 4 * MAX_TEXT)[0])


def _judged(brain: Brain, found: Judgement) -> CaseResult:
    return CaseResult(
        found.name and bounded(found.name),
        score=round(found.score, 2),
        unusual=found.unusual,
        running=found.running,
        explanation=bounded(found.explanation, 2 * MAX_TEXT),
        evidence=_cited(brain, found.evidence),
    )


TOOLS: tuple[type[Tool], ...] = (CasesTool,)
