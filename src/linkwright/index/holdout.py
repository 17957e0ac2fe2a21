"""Hold links out of an index, so that a method can be asked to find them again."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from linkwright.formats import Formats
from linkwright.index.arrays import ABSENT, Csr, as_matrix
from linkwright.index.index import Index, Tables
from linkwright.index.reading import Reading, read
from linkwright.runtime.kernels import Array
from linkwright.types import Page

CountUses = Callable[[Reading], Array]
"""Counts the uses of each of a text's distinct words."""

_LONGEST_REMEMBERED = 100_000


@dataclass(frozen=True)
class Holdout:
    """An index as it would be had some links never been made. By default none is hidden.

    Hidden are the links `into` one page, and the links `out_of` one page: all of those, or those
    to `targets`. Methods read pages and links through this, so they cannot tell.
    """

    index: Index
    into: int = ABSENT
    out_of: int = ABSENT
    targets: Collection[int] | None = None

    def hides(self, source: int, target: int) -> bool:
        if source == self.out_of != ABSENT and (self.targets is None or target in self.targets):
            return True
        return target == self.into != ABSENT

    @cached_property
    def sources(self) -> frozenset[int]:
        """The pages that may lose a link."""
        linking = [] if self.into == ABSENT else self.index.tables.backlinks.of(self.into).tolist()
        return frozenset({self.into, self.out_of, *linking} - {ABSENT})

    def page(self, number: int) -> Page:
        """A stored page, with only the words of its hidden links."""
        page = self.index.page(number)
        if number not in self.sources:
            return page
        batch = read_page(self.index, page).batch
        targets = self.index.targets_of(page, batch).tolist()
        is_hidden = np.array([self.hides(number, target) for target in targets], bool)
        return unlinked(page, batch.links, is_hidden)

    @property
    def tables(self) -> Tables:
        """The link graph and the dictionary without the hidden links."""
        return self._copied_tables if self.sources else self.index.tables

    def backlinks(self, target: int) -> Array:
        """The pages that link to the target. An orphan's take no copy of the tables."""
        return np.zeros(0, np.int32) if target == self.into else self.tables.backlinks.of(target)

    def phrases_for(self, target: int) -> Array:
        """The rows of the phrases that name the target, or that link to it."""
        phrases, senses = self.index.target_phrases.of(target), self.tables.dictionary.senses
        if not self.sources:
            return phrases
        own = (senses.of(row)[senses.of(row)["target"] == target][0] for row in phrases)
        return phrases[np.array([sense["kinds"] or sense["links"] for sense in own], bool)]

    def deep_links(self, target: int) -> Array:
        """The links and redirects to the target's sections."""
        links = self.index.deep_links.of(target)
        if not self.sources:
            return links
        sources = links["source"].tolist()
        return links[np.array([at < 0 or not self.hides(at, target) for at in sources], bool)]

    def hidden_senses(self, source: int) -> Array:
        """Which of a page's senses in the index come from hidden links."""
        tables = self.index.tables
        targets = tables.dictionary.senses.items["target"][tables.page_senses.of(source)]
        return np.array([self.hides(source, target) for target in targets.tolist()], bool)

    def hidden_uses(self, source: int, count: CountUses) -> tuple[Array, Array]:
        """The keys of the words whose counts a page's hidden links change, and by how much."""
        if (source, count) not in self._hidden_uses:
            keys, uses = uses_in(self.index, self.index.page(source), count)
            keys_left, uses_left = uses_in(self.index, self.page(source), count)
            keys, rows = np.unique(np.concatenate([keys, keys_left]), return_inverse=True)
            lost = np.zeros((len(keys), uses.shape[1]), uses.dtype)
            np.add.at(lost, rows, np.concatenate([uses, -uses_left]))
            self._hidden_uses[source, count] = keys[lost.any(axis=1)], lost[lost.any(axis=1)]
        return self._hidden_uses[source, count]

    @cached_property
    def _hidden_uses(self) -> dict[tuple[int, CountUses], tuple[Array, Array]]:
        return {}

    @cached_property
    def _copied_tables(self) -> Tables:
        tables = self.index.tables
        links, backlinks = self._graph(tables.links, tables.backlinks)
        tables = tables._replace(links=links, backlinks=backlinks)
        links, backlinks = self._graph(tables.prose_links, tables.prose_backlinks)
        tables = tables._replace(prose_links=links, prose_backlinks=backlinks)
        lost = [tables.page_senses.of(page)[self.hidden_senses(page)] for page in self.sources]
        return _less_links(tables, np.concatenate(lost))

    def _graph(self, links: Csr, backlinks: Csr) -> tuple[Csr, Csr]:
        rows = ((source, links.of(source).tolist()) for source in self.sources)
        hidden = [(a, b) for a, targets in rows for b in targets if self.hides(a, b)]
        return _without(links, hidden), _without(backlinks, [(b, a) for a, b in hidden])


