"""Proofs as plain data, and as trees for people."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterator

from msgspec import Struct

from pybrain.model.answer import Evidence
from pybrain.model.wording import describe_record
from pybrain.records import Fact, Value

_DEEPEST = 12
_METHODS = {
    "rule": "by the rule",
    "world": "in the world",
    "transitive": "by transitivity",
    "symmetric": "by symmetry",
    "asymmetric": "by asymmetry",
    "inverse": "as the inverse",
    "inherited": "by inheritance",
    "single_valued": "as it has one value",
    "disjoint": "as the kinds are disjoint",
    "arbitrary_member": "take any one",
    "other_number": "singular and plural",
    "learned": "by a learned concept",
    "direct": "",
}


class Inference(Struct, frozen=True, gc=False, repr_omit_defaults=True):
    """A fact, and how it follows from `premises`, which are positions in the proof's `inferences`.

    `evidence` is the stored fact, the rule, the declaration or the events that this one inference uses; what
    is not in the log has step 0. `result` is that of a computation.
    """

    fact: Fact
    method: str
    evidence: tuple[Evidence, ...] = ()
    premises: tuple[int, ...] = ()
    result: Value = None
    plugin: str | None = None
    note: str | None = None


class Proof(Struct, frozen=True, gc=False):
    """Inferences, each after its premises, and the positions of those that the answer is about.

    The tree is kept flat so that a proof of any depth can be compared, pickled and written as JSON, and a
    premise that is used twice is there once. `str` draws it.
    """

    inferences: tuple[Inference, ...]
    conclusions: tuple[int, ...]

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self, place: Callable[[str, int | None], str] | None = None) -> Iterator[str]:
        """The trees. A branch that recurs, or lies too deep, is drawn once, under a number. `place` words a source."""
        uses = Counter((*self.conclusions, *(premise for one in self.inferences for premise in one.premises)))
        numbers: dict[int, int] = {}
        drawn: set[int] = set()
        roots = deque(self.conclusions)
        while roots:
            waiting = [(roots.popleft(), "", "", 0)]
            while waiting:
                index, lead, indent, depth = waiting.pop()
                inference = self.inferences[index]
                if inference.premises and (uses[index] > 1 or depth == _DEEPEST):
                    numbers.setdefault(index, len(numbers) + 1)
                if inference.premises and (index in drawn or depth == _DEEPEST):
                    yield f"{lead}{_claim(inference)}  see [{numbers[index]}]"
                    roots += [index] * (index not in drawn)
                    continue
                drawn.add(index)
                label = f"[{numbers[index]}] " if index in numbers else ""
                yield f"{lead}{label}{_claim(inference)}  {_why(inference, place or _place)}"
                for position, premise in enumerate(reversed(inference.premises)):
                    branch, below = ("├─ ", "│  ") if position else ("└─ ", "   ")
                    waiting.append((premise, indent + branch, indent + below, depth + 1))


def _claim(inference: Inference) -> str:
    return describe_record(inference.fact) + ("" if inference.result is None else f" = {inference.result}")


def _why(inference: Inference, place: Callable[[str, int | None], str]) -> str:
    method = f"computed by {inference.plugin}" if inference.plugin else _METHODS.get(inference.method, inference.method)
    cited = []
    for evidence in inference.evidence:
        where = f"step {evidence.step}, " * bool(evidence.step) + place(evidence.source, evidence.line)
        cited.append(where if evidence.text == _claim(inference) else f'{where} "{evidence.text}"')
    return f"({': '.join(filter(None, (method, inference.note, '; '.join(cited))))})"


def _place(source: str, line: int | None) -> str:
    return source if line is None else f"{source}:{line}"
