"""The paper's incoming links: search for the page's title, and link from the pages found."""

import math
from collections.abc import Collection, Iterator

import numpy as np

from linkwright.index.arrays import ABSENT, distinct, highest, rows_of
from linkwright.index.holdout import Holdout
from linkwright.index.index import Index
from linkwright.index.view import Query, stored_query
from linkwright.options import Options
from linkwright.rank.choose import with_closing_bracket
from linkwright.rank.filters import allowed_span
from linkwright.rank.incoming import Inbound
from linkwright.runtime.kernels import Array
from linkwright.text.search import Terms, occurrences, terms_of
from linkwright.text.tokens import INSIDE_WORD, LINKABLE, SEAM, STARTS_PARTICLE

K1, B = 1.2, 0.75
MOST_SOURCES = 250
MOST_POSTINGS = 100_000
"""A word in more pages than this only adds to the scores of pages that rarer words found."""


def rank_incoming(
    holdout: Holdout, target: int, options: Options, anchored: Collection[int] | None = None
) -> Iterator[Inbound]:
    """The pages found, best first. Given `anchored`, only those are read for an anchor."""
    index = holdout.index
    title, linking = index.titles.string(target), holdout.backlinks(target)
    most = max(MOST_SOURCES, options.limit)
    pages, scores = search(index, title, most + len(linking) + 1)
    kept = np.flatnonzero((pages != target) & ~np.isin(pages, linking))[:most]
    pages, scores, terms = pages[kept], scores[kept], terms_of(title)
    to_read = np.ones(len(pages), bool) if anchored is None else np.isin(pages, list(anchored))
    for own in _postings(index, terms):
        to_read &= _counts(own, pages) > 0
    for source, score, is_read in zip(
        pages.tolist(), scores.tolist(), to_read.tolist(), strict=True
    ):
        query = stored_query(holdout, source, needs_words=is_read)
        if span := _first_linkable(query, terms, options):
            yield Inbound(query, score, ["mentions the target's title"], *span)
        else:
            yield Inbound(query, score, ["has words of the target's title"], None, None)


def search(
    index: Index, words: str, most: int, most_postings: int = MOST_POSTINGS
) -> tuple[Array, Array]:
    """The best pages for some words and their BM25 scores, best first."""
    tables, postings = index.tables, _postings(index, terms_of(words))
    if not postings:
        return np.zeros(0, np.int32), np.zeros(0)
    sample = postings[0][:: 1 + len(postings[0]) // most_postings]
    rare = [own for own in postings if len(own) <= most_postings] or [sample]
    pages = distinct(np.concatenate([own["row"] for own in rare]))
    lengths = tables.pages["words"][pages] / (index.manifest["words"] / len(index))
    damping, scores = K1 * (1 - B + B * lengths), np.zeros(len(pages))
    for own in postings:
        counts = _counts(own, pages)
        idf = math.log(1 + (len(index) - len(own) + 0.5) / (len(own) + 0.5))
        scores += idf * counts * (K1 + 1) / (counts + damping)
    best = highest(scores, most)
    return pages[best], scores[best]


def _postings(index: Index, terms: Terms) -> list[Array]:
    """The postings of each word that the collection has, rarest first."""
    rows = rows_of(index.tables.words, distinct(terms.keys)).tolist()
    return sorted((index.tables.postings.of(row) for row in rows if row != ABSENT), key=len)


def _counts(postings: Array, pages: Array) -> Array:
    """How often each page has the word."""
    found = postings[postings["row"][:-1].searchsorted(pages)]
    return found["weight"] * (found["row"] == pages)


def _first_linkable(query: Query, title: Terms, options: Options) -> tuple[int, int] | None:
    tokens = query.reading.tokens
    for first in occurrences(title, Terms(tokens.words["key"][tokens.word], tokens.gap)):
        opening, *rest = tokens.flags[first : first + len(title.keys)].tolist()
        after = tokens.flags[first + len(title.keys) :][:1] & (INSIDE_WORD | STARTS_PARTICLE)
        if opening & INSIDE_WORD or INSIDE_WORD in after:
            continue
        if opening & LINKABLE and all(flags & (LINKABLE | SEAM) == LINKABLE for flags in rest):
            start, end = int(tokens.start[first]), int(tokens.end[first + len(rest)])
            if allowed_span(query, start, end, options.exclusions):
                return start, with_closing_bracket(query, start, end)
    return None
