"""Answers and states as HTML for a notebook. It takes its colours from the notebook's theme, light or dark."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice

ROWS = 40
_LINES = 200
_LONGEST = 500
_CELL = "text-align:left;vertical-align:top;padding:.2em .8em"
_TONES = {"good": "#2e9e5b", "doubtful": "#d19a1c", "bad": "#d9534a", "neutral": "#888"}


def text(value: object, most: int = _LONGEST) -> str:
    """Nothing for None. A `$` stands alone in an element, or a notebook would read two as a formula."""
    words = "" if value is None else str(value)
    return escape(words if len(words) <= most else words[:most] + "…").replace("$", "<span>$</span>")


def panel(*parts: str, tone: str = "neutral") -> str:
    style = f"border-left:3px solid {_TONES[tone]};padding:.1em 0 .1em .9em"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(parts)}</div>'


def headline(words: object, remark: str) -> str:
    return f'<div><b style="font-size:1.15em">{text(words)}</b> <span style="opacity:.75">{text(remark)}</span></div>'


def sentence(words: str | None) -> str:
    return f"<div>{text(words)}</div>" if words else ""


def folded(title: str, lines: Iterable[str]) -> str:
    drawn = [text(line) for line in islice(lines, _LINES + 1)]
    if len(drawn) > _LINES:
        drawn[-1] = "…"
    body = "\n".join(drawn)
    return f"<details><summary>{text(title)}</summary><pre>{body}</pre></details>"


def table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[object]], total: int) -> str:
    """The first of `total` rows, without the columns that are empty in all of those."""
    if not (shown := list(islice(rows, ROWS))):
        return ""
    used = [column for column in range(len(headings)) if any(row[column] not in (None, "") for row in shown)]
    head = "".join(f'<th scope="col" style="{_CELL}">{text(headings[column])}</th>' for column in used)
    body = "".join(
        "<tr>" + "".join(f'<td style="{_CELL}">{text(row[column])}</td>' for column in used) + "</tr>" for row in shown
    )
    if total > ROWS:
        caption += f": the first {ROWS} of {total:,}"
    return (
        f'<table style="margin:.5em 0"><caption style="{_CELL};caption-side:top;color:inherit;opacity:.75">'
        f"{text(caption)}</caption><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )
