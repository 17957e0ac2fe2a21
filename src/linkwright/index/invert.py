"""Turn lists by page into lists of pages: postings, mentions and backlinks.

Each shard spills its items in the order of their rows' top bits. The result is then made one range
of rows at a time, from a slice of each spill, so memory is bounded and each item is read once.
"""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ArrayStore, Csr, offset_type
from linkwright.index.npy import appending
from linkwright.index.records import KEYWORD, POSTING
from linkwright.runtime.kernels import Array, kernel, unsigned

ITEMS_IN_MEMORY = 1 << 22
_BAND_BITS = 10
_WEIGHTED_ITEMS = {"postings": POSTING, "keyword_pages": KEYWORD}


class Inversion(NamedTuple):
    """The names of lists by page, of their inverse, and of the table whose rows they hold."""

    by_page: str
    by_row: str
    rows: str


INVERSIONS = (
    Inversion("page_words", "postings", "words"),
    Inversion("page_phrases", "mentions", "phrases"),
    Inversion("keywords", "keyword_pages", "words"),
    Inversion("links", "backlinks", "pages"),
    Inversion("prose_links", "prose_backlinks", "pages"),
)
TARGET_PHRASES = Inversion("senses", "target_phrases", "pages")
"""Here the lists are by phrase, and each merged range of keys stands for a shard."""


def spill(lists: Csr, first_page: int, rows: int) -> Array:
    """A shard's lists as a line of rows, a line of pages and, if they have any, one of weights."""
    is_weighted = bool(lists.items.dtype.names)
    own_rows = lists.items["row"] if is_weighted else lists.items
    order = _grouped(own_rows >> _band_shift(rows), 1 << _BAND_BITS).items
    lines = [own_rows, lists.owners() + first_page]
    lines += [lists.items["weight"]] if is_weighted else []
    spilled = np.empty((len(lines), len(order)), np.int32)
    for line, ordered in zip(lines, spilled, strict=True):
        line.astype(np.int32, copy=False).take(order, out=ordered, mode="clip")
    return spilled


def spill_targets(merged: Path, first_phrase: int, pages: int) -> None:
    store = ArrayStore(merged)
    bounds, senses = store.csr(TARGET_PHRASES.by_page)
    spilled = spill(Csr(bounds, senses["target"]), first_phrase, pages)
    store.save(**{TARGET_PHRASES.by_row: spilled})


def invert(inversion: Inversion, spills: Sequence[Path], index_folder: Path) -> None:
    index, stores, name = ArrayStore(index_folder), list(map(ArrayStore, spills)), inversion.by_row
    rows = len(index.map(inversion.rows))
    bands = np.append(np.arange(0, rows or 1, 1 << _band_shift(rows)), rows).astype(np.int32)
    places = np.array([store.map(name)[0].searchsorted(bands) for store in stores])
    before = places.sum(axis=0)
    cuts = before.searchsorted(np.arange(ITEMS_IN_MEMORY, before[-1], ITEMS_IN_MEMORY)).tolist()
    with appending(index.path(name)) as append, appending(index.path(f"{name}.offsets")) as bound:
        bound(np.zeros(1, kind := offset_type(before[-1])))
        for low, high in pairwise(sorted({0, *cuts, len(bands) - 1})):
            lines = _gather(stores, name, places[:, low], places[:, high])
            bounds, order = _grouped(lines[0] - bands[low], int(bands[high] - bands[low]))
            bound((bounds[1:] + before[low]).astype(kind))
            append(_items(lines, _WEIGHTED_ITEMS.get(name)).take(order))


def _band_shift(rows: int) -> int:
    return max(0, rows.bit_length() - _BAND_BITS)


def _gather(stores: list[ArrayStore], name: str, starts: Array, ends: Array) -> Array:
    """Join a slice of each spill. One file is open at a time, as there may be thousands."""
    lines, size = np.empty((len(stores[0].map(name)), (ends - starts).sum()), np.int32), 0
    for store, start, end in zip(stores, starts.tolist(), ends.tolist(), strict=True):
        lines[:, size : size + end - start] = store.map(name)[:, start:end]
        size += end - start
    return lines


def _items(lines: Array, record: np.dtype[np.void] | None) -> Array:
    if record is None:
        return lines[1]
    items = np.empty(lines.shape[1], record)
    items["row"], items["weight"] = lines[1], lines[2].clip(max=np.iinfo(record["weight"]).max)
    return items


def _grouped(groups: Array, count: int) -> Csr:
    """The places at which each number below `count` stands, in order."""
    found = Csr(np.zeros(count + 2, np.int64), np.empty(len(groups), np.intp))
    _counting_sort(groups, found)
    return Csr(found.offsets[:-1], found.items)


@kernel
def _counting_sort(groups: Array, found: Csr) -> None:
    """Sort places by group. An offset starts one place late, and moves as its group fills."""
    bounds, order = found
    for place in range(len(groups)):
        bounds[unsigned(groups[place] + 2)] += 1
    for group in range(1, len(bounds)):
        bounds[group] += bounds[group - 1]
    for place in range(len(groups)):
        group = unsigned(groups[place] + 1)
        order[unsigned(bounds[group])] = place
        bounds[group] += 1