def unlinked(page: Page, links: Array, is_hidden: Array) -> Page:
    """A page with only the words of some of its links, which are given as rows of its batch."""
    if page.links:
        ordered = sorted(page.links, key=lambda link: link.start)
        kept = (link for link, hide in zip(ordered, is_hidden, strict=True) if not hide)
        return replace(page, links=tuple(kept))
    hidden = links[is_hidden][["start", "label_start", "label_end", "end"]].tolist()
    pieces, done = [], 0
    for start, end in sorted(syntax for link in hidden for syntax in (link[:2], link[2:])):
        pieces.append(page.text[done:start])
        done = max(done, end)
    return replace(page, text="".join(pieces) + page.text[done:])


def uses_in(index: Index, page: Page, count: CountUses) -> tuple[Array, Array]:
    """The keys of a page's distinct words, and a matrix of what it adds to their counts."""
    reading = read_page(index, page)
    return reading.tokens.words["key"], as_matrix(count(reading))


def read_page(index: Index, page: Page) -> Reading:
    """Parse and tokenize one page."""
    is_slow = not index.formats[page.syntax].has_kernel and len(page.text) < _LONGEST_REMEMBERED
    return (_remembered_reading if is_slow else _reading)(index.formats, page)


def _reading(formats: Formats, page: Page) -> Reading:
    return read(formats.scan([page]))


_remembered_reading = lru_cache(maxsize=512)(_reading)
"""Incoming links read the same few sources for one target after another."""


def _without(lists: Csr, pairs: list[tuple[int, int]]) -> Csr:
    """Sorted lists, less these items of these rows."""
    found = sorted(lists.offsets[row] + lists.of(row).searchsorted(item) for row, item in pairs)
    places = np.array(found, np.int64)
    offsets = (lists.offsets - places.searchsorted(lists.offsets)).astype(lists.offsets.dtype)
    return Csr(_frozen(offsets), _frozen(np.delete(lists.items, places)))


def _less_links(tables: Tables, lost: Array) -> Tables:
    """The tables with one link fewer for each of these rows of senses."""
    dictionary, offsets = tables.dictionary, tables.dictionary.senses.offsets
    stored, phrases = dictionary.senses.items, offsets.searchsorted(lost, "right") - 1
    # NumPy would copy records one field at a time.
    senses, counts = (own.view("u1").copy().view(own.dtype) for own in (stored, dictionary.counts))
    np.subtract.at(senses["links"], lost, 1)
    np.subtract.at(counts["links"], phrases, 1)
    # Only a phrase's first senses are read, so their order must not tell of the links either.
    moved_to = np.arange(len(senses), dtype=np.int32)
    for phrase in set(phrases.tolist()):
        rows = np.arange(offsets[phrase], offsets[phrase + 1])
        own = senses[rows]
        order = np.lexsort((own["target"], -own["links"], own["kinds"] == 0))
        senses[rows], moved_to[rows[order]] = own[order], rows
    by_page = tables.page_senses
    dictionary = dictionary._replace(counts=_frozen(counts), senses=Csr(offsets, _frozen(senses)))
    by_page = Csr(by_page.offsets, _frozen(moved_to.take(by_page.items)))
    return tables._replace(dictionary=dictionary, page_senses=by_page)


def _frozen(array: Array) -> Array:
    """Read-only like the mapped arrays, or Numba would compile the kernels again."""
    array.flags.writeable = False
    return array
