"""The words by which lines are recognised. The `cues` option replaces any of these lists."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import product
from types import MappingProxyType

from pybrain.causal.words import any_of, phrases

_SKILLS = (
    "acrobatics|arcana|athletics|charisma|constitution|con|deception|dexterity|dex|history|insight|intelligence|"
    "intimidation|investigation|medicine|nature|perception|performance|persuasion|religion|sanity|stealth|strength|"
    "survival|wisdom"
)
_SOCIAL = "persuasion|deception|intimidation|diplomacy|bluff"
_AUXILIARIES = (
    "am|is|are|was|were|do|does|did|has|have|can|could|will|would|shall|should|may|"
    "isn't|aren't|wasn't|doesn't|didn't|can't|won't|wouldn't|shouldn't"
)

_LISTS = {
    # What may come between the start of a clause and its intent.
    "fillers": """and, then, so, but, or, well, ok, okay, alright, all right, yeah, yes, sure, fine, oh, ah, um, uh,
        hmm, hm, hey, hi, hello, now, next, first, also, actually, maybe, perhaps, anyway, btw, sorry, wait,
        i think|guess|suppose, in that case, after that, for now, at this|that point, this time""",
    # How a clause opens that may lead up to an intent without a comma: "as we walk I keep watch".
    "leading_clause": "as|when|while|before|after|once i|we|he|she|they|it|the|we're|he's|she's|they're|that's",
    "declare": """i, we, i'll, we'll, i|we will|shall, i'm|im|we're gonna, i am gonna, we are gonna,
        i'm|im|we're going to, i am going to, we are going to, i|we want to, i|we wanna, i'd|we'd like|love to,
        i|we would like|love to, let me, i|we do a|an|the|my, i feel along|around, i|we have a look|drink|sip|seat,
        i|we see if|whether, i'd|we'd also|just like to, i|we would also|just like to, i|we can try to|and, gonna,
        going to""",
    "progressive": "i'm, im, we're, i am, we are, i'll|we'll be, i'm|we're going to be",
    "propose": """let's, lets, let us, i|we should, we could, why don't we, how about we|i,
        what if we, i say|suggest|propose|vote we, we ought to""",
    "request": """can|could|may|might i|we, would i|we be able to, am i able to, are we able to, is it possible to,
        is it possible for me|us to, do i have time to, is there a|any way i|we can|could, do i|we get to,
        i'd|we'd like a|an|some, i|we would like a|an|some""",
    # This asks for a deed and not for an answer.
    "instruction": "can|could|would|will you|u",
    # On its own, this asks to make the check.
    "own_check": "insight|perception|investigation check",
    "please": "please, pls, plz",
    # What may come between "I" and its verb, besides any word in -ly.
    "adverbs": """just, also, then, now, first, still, all, both, each, too, again, maybe, kind|sort of, kinda, sorta,
        very, even, um, uh, already, sure, so, fucking, go ahead and""",
    # Any other word after "I" is taken for a verb of action.
    "not_actions": """think, know, feel, mean, guess, suppose, believe, assume, imagine, reckon, figure, wonder, doubt,
        suspect, expect, hope, wish, want, need, like, love, hate, prefer, enjoy, adore, miss, mind, care, understand,
        realize, realise, recognize, recognise, remember, recall, forget, sees, seeing, hear, notice, agree, disagree,
        promise, swear, bet, admit, insist, apologize, apologise, appreciate, trust, owe, own, deserve, seem, tend,
        happen, live, die, suck, fail, succeed, win, lose, kid, joke, have to|no, dunno, gotta, starving, amazing,
        worry, be, am, is, are, was, were, been, has, had, does, did, can, could, will, would, shall, should, may,
        might, must, ought, cannot, dont, cant, didnt, wont, havent, not, never, always, usually, often, sometimes,
        rarely, almost, only, no, i, we, you, he, she, it, they, to, of, for, in, on, as, and, or, but, if, that, what,
        who, how, um, uh, oh, nothing, something, anything, everything, god, ate, became, began, bit, blew, bought,
        broke, brought, built, came, caught, chose, drank, drew, drove, dug, fell, felt, flew, forgot, fought, found,
        gave, got, grew, heard, held, hid, kept, knew, led, left, lost, made, meant, met, paid, ran, rode, said, sang,
        sat, saw, sent, shot, slept, snuck, sold, spat, spent, spoke, stole, stood, stuck, swam, swore, taught,
        thought, threw, told, took, understood, went, woke, won, wore, wrote""",
    # Whole openings that look like an intent and are none. Adverbs in them are ignored.
    "idioms": """i|we have|do|see, let's|we'll see, i'll see you, i find it|that|you, i|we get it|that|you,
        i take it|that back, i take it you|that|we, i tell you, i'll tell you, i'll give you that, i'll take that as,
        i take it easy, i'm|we're saying|telling|asking|having|doing|wearing, i'm|we're getting|talking,
        i|we look like, i|we should|could have, let's say|face, let me tell|ask you, can i ask you, can|may i say,
        let me get this, i beg your, i|we thank you, i stand corrected, i'm looking forward, we do not,
        can|could you tell|explain|repeat|spell|remind|say, would you rather|look, can|may i|we ask you,
        may|might i ask, going to the|a, i|we get|take advantage|disadvantage, i|we both roll,
        i roll at|with|a|an, i add my, i'll be right back, i'll be honest, we'll talk, let's hope|not,
        i|we should say|warn|mention, i'm|we're trying to think|remember|figure|say|be, i'm checking my,
        i'd like to say|think|point,
        please do, i|i'll|we|we'll take damage, i|we will take damage""",
    # How a question opens. It is then one even without a question mark.
    "question": f"""what|where|when|why|who|how|which {_AUXILIARIES}|about|else, what's|whats|where's|who's|how's,
        how much|many|long|far|come|to, where to, what kind|sort|type, {_AUXILIARIES} i|you|u|anyone|anybody|someone,
        is|are|was|were there, is|was|does|did|will|would it|this|that|he|she, are|were|do|did|can|should we|they,
        is|are|does the|my|your, any idea|ideas|chance,
        anyone|anybody have|has|got|want|wants|need|needs|know|knows|here|else|able|willing|up|tried|use|using|seen,
        who has|wants|needs|knows""",
    # A question with one of these is put to another player.
    "to_players": """you, your, you're, should|shall we|i, do we want, anybody|anyone want|got|have,
        are we going|trying|doing""",
    # Followed by a question mark, these ask nothing.
    "not_questions": """what, huh, eh, really, seriously, you know, you know what, you know what i mean, guess what,
        are you kidding|serious, are you kidding me, what the hell|heck|fuck, why not, oh yeah, oh really""",
    "yes_no": """yes, yeah, yea, yep, yup, aye, sure, correct, indeed, absolutely, certainly, definitely, of course,
        no, nope, nah, none, not really|yet|quite|me, not at all, afraid not|so, i'm afraid not|so""",
    "permission": "go for it, you can, you may, you can try, you certainly can|may, you can certainly try",
    # A line of only these is neither an intent nor an answer.
    "reactions": """laughs, laughter, laughing, chuckles, giggles, sighs, groans, groaning, gasps, coughs, cheering,
        applause, lol, lmao, haha, hahaha, hehe, heh""",
    # A reply of only these and fillers says that the player was heard, and not what came of it.
    "acknowledgements": """yep, yup, right, alrighty, all righty, cool, nice, good, great, perfect, awesome, excellent,
        very well|good|nice, fair, fair enough, sounds good, got it, gotcha, you got it, noted, understood, indeed,
        correct, exactly, true, that's|it's true|right|fine|fair|good|correct, there you|we go, mm hmm, mhm, uh huh,
        ooh, wow, you do, you can, you may, go for it, go ahead, do|try it, of course, sure thing, no problem|worries,
        why not, thanks, thank you, good to know, let's see, hold|hang on, one second|moment|sec, oh no|boy|man|god,
        it|he|she does|is|can, they do|are|can, you can totally|certainly|absolutely, you can do that|it,
        you can totally|certainly|absolutely do that|it, you certainly|totally|absolutely can|may, i'll allow it|that,
        you could, you can|could try, you can|could certainly try, easily,
        good call|idea, welcome back, that works, if you want|like,
        if you want|like to""",
    # A reply that opens with these is about the rules or the table, not about what happens.
    "gm_aside": """i think|mean|love|like|know|forgot|thought|was|am|have|had|didn't|don't|can't|should|just, i'm, i've,
        my, let me, that means, that just means""",
    # One that opens with these brings in something of the game master's own.
    "interruption": """suddenly, all of a sudden, meanwhile, in the meantime, anyway, anyhow, at this|that point|moment,
        at which point, about|around this|that time, just then, as|while this|that is happening, that brings us,
        while you|you're, as you guys|all|two are, as you're talking|chatting|discussing|having""",
    # A question with one of these hands the turn on, and asks nothing about what was just declared.
    "prompts": """what do you do, what are you doing, what would you like, what do you want|wish, what|how about, else,
        who, who's, anyone, anybody, everyone, everybody, did|what'd you roll, your turn, you sure""",
    # A proposal with one of these is taken up when the party moves on.
    "setting_off": "go, head, leave, move on|out, press|carry|continue on, get going|moving, set off|out",
    "rules": """advantage, disadvantage, modifier, proficiency, dc, spell slot, the rules, mark that|it|off,
        modifiers, your turn, you're up, on deck, up to you""",
    # The deeds that a character's words can answer.
    "speech": """say, ask, tell, shout, yell, call, whisper, greet, offer, give, hand, show, pay, buy, order, knock,
        have, take, want, like, looking""",
    # A call for one of these shows that what a player has just said in character was an attempt.
    "social_roll": f"""make|roll a|an {_SOCIAL}, make|roll {_SOCIAL}, roll for {_SOCIAL}, give me a|an {_SOCIAL},
        go ahead and make|roll a|an {_SOCIAL}""",
    # Two lines are not about the same thing for sharing these.
    "common": """the, and, but, for, not, now, then, than, that, this, these, those, there, here, with, from, into,
        onto, out, off, over, down, back, around, about, just, also, too, very, really, well, okay, yeah, yes, all,
        any, some, one, more, little, bit, kind, sort, like, right, you, your, our, him, his, her, she, they, them,
        their, its, it's, that's, there's, he's, she's, i'm, i'll, i've, i'd, we're, we'll, you're, let's, let, are,
        was, were, been, have, has, had, does, did, don't, can, could, will, would, should, going, gonna, want, try,
        get, got, make, see, know, think, what, who, how, where, when, which, while, because, thing, something,
        anything, guys, good, still, actually, way, time, roll""",
    # A call for a roll with one of these may be answered by any player.
    "to_several": "of you, you guys|two|all|both, both, whoever, everyone, everybody, aiding|assist|assisting",
    # How a player reports the dice.
    "numbers": """one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen,
        fifteen, sixteen, seventeen, eighteen, nineteen, twenty, thirty,
        twenty one|two|three|four|five|six|seven|eight|nine""",
    "before_roll": """a, an, natural, nat, dirty, that's, it's, that|it is, that'll|that'd be, i|you rolled|got|get,
        i|you rolled|got|get a|an, total of, another""",
    "after_roll": "to hit, total, plus, for, on, points, damage, again, slashing, piercing, bludgeoning",
    # The kinds of consequence.
    "roll": f"""{_SKILLS}|ability|skill|hand|handling|attack|luck check|checks|roll|save,
        roll {_SKILLS}|initiative|damage, roll a|an|for|me|your|some|another|again|with, roll to hit|see,
        ahead and roll, make a|another|the check|roll|save, give me a check|roll, you to roll, saving throw|throws,
        roll d20|d100|1d20|2d6|3d6, make your|an|two|three attack|attacks|strike|strikes,
        make your two|three attacks|strikes, you to contest""",
    "verdict": """hits, misses, that'll|will|does hit|miss, that's a hit|miss|failure|success, fails, succeeds""",
    "information": """you see|notice|hear|smell|find|spot|sense|learn|know|recall|remember|realize|realise|recognize,
        you discover|gather|recognise, you can|can't|don't|do see|hear|tell|smell|find|notice|know, you can make out,
        there is|are, there's, it looks|seems|appears|reads|says, looks like, seems|appears to""",
    "deterministic": """you open|close|take|grab|pull|push|lift|enter|climb|reach|arrive|leave|walk|head|step|move|go,
        you unlock|pick|put|place|drop|cast|finish|succeed|fail|manage, you make your way, you do so, it works,
        opens, closes, unlocks, breaks, shatters, collapses, gives way, swings|bursts|creaks|clicks open, is locked,
        it's locked, won't|doesn't budge|open|work, nothing happens""",
    "commitment": """agrees, promises, swears, accepts, you|i|we agree|promise|swear|accept, it's a deal,
        you|we have a deal, you have my word, i'll|we'll do|help|bring|pay|meet|take|get|send|keep""",
    # Regimes.
    "ooc": "ooc, out of character, out of game, off topic",
    "table_talk": """can you|everyone|everybody|anyone hear me now|okay|ok, can everyone|everybody hear|see me,
        you're muted, you are muted, on mute, my mic|microphone|webcam|headset|wifi|internet, you're cutting out,
        share my screen, brb, afk, bathroom|bio|restroom break, pizza's here, pizza is here""",
    "noise": "inaudible, unintelligible, indistinct, crosstalk, cross talk, music, silence, static, blank audio",
    "recap": """last we left, we left off, we last left, when|where last we, previously on, to recap, quick recap,
        let's recap, in our|the last session""",
    "opening": """last time|week|session|episode|game, when we last, previously, recap, let's begin,
        let's get started, our story|tale|adventure|campaign begins, we begin""",
    "announcement": """announcement|announcements, sponsor|sponsors|sponsored, housekeeping, patreon, subscribe,
        subscribers, podcast, livestream, twitch, youtube, website, merch, promo|discount code, our store|shop,
        tonight's|today's episode|show|stream, welcome to the|our show|stream|channel, before we begin|start,
        before we get started""",
    "play": """you see|notice|find|hear|arrive|enter, what do you do, what would you like to do,
        what do you want to do""",
    "break": """let's|we'll|gonna take a|our break, we're going to take a|our break, ahead and take a|our break,
        let's|we'll|gonna take a quick|short|little break, we're going to take a quick|short|little break,
        let's|we'll take five|ten, let's go to break, time for a break, break time, we'll be right back,
        five|ten|fifteen|5|10|15 minute break, be back in five|ten|fifteen|5|10|15, restroom|bathroom|bio break""",
    "resume": """welcome back, we're back, we are back, everyone's back, everyone|everybody back, where were we,
        back to|into the game, let's continue|resume, let's get|jump|dive back,""",
    "closing": """where we'll|we end|stop|finish, where we will end|stop|finish, where we're going to end|stop,
        we'll|let's end|stop here|there, we'll|let's end|stop|leave it here|there, leave the game there,
        pick up next week|time|session, pick it|this|that up next week|time|session, see you next week|session,
        end tonight's|today's session|game|episode, end of the|tonight's|today's session, that's the session,
        that's it|all for tonight|today, we'll call it a night""",
    "transition": """meanwhile, cut to, we cut to, cutting to, let's cut|switch to, switching to,
        fast forward, next scene, new scene""",
    # The game master's narration moves the party on, in place or in time.
    "scene": """you|guys|all|eventually|finally arrive|reach|enter|return|travel|emerge|leave|head|awaken|progress,
        you|guys|all|eventually|finally make your way, you|guys|all find yourself|yourselves, you|guys|all wake up,
        you|guys|all continue on|further|along|down|up, next|following morning|day|evening, morning comes,
        hour|hours|day|days|weeks later, night falls|passes""",
    "initiative": """roll|rolls|rolling initiative, roll for|your|some|me initiative, give me initiative,
        initiative roll|rolls|order, initiative everyone|everybody|please, combat begins|starts""",
    "combat": """initiative|initiatives, damage, to hit, hits, misses, you hit|miss, attack|attacks, saving throw,
        death save|saves,
        your|my|his|her|their|its turn, you're up, on deck, bonus action, my|your action|reaction|movement,
        hit points, hp, armor|armour class, ac, top|end of the round, next round, melee, critical hit, crit,
        flanking, disengage, slashing, piercing, bludgeoning""",
    "combat_end": """end of combat, end of the combat|fight|battle|encounter, out of combat|initiative,
        combat|fight|battle|encounter is over, combat|fight|battle|encounter ends, combat's over, drop initiative""",
}


