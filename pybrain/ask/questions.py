"""Decides who answers a question in English, and offers passages where nobody can."""

from __future__ import annotations

import re
from datetime import datetime
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from pybrain.ask.router import Asker, At, one_moment, parse
from pybrain.core.ledger import Ledger
from pybrain.core.moment import Horizon
from pybrain.errors import InputError
from pybrain.model.answer import Answer, Verdict

if TYPE_CHECKING:
    from pybrain.language import Grammar

_MAY_BE_ABOUT_LINKS = r"(?i)\s*(?:why|how\s+come|what\s+(?:happen|came|caused|made|led))"
_NOT_UNDERSTOOD = "question_not_understood"


def ask(ledger: Ledger, asker: Asker, text: str, at: At, assume: Any, grammar: Grammar | None) -> Answer:
    parsed = parse(text, at, grammar)
    if isinstance(parsed, Answer):
        answer = parsed
    else:
        answer = asker.ask(parsed, at) if assume is None else asker.suppose(parsed, at, assume, grammar)
        at = one_moment(at, parsed.at)
    if answer.verdict is not Verdict.UNSUPPORTED:
        return answer
    about_links = None
    if assume is None and re.match(_MAY_BE_ABOUT_LINKS, text) and ledger.link_cache.versions():
        from pybrain.language.link_questions import parse_link_question

        about_links = parse_link_question(text)
    if isinstance(parsed, Answer):
        at = _moment_of(text, at)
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


def _moment_of(text: str, at: At) -> At:
    """A question that is not understood otherwise may still say when."""
    from pybrain.language.moments import split_moment
    from pybrain.language.words import MAX_SENTENCE

    _, moment = split_moment(text.rstrip("?.! ")) if len(text) <= MAX_SENTENCE else (text, None)
    return one_moment(at, moment.at if moment else None)
