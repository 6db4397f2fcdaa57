"""The jobs: a question, link extraction, ingest, or a function of the caller's."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar
from uuid import uuid4

from pybrain.brain import Brain
from pybrain.errors import InputError, InputTypeError, StoreError
from pybrain.model.answer import Answer
from pybrain.model.files import is_database
from pybrain.model.findings import Report
from pybrain.model.values import At, KnownAt, checked_at, checked_known_at, checked_text
from pybrain.parallel.dispatch import Outcome, Progress, Task, Work, run
from pybrain.parallel.folder import brain_names, ingest_into, make_folder
from pybrain.readers import ReadOptions

if TYPE_CHECKING:
    from pybrain.causal import CausalLink
    from pybrain.language import ModelReader

T = TypeVar("T")
Paths: TypeAlias = Iterable[str | os.PathLike[str]]
Opener: TypeAlias = Callable[..., Brain]


def each(
    sources: Paths,
    job: Callable[[Brain], T],
    *,
    executor: Executor | None = None,
    opener: Opener = Brain,
    progress: Progress[T] | None = None,
    **options: Any,
) -> list[Outcome[T]]:
    """Call `job` with each source: a brain file, opened read-only, or any other file, read into memory.

    The outcomes are in the order of `sources`, and `progress` is called with each in turn. A source that fails
    has an `error`, and the others go on. The job may be run more than once for a source. It may be a lambda, such as
    `lambda brain: brain.cases().variants()`.

    The default `executor` is a `ProcessPool`. `opener` is called in place of `Brain`, to give it a domain or a
    grammar. `options` say how to read the files, as they do for `Brain.ingest`.
    """
    return on_paths(sources, partial(_consult, job, opener, _portable(options), ("zone",)), executor, progress)


def ask(
    sources: Paths,
    question: str,
    at: At = None,
    *,
    known_at: KnownAt = None,
    reader: ModelReader | None = None,
    executor: Executor | None = None,
    opener: Opener = Brain,
    progress: Progress[Answer] | None = None,
    **options: Any,
) -> list[Outcome[Answer]]:
    """`each` source's own answer to a question. The option `zone` also applies to a time that the question names."""
    question, at, known_at = checked_text(question, "the question"), checked_at(at), checked_known_at(known_at)
    job = methodcaller("ask", question, at, known_at=known_at, zone=options.get("zone"), reader=reader)
    # One model may serve to read prose and to answer, so with a reader an extractor is no mistake for a brain.
    spared = ("zone", "extractor") if reader else ("zone",)
    return on_paths(sources, partial(_consult, job, opener, _portable(options), spared), executor, progress)


def links(
    sources: Paths,
    *,
    executor: Executor | None = None,
    opener: Opener = Brain,
    progress: Progress[list[CausalLink]] | None = None,
    **options: Any,
) -> list[Outcome[list[CausalLink]]]:
    """The causal links of `each` source, which must hold a transcript.

    For a file, `options` are those of `Brain.ingest`; for a brain, those of `Brain.links`.
    """
    return on_paths(sources, partial(_link, opener, _portable(options)), executor, progress)


def ingest(
    files: Paths,
    folder: str | os.PathLike[str],
    *,
    root: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    opener: Opener = Brain,
    progress: Progress[Path] | None = None,
    **options: Any,
) -> list[Outcome[Path]]:
    """Read each file into a brain of its own in `folder`, whose path is the outcome's value.

    The brain is named after the file, or after its path below `root`, with ".brain" added. If two files would
    share a brain, nothing is done. `options` are those of `Brain.ingest`; the rest is as for `each`.
    """
    given, target, options = _checked(files), Path(folder).absolute(), _portable(options)
    if "source" in options:
        raise InputError("source names one file, and here each file is named by its path")
    if target.suffix == ".brain" or target.is_file():
        raise InputError("expected a folder to put the brains in, not a file", os.fspath(folder))
    drafts = target / f".drafts-{uuid4().hex}"
    tasks = [
        Task(file, partial(ingest_into, target / name, drafts, opener, options))
        for file, name in zip(given, brain_names(given, root), strict=True)
    ]
    try:
        make_folder(target)
    except OSError as error:
        raise StoreError(f"{os.fspath(folder)}: the folder cannot be created: {error.strerror}") from None
    try:
        return run(tasks, executor, progress)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def on_paths(
    sources: Paths, work: Work[T], executor: Executor | None, progress: Progress[T] | None
) -> list[Outcome[T]]:
    """The outcomes of `work`, which opens each source itself."""
    return run([Task(source, work) for source in _checked(sources)], executor, progress)


def _checked(sources: Paths) -> list[str]:
    if isinstance(sources, str | bytes | os.PathLike) or not isinstance(sources, Iterable):
        raise InputTypeError(f"expected a list of paths, not {type(sources).__name__}")
    given = list(sources)
    for source in given:
        if not isinstance(source, str | os.PathLike):
            raise InputTypeError(f"expected the path of a file or a brain, not {type(source).__name__}")
        if source == "-":
            raise InputError("a worker cannot read standard input; save it to a file")
    return [os.fsdecode(source) for source in given]


def _portable(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were given. A speaker map is read here, where its path means what the caller meant."""
    given = {name: value for name, value in options.items() if value is not None}
    if "speakers" in given:
        given["speakers"] = ReadOptions.of(speakers=given["speakers"]).speakers
    return given


def _consult(
    job: Callable[[Brain], T], opener: Opener, options: dict[str, Any], spared: tuple[str, ...], path: Path
) -> tuple[T, Report | None]:
    """Of the `options`, only the `spared` may be given for a brain."""
    with _opened(path, opener, options) as (brain, report):
        if report is None and (names := [name for name in options if name not in spared]):
            option = names[0].replace("_", "-")
            raise InputError(f"--{option} says how to read a file, and this is a brain already", str(path))
        return job(brain), report


def _link(opener: Opener, options: dict[str, Any], path: Path) -> tuple[list[CausalLink], Report | None]:
    with _opened(path, opener, options) as (brain, report):
        found = brain.links(**options) if report is None else brain.links()
        if not found and not brain.extractions():
            raise InputError("it holds no transcript: nothing in it has speakers", str(path))
        return found, report


@contextmanager
def _opened(path: Path, opener: Opener, options: dict[str, Any]) -> Iterator[tuple[Brain, Report | None]]:
    """A brain file, or else a brain in memory and the report of reading the file into it."""
    stored = _as_brain(path, opener)
    with stored or opener() as brain:
        yield brain, None if stored else brain.ingest(path, **options)


def _as_brain(path: Path, opener: Opener) -> Brain | None:
    try:
        return opener(path, read_only=True)
    except StoreError:
        # Only now: looking into a brain that another thread is opening would drop that thread's locks.
        if path.suffix == ".brain" or is_database(path):
            raise
        return None
