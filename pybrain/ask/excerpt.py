"""Chooses what a reader needs for one question: the best passages, their neighbours, and what holds of their names."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice

from pybrain.ask.passages import passage
from pybrain.ask.prompt import Prompt
from pybrain.ask.router import QueryRouter
from pybrain.ask.standing import topics
from pybrain.core.context import Context
from pybrain.core.names import AmbiguousName
from pybrain.model.answer import Excerpt
from pybrain.search.searcher import Retrieved, Searcher
from pybrain.search.words import asks, phrases_in, search_words, terms_in

_LINE_CHARACTERS = 100
_LEADING = 5
"""How many of the best passages bring their names' values and facts, and their neighbours whatever their length."""
_SHORT_WORDS = 8
_FACTS_SHARE = 0.25
_MISSES = 8
"""After so many passages that do not fit, the text counts as full."""
_MAX_PHRASES = 400


def excerpt(router: QueryRouter, question: str, max_chars: int, context: Callable[[], Context]) -> Excerpt:
    return router.views.search.run(
        question, lambda searcher: _excerpt(router, searcher, question, max_chars, context())
    )


def _excerpt(router: QueryRouter, searcher: Searcher, question: str, max_chars: int, context: Context) -> Excerpt:
    terms = {term for word in search_words(question) if not word.is_common for term in word.terms}
    prompt = Prompt(context, max_chars, terms)
    ranked = searcher.find(context, max_chars // _LINE_CHARACTERS + _MISSES)
    leading = list(islice(ranked, _LEADING))
    names = _names(question, leading, context)
    known = [(topic, -rank) for rank, name in enumerate(names) for topic in topics(router, name, context)]
    known.sort(key=lambda one: (len(terms.intersection(terms_in(one[0].words))), one[1], one[0].step), reverse=True)
    settled = (topic.settled(router, context) for topic, _ in known)
    for words, answer in filter(None, settled):
        if not prompt.add_standing(words, answer, int(max_chars * _FACTS_SHARE)):
            break
    misses = 0
    for rank, found in enumerate(chain(leading, ranked)):
        best = passage(router, found.step, context)
        steps = chain(filter(None, [best.superseded_by]), _neighbours(found, context, is_leading=rank < _LEADING))
        needed = [passage(router, step, context) for step in steps]
        if not (prompt.add([best, *needed]) or prompt.add([best])) and (misses := misses + 1) == _MISSES:
            break
    return prompt.finished()


def _names(question: str, leading: list[Retrieved], context: Context) -> list[str]:
    """The stored names in the question, then those of whom the best passages tell."""
    roles = "speaker", "resolved_subject", "subject"
    tellers = (next(filter(None, (context.log.cell(one.step, role) for role in roles)), "") for one in leading)
    names = []
    for phrase in filter(None, chain(islice(phrases_in(question), _MAX_PHRASES), tellers)):
        with suppress(AmbiguousName):
            if not all(word.is_common for word in search_words(phrase)) and (name := context.resolve(phrase)):
                names.append(context.names.canonical(name))
    return list(dict.fromkeys(names))


def _neighbours(found: Retrieved, context: Context, *, is_leading: bool) -> Iterator[int]:
    """The question that a line answers, and the answer to one that it asks."""
    text = context.log.cell(found.step, "text") or ""
    is_short = len(text.split(maxsplit=_SHORT_WORDS)) <= _SHORT_WORDS
    if found.before and (is_leading or is_short) and asks(context.log.cell(found.before, "text")):
        yield found.before
    if found.after and (is_leading or is_short) and asks(text):
        yield found.after
