"""An exact, fast memory for event streams, stories and conversations.

Names are imported on first use, so that a program pays only for the parts that it touches.
"""

from typing import TYPE_CHECKING

from pybrain import _lazy

if TYPE_CHECKING:
    from pybrain import hashing as hashing
    from pybrain import vectors as vectors
    from pybrain.brain import Brain
    from pybrain.causal import CausalLink, extract_links
    from pybrain.core.checking import Checkup, check
    from pybrain.errors import DomainError, InputError, InputTypeError, MissingExtraError, PybrainError, StoreError
    from pybrain.memory import GridMap, LocationIndex, Match
    from pybrain.model.answer import Answer, Evidence, Truth, Verdict
    from pybrain.model.findings import Erasure, Report, Skipped
    from pybrain.readers import read_transcript
    from pybrain.records import Declaration, Entry, Event, Fact, Line, Rule
    from pybrain.world import Domain, State

__all__ = [
    "Answer",
    "Brain",
    "CausalLink",
    "Checkup",
    "Declaration",
    "Domain",
    "DomainError",
    "Entry",
    "Erasure",
    "Event",
    "Evidence",
    "Fact",
    "GridMap",
    "InputError",
    "InputTypeError",
    "Line",
    "LocationIndex",
    "Match",
    "MissingExtraError",
    "PybrainError",
    "Report",
    "Rule",
    "Skipped",
    "State",
    "StoreError",
    "Truth",
    "Verdict",
    "check",
    "extract_links",
    "get_include",
    "read_transcript",
]

_EXPORTS = {
    "model.answer": ("Answer", "Evidence", "Truth", "Verdict"),
    "brain": ("Brain",),
    "core.checking": ("Checkup", "check"),
    "causal": ("CausalLink", "extract_links"),
    "errors": ("DomainError", "InputError", "InputTypeError", "MissingExtraError", "PybrainError", "StoreError"),
    "model.findings": ("Erasure", "Report", "Skipped"),
    "memory": ("GridMap", "LocationIndex", "Match"),
    "readers": ("read_transcript",),
    "records": ("Declaration", "Entry", "Event", "Fact", "Line", "Rule"),
    "world": ("Domain", "State"),
}
_SUBPACKAGES = (
    "causal",
    "hashing",
    "language",
    "memory",
    "parallel",
    "readers",
    "reason",
    "records",
    "report",
    "store",
    "vectors",
    "world",
)


def get_include() -> str:
    """The folder with the C headers, for building an extension that cimports `pybrain`."""
    from importlib.util import find_spec
    from pathlib import Path

    # An editable install has the built parts apart from the Python source, and the headers are with those.
    core = find_spec("pybrain._core")
    assert core is not None
    return str(Path(core.origin or "").with_name("include"))


if not TYPE_CHECKING:
    __getattr__, __dir__ = _lazy.exports(__name__, _EXPORTS, _SUBPACKAGES)
