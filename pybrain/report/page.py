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

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pybrain.brain import Brain
from pybrain.cases import Judgement
from pybrain.causal import Recap
from pybrain.errors import InputError, InputTypeError
from pybrain.model.answer import Answer
from pybrain.model.files import open_bytes
from pybrain.model.values import checked_text
from pybrain.model.wording import counted, describe_record
from pybrain.records import Entry
from pybrain.report import column
from pybrain.report.cases import BOUNDARY, CaseLog, case_log_of, find_case_log
from pybrain.report.contents import LISTED, Contents, contradictions
from pybrain.report.graph import process_graphs
from pybrain.report.grid import CaseGrid
from pybrain.report.histories import ROUTES, Histories
from pybrain.report.text import NAME, Labels, duration, legible, opening
from pybrain.report.timeline import Slider
from pybrain.report.transcript import LinkedTranscript

SIZE = 4_850_000
"""Bytes for all sections. The transcripts and the cases share what the others leave."""
ROOM = {"timeline": 1_000_000, "recaps": 800_000, "conflicts": 250_000, "facts": 500_000, "unread": 100_000}
ROOM |= {"cases": 100_000, "paths": 400_000, "variants": 150_000}
"""The most for each of the other sections that grow with the log."""

_TRANSCRIPTS = 8
_LINES = 20_000
_LINES_AN_EVENT = 20
"""With more lines than this for each event, the timeline has little to show, and the transcript comes first."""
_FEW_EVENTS = 10
"""Then fewer than this, if they are only what players declared, make no timeline."""
_SURPRISES = 10
_SHORTEST_STREAM = 50
_STANDS_OUT = 1.5
"""In a shorter stream, or one whose highest surprise is less than so many times the median, nearly all is new."""
_SCRIPTED = ("Timeline", "Transcript", "Cases")
_DOCTYPE = "<!doctype html>"


def render_page(brain: Brain, *, title: str | None = None, attribute: str | None = None) -> str:
    """The HTML of a page that shows the brain. By default the `title` is the name of its one source, or its file's.

    Cases follow the `attribute`: by default their actions, or else the attribute that changes most often.
    """
    if not isinstance(brain, Brain):
        raise InputTypeError(f"a page shows a Brain, not {type(brain).__name__}")
    title = None if title is None else checked_text(title, "the title")
    return brain.in_snapshot(lambda: _Page(brain, attribute).render(title))


def write_page(
    brain: Brain, path: str | os.PathLike[str], *, title: str | None = None, attribute: str | None = None
) -> None:
    """Write the page whole, or not at all. It may replace an earlier page, but no source, brain or other file."""
    if not isinstance(brain, Brain) or not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"expected a Brain and a path, not {type(brain).__name__} and {type(path).__name__}")
    with brain.open_output(path) as file:
        if not _is_replaceable(Path(path)):
            raise InputError("a page cannot take the place of a file that is not a web page", str(path))
        file.write(render_page(brain, title=title, attribute=attribute).encode())


def _is_replaceable(target: Path) -> bool:
    if not target.is_file() or target.resolve().suffix.lower() in (".html", ".htm"):
        return True
    with open_bytes(target) as file:
        return file.read(len(_DOCTYPE)) in (b"", _DOCTYPE.encode())


