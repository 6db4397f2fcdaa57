"""Judges from their English whether a later statement may supersede an earlier one.

Facts from one write all hold, unless these tables say that they exclude each other. Of facts that were told `apart`,
in separate writes, the later may supersede the earlier, unless these tables say that both can hold.
"""

from __future__ import annotations

import re

from msgspec.structs import replace

from pybrain.language import lexicon
from pybrain.language.grammar import ENGLISH
from pybrain.language.inflection import PRESENTS, ends_like_past
from pybrain.language.words import first_word
from pybrain.model.nouns import noun_forms, occurs_after
from pybrain.model.validation import is_variable
from pybrain.model.word_lists import word_set
from pybrain.records import Event, Fact, Rule


def _group_of_each(text: str) -> dict[str, list[str]]:
    return {word: group for group in map(str.split, text.split(",")) for word in group}


_STATES = _group_of_each("""
    open closed shut, on off, up down, online offline, married single divorced widowed, awake asleep, full empty,
    broken fixed repaired working, busy free idle, sick well healthy, present absent, running stopped, wet dry,
    clean dirty, pending approved rejected cancelled, public private, enabled disabled, passing failing, pass fail
""")
_SCALES = _group_of_each("""
    black blue brown golden gray green grey orange pink purple red silver white yellow, big huge large little small
    tiny, fat thick thin, heavy light, high low, long short tall, narrow wide, cold cool hot warm, hard rough smooth
    soft, bright dark dull, angry bored calm excited happy sad scared worried, friendly kind mean nice polite rude,
    loud quiet, strong weak, fast quick slow, fresh new old stale young, poor rich, bad good, cheap costly, mandatory
    optional, external internal, female male, common rare, critical urgent, tame wild
""")
_NEGATING_PREFIXES = ("un", "in", "dis", "de", "non")
_FOR, _AGAINST = word_set("likes loves enjoys trusts"), word_set("hates dislikes detests distrusts avoids")

_ONE_OBJECT = word_set("lives_in lives_at works_at works_for studies_at married_to engaged_to assigned_to")
_ONE_SUBJECT = word_set("owns leads heads chairs manages maintains responsible_for married_to engaged_to")
_MANY_OBJECTS = (_FOR | _AGAINST).union(
    (verb + "s" for verb in lexicon.LASTING_VERBS),
    word_set("""
        has owns knows speaks understands admires respects fears resembles contains includes supports borders depends
        imports calls fits allergic afraid fond interested familiar compatible similar disjoint can allowed above
        manages maintains
    """),
)
"""The first words of the relations in which a subject may have many objects."""
_MANY_SUBJECTS = (_MANY_OBJECTS - {"has", "owns"}) | word_set("is must uses needs requires prefers eats drinks plays")

_ROLES = {"OWNER": "OWNS", "MANAGER": "MANAGES", "LEAD": "LEADS", "MAINTAINER": "MAINTAINS"}
INVERTED_WORDINGS = {**_ROLES, "REPORTS_TO": "MANAGES"}
_WORDINGS = {
    **INVERTED_WORDINGS,
    **{f"{role}_OF": verb for role, verb in _ROLES.items()},
    "HAS_VALUE": "IS",
    "DOES": "IS",
}
_PLACING = word_set("on below behind near next_to in_front_of located_in")
MUTUAL = ("MARRIED_TO", "ENGAGED_TO")
_NAMING = word_set("name nickname alias handle username login called named known")
_FINAL_STATES = word_set("gone obsolete retired dead single down off away")

_ANYONE = r"(?i)^(?:(?:any|every)(?:one|body)|whoever|those) "
_ADDITIVE = r"(?i)\b(?:also|too|as well|in addition|additionally|furthermore|moreover)\b"
_MOVES_FOR_GOOD = r"(?i)\b(?:move|relocate|migrate|transferre)[sd]\b"


def canonical(fact: Fact) -> Fact:
    """One form for all its wordings: "The owner of billing is Ann" is "Ann owns billing"."""
    if fact.relation in INVERTED_WORDINGS:
        fact = inverted(fact)
    return replace(fact, relation=_WORDINGS.get(fact.relation, fact.relation))


def inverted(fact: Fact) -> Fact:
    return replace(fact, subject=str(fact.object), object=fact.subject)


def verb_of(relation: str) -> str:
    """Equal for relations that may replace one another, as "works at" and "works for" may."""
    relation = _WORDINGS.get(relation, relation)
    first = first_word(relation)
    if first in _FOR | _AGAINST:
        return "likes"
    if relation.lower() in _PLACING:
        return "on"
    return first if first in ("lives", "works") else relation.lower()


