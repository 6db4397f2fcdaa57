"""The tables of what can be said of a subject, and the relation that each form names."""

from __future__ import annotations

from msgspec import Struct


class Form(Struct, frozen=True):
    """`relation` and `role` name the slots that they are made of. The last other slot is the object."""

    relation: str
    inverted: bool = False
    role: str = ""
    doubt: int = 0


VALUE = "HAS_VALUE"
"""The relation of a plain "is" before a value. What it comes to depends on the subject."""

COMPLEMENTS: dict[str, Form] = {
    "{kind}": Form("IS_A"),
    "(a kind of|a type of|a sort of|a species of|an instance of) {singular}": Form("IS_A"),
    "(a kind of|a type of|kinds of|types of) {plural}": Form("IS_A"),
    "{quality}": Form("IS"),
    "{value}": Form(VALUE),
    "(set to|exactly) {value}": Form(VALUE),
    "{bound}": Form(VALUE),
    "{measure} {dimension}": Form("{dimension}"),
    "a|an|the {role} of {objects}": Form("{role}_OF", role="{role}"),
    "{roles} of {objects}": Form("{roles}_OF", role="{roles}"),
    "{owner} 's {role}": Form("{role}_OF", role="{role}"),
    "[a] part of {objects}": Form("PART_OF"),
    "[located|situated] [to the|on the] {side} of {objects}": Form("{side}_OF"),
    "{comparative} than {compared}": Form("{comparative}_THAN"),
    "more {adjective} than {compared}": Form("MORE_{adjective}_THAN"),
    "less {adjective} than {compared}": Form("MORE_{adjective}_THAN", inverted=True),
    "{participle} by {objects}": Form("{participle}", inverted=True),
    "{adjective} {preposition} {objects}": Form("{adjective}_{preposition}", doubt=1),
    "in|inside|at {places}": Form("IS_IN"),
    "located in {places}": Form("LOCATED_IN"),
    "above|over {places}": Form("ABOVE"),
    "below|under|beneath|underneath {places}": Form("BELOW"),
    "(next to|beside) {places}": Form("NEXT_TO"),
    "in front of {places}": Form("IN_FRONT_OF"),
    "behind {places}": Form("BEHIND"),
    "near {places}": Form("NEAR"),
    "on {places}": Form("ON"),
    "from {places}": Form("FROM"),
    "holding|carrying {objects}": Form("HOLDS"),
}
"""What may follow "is"."""

LASTING_COMPLEMENTS: dict[str, Form] = {
    "born in|on {objects}": Form("BORN_IN"),
    "{lasting} by {objects}": Form("{lasting}", inverted=True),
    "{made} in {objects}": Form("{made}_IN"),
}
"""What may follow "was", and is still so."""

ACTIONS: dict[str, Form] = {
    "{verb} {objects}": Form("{verb}"),
    "{verb} {link} {objects}": Form("{verb}_{link}"),
    "{verb} {particle} {link} {objects}": Form("{verb}_{particle}_{link}"),
    "consist|consists of {objects}": Form("CONSISTS_OF"),
    "{verb} {noun} {link} {objects}": Form("{verb}_{noun}_{link}", doubt=1),
    "{have} a|an {role} of {measure}": Form("{role}"),
    "lie|lies|stand|stands [to the] {side} of {objects}": Form("{side}_OF"),
    "{intransitive}": Form("DOES"),
}
"""Phrases with any other verb."""

MODALS = {
    "(can|is able to|are able to)": ("CAN", False),
    "(can not|can never|is not able to|are not able to|is unable to|are unable to)": ("CAN", True),
    "(must|has to|have to|needs to|need to|is required to|are required to)": ("MUST", False),
    "(does not have to|do not have to|need not|is not required to|are not required to)": ("MUST", True),
    "must not|never": ("MUST_NOT", False),
    "is|are allowed|permitted to": ("ALLOWED_TO", False),
    "is|are not allowed|permitted to": ("ALLOWED_TO", True),
}
"""What may come before a verb: the start of its relation, and whether that is negated."""

BOUNDS = {
    "(more than|greater than|over|above)": ("GREATER_THAN", False),
    "(less than|fewer than|under|below)": ("LESS_THAN", False),
    "(at least|no less than|no fewer than|greater than or equal to)": ("LESS_THAN", True),
    "(at most|no more than|no longer than|less than or equal to)": ("GREATER_THAN", True),
    "equal to": ("EQUALS_VALUE", False),
}
TRAILING_BOUNDS = {
    "or more|greater|longer|higher|above|over": ("LESS_THAN", True),
    "or less|fewer|shorter|lower|below|under": ("GREATER_THAN", True),
}
COMPARISONS = ("GREATER_THAN", "LESS_THAN", "EQUALS_VALUE")
COMPARING_VERBS = {"EXCEEDS": "GREATER_THAN", "EQUALS": "EQUALS_VALUE"}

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
