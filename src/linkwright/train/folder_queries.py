"""What the trees for folders learn from: sites and vaults that lack links, and wikis as vaults."""

import random
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linkwright.index.holdout import Holdout
from linkwright.index.index import Index
from linkwright.sources.base import Source
from linkwright.train.queries import TrainingQuery
from linkwright.train.variants import Variants


class _Plan(NamedTuple):
    """The pages of a variant, the queries in one, and the small variants."""

    pages: int
    queries: int
    small: int


_FOR_FOLDER, _FOR_WIKI = _Plan(1200, 260, 8), _Plan(300, 40, 20)
_HIDDEN = ((0.2, 2.6), (1 / 3, 2.0), (0.5, 1.7), (1.0, 1.5))
"""Each variant's share of hidden links, and their weight. See `queries._MISSING_WEIGHT`."""
_SMALL_WEIGHT = 3.0
_USUAL_LINKS = 1200
"""A folder's weight falls with the root of its hidden links, and is 1 at this many."""
_WIKI_WEIGHT, _WIKI_LINK_WEIGHT = 0.2, 0.6
"""An encyclopedia's editors leave out fewer apt links, so each of theirs stands for fewer."""


def folder_queries(
    source: Source, home: Index, scratch: Path, rng: random.Random
) -> Iterator[TrainingQuery]:
    """A collection's training queries, with its pages indexed as a folder's are."""
    links = np.diff(home.tables.prose_links.offsets)
    if not links.any():
        return
    plan = _FOR_FOLDER if home.entries else _FOR_WIKI
    expected = 2 * min(int(np.count_nonzero(links)), plan.queries) * float(links[links > 0].mean())
    weight = min(2, (_USUAL_LINKS / expected) ** 0.5) if home.entries else _WIKI_WEIGHT
    variants = Variants(source, home, scratch, rng, as_folders=True)
    for query in chain(_sparser(home, variants, plan, rng), _small(home, variants, plan, rng)):
        link_weight = query.link_weight * (1 if home.entries else _WIKI_LINK_WEIGHT)
        yield query._replace(link_weight=link_weight, in_folder=True, weight=weight)


def _sparser(
    home: Index, variants: Variants, plan: _Plan, rng: random.Random
) -> Iterator[TrainingQuery]:
    """The collection, or a part of a large one, with some of every page's links hidden."""
    numbers, has_anchors = set(range(len(home))), home.manifest["anchored_pages"] > 0
    if len(home) > plan.pages:
        links = np.diff(home.tables.prose_links.offsets)
        start = max(_some(np.flatnonzero(links).tolist(), 20, rng), key=links.item)
        numbers = variants.round(start, plan.pages)
    for share, weight in _HIDDEN if has_anchors else _HIDDEN[-1:]:
        index, losers = variants.sparser(numbers, share)
        for page in _some(losers, plan.queries, rng):
            if (number := index.number_of(home.ids.string(page))) is not None:
                yield TrainingQuery(home, Holdout(index), number, weight)


def _small(
    home: Index, variants: Variants, plan: _Plan, rng: random.Random
) -> Iterator[TrainingQuery]:
    """New vaults, of 3 to 60 pages."""
    links = np.diff(home.tables.prose_links.offsets)
    for topic in _some(np.flatnonzero(links).tolist(), plan.small, rng):
        share = rng.choice((0, 0, 0.3, 1)) * (home.manifest["anchored_pages"] > 0)
        small = variants.small(topic, round(3 * 20 ** rng.random()), share)
        at_home = map(home.number_of, small.ids.strings())
        linking = [
            number for number, page in enumerate(at_home) if page is not None and links[page]
        ]
        for number in _some(linking, 5, rng):
            yield TrainingQuery(home, Holdout(small, out_of=number), number, _SMALL_WEIGHT)


def _some(pages: list[int], most: int, rng: random.Random) -> list[int]:
    return rng.sample(pages, min(len(pages), most))
