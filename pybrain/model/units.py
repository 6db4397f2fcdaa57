"""The units that people write, each with all that it may mean."""

from __future__ import annotations

import re
from collections import Counter
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from math import prod
from typing import NamedTuple, TypeAlias

# Each entry has a unit's spellings, and after "=" its meanings, the usual one first. One with "?" measures something
# else, and is only a guess. A unit without a meaning is a dimension. A definition takes its units' first meanings.
_TABLE = """
    second s sec; millisecond ms msec = 1e-3 s; microsecond us µs μs = 1e-6 s; nanosecond ns = 1e-9 s
    minute min = 60 s; hour h hr = 60 min; day d = 24 h; week wk = 7 d; fortnight = 14 d; calendar
    month mo = 30 days | 28 days | 31 days | 1 calendar; year y yr = 365 days | 366 days | 12 calendar
    decade = 3652 days | 3653 days | 120 calendar; century centuries = 36524 days | 36525 days | 1200 calendar
    meter metre; kilometer kilometre km = 1000 meter; centimeter centimetre cm = 0.01 meter
    millimeter millimetre mm = 0.1 cm; micrometer micrometre micron µm μm = 1e-3 mm; nanometer nanometre nm = 1e-6 mm
    inch inches in = 2.54 cm; foot feet ft = 12 in; yard yd = 3 ft; mile mi = 1760 yd
    hectare ha = 10000 meter^2; acre = 43560 ft^2; mph = mi/h; kph kmh = km/h; knot = 1.852 km/h
    gram g; kilogram kilo kg = 1000 g; milligram mg = 1e-3 g; microgram mcg µg μg = 1e-6 g; tonne = 1000 kg
    liter litre l L = 1000 cm^3; milliliter millilitre ml cc = 1 cm^3; centiliter centilitre cl = 10 ml
    gallon gal = 3.785411784 L | 4.54609 L; quart qt = 946.352946 ml | 1136.5225 ml
    pint = 473.176473 ml | 568.26125 ml; cup = 236.5882365 ml | 250 ml | 284.130625 ml
    tablespoon tbsp = 14.78676478125 ml | 20 ml; teaspoon tsp = 4.92892159375 ml | 5 ml
    euro EUR €; GBP £; USD; dollar $ = 1 dollar | ?1 USD; cent = 0.01 dollar | ?0.01 euro; yen JPY; CHF; CAD; AUD
    lb = 453.59237 g; pound = 1 lb | ?1 GBP; ounce oz = 0.0625 lb | ?29.5735295625 ml | ?28.4130625 ml; stone = 14 lb
    ton = 2000 lb | 1000 kg | 2240 lb; point; pt pts = point | ?473.176473 ml | ?568.26125 ml
    byte; bit = 0.125 byte; kibibyte KiB Ki = 1024 byte; mebibyte MiB Mi = 1024 KiB; gibibyte GiB Gi = 1024 MiB
    tebibyte TiB Ti = 1024 GiB; kilobyte kB kb = 1000 bytes | 1024 bytes; megabyte MB mb = 1000 kB | 1 MiB
    gigabyte GB gb = 1000 MB | 1 GiB; terabyte TB tb = 1000 GB | 1 TiB; petabyte PB = 1000 TB | 1024 TiB
    kilobit kbit = 1000 bit; megabit Mbit = 1000 kbit; gigabit Gbit = 1000 Mbit
    Kb = 1 kbit | 1 kB | 1 KiB; Mb = 1 Mbit | 1 MB | 1 MiB; Gb = 1 Gbit | 1 GB | 1 GiB; Tb = 1000 Gbit | 1 TB | 1 TiB
    bps = bit/s; kbps = kbit/s; Mbps mbps = Mbit/s; Gbps gbps = Gbit/s; Bps = byte/s
    kBps KBps = 1 kB/s | 1 KiB/s; MBps = 1 MB/s | 1 MiB/s; GBps = 1 GB/s | 1 GiB/s
    hertz Hz = 1 s^-1; kilohertz kHz = 1000 Hz; megahertz MHz = 1000 kHz; gigahertz GHz = 1000 MHz
    newton N = 1 kg*meter/s^2; pascal Pa = 1 N/meter^2; hPa = 100 Pa; kPa = 1000 Pa; bar = 100 kPa
    psi = 4.4482216152605 N/in^2; joule J = 1 N*meter; kilojoule kJ = 1000 J; kilocalorie kcal = 4184 J
    calorie cal = 1 kcal | 4.184 J; watt W = 1 J/s; kilowatt kW = 1000 W; megawatt MW = 1000 kW
    milliwatt mW = 1e-3 W; mw = 1 MW | 1 mW; Wh = W*h; kWh = kW*h; ampere amp A; milliampere mA = 1e-3 A; mAh = mA*h
    volt V = 1 W/A; millivolt mV = 1e-3 V; kilovolt kV = 1000 V; megavolt MV = 1000 kV; millihertz mHz = 1e-3 Hz
    kelvin; degree_Celsius degC °C ℃ celsius C = 1 kelvin; degree_Fahrenheit degF °F ℉ fahrenheit F = 5/9 kelvin
    degree deg ° = 1 degree | ?celsius | ?fahrenheit; percent % pct
    dozen = 12; hundred = 100; thousand = 1000; million = 1e6; billion bn = 1e9
    m = meter | ?minute | ?million; M = million | ?meter | ?1 MB | ?1 MiB; MM = mm | ?million; B = byte | ?billion
    k = thousand | ?km | ?kelvin | ?1 kB | ?1 KiB; K = kelvin | ?thousand | ?km | ?1 kB | ?1 KiB; w = week | ?watt
"""
CURRENCIES = frozenset({"dollar", "euro", "pound", "yen", "USD", "GBP", "CHF", "CAD", "AUD"})
_ZEROS = {"degree_Celsius": Fraction("273.15"), "degree_Fahrenheit": Fraction("459.67")}
_WORDINGS = {
    r"\b(?:degrees? |deg )(?=(?:c|f|celsius|fahrenheit)$)": "°",
    r"°(?=celsius|fahrenheit)": "",
    r"\b(?:square|sq) (\w+)|(\w+)²": r"\1\2^2",
    r"\bcubic (\w+)|(\w+)³": r"\1\2^3",
    r" per ": "/",
    r"\*\*": "^",
}
_FACTOR = re.compile(r"(?:^| ?([*/]) ?)([^\s\d*/^]{1,40})(?:\^(-?[1-9]))?")
_MEANING = re.compile(r"(\??)([0-9][-0-9.e/]*)? ?(.*)")
_LONGEST, _MOST_FACTORS, _MOST_MEANINGS = 100, 4, 24

