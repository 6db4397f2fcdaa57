"""The events that follow from what the players of a game declare."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from pybrain.causal import CausalLink, Extraction
from pybrain.causal.replies import refuses
from pybrain.causal.scenes import moves_of_party
from pybrain.causal.transcript import StoredTranscript
from pybrain.language import Grammar
from pybrain.language.first_person import MOVES, FirstPersonReader, has_second_thoughts, who_moves
from pybrain.model.wording import attributed
from pybrain.records import Entry, Event


def declared_events(transcript: StoredTranscript, extraction: Extraction, grammar: Grammar | None) -> Iterator[Entry]:
    """In line order. Each one's `parent` is its line's position, from 1, which the writer turns into a step."""
    for index, entry in _events_by_line(extraction, FirstPersonReader(grammar)):
        assert isinstance(entry.record, Event)
        line = transcript.entries[index]
        event = replace(entry.record, time=line.time)
        yield replace(entry, record=event, line=line.line, timing=line.timing, parent=index + 1)


def _events_by_line(extraction: Extraction, reader: FirstPersonReader) -> Iterator[tuple[int, Entry]]:
    """A declared place lasts until its player, or the party, moves in words that give no event."""
    intents = {
        one.intent_anchor_index: one
        for one in (*extraction.with_fights(), *extraction)
        if one.intent_strength == "strong"
    }
    people = {line.speaker for line in extraction.lines} | {one.actor for one in extraction}
    moved_on: set[int | None] = set(moves_of_party(extraction))
    placed: set[str] = set()
    for index, line in enumerate(extraction.lines):
        leaving = set(placed) if index in moved_on else set()
        if one := intents.get(index):
            unread = line.text
            for entry in _granted_events(one, extraction, reader):
                event = entry.record
                assert isinstance(event, Event)
                if event.action == "picks_up" and event.object in people:
                    continue  # "I grab Tobin" does not make him an item.
                if event.action in MOVES:
                    placed = placed - {one.actor} if event.action == "exits" else placed | {one.actor}
                    if one.distance == 1 or (event.object or "") in (one.consequence_text or ""):
                        moved_on.discard(one.consequence_anchor_index)  # The reply describes this move, and no other.
                    unread = _after(entry, unread)
                yield index, entry
            leaving = {"i": placed & {one.actor}, "we": set(placed), None: set()}[who_moves(unread)]
        placed -= leaving
        for actor in sorted(leaving):
            text = attributed(line.speaker, line.text)
            span = len(text) - len(line.text), len(text)
            yield index, Entry(record=Event(actor, "exits"), text=text, span=span, plausible=True)


def _after(entry: Entry, text: str) -> str:
    """What follows the clause that gave an event."""
    assert entry.text is not None
    assert entry.span is not None
    return " ".join(text.split()).partition(entry.text[slice(*entry.span)])[2]


def _granted_events(one: CausalLink, extraction: Extraction, reader: FirstPersonReader) -> list[Entry]:
    """The events of a declaration outside a fight, if the player leaves it at that and the game master lets it happen.

    Besides its consequence, the game master's next turn counts: it may answer several players, and take several lines.
    """
    lines, start, eligible = extraction.lines, one.intent_anchor_index, extraction.mask.eligible
    spoken = [at for at in range(start + 1, min(start + 1 + extraction.settings.k_local, len(lines))) if lines[at].text]
    before = list(takewhile(lambda at: not extraction.is_gm(lines[at].speaker), spoken))
    turn = list(takewhile(lambda at: extraction.is_gm(lines[at].speaker), spoken[len(before) :]))
    turn[1:] = takewhile(eligible.__getitem__, turn[1:])  # A fight that then begins is no refusal.
    replies = one.consequence_text, "\n".join(lines[at].text for at in turn)
    if any(has_second_thoughts(lines[at].text) for at in before if lines[at].speaker == lines[start].speaker):
        return []
    if not eligible[start] or any(refuses(reply) for reply in set(replies) if reply):
        return []
    return reader.read(one.actor, one.intent_text, granted=one.claimed or start + 1 in turn)
