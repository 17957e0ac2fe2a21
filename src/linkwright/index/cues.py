"""Count the words by which a folder's authors announce a link, such as "see" and "details"."""

from collections.abc import Sequence

import numpy as np

from linkwright.index.arrays import ArrayStore, rows_of
from linkwright.index.reading import Reading
from linkwright.runtime.kernels import Array, kernel
from linkwright.text.code import CONTINUES_CODE, IN_CODE
from linkwright.text.tokens import BREAK, IN_LABEL, OPENS_SENTENCE, Tokens

WORDS_BEFORE, WORDS_AFTER = 6, 4
"""How far from a link, within its sentence, a cue may stand."""

CUE_COUNTS = np.dtype([(n, "i4") for n in ("before_link", "after_link", "in_code", "code_in_link")])
"""Of a word's uses: those near a link, those in code spans, and those in linked code spans."""

_BEFORE, _AFTER = 1, 2
_STOPS = tuple(map(ord, ".!?\u3002\uff01\uff1f\u0964\u061f"))


def sentence_numbers(reading: Reading) -> Array:
    """The number of each token's sentence."""
    sentences = np.empty(len(reading.tokens.word), np.int32)
    _number_sentences(reading.tokens, reading.batch.text.codes, sentences)
    return sentences


def cue_uses(reading: Reading) -> Array:
    """The counts of each distinct word."""
    tokens = reading.tokens
    counts, near = np.zeros(len(tokens.words), CUE_COUNTS), np.zeros(len(tokens.word), np.uint8)
    labels = reading.label_firsts, reading.label_ends
    _count(tokens, sentence_numbers(reading), labels, near, counts)
    return counts


@kernel
def _number_sentences(tokens: Tokens, codes: Array, sentences: Array) -> None:
    number = 0
    for token in range(len(sentences)):
        if tokens.gap[token] == BREAK:
            number += 1
        elif tokens.flags[token] & (OPENS_SENTENCE | CONTINUES_CODE) == OPENS_SENTENCE:
            # A colon or a quotation mark, which also opens one, comes between a cue and its link.
            first, last = codes[tokens.end[token - 1]], codes[tokens.start[token] - 2]
            number += first in _STOPS or last in _STOPS
        sentences[token] = number


@kernel
def _count(
    tokens: Tokens, sentences: Array, labels: tuple[Array, Array], near: Array, counts: Array
) -> None:
    for link in range(len(labels[0])):
        first, end = labels[0][link], labels[1][link]
        if first < end:
            for token in range(max(0, first - WORDS_BEFORE), first):
                near[token] |= _BEFORE * (sentences[token] == sentences[first])
            for token in range(end, min(len(near), end + WORDS_AFTER)):
                near[token] |= _AFTER * (sentences[token] == sentences[end - 1])
    for token in range(len(near)):
        word, in_code = counts[tokens.word[token]], tokens.flags[token] & IN_CODE > 0
        word["in_code"] += in_code
        if tokens.flags[token] & IN_LABEL:
            word["code_in_link"] += in_code
        else:
            word["before_link"] += near[token] & _BEFORE > 0
            word["after_link"] += near[token] & _AFTER > 0


def save_shard_cues(store: ArrayStore, reading: Reading) -> None:
    """In the order of the shard's `word_keys`."""
    store.save(cue_counts=cue_uses(reading).take(np.argsort(reading.tokens.words["key"])))


def join_cues(index: ArrayStore, shards: Sequence[ArrayStore]) -> None:
    """Save each word's counts, and then a row of zeros for ABSENT."""
    totals = np.zeros(len(index.map("words")) + 1, CUE_COUNTS)
    for shard in shards:
        rows, counts = (
            rows_of(index.keys("words"), shard.load("word_keys")),
            shard.load("cue_counts"),
        )
        for field in CUE_COUNTS.names or ():
            totals[field][rows] += counts[field]
    index.save(cue_counts=totals)
