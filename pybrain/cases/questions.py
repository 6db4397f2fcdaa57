"""The questions that can be asked of a brain's cases."""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count, pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from pybrain import _core
from pybrain.cases.judging import AskedRun, Judgement, bits, judgement
from pybrain.cases.runs import Runs
from pybrain.cases.view import CaseView, RunsAt
from pybrain.core.context import Context
from pybrain.core.doubt import respelling
from pybrain.errors import InputError
from pybrain.memory import Prediction
from pybrain.memory.highest import highest
from pybrain.model.answer import Evidence
from pybrain.model.values import checked_name, checked_value, wrong_type
from pybrain.model.wording import listed
from pybrain.records import Value

T = TypeVar("T")

Run: TypeAlias = Iterable[Value]
"""Activities in order."""


class SimilarCase(NamedTuple):
    name: str
    score: float
    """Twice the activities that both runs have in the same order, over those of both. It is 1 if they are equal."""
    evidence: list[Evidence]
    """Its events."""


class Variant(NamedTuple):
    """A distinct run, and the cases that have it."""

    run: tuple[Value, ...]
    count: int  # type: ignore[assignment]  # It hides tuple.count, which has no use here.
    names: list[str]


class Cases:
    """A case is a subject, and its run is its activities in time order. `Brain.cases` makes this.

    Each call sees all that has been committed. Where one takes a `case`, that is a name or a list of activities. Names
    come in the order of their cases' first events.
    """

    def __init__(
        self, read: Callable[[Callable[[Context], Any]], Any], view: Callable[[], CaseView], attribute: str | None
    ) -> None:
        self._read, self._view, self._attribute = read, view, attribute
        self._latest: RunsAt | None = None
        self._notes: list[str] = []
        len(self)  # So that a wrong attribute or moment raises here, and not at the first question.

    def __len__(self) -> int:
        return self._ask(lambda runs, _: len(runs))

    def run(self, name: str) -> list[Value]:
        """A case's activities."""
        return self._ask(lambda runs, context: self._named(runs, context, name).activities)

    def through(self, run: Run, *, gaps: bool = False) -> list[str]:
        """The cases that have these activities one straight after the other, or with `gaps` in this order."""

        def through(runs: Runs, context: Context) -> list[str]:
            tokens = self._given(runs, context, run).tokens
            if len(tokens) > 1 and len(unsure := runs.unsure):
                for token in np.unique(tokens):
                    unsure = np.intersect1d(unsure, runs.case_at(np.flatnonzero(runs.tokens == token)))
                self._note_order(runs, unsure)
            return runs.names(runs.passing(tokens, gaps=gaps))

        return self._ask(through)

    def evidence(self, name: str, run: Run | None = None, *, gaps: bool = False) -> list[Evidence]:
        """A case's events in time order, or only those by which it first went `through` a run."""

        def evidence(runs: Runs, context: Context) -> list[Evidence]:
            case = self._named(runs, context, name)
            places = runs.places(case.number or 0)
            if run is not None:
                wanted = self._given(runs, context, run).tokens
                places = places[_first_match(case.tokens.tolist(), wanted.tolist(), gaps=gaps)]
            return list(map(context.log.cite, runs.steps(places)))

        return self._ask(evidence)

    def steps(self) -> dict[str, list[int]]:
        """For every case at once, the steps of its events in time order."""

        def steps(runs: Runs, _: Context) -> dict[str, list[int]]:
            every, bounds = runs.steps(slice(-1)), pairwise(runs.starts.tolist())
            return dict(zip(runs.names(slice(None)), (every[start + 1 : stop] for start, stop in bounds), strict=True))

        return self._ask(steps)

    def predict(self, case: str | Run, limit: int | None = None) -> list[Prediction[Value]]:
        """What it does next if it goes on, as `(activity, probability)` pairs, likeliest first.

        Each pair also has the `steps` that back it. An empty run gives what cases begin with. It warns of a named case
        that seems to have ended.
        """

        def predict(runs: Runs, context: Context) -> list[Prediction[Value]]:
            asked = self._asked(runs, context, case, may_be_empty=True)
            if asked.number in runs.unsure:
                self._note_order(runs, [asked.number])
            rows, cells = _core.predict_in_runs(runs.tokens, asked.tokens), runs.case_rows.activities.cells
            if rows and asked.number is not None and not runs.is_running[asked.number]:
                self._notes.append(f"{case} seems to have ended; this is what it does next only if it goes on")
            return [
                Prediction(cells[token], share, sorted(runs.steps(np.array(ends) - 1)), min(length, len(asked.tokens)))
                for token, share, ends, length in rows[: _core.as_limit(limit, len(rows))]
            ]

        return self._ask(predict)

    def judge(self, case: str | Run, *, running: bool | None = None) -> Judgement:
        """Compare it with the known cases, or a named case with the others. Nothing is learned from it.

        Unless `running` says, a list of activities is a whole run, and a named case is running if cases have more
        often gone on than stopped after its last activity and as long a silence.
        """
        if not isinstance(running, bool | None):
            raise wrong_type("running", "True, False or None", running)

        def judge(runs: Runs, context: Context) -> Judgement:
            asked = self._asked(runs, context, case)
            if not len(runs):
                raise InputError("there are no cases to compare it with")
            is_running = asked.number is not None and runs.is_running[asked.number] if running is None else running
            return judgement(runs, context, asked, ended=not is_running, in_full=False)

        return self._ask(judge)

    def unusual(self, limit: int = 10) -> list[Judgement]:
        """The cases for which the fewest others vouch, each with the reason. Those for which most do are left out."""

        def unusual(runs: Runs, context: Context) -> list[Judgement]:
            majority = (len(runs) - 1) // 2 + 1 if len(runs) > 1 else 0
            numbers = _best_cases(np.maximum(majority - runs.supports.astype(int), 0), limit)
            return [
                judgement(runs, context, _case(runs, number), ended=not runs.is_running[number], in_full=True)
                for number in numbers
            ]

        return self._ask(unusual)

    def scores(self) -> dict[str, float]:
        """The score that `judge` gives each case, all at once."""

        def scores(runs: Runs, _: Context) -> dict[str, float]:
            return dict(zip(runs.names(slice(None)), bits(runs.supports, len(runs) - 1).tolist(), strict=True))

        return self._ask(scores)

    def similar(self, case: str | Run, limit: int = 5) -> list[SimilarCase]:
        """The other cases whose runs are most like it, whatever was dropped, added or replaced."""

        def similar(runs: Runs, context: Context) -> list[SimilarCase]:
            asked = self._asked(runs, context, case)
            likeness = runs.likeness(asked.tokens)
            if asked.number is not None:
                likeness[asked.number] = 0
            numbers = _best_cases(likeness, limit)
            return [
                SimilarCase(name, float(likeness[number]), list(map(context.log.cite, runs.steps(runs.places(number)))))
                for number, name in zip(numbers, runs.names(numbers), strict=True)
            ]

        return self._ask(similar)

    def variants(self, limit: int | None = None) -> list[Variant]:
        """The distinct runs, the commonest first."""

        def variants(runs: Runs, _: Context) -> list[Variant]:
            names = defaultdict(list)
            for name, (start, stop) in zip(runs.names(slice(None)), pairwise(runs.starts.tolist()), strict=True):
                names[runs.tokens.data[start + 1 : stop].tobytes()].append(name)
            self._note_order(runs, runs.unsure)
            ranked = sorted(names.items(), key=lambda variant: -len(variant[1]))
            return [
                Variant(tuple(runs.activities(np.frombuffer(run, np.uint32))), len(cases), cases)
                for run, cases in ranked[: _core.as_limit(limit, len(ranked))]
            ]

        return self._ask(variants)

    def _ask(self, work: Callable[[Runs, Context], T]) -> T:
        def answer(context: Context) -> tuple[T, list[str]]:
            self._latest, self._notes = self._view().runs_at(context, self._attribute, self._latest), []
            return work(self._latest.runs, context), self._notes

        result: T
        result, notes = self._read(answer)
        for note in notes:
            warnings.warn(note, stacklevel=3)
        return result

    def _asked(self, runs: Runs, context: Context, case: str | Run, *, may_be_empty: bool = False) -> AskedRun:
        if isinstance(case, str):
            return self._named(runs, context, case)
        return self._given(runs, context, case, may_be_empty=may_be_empty)

    def _named(self, runs: Runs, context: Context, name: str) -> AskedRun:
        if (number := runs.number(name := checked_name(name, "the name"))) is None:
            stored = context.resolve(name) or name
            if (number := runs.number(context.names.canonical(stored))) is None:
                raise InputError(f"there is no case {name!r}; give a run as a list of activities")
            if doubt := respelling(name, stored):
                self._notes.append(doubt.explanation)
        return _case(runs, number)

    def _given(self, runs: Runs, context: Context, run: Run, *, may_be_empty: bool = False) -> AskedRun:
        check = checked_name if self._attribute is None else checked_value
        activities = [check(activity, "an activity") for activity in _core.sequence_items(run, "a run")]
        if not (activities or may_be_empty):
            raise InputError("a run must hold at least one activity")
        if self._attribute is not None:
            activities = list(map(context.names.canonical, activities))
        known = runs.case_rows.activities
        unknown: dict[Value, int] = defaultdict(count(len(known.cells)).__next__)
        tokens = [known.find(activity) or unknown[activity] for activity in activities]
        return AskedRun(np.array(tokens, np.uint32), activities)

    def _note_order(self, runs: Runs, numbers: Any) -> None:
        if len(numbers):
            cases = listed(runs.names(numbers), 3)
            self._notes.append(f"the times do not settle the order of the events of {cases}, which may change this")


def _case(runs: Runs, number: int) -> AskedRun:
    tokens = runs.tokens[runs.places(number)]
    return AskedRun(tokens, runs.activities(tokens), number)


def _best_cases(scores: Any, limit: int) -> list[int]:
    """The cases with the highest scores above 0, and of equal ones the earliest."""
    return highest(scores, _core.as_limit(limit, int(np.count_nonzero(scores))))


def _first_match(tokens: list[int], wanted: list[int], *, gaps: bool) -> list[int]:
    """The positions, or none."""
    if not gaps:
        ends = _core.find_in_runs(tokens, wanted).tolist()
        return list(range(ends[-1] - len(wanted), ends[-1])) if ends else []
    positions: list[int] = []
    for position, token in enumerate(tokens):
        if len(positions) < len(wanted) and token == wanted[len(positions)]:
            positions.append(position)
    return positions if len(positions) == len(wanted) else []
