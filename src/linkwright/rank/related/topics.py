"""What a target is about, and how much of that each paragraph of another page has."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import rows_of
from linkwright.index.holdout import Holdout
from linkwright.index.index import Index
from linkwright.index.reading import unqualified
from linkwright.index.view import stored_query
from linkwright.rank.related.pages import similar_pages
from linkwright.runtime.kernels import Array, kernel, part
from linkwright.text.hashing import empty_slots, slot
from linkwright.text.phrases import join_key, word_keys
from linkwright.text.tokens import Tokens, tokenize_strings

ASPECTS = 5
TITLE, OPENING, STEMS, KEYWORDS, PAGES = range(ASPECTS)
"""The words and pairs of words of its title and its opening; the stems of all its text; its
keywords; and the pages that it links to or is like."""

_WORD, _PAIR, _STEM = range(3)
_OPENING_WORDS, _CITED_WEIGHT, _DAMPING = 60, 0.2, 20


class Topic(NamedTuple):
    """A hash set of terms, and each one's squared weight in each aspect."""

    slots: Array
    weights: Array


def topic_of(holdout: Holdout, target: int) -> Topic:
    index, tables = holdout.index, holdout.tables
    title, _ = tokenize_strings([unqualified(index.titles.string(target))])
    text, keywords = stored_query(holdout, target).reading.tokens, tables.keywords.of(target)
    cited, (similar, cosines) = tables.links.of(target), similar_pages(tables, target)
    terms, weights = terms_of(text), _squared_idf(index, text)
    evidence = [
        (TITLE, terms_of(title)[:, :_STEM], _squared_idf(index, title)[:, :_STEM]),
        (OPENING, terms[:_OPENING_WORDS, :_STEM], weights[:_OPENING_WORDS, :_STEM]),
        (STEMS, terms[:, _STEM], weights[:, _STEM]),
        (KEYWORDS, tables.words.keys[keywords["row"]], keywords["weight"] ** 2.0),
        (PAGES, page_terms(cited), np.full(len(cited), _CITED_WEIGHT)),
        (PAGES, page_terms(similar), cosines),
    ]
    room = len(text.words) + sum(own.size for aspect, own, _ in evidence if aspect != STEMS)
    topic = Topic(slots := empty_slots(room), np.zeros((len(slots), ASPECTS), np.float32))
    for aspect, own, its_weights in evidence:
        _add(topic, aspect, own.flatten(), its_weights.flatten())
    return topic


def terms_of(tokens: Tokens) -> Array:
    """Three keys for each token: its word's, that of the pair that it ends or 0, and its stem's."""
    terms = np.zeros((len(tokens.word), _STEM + 1), np.int64)
    _fill_terms(tokens, terms)
    return terms


def page_terms(pages: Array) -> Array:
    """One key for each page, and 0 for ABSENT."""
    return pages.astype(np.int64)[:, None] + 1


def overlaps(topic: Topic, terms: Array, firsts: Array, ends: Array) -> Array:
    """How much of each aspect each paragraph has, against the one that has most.

    A paragraph has the rows of `terms` from its first to its end.
    """
    shares = np.zeros((len(firsts), ASPECTS))
    holders, last_holders = np.zeros((2, len(topic.slots)), np.int32)
    _sum_shares(topic, terms, (firsts, ends), (holders, last_holders), shares)
    return shares / shares.max(axis=0, initial=1e-9)


def _squared_idf(index: Index, tokens: Tokens) -> Array:
    """That of each of `terms_of`. A pair is taken to be as rare as its words together."""
    rows = rows_of(index.tables.words, tokens.words["key"])
    pages = np.maximum(index.tables.word_counts.of(rows)["pages"], 1)
    idf = np.log((len(index) + 1) / pages)[tokens.word, None].repeat(_STEM + 1, axis=1)
    idf[1:, _PAIR] += idf[:-1, _WORD]
    return idf**2


@kernel
def _fill_terms(tokens: Tokens, terms: Array) -> None:
    for token in range(len(terms)):
        keys = word_keys(tokens.words[tokens.word[token]])
        terms[token, _WORD], terms[token, _STEM] = keys.exact, keys.stem
        if not tokens.gap[token]:
            terms[token, _PAIR] = join_key(terms[token - 1, _WORD], tokens.gap[token], keys.exact)


@kernel
def _add(topic: Topic, aspect: int, terms: Array, weights: Array) -> None:
    for at in range(len(terms)):
        if terms[at]:
            place = slot(topic.slots, terms[at])
            topic.slots[place] = terms[at]
            topic.weights[place, aspect] += weights[at]


@kernel
def _sum_shares(
    topic: Topic,
    terms: Array,
    bounds: tuple[Array, Array],
    seen: tuple[Array, Array],
    shares: Array,
) -> None:
    """`seen` has, by slot, how many paragraphs have the term, and a mark for the last that did."""
    (firsts, ends), (holders, marks) = bounds, seen
    for number in range(len(firsts)):
        for term in terms[firsts[number] : ends[number]].flat:
            place = slot(topic.slots, term)
            holders[place] += _is_first_use(topic, marks, place, 1 + number)
    for number in range(len(firsts)):
        for term in terms[firsts[number] : ends[number]].flat:
            place = slot(topic.slots, term)
            if _is_first_use(topic, marks, place, -1 - number):
                # What many of the page's paragraphs have says less.
                spread = holders[place] * (ends[number] - firsts[number] + _DAMPING)
                for aspect in range(ASPECTS):
                    shares[number, aspect] += np.sqrt(topic.weights[place, aspect] / spread)


@part
def _is_first_use(topic: Topic, marks: Array, place: int, mark: int) -> bool:
    """Is this a term of the topic that the marked paragraph has not had yet?"""
    is_first = topic.slots[place] != 0 and marks[place] != mark
    marks[place] = mark
    return bool(is_first)
