"""Have Numba compile a kernel, or load it from its cache. Only this imports Numba for them."""

import logging
from functools import cache
from pickle import UnpicklingError
from typing import Any

import numba
from numba.core import event
from numba.extending import typeof_impl

from linkwright.runtime.compilers import compilers
from linkwright.runtime.fingerprints import fingerprint
from linkwright.runtime.parts import Part

# `_nrt=False` turns reference counting off, as `numba.extending.register_jitable` documents.
# With it on, indexing and suggesting take over twice as long, and compiling a third longer.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_ONCE = "Compiling for this machine. This happens once."
_EVERY_TIME = "Compiling for this machine. Set NUMBA_CACHE_DIR to a writable folder to do so once."


def name_of(function: Any) -> str:
    return f"{function.__module__}:{function.__name__}"


def run(function: Any, *arguments: object) -> object:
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
    used = fingerprint(function, _OPTIONS, numba.config.BOUNDSCHECK)
    function.__qualname__ = f"{function.__name__}-{used}"
    try:
        return numba.njit(nogil=True, cache=True, **_OPTIONS)(function)
    except RuntimeError:  # With nowhere to keep it, a kernel is compiled in every run.
        return numba.njit(nogil=True, **_OPTIONS)(function)


@typeof_impl.register(Part)  # type: ignore[untyped-decorator]
def _type_of_part(part: Part, context: Any) -> Any:
    return numba.typeof(_compiled_part(part))


@cache
def _compiled_part(part: Part) -> Any:
    # A call that is not inlined copies every array of the named tuples that it is given.
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(part.__wrapped__)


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
