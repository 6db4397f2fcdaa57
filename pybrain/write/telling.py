"""Writing the sentences of a `tell`, whose pronouns may refer to those that were told before."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pybrain.language import StoryReader
from pybrain.model.batch import PAGE
from pybrain.model.findings import Findings, Report
from pybrain.records import Entry
from pybrain.views import Views
from pybrain.write.proposals import ProposalWriter
from pybrain.write.writer import Writer, in_batches, unused_source

if TYPE_CHECKING:
    from pybrain.language import Grammar, ModelExtractor

_TELL = "tell-"
_TELL_REACH = 4 * PAGE
"""How many steps a `tell` looks through for the sentences before it."""


def tell(
    views: Views,
    text: str,
    time: datetime | None,
    source: str | None,
    grammar: Grammar | None,
    extractor: ModelExtractor | None,
) -> Report:
    def entries() -> Iterator[Entry]:
        reader = StoryReader(grammar)
        reader.recall(reversed(list(islice(_told_before(views, source), reader.REACH))))
        read = reader.read(re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff")))
        return read if time is None else (replace(entry, time=entry.time or time) for entry in read)

    def write(proposed: ProposalWriter | None) -> Report:
        name = source or unused_source(views.log, _TELL)
        writer = Writer(views, name, Findings(name), pronouns=False)
        batches = map(writer.admit, in_batches(entries(), name))
        if proposed:
            proposed.write(writer, batches)
        else:
            for batch in batches:
                writer.add(batch)
        return writer.report()

    views.log.database.require_writable()
    return views.ledger.write(
        write, None if extractor is None else ProposalWriter(extractor, views.ledger.read(entries))
    )


def _told_before(views: Views, source: str | None) -> Iterator[Entry]:
    """What a new sentence's pronouns may refer to, the latest first. Unnamed `tell`s count as one source."""
    log, retraction_of = views.log, views.ledger.corrections.retraction_of
    for step in reversed((log.extent(source) if source else range(1, log.last + 1))[-_TELL_REACH:]):
        if (name := log.cell(step, "source")) is None:
            return  # A pronoun must not skip whoever an erased sentence brought in.
        told = name == source if source else name.startswith(_TELL) and name.removeprefix(_TELL).isdecimal()
        if told and not retraction_of(step) and not (entry := log.entry(step)).model:
            yield entry  # What a model has only guessed must not make a pronoun certain.
