"""The names under which JSON and CSV keep the parts of a message, best first."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec import Struct

from pybrain.model.names import keyword

_MACHINE_ROLES = ("system", "developer", "tool", "function", "function_call", "observation", "ipython")
_SPEAKERS = ("speaker", "speaker name", "names", "org:resource", "resource", "author", "sender", "sender name", "from")
_USERS = ("name", "character", "user name", "user", "nick", "participant", "player", "who")
_TEXTS = ("text", "content", "utterance", "utterances", "message", "parts", "dialogue", "transcript", "body")
_TIMES = ("time:timestamp", "timestamp", "datetime", "created at", "date", "time", "ts", "timestamp ms")
_CASES = ("case:concept:name", "case id")
_EVENT_NAMES = ("action", "activity", "event", "event type", "verb", "amount", "severity")
_OTHER_RECORDS = (("subject", "action"), ("relation",), ("predicate",), ("token",), ("level",))


class Fields(Struct, frozen=True):
    """Which of a row's names holds each part."""

    speakers: tuple[str, ...]
    role: str | None
    texts: tuple[str, ...]
    times: tuple[str, ...]
    start: str | None
    end: str | None
    is_other: bool
    """Whether the names are those of an event, a fact, a token or a server's log."""
    is_event_log: bool
    """Whether they are those of process mining, in which a text may be only a remark on some rows."""
    is_plain: bool
    """Whether the names alone show that the row is speech, and not an event with a remark."""
    is_verbatim: bool
    """Whether they are those of a language model's messages, in which line breaks and indents matter."""


@lru_cache(maxsize=256)
def find_fields(names: tuple[str, ...]) -> Fields:
    found = {keyword(name): name for name in reversed(names)}
    texts = _present(_TEXTS, found) or (_present(["value"], found) if "from" in found else ())
    speakers, times = _present(_SPEAKERS, found), _present(_TIMES, found)[:1]
    if times and keyword(times[0]) == "date":
        times += _present(["time"], found)
    start, end = (next(iter(_present([name, f"{name} time"], found)), None) for name in ("start", "end"))
    is_other = any(all(name in found for name in needed) for needed in _OTHER_RECORDS)
    is_slack = {"user", "ts", "type"} <= found.keys()
    # Beside a name, a role is a job or a right, unless the text is named as a language model's is.
    by_role = "role" in found and (
        not _present(_USERS, found) or bool(_present(("content", "parts", "utterance"), found))
    )
    is_plain = bool(texts) and not is_other and (bool(speakers) or by_role or is_slack)
    is_event_log = bool(speakers) and keyword(speakers[0]).endswith("resource")
    if is_event_log or _present(_CASES + _EVENT_NAMES, found):
        is_plain = is_plain and bool(speakers or is_slack) and keyword(texts[0]) in ("text", "utterance")
    speakers += _present(_USERS, found)
    is_verbatim = by_role or {"from", "value"} <= found.keys()
    return Fields(speakers, found.get("role"), texts, times, start, end, is_other, is_event_log, is_plain, is_verbatim)


def is_machine(role: object, speaker: str | None) -> bool:
    """Whether a role marks a prompt or a tool's output. A developer who has a name is a person."""
    if not isinstance(role, str) or role.lower() not in _MACHINE_ROLES:
        return False
    return role.lower() != "developer" or not speaker or speaker == role


def _present(wanted: Iterable[str], found: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(found[name] for name in map(keyword, wanted) if name in found)
