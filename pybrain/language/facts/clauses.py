"""Finds every way to parse some words as predicates and clauses. What they mean is decided elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias, TypeVar

from msgspec.structs import replace

from pybrain.language import lexicon
from pybrain.language.facts.nouns import NounParser
from pybrain.language.facts.relations import (
    ACTIONS,
    BOUNDS,
    COMPARATIVES,
    COMPLEMENTS,
    LASTING_COMPLEMENTS,
    MODALS,
    RELATION_WORDS,
    TRAILING_BOUNDS,
    UNKNOWN_VERB,
    RelationForm,
    RelationWord,
    VerbContext,
    as_verb,
)
from pybrain.language.facts.syntax import (
    Amount,
    Attribute,
    Bound,
    FactClause,
    Members,
    Name,
    NotUnderstoodError,
    Predication,
    Predications,
    Pronoun,
    Series,
    Term,
    Variable,
    can_be_denied,
    each,
    head_noun,
    leaves,
)
from pybrain.language.facts.words import is_content, is_past_or_participle, is_quality
from pybrain.language.grammar import Grammar
from pybrain.language.inflection import PRESENTS
from pybrain.language.patterns import matches
from pybrain.language.qualifiers import qualifier_at, qualifiers_at
from pybrain.language.words import Word, is_label, relation_name
from pybrain.model.nouns import looks_plural, singular

_Node = TypeVar("_Node")
_Found: TypeAlias = Iterable[tuple[_Node, int]]
"""Parses, each with its end."""
_Finder: TypeAlias = Callable[..., _Found[_Node]]

_RELATIVES = lexicon.RELATIVES - {"whom", "whose"}
_BUDGET = 20_000
"""How many parts may be tried. Lists within lists have exponentially many parses."""
_SKIPPED_ADVERBS = ("also", "always", "all", "both", "each", "automatically")
_ADVERB = "|".join(_SKIPPED_ADVERBS)
_LIMITING = lexicon.DENIALS | lexicon.CONDITIONALS | lexicon.RELATIVES | {"only", "when", "whoever", "whatever"}
_JOINTS = "(, and|, or|, but|, nor|and|or|but|nor|,|;)"
_HAVING = {"{have} {objects}": RelationForm("HAS")} | {
    text: form for text, form in ACTIONS.items() if text.startswith("{have}")
}
_NOT_ROLES = lexicon.KINDS_OF | lexicon.SIDES | {"part"}


def has_significant_adverb(words: Sequence[Word], *, asking: bool) -> bool:
    """Whether an adverb that the parser skips would change the meaning.

    "Ann is always late" can be stored as "Ann is late". But "not always" does not mean "not", and a question or a
    condition with "always" asks for more than one without.
    """
    keys = [word.key for word in words]
    if any(before in ("not", "never") and key in _SKIPPED_ADVERBS for before, key in pairwise(keys)):
        return True
    limits = asking or not _LIMITING.isdisjoint(keys)
    return limits and not {"always", "automatically"}.isdisjoint(keys)


class ClauseParser(NounParser):
    def __init__(self, words: Sequence[Word], grammar: Grammar, *, letters: bool = False) -> None:
        super().__init__(words, grammar, letters=letters)
        self._known: dict[tuple[object, ...], list[tuple[Any, int]]] = {}
        self._budget = _BUDGET

    def whole(self, found: _Found[_Node]) -> list[_Node]:
        """The parses that take all the remaining words."""
        return [node for node, end in found if end == len(self.keys)]

    def clauses(self, start: int) -> _Found[Series[FactClause]]:
        return self._series(self._clause, start)

    def subjects(self, start: int) -> _Found[Series[Term]]:
        lists = self._correlated(self._subject, start)
        # In "things that are red and big are cold", the list is of what they are.
        return [(one, end) for one, end in lists if not any(getattr(part, "condition", 0) for part in one.parts[:-1])]

    def predicates(self, start: int, plural: bool | None) -> _Found[Series[Predications]]:
        """`plural` is the number of the subject, or None if either will do."""
        return self._series(self._verb_group, start, plural)

    def complements(self, start: int, plural: bool | None) -> _Found[Predications]:
        """What follows "is": "red and not big"."""
        start = self.skip(_ADVERB, start)
        denied = self.key(start) == "neither"
        for series, end in self._series(self._complement, self.skip("either|neither", start), plural):
            first, *rest = (all(leaf.negated for leaf in leaves(part)) for part in series.parts)
            if denied != ("nor" in self.keys[start:end]) and len(series.parts) > 1:
                continue
            if denied:
                yield from _denied(series, end)
            elif not first or all(rest) or "but" in self.keys[start:end]:
                yield series, end
            elif series.either and not any(rest):
                # "Not red or big" is neither. "Not red and big" may be meant in two ways.
                for others, _ in _denied(Series(series.parts[1:], either=True), end):
                    yield Series((series.parts[0], others)), end

    def actions(self, start: int, context: VerbContext) -> _Found[Predications]:
        yield from self._table(ACTIONS, self.skip(_ADVERB, start), context)

    def after_modal(self, start: int, modal: str, negated: bool) -> _Found[Predications]:
        for series, end in self._series(self._modal_action, start, modal):
            if negated:
                yield from _denied(series, end)
            elif not series.either:
                yield series, end

    def _series(self, part: _Finder[_Node], start: int, *details: object) -> _Found[Series[_Node]]:
        """One part, or a list of them that is joined throughout by "and" or by "or"."""
        key = ("series", part.__name__, start, *details)
        if key not in self._known:
            found = self._known[key] = []
            pending: list[tuple[tuple[_Node, ...], int, frozenset[str], bool]] = [((), start, frozenset(), True)]
            while pending:
                parts, position, joints, closes = pending.pop()
                for node, end in self._remembered(part, position, *details):
                    self._spend()
                    if closes:
                        found.append((Series((*parts, node), "or" in joints), end))
                    if (after := self.skip(_JOINTS, end)) > end:
                        joint = {"but": "and", ";": "and", "nor": "or"}.get(self.keys[after - 1], self.keys[after - 1])
                        if joints <= {joint}:
                            pending.append(((*parts, node), after, joints | {joint} - {","}, joint != ","))
        return self._known[key]

    def _correlated(self, part: _Finder[_Node], start: int, *details: object) -> _Found[Series[_Node]]:
        """A series that "both" or "either" may open."""
        opener = self.key(start)
        if opener not in ("both", "either"):
            return self._series(part, start, *details)
        lists = self._series(part, start + 1, *details)
        return [(one, end) for one, end in lists if len(one.parts) > 1 and one.either == (opener == "either")]

    def _remembered(self, find: _Finder[_Node], start: int, *details: object) -> _Found[_Node]:
        key = (find.__name__, start, *details)
        if key not in self._known:
            self._known[key] = list(find(start, *details)) if start < len(self.keys) else []
        return self._known[key]

    def _spend(self) -> None:
        self._budget -= 1
        if self._budget < 0:
            raise NotUnderstoodError

    def _clause(self, start: int) -> _Found[FactClause]:
        for subjects, middle in self.subjects(start):
            for predicates, end in self.predicates(middle, is_plural(subjects)):
                if not self._is_imperative(start, subjects, middle):
                    yield FactClause(subjects, predicates, start, end), end

    def _is_imperative(self, start: int, subjects: Series[Term], middle: int) -> bool:
        """Whether it is an imperative, as "Check logs" is and "Access is restricted" is not."""
        first, key = subjects.parts[0], self.keys[start]
        verb = key in lexicon.VERBS or key in lexicon.REPORTING_VERBS
        return verb and isinstance(first, Name) and key not in self.grammar.names and is_content(self.words[middle])

    def _subject(self, start: int) -> _Found[Term]:
        if self.keys[start] in ("whoever", "whatever"):
            anybody = Members("every", "person" if self.keys[start] == "whoever" else "thing")
            yield from ((replace(anybody, condition=one), end) for one, end in self.predicates(start + 1, False))
        for term, end in self.terms(start):
            if not (isinstance(term, Pronoun) and term.key in ("him", "her", "them")):
                yield term, end
            if isinstance(term, Members) and term.quantifier != "that":
                relative = self.key(end) in _RELATIVES
                for condition, stop in self._condition(end, term.plural):
                    yield replace(term, condition=condition, relative=relative), stop

    def _condition(self, start: int, plural: bool) -> _Found[Predications]:
        """What narrows a noun down: "who holds the key", "with a badge", "older than 30 days"."""
        key = self.key(start)
        if key in _RELATIVES:
            yield from self.predicates(start + 1, plural)
        elif key in ("with", "without"):
            for predicates, end in self._table(_HAVING, start, "singular"):
                yield from _denied(predicates, end) if key == "without" else [(predicates, end)]
        elif key == "whose":
            for noun, middle in self.common_nouns(start + 1):
                for values, end in self.complements(middle + 1, False) if self.key(middle) == "is" else ():
                    (value, *more) = leaves(values)
                    if not more and value.relation in ("HAS_VALUE", "IS"):
                        yield replace(value, relation=relation_name(noun)), end
        else:
            for predicates, end in self._table(COMPLEMENTS, start, "singular"):
                one = leaves(predicates)[0]
                plain = one.relation in ("IS", "IS_A") or (
                    one.relation == "HAS_VALUE" and not isinstance(one.object, Bound)
                )
                if not plain and not one.role and not one.qualifiers:
                    yield replace(one, cost=one.cost + 1) if one is predicates else predicates, end

    def _verb_group(self, start: int, plural: bool | None) -> _Found[Predications]:
        start = self.skip(_ADVERB, start)
        for opening, (modal, negated) in MODALS.items():
            if (after := self.skip(opening, start)) > start:
                yield from self.after_modal(after, modal, negated)
        key = self.key(start)
        if key in _agreeing(plural, "is", "are"):
            yield from self.complements(start + 1, plural)
        elif key in _agreeing(plural, "was", "were"):
            yield from self._table(LASTING_COMPLEMENTS, start + 1, "singular")
        elif key in _agreeing(plural, "has", "have") and self.key(start + 1) == "been":
            lasted = self._table(COMPLEMENTS, start + 2, "singular")
            yield from ((one, end) for one, end in lasted if leaves(one)[0].relation.endswith("_FOR"))
        elif key in _agreeing(plural, "does", "do") and self.key(start + 1) == "not":
            for series, end in self._series(self.actions, start + 2, "base"):
                yield from _denied(series, end)
        else:
            never = key == "never"
            contexts: tuple[VerbContext, ...] = _agreeing(plural, "singular", "plural")
            for context in (*contexts, "lasting"):
                for predicates, end in self.actions(start + never, context):
                    yield from _denied(predicates, end) if never else [(predicates, end)]

    def _modal_action(self, start: int, modal: str) -> _Found[Predications]:
        start = self.skip(_ADVERB, start)
        be = self.key(start) == "be"
        for predicates, end in self._table(COMPLEMENTS, start + 1, "modal") if be else self.actions(start, "modal"):
            yield each(predicates, partial(_with_modal, modal=modal, be=be)), end

    def _complement(self, start: int, plural: bool | None) -> _Found[Predications]:
        negated = self.keys[start] in ("not", "never")
        for context in _agreeing(plural, "singular", "plural"):
            for predicates, end in self._table(COMPLEMENTS, self.skip("also", start + negated), context):
                yield from _denied(predicates, end) if negated else [(predicates, end)]

    def _table(self, forms: Mapping[str, RelationForm], start: int, context: VerbContext) -> _Found[Predications]:
        def fill(kind: str, position: int) -> _Found[Any]:
            return self._remembered(self._slot, position, kind, context)

        for text, form in forms.items():
            for slots, end in matches(text, self.keys, start, fill):
                self._spend()
                predicates = _predications(form, slots)
                qualifiers, after = qualifiers_at(self.words, end)
                if qualifiers:
                    yield each(predicates, partial(replace, qualifiers=qualifiers)), after
                yield predicates, end

    def _slot(self, start: int, kind: str, context: VerbContext) -> _Found[object]:
        """What may stand in a slot: a word of the relation's name, or its object."""
        if piece := RELATION_WORDS.get(kind):
            if (found := piece(self.words[start], context)) and not qualifier_at(self.words, start):
                yield found, start + 1
        elif kind in ("role", "roles"):
            for noun, end in self.common_nouns(start):
                role = singular(noun) if kind == "roles" else noun
                if role not in _NOT_ROLES and (kind == "role" or (looks_plural(noun) and context != "singular")):
                    yield RelationWord(role), end
        elif kind in ("objects", "places", "compared"):
            if not qualifier_at(self.words, start - 1):
                yield from self._correlated(self._object, start, kind)
            if self.keys[start] == "neither":
                lists = self._series(self._object, start + 1, kind)
                yield from ((_Neither(one.parts), end) for one, end in lists if one.either)
        else:
            yield from self._term(start, kind, context)

    def _object(self, start: int, kind: str) -> _Found[Term]:
        for term, end in self.terms(start):
            if isinstance(term, Pronoun) and term.key in ("he", "she", "they"):
                continue
            if isinstance(term, Amount) and kind != "objects":
                continue
            if isinstance(term, Attribute) and kind == "compared" and term.name is None:
                continue
            if self._is_infinitive(start):
                continue
            bare = isinstance(term, Name) and not term.definite and not term.quoted and term.text.islower()
            if not (
                bare and (self.keys[start] in lexicon.NOT_NOUNS - {"home"} or is_past_or_participle(self.keys[start]))
            ):
                yield term, end
            if isinstance(term, Members) and self.key(end) in _RELATIVES:
                yield from ((replace(term, condition=one), stop) for one, stop in self.predicates(end + 1, term.plural))
        if kind == "objects":
            yield from self._bounds(start)

    def _is_infinitive(self, start: int) -> bool:
        """Neither "wants to leave" nor "starts to purr" has an object."""
        word = self.words[start]
        if self.keys[start - 1] != "to" or not word.text.islower() or not is_content(word) or looks_plural(word.key):
            return False
        governor = self.keys[start - 2]
        return word.key in lexicon.VERBS or not lexicon.BEFORE_INFINITIVES.isdisjoint((governor, singular(governor)))

    def _term(self, start: int, kind: str, context: VerbContext) -> _Found[Term]:
        word, terms = self.words[start], self.terms(start)
        match kind:
            case "kind" if not any(isinstance(one, Amount) for one, _ in terms):
                wanted = {"singular": ("a",), "plural": ("",)}.get(context, ("a", ""))
                yield from ((one, end) for one, end in terms if isinstance(one, Members) and one.quantifier in wanted)
            case "singular" | "plural":
                found = self.members(start, "a", plural=kind == "plural")
                yield from ((one, end) for one, end in found if one.plural or not looks_plural(self.keys[end - 1]))
            case "quality" if is_quality(word) and (word.key in lexicon.DISPLACED or not looks_plural(word.key)):
                yield Name(word.text), start + 1
            case "value":
                yield from (
                    (one, end) for one, end in terms if _is_value(one) and not (end == start + 1 and is_quality(word))
                )
            case "owner":
                yield from ((one, end) for one, end in terms if isinstance(one, Name | Variable | Members))
            case "measure":
                yield from ((one, end) for one, end in terms if isinstance(one, Amount | Variable))
                yield from self._bounds(start)
            case "bound":
                yield from self._bounds(start)
            case "intransitive":
                verb = as_verb(word, "base" if context == "modal" else context)
                if verb and context != "lasting" and (base := PRESENTS.get(verb.text)) and base != "have":
                    yield Name(base, cost=1), start + 1
                elif verb and context in ("modal", "base"):
                    yield Name(word.key, cost=UNKNOWN_VERB), start + 1

    def _bounds(self, start: int) -> _Found[Term]:
        for opening, (relation, negated) in BOUNDS.items():
            if (after := self.skip(opening, start)) > start:
                # "Above the door" is a place.
                spatial = after == start + 1
                for limit, end in self.terms(after):
                    if isinstance(limit, Amount) or (
                        _is_limit(limit) and (not spatial or head_noun(limit) in lexicon.THRESHOLDS)
                    ):
                        yield Bound(relation, limit, negated), end
        if self.keys[start] in COMPARATIVES and self.key(start + 1) == "than":
            measure, relation = COMPARATIVES[self.keys[start]]
            governed = self.keys[start - 1] in lexicon.PREPOSITIONS
            for limit, end in self.terms(start + 2):
                unnamed = isinstance(limit, Attribute) and limit.name is None
                if isinstance(limit, Amount) or unnamed or (governed and _is_limit(limit)):
                    yield Bound(relation, limit, measure=measure), end
        for limit, middle in self.terms(start):
            for closing, (relation, negated) in TRAILING_BOUNDS.items():
                if isinstance(limit, Amount) and (end := self.skip(closing, middle)) > middle:
                    yield Bound(relation, limit, negated), end


