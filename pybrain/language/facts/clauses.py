"""Finds every way to parse some words as predicates and clauses. What they mean is decided elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from msgspec.structs import replace

from pybrain.language.facts import vocabulary
from pybrain.language.facts.inflection import looks_plural, singular
from pybrain.language.facts.nouns import Nouns, is_adjective, is_content, is_past
from pybrain.language.facts.predicates import (
    ACTIONS,
    BOUNDS,
    COMPLEMENTS,
    LASTING_COMPLEMENTS,
    MODALS,
    TRAILING_BOUNDS,
    Form,
)
from pybrain.language.facts.syntax import (
    Amount,
    Attribute,
    Bound,
    Clause,
    Members,
    Name,
    NotUnderstoodError,
    Predicate,
    Predicates,
    Pronoun,
    Series,
    Term,
    Variable,
    leaves,
)
from pybrain.language.grammar import Grammar
from pybrain.language.lexicon import NOT_NOUNS
from pybrain.language.patterns import compile_pattern, could_match, length_at, match
from pybrain.language.qualifiers import qualifier_at, qualifiers_at
from pybrain.language.relations import relation_name
from pybrain.language.words import Word, is_label

_Node = TypeVar("_Node")
_Found: TypeAlias = Iterator[tuple[_Node, int]]
_Tense: TypeAlias = Literal["singular", "plural", "base", "lasting", "modal"]

_BUDGET = 20_000
"""How many parts may be tried. Lists within lists have exponentially many parses."""
_ADVERBS = "(also|always|all|both|each|automatically)"
_JOINTS = "(, and|, or|, but|, nor|and|or|but|nor|,|;)"
_KINDS_OF = ("kind", "type", "sort", "species", "instance", "part", *vocabulary.SIDES)
_UNKNOWN_VERB = 3


class _Piece(NamedTuple):
    """A word that goes into a relation's name."""

    text: str
    doubt: int = 0


