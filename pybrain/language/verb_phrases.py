"""The English verb phrases, what may fill their slots, and the events that each one tells of.

A phrase starts with the base form of its verbs. Its meaning is an action, which takes the slots in their
natural roles, or else events that name the slots themselves. Earlier phrases win.
"""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct

from pybrain.language.lexicon import PEOPLE, PLACES, THINGS, Kind
from pybrain.records import Event

PhraseMeaning: TypeAlias = str | tuple[Event, ...]


class Slot(Struct, frozen=True):
    """The kinds of noun that fit, and whether an unknown noun or an unknown proper name does."""

    kinds: frozenset[Kind]
    unknown_nouns: bool = True
    unknown_names: bool = True
    pronouns: tuple[str, ...] = ()
    several: bool = False
    """Whether it takes a list, as in "the key and the lamp"."""


SLOTS = {
    "place": Slot(PLACES),
    "room": Slot(PLACES, unknown_nouns=False, unknown_names=False),
    "region": Slot(frozenset({"place"}), unknown_nouns=False),
    "spot": Slot(PLACES | {"container"}),
    "there": Slot(frozenset(), unknown_nouns=False, unknown_names=False, pronouns=("there",)),
    "item": Slot(THINGS, pronouns=("it", "them"), several=True),
    "belonging": Slot(THINGS, unknown_nouns=False, unknown_names=False, pronouns=("it", "them"), several=True),
    "unknown": Slot(frozenset()),
    "fixture": Slot(frozenset({"fixture", "container"}), unknown_nouns=False, unknown_names=False),
    "person": Slot(PEOPLE, pronouns=("him", "her")),
    "human": Slot(PEOPLE, unknown_nouns=False, pronouns=("him", "her")),
    "object": Slot(PEOPLE | PLACES | THINGS | {"fixture", "abstract"}, pronouns=("it", "them"), several=True),
    "value": Slot(frozenset()),
}
LITERAL_SLOTS = ("value", "attribute", "property")
"""Their words are taken as written, and refer to nothing."""

SUBJECT = Slot(PEOPLE | PLACES | THINGS | {"fixture"}, pronouns=("he", "she", "it", "they"), several=True)


_WALK = (
    "go|move|travel|journey|walk|hurry|rush|dash|race|sprint|jog|stroll|wander|head|proceed|return|come|drive|"
    "fly|ride|cycle|sail|swim|climb|crawl|creep|sneak|slip|step|march|stride|flee|escape|retreat|relocate|hike|"
    "trek|venture|amble|trudge|limp|tiptoe|hasten|scurry|saunter|descend|ascend|withdraw|advance|teleport"
)
_RUN = "run|stumble"
"""One can also run into a bear, so after these "into" needs a noun that is known to be a place."""
_GO = f"{_WALK}|{_RUN}"
_WAY = "[back|over|up|down|out|off|on|across|away|upstairs|downstairs|outside|straight|straight back|back up|back down]"
_TAKE = "take|get|grab|collect|fetch|seize|snatch|lift|retrieve|acquire|obtain|pocket|steal|gather|buy|recover"
_DROP = "drop|discard|abandon|dump|ditch|relinquish"
_PLACE = "put|place|set|lay|leave|drop|deposit|stash|hide|store"
_GIVE = "give|hand|pass|lend|sell"
_LEAVE = "leave|exit|depart|flee|vacate"
_STAY = "be|stay|remain|wait|stand|sit"
_STILL = "[now|still|currently|back|already|now back|located|waiting|standing|sitting|hiding|lying|staying]"

_TAKES = Event("{subject}", "picks_up", "{item}")
_DROPS = Event("{subject}", "drops", "{item}")
_ARRIVES = Event("{subject}", "moves_to", "{place}")
_IS_THERE = Event("{subject}", "is_in", "{room}")

