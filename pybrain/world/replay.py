"""The state at a step: the checkpoint before it, and the events in `(checkpoint, step]`."""

from __future__ import annotations

from pybrain.core.corrections import CORRECTING, Corrections
from pybrain.core.names import Names
from pybrain.errors import InputError, InputTypeError
from pybrain.model.batch import Batch
from pybrain.model.findings import Findings
from pybrain.model.values import checked_step
from pybrain.records import Entry, Event
from pybrain.store.log import EpisodicStore
from pybrain.store.world_cache import WorldCache
from pybrain.world import patches
from pybrain.world.checkpoints import Checkpoint, CheckpointManager
from pybrain.world.domain import Domain, Row, Semantics
from pybrain.world.fold import fold
from pybrain.world.patches import Patch
from pybrain.world.state import State, Tables
from pybrain.world.timeline import FoldTimeline, rows_of
from pybrain.world.validator import EventValidator, check_events


def apply_event_to_state(state: State, event: Event, domain: Domain | None = None) -> None:
    """Change `state` as `event` says. No rule is checked: that is the `Verifier`'s part."""
    if not isinstance(event, Event):
        raise InputTypeError(f"only an Event can be applied to a state, not {type(event).__name__}")
    semantics = Semantics(domain)
    batch = EventValidator(semantics, Findings("the event")).admit(Batch.of_entries([Entry(record=event)]))
    (row,) = rows_of([0], batch, semantics)
    state.tables.apply(semantics.effects(state.tables.read, row, verify=False), *row[:2])


class Replayer:
    """Replays and verifies the events of a log."""

    def __init__(
        self, log: EpisodicStore, checkpoints: CheckpointManager | None = None, domain: Domain | None = None
    ) -> None:
        self._log = log
        self._checkpoints = checkpoints or CheckpointManager()
        self._semantics = Semantics(domain)

    def replay(self, step: int | None = None) -> State:
        """The state at `step`, by default the last. A long replay leaves a checkpoint for the next one."""
        last = len(self._log)
        if (step := last if step is None else checked_step(step)) > last:
            raise InputError(f"there is no step {step}: the log has {last:,}")
        corrections = Corrections()
        for steps, batch in self._log.batches(CORRECTING):
            corrections.take(steps, batch)
        start = self._checkpoints.load_before(step, self._semantics.versions)
        if corrections.between(start.step, step):
            start = Checkpoint()
        rows = self._checked_rows(start, step, corrections)
        if rows and rows[0][0] < start.now:
            rows = self._checked_rows(start := Checkpoint(), step, corrections)
        fold(tables := start.tables or Tables(), rows, self._semantics)
        if len(rows) >= self._checkpoints.gap(tables.size()):
            self._checkpoints.save(Checkpoint(step, rows[-1][0], self._semantics.versions, tables))
        return State(tables)

    def resume(self, step: int, timeline: FoldTimeline, corrections: Corrections, cache: WorldCache) -> Tables | None:
        """The fold's tables at `step`, unless the past has changed since the last checkpoint, and left no patch."""
        start = self._checkpoints.load_before(step, self._semantics.versions)
        tables, now, done = start.tables or Tables(), start.now, start.step
        for patch in [*patches.load(cache, done, step), Patch(step, step)]:
            if corrections.between(done, patch.after):
                return None
            for rows in filter(None, timeline.between(done, patch.after)):
                if rows[0][0] < now or rows != sorted(rows):
                    return None
                fold(tables, rows, self._semantics)
                now = rows[-1][0]
            patch.apply(tables)
            now, done = patch.now, patch.step
        return tables

    def _checked_rows(self, start: Checkpoint, last: int, corrections: Corrections) -> list[Row]:
        """In the order of the timeline. They are checked, since a bare store takes any event."""
        rows = []
        for steps, batch in self._log.batches(("event",), start.step, last):
            found, events = corrections.live(steps, batch, ("event",), last)
            if found:
                check_events(found, events := Names(corrections, last).renamed(events), self._semantics)
                rows += rows_of(found, events, self._semantics)
        return sorted(rows)
