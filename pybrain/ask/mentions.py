"""The records that mention a name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pybrain.core.context import Context
from pybrain.core.mentions import words_of
from pybrain.core.names import NAMING, AmbiguousName
from pybrain.model.batch import STAMPS, Batch, steps_of
from pybrain.model.names import exact
from pybrain.model.wording import describe
from pybrain.records import KINDS

_WORDED = tuple(name for name, kind in KINDS.items() if kind.searchable)
_WORDLESS = ("kind", "source", "line", "time", *STAMPS)


def mentions(name: str, context: Context) -> Iterator[int]:
    """The steps that have the name or an alias of it as whole words in any case, the latest first.

    It reads the log and no index, so it also finds what is retracted or planned, and what a pronoun stood for.
    """
    log, names = context.log, context.names
    spellings = {name}
    with suppress(AmbiguousName):
        spellings.update(names.group(names.canonical(context.resolve(name) or name)))
    phrases = {f" {' '.join(words)} ": max(words, key=len) for words in map(words_of, spellings) if words}
    for number in reversed(log.pages_with(_WORDED)):
        page = log.scan(number)
        cells = (cell for column in page.columns.keys() - _WORDLESS for cell in page.columns[column])
        all_words = exact(" ".join(map(str, filter(None, cells)))).casefold()
        if sought := [phrase for phrase, word in phrases.items() if word in all_words]:
            rows = (row for row in reversed(range(page.size)) if page.cell("kind", row) in _WORDED)
            yield from (steps_of(number)[row] for row in rows if any(map(_words(page, row).__contains__, sought)))


def _words(page: Batch, row: int) -> str:
    names = (str(name) for role in NAMING if (name := page.cell(role, row)) is not None)
    return f" {' '.join(words_of(' '.join([describe(page, row), *names])))} "
