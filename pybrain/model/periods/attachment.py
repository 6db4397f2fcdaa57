"""Whether a date plainly belongs to the verb before it, judged by the words between them.

In "we painted the shed on Friday" it does. In "they confirmed the surgery on Friday" it may be the surgery's. Verbs
that arrange or report are too many to list, so the lists name those that are safe, and any other claims little.
"""

from __future__ import annotations

from pybrain.model.periods.regexes import compiled
from pybrain.model.word_lists import any_of

# Their object happens when they do, even if it is an event.
_ATTENDS = any_of("""was were wasn wasnt weren werent had went came saw met ran attended visited watched played hosted
    threw lost passed failed enjoyed loved hated celebrated spent performed taught gave did flew drove rode""")
_HANDLES = any_of("""adopted arrived ate baked began bought broke brought built burned called camped caught cleaned
    climbed cooked crashed danced died drank drew dropped dyed fed fell felt finished fixed graduated hiked hung hurt
    injured installed joined kissed landed launched left lived made married merged moved painted paid planted published
    received released repaired replaced returned sang sat sent shipped signed skied slept sold spoke sprained started
    stayed submitted surfed swam talked took toured traveled travelled tried twisted walked washed woke wore worked
    won wrote""")
_HAS_A_DATE = any_of("""appointment appt booking reservation ticket seat spot slot table room hotel cabin flight train
    bus trip cruise tour vacation holiday leave off plan date deadline meeting call interview job shift gig
    contract lease
    offer invite invitation reminder rsvp deposit class course lesson session workshop conference program exam test
    surgery operation party wedding dinner lunch show concert festival game match race marathon event""")

_DETERMINER = any_of("a an the my our your his her their some")
_PRONOUN = any_of("it me us you him her them")
_PARTICLE = any_of("""'t out up in on off over down back away home here there again too early late together already
    finally just only earlier later sometime once twice""")
_PREPOSITION = any_of("to at in into with on by near around through and")
# These start another clause, or point to some other occasion.
_NO_NOUN = any_of(r"""that those what how why if whether no of as is are am be 're 'm its it hes shes
    theyre theres due set
    free available next until arrives? comes? goes lands expires? returns happens closes moves gets flies takes opens?
    starts? begins? ends? leaves [a-z]{2,20}(?<!th)(?<!morn)(?<!even)(?<!wedd)(?<!meet)(?<!spr)ing""")
_WORD = rf"(?!(?:{_DETERMINER}|{_PREPOSITION}|{_NO_NOUN}) )\S+ (?:'s )?"
_THING = f"(?:{_PRONOUN} |{_DETERMINER} (?:[a-z]+ing |{_WORD})(?:{_WORD}){{0,2}}|(?:{_WORD}){{1,2}})"
_PARTICLES = f"(?:{_PARTICLE} ){{0,2}}"

# "They fitted me in on Friday" is an appointment.
_BARE = f"(?:{_PRONOUN} (?!in |down ))?{_PARTICLES}"
_COMPANY = f"{_BARE}(?:(?:at|with) {_THING})?"
_PLAIN = f"{_PARTICLES}{_THING}?(?:{_PARTICLES}{_PREPOSITION} {_THING}){{0,2}}{_PARTICLES}"
_UNDATED = f"(?!(?:.* )?{_HAS_A_DATE}s? ){_PLAIN}"

_PAST_CLAUSES = (
    rf"\S+ {_COMPANY}",
    f"(?:went|tried) (?:for |[a-z]+ing )?{_PLAIN}",
    f"{_ATTENDS} {_PLAIN}",
    f"{_HANDLES} {_UNDATED}",
    f"(?:won|finished) (?=the |my |our ){_PLAIN}",
    rf"(?:did|didn|didnt) (?:'t )?(?:i |we |you |he |she |they )?(?:go [a-z]+ing|\S+) {_UNDATED}",
    # "I got a table" may be "I have got one".
    f"got (?!an? |[NC]){_UNDATED}",
)
# Few verbs look from the future to something that is over, so here any verb will do.
_FUTURE_REST = rf"(?:{_PRONOUN} |be |go |[a-z]+ly )?(?:\S+ )?(?:to \S+ |[a-z]+ing )?{_PLAIN}"
_WILL_ATTEND = any_of("be at to attend take have do go catch host run play see watch start make join give lead throw")
_OTHER_OCCASION = rf"""\b(?:that|those|of|what|how)[ ]
    |^(?!{_WILL_ATTEND} )\S+ (?:the|our) (?:\S+ )?{_HAS_A_DATE} $
    |\b{_DETERMINER} (?:\S+ ){{1,2}}(?:[a-z]+[a-df-z]ed|taken|shot|made|sent|written|given|bought|held) $"""


def is_bare(words: str) -> bool:
    """Whether the words between a verb and a date name nothing that could have a date of its own."""
    return bool(compiled(_BARE).fullmatch(words))


def past_verb_owns(words: str) -> bool:
    """The words run from the verb up to the date."""
    return any(compiled(clause).fullmatch(words) for clause in _PAST_CLAUSES)


def future_verb_owns(words: str) -> bool:
    """The words run from after "will", "I'm flying" or the like up to the date."""
    return not compiled(_OTHER_OCCASION).search(words) and bool(compiled(_FUTURE_REST).fullmatch(words))
