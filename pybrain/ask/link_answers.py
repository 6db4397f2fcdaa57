"""Answers to "What happened when ...?" and "Why did ...?", from links."""

from __future__ import annotations

from functools import cache

from pybrain.causal.analysis import nearer_rivals
from pybrain.causal.view import LinkView, Resolved
from pybrain.core.context import Context
from pybrain.language.link_matching import LinkMatcher
from pybrain.model.answer import Answer, Truth, Verdict, unsupported
from pybrain.model.queries import LinkQuery


def answer_from_links(view: LinkView, query: LinkQuery, context: Context) -> Answer:
    """The latest link that fits. A link is a guess from nearness and wording, so it is never more than plausible."""
    question = LinkMatcher(query)

    @cache
    def names(actor: str) -> list[str]:
        return context.names.group(context.names.canonical(actor))

    def fits(one: Resolved) -> bool:
        link = one.link
        if link.intent_strength == "weak" and not question.is_about_asking:
            return False  # A question makes nothing happen.
        text = (one.outcome or "") if question.why else link.intent_text
        return question.fits(text, names(link.actor), is_declared=link.intent_type not in ("question", "request"))

    links = list(view.at(context))
    fitting = sorted(filter(fits, links), key=lambda one: one.steps[0])
    if not fitting:
        told = "as the consequence of an intent" if question.why else "as somebody's intent"
        return unsupported("no_link", f"No transcript has that {told}, in those words.")
    if not (resolved := [one for one in fitting if one.outcome]):
        link, _, steps = fitting[-1]
        lacking = "nothing tells what came of it" if link.claimed else "no reply is linked to it"
        return unsupported("no_consequence", f"That is said at step {steps[0]}, but {lacking}.")
    link, outcome, steps = resolved[-1]
    value = link.intent_text if question.why else outcome
    explanation = "The lines are linked by their nearness and their words, which is no proof of a cause."
    if rival := nearer_rivals([one.link for one in links]).get(link.id):
        explanation += f" The reply may instead answer {rival.actor}, who spoke in between."
    if len(fitting) > 1:
        explanation += f" {len(fitting):,} intents fit the question; this is the latest with an outcome."
    return Answer(
        Verdict.SUPPORTED,
        Truth.PLAUSIBLE,
        value,
        f"{link.actor}: {value}" if question.why else value,
        tuple(map(context.log.cite, steps)),
        {"method": "link", "link": link.id, "score": link.score, **context.moment.provenance()},
        "causal_link",
        explanation,
    )
