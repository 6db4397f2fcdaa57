"""Singular and plural. They go by rule, with tables of the exceptions, so that a noun need not be known."""

from __future__ import annotations

import re
from functools import lru_cache

from pybrain.model.word_lists import word_set

_PAIRS = """
    child children, person people, mouse mice, louse lice, goose geese, foot feet, tooth teeth, ox oxen, quiz quizzes,
    criterion criteria, phenomenon phenomena, bacterium bacteria, index indices, matrix matrices, vertex vertices,
    appendix appendices, analysis analyses, crisis crises, thesis theses, hypothesis hypotheses, oasis oases,
    diagnosis diagnoses, cactus cacti, fungus fungi, octopus octopi, nucleus nuclei, radius radii, alumnus alumni,
    stimulus stimuli, larva larvae, alga algae, formula formulae, antenna antennae, knife knives, life lives,
    wife wives, midwife midwives, leaf leaves, loaf loaves, thief thieves, hoof hooves, scarf scarves, dwarf dwarves,
    wharf wharves, sheaf sheaves, calf calves, half halves
"""
IRREGULAR_PLURALS = {plural: one for one, plural in map(str.split, _PAIRS.split(","))}
_UNCHANGED = word_set("""
    sheep deer fish moose swine bison salmon trout cod shrimp squid elk reindeer cattle aircraft spacecraft series
    species offspring goldfish jellyfish starfish shellfish
""")
_SINGULARS_IN_S = word_set("""
    alias atlas bias canvas gas lens iris news chaos cosmos pancreas rhinoceros thermos mantis pelvis trellis ibis
    metropolis physics mathematics economics politics diabetes
""")
_SINGULARS_IN_E = word_set("""
    auntie beanie birdie bookie brownie budgie calorie collie cookie die foodie freebie genie goalie hippie hoodie lie
    magpie movie necktie newbie pie pixie prairie rookie selfie smoothie sortie tie veggie zombie
    abuse excuse fuse hypotenuse misuse muse recluse refuse reuse ruse use
    ache avalanche brioche cache cliche creche headache moustache mustache niche psyche quiche toothache tranche
    chemise compromise demise enterprise exercise expertise franchise merchandise paradise premise promise reprise
    rise sunrise surprise treatise valise vise aerie caddie reverie techie backhoe mistletoe stomachache wrasse
    aloe canoe doe floe foe hoe horseshoe oboe roe shoe sloe toe woe axe pickaxe crevasse finesse impasse mousse posse
""")
_PLURALS_LIKE_SINGULARS = word_set("menus gurus emus gnus haikus tutus skis taxis kiwis wikis alibis safaris yetis")
_NOT_MEN = word_set("abdomen acumen amen omen ramen regimen specimen stamen")

# The first ending that fits wins.
_ENDINGS = (
    ("ouses", "ouse"),
    ("auses", "ause"),
    ("uses", "us"),
    ("aises", "aise"),
    ("oises", "oise"),
    ("uises", "uise"),
    ("ises", "is"),
    ("sses", "ss"),
    ("shes", "sh"),
    ("ches", "ch"),
    ("xes", "x"),
    ("zzes", "zz"),
    ("tzes", "tz"),
    ("elves", "elf"),
    ("wolves", "wolf"),
    ("ies", "y"),
    ("oes", "o"),
    ("men", "man"),
    ("s", ""),
    ("ae", "a"),
    ("i", "us"),
)
_is_common = re.compile(r"(?=[^aeiouy]*[aeiouy])[a-z][a-z-]*|[A-Z]{2,}s?").fullmatch
"""A word that may have a plural: not "Adam", "http" or "k8"."""


def looks_plural(word: str) -> bool:
    if word in IRREGULAR_PLURALS or word in _UNCHANGED or word in _PLURALS_LIKE_SINGULARS:
        return True
    if word.endswith("men"):
        return word not in _NOT_MEN
    return (
        len(word) > 2 and word.endswith("s") and not word.endswith(("ss", "us", "is")) and word not in _SINGULARS_IN_S
    )


def is_plural_form(word: str) -> bool:
    """Whether it looks plural and cannot be a singular too, as "sheep" can."""
    return looks_plural(word) and singular(word) != word


def singular(plural: str) -> str:
    """The singular of a word that is known, from its place in the sentence, to be a plural."""
    if plural in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS[plural]
    if plural in _UNCHANGED or plural in _NOT_MEN:
        return plural
    if plural.endswith("s") and plural[:-1] in _SINGULARS_IN_E:
        return plural[:-1]
    if plural.endswith("es") and plural[:-2] in _SINGULARS_IN_S:
        return plural[:-2]
    return next((plural.removesuffix(ending) + stem for ending, stem in _ENDINGS if plural.endswith(ending)), plural)


def kind_of(noun: str) -> str:
    """A singular, spelled as its plural would give it: no rule tells a "grimpy" from a "grimpie" in "grimpies"."""
    if noun.endswith(("ie", "ise", "use", "sse", "she", "che", "xe", "oe")):
        return singular(f"{noun}s")
    if noun.endswith("s") and noun not in _UNCHANGED and noun not in IRREGULAR_PLURALS.values():
        return singular(f"{noun}es")
    return noun


@lru_cache(4096)
def noun_forms(name: str) -> tuple[str, ...]:
    """All that may be the name's singular or plural, the singular first. Some are no words. A proper name has none."""
    *modifiers, noun = name.split(" ")
    if not _is_common(noun) or not _is_common(kind := _stem(noun)):
        return ()
    plurals = [kind.removesuffix(stem) + ending for ending, stem in (*_ENDINGS, ("es", "")) if kind.endswith(stem)]
    plurals += (plural for plural, one in IRREGULAR_PLURALS.items() if one == kind)
    forms = dict.fromkeys((kind, *(plural[:-1] for plural in plurals), *plurals))
    return tuple(" ".join((*modifiers, form)) for form in forms if _stem(form) == kind)


def _stem(noun: str) -> str:
    return singular(noun) if looks_plural(noun) else kind_of(noun)


def occurs_after(determiners: str, name: object, sentence: str) -> bool:
    """Whether the sentence has the name right after one of the `determiners`, such as "a|an". With none, anywhere."""
    words, text = f" {name}".casefold(), f" {sentence}".casefold()
    before = rf"\b(?:{determiners})(?= )" if determiners else "(?= )"
    ends = (one.end() for one in re.finditer(before, text)) if words in text else ()
    return any(text.startswith(words, end) and not text[end + len(words) :][:1].isalnum() for end in ends)
