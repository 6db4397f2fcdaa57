"""Worker processes, of which one may die without harm to the rest."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Lock, Thread
from typing import IO, Any, ParamSpec, TypeVar, cast

from pybrain.errors import InputError, InputTypeError
from pybrain.parallel.outcomes import WorkerError

P = ParamSpec("P")
T = TypeVar("T")

# Ctrl-C reaches every process of a terminal, and it is for the parent to act on.
_WORKER = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = sys.argv[1:]
from {__name__} import _serve
_serve()
"""


class ProcessPool(Executor):
    """Runs calls in up to `jobs` processes: by default one for each core.

    Unlike with `ProcessPoolExecutor`, a worker that dies fails only the call that it was running, with a
    `WorkerError`, and is replaced. Workers are fresh interpreters, since SQLite's connections do not survive a
    fork. They do not run the main script, so it needs no guard, and cannot define what is sent to them.
    Leaving a `with` block by an exception kills them.
    """

    def __init__(self, jobs: int | None = None) -> None:
        if jobs is None:
            jobs = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        if type(jobs) is not int:
            raise InputTypeError(f"jobs must be an integer, not {type(jobs).__name__}")
        if jobs < 1:
            raise InputError(f"jobs must be at least 1, not {jobs}")
        self._threads = ThreadPoolExecutor(jobs)  # Each waits for one worker.
        self._lock = Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._killed = False

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None:
            self._threads.shutdown(wait=False, cancel_futures=True)
            with self._lock:
                self._killed = True
                for worker in self._busy:
                    worker.kill()
        self.shutdown()

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._threads.submit(self._run, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._threads.shutdown(wait=wait, cancel_futures=cancel_futures)
        if not wait:
            Thread(target=self.shutdown).start()
            return
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def _run(self, call: Callable[[], T]) -> T:
        request = pickle.dumps(call)
        with self._lock:
            if self._killed:
                raise WorkerError("the pool was stopped")
            worker = self._idle.pop() if self._idle else _Worker()
            self._busy.add(worker)
        reply = worker.exchange(request)
        with self._lock:
            self._busy.remove(worker)
            if reply is not None:
                self._idle.append(worker)
        if reply is None:
            status = worker.close()
            cause = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            raise WorkerError(f"its worker process {cause}")
        value, error = pickle.loads(reply)
        if error is not None:
            raise error
        return cast(T, value)


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", _WORKER, *map(str, sys.path)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._requests, self._replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self.kill = self._process.kill

    def exchange(self, request: bytes) -> bytes | None:
        """The reply, or None if the process is gone."""
        try:
            _send(request, self._requests)
        except OSError:
            return None
        return _receive(self._replies)

    def close(self) -> int:
        """Let the process end, and return its exit status."""
        with suppress(OSError):
            self._requests.close()
        self._replies.close()
        return self._process.wait()


def _serve() -> None:
    """A worker's life. The pipes are moved aside, so that a job may print, and finds its input empty."""
    with os.fdopen(os.dup(0), "rb") as requests, os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        while (request := _receive(requests)) is not None:
            try:
                _send(_reply(request), replies)
            except OSError:  # The parent is gone.
                os._exit(1)


def _reply(request: bytes) -> bytes:
    try:
        call: Callable[[], Any] = pickle.loads(request)
    except Exception as error:  # noqa: BLE001 (Loading imports the caller's modules, which may raise anything.)
        cause = f"a worker cannot load the job ({error}); define it in a module, not in the main script"
        return pickle.dumps((None, WorkerError(cause)))
    try:
        return pickle.dumps((call(), None))
    except Exception as error:  # noqa: BLE001 (The future raises it again.)
        return pickle.dumps((None, error))


def _send(message: bytes, pipe: IO[bytes]) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes | None:
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    return message if len(message) == size > 0 else None
