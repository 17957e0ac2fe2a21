"""The few words that best tell a page from the others."""

import math

import numpy as np

from linkwright.index.arrays import Csr
from linkwright.index.records import KEYWORD
from linkwright.runtime.kernels import Array, kernel, unsigned

KEYWORDS = 40
UNIT = 1 << 15
"""The length of a page's vector of keywords."""


def keywords_of(bags: Csr, word_pages: Array, pages: int) -> Csr:
    """Each bag's keywords, heaviest first. Its rows are those of `word_pages`."""
    pages_with_word, room = word_pages[bags.items["row"]], (len(bags.offsets) - 1) * KEYWORDS
    found = Csr(np.zeros(len(bags.offsets), np.int64), np.empty(room, KEYWORD))
    _choose(bags, pages_with_word, pages, np.empty(KEYWORDS + 1), found)
    return Csr(found.offsets, found.items[: found.offsets[-1]])


@kernel
def _choose(bags: Csr, pages_with_word: Array, pages: int, weights: Array, found: Csr) -> None:
    for page in range(len(bags.offsets) - 1):
        best, size = found.items[found.offsets[page] :], 0
        for item in range(unsigned(bags.offsets[page]), unsigned(bags.offsets[page + 1])):
            word, spread = bags.items[item], pages_with_word[item]
            # A word that only one page has cannot show that two are alike.
            if spread < 2:
                continue
            weight = math.sqrt(word["weight"]) * math.log((pages + 1) / spread)
            if size == KEYWORDS and weight <= weights[KEYWORDS - 1]:
                continue
            size = min(size + 1, KEYWORDS)
            place = size - 1
            while place and weights[unsigned(place - 1)] < weight:
                here, above = unsigned(place), unsigned(place - 1)
                weights[here], best[here]["row"] = weights[above], best[above]["row"]
                place -= 1
            weights[place], best[place]["row"] = weight, word["row"]
        squares = 0.0
        for place in range(size):
            squares += weights[place] * weights[place]
        for place in range(size):
            best[place]["weight"] = UNIT * weights[place] / math.sqrt(squares)
        found.offsets[page + 1] = found.offsets[page] + size
