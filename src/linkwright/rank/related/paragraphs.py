"""Rank the paragraphs of a page as places in which to mention a target."""

from dataclasses import replace

import numpy as np

from linkwright.index.index import Index
from linkwright.index.reading import Reading, block_openers
from linkwright.index.view import Query
from linkwright.rank.filters import allowed_span
from linkwright.rank.related.topics import TITLE, Topic, overlaps, page_terms, terms_of
from linkwright.runtime.kernels import Array
from linkwright.settings import Exclusions
from linkwright.text.roles import ITEM
from linkwright.text.tokens import LINKABLE
from linkwright.types import Paragraph

WEIGHTS = {
    "title": (1.02, 0.15),
    "opening": (1.95, 0.33),
    "stems": (2.23, 2.62),
    "keywords": (3.21, 1.0),
    "links": (-0.65, 1.14),
    "title_nearby": (-0.49, 0.67),
    "opening_nearby": (0.34, 0.41),
    "stems_nearby": (1.49, 1.04),
    "keywords_nearby": (0.86, 0.56),
    "links_nearby": (1.46, 1.52),
    "has_most_of_title": (1.09, 0.34),
    "in_lead": (1.64, 0.37),
    "opens_bare_page": (0.14, 1.84),
    "is_item": (-0.49, -1.69),
}
"""What the paragraph and its neighbours share with each aspect of a `Topic`; then where it stands.

Each has a weight for docs and notes, and one for wikis, whose editors link the first mention.
Length is not among them: deleting a sentence would teach that short paragraphs are best.
"""

_FEWEST_WORDS = 4


def weights_for(index: Index) -> list[float]:
    is_wiki = index.manifest["addressing"] == "wiki"
    return [weights[is_wiki] for weights in WEIGHTS.values()]


def best_paragraph(query: Query, topic: Topic, exclusions: Exclusions) -> Paragraph | None:
    """The paragraph that best suits the topic, outside the sections that are skipped."""
    reading, (firsts, ends) = query.reading, paragraphs_of(query.reading)
    if not len(firsts):
        return None
    scores = describe_paragraphs(query, topic, firsts, ends) @ weights_for(query.index)
    order, tokens = np.argsort(-scores, stable=True), reading.tokens
    spans = zip(
        tokens.start[firsts[order]].tolist(), tokens.end[ends[order] - 1].tolist(), strict=True
    )
    sections = replace(exclusions, never_link=frozenset())
    return next((_paragraph(reading, *s) for s in spans if allowed_span(query, *s, sections)), None)


def _paragraph(reading: Reading, start: int, end: int) -> Paragraph:
    above = reading.batch.headings["start"].searchsorted(start)
    has_section = above > reading.batch.title_headings[0]
    return Paragraph(start, end, reading.batch.heading_titles[above - 1] if has_section else None)


def paragraphs_of(reading: Reading) -> tuple[Array, Array]:
    """The first token and the end of each paragraph or list item that has some prose."""
    [bounds] = block_openers(reading).nonzero()
    words = np.add.reduceat(reading.tokens.flags & LINKABLE, bounds[:-1], dtype=np.int64)
    is_kept = words >= max(1, min(_FEWEST_WORDS, words.max(initial=0)))
    return bounds[:-1][is_kept], bounds[1:][is_kept]


def describe_paragraphs(query: Query, topic: Topic, firsts: Array, ends: Array) -> Array:
    """A row for each paragraph, and a column for each of `WEIGHTS`."""
    (batch, tokens, _, labels, _), count = query.reading, len(firsts)
    order = labels.argsort(stable=True)
    links = labels[order].searchsorted(firsts), labels[order].searchsorted(ends)
    matches = overlaps(topic, terms_of(tokens), firsts, ends)
    matches += overlaps(topic, page_terms(query.targets[order]), *links)
    padded = np.zeros((count + 4, matches.shape[1]))
    padded[2:-2] = matches
    nearby = (padded[1:-3] + padded[3:-1]) / 2 + (padded[:-4] + padded[4:]) / 4
    sections = batch.headings["start"].searchsorted(tokens.start[firsts])
    places = [
        matches[:, TITLE] == 1,
        sections <= batch.title_headings[0],
        # A page with few links has them at its top.
        (np.arange(count) == 0) * np.count_nonzero(links[0] == links[1]) / count,
        tokens.flags[firsts] & ITEM > 0,
    ]
    return np.concatenate([matches, nearby, np.array(places).T], axis=1)
