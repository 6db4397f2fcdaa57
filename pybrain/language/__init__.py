"""Simple English in: stories become events, statements become facts and rules, and questions become queries."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pybrain.language.everyday import EVERYDAY_RELATIONS, everyday_theory
    from pybrain.language.facts.extractor import FactExtractor
    from pybrain.language.grammar import Grammar
    from pybrain.language.questions import parse_question
    from pybrain.language.story import StoryReader
    from pybrain.language.suggestions import suggest_questions

__all__ = [
    "EVERYDAY_RELATIONS",
    "FactExtractor",
    "Grammar",
    "StoryReader",
    "everyday_theory",
    "parse_question",
    "suggest_questions",
]

_MODULES = {
    "EVERYDAY_RELATIONS": "everyday",
    "FactExtractor": "facts.extractor",
    "everyday_theory": "everyday",
    "Grammar": "grammar",
    "StoryReader": "story",
    "parse_question": "questions",
    "suggest_questions": "suggestions",
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that a command which asks one question does not load the story reader."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
