"""What a search finds, as evidence, with the values marked that a later record has taken the place of."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pybrain.ask.moments import as_errors, context_at
from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context
from pybrain.model.answer import Evidence
from pybrain.model.values import At
from pybrain.store.log import EpisodicStore

if TYPE_CHECKING:
    from pybrain.search.searcher import Filters, Searcher

_OFFERED = 3
_QUESTION_CHARACTERS = 1000


def search(router: QueryRouter, text: str, limit: int, at: At, filters: Filters) -> list[Evidence]:
    def best(searcher: Searcher) -> list[Evidence]:
        context = context_at(router.views, at)
        return [passage(router, found.step, context) for found in islice(searcher.find(context, limit, filters), limit)]

    return as_errors(lambda: router.views.search.run(text, best))


def nearest(router: QueryRouter, question: str, context: Callable[[], Context]) -> tuple[Evidence, ...]:
    """The prose and dialogue to offer where there is no answer."""
    from pybrain.search.words import search_words

    question = question[:_QUESTION_CHARACTERS]
    if all(word.is_common for word in search_words(question)):
        return ()

    def best(searcher: Searcher) -> tuple[Evidence, ...]:
        found = islice(searcher.find(then := context(), _OFFERED), _OFFERED)
        return tuple(passage(router, one.step, then) for one in found)

    return router.views.search.run(question, best, only_prose=True)


def passage(router: QueryRouter, step: int, context: Context) -> Evidence:
    """A sentence is superseded only if all that it told is."""
    cited, later = router.views.log.cite(step), []
    for one in told_with(step, context):
        if (replacing := _superseding(router, one, context)) is None:
            return cited
        later.append(replacing)
    return replace(cited, superseded_by=max(later, default=None))


def time_of(step: int, log: EpisodicStore) -> datetime | None:
    """A record that has the time of the message it came from has its zone too, and so falls on the same day."""
    time = log.cite(step).time
    said = log.cite(parent).time if (parent := log.cell(step, "parent")) else None
    return said if said == time else time


def told_with(step: int, context: Context) -> Iterator[int]:
    """Those of `read_with` that count, and the step in any case."""
    return (one for one in read_with(step, context.log) if one == step or context.counts(one))


def read_with(step: int, log: EpisodicStore) -> Iterator[int]:
    """The step, then the others that were read from the same sentence."""

    def sentence(one: int) -> list[object]:
        return [log.cell(one, name) for name in ("source", "line", "speaker", "text")]

    yield step
    if log.cell(step, "line") and log.cell(step, "text"):
        for others in (range(step - 1, 0, -1), range(step + 1, log.last + 1)):
            yield from takewhile(lambda other: sentence(other) == sentence(step), others)


def _superseding(router: QueryRouter, step: int, context: Context) -> int | None:
    views = router.views
    if (kind := views.log.cell(step, "kind")) == "event":
        return views.world.superseding(step, context)
    if kind == "fact" and views.log.cell(step, "text"):  # Facts that nobody told may all hold at once.
        from pybrain.ask.outdated import superseding

        return superseding(step, context, router.knowledge.snapshot(context), views.world)
    return None
