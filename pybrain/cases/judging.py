"""Saying why a run is unusual."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from pybrain.cases.runs import Runs
from pybrain.core.context import Context
from pybrain.memory import Assessment
from pybrain.model.answer import Evidence
from pybrain.model.wording import counted, listed
from pybrain.records import Value

_NAMED = 5
"""How many of the activities that are missing, or extra, are named and cited."""
_LONGEST_ALIGNED = 4096
"""The nearest case is not sought for a longer run, since that takes its length times the log's."""
_PARTIAL_SUPPORT = {"tally": "which has the support of {}", "repeats": "and {} had it more than half as often"}
"""How to word the traits that a case supports by being close to the run, without having them exactly."""


class Judgement(Struct, frozen=True, repr_omit_defaults=True):
    """A run beside the known cases. It is `unusual` if none vouches for it.

    `score` is in bits: 0 if all vouch for it, and one more each time that their share halves. `evidence` has the lines
    that the `explanation` speaks of.
    """

    name: str | None
    unusual: bool
    score: float
    running: bool
    explanation: str
    evidence: tuple[Evidence, ...] = ()
    nearest: str | None = None
    """The most similar of the ended cases that are more usual, if the run has ended and has at most 4,096 activities.
    `missing` and `extra` are beside it."""
    missing: tuple[Value, ...] = ()
    extra: tuple[Value, ...] = ()


class AskedRun(NamedTuple):
    """A run that a question is about, and its case if it was given by name."""

    tokens: NDArray[np.uint32]
    activities: list[Any]
    number: int | None = None


def bits(support: Any, known: int) -> Any:
    return np.log2((known + 1) / (support + 1.0))


def judgement(runs: Runs, context: Context, asked: AskedRun, *, ended: bool, in_full: bool) -> Judgement:
    """Of a usual run only the rarest trait is given, unless it is to be explained `in_full`."""
    number = asked.number
    found = runs.map.judge(asked.tokens, ended=ended) if number is None else runs.map.judge_case(number, ended=ended)
    case = _Explanation(runs, asked, found, ended=ended)
    if not found.known:
        sentences = ["There is no other case to compare it with."]
    elif found.support == found.known:
        sentences = [f"Nothing in it is rare among {counted(found.known, 'known case')}."]
    elif found.support and not in_full:
        sentences = [case.rarest_trait()]
    else:
        sentences = [case.rarest_trait(), *case.departure(), *case.differences()]
    if not ended:
        sentences.append("It is still running, so how it ends is not judged.")
    if number is not None:
        steps = runs.steps(runs.places(number))
        case.steps = case.steps or steps[-1:]
        if number in runs.unsure:
            sentences.append("Its times do not settle the order of its events.")
        if doubt := context.doubts.records(steps if context.doubts.are_possible() else ()):
            sentences.append(doubt.explanation)
    return Judgement(
        None if number is None else runs.names([number])[0],
        found.known > 0 and found.support == 0,
        float(bits(found.support, found.known)),
        not ended,
        " ".join(sentences),
        tuple(map(context.log.cite, dict.fromkeys(case.steps))),
        case.nearest,
        case.missing,
        case.extra,
    )


