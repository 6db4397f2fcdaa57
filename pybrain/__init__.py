"""An exact, fast memory for event streams, stories and conversations.

Names are imported on first use, so that a program pays only for the parts that it touches.
"""

from typing import TYPE_CHECKING

from pybrain import _lazy

if TYPE_CHECKING:
    from pybrain import hashing as hashing
    from pybrain.answer import Answer, Evidence, Truth, Verdict
    from pybrain.brain import Brain
    from pybrain.errors import DomainError, InputError, InputTypeError, PybrainError, StoreError
    from pybrain.findings import Report
    from pybrain.memory import GridMap, LocationIndex, Match
    from pybrain.records import Declaration, Entry, Event, Fact, Line, Rule
    from pybrain.world import Domain, State

__all__ = [
    "Answer",
    "Brain",
    "Declaration",
    "Domain",
    "DomainError",
    "Entry",
    "Event",
    "Evidence",
    "Fact",
    "GridMap",
    "InputError",
    "InputTypeError",
    "Line",
    "LocationIndex",
    "Match",
    "PybrainError",
    "Report",
    "Rule",
    "State",
    "StoreError",
    "Truth",
    "Verdict",
]

_EXPORTS = {
    "answer": ("Answer", "Evidence", "Truth", "Verdict"),
    "brain": ("Brain",),
    "errors": ("DomainError", "InputError", "InputTypeError", "PybrainError", "StoreError"),
    "findings": ("Report",),
    "memory": ("GridMap", "LocationIndex", "Match"),
    "records": ("Declaration", "Entry", "Event", "Fact", "Line", "Rule"),
    "world": ("Domain", "State"),
}
_SUBPACKAGES = ("hashing", "language", "memory", "readers", "reason", "records", "store", "world")

if not TYPE_CHECKING:
    __getattr__, __dir__ = _lazy.exports(__name__, _EXPORTS, _SUBPACKAGES)
