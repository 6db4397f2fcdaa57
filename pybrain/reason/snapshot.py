"""A store as it stood at one step or time: later and retracted records are left out, and aliases are merged."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import TYPE_CHECKING, TypeAlias

from pybrain.answer import Evidence
from pybrain.names import loose
from pybrain.reason.plugins import PluginRegistry
from pybrain.reason.program import Program
from pybrain.reason.quantities import measure, written
from pybrain.reason.sources import PLAUSIBLE_RECORD, FactSource, Finding
from pybrain.reason.terms import Term, case_of, same
from pybrain.records import Entry
from pybrain.times import to_micros

if TYPE_CHECKING:
    from pybrain.reason.facts import FactStore, Index, Shelf

Background: TypeAlias = Callable[[Iterable[str]], tuple[Entry, ...]]
"""The rules and declarations that go without saying, if any bear on these relations: always the same ones."""

_FEW_ROWS = 16
_KEPT_PROGRAMS = 8


class Snapshot:
    """`others` are further sources of facts at the same moment. `cite` words the step of an alias."""

    def __init__(
        self,
        store: FactStore,
        step: int,
        time: datetime | None = None,
        *,
        others: Sequence[FactSource] = (),
        background: Background | None = None,
        cite: Callable[[int], Evidence] | None = None,
    ) -> None:
        self.store = store
        self.step = step
        self.time = time
        self.others = others
        self.in_force = store.corrections.at(step)
        self.plain: dict[tuple[str, PluginRegistry, int], Program | None] = {}
        """For each relation asked about, its program if that relation is nothing but its stored facts."""
        self._micros = None if time is None else to_micros(time)
        self._background = background
        self._cite = cite
        self._aliases_of: dict[str, list[str]] = {}
        for name, canonical in self.in_force.aliases.items():
            self._aliases_of.setdefault(canonical, [canonical]).append(name)

    def program(self, relations: Iterable[str], plugins: PluginRegistry) -> Program:
        """The rules in force, for a question about these relations."""
        program = self._program((), plugins)
        if self._background is None or not (background := self._background(chain(relations, program.relations))):
            return program
        return self._program(background, plugins)

    def provides(self, relation: str) -> bool:
        return (relation, False) in self.store.shelves or (relation, True) in self.store.shelves

    def find(self, relation: str, negated: bool, subject: Term | None, object: Term | None) -> Iterator[Finding]:
        store, aliases = self.store, self.in_force.aliases
        if (shelf := store.shelves.get((relation, negated))) is None:
            return
        for row in self._candidates(shelf, subject, object):
            found = stated = store.subjects[row], store.objects[row]
            if aliases:
                found = aliases.get(stated[0], stated[0]), aliases.get(stated[1], stated[1])
            if subject in (None, found[0]) and self._is_live(row) and (object is None or same(object, found[1])):
                evidence = (store.cite(row, negated), *(self.cite_aliases(*stated) if aliases else ()))
                finding = Finding(*found, "direct", evidence)
                if details := store.details.get(row):
                    finding.case = case_of(details.qualifiers)
                    finding.doubt = PLAUSIBLE_RECORD if details.plausible else None
                yield finding

    def knows(self, name: Term) -> bool:
        if name in self.in_force.aliases or name in self._aliases_of:
            return True
        if (first := self.store.first_rows().get(name)) is None or self.store.steps[first] > self.step:
            return False
        indexes = (index for shelf in self.store.shelves.values() for index in (shelf.by_subject, shelf.by_object))
        return self._is_live(first) or any(self._is_live(row) for index in indexes for row in index.rows(name))

    def spellings(self, name: str) -> list[str]:
        return [*filter(self.knows, self.store.spellings(name)), *self.in_force.spellings.get(loose(name), ())]

    def cite_aliases(self, *names: Term) -> tuple[Evidence, ...]:
        """The aliases by which these names are read as others."""
        links, cite = self.in_force.links, self._cite
        if cite is None:
            return ()
        return tuple(cite(links[link][1]) for name in names if name in links for link in self.in_force.chain(name)[:-1])

    def _candidates(self, shelf: Shelf, subject: Term | None, object: Term | None) -> Sequence[int]:
        rows = shelf.rows if subject is None else self._rows(shelf.by_subject, subject)
        if object is None or len(rows) <= _FEW_ROWS:
            return rows
        if written(object) is None or measure(object) is None:
            return min(rows, self._rows(shelf.by_object, object), key=len)
        if subject is not None:
            return rows
        equal = (term for term in shelf.by_object.terms() if same(term, object))
        return sorted({row for term in equal for row in self._rows(shelf.by_object, term)})

    def _rows(self, index: Index, term: Term) -> Sequence[int]:
        if (names := self._aliases_of.get(term)) is None:
            return index.rows(term)
        return sorted(chain.from_iterable(map(index.rows, names)))

    def _is_live(self, row: int) -> bool:
        details = self.store.details.get(row)
        return self._counts(self.store.steps[row], details and details.time)

    def _counts(self, step: int, time: int | None) -> bool:
        if step > self.step or self.in_force.retracts(step, step):
            return False
        return time is None or self._micros is None or time <= self._micros

    def _program(self, background: tuple[Entry, ...], plugins: PluginRegistry) -> Program:
        store = self.store
        count = store.general_by(self.step)
        key = (
            count,
            self.in_force,
            self._micros if store.has_times else None,
            bool(background),
            plugins,
            plugins.revision,
        )
        if (program := store.programs.get(key)) is None:
            if len(store.programs) >= _KEPT_PROGRAMS:
                del store.programs[next(iter(store.programs))]
            live = [
                one
                for one in store.general[:count]
                if self._counts(one.step, to_micros(one.time) if one.time else None)
            ]
            program = Program([*live, *background], plugins, self.in_force.aliases, self.cite_aliases)
            store.programs[key] = program
        assert isinstance(program, Program)
        return program