def spelled_out(cues: str) -> tuple[str, ...]:
    """Commas part the cues of a list, and `|` the words that may stand in one place."""
    choices = ([word.split("|") for word in cue.split()] for cue in cues.split(","))
    return tuple(" ".join(words) for cue in choices for words in product(*cue))


DEFAULT_CUES: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {name: spelled_out(cues) for name, cues in _LISTS.items()}
)

CLAUSE = " (?:[.,?] |$fillers)"
"""The template for what comes just before a clause."""
LEAD = "(?>(?:, |$fillers){0,8})"
"""The template for the "well, okay, so" that a sentence may start with."""

_LIST = re.compile(r"[$]([a-z_]+)")


class Cues:
    """The lists, and the patterns that are built from them. Each is made when it is first needed."""

    def __init__(self, lists: Mapping[str, tuple[str, ...]]) -> None:
        self._lists = lists
        self._patterns: dict[str, re.Pattern[str]] = {}

    def __getitem__(self, name: str) -> frozenset[str]:
        return phrases(self._lists[name])

    def compile(self, template: str) -> re.Pattern[str]:
        """A regular expression for plain lines, in which `$roll`, or `$roll_or_play`, stands for a cue of those lists.

        A repetition of cues has to be bounded or atomic, so that no list can make a pattern backtrack far.
        """
        if template not in self._patterns:
            self._patterns[template] = re.compile(_LIST.sub(self._expand, template))
        return self._patterns[template]

    def has(self, line: str, template: str) -> bool:
        return self.compile(template).search(line) is not None

    def _expand(self, names: re.Match[str]) -> str:
        return any_of(phrase for name in names[1].split("_or_") for phrase in self[name])


@lru_cache(maxsize=16)
def compile_cues(replaced: tuple[tuple[str, tuple[str, ...]], ...]) -> Cues:
    return Cues({**DEFAULT_CUES, **dict(replaced)})
