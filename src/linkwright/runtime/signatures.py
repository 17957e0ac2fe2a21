"""The types with which each kernel is called, noted down so that it can be compiled ahead.

`make signatures` writes the file. One that is out of date only makes a first run slower.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numba
import numpy as np
from numba import types

from linkwright.runtime.files import digest

FILE = Path(__file__).with_suffix(".json")


def written_signatures(kinds: Mapping[str, Mapping[str, Sequence[Sequence[Any]]]]) -> str:
    """The file's text, from each kind of collection's kernels. A large type stands once."""
    named: dict[str, Any] = {}

    def described(own: Any) -> Any:
        if isinstance(own, types.Array):
            return ["array", described(own.dtype), own.ndim, own.layout, not own.mutable]
        if isinstance(own, types.Record):
            parts = ["record", own.dtype.descr]
        elif isinstance(own, types.BaseTuple):
            kind = getattr(own, "instance_class", tuple)
            parts = ["tuple", f"{kind.__module__}:{kind.__name__}", list(map(described, own))]
        else:
            return str(own)
        named[name := digest([json.dumps(parts)])[:6]] = parts
        return name

    calls = [
        [kind, name, *map(described, own)]
        for kind, kernels in kinds.items()
        for name, signatures in kernels.items()
        for own in signatures
    ]
    lines = (",\n".join(map(json.dumps, rows)) for rows in (sorted(named.items()), calls))
    return '{{"types": [\n{}\n], "kernels": [\n{}\n]}}\n'.format(*lines)


def read_signatures(kind: str) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Each kernel's name and one of its signatures, in the order of their first calls."""
    saved = json.loads(FILE.read_text("utf-8"))
    named = dict(saved["types"])

    def made(described: Any) -> Any:
        match named.get(described, described) if isinstance(described, str) else described:
            case ["array", item, dimensions, layout, is_read_only]:
                return types.Array(made(item), dimensions, layout, readonly=is_read_only)
            case ["record", fields]:
                return numba.from_dtype(np.dtype(list(map(tuple, fields))))
            case ["tuple", name, items]:
                return types.BaseTuple.from_types(list(map(made, items)), resolve_name(name))
        return numba.from_dtype(np.dtype(described))

    for own_kind, name, *arguments in saved["kernels"]:
        if own_kind == kind:
            yield name, tuple(map(made, arguments))
