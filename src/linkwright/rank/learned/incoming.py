"""Score each mention of a target, then offer the related pages that have none."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import among
from linkwright.index.holdout import Holdout
from linkwright.index.view import Query, stored_query
from linkwright.options import Options
from linkwright.rank.incoming import Inbound
from linkwright.rank.learned.mentions import LEAST_MENTION, Mention, Mentions, mentions_in
from linkwright.rank.learned.sources import mentioning_pages
from linkwright.rank.related.pages import Related, related_pages
from linkwright.runtime.kernels import Array

FEWEST_SOURCES = 60
_PATIENCE = 10
_FIRST_RELATED = 12


class Leads(NamedTuple):
    """What the index tells of a target: the pages to read for it, likeliest first, and the first
    few of the pages that are related to it.
    """

    target: int
    sources: Array
    related: Related


def rank_incoming(holdout: Holdout, target: int, options: Options) -> Iterator[Inbound]:
    """The pages that mention the target, best first, then the related pages."""
    mentioning: dict[int, Query] = {}

    def mentions_at(page: int) -> Mentions:
        found = mentions_in(query := stored_query(holdout, page), [target], options)
        if found.get(target):
            mentioning[page] = query
        return found

    leads = leads_to(holdout, target, options)
    return _ranked(holdout, leads, mentions_at, mentioning.__getitem__, options)


def rank_known(
    holdout: Holdout, leads: Leads, known: Mapping[int, Mentions], options: Options
) -> Iterator[Inbound]:
    """The same, given what `mentions_in` found in each source where it found anything."""
    read = partial(stored_query, holdout)
    return _ranked(holdout, leads, lambda page: known.get(page, {}), read, options)


def leads_to(holdout: Holdout, target: int, options: Options) -> Leads:
    related, most = related_pages(holdout, target), FEWEST_SOURCES + options.limit
    pages = mentioning_pages(holdout, target, related, most + len(holdout.backlinks(target)))
    new_pages = filter(_new_to(holdout, target), pages)
    sources = np.fromiter(islice(new_pages, most), np.int32)
    return Leads(target, sources, Related(*(column[:_FIRST_RELATED].copy() for column in related)))


def _ranked(
    holdout: Holdout,
    leads: Leads,
    mentions_at: Callable[[int], Mentions],
    read: Callable[[int], Query],
    options: Options,
) -> Iterator[Inbound]:
    shown = dict(_mentions(leads, mentions_at, options))
    for page in sorted(shown, key=lambda page: -shown[page].score):
        yield Inbound(read(page), *shown[page])
    words, is_new = holdout.tables.pages["words"], _new_to(holdout, leads.target)
    for page, weight, reason in _related(holdout, leads):
        if page not in shown and words.item(page) and is_new(page):
            query = stored_query(holdout, page, needs_words=False)
            yield Inbound(query, LEAST_MENTION * weight, [reason], None, None)


def _mentions(
    leads: Leads, mentions_at: Callable[[int], Mentions], options: Options
) -> Iterator[tuple[int, Mention]]:
    """Each source's best mention. The likeliest come first, so a run of hopeless ones ends it."""
    hopeless = 0
    for page in leads.sources.tolist():
        found = mentions_at(page)
        if mention := found.get(leads.target):
            yield page, mention
        hopeless = 0 if found or not options.threshold else hopeless + 1
        if hopeless == _PATIENCE:
            return


def _related(holdout: Holdout, leads: Leads) -> Iterator[tuple[int, float, str]]:
    """All the related pages. The first few nearly always do."""
    yield from leads.related.rows()
    if len(leads.related.pages) == _FIRST_RELATED:
        yield from islice(related_pages(holdout, leads.target).rows(), _FIRST_RELATED, None)


def _new_to(holdout: Holdout, target: int) -> Callable[[int], bool]:
    """Tells whether a page does not link to the target yet."""
    linking = holdout.backlinks(target)
    return lambda page: not among(linking, np.array(page, np.int32))
