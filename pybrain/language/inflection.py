"""The forms of verbs. They go by rule, with tables of the exceptions, so that a word need not be known."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias

from pybrain.language.lexicon import REPORTING_VERBS, VERBS

VerbForm: TypeAlias = Literal["base", "present", "past", "participle", "gerund"]
FINITE: tuple[VerbForm, ...] = ("present", "past")

_PRINCIPAL_PARTS = """
    arise arose arisen, awake awoke awoken, be was|were been, bear bore borne, become became become,
    begin began begun, bend bent, bid bade bidden, bind bound, bite bit bitten, bleed bled, blow blew blown,
    break broke broken, bring brought, build built, burn burned|burnt, burst burst, buy bought, cast cast,
    catch caught, choose chose chosen, cling clung, come came come, creep crept, cut cut, deal dealt, dig dug,
    do did done, draw drew drawn, dream dreamed|dreamt, drink drank drunk, drive drove driven, eat ate eaten,
    fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fling flung, fly flew flown,
    forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven, freeze froze frozen,
    get got got|gotten, give gave given, go went gone, grow grew grown, hang hung|hanged, have had, hear heard,
    hide hid hidden, hit hit, hold held, keep kept, kneel knelt|kneeled, know knew known, lay laid, lead led,
    lean leaned|leant, leap leapt|leaped, leave left, lend lent, let let, light lit|lighted, lose lost, make made,
    mean meant, meet met, override overrode overridden, pay paid, put put, read read, ride rode ridden,
    ring rang rung, rise rose risen, run ran run, say said, see saw seen, seek sought, sell sold, send sent, set set,
    shake shook shaken, shine shone, shoot shot, show showed shown|showed, shut shut, sing sang sung, sink sank sunk,
    sit sat, slay slew slain, sleep slept, slide slid, sling slung, slink slunk, sneak sneaked|snuck,
    speak spoke spoken, speed sped, spend spent, spin spun, spit spat, spring sprang sprung, stand stood,
    steal stole stolen, stick stuck, stride strode stridden, strike struck, strive strove striven, swear swore sworn,
    sweep swept, swim swam swum, swing swung, take took taken, teach taught, tear tore torn, tell told, think thought,
    throw threw thrown, thrust thrust, understand understood, wake woke woken, wear wore worn, weep wept, win won,
    wind wound, withdraw withdrew withdrawn, write wrote written
"""
IRREGULAR_VERBS = {verb: (forms[0], forms[-1]) for verb, *forms in map(str.split, _PRINCIPAL_PARTS.split(","))}
"""A verb's past and its participle, which is written only where it differs. "|" separates two spellings."""


def third_person(verb: str) -> str:
    """The present singular, after which a verb's relation is named."""
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return f"{verb[:-1]}ies"
    regular = f"{verb}es" if verb.endswith(("s", "sh", "ch", "x", "z", "o")) else f"{verb}s"
    return {"be": "is", "have": "has"}.get(verb, regular)


def spellings(verb: str, form: VerbForm, irregular: Mapping[str, tuple[str, str]] = IRREGULAR_VERBS) -> list[str]:
    """The ways to spell a form. Whether a regular past doubles its last letter depends on stress, so both are given."""
    if form in ("base", "gerund"):
        return [verb if form == "base" else f"{verb.removesuffix('e')}ing"]
    if form == "present":
        return ["is", "are", "'s"] if verb == "be" else [third_person(verb)]
    if verb in irregular:
        return irregular[verb][form == "participle"].split("|")
    if verb.endswith(("e", "y")) and (present := third_person(verb)).endswith("es"):
        return [f"{present[:-1]}d"]
    return [f"{verb}ed", f"{verb}{verb[-1]}ed"]


def verbs_by_form(verbs: Iterable[str], *forms: VerbForm) -> dict[str, str]:
    """The verb that each spelling of these `forms` belongs to."""
    return {spelling: verb for verb in sorted(verbs) for form in forms for spelling in spellings(verb, form)}


PRESENTS = verbs_by_form(VERBS | REPORTING_VERBS, "present")
PASTS = verbs_by_form(VERBS, "past")
PARTICIPLES = verbs_by_form(VERBS, "participle")


def ends_like_past(key: str) -> bool:
    return len(key) > 4 and key.endswith("ed") and not key.endswith("eed")


def is_past(key: str) -> bool:
    """Whether a word is a past, and not also a verb as it stands, as "put" is."""
    return ends_like_past(key) or (key in PASTS and key not in VERBS)
