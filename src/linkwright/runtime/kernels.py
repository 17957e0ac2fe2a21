"""How the inner loops are marked and called. A command that calls none never imports Numba.

Kernels never allocate: their callers hand them every array.
"""

import inspect
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from linkwright.runtime.compilers import unclaimed_kernels
from linkwright.runtime.parts import Part
from linkwright.runtime.tuning import blas_hidden, tune_process
lazy from linkwright.runtime.compiling import compiled, run

Array = NDArray[Any]
Record = Any
"""One element of a structured array."""

signed = cast(Callable[[Any], int], np.intp)
"""Widens a number. Numba compiles a function anew for each width, and for each literal."""
unsigned = cast(Callable[[Any], int], np.uintp)
"""An index that Numba need not check for being negative."""


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a loop that only Python calls. It is cached on disk and runs without the GIL."""

    @wraps(function)
    def call(*arguments: object) -> object:
        load_numba()
        return run(function, *arguments)

    return cast(Function, call)


def part[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, Part(function))


def collect(fill: Callable[..., int], dtype: DTypeLike, guess: int, *inputs: object) -> Array:
    """Run a kernel that fills its last argument as far as it can, and returns the size it needs."""
    found = np.empty(guess, dtype)
    size = fill(*inputs, found)
    return found[:size] if size <= guess else collect(fill, dtype, size, *inputs)


@cache
def load_numba() -> None:
    """Have Numba import all that it needs, as it does before the first kernel runs."""
    with blas_hidden():
        run(_nothing)


def compile_ahead() -> None:
    """Be one of the processes that compile kernels for a first run."""
    tune_process(is_single_threaded=True)
    load_numba()
    for wrapper, signature in unclaimed_kernels():
        compiled(inspect.unwrap(cast(Any, wrapper))).compile(signature)


def _nothing() -> None:
    pass
