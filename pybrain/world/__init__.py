"""What was true at a step or at a time: actions, rules, replay, and the history of every attribute."""

from pybrain.world.checkpoints import Checkpoint, CheckpointManager
from pybrain.world.domain import Domain
from pybrain.world.replay import Replayer, apply_event_to_state
from pybrain.world.scene import Scene
from pybrain.world.state import Conflict, Difference, Entity, Item, State, Violation
from pybrain.world.verifier import Verifier
from pybrain.world.versions import Version

__all__ = [
    "Checkpoint",
    "CheckpointManager",
    "Conflict",
    "Difference",
    "Domain",
    "Entity",
    "Item",
    "Replayer",
    "Scene",
    "State",
    "Verifier",
    "Version",
    "Violation",
    "apply_event_to_state",
]
