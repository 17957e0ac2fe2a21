"""Rank the pages that could link to a target, from the index alone: no page is read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import Csr, highest
from linkwright.index.holdout import Holdout
from linkwright.index.index import Index, Tables
from linkwright.index.keywords import UNIT
from linkwright.index.tally import Tally, empty_tally, row_for
from linkwright.rank.baselines.bm25 import search
from linkwright.runtime.kernels import Array, kernel


class Signal(NamedTuple):
    """What a feature counts for, and what it tells users if it is a page's strongest."""

    weight: float
    reason: str = ""


SIGNALS = {
    "cited": Signal(5.6, "the target links here"),
    "named": Signal(2.4, "the target mentions this page"),
    "title": Signal(5.2, "has words of the target's title"),
    "keywords": Signal(11.3, "the two pages share keywords"),
    "cites_similar": Signal(5.5, "links to pages like the target"),
    "beside": Signal(3.8, "stands near the target in the collection"),
    "words": Signal(0.5),
    "links": Signal(1.3),
    "backlinks": Signal(-0.5),
}

_MOST_FOUND, _MOST_SAMPLED, _MOST_SIMILAR, _MOST_BESIDE = 250, 100, 12, 10
_MOST_POSTINGS = 1000
"""These keep a target's work from growing with the collection."""
_BEST_WEIGHT, _TEMPERATURE = 0.9, 4
_WEIGHTS = np.array([signal.weight for signal in SIGNALS.values()])
_REASONS = [signal.reason for signal in SIGNALS.values() if signal.reason]


class Evidence(NamedTuple):
    """Some pages, and a weight for each. A page may come more than once."""

    pages: Array
    weights: Array


class Related(NamedTuple):
    """Pages, best first, each with a weight under 1 and the place of its strongest signal."""

    pages: Array
    weights: Array
    signals: Array

    def rows(self) -> Iterator[tuple[int, float, str]]:
        """Each page, its weight, and the reason that users are given."""
        reasons = map(_REASONS.__getitem__, self.signals.tolist())
        return zip(self.pages.tolist(), self.weights.tolist(), reasons, strict=True)


def related_pages(holdout: Holdout, target: int) -> Related:
    """The pages that are likeliest to link to the target, whether they mention it or not."""
    pages, features = describe_pages(holdout, target)
    scores = features @ _WEIGHTS
    best = highest(scores, _MOST_FOUND)
    weights = _BEST_WEIGHT * np.exp((scores[best] - scores.max(initial=-np.inf)) / _TEMPERATURE)
    terms = features[best] * _WEIGHTS
    return Related(pages[best], weights, terms[:, : len(_REASONS)].argmax(axis=1))


def describe_pages(holdout: Holdout, target: int) -> tuple[Array, Array]:
    """The pages that have any tie to the target, and a column for each of `SIGNALS`."""
    index, tables = holdout.index, holdout.tables
    cited, alike = tables.links.of(target)[:_MOST_FOUND], _sharing_keywords(tables, target)
    found, scores = search(index, index.titles.string(target), _MOST_FOUND, _MOST_POSTINGS)
    beside = np.arange(max(0, target - _MOST_BESIDE), min(len(index), target + _MOST_BESIDE + 1))
    evidence = [
        Evidence(cited, np.full(len(cited), 1 / np.sqrt(np.log(len(cited) + np.e)))),
        _named_in(index, target),
        Evidence(found, (scores / scores.max(initial=1e-9)) ** 4),
        alike,
        _citing(tables, _nearest(alike, target)),
        Evidence(beside, 1 / (1 + abs(beside - target)) ** 2),
    ]
    pages, ties = _summed(evidence, target)
    sizes = (_sizes(lists, pages) for lists in (tables.prose_links, tables.prose_backlinks))
    counts = np.array([tables.pages["words"][pages], *sizes], np.float32)
    return pages, np.concatenate([np.sqrt(ties), np.log1p(counts)]).T


def similar_pages(tables: Tables, target: int) -> Evidence:
    """The few pages whose keywords are most like the target's, with their cosines."""
    return _nearest(_sharing_keywords(tables, target), target)


def _sharing_keywords(tables: Tables, target: int) -> Evidence:
    keywords = tables.keywords.of(target)
    owners, others = _samples(tables.keyword_pages, keywords["row"])
    return Evidence(others["row"], (keywords["weight"] / UNIT**2)[owners] * others["weight"])


def _nearest(alike: Evidence, target: int) -> Evidence:
    pages, [cosines] = _summed([alike], target)
    best = highest(cosines, min(_MOST_SIMILAR, int(np.count_nonzero(cosines))))
    return Evidence(pages[best], cosines[best])


def _summed(evidence: Sequence[Evidence], target: int) -> tuple[Array, Array]:
    """The distinct pages but the target, and a row of their summed weights for each kind."""
    tally = empty_tally(room := sum(len(own.pages) for own in evidence))
    sums = np.zeros((len(evidence), room))
    for (pages, weights), own in zip(evidence, sums, strict=True):
        _add_up(tally, pages.astype(np.int64), weights.astype(float), target, own)
    return tally.met(), sums[:, : tally.size[0]]


@kernel
def _add_up(tally: Tally, pages: Array, weights: Array, target: int, sums: Array) -> None:
    for at in range(len(pages)):
        if pages[at] != target:
            sums[row_for(tally, pages[at])] += weights[at]


def _citing(tables: Tables, cited: Evidence) -> Evidence:
    """The pages that link to these. A link that many have says less."""
    owners, pages = _samples(tables.prose_backlinks, cited.pages)
    shares = cited.weights / np.sqrt(1 + _sizes(tables.prose_backlinks, cited.pages))
    return Evidence(pages, shares[owners])


def _named_in(index: Index, target: int) -> Evidence:
    """The pages whose exact titles the target's text has. A common phrase says less."""
    phrases, senses = index.titles_mentioned.of(target), index.tables.dictionary.senses
    pages = senses.items["target"][senses.offsets[phrases]]
    return Evidence(pages, 1 / _sizes(index.tables.mentions, phrases))


def _sizes(lists: Csr, rows: Array) -> Array:
    sizes: Array = lists.offsets[rows + 1] - lists.offsets[rows]
    return sizes


def _samples(lists: Csr, rows: Array) -> tuple[Array, Array]:
    """An even sample of each of these lists: each item's place in `rows`, and the items."""
    owners, places = np.empty((2, len(rows) * _MOST_SAMPLED), np.int64)
    size = _sample(lists.offsets, rows.astype(np.int64), owners, places)
    return owners[:size], lists.items.take(places[:size])


@kernel
def _sample(offsets: Array, rows: Array, owners: Array, places: Array) -> int:
    count = 0
    for owner in range(len(rows)):
        start, size = offsets[rows[owner]], offsets[rows[owner] + 1] - offsets[rows[owner]]
        taken = min(size, _MOST_SAMPLED)
        for rank in range(taken):
            owners[count] = owner
            places[count] = start + (rank * size // _MOST_SAMPLED if taken < size else rank)
            count += 1
    return count
