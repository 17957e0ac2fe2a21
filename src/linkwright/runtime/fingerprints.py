"""A checksum of all that goes into a kernel's machine code, to tell when its cache is stale."""

import inspect
import sys
import zlib
from collections.abc import Iterator
from enum import EnumMeta
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args

import numpy as np


def fingerprint(*values: object) -> str:
    """A checksum of all that these values put into machine code."""
    return f"{zlib.crc32(' '.join(map(_described, values)).encode()):08x}"


def _described(value: Any) -> str:
    if value is None or type(value) in (int, str, bytes):
        return repr(value)
    if isinstance(value, np.ndarray):
        return fingerprint(value.dtype, value.shape, zlib.crc32(value.tobytes()))
    if isinstance(value, tuple):
        return fingerprint(type(value), *value)
    if callable(value) or hasattr(value, "__wrapped__"):
        return _described_definition(inspect.unwrap(value))
    return repr(value)


@cache
def _described_definition(value: Any) -> str:
    """Annotations count, as they give the order of the fields of the named tuples passed in."""
    if isinstance(value, FunctionType):
        signature = (value.__defaults__, *value.__annotations__.values())
        return fingerprint(*signature, *_used_by(value.__code__, value))
    if isinstance(value, EnumMeta):
        return fingerprint(*value.__members__.items())
    if hasattr(value, "_fields"):
        return fingerprint(repr(value), *value.__annotations__.items(), value._field_defaults)
    return fingerprint(repr(value), *get_args(value))


def _used_by(code: CodeType, function: FunctionType) -> Iterator[object]:
    """The bytecode, and each constant, part and class that it names."""
    yield code.co_code, code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _used_by(constant, function)
        else:
            yield None if constant == function.__doc__ else constant
    # Unlike the function's globals, which Numba reads next, the module resolves a lazy import.
    module = sys.modules[function.__module__]
    for value in (getattr(module, name, None) for name in code.co_names):
        if not isinstance(value, ModuleType):
            yield value
        elif value.__name__.startswith(function.__module__.partition(".")[0]):
            yield from map(vars(value).get, code.co_names)
