"""What happens to events as they are written: actions are checked, and pronouns are resolved, once."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, compress
from typing import Any

from pybrain.errors import DomainError, InputError
from pybrain.model.batch import Batch
from pybrain.model.columns import cells_in, counts
from pybrain.model.findings import Findings
from pybrain.model.names import PRONOUN, keyword
from pybrain.model.validation import clean, without_faults
from pybrain.model.wording import counted, listed
from pybrain.records import Entry, Event
from pybrain.world.actions import SCENE_RESET
from pybrain.world.cells import ALIVE, HELD_BY, INVENTORY, LOCATION
from pybrain.world.domain import Semantics

_KEPT_BY_ACTIONS = {keyword(attribute) for attribute in (ALIVE, HELD_BY, INVENTORY)}


def check_events(steps: Sequence[int], events: Batch, semantics: Semantics) -> None:
    """For stored events that were admitted under other actions, or by a bare store under none."""
    faults: dict[int, InputError] = {}
    _conform(events, semantics, faults)
    if faults:
        raise DomainError(f"step {steps[min(faults)]}: {faults[min(faults)]}")


def _conform(batch: Batch, semantics: Semantics, faults: dict[int, InputError]) -> Batch:
    """Spell known actions one way, and add to `faults` the events that their actions cannot take."""
    if "action" not in batch.columns:
        return batch
    columns, spellings = dict(batch.columns), batch.columns["action"]
    actions = {spelling: semantics.action(spelling) for spelling in set(cells_in(spellings)) - {None}}
    if any(action.name != spelling for spelling, action in actions.items()):
        columns["action"] = [spelling and actions[spelling].name for spelling in spellings]
    for field in sorted({field for action in actions.values() for field in action.needs}):
        if None in (column := batch.column(field)):
            needing = {spelling for spelling, action in actions.items() if field in action.needs}
            for row in [row for row, cell in enumerate(column) if cell is None and spellings[row] in needing]:
                article = "an" if field == "object" else "a"
                faults.setdefault(row, InputError(f"the action {actions[spellings[row]].name} needs {article} {field}"))
    used = {action.name for action in actions.values()}
    if (either := "is_either_in") in used:  # Its value is a place, and so a name.
        cells = zip(columns["action"], batch.column("value"), strict=True)
        columns["value"] = [str(value) if action == either and value is not None else value for action, value in cells]
    if "sets" in used:
        _conform_settings(Batch(batch.size, columns), faults)
    return Batch(batch.size, columns)


def _conform_settings(batch: Batch, faults: dict[int, InputError]) -> None:
    special = {
        spelling: key
        for spelling in set(cells_in(batch.column("object")))
        if isinstance(spelling, str) and (key := keyword(spelling)) in (LOCATION, *_KEPT_BY_ACTIONS)
    }
    if not special:
        return
    attributes, values = list(batch.column("object")), list(batch.column("value"))
    for row, (action, attribute) in enumerate(zip(batch.columns["action"], attributes, strict=True)):
        if action != "sets" or attribute not in special or row in faults:
            continue
        if special[attribute] == LOCATION:
            attributes[row], values[row] = LOCATION, None if values[row] is None else str(values[row])
        else:
            cause = f"{attribute} follows from what entities do, and cannot be set; give the attribute another name"
            faults[row] = InputError(cause)
    batch.columns.update(object=attributes, value=values)


def _name_resets(batch: Batch) -> Batch:
    """A reset of the scene is nobody's act, and may come without a subject."""
    if "action" not in batch.columns or None not in (subjects := batch.column("subject")):
        return batch
    named = [
        "scene" if subject is None and isinstance(action, str) and keyword(action) == keyword(SCENE_RESET) else subject
        for subject, action in zip(subjects, batch.columns["action"], strict=True)
    ]
    return Batch(batch.size, {**batch.columns, "subject": named})


