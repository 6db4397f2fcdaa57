"""What a search finds, as evidence, with the values marked that a later record has taken the place of."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pybrain.ask.moments import as_errors, context_at
from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context
from pybrain.model.answer import Evidence
from pybrain.model.values import At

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

    def best(searcher: Searcher) -> tuple[Evidence, ...]:
        found = islice(searcher.find(then := context(), _OFFERED), _OFFERED)
        return tuple(passage(router, one.step, then) for one in found)

    return router.views.search.run(question[:_QUESTION_CHARACTERS], best, only_prose=True)


def passage(router: QueryRouter, step: int, context: Context) -> Evidence:
    views, later = router.views, None
    if (kind := views.log.cell(step, "kind")) == "event":
        later = views.world.superseding(step, context)
    elif kind == "fact" and views.log.cell(step, "text"):  # Facts that nobody told may all hold at once.
        from pybrain.ask.outdated import superseding

        later = superseding(step, context, router.knowledge.snapshot(context), views.world)
    return replace(views.log.cite(step), superseded_by=later) if later else views.log.cite(step)
