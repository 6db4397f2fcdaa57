"""The records that mention a name."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pybrain.core.context import Context
from pybrain.core.index import words_of
from pybrain.core.names import NAMING, AmbiguousName
from pybrain.model.batch import steps_of
from pybrain.model.names import exact
from pybrain.model.wording import describe
from pybrain.records import KINDS

_WORDED = tuple(name for name, kind in KINDS.items() if kind.searchable)


def mentions(name: str, context: Context, kinds: tuple[str, ...] = _WORDED) -> Iterator[int]:
    """The steps that have the name or an alias of it as whole words in any case, the latest first.

    It reads the log and no index, so it also finds what is retracted or planned, and what a pronoun stood for.
    """
    log, names = context.log, context.names
    spellings = {name}
    with suppress(AmbiguousName):
        spellings.update(names.group(names.canonical(context.resolve(name) or name)))
    phrases = {f" {' '.join(words)} ": max(words, key=len) for words in map(words_of, spellings) if words}
    for number in reversed(log.pages_with(kinds)):
        page = log.scan(number)
        roles = [page.columns[role] for role in NAMING if role in page.columns] if "text" in page.columns else []
        for row in reversed(range(page.size)):
            if page.columns["kind"][row] in _WORDED:
                text = " ".join([describe(page, row), *(str(role[row]) for role in roles if role[row] is not None)])
                folded = exact(text).casefold()
                if any(
                    word in folded and phrase in f" {' '.join(words_of(text))} " for phrase, word in phrases.items()
                ):
                    yield steps_of(number)[row]
