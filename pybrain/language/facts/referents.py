"""Whom and what one sentence has brought up so far, for its pronouns."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from pybrain.language.facts.syntax import Attribute, Members, Name, NotUnderstoodError, Pronoun, Term, Variable
from pybrain.language.grammar import Grammar
from pybrain.language.lexicon import GENDERS, PEOPLE, PRONOUNS, REFLEXIVES
from pybrain.language.words import relation_name
from pybrain.model.validation import is_variable

Resolver: TypeAlias = Callable[[str], str | None]
"""Gives the person of an earlier sentence for whom "he" or "she" stands, if that is sure."""


class _Antecedent(NamedTuple):
    term: str
    subject: bool
    members: Members | None = None


class Referents:
    def __init__(self, grammar: Grammar, resolver: Resolver | None = None, repeated: set[str] | None = None) -> None:
        self.grammar = grammar
        self.borrowed: set[str] = set()
        """The names that were taken from earlier sentences."""
        self._resolver = resolver
        self._repeated = repeated
        self.mentioned_again: set[str] = set()
        self._known: list[_Antecedent] = []
        self.variables: set[str] = set()

    def is_mentioned_again(self, variable: str) -> bool:
        """On the first reading, which has not seen the rest of the sentence yet, every variable may be."""
        return self._repeated is None or variable in self._repeated

    def fresh(self, words: str) -> str:
        """A new variable, named after `words`."""
        stem = "?" + "".join(one for one in relation_name(words).lower() if one.isalnum() or one == "_")
        numbered = (f"{stem}{number}" for number in range(2, len(self.variables) + 3))
        variable = stem if stem not in self.variables else next(one for one in numbered if one not in self.variables)
        self.variables.add(variable)
        return variable

    def introduce(self, members: Members, *, subject: bool) -> str:
        letters = (f"?{letter}" for letter in "xyz")
        variable = self.fresh(next((one for one in letters if one not in self.variables), "?x"))
        self._known.append(_Antecedent(variable, subject, members))
        return variable

    def refers_to_variable(self, term: Term) -> bool:
        """Whether a phrase stands for a variable, as "the cat" does after "a cat"."""
        if isinstance(term, Attribute):
            return self.refers_to_variable(term.owner)
        return isinstance(term, Variable) or (
            isinstance(term, Name) and term.definite and bool(self._with_noun(term.text))
        )

    def is_person(self, term: str) -> bool:
        members = next((one.members for one in self._known if one.term == term), None)
        if members is None and not is_variable(term):
            return self.grammar.kind(term) in PEOPLE
        return members is not None and self.grammar.kind(members.noun) in PEOPLE

    def stands_for(self, term: Name | Variable | Pronoun | Members, *, subject: bool, besides: str = "") -> str:
        """The name or the variable. `besides` is the subject of the clause that `term` is the object of."""
        if isinstance(term, Pronoun):
            return (
                besides
                if term.key in REFLEXIVES and besides
                else self._sole_antecedent(self._fitting(term.key, besides))
            )
        if isinstance(term, Members):
            return self._sole_antecedent(self._with_noun(term.kind))
        if isinstance(term, Name) and self.refers_to_variable(term):
            return self._sole_antecedent(self._with_noun(term.text))
        name = term.name if isinstance(term, Variable) else term.text
        if isinstance(term, Name) and is_variable(name):
            raise NotUnderstoodError
        self._known.append(_Antecedent(name, subject))
        return name

    def _sole_antecedent(self, terms: list[str]) -> str:
        if len(set(terms)) != 1:
            raise NotUnderstoodError
        self.mentioned_again.add(terms[0])
        return terms[0]

    def _with_noun(self, noun: str) -> list[str]:
        return [one.term for one in self._known if one.members and noun in (one.members.noun, one.members.kind)]

    def _fitting(self, pronoun: str, besides: str) -> list[str]:
        """A variable that was a subject comes first, and a name that was an object last."""
        form = PRONOUNS.get(pronoun, pronoun)
        fitting = [one for one in self._known if one.term != besides and self._fits(one, form)]
        ranks = (
            [one.term for one in fitting if one.subject and is_variable(one.term)],
            [one.term for one in fitting if one.subject or is_variable(one.term)],
            [one.term for one in fitting],
        )
        found = next(filter(None, ranks), [])
        if not found and form in GENDERS and self._resolver and (name := self._resolver(pronoun)):
            self.borrowed.add(name)
            return [name] if name != besides else []
        return found

    def _fits(self, referent: _Antecedent, pronoun: str) -> bool:
        term, members = referent.term, referent.members
        if members and members.plural:
            return pronoun == "they"
        if pronoun == "it":
            return not self.is_person(term)
        if is_variable(term):
            return pronoun == "they" or members is None or members.noun != "thing"
        if pronoun == "they":
            return term.islower() and term.endswith("s")
        kind = self.grammar.kind(term)
        return kind in (GENDERS.get(pronoun), "person") or (kind is None and not term.islower())
