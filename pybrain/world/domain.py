"""The actions and rules that give events their meaning."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, TypeAlias

from msgspec.structs import replace

from pybrain.errors import DomainError
from pybrain.model.batch import Batch
from pybrain.model.columns import cells_in
from pybrain.model.names import keyword
from pybrain.model.times import TICK_OFFSET, from_micros
from pybrain.model.values import checked_name
from pybrain.records import Event
from pybrain.world.actions import ACTIONS, Action, Apply, Shortcut
from pybrain.world.cells import CONFLICTS, LOCATION, Effect, Read
from pybrain.world.fingerprint import fingerprint
from pybrain.world.scene import Scene
from pybrain.world.verifier import RULES, Check, Verifier

Row: TypeAlias = tuple[int, int, str, Action, Any, Any, Any]
"""An event on the timeline: tick, step, subject, action, object, recipient, value. Rows sort by position."""

_FIELDS = ("object", "recipient", "value")
_BUILT_IN = {keyword(action.name): action for action in ACTIONS}
_KEPT_SPELLINGS = 1 << 16


class Domain:
    """The built-in actions and rules, and those registered with `action` and `rule`.

    Both must be pure: the same scene and event give the same result. A brain notices when the code of one changes,
    or what it uses from its own module. Raise its `version` when it changes in any other way.
    """

    def __init__(self) -> None:
        self.actions: dict[str, Action] = {}
        self.rules: dict[str, Check] = {}
        self.versions: dict[str, str] = {}
        self.retired: set[str] = set()

    def action(self, name: str, *, needs: Iterable[str] = (), version: int | str = 1) -> Callable[[Apply], Apply]:
        """Register the decorated function as what an event with this action does, in place of any built-in one.

        `needs` names the fields, of `object`, `recipient` and `value`, without which such an event is refused.
        """
        name, needs = checked_name(name, "an action's name"), (needs,) if isinstance(needs, str) else tuple(needs)
        if unknown := [field for field in needs if field not in _FIELDS]:
            raise DomainError(f"the action {name} can need {', '.join(_FIELDS)}, but not {unknown[0]!r}")

        def register(apply: Apply) -> Apply:
            if keyword(name) in self.actions:
                raise DomainError(f"the action {name} is registered twice")
            self.actions[keyword(name)] = Action(name, apply, needs)
            self.versions[f"action {name}"] = str(version)
            return apply

        return register

    def rule(self, name: str, *, version: int | str = 1) -> Callable[[Check], Check]:
        """Register the decorated function as a rule: it returns what is wrong with an event, or None."""
        name = checked_name(name, "a rule's name")

        def register(check: Check) -> Check:
            if name in self.rules:
                raise DomainError(f"the rule {name} is registered twice")
            self.rules[name] = check
            self.versions[f"rule {name}"] = str(version)
            return check

        return register

    def retire(self, name: str) -> None:
        """Say that an action or a rule is gone on purpose, so that a brain written with it opens without it."""
        self.retired |= {f"action {name}", f"rule {name}"}


class Semantics:
    """A domain as it stood when a brain was opened, ready to run events."""

    def __init__(self, domain: Domain | None = None) -> None:
        if not isinstance(domain, Domain | None):
            raise DomainError(f"domain must be a pybrain.world.Domain, not {type(domain).__name__}")
        domain = domain or Domain()
        self.versions = dict(sorted(domain.versions.items()))
        self.fingerprints = [
            *(fingerprint(domain.actions[key].apply) for key in sorted(domain.actions)),
            *(fingerprint(domain.rules[name]) for name in sorted(domain.rules)),
        ]
        self._retired = frozenset(domain.retired)
        self._verifier = Verifier({**RULES, **dict(sorted(domain.rules.items()))})
        self._actions = {**_BUILT_IN, **domain.actions}
        if domain.rules:
            self._actions = {
                key: replace(old, shortcut=Shortcut.NONE, local=False) for key, old in self._actions.items()
            }
        self.far_reaching = [action.name for action in self._actions.values() if not action.local]
        """The actions whose events may read the cells of names that they do not have."""
        self._spelled: dict[str, Action] = {}

    def lacks(self, versions: Mapping[str, str]) -> list[str]:
        """Which of these actions and rules are neither here nor retired."""
        return [name for name in versions if name not in self.versions and name not in self._retired]

    def knows(self, spelling: str) -> bool:
        return keyword(spelling) in self._actions

    def action(self, spelling: str) -> Action:
        """The action that is spelled so; for an unknown one, an action that does nothing."""
        if (action := self._spelled.get(spelling)) is None:
            if len(self._spelled) > _KEPT_SPELLINGS:
                self._spelled.clear()
            action = self._actions.get(keyword(spelling)) or Action(spelling, None, local=True)
            self._spelled[spelling] = action
        return action

    def split(self, events: Batch) -> tuple[Sequence[int], Sequence[int]]:
        """The rows that have to be folded, and the `assignments`. The others change nothing."""
        actions, every = events.column("action"), range(events.size)
        acting = {spelling for spelling in set(cells_in(actions)) if self.action(spelling).apply}
        # A user's action or rule may read any attribute, so with one of those everything is folded.
        setting = {spelling for spelling in acting if not self.versions and self.action(spelling).name == "sets"}
        if not acting:
            return (), ()
        if not setting and acting.issuperset(cells_in(actions)):
            return every, ()
        if setting.issuperset(cells_in(actions)) and LOCATION not in events.column("object"):
            return (), every
        folded, assigned = list[int](), list[int]()
        for row, action, target in zip(every, actions, events.column("object"), strict=True):
            if action in acting:
                (assigned if action in setting and target != LOCATION else folded).append(row)
        return folded, assigned

    def effects(self, read: Read, row: Row, *, verify: bool = True) -> list[Effect]:
        """What the event writes, or if it breaks a rule what it tried to write and the conflict."""
        tick, _, subject, action, target, recipient, value = row
        if action.apply is None:
            return []
        time = from_micros(tick - TICK_OFFSET) if tick and self.versions else None
        event = Event(subject, action.name, target, recipient=recipient, value=value, time=time)
        violations, grounds = self._verifier.check(read, event) if verify else ([], ())
        scene = Scene(read)
        try:
            action.apply(scene, event)
        except Exception as error:
            # A rule may be there to guard its action against just this.
            if not violations:
                raise DomainError(f"the action {action.name} failed on {event}: {error!r}") from error
        if not violations:
            return list(scene.effects())
        return [*scene.attempts(grounds), ("", CONFLICTS, tuple(chain.from_iterable(violations)), grounds, False)]
