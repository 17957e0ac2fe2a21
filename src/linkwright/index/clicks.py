"""Count a Wikimedia clickstream's clicks and views for each phrase of an index."""

import csv
import threading
from array import array
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linkwright.errors import LinkwrightError
from linkwright.index.arrays import ABSENT, Csr
from linkwright.index.index import Index
from linkwright.index.memo import per_index
from linkwright.runtime.files import explained, fingerprint_of, open_text
from linkwright.runtime.kernels import Array, kernel

_HEADER = ["prev", "curr", "type", "n"]
_TYPES = {"link", "external", "other"}
_MOST_DIGITS = 15
_LONGEST_ROW = 4096
_reading = threading.Lock()


class Clicks(NamedTuple):
    page_views: Array
    phrase_views: Array
    """The views of the pages that have each phrase."""
    link_clicks: Csr
    """The clicks on each of `page_senses`."""
    phrase_clicks: Array


def load_clicks(index: Index, path: Path) -> Clicks:
    """The file is read once for as long as neither it nor the index changes."""
    with explained(path):
        fingerprint = fingerprint_of(path.stat())
    with _reading:
        return _count(index, path, fingerprint)


@per_index(1)
def _count(index: Index, path: Path, fingerprint: str) -> Clicks:
    views, pairs, counts = _read(index, path)
    senses, by_page = index.tables.dictionary.senses, index.tables.page_senses
    order = np.argsort(pairs)
    pairs, running = pairs[order], np.concatenate([[0], np.cumsum(counts[order])])
    links = by_page.owners().astype(np.int64) << 32 | senses.items["target"][by_page.items]
    clicks = running[pairs.searchsorted(links, "right")] - running[pairs.searchsorted(links)]
    phrases = len(senses.offsets) - 1
    phrase_clicks = np.bincount(phrases_of_senses(index, by_page.items), clicks, phrases)
    return Clicks(views, _phrase_views(index, views), Csr(by_page.offsets, clicks), phrase_clicks)


def phrases_of_senses(index: Index, senses: Array) -> Array:
    return index.tables.dictionary.senses.offsets.searchsorted(senses, "right") - 1


def _phrase_views(index: Index, views: Array) -> Array:
    totals = np.zeros(len(index.tables.dictionary.counts), np.int64)
    _add_views(index.tables.mentions, views, totals)
    return totals


@kernel
def _add_views(mentions: Csr, views: Array, totals: Array) -> None:
    for phrase in range(len(totals)):
        for page in mentions.items[mentions.offsets[phrase] : mentions.offsets[phrase + 1]]:
            totals[phrase] += views[page]


def _read(index: Index, path: Path) -> tuple[Array, Array, Array]:
    """Each page's views, and each clicked link (source << 32 | target) with its clicks."""

    @lru_cache(1 << 22)
    def page_of(title: str) -> int:
        pages = index.pages_named(title)
        exact = (n for n in pages if index.ids.string(n) in (title, title.replace("_", " ")))
        return next(exact, pages[0]) if pages else ABSENT

    views, pairs, counts = np.zeros(len(index), np.int64), array("q"), array("q")
    for previous, current, kind, count in _rows(path):
        if (target := page_of(current)) != ABSENT:
            views[target] += count
            if kind == "link" and (source := page_of(previous)) != ABSENT:
                pairs.append(source << 32 | target)
                counts.append(count)
    if not pairs:
        raise LinkwrightError(f"{path}: no `link` row joins two pages of this collection")
    return views, np.array(pairs), np.array(counts)


def _rows(path: Path) -> Iterator[tuple[str, str, str, int]]:
    with open_text(path) as text:
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST_ROW), ""), 1):
            cells = _cells(line)
            if not line.strip() or [cell.lower() for cell in cells] == _HEADER:
                continue
            if problem := _problem(cells):
                raise LinkwrightError(f"{path}: line {number}: {problem}")
            yield cells[0], cells[1], cells[2].lower(), int(cells[3])


def _cells(line: str) -> list[str]:
    """A spreadsheet may quote every cell. The type shows that, as a title may have quotes."""
    cells = line.rstrip().split("\t")
    if len(cells) > 2 and cells[2].startswith('"'):
        cells = next(csv.reader([line.rstrip()], delimiter="\t"))
    *names, count = (cell.strip() for cell in cells)
    return [*names, count.removesuffix(".0")]


def _problem(cells: list[str]) -> str | None:
    if len(cells) != len(_HEADER):
        return f"a row has 4 columns between tabs (prev, curr, type, n), not {len(cells)}"
    if cells[2].lower() not in _TYPES:
        return f"the type is link, external or other, not {cells[2]!r}"
    if not cells[3].isdecimal() or len(cells[3]) > _MOST_DIGITS:
        return f"n is a count in plain digits, not {cells[3]!r}"
    return None
