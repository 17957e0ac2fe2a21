"""Arrays on disk, and the two shapes that the index is made of: CSR and sorted keys."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linkwright.errors import LinkwrightError
from linkwright.index.npy import appending, load_array, map_array, verify_array
from linkwright.index.prefetch import AHEAD, prefetch
from linkwright.runtime.kernels import Array, kernel, part, signed, unsigned

ABSENT = -1
MOST_ROWS = (1 << 31) - 2
"""Rows of pages, words, phrases and senses are 32-bit. Offsets are as wide as they need be."""

_BUCKETS_IN_MEMORY = 1 << 20


class Csr(NamedTuple):
    """Compressed sparse rows. A row's list is `items[offsets[row]:offsets[row + 1]]`."""

    offsets: Array
    items: Array

    def of(self, row: int) -> Array:
        return self.items[self.offsets.item(row) : self.offsets.item(row + 1)]

    def string(self, row: int) -> str:
        return self.of(row).tobytes().decode()

    def strings(self) -> list[str]:
        data, bounds = self.items.tobytes(), self.offsets.tolist()
        return [data[start:end].decode() for start, end in pairwise(bounds)]

    def owners(self) -> Array:
        """The row of each item."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), np.diff(self.offsets))


class Keys(NamedTuple):
    """Sorted keys, and where those with each value of the top bits start."""

    keys: Array
    buckets: Array
    shift: int


class ArrayStore:
    """A folder of named arrays. Each appears whole, so a task may safely be run twice."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.npy"

    def save(self, **arrays: Array | Csr) -> None:
        self.folder.mkdir(exist_ok=True)
        for name, array in arrays.items():
            if isinstance(array, Csr):
                self.join(f"{name}.offsets", [array.offsets])
            self.join(name, [array.items if isinstance(array, Csr) else array])

    def load(self, name: str) -> Array:
        return load_array(self.path(name))

    def map(self, name: str) -> Array:
        return map_array(self.path(name))

    def csr(self, name: str) -> Csr:
        return Csr(self.map(f"{name}.offsets"), self.map(name))

    def is_intact(self) -> bool:
        """Is the folder there, and does each of its arrays match its checksum?"""
        try:
            for path in self.folder.glob("*.npy"):
                verify_array(path)
        except OSError, ValueError:
            return False
        return self.folder.exists()

    def remembered(self, name: str, fingerprint: str, make: Callable[[], Csr]) -> Csr:
        """A stored CSR, which is made again only if its fingerprint has changed."""
        marked = f"{name}-{fingerprint}"
        if not self.path(marked).exists():
            for path in self.folder.glob(f"{name}-*"):
                if not path.name.startswith(marked):
                    path.unlink(missing_ok=True)
            self.save(**{marked: make()})
        return self.load_csr(marked)

    def load_csr(self, name: str) -> Csr:
        return Csr(self.load(f"{name}.offsets"), self.load(name))

    def keys(self, name: str) -> Keys:
        buckets = self.map(f"{name}.buckets")
        return Keys(self.map(name), buckets, 65 - (len(buckets) - 1).bit_length())

    def join(self, name: str, pieces: Iterable[Array]) -> None:
        """Save pieces end to end, holding one at a time. There must be at least one."""
        with appending(self.path(name)) as append:
            for piece in pieces:
                append(piece)

    def join_from(self, name: str, stores: Sequence[ArrayStore]) -> None:
        self.join(name, (store.map(name) for store in stores))

    def join_csr(self, name: str, stores: Sequence[ArrayStore]) -> None:
        self.join_offsets(name, stores)
        self.join_from(name, stores)

    def join_offsets(self, name: str, stores: Sequence[ArrayStore]) -> None:
        kind = offset_type(sum(int(store.map(f"{name}.offsets")[-1]) for store in stores))

        def bounds() -> Iterator[Array]:
            yield (last := np.zeros(1, kind))
            for store in stores:
                moved = store.load(f"{name}.offsets").astype(kind) + last[-1]
                yield moved[1:]
                last = moved

        self.join(f"{name}.offsets", bounds())

    def join_keys(self, name: str, stores: Sequence[ArrayStore]) -> None:
        """Save keys with their buckets. Each store's must be sorted, and above the last one's."""
        self.join_from(name, stores)
        keys = self.map(name)
        bits = max(1, len(keys).bit_length() - 2)
        starts = range(0, 1 << bits, _BUCKETS_IN_MEMORY)
        lows = (key_ranges(bits, start, start + _BUCKETS_IN_MEMORY) for start in starts)
        places = chain(map(keys.searchsorted, lows), [np.array([len(keys)])])
        self.join(f"{name}.buckets", (own.astype(np.int32) for own in places))


