"""The one result type of every question."""

from __future__ import annotations

from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from pybrain.model.times import format_time
from pybrain.model.wording import attributed

if TYPE_CHECKING:
    from pybrain.model.periods import Period


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONFLICTING = "conflicting"
    UNSUPPORTED = "unsupported"


class Truth(StrEnum):
    TRUE_CERTAIN = "TRUE_CERTAIN"
    PLAUSIBLE = "PLAUSIBLE"
    FALSE = "FALSE"
    UNKNOWN = "UNKNOWN"
    UNKNOWN_TIMEOUT = "UNKNOWN_TIMEOUT"


class Evidence(Struct, frozen=True, gc=False, omit_defaults=True, repr_omit_defaults=True):
    """One record that an answer rests on. `line` is None for a record that came from no text or file.

    `time` is the record's own, and None if it has none. With words or a parent, it keeps its UTC offset.
    """

    step: int
    source: str
    line: int | None
    text: str
    speaker: str | None = None
    time: datetime | None = None
    superseded_by: int | None = None
    """For a passage that a search found: the step that has replaced or withdrawn the last of what it told."""

    @property
    def dates(self) -> tuple[Period, ...]:
        """The periods that its words point to from its time: "yesterday", "last Friday", "in 2019"."""
        from pybrain.model.periods import periods_in

        return periods_in(own_words(self), self.time)


def own_words(evidence: Evidence) -> str:
    """Its text, without the speaker that is put before a line, or the time that is put after an event."""
    words = evidence.text.removeprefix(attributed(evidence.speaker, ""))
    return words if evidence.time is None else words.removesuffix(f" at {format_time(evidence.time)}")


class Excerpt(Struct, frozen=True):
    """What bears on a question, as one `text` for a prompt. The `passages` are the records that it quotes, in order."""

    text: str
    passages: tuple[Evidence, ...]


class Detail(Struct, frozen=True, repr_omit_defaults=True):
    """A value that an `attribute` has, had or is to have; or a relation or an action, with its record as the value.

    `step` is the record that it began with, and `since` is that one's time, or without one when it was written.
    `doubt` is "conflicting", or the reason why it is only plausible.
    """

    text: str
    attribute: str
    value: Any
    evidence: tuple[Evidence, ...]
    step: int
    since: datetime | None
    until: datetime | None = None
    doubt: str | None = None


class Profile(Struct, frozen=True):
    """What is known of one name, as a `text` for a prompt, and all that is in the text as data."""

    name: str
    text: str
    values: tuple[Detail, ...]
    plans: tuple[Detail, ...]
    facts: tuple[Detail, ...]
    earlier: tuple[Detail, ...]
    passages: tuple[Evidence, ...]


class Answer(Struct, frozen=True, gc=False, repr_omit_defaults=True):
    """A verdict, a value and the records that they rest on.

    A proven "no" is supported, `FALSE`, `False`; "maybe" is supported, `PLAUSIBLE`, `None`. An unsupported
    or conflicting answer has neither value nor text. `reason` is a stable code for why an answer is not
    certain, and `explanation` says the same in a sentence. An unsupported answer to `ask` has the `passages` whose
    words are nearest to the question's. They are not evidence. `provenance` has the `method`, and where they apply
    the `target_step`, the `proof` and the `qualifiers`.

    The reasons for a plausible answer are:

    - Later text may have changed it: `unread_sentence`, `outdated`.
    - Its evidence is a guess: `plausible_evidence`, `causal_link`, `model_answer`, `inexact_window`.
    - Its time is in doubt: `unknown_time`, `uncertain_order`, `local_time`, `undated_fact`, `no_moment`.
    - A name may mean something else: `loose_name`, `short_name`, `kind_unknown`, `kind_or_individual`.
    - The question has other words than the log: `other_wording`, `relation_guessed`.
    - It holds only in some cases: `alternatives`, `qualified`, `ambiguous_unit`, `compared_versions`.

    Those for a conflict are `violation` (an event broke a rule), `contradiction`, `several_values` and
    `contested_premise`. Those for an unsupported answer are:

    - The log does not say: `entity_not_found`, `attribute_not_found`, `no_evidence`, `no_candidates`, `no_link`,
      `no_consequence`.
    - The question is unclear: `question_not_understood`, `ambiguous_name`, `ambiguous_relation`, `unclear_moment`,
      `step_out_of_range`, `assumption_not_applicable`.
    - It cannot be computed: `not_comparable`, `division_by_zero`, `mismatched_units`, `overflow`, `iteration_limit`.
    - A model gave no usable answer: `model_abstained`, `model_quote_refused`, `model_reply_unusable`.

    Learned concepts add `near_edge`, `nearest_concept`, `at_bound`, `missing_features`, `unseen_value`,
    `contested_examples`, `mixed_examples`, `several_concepts`, `several_tables`, `empty_concept`, `no_features` and
    `no_concepts`.
    """

    verdict: Verdict
    truth: Truth
    value: Any = None
    text: str | None = None
    evidence: tuple[Evidence, ...] = ()
    provenance: dict[str, Any] = {}
    reason: str | None = None
    explanation: str | None = None
    passages: tuple[Evidence, ...] = ()

    def _repr_html_(self) -> str:
        from pybrain.model import notebook
        from pybrain.model.wording import describe_periods

        def row(record: Evidence) -> tuple[object, ...]:
            time = record.time and format_time(record.time.replace(microsecond=0))
            mark = f" (superseded by step {record.superseded_by})" if record.superseded_by else ""
            cells = record.speaker, own_words(record) + mark, time, describe_periods(record.dates)
            return record.step or None, *cells, record.source, record.line

        def cited(caption: str, records: tuple[Evidence, ...]) -> str:
            headings = "step", "speaker", "record", "time", "dates", "source", "line"
            return notebook.table(caption, headings, map(row, records), len(records))

        if self.verdict is not Verdict.SUPPORTED:
            head = notebook.headline(self.verdict, self.reason or "")
            tone = "bad" if self.verdict is Verdict.CONFLICTING else "neutral"
        elif self.truth is Truth.PLAUSIBLE:
            head, tone = notebook.headline(self.text, "only plausible"), "doubtful"
        else:
            head, tone = notebook.headline(self.text, self.verdict), "good"
        cases = "; ".join(
            ", ".join(f"{name} {value}" for name, value in case.items())
            for case in self.provenance.get("qualifiers", ())
        )
        proof = self.provenance.get("proof")
        return notebook.panel(
            head,
            notebook.sentence(self.explanation),
            notebook.sentence(cases and f"Known for {cases}."),
            cited("Evidence", self.evidence),
            notebook.folded("Proof", proof.lines()) if proof else "",
            cited("Nearest passages, which are not evidence", self.passages),
            tone=tone,
        )


def unsupported(
    reason: str, explanation: str, provenance: dict[str, Any] | None = None, truth: Truth = Truth.UNKNOWN
) -> Answer:
    return Answer(Verdict.UNSUPPORTED, truth, None, None, (), provenance or {}, reason, explanation)


class Unanswerable(Exception):  # noqa: N818
    """Ends the work on a question with an unsupported or a conflicting answer."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer
