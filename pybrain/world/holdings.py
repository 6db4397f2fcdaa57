"""Inventories in the history.

They are kept as gains and losses, since a holder may have very many items. Summaries in between bound how many
of those a lookup has to read.
"""

from __future__ import annotations

import sys
from itertools import chain, groupby, takewhile
from typing import Any

from pybrain.world.cells import INVENTORY, SUMMARY, Position
from pybrain.world.history import History
from pybrain.world.tracks import Change, position_of

_SUMMARY_EVERY = 64


def held(history: History, holder: str, known: int, before: Position | None = None) -> dict[str, int]:
    """The holder's items in the order of their coming, each with the step that brought it."""
    items, summary = _summarised(history, holder, known, before)
    start = position_of(summary)
    changes = history.track(holder, INVENTORY).back(known, before)
    for change in reversed(list(takewhile(lambda change: (change.tick, change.step) > start, changes))):
        apply(items, change)
    return items


def apply(items: dict[str, int], change: Change) -> None:
    value: Any = change.value
    if isinstance(value, str):
        items[value] = change.step
    else:
        items.pop(value[0], None)


def summarise(history: History, holder: str) -> None:
    """Add the summaries that are due."""
    items, summary = _summarised(history, holder, sys.maxsize, None)
    since, unsummarised = summary.since, 0
    later = history.track(holder, INVENTORY).onward((summary.tick, summary.step + 1))
    for (tick, step), changes in groupby(later, position_of):
        believed = False
        for change in changes:
            # A summary holds from the last step that had a say in any change up to it.
            since = max(since, step, change.since, change.until)
            unsummarised += 1
            if not change.until:
                apply(items, change)
                believed = True
        # Not at an undone change: that may lie beyond the end of the timeline, where it would hide what comes next.
        if believed and unsummarised >= _SUMMARY_EVERY and unsummarised >= len(items):
            flat = tuple(chain.from_iterable(items.items()))
            history.insert(holder, SUMMARY, Change(step, flat, tick, since=since))
            unsummarised = 0


def _summarised(history: History, holder: str, known: int, before: Position | None) -> tuple[dict[str, int], Change]:
    summary = history.track(holder, SUMMARY).latest(known, before) or Change(0, ())
    flat: Any = summary.value
    return dict(zip(flat[::2], flat[1::2], strict=True)), summary
