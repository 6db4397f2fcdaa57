"""The built-in actions."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import Any, TypeAlias

from msgspec import Struct

from pybrain.model.names import keyword
from pybrain.records import Event
from pybrain.world.cells import ALIVE, EITHER, HELD_BY, LOCATION, NOT
from pybrain.world.scene import Scene

Apply: TypeAlias = Callable[[Scene, Event], None]

SCENE_RESET = "SCENE_RESET"


class Shortcut(IntEnum):
    """Which of its quick paths `fold` may take for an action."""

    NONE = 0
    MOVE = 1
    TAKE = 2
    DROP = 3
    GIVE = 4
    SET = 5


class Action(Struct, frozen=True, eq=False):
    name: str
    apply: Callable[[Scene, Any], None] | None
    """None for an action that changes no state."""
    needs: tuple[str, ...] = ()
    shortcut: Shortcut = Shortcut.NONE
    local: bool = False
    """Whether it and the rules read only the cells of the names in its event."""


def only_introduces(action: str, alive: object) -> bool:
    """Whether an event with this action wrote `alive` merely because a name was new, and not to say so."""
    return alive is True and keyword(action) not in ("revives", "resurrects")


def _move(scene: Scene, event: Any) -> None:
    scene.introduce(event.subject)
    scene.place(event.subject, event.object)


def _exit(scene: Scene, event: Any) -> None:
    scene.introduce(event.subject)
    left = event.object or scene.get(event.subject, LOCATION)
    scene.place(event.subject, left and (NOT, left))


def _pick_up(scene: Scene, event: Any) -> None:
    scene.assign(event.object, HELD_BY, event.subject)


def _drop(scene: Scene, event: Any) -> None:
    scene.introduce(event.subject)
    scene.write(event.object, HELD_BY, None)
    scene.write(event.object, LOCATION, scene.cite(event.subject, LOCATION))


def is_thing(scene: Scene, name: str) -> bool:
    return scene.has(name, HELD_BY)


def _leave(scene: Scene, event: Any) -> None:
    """One leaves a room as well as a key; only what has been held is taken for a thing."""
    if is_thing(scene, event.object):
        scene.cite(event.object, HELD_BY)
        _drop(scene, event)
    else:
        _exit(scene, event)


def _give(scene: Scene, event: Any) -> None:
    scene.introduce(event.subject)
    scene.assign(event.object, HELD_BY, event.recipient)


def _set(scene: Scene, event: Any) -> None:
    scene.assign(event.subject, event.object, event.value)


def _state(scene: Scene, name: str, location: Any, allows: Callable[[str], bool]) -> None:
    """Take a statement of where something is. What is held stays so, if its holder's place bears that out."""
    if scene.peek(name, HELD_BY):
        place = scene.apart().where(name)
        if place is not None and allows(place):
            return
    # Nothing but its spelling tells "Mary is in the hall" from "the key is in the hall".
    if not name[0].islower() and not is_thing(scene, name):
        scene.introduce(name)
    scene.place(name, location)


def _is_in(scene: Scene, event: Any) -> None:
    _state(scene, event.subject, event.object, lambda place: place == event.object)


def _is_either_in(scene: Scene, event: Any) -> None:
    places = event.object, event.value
    _state(scene, event.subject, (EITHER, *places), lambda place: place in places)


def _is_not_in(scene: Scene, event: Any) -> None:
    place = scene.peek(event.subject, LOCATION)
    if not isinstance(place, str) or place == event.object:
        _state(scene, event.subject, (NOT, event.object), lambda place: place != event.object)


ACTIONS = (
    Action("moves_to", _move, ("object",), Shortcut.MOVE, local=True),
    Action("enters", _move, ("object",), Shortcut.MOVE, local=True),
    Action("exits", _exit, local=True),
    Action("picks_up", _pick_up, ("object",), Shortcut.TAKE, local=True),
    Action("holds", _pick_up, ("object",), Shortcut.TAKE, local=True),
    Action("drops", _drop, ("object",), Shortcut.DROP, local=True),
    Action("leaves", _leave, ("object",), local=True),
    Action("gives", _give, ("object", "recipient"), Shortcut.GIVE, local=True),
    Action("dies", lambda scene, event: scene.write(event.subject, ALIVE, False), local=True),
    Action("revives", lambda scene, event: scene.write(event.subject, ALIVE, True), local=True),
    Action("kills", lambda scene, event: scene.write(event.object, ALIVE, False), ("object",), local=True),
    Action("resurrects", lambda scene, event: scene.write(event.object, ALIVE, True), ("object",), local=True),
    Action("sets", _set, ("object",), Shortcut.SET, local=True),
    Action("is_in", _is_in, ("object",)),
    Action("is_not_in", _is_not_in, ("object",)),
    Action("is_either_in", _is_either_in, ("object", "value")),
    Action(SCENE_RESET, None, local=True),
)
