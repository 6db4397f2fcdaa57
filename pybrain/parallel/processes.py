"""Worker processes, of which one may die without harm to the rest."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Collection
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from multiprocessing import Pipe
from multiprocessing.reduction import ForkingPickler
from threading import Thread, get_ident
from typing import Any, ParamSpec, TypeVar, cast
from weakref import finalize

import cloudpickle
import pebble

from pybrain.errors import InputError, InputTypeError, PybrainError
from pybrain.model.cores import usable_cores

P = ParamSpec("P")
T = TypeVar("T")

# Ctrl-C reaches every process of a terminal, and it is for the parent to act on.
_WORKER = """
import pickle, signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = sys.argv[1:]
pickle.loads(sys.stdin.buffer.read())()
"""


class WorkerError(PybrainError):
    """A worker died or was lost, or the job raised an exception that is not pybrain's own."""


class ProcessPool(Executor):
    """Runs calls in up to `jobs` processes: by default one for each core.

    Unlike with `ProcessPoolExecutor`, a worker that dies fails only the call that it was running, with a
    `WorkerError`, and is replaced. Workers are fresh interpreters, since SQLite's connections do not survive a
    fork. They do not run the main script, so it needs no guard; its functions and lambdas are sent whole.
    Leaving a `with` block by an exception kills them.
    """

    def __init__(self, jobs: int | None = None) -> None:
        if jobs is None:
            jobs = usable_cores()
        if type(jobs) is not int:
            raise InputTypeError(f"jobs must be an integer, not {type(jobs).__name__}")
        if jobs < 1:
            raise InputError(f"jobs must be at least 1, not {jobs}")
        self._threads = ThreadPoolExecutor(jobs)  # Each waits for one worker.
        self._workers: dict[int, _Worker] = {}
        self._abandoned = False
        finalize(self, _stop, self._workers.values())

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None:
            self._threads.shutdown(wait=False, cancel_futures=True)
            self._abandoned = True
        self.shutdown()

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._threads.submit(self._run, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._threads.shutdown(wait=wait, cancel_futures=cancel_futures)
        if wait:
            _stop(self._workers.values())
        else:
            Thread(target=self.shutdown).start()

    def _run(self, call: Callable[[], T]) -> T:
        worker = self._workers.get(get_ident())
        if worker is None or not worker.pool.active:
            _stop([worker] if worker else [])
            worker = self._workers[get_ident()] = _Worker()
        future = worker.pool.schedule(_reply, [cloudpickle.dumps(call)])
        while not wait([future], pebble.CONSTS.sleep_unit).done:  # A pool that stops leaves its futures pending.
            if self._abandoned or not worker.pool.active:
                worker.pool.stop()
                worker.process.kill()
                raise WorkerError("its worker process was stopped")
        if isinstance(death := future.exception(), pebble.ProcessExpired):
            worker.pool.stop()
            cause = f"exited with status {death.exitcode}"
            if death.exitcode < 0:
                cause = f"was killed by signal {-death.exitcode}"
            raise WorkerError(f"its worker process {cause}")
        return cast(T, pickle.loads(future.result()))


class _NoLock:
    """A process that has its pipes to itself waits for nobody."""

    def acquire(self, **_: object) -> bool:
        return True

    release = acquire


class _Worker:
    """A Pebble pool of one process, and the multiprocessing context that starts it.

    A larger pool has a lock, and a process that died holding it would stop the rest. The standard contexts fork, or
    else run the main script, import from the working directory and refuse to start from a daemon.
    """

    RLock = _NoLock

    def __init__(self) -> None:
        self._ends: list[int] = []
        self.pool: Any = pebble.ProcessPool(1, context=cast(Any, self))

    def Pipe(self, duplex: bool) -> object:  # noqa: N802
        ends = Pipe(duplex)
        self._ends += [end.fileno() for end in ends]
        return ends

    def Process(self, target: Callable[..., None], args: Any, **_: object) -> object:  # noqa: N802
        self.process = _Interpreter(partial(target, *args), self._ends)
        return self.process


class _Interpreter(subprocess.Popen[bytes]):
    """Runs `main`, with the methods that Pebble uses. What it prints goes to stderr, and it finds its input empty."""

    exitcode = property(subprocess.Popen.poll)

    def __init__(self, main: Callable[[], None], ends: list[int]) -> None:
        posix = os.name == "posix"
        command = [sys.executable, "-P", "-c", _WORKER, *map(str, sys.path)]
        super().__init__(command, stdin=subprocess.PIPE, stdout=2, pass_fds=ends if posix else ())
        with suppress(OSError), cast(Any, self.stdin) as pipe:
            pipe.write(pickle.dumps(main) if posix else ForkingPickler.dumps(main))

    def start(self) -> None:
        """It has started already."""

    def terminate(self) -> None:
        """It ends by itself once its pipes are closed. Pebble kills it if it does not."""

    def is_alive(self) -> bool:
        return self.poll() is None

    def join(self, timeout: float | None = None) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.wait(timeout)


def _stop(workers: Collection[_Worker]) -> None:
    for worker in workers:
        worker.pool.stop()
    for worker in workers:
        worker.pool.join()


def _reply(request: bytes) -> bytes:
    """Pickling here lets a job that cannot travel fail alone, where Pebble would lose the process."""
    try:
        call: Callable[[], Any] = pickle.loads(request)
    except Exception as error:  # noqa: BLE001 (Loading imports the caller's modules, which may raise anything.)
        raise WorkerError(f"a worker cannot load the job: {error}") from None
    return cast(bytes, cloudpickle.dumps(call()))
