"""The options of an extraction, checked once and kept in a form that JSON can hold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, force_setattr

from pybrain.causal.cues import DEFAULT_CUES
from pybrain.causal.mask import REASONS, ExcludedRange, ExclusionReason
from pybrain.errors import InputError
from pybrain.model.values import wrong_type

_Name = Annotated[str, Meta(min_length=1)]
_Cue = Annotated[str, Meta(min_length=1, max_length=100)]
_Names = Annotated[tuple[_Name, ...], Meta(min_length=1)]
_Weight = Annotated[float, Meta(ge=0, le=100)]
_Count = Annotated[int, Meta(ge=1, le=1000)]


class LinkSettings(Struct, frozen=True, kw_only=True):
    """Every option of `extract_links`. `of` makes one from the options as users write them."""

    gm: _Names | None = None
    actors: tuple[tuple[_Name, _Names], ...] = ()
    """Each speaker with the name of their character, and then its aliases."""
    exclude: tuple[ExcludedRange, ...] = ()
    """Further lines to leave out, each range as `(first, last)` or `(first, last, reason)`, counted from 0."""
    detect: tuple[ExclusionReason, ...] = REASONS
    """The kinds of line to leave out. Without "combat", fights are linked too."""
    cues: tuple[tuple[str, tuple[_Cue, ...]], ...] = ()
    """Lists of plain phrases, in place of those with the same names in `DEFAULT_CUES`."""

    k_local: _Count = 8
    """How many lines an intent looks ahead. It is 5 without a game master."""
    strong_threshold: _Weight = 0.35
    weak_threshold: _Weight = 0.1
    """The least score for a question. It is 0.25 without a game master."""
    share_with_strong: bool = False
    """A question may claim a line that a strong intent has. It is on without a game master."""
    skip_questions: bool = False
    """A line that only asks back is no reply. It is on without a game master."""
    yield_to_nearer: bool = True
    """The search for a reply ends at another speaker's intent. It is off without a game master."""
    match_uptake: bool = True
    """A game master's line must take a strong intent up, and gains `uptake_boost` if it plainly does."""
    uptake_boost: _Weight = 0.25
    half_distance: Annotated[float, Meta(ge=0.1, le=1000)] = 2.0
    """A reply's distance scores 1 / (1 + (distance / `half_distance`) ^ `steepness`)."""
    steepness: Annotated[float, Meta(ge=0, le=20)] = 2.2
    lexical_weight: _Weight = 0.5
    """That is multiplied by 1 + `lexical_weight` × the share of words that both lines have."""
    answer_boost: _Weight = 0.15
    """What opening with a yes or a no adds. It is 0.4 without a game master."""

    idf: bool = False
    """Rare words weigh more. This and the next two options made little difference where they were measured."""
    penalize_monologues: bool = False
    """A reply of more than `monologue_words` scores less."""
    monologue_words: _Count = 60
    match_addressees: bool = False
    """`addressee_boost` is added if the lines address each other, and taken off if one addresses a third person."""
    addressee_boost: _Weight = 0.3

    combat_terms: _Count = 6
    """So many terms within `combat_window` lines start a fight, which ends after `combat_gap` lines without any."""
    combat_window: _Count = 12
    combat_gap: _Count = 60
    preamble_lines: _Count = 200
    """The most lines that the talk before a game may take. `break_lines` is the same for a break."""
    break_lines: _Count = 150

    def __post_init__(self) -> None:
        for field in _FIELDS:
            if (value := getattr(self, field.name)) is not field.default:
                try:
                    force_setattr(self, field.name, msgspec.convert(value, field.type))
                except (msgspec.ValidationError, UnicodeError) as error:
                    raise InputError(f"the link option {field.name} cannot be {value!r:.80}: {error}") from None
        for name, _ in self.cues:
            if name not in DEFAULT_CUES:
                raise _unknown("cue list", name, list(DEFAULT_CUES))

    @classmethod
    def of(cls, gm: str | Iterable[str] | None = None, **options: object) -> Self:
        """An option that is left out, or is `None`, takes its default. Some defaults differ when there is no `gm`."""
        values = dict(_WITHOUT_GM) if gm is None else {}
        for name, value in {"gm": gm, **options}.items():
            if name not in cls.__struct_fields__:
                raise _unknown("link option", name, cls.__struct_fields__)
            if value is not None:
                values[name] = _as_field(name, value)
        return cls(**values)

    def given(self) -> dict[str, Any]:
        """The options that differ from the defaults, as JSON values that `of` and `extract_links` take back."""
        defaults = asdict(LinkSettings.of() if self.gm is None else LinkSettings())
        changed = {name: value for name, value in asdict(self).items() if value != defaults[name]}
        changed.update({name: dict(changed[name]) for name in _TABLES if name in changed})
        return msgspec.json.decode(msgspec.json.encode(changed), type=dict[str, Any])


_FIELDS = msgspec.structs.fields(LinkSettings)
_TABLES = ("actors", "cues")
_WITHOUT_GM: dict[str, Any] = {
    "detect": ("ooc_hard", "noise"),
    "k_local": 5,
    "weak_threshold": 0.25,
    "answer_boost": 0.4,
    "share_with_strong": True,
    "skip_questions": True,
    "yield_to_nearer": False,
}


def _as_field(name: str, value: object) -> object:
    """An option in the shape of its field, from the shapes that are natural to write."""
    if name in _TABLES:
        if not isinstance(value, Mapping):
            raise wrong_type(f"the link option {name}", "a mapping", value)
        return [(key, _as_list(value[key])) for key in sorted(value, key=str)]
    return _as_list(value) if name in ("gm", "detect", "exclude") else value


def _as_list(value: object) -> object:
    if isinstance(value, str):
        return [value]
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return list(value) if isinstance(value, Iterable) and not isinstance(value, Mapping) else value


def _unknown(kind: str, name: str, known: Sequence[str]) -> InputError:
    close = get_close_matches(name, known, 1)
    hint = f"did you mean {close[0]!r}?" if close else f"there are {', '.join(known)}"
    return InputError(f"there is no {kind} {name!r}; {hint}")
