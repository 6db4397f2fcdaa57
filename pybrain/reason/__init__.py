"""What follows from facts and rules: deduction with proofs, conflicts and computations."""

from importlib import import_module
from typing import TYPE_CHECKING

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

if not TYPE_CHECKING:  # A type checker would take every misspelled name for one of these.

    def __getattr__(name: str) -> object:
        """Imports on first use, so that a question about a taxonomy does not load the solver."""
        for module, names in _EXPORTS.items():
            if name in names:
                globals()[name] = found = getattr(import_module(f"{__name__}.{module}"), name)
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
