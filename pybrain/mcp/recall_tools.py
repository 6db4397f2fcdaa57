"""The tools that find what was said, for the agent to read."""

from __future__ import annotations

from functools import partial
from typing import Annotated

from msgspec import Meta

from pybrain.brain import Brain
from pybrain.mcp.tool import (
    At,
    Citation,
    Limit,
    Name,
    Rank,
    Result,
    Tool,
    Words,
    citation,
    moment,
    page,
)

_Size = Annotated[int, Meta(ge=500, le=16_000, description="500 to 16000. Default: 8000.")]


class Recalled(Result, frozen=True):
    text: str


class ContextTool(Tool, frozen=True):
    """Recall what bears on a question: the best messages and records, dated and in time order, with current values.

    Start here for any question, and answer from the text yourself. It matches words, so add likely synonyms. The
    question may name a time ("last week", "in March").
    """

    title = "Recall for a question"

    question: Words
    at: At = None
    max_chars: _Size = 8000

    def run(self, brain: Brain) -> Recalled:
        return Recalled(brain.context(self.question, self.max_chars, at=moment(self.at)).text or "Nothing was found.")


class AboutTool(Tool, frozen=True):
    """All about a person or thing: current values with their dates, plans, facts, earlier values, latest mentions."""

    title = "Recall all about a name"

    name: Name
    at: At = None
    max_chars: _Size = 8000

    def run(self, brain: Brain) -> Recalled:
        profile = brain.about(self.name, moment(self.at), max_chars=self.max_chars)
        return Recalled(profile.text or "No record has that name.")


class Found(Result, frozen=True):
    passages: list[Citation]
    next_offset: int | None = None


class SearchTool(Tool, frozen=True):
    """Find messages and records by a question or plain keywords, the best first. Retracted ones are left out."""

    title = "Search by words"

    words: Words
    at: At = None
    since: Annotated[int | str | None, Meta(description="Only from this time or step on.")] = None
    until: Annotated[int | str | None, Meta(description="Only before this time or step.")] = None
    source: Name | None = None
    speaker: Name | None = None
    limit: Limit = 10
    offset: Rank = 0

    def run(self, brain: Brain) -> Found:
        at, since, until = map(moment, (self.at, self.since, self.until))
        count = self.offset + self.limit + 1
        found = brain.search(
            self.words, count, at=at, since=since, until=until, source=self.source, speaker=self.speaker
        )
        return Found(*page(found, self.offset, self.limit, partial(citation, brain)))


TOOLS: tuple[type[Tool], ...] = (ContextTool, AboutTool, SearchTool)
