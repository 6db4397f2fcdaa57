"""The settings that the extractor and the reader share, and the checks on them."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from pybrain.errors import InputError, InputTypeError
from pybrain.language.prose.endpoint import KEY_VARIABLE, Endpoint, ModelConnection
from pybrain.model.extras import require
from pybrain.model.values import checked_name, checked_text


class ModelClient:
    def __init__(
        self, url: str, model: str, *, api_key: str | None = None, timeout: float = 60.0, retries: int = 3
    ) -> None:
        if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
        if not isinstance(retries, int) or retries < 0:
            raise InputError(f"retries must be a whole number from 0, not {retries!r}")
        self._endpoint = Endpoint(_checked_url(url), checked_name(model, "the model's name"), timeout, retries)
        self._key = None if api_key is None else _checked_key(api_key)
        require("httpx2", "llm")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.model} at {self._endpoint.url}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_key": None}

    @property
    def model(self) -> str:
        return self._endpoint.model

    @contextmanager
    def _connect(self, schema: Mapping[str, Any]) -> Iterator[ModelConnection]:
        key = _checked_key(os.environ.get(KEY_VARIABLE, "")) if self._key is None else self._key
        connection = ModelConnection(self._endpoint, key, schema)
        with connection.opened():
            yield connection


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
