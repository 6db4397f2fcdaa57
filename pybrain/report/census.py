"""What a log holds, counted in one pass."""

from __future__ import annotations

from array import array
from collections import Counter
from itertools import compress

from pybrain.core.corrections import CORRECTING
from pybrain.model.batch import page_of, steps_of
from pybrain.store.log import EpisodicStore

_NAMING = ("subject", "resolved_subject", "object", "recipient")
_COLUMNS = frozenset({"kind", "time", "plausible", *_NAMING})
_CHANGING = frozenset({"event", *CORRECTING})


class Census:
    """Retracted records count too: they are part of the past that the timeline shows."""

    def __init__(self, log: EpisodicStore) -> None:
        self.kinds: Counter[str] = Counter()
        self.mentions: Counter[object] = Counter()
        self.changing_steps = array("q")
        """The steps at which the state may change."""
        self.plausible_events = 0
        times: list[int] = []
        for number in range(page_of(log.last) + 1):
            columns = log.scan(number, _COLUMNS).columns
            self.kinds.update(kinds := columns["kind"])
            self.changing_steps.extend(compress(steps_of(number), map(_CHANGING.__contains__, kinds)))
            if "event" in kinds:
                for name in _NAMING:
                    self.mentions.update(columns.get(name, ()))
                self.plausible_events += list(compress(kinds, columns.get("plausible", ()))).count("event")
            if given := [time for time in columns.get("time", ()) if time is not None]:
                times += min(given), max(given)
        self.period = (min(times), max(times)) if times else None
