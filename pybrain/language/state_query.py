"""The fixed form of a question: `STATE? time=5 entity=A attribute=inventory`."""

from __future__ import annotations

import re
from datetime import tzinfo

from pybrain.errors import InputError
from pybrain.language.moments import parse_step_or_iso_time
from pybrain.model import names
from pybrain.model.queries import Lookup, Question

_PREFIX = "STATE?"
_FIELDS = ("time", "entity", "attribute")
_FIELD = r"""(\w+)=(?:"([^"]*)"|'([^']*)'|([^\s"']\S*))(?:\s+|$)"""


def is_state_query(text: str) -> bool:
    return text[: len(_PREFIX)].upper() == _PREFIX


def parse_state_query(text: str, zone: tzinfo) -> Question:
    fields = _read_fields(text[len(_PREFIX) :].strip())
    for field in ("entity", "attribute"):
        if not fields.get(field):
            raise InputError(f"{_PREFIX} needs {field}=..., as in {_PREFIX} time=5 entity=Ann attribute=location")
    at = parse_step_or_iso_time(fields["time"], zone) if "time" in fields else None
    return Question(Lookup(fields["entity"], fields["attribute"]), at)


def _read_fields(text: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    pattern, position = re.compile(_FIELD), 0
    while position < len(text):
        found = pattern.match(text, position)
        if found is None:
            rest = text[position : position + 40]
            raise InputError(f"{_PREFIX} expects field=value, with quotes around a value that has spaces, at {rest!r}")
        field = found[1].lower()
        if field not in _FIELDS:
            raise InputError(f"{_PREFIX} has no field {found[1][:40]!r}: its fields are {', '.join(_FIELDS)}")
        if field in fields:
            raise InputError(f"{_PREFIX} gives {field} twice")
        fields[field] = names.exact(found[2] or found[3] or found[4] or "")
        position = found.end()
    return fields