class Parser:
    def __init__(self, words: Sequence[Word], grammar: Grammar, *, letters: bool = False) -> None:
        self.words = words
        self.keys = tuple(word.key for word in words)
        self.nouns = Nouns(words, grammar, letters=letters)
        self.grammar = grammar
        self._known: dict[tuple[object, ...], list[tuple[Any, int]]] = {}
        self._budget = _BUDGET

    def key(self, position: int) -> str | None:
        return self.keys[position] if position < len(self.keys) else None

    def skip(self, pattern: str, start: int) -> int:
        return start + length_at(pattern, self.keys, start)

    def clauses(self, start: int) -> list[tuple[Series[Clause], int]]:
        return self._series(self._clause, start)

    def subjects(self, start: int) -> list[tuple[Series[Term], int]]:
        return self._series(self._subject, self.skip("both|either", start))

    def predicates(self, start: int, plural: bool | None) -> list[tuple[Series[Predicates], int]]:
        """`plural` is the number of the subject, or None if either will do."""
        return self._series(self._verb_group, start, plural)

    def complements(self, start: int, plural: bool | None) -> _Found[Predicates]:
        """What follows "is": "red and not big"."""
        start = self.skip(_ADVERBS, start)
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
                yield from ((Series((series.parts[0], *others.parts)), end) for others, _ in _denied_rest(series, end))

    def actions(self, start: int, tense: _Tense) -> _Found[Predicates]:
        yield from self._table(ACTIONS, self.skip(_ADVERBS, start), tense)

    def after_modal(self, start: int, modal: str, negated: bool) -> _Found[Predicates]:
        for series, end in self._series(self._modal_action, start, modal):
            if negated:
                yield from _denied(series, end)
            elif not series.either:
                yield series, end

    def lasting(self, start: int) -> _Found[Predicates]:
        yield from self._table(LASTING_COMPLEMENTS, start, "singular")

    def _series(self, part: Callable[..., Iterable[tuple[_Node, int]]], start: int, *details: object) -> Any:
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

    def _remembered(
        self, find: Callable[..., Iterable[tuple[_Node, int]]], start: int, *details: object
    ) -> list[tuple[_Node, int]]:
        key = (find.__name__, start, *details)
        if key not in self._known:
            self._known[key] = list(find(start, *details)) if start < len(self.keys) else []
        return self._known[key]

    def _spend(self) -> None:
        self._budget -= 1
        if self._budget < 0:
            raise NotUnderstoodError

    def _clause(self, start: int) -> _Found[Clause]:
        for subjects, middle in self.subjects(start):
            for predicates, end in self.predicates(middle, is_plural(subjects)):
                if not self._is_order(start, subjects, middle):
                    yield Clause(subjects, predicates, start, end), end

    def _is_order(self, start: int, subjects: Series[Term], middle: int) -> bool:
        """ "Check logs" tells somebody what to do, but "Access is restricted" does not."""
        first, key = subjects.parts[0], self.keys[start]
        verb = key in vocabulary.VERBS or key in vocabulary.REPORTING_VERBS
        return verb and isinstance(first, Name) and key not in self.grammar.names and is_content(self.words[middle])

    def _subject(self, start: int) -> _Found[Term]:
        if self.keys[start] in ("whoever", "whatever"):
            anybody = Members("every", "person" if self.keys[start] == "whoever" else "thing")
            yield from ((replace(anybody, condition=one), end) for one, end in self.predicates(start + 1, False))
        for term, end in self.nouns.at(start):
            if not (isinstance(term, Pronoun) and term.key in ("him", "her", "them")):
                yield term, end
            if isinstance(term, Members) and term.quantifier != "that":
                yield from ((replace(term, condition=one), stop) for one, stop in self._condition(end, term.plural))

    def _condition(self, start: int, plural: bool) -> _Found[Predicates]:
        """What narrows a noun down: "who holds the key", "with a badge", "older than 30 days"."""
        key = self.key(start)
        if key in ("who", "that", "which"):
            yield from self.predicates(start + 1, plural)
        elif key in ("with", "without"):
            for predicates, end in self._remembered(self._having, start):
                yield from _denied(predicates, end) if key == "without" else [(predicates, end)]
        elif key == "whose":
            for noun, middle in self.nouns.common(start + 1):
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
                    yield replace(one, doubt=one.doubt + 1) if one is predicates else predicates, end

    def _having(self, start: int) -> _Found[Predicates]:
        yield from self._table({"{have} {objects}": Form("HAS"), **_WITH_MEASURE}, start, "singular")

    def _verb_group(self, start: int, plural: bool | None) -> _Found[Predicates]:
        start = self.skip(_ADVERBS, start)
        for opening, (modal, negated) in MODALS.items():
            if (after := self.skip(opening, start)) > start:
                yield from self.after_modal(after, modal, negated)
        key = self.key(start)
        if key in _agreeing(plural, "is", "are"):
            yield from self.complements(start + 1, plural)
        elif key in _agreeing(plural, "was", "were"):
            yield from self.lasting(start + 1)
        elif key in _agreeing(plural, "has", "have") and self.key(start + 1) == "been":
            lasted = self._table(COMPLEMENTS, start + 2, "singular")
            yield from ((one, end) for one, end in lasted if leaves(one)[0].relation.endswith("_FOR"))
        elif key in _agreeing(plural, "does", "do") and self.key(start + 1) == "not":
            for series, end in self._series(self.actions, start + 2, "base"):
                yield from _denied(series, end)
        else:
            never = key == "never"
            tenses: tuple[_Tense, ...] = _agreeing(plural, "singular", "plural")
            for tense in (*tenses, "lasting"):
                for predicates, end in self.actions(start + never, tense):
                    yield from _denied(predicates, end) if never else [(predicates, end)]

    def _modal_action(self, start: int, modal: str) -> _Found[Predicates]:
        start = self.skip(_ADVERBS, start)
        be = self.key(start) == "be"
        for predicates, end in self._table(COMPLEMENTS, start + 1, "modal") if be else self.actions(start, "modal"):
            yield _each(predicates, partial(_with_modal, modal=modal, be=be)), end

    def _complement(self, start: int, plural: bool | None) -> _Found[Predicates]:
        negated = self.keys[start] in ("not", "never")
        for tense in _agreeing(plural, "singular", "plural"):
            for predicates, end in self._table(COMPLEMENTS, self.skip("also", start + negated), tense):
                yield from _denied(predicates, end) if negated else [(predicates, end)]

    def _table(self, forms: Mapping[str, Form], start: int, tense: _Tense) -> _Found[Predicates]:
        def fill(kind: str, position: int) -> list[tuple[Any, int]]:
            return self._remembered(self._fill, position, kind, tense)

        for text, form in forms.items():
            pattern = compile_pattern(text)
            for slots, end in match(pattern, self.keys, start, fill) if could_match(pattern, self.keys) else ():
                self._spend()
                predicates = _build(form, slots)
                qualifiers, after = qualifiers_at(self.words, end)
                if qualifiers:
                    yield _each(predicates, partial(replace, qualifiers=qualifiers)), after
                yield predicates, end

    def _fill(self, start: int, kind: str, tense: _Tense) -> _Found[object]:
        """What may stand in a slot: a piece of the relation's name, or its object."""
        if piece := _PIECES.get(kind):
            if (found := piece(self.words[start], tense)) and not qualifier_at(self.words, start):
                yield found, start + 1
        elif kind in ("role", "roles"):
            for noun, end in self.nouns.common(start):
                role = singular(noun) if kind == "roles" else noun
                if role not in _KINDS_OF and (kind == "role" or (looks_plural(noun) and tense != "singular")):
                    yield _Piece(role), end
        elif kind in ("objects", "places", "compared"):
            if not qualifier_at(self.words, start - 1):
                yield from self._series(self._object, self.skip("both|either", start), kind)
            if self.keys[start] == "neither":
                lists = self._series(self._object, start + 1, kind)
                yield from ((_Neither(one.parts), end) for one, end in lists if one.either)
        else:
            yield from self._term(start, kind, tense)

    def _object(self, start: int, kind: str) -> _Found[Term]:
        for term, end in self.nouns.at(start):
            if isinstance(term, Pronoun) and term.key in ("he", "she", "they"):
                continue
            if isinstance(term, Amount) and kind != "objects":
                continue
            if isinstance(term, Attribute) and kind == "compared" and term.name is None:
                continue
            if (
                self.keys[start - 1] == "to"
                and self.keys[start] in vocabulary.VERBS
                and self.words[start].text.islower()
            ):
                continue  # "Wants to leave" has no object.
            bare = isinstance(term, Name) and not term.definite and not term.quoted and term.text.islower()
            if not (bare and (self.keys[start] in NOT_NOUNS - {"home"} or _is_done(self.keys[start]))):
                yield term, end
            if isinstance(term, Members) and self.key(end) in ("who", "that", "which"):
                yield from ((replace(term, condition=one), stop) for one, stop in self.predicates(end + 1, term.plural))
        if kind == "objects":
            yield from self._bounds(start)

    def _term(self, start: int, kind: str, tense: _Tense) -> _Found[Term]:
        word, terms = self.words[start], self.nouns.at(start)
        match kind:
            case "kind":
                wanted = {"singular": ("a",), "plural": ("",)}.get(tense, ("a", ""))
                yield from ((one, end) for one, end in terms if isinstance(one, Members) and one.quantifier in wanted)
            case "singular" | "plural":
                found = self.nouns.members(start, "a", plural=kind == "plural")
                yield from ((one, end) for one, end in found if one.plural or not looks_plural(self.keys[end - 1]))
            case "quality" if _is_quality(word) and (word.key in vocabulary.DISPLACED or not looks_plural(word.key)):
                yield Name(word.text), start + 1
            case "value":
                yield from (
                    (one, end) for one, end in terms if _is_value(one) and not (end == start + 1 and _is_quality(word))
                )
            case "owner":
                yield from ((one, end) for one, end in terms if isinstance(one, Name | Variable | Members))
            case "measure":
                yield from ((one, end) for one, end in terms if isinstance(one, Amount | Variable))
                yield from self._bounds(start)
            case "bound":
                yield from self._bounds(start)
            case "intransitive":
                verb = _verb(word, "base" if tense == "modal" else tense)
                if verb and tense != "lasting" and (base := vocabulary.PRESENTS.get(verb.text)) not in (None, "have"):
                    yield Name(base or "", doubt=1), start + 1
                elif verb and tense in ("modal", "base"):
                    yield Name(word.key, doubt=_UNKNOWN_VERB), start + 1

    def _bounds(self, start: int) -> _Found[Term]:
        for opening, (relation, negated) in BOUNDS.items():
            if (after := self.skip(opening, start)) > start:
                # "Above the door" is a place.
                spatial = after == start + 1
                for limit, end in self.nouns.at(after):
                    if isinstance(limit, Amount) or (_is_limit(limit) and (not spatial or _is_threshold(limit))):
                        yield Bound(relation, limit, negated), end
        if self.keys[start] in vocabulary.COMPARATIVES and self.key(start + 1) == "than":
            measure, relation = vocabulary.COMPARATIVES[self.keys[start]]
            governed = self.keys[start - 1] in vocabulary.PREPOSITIONS
            for limit, end in self.nouns.at(start + 2):
                unnamed = isinstance(limit, Attribute) and limit.name is None
                if isinstance(limit, Amount) or unnamed or (governed and _is_limit(limit)):
                    yield Bound(relation, limit, measure=measure), end
        for limit, middle in self.nouns.at(start):
            for closing, (relation, negated) in TRAILING_BOUNDS.items():
                if isinstance(limit, Amount) and (end := self.skip(closing, middle)) > middle:
                    yield Bound(relation, limit, negated), end


