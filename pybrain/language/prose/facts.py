"""Looks for a proposed fact in one clause."""

from __future__ import annotations

from collections.abc import Iterator

from pybrain.errors import InputError
from pybrain.language.facts.amounts import amounts_at
from pybrain.language.facts.effects import is_world_state
from pybrain.language.facts.extractor import read_facts
from pybrain.language.inflection import PARTICIPLES, PASTS
from pybrain.language.lexicon import (
    ARTICLES,
    AUXILIARIES,
    COORDINATORS,
    POSSESSIVES,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
    word_set,
)
from pybrain.language.prose.names import Name, is_called, pieces
from pybrain.language.prose.outline import PAUSES, Clause, Finding, Outline
from pybrain.language.qualifiers import qualifiers_at
from pybrain.language.sentences import Sentence
from pybrain.records import Fact

_MAX_PREDICATE = 12
_FOLLOWERS = PAUSES | COORDINATORS | SUBORDINATORS | RELATIVES | PREPOSITIONS - {"of"}
_UNSAID = word_set("is are was were be has have does do value a an of")
_PLAIN = {"are": "is", "have": "has"}


def facts_like(proposal: Fact, clause: Clause, outline: Outline) -> Iterator[Finding]:
    """The grammar reads the clause, bare of all that is around it. If it cannot, the relation is taken as written."""
    if clause.subject.determiner in POSSESSIVES:
        return
    for end in reversed(range(clause.verb + 1, min(clause.verb + _MAX_PREDICATE, len(outline.keys)) + 1)):
        after = outline.past_adverbs(end)
        if after < len(outline.keys) and outline.keys[after] not in _FOLLOWERS:
            continue
        facts = _read(clause, end, outline) or _as_written(clause, end, outline)
        like = any(_is_like(proposal, fact) for fact in facts)
        if like and not any(is_world_state(fact, outline.grammar) for fact in facts):
            named = next((at for at in range(clause.verb + 1, end) if qualifiers_at(outline.words, at)[0]), end)
            verb = clause.verb + (outline.keys[clause.verb] in AUXILIARIES)
            yield Finding(tuple(facts), range(min(verb, named - 1), named), end)


def _read(clause: Clause, end: int, outline: Outline) -> list[Fact]:
    subject, keys = clause.subject, outline.keys[clause.verb : end]
    if not (PAUSES | COORDINATORS | RELATIVES).isdisjoint(keys):
        return []
    opening = qualifiers_at(outline.words, 0)[1]
    words = [outline.written(0, opening) + ","] if opening else []
    words += [subject.determiner, subject.text, "is" * clause.renamed, outline.written(clause.verb, end)]
    try:
        records = [said.record for said in read_facts(Sentence(" ".join(filter(None, words)), 1), outline.grammar)]
    except InputError:  # It has a `?variable`, and is no sound rule.
        return []
    return [record for record in records if isinstance(record, Fact) and record.relation != "DOES"]


def _as_written(clause: Clause, end: int, outline: Outline) -> list[Fact]:
    """A verb, with any participle and prepositions, and one name: "Ann was born in Leeds", "Bob married Eve"."""
    at, keys = clause.verb, outline.keys
    negated = outline.key(at + 1) == "not" and keys[at] in ("is", "was", "are", "were")
    relation = [_PLAIN.get(keys[at], keys[at])]
    generic = clause.subject.determiner in ("a", "an") or not (clause.subject.determiner or clause.subject.proper)
    if generic or clause.renamed or not _is_telling(outline, at):
        return []
    at = outline.past_adverbs(at + 1 + negated)
    if relation[0] in AUXILIARIES:
        if not outline.is_content(at) or not (outline.is_past(at) or keys[at] in (*PARTICIPLES, "born")):
            return []
        lasting = relation == ["is"] or keys[at] == "born"
        relation, at = [keys[at]] if lasting else [*relation, keys[at]], at + 1
    while outline.key(at) in PREPOSITIONS | {"up", "out"}:
        relation, at = [*relation, keys[at]], at + 1
    targets = [name.text for name in outline.names_at(at) if name.end == end and _is_whole(name, outline)]
    amounts = [amount.value for amount, stop in amounts_at(outline.words, at) if stop == end]
    return [
        Fact(clause.subject.text, "_".join(relation).upper(), target, negated=negated)
        for target in (amounts or targets)[:1]
    ]


def _is_telling(outline: Outline, at: int) -> bool:
    """Not a modal or "had", and not a verb of the events, whose state a fact would hold for ever."""
    key = outline.keys[at]
    if key in AUXILIARIES:
        return key in ("is", "are", "was", "were", "has", "have")
    return outline.is_verb(at) and key not in outline.grammar.forms


def _is_whole(name: Name, outline: Outline) -> bool:
    return name.determiner in ARTICLES | {""} and name == outline.names_at(name.start)[-1]


def _is_like(proposal: Fact, fact: Fact) -> bool:
    """The names must be in the same roles, unless the proposal has the passive of which the fact is the active."""
    given, own = _stems(proposal.relation), _stems(fact.relation)
    pairs = [(fact.subject, proposal.subject), (fact.object, proposal.object)]
    if given[-1:] == ["by"] and own[-1:] != ["by"]:
        given, pairs = given[:-1], [(fact.subject, proposal.object), (fact.object, proposal.subject)]
    same_names = all(is_called(str(written), proposed) for written, proposed in pairs)
    return same_names and given == own and proposal.negated == fact.negated


def _stems(relation: str) -> list[str]:
    """Whatever its tense: what is kept has the sentence's own."""
    words = relation.lower().replace("_", " ").split()
    if words in (["has"], ["have"]):
        return ["have"]
    bases = (PASTS.get(word) or PARTICIPLES.get(word, word) for word in words if word not in _UNSAID)
    return [piece.removesuffix("ed").removesuffix("e") for base in bases for piece in pieces(base)]
