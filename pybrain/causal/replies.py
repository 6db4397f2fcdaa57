"""What kind of answer a line gives."""

from __future__ import annotations

from functools import lru_cache

from pybrain.causal.cues import CLAUSE, Cues, compile_cues, spelled_out
from pybrain.causal.links import ConsequenceType, IntentType
from pybrain.causal.words import plain

_KINDS: tuple[ConsequenceType, ...] = ("commitment", "deterministic", "information")
# Besides a roll, a question or an "n't", what keeps a declaration from simply happening.
_REFUSAL_CUES = spelled_out("""
    no, nope, nah, not, never, nothing, none, neither, nor, nowhere, nobody, cannot, cant, dont, doesnt, wont, isnt,
    unable, impossible, unfortunately, sadly, alas, sorry, afraid, but, however, though, although, yet, except,
    unless, if, until, instead, actually, only, almost, nearly, maybe, perhaps, might, would, could, depends,
    try|tries|trying|tried, attempt|attempts|attempting, fail|fails|failed, struggle|struggles, in vain, roll,
    check, save, dc, d20, initiative, test, locked, sealed, stuck, jammed, barred, bolted, nailed, chained, welded,
    glued, fused, fixed, wedged, rusted, frozen, blocked, guarded, shut, closed, holds|held fast|firm, too,
    out of reach|range, beyond, gone, missing, already, illusion, vanishes|vanished, disappears|disappeared,
    crumbles, dissolves, shatters, snaps, slips|slip, misses|miss, refuses|refuse, declines, resists, forbids,
    denies, rejects, ignores, shakes his|her|their|its head, stop|stops|stopped, block|blocks|blocking, bars,
    prevents, interrupts, intercepts, snatches, steals, grabs, seizes, yanks, slaps, swats, knocks, shoves,
    pushes|pulls|holds|throws|catches you|it|your, away, in your|the way, beats you, gets there, passes through,
    before you, first, wait, hold|hang on, one second|moment|sec, need|needs|require|requires, have to, must,
    hands off, put it|that down|back, leave it|that, in front of you, your wrist, fake, painted, trap|trapped,
    breaks, falls|fall, drops, you drop, out of your, advantage, disadvantage, distance, far, get out,
    you start|begin|go to, you reach for, as you reach, about to, let's see, we'll see, good luck, you wish,
    denied, negative, uh uh, nuh uh, noo|nooo|noooo, later, earlier, another time, costs, lack|lacks,
    arm's|your reach, unreachable, inaccessible, immovable, off limits, forbidden, other side, behind glass|bars,
    feet|meters|metres above|up|below, up|fall|falls short, weighs a ton, attached, fastened, tied, anchored, embedded,
    stays|remains put|where|on|in|there, empty air, thin air, is|it's empty, melts, evaporates, fades,
    turns to|into dust|ash|smoke|mist, collapsed|collapses, destroyed, caved|caves in, right|straight|clean through,
    cuts|cut you off, let go, recoil, paralysed|paralyzed, unconscious, restrained, grappled, stunned, asleep,
    has|took it|the, from you|your, off with, skitters|slides|rolls|flies|tumbles, faster|quicker, elsewhere
""")
_NOTHING_UNDERSTOOD = r" (?>(?:(?:hm+|um+|uh+|er+|well|[^ a-z]+) |$reactions)*)\Z"
"""Only hesitation, laughter, punctuation and words without a Latin letter."""
_NUMBER = r"(?:[0-9]{1,2} |$numbers)"
_CALL = (
    rf"(?<!did you)(?<!'d you) $roll|{CLAUSE}(?:(?:both )?you (?:guys |both |all )?)?roll (?!back |out |over |up )"
    r"| make (?:[^ .,?]+ ){1,4}(?:check|roll|save) "
)
_FIGURE = " [0-9]{1,2} "
_REPORT = rf"{CLAUSE}(?:$before_roll){{0,2}}{_NUMBER}(?:[.,?]|$after_roll|\Z)"
_CHOICE = r"(?:[^ .,?]+ ){1,2}it is "
"""A choice that is only confirmed: "North road it is"."""
_HEARD = rf"$acknowledgements_or_fillers_or_reactions|(?:$before_roll)?{_NUMBER}(?:$after_roll)?|{_CHOICE}"
_ACKNOWLEDGEMENT = rf" (?>(?:[.,?] |(?<=[.,?] )[^.?]{{0,200}}\? |(?:{_HEARD}){{1,4}}(?=[.,?]|\Z))*)"


class ReplyReader:
    """Reads plain lines."""

    def __init__(self, cues: Cues) -> None:
        self.is_yes_or_no = cues.compile(
            r" (?:[.,] |$fillers_or_reactions){1,6}?(?!no (?:one|longer|sooner|matter) )$yes_no"
        ).match
        """Matches if the line opens with a yes or a no, perhaps after an "oh" or a laugh."""
        self.is_reaction = cues.compile(r" (?>(?:[.,?] |$reactions)*)\Z").match
        """Matches if the line says nothing: it has only punctuation, laughter and the like."""
        self.calls_for_roll = cues.compile(_CALL).search
        self.reports_roll = cues.compile(_REPORT).search
        """Finds what a player says that the dice show: "Seventeen", "That's a 12", "19 to hit"."""
        self.has_figure = cues.compile(_FIGURE).search
        self._acknowledgement = cues.compile(_ACKNOWLEDGEMENT).match
        self._kind = cues.compile(" (?=($information_or_deterministic_or_commitment))").search
        self._kinds = {phrase: kind for kind in _KINDS for phrase in cues[kind]}

    def substance(self, line: str) -> str:
        """The line from its first clause that does more than acknowledge, ask or repeat a number. It may be empty."""
        opening = self._acknowledgement(line)
        assert opening is not None
        return line[opening.end() - 1 :] if opening.end() < len(line) else ""

    def consequence_type(self, intent: IntentType, line: str) -> ConsequenceType:
        """A call for a roll outranks the rest, since it leaves the outcome open. Otherwise the first cue decides."""
        if self.calls_for_roll(line):
            return "roll"
        if intent == "question" and self.is_yes_or_no(line):
            return "information"
        match = self._kind(line)
        return self._kinds[match[1]] if match else "dm_statement"


reader_for = lru_cache(maxsize=16)(ReplyReader)


def refuses(reply: str) -> bool:
    """Whether a game master's reply refuses what was declared, or leaves it undecided. In doubt, it does."""
    line, cues = plain(reply), compile_cues((("refusal", _REFUSAL_CUES),))
    line = cues.compile(" $closing").sub(" ", line)  # "That is where we stop" ends the evening, not the action.
    says_nothing = cues.compile(_NOTHING_UNDERSTOOD).match
    return bool(says_nothing(line) or cues.compile(r"\?|n't | $roll_or_refusal").search(line))
