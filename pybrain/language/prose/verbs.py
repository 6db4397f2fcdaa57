"""Verb phrases that have another sense too often for the grammar, and count only where a model vouches for them."""

from __future__ import annotations

from functools import lru_cache

from msgspec.structs import replace

from pybrain.language.grammar import Grammar
from pybrain.language.verbs import Meaning
from pybrain.records import Event

_GO = (
    "barge|bolt|bound|burst|bustle|charge|clamber|dart|drift|duck|edge|gallop|glide|hobble|hop|jump|leap|lumber|lurch|"
    "pad|pedal|plod|pop|retire|row|scamper|scramble|scuttle|shuffle|skip|slink|speed|stagger|stalk|steal|stomp|storm|"
    "strut|sweep|swing|tramp|trot|vanish|disappear|wade|cross|continue"
)
_WAY = "[back|over|up|down|out|off|on|across|away|upstairs|downstairs|straight]"
_MOVES = Event("{subject}", "moves_to", "{place}")

_PHRASES: dict[str, Meaning] = {
    f"{_GO} {_WAY} to|onto {{place}}": "moves_to",
    f"{_GO} {_WAY} into|inside {{place}}": "enters",
    f"{_GO} {_WAY} (out of) {{place}}": "exits",
    f"{_GO}|go|walk|run|hurry|climb|ride|drive|creep across|along|down|up|through {{object}} to|into {{place}}": (
        _MOVES,
    ),
    "turn|show|end|wind up at|in {place}": "moves_to",
    "land|dock in|at {place}": "moves_to",
    "let himself|herself into {place}": "enters",
    "break into {place}": "enters",
    "find|push|force his|her way [back] to|into {place}": "moves_to",
    "pluck|swipe|pinch|nab|grasp|clutch|purchase|borrow|hoist|shoulder|unhook|salvage|reclaim {item}": "picks_up",
    "pluck|pull|draw|fish|swipe|remove|extract|unhook {item} (from|off|out of) {object}": (
        Event("{subject}", "picks_up", "{item}"),
    ),
    "help himself|herself to {item}": "picks_up",
    "slip|tuck|stuff|slide|thrust|put {item} in|into his|her pocket|pockets|coat|sleeve|belt|bag": "picks_up",
    "carry|clutch|grip {belonging}": "holds",
    "fling|hurl|cast|chuck aside|away|down {item}": "drops",
    "fling|hurl|cast|chuck {item} aside|away|down": "drops",
    "fling|hurl|throw|toss|chuck {item} on|onto|into {fixture}": (Event("{subject}", "drops", "{item}"),),
    "slip|slide|entrust|surrender|present|donate|award|issue {item} [over|across] to {person}": "gives",
    "slip|toss|throw|bring|award|issue {person} {item}": "gives",
    "present|entrust {person} with {item}": "gives",
    "breathe his|her last": "dies",
    "lose his|her life": "dies",
}


@lru_cache(maxsize=8)
def with_prose_verbs(grammar: Grammar) -> Grammar:
    """The grammar's own entries come first, and win."""
    return replace(grammar, verbs={**grammar.verbs, **_PHRASES, **grammar.verbs})
