"""A log of cases as a whole: what its cases follow, how they went, and how long each move took."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from pybrain.brain import Brain
from pybrain.cases import Cases, Judgement
from pybrain.errors import InputError
from pybrain.model.names import keyword
from pybrain.records import Value
from pybrain.report.contents import Contents, values_of
from pybrain.report.text import spelled

BOUNDARY = -1
"""Among the numbers of activities, the start of a run and its end."""
COMPARABLE = 20
"""Among fewer cases than this, none is called unusual."""

_UNUSUAL, _UNUSUAL_BITS = 12, 4
"""How many are listed, of those for which at most one case in 16 vouches."""
_FEW_ACTIVITIES = 12
_RECURRENCES = 4
"""More activities than a few must recur so often on average, or they are readings or ids and not a process."""
_CANDIDATES = 6


class Route(NamedTuple):
    """A variant, with its activities as numbers."""

    run: tuple[int, ...]
    names: list[str]


class Move(NamedTuple):
    """One activity straight after another. `wait` is the median, in seconds, where both have times."""

    source: int
    target: int
    times: int
    wait: float | None


class CaseLog:
    """Activities are numbered in the order of the commonest runs."""

    def __init__(self, brain: Brain, contents: Contents, attribute: str | None) -> None:
        self._cases, self.attribute = brain.cases(attribute), attribute
        self._numbers: dict[tuple[Value, bool], int] = {}
        self.routes = [Route(tuple(map(self._number, run)), names) for run, _, names in self._cases.variants()]
        self.steps = self._cases.steps()
        self.lengths = Counter({name: len(run) for run, names in self.routes for name in names})
        self.occurrences = Counter[int]()
        for run, names in self.routes:
            for activity in run:
                self.occurrences[activity] += len(names)
        self.standing = self._standing(brain)
        """For each case its last activity, or the value that the attribute has now, which may be none."""
        self.values = [activity for activity, _ in self._numbers]
        self.activities = list(map(spelled, self.values))
        self.moves = self._moves(contents.seconds)
        spans = ((contents.seconds[steps[0]], contents.seconds[steps[-1]]) for steps in self.steps.values())
        durations = [last - first for first, last in spans if first is not None and last is not None]
        self.duration = median(durations) if durations else None
        self.is_comparable = len(self.lengths) >= COMPARABLE

    def counts(self) -> list[tuple[int, int]]:
        """How many cases stand at each activity, the most first."""
        return Counter(self.standing.values()).most_common()

    def unusual(self) -> list[Judgement]:
        ranked = self._cases.unusual(_UNUSUAL) if self.is_comparable else []
        return [found for found in ranked if found.score >= _UNUSUAL_BITS]

    def scores(self) -> dict[str, float]:
        return self._cases.scores() if self.is_comparable else {}

    def _number(self, activity: Value) -> int:
        return self._numbers.setdefault((activity, isinstance(activity, bool)), len(self._numbers))

    def _standing(self, brain: Brain) -> dict[str, int]:
        if self.attribute is None:
            return {name: run[-1] for run, names in self.routes for name in names}
        known = values_of(brain.replay(doubts=False))[self.attribute]
        return {name: self._number(known[name]) if name in known else BOUNDARY for name in self.lengths}

    def _moves(self, seconds: list[float | None]) -> list[Move]:
        counts, waits = Counter[tuple[int, int]](), defaultdict[tuple[int, int], list[float]](list)
        for run, names in self.routes:
            for pair in pairwise((BOUNDARY, *run, BOUNDARY)):
                counts[pair] += len(names)
            theirs = [waits[pair] for pair in pairwise(run)]
            for name in names:
                times = pairwise(map(seconds.__getitem__, self.steps[name]))
                for found, (before, after) in zip(theirs, times, strict=False):
                    if before is not None and after is not None:
                        found.append(after - before)
        return [
            Move(*pair, count, median(waits[pair]) if waits[pair] else None) for pair, count in counts.most_common()
        ]


def case_log_of(brain: Brain, contents: Contents, attribute: str) -> CaseLog:
    """The attribute may be spelled loosely, as for `Brain.cases`."""
    if not len(brain.cases(attribute)):
        raise InputError(f"no event gives a value to {attribute}, so there are no cases that follow it")
    alike = (key for key in contents.assigned if keyword(key) == keyword(attribute))
    return CaseLog(brain, contents, attribute if attribute in contents.assigned else next(alike, "location"))


def find_case_log(brain: Brain, contents: Contents) -> CaseLog | None:
    """By the subjects' actions if those make a process, or else by the attribute that changes most often."""
    if (
        set(contents.of_events("action")) - {"sets"}
        and _changes(cases := brain.cases())
        and not _is_story(contents, cases)
    ):
        return CaseLog(brain, contents, None)
    changes = {attribute: _changes(brain.cases(attribute)) for attribute in contents.assigned[:_CANDIDATES]}
    best = max(changes, key=changes.__getitem__, default=None)
    return CaseLog(brain, contents, best) if best is not None and changes[best] else None


def _is_story(contents: Contents, cases: Cases) -> bool:
    """Whether most of those who act go places or handle things, which the timeline shows better."""
    placed = {name for attribute in ("location", "held_by") for name in contents.owners.get(attribute, ())}
    return 2 * len(placed) >= len(cases) and "location" not in contents.assigned


def _changes(cases: Cases) -> float:
    """How often a case goes on to another activity, for each bit of variety. It is 0 unless they make a process."""
    variants = cases.variants() if len(cases) > 1 else []
    activities = {activity for variant in variants for activity in variant.run}
    events = sum(len(variant.run) * variant.count for variant in variants)
    is_text = all(isinstance(activity, str) for activity in activities)
    most = max(_FEW_ACTIVITIES, events // _RECURRENCES if is_text else 0)
    if not 1 < len(activities) <= most or any(isinstance(activity, float) for activity in activities):
        return 0
    changes = sum(variant.count for variant in variants for one, other in pairwise(variant.run) if one != other)
    return changes / len(activities).bit_length()
