"""Asks a language model what sentences say, and keeps what their words bear out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec import Struct, ValidationError, convert, json

from pybrain.errors import InputTypeError
from pybrain.language.grammar import ENGLISH, Grammar
from pybrain.language.prose import prompt
from pybrain.language.prose.client import ModelClient
from pybrain.language.prose.replies import ModelReply
from pybrain.language.prose.validation import ProposalValidator, ValidatedRecord
from pybrain.language.words import MAX_SENTENCE
from pybrain.model.values import checked_text
from pybrain.records import Entry

_MAX_SHOWN = 300
_KINDS: dict[str, type[prompt.ProposedEvent | prompt.ProposedFact]] = {
    "events": prompt.ProposedEvent,
    "facts": prompt.ProposedFact,
}


class Rejection(Struct, frozen=True):
    """What the model wrote, cut short, and why it was not kept. It is a whole reply if that could not be read."""

    proposal: str
    cause: str

    def __str__(self) -> str:
        return f"{self.cause}: {self.proposal}" if self.proposal else self.cause


class Proposals(Struct, frozen=True):
    """What became of one sentence. The `kept` entries are in the order of its clauses."""

    kept: tuple[Entry, ...] = ()
    rejected: tuple[Rejection, ...] = ()


class ModelExtractor(ModelClient):
    """Reads prose with the `model` at an OpenAI-compatible base `url`, such as http://localhost:8080/v1.

    The key is `api_key`, or else the variable PYBRAIN_LLM_KEY; a pickle has only the variable. A request may take
    `timeout` seconds, and is repeated up to `retries` times. `grammar` gives the validator more verbs and nouns.

    Each sentence is sent alone, so no pronoun reaches outside it, and all are sent before anything is written. An
    option that the server refuses is left out of later requests. A reply may have 1,024 tokens, or 16,384 once the
    model has shown that it thinks. `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY` apply, except to localhost.
    """

    def __init__(
        self,
        url: str,
        model: str,
        *,
        api_key: str | None = None,
        timeout: float = 60.0,
        retries: int = 3,
        grammar: Grammar | None = None,
    ) -> None:
        if not isinstance(grammar, Grammar | None):
            raise InputTypeError(f"grammar must be a pybrain.language.Grammar, not {type(grammar).__name__}")
        super().__init__(url, model, api_key=api_key, timeout=timeout, retries=retries)
        self._grammar = grammar

    def read(self, sentences: Sequence[str]) -> list[Proposals]:
        """One result for each sentence, which is sent by itself. Raises `ModelError` if the endpoint fails."""
        if isinstance(sentences, str):
            raise InputTypeError("read takes a list of sentences, not one str")
        sentences = [checked_text(sentence, "a sentence") for sentence in sentences]
        grammar = self._grammar or ENGLISH
        opening = prompt.opening(grammar)
        results: dict[str, Proposals] = {}
        with self._connect(prompt.schema(grammar)) as connection:
            for sentence in dict.fromkeys(sentences):
                if len(sentence) > MAX_SENTENCE:
                    cause = f"not sent, since it has more than {MAX_SENTENCE:,} characters"
                    results[sentence] = Proposals(rejected=(Rejection("", cause),))
                else:
                    reply = connection.complete([*opening, {"role": "user", "content": sentence}])
                    results[sentence] = self._sift(reply, ProposalValidator(sentence, grammar), connection.without_key)
        return [results[sentence] for sentence in sentences]

    def _sift(self, reply: ModelReply, validator: ProposalValidator, without_key: Callable[[str], str]) -> Proposals:
        held: list[ValidatedRecord] = []
        rejected: list[Rejection] = []
        for written, outcome in _outcomes(reply, validator):
            if isinstance(outcome, str):
                rejected.append(Rejection(without_key(written)[:_MAX_SHOWN], without_key(outcome)[:_MAX_SHOWN]))
            else:
                held += (one for one in outcome if one not in held)
        kept = (
            Entry(record=one.record, text=validator.text, span=one.span, plausible=True, model=self.model)
            for one in sorted(held, key=lambda one: one.order)
        )
        return Proposals(tuple(kept), tuple(dict.fromkeys(rejected)))


def _outcomes(reply: ModelReply, validator: ProposalValidator) -> Iterator[tuple[str, Sequence[ValidatedRecord] | str]]:
    """Each proposal as it was written, with the records to keep for it or else the cause."""
    if reply.flaw:
        yield reply.text, reply.flaw
    elif (lists := _lists(reply.fields() or {})) is None:
        yield reply.text, "the reply is malformed: it is not a JSON object with lists of events and facts"
    else:
        for name, kind in _KINDS.items():
            for fields in lists[name][: prompt.MAX_PROPOSALS]:
                yield json.encode(fields).decode(), _judged(fields, kind, validator)
            if len(lists[name]) > prompt.MAX_PROPOSALS:
                yield "", f"the reply has {len(lists[name]):,} {name}, of which {prompt.MAX_PROPOSALS} were checked"


def _lists(fields: dict[str, Any]) -> dict[str, list[Any]] | None:
    lists = {name: fields.get(name) or [] for name in _KINDS}
    return lists if fields.keys() & _KINDS.keys() and all(isinstance(one, list) for one in lists.values()) else None


def _judged(
    fields: object, kind: type[prompt.ProposedEvent | prompt.ProposedFact], validator: ProposalValidator
) -> Sequence[ValidatedRecord] | str:
    try:
        proposal = convert(fields, kind)
    except ValidationError as error:
        return f"the proposal is malformed ({error})"
    span = validator.span_of(proposal.quote)
    return "the quote is not in the sentence" if span is None else validator.check(proposal.record(), span)
