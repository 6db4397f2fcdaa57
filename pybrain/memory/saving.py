"""Saving to bytes, which is also how the parts pickle and copy."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from pybrain import _core

if TYPE_CHECKING:
    from typing_extensions import Buffer

Native = TypeVar("Native", bound=_core.Part)


class Saveable(Generic[Native]):
    """A part whose whole state is one object of the C core."""

    _native_type: type[Native]
    _native: Native

    def to_bytes(self) -> bytes:
        """The whole state, in a format that `from_bytes` and the C library read on any machine."""
        return self._native.save()

    @classmethod
    def from_bytes(cls, data: Buffer) -> Self:
        """What `to_bytes` or the C library saved. It runs no code from the bytes, and refuses damaged ones."""
        loaded = cls.__new__(cls)
        loaded._native = _core.load(cls._native_type, data, cls.__name__)
        return loaded

    def __reduce__(self) -> tuple[Any, ...]:
        of_a_subclass = {name: value for name, value in vars(self).items() if name != "_native"}
        return self.from_bytes, (self.to_bytes(),), of_a_subclass or None
