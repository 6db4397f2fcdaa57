"""From the lines of a transcript to its links."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import starmap
from typing import overload

from pybrain.causal.addressees import Addressees
from pybrain.causal.cues import compile_cues
from pybrain.causal.intents import IntentDetector, detector_for
from pybrain.causal.kernel import Allocation
from pybrain.causal.links import CausalLink, IntentDebugTrace, IntentType
from pybrain.causal.mask import DEFAULT_SESSION, EligibilityMask, build_eligibility_mask
from pybrain.causal.regimes import Regimes
from pybrain.causal.replies import ReplyReader, reader_for
from pybrain.causal.roles import Roles
from pybrain.causal.scoring import Scorer
from pybrain.causal.settings import LinkSettings
from pybrain.causal.uptake import ENOUGH, PLAIN, ROLL_REACH, Uptake
from pybrain.causal.words import any_of, plain, plain_lines
from pybrain.errors import InputError, InputTypeError
from pybrain.model.values import wrong_type
from pybrain.records import Line

_REPORT_SPACES = 10
"""A plain line with more says more than what the dice show."""


@dataclass(frozen=True, eq=False, repr=False)
class Extraction(Sequence[CausalLink]):
    """One link for each intent, claimed or not, in line order. It equals a list of the same links."""

    links: tuple[CausalLink, ...]
    lines: tuple[Line, ...]
    mask: EligibilityMask
    settings: LinkSettings
    gms: frozenset[str]
    traces: tuple[IntentDebugTrace, ...] = ()
    """One for each link, if `emit_traces` was set."""

    def is_gm(self, speaker: str) -> bool:
        return speaker in self.gms

    def traced(self) -> Extraction:
        """The same extraction, with its traces."""
        if len(self.traces) == len(self.links):
            return self
        return self._again(self.mask, emit_traces=True)

    def with_fights(self) -> Extraction:
        """The links of the same lines, with those in the fights that were detected."""
        kept = [span for span in self.mask.excluded_ranges if span.reason != "combat"]
        if len(kept) == len(self.mask.excluded_ranges):
            return self
        return self._again(build_eligibility_mask(self.lines, kept), emit_traces=bool(self.traces))

    def _again(self, mask: EligibilityMask, *, emit_traces: bool) -> Extraction:
        options = self.settings.given()
        return extract_links(self.lines, session_id=self.mask.session_id, mask=mask, emit_traces=emit_traces, **options)

    @overload
    def __getitem__(self, index: int) -> CausalLink: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[CausalLink, ...]: ...
    def __getitem__(self, index: int | slice) -> CausalLink | tuple[CausalLink, ...]:
        return self.links[index]

    def __iter__(self) -> Iterator[CausalLink]:
        return iter(self.links)

    def __len__(self) -> int:
        return len(self.links)

    def __eq__(self, other: object) -> bool:
        return self.links == tuple(other) if isinstance(other, Extraction | list | tuple) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.links)

    def __repr__(self) -> str:
        claimed = sum(link.claimed for link in self.links)
        return f"<Extraction of {len(self.lines)} lines: {len(self.links)} intents, {claimed} claimed>"


def extract_links(
    lines: Iterable[Line],
    gm: str | Iterable[str] | None = None,
    *,
    session_id: str = DEFAULT_SESSION,
    mask: EligibilityMask | None = None,
    emit_traces: bool = False,
    **options: object,
) -> Extraction:
    """Links each intent to the line of the game master, or with no `gm` of anyone else, that answers it.

    A `mask` takes the place of the detected one. The `options` are the fields of `LinkSettings`.
    """
    settings = LinkSettings.of(gm, **options)
    lines = _checked(lines, session_id, mask)
    cues = compile_cues(settings.cues)
    speakers = [line.speaker for line in lines]
    said = plain_lines([line.text for line in lines])
    roles = Roles(speakers, settings)
    gms = roles.gms

    ranges = Regimes(lines, said, gms, settings, cues).ranges() if mask is None else mask.excluded_ranges
    mask = build_eligibility_mask(lines, [*ranges, *settings.exclude], session_id)
    eligible = mask.eligible
    detector, reader = detector_for(cues), reader_for(cues)
    intents = _intents(speakers, said, eligible, roles, detector, reader)

    def answers(line: str) -> bool:
        if settings.skip_questions and detector.only_asks(line) and not reader.is_yes_or_no(line):
            return False
        return not reader.is_reaction(line)

    uptake = Uptake(lines, said, gms, cues) if gms and settings.match_uptake else None

    @cache
    def evidence(index: int, reply: int) -> int:
        return uptake.evidence(index, reply, intents) if uptake and intents[index] != "question" else ENOUGH

    def responses(index: int) -> Iterator[int]:
        rivals: list[int] = []
        for reply in range(index + 1, min(index + 1 + settings.k_local, len(speakers))):
            if not eligible[reply]:
                return
            may_answer = speakers[reply] in gms if gms else speakers[reply] != speakers[index]
            if may_answer and rivals and not (uptake and uptake.singles_out(index, rivals, reply)):
                return
            if may_answer and answers(said[reply]) and evidence(index, reply) >= ENOUGH:
                yield reply
            if settings.yield_to_nearer and reply in intents and speakers[reply] != speakers[index]:
                if intents[index] in ("question", "propose"):
                    return
                rivals.append(reply)

    def replies(index: int) -> Iterable[int]:
        """A question back is the reply only where nothing more came of the intent."""
        if not uptake or intents[index] == "question":
            return responses(index)
        found = list(responses(index))
        is_told_later = any(evidence(index, reply) >= PLAIN for reply in found[1:])
        return found[1:] if is_told_later and uptake.only_asks(found[0]) else found

    addressees = Addressees(speakers, said, intents, roles) if settings.match_addressees else None
    scorer = Scorer(said, settings, reader, addressees, lambda index, reply: evidence(index, reply) >= PLAIN)
    allocation = Allocation(intents, replies, scorer, settings)
    now = time.time_ns() // 1_000_000

    def link(index: int, kind: IntentType) -> CausalLink:
        claim = allocation.claims.get(index)
        return CausalLink(
            id=f"{session_id}:{index}",
            session_id=session_id,
            actor=roles.actors[speakers[index]],
            intent_text=lines[index].text,
            intent_type=kind,
            intent_strength="weak" if kind == "question" else "strong",
            intent_anchor_index=index,
            consequence_text=lines[claim.index].text if claim else None,
            consequence_type=reader.consequence_type(kind, said[claim.index]) if claim else "none",
            consequence_anchor_index=claim.index if claim else None,
            distance=claim.distance if claim else None,
            score=claim.score if claim else None,
            claimed=claim is not None,
            created_at_ms=now,
        )

    traces = tuple(map(allocation.trace, intents)) if emit_traces else ()
    return Extraction(tuple(starmap(link, intents.items())), lines, mask, settings, gms, traces)


def _intents(
    speakers: list[str],
    said: list[str],
    eligible: Sequence[bool],
    roles: Roles,
    detector: IntentDetector,
    reader: ReplyReader,
) -> dict[int, IntentType]:
    acting = [index for index, speaker in enumerate(speakers) if eligible[index] and speaker in roles.actors]
    if not roles.gms:
        return {index: kind for index in acting if (kind := detector.in_chat(said[index]))}
    names = {speaker: re.compile(" " + any_of(roles.names(speaker))) for speaker in roles.actors}
    replies = [line if speaker in roles.gms else "" for speaker, line in zip(speakers, said, strict=True)]
    replies.append(plain(""))  # The reply to the last line may be yet to come.

    def only_rolls(index: int) -> bool:
        """After a call for a roll, "Let's do a 16" sets out to do nothing."""
        is_figure = reader.has_figure(said[index]) and said[index].count(" ") <= _REPORT_SPACES
        return bool(is_figure) and any(map(reader.calls_for_roll, replies[max(index - ROLL_REACH, 0) : index]))

    return {
        index: kind
        for index in acting
        if (kind := detector.at_game(said[index], names[speakers[index]], replies[index + 1]))
        and (kind == "question" or not only_rolls(index))
    }


def _checked(lines: Iterable[Line], session_id: object, mask: object) -> tuple[Line, ...]:
    given: object = lines
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputTypeError(f"expected the Lines of a transcript, not {given!r:.80}; read_transcript reads a file")
    checked = tuple(given)
    for index, line in enumerate(checked):
        if not (isinstance(line, Line) and isinstance(line.speaker, str) and isinstance(line.text, str)):
            raise wrong_type(f"lines[{index}]", "a Line whose speaker and text are strings", line)
    if not isinstance(session_id, str):
        raise wrong_type("session_id", "a string", session_id)
    if mask is not None:
        if not isinstance(mask, EligibilityMask):
            raise wrong_type("mask", "an EligibilityMask", mask)
        if len(mask.eligible) != len(checked):
            raise InputError(f"the mask is for {len(mask.eligible)} lines, but the transcript has {len(checked)}")
        if tuple(mask.eligible) != build_eligibility_mask(checked, mask.excluded_ranges).eligible:
            raise InputError("the mask's lines disagree with its excluded ranges; make it with build_eligibility_mask")
    return checked
