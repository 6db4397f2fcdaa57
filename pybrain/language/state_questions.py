"""Questions about how things stand, and statements to check."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from pybrain.language.lexicon import NUMBERED, POSSESSIVES
from pybrain.language.patterns import whole_matches
from pybrain.language.phrases import Phrase, PhraseFinder
from pybrain.model.queries import CountHeld, HasValue, Holds, IsIn, Lookup, Not, Query, WhereBefore, WhoIsIn

_IS = "is|are|was|were|'s"
_DOES = "does|do|did"
_HAS = "has|have|had|'s"
_HAS_GOT = "(has got|have got|'s got|has|have|had|holds|hold|held|carries|carry|carried|possesses)"
_HAVE = "have|hold|carry|possess"
_HOLDING = "carrying|holding"
_IN = "in|at|inside"
_THINGS = "things|objects|items"
_WHAT = "(what|which things|which objects|which items|what things|what objects|what items)"
_NOT = "(not|no longer)"
_THEY = "[he|she|it|they]"
_WENT = "(went|went back|moved|came|travelled|traveled|got|was taken|was brought|was carried|going|moving|coming)"

_WHERE, _INVENTORY, _HOLDER = (partial(Lookup, attribute=one) for one in ("location", "inventory", "held_by"))
_ALIVE, _DEAD = (partial(HasValue, attribute="alive", value=one) for one in (True, False))


def _denied(build: Callable[..., Query]) -> Callable[..., Query]:
    return lambda **slots: Not(build(**slots))


# Each slot is an argument of the function that builds the query. Earlier forms win, so those with a {property},
# which is an attribute that the grammar knows, come before the ones that would take "in progress" for a place.
_FORMS: dict[str, Callable[..., Query]] = {
    f"where {_IS} {{name}} [located|at]": _WHERE,
    f"where {{name}} {_IS}": _WHERE,
    "where can i|we find {name}": _WHERE,
    f"[in] which|what room|place|location {_IS} {{name}} [in|at]": _WHERE,
    f"where was|were {{name}} [just|right] before {_THEY} {_WENT} to|into {{place}}": WhereBefore,
    f"where was|were {{name}} [just|right] before {_THEY} (entered|entering|reached|reaching) {{place}}": WhereBefore,
    f"where was|were {{name}} [just|right] before {_THEY} (was|were|being|arrived|arriving) in|at {{place}}": (
        WhereBefore
    ),
    "where was|were {name} [just|right] before {place}": WhereBefore,
    "before {place} [,] where was|were {name}": WhereBefore,
    f"{_WHAT} {_IS} {{name}} {_HOLDING}": _INVENTORY,
    f"{_WHAT} {_DOES} {{name}} {_HAVE} [with him|with her|with them|on him|on her]": _INVENTORY,
    f"{_WHAT} {_HAS} {{name}} got": _INVENTORY,
    f"what {_IS} in {{name}} 's inventory|possession": _INVENTORY,
    f"what {{name}} {_IS} {_HOLDING}": _INVENTORY,
    f"what {{name}} {_HAS}": _INVENTORY,
    f"who {_HAS_GOT} {{name}}": _HOLDER,
    f"who {_IS} {_HOLDING} {{name}}": _HOLDER,
    f"how many [{_THINGS}] {_IS} {{name}} {_HOLDING}": CountHeld,
    f"how many {_THINGS} {_IS} in {{name}} 's inventory": CountHeld,
    f"how many {_THINGS} {_DOES} {{name}} {_HAVE}": CountHeld,
    f"how many {_THINGS} {_HAS} {{name}} got": CountHeld,
    f"who {_IS} [there] {_IN} {{place}}": WhoIsIn,
    f"{_WHAT} {_IS} [there] {_IN} {{place}}": lambda place: WhoIsIn(place, items=True),
    f"what|who {_IS} the [current] {{attribute}} of|for {{name}}": Lookup,
    f"what|who {_IS} {{name}} 's [current] {{attribute}}": Lookup,
    f"what|which {{attribute}} {_IS} {{name}} [in]": Lookup,
    f"what|which {{attribute}} {_DOES} {{name}} have": Lookup,
    f"{_IS} the {{property}} of {{name}} {{value}}": HasValue,
    f"{_IS} {{name}} 's {{property}} {{value}}": HasValue,
    f"{_IS} {{name}} [located] {_IN} {{place}}": IsIn,
    f"{_IS} {{name}} {_NOT} {_IN} {{place}}": _denied(IsIn),
    f"{_IS} {{name}} home": lambda name: IsIn(name, "home"),
    f"{_IS} {{name}} alive|living": _ALIVE,
    f"{_IS} {{name}} dead": _DEAD,
    f"{_IS} {{name}} {_HOLDING} {{item}}": Holds,
    f"{_DOES} {{name}} {_HAVE} {{item}}": Holds,
    f"{_HAS} {{name}} got {{item}}": Holds,
    f"{_IS} the {{attribute}} of {{name}} [equal to|set to] {{value}}": HasValue,
    f"{_IS} {{name}} 's {{attribute}} [equal to|set to] {{value}}": HasValue,
    f"[the] {{property}} of {{name}} {_IS} {{value}}": HasValue,
    f"{{name}} 's {{property}} {_IS} {{value}}": HasValue,
    f"{{name}} {_IS} [located] {_IN} {{place}}": IsIn,
    f"{{name}} {_IS} {_NOT} {_IN} {{place}} [anymore|any more|any longer]": _denied(IsIn),
    f"{{name}} {_IS} alive": _ALIVE,
    f"{{name}} {_IS} dead": _DEAD,
    f"{{name}} {_IS} {_NOT} alive": _denied(_ALIVE),
    f"{{name}} {_IS} {_NOT} dead": _denied(_DEAD),
    f"{{name}} {_IS} {_HOLDING} {{item}}": Holds,
    f"{{name}} {_IS} {_NOT} {_HOLDING} {{item}}": _denied(Holds),
    "{name} (has got|have got|has|have|had|holds|carries) {item}": Holds,
    f"{{name}} {_DOES} not {_HAVE} {{item}}": _denied(Holds),
    f"{{name}} no longer {_HAS_GOT} {{item}}": _denied(Holds),
    f"[the] {{attribute}} of {{name}} {_IS} {{value}}": HasValue,
    f"[the] {{attribute}} of {{name}} {_IS} {_NOT} {{value}}": _denied(HasValue),
    f"{{name}} 's {{attribute}} {_IS} {{value}}": HasValue,
    f"{{name}} 's {{attribute}} {_IS} {_NOT} {{value}}": _denied(HasValue),
}


def read_state_question(finder: PhraseFinder) -> Query | None:
    for text, build in _FORMS.items():
        for slots in whole_matches(text, finder.keys, 0, finder.fill):
            phrases = {slot: one for slot, (one, *more) in slots.items() if not more}
            if len(phrases) == len(slots) and all(_is_name(phrases[slot], finder) for slot in slots if slot != "value"):
                if "property" in phrases:
                    phrases["attribute"] = phrases.pop("property")
                typed = "value" if "attribute" not in phrases or phrases["attribute"].name not in NUMBERED else None
                return build(**{slot: one.value if slot == typed else one.name for slot, one in phrases.items()})
    return None


def _is_name(phrase: Phrase, finder: PhraseFinder) -> bool:
    """A pronoun has nothing to stand for here, and "Who has died?" does not ask who holds "died"."""
    if phrase.pronoun or phrase.determiner in POSSESSIVES:
        return False
    if phrase.determiner or phrase.quoted or phrase.proper or not {"has", "have", "had"}.intersection(finder.keys):
        return True
    return all(form != "participle" for _, form in finder.grammar.forms.get(phrase.name.split()[0], ()))