class EventValidator:
    """Checks the batches of one write, in order.

    `previous` finds the event before the write, for a pronoun at its start. Without `pronouns`, `P` is a name.
    """

    def __init__(
        self,
        semantics: Semantics,
        findings: Findings,
        previous: Callable[[], Entry | None] | None = None,
        *,
        pronouns: bool = True,
    ) -> None:
        self._semantics = semantics
        self._findings = findings
        self._previous = previous
        self._pronouns = pronouns
        self._referent: str | None = None
        self._antecedents: tuple[int, ...] | None = None
        self._line = 0
        self._unknown: Counter[str] = Counter()
        self._is_process_log = True
        """Whether every event so far sets a value, or is a bare activity: an unknown action with no object."""

    def admit(self, batch: Batch) -> Batch:
        """The batch as it is to be stored. Its bad rows go to the findings."""
        faults: dict[int, InputError] = {}
        batch = _conform(clean(_name_resets(batch), self._findings), self._semantics, faults)
        if "action" in batch.columns and self._pronouns:
            self._resolve(batch, faults)
        return without_faults(batch, faults, self._findings)

    def count_unknown(self, batch: Batch) -> None:
        actions = batch.columns.get("action", ())
        distinct = set(cells_in(actions)) - {None}
        if unknown := {action for action in distinct if not self._semantics.knows(action)}:
            self._unknown.update(counts(actions, unknown))
        if distinct - unknown - {"sets"}:
            self._is_process_log = False
        elif unknown and self._is_process_log and any(cells_in(objects := batch.columns.get("object", ()))):
            self._is_process_log = unknown.isdisjoint(compress(actions, objects))

    def finish(self) -> None:
        if self._unknown and self._is_process_log:
            actions = listed((action for action, _ in self._unknown.most_common()), 3)
            cause = "the actions are activities, which change no state but can be followed with `cases`"
            self._findings.note(f"{cause}: {actions}")
        elif self._unknown:
            actions = listed(f"{action} ({counted(count, 'event')})" for action, count in self._unknown.most_common())
            self._findings.note(f"unknown actions are stored, but change no state: {actions}")

    def _resolve(self, batch: Batch, faults: dict[int, InputError]) -> None:
        subjects, actions = batch.columns["subject"], batch.columns["action"]
        resolved: list[Any] = list(batch.column("resolved_subject"))
        antecedents = list(batch.column("antecedents"))
        rows = [row for row in range(batch.size) if actions[row] and row not in faults] if PRONOUN in subjects else None
        if rows is None:  # Only the last event can matter, to the next batch.
            last = next((row for row in reversed(range(batch.size)) if actions[row] and row not in faults), None)
            rows = [] if last is None else [last]
        lines = batch.column("line")
        skipped = chain((row.line for row in self._findings.skipped), (lines[row] for row in faults))
        lost = sorted(filter(None, skipped)) if PRONOUN in subjects else []
        for row in rows:
            # A row that is left out may have been the one that the next pronoun stands for.
            if lost and bisect_right(lost, self._line) < bisect_left(lost, lines[row] or 0):
                self._refer_to(None)
            self._line = lines[row] or 0
            if actions[row] == SCENE_RESET:
                self._refer_to(None)
            elif subjects[row] != PRONOUN or resolved[row]:
                self._refer_to(resolved[row] or subjects[row], antecedents[row])
            elif (name := self._recall()) is None:
                faults[row] = InputError(f"the pronoun {PRONOUN} has no subject before it to stand for")
            else:
                resolved[row], antecedents[row] = name, self._antecedents
                batch.columns.update(resolved_subject=resolved, antecedents=antecedents)

    def _refer_to(self, name: str | None, antecedents: tuple[int, ...] | None = None) -> None:
        self._referent, self._antecedents, self._previous = name, antecedents, None

    def _recall(self) -> str | None:
        entry = self._previous and self._previous()
        if entry and isinstance(event := entry.record, Event) and event.action != SCENE_RESET:
            self._refer_to(event.actor, (entry.step,))
        self._previous = None
        return self._referent
