"""Pass two: with the dictionary whole, list each page's phrases, senses and words."""

from functools import partial
from pathlib import Path

import numpy as np

from linkwright.index.arrays import ArrayStore, Csr, csr_of, distinct, rows_of
from linkwright.index.dictionary import load_dictionary
from linkwright.index.invert import INVERSIONS, spill
from linkwright.index.keywords import keywords_of
from linkwright.index.match import Passage, hits_by_page, look_up_words
from linkwright.index.resolve import Shard
from linkwright.runtime.kernels import Array, kernel, signed, unsigned


def count_shard(shard: Shard, index_folder: Path, phrases_fingerprint: str | None) -> None:
    """Save a shard's lists. A kept one remembers its phrases, as few edits change the index's."""
    parsed, work, index = ArrayStore(shard.parsed), ArrayStore(shard.work), ArrayStore(index_folder)
    match = partial(_page_phrases, parsed, index)
    phrases = (
        parsed.remembered("phrases", phrases_fingerprint, match) if phrases_fingerprint else match()
    )
    bags, keywords = _words_and_keywords(parsed, index)
    [titles] = index.map("is_title").take(phrases.items).nonzero()
    work.save(
        keywords=keywords,
        titles_mentioned=Csr(titles.searchsorted(phrases.offsets), phrases.items.take(titles)),
        page_senses=_page_senses(index, work.load("anchors"), len(shard.pages)),
    )
    by_page = {"page_words": bags, "page_phrases": phrases, "keywords": keywords}
    by_page |= {name: work.csr(name) for name in ("links", "prose_links")}
    for name, inverted, rows in INVERSIONS:
        work.save(**{inverted: spill(by_page[name], shard.pages.start, len(index.map(rows)))})


def _page_phrases(parsed: ArrayStore, index: ArrayStore) -> Csr:
    dictionary, (bounds, tokens) = load_dictionary(index), parsed.load_csr("tokens")
    passage = Passage(tokens, parsed.load("gaps"), look_up_words(dictionary, parsed.load("words")))
    return _distinct_rows(hits_by_page(dictionary, passage, bounds), bounds)


def _words_and_keywords(parsed: ArrayStore, index: ArrayStore) -> tuple[Csr, Csr]:
    """Each page's words and keywords. The shard's own rows are used, as they fit the cache."""
    bags = parsed.load_csr("bags")
    rows = rows_of(index.keys("words"), parsed.load("word_keys"))
    keywords = keywords_of(bags, index.map("word_pages").take(rows), len(index.map("pages")))
    for lists in (bags, keywords):
        lists.items["row"] = rows.take(lists.items["row"])
    return bags, keywords


def _distinct_rows(hits: Array, token_bounds: Array) -> Csr:
    bounds = hits["first"].searchsorted(token_bounds.astype(np.int32))
    places = np.full(2 << int(np.diff(bounds).max(initial=0)).bit_length(), -1)
    found = Csr(np.zeros(len(bounds), np.int64), np.empty(len(hits), np.int32))
    _fill_distinct(Csr(bounds, hits), places, found)
    return Csr(found.offsets, found.items[: found.offsets[-1]])


def _page_senses(index: ArrayStore, anchors: Array, pages: int) -> Csr:
    """The senses that each page's own links give."""
    rows = rows_of(index.keys("phrases"), np.concatenate([anchors["exact"], anchors["stem"]]))
    senses, targets = np.empty(len(rows), np.int64), np.tile(anchors["target"], 2)
    _find_senses(index.csr("senses"), index.map("senses_by_target"), rows, targets, senses)
    pairs = distinct(np.tile(anchors["page"].astype(np.int64), 2) << 32 | senses)
    return csr_of(pairs >> 32, pairs.astype(np.int32), pages)


@kernel
def _fill_distinct(hits: Csr, places: Array, found: Csr) -> None:
    """List each page's rows once. `places` hashes a row to where it was last listed."""
    size = 0
    for page in range(len(hits.offsets) - 1):
        start, last = size, 1
        while last < 2 * (hits.offsets[page + 1] - hits.offsets[page]):
            last = 2 * last + 1
        for hit in range(hits.offsets[page], hits.offsets[page + 1]):
            row = hits.items[unsigned(hit)]["row"]
            place = unsigned(row & last)
            while places[place] >= start and found.items[unsigned(places[place])] != row:
                place = unsigned((signed(place) + 1) & last)
            if places[place] < start:
                places[place], found.items[size] = size, row
                size += 1
        found.offsets[page + 1] = size


@kernel
def _find_senses(senses: Csr, by_target: Array, rows: Array, targets: Array, found: Array) -> None:
    """Find each phrase's sense for its target. `by_target` orders them, from the first's row."""
    for number in range(len(rows)):
        first = senses.offsets[rows[number]]
        low, high = first, senses.offsets[rows[number] + 1] - 1
        while low < high:
            middle = (low + high) >> 1
            if senses.items[first + by_target[middle]]["target"] < targets[number]:
                low = middle + 1
            else:
                high = middle
        found[number] = first + by_target[low]
