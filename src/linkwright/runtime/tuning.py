"""Settings for a process that is linkwright's alone. The library leaves its host's as they are."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, cast
lazy import ctypes

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_SECONDS_A_TURN = 0.0005
_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3
_MALLOC_BYTES = {_M_TRIM_THRESHOLD: 256 << 20, _M_TOP_PAD: 64 << 20, _M_MMAP_THRESHOLD: 32 << 20}
_BLAS = "scipy.linalg.cython_blas"

is_threadless = False
"""Has the program promised to start no threads?"""


def tune_process(*, is_single_threaded: bool = False) -> None:
    """Set the interpreter, the allocator and the way workers start for linkwright's work."""
    global is_threadless
    is_threadless = is_single_threaded
    # Nothing here multiplies matrices, and the threads that would do so spin as they start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and parsing make many objects and few cycles, and none needs collecting at the end.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # A thread that is back from a kernel waits for this long before it may start the next.
    sys.setswitchinterval(_SECONDS_A_TURN)
    _reuse_memory()


def may_fork() -> bool:
    """Is a fork safe? It is not if another thread may hold a lock, nor on other systems."""
    return is_threadless and sys.platform == "linux"


@contextmanager
def blas_hidden() -> Iterator[None]:
    """Keep Numba from importing SciPy's BLAS, which no kernel uses and which is slow to load."""
    hides = is_threadless and sys.modules.setdefault(_BLAS, cast(Any, None)) is None
    try:
        yield
    finally:
        if hides:
            del sys.modules[_BLAS]


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Standard input and output, for a protocol alone.

    Any library or child then reads nothing, and prints to standard error.
    """
    taken = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return taken


def release_memory() -> None:
    """Give back what a build or an old index has left, as a process that runs for days should."""
    gc.collect()
    _call_glibc("malloc_trim", 0)


def _reuse_memory() -> None:
    """Have glibc keep each shard's freed arrays, which the system would have to clear anew."""
    for option, size in _MALLOC_BYTES.items():
        _call_glibc("mallopt", option, size)


def _call_glibc(name: str, *arguments: int) -> None:
    """With another C library, do nothing."""
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