class _Neither(NamedTuple):
    parts: tuple[Term, ...]


_WITH_MEASURE = {text: form for text, form in ACTIONS.items() if text.startswith("{have}")}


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


def _build(form: Form, slots: Mapping[str, Any]) -> Predicates:
    pieces = {name: slot for name, slot in slots.items() if isinstance(slot, _Piece)}
    (target,) = (slot for name, slot in slots.items() if name not in pieces)
    texts = {name: relation_name(piece.text) for name, piece in pieces.items()}
    relation = form.relation.format(**texts)
    doubt = form.doubt + sum(piece.doubt for piece in pieces.values())
    said = partial(Predicate, relation, inverted=form.inverted, role=form.role.format(**texts), doubt=doubt)
    if isinstance(target, _Neither):
        return Series(tuple(said(one, negated=True) for one in target.parts))
    if isinstance(target, Series):
        return Series(tuple(map(said, target.parts)), target.either) if target.parts[1:] else said(target.parts[0])
    return said(target)


def _each(predicates: Predicates, change: Callable[[Predicate], Predicate]) -> Predicates:
    if isinstance(predicates, Predicate):
        return change(predicates)
    return Series(tuple(_each(part, change) for part in predicates.parts), predicates.either)


def _denied(predicates: Predicates, end: int) -> _Found[Predicates]:
    """The denial, unless it would be double, or leave open which of several parts is denied."""
    if _can_be_denied(predicates):
        yield Series(tuple(replace(leaf, negated=True) for leaf in leaves(predicates))), end


