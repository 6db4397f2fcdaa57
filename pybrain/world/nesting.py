"""What may lie inside what, as far as names tell. Being in a drawer is not being elsewhere than the kitchen."""

from __future__ import annotations

from pybrain.model.names import has_digits

_WORDS = {
    "container": """
        backpack bag barrel basket bin bottle bowl box briefcase bucket cabinet carton case casket chest crate cup
        cupboard drawer dresser envelope folder freezer fridge handbag jar jug locker oven package parcel pot pouch
        purse refrigerator rucksack sack safe satchel suitcase tin toolbox trunk vase wallet wardrobe
    """,
    "vehicle": "boat bus cab car carriage cart coach ferry metro plane ship subway taxi train tram truck van wagon",
    "room": """
        attic basement bathroom bedroom cellar closet corridor hall hallway kitchen lobby loft lounge office pantry room
        study
    """,
    "area": """
        airport campus capital city continent country county district hospital island kingdom mall neighborhood
        neighbourhood province region state station suburb town university valley village
    """,
    "building": "apartment building castle cottage downstairs flat home hotel house palace upstairs work",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}


def _noun(name: str) -> str:
    """The head of the name, in the singular, if it is listed: "drawer" for "top drawers 2"."""
    words = reversed(name.casefold().partition(" of ")[0].split())
    head = next((word for word in words if word.isalpha() and len(word) > 1), "")
    return next((form for form in (head, head.removesuffix("s"), head.removesuffix("es")) if form in _KINDS), "")


def kind_of(name: str) -> str | None:
    return _KINDS.get(_noun(name))


def inner_kinds(outer: str) -> tuple[str, ...]:
    """The kinds of place that may be in this one."""
    if (kind := kind_of(outer)) in (None, "area"):
        return "container", "vehicle"
    return ("container", "vehicle", "room") if kind == "building" else ("container",)


def may_be_room_of(room: str, building: str) -> bool:
    return (kind_of(room), kind_of(building)) == ("room", "building")


def is_container(name: str) -> bool:
    return kind_of(name) == "container"


def may_lie_in(inner: str, outer: str) -> bool:
    """Whether `inner` may be in `outer` without that being said. Two of a sort, such as two boxes, are apart."""
    return kind_of(inner) in inner_kinds(outer) and _noun(inner) != _noun(outer)


def may_overlap(one: str, other: str) -> bool:
    """For places that are named in English. Paris is in France, and a kitchen may be in either."""
    kinds = [kind_of(name) or ("area" if name[0].isupper() else None) for name in (one, other)]
    return "area" in kinds and not (has_digits(one) and has_digits(other))
