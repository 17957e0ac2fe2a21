"""A built index, mapped into memory."""

import pickle
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from linkwright.formats import Formats
from linkwright.formats.document import Batch, Document
from linkwright.index.arrays import ArrayStore, Csr, Keys
from linkwright.index.checkable import Checkable
from linkwright.index.dictionary import Dictionary, load_dictionary
from linkwright.index.documents import unpack_document
from linkwright.index.entries import load_entries
from linkwright.index.pages import PackedPages
from linkwright.index.reading import lookup_form
from linkwright.index.resolve import load_addresses, load_sitemap
from linkwright.index.word_counts import WordCounts, load_word_counts
from linkwright.resolve.sitemap import Sitemap
from linkwright.resolve.titles import NOWHERE
from linkwright.runtime.kernels import Array
from linkwright.settings import Settings
from linkwright.sites import site_from_json
from linkwright.sites.routes import Address
from linkwright.text.hashing import keys_of
from linkwright.text.phrasing import counted
from linkwright.types import Page


class Tables(NamedTuple):
    """The arrays that kernels read. `records` describes their rows."""

    pages: Array
    dictionary: Dictionary
    mentions: Csr
    """The pages whose counted text has each phrase."""
    page_senses: Csr
    """The senses that each page's links in prose give."""
    words: Keys
    word_counts: WordCounts
    postings: Csr
    keywords: Csr
    keyword_pages: Csr
    affixes: Array
    links: Csr
    """Each page's targets, sorted, whether linked in prose or elsewhere."""
    backlinks: Csr
    prose_links: Csr
    prose_backlinks: Csr
    tags: Csr


class Index:
    """Pages are known here by their numbers."""

    def __init__(self, folder: Path, manifest: dict[str, Any], settings: Settings) -> None:
        store = ArrayStore(folder)
        self.folder, self.manifest, self.settings = folder, manifest, settings
        self.site = site_from_json(manifest["site"])
        self.formats = Formats(self.site, settings)
        self.tables = Tables(
            dictionary=load_dictionary(store),
            words=store.keys("words"),
            pages=store.map("pages"),
            word_counts=load_word_counts(store),
            affixes=store.map("affixes"),
            **{name: store.csr(name) for name, kind in _FIELDS.items() if kind is Csr},
        )
        self.ids, self.titles = store.csr("ids"), store.csr("titles")
        self.target_phrases = store.csr("target_phrases")
        self.titles_mentioned = store.csr("titles_mentioned")
        """The phrases in each page that are the exact title of their first sense."""
        self.deep_links = store.csr("deep_links")
        self._pages = PackedPages(store.csr("texts"))
        self.entries = load_entries(store) if manifest["has_entries"] else None
        self._in_template = store.map("in_template")
        self._lookups = load_addresses(store, "lookups")
        by_path = manifest["addressing"] == "paths"
        self._sitemap = store.csr("sitemap") if by_path else None
        self._documents = store.csr("documents") if by_path else None
        self._targets = store.csr("targets") if by_path else None
        self.checkable = Checkable(store) if by_path else None
        self._misfit = store.csr("misfit") if by_path else None
        self._editions = store.map("editions") if by_path else None
        self.addresses = None if by_path else load_addresses(store, "addresses")

    def __len__(self) -> int:
        return len(self.tables.pages)

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster's worker maps the same folder, once for all its tasks."""
        return _reopened, (pickle.dumps((self.folder, self.manifest, self.settings)),)

    @cached_property
    def sitemap(self) -> Sitemap | None:
        """How a folder's links find their pages; None for other collections."""
        return self._sitemap and load_sitemap(self.site, self._sitemap, self.ids)

    def reuse_sitemap(self, older: Index) -> bool:
        """Take an older index's sitemap, with the tables that it has made, if it would be equal."""
        mine, theirs = ([*(own._sitemap or ()), *own.ids] for own in (self, older))
        if is_equal := self.site == older.site and all(
            map(np.array_equal, mine, theirs, strict=False)
        ):
            self.sitemap = older.sitemap
        return is_equal

    def page(self, number: int) -> Page:
        return self._pages.page(number, self.ids.string(number))

    def document(self, number: int) -> Document:
        """A page, parsed. It may lack its ids and navigation, which `checkable` has."""
        if self._documents is None:
            return self.formats.parse(self.page(number))
        return unpack_document(self.page(number), self._documents.of(number))

    def kept_targets(self, number: int) -> Array | None:
        """What `targets_of` gave for a page when it was indexed. Only a folder's are kept."""
        return None if self._targets is None else self._targets.of(number).copy()

    def pages_named(self, name: str) -> list[int]:
        """The pages with this id, title or alias in any letter case, in that order."""
        return self._lookups.all_at(keys_of([lookup_form(name)])[0])

    def number_of(self, page_id: str) -> int | None:
        """The page with exactly this id."""
        return next((n for n in self.pages_named(page_id) if self.ids.string(n) == page_id), None)

    def targets_of(self, page: Page, batch: Batch) -> Array:
        """The page that each link leads to, or NOWHERE, for a batch of this one page."""
        if self.addresses and (self.formats[page.syntax].links_by_key or page.links):
            return self.addresses.resolve(batch.links["address"])
        if not batch.written:
            return np.full(len(batch.links), NOWHERE, np.int32)
        resolve = self.sitemap.resolve if self.sitemap else self._resolve_by_name
        return np.array([resolve(page.id, written) for written in batch.written], np.int32)

    @cached_property
    def has_editions(self) -> bool:
        return self._editions is not None and bool(self._editions.any())

    def share_edition(self, page_id: str, targets: Array) -> Array:
        """Which of these pages are in the same version and language as one, stored or new."""
        if self._editions is None or not self.has_editions or not self.sitemap:
            return np.ones(len(targets), bool)
        if (number := self.number_of(page_id)) is not None:
            return self._editions[targets] == self._editions[number]
        routes, own = self.sitemap.routes, self.sitemap.route_of(page_id).edition
        return np.array([routes[target].edition == own for target in targets.tolist()], bool)

    def orphans(self) -> Array:
        """The pages that nothing links to, in prose or elsewhere."""
        return np.flatnonzero((np.diff(self.tables.backlinks.offsets) == 0) & ~self._in_template)

    def summary(self) -> str:
        skipped = [counted(count, what) for what, count in self.manifest["skipped"].items()]
        read = f"Read {counted(len(self), 'page')} with {counted(self.manifest['links'], 'link')}"
        if self.site.name and self.site.sign:
            read += f" as {self.site.name} does (by {self.site.sign})"
        read += f"; skipped {', '.join(skipped)}." if skipped else "."
        return "\n".join(filter(None, [read, self._misfit and self._misfit.string(0)]))

    def _resolve_by_name(self, source_id: str, link: Address) -> int:
        return next(iter(self.pages_named(link.name)), NOWHERE)


_FIELDS = Tables.__annotations__


@lru_cache(maxsize=2)
def _reopened(arguments: bytes) -> Index:
    return Index(*pickle.loads(arguments))
