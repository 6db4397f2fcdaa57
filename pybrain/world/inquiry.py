"""One question being answered: the names that it means, what it rests on, and how sure that leaves it."""

from __future__ import annotations

from itertools import chain, islice
from operator import attrgetter
from typing import Any, NoReturn

from pybrain.model.answer import Answer, Truth, Verdict
from pybrain.model.names import exact, loose
from pybrain.model.wording import listed
from pybrain.records import Entry, Event
from pybrain.world.cells import ALIVE, CONFLICTS, HELD_BY, INVENTORY, LOCATION
from pybrain.world.moment import Moment
from pybrain.world.ports import Log
from pybrain.world.state import to_conflict
from pybrain.world.timeline import Timeline
from pybrain.world.tracks import Change
from pybrain.world.vocabulary import CITED_DOUBTS, Vocabulary, short_forms

_ALL_PEOPLE = ("everyone", "everybody", "nobody", "no one", "the others")
_ALL_THINGS = ("everything",)


class Unanswerable(Exception):  # noqa: N818
    """Ends an inquiry with an unsupported or a conflicting answer."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


def unsupported(reason: str, explanation: str, provenance: dict[str, Any] | None = None) -> Answer:
    return Answer(Verdict.UNSUPPORTED, Truth.UNKNOWN, None, None, (), provenance or {}, reason, explanation)


def _is_outcome(entry: Entry, deed: Entry) -> bool:
    """Whether one clause gave both events, and the first is about the object of the second."""
    if not (isinstance(entry.record, Event) and isinstance(deed.record, Event)):
        return False
    clause = attrgetter("source", "line", "text", "span")
    return clause(entry) == clause(deed) and entry.record.actor == deed.record.object


class Inquiry:
    __slots__ = ("_log", "_reservation", "_steps", "_vocabulary", "_watched", "moment", "provenance", "timeline")

    def __init__(self, moment: Moment, log: Log, timeline: Timeline, vocabulary: Vocabulary) -> None:
        self.moment = moment
        self.timeline = timeline
        self.provenance: dict[str, Any] = {"method": "direct", "target_step": moment.known}
        self._log = log
        self._vocabulary = vocabulary
        self._steps: set[int] = set()
        self._reservation: tuple[str, str] | None = None
        self._watched: list[tuple[str, int, int]] = []

    def find(self, asked: str) -> str | None:
        """The stored name that is meant: the exact one, or else the only one that matches loosely."""
        aliases, asked = self.moment.in_force.aliases, exact(asked)
        if asked not in aliases and self.exists(asked):
            return asked
        for spelling in (asked, f"the {asked}"):
            key = loose(spelling)
            known = [*self._vocabulary.spellings(spelling), *self.moment.in_force.spellings.get(key, ())]
            meant = {spelling} if spelling in known else set(known)
            if len(canonical := {aliases.get(name, name) for name in meant}) > 1:
                canonical = set(filter(self.exists, canonical)) or canonical
            if len(canonical) > 1:
                self.refuse("ambiguous_name", f"{asked} could be any of {listed(sorted(canonical))}.")
            if canonical:
                self._cite_aliases(min(name for name in meant if aliases.get(name, name) in canonical))
                return canonical.pop()
        return None

    def name(self, asked: str) -> str:
        if (name := self.find(asked)) is None:
            self.unknown(asked)
        return name

    def exists(self, name: str) -> bool:
        latest = self.moment.latest
        return bool(latest(name, ALIVE) or latest(name, HELD_BY) or latest(name, LOCATION))

    def rest_on(self, name: str, change: Change) -> None:
        """Take the change, which is to a cell of `name`, as evidence."""
        for ground, written, read in self.moment.grounds(change) if change.grounds else ():
            self._steps.add(written)
            self.watch(ground, written, read)
        self.cite(name, change.step)

    def rest_on_holder(self, item: str, change: Change) -> None:
        """The same for who holds an item. What the holder is then said to do may concern the item, unnamed."""
        self.rest_on(item, change)
        if isinstance(change.value, str):
            self.watch(change.value, change.step)

    def cite(self, name: str | None, step: int) -> None:
        self._steps.add(step)
        if name is not None:
            self.watch(name, step)

    def watch(self, name: str, after: int = 0, last: int | None = None) -> None:
        """An unread sentence in `(after, last]` that mentions `name` will cast doubt on the answer."""
        self._watched.append((name, after, self.moment.known if last is None else last))

    def value(self, name: str, attribute: str) -> Change | None:
        """The change that gave the cell its value, taken as evidence. A contested cell ends the inquiry."""
        if (change := self.moment.latest(name, attribute)) is None:
            return None
        if change.tried:
            self.contest(change, self.moment.standing(name, attribute))
        (self.rest_on_holder if attribute == HELD_BY else self.rest_on)(name, change)
        return change

    def contest(self, tried: Change, standing: Change | None = None) -> NoReturn:
        """End with a conflicting answer, which cites the violation, what shows it, and the value that stands."""
        violation = self.violation(tried.tick, tried.step)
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

    def violation(self, tick: int, step: int) -> Change | None:
        change = self.moment.history.track("", CONFLICTS).latest(self.moment.known, (tick, step + 1))
        return change if change and change.step == step else None

    def reserve(self, reason: str, explanation: str) -> None:
        """Whatever the answer turns out to be, it is only plausible."""
        self._reservation = reason, explanation

    def entry(self, step: int) -> Entry:
        return self._log.entry(step)

    def refuse(self, reason: str, explanation: str) -> NoReturn:
        raise Unanswerable(unsupported(reason, explanation, self.provenance))

    def unknown(self, asked: str) -> NoReturn:
        near = [name for name in self._vocabulary.near(asked) if name != asked and self.exists(name)][:3]
        by_then = " by then" * (self.moment.before is not None or self.moment.known < self._log.last)
        hint = f" Did you mean {' or '.join(near)}?" if near else ""
        if doubts := self._doubts([(asked, 0, self.moment.known)]):
            hint += f" It is mentioned at step {doubts[-1]}, in a sentence that was not understood."
        self.refuse("entity_not_found", f"Nothing is known of {asked}{by_then}.{hint}")

    def answer(self, value: Any, text: str) -> Answer:
        """A supported answer; True or False is to a yes-or-no question."""
        self._contest_outcomes()
        if self._vocabulary.has_unread:
            self._note_short_names()
        truth = Truth.FALSE if value is False else Truth.TRUE_CERTAIN
        reason, explanation = self._reservation or (None, None)
        truth = Truth.PLAUSIBLE if reason else truth
        steps = self._cited()
        if doubts := self._doubts(self._watched):
            steps = sorted({*steps, *doubts})
            truth, reason = Truth.PLAUSIBLE, "unread_sentence"
            explanation = f"The sentence at step {doubts[-1]} was not understood as an event, and may change this."
        elif any(map(self._log.is_plausible, steps)):
            truth, reason = Truth.PLAUSIBLE, "plausible_evidence"
            explanation = "It rests on a record that is itself only plausible."
        evidence = tuple(map(self._log.cite, steps))
        return Answer(Verdict.SUPPORTED, truth, value, text, evidence, self.provenance, reason, explanation)

    def maybe(self, explanation: str) -> Answer:
        evidence = self.answer(None, "maybe").evidence
        return Answer(
            Verdict.SUPPORTED, Truth.PLAUSIBLE, None, "maybe", evidence, self.provenance, "alternatives", explanation
        )

    def _contest_outcomes(self) -> None:
        """What a clause tells of a deed's object falls with the deed: a dead Ann who "killed Bob" shows no death."""
        moment = self.moment
        if moment.latest("", CONFLICTS) is None:
            return
        for entry in map(self._log.entry, sorted(self._steps)):
            if entry.span is None:
                continue
            for step in (entry.step - 1, entry.step + 1):
                row = self.timeline.row(step, moment.known) if 0 < step <= moment.known else None
                violation = row and self.violation(*row[:2])
                if violation and _is_outcome(entry, self._log.entry(step)):
                    self.contest(violation)

    def _note_short_names(self) -> None:
        """A story that says "Marsh" long after "Edith Marsh" is read as if of somebody new."""
        first_named = self._vocabulary.first_named
        for name, after, last in self._watched:
            for short in short_forms(name):
                changes = (self.moment.latest(short, attribute) for attribute in (ALIVE, HELD_BY, INVENTORY, LOCATION))
                step = max((change.step for change in changes if change and change.step <= last), default=0)
                if step > after and self._log.entry(step).text and first_named(short) > first_named(name):
                    self._steps.add(step)
                    self.reserve("short_name", f"{short}, at step {step}, may be {name}.")

    def _cited(self) -> list[int]:
        if self.moment.in_force.links:
            for step in list(self._steps):
                if isinstance(event := self._log.entry(step).record, Event):
                    self._cite_aliases(event.actor, event.object, event.recipient, event.value)
        return sorted(self._steps)

    def _cite_aliases(self, *names: Any) -> None:
        in_force = self.moment.in_force
        for name in names:
            if name in in_force.links:
                self._steps.update(in_force.links[link][1] for link in in_force.chain(name)[:-1])

    def _doubts(self, watched: list[tuple[str, int, int]]) -> list[int]:
        """For each name and stretch of steps, the latest few unread sentences that mention it there."""
        if not self._vocabulary.has_unread:
            return []
        aliases, steps = self.moment.in_force.aliases, set[int]()
        for name, after, last in set(watched):
            spellings = [name, *(alias for alias, canonical in aliases.items() if canonical == name)]
            found = [self._vocabulary.mentions(words, after, last) for words in (*spellings, *self._sweeping(name))]
            for mentions in chain(found, self._vocabulary.hints(name, after, last)):
                steps.update(islice(filter(self._counts, mentions), CITED_DOUBTS))
        return sorted(steps)

    def _sweeping(self, name: str) -> tuple[str, ...]:
        """The words that take in `name`, however long ago it was last named."""
        if not self.exists(name):
            return ()
        return _ALL_PEOPLE if self.moment.latest(name, ALIVE) else _ALL_THINGS

    def _counts(self, step: int) -> bool:
        moment = self.moment
        if moment.in_force.retracts(step, step):
            return False
        return moment.before is None or (self.timeline.now(step, moment.known), step) < moment.before
