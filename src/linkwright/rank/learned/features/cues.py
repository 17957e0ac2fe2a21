"""The features of the words round an anchor, by which the collection's authors announce links."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT
from linkwright.index.cues import WORDS_AFTER, WORDS_BEFORE
from linkwright.index.view import Query
from linkwright.rank.learned.features.text import UNKNOWN, Text, place_of
from linkwright.runtime.kernels import Array, Record, kernel, part, signed
from linkwright.text.code import IN_CODE
from linkwright.text.tokens import BREAK, IN_LABEL

FEATURES = {
    "cue_before": "how much likelier than others its best earlier word is to precede links",
    "cue_after": "the same for the words after it, and following links",
    "cue_next": "the same for the one word just before it",
    "cue_sum": "the log of the product of those odds, for all the words round it",
    "best_cue_sum": "the most of that among the anchor's occurrences",
    "best_cue_next": "the same for the word just before",
    "opens_rate": "how much likelier than others its first word is to open a link",
    "closes_rate": "the same for its last word, and closing one",
    "code_linked": "how often its rarest word is linked where it is code",
    "code_uses": "how often other pages have that word as code",
    "code_share": "the share of its rarest word's uses that are code, whether or not it is here",
    "page_code_linked": "how often other pages link the code that this one has",
    "sentence_words": "the length of the anchor's sentence",
    "sentence_left": "the words after the anchor in it",
    "sentence_linked": "its words that are in links",
    "alone": "the share of the anchor's occurrences that have no words beside them",
    "in_labels": "the share of them that are in links",
    "link_rate": "the share of the uses of this page's words, elsewhere, that open a link",
}

_PRIOR_USES = 12
"""A word counts as an ordinary one until it has been seen about this often."""
_LONGEST_SENTENCE, _MOST_SPANS = 60, 16


class _Odds(NamedTuple):
    """For each distinct word, how much likelier than the page's others it is to stand there."""

    before: Array
    after: Array
    precedes: Array
    opens: Array
    closes: Array
    uses: Array
    """How often other pages have it at all."""


def describe_cues(query: Query, text: Text, sentences: Array, rows: Array) -> None:
    """`sentences` numbers each token's sentence."""
    counts, cues = query.word_counts, query.cue_counts
    uses = counts["uses"]
    # The commonest words would otherwise set the standard alone.
    shares = 1 / (uses + _PRIOR_USES)
    places = (counts[f"{place}_link"] for place in ("precedes", "opens", "closes"))
    found = np.array([cues["before_link"], cues["after_link"], *places], float)
    usual = (found @ shares + 0.05) / (uses @ shares + 5)
    odds = (found / usual[:, None] + _PRIOR_USES) * shares
    _describe(text, sentences, _Odds._make([*odds, uses.copy()]), cues, rows)
    in_code = 1 / (cues["in_code"] + 3)
    rows["page_code_linked"] = cues["code_in_link"] @ in_code / (cues["in_code"] @ in_code + 1)
    rows["link_rate"] = usual[_Odds._fields.index("opens")]


@kernel
def _describe(text: Text, sentences: Array, odds: _Odds, cues: Array, rows: Array) -> None:
    for anchor in text.found.anchors:
        first, end = place_of(text, signed(anchor["first_candidate"]))
        before, after, following, total = _cues_round(text, sentences, odds, first, end)
        best_total, best_next, alone, in_labels = _over_spans(text, sentences, odds, anchor)
        start, stop = sentence_round(sentences, first, end)
        rarest, linked, scarcest = ABSENT, 0, text.tokens.word[first]
        for word in text.tokens.word[first:end]:
            scarcest = word if odds.uses[word] < odds.uses[scarcest] else scarcest
        for token in range(start, stop):
            linked += text.tokens.flags[token] & IN_LABEL > 0
            if first <= token < end and text.tokens.flags[token] & IN_CODE:
                word = text.tokens.word[token]
                if rarest == ABSENT or cues[word]["in_code"] < cues[rarest]["in_code"]:
                    rarest = word
        for row in rows[anchor["first_candidate"] : anchor["end_candidate"]]:
            row["cue_before"], row["cue_after"], row["cue_next"] = before, after, following
            row["cue_sum"], row["best_cue_sum"], row["best_cue_next"] = total, best_total, best_next
            row["opens_rate"] = odds.opens[text.tokens.word[first]]
            row["closes_rate"] = odds.closes[text.tokens.word[end - 1]]
            row["sentence_words"], row["sentence_left"] = stop - start, stop - end
            row["sentence_linked"], row["alone"], row["in_labels"] = linked, alone, in_labels
            row["code_share"] = cues[scarcest]["in_code"] / (odds.uses[scarcest] + 1)
            row["code_linked"] = row["code_uses"] = UNKNOWN
            if rarest != ABSENT:
                row["code_uses"] = cues[rarest]["in_code"]
                row["code_linked"] = cues[rarest]["code_in_link"] / (row["code_uses"] + 1)


@part
def sentence_round(sentences: Array, first: int, end: int) -> tuple[int, int]:
    """The tokens of the sentence that has these, as far as a long one goes."""
    start, stop, reach = first, end, _LONGEST_SENTENCE // 2
    while start > max(0, first - reach) and sentences[start - 1] == sentences[first]:
        start -= 1
    while stop < min(len(sentences), end + reach) and sentences[stop] == sentences[end - 1]:
        stop += 1
    return start, stop


@part
def _cues_round(
    text: Text, sentences: Array, odds: _Odds, first: int, end: int
) -> tuple[float, float, float, float]:
    words, before, after, following, product = text.tokens.word, 0.0, 0.0, 0.0, 1.0
    for token in range(max(0, first - WORDS_BEFORE), first):
        if sentences[token] == sentences[first]:
            before, following = max(before, odds.before[words[token]]), odds.precedes[words[token]]
            product *= odds.before[words[token]]
    for token in range(end, min(len(words), end + WORDS_AFTER)):
        if sentences[token] == sentences[end - 1]:
            after = max(after, odds.after[words[token]])
            product *= odds.after[words[token]]
    return before, after, following, np.log(product)


@part
def _over_spans(
    text: Text, sentences: Array, odds: _Odds, anchor: Record
) -> tuple[float, float, float, float]:
    gaps, at = text.tokens.gap, anchor["first_span"]
    best_total, best_next, alone, in_labels, seen = -9.0, 0.0, 0, 0, 0
    while at != ABSENT and seen < _MOST_SPANS:
        span = text.found.spans[at]
        first, end = signed(span["first"]), signed(span["end"])
        if span["linkable"] and not text.is_nested[at]:
            _, _, following, total = _cues_round(text, sentences, odds, first, end)
            best_total, best_next = max(best_total, total), max(best_next, following)
        alone += gaps[first] == BREAK and (end == len(gaps) or gaps[end] == BREAK)
        in_labels += text.tokens.flags[first] & IN_LABEL > 0
        at, seen = span["next"], seen + 1
    return best_total, best_next, alone / seen, in_labels / seen
