"""Inventories in the history.

They are kept as gains and losses, since a holder may have very many items. Summaries in between bound how many
of those a lookup has to read.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from itertools import chain
from typing import Any

from pybrain.world.cells import INVENTORY, SUMMARY, Position
from pybrain.world.history import History
from pybrain.world.tracks import Change, position_of

_SUMMARY_EVERY = 64


def held(history: History, holder: str, known: int, before: Position | None = None) -> dict[str, int]:
    """The holder's items in the order of their coming, each with the step that brought it."""
    items, summary = _summarised(history, holder, known, before)
    start, later = position_of(summary), []
    for change in history.track(holder, INVENTORY).back(known, before):
        if (change.tick, change.step) <= start:
            break
        later.append(change)
    apply(items, reversed(later))
    return items


def apply(items: dict[str, int], changes: Iterable[Any]) -> None:
    for change in changes:
        if type(value := change.value) is str:
            items[value] = change.step
        else:
            items.pop(value[0], None)


def summarise(history: History, holder: str) -> None:
    """Add the summaries that are due."""
    items, summary = _summarised(history, holder, sys.maxsize, None)
    changes = list(history.track(holder, INVENTORY).onward((summary.tick, summary.step + 1)))
    since, done = summary.since, 0
    while (end := _next_stop(changes, done + max(_SUMMARY_EVERY, len(items)))) is not None:
        run, last, done = changes[done:end], changes[end - 1], end
        apply(items, [change for change in run if not change.until])
        # A summary holds from the last step that had a say in any change up to it.
        since = max(since, *[change.until or change.since or change.step for change in run])
        flat = tuple(chain.from_iterable(items.items()))
        history.insert(holder, SUMMARY, Change(last.step, flat, last.tick, since=since))


def _next_stop(changes: list[Change], least: int) -> int | None:
    """How many of the changes, at least `least`, a summary can stand for.

    It cannot part the changes of one event. Nor can it end in an undone one: that may lie beyond the end of the
    timeline, where the summary would hide what comes next.
    """
    for end in range(least, len(changes) + 1):
        last = changes[end - 1]
        if not last.until and (end == len(changes) or position_of(changes[end]) != position_of(last)):
            return end
    return None


def _summarised(history: History, holder: str, known: int, before: Position | None) -> tuple[dict[str, int], Change]:
    summary = history.track(holder, SUMMARY).latest(known, before) or Change(0, ())
    flat: Any = summary.value
    return dict(zip(flat[::2], flat[1::2], strict=True)), summary