PHRASES: dict[str, PhraseMeaning] = {
    f"{_GO} {_WAY} to|onto {{place}}": "moves_to",
    f"{_WALK} {_WAY} into|inside {{place}}": "enters",
    f"{_RUN} {_WAY} into|inside {{room}}": "enters",
    f"{_GO} {_WAY} to|into {{place}} with {{human}}": (_ARRIVES, Event("{human}", "moves_to", "{place}")),
    f"{_GO} with {{human}} to|into {{place}}": (_ARRIVES, Event("{human}", "moves_to", "{place}")),
    f"{_GO} {_WAY} (from|out of) {{place2}} to|into {{place}}": (Event("{subject}", "is_in", "{place2}"), _ARRIVES),
    f"{_GO} {_WAY} to|into {{place}} from {{place2}}": (Event("{subject}", "is_in", "{place2}"), _ARRIVES),
    f"{_GO}|get|arrive [back] home": (Event("{subject}", "moves_to", "home"),),
    f"{_GO} [back] upstairs": (Event("{subject}", "moves_to", "upstairs"),),
    f"{_GO} [back] downstairs": (Event("{subject}", "moves_to", "downstairs"),),
    f"{_GO} [back] {{there}}": "moves_to",
    "make his|her|their|its way [back] to|into {place}": "moves_to",
    "arrive [back] at {place}": "moves_to",
    "arrive [back] in {region}": "moves_to",
    f"{_GO} [back] to {{place}} (on foot|by bus|by train|by car|by taxi|by boat|by plane|by bike)": "moves_to",
    "take|catch the|a bus|train|taxi|cab|ferry|tram|subway|stairs|lift|elevator [back|up|down] to {place}": "moves_to",
    "follow|accompany|escort|lead|take {human} [back] to|into {room}": (
        Event("{human}", "moves_to", "{room}"),
        Event("{subject}", "moves_to", "{room}"),
    ),
    "get [back] to|into {room}": "moves_to",
    "make it [back] to {place}": "moves_to",
    "reach|visit {room}": "moves_to",
    "go|come|get|step [back] in {room}": "enters",
    "enter|reenter|re-enter [into] {place}": "enters",
    "board {room}": "enters",
    f"{_LEAVE} the room|house|building|place": "exits",
    f"{_LEAVE} {{room}}": "exits",
    "exit|depart|vacate [from] {place}": "exits",
    f"{_GO}|get|storm (out of) {{room}}": "exits",
    "flee|escape from {room}": "exits",
    "go|walk|run|step|hurry|storm out|outside|away": "exits",
    "leave {item} there|here|behind": "drops",
    "leave behind {item}": "drops",
    "leave {belonging}": "drops",
    "leave {unknown}": "leaves",
    "leave|exit|depart": "exits",
    f"{_TAKE} [back] {{item}} [back]": "picks_up",
    "pick|take|scoop|snatch|gather|lift up {item}": "picks_up",
    "pick|scoop|snatch|gather|lift {item} [back] up": "picks_up",
    "take {item} (with him|with her|with them|along)": "picks_up",
    "take|get|grab hold of {item}": "picks_up",
    "receive|accept|get {item} from {human}": (Event("{human}", "gives", "{item}", recipient="{subject}"),),
    "receive {item}": "picks_up",
    f"{_TAKE}|pick [up] {{item}} [up] (from|off|out of) {{fixture}}": (_TAKES,),
    "take|grab|snatch|seize|steal|buy|borrow {item} from {human}": (_TAKES,),
    "take|grab|snatch|seize|get|pick [up] {item} [up] in|at|from {room}": (_IS_THERE, _TAKES),
    "carry|bring {item} [back] to|into {room}": (_TAKES, Event("{subject}", "moves_to", "{room}")),
    # Not with a plain "to": whoever "took the key to the cellar" may have gone nowhere.
    "take {item} (back to|into) {room}": (_TAKES, Event("{subject}", "moves_to", "{room}")),
    "be [now|still] carrying|holding {item}": "holds",
    "have|hold [got] {belonging}": "holds",
    f"{_DROP} {{item}}": "drops",
    "put|set|lay|throw|toss down|aside|away {item}": "drops",
    "put|set|lay|throw|toss {item} [back] down|aside": "drops",
    "throw|toss {item} away": "drops",
    "put {item} back": "drops",
    "let go of {item}": "drops",
    "get rid of {item}": "drops",
    "drop off {item}": "drops",
    "drop|discard|put|set|lay [down] {item} [down] in|at {room}": (_IS_THERE, _DROPS),
    f"{_PLACE} {{item}} [back] in|into|inside|at|on {{spot}}": (_DROPS, Event("{item}", "is_in", "{spot}")),
    f"{_PLACE} [down] {{item}} [down|back] on|onto|under|beside|by {{fixture}}": (_DROPS,),
    f"{_GIVE} [over|back] {{item}} [over|back|on] to {{person}}": "gives",
    f"{_GIVE} {{person}} [back] {{item}} [back]": "gives",
    "return|deliver|bring|toss|throw|transfer {item} [back] to {human}": "gives",
    "be given|handed|passed {item} by {person}": (Event("{person}", "gives", "{item}", recipient="{subject}"),),
    "be given|handed|passed to {person} by {person2}": (
        Event("{person2}", "gives", "{subject}", recipient="{person}"),
    ),
    "be given|handed|passed by {person2} to {person}": (
        Event("{person2}", "gives", "{subject}", recipient="{person}"),
    ),
    "be (taken|grabbed|stolen|collected|picked up) by {person}": (Event("{person}", "picks_up", "{subject}"),),
    "be (dropped|discarded|put down) by {person}": (Event("{person}", "drops", "{subject}"),),
    "die|perish|drown": "dies",
    "die|perish|drown in|at {room}": (_IS_THERE, Event("{subject}", "dies")),
    "pass away": "dies",
    "drop|fall dead": "dies",
    "be [now] dead|killed|slain|murdered": "dies",
    "be killed|slain|murdered by {person}": (Event("{subject}", "dies"), Event("{person}", "kills", "{subject}")),
    "kill|slay|murder {person}": (Event("{person}", "dies"), Event("{subject}", "kills", "{person}")),
    "revive|resurrect {human}": (Event("{human}", "revives"), Event("{subject}", "resurrects", "{human}")),
    "revive|respawn": "revives",
    "come|return [back] (to life|from the dead)": "revives",
    "be revived|resurrected by {person}": (Event("{subject}", "revives"), Event("{person}", "resurrects", "{subject}")),
    "rise from the dead": "revives",
    "be (revived|resurrected|alive again|brought back to life)": "revives",
    f"{_STAY} {_STILL} in|at|inside {{spot}}": "is_in",
    f"{_STAY} {_STILL} on {{room}}": "is_in",
    f"be {_STILL} home": (Event("{subject}", "is_in", "home"),),
    "be (not|no longer) in|at|inside {spot} [anymore|any more|any longer]": "is_not_in",
    "be (either in|either at|in either|at either|in|at) {spot} or [in|at] {spot2}": (
        Event("{subject}", "is_either_in", "{spot}", value="{spot2}"),
    ),
}

