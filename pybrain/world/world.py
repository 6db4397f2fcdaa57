"""The world of one log, asked about any moment."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import product
from typing import Any

from pybrain.core.context import Context
from pybrain.core.doubt import Doubt, Watch
from pybrain.core.moment import Moment
from pybrain.model.answer import Answer, Truth, Unanswerable, Verdict
from pybrain.model.queries import Lookup, Query
from pybrain.store.log import EpisodicStore
from pybrain.world.actions import only_introduces
from pybrain.world.answers import attribute_of, respond
from pybrain.world.cells import ALIVE, BUILT_IN, CONFLICTS, HELD_BY, INVENTORY, Cell, same
from pybrain.world.event_queries import latest
from pybrain.world.inquiry import Inquiry
from pybrain.world.occupants import candidates
from pybrain.world.places import place_meant, surroundings
from pybrain.world.state import Conflict, State, to_conflict
from pybrain.world.versions import Version, versions
from pybrain.world.view import WorldView

_SUPPORTED, _CERTAIN = Verdict.SUPPORTED, Truth.TRUE_CERTAIN  # Finding an enum's member is slow.


class World:
    def __init__(self, view: WorldView, log: EpisodicStore) -> None:
        self.view = view
        self._log = log

    def answer(self, query: Query, context: Context) -> Answer:
        try:
            return respond(self._inquiry(context), query)
        except Unanswerable as end:
            return end.answer

    def plain_lookup(self, name: str, attribute: str, step: int) -> Answer | None:
        """The answer to a `Lookup` at a step, if that is text which one event plainly wrote to the exact name."""
        if not (found := self.view.plain_text(name, attribute, step)):
            return None
        evidence, provenance = (self._log.cite(found[0]),), {"method": "direct", "target_step": step}
        return Answer(_SUPPORTED, _CERTAIN, found[1], found[1], evidence, provenance)

    def state(self, context: Context, names: Collection[str] | None, *, doubts: bool) -> State:
        """The state of all names, or only of these."""
        moment = context.moment
        state = self.view.state(moment) if names is None else State(self.view.as_of(moment).tables(names))
        state.doubts = self._doubts(state, context) if doubts else {}
        return state

    def _doubts(self, state: State, context: Context) -> dict[Cell, str]:
        """Of the cells that a state shows, those of which a lookup is only plausible, with the reason."""
        if not context.doubts.are_possible():
            return {}
        values = state.tables.values
        cells: dict[Cell, object] = {(name, INVENTORY): None for name in values[ALIVE]}
        cells |= {(name, key): value for key, column in values.items() for name, value in column.items()}
        texts = {value for value in cells.values() if isinstance(value, str)}
        if not (suspects := context.doubts.suspects({name for name, _ in cells} | texts)):
            return {}
        # What an item's or an action's values rest on is not plain from their names.
        derived = {*values[HELD_BY], *state.tables.inventories}
        answers = (
            (cell, self.answer(Lookup(*cell), context))
            for cell, value in sorted(cells.items())
            if cell[0] in suspects or cell[0] in derived or value in suspects or self.view.semantics.versions
        )
        return {cell: str(answer.reason) for cell, answer in answers if answer.truth is Truth.PLAUSIBLE}

    def has_events(self) -> bool:
        return bool(self.view.history.attributes() or self.view.runs.runs)

    def near(self, place: str, context: Context) -> set[str]:
        """The names that may be in the place, or are in one that it lies in."""
        inquiry = self._inquiry(context)
        try:
            around = surroundings(inquiry.world, place_meant(inquiry, place))
        except Unanswerable:
            return set()
        return {name for one in around for name in candidates(inquiry.world, one)}

    def conflicts(self, moment: Moment) -> list[Conflict]:
        changes: list[Any] = list(self.view.as_of(moment).changes("", CONFLICTS))
        return [to_conflict(change.step, change.value) for change in reversed(changes)]

    def history(self, name: str, attribute: str, context: Context, present: Moment) -> list[Version]:
        inquiry = self._inquiry(context)
        name = inquiry.name(name)
        attribute = attribute_of(inquiry, name, attribute)
        if attribute not in (*BUILT_IN, *inquiry.world.attributes()):
            raise inquiry.world.unknown_attribute(attribute)
        return list(versions(inquiry.world, name, attribute, context, present))

    def superseding(self, step: int, context: Context) -> int | None:
        """The event that has since given another value to something that this one set."""
        world, log = self.view.as_of(context.moment), self._log
        then = world.at((log.tick(step), step + 1))
        names = {context.names.canonical(log.cell(step, role)) for role in ("resolved_subject", "subject", "object")}
        action = log.cell(step, "action")
        attributes = [log.cell(step, "object")] if action == "sets" else world.attributes()
        later = []
        for name, attribute in product(filter(None, names), attributes):
            own = then.standing(name, attribute)
            if not own or own.step != step or (attribute == ALIVE and only_introduces(action, own.value)):
                continue
            if (now := world.standing(name, attribute)) and not same(own.value, now.value):
                later.append(now.step)
        return max(later, default=None)

    def last_to_happen(self, context: Context, steps: Collection[int] | None = None) -> int:
        """The step of the latest event on the timeline, of all or among some steps, or 0."""
        row = latest(self._inquiry(context), lambda row: steps is None or row[1] in steps)
        return row[1] if row else 0

    def window_doubt(self, steps: Sequence[int], context: Context) -> Doubt | None:
        """Why some events may not be the last time that they happened. If one broke a rule, the question ends."""
        inquiry, watches = self._inquiry(context), []
        for step in steps:
            inquiry.cite(None, step)
            if row := self.view.timeline.row(step, context.moment.known):
                if violation := inquiry.world.violation(*row[:2]):
                    inquiry.contest(violation)
                watches.append(Watch(row[2], steps[-1]))
        if later := inquiry.unread(watches):
            explanation = f"The sentence at step {later.steps[-1]} was not understood, and may tell of a later time."
            return Doubt(later.reason, explanation, later.steps[-1:])
        return inquiry.order(watches)

    def _inquiry(self, context: Context) -> Inquiry:
        view = self.view
        return Inquiry(
            view.as_of(context.moment), context, view.timeline, has_own_actions=bool(view.semantics.versions)
        )
