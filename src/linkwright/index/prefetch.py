"""Ask for memory before it is needed. A large index is read at random, and each miss is slow."""

from linkwright.runtime.kernels import Array, part, signed
lazy from linkwright.runtime.intrinsics import prefetch_address

AHEAD = 16
"""How many turns of a short loop it takes for memory to arrive."""


@part
def prefetch(array: Array, row: int) -> None:
    """Start to fetch a row. It is only a hint, so a row that is not there does no harm."""
    prefetch_address(signed(array.ctypes.data) + signed(row) * array.itemsize)
