"""Handing tasks to an executor, and getting an outcome for each, whatever becomes of its workers."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Executor, Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Generic, TypeAlias, TypeVar, cast
from uuid import uuid4

from msgspec import Struct

from pybrain.errors import InputError, InputTypeError, PybrainError
from pybrain.model.findings import Report
from pybrain.parallel.processes import ProcessPool, WorkerError

T = TypeVar("T")


class Outcome(Struct, Generic[T], frozen=True):
    """The `value` of a job on one `source`, spelled as it was given, or else the `error` that stopped it.

    If a file was read, its `report` says what was skipped.
    """

    source: str
    value: T | None = None
    report: Report | None = None
    error: PybrainError | None = None

    def result(self) -> T:
        """The value. If there is an error, that is raised."""
        if self.error is not None:
            raise self.error
        return cast(T, self.value)


Progress: TypeAlias = Callable[[Outcome[T]], object]
Work: TypeAlias = Callable[[Path], tuple[T, Report | None]]


class Task(Generic[T]):
    """`work` on one input. Its `path` is absolute, since a worker has a working directory of its own."""

    def __init__(self, source: str, work: Work[T]) -> None:
        self.source, self.path, self.work = source, Path(source).absolute(), work

    def run(self, _nonce: str) -> Outcome[T]:
        """The job's errors are returned, so whatever a future raises is the executor's own failure."""
        try:
            _require_file(self.path)
            return Outcome(self.source, *self.work(self.path))
        except PybrainError as error:
            return Outcome(self.source, error=error)
        except (Exception, SystemExit) as error:  # noqa: BLE001 (It goes back as text, since it may not unpickle.)
            return self.failed(error)

    def failed(self, error: BaseException) -> Outcome[T]:
        cause = error if isinstance(error, WorkerError) else f"{type(error).__name__}: {error}".removesuffix(": ")
        failure = WorkerError(f"{self.path}: {cause}")
        if not isinstance(error, WorkerError):
            failure.add_note("".join(traceback.format_exception(error)).rstrip())
        return Outcome(self.source, error=failure)


def run(tasks: Sequence[Task[T]], executor: Executor | None, progress: Progress[T] | None) -> list[Outcome[T]]:
    """The tasks' outcomes, in their order. `progress` gets each as soon as it and all before it are known."""
    _check(executor)
    with ExitStack() as stack:
        executor = executor or stack.enter_context(ProcessPool())
        futures = [_submit(executor, task) for task in tasks]
        stack.callback(_cancel, futures)
        outcomes, unawaited = [], iter(futures)
        for index, task in enumerate(tasks):
            if isinstance(_failure(futures[index]), BrokenProcessPool):
                # One death ends a ProcessPoolExecutor for good, and it does not say whose fault that was.
                executor = stack.enter_context(ProcessPool(getattr(executor, "_max_workers", 1)))
                for later in range(index, len(tasks)):
                    if _failure(futures[later]):
                        futures[later] = _submit(executor, tasks[later])
            if _failure(futures[index]) and not futures[index].cancelled():
                # Try once more, alone: Dask blames a death on all that the worker had queued, and memory
                # runs out through no one task's fault.
                for future in unawaited:
                    _failure(future)
                futures[index] = _submit(executor, task)
            error = _failure(futures[index])
            outcomes.append(task.failed(error) if error else futures[index].result())
            if progress:
                progress(outcomes[-1])
        return outcomes


def _check(executor: object) -> None:
    if not isinstance(executor, Executor | None):
        hint = "; pass client.get_executor()" if hasattr(executor, "get_executor") else ""
        raise InputTypeError(f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}{hint}")


def _submit(executor: Executor, task: Task[T]) -> Future[Outcome[T]]:
    try:
        # Dask takes equal calls for one, and would answer from before a file changed. A nonce sets them apart.
        return executor.submit(partial(task.run, uuid4().hex))
    except Exception as error:  # noqa: BLE001 (Each executor has its own way to say that it is broken.)
        refused: Future[Outcome[T]] = Future()
        refused.set_exception(error)
        return refused


def _require_file(path: Path) -> None:
    if not path.exists():
        raise InputError("no such file", str(path))
    if path.is_dir():
        raise InputError(f"this is a folder, not a file: name the files in it, as in {path / '*.brain'}", str(path))
    if not path.is_file():
        raise InputError("a pipe or a device cannot be read a second time, as a worker may need to", str(path))


def _failure(future: Future[T]) -> BaseException | None:
    """Wait for the future, and say why it has no result."""
    try:
        return future.exception()
    except CancelledError:
        return WorkerError("it was cancelled, or the connection to the workers was lost")


def _cancel(futures: list[Future[T]]) -> None:
    for future in reversed(futures):
        future.cancel()
