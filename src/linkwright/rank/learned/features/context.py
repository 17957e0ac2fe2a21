"""The features that tell a sense: whether the target speaks of what the anchor's sentence does."""

import numpy as np

from linkwright.index.arrays import ABSENT
from linkwright.index.view import LeaveOneOutView, Query, is_listed
from linkwright.rank.learned.features.cues import sentence_round
from linkwright.rank.learned.features.similarity import uses_in_page
from linkwright.rank.learned.features.text import (
    UNKNOWN,
    Text,
    pages_with_word,
    phrase_of,
    place_of,
    runs_into,
    word_at,
)
from linkwright.runtime.kernels import Array, kernel, part, signed

FEATURES = {
    "target_has_anchor": "whether the target's own text has the anchor",
    "sentence_in_target": "the share, by weight, of the sentence's other words that the target has",
    "sentence_lift": "how much more of them it has than a page of its length would by chance",
    "beside_in_target": "the weight of the words that touch the anchor and that the target has",
    "beside_not_in_target": "the weight of those that it lacks",
}


def describe_context(
    query: Query, text: Text, weights: Array, sentences: Array, kept: Array, rows: Array
) -> None:
    """`weights` are those of the text's distinct words."""
    usual_words = query.index.manifest["words"] / len(query.index)
    _describe(query.view, text, (weights, sentences), usual_words, kept, rows)


@kernel
def _describe(
    view: LeaveOneOutView,
    text: Text,
    words: tuple[Array, Array],
    usual_words: float,
    kept: Array,
    rows: Array,
) -> None:
    weights, sentences = words
    for number in range(len(kept)):
        pair, row = text.found.candidates[kept[number]], rows[number]
        target, (first, end) = signed(pair["target"]), place_of(text, kept[number])
        phrase = phrase_of(text.found.anchors[pair["anchor"]])
        is_known = phrase != ABSENT
        row["target_has_anchor"] = (
            is_listed(view.tables.mentions, phrase, target) if is_known else UNKNOWN
        )
        length = (view.tables.pages[target]["words"] + 1) / (usual_words + 1)
        shared = expected = total = 0.0
        start, stop = sentence_round(sentences, first, end)
        for token in range(start, stop):
            if first <= token < end:
                continue
            word, weight = word_at(text, token), weights[text.tokens.word[token]] ** 2
            is_shared = word != ABSENT and uses_in_page(view.tables.postings, word, target) > 0
            shared, total = shared + weight * is_shared, total + weight
            expected += weight * _chance(view, word, length)
            if first - 1 <= token <= end and runs_into(text.tokens, max(token, first)):
                row["beside_in_target"] += weight * is_shared
                row["beside_not_in_target"] += weight * (not is_shared)
        row["sentence_in_target"] = shared / total if total else UNKNOWN
        row["sentence_lift"] = (shared - expected) / np.sqrt(total + 0.5)


@part
def _chance(view: LeaveOneOutView, word: int, length: float) -> float:
    """That a page of this many times the usual length has a word."""
    return float(1 - (1 - (pages_with_word(view, word) - 1) / len(view.tables.pages)) ** length)