Dimensions: TypeAlias = frozenset[tuple[str, int]]


class Factor(NamedTuple):
    name: str
    size: Fraction
    dimensions: Dimensions


class Unit(NamedTuple):
    """One meaning of a unit's words. If they have others, `taken` says which this is."""

    powers: tuple[tuple[Factor, int], ...] = ()
    guess: bool = False
    taken: tuple[str, ...] = ()

    @property
    def size(self) -> Fraction:
        return prod((factor.size**power for factor, power in self.powers), start=Fraction(1))

    @property
    def dimensions(self) -> Dimensions:
        total = Counter[str]()
        for factor, power in self.powers:
            total.update({name: own * power for name, own in factor.dimensions})
        return frozenset(pair for pair in total.items() if pair[1])

    @property
    def zero(self) -> Fraction | int:
        """The offset of its zero from absolute zero, in this unit. Only temperatures have one."""
        return _ZEROS.get(self.name, 0)

    @property
    def name(self) -> str:
        powers = sorted(self.powers, key=lambda pair: pair[1] < 0)
        if powers and powers[0][1] < 0:
            return " * ".join(f"{factor.name}^{power}" for factor, power in powers)
        named = (f"{'*/'[power < 0]} {one.name}" + f"^{abs(power)}" * (abs(power) != 1) for one, power in powers)
        return " ".join(named).removeprefix("* ")

    def absolute(self, amount: Fraction) -> Fraction:
        return (amount + self.zero) * self.size

    def converted(self, amount: Fraction, unit: Unit) -> Fraction:
        return self.absolute(amount) / unit.size - unit.zero

    def joined(self, other: Unit, power: int) -> Unit:
        powers = (*self.powers, *((factor, own * power) for factor, own in other.powers))
        return Unit(powers, self.guess or other.guess, (*self.taken, *other.taken))


