"""Pass one: parse a part of the collection into a shard, knowing nothing of the other parts."""

import json
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from linkwright.errors import NotAPageError, UnreadablePageError
from linkwright.formats import Formats
from linkwright.formats.document import Batch, Document, Name, batch_of, section_key
from linkwright.formats.wikitext import Wikitext
from linkwright.index.arrays import ArrayStore, csr_of, distinct, string_csr
from linkwright.index.checkable import save_written
from linkwright.index.cues import save_shard_cues
from linkwright.index.documents import pack_documents
from linkwright.index.entries import save_shard_entries
from linkwright.index.npy import partial_path
from linkwright.index.pages import pack_pages
from linkwright.index.reading import (
    Reading,
    lookup_form,
    name_phrases,
    read_for_counting,
    short_tags,
    title_parts,
    unqualified,
    with_unqualified,
)
from linkwright.index.records import LABEL, PAGE_COUNTS, REDIRECT, WRITTEN_LINK
from linkwright.index.revisions import revisions_in
from linkwright.index.vocabulary import count_words
from linkwright.resolve.titles import spellings
from linkwright.runtime.kernels import Array
from linkwright.settings import Settings
from linkwright.sites.base import Site
from linkwright.sources.base import Addressing, Contents, Part
from linkwright.text.alphabet import fold
from linkwright.text.hashing import keys_of
from linkwright.text.phrases import phrases_of
from linkwright.types import NameKind, Page, Trait


class Rules(NamedTuple):
    """All that decides how a part is read."""

    addressing: Addressing
    site: Site
    settings: Settings
    has_entries: bool


def parse_part(part: Part, rules: Rules, folder: Path) -> None:
    """The shard appears at `folder` whole, or not at all."""
    store = ArrayStore(partial_path(folder))
    _save_shard(store, part.read(), rules)
    try:
        store.folder.rename(folder)
    except OSError:
        if not folder.exists():
            raise
        shutil.rmtree(store.folder)  # Another attempt at the same part was quicker.


def load_kernels(syntax: str, rules: Rules, scratch: Path) -> None:
    """Parse a small page, so that workers need not each load or compile the kernels."""
    _save_shard(ArrayStore(scratch), Contents([Page("Page", "Some words.", syntax)]), rules)


def _save_shard(store: ArrayStore, contents: Contents, rules: Rules) -> None:
    formats = Formats(rules.site, rules.settings)
    skipped: list[str] = []
    documents: list[Document] = []
    reading = read_for_counting(_scan(formats, contents, documents, skipped))
    pages, batch = contents.pages, reading.batch
    redirects = [
        Name(owner, redirect.title, NameKind.REDIRECT)
        for owner, redirect in enumerate(contents.redirects, len(pages))
    ]
    traits = reading.traits()
    _save_pages(store, pages, reading, traits)
    names = batch.names + redirects
    if rules.has_entries:
        names += save_shard_entries(store, reading, [page.text for page in pages])
        save_shard_cues(store, reading)
    prefixes = [_save_links(store, reading, traits), _save_names(store, names)]
    store.save(prefixes=distinct(np.concatenate(prefixes)))
    count_words(store, reading)
    store.save(revisions=revisions_in(contents))
    _save_lookups(store, pages, batch.names + redirects)
    _save_addresses(store, rules, formats, contents, batch)
    if rules.addressing == "paths":
        save_written(store, formats, rules.site, documents)
        store.save(documents=pack_documents(documents))
    summary = {"pages": len(pages), "skipped": skipped, "unreadable": contents.unreadable}
    store.save(summary=string_csr([json.dumps(summary)]))


def _scan(
    formats: Formats, contents: Contents, documents: list[Document], skipped: list[str]
) -> Batch:
    """Parse the pages into `documents`, and take out of `contents` those that are not readable."""
    if contents.pages and all(formats[page.syntax].has_kernel for page in contents.pages):
        return formats.scan(contents.pages)
    for page in contents.pages:
        try:
            documents.append(formats.parse(page))
        except NotAPageError as what:
            skipped.append(str(what))
        except UnreadablePageError as error:
            contents.unreadable.append(str(error))
    contents.pages = [document.page for document in documents]
    return batch_of(documents)


