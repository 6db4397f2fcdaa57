"""Writing a transcript: its link settings, then each line with the events that it declares, and its links."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from pybrain.causal import LinkSettings
from pybrain.causal.transcript import StoredTranscript
from pybrain.causal.view import Source
from pybrain.errors import InputError, InputTypeError
from pybrain.language import Grammar
from pybrain.model.batch import Batch
from pybrain.model.findings import Findings, Report
from pybrain.model.wording import counted
from pybrain.records import Entry, Line, Linking
from pybrain.views import Views
from pybrain.write.player_events import declared_events
from pybrain.write.writer import Writer, in_batches


def link(views: Views, source: Source, options: Mapping[str, Any], grammar: Grammar | None) -> Report:
    (name,) = views.links.sources(source)
    writer = Writer(views, name, Findings(name), pronouns=False)
    write_transcript(writer, [], options, grammar)
    return writer.report()


def write_transcript(
    writer: Writer, batches: Iterable[Batch], options: Mapping[str, Any], grammar: Grammar | None
) -> None:
    """Add admitted lines to the writer's source, and link it anew. Options that are not given stay as they were."""
    added = [batch.entry(row) for batch in batches for row in range(batch.size)]
    transcript = writer.views.links.transcript(writer.source)
    stored = len(transcript.entries)
    linking = _changed(transcript.linking, options)
    is_new, transcript.linking = linking != transcript.linking, linking
    transcript.entries += added
    transcript.lines += (entry.record for entry in added if isinstance(entry.record, Line))
    try:
        extraction = transcript.extract()
    except InputError as error:
        raise type(error)(error.cause, writer.findings.source) from None
    if is_new:
        writer.add(writer.admit(Batch.of_entries([Entry(record=linking)])))

    deriving = linking.derive and extraction.settings.gm
    declared = _admitted(writer, declared_events(transcript, extraction, grammar)) if deriving else {}
    for_stored = (
        replace(event, parent=transcript.entries[index].step)
        for index in declared
        if index < stored
        for event in declared[index]
    )
    entries = _reconciled(writer, transcript, for_stored)
    for index, line in enumerate(added, stored):
        step = writer.last + len(entries) + 1
        transcript.entries[index] = replace(line, step=step)
        entries += line, *(replace(event, parent=step) for event in declared.get(index, ()))
    for batch in in_batches(entries, writer.source):
        writer.add(batch)
    if events := len(entries) - len(added):
        writer.findings.note(f"the players' declarations gave {counted(events, 'plausible event')}")
    writer.views.ledger.catch_up()
    writer.views.links.save(transcript, extraction)


def _changed(linking: Linking, options: Mapping[str, Any]) -> Linking:
    given = dict(options)
    if not isinstance(derive := given.pop("derive", linking.derive), bool):
        raise InputTypeError(f"derive must be True or False, not {derive!r}")
    settings = LinkSettings.of(**{**(linking.options or {}), **given})
    if options.get("derive") and not settings.gm:
        raise InputError("events are derived from what a game master lets happen, so derive needs gm (--gm)")
    changed = Linking(settings.given() or None, derive)
    return linking if (settings, derive) == (LinkSettings.of(**linking.options or {}), linking.derive) else changed


def _admitted(writer: Writer, events: Iterable[Entry]) -> dict[int, list[Entry]]:
    """As they will be stored, by the index of their line."""
    if not (some := list(events)):
        return {}
    batch = writer.admit(Batch.of_entries(some))
    by_parent = groupby(map(batch.entry, range(batch.size)), attrgetter("parent"))
    return {parent - 1: list(entries) for parent, entries in by_parent}


def _reconciled(writer: Writer, transcript: StoredTranscript, events: Iterable[Entry]) -> list[Entry]:
    """Retract the stored events that are no longer wanted, and return those to write.

    Order matters, so all that follow a new one are written again. One that the user retracted does not come back.
    """
    ledger, standing, vetoed = writer.views.ledger, [], set()
    for entry in transcript.declared:
        if ledger.corrections.retraction_of(entry.step) is None:
            standing.append(entry)
        elif not ledger.was_replaced(entry.step, transcript.source):
            vetoed.add(_identity(entry))
    wanted = [event for event in events if _identity(event) not in vetoed]
    kept, outdated = 0, []
    for entry in standing:
        if kept < len(wanted) and _identity(entry) == _identity(wanted[kept]):
            kept += 1
        else:
            outdated.append(entry.step)
    if wanted[kept:] and any(
        ledger.log.cell(step, "source") != transcript.source
        for step in ledger.latest(("event",), wanted[kept].parent or 1)
    ):
        writer.findings.note("its events without a time now come after all that other sources have added since")
    if outdated:
        step = ledger.withdraw(outdated, transcript.source)
        writer.findings.note(f"step {step} retracts {counted(len(outdated), 'event')} that its lines gave before")
    return wanted[kept:]


def _identity(entry: Entry) -> object:
    return entry.parent, entry.span, entry.record
