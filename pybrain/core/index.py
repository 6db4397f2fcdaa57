"""Where the log uses each name: how events spell it, on which pages, and what casts doubt on it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import merge
from itertools import chain, compress, islice, repeat
from operator import itemgetter
from typing import Any

from msgspec.structs import astuple

from pybrain.core.mentions import doubtful_words, short_forms, words_of
from pybrain.core.names import NAMING, rows_naming
from pybrain.core.uncertain_times import Unsure, cells_of, maybe_unsure, uncertainty
from pybrain.core.view import View
from pybrain.model.batch import PAGE, Batch, page_of, steps_of
from pybrain.model.columns import Integers, cells_in, first_rows, picked
from pybrain.model.names import has_digits, keyword, loose, loose_forms
from pybrain.model.times import Position
from pybrain.store.history import History
from pybrain.store.leaves import LeafTables
from pybrain.store.log import EpisodicStore
from pybrain.store.runs import RunStack
from pybrain.store.tracks import Change, new_journal, values_of

_SPELLINGS = "spellings"
"""In the runs, under a name's loose form: the name, at the step that first used it."""
_PAGES = "pages"
"""In the runs, under a `_name_key` or an `_action_key`: a stretch of steps in which events may have it.

The row's step is its first step, and the row's tick its last. The log's last page is left out until it is full."""
_MENTIONS = "mentions"
"""Under a word: the unread sentences that have it."""
_LONGER = "longer"
"""Under a short form: the names in sentences that have it, each at the step that first used it."""
_DOUBTS = "doubts"
"""Under "": the first step that casts any doubt. Under a name: the first event with it that may be in doubt."""

_NEIGHBOURS = 300
_name_key = itemgetter(slice(32))
_HELD_KEYS = 1 << 19


