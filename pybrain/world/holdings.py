"""Inventories in the history.

They are kept as gains and losses, since a holder may have very many items. Summaries in between bound how many
of those a lookup has to read.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from functools import reduce
from itertools import chain, compress
from operator import iadd, not_
from typing import Any

from pybrain.model.times import Position
from pybrain.store.history import History
from pybrain.store.tracks import Change, fields_of, position_of
from pybrain.world.cells import INVENTORY, SUMMARY

_SUMMARY_EVERY = 64


def held(history: History, holder: str, known: int, before: Position | None = None) -> dict[str, int]:
    """The holder's items in the order of their coming, each with the step that brought it."""
    items, summary = _summarised(history, holder, known, before)
    start, later = position_of(summary), []
    for change in history.track(holder, INVENTORY).back(known, before):
        if (change.tick, change.step) <= start:
            break
        later.append((change.step, change.value))
    apply(items, reversed(later))
    return items


def apply(items: dict[str, int], changes: Iterable[tuple[int, Any]]) -> None:
    """Take in gains and losses, each with its step."""
    for step, value in changes:
        if type(value) is str:
            items[value] = step
        else:
            items.pop(value[0], None)


def summarise(history: History, holder: str) -> None:
    """Add the summaries that are due."""
    items, summary = _summarised(history, holder, sys.maxsize, None)
    later = reduce(iadd, history.track(holder, INVENTORY).onward((summary.tick, summary.step + 1)))
    steps, values, ticks, _, _, sinces, untils = fields_of(later)
    since, done = summary.since, 0
    while (end := _next_stop(steps, untils, done + max(_SUMMARY_EVERY, len(items)))) is not None:
        part, done = slice(done, end), end
        changes: Iterable[tuple[int, Any]] = zip(steps[part], values[part], strict=True)
        apply(items, compress(changes, map(not_, untils[part])))
        # A summary holds from the last step that had a say in any change up to it.
        since = max(since, *steps[part], *filter(None, sinces[part] + untils[part]))
        flat = tuple(chain.from_iterable(items.items()))
        history.insert(holder, SUMMARY, Change(steps[end - 1], flat, ticks[end - 1], since=since))


def _next_stop(steps: list[int], untils: list[int], least: int) -> int | None:
    """How many changes, at least `least`, a summary can stand for.

    It cannot part the changes of one event. Nor can it end in an undone one: that may lie beyond the end of the
    timeline, where the summary would hide what comes next.
    """
    ends = range(least, len(steps) + 1)
    return next((end for end in ends if not untils[end - 1] and steps[end - 1] not in steps[end : end + 1]), None)


def _summarised(history: History, holder: str, known: int, before: Position | None) -> tuple[dict[str, int], Change]:
    summary = history.track(holder, SUMMARY).latest(known, before) or Change(0, ())
    flat: Any = summary.value
    return dict(zip(flat[::2], flat[1::2], strict=True)), summary
