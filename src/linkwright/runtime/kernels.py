"""How the inner loops are compiled, cached and called.

Kernels never allocate: their callers hand them every array.
"""

import inspect
import logging
import zlib
from collections.abc import Callable, Iterator
from enum import EnumMeta
from functools import cache, wraps
from pickle import UnpicklingError
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast, get_args

import numba
import numpy as np
from numba.core import event
from numpy.typing import DTypeLike, NDArray

from linkwright.runtime.compilers import Compilers, unclaimed_kernels
from linkwright.runtime.tuning import blas_hidden, tune_process

Array = NDArray[Any]
Record = Any
"""One element of a structured array."""

signed = cast(Callable[[Any], int], np.intp)
"""Widens a number. Numba compiles a function anew for each width, and for each literal."""
unsigned = cast(Callable[[Any], int], np.uintp)
"""An index that Numba need not check for being negative."""

# `_nrt=False` turns reference counting off, as `numba.extending.register_jitable` documents.
# With it on, indexing and suggesting take over twice as long, and compiling a third longer.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_ONCE = "Compiling for this machine. This happens once."
_EVERY_TIME = "Compiling for this machine. Set NUMBA_CACHE_DIR to a writable folder to do so once."


compilers = Compilers()


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a loop that only Python calls. It is cached on disk and runs without the GIL."""

    @wraps(function)
    def call(*arguments: object) -> object:
        load_numba()
        return _run(function, *arguments)

    return cast(Function, call)


def part[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A part of a hot loop. A call would copy every array of the named tuples that it is given."""
    options = {"no_cpython_wrapper": True, "forceinline": True, **_OPTIONS}
    return cast(Function, numba.njit(**options)(function))


def collect(fill: Callable[..., int], dtype: DTypeLike, guess: int, *inputs: object) -> Array:
    """Run a kernel that fills its last argument as far as it can, and returns the size it needs."""
    found = np.empty(guess, dtype)
    size = fill(*inputs, found)
    return found[:size] if size <= guess else collect(fill, dtype, size, *inputs)


@cache
def load_numba() -> None:
    """Have Numba import all that it needs, as it does before the first kernel runs."""
    with blas_hidden():
        _run(_nothing)


def compile_ahead() -> None:
    """Be one of the processes that compile kernels for a first run."""
    tune_process(is_single_threaded=True)
    load_numba()
    for wrapper, signature in unclaimed_kernels():
        compiled(inspect.unwrap(cast(Any, wrapper))).compile(signature)


def name_of(function: Any) -> str:
    return f"{function.__module__}:{function.__name__}"


def _nothing() -> None:
    pass


def _run(function: Any, *arguments: object) -> object:
    own = compiled(function)
    try:
        if own.overloads:
            return own(*arguments)
        with compilers.turn_for(name_of(function)):
            return own(*arguments)
    except EOFError, UnpicklingError:  # Its cache is damaged, and this empties it.
        own.recompile()
        return own(*arguments)


@cache
def compiled(function: Any) -> Any:
    """Numba's function for a kernel. It is made at the first call, when all its parts exist."""
    # Numba watches only the kernel's own file, so the name carries a fingerprint of what it uses.
    used = _fingerprint(function, _OPTIONS, numba.config.BOUNDSCHECK)
    function.__qualname__ = f"{function.__name__}-{used}"
    try:
        return numba.njit(nogil=True, cache=True, **_OPTIONS)(function)
    except RuntimeError:  # With nowhere to keep it, a kernel is compiled in every run.
        return numba.njit(nogil=True, **_OPTIONS)(function)


def _fingerprint(*values: object) -> str:
    """A checksum of all that these values put into machine code."""
    return f"{zlib.crc32(' '.join(map(_described, values)).encode()):08x}"


def _described(value: Any) -> str:
    if value is None or type(value) in (int, str, bytes):
        return repr(value)
    if isinstance(value, np.ndarray):
        return _fingerprint(value.dtype, value.shape, zlib.crc32(value.tobytes()))
    if isinstance(value, tuple):
        return _fingerprint(type(value), *value)
    if callable(value):
        return _described_definition(inspect.unwrap(value))
    return repr(value)


@cache
def _described_definition(value: Any) -> str:
    """Annotations count, as they give the order of the fields of the named tuples passed in."""
    if isinstance(value, FunctionType):
        signature = (value.__defaults__, *value.__annotations__.values())
        return _fingerprint(*signature, *_used_by(value.__code__, value))
    if isinstance(value, EnumMeta):
        return _fingerprint(*value.__members__.items())
    if hasattr(value, "_fields"):
        return _fingerprint(repr(value), *value.__annotations__.items(), value._field_defaults)
    return _fingerprint(repr(value), *get_args(value))


def _used_by(code: CodeType, function: FunctionType) -> Iterator[object]:
    """The bytecode, and each constant, part and class that it names."""
    yield code.co_code, code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _used_by(constant, function)
        else:
            yield None if constant == function.__doc__ else constant
    for value in (function.__globals__.get(name) for name in code.co_names):
        if not isinstance(value, ModuleType):
            yield value
        elif value.__name__.startswith(function.__module__.partition(".")[0]):
            yield from map(vars(value).get, code.co_names)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Tells the user, once, why the first run is slow, and sets the other cores to work."""

    given = False

    def on_start(self, event: Any) -> None:
        dispatcher = event.data["dispatcher"]
        if not self.given and dispatcher.__module__.startswith("linkwright"):
            self.given, is_kept = True, bool(dispatcher.stats.cache_path)
            logging.getLogger(__name__).info(_ONCE if is_kept else _EVERY_TIME)
            if is_kept:
                compilers.start()

    def on_end(self, event: Any) -> None:
        """Nothing to add: the work goes on."""


event.register("numba:compile", _CompileNotice())
