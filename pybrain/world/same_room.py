"""An optional rule: things change hands only within one place.

Use this module's `domain`, on the command line as `--actions pybrain.world.same_room`, or add the rule to
your own with `domain.rule("same_room")(same_room)`.
"""

from __future__ import annotations

from pybrain.records import Event
from pybrain.world.domain import Domain
from pybrain.world.scene import Scene

domain = Domain()


@domain.rule("same_room")
def same_room(scene: Scene, event: Event) -> str | None:
    other = {"picks_up": event.object, "gives": event.recipient}.get(event.action)
    if other is None:
        return None
    here, there = scene.where(event.subject), scene.where(other)
    return f"{event.subject} is in {here}, and {other} in {there}" if here and there and here != there else None
