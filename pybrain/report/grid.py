"""The busiest cells of the map of cases, in a column for each number of activities that lead to them."""

from __future__ import annotations

from bisect import insort
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from pybrain.model.wording import counted, listed
from pybrain.report.cases import BOUNDARY, CaseLog
from pybrain.report.column import shade
from pybrain.report.text import legible

COLUMNS, ROWS = 28, 8

Tally: TypeAlias = tuple[int, ...]
"""The activities that lead to a cell, in ascending order: the same moves in any order end in the same cell."""


class Cell(NamedTuple):
    column: int
    row: int
    tally: Tally
    cases: int
    shade: int
    is_ending: bool
    words: str


class CaseGrid:
    def __init__(self, log: CaseLog) -> None:
        self._log = log
        visits = [Counter[Tally]() for _ in range(min(max(log.lengths.values()), COLUMNS))]
        onward = defaultdict[Tally, dict[int, int]](dict)
        for run, names in log.routes:
            done: list[int] = []
            for column, (activity, following) in zip(visits, pairwise((*run[: COLUMNS + 1], BOUNDARY)), strict=False):
                insort(done, activity)
                column[tally := tuple(done)] += len(names)
                onward[tally][following] = onward[tally].get(following, 0) + len(names)
        most = max(max(column.values()) for column in visits)
        self.columns, self.rows = len(visits), min(max(map(len, visits)), ROWS)
        cells = {
            tally: Cell(x, y, tally, count, shade(count, most), BOUNDARY in onward[tally], self._words(tally, onward))
            for x, column in enumerate(visits)
            for y, (tally, count) in enumerate(column.most_common(ROWS))
        }
        self.cells = list(cells.values())
        self.moves = [
            (cell, cells[reached])
            for tally, cell in cells.items()
            for activity in onward[tally]
            if (reached := tuple(sorted((*tally, activity)))) in cells
        ]
        self.elsewhere = [sum(count for _, count in column.most_common()[ROWS:]) for column in visits]
        """For each column, the cases in the cells that are not drawn."""

    def _words(self, tally: Tally, onward: dict[Tally, dict[int, int]]) -> str:
        nexts = Counter(onward[tally])
        done = (self._name(activity) + f" ×{times}" * (times > 1) for activity, times in Counter(tally).items())
        ways = (f"{self._name(activity)} {count:,}" for activity, count in nexts.most_common())
        return f"{counted(nexts.total(), 'case')} after {listed(done)}. Next: {listed(ways, 4)}."

    def _name(self, activity: int) -> str:
        return "the end" if activity == BOUNDARY else legible(self._log.activities[activity], 40)
