"""One question being answered: the names that it means, what it rests on, and how sure that leaves it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice
from operator import attrgetter
from typing import Any, NoReturn

from pybrain.core.context import Context
from pybrain.core.doubt import ALL_PEOPLE, ALL_THINGS, Doubt, Watch, respelling
from pybrain.core.mentions import short_forms
from pybrain.model.absence import not_found
from pybrain.model.answer import Answer, Truth, Unanswerable, Verdict, unsupported
from pybrain.model.names import exact, has_digits
from pybrain.records import Entry, Event
from pybrain.store.tracks import Change
from pybrain.world.as_of import WorldAsOf
from pybrain.world.cells import ALIVE, BUILT_IN, HELD_BY, LOCATION
from pybrain.world.state import to_conflict
from pybrain.world.timeline import Timeline

clause_of = attrgetter("source", "line", "text", "span")


def _is_outcome(entry: Entry, deed: Entry) -> bool:
    """Whether one clause gave both events, and the first is about the object of the second."""
    if not (isinstance(entry.record, Event) and isinstance(deed.record, Event)):
        return False
    return clause_of(entry) == clause_of(deed) and entry.record.actor == deed.record.object


class Inquiry:
    def __init__(self, world: WorldAsOf, context: Context, timeline: Timeline, *, has_own_actions: bool) -> None:
        self.world = world
        self.context = context
        self.timeline = timeline
        self.has_own_actions = has_own_actions
        self.provenance: dict[str, Any] = {"method": "direct", **context.moment.provenance()}
        self._log = context.log
        self._steps: set[int] = set()
        self._doubt: Doubt | None = None
        self._watches: list[Watch] = []
        self._cells: list[tuple[str, str, int]] = []

    def find(self, asked: str) -> str | None:
        """The name that is meant. A user's action may have made one up, which is then in no record."""
        names = self.context.names
        if self._is_named(asked) and not names.link(asked):
            return asked
        try:
            spelling = self.context.resolve(asked)
        except Unanswerable as ambiguous:
            ambiguous.answer.provenance.update(self.provenance)
            raise
        self._steps.update(names.steps(spelling))
        if spelling and (doubt := respelling(exact(asked), spelling)):
            self.doubt(*doubt[:2])
        return spelling and names.canonical(spelling)

    def name(self, asked: str) -> str:
        if (name := self.find(asked)) is None:
            self.unknown(asked)
        return name

    def exists(self, name: str) -> bool:
        latest = self.world.latest
        return bool(latest(name, ALIVE) or latest(name, HELD_BY) or latest(name, LOCATION))

    def _is_named(self, name: str) -> bool:
        """Whether it exists at any time, so far as is known."""
        return any(next(self.world.ever(name, attribute), None) for attribute in (ALIVE, HELD_BY, LOCATION))

    def rest_on(self, name: str, change: Change) -> None:
        """Take the change, which is to a cell of `name`, as evidence."""
        for ground, written, read in self.world.grounds(change) if change.grounds else ():
            self._steps.add(written)
            self.watch(ground, written, read)
        self.cite(name, change.step)

    def rest_on_holder(self, item: str, change: Change) -> None:
        """The same for who holds an item. What the holder is then said to do may concern the item, unnamed."""
        self.rest_on(item, change)
        self.note_namesake(item, change)
        if isinstance(change.value, str):
            self.watch(change.value, change.step)

    def note_namesake(self, item: str, change: Change) -> None:
        """Doubt a change of holder that was told with "a" or "some": "Bob got a book" may not be about Ann's book."""
        if (text := self._log.cell(change.step, "text")) and re.search(rf"\b(an?|some) {re.escape(item)}\b", text):
            before = self.world.just_before(change).standing(item, HELD_BY)
            if before and before.value not in (None, change.value):
                self._steps.add(before.step)
                self.doubt("alternatives", f"The {item} of step {change.step} may not be that of {before.value}.")

    def cite(self, name: str | None, step: int) -> None:
        self._steps.add(step)
        if name is not None:
            self.watch(name, step)

    def watch(self, name: str, after: int = 0, last: int | None = None) -> None:
        """An unread sentence in `(after, last]` that mentions `name` will cast doubt on the answer."""
        self._watches.append(Watch(name, after, last))

    def value(self, name: str, attribute: str) -> Change | None:
        """The change that gave the cell its value, taken as evidence. A contested cell ends the inquiry."""
        if (change := self.world.latest(name, attribute)) is None:
            return None
        if change.tried:
            self.contest(change, self.world.standing(name, attribute))
        (self.rest_on_holder if attribute == HELD_BY else self.rest_on)(name, change)
        self._cells.append((name, attribute, change.step))
        if attribute != HELD_BY and isinstance(change.value, str):
            self.watch(change.value, change.step)  # An owner may have quit, and a branch been renamed.
        return change

    def contest(self, tried: Change, standing: Change | None = None) -> NoReturn:
        """End with a conflicting answer, which cites the violation, what shows it, and the value that stands."""
        violation = self.world.violation(tried.tick, tried.step)
        assert violation is not None
        value: Any = violation.value
        conflict = to_conflict(tried.step, value)
        for side in filter(None, (violation, standing)):
            self.rest_on("", side)
        self.provenance["violations"] = conflict.violations
        explanation = f"Step {tried.step} cannot have happened: {'; '.join(v.message for v in conflict.violations)}."
        evidence = tuple(map(self._log.cite, self._cited()))
        raise Unanswerable(
            Answer(Verdict.CONFLICTING, Truth.UNKNOWN, None, None, evidence, self.provenance, "violation", explanation)
        )

    def doubt(self, reason: str, explanation: str) -> None:
        """Make the answer only plausible, whatever it turns out to be."""
        self._doubt = Doubt(reason, explanation)

    def entry(self, step: int) -> Entry:
        return self._log.entry(step)

    def refuse(self, reason: str, explanation: str) -> NoReturn:
        raise Unanswerable(unsupported(reason, explanation, self.provenance))

    def unknown(self, asked: str) -> NoReturn:
        context = self.context
        by_then = " by then" * (
            context.moment.known < self._log.last or not (context.is_whole or context.moment.is_now)
        )
        is_known = self._is_named(asked) or context.knows(asked)
        near = () if is_known else filter(self.exists, context.index.near(asked, context.moment.known))
        hint = f" Did you mean {' or '.join(names)}?" if (names := list(islice(near, 3))) else ""
        if doubt := context.doubts.unread([Watch(asked)]):
            hint += f" It is mentioned at step {doubt.steps[-1]}, in a sentence that was not understood."
        raise Unanswerable(not_found([asked], "event", self.provenance, f"{by_then}.{hint}"))

    def answer(self, value: Any, text: str) -> Answer:
        """A supported answer; True or False is to a yes-or-no question."""
        self._contest_outcomes()
        doubts, doubt = self.context.doubts, None
        if may_doubt := doubts.are_possible():
            self._note_other_names()
            doubt = self.unread(self._watches)
        steps = self._cited()
        doubt = doubt or doubts.records(steps) or (self.order(self._watches) if may_doubt else None) or self._doubt
        truth, evidence = Truth.FALSE if value is False else Truth.TRUE_CERTAIN, tuple(map(self._log.cite, steps))
        answer = Answer(Verdict.SUPPORTED, truth, value, text, evidence, self.provenance)
        return doubts.cast(answer, doubt) if doubt else answer

    def unread(self, watches: list[Watch]) -> Doubt | None:
        """The doubt from unread sentences about these names, or about "everyone" or "everything"."""
        sweeping = (
            watch._replace(name=words)
            for watch in watches
            if self.exists(watch.name)
            for words in (ALL_PEOPLE if self.world.latest(watch.name, ALIVE) else ALL_THINGS)
        )
        return self.context.doubts.unread([*watches, *sweeping])

    def order(self, watches: Iterable[Watch]) -> Doubt | None:
        """The doubt from an event whose time is uncertain, and which could change a cell that was read."""
        order = self.context.doubts.order
        for name, attribute, step in self._cells:
            changes = self.world.ever(name, attribute)
            if doubt := order(name, attribute, step, is_sole=len(list(islice(changes, 2))) == 1):
                return doubt
        return next(filter(None, (order(watch.name, "", watch.after) for watch in dict.fromkeys(watches))), None)

    def maybe(self, explanation: str) -> Answer:
        evidence = self.answer(None, "maybe").evidence
        return Answer(
            Verdict.SUPPORTED, Truth.PLAUSIBLE, None, "maybe", evidence, self.provenance, "alternatives", explanation
        )

    def _contest_outcomes(self) -> None:
        """If a deed broke a rule, its outcome is contested too: that a dead Ann "killed Bob" shows no death."""
        world = self.world
        for entry in [self._log.entry(step) for step in sorted(self._steps) if self._log.cell(step, "span")]:
            for step in (entry.step - 1, entry.step + 1):
                row = self.timeline.row(step, world.known) if 0 < step <= world.known else None
                violation = row and world.violation(*row[:2])
                if violation and _is_outcome(entry, self._log.entry(step)):
                    self.contest(violation)

    def _note_other_names(self) -> None:
        """Doubt a name if a later event may be about it: "Marsh" and "Edith Marsh", "ann" and "Ann"."""
        world, own = self.world, {attribute for _, attribute, _ in self._cells}
        for name, after, until in self._watches:
            last = world.known if until is None else until
            twins = [] if has_digits(name) else [one for one in self.context.spellings(name) if one != name]
            for other in (*twins, *short_forms(name), *self.context.index.longer(name, world.known)):
                changes = (world.latest(other, attribute) for attribute in {*BUILT_IN, *own})
                step = max((change.step for change in changes if change and change.step <= last), default=0)
                if step > after and (other in twins or self._log.entry(step).text):
                    self._steps.add(step)
                    self.doubt("short_name", f"{other}, at step {step}, may be {name}.")

    def _cited(self) -> list[int]:
        if (names := self.context.names).has_aliases:
            for step in list(self._steps):
                if isinstance(event := self._log.entry(step).record, Event):
                    self._steps.update(names.steps(event.actor, event.object, event.recipient, event.value))
        return sorted(self._steps)
