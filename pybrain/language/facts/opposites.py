"""Which later statement, as English has it, suggests that an earlier one holds no more."""

from __future__ import annotations

import re

from pybrain.records import Event, Fact

_STATES = """
    open closed shut, on off, up down, online offline, married single divorced widowed, awake asleep, full empty,
    broken fixed repaired working, busy free idle, sick well healthy, present absent, running stopped, wet dry,
    clean dirty, pending approved rejected cancelled, public private
"""
_EXCLUSIVE = {word: group for group in map(str.split, _STATES.split(",")) for word in group}
_DENYING = ("un", "in", "dis", "de", "non")
_FOR, _AGAINST = ("LIKES", "LOVES", "ENJOYS", "TRUSTS"), ("HATES", "DISLIKES", "DETESTS", "DISTRUSTS")
_ONE_AT_A_TIME = ("LIVES_IN", "LIVES_AT", "WORKS_AT", "WORKS_FOR", "STUDIES_AT", "MARRIED_TO", "REPORTS_TO")
_MOVING_HOUSE = r"(?i)\b(?:move[sd]|relocate[sd])\b"


def rival_relations(relation: str) -> tuple[str, ...]:
    """Those in which a fact could outdate one of this relation."""
    if relation == "IS" or relation in _ONE_AT_A_TIME:
        return (relation,)
    return _AGAINST if relation in _FOR else _FOR if relation in _AGAINST else ()


def outdates(later: Fact, earlier: Fact) -> bool:
    """For two facts about one subject, of which the later has the earlier's relation or one of its rivals."""
    one, other = str(later.object), str(earlier.object)
    if earlier.relation == "IS":
        denies = any(prefix + one == other or prefix + other == one for prefix in _DENYING)
        return denies or (one != other and one in _EXCLUSIVE.get(other, ()))
    if earlier.relation in _ONE_AT_A_TIME:
        return one != other
    return one == other and later.relation != earlier.relation


def may_end_by_moving(fact: Fact) -> bool:
    return fact.relation in _ONE_AT_A_TIME


def ends(event: Event, sentence: str, fact: Fact) -> bool:
    """Whether a move of the fact's subject may have ended it: "left Acme", "moved to Rome"."""
    if event.action in ("exits", "leaves"):
        return event.object == fact.object
    return (
        fact.relation.startswith("LIVES") and event.object != fact.object and bool(re.search(_MOVING_HOUSE, sentence))
    )
