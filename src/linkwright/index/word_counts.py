"""How the collection uses each word. Most words are rare, so many have the very same counts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ArrayStore, as_matrix
from linkwright.index.records import WORD_COUNTS
from linkwright.index.tally import Tally, empty_tally, row_for
from linkwright.runtime.kernels import Array, Record, kernel, part
from linkwright.text.hashing import SEED, mix


class WordCounts(NamedTuple):
    """Each word's row in `distinct`. One more row at the end, for ABSENT, has only zeros."""

    rows: Array
    distinct: Array

    def of(self, words: Array) -> Array:
        return self.distinct.take(self.rows.take(words))


def load_word_counts(index: ArrayStore) -> WordCounts:
    return WordCounts(index.map("word_counts.rows"), index.map("word_counts"))


def save_word_counts(store: ArrayStore, totals: Array) -> None:
    """Save the counts of one range of words. `totals` is overwritten."""
    rows, tally = np.empty(len(totals), np.int32), empty_tally(len(totals))
    _close_up(as_matrix(totals), tally, rows)
    store.save(word_counts=totals[: tally.size[0]], **{"word_counts.rows": rows})


def join_word_counts(index: ArrayStore, ranges: Sequence[ArrayStore]) -> None:
    def rows() -> Iterator[Array]:
        before = 0
        for own in map(load_word_counts, ranges):
            yield own.rows + before
            before += len(own.distinct)
        yield np.array([before], np.int32)

    index.join("word_counts.rows", rows())
    distinct = [store.load("word_counts") for store in ranges]
    index.join("word_counts", [*distinct, np.zeros(1, WORD_COUNTS)])


@part
def counts_of(counts: WordCounts, word: int) -> Record:
    return counts.distinct[counts.rows[word]]


@kernel
def _close_up(totals: Array, tally: Tally, rows: Array) -> None:
    """Move the distinct rows of `totals` to its top, and note where each word's has gone."""
    for word in range(len(totals)):
        key = SEED
        for count in totals[word]:
            key = mix(key, count)
        rows[word] = row_for(tally, key)
        for field in range(totals.shape[1]):
            totals[rows[word], field] = totals[word, field]