_SETS = (Event("{owner}", "sets", "{attribute}", value="{value}"),)
_CHANGES = "(is now|becomes|became|changes to|changed to|has changed to|is set to|was set to|was changed to)"

CLAUSES: dict[str, tuple[Event, ...]] = {
    "there is|are|was|were|'s {item} in|inside|at {spot}": (Event("{item}", "is_in", "{spot}"),),
    f"[the] {{attribute}} of {{owner}} {_CHANGES} {{value}}": _SETS,
    f"{{owner}} 's {{attribute}} {_CHANGES} {{value}}": _SETS,
    "[the] {property} of {owner} is|was {value}": (Event("{owner}", "sets", "{property}", value="{value}"),),
    "{owner} 's {property} is|was {value}": (Event("{owner}", "sets", "{property}", value="{value}"),),
}
"""Whole clauses that are not a subject and a verb phrase."""


_PROSE_GO = (
    "barge|bolt|bound|burst|bustle|charge|clamber|dart|drift|duck|edge|gallop|glide|hobble|hop|jump|leap|lumber|lurch|"
    "pad|pedal|plod|pop|retire|row|scamper|scramble|scuttle|shuffle|skip|slink|speed|stagger|stalk|steal|stomp|storm|"
    "strut|sweep|swing|tramp|trot|vanish|disappear|wade|cross|continue"
)
_PROSE_WAY = "[back|over|up|down|out|off|on|across|away|upstairs|downstairs|straight]"

PROSE_PHRASES: dict[str, PhraseMeaning] = {
    f"{_PROSE_GO} {_PROSE_WAY} to|onto {{place}}": "moves_to",
    f"{_PROSE_GO} {_PROSE_WAY} into|inside {{place}}": "enters",
    f"{_PROSE_GO} {_PROSE_WAY} (out of) {{place}}": "exits",
    f"{_PROSE_GO}|go|walk|run|hurry|climb|ride|drive|creep across|along|down|up|through {{object}} to|into {{place}}": (
        _ARRIVES,
    ),
    "turn|show|end|wind up at|in {place}": "moves_to",
    "land|dock in|at {place}": "moves_to",
    "let himself|herself into {place}": "enters",
    "break into {place}": "enters",
    "find|push|force his|her way [back] to|into {place}": "moves_to",
    "pluck|swipe|pinch|nab|grasp|clutch|purchase|borrow|hoist|shoulder|unhook|salvage|reclaim {item}": "picks_up",
    "pluck|pull|draw|fish|swipe|remove|extract|unhook {item} (from|off|out of) {object}": (_TAKES,),
    "help himself|herself to {item}": "picks_up",
    "slip|tuck|stuff|slide|thrust|put {item} in|into his|her pocket|pockets|coat|sleeve|belt|bag": "picks_up",
    "carry|clutch|grip {belonging}": "holds",
    "fling|hurl|cast|chuck aside|away|down {item}": "drops",
    "fling|hurl|cast|chuck {item} aside|away|down": "drops",
    "fling|hurl|throw|toss|chuck {item} on|onto|into {fixture}": (_DROPS,),
    "slip|slide|entrust|surrender|present|donate|award|issue {item} [over|across] to {person}": "gives",
    "slip|toss|throw|bring|award|issue {person} {item}": "gives",
    "present|entrust {person} with {item}": "gives",
    "breathe his|her last": "dies",
    "lose his|her life": "dies",
}
"""Phrases that have another sense too often for the grammar, and count only in what a model proposes."""
