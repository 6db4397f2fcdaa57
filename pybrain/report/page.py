"""The page: the sections that a brain has, each within its share of the size, in one file."""

from __future__ import annotations

import os
from base64 import b64encode
from collections import Counter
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
from pybrain.model.values import checked_text
from pybrain.model.wording import counted, describe_record
from pybrain.records import Entry
from pybrain.report import column
from pybrain.report.contents import LISTED, Contents, contradictions
from pybrain.report.text import NAME, Labels, legible
from pybrain.report.timeline import Slider
from pybrain.report.transcript import LinkedTranscript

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
    return brain.in_snapshot(lambda: _Page(brain).render(title))


def write_page(brain: Brain, path: str | os.PathLike[str], *, title: str | None = None) -> None:
    """Write the page whole, or not at all. It may replace an earlier page, but no source, brain or other file."""
    if not isinstance(brain, Brain) or not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"expected a Brain and a path, not {type(brain).__name__} and {type(path).__name__}")
    with brain.open_output(path) as file:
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
        self._brain = brain
        self._sources = brain.sources()
        self._label = Labels(self._sources)
        self._contents = Contents(brain)
        self._trajectory = brain.trajectory()
        self._broken = brain.conflicts()
        self._timeline = Slider(brain, self._contents, len(self._broken), self._label, ROOM["timeline"])
        self._stops = set(self._timeline.steps)

    def render(self, title: str | None) -> str:
        fact_steps, facts = self._contents.listing("fact")
        claims, kinds = contradictions(self._brain, facts), self._contents.kinds
        has_path = len(self._trajectory.steps) > 1
        sections = {
            "Timeline": self._stops and self._section("timeline", timeline=self._timeline, contents=self._contents),
            "Conflicts": self._conflicts(claims or []),
            "Transcript": self._transcripts(),
            "Facts": self._facts(fact_steps, facts, checked=claims is not None),
            "Surprises": has_path and self._surprises(),
            "Column": has_path and self._column(),
            "Unread": self._unread(),
        }
        if kinds["line"] > _LINES_AN_EVENT * kinds["event"]:
            sections = {"Transcript": sections.pop("Transcript"), **sections}
        style, script = _asset("page.css"), _asset("timeline.js") * bool(self._stops)
        return self._section(
            "page",
            title=title or self._title(),
            sources=self._sources,
            contents=self._contents,
            steps=len(self._brain),
            sections={name: markup for name, markup in sections.items() if markup},
            style=style,
            script=script,
        )

    def _title(self) -> str:
        if self._brain.path:
            return self._brain.path.name
        files = [source for source in self._sources if Path(source).is_absolute()]
        return self._label(files[0]) if len(files) == 1 else "Brain"

    def _conflicts(self, claims: list[Answer]) -> Markup | None:
        if not (self._broken or claims):
            return None
        rules = Counter(violation.rule for conflict in self._broken for violation in conflict.violations)
        return self._section("conflicts", 200, events=self._broken, claims=claims, rules=rules)

    def _transcripts(self) -> Markup | None:
        every = [(source, found) for source, found in self._brain.extractions().items() if found.lines]
        shown = [(source, LinkedTranscript(found)) for source, found in every[-_TRANSCRIPTS:]]
        return self._section("transcripts", _LINES, transcripts=shown, total=len(every)) if shown else None

    def _facts(self, steps: list[int], facts: list[Entry], *, checked: bool) -> Markup | None:
        rule_steps, rules = self._contents.listing("rule", "declaration")
        if not (facts or rules):
            return None
        relation = self._brain.log.column("relation")
        counts = {"relations": Counter(relation[step - 1] for step in steps), "all_rules": len(rule_steps)}
        return self._section("facts", LISTED, facts=facts, rules=rules, checked=checked, **counts)

    def _surprises(self) -> Markup:
        bars = column.surprise_bars(self._trajectory.steps, self._trajectory.bits)
        return self._section("surprises", surprises=self._brain.surprises(_SURPRISES), bars=bars)

    def _column(self) -> Markup:
        walk = column.Walk(self._trajectory.loc_keys, self._trajectory.settings)
        return self._section("column", walk=walk, side=column.SIDE, shades=column.SHADES)

    def _unread(self) -> Markup | None:
        steps, unread = self._contents.listing("unread")
        return self._section("unread", 100, unread=unread, total=len(steps)) if unread else None

    def _section(self, name: str, most: int = 1, **values: Any) -> Markup:
        """One that lists things lists at most so many, and fewer if those would overrun its room."""
        template, pieces, size = _environment().get_template(f"{name}.html"), [], 0
        shared = {"label": self._label, "cite": self._brain.evidence, "stops": self._stops}
        for piece in template.generate(most=most, **shared, **values):
            pieces.append(piece)
            if most > 1 and (size := size + len(piece.encode())) > ROOM[name]:
                return self._section(name, most * 2 // 3, **values)
        return Markup("".join(pieces))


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
        legible=legible,
        name=lambda text: legible(text, NAME),
        number="{:,}".format,
        counted=counted,
        described=describe_record,
        moment=lambda time: time.isoformat(" ", "minutes").removesuffix("+00:00"),
        digest=lambda text: b64encode(sha256(text.encode()).digest()).decode(),
    )
    return environment


def _asset(name: str) -> Markup:
    return Markup((files("pybrain.report") / "templates" / name).read_text("utf-8"))
