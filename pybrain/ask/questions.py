"""Decides who answers a question in English, and offers passages where nobody can."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from pybrain.ask.router import Asker, At, one_moment
from pybrain.core.ledger import Ledger
from pybrain.core.moment import Horizon
from pybrain.errors import InputError
from pybrain.model.answer import Answer, Verdict

if TYPE_CHECKING:
    from pybrain.language import Grammar

_NOT_UNDERSTOOD = "question_not_understood"


def ask(ledger: Ledger, asker: Asker, text: str, at: At, assume: Any, grammar: Grammar | None) -> Answer:
    from pybrain.language.questions import parse_question

    question = parse_question(text, grammar)
    given, at = at, one_moment(at, question.at)
    if assume is None or question.query is None:
        answer = asker.ask(question, given)
    else:
        answer = asker.suppose(question, given, assume, grammar)
    if answer.verdict is not Verdict.UNSUPPORTED:
        return answer
    about_links = question.link if assume is None and question.link and ledger.link_cache.versions() else None
    try:
        horizon = Horizon(ledger.log, ledger.corrections, asker.moment(at))
    except InputError as error:
        if not about_links or answer.reason != _NOT_UNDERSTOOD:
            return answer
        reason = (
            "no_times" if isinstance(at, datetime) else "step_out_of_range" if isinstance(at, int) else "no_candidates"
        )
        return replace(answer, reason=reason, explanation=f"{error.cause.capitalize()}.")
    if about_links:
        from pybrain.ask.link_answers import answer_from_links

        linked = answer_from_links(ledger, about_links, horizon)
        if linked.verdict is Verdict.SUPPORTED:
            return linked
        answer = linked if answer.reason == _NOT_UNDERSTOOD else answer
    return replace(answer, passages=ledger.search.nearest(text, horizon))
