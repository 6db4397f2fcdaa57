"""The one request of the OpenAI chat API that pybrain makes.

It goes through a plain HTTP client. The vendor's SDK takes headers and keys from OPENAI_* variables, and would send
them to whatever host the user names.
"""

from __future__ import annotations

import logging
import re
import ssl
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import combinations
from typing import Any, NamedTuple

from msgspec import DecodeError, Struct, json
from msgspec.structs import replace

from pybrain.errors import PybrainError
from pybrain.language.prose.proxies import proxy_for
from pybrain.language.prose.replies import ModelReply, read_reply
from pybrain.model.extras import require
from pybrain.model.wording import counted

Messages = Sequence[Mapping[str, str]]

KEY_VARIABLE = "PYBRAIN_LLM_KEY"

_MAX_BODY = 1 << 20
_MAX_DETAIL = 200
_FIRST_PAUSE, _MAX_PAUSE = 0.5, 30.0
_BAD_REQUEST, _BAD_KEY, _TRANSIENT = (400, 422), (401, 403), (408, 429)
_LOGGERS = ("httpx2", "httpcore2.http11", "httpcore2.socks")
"""They log a response's status line and headers, in which a server may repeat the key, and a proxy's password."""

_ANSWER_TOKENS, _THINKING_TOKENS = 1024, 16384
"""Token limits. The first soon stops a model that repeats itself. One that uses it up by thinking gets the second."""
_OPTIONS = ("response_format", "temperature", "max_tokens")
_OMISSIONS = (
    *(frozenset(some) for size in range(len(_OPTIONS) + 1) for some in combinations(_OPTIONS, size)),
    frozenset((*_OPTIONS, "max_completion_tokens")),
)
"""What to leave out in turn for a server that does not say what it refuses: the fewest first, and the limit last."""


class ModelError(PybrainError):
    """A language model's endpoint cannot be reached, or refuses the request."""


class _Response(NamedTuple):
    status: int
    body: bytes
    retry_after: str


class Endpoint(Struct):
    """The settings of an endpoint. `refused` and `token_limit` are learned from requests, and kept for later ones."""

    url: str
    model: str
    timeout: float
    retries: int
    refused: frozenset[str] = frozenset()
    token_limit: int = _ANSWER_TOKENS


def object_schema(**properties: object) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