def _save_pages(store: ArrayStore, pages: list[Page], reading: Reading, traits: Array) -> None:
    batch, counts = reading.batch, np.zeros(len(pages), PAGE_COUNTS)
    titles = name_phrases([unqualified(title) for title in batch.titles]).phrases
    in_prose = batch.links["start"][batch.links["in_prose"]]
    counts["words"], counts["traits"] = np.diff(reading.offsets), traits
    counts["title"], counts["title_words"] = titles["exact"], titles["size"]
    counts["prose_links"] = np.bincount(reading.owners(in_prose), minlength=len(pages))
    counts["headings"] = np.bincount(reading.owners(batch.headings["start"]), minlength=len(pages))
    tag_owners = reading.owners(batch.tags["start"]).astype(np.int64)
    tags = distinct(tag_owners << 32 | short_tags(batch.tags["key"]))
    store.save(
        pages=counts,
        ids=string_csr(page.id for page in pages),
        titles=string_csr(batch.titles),
        texts=pack_pages(pages),
        tags=csr_of(tags >> 32, tags.astype(np.int32), len(pages)),
    )


def _save_links(store: ArrayStore, reading: Reading, traits: Array) -> Array:
    found, links = reading.batch.links, np.zeros(len(reading.batch.links), WRITTEN_LINK)
    links["page"], links["address"] = reading.owners(found["start"]), found["address"]
    links["in_prose"] = found["in_prose"] & (traits[links["page"]] & Trait.LINK_LIST == 0)
    ends = np.where(links["in_prose"], reading.label_ends, reading.label_firsts)
    anchors, prefixes = phrases_of(reading.tokens, reading.label_firsts, ends)
    links["exact"], links["stem"] = anchors["exact"], anchors["stem"]
    sections = [section_key(fragment) for fragment in reading.batch.fragments]
    links["section"][found["has_fragment"]] = keys_of(sections)
    store.save(links=links)
    return prefixes


def _save_names(store: ArrayStore, names: list[Name]) -> Array:
    names = with_unqualified(names) + title_parts(names)
    phrases, prefixes = name_phrases([name.text for name in names])
    store.save(
        names=phrases,
        name_owners=np.array([name.page for name in names], np.int32),
        name_kinds=np.array([name.kind for name in names], np.uint8),
    )
    return prefixes


def _save_lookups(store: ArrayStore, pages: list[Page], names: list[Name]) -> None:
    """The keys by which a user may ask for a page."""
    labels = [(page.id, owner, 0) for owner, page in enumerate(pages)]
    labels += [(text, owner, kind) for owner, text, kind in names if kind is not NameKind.HEADING]
    # In a wiki, each id is a title too.
    store.save(lookups=_labels(labels, cache(lookup_form)))


def _labels(labels: list[tuple[str, int, int]], form: Callable[[str], str] = str) -> Array:
    rows = np.zeros(len(labels), LABEL)
    if labels:
        texts, rows["owner"], rows["rank"] = zip(*labels, strict=True)
        rows["key"] = keys_of(list(map(form, texts)))
    return rows


def _save_addresses(
    store: ArrayStore, rules: Rules, formats: Formats, contents: Contents, batch: Batch
) -> None:
    """What naming needs to lead a link to its page."""
    names = [name for name in batch.names if name.kind is not NameKind.HEADING]
    if rules.addressing == "paths":
        aliases = [(name.page, name.text) for name in names]
        store.save(
            written=string_csr(
                map(json.dumps, (batch.written, batch.placings, aliases, batch.titles))
            )
        )
    elif rules.addressing == "names":
        known: list[list[str]] = [[] for _ in contents.pages]
        for name in names:
            known[name.page].append(name.text)
        spelled = (spellings(page.id, own) for page, own in zip(contents.pages, known, strict=True))
        labels = [(s, page, rank) for page, own in enumerate(spelled) for rank, s in enumerate(own)]
        store.save(addresses=_labels(labels), redirects=np.zeros(0, REDIRECT))
    else:
        _save_wiki_addresses(store, cast(Wikitext, formats["wikitext"]), contents)


def _save_wiki_addresses(store: ArrayStore, wikitext: Wikitext, contents: Contents) -> None:
    addresses = np.zeros(len(contents.pages), LABEL)
    addresses["key"] = wikitext.addresses([page.id for page in contents.pages])
    addresses["owner"] = np.arange(len(addresses))
    redirects = np.zeros(len(contents.redirects), REDIRECT)
    redirects["key"] = wikitext.addresses([redirect.title for redirect in contents.redirects])
    redirects["target"] = wikitext.addresses([redirect.target for redirect in contents.redirects])
    deep = [number for number, redirect in enumerate(contents.redirects) if redirect.fragment]
    redirects["section"][deep] = keys_of(
        [section_key(contents.redirects[n].fragment) for n in deep]
    )
    template_links = np.zeros((0, 2), np.int64)
    if contents.templates:
        batch = wikitext.scan(contents.templates)
        tags = keys_of([fold(page.id.partition(":")[2]) for page in contents.templates])
        owners = batch.text.offsets.searchsorted(batch.links["start"], "right") - 1
        template_links = np.column_stack([short_tags(tags)[owners], batch.links["address"]])
    store.save(addresses=addresses, redirects=redirects, template_links=template_links)
