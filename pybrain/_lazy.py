"""Exports that are imported on first use, so that a program pays only for the parts that it touches."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Mapping
from importlib import import_module


def exports(
    package: str, names: Mapping[str, Collection[str]], modules: Collection[str] = ()
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, for `names` by the module that has them, and for whole `modules`.

    Assign them under `if not TYPE_CHECKING`, or a type checker takes every misspelled name for an export.
    """
    namespace = vars(sys.modules[package])
    homes = {name: module for module, own in names.items() for name in own}

    def find(name: str) -> object:
        if name in modules:
            return import_module(f"{package}.{name}")
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        namespace[name] = found = getattr(import_module(f"{package}.{homes[name]}"), name)
        return found

    return find, lambda: sorted({*namespace, *homes, *modules})
