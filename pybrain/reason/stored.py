"""A snapshot's facts: later and retracted records are left out, and aliases are merged."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from pybrain.core.doubt import PLAUSIBLE_RECORD
from pybrain.model.numerals import quantity_key, split_quantity
from pybrain.model.validation import is_variable
from pybrain.reason.facts import RelationIndex, Snapshot, TermIndex
from pybrain.reason.patterns import match_pattern
from pybrain.reason.quantities import same
from pybrain.reason.sources import Finding
from pybrain.reason.terms import Term, case_of, left_open, relation_key, term_of, value_of
from pybrain.records import Fact, Value

_FEW_ROWS = 16


class StoredFacts:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._store = snapshot.store
        self._names = snapshot.names
        self._is_live = snapshot.has_fact

    def provides(self, relation: str) -> bool:
        return (relation, False) in self._store.indexes or (relation, True) in self._store.indexes

    def relations(self) -> list[str]:
        return [relation for relation, negated in self._store.indexes if not negated]

    def has_one_value(self, relation: str) -> bool:
        return False

    def find(self, relation: str, negated: bool, subject: Term | None, object: Term | None) -> Iterator[Finding]:
        store, aliases = self._store, self._names.has_aliases
        if (index := store.indexes.get((relation, negated))) is None:
            return
        for row in self._candidates(index, subject, object):
            found = stated = store.subjects[row], store.objects[row]
            if aliases:
                found = self._names.canonical(stated[0]), self._names.canonical(stated[1])
            if subject in (None, found[0]) and self._is_live(row) and (object is None or same(object, found[1])):
                evidence = (store.cite(row, negated), *(self._snapshot.cite_aliases(*stated) if aliases else ()))
                finding = Finding(*found, "direct", evidence)
                if details := store.details.get(row):
                    finding.case = case_of(details.qualifiers)
                    finding.doubt = PLAUSIBLE_RECORD if details.plausible else None
                yield finding

    def match(self, pattern: Fact) -> list[dict[str, Value]]:
        roles = {"subject": term_of(pattern.subject), "object": term_of(pattern.object)}
        variables = {role: term for role, term in roles.items() if is_variable(term)}
        subject, target = (None if role in variables else term for role, term in roles.items())
        found = self.find(relation_key(pattern.relation), pattern.negated, subject, target)
        fitting = (one for one in found if left_open(one.case, case_of(pattern.qualifiers)) is not None)
        matches = (match_pattern(variables, {"subject": one.subject, "object": one.object}) for one in fitting)
        return [{name: value_of(term) for name, term in match.items()} for match in matches if match is not None]

    def ends(self, relation: str) -> tuple[int, int]:
        """How many subjects and how many objects the relation has ever had."""
        stated = self._store.indexes.get((relation, False))
        return (0, 0) if stated is None else (len(stated.by_subject.terms()), len(stated.by_object.terms()))

    def knows(self, name: Term) -> bool:
        if (first := self._store.first_rows().get(name)) is None or self._store.steps[first] > self._snapshot.step:
            return False
        indexes = (index for stated in self._store.indexes.values() for index in (stated.by_subject, stated.by_object))
        return self._is_live(first) or any(self._is_live(row) for index in indexes for row in index.rows(name))

    is_live = knows

    def spellings(self, name: str) -> list[str]:
        return list(filter(self.knows, self._store.spellings(name)))

    def _candidates(self, stated: RelationIndex, subject: Term | None, object: Term | None) -> Sequence[int]:
        rows = stated.rows if subject is None else self._rows(stated.by_subject, subject)
        if object is None or len(rows) <= _FEW_ROWS:
            return rows
        if split_quantity(object) is None or quantity_key(object) is None:
            return min(rows, self._rows(stated.by_object, object), key=len)
        if subject is not None:
            return rows
        equal = (term for term in stated.by_object.terms() if same(term, object))
        return sorted({row for term in equal for row in self._rows(stated.by_object, term)})

    def _rows(self, index: TermIndex, term: Term) -> Sequence[int]:
        if not self._names.has_aliases or len(names := self._names.group(term)) == 1:
            return index.rows(term)
        return sorted(chain.from_iterable(map(index.rows, names)))
