"""NumPy's array files, each written whole or not at all, and ending in a checksum."""

import io
import mmap
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from math import prod
from pathlib import Path
from tokenize import TokenError
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.lib import format as npy
from xxhash import xxh3_64

from linkwright.runtime.kernels import Array

PARTIAL = ".partial"
"""The suffix of whatever is still being written."""

_CHECKSUM_BYTES = 8
_LONGEST_HEADER = 4096
_OPEN_FILES = 10_240


def partial_path(path: Path) -> Path:
    """A name that no other attempt at the same path has."""
    return path.with_name(uuid4().hex + PARTIAL)


@contextmanager
def appending(path: Path) -> Iterator[Callable[[Array], None]]:
    """Write an array in pieces, of which there must be at least one."""
    partial, checksum, header, rows = partial_path(path), xxh3_64(), b"", 0

    def append(piece: Array) -> None:
        nonlocal header, rows
        rows += len(piece)
        # NumPy pads a header so that its length does not depend on the number of rows.
        header = _header(piece.dtype, (rows, *piece.shape[1:]))
        if not file.tell():
            file.seek(len(header))
        data = np.ascontiguousarray(piece).reshape(-1).view(np.uint8).data
        checksum.update(data)
        file.write(data)

    with partial.open("wb") as file:
        yield append
        checksum.update(header)
        file.write(checksum.digest())
        file.seek(0)
        file.write(header)
    partial.replace(path)


def load_array(path: Path) -> Array:
    with path.open("rb") as file:
        array = np.empty(*_layout(file.readline(_LONGEST_HEADER)))
        if file.readinto(array.reshape(-1).view(np.uint8).data) != array.nbytes:
            raise ValueError(f"{path} is cut short")
    return array


def map_array(path: Path) -> Array:
    _allow_open_files()
    memory, header = _mapped(path)
    shape, dtype = _layout(header)
    return np.frombuffer(memory, dtype, prod(shape), len(header)).reshape(shape)


def verify_array(path: Path) -> None:
    """Read the whole file, and raise `ValueError` unless it is as it was written."""
    memory, header = _mapped(path)
    checksum = xxh3_64(memoryview(memory)[len(header) : -_CHECKSUM_BYTES])
    checksum.update(header)
    if checksum.digest() != memory[-_CHECKSUM_BYTES:]:
        raise ValueError(f"{path} is damaged")


def _mapped(path: Path) -> tuple[mmap.mmap, bytes]:
    """A file's bytes, and its header."""
    with path.open("rb", buffering=0) as file:
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return memory, memory[: memory.find(b"\n", 0, _LONGEST_HEADER) + 1]


@cache
def _allow_open_files() -> None:
    """Raise the limit on open files. An index maps over 50, and macOS allows 256 unless asked."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _header(dtype: np.dtype[Any], shape: tuple[int, ...]) -> bytes:
    fields = {"descr": npy.dtype_to_descr(dtype), "fortran_order": False, "shape": shape}
    npy.write_array_header_1_0(header := io.BytesIO(), fields)
    return header.getvalue()


@lru_cache(maxsize=1 << 16)
def _layout(header: bytes) -> tuple[tuple[int, ...], np.dtype[Any]]:
    """The shape and type in a header. They are remembered, as a build opens each file often."""
    npy.read_magic(stream := io.BytesIO(header))
    try:
        shape, _, dtype = npy.read_array_header_1_0(stream)
    except (SyntaxError, TokenError) as error:
        raise ValueError("an array's header is damaged") from error
    return shape, dtype
