"""Named rules that say which events cannot have happened as they are told."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from msgspec.structs import replace

from pybrain.errors import DomainError
from pybrain.model.names import keyword
from pybrain.records import Event
from pybrain.world.actions import ACTIONS, SCENE_RESET, is_thing
from pybrain.world.cells import ALIVE, HELD_BY, LOCATION, Read
from pybrain.world.scene import Scene
from pybrain.world.state import State, Violation

Check: TypeAlias = Callable[[Scene, Event], str | None]
"""A rule: it returns what is wrong with the event, or None."""

_NOT_ACTS = frozenset({"revives", "holds", "is_in", "is_not_in", "is_either_in", SCENE_RESET})


def dead_actor_violation(name: str) -> Violation:
    return Violation("dead_actor", f"{name} is dead")


def _dead_actor(scene: Scene, event: Event) -> str | None:
    if event.action not in _NOT_ACTS and scene.get(event.subject, ALIVE) is False:
        return dead_actor_violation(event.subject).message
    return None


def _not_the_holder(scene: Scene, event: Any) -> str | None:
    item = event.object
    if event.action not in ("drops", "gives") and not (event.action == "leaves" and is_thing(scene, item)):
        return None
    if holder := scene.get(item, HELD_BY):
        return None if holder == event.subject else f"{item} is held by {holder}, not by {event.subject}"
    if is_thing(scene, item):
        return f"{item} is held by nobody, not by {event.subject}"
    # A log may begin mid-story: of an item never seen in anyone's hands, only another place speaks against this.
    there, here = scene.get(item, LOCATION), scene.get(event.subject, LOCATION)
    return f"{item} is in {there}, and {event.subject} in {here}" if there and here and there != here else None


RULES: Mapping[str, Check] = {"dead_actor": _dead_actor, "not_the_holder": _not_the_holder}


class Verifier:
    """Checks events against `rules`, by name: the built-in ones, unless others are given."""

    def __init__(self, rules: Mapping[str, Check] = RULES) -> None:
        self.rules = dict(rules)

    def check_transition(self, state: State, event: Event) -> list[Violation]:
        """The rules that `event` would break in `state`, which is left as it is."""
        spelled = {keyword(action.name): action.name for action in ACTIONS}
        event = replace(event, subject=event.actor, action=spelled.get(keyword(event.action), event.action))
        return self.check(state.tables.read, event)[0]

    def check(self, read: Read, event: Event) -> tuple[list[Violation], tuple[str, ...]]:
        """The violations, and the cells that show them."""
        violations = []
        grounds: tuple[str, ...] = ()
        for name, rule in self.rules.items():
            scene = Scene(read)
            try:
                message = rule(scene, event)
            except Exception as error:
                raise DomainError(f"the rule {name} failed on {event}: {error!r}") from error
            if message is None:
                continue
            if not isinstance(message, str):
                raise DomainError(f"the rule {name} must return a message or None, not {message!r}")
            violations.append(Violation(name, message))
            grounds += scene.grounds()
        return violations, grounds
