"""Simple English in: stories become events, statements become facts and rules, and questions become queries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pybrain import _lazy

if TYPE_CHECKING:
    from pybrain.language.everyday import EVERYDAY_RELATIONS, everyday_theory
    from pybrain.language.facts.extractor import FactExtractor
    from pybrain.language.grammar import Grammar
    from pybrain.language.prose.endpoint import ModelError
    from pybrain.language.prose.extractor import ModelExtractor, Proposals, Rejection
    from pybrain.language.questions import parse_question
    from pybrain.language.story import StoryReader
    from pybrain.language.suggestions import suggest_questions

__all__ = [
    "EVERYDAY_RELATIONS",
    "FactExtractor",
    "Grammar",
    "ModelError",
    "ModelExtractor",
    "Proposals",
    "Rejection",
    "StoryReader",
    "everyday_theory",
    "parse_question",
    "suggest_questions",
]

_EXPORTS = {
    "everyday": ("EVERYDAY_RELATIONS", "everyday_theory"),
    "facts.extractor": ("FactExtractor",),
    "grammar": ("Grammar",),
    "prose.endpoint": ("ModelError",),
    "prose.extractor": ("ModelExtractor", "Proposals", "Rejection"),
    "questions": ("parse_question",),
    "story": ("StoryReader",),
    "suggestions": ("suggest_questions",),
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = _lazy.exports(__name__, _EXPORTS)
