"""The pool of worker processes that runs tasks on this machine."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any

import cloudpickle
lazy from loky.backend import get_context

from linkwright.runtime import tuning
lazy from linkwright.runtime.kernels import load_numba

_IDLE_SECONDS = 30

_Pipe = Any
"""One end of a pipe, whose class differs on Windows."""


class Pool:
    """Processes that start when they are needed, and serve every job until they are idle.

    A fork is ready at once. Where that is not safe loky starts a new interpreter, which unlike
    Python's own does not run the user's script again.
    """

    def __init__(self, count: int) -> None:
        self._count, self._lock, self._used = count, threading.RLock(), threading.Event()
        self._lifeline = multiprocessing.Pipe(duplex=False)
        self._executor: ProcessPoolExecutor | None = None
        self._greetings: list[Future[None]] = []

    def is_ready(self) -> bool:
        """Start the workers if need be, and tell whether a task would be begun without delay."""
        try:
            with self._lock:
                self._started()
                return tuning.may_fork() or any(greeting.done() for greeting in self._greetings)
        except OSError, NotImplementedError:  # Some sandboxes have no semaphores.
            return False

    def submit(self, task: Callable[[], Any]) -> Future[Any]:
        pickled = cloudpickle.dumps(task)
        with self._lock:
            try:
                return self._started().submit(_run, pickled)
            except BrokenExecutor:  # The jobs that lost a task hear of it from that task.
                self._stop()
                return self._started().submit(_run, pickled)

    def _started(self) -> ProcessPoolExecutor:
        self._used.set()
        if not self._executor:
            executor = ProcessPoolExecutor(self._count, _context(), _begin, self._lifeline)
            self._greetings = [executor.submit(_greet) for _ in range(self._count)]
            self._executor = executor
            if not tuning.may_fork():
                threading.Thread(target=self._stop_when_idle, daemon=True).start()
        return self._executor

    def _stop_when_idle(self) -> None:
        while self._used.wait(_IDLE_SECONDS):
            self._used.clear()
        self._stop()

    def _stop(self) -> None:
        """Tasks that were submitted are still run."""
        with self._lock:
            if self._executor:
                self._executor.shutdown(wait=False)
            self._executor = None


def shared_pool(count: int) -> Pool | None:
    """This program's pool of this size, or None in a daemon, which may have no children."""
    is_daemon = multiprocessing.current_process().daemon
    return None if is_daemon else _pool(count, os.getpid(), os.getcwd())


@cache
def _pool(count: int, parent: int, working_folder: str) -> Pool:
    return Pool(count)


def _context() -> Any:
    if tuning.may_fork():
        return multiprocessing.get_context("fork")
    return get_context("loky")


def _begin(lifeline: _Pipe, held: _Pipe) -> None:
    """Set a worker up. It leaves Ctrl-C to its parent, and ends when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tuning.tune_process()
    held.close()
    threading.Thread(target=_end_with, args=[lifeline], daemon=True).start()


def _end_with(lifeline: _Pipe) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(1)


def _greet() -> None:
    """A worker's first task: load Numba, which is most of what starting takes."""
    load_numba()


def _run(task: bytes) -> Any:
    """Unpickled any sooner, a task whose index is gone would end its worker."""
    return pickle.loads(task)()
