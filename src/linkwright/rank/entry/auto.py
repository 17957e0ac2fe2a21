"""The top of the page, unless there is evidence that the anchor means one section."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT, rows_of
from linkwright.index.index import Index
from linkwright.index.memo import per_index
from linkwright.index.view import Query
from linkwright.rank.entry.outline import TOP, AnchoredLink, outline_of
from linkwright.resolve.titles import NOWHERE
from linkwright.runtime.kernels import Array
from linkwright.text.phrases import phrases_of
from linkwright.text.tokens import tokenize_strings
from linkwright.types import Entry, NameKind

_PAGE_NAME = int(~(NameKind.HEADING | NameKind.PART))
_LEAST_SIMILARITY = 0.5


class _Names(NamedTuple):
    """A target's title and headings, as weighted stems."""

    title: dict[int, float]
    headings: list[dict[int, float]]
    of_whole_page: set[int]
    """Stems of the title, or of many headings, which single out no section."""


def by_evidence(query: Query, links: Sequence[AnchoredLink]) -> list[Entry]:
    """A target is parsed only if the index leaves open that a section is meant."""
    index, entries = query.index, [TOP] * len(links)
    targets = np.array([link.target for link in links])
    is_open = index.tables.pages["headings"][targets] > 0
    if index.manifest["addressing"] == "wiki":
        # A wiki's headings ("History") are no names: only its editors' links tell.
        is_open &= index.deep_links.offsets[targets + 1] > index.deep_links.offsets[targets]
    numbers = np.flatnonzero(is_open).tolist()
    if not numbers:
        return entries
    tokens, spans = query.reading.tokens, np.array([links[number][1:] for number in numbers])
    firsts = tokens.end.searchsorted(spans[:, 0], "right")
    phrases = phrases_of(tokens, firsts, tokens.start.searchsorted(spans[:, 1])).phrases
    rows = [
        rows_of(index.tables.dictionary.phrases, phrases[f]).tolist() for f in ("exact", "stem")
    ]
    for number, key, exact, stem in zip(numbers, phrases["exact"].tolist(), *rows, strict=True):
        entries[number] = _entry(query, links[number], key, exact, stem)
    return entries


def _entry(query: Query, link: AnchoredLink, key: int, exact_row: int, stem_row: int) -> Entry:
    index, target = query.index, link.target
    kinds, linking = _sense(query, exact_row, target)
    deep = query.holdout.deep_links(target)
    alike = deep[deep["phrase"] == key][["source", "section"]].tolist() if key else []
    redirects = [section for source, section in alike if source == NOWHERE]
    if redirects and not kinds & NameKind.TITLE:
        return outline_of(index, target).entry_named(redirects[0]) or TOP
    votes = Counter(
        section for source, section in sorted(set(alike)) if source not in (NOWHERE, query.number)
    )
    # That the anchor is the page's own name counts as one vote for the top.
    voters = linking + bool(kinds & _PAGE_NAME)
    for section, count in votes.most_common(1):
        if 2 * count > voters and (entry := outline_of(index, target).entry_named(section)):
            return entry
    is_linked_at_top = linking > votes.total()
    if is_linked_at_top or kinds & _PAGE_NAME:
        return TOP
    if not kinds and _sense(query, stem_row, target)[0] & _PAGE_NAME:
        return TOP
    return _most_similar_heading(index, target, query.page.text[link.start : link.end])


def _sense(query: Query, phrase: int, target: int) -> tuple[int, int]:
    """How the phrase names the target, and how many other pages link it there."""
    tables = query.view.tables
    if phrase != ABSENT:
        senses = tables.dictionary.senses
        for place in np.flatnonzero(senses.of(phrase)["target"] == target).tolist():
            row = senses.offsets[phrase] + place
            is_own = query.number != ABSENT and row in tables.page_senses.of(query.number)
            return int(senses.items[row]["kinds"]), int(senses.items[row]["links"]) - is_own
    return 0, 0


@per_index(1 << 13)
def _most_similar_heading(index: Index, target: int, anchor: str) -> Entry:
    """The section whose heading is most like the anchor, and more like it than the title is."""
    outline, (words,) = outline_of(index, target), _weighted_stems(index, [anchor])
    names = _names(index, target)
    similarity = [_similarity(words, heading) for heading in names.headings]
    if max(similarity, default=0) <= max(_LEAST_SIMILARITY, _similarity(words, names.title)):
        return TOP
    best = similarity.index(max(similarity))
    if (words.keys() & names.headings[best].keys()) <= names.of_whole_page:
        return TOP
    return outline.entry_at(outline.sections[best].start)


@per_index(4096)
def _names(index: Index, target: int) -> _Names:
    texts = [section.title for section in outline_of(index, target).sections]
    title, *headings = _weighted_stems(index, [index.titles.string(target), *texts])
    uses = Counter(stem for heading in headings for stem in heading)
    common = {stem for stem, count in uses.items() if count > max(2, len(headings) / 5)}
    return _Names(title, headings, title.keys() | common)


def _weighted_stems(index: Index, texts: list[str]) -> list[dict[int, float]]:
    """Each text's stems, weighted by how rare their words are."""
    tokens, bounds = tokenize_strings(texts)
    each: Array = np.arange(len(tokens.word))
    stems = phrases_of(tokens, each, each + 1).phrases["stem"].tolist()
    rows = rows_of(index.tables.words, tokens.words["key"][tokens.word])
    pages = index.tables.word_counts.of(rows)["pages"].tolist()
    weights = [math.log(1 + len(index) / (1 + count)) for count in pages]
    return [
        dict(zip(stems[start:end], weights[start:end], strict=True))
        for start, end in pairwise(bounds.tolist())
    ]


def _similarity(one: dict[int, float], other: dict[int, float]) -> float:
    """Dice's coefficient."""
    shared = sum(one[stem] + other[stem] for stem in one.keys() & other.keys())
    return shared and shared / (sum(one.values()) + sum(other.values()))
