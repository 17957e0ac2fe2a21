"""Find through the index the pages that may mention a target."""

import numpy as np

from linkwright.index.arrays import Csr, highest
from linkwright.index.holdout import Holdout
from linkwright.index.tally import Tally, empty_tally, row_for
from linkwright.rank.related.pages import Related
from linkwright.runtime.kernels import Array, kernel, part, signed
from linkwright.text.hashing import slot

_MOST_PHRASES, _MOST_MENTIONS = 200, 300
_RELATED_BONUS = 4


def mentioning_pages(
    holdout: Holdout, target: int, related: Related, most: int | None = None
) -> list[int]:
    """Pages that have a name or anchor of the target, likeliest first: rare words count most."""
    tables, phrases = holdout.tables, holdout.phrases_for(target)[:_MOST_PHRASES].astype(np.int64)
    sizes = tables.mentions.offsets[phrases + 1] - tables.mentions.offsets[phrases]
    room = int(np.minimum(sizes, 2 * _MOST_MENTIONS + len(related.pages)).sum())
    room = min(room, len(tables.pages))
    tally, weights = empty_tally(room), np.zeros(room)
    near = related.pages.astype(np.int64), 1 + _RELATED_BONUS * related.weights
    _weigh(tables.dictionary.senses, tables.mentions, target, phrases, near, tally, weights)
    [others] = (tally.met() != target).nonzero()
    pages, weights = tally.keys[others], weights[others]
    ranked: list[int] = pages[highest(weights, most or len(pages))].tolist()
    return ranked


@kernel
def _weigh(
    senses: Csr,
    mentions: Csr,
    target: int,
    phrases: Array,
    related: tuple[Array, Array],
    tally: Tally,
    weights: Array,
) -> None:
    """Tally an even sample of each phrase's pages, and all that are related."""
    near, bonuses = related
    for phrase in phrases:
        pages = mentions.items[mentions.offsets[phrase] : mentions.offsets[phrase + 1]]
        weight = _weight(senses, phrase, target, len(pages))
        if not weight:
            continue
        step = max(1, len(pages) // _MOST_MENTIONS)
        for at in range(0, len(pages), step):
            weights[row_for(tally, signed(pages[at]))] += weight
        for page in near[: len(near) * (step > 1)]:
            at = np.searchsorted(pages, page)
            if at < len(pages) and pages[at] == page and at % step:
                weights[row_for(tally, page)] += weight
    for rank in range(len(near)):
        place = slot(tally.slots, near[rank] + 1)
        if tally.slots[place]:
            weights[tally.rows[place]] *= bonuses[rank]


@part
def _weight(senses: Csr, phrase: int, target: int, pages: int) -> float:
    """What it counts for that one of so many pages has this phrase."""
    for at in range(senses.offsets[phrase], senses.offsets[phrase + 1]):
        sense = senses.items[at]
        if pages and sense["target"] == target:
            return float(((sense["kinds"] > 0) + sense["links"] / pages) / pages**0.5)
    return 0.0
