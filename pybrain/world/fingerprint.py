"""A checksum of what a user's function does, so that a brain notices when an action or a rule has changed."""

from __future__ import annotations

import dis
from collections.abc import Iterator
from functools import partial
from hashlib import blake2b
from types import CellType, CodeType, FunctionType, MethodType

_PLAIN = (str, bytes, int, float, type(None))


def fingerprint(function: object) -> str:
    """Of its code, and of the plain data and the functions of the same module that it refers to."""
    return blake2b(ascii(list(_parts(function, {}))).encode(), digest_size=8).hexdigest()


def _parts(value: object, seen: dict[int, object], module: str | None = None) -> Iterator[object]:
    if isinstance(value, _PLAIN) or type(value).__module__ in ("datetime", "decimal", "fractions"):
        yield value
        return
    if id(value) in seen:
        return
    seen[id(value)] = value
    inner: list[object] = []
    if isinstance(value, list | tuple):
        inner += value
    elif isinstance(value, set | frozenset):
        inner += sorted(ascii(one) for one in value if isinstance(one, _PLAIN))
    elif isinstance(value, dict):
        inner += (*value, *value.values())
    elif isinstance(value, partial):
        inner += value.func, value.args, value.keywords
    elif isinstance(value, MethodType):
        inner += value.__func__, value.__self__
    elif isinstance(value, CodeType):
        inner += value.co_code, value.co_names, value.co_consts
    elif isinstance(value, FunctionType):
        if module in (None, value.__module__):
            module = value.__module__
            inner += value.__code__, value.__defaults__, value.__kwdefaults__
            inner += (cell.cell_contents for cell in value.__closure__ or () if cell != CellType())
            inner += map(value.__globals__.get, _globals(value.__code__))
    elif module in (None, type(value).__module__) or getattr(value, "__module__", None) == module:
        own = value if isinstance(value, type) else type(value)  # An object or a class of the user's own.
        inner += (part for one in (own, value) for part in getattr(one, "__dict__", {}).values())
    for one in inner:
        yield from _parts(one, seen, module)


def _globals(code: CodeType) -> Iterator[str]:
    yield from (one.argval for one in dis.get_instructions(code) if one.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals(constant)
