"""Search results as evidence. Each is marked if a later record has superseded it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice, takewhile
from operator import itemgetter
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
        citer = PassageCiter(router, context := context_at(router.views, at))
        return [citer.cite(found.step) for found in islice(searcher.find(context, limit, filters), limit)]

    return as_errors(lambda: router.views.search.run(text, best))


def nearest_passages(router: QueryRouter, question: str, context: Callable[[], Context]) -> tuple[Evidence, ...]:
    """The prose and dialogue to offer where there is no answer."""
    from pybrain.search.words import search_words

    question = question[:_QUESTION_CHARACTERS]
    if all(word.is_common for word in search_words(question)):
        return ()

    def best(searcher: Searcher) -> tuple[Evidence, ...]:
        citer = PassageCiter(router, then := context())
        return tuple(citer.cite(one.step) for one in islice(searcher.find(then, _OFFERED), _OFFERED))

    return router.views.search.run(question, best, only_prose=True)


class PassageCiter:
    """Turns steps into evidence, as of one question's moment."""

    def __init__(self, router: QueryRouter, context: Context) -> None:
        self._router = router
        self.context = context

    def cite(self, step: int) -> Evidence:
        """A sentence or a message is superseded only if all that it told is."""
        cited, later = self.context.log.cite(step), []
        for one in self.recorded_from(step) or live_sentence_steps(step, self.context):
            if (successor := self.superseding_step(one)) is None:
                return cited
            later.append(successor)
        return replace(cited, superseded_by=max(later, default=None))

    def recorded_from(self, step: int) -> list[int]:
        """The events and facts that were written with this message as their parent, and have no text of their own."""
        log = self.context.log
        if log.cell(step, "kind") != "line":
            return []
        derived = self._derived.get(step, ())
        return [one for one in derived if log.cell(one, "kind") in ("event", "fact") and log.cell(one, "text") is None]

    def superseding_step(self, step: int) -> int | None:
        """The step that has retracted a record, or taken its place."""
        context, views = self.context, self._router.views
        if not context.counts(step):
            retraction = context.corrections.retraction_of(step)
            return retraction if retraction and retraction <= context.moment.known else None
        if (kind := views.log.cell(step, "kind")) == "event":
            return views.world.superseding(step, context)
        if kind == "fact" and views.log.cell(step, "text"):  # Only sentences outdate each other.
            from pybrain.ask.outdated import superseding

            return superseding(step, context, self._router.knowledge.snapshot(context), views.world)
        return None

    @cached_property
    def _derived(self) -> dict[int, list[int]]:
        derived: dict[int, list[int]] = {}
        for steps, batch in self.context.log.batches(("parent",), 0, self.context.moment.known, ("parent",)):
            for step, parent in filter(itemgetter(1), zip(steps, batch.column("parent"), strict=True)):
                derived.setdefault(parent, []).append(step)
        return derived


def live_sentence_steps(step: int, context: Context) -> Iterator[int]:
    """The step, then the others from the same sentence that count at the context's moment."""
    return (one for one in sentence_steps(step, context.log) if one == step or context.counts(one))


def sentence_steps(step: int, log: EpisodicStore) -> Iterator[int]:
    """The step, then the others that were read from the same sentence."""

    def sentence(one: int) -> list[object]:
        return [log.cell(one, name) for name in ("source", "line", "speaker", "text")]

    yield step
    if log.cell(step, "line") and log.cell(step, "text"):
        for others in (range(step - 1, 0, -1), range(step + 1, log.last + 1)):
            yield from takewhile(lambda other: sentence(other) == sentence(step), others)
