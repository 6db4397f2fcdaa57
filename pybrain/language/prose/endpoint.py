"""The one request of the OpenAI chat API that the extractor makes.

It goes through a plain HTTP client. The vendor's SDK takes headers and keys from OPENAI_* variables, and would send
them to whatever host the user names.
"""

from __future__ import annotations

import logging
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

from msgspec import DecodeError, Struct, json

from pybrain.errors import PybrainError
from pybrain.model.extras import require
from pybrain.model.wording import counted

KEY_VARIABLE = "PYBRAIN_LLM_KEY"

_MAX_BODY = 1 << 20
_MAX_DETAIL = 200
_FIRST_PAUSE, _MAX_PAUSE = 0.5, 30.0
_BAD_REQUEST, _BAD_KEY, _PASSING = (400, 422), (401, 403), (408, 429)
_LOGGERS = ("httpx2", "httpcore2.http11")
"""They log a response's status line and headers, in which a server may repeat the key."""


class ModelError(PybrainError):
    """A language model's endpoint cannot be reached, or refuses the request."""


class _Message(Struct):
    content: str | None = None


class CompletionChoice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[CompletionChoice]


class _Response(NamedTuple):
    status: int
    body: bytes
    retry_after: str


class Endpoint(Struct, frozen=True):
    url: str
    model: str
    timeout: float
    retries: int


class ModelConnection:
    """Requests to one endpoint. `options` go with each, until the server refuses a request that has them."""

    def __init__(self, endpoint: Endpoint, key: str, options: Mapping[str, Any]) -> None:
        self._http = require("httpx2", "llm")
        self._endpoint = endpoint
        self._key = key
        self._options = options
        self._client: Any = None

    @contextmanager
    def opened(self) -> Iterator[None]:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        with ExitStack() as stack:
            self._client = stack.enter_context(self._http.Client(headers=headers, timeout=self._endpoint.timeout))
            for logger in map(logging.getLogger, _LOGGERS):
                logger.addFilter(self._is_discreet)
                stack.callback(logger.removeFilter, self._is_discreet)
            yield

    def complete(self, messages: Sequence[Mapping[str, str]]) -> CompletionChoice:
        response = self._post(messages)
        if response.status in _BAD_REQUEST and self._options:
            self._options = {}
            response = self._post(messages)
        if response.status != 200:
            raise self._error(self._refusal(response))
        with suppress(DecodeError, IndexError, RecursionError, UnicodeError):
            return json.decode(response.body, type=_Completion).choices[0]
        raise self._error("its reply is not a chat completion; is this the API's base URL, such as http://HOST/v1?")

    def without_key(self, text: str) -> str:
        return re.sub(re.escape(self._key), "[key]", text, flags=re.IGNORECASE) if self._key else text

    def _post(self, messages: Sequence[Mapping[str, str]]) -> _Response:
        request = {"model": self._endpoint.model, "messages": messages, **self._options}
        pause = 0.0
        for attempt in range(self._endpoint.retries + 1):
            time.sleep(min(pause, _MAX_PAUSE))
            pause = _FIRST_PAUSE * 2 ** min(attempt, 10)
            try:
                response = self._send(request)
            except (self._http.TimeoutException, TimeoutError):
                failure = f"no reply within {self._endpoint.timeout:g} s"
            except self._http.ConnectError as error:
                failure = f"no connection: {self.without_key(str(error))}"
            except self._http.HTTPError as error:  # Its message may quote the server.
                failure = f"the exchange broke off ({type(error).__name__})"
            else:
                if response.status < 500 and response.status not in _PASSING:
                    return response
                failure = self._refusal(response)
                if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", response.retry_after):
                    pause = float(response.retry_after)
        # Outside the handlers, so that the error has no context with the request's headers in it.
        raise self._error(f"{failure}, after {counted(self._endpoint.retries + 1, 'attempt')}")

    def _send(self, request: Mapping[str, Any]) -> _Response:
        deadline = time.monotonic() + self._endpoint.timeout
        body = bytearray()
        with self._client.stream("POST", f"{self._endpoint.url}/chat/completions", json=request) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > deadline:  # The client's own time-out starts anew with each chunk.
                    raise TimeoutError
                if len(body) > _MAX_BODY:
                    raise self._error(f"its reply has more than {_MAX_BODY:,} bytes")
        return _Response(response.status_code, bytes(body), response.headers.get("retry-after", ""))

    def _refusal(self, response: _Response) -> str:
        status = f"HTTP {response.status}"
        if response.status in _BAD_KEY:  # These replies tend to quote a part of the key.
            return f"{status}: " + ("the key was refused" if self._key else f"it wants a key; set {KEY_VARIABLE}")
        if 300 <= response.status < 400:
            return f"{status}: a redirect, which is not followed; give the final URL"
        detail = " ".join(self.without_key(_detail(response.body)).split())[:_MAX_DETAIL]
        return f"{status}: {detail}" if detail else status

    def _error(self, cause: str) -> ModelError:
        return ModelError(f"the model {self._endpoint.model} at {self._endpoint.url}: {cause}")

    def _is_discreet(self, record: logging.LogRecord) -> bool:
        return not self._key or self._key not in record.getMessage()


def _detail(body: bytes) -> str:
    with suppress(DecodeError, RecursionError, UnicodeError):
        match json.decode(body):
            case {"error": {"message": str(said)}} | {"error": str(said)} | {"message": str(said)}:
                return said
    return ""
