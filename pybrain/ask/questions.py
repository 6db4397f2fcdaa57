"""Decides who answers a question in English, and offers passages where nobody can."""

from __future__ import annotations

from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from pybrain.ask.moments import answer_at, context_at
from pybrain.ask.passages import nearest_passages
from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context
from pybrain.errors import InputError, InputTypeError
from pybrain.model.absence import is_left_open, with_mentions
from pybrain.model.answer import Answer, Unanswerable, Verdict
from pybrain.model.values import At, KnownAt

if TYPE_CHECKING:
    from pybrain.language import Grammar, ModelReader


def ask(
    router: QueryRouter,
    text: str,
    at: At,
    known_at: KnownAt,
    assume: Any,
    grammar: Grammar | None,
    zone: str | None,
    reader: ModelReader | None,
) -> Answer:
    from pybrain.language.questions import parse_question

    if reader is not None:
        from pybrain.language import ModelReader

        if not isinstance(reader, ModelReader):
            raise InputTypeError(f"reader must be a pybrain.language.ModelReader, not {type(reader).__name__}")
    question = parse_question(text, grammar, zone)
    question = replace(question, ever=question.ever and at is None)
    if at is not None and question.at is not None and at != question.at:
        raise InputError("the question names a moment of its own, so at= (--at) cannot be given too")
    views = router.views
    when = at if question.at is None else question.at

    def answer(context: Context) -> Answer:
        if assume is None or question.query is None:
            found = router.ask(question, context)
        else:
            from pybrain.ask.assumptions import ask_assuming

            found = ask_assuming(router, question, context, assume, grammar)
        if found.verdict is Verdict.UNSUPPORTED and question.link and assume is None and views.links.has_transcripts():
            from pybrain.ask.link_answers import answer_from_links

            linked = answer_from_links(views.links, question.link, context)
            found = linked if linked.verdict is Verdict.SUPPORTED or question.query is None else found
        if "proof" in found.provenance and not found.reason:
            from pybrain.reason.kinds import mistaken_kind

            return context.doubts.cast(found, mistaken_kind(found.provenance["proof"], question=text))
        return found

    found = views.ledger.read(answer_at, views, answer, when, known_at)
    if found.verdict is not Verdict.UNSUPPORTED:
        return found
    # People tell of a day after it, so a time in the question hides no passage. It only favours those near it.
    is_dated = at is None and isinstance(when, datetime)
    try:
        moment = views.ledger.read(context_at, views, None if is_dated else when, known_at).moment
    except Unanswerable:
        return found
    passages = partial(nearest_passages, router, context=partial(views.ledger.context, moment))
    found = with_mentions(replace(found, passages=passages(text)), passages)
    if reader is None or assume is not None or not is_left_open(found):
        return found
    from pybrain.ask.model_answers import answer_from_model

    return answer_from_model(reader, router, text, moment, found)
