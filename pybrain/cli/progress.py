"""The bar that shows how much of a file has been read."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from pybrain.cli.output import visible

_DELAY_SECONDS = 0.5


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int | None], None] | None]:
    """A callback for bytes done and their total. The bar appears on a terminal only, once the work is long."""
    if not sys.stderr.isatty():
        yield None
        return
    start, bar = time.monotonic(), None

    def advance(done: int, total: int | None) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - start > _DELAY_SECONDS:
            bar = stack.enter_context(_bar())
            bar.add_task(f"Reading {visible(label)}")
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done, total=total, visible=done != total)
            if done == total and len(bar.tasks) == 1:  # The log is still to be indexed, for a time that is not known.
                bar.add_task(f"Indexing {visible(label)}", total=None)

    with ExitStack() as stack:
        yield advance


def _bar() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    return Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
