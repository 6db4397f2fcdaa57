"""The words that the fact grammar knows. A verb or an adjective that is missing is still read, with more caution."""

from __future__ import annotations

from pybrain.language.lexicon import word_set
from pybrain.language.verbs import IRREGULAR, regular_past, third_person

STATIVE_VERBS = word_set("""
    admire adore allow apply border cause concern consist cost define depend deserve dislike distrust enjoy envy equal
    exceed exist extend fear fit forbid hate implement imply involve know last like love manage match matter mean
    mentor need outrank override permit prefer prevent qualify represent require resemble respect speak supervise
    support teach trust understand want weigh
""")
"""Verbs that move nobody and nothing."""

HAVING_VERBS = word_set("belong contain cover have include lack own")
"""Verbs of state that may yet say where a thing is."""

LASTING_VERBS = word_set("author build compose create design develop direct discover found invent paint publish write")
"""Verbs whose past stays true: whoever wrote a book is its writer for good."""

VERBS = (
    STATIVE_VERBS
    | HAVING_VERBS
    | LASTING_VERBS
    | frozenset(IRREGULAR)
    | word_set("""
        accept access add affect answer approve archive assign attack attend audit avoid bark bite block boil borrow
        break breathe call cancel carry change charge chase check choose clean climb close collect compile connect
        consume control convert cook copy crash cross cry dance defeat delete deliver deploy destroy disable download
        draw drink drop earn eat edit employ enable encrypt end enter execute export fail feed fight find finish float
        follow freeze generate glow grant greet grow guard handle hear help hit host hug hunt ignore import install
        invite join jump keep kill laugh launch learn limit listen live load lock log look lose maintain meet melt
        merge migrate modify monitor move notify obey offer open operate orbit pass pay play prepare print process
        produce protect pull push reach read receive reject release remove renew repair replace request reset restart
        retain retry return review ring save scare see send serve share shine ship sign sing sink sleep smell smile
        smoke start stay stop store study submit succeed talk test touch track train travel trigger unlock update
        expire inherit provide report upload use validate verify view visit vote wait walk watch wear win work
    """)
)

REPORTING_VERBS = word_set("""
    allege announce appear argue assert assume believe claim deny doubt dream expect feel guess hope imagine insist
    intend mention plan pretend promise reckon say seem sound state suggest suppose suspect swear tell tend think try
    wish wonder become
""")
"""What follows them is somebody's word, or not yet so."""

BEFORE_INFINITIVES = word_set("""
    able agree aim allowed attempt begin bound choose continue decide eager expected fail free hate have has learn like
    love manage need prefer prepare ready refuse required said start thought used want willing
""")

NOUN_OR_VERB = word_set("plan plans state states claims sound")
"""Forms of those verbs that are more often nouns."""

_MORE_IRREGULAR = """
    bite bit bitten, break broke broken, build built built, choose chose chosen, draw drew drawn, drink drank drunk,
    eat ate eaten, feed fed fed, fight fought fought, find found found, forbid forbade forbidden, freeze froze frozen,
    grow grew grown, hear heard heard, hit hit hit, keep kept kept, know knew known, lose lost lost, mean meant meant,
    meet met met, pay paid paid, read read read, ring rang rung, see saw seen, send sent sent, shine shone shone,
    sing sang sung, sink sank sunk, sleep slept slept, speak spoke spoken, teach taught taught, wear wore worn,
    understand understood understood, win won won, write wrote written, override overrode overridden
"""
_IRREGULAR = IRREGULAR | {base: (past, done) for base, past, done in map(str.split, _MORE_IRREGULAR.split(","))}


def present(verb: str) -> str:
    """The third person singular, after which a verb's relation is named."""
    return "has" if verb == "have" else third_person(verb)


def _forms(verbs: frozenset[str], which: int) -> dict[str, str]:
    spellings = (
        (verb, _IRREGULAR[verb][which] if verb in _IRREGULAR else regular_past(verb)) for verb in sorted(verbs)
    )
    return {form: verb for verb, forms in spellings for form in forms.split("|")}


PRESENTS = {present(verb): verb for verb in VERBS | REPORTING_VERBS}
PASTS = _forms(VERBS, 0)
PARTICIPLES = _forms(VERBS, 1)

HEDGES = word_set("""
    alleged apparent approximate certain countless doubtful false hypothetical imaginary improbable multiple numerous
    occasional possible potential presumed probable purported rumored rumoured so-called supposed uncertain unclear
    unlikely untrue various would-be typical
""")
"""Words that take back part of what is said, beside those that are function words."""

