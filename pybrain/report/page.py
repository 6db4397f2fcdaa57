"""The page: the sections that a brain has, each within its share of the size, in one file."""

from __future__ import annotations

import os
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pybrain.brain import Brain
from pybrain.errors import InputError, InputTypeError
from pybrain.model.answer import Answer
from pybrain.model.files import open_bytes
from pybrain.model.times import from_micros
from pybrain.model.values import checked_text
from pybrain.model.wording import counted, describe_record
from pybrain.report import column, listings
from pybrain.report.census import Census
from pybrain.report.listings import LISTED, Listing
from pybrain.report.text import NAME, Labels, clipped
from pybrain.report.timeline import Timeline
from pybrain.report.transcript import Transcript
from pybrain.write.outputs import output

ROOM = {"timeline": 1_400_000, "transcripts": 2_000_000, "conflicts": 250_000, "facts": 500_000, "unread": 100_000}
"""Bytes for the sections that grow with the log. The others take under 400,000 together."""

_TRANSCRIPTS = 8
_LINES = 12_000
_LINES_AN_EVENT = 20
"""With more lines than this for each event, the timeline has little to show, and the transcript comes first."""
_SURPRISES = 10
_DOCTYPE = "<!doctype html>"


def render_page(brain: Brain, *, title: str | None = None) -> str:
    """The HTML of a page that shows the brain. By default the `title` is the name of its one source, or its file's."""
    if not isinstance(brain, Brain):
        raise InputTypeError(f"a page shows a Brain, not {type(brain).__name__}")
    title = None if title is None else checked_text(title, "the title")
    return brain.log.database.read(lambda: _Page(brain).render(title))


def write_page(brain: Brain, path: str | os.PathLike[str], *, title: str | None = None) -> None:
    """Write the page whole, or not at all. It may replace an earlier page, but no source, brain or other file."""
    if not isinstance(brain, Brain) or not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"expected a Brain and a path, not {type(brain).__name__} and {type(path).__name__}")
    with output(brain.log, path, "a page") as file:
        if not _is_replaceable(Path(path)):
            raise InputError("a page cannot take the place of a file that is not a web page", str(path))
        file.write(render_page(brain, title=title).encode())


def _is_replaceable(target: Path) -> bool:
    if not target.is_file() or target.resolve().suffix.lower() in (".html", ".htm"):
        return True
    with open_bytes(target) as file:
        return file.read(len(_DOCTYPE)) in (b"", _DOCTYPE.encode())


class _Page:
    def __init__(self, brain: Brain) -> None:
        self._brain, self._ledger = brain, brain._ledger
        self._sources = brain.sources()
        self._label = Labels(self._sources)
        self._census = Census(brain.log)
        self._course = brain._memory().course()
        self._broken = brain.conflicts()
        self._timeline = Timeline(brain._views, self._census, len(self._broken), self._label, ROOM["timeline"])
        self._stops = set(self._timeline.steps)

    def render(self, title: str | None) -> str:
        facts = Listing(self._ledger, "fact")
        claims, kinds = listings.contradictions(self._brain, facts), self._census.kinds
        sections = {
            "Timeline": self._stops and self._section("timeline", timeline=self._timeline, census=self._census),
            "Conflicts": self._conflicts(claims or []),
            "Transcript": self._transcripts(),
            "Facts": self._facts(facts, checked=claims is not None),
            "Surprises": self._surprises(),
            "Column": self._column(),
            "Unread": self._unread(),
        }
        if kinds["line"] > _LINES_AN_EVENT * kinds["event"]:
            sections = {"Transcript": sections.pop("Transcript"), **sections}
        style, script = _asset("page.css"), _asset("timeline.js") * bool(self._stops)
        return self._section(
            "page",
            title=title or self._title(),
            sources=self._sources,
            census=self._census,
            steps=self._ledger.log.last,
            sections={name: markup for name, markup in sections.items() if markup},
            style=style,
            script=script,
        )

    def _title(self) -> str:
        database = self._ledger.log.database
        if Path(database.name).is_file():
            return Path(database.name).name
        files = [source for source in self._sources if Path(source).is_absolute()]
        return self._label(files[0]) if len(files) == 1 else "Brain"

    def _conflicts(self, claims: list[Answer]) -> Markup | None:
        if not (self._broken or claims):
            return None
        rules = Counter(violation.rule for conflict in self._broken for violation in conflict.violations)
        return self._fitted("conflicts", 200, events=self._broken, claims=claims, rules=rules)

    def _transcripts(self) -> Markup | None:
        every = [(source, found) for source, found in self._brain.extractions().items() if found.lines]
        shown = [(source, Transcript(found)) for source, found in every[-_TRANSCRIPTS:]]
        return self._fitted("transcripts", _LINES, transcripts=shown, total=len(every)) if shown else None

    def _facts(self, facts: Listing, *, checked: bool) -> Markup | None:
        rules = Listing(self._ledger, "rule", "declaration")
        if not (facts.total or rules.total):
            return None
        return self._fitted("facts", LISTED, facts=facts, rules=rules, checked=checked)

    def _surprises(self) -> Markup | None:
        if len(self._course.steps) < 2:
            return None
        bars = column.surprise_bars(self._course.steps, self._course.bits)
        return self._section("surprises", surprises=self._brain.surprises(_SURPRISES), bars=bars)

    def _column(self) -> Markup | None:
        if len(self._course.steps) < 2:
            return None
        walk = column.Walk(self._course.loc_keys, self._course.settings)
        return self._section("column", walk=walk, side=column.SIDE, shades=column.SHADES)

    def _unread(self) -> Markup | None:
        unread = Listing(self._ledger, "unread")
        return self._fitted("unread", 100, unread=unread) if unread.total else None

    def _fitted(self, name: str, most: int, **values: Any) -> Markup:
        """A section that lists at most so many things, and fewer if those would overrun its room."""
        pieces, size = [], 0
        for piece in self._pieces(name, most=most, **values):
            pieces.append(piece)
            if (size := size + len(piece.encode())) > ROOM[name] and most > 1:
                return self._fitted(name, most * 2 // 3, **values)
        return Markup("".join(pieces))

    def _section(self, name: str, **values: Any) -> Markup:
        return Markup("".join(self._pieces(name, **values)))

    def _pieces(self, name: str, **values: Any) -> Iterator[str]:
        template = _environment().get_template(f"{name}.html")
        return template.generate(label=self._label, cite=self._ledger.log.cite, stops=self._stops, **values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("pybrain.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        clipped=clipped,
        name=lambda text: clipped(text, NAME),
        number="{:,}".format,
        counted=counted,
        described=describe_record,
        moment=lambda micros: from_micros(micros).isoformat(" ", "minutes").removesuffix("+00:00"),
        digest=lambda text: b64encode(sha256(text.encode()).digest()).decode(),
    )
    return environment


def _asset(name: str) -> Markup:
    return Markup((files("pybrain.report") / "templates" / name).read_text("utf-8"))
