"""Simple English in: stories become events, statements become facts and rules, and questions become queries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pybrain import _lazy

if TYPE_CHECKING:
    from pybrain.language.everyday import everyday_theory
    from pybrain.language.facts.extractor import FactExtractor
    from pybrain.language.grammar import Grammar
    from pybrain.language.prose.endpoint import ModelError
    from pybrain.language.prose.extractor import ModelExtractor, Proposals, Rejection
    from pybrain.language.story import StoryReader

__all__ = [
    "FactExtractor",
    "Grammar",
    "ModelError",
    "ModelExtractor",
    "Proposals",
    "Rejection",
    "StoryReader",
    "everyday_theory",
]

_EXPORTS = {
    "everyday": ("everyday_theory",),
    "facts.extractor": ("FactExtractor",),
    "grammar": ("Grammar",),
    "prose.endpoint": ("ModelError",),
    "prose.extractor": ("ModelExtractor", "Proposals", "Rejection"),
    "story": ("StoryReader",),
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = _lazy.exports(__name__, _EXPORTS)