class NameIndex(View):
    name = "names"
    title = "the index of names"
    kinds = ("event", "fact", "unread")
    version = 3
    is_eager = True

    def __init__(self, log: EpisodicStore) -> None:
        self._log = log
        self._tables = LeafTables(log.database, self.name)
        self._history = History(self._tables)
        self._runs = RunStack(log.database, self.name)

    def reset(self) -> None:
        self._tables.create()
        self._runs.create()
        self.reload(failed=True)

    def reload(self, *, failed: bool) -> None:
        self._history.refresh(failed=failed)
        self._runs.reload(failed=failed)
        self._twins: list[tuple[str, str]] = []
        self._journal = new_journal()
        self._seen: set[str | None] = {None}
        self._new: dict[str, str] = {}
        """By loose form, the first of the names that this catching up has brought."""
        self._pages: defaultdict[str, list[int]] = defaultdict(list)
        self._unsure: list[tuple[int, int, Unsure, str, int]] = []

    def take(self, steps: range, batch: Batch) -> None:
        if "action" in batch.columns:
            self._note_names(steps, batch)
            self._note_times(steps, batch)
            self._note_doubtful_events(steps, batch)
        if "unread" in batch.kinds() or "unsettles" in batch.columns:
            self._note_mentions(steps, batch)
        if page_of(steps[0]) < page_of(steps[-1]):
            self._note_page(page_of(steps[0]), self._log.scan(page_of(steps[0])))
            self._note_extents(steps, batch)
        elif not steps[-1] % PAGE:
            self._note_page(number := page_of(steps[-1]), batch if batch.size == PAGE else self._log.scan(number))

    def finish(self) -> None:
        for latest, step, kind, key, earliest in sorted(self._unsure):
            self._journal[kind.value][key] += astuple(Change(step, earliest, latest))
        self._unsure.clear()
        self._seen, self._new = {None}, {}
        self._move_pages_to_runs()
        self._runs.flush()
        self._history.absorb(self._journal)
        self._history.flush()

    def is_sound(self) -> bool:
        self._history.verify()
        self._runs.verify()
        return True

    def take_twins(self) -> list[tuple[str, str]]:
        """Since the last call, each new name that loosely matches an older one, with that."""
        twins, self._twins = self._twins, []
        return twins

    def spellings(self, name: str, known: int) -> list[str]:
        """The names in events that differ from `name` at most in case, spaces and underscores."""
        self._history.trim()
        self._runs.trim()
        return self._spelled(loose(name), known)

    def spellings_of_many(self, keys: set[str]) -> dict[str, list[str]]:
        """For those of some loose forms that events have at any step, their spellings."""
        stored: dict[str, list[str]] = {}
        for run in self._runs.runs:
            for key, _, _, _, name in run.of_names(keys, _SPELLINGS):
                stored.setdefault(key, []).append(name)
        return stored

    def near(self, name: str, known: int) -> list[str]:
        """Names that look like `name`, the closest first. Among many, only those that start like it."""
        from difflib import get_close_matches

        if len(keys := self._loose_forms("", _NEIGHBOURS)) == _NEIGHBOURS:
            keys = self._loose_forms(loose(name)[:-1], _NEIGHBOURS)
        return [one for close in get_close_matches(loose(name), keys, 6) for one in self._spelled(close, known)]

    def longer(self, name: str, known: int) -> list[str]:
        """The names in sentences that `name` may be short for."""
        return [str(change.value) for change in self._history.track(name, _LONGER).back(known)]

    def pages(self, known: int, names: Iterable[str] = (), actions: Iterable[str] = ()) -> set[int]:
        """The pages up to that of `known` on which an event may have one of the names, or of the actions."""
        found = {last := page_of(known)}
        for key in chain(map(_name_key, names), map(_action_key, actions)):
            stored = ((page_of(row[3]), page_of(row[2])) for row in self._runs.onward(key, _PAGES, known))
            ends = self._pages.get(key, ())
            for first, final in chain(stored, zip(ends[::2], ends[1::2], strict=True)):
                found.update(range(first, min(final, last) + 1))
        return found

    def steps_naming(self, names: Collection[str], known: int, after: int = 0) -> Iterator[int]:
        """The events, retracted or not, that have one of the names."""
        for number in sorted(one for one in self.pages(known, names) if one >= max(page_of(after), 0)):
            page = self._log.scan(number, ("kind", *NAMING))
            events = (
                steps_of(number)[row] for row in rows_naming(page, set(names)) if page.cell("kind", row) == "event"
            )
            yield from (step for step in events if after < step <= known)

    def has_doubts(self, known: int) -> bool:
        """False only if nothing in the log casts doubt on a name."""
        return self._history.latest("", _DOUBTS, known) is not None

    def doubted(self) -> tuple[set[str], set[str]]:
        """At any step: the names in events that may be in doubt, and the words of sentences that cast doubt."""
        return set(self._history.names(_DOUBTS)), set(self._history.names(_MENTIONS))

    def mentions(self, word: str, last: int) -> Iterator[int]:
        """The sentences up to `last` that have the word, and were not understood or not wholly. The latest first."""
        return (change.step for change in self._history.track(word, _MENTIONS).back(last))

    def unsure(self, kind: Unsure, cell: tuple[str, str], known: int, before: Position | None) -> Iterator[Change]:
        """Events about a cell, each at the latest tick that it may have had, and with the earliest as its value."""
        return self._history.track("\0".join(cell), kind.value).back(known, before)

    def _spelled(self, key: str, known: int) -> list[str]:
        return sorted({row[4] for row in self._runs.onward(key, _SPELLINGS, known)})

    def _loose_forms(self, start: str, count: int) -> list[str]:
        each = ((row[0] for row in run.rows(start) if row[1] == _SPELLINGS) for run in self._runs.runs)
        return list(dict.fromkeys(islice(merge(*each), count)))

    def _note_names(self, steps: range, batch: Batch) -> None:
        columns = [batch.actors(), *filter(None, (*map(batch.columns.get, ("object", "recipient")), _places(batch)))]
        if batch.kinds() != {"event"}:
            actions = batch.columns["action"]
            columns = [[action and cell for action, cell in zip(actions, column, strict=True)] for column in columns]
        if new := set().union(*map(cells_in, columns)) - self._seen:
            self._seen |= new
            firsts = first_rows(columns, new)
            self._note_spellings(list(firsts), [steps.start + row for row in firsts.values()])

    def _note_spellings(self, names: list[str], steps: list[int]) -> None:
        """Store the names that the runs lack. Each comes with the step of its first use, and those ascend."""
        keys = loose_forms(names)
        stored = self.spellings_of_many(distinct := set(keys))
        if stored or len(distinct) < len(keys) or not self._new.keys().isdisjoint(keys):
            is_new = list(map(self._compare_spelling, keys, names, steps, map(stored.get, keys, repeat(()))))
            keys, names, steps = (list[Any](compress(column, is_new)) for column in (keys, names, steps))
        else:
            self._new.update(zip(keys, names, strict=True))
        self._runs.add(keys, [_SPELLINGS] * len(keys), [0] * len(keys), steps, names)

    def _compare_spelling(self, key: str, name: str, step: int, known: Sequence[str]) -> bool:
        """Whether the name is new. If it has an older twin, both are in doubt."""
        if name in known:
            return False
        if (twin := known[0] if known else self._new.setdefault(key, name)) != name:
            self._twins.append((name, twin))
            for one in () if has_digits(name) else (name, twin):
                self._note_doubt(step, one)
        return True

    def _note_doubtful_events(self, steps: range, batch: Batch) -> None:
        """Mark as doubtful the names in events that are only plausible, or were read from a sentence."""
        if batch.columns.keys().isdisjoint(("text", "plausible")):
            return
        for row, (action, text, plausible) in enumerate(
            zip(*map(batch.column, ("action", "text", "plausible")), strict=True)
        ):
            for name, _ in cells_of(batch, row) if action and (text or plausible) else ():
                self._note_doubt(steps[row], name)
                for short in short_forms(name) if text else ():
                    self._note_doubt(steps[row], short)
                    if name not in values_of(
                        self._history.tail(short, _LONGER) + self._journal[_LONGER].get(short, [])
                    ):
                        self._journal[_LONGER][short] += astuple(Change(steps[row], name))

    def _note_mentions(self, steps: range, batch: Batch) -> None:
        for row, (kind, unsettles) in enumerate(zip(batch.columns["kind"], batch.column("unsettles"), strict=True)):
            if kind == "unread" or unsettles:
                self._note_doubt(steps[row])
                for word in {word for text in doubtful_words(batch.entry(row)) for word in words_of(text)}:
                    self._journal[_MENTIONS][word] += astuple(Change(steps[row], None))

    def _note_times(self, steps: range, batch: Batch) -> None:
        for row in maybe_unsure(batch):
            if batch.cell("action", row) and (found := uncertainty(batch, row)):
                kind, earliest, latest = found
                for cell in cells_of(batch, row):
                    self._note_doubt(steps[row], cell[0])
                    key = "\0".join(cell)
                    if kind is not Unsure.FORMAT_1:
                        self._unsure.append((latest, steps[row], kind, key, earliest))
                    elif key not in (noted := self._journal[kind.value]):  # There may be millions, and one will do.
                        noted[key] += astuple(Change(steps[row], 0))

    def _note_doubt(self, step: int, name: str = "") -> None:
        noted = self._journal[_DOUBTS]
        for key in ("", name):
            if step < noted[key][0] if key in noted else not self._history.tail(key, _DOUBTS):
                noted[key] = list(astuple(Change(step, None)))

    def _note_page(self, number: int, page: Batch) -> None:
        if "action" not in page.columns:
            return
        names = set().union(*(page.columns[role] for role in NAMING if role in page.columns))
        actions = map(_action_key, set(page.columns["action"]) - {None})
        for key in {*actions, *(_name_key(name) for name in names if type(name) is str)}:
            if (ends := self._pages[key]) and ends[-1] == number - 1:
                ends[-1] = number
            else:
                ends += number, number
        if len(self._pages) > _HELD_KEYS:
            self._move_pages_to_runs()
            self._runs.flush()

    def _note_extents(self, steps: range, batch: Batch) -> None:
        """In a large table, a name may be on any page from its first to its last."""
        from pybrain.model import arrays

        for role in batch.columns.keys() & {"action", *NAMING}:
            column = arrays.coded(batch.columns[role])
            named = [code for code, cell in enumerate(column.cells) if type(cell) is str]
            first, last = (Integers(rows[named] + steps.start) for rows in column.first_and_last_rows())
            names = picked(column.cells, named)
            self._add_stretches(list(map(_action_key if role == "action" else _name_key, names)), first, last)
        self._runs.flush()

    def _move_pages_to_runs(self) -> None:
        keys = [key for key, ends in self._pages.items() for _ in ends[::2]]
        ends = list(chain.from_iterable(self._pages.values()))
        self._add_stretches(keys, [page * PAGE + 1 for page in ends[::2]], [(page + 1) * PAGE for page in ends[1::2]])
        self._pages.clear()

    def _add_stretches(self, keys: list[str], first: Sequence[int], last: Sequence[int]) -> None:
        """The caller must flush the runs, since the world's view may ask for pages before this one has finished."""
        self._runs.add(keys, [_PAGES] * len(keys), last, first, [None] * len(keys))


def _action_key(action: str) -> str:
    return f" {keyword(action)}"


def _places(batch: Batch) -> list[str | None] | None:
    """The values that name a place."""
    if "value" not in batch.columns or not (
        "location" in batch.column("object") or "is_either_in" in batch.columns["action"]
    ):
        return None
    cells = zip(*map(batch.column, ("action", "object", "value")), strict=True)
    return [
        str(value) if value is not None and (target == "location" or action == "is_either_in") else None
        for action, target, value in cells
    ]
