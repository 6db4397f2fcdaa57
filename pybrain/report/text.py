"""Users' text, made fit to show: of a bounded length, and with nothing in it that is invisible."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath

from markupsafe import Markup
from msgspec import json

from pybrain.model.wording import clipped

NAME = 80
SENTENCE = 300
_CITED = 24
_UNITS = ((86_400, "d"), (3600, "h"), (60, "min"), (1, "s"))

_PICTURES = {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n"}
_VISIBLE = _PICTURES | dict.fromkeys([*range(0x7F, 0xA0), *range(0xD800, 0xE000)], 0xFFFD)


def legible(text: object, most: int = SENTENCE) -> str:
    """A long text loses its middle, since names that begin alike often differ at the end."""
    return clipped(str(text), most, "…", tail=most // 4).translate(_VISIBLE)


def opening(text: str, most: int) -> str:
    """A long quotation loses its end, from a space if there is one near."""
    if len(text) > most:
        text = text[: max(text.rfind(" ", 0, most), most - 20)] + " …"
    return text.translate(_VISIBLE)


class Labels:
    """Short names for sources. A page gets passed on, so it tells no more of a file's folders than it must."""

    def __init__(self, sources: Iterable[str]) -> None:
        self._files = Counter(PurePath(source).name for source in sources)

    def __call__(self, source: str, line: int | None = None) -> str:
        if (path := PurePath(source)).is_absolute() and path.name:
            source = path.name if self._files[path.name] == 1 else f"{path.parent.name}/{path.name}"
        return legible(source, NAME) if line is None else f"{legible(source, _CITED)}:{line}"


class Texts:
    """Numbers the names and values of a script's data, so that two which look alike once clipped stay apart."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, bool], int] = {}

    def number(self, value: object) -> int:
        return self._numbers.setdefault((spelled(value), isinstance(value, str)), len(self._numbers))

    def listed(self) -> list[str]:
        return [legible(text, NAME) for text, _ in self._numbers]


def spelled(value: object) -> str:
    return value if isinstance(value, str) else json.encode(value).decode()


def script_data(data: object) -> Markup:
    """JSON that is safe inside a script element."""
    return Markup(json.encode(data).decode().replace("<", "\\u003c"))


def duration(seconds: float) -> str:
    """In the largest unit that it fills, as `duration` in common.js gives it."""
    size, unit = next((pair for pair in _UNITS if seconds >= pair[0]), _UNITS[-1])
    return f"{seconds / size:,.{int(size > 1 and seconds < 9.95 * size)}f} {unit}"
