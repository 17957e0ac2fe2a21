"""The links that are never suggested, whatever a method thinks of them."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from linkwright.formats.document import heading_key, section_key
from linkwright.index.arrays import among
from linkwright.index.index import Index
from linkwright.index.lookup import is_among
from linkwright.index.memo import per_index
from linkwright.index.reading import name_phrases, short_tags
from linkwright.index.view import Query
from linkwright.rank.candidates import Candidates
from linkwright.rank.entry.objects import spellable
from linkwright.rank.ranking import Ranking
from linkwright.runtime.kernels import Array
from linkwright.settings import LEAD, Exclusions
from linkwright.text.hashing import keys_of
from linkwright.text.phrases import phrases_of
from linkwright.text.tokens import IN_LABEL
from linkwright.types import Trait

_UNKNOWN, _KEPT, _SKIPPED = range(3)
_NO_TARGET, _PRIVATE, _PUBLISHED = map(int, (Trait.NO_TARGET, Trait.PRIVATE, Trait.PUBLISHED))
_NO_SOURCE, _LINK_LIST = int(Trait.NO_SOURCE), int(Trait.LINK_LIST)


def filtered(query: Query, found: Candidates, ranking: Ranking, exclusions: Exclusions) -> Ranking:
    if not np.count_nonzero(ranking.scores):
        return ranking
    targets, spans = found.candidates["target"], ranking.spans
    is_apart = None if ranking.entries is None else _new_entries(query, found, ranking.entries)
    allowed = allowed_targets(query, targets, exclusions, is_apart)
    if exclusions.never_link:
        examples = found.spans[found.anchors["first_span"]]
        is_banned = _never_linked(query, examples["first"], examples["end"], exclusions)
        allowed &= ~is_banned[found.candidates["anchor"]]
    if not query.index.formats[query.page.syntax].nests_markup:
        allowed, is_usable = spellable(
            query, found, allowed & (ranking.scores > 0), ranking.entries
        )
        spans = spans & is_usable
    if bounds := _skipped_sections(query, exclusions):
        starts = query.reading.tokens.start[found.spans["first"]]
        spans = spans & (np.searchsorted(bounds, starts, "right") % 2 == 0)
    return replace(ranking, scores=ranking.scores * allowed, spans=spans)


def allowed_span(query: Query, start: int, end: int, exclusions: Exclusions) -> bool:
    """May the words at these offsets be an anchor?"""
    if sum(bound <= start for bound in _skipped_sections(query, exclusions)) % 2:
        return False
    if not exclusions.never_link:
        return True
    tokens = query.reading.tokens
    firsts, ends = tokens.end.searchsorted([start], "right"), tokens.start.searchsorted([end])
    return not _never_linked(query, firsts, ends, exclusions)[0]


def is_source(query: Query, exclusions: Exclusions) -> bool:
    """Are links suggested for this page? A list of links gets none."""
    return takes_links(query, exclusions) and not query.reading.traits().item(0) & _LINK_LIST


def takes_links(query: Query, exclusions: Exclusions) -> bool:
    """Do the settings, and the page itself, let it be given links?"""
    if is_among(exclusions.skip_sources, query.page.id, query.reading.batch.titles[0]):
        return False
    return not query.reading.batch.traits.item(0) & _NO_SOURCE


def may_link(query: Query, traits: Array) -> Array:
    """Do targets with these traits take links, and are they no less public than the page?"""
    own = query.reading.batch.traits.item(0)
    barred, needed = _NO_TARGET | _PRIVATE & ~own, own & _PUBLISHED
    return traits & (barred | needed) == needed


def allowed_targets(
    query: Query, targets: Array, exclusions: Exclusions, new_entries: Array | None = None
) -> Array:
    """Not itself, not linked or rejected already, not ruled out, and no less public than it is.

    A target may be linked already where `new_entries` is true.
    """
    rejected = map(query.index.number_of, exclusions.rejected.get(query.page.id, ()))
    others = [query.number, *(number for number in rejected if number is not None)]
    is_new = ~among(query.linked, targets)
    if new_entries is not None:
        is_new |= new_entries
    is_new &= ~among(np.array(sorted(others), np.int32), targets)
    if exclusions.skip_targets:
        is_new &= ~are_skipped(query.index, targets, exclusions.skip_targets)
    is_new &= query.index.share_edition(query.page.id, targets)
    return is_new & may_link(query, query.index.tables.pages["traits"][targets])


def linked_sections(query: Query) -> set[tuple[int, str]]:
    """The target and the section's key of each of the text's links that has a fragment."""
    batch = query.reading.batch
    targets = query.targets[batch.links["has_fragment"]].tolist()
    return set(zip(targets, map(section_key, batch.fragments), strict=True))


def _new_entries(query: Query, found: Candidates, entries: Array) -> Array:
    """Which candidates mean a separate entry that the text links neither so nor by these words."""
    is_new, candidates = entries["is_separate"].copy(), found.candidates
    if not np.count_nonzero(is_new):
        return is_new
    in_label = query.reading.tokens.flags[found.spans["first"]] & IN_LABEL > 0
    is_label = np.bincount(found.spans["anchor"], in_label, len(found.anchors)) > 0
    is_new &= ~is_label[candidates["anchor"]]
    linked = list(linked_sections(query))
    keys = keys_of([section for _, section in linked]) ^ np.array([n for n, _ in linked], "i8")
    return is_new & ~among(np.sort(keys), entries["section"] ^ candidates["target"])


def _never_linked(query: Query, firsts: Array, ends: Array, exclusions: Exclusions) -> Array:
    keys = phrases_of(query.reading.tokens, firsts, ends).phrases["exact"]
    return among(_phrase_keys(exclusions.never_link), keys) & (keys != 0)


@lru_cache(maxsize=8)
def _phrase_keys(phrases: frozenset[str]) -> Array:
    return np.sort(name_phrases(list(phrases)).phrases["exact"])


def _skipped_sections(query: Query, exclusions: Exclusions) -> list[int]:
    """The offsets at which skipping starts and stops, by turns. Subsections go with their own."""
    if not exclusions.skip_sections:
        return []
    batch, skipped = query.reading.batch, _heading_keys(exclusions.skip_sections)
    keys = list(map(heading_key, batch.heading_titles))
    if skipped.isdisjoint(keys) and LEAD not in skipped:
        return []
    headings = list(zip(keys, batch.headings[["start", "level"]].tolist(), strict=True))
    del headings[: batch.title_headings[0]]
    bounds, open_level = [0] * (LEAD in skipped), np.inf
    for key, (start, level) in headings:
        if len(bounds) % 2 and level <= open_level:
            bounds.append(start)
        if len(bounds) % 2 == 0 and key in skipped:
            bounds.append(start)
            open_level = level
    return bounds


@lru_cache(maxsize=8)
def _heading_keys(headings: tuple[str, ...]) -> frozenset[str]:
    return frozenset(LEAD if heading == LEAD else heading_key(heading) for heading in headings)


def are_skipped(index: Index, pages: Array, patterns: tuple[str, ...]) -> Array:
    """Which of these pages a pattern names, or are in a category that one names."""
    verdicts = _verdicts(index, patterns)
    for page in set(pages[verdicts[pages] == _UNKNOWN].tolist()):
        is_skipped = is_among(patterns, index.ids.string(page), index.titles.string(page))
        is_skipped |= not _categories(index, patterns).isdisjoint(
            index.tables.tags.of(page).tolist()
        )
        verdicts[page] = _SKIPPED if is_skipped else _KEPT
    return verdicts[pages] == _SKIPPED


@per_index(4)
def _categories(index: Index, patterns: tuple[str, ...]) -> frozenset[int]:
    keys = index.formats[index.page(0).syntax].category_keys(patterns)
    return frozenset(short_tags(np.array(keys, np.int64)).tolist())


@per_index(4)
def _verdicts(index: Index, patterns: tuple[str, ...]) -> Array:
    """Filled in as pages come up, so that no request pays for the whole collection."""
    return np.zeros(len(index), np.uint8)
