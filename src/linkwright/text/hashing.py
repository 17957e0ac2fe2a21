"""Stable 64-bit keys, and the small hash tables that kernels keep them in."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from linkwright.errors import LinkwrightError
from linkwright.runtime.kernels import Array, kernel, part, signed, unsigned

SEED = 0x2545F4914F6CDD1D
MOST_CODE_POINTS = 500_000_000
"""In one batch, whose offsets are 32-bit."""
_SCRAMBLER = np.uint64(0x5851F42D4C957F2D)


class Strings(NamedTuple):
    """Many strings as code points. String `i` is `codes[bounds[i]:bounds[i + 1]]`."""

    codes: Array
    offsets: Array


def code_points(strings: Sequence[str]) -> Strings:
    """Lay strings end to end, each closed by a newline so that a kernel may look one ahead."""
    bounds = np.array([0, *accumulate([len(string) + 1 for string in strings])], np.int64)
    if bounds[-1] > MOST_CODE_POINTS:
        raise LinkwrightError(f"One run of pages has over {MOST_CODE_POINTS:,} characters.")
    joined = np.array(["\n".join([*strings, ""])])
    return Strings(joined.view(np.int32)[: bounds[-1]], bounds)


def keys_of(strings: Sequence[str]) -> Array:
    """A key for each string, exactly as it is spelled."""
    keys = np.empty(len(strings), np.int64)
    if len(strings):
        _hash_strings(code_points(strings), keys)
    return keys


def empty_slots(capacity: int) -> Array:
    """A table for `slot` with room for `capacity` keys."""
    return np.zeros(1 << (2 * capacity).bit_length(), np.int64)


@part
def _scrambled(key: int) -> int:
    """Only unsigned products may overflow: LLVM takes it that signed ones never do."""
    return signed(unsigned(key) * _SCRAMBLER)


@part
def mix(key: int, value: int) -> int:
    """Fold one more value into a key."""
    key = _scrambled(key ^ value)
    return key ^ ((key >> 32) & 0xFFFFFFFF)


@part
def hash_span(codes: Array, start: int, end: int) -> int:
    key = SEED
    for at in range(start, end):
        key = mix(key, codes[at])
    return key


@part
def slot(slots: Array, key: int) -> int:
    """Where a non-zero key is, or the empty slot where it would go."""
    last = len(slots) - 1
    at = (_scrambled(key) >> 32) & last
    while slots[unsigned(at)] != key and slots[unsigned(at)] != 0:
        at = (at + 1) & last
    return at


@kernel
def _hash_strings(strings: Strings, keys: Array) -> None:
    for number in range(len(keys)):
        start, end = strings.offsets[number], strings.offsets[number + 1] - 1
        keys[number] = hash_span(strings.codes, start, end)