class ModelConnection:
    """Requests to one endpoint, for replies in one JSON `schema`."""

    def __init__(self, endpoint: Endpoint, key: str, schema: Mapping[str, Any]) -> None:
        self._http = require("httpx2", "llm")
        self._endpoint = endpoint
        self._key = key
        self._format = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
        self._proxy = proxy_for(endpoint.url)
        self._client: Any = None

    @contextmanager
    def opened(self) -> Iterator[None]:
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        with ExitStack() as stack:
            client = self._http.Client(headers=headers, timeout=self._endpoint.timeout, transport=self._transport())
            self._client = stack.enter_context(client)
            for logger in map(logging.getLogger, _LOGGERS):
                logger.addFilter(self._has_no_secret)
                stack.callback(logger.removeFilter, self._has_no_secret)
            yield

    def complete(self, messages: Messages) -> ModelReply:
        reply, limit = self._complete(messages, self._endpoint.token_limit)
        is_limited = "max_completion_tokens" not in self._endpoint.refused
        if not (reply.lacked_room and is_limited and self._endpoint.token_limit == _ANSWER_TOKENS):
            return reply
        try:
            reply, limit = self._complete(messages, _THINKING_TOKENS, is_trial=True)
        except TimeoutError:
            return replace(reply, flaw=f"{reply.flaw}; with more tokens, none came within {self._endpoint.timeout:g} s")
        if reply.has_thought:
            self._endpoint.token_limit = limit
        return reply

    def without_key(self, text: str) -> str:
        return re.sub(re.escape(self._key), "[key]", text, flags=re.IGNORECASE) if self._key else text

    def _transport(self) -> Any:
        if self._proxy is None and self._endpoint.url.startswith("http:"):
            # Loading the system's certificates takes longer than a local request. This context trusts nobody.
            return self._http.HTTPTransport(verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        if self._proxy is None:
            return self._http.HTTPTransport()
        cause = "the proxy must be like http://HOST:PORT or socks5://USER:PASSWORD@HOST:PORT"
        try:
            if self._proxy.url:
                return self._http.HTTPTransport(proxy=self._proxy.url)
        except ImportError:
            cause = "a SOCKS proxy needs the package socksio, which comes with the extra 'llm'"
        except (ValueError, self._http.InvalidURL):  # Its message may have the password.
            pass
        raise self._error(cause)

    def _complete(self, messages: Messages, limit: int, *, is_trial: bool = False) -> tuple[ModelReply, int]:
        """The reply, and the token limit that the server took. Options that it refuses are left out from then on."""
        refused, tried = self._endpoint.refused, set[frozenset[str]]()
        while untried := [refused | some for some in _OMISSIONS if refused | some not in tried]:
            options = self._options(untried[0], limit)
            response = self._post({"model": self._endpoint.model, "messages": messages, **options}, is_trial=is_trial)
            if response.status not in _BAD_REQUEST:
                break
            if limit > _ANSWER_TOKENS:  # The same options were taken with a lower one.
                limit //= 2
                continue
            tried.add(untried[0])
            if len(named := {name for name in options if name in _detail(response.body)}) == 1:
                refused |= named
        if response.status != 200:
            raise self._error(self._refusal(response))
        if (reply := read_reply(response.body)) is None:
            raise self._error("its reply is not a chat completion; is this the API's base URL, such as http://HOST/v1?")
        self._endpoint.refused = untried[0]
        return reply, limit

    def _options(self, without: frozenset[str], limit: int) -> dict[str, Any]:
        """The limit goes by its old name first, since a server that does not know the new one may ignore it."""
        limit_name = "max_completion_tokens" if "max_tokens" in without else "max_tokens"
        options = {"response_format": self._format, "temperature": 0, limit_name: limit}
        return {name: value for name, value in options.items() if name not in without}

    def _post(self, request: Mapping[str, Any], *, is_trial: bool) -> _Response:
        """A trial of a higher limit raises `TimeoutError` at once, since the model may be one that never stops."""
        pause = 0.0
        for attempt in range(self._endpoint.retries + 1):
            time.sleep(min(pause, _MAX_PAUSE))
            pause = _FIRST_PAUSE * 2 ** min(attempt, 10)
            try:
                response = self._send(request)
            except (self._http.TimeoutException, TimeoutError):
                if is_trial:
                    raise TimeoutError from None
                failure = f"no reply within {self._endpoint.timeout:g} s"
            except (self._http.ConnectError, self._http.ProxyError) as error:
                failure = f"no connection: {self.without_key(str(error))}"
            except ModelError:
                raise
            except Exception as error:  # noqa: BLE001
                # A SOCKS handshake raises more than the client's own errors. Their messages may quote the server.
                failure = f"the exchange broke off ({type(error).__name__})"
            else:
                if response.status < 500 and response.status not in _TRANSIENT:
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
        route = f", through the proxy in {self._proxy.variable}" if self._proxy else ""
        return ModelError(f"the model {self._endpoint.model} at {self._endpoint.url}{route}: {cause}")

    def _has_no_secret(self, record: logging.LogRecord) -> bool:
        return not any(secret in record.getMessage() for secret in (self._key, " auth=(") if secret)


def _detail(body: bytes) -> str:
    with suppress(DecodeError, RecursionError, UnicodeError):
        match json.decode(body):
            case {"error": {"message": str(said)}} | {"error": str(said)} | {"message": str(said)}:
                return said
            case [{"error": {"message": str(said)}}] | {"detail": str(said)}:
                return said
    return ""