def supersedes(later: Fact, earlier: Fact, sentences: tuple[str, str], *, apart: bool) -> bool:
    """The facts share a verb, and a subject or an object. `sentences` are those of the later and the earlier."""
    if later.negated or (later.qualifiers and later.qualifiers != earlier.qualifiers):
        return False
    new, old = str(later.object), str(earlier.object)
    first, other = (first_word(one.relation) for one in (later, earlier))
    is_same = new == old or new in noun_forms(old)
    if (first in _FOR) != (other in _FOR):
        return is_same and later.subject == earlier.subject
    if re.search(_ADDITIVE, sentences[0]) or is_same == (later.subject == earlier.subject):
        return False
    relation = earlier.relation.lower()
    if is_same:  # "Ann has a car" leaves Bob his, and "Ann is an aunt of Cy" leaves Cy others.
        role = relation.removesuffix("_of").replace("_", " ")
        is_one_of = any(occurs_after("an?", name, text) for name in (old, role) for text in sentences)
        return not is_one_of and may_change_hands(earlier, apart=apart)
    if relation == "is":
        denies = any(prefix + new == old or prefix + old == new for prefix in _NEGATING_PREFIXES)
        are_traits = {new, old} <= lexicon.ADJECTIVES | lexicon.NATIONALITIES and new not in _SCALES.get(old, ())
        return denies or new in _STATES.get(old, ()) or (apart and not are_traits)
    if relation == "is_a":  # A kind has many above it, but a student may have become a nurse.
        return apart and (not earlier.subject.islower() or occurs_after("the", earlier.subject, sentences[1]))
    if " below " in sentences[1]:  # "Below" describes a fixed layout; "under" says where a thing was put.
        return False
    return relation in _ONE_OBJECT or (apart and not is_many_valued(earlier))


def supersedes_in_other_words(later: Fact, earlier: Fact) -> bool:
    """The facts share a subject but no verb: "has a bike" may end "wants a bike", and "married to" ends "single"."""
    if (earlier.relation, later.relation) == ("HAS", "IS") and later.object in _STATES:
        return True  # "Has a cold", and then "is well".
    if later.negated or verb_of(later.relation) == verb_of(earlier.relation) or is_permanent(later):
        return False
    state = first_word(later.relation)
    is_other_state = (
        earlier.relation == "IS" and state != earlier.object and state in _STATES.get(str(earlier.object), ())
    )
    return is_other_state or (later.object == earlier.object and not is_permanent(earlier))


def gives_a_name(fact: Fact) -> bool:
    return not _NAMING.isdisjoint(fact.relation.lower().split("_")) or fact.relation == "GOES_BY"


def is_many_valued(fact: Fact) -> bool:
    if (relation := fact.relation.lower()) in ("member_of", "part_of", "in_front_of"):
        return False
    return relation.partition("_")[0] in _MANY_OBJECTS or relation.endswith(("_than", "_of")) or "_not_" in relation


def may_change_hands(fact: Fact, *, apart: bool) -> bool:
    """Whether another subject with the same object may have taken over. Many can live in one town."""
    relation = fact.relation.lower()
    is_role = relation.endswith("_of") and relation[:-3] not in (*lexicon.SIDES, "part", "in_front", "consists")
    is_shared = relation.partition("_")[0] in _MANY_SUBJECTS or ("_" in relation and not is_role)
    is_a_turn = relation == "on" and fact.object in ("call", "duty")
    return relation in _ONE_SUBJECT or is_a_turn or (apart and not is_shared and relation.endswith(("s", "_of")))


def is_permanent(fact: Fact) -> bool:
    """Whether it outlasts its subject, as "wrote" and "is the aunt of" do. Only another "is" supersedes an "is"."""
    if fact.relation in ("IS", "IS_A"):
        return True
    first = first_word(fact.relation)
    return PRESENTS.get(first) in lexicon.LASTING_VERBS or first == "born" or fact.relation.endswith(("_OF", "_THAN"))


def is_an_ending(fact: Fact) -> bool:
    """Whether it may put an end to whatever else was so of its subject: "is retired", "is deprecated"."""
    word = str(fact.object)
    return not fact.negated and (word in _FINAL_STATES or (ends_like_past(word) and word not in lexicon.ADJECTIVES))


def is_ended_by_move(event: Event, sentence: str, fact: Fact) -> bool:
    """Whether a move of the fact's subject may have ended it: "left Acme", "left the team", "moved to Rome"."""
    if fact.relation in ("IS", "IS_A") or (is_many_valued(fact) and not may_change_hands(fact, apart=False)):
        return False
    if fact.relation.lower() in _PLACING:
        return True
    if event.action in ("exits", "leaves"):
        return event.object == fact.object or ENGLISH.kind(event.object or "") not in lexicon.PLACES
    is_a_walk = ENGLISH.kind(event.object or "") in lexicon.PLACES and not fact.relation.startswith("LIVES")
    return event.object != fact.object and not is_a_walk and bool(re.search(_MOVES_FOR_GOOD, sentence))


def is_ended_by_handover(event: Event, fact: Fact) -> bool:
    """The event says who now has the fact's object: either somebody else, or the subject who needed it."""
    if (event.value or event.recipient or event.actor) == fact.subject:
        return fact.relation in ("NEEDS", "WANTS", "LACKS")
    return may_change_hands(fact, apart=True)


def may_not_be_a_person(rule: Rule, sentence: str, subject: str) -> bool:
    """Whether a rule about "anyone" was applied to a subject that may be a thing, such as a box."""
    is_general = is_variable(rule.conclusion.subject) and re.search(_ANYONE, sentence) is not None
    return is_general and subject.islower() and ENGLISH.kind(subject) not in lexicon.PEOPLE


def change_phrases(fact: Fact) -> list[str]:
    """Phrases such as "we switched", by which a team may report a change to this fact without naming itself."""
    verb = PRESENTS.get(first_word(fact.relation))
    if verb is None or is_many_valued(fact) or ENGLISH.kind(fact.subject) in lexicon.PEOPLE:
        return []
    return [f"we {word}" for word in (verb, "now", "switched", "moved", "migrated", "replaced")]