def key_ranges(bits: int, start: int = 0, end: int = MOST_ROWS) -> Array:
    """The lowest key with each value of the top bits, or with those from `start` to `end`."""
    tops = np.arange(start, min(end, 1 << bits), dtype=np.int64)
    return (tops << (64 - bits)) + np.iinfo(np.int64).min


def offset_type(items: int) -> type[np.signedinteger]:
    """The narrower type for the offsets of so many items."""
    return np.int32 if items <= MOST_ROWS else np.int64


def check_rows(count: int, what: str) -> None:
    if count > MOST_ROWS:
        raise LinkwrightError(f"An index holds at most {MOST_ROWS:,} {what}; this needs {count:,}.")


def concatenated(pieces: Sequence[Array]) -> Array:
    """Join arrays as bytes, since NumPy would copy records one field at a time."""
    return np.concatenate([piece.view(np.uint8) for piece in pieces]).view(pieces[0].dtype)


def as_matrix(counts: Array) -> Array:
    """Records of 32-bit counts, as the rows of a matrix in the same memory."""
    return np.ndarray((len(counts), counts.itemsize // 4), np.int32, counts)


def csr_of(owners: Array, items: Array, rows: int) -> Csr:
    """A CSR of items that are already in the order of their owners."""
    return Csr(owners.searchsorted(np.arange(rows + 1, dtype=owners.dtype)), items)


def string_csr(strings: Iterable[str]) -> Csr:
    return bytes_csr([string.encode() for string in strings])


def bytes_csr(rows: Sequence[bytes]) -> Csr:
    bounds = np.cumsum([0, *map(len, rows)], dtype=np.int64)
    return Csr(bounds, np.frombuffer(b"".join(rows), np.uint8))


def run_starts(*columns: Array) -> Array:
    """Where each run of equal rows starts in sorted columns."""
    differs = np.zeros(len(columns[0]), bool)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(differs)


def distinct(values: Array) -> Array:
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def among(ordered: Array, values: Array) -> Array:
    """Which values are in a sorted array. `np.isin` would sort it again."""
    if not len(ordered):
        return np.zeros(values.shape, bool)
    is_in: Array = ordered[ordered[:-1].searchsorted(values)] == values
    return is_in


def highest(scores: Array, most: int) -> Array:
    """The places of the highest scores, best first. Equal ones keep their order."""
    places = np.arange(len(scores))
    if 0 < most < len(scores):
        [places] = (scores >= np.partition(scores, -most)[-most]).nonzero()
    return places[(-scores[places]).argsort(stable=True)[:most]]


def order_by_key(keys: Array, within: Array) -> Array:
    """The order that sorts by key, and equal keys by a number from 0 to 2^32."""
    order = np.argsort(keys)
    runs = np.zeros(len(keys), np.int64)
    runs[run_starts(keys[order])] = 1
    return order[np.argsort(np.cumsum(runs) << 32 | within[order])]


def rows_of(table: Keys, keys: Array) -> Array:
    """The row of each key, or ABSENT."""
    rows = np.empty(len(keys), np.int32)
    _find_all(table, np.array(keys, np.int64), rows)
    return rows


@kernel
def _find_all(table: Keys, keys: Array, rows: Array) -> None:
    for number in range(len(keys)):
        if number + 2 * AHEAD < len(keys):
            prefetch(table.buckets, _bucket(table, keys[number + 2 * AHEAD]))
            prefetch(table.keys, table.buckets[unsigned(_bucket(table, keys[number + AHEAD]))])
        rows[number] = find(table, keys[number])


@part
def _bucket(table: Keys, key: int) -> int:
    return (key >> table.shift) + (len(table.buckets) >> 1)


@part
def find(table: Keys, key: int) -> int:
    """The row of a key, or ABSENT."""
    bucket = _bucket(table, key)
    for row in range(table.buckets[unsigned(bucket)], table.buckets[unsigned(bucket + 1)]):
        if table.keys[unsigned(row)] == key:
            return row
    return ABSENT


@part
def size_of(lists: Csr, row: int) -> int:
    return signed(lists.offsets[row + 1]) - lists.offsets[row]
