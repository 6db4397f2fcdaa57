"""Which stored name is meant: aliases, and spellings that match only loosely."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import compress, count
from typing import Any, Protocol

from pybrain.core.corrections import Corrections
from pybrain.model.answer import Unanswerable, unsupported
from pybrain.model.batch import Batch
from pybrain.model.names import loose
from pybrain.model.wording import listed

NAMING = ("subject", "resolved_subject", "object", "recipient", "value")
"""The columns of an event in which an alias applies."""


def rows_naming(batch: Batch, names: set[str]) -> list[int]:
    """The rows that have one of the names where an event would."""
    columns = (batch.columns[role] for role in NAMING if role in batch.columns)
    found = (compress(count(), map(names.__contains__, column)) for column in columns if not names.isdisjoint(column))
    return sorted(set().union(*found))


class NameSource(Protocol):
    """The names that some records use, as of one moment."""

    def knows(self, name: str) -> bool: ...

    def spellings(self, name: str) -> Iterable[str]:
        """Those that differ from `name` at most in case, spaces and underscores."""

    def is_live(self, name: str) -> bool:
        """Whether a record that counts has the name. It may be slow."""


class NameSet:
    """A `NameSource` whose names are all in memory, and all live."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = names

    def knows(self, name: str) -> bool:
        return name in self._names

    is_live = knows

    def spellings(self, name: str) -> list[str]:
        return self._by_loose_form.get(loose(name), [])

    @cached_property
    def _by_loose_form(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for name in self._names:
            spellings.setdefault(loose(name), []).append(name)
        return spellings


class AmbiguousName(Unanswerable):
    def __init__(self, asked: str, names: Iterable[str]) -> None:
        self.names = sorted(names)
        self.cause = f"{asked} could be any of {listed(self.names)}"
        super().__init__(unsupported("ambiguous_name", f"{self.cause}."))


class Names:
    """The aliases in force at the step `known`."""

    __slots__ = ("_corrections", "_known", "has_aliases")

    def __init__(self, corrections: Corrections, known: int) -> None:
        self._corrections = corrections
        self._known = known
        self.has_aliases = bool(corrections.alias_steps) and corrections.alias_steps[0] <= known
        """False only if there is none."""

    def link(self, name: object) -> tuple[str, int] | None:
        """The name that this one was declared to be, and the step that says so."""
        for canonical, step in reversed(self._corrections.links.get(name, ())):
            if step <= self._known and not self._corrections.is_retracted(step, self._known):
                return canonical, step
        return None

    def chain(self, name: str) -> list[str]:
        """The name, then each name that it is an alias of, in turn."""
        names = [name]
        while (link := self.link(names[-1])) and link[0] not in names:
            names.append(link[0])
        return names

    def canonical(self, name: Any) -> Any:
        """The name that this one is read as. Any other value stays as it is."""
        return self.chain(name)[-1] if name in self._corrections.links else name

    def group(self, name: str) -> list[str]:
        """The name, then all that are aliases of it, directly or not."""
        names = [name]
        for one in names:
            linked = self._corrections.linked_to.get(one, ())
            names += (other for other in linked if other not in names and (self.link(other) or ("",))[0] == one)
        return names

    def linked(self) -> set[str]:
        """The names on either side of an alias."""
        return {one for name in self._corrections.links if self.link(name) for one in self.chain(str(name))}

    def steps(self, *names: object) -> list[int]:
        """The aliases by which these names are read as others."""
        aliased = (str(name) for name in names if name in self._corrections.links)
        return [link[1] for name in aliased for one in self.chain(name) if (link := self.link(one))]

    def aliased(self, name: str) -> list[str]:
        """The names on either side of an alias that match this one loosely."""
        alike = self._corrections.spellings.get(loose(name), ()) if self.has_aliases else ()
        return [one for one in alike if self.link(one) or len(self.group(one)) > 1]

    def resolve(self, asked: str, sources: Sequence[NameSource]) -> str | None:
        """The stored spelling that is meant: the exact one, or else one of the only name that matches loosely."""
        for spelling in (asked, f"the {asked}"):
            aliased = self.aliased(spelling)
            if spelling in aliased or any(source.knows(spelling) for source in sources):
                return spelling
            found = {*aliased, *(name for source in sources for name in source.spellings(spelling))}
            if len(set(map(self.canonical, found))) > 1:
                found = {name for name in found if self._is_live(name, sources)} or found
            if len(meant := set(map(self.canonical, found))) > 1:
                raise AmbiguousName(asked, meant)
            if found:
                return min(found & meant or found)
        return None

    def renamed(self, events: Batch) -> Batch:
        """The events with every name read through the aliases."""
        if not self.has_aliases:
            return events
        columns = dict(events.columns)
        for role in columns.keys() & NAMING:
            if read := {name: self.canonical(name) for name in self._corrections.links.keys() & set(columns[role])}:
                kept = "sets" if role == "object" else None  # Its object is an attribute, not a name.
                cells = zip(columns[role], columns["action"], strict=True)
                columns[role] = [name if action == kept else read.get(name, name) for name, action in cells]
        return Batch(events.size, columns)

    def _is_live(self, name: str, sources: Sequence[NameSource]) -> bool:
        return any(source.is_live(one) for one in self.group(self.canonical(name)) for source in sources)
