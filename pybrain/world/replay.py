"""The state at a step: the checkpoint before it, and the events in `(checkpoint, step]`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from pybrain.core.corrections import KINDS, Corrections, InForce
from pybrain.errors import InputError, InputTypeError
from pybrain.model.batch import PAGE, Batch, steps_of
from pybrain.model.findings import Findings
from pybrain.model.values import checked_step
from pybrain.records import Entry, Event
from pybrain.world import patches
from pybrain.world.checkpoints import Checkpoint, CheckpointManager
from pybrain.world.domain import Domain, Row, Semantics
from pybrain.world.fold import fold
from pybrain.world.patches import Patch
from pybrain.world.ports import Cache, Log
from pybrain.world.state import State, Tables
from pybrain.world.timeline import events_in, rows_of
from pybrain.world.validator import Admission, check_events


def apply_event_to_state(state: State, event: Event, domain: Domain | None = None) -> None:
    """Change `state` as `event` says. No rule is checked: that is the `Verifier`'s part."""
    if not isinstance(event, Event):
        raise InputTypeError(f"only an Event can be applied to a state, not {type(event).__name__}")
    semantics = Semantics(domain)
    batch = Admission(semantics, Findings("the event")).admit(Batch.of_entries([Entry(record=event)]))
    (row,) = rows_of([0], batch, 0, semantics, {})
    state.tables.apply(semantics.effects(state.tables.read, row, verify=False), *row[:2])


class Replayer:
    """Replays and verifies the events of `log`, an `EpisodicStore`."""

    def __init__(self, log: Log, checkpoints: CheckpointManager | None = None, domain: Domain | None = None) -> None:
        self._log = log
        self._checkpoints = checkpoints or CheckpointManager()
        self._semantics = Semantics(domain)

    def replay(self, step: int | None = None) -> State:
        """The state at `step`, by default the last. A long replay leaves a checkpoint for the next one."""
        last = len(self._log)
        if (step := last if step is None else checked_step(step)) > last:
            raise InputError(f"there is no step {step}: the log has {last:,}")
        corrections = Corrections()
        for entry in self._log.entries_of(KINDS):
            corrections.add(entry)
        start = self._checkpoints.load_before(step, self._semantics.versions)
        if corrections.between(start.step, step):
            start = Checkpoint()
        rows = self._checked_rows(start, step, corrections.at(step))
        if rows and rows[0][0] < start.now:
            rows = self._checked_rows(start := Checkpoint(), step, corrections.at(step))
        fold(tables := start.tables or Tables(), rows, self._semantics)
        if len(rows) >= self._checkpoints.gap(tables):
            self._checkpoints.save(Checkpoint(step, rows[-1][0], self._semantics.versions, tables))
        return State(tables)

    def resume(self, step: int, corrections: Corrections, cache: Cache) -> Tables | None:
        """The tables at `step`, unless something since the last checkpoint has changed the past and left no patch."""
        start = self._checkpoints.load_before(step, self._semantics.versions)
        tables, now, done = start.tables or Tables(), start.now, start.step
        pages = self._log.pages_with(("event",), done + 1, step)
        for patch in [*patches.load(cache, done, step), Patch(step, step)]:
            if corrections.between(done, patch.after):
                return None
            in_force = corrections.at(done)
            for steps, events in self._events(pages, done, patch.after, in_force):
                rows = rows_of(steps, events, now, self._semantics, in_force.aliases)
                if "time" in events.columns and (rows[0][0] < now or rows != sorted(rows)):
                    return None
                fold(tables, rows, self._semantics)
                now = rows[-1][0]
            patch.apply(tables)
            now, done = patch.now, patch.step
        return tables

    def _checked_rows(self, start: Checkpoint, last: int, in_force: InForce) -> list[Row]:
        """In the order of the timeline. They are checked, since a bare store takes any event."""
        runs, now = [], start.now
        for steps, events in self._events(
            self._log.pages_with(("event",), start.step + 1, last), start.step, last, in_force
        ):
            check_events(steps, events, self._semantics)
            runs.append(rows := rows_of(steps, events, now, self._semantics, in_force.aliases))
            now = max(now, max(rows)[0])
        return sorted(chain.from_iterable(runs))

    def _events(
        self, pages: list[int], after: int, last: int, in_force: InForce
    ) -> Iterator[tuple[Sequence[int], Batch]]:
        for number in pages:
            part = slice(max(after - number * PAGE, 0), max(last - number * PAGE, 0))
            if steps := steps_of(number)[part]:
                found, events = events_in(self._log.page(number).slice(part.start, part.stop), steps, in_force)
                if found:
                    yield found, events
