"""Chooses the records that a `forget` erases."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from pybrain.ask.mentions import mentions
from pybrain.ask.passages import sentence_steps
from pybrain.errors import InputError
from pybrain.model.findings import Erasure
from pybrain.model.values import checked_name, checked_step, wrong_type
from pybrain.model.wording import listed
from pybrain.records import Erased
from pybrain.store.erasure import Eraser
from pybrain.write.endings import rejoin_snapshots

if TYPE_CHECKING:
    from pybrain.causal.view import Source
    from pybrain.store.log import EpisodicStore
    from pybrain.views import Views


def forget(
    views: Views,
    source: Source | None,
    steps: Any,
    mentioning: str | None,
    confirm: Callable[[], object] | None,
    *,
    dry_run: bool,
) -> Erasure:
    ledger, log = views.ledger, views.log
    if sum(one is not None for one in (source, steps, mentioning)) != 1:
        raise InputError("say what to forget by exactly one of source, steps and mentioning")
    if isinstance(steps, str | bytes) or not isinstance(steps, Iterable | None):
        raise wrong_type("steps", "a list of steps", steps)
    name = None if source is None else ledger.read(log.known_source, source)
    given = [] if steps is None else list(map(checked_step, steps))

    def chosen() -> Iterable[int]:
        if confirm is not None:
            confirm()
        if name is not None:
            return chain(rejoin_snapshots(views, name, dry_run=dry_run), _steps_of(log, name))
        if mentioning is None:
            return _whole_sentences(log, given)
        return _whole_sentences(log, mentions(checked_name(mentioning, "the name"), ledger.context()))

    if dry_run:
        evidence = ledger.read(lambda: tuple(map(log.cite, sorted(Eraser(log, chosen()).erased))))
        return Erasure(name, len(evidence), False, evidence)
    return Erasure(name, *ledger.forget(chosen))


def _steps_of(log: EpisodicStore, source: str) -> Iterator[int]:
    if not log.extent(source):
        raise InputError(f"there is no source {source!r}; the sources are: {listed(log.sources()) or 'none'}")
    return (step for steps, _ in log.batches_from(source) for step in steps)


def _whole_sentences(log: EpisodicStore, steps: Iterable[int]) -> Iterator[int]:
    """With the other records of each one's sentence, since every one of them stores the whole sentence."""
    for step in steps:
        if not isinstance(log.entry(step).record, Erased):
            yield from sentence_steps(step, log)
