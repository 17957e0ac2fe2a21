"""A text as the features see it, and what the collection has counted of its words."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT, size_of
from linkwright.index.view import LeaveOneOutView, Query
from linkwright.index.word_counts import counts_of
from linkwright.rank.candidates import Candidates
from linkwright.runtime.kernels import Array, Record, kernel, part, signed
from linkwright.text.phrases import EXACT, STEM
from linkwright.text.tokens import CAPITALISED, OPENS_SENTENCE, Tokens
from linkwright.types import NameKind

UNKNOWN = -1.0
"""The value of a feature that cannot be measured."""

_WHOLE_NAMES = int(NameKind.TITLE | NameKind.ALIAS | NameKind.REDIRECT)
_HYPHEN = ord("-")
_SMALL_COLLECTION = 20
"""Added to the count of pages, so that two pages in five do not make a word common."""


class Text(NamedTuple):
    """A page's tokens, each distinct word's row in the index, and the candidates found in it."""

    codes: Array
    tokens: Tokens
    word_rows: Array
    found: Candidates
    is_nested: Array
    """For each span: is it only a piece of a longer name?"""
    best_spans: Array
    """For each anchor, its first good span."""


def text_of(query: Query, found: Candidates) -> Text:
    tokens, codes = query.reading.tokens, query.reading.batch.text.codes
    is_nested, best_spans = np.zeros(len(found.spans), bool), np.empty(len(found.anchors), np.int32)
    _judge_spans(found, tokens, codes, is_nested, best_spans)
    return Text(codes, tokens, query.word_rows, found, is_nested, best_spans)


@part
def place_of(text: Text, candidate: int) -> tuple[int, int]:
    """The tokens at which a candidate is judged."""
    span = text.found.spans[text.best_spans[text.found.candidates[candidate]["anchor"]]]
    return signed(span["first"]), signed(span["end"])


@part
def phrase_of(anchor: Record) -> int:
    """The row of the anchor's exact phrase, or else of its stem."""
    return signed(anchor["rows"][STEM if anchor["rows"][EXACT] == ABSENT else EXACT])


@part
def word_at(text: Text, token: int) -> int:
    """The index's row for a token's word, or ABSENT."""
    return signed(text.word_rows[text.tokens.word[token]])


@part
def share_of_pages(view: LeaveOneOutView, pages: int) -> float:
    return pages / (len(view.tables.pages) + _SMALL_COLLECTION)


@part
def pages_with_word(view: LeaveOneOutView, word: int) -> int:
    return 1 if word == ABSENT else size_of(view.tables.postings, word)


@part
def rarest_word(view: LeaveOneOutView, text: Text, first: int, end: int) -> int:
    """The row of the word among these tokens that the fewest pages have."""
    rarest = word_at(text, first)
    for token in range(first + 1, end):
        if pages_with_word(view, word_at(text, token)) < pages_with_word(view, rarest):
            rarest = word_at(text, token)
    return rarest


@part
def capitalisation_rate(view: LeaveOneOutView, word: int) -> float:
    """How often the word is capitalised inside a sentence."""
    if word == ABSENT:
        return UNKNOWN
    counts = counts_of(view.tables.word_counts, word)
    return (counts["capitalised"] + 0.5) / (counts["capitalised"] + 1.0 + counts["lower_case"])


@part
def burstiness(view: LeaveOneOutView, word: int) -> float:
    """The word's uses for each page that has it. A page repeats the word that it is about."""
    if word == ABSENT:
        return UNKNOWN
    counts = counts_of(view.tables.word_counts, word)
    return counts["uses"] / counts["pages"]


@part
def runs_into(tokens: Tokens, token: int) -> bool:
    """Is there a word here, with only a space before it?"""
    return bool(token < len(tokens.gap) and not tokens.gap[token])


@part
def is_name_word(tokens: Tokens, token: int) -> bool:
    """Is it capitalised, and not only because it opens a sentence?"""
    return bool(tokens.flags[token] & (CAPITALISED | OPENS_SENTENCE) == CAPITALISED)


@kernel
def _judge_spans(
    found: Candidates, tokens: Tokens, codes: Array, is_nested: Array, best_spans: Array
) -> None:
    reach = start = 0
    while start < len(found.spans):
        end = start
        while end < len(found.spans) and found.spans[end]["first"] == found.spans[start]["first"]:
            end += 1
        for at in range(end - 1, start - 1, -1):
            span = found.spans[at]
            anchor = found.anchors[span["anchor"]]
            is_unproven = not anchor["links"][EXACT]
            is_nested[at] = span["end"] <= reach or (is_unproven and _runs_on(tokens, codes, span))
            if anchor["size"] > 1 and _is_name(found, anchor):
                reach = max(reach, span["end"])
        start = end
    for number in range(len(found.anchors)):
        at, best_merit = found.anchors[number]["first_span"], -1
        while at != ABSENT and best_merit < 3:
            merit = 2 * found.spans[at]["linkable"] + (not is_nested[at])
            if merit > best_merit:
                best_spans[number], best_merit = at, merit
            at = found.spans[at]["next"]


@part
def _is_name(found: Candidates, anchor: Record) -> bool:
    for row in range(anchor["first_candidate"], anchor["end_candidate"]):
        if found.candidates[row]["kinds"][EXACT] & _WHOLE_NAMES:
            return True
    return False


@part
def _runs_on(tokens: Tokens, codes: Array, span: Record) -> bool:
    """Is it part of a name that has no page, as "York" is of "New York" and "B" of "B-52"?"""
    first, end = signed(span["first"]), signed(span["end"])
    if end < len(tokens.gap) and tokens.start[end] == tokens.end[end - 1] + 1:
        if codes[tokens.end[end - 1]] == _HYPHEN:
            return True
    if end - first > 1 or not tokens.flags[first] & CAPITALISED:
        return False
    follows_name = runs_into(tokens, first) and is_name_word(tokens, first - 1)
    return follows_name or (runs_into(tokens, end) and is_name_word(tokens, end))