class _Neither(NamedTuple):
    parts: tuple[Term, ...]


def is_plural(subjects: Series[Term]) -> bool | None:
    """None where the words do not tell: "the sheep", "Ann or the cats"."""
    first = subjects.parts[0]
    if len(subjects.parts) > 1:
        return None if subjects.either else True
    if isinstance(first, Attribute):
        return looks_plural(first.noun.split()[-1])
    if isinstance(first, Name) and first.definite and not first.plural and looks_plural(first.text.split()[-1]):
        return None if " of " not in first.text else False
    if isinstance(first, Amount):
        return None
    if first == Pronoun("they"):
        return None  # They may be one: "they are a driver".
    return isinstance(first, Name | Members) and first.plural


def _agreeing(plural: bool | None, one: Any, several: Any) -> tuple[Any, ...]:
    return (one, several) if plural is None else (several,) if plural else (one,)


def _predications(form: RelationForm, slots: Mapping[str, Any]) -> Predications:
    pieces = {name: slot for name, slot in slots.items() if isinstance(slot, RelationWord)}
    (target,) = (slot for name, slot in slots.items() if name not in pieces)
    texts = {name: relation_name(piece.text) for name, piece in pieces.items()}
    relation = form.relation.format(**texts)
    cost = form.cost + sum(piece.cost for piece in pieces.values())
    said = partial(Predication, relation, inverted=form.inverted, role=form.role.format(**texts), cost=cost)
    if isinstance(target, _Neither):
        return Series(tuple(said(one, negated=True) for one in target.parts))
    if isinstance(target, Series):
        return Series(tuple(map(said, target.parts)), target.either) if target.parts[1:] else said(target.parts[0])
    return said(target)


def _denied(predicates: Predications, end: int) -> _Found[Predications]:
    """The denial, unless it would be double, or leave open which of several parts is denied."""
    if can_be_denied(predicates):
        yield Series(tuple(replace(leaf, negated=True) for leaf in leaves(predicates))), end


def _with_modal(predicate: Predication, modal: str, be: bool) -> Predication:
    relation = predicate.relation
    if be and not predicate.inverted:
        relation = (
            "BE" if relation == "HAS_VALUE" else f"BE{relation[2:]}" if relation.startswith("IS") else f"BE_{relation}"
        )
    return replace(predicate, relation=modal if relation == "DOES" else f"{modal}_{relation}", role="")


def _is_value(term: Term) -> bool:
    if isinstance(term, Name):
        return term.definite or term.quoted or not term.text.islower() or is_label(term.text.split()[-1])
    return isinstance(term, Amount | Variable)


def _is_limit(term: Term) -> bool:
    return isinstance(term, Name | Attribute | Variable)
