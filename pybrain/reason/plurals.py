"""Which terms are one noun in the singular and the plural."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from pybrain.core.doubt import Doubt
from pybrain.model.nouns import looks_plural, noun_forms, occurs_after
from pybrain.reason.clauses import Derivation
from pybrain.reason.facts import Snapshot
from pybrain.reason.terms import DISJOINT_WITH, Term

OTHER_NUMBER = "other_number"


class Plurals:
    """For one question. A word's form alone proves nothing: "rails" need not be several of "rail"."""

    def __init__(self, snapshot: Snapshot, knows: Callable[[Term], bool], is_kind: Callable[[Term], bool]) -> None:
        self._snapshot = snapshot
        self._knows = knows
        self._is_kind = is_kind
        self._others: dict[Term | None, dict[Term, Doubt | None]] = {None: {}}

    def other_forms(self, term: Term | None) -> dict[Term, Doubt | None]:
        """Its other forms that are in use, each with a doubt unless the log shows that the word is a common noun."""
        if term is not None and term not in self._others:
            forms = noun_forms(term)
            known = [form for form in forms if form != term and self._knows(form)]
            is_sure = bool(known) and any(self._is_noun(form, forms) for form in (term, *known))
            self._others[term] = {form: None if is_sure else _doubt(term, form) for form in known}
        return self._others[term]

    def canonical(self, term: Term) -> Term:
        """Equal for terms that are certainly one noun."""
        return min((term, *(form for form, doubt in self.other_forms(term).items() if not doubt)))

    def as_answered(self, term: Term, derivations: Iterable[Derivation]) -> Term:
        """A kind in the singular, and any other object as its sentence has it.

        "A Tesla" is stored without its capital, and older brains hold every told object in the singular.
        """
        if not (forms := noun_forms(term)):
            return term
        singulars = self.other_forms(term) if looks_plural(term.rpartition(" ")[2]) else ()
        kind = next(filter(self._is_kind, (term, *singulars)), None)
        stated = (one for one in derivations if one.object == term and one.predicate.relation != DISJOINT_WITH)
        for text in (one.evidence[0].text for one in stated if one.method in ("direct", "rule")):
            if term.title() in text[1:] and occurs_after("an?", term, text):
                return term.title()
            if not kind and (written := [form for form in (term, *forms) if occurs_after("", form, text)]):
                return written[0]
        return kind or term

    def _is_noun(self, term: Term, forms: tuple[str, ...]) -> bool:
        """It is a kind, it was told as "a peanut", or it is the singular that the grammar made of a told plural."""
        if looks_plural(term.rpartition(" ")[2]):
            return False
        plurals = [form for form in forms if looks_plural(form.rpartition(" ")[2])]
        return self._is_kind(term) or any(
            occurs_after("an?|every|each", term, text) or any(occurs_after("", one, text) for one in plurals)
            for text in self._sentences(term)
        )

    def _sentences(self, term: Term) -> Iterator[str]:
        snapshot, store = self._snapshot, self._snapshot.store
        if store.has_sentences:
            indexes = (index for one in store.indexes.values() for index in (one.by_subject, one.by_object))
            rows = (row for index in indexes for row in index.rows(term))
            yield from (text for row in rows if (text := store.texts[row]) and snapshot.has_fact(row))
        for entry in store.rules:
            if entry.text and repr(term) in repr(entry.record) and snapshot.holds(entry):
                yield entry.text


def _doubt(term: Term, form: Term) -> Doubt:
    one, other = sorted((term, form), key=len)
    return Doubt("loose_name", f"{one} and {other} were taken for one noun, but may be two names.")
