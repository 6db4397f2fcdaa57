"""Simple English in: stories become events, and questions become queries."""

from pybrain.language.grammar import Grammar
from pybrain.language.questions import parse_question
from pybrain.language.story import StoryReader
from pybrain.language.suggestions import suggest_questions

__all__ = ["Grammar", "StoryReader", "parse_question", "suggest_questions"]