def _denied_rest(series: Series[Predicates], end: int) -> _Found[Series[Predicates]]:
    for rest, _ in _denied(Series(series.parts[1:], either=True), end):
        yield Series((rest,)), end


def _can_be_denied(predicates: Predicates) -> bool:
    if isinstance(predicates, Predicate):
        return not predicates.negated
    return (predicates.either or len(predicates.parts) == 1) and all(map(_can_be_denied, predicates.parts))


def _with_modal(predicate: Predicate, modal: str, be: bool) -> Predicate:
    relation = predicate.relation
    if be and not predicate.inverted:
        relation = (
            "BE" if relation == "HAS_VALUE" else f"BE{relation[2:]}" if relation.startswith("IS") else f"BE_{relation}"
        )
    return replace(predicate, relation=modal if relation == "DOES" else f"{modal}_{relation}", role="")


def _is_quality(word: Word) -> bool:
    if word.text.islower():
        return word.key in vocabulary.STATE_WORDS or (is_content(word) and not is_label(word.text))
    return word.key in vocabulary.NATIONALITIES or (
        len(word.key) > 5 and word.key.endswith(vocabulary.NATIONALITY_ENDINGS)
    )


def _is_done(key: str) -> bool:
    return is_past(key) or (key in vocabulary.PARTICIPLES and key not in vocabulary.VERBS) or key == "been"


