"""What follows: from facts and rules by deduction, and from learned concepts and the likeness of facts."""

from typing import TYPE_CHECKING

from pybrain import _lazy

if TYPE_CHECKING:
    from pybrain.reason.arithmetic import MathPlugin
    from pybrain.reason.bias import BiasController
    from pybrain.reason.config import Config
    from pybrain.reason.facts import FactStore
    from pybrain.reason.geometry.abduction import Hypothesis
    from pybrain.reason.geometry.concept_store import ConceptStore
    from pybrain.reason.geometry.diamond import BoundedDiamond
    from pybrain.reason.geometry.math_engine import MathEngine
    from pybrain.reason.geometry.retriever import Candidate, Retriever
    from pybrain.reason.geometry.symbols import RelationPermuter
    from pybrain.reason.geometry.temporal import TemporalMemory
    from pybrain.reason.geometry.validation import Problem, ValidationEngine
    from pybrain.reason.layers import TheoryLayer, TheoryStack
    from pybrain.reason.patterns import Workpad, WorkSignature, match_pattern
    from pybrain.reason.physics import PhysicsPlugin
    from pybrain.reason.plugins import Outcome, Plugin, PluginError, PluginRegistry
    from pybrain.reason.proof import Inference, Proof
    from pybrain.reason.reasoner import Reasoner
    from pybrain.reason.usage import UsageStats

__all__ = [
    "BiasController",
    "BoundedDiamond",
    "Candidate",
    "ConceptStore",
    "Config",
    "FactStore",
    "Hypothesis",
    "Inference",
    "MathEngine",
    "MathPlugin",
    "Outcome",
    "PhysicsPlugin",
    "Plugin",
    "PluginError",
    "PluginRegistry",
    "Problem",
    "Proof",
    "Reasoner",
    "RelationPermuter",
    "Retriever",
    "TemporalMemory",
    "TheoryLayer",
    "TheoryStack",
    "UsageStats",
    "ValidationEngine",
    "WorkSignature",
    "Workpad",
    "match_pattern",
]

_EXPORTS = {
    "arithmetic": ("MathPlugin",),
    "bias": ("BiasController",),
    "config": ("Config",),
    "facts": ("FactStore",),
    "geometry.abduction": ("Hypothesis",),
    "geometry.concept_store": ("ConceptStore",),
    "geometry.diamond": ("BoundedDiamond",),
    "geometry.math_engine": ("MathEngine",),
    "geometry.retriever": ("Candidate", "Retriever"),
    "geometry.symbols": ("RelationPermuter",),
    "geometry.temporal": ("TemporalMemory",),
    "geometry.validation": ("Problem", "ValidationEngine"),
    "layers": ("TheoryLayer", "TheoryStack"),
    "patterns": ("Workpad", "WorkSignature", "match_pattern"),
    "physics": ("PhysicsPlugin",),
    "plugins": ("Outcome", "Plugin", "PluginError", "PluginRegistry"),
    "proof": ("Inference", "Proof"),
    "reasoner": ("Reasoner",),
    "usage": ("UsageStats",),
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = _lazy.exports(__name__, _EXPORTS)