class _Page:
    def __init__(self, brain: Brain, attribute: str | None) -> None:
        self._brain = brain
        self._sources = brain.sources()
        self._label = Labels(self._sources)
        self._contents = contents = Contents(brain)
        self._broken = brain.conflicts()
        self._cases = find_case_log(brain, contents) if attribute is None else case_log_of(brain, contents, attribute)
        events = contents.kinds["event"]
        self._is_mostly_talk = contents.kinds["line"] > _LINES_AN_EVENT * events
        self._timeline = None
        if not (self._is_mostly_talk and events == contents.plausible_events < _FEW_EVENTS):
            self._timeline = Slider(brain, contents, self._cases, len(self._broken), self._label, ROOM["timeline"])
        self._stops = set(self._timeline.steps if self._timeline else ())

    def render(self, title: str | None) -> str:
        fact_steps, facts = self._contents.listing("fact")
        claims = contradictions(self._brain, facts)
        transcripts, total = self._transcripts()
        games = [transcript for transcript in transcripts if transcript.recap and _has_attempts(transcript.recap)]
        unusual = self._cases.unusual() if self._cases else []
        sections = {
            **(self._overview(self._cases, unusual) if self._cases else {}),
            "Timeline": self._stops and self._section("timeline", timeline=self._timeline, contents=self._contents),
            "Conflicts": self._conflicts(claims or []),
            "Recap": games and self._section("recaps", LISTED, transcripts=games, total=total),
            "Transcript": None,
            "Facts": self._facts(fact_steps, facts, checked=claims is not None),
            **self._stream(),
            "Unread": self._unread(),
        }
        if transcripts:
            room = _room_beside(sections) // (2 if self._cases else 1)
            sections["Transcript"] = self._section("transcripts", _LINES, room, transcripts=transcripts, total=total)
        if self._cases:
            sections["Histories"] = self._histories(self._cases, unusual, _room_beside(sections))
        if self._is_mostly_talk:
            sections = {"Recap": None, "Transcript": None} | sections
        # Each script is a block of one module, so that they share only what is common.
        scripts = [f"{{\n{_asset(f'{name.lower()}.js')}}}\n" for name in _SCRIPTED if sections.get(name)]
        return self._section(
            "page",
            title=title or self._title(),
            sources=self._sources,
            contents=self._contents,
            steps=len(self._brain),
            sections={name: markup for name, markup in sections.items() if markup},
            style=Markup(_asset("page.css")),
            script=scripts and Markup("".join([_asset("common.js"), *scripts])),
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

    def _transcripts(self) -> tuple[list[LinkedTranscript], int]:
        """The latest, and how many there are."""
        every = [(source, found) for source, found in self._brain.extractions().items() if found.lines]
        return [
            LinkedTranscript(f"t{number}", source, found, self._brain.recap(source) if found.gms else None)
            for number, (source, found) in enumerate(every[-_TRANSCRIPTS:], 1)
        ], len(every)

    def _overview(self, log: CaseLog, unusual: list[Judgement]) -> dict[str, Any]:
        """The sections of a case log. That of the histories has its place, and is filled last."""
        grid = CaseGrid(log) if log.is_comparable else None
        return {
            "Cases": self._section("cases", 200, log=log, contents=self._contents),
            "Paths": self._section("paths", 200, log=log, graphs=process_graphs(log)),
            "Variants": self._section("variants", ROUTES, log=log),
            "Unusual": unusual and self._section("unusual", unusual=unusual),
            "Histories": None,
            "Map": grid and min(grid.rows, grid.columns - 1) > 1 and self._section("map", grid=grid),
        }

    def _histories(self, log: CaseLog, unusual: list[Judgement], room: int) -> Markup:
        cited = [name for found in unusual for name in (found.name, found.nearest) if name]
        first = [*cited, *(route.names[0] for route in log.routes[:ROUTES])]
        histories = Histories(self._brain, self._contents, log, first, self._label, room)
        return self._section("histories", histories=histories, log=log)

    def _facts(self, steps: list[int], facts: list[Entry], *, checked: bool) -> Markup | None:
        rule_steps, rules = self._contents.listing("rule", "declaration")
        if not (facts or rules):
            return None
        relation = self._brain.log.column("relation")
        counts: dict[str, Any] = {
            "relations": Counter(relation[step - 1] for step in steps),
            "all_rules": len(rule_steps),
        }
        return self._section("facts", LISTED, facts=facts, rules=rules, checked=checked, **counts)

    def _stream(self) -> dict[str, Markup]:
        """What the memory makes of all steps as one stream, which interleaved cases are not."""
        if self._cases or len((course := self._brain.trajectory()).steps) < _SHORTEST_STREAM:
            return {}
        sections = {}
        if course.bits.max() >= _STANDS_OUT * np.median(course.bits):
            bars = column.surprise_bars(course.steps, course.bits)
            sections["Surprises"] = self._section("surprises", surprises=self._brain.surprises(_SURPRISES), bars=bars)
        if course.settings.grid_check:
            walk = column.Walk(course.loc_keys, course.settings)
            sections["Column"] = self._section("column", walk=walk, side=column.SIDE, shades=column.SHADES)
        return sections

    def _unread(self) -> Markup | None:
        steps, unread = self._contents.listing("unread")
        return self._section("unread", 100, unread=unread, total=len(steps)) if unread else None

    def _section(self, name: str, most: int = 1, room: int | None = None, **values: Any) -> Markup:
        """One that lists things lists at most so many, and fewer if those would overrun its room."""
        template, pieces, size = _environment().get_template(f"{name}.html"), [], 0
        shared = {"label": self._label, "cite": self._brain.evidence, "stops": self._stops}
        for piece in template.generate(most=most, **shared, **values):
            pieces.append(piece)
            if most > 1 and (size := size + len(piece.encode())) > (room or ROOM[name]):
                return self._section(name, most * 2 // 3, room, **values)
        return Markup("".join(pieces))


def _has_attempts(recap: Recap) -> bool:
    return any(scene.attempts for scene in recap.scenes)


def _room_beside(sections: dict[str, Any]) -> int:
    return SIZE - sum(len(markup.encode()) for markup in sections.values() if markup)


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
        duration=duration,
        opening=opening,
        described=describe_record,
        moment=lambda time: time.isoformat(" ", "minutes").removesuffix("+00:00"),
        digest=lambda text: b64encode(sha256(text.encode()).digest()).decode(),
    )
    environment.globals["BOUNDARY"] = BOUNDARY
    return environment


def _asset(name: str) -> str:
    return (files("pybrain.report") / "templates" / name).read_text("utf-8")
