"""What follows from facts and rules: deduction with proofs, conflicts and computations."""

from typing import TYPE_CHECKING

from pybrain import _lazy

if TYPE_CHECKING:
    from pybrain.reason.arithmetic import MathPlugin
    from pybrain.reason.config import Config
    from pybrain.reason.facts import FactStore
    from pybrain.reason.layers import TheoryLayer
    from pybrain.reason.patterns import Workpad, WorkSignature, match_pattern
    from pybrain.reason.physics import PhysicsPlugin
    from pybrain.reason.plugins import Outcome, Plugin, PluginError, PluginRegistry
    from pybrain.reason.proof import Inference, Proof
    from pybrain.reason.reasoner import Reasoner

__all__ = [
    "Config",
    "FactStore",
    "Inference",
    "MathPlugin",
    "Outcome",
    "PhysicsPlugin",
    "Plugin",
    "PluginError",
    "PluginRegistry",
    "Proof",
    "Reasoner",
    "TheoryLayer",
    "WorkSignature",
    "Workpad",
    "match_pattern",
]

_EXPORTS = {
    "arithmetic": ("MathPlugin",),
    "config": ("Config",),
    "facts": ("FactStore",),
    "layers": ("TheoryLayer",),
    "patterns": ("Workpad", "WorkSignature", "match_pattern"),
    "physics": ("PhysicsPlugin",),
    "plugins": ("Outcome", "Plugin", "PluginError", "PluginRegistry"),
    "proof": ("Inference", "Proof"),
    "reasoner": ("Reasoner",),
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = _lazy.exports(__name__, _EXPORTS)