class _Explanation:
    """Each method gives sentences, and notes the steps that they speak of."""

    def __init__(self, runs: Runs, asked: AskedRun, found: Assessment, *, ended: bool) -> None:
        self._runs, self._asked, self._found, self._ended = runs, asked, found, ended
        self.steps: list[int] = []
        self.nearest: str | None = None
        self.missing: tuple[Value, ...] = ()
        self.extra: tuple[Value, ...] = ()

    def rarest_trait(self) -> str:
        found, trait = self._found, self._trait()
        if not found.sharing:
            return f"It {trait}, unlike any known case{', but new successions are common' * bool(found.support)}."
        peers = f"{found.sharing:,} of {counted(found.known, 'known case')}"
        return f"It {trait}, {_PARTIAL_SUPPORT.get(found.trait, 'like {}').format(peers)}."

    def departure(self) -> Iterator[str]:
        found, tokens = self._found, self._asked.tokens
        own = tokens[found.followed] if found.followed < len(tokens) else None
        onward = [self._activity(token) for token in found.onward if token is not None and token != own]
        ways = [f"went on with {' or '.join(onward)}"] if onward else []
        if own is not None:
            ways += ["ended"] * (None in found.onward)
            there = f", where known cases {', or '.join(ways)}" * bool(ways)
            yield f"It left the map at its activity {found.followed + 1}, {self._cited(found.followed)}{there}."
        elif ways and found.position == len(tokens) and self._is_odd_place_to_end():
            yield f"It ended early, at {self._cited(len(tokens) - 1)}, where known cases {ways[0]}."

    def differences(self) -> Iterator[str]:
        runs, asked = self._runs, self._asked
        if not self._ended or len(asked.tokens) > _LONGEST_ALIGNED:
            return
        is_candidate = ~runs.is_running & (runs.supports > self._found.support)
        if not is_candidate.any():  # The known cases may be too few to vouch for one another.
            is_candidate = ~runs.is_running & (runs.supports >= self._found.support)
        if asked.number is not None:
            is_candidate[asked.number] = False
        if not is_candidate.any():
            return
        number = int(np.where(is_candidate, runs.likeness(asked.tokens), -1).argmax())
        places = runs.places(number)
        theirs, ours = runs.tokens[places].tolist(), asked.tokens.tolist()
        [self.nearest], spelled = runs.names([number]), dict(zip(ours, asked.activities, strict=True))
        missing, extra = Counter(theirs) - Counter(ours), Counter(ours) - Counter(theirs)
        spelled |= zip(theirs, runs.activities(runs.tokens[places]), strict=True)
        self.missing, self.extra = (tuple(spelled[token] for token in some.elements()) for some in (missing, extra))
        last_places = dict(zip(theirs, places.tolist(), strict=True))
        self.steps += runs.steps([last_places[token] for token in missing][:_NAMED] or places[-1:])
        changes = [
            wording.format(_tallied((spelled[token], times) for token, times in some.items()))
            for wording, some in (("lacks {}", missing), ("adds {}", extra))
            if some
        ]
        same = "has the same run" if theirs == ours else "has the same activities in another order"
        yield f"Beside the nearest case, {self.nearest}, it {' and '.join(changes) or same}."

    def _is_odd_place_to_end(self) -> bool:
        """Most cases went on from its last cell, or no other ended there."""
        found = self._found
        return found.onward[0] is not None or (not found.support and found.trait != "succession")

    def _trait(self) -> str:
        found, tokens = self._found, self._asked.tokens
        if found.position == len(tokens):
            if found.lacking is not None:
                return f"ended without {self._activity(found.lacking)}"
            if found.trait == "succession":
                return f"ended after {self._cited(found.position - 1)}"
            return "ended with this mix of activities" if found.trait == "tally" else "has ended"
        it = self._cited(found.position)
        if found.lacking is not None:
            return f"has {it} without {self._activity(found.lacking)} before it"
        if found.trait == "succession":
            before = self._asked.activities[found.position - 1]
            return f"has {it} straight after {before}" if found.position else f"begins with {it}"
        times = np.count_nonzero(tokens == tokens[found.position])
        return f"has {it} {times} times" if found.trait == "repeats" else f"has {it}"

    def _cited(self, position: int) -> str:
        activity, number = self._asked.activities[position], self._asked.number
        if number is None:
            return str(activity)
        self.steps += self._runs.steps([self._runs.starts[number] + 1 + position])
        return f"{activity} (step {self.steps[-1]})"

    def _activity(self, token: int) -> str:
        return str(self._runs.case_rows.activities.cells[token])


def _tallied(tally: Iterable[tuple[Value, int]]) -> str:
    return listed((f"{activity}{f' ({times} times)' * (times > 1)}" for activity, times in tally), _NAMED)
