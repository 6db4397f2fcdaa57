"""All that is known of one name, within a number of characters."""

from __future__ import annotations

from itertools import islice

from pybrain.ask.details import earlier_values, plans, topics
from pybrain.ask.mentions import mentions
from pybrain.ask.passages import PassageCiter, live_sentence_steps
from pybrain.ask.prompt import PLANS, Prompt
from pybrain.ask.router import QueryRouter
from pybrain.core.context import Context
from pybrain.model.answer import Profile
from pybrain.model.queries import Lookup

_EARLIER = "Earlier values, each until the next began or was first said"
_CANDIDATES = 500
"""How many of the most recently written mentions are considered. They are then quoted in order of time."""


def about(router: QueryRouter, asked: str, max_chars: int, context: Context) -> Profile:
    name = context.names.canonical(context.resolve(asked) or asked)
    citer = PassageCiter(router, context)
    prompt = Prompt(citer, max_chars, asked, max_chars // 12)
    known = sorted(topics(router, name, context), key=lambda topic: topic.step, reverse=True)
    values = filter(None, (one.detail(router, context) for one in known if isinstance(one.query, Lookup)))
    facts = filter(None, (one.detail(router, context) for one in known if not isinstance(one.query, Lookup)))
    lists = (
        prompt.add_list(f"Values as of {prompt.when}", values, 0.35 * max_chars),
        prompt.add_list(PLANS, (plan for names, plan in plans(context) if name in names), 0.45 * max_chars),
        prompt.add_list("Facts", facts, 0.65 * max_chars),
        prompt.add_list(_EARLIER, earlier_values(router, name, context), 0.75 * max_chars),
    )
    shown = {detail.step for details in lists for detail in details}
    # The message that a record comes from may have only "I" or "she" for the name.
    told = (one for step in mentions(name, context) for one in (step, context.log.cell(step, "parent")) if one)
    steps = set(islice(filter(context.counts, told), _CANDIDATES))
    for step in sorted(steps, key=lambda step: (context.log.tick(step), step), reverse=True):
        if step not in shown:
            if not prompt.add([(citer.cite(step), None)]):
                break
            shown.update(live_sentence_steps(step, context))
    excerpt = prompt.finished()
    return Profile(name, excerpt.text, *lists, excerpt.passages)
