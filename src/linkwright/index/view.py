"""A page never vouches for itself: a text is linked against the index less its stored version."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT, Csr, as_matrix, rows_of, size_of
from linkwright.index.cues import cue_uses
from linkwright.index.holdout import CountUses, Holdout, read_page, uses_in
from linkwright.index.index import Index, Tables
from linkwright.index.memo import per_index
from linkwright.index.names import Names, names_in
from linkwright.index.overlay import as_built
from linkwright.index.reading import Reading, read_document
from linkwright.index.vocabulary import word_uses
from linkwright.runtime.kernels import Array, kernel, part, unsigned
from linkwright.text.hashing import empty_slots, slot
from linkwright.types import Page


class LeaveOneOutView(NamedTuple):
    """The tables without what `page` gave them, for kernels. The page may be ABSENT.

    Its senses are a hash set of their rows plus one.
    """

    tables: Tables
    page: int
    own_senses: Array


@dataclass(frozen=True)
class Query:
    """A text to find links for. `number` is the stored page that it is a version of, or ABSENT.

    An uncorrected query leaves that page in the counts, which the paper calls cheating.
    """

    holdout: Holdout
    page: Page
    number: int
    reading: Reading
    known_targets: Array | None = None
    corrected: bool = True

    @property
    def index(self) -> Index:
        return self.holdout.index

    @cached_property
    def view(self) -> LeaveOneOutView:
        holdout, page = self.holdout, self.number if self.corrected else ABSENT
        if holdout.out_of == self.number != ABSENT:
            # The view leaves out all of this page's links, so no table need be copied for them.
            holdout = replace(holdout, out_of=ABSENT)
        return view_of(holdout.tables, page)

    @cached_property
    def targets(self) -> Array:
        """Where each of its links leads. Most sources of incoming links are never asked."""
        if self.known_targets is None:
            return self.index.targets_of(self.page, self.reading.batch)
        return self.known_targets

    @cached_property
    def linked(self) -> Array:
        """The pages that it links to, sorted."""
        return np.array(sorted(set(self.targets.tolist()) - {ABSENT}), np.int32)

    @cached_property
    def word_rows(self) -> Array:
        """The index's row for each of its distinct words, or ABSENT."""
        return rows_of(self.index.tables.words, self.reading.tokens.words["key"])

    @cached_property
    def word_counts(self) -> Array:
        """How other pages use each of its distinct words."""
        return self._in_other_pages(self.index.tables.word_counts.of(self.word_rows), word_uses)

    @cached_property
    def cue_counts(self) -> Array:
        """The same for their uses near links and as code, which only a folder's index counts."""
        assert self.index.entries
        return self._in_other_pages(self.index.entries.cue_counts.take(self.word_rows), cue_uses)

    @cached_property
    def names(self) -> Names:
        """Its words beside the names of a folder's entries."""
        assert self.index.entries
        return names_in(self.reading.tokens, self.index.entries)

    def _in_other_pages(self, counts: Array, count: CountUses) -> Array:
        """Take the page's own uses out of the collection's counts of the text's distinct words."""
        index, rows, own, columns = self.index, self.word_rows, self.view.page, as_matrix(counts)
        if own != ABSENT and (stored := as_built(index).page(own)) == self.page:
            columns -= as_matrix(count(self.reading))
        elif own != ABSENT:
            self._subtract(columns, *uses_in(index, stored, count))
        for source in self.holdout.sources - {self.number}:
            self._subtract(columns, *self.holdout.hidden_uses(source, count))
        columns[rows == ABSENT] = 0
        return counts

    def _subtract(self, columns: Array, keys: Array, uses: Array) -> None:
        """Take these words' uses from the counts of the text's own distinct words."""
        own_keys = self.reading.tokens.words["key"]
        _, here, there = np.intersect1d(own_keys, keys, assume_unique=True, return_indices=True)
        columns[here] -= uses[there]


def query_of(index: Index, page: Page, number: int) -> Query:
    """The query for any text: a draft, or a version of the stored page with this number."""
    return Query(Holdout(index), page, number, read_page(index, page))


def stored_query(holdout: Holdout, number: int, *, needs_words: bool = True) -> Query:
    """The query for a stored page. Without words it is not parsed, and serves only the filters."""
    index, is_changed = holdout.index, number in holdout.sources
    if is_changed:
        page = holdout.page(number)
        return Query(holdout, page, number, read_page(index, page))
    if needs_words:
        targets, words = index.kept_targets(number), index.tables.pages["words"].item(number)
        is_remembered = words in _REMEMBERED or (targets is not None and words < _REMEMBERED.stop)
        page, reading = (_remembered_reading if is_remembered else _stored_reading)(index, number)
        return Query(holdout, page, number, reading, targets)
    blank, traits = _blank_reading(index), index.tables.pages["traits"][number : number + 1]
    batch = blank.batch._replace(titles=[index.titles.string(number)], traits=traits)
    targets = index.tables.links.of(number)
    return Query(holdout, index.page(number), number, blank._replace(batch=batch), targets)


def _stored_reading(index: Index, number: int) -> tuple[Page, Reading]:
    if index.kept_targets(number) is None:
        return (page := index.page(number)), read_page(index, page)
    document = index.document(number)
    return document.page, read_document(document)


_REMEMBERED = range(1500, 25_000)
"""In words. Long pages are sources for one target after another, as are a folder's neighbours."""
_remembered_reading = per_index(128)(_stored_reading)


def view_of(tables: Tables, page: int) -> LeaveOneOutView:
    senses = tables.page_senses.items[:0] if page == ABSENT else tables.page_senses.of(page)
    _add_rows(senses, slots := empty_slots(len(senses)))
    return LeaveOneOutView(tables, page, slots)


@per_index(1)
def _blank_reading(index: Index) -> Reading:
    return read_page(index, Page("", "", "text"))


@part
def pages_with(view: LeaveOneOutView, phrase: int) -> int:
    """How many pages have this phrase in their counted text."""
    return size_of(view.tables.mentions, phrase) - is_listed(
        view.tables.mentions, phrase, view.page
    )


@part
def pages_linking(view: LeaveOneOutView, sense: int) -> int:
    """How many pages link a phrase to this one of its targets."""
    links = view.tables.dictionary.senses.items[sense]["links"]
    return links - (view.own_senses[slot(view.own_senses, sense + 1)] != 0) if links else 0


@part
def links_into(view: LeaveOneOutView, target: int) -> int:
    """How many pages link to this one in prose."""
    is_own = view.page != ABSENT and is_listed(view.tables.prose_links, view.page, target)
    return size_of(view.tables.prose_backlinks, target) - is_own


@part
def is_listed(lists: Csr, row: int, item: int) -> bool:
    """Is the item in this row of sorted lists?"""
    at, size = lists.offsets[unsigned(row)], size_of(lists, row)
    while size > 1:
        half = size >> 1
        at += half * (lists.items[unsigned(at + half)] <= item)
        size -= half
    return bool(size and lists.items[unsigned(at)] == item)


@kernel
def _add_rows(rows: Array, slots: Array) -> None:
    for row in rows:
        slots[slot(slots, row + 1)] = row + 1