def _is_value(term: Term) -> bool:
    if isinstance(term, Name):
        return term.definite or term.quoted or not term.text.islower() or is_label(term.text.split()[-1])
    return isinstance(term, Amount | Variable)


def _is_limit(term: Term) -> bool:
    return isinstance(term, Name | Attribute | Variable)


def _is_threshold(term: Term) -> bool:
    noun = term.noun if isinstance(term, Attribute) else term.text if isinstance(term, Name) else ""
    return noun.rpartition(" ")[2] in vocabulary.THRESHOLDS


def _verb(word: Word, tense: _Tense) -> _Piece | None:
    """A verb in the form that names its relation: the third person, or after a modal the base."""
    key = word.key
    if tense == "lasting":
        base = vocabulary.PASTS.get(key)
        return _Piece(vocabulary.present(base)) if base in vocabulary.LASTING_VERBS and base else None
    base = vocabulary.PRESENTS.get(key) if tense == "singular" else key
    if not word.text.islower() or base in vocabulary.REPORTING_VERBS:
        return None
    if base in vocabulary.VERBS and base and (key != "found" or tense != "plural"):
        return _Piece(base if tense == "modal" else vocabulary.present(base))
    if not is_content(word) or not key.replace("-", "").isalpha() or key in vocabulary.PASTS or key in NOT_NOUNS:
        return None
    if tense == "singular":
        regular = key.endswith("s") and looks_plural(key) and not singular(key).endswith(vocabulary.NOUN_ENDINGS)
        return _Piece(key, _UNKNOWN_VERB) if regular else None
    if is_adjective(key) or key.endswith(vocabulary.NOUN_ENDINGS) or looks_plural(key):
        return None
    return _Piece(key if tense == "modal" else vocabulary.present(key), _UNKNOWN_VERB)


def _adjective(word: Word, tense: _Tense) -> _Piece | None:
    """ "Going to" and the like tell of what is under way, and "said to" of hearsay."""
    if not is_content(word) or not word.text.islower() or word.key.endswith("ing") or looks_plural(word.key):
        return None
    if word.key in vocabulary.SIDES or word.key == "part":
        return None
    return _Piece(word.key, 0 if is_adjective(word.key) else 1)


def _participle(word: Word, tense: _Tense, verbs: frozenset[str] = vocabulary.VERBS) -> _Piece | None:
    base = vocabulary.PARTICIPLES.get(word.key)
    return _Piece(base if tense == "modal" else vocabulary.present(base)) if base and base in verbs else None


def _noun(word: Word, tense: _Tense) -> _Piece | None:
    """As in "has access to", and not in "has gone to"."""
    verbal = is_past(word.key) or word.key in vocabulary.PARTICIPLES or word.key.endswith("ing")
    return _Piece(word.key) if is_content(word) and word.text.islower() and not verbal else None


def _comparative(word: Word, tense: _Tense) -> _Piece | None:
    formed = word.key.endswith("er") or word.key == "worse"
    return _Piece(word.key) if formed and is_content(word) and word.key != "greater" else None


def _one_of(table: Iterable[str]) -> Callable[[Word, _Tense], _Piece | None]:
    return lambda word, tense: _Piece(word.key.replace("-", "")) if word.key in table else None


_PIECES: dict[str, Callable[[Word, _Tense], _Piece | None]] = {
    "verb": _verb,
    "adjective": _adjective,
    "participle": _participle,
    "comparative": _comparative,
    "lasting": partial(_participle, verbs=vocabulary.LASTING_VERBS),
    "made": lambda word, tense: _participle(word, tense, vocabulary.LASTING_VERBS) and _Piece(word.key),
    "noun": _noun,
    "dimension": lambda word, tense: (
        _Piece(vocabulary.DIMENSIONS[word.key]) if word.key in vocabulary.DIMENSIONS else None
    ),
    "have": _one_of(("has", "have", "with", "without")),
    "preposition": _one_of(vocabulary.PREPOSITIONS),
    "link": _one_of(vocabulary.PREPOSITIONS - {"of"}),
    "side": _one_of(vocabulary.SIDES),
}