@lru_cache(4096)
def meanings(words: str, *, counts: bool = False) -> tuple[Unit, ...]:
    """Empty for what is no unit. With `counts`, a word such as "requests" is a dimension of its own."""
    if not 0 < len(words) <= _LONGEST:
        return ()
    for wording, plain in _WORDINGS.items():
        words = re.sub(wording, plain, words, flags=re.IGNORECASE)
    return _parsed(words, _spellings(), counts)


def meaning_pairs(ours: tuple[Unit, ...], theirs: tuple[Unit, ...]) -> list[tuple[Unit, Unit]]:
    """The meanings that may go together. One word means one thing, and a year is twelve months, however long."""
    both = list(zip(ours, theirs, strict=True) if ours == theirs else product(ours, theirs))
    return [pair for pair in both if all("calendar" in dict(unit.dimensions) for unit in pair)] or both


def comparable(ours: tuple[Unit, ...], theirs: tuple[Unit, ...]) -> list[tuple[Unit, Unit]]:
    """The pairs that measure the same thing. Guesses count only if there are no others."""
    alike = [(one, other) for one, other in meaning_pairs(ours, theirs) if one.dimensions == other.dimensions]
    return [(one, other) for one, other in alike if not (one.guess or other.guess)] or alike


def _parsed(words: str, known: dict[str, tuple[Unit, ...]], counts: bool = False) -> tuple[Unit, ...]:
    factors = list(_FACTOR.finditer(words))
    if "".join(found[0] for found in factors) != words or len(factors) > _MOST_FACTORS or words[:1] in ("*", "/", " "):
        return ()
    units = [Unit()]
    for sign, word, power in (found.groups() for found in factors):
        stem = word.lower().removesuffix("s")
        # A single letter means nothing in another case, and "ms" is no plural.
        own = known.get(word) or known.get(f"~{word.lower()}") or known.get(f"~{stem}", ())
        if not own and counts and word.isalpha() and word.islower() and len(word) > 2:
            own = (_dimension(stem),)
        units = [one.joined(other, int(power or 1) * (-1 if sign == "/" else 1)) for one in units for other in own]
    return tuple(units) if len(units) <= _MOST_MEANINGS else ()


def _dimension(name: str) -> Unit:
    return Unit(((Factor(name, Fraction(1), frozenset({(name, 1)})), 1),))


@cache
def _spellings() -> dict[str, tuple[Unit, ...]]:
    """The meanings of each spelling. The key "~kwh" has those for "kWh" written in any other case."""
    known: dict[str, tuple[Unit, ...]] = {}
    for entry in re.split(r"[;\n]\s*", _TABLE.strip()):
        spellings, _, definition = entry.partition(" = ")
        name, units, choices = spellings.split()[0], [], definition.split(" | ")
        for guess, amount, words in (_MEANING.findall(choice)[0] for choice in choices if choice):
            unit = _parsed(words, known, counts=True)[0]
            powers = ((Factor(name, Fraction(amount) * unit.size, unit.dimensions), 1),) if amount else unit.powers
            taken = f"{name} as {amount} {words}".replace("  ", " ")
            units.append(Unit(powers, bool(guess), (taken,) if len(choices) > 1 else ()))
        for spelling in spellings.split():
            known[spelling] = tuple(units) or (_dimension(name),)
            if len(spelling) > 1 and (spelling.islower() or f"~{spelling.lower()}" not in known):
                known[f"~{spelling.lower()}"] = known[spelling]
    return known
