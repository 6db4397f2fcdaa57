"""A history in one vector, in which events fade as later ones come."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from pybrain.core.doubt import Doubt
from pybrain.errors import InputTypeError
from pybrain.model.answer import Answer, unsupported
from pybrain.model.validation import checked_token
from pybrain.model.values import checked_step, wrong_type
from pybrain.model.wording import counted
from pybrain.reason.answers import supported
from pybrain.reason.config import Config, checked_config
from pybrain.reason.geometry.math_engine import MathEngine, Vector, checked_vector
from pybrain.reason.geometry.retriever import Retriever
from pybrain.reason.geometry.symbols import AMPLITUDE, RelationPermuter, symbols
from pybrain.records import Token

_RECALLED = Doubt("recalled", "It was read from a noisy summary of the events.")
_AT_ONCE = 4096
_TICK = "the next moment"
_GAIN = np.int8(32 // AMPLITUDE)
"""Events are added at ±32, so that the sum saturates and old events fade."""


class TemporalMemory:
    """Each event, an integer or a name, permutes the `state` and is added to it. Of the events it keeps only a set."""

    def __init__(self, events: Iterable[Token] = (), config: Config | None = None) -> None:
        self.config = checked_config(config)
        self.state: Vector = np.zeros(self.config.dimensions, np.int8)
        self._count = 0
        self._permuter = RelationPermuter(self.config)
        self._events: dict[str, Token] = {}
        self._retriever = Retriever((), self.config)
        self.extend(events)

    def __len__(self) -> int:
        return self._count

    def append(self, event: Token) -> None:
        self.extend([event])

    def extend(self, events: Iterable[Token]) -> None:
        if isinstance(events, str) or not isinstance(events, Iterable):
            raise wrong_type("the events", "a sequence", events)
        try:
            tokens = [checked_token(event, "an event") for event in events]
        except InputTypeError:
            raise InputTypeError("each event must be an int or a str") from None
        names = [one if isinstance(one, str) else f" {one}" for one in tokens]  # Names are trimmed, so 5 is not "5".
        for start in range(0, len(names), _AT_ONCE):
            for symbol in symbols(names[start : start + _AT_ONCE], self.config.dimensions, self.config.seed) * _GAIN:
                self.state = MathEngine.add(self._permuter.bind(self.state, _TICK), symbol)
        self._events.update(zip(names, tokens, strict=True))
        self._count += len(names)

    def rewind(self, state: Vector, steps: int) -> Vector:
        """The state turned back, so that the event of `steps` ago stands out of the noise of the others."""
        state, order = checked_vector(state, "the state", self.config.dimensions), self._permuter.order(_TICK)
        steps = checked_step(steps)
        while steps:  # By squaring.
            if steps & 1:
                state = MathEngine.inverse_permute(state, order)
            order, steps = order[order], steps >> 1
        return state

    def recall(self, steps: int, state: Vector | None = None) -> Answer:
        """The event `steps` before the latest one, of the present `state` or of an earlier one."""
        probe = self.rewind(self.state if state is None else state, steps)
        provenance: dict[str, Any] = {
            "method": "temporal",
            "active_layers": [],
            "thresholds": {"similarity": self.config.min_similarity},
        }
        if steps >= self._count:
            return unsupported("step_out_of_range", f"The memory has had {counted(self._count, 'event')}.", provenance)
        if len(self._retriever) != len(self._events):
            self._retriever = Retriever(list(self._events), self.config)
        (best,) = self._retriever.nearest(probe, 1)
        provenance.update(distance=best.distance, similarity=best.similarity)
        if not self._retriever.stands_out(best):
            return unsupported("no_candidates", f"What happened {counted(steps, 'step')} ago has faded.", provenance)
        event = self._events[best.name]
        return supported(event, str(event), (), provenance, _RECALLED)
