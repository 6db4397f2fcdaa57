"""Chooses what a reader needs for one question: the best passages, their neighbours, and what holds of their names."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain, islice

from pybrain.ask.details import Topic, plans, topics
from pybrain.ask.passages import PassageCiter, live_sentence_steps
from pybrain.ask.prompt import PLANS, Prompt
from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context
from pybrain.core.names import AmbiguousName
from pybrain.model.answer import Excerpt
from pybrain.search.searcher import Retrieved, Searcher
from pybrain.search.words import askers, asks, runs_of_words, search_words, terms_in

_LINE_CHARACTERS = 100
_LEADING = 5
"""How many of the best passages bring their names' values and facts, and their neighbours whatever their length."""
_SHORT_WORDS = 8
_FACTS_SHARE = 0.25
_PLANS_SHARE = 0.3
"""The share of the text that the values, the facts and the plans may take together."""
_MISSES = 8
"""After so many passages that do not fit, the text counts as full."""
_MAX_PHRASES = 400


def excerpt(router: QueryRouter, question: str, max_chars: int, context: Callable[[], Context]) -> Excerpt:
    return router.views.search.run(
        question, lambda searcher: _excerpt(router, searcher, question, max_chars, context())
    )


def _excerpt(router: QueryRouter, searcher: Searcher, question: str, max_chars: int, context: Context) -> Excerpt:
    terms = {term for word in search_words(question) if not word.is_common for term in word.terms}
    citer = PassageCiter(router, context)
    prompt = Prompt(citer, max_chars, question, max_chars // 4)
    ranked = searcher.find(context, max_chars // _LINE_CHARACTERS + _MISSES)
    leading = list(islice(ranked, _LEADING))
    names = _names(question, leading, citer)
    known = _ranked([topics(router, name, context) for name in names], terms, leading, citer)
    details = filter(None, (topic.detail(router, context) for topic in known))
    prompt.add_list(f"Values and facts as of {prompt.when}", details, max_chars * _FACTS_SHARE)
    planned = (one for named, one in plans(context) if named.intersection(names) or terms & set(terms_in(one.text)))
    prompt.add_list(PLANS, planned, max_chars * _PLANS_SHARE)
    misses = 0
    for rank, found in enumerate(chain(leading, ranked)):
        asking, answering = _neighbours(found, context, is_leading=rank < _LEADING)
        passage = citer.cite(found.step)
        others = (passage.superseded_by, None), (asking, None), (answering, found.step)
        needed = [(citer.cite(step), follows) for step, follows in others if step]
        if prompt.add([(passage, asking), *needed]) or prompt.add([(passage, None)]):
            continue
        misses += 1
        if misses == _MISSES:
            break
    return prompt.finished()


def _names(question: str, leading: list[Retrieved], citer: PassageCiter) -> list[str]:
    """The stored names in the question, then the speakers and subjects of the best passages and their records."""
    context, roles = citer.context, ("speaker", "resolved_subject", "subject")
    told = [step for one in leading for step in live_sentence_steps(one.step, context)]
    steps = chain(told, *map(citer.recorded_from, told))
    subjects = (next(filter(None, (context.log.cell(step, role) for role in roles)), "") for step in steps)
    names = []
    for phrase in filter(None, chain(islice(runs_of_words(question), _MAX_PHRASES), askers(question), subjects)):
        with suppress(AmbiguousName):
            if not all(word.is_common for word in search_words(phrase)) and (name := context.resolve(phrase)):
                names.append(context.names.canonical(name))
    return list(dict.fromkeys(names))


def _ranked(
    by_name: list[Iterable[Topic]], terms: set[str], leading: list[Retrieved], citer: PassageCiter
) -> list[Topic]:
    """The topics that have the question's words first, then those that supersede one of the best passages."""
    successors: dict[int | None, int] = {}
    for rank, found in enumerate(leading):
        for step in citer.recorded_from(found.step) or [found.step]:
            successors.setdefault(citer.superseding_step(step), rank)

    def order(place: int, topic: Topic) -> tuple[int, ...]:
        return -len(terms.intersection(terms_in(topic.words))), successors.get(topic.step, _LEADING), place, -topic.step

    placed = [(place, topic) for place, some in enumerate(by_name) for topic in some]
    return [topic for _, topic in sorted(placed, key=lambda one: order(*one))]


def _neighbours(found: Retrieved, context: Context, *, is_leading: bool) -> tuple[int | None, int | None]:
    """The steps of the question that a line answers, and of the answer to one that it asks, if they are needed."""
    text = context.log.cell(found.step, "text") or ""
    if not is_leading and len(text.split(maxsplit=_SHORT_WORDS)) > _SHORT_WORDS:
        return None, None
    is_answer = found.before and asks(context.log.cell(found.before, "text"))
    return found.before if is_answer else None, found.after if asks(text) else None
