"""Writing an export of many conversations. Each is a source, which a later export of the same account continues."""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from itertools import islice, product
from math import inf
from typing import Any, cast

from msgspec.structs import replace

from pybrain.core.corrections import to_ranges
from pybrain.core.ledger import Ledger
from pybrain.language import Grammar
from pybrain.model.findings import Findings, Report
from pybrain.model.wording import counted
from pybrain.readers.inputs import Input
from pybrain.records import Entry, Line
from pybrain.store.log import EpisodicStore
from pybrain.store.receipts import ConversationReceipt
from pybrain.views import Views
from pybrain.write.transcripts import write_transcript
from pybrain.write.writer import Writer, in_batches, in_pages

_NOTES = {
    "known": "already in the brain, and not added again: {}",
    "forgotten": "not added, as they stand where records were forgotten: {}; --replace adds them",
    "missing": "in the brain, but not in this export, or not on its current branch: {}; --replace retracts them",
    "replaced": "retracted, as their conversations are read anew: {}",
}


def write_conversations(
    views: Views,
    file: Input,
    paths: Iterable[str],
    prefix: str | None,
    linking: Mapping[str, Any],
    grammar: Grammar | None,
    *,
    anew: bool,
) -> Report:
    """Add the lines that the brain lacks. A source's name is that of its conversation, after any `prefix`.

    The file is not the source, so a message is cited by its place in the conversation, and not by the file's line.
    """
    findings, conversations = Findings(file.name), defaultdict[str, list[Entry]](list)
    for entry in file.transcript(findings):
        source = "/".join(filter(None, (prefix, entry.source)))
        conversations[source].append(replace(entry, source=source, line=len(conversations[source]) + 1))
    name = next(iter(conversations)) if len(conversations) == 1 else prefix or file.name
    first, stored = views.log.last + 1, _StoredConversations(views.ledger, conversations)
    unlinked: list[Entry] = []
    for source, said in conversations.items():
        new = stored.replace(source, said) if anew else stored.lacking(source, said)
        if linking or (new and source in stored.linked):
            writer = Writer(views, source, findings, pronouns=False)
            write_transcript(writer, map(writer.admit, in_batches(new, file.name)), linking, grammar)
        else:  # Its links are found when they are first asked for.
            unlinked += new
    writer = Writer(views, name, findings, pronouns=False)
    for batch in in_pages(map(writer.admit, in_batches(unlinked, file.name)), views.log.last):
        writer.add(batch)
    for outcome, note in _NOTES.items():
        if count := stored.counts[outcome]:
            findings.note(note.format(counted(count, "message")))
    if len(conversations) > 1:
        findings.note(f"each of its {len(conversations):,} conversations is a source, such as {min(conversations)}")
    # The file is remembered under its conversations, so that its path is forgotten with the last of them.
    continued = _note_messages(views.log, first)
    for path, source in product(paths, continued or list(conversations)[:1] or [name]):
        views.log.extents.note_file(path, source)
    return findings.report(name, range(first, views.log.last + 1))


def _note_messages(log: EpisodicStore, first: int) -> list[str]:
    """Add the lines from the step `first` on to their sources' receipts. Returns those sources."""
    added = defaultdict[str, list[int]](list)
    for steps, batch in log.batches(("line",), first - 1, columns=("kind", "source")):
        for step, kind, source in zip(steps, batch.column("kind"), batch.column("source"), strict=True):
            if kind == "line":
                added[source].append(step)
    for source, new in added.items():
        runs = to_ranges([*_message_steps(log, source), *new])
        log.extents.receipts.put(ConversationReceipt(source=source, id="", runs=runs))
    return list(added)


def _message_steps(log: EpisodicStore, source: str) -> list[int]:
    receipts = log.extents.receipts.find(ConversationReceipt, source=source)
    return [step for one in receipts for first, last in one.runs for step in range(first, last + 1)]


def _next_known(said: Iterable[Entry], steps: Mapping[object, deque[int]]) -> float:
    """The step of the first of these messages that is stored, or infinity."""
    return next((twins[0] for entry in said if (twins := steps.get(_identity(entry)))), inf)


class _StoredConversations:
    """What the log has of some conversations, from one pass over it."""

    def __init__(self, ledger: Ledger, sources: Iterable[str]) -> None:
        self.linked: set[str | None] = set()
        self.counts: dict[str, int] = defaultdict(int)
        self._ledger = ledger
        self._lines: dict[str | None, list[Entry]] = {source: [] for source in sources}
        extents = list(filter(None, map(ledger.log.extent, sources)))
        after = min((extent.start - 1 for extent in extents), default=ledger.log.last)
        for entry in ledger.log.entries_of(("line", "linking"), after):
            if not isinstance(entry.record, Line):
                self.linked.add(entry.source)
            elif entry.source in self._lines and not ledger.was_replaced(entry.step, entry.source):
                self._lines[entry.source].append(entry)

    def lacking(self, source: str, said: list[Entry]) -> list[Entry]:
        """The messages to add. Nothing is left of a forgotten one but its step, so it is known by its place."""
        steps: dict[object, deque[int]] = defaultdict(deque)
        for entry in self._lines[source]:
            steps[_identity(entry)].append(entry.step)
        erased = list(filter(self._is_erased, _message_steps(self._ledger.log, source)))
        new: list[Entry] = []
        passed = 0  # How many of the erased steps lie before this message.
        for index, entry in enumerate(said):
            if twins := steps.get(_identity(entry)):
                passed = bisect(erased, twins.popleft())
                self.counts["known"] += 1
            elif passed < len(erased) and erased[passed] < _next_known(islice(said, index, None), steps):
                passed += 1
                self.counts["forgotten"] += 1
            else:
                new.append(entry)
        self.counts["missing"] += sum(self._is_live(step) for twins in steps.values() for step in twins)
        return new

    def replace(self, source: str, said: list[Entry]) -> list[Entry]:
        """If a conversation differs, retract it and return all of it but what the user has retracted."""
        live = [entry for entry in self._lines[source] if self._is_live(entry.step)]
        vetoed = {_identity(entry) for entry in self._lines[source] if not self._is_live(entry.step)}
        vetoed -= set(map(_identity, live))
        said = [entry for entry in said if _identity(entry) not in vetoed]
        if [entry.record for entry in live] == [entry.record for entry in said[: len(live)]]:
            self.counts["known"] += len(live)
            return said[len(live) :]
        self._ledger.withdraw([entry.step for entry in live], source, restart=True)
        self.counts["replaced"] += len(live)
        return said

    def _is_live(self, step: int) -> bool:
        return self._ledger.corrections.retraction_of(step) is None

    def _is_erased(self, step: int) -> bool:
        return bool(self._ledger.log.cell(step, "kind") == "erased")


def _identity(entry: Entry) -> object:
    """Without the speaker, who may have another name in a later export."""
    line = cast(Line, entry.record)
    return line.time, line.text
