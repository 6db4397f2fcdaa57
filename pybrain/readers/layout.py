"""Which column holds what: from the options, and failing those from the header."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from pybrain.errors import InputError
from pybrain.model.names import keyword
from pybrain.model.wording import listed
from pybrain.readers.options import ReadOptions, flag
from pybrain.readers.rows import quoted

# The headers by which each role is recognised, best first. Those with colons are the XES standard's, as
# process-mining tools write them.
_HEADERS = {
    "subject": ("subject", "case:concept:name", "case id"),
    "action": ("action", "concept:name", "activity"),
    "object": ("object",),
    "recipient": ("recipient",),
    "value": ("value",),
    "resolved_subject": ("resolved subject",),
    "token": ("token",),
    "time": ("timestamp", "time:timestamp", "complete timestamp", "datetime", "time", "date"),
    "date": ("date",),
    "step": ("step",),
    "relation": ("relation", "predicate", "relationship"),
    "negated": ("negated", "not", "negative"),
    "polarity": ("polarity", "truth"),
    "qualifiers": ("qualifiers",),
    "premises": ("premises", "if"),
    "conclusion": ("conclusion", "then"),
    "property": ("property",),
    "other": ("other",),
}
TIME_KEYS = tuple(re.compile(rf'{end}[ _-]*"\s*:') for end in ("time", "date", "stamp"))
"""In lowercase JSON, the ends of the keys that may be recognised as the time."""
_WHEN = "(?:at|on|timestamp|datetime|time|date|ts)(?:utc)?"
_CHANGE_TIMES = (
    re.compile(f"(?:valid|effective)(?:from|{_WHEN})|asof(?:date)?"),
    re.compile(f"event(?:timestamp|datetime|time|ts)(?:utc)?|occurred{_WHEN}"),
    re.compile(f"(?:date|time)?(?:last)?(?:changed|updated|modified)(?:{_WHEN})?"),
    re.compile(f"last(?:change|update)(?:{_WHEN})?|(?:change|update|modification|modify){_WHEN}"),
    re.compile(f"ts|@timestamp|when|(?:recorded|logged){_WHEN}"),
)
"""Keywords of the time of a change, best first. They count only over times, as "modified" may be a flag."""
_FACT_HEADERS = {"subject": ("head", "source", "entity"), "object": ("tail", "target", "value")}
"""More headers, which count only beside a relation."""
_QUALIFIER_HEADERS = ("version", "release", "edition", "environment", "revision", "plan", "tier", "region")
_NAMEABLE = ("subject", "action", "object", "recipient", "value", "token", "relation", "negated")
_FACT_ROLES = ("relation", "object", "negated", "polarity", "qualifiers", "premises", "conclusion", "property", "other")
_ACTION_ROLES = ("action", "object", "recipient", "value")
_LISTED_NAMES = 40


class Layout:
    """The columns of one table, by role. JSON rows may bring new names at any point: see `learn`."""

    def __init__(self, options: ReadOptions, names: Sequence[str]) -> None:
        self.options = options
        self._names: Sequence[str] = ()
        self._keywords: dict[str, list[int]] = {}
        self._given = {role: name for role in _NAMEABLE if (name := getattr(options, role)) is not None}
        if options.time:
            self._given["time"] = options.time[0]
        self._found: dict[str, str] = {}
        self.has_facts = False
        """Whether any rows may be facts, rules or declarations."""
        self._index(names)
        self.is_tokens = bool(options.token) or (
            not (options.set or any(self._given.get(role) for role in _NAMEABLE))
            and bool(self._recognised("token"))
            and not (self._recognised("subject") and (self._recognised("action") or self._recognised("relation")))
        )
        self._recognise()

    def learn(self, names: Sequence[str]) -> None:
        """Take in the names that later rows have added. A role keeps the column that it has."""
        if len(names) > len(self._names):
            self._index(names)
            self._recognise()

    def column_of(self, role: str) -> str | None:
        return self._given.get(role, self._found.get(role)) or None

    def indexes(self, column: str) -> list[int]:
        """Where a column is. That can be several places, if its name repeats or is spelled in several ways."""
        alike = self._keywords.get(keyword(column), []) if column else []
        is_recognised = column in self._found.values()
        return alike if is_recognised else [index for index in alike if self._names[index] == column] or alike

    def time_columns(self) -> list[str]:
        """The columns whose cells, joined, make a time."""
        if self.options.time:
            return [column for column in self.options.time if column]
        return [column for role in ("date", "time") if (column := self.column_of(role))]

    def change_columns(self) -> list[str]:
        """The columns that are named as the time of a change is, best first."""
        named = (header for pattern in _CHANGE_TIMES for header in self._keywords if pattern.fullmatch(header))
        return [self._names[self._keywords[header][0]] for header in named]

    def take_time(self, column: str) -> None:
        """Read the time from a column such as `updated_date`, with `updated_time` if there is that too."""
        stem, found, rest = keyword(column).rpartition("date")
        if found and not rest and (clock := self._keywords.get(f"{stem}time")):
            self._found.update(date=column, time=self._names[clock[0]])
        else:
            self._found["time"] = column

    def other_times(self) -> list[str]:
        """The columns that may say when a row happened, though its time is not read from them."""
        if self.options.time or self.is_tokens:
            return []
        headers = set(map(keyword, _HEADERS["time"]))
        usual = [name for name in self._names if keyword(name) in headers]
        others = self.change_columns() + ([] if self.time_columns() else usual + self.unread())
        return [name for name in dict.fromkeys(others) if name and name not in self.time_columns()]

    def is_plain(self) -> bool:
        """Whether its rows are events, or else attributes, and no column but that of the time says when."""
        if self.is_tokens or self.has_facts or self.other_times() or len(self.time_columns()) > 1:
            return False
        barred = ("resolved_subject", "step", *(_ACTION_ROLES if self.options.set else ()))
        return not (any(map(self.column_of, barred)) or self.lacks(final=True))

    def attributes(self) -> list[tuple[str, str]]:
        """Each column of `--set`, with the attribute that it sets."""
        return self._renamed(self.options.set)

    def qualifiers(self) -> list[tuple[str, str]]:
        """Each column that holds one qualifier, with its name.

        Usual names are recognised, since a fact would otherwise seem to hold for every version or region.
        """
        if self.options.qualifier or not self.has_facts:
            return self._renamed(filter(None, self.options.qualifier))
        taken = {keyword(column) for column in self._given.values()}
        headers = (header for header in _QUALIFIER_HEADERS if header in self._keywords and header not in taken)
        return [(self._names[self._keywords[header][0]], header) for header in headers]

    def _renamed(self, columns: Iterable[str]) -> list[tuple[str, str]]:
        pairs = []
        for given in columns:
            column, _, attribute = given.rpartition("=")
            if self.indexes(given) or not column or not attribute:
                column = attribute = given
            pairs.append((column, attribute))
        return pairs

    def lacks(self, *, final: bool) -> str | None:
        """What is missing. Until the names are `final`, only a column that every row needs counts."""
        only_sets = self.options.set and not any(self._given.get(role) for role in _ACTION_ROLES)
        for_events = ["subject"] if only_sets else ["subject", "action"]
        needed = ["token"] if self.is_tokens else ["relation"] if self.has_facts else for_events
        for option, column in self._named():
            if (final or option in needed) and not self.indexes(column):
                return f"no column {quoted(column)} for {flag(option)}; {self._listing()}"
        if self.has_facts:
            missing = [role for role in ("subject", "object") if not self.column_of(role)]
            if missing and not any(map(self.column_of, ("premises", "property", "action"))):
                return f"no column for the {missing[0]}: name it with {flag(missing[0])}; {self._listing()}"
            return None
        if not self.is_tokens and not self.column_of("subject"):
            advice = "name it with --subject, or read one column as a stream with --token"
            if len(self._names) == 3:
                advice += ", or facts that have no header with --format triples"
            return f"no column for the subject: {advice}; {self._listing()}"
        if "action" in needed and not self.column_of("action"):
            advice = "name it with --action, or name the columns that are attributes with --set"
            advice += ", or for facts name the --relation"
            return f"no column for the action: {advice}; {self._listing()}"
        return None

    def check(self, source: str, *, final: bool) -> None:
        if self.has_facts and (exceptions := [header for header in ("unless", "except") if header in self._keywords]):
            raise InputError(f"a rule has no {exceptions[0]!r}: give the exception as a negated premise", source)
        if cause := self.lacks(final=final):
            raise InputError(cause, source)

    def notes(self) -> list[str]:
        """What the user may not expect: columns taken under another name, and columns left unread."""
        notes = [
            f"the {role} is read from column {quoted(column)}"
            for role in ("subject", "action", "relation", "object")
            if (column := self._found.get(role)) and keyword(column) != role
        ]
        if not self.is_tokens and (unread := self.unread()):
            notes.append(f"columns that were not read: {_listed(unread)}")
        if self.is_tokens and (subject := self._recognised("subject")):
            notes.append(f"a match may cross from one {quoted(subject)} to another; without --token, see `cases`")
        return notes

    def unread(self) -> list[str]:
        columns = [*self._found.values(), *(column for option, column in self._named() if option != "as_text")]
        columns += [column for column, _ in self.qualifiers()]
        used = {index for column in columns for index in self.indexes(column)}
        whole = tuple(
            f"{column}." for role in ("qualifiers", "premises", "conclusion") if (column := self.column_of(role))
        )
        used.update(index for index, name in enumerate(self._names) if name.startswith(whole))
        parents = {name.rpartition(".")[0] for name in self._names} - {""}
        return [name for index, name in enumerate(self._names) if index not in used and name not in parents]

    def _index(self, names: Sequence[str]) -> None:
        for index in range(len(self._names), len(names)):
            self._keywords.setdefault(keyword(names[index]), []).append(index)
        self._names = names

    def _named(self) -> list[tuple[str, str]]:
        """Each column that the user named, after the option that names it."""
        named = [(role, column) for role, column in self._given.items() if column and role != "time"]
        named += [("time", column) for column in self.options.time if column]
        named += [("set", column) for column, _ in self.attributes()]
        named += [("qualifier", column) for column, _ in self._renamed(filter(None, self.options.qualifier))]
        return named + [("as_text", column) for column in self.options.as_text]

    def _recognise(self) -> None:
        roles = ["token", "time", "step"] if self.is_tokens else ["subject", "resolved_subject", "time"]
        if not self.is_tokens:
            roles += _ACTION_ROLES if self._has_action() else ()
            roles += () if self.options.set else ("step",)
            stated = self._given.get("relation") or self._recognised("relation")
            ruled = self._recognised("premises") and self._recognised("conclusion")
            self.has_facts = bool(stated or ruled) and not self.options.set
            roles += _FACT_ROLES if self.has_facts else ()
        for role in roles:
            if role not in self._given and role not in self._found and (column := self._recognised(role)):
                self._found[role] = column
                if keyword(column) == "time" and (date := self._recognised("date")):
                    self._found["date"] = date

    def _has_action(self) -> bool:
        return bool(self._given.get("action", self._recognised("action") or self._found.get("action")))

    def _recognised(self, role: str) -> str | None:
        """The column that has a role's usual name, unless the user gave that column another use."""
        if self._given.get(role) == "":
            return None
        taken = {keyword(column) for option, column in self._named() if option != "as_text"}
        only_facts = role in _FACT_HEADERS and self.has_facts and not self._has_action()
        for header in map(keyword, (*_HEADERS[role], *(_FACT_HEADERS.get(role, ()) if only_facts else ()))):
            if header in self._keywords and header not in taken:
                return self._names[self._keywords[header][0]]
        return None

    def _listing(self) -> str:
        return f"the columns are {_listed(self._names)}" if self._names else "there are no columns"


def _listed(names: Sequence[str]) -> str:
    return listed((quoted(name) if name else "one without a name" for name in names), _LISTED_NAMES)
