"""Where a record goes on the timeline when neither its own time nor that of its write will do."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from pybrain.core.uncertain_times import cells_of
from pybrain.model.batch import Batch
from pybrain.model.columns import bounds, last_by
from pybrain.model.times import EARLIEST, TICK_OFFSET, ZONE_SPREAD
from pybrain.views import Views
from pybrain.world.cells import BUILT_IN


class Placer:
    """Fills the column `placed` for the batches of one write.

    A blank time goes where the row before it about the same subject is, or else before everything.

    A time without a zone and the time of a write come from clocks that may be hours apart. Where one event has each,
    they are about the same thing and their times are that close, the one that was written later counts as later.
    """

    def __init__(self, views: Views) -> None:
        self._views = views
        self._log = views.log
        self._previous: dict[str | None, int] = {}
        """By subject, the last time that this write gave."""
        self._has_undated = False

    def place(self, batch: Batch) -> None:
        placed = [*self._blanks(batch), *(self._between_clocks(batch) if "action" in batch.columns else ())]
        if placed:
            batch.columns["placed"] = list(map(dict(placed).get, range(batch.size)))

    def _blanks(self, batch: Batch) -> Iterator[tuple[int, int]]:
        """Each row with a blank time, and the time at which it is placed."""
        times, timings = batch.columns.get("time"), batch.columns.get("timing", ())
        if "unknown" not in timings and None not in (times or ()):
            self._previous.update(last_by(batch.actors(), times) if times else ())
            return
        for row, (subject, time) in enumerate(zip(batch.actors(), batch.column("time"), strict=True)):
            if time is not None:
                self._previous[subject] = time
            elif batch.cell("timing", row) == "unknown":
                previous = self._previous.get(subject, EARLIEST) if subject else EARLIEST
                yield row, min(previous, self._views.ledger.written)

    def _between_clocks(self, batch: Batch) -> Iterator[tuple[int, int]]:
        """Each row that has to be moved after an earlier write of the other clock, and the time to move it to."""
        log, now = self._log, self._views.ledger.written
        times, timings = batch.column("time"), batch.columns.get("timing", ())
        self._has_undated = self._has_undated or None in times
        undated = self._views.world.view.progress.undated - TICK_OFFSET
        latest = max(undated, now) if self._has_undated else undated
        if "local" not in timings and (log.latest_time <= now or None not in times):
            return
        first_write = log.cell(1, "written") if log.last else now
        earliest = (EARLIEST if first_write is None else first_write) - ZONE_SPREAD
        if None not in times and ((ends := bounds(times))[1] < earliest or ends[0] >= latest):
            return
        here: dict[tuple[tuple[str, str], bool], int] = {}
        """The latest of this batch's own events, by cell and by whether its clock is local."""
        for row, (action, time, timing) in enumerate(
            zip(*map(batch.column, ("action", "time", "timing")), strict=True)
        ):
            is_local = timing == "local" and time is not None
            if not action or not (
                (time is None and timing is None) or (is_local and earliest <= time <= now + ZONE_SPREAD)
            ):
                continue
            placed = own = time if is_local else now
            for cell in (cells := cells_of(batch, row)):
                if own < (rival := here.get((cell, not is_local), own)) <= own + ZONE_SPREAD:
                    placed = max(placed, rival)
                if own < (latest if is_local else log.latest_time):
                    placed = max(placed, self._stored_rival(cell, own, is_local=is_local))
            for cell in cells:
                for side in (True, False) if placed != own else (is_local,):
                    here[cell, side] = max(placed, here.get((cell, side), placed))
            if placed != own:
                yield row, placed

    def _stored_rival(self, cell: tuple[str, str], time: int, *, is_local: bool) -> int:
        """The latest time, soon after this one, of a change to the cell that the other clock has timed."""
        self._views.ledger.catch_up()
        view, log, (name, attribute) = self._views.world.view, self._log, cell
        context = self._views.ledger.context()
        world, name = view.as_of(context.moment), context.names.canonical(name)
        own = view.history.attributes() if view.semantics.versions else BUILT_IN
        tick, found = time + TICK_OFFSET, time
        for one in (attribute,) if attribute else own:
            changes = world.ever(name, one, (tick + ZONE_SPREAD + 1, 0))
            for change in takewhile(lambda change: change.tick > tick, changes):
                page, row = log.locate(change.step)
                if page.is_undated(row) if is_local else page.is_local(row):
                    found = max(found, change.tick - TICK_OFFSET)
                    break
        return found
