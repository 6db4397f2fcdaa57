"""The packages that only some features need."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from pybrain.errors import MissingExtraError


def require(module: str, extra: str) -> Any:
    """The module, or an error that says how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs the extra {extra!r}, since there is no module {error.name}. Install it with"
            f' `pip install ".[{extra}]"` in a clone of pybrain, or `pip install "WHEEL[{extra}]"`'
        ) from None
