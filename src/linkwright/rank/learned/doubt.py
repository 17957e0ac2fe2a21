"""Doubt that an anchor means its target at all.

Authors' links cannot teach this: to them a wrong link and an apt one that nobody made look alike.
So the weights are a logistic regression on links that a model labelled right or wrong by reading
them. `benchmarks/doubt.py` fits it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linkwright.index.index import Index
from linkwright.rank.learned.features import IN_FOLDERS
from linkwright.runtime.kernels import Array


class Sign(NamedTuple):
    """What a sign adds to the log-odds that a link is wrong, and its strength in each row."""

    weight: float
    measure: Callable[[Array], Array]


def _root(values: Array, most: float = 1.0) -> Array:
    return np.sqrt(_within(values, 0, most))


def _within(values: Array, least: float, most: float) -> Array:
    """As `np.clip`, which takes several times as long on a few rows."""
    return np.minimum(np.maximum(values, least), most)


SIGNS = {
    "the target has the sentence's words": Sign(
        -1.93, lambda r: _within(r["sentence_lift"], -0.5, 0.5)
    ),
    "the page has the target's keywords": Sign(-0.63, lambda r: _root(r["keywords_here"])),
    "the two have topics in common": Sign(
        -0.54, lambda r: _root(r["target_links_topics"] + r["topics_link_target"], 2)
    ),
    "the target dwells on the anchor": Sign(-0.92, lambda r: _root(r["target_uses"], 1.5)),
    "the target links back": Sign(-0.58, lambda r: r["links_back"]),
    "pages beside this one link near it": Sign(-0.37, lambda r: _root(r["siblings_link_folder"])),
    "pages with the anchor link there": Sign(-0.78, lambda r: _root(r["mentioners_link"])),
    "many pages have the anchor": Sign(
        -0.36, lambda r: np.log1p(_within(np.maximum(r["pages"], r["stem_pages"]), 0, 30))
    ),
    "pages repeat it": Sign(-0.32, lambda r: np.log(_within(r["burstiness"], 1, 8))),
    "it is a proper name": Sign(-1.09, lambda r: _within(r["capitalisation"], 0, 1)),
    "it has several words": Sign(-0.63, lambda r: np.minimum(r["words"], 3)),
    "it is code for a reference entry": Sign(
        -2.22, lambda r: (r["code"] > 0) * r["entry_is_reference"]
    ),
    "it is code for a topic": Sign(
        0.75, lambda r: (r["code"] > 0) & (r["entry_is_reference"] + r["entry_is_code"] == 0)
    ),
    # 2 stands for the nearest word.
    "a capitalised word touches it": Sign(
        0.86, lambda r: np.maximum(r["capitals_before"], r["capitals_after"]) >= 2
    ),
    "a rare word follows it": Sign(
        0.47, lambda r: (r["word_after"] >= 0) & (r["word_after"] < 0.15)
    ),
    "another target is likelier": Sign(0.64, lambda r: r["rival_target"] > r["prior"]),
    "another target fits better": Sign(0.57, lambda r: r["fit_lead"] < 0),
    "no name fits, and one page links it": Sign(
        1.15, lambda r: (r["fit"] == 0) & (np.maximum(r["links"], r["stem_links"]) <= 1)
    ),
    "only a section's name fits": Sign(
        0.89, lambda r: (r["entry_level"] > 0) * (1 - r["shown_on_page"])
    ),
}
FROM_LINKS = (
    "the two have topics in common",
    "the target links back",
    "pages beside this one link near it",
    "pages with the anchor link there",
)
USUAL, USUAL_FROM_LINKS = -4.53, -0.88
"""The weighted sum for the average link, and the part of it that only other links can give."""

_STRENGTH = 0.7
"""The trees have already allowed for some of these signs."""
_MOST_GAIN = 0.7
"""That a link is surely right does not make it wanted."""
_ENOUGH_PAGES, _ENOUGH_LINKED = 40, 0.25
"""With fewer pages the signs say little, and few titles are there to be met by chance. With fewer
that link in prose, a lack of links says little."""

_ROW = np.dtype([(name, "f4") for name in IN_FOLDERS])
_WEIGHTS = np.array([sign.weight for sign in SIGNS.values()])


def doubted(scores: Array, matrix: Array, index: Index) -> Array:
    """The scores of rows of `IN_FOLDERS`, moved by how much surer their sense is than usual."""
    linked = min(1, index.manifest["anchored_pages"] / (_ENOUGH_LINKED * len(index)))
    usual = USUAL - (1 - linked) * USUAL_FROM_LINKS
    gain = np.minimum(_STRENGTH * (usual - signs_in(matrix) @ _WEIGHTS), _MOST_GAIN)
    return scores / (scores + (1 - scores) * np.exp(-gain * min(1, len(index) / _ENOUGH_PAGES)))


def signs_in(matrix: Array) -> Array:
    """A column for each of `SIGNS`."""
    rows = np.ndarray(len(matrix), _ROW, matrix)
    return np.array([sign.measure(rows) for sign in SIGNS.values()], np.float32).T
