"""Asks a language model what sentences say, and keeps what their words bear out."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from msgspec import DecodeError, Struct, ValidationError, convert, json

from pybrain.errors import InputError, InputTypeError
from pybrain.language.grammar import ENGLISH, Grammar
from pybrain.language.prose import prompt
from pybrain.language.prose.endpoint import KEY_VARIABLE, CompletionChoice, Endpoint, ModelConnection
from pybrain.language.prose.validation import ProposalValidator, ValidatedRecord
from pybrain.language.words import MAX_SENTENCE
from pybrain.model.extras import require
from pybrain.model.values import checked_name, checked_text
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


class ModelExtractor:
    """Reads prose with the `model` at an OpenAI-compatible base `url`, such as http://localhost:8080/v1.

    The key is `api_key`, or else the variable PYBRAIN_LLM_KEY; a pickle has only the variable. A request may take
    `timeout` seconds, and is repeated up to `retries` times. `grammar` gives the validator more verbs and nouns.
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
        if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
        if not isinstance(retries, int) or retries < 0:
            raise InputError(f"retries must be a whole number from 0, not {retries!r}")
        if not isinstance(grammar, Grammar | None):
            raise InputTypeError(f"grammar must be a pybrain.language.Grammar, not {type(grammar).__name__}")
        self._endpoint = Endpoint(_checked_url(url), checked_name(model, "the model's name"), timeout, retries)
        self._key = None if api_key is None else _checked_key(api_key)
        self._grammar = grammar
        require("httpx2", "llm")

    def __repr__(self) -> str:
        return f"<ModelExtractor: {self.model} at {self._endpoint.url}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_key": None}

    @property
    def model(self) -> str:
        return self._endpoint.model

    def read(self, sentences: Sequence[str]) -> list[Proposals]:
        """One result for each sentence, which is sent by itself. Raises `ModelError` if the endpoint fails."""
        if isinstance(sentences, str):
            raise InputTypeError("read takes a list of sentences, not one str")
        sentences = [checked_text(sentence, "a sentence") for sentence in sentences]
        grammar = self._grammar or ENGLISH
        key = _checked_key(os.environ.get(KEY_VARIABLE, "")) if self._key is None else self._key
        connection, opening = ModelConnection(self._endpoint, key, prompt.options(grammar)), prompt.opening(grammar)
        results: dict[str, Proposals] = {}
        with connection.opened():
            for sentence in dict.fromkeys(sentences):
                if len(sentence) > MAX_SENTENCE:
                    cause = f"not sent, since it has more than {MAX_SENTENCE:,} characters"
                    results[sentence] = Proposals(rejected=(Rejection("", cause),))
                else:
                    reply = connection.complete([*opening, {"role": "user", "content": sentence}])
                    results[sentence] = self._sift(reply, ProposalValidator(sentence, grammar), connection.without_key)
        return [results[sentence] for sentence in sentences]

    def _sift(
        self, reply: CompletionChoice, validator: ProposalValidator, without_key: Callable[[str], str]
    ) -> Proposals:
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


def _outcomes(
    reply: CompletionChoice, validator: ProposalValidator
) -> Iterator[tuple[str, Sequence[ValidatedRecord] | str]]:
    """Each proposal as it was written, with the records to keep for it or else the cause."""
    content = reply.message.content or ""
    if reply.finish_reason in ("length", "content_filter"):
        yield content, f"the reply was truncated ({reply.finish_reason})"
    elif (lists := _decoded(content)) is None:
        yield content, "the reply is malformed: it is not a JSON object with lists of events and facts"
    else:
        for name, kind in _KINDS.items():
            for fields in lists[name][: prompt.MAX_PROPOSALS]:
                yield json.encode(fields).decode(), _judged(fields, kind, validator)
            if len(lists[name]) > prompt.MAX_PROPOSALS:
                yield "", f"the reply has {len(lists[name]):,} {name}, of which {prompt.MAX_PROPOSALS} were checked"


def _decoded(content: str) -> dict[str, list[Any]] | None:
    """A model that is not held to the schema may think aloud first, and put a fence around its JSON."""
    answer = content.rpartition("</think>")[2]
    with suppress(DecodeError, RecursionError):
        found = json.decode(answer[answer.find("{") : answer.rfind("}") + 1], type=dict[str, Any])
        lists = {name: found.get(name) or [] for name in _KINDS}
        if found.keys() & _KINDS.keys() and all(isinstance(one, list) for one in lists.values()):
            return lists
    return None


def _judged(
    fields: object, kind: type[prompt.ProposedEvent | prompt.ProposedFact], validator: ProposalValidator
) -> Sequence[ValidatedRecord] | str:
    try:
        proposal = convert(fields, kind)
    except ValidationError as error:
        return f"the proposal is malformed ({error})"
    span = validator.span_of(proposal.quote)
    return "the quote is not in the sentence" if span is None else validator.check(proposal.record(), span)


def _checked_url(url: str) -> str:
    """No message repeats the URL, in case that it has a secret in it."""
    url = checked_text(url, "the model's URL").strip()
    with suppress(ValueError):
        parts = urlsplit(url)
        plain = "@" not in parts.netloc and "?" not in url and "#" not in url and _is_one_word(url)
        if plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url.rstrip("/").removesuffix("/chat/completions")
    raise InputError(
        "the model's URL must be like http://localhost:8080/v1, without a user, a password or a query;"
        f" a key goes in {KEY_VARIABLE}"
    )


def _checked_key(key: object) -> str:
    if not isinstance(key, str):
        raise InputTypeError(f"the key must be a str, not {type(key).__name__}")
    if not _is_one_word(key := key.strip()):
        raise InputError("the key has a space, a control character or one that is not ASCII, and cannot be sent")
    return key


def _is_one_word(text: str) -> bool:
    return re.fullmatch("[!-~]*", text) is not None