ADJECTIVES = word_set("""
    black blue brown golden gray green grey orange pink purple red silver white yellow
    big deep fat heavy high huge large little long low narrow short small tall thick thin tiny wide
    flat round square cold cool dry hot warm wet hard rough sharp smooth soft bitter sour spicy sweet bright dark dull
    angry brave calm clever friendly gentle happy honest kind lazy lonely loud mean nice polite proud quiet rude sad
    shy silly smart strong weak wise wild tame fierce ugly lovely pretty furry hairy healthy hungry thirsty sick
    fast quick slow new old young rich poor cheap clean dirty empty full fresh free safe secure open busy idle ready
    active inactive valid invalid public private internal external urgent critical optional mandatory stale overdue
    absent present eligible responsible compatible dependent afraid fond aware similar different equal adjacent
    male female wooden metallic mortal rare common good bad online offline due exempt
    bubbly burly chilly costly cowardly cuddly curly deadly elderly holy jolly lively oily prickly scaly sly smelly
    timely unfriendly unruly wily woolly
    bored excited interested married retired scared tired worried
""")
ADJECTIVE_ENDINGS = ("able", "ible", "ous", "ful", "less")
NATIONALITIES = word_set("french dutch greek german swiss thai czech welsh korean european")
NATIONALITY_ENDINGS = ("ish", "ese", "ian", "ican")

STATE_WORDS = word_set("alive dead alone away down early inside late off on out outside up")
"""Function words that can stand after "is" as an adjective does."""

DISPLACED = word_set("""
    aboard abroad absent adrift ashore asleep away back corpse deceased down downstairs free ghost gone home indoors
    inside lifeless loose lost missing off offstage out outdoors outside overboard overseas present underground up
    upstairs captive prisoner hostage empty full empty-handed bearer carrier holder
""")
"""What, said of somebody or something, may mean that they have moved, died or changed hands."""

PASSING_STATES = word_set("available busy idle late offline online open ready sick due overdue necessary")
"""After "a server is", these tell of one server and not of all."""

NOUNS_IN_LY = word_set(
    "ally anomaly assembly belly bully butterfly dragonfly family firefly fly jelly lily reply supply"
)
PLURAL_MODIFIERS = word_set("accounts analytics arts customs operations payments sales savings settings sports systems")
NOUN_ENDINGS = ("ing", "tion", "sion", "ness", "ity", "ism", "ship")

KINDS_OF = word_set("kind kinds type types sort species instance")

PREPOSITIONS = word_set("""
    about above across after against around as at before behind below beside between by during for from in inside into
    near of on onto over through to toward towards under via with within without
""")
SIDES = word_set("""
    north south east west northeast northwest southeast southwest north-east north-west south-east south-west
    left right
""")

ATTRIBUTES = word_set("""
    algorithm branch category currency encoding format language method mode name protocol region scheme theme
    timezone type unit zone level
""")
"""Nouns whose value may be a plain word, as in "The log format is text"."""

THRESHOLDS = word_set("allowance budget cap limit maximum minimum quota threshold timeout")
QUANTITIES = THRESHOLDS | word_set("""
    age amount balance capacity cost count delay depth distance duration fee height income interval latency length
    lifetime number period population price rate salary score size speed temperature time total value volume weight
    width
""")
"""Nouns that stand for an amount."""

DIMENSIONS = {"old": "age", "tall": "height", "high": "height", "long": "length", "wide": "width", "deep": "depth"}
"""The attribute that "3 metres tall" gives."""

MEASURING_VERBS = {"WEIGHS": "WEIGHT", "COSTS": "PRICE"}

COMPARATIVES = {
    "older": ("AGE", "GREATER_THAN"),
    "younger": ("AGE", "LESS_THAN"),
    "taller": ("HEIGHT", "GREATER_THAN"),
    "longer": ("LENGTH", "GREATER_THAN"),
    "shorter": ("LENGTH", "LESS_THAN"),
    "wider": ("WIDTH", "GREATER_THAN"),
    "deeper": ("DEPTH", "GREATER_THAN"),
    "heavier": ("WEIGHT", "GREATER_THAN"),
    "lighter": ("WEIGHT", "LESS_THAN"),
    "bigger": ("SIZE", "GREATER_THAN"),
    "larger": ("SIZE", "GREATER_THAN"),
    "smaller": ("SIZE", "LESS_THAN"),
    "faster": ("SPEED", "GREATER_THAN"),
    "slower": ("SPEED", "LESS_THAN"),
    "cheaper": ("PRICE", "LESS_THAN"),
    "higher": ("HEIGHT", "GREATER_THAN"),
    "lower": ("HEIGHT", "LESS_THAN"),
}
"""The attribute that each compares with an amount, and how."""

SYNONYMS = {f"{fit}_{word}": "FITS_IN" for fit in ("FITS", "CAN_FIT") for word in ("IN", "INSIDE", "INTO", "WITHIN")}
