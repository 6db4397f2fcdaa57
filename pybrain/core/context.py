"""The three things that every answer needs: the moment, the names and the doubts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from pybrain.core.corrections import Corrections
from pybrain.core.doubt import Doubts
from pybrain.core.index import NameIndex
from pybrain.core.moment import Moment
from pybrain.core.names import AmbiguousName, Names, NameSource
from pybrain.model.batch import Batch
from pybrain.model.names import exact, loose_forms
from pybrain.store.log import EpisodicStore

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_TIMELESS = ("rule", "declaration")


def tick_of(batch: Batch, row: int) -> int:
    """From when a record counts: for a rule or a declaration without a time, always."""
    return 0 if batch.cell("kind", row) in _TIMELESS and batch.cell("time", row) is None else batch.tick(row)


class Context:
    """It is also the `NameSource` for events. `other_names` gives the sources for the other kinds of record."""

    __slots__ = ("_other_names", "corrections", "doubts", "index", "log", "moment", "names")

    def __init__(
        self,
        log: EpisodicStore,
        corrections: Corrections,
        index: NameIndex,
        moment: Moment,
        other_names: Callable[[Context], Iterable[NameSource]],
    ) -> None:
        self.log = log
        self.corrections = corrections
        self.index = index
        self.moment = moment
        self.names = Names(corrections, moment.known)
        self.doubts = Doubts(log, corrections, index, moment, self.names)
        self._other_names = other_names

    @property
    def is_whole(self) -> bool:
        """Whether every record that is not retracted counts."""
        return self.moment.known == self.log.last and self.moment.before is None

    def counts(self, step: int) -> bool:
        """Whether the record is known, is not retracted, and has happened."""
        moment = self.moment
        if step > moment.known or self.corrections.is_retracted(step, moment.known):
            return False
        if moment.before is None:
            return True
        page, row = self.log.locate(step)
        return moment.includes((tick_of(page, row), step), is_local=page.is_local(row))

    def counts_each(
        self, steps: NDArray[np.int64], ticks: NDArray[np.int64], is_local: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        """`counts` for ascending steps, whose ticks are those of `tick_of`."""
        moment = self.moment
        counting = steps <= moment.known
        for first, last in self.corrections.retracted(int(steps[0]), int(steps[-1]), moment.known):
            counting[steps.searchsorted(first) : steps.searchsorted(last, "right")] = False
        for limit, rows in ((moment.before, ~is_local), (moment.reach, is_local)):
            if limit is not None:
                counting &= ~rows | (ticks < limit[0]) | ((ticks == limit[0]) & (steps < limit[1]))
        return counting

    def resolve(self, asked: str) -> str | None:
        """The stored spelling that is meant, which may be an alias."""
        if self.knows(asked := exact(asked)):  # This spares most questions the other views.
            return asked
        return self.names.resolve(asked, [self, *self._other_names(self)])

    def respelled(self, names: list[str]) -> set[str]:
        """Those of many exact names that `resolve` takes for another spelling in an event or an alias."""
        keys, with_article = loose_forms(names), loose_forms([f"the {name}" for name in names])
        stored, aliased = self.index.spellings_of_many({*keys, *with_article}), self.corrections.spellings
        found = set()
        for name, key, other in zip(names, keys, with_article, strict=True):
            if stored.get(key, [name]) != [name] or other in stored or key in aliased or other in aliased:
                with suppress(AmbiguousName):
                    if self.resolve(name) not in (None, name):
                        found.add(name)
        return found

    def knows(self, name: str) -> bool:
        return name in self.spellings(name)

    def spellings(self, name: str) -> list[str]:
        return self.index.spellings(name, self.moment.known)

    def is_live(self, name: str) -> bool:
        return any(map(self.counts, self.index.steps_naming([name], self.moment.known)))
