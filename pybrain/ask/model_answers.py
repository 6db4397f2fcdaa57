"""A model's answer to a question that the brain has left open."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from pybrain.ask.excerpt import excerpt
from pybrain.ask.router import QueryRouter
from pybrain.core.moment import Moment
from pybrain.model.answer import Answer, Verdict

if TYPE_CHECKING:
    from pybrain.language import ModelReader

_MAX_CHARS = 8000


def answer_from_model(reader: ModelReader, router: QueryRouter, question: str, moment: Moment, own: Answer) -> Answer:
    """The reader's answer in place of the brain's `own`. It waits for the model, so call it outside a transaction."""
    found = excerpt(router, question, _MAX_CHARS, lambda: router.views.ledger.context(moment))
    if not found.passages:
        return own
    read = reader.read(question, found)
    passages = () if read.verdict is Verdict.SUPPORTED else own.passages
    return replace(read, provenance={**read.provenance, "without_model": own.reason}, passages=passages)
