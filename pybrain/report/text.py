"""Users' text, made fit to show: of a bounded length, and with nothing in it that is invisible."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath

from pybrain.model.wording import clipped

NAME = 80
SENTENCE = 300
_CITED = 24

_PICTURES = {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n"}
_VISIBLE = _PICTURES | dict.fromkeys([*range(0x7F, 0xA0), *range(0xD800, 0xE000)], 0xFFFD)


def legible(text: object, most: int = SENTENCE) -> str:
    """A long text loses its middle, since names that begin alike often differ at the end."""
    return clipped(str(text), most, "…", tail=most // 4).translate(_VISIBLE)


class Labels:
    """Short names for sources. A page gets passed on, so it tells no more of a file's folders than it must."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._files = Counter(PurePath(source).name for source in sources)

    def __call__(self, source: str, line: int | None = None) -> str:
        if (path := PurePath(source)).is_absolute() and path.name:
            source = path.name if self._files[path.name] == 1 else f"{path.parent.name}/{path.name}"
        return legible(source, NAME) if line is None else f"{legible(source, _CITED)}:{line}"
