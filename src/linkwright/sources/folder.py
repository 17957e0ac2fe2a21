"""A folder of notes or documentation."""

import heapq
import os
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args
from unicodedata import normalize
from zlib import crc32

from linkwright.errors import LinkwrightError, NotWrittenError, UnreadablePageError
from linkwright.formats import SYNTAX_BY_SUFFIX, format_of
from linkwright.runtime.files import (
    decode,
    digest,
    encode_like,
    is_packed,
    read_bytes,
    read_text,
    remove_unfinished,
    rewrite_file,
    suffix_of,
)
from linkwright.settings import Settings
from linkwright.sites import recognise
from linkwright.sites.base import Site
from linkwright.sites.dialect import LabelPlace
from linkwright.sources.base import Contents, Part, Source, stable_runs
from linkwright.sources.walk import File, Listing, list_pages, why_no_pages
from linkwright.types import Page

LARGEST_FILE = 40_000_000

_FILES_A_PART = 256
_PAGES_SAMPLED, _FEWEST_REPEATS = 32, 3
_PAGES_FOR_LABELS, _ENOUGH_LABELS = 500, 50
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


@dataclass(frozen=True, slots=True, kw_only=True)
class FilePage(Page):
    """A page fetched for writing, with the bytes that it was read from."""

    data: bytes
    encoding: str

    def encoded(self, text: str) -> bytes:
        return encode_like(self.data, self.encoding, text)


@dataclass(frozen=True)
class _Files:
    root: Path
    files: list[File]
    share: float
    read_file: Callable[[Path, File], Page]

    @property
    def fingerprint(self) -> str:
        return _fingerprint(self.files)

    def read(self) -> Contents:
        contents = Contents()
        for file in self.files:
            try:
                contents.pages.append(self.read_file(self.root, file))
            except UnreadablePageError as error:
                contents.unreadable.append(str(error))
        return contents


class FileTree(Source):
    """A folder with a page in each of its files."""

    def __init__(self, root: Path, syntaxes: Mapping[str, str] = SYNTAX_BY_SUFFIX) -> None:
        super().__init__(str(root))
        self.root, self._syntaxes = root, syntaxes
        self.listing = Listing([], [])

    def fingerprint(self) -> str:
        self.listing = list_pages(self.root, self._syntaxes, self.root)
        return _fingerprint(self.listing.files)

    def skipped(self) -> list[str]:
        return self.listing.skipped

    def parts(self) -> Iterator[Part]:
        if not (files := self.listing.files):
            raise LinkwrightError(why_no_pages(self.root, self.listing))
        for run in stable_runs([(file.id, file.size) for file in files], _FILES_A_PART):
            yield _Files(self.root, files[run], len(files[run]) / len(files), self.read_file)

    @staticmethod
    def read_file(root: Path, file: File) -> Page:
        text = read_text(root / file.id, LARGEST_FILE)
        return Page(file.id, text, file.syntax, title_of(file.id))


class Folder(FileTree):
    addressing = "paths"
    has_entries = True
    draft_syntax = "markdown"
    changes_in_parts = True
    is_remote = False

    def __init__(self, root: Path, settings: Settings) -> None:
        super().__init__(root)
        self.settings, self._site = settings, Site()

    def fingerprint(self) -> str:
        site = self._site = recognise(self.root, self.settings)
        self._syntaxes = site.page_suffixes(SYNTAX_BY_SUFFIX)
        self.listing = list_pages(self.root, self._syntaxes, Path(site.project))
        return digest([repr(site), _fingerprint(self.listing.files)])

    def site(self) -> Site:
        built = [file for file in self.listing.files if format_of(file.syntax).is_built]
        place = "last" if self._site.name else self._label_place()
        return replace(self._site, boilerplate=self._boilerplate(built), label_place=place)

    def versions(self) -> dict[str, str]:
        """For each page, as of the last `fingerprint`, what changes whenever it does."""
        site = digest([repr(self._site)])  # The same file reads differently in another site.
        return {file.id: file.fingerprint + site for file in self.listing.files}

    def fetch(self, page_id: str, encoding: str = "") -> FilePage:
        """The page as its file is now. Give a known encoding: a guess can change with the text."""
        with _refusing():
            path = self._path(page_id)
            data = read_bytes(path, LARGEST_FILE)
            text, encoding = decode(data, page_id, encoding)
            syntax = self._syntaxes.get(suffix_of(path.name), "text")
            page = FilePage(page_id, text, syntax, title_of(page_id), data=data, encoding=encoding)
            if page.encoded(text) != data:
                raise NotWrittenError(f"writing it as {encoding} would change it; save it as UTF-8")
        return page

    def save(self, page: Page, text: str, summary: str) -> None:
        fetched = page if isinstance(page, FilePage) else self.fetch(page.id)

        def check_unchanged() -> None:
            if fetched.text != page.text or path.read_bytes() != fetched.data:
                raise NotWrittenError("the file changed while it was being linked")

        with _refusing():
            path = self.writable_path(page.id)
            rewrite_file(path, fetched.encoded(text), check_unchanged)

    def writable_path(self, page_id: str) -> Path:
        """A page's file. Raises `NotWrittenError` if it must be left as it is."""
        with _refusing():
            path = self._path(page_id)
            # A rename would go through whatever the file's own permissions say.
            if not (path.stat().st_mode & _WRITABLE and os.access(path, os.W_OK)):
                raise NotWrittenError("the file is read-only")
            # Its other names may be a backup's, or in folders where the links lead nowhere.
            if path.stat().st_nlink > 1:
                raise NotWrittenError("the file has another hard link")
        return path

    def tidy(self, page_ids: Iterable[str]) -> None:
        """Remove what a killed write left beside these pages."""
        for folder in {(self.root / page_id).parent for page_id in page_ids}:
            remove_unfinished(folder)

    def _boilerplate(self, files: list[File]) -> list[int]:
        """What most pages repeat."""
        sample = _sample(files, _PAGES_SAMPLED)
        counts: Counter[int] = Counter()
        for file in sample:
            with suppress(UnreadablePageError):
                counts.update(format_of(file.syntax).block_hashes(self.read_file(self.root, file)))
        needed = max(len(sample) // 2 + 1, min(_FEWEST_REPEATS, max(len(sample), 2)))
        return sorted(block for block, count in counts.items() if count >= needed)

    def _label_place(self) -> LabelPlace:
        """Where a sample of the wikilinks has its labels, to judge by which part names a file."""
        files = [f for f in self.listing.files if "wikilink" in format_of(f.syntax).link_styles]
        names = {_loose_name(title_of(file.id)) for file in files}

        def is_name(name: str) -> bool:
            return _loose_name(name.rpartition("/")[2].removesuffix(".md")) in names

        votes: Counter[LabelPlace] = Counter()
        for file in _sample(files, _PAGES_FOR_LABELS):
            with suppress(UnreadablePageError):
                text = self.read_file(self.root, file).text
                votes.update(format_of(file.syntax).label_places(text, is_name))
            if votes.total() >= _ENOUGH_LABELS:
                break
        return max(get_args(LabelPlace), key=votes.__getitem__)

    def _path(self, page_id: str) -> Path:
        path = self.root / page_id
        if path.resolve() != path or not path.is_relative_to(self.root):
            raise NotWrittenError("the path is outside the collection")
        if is_packed(path.name):
            raise NotWrittenError("the file is compressed; unpack it first")
        return path


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, UnreadablePageError) as error:
        raise NotWrittenError(getattr(error, "strerror", None) or str(error)) from error


def title_of(file: str) -> str:
    """Until its markup finds a better one, a page's title is its file's name."""
    name = file.rpartition("/")[2]
    stem = os.path.splitext(name)[0]
    return normalize("NFC", os.path.splitext(stem)[0] if is_packed(name) else stem)


def _sample(files: list[File], size: int) -> list[File]:
    """Names choose the sample, so an edit seldom changes what it shows."""
    return heapq.nsmallest(size, files, key=lambda file: crc32(file.id.encode()))


def _loose_name(name: str) -> str:
    return name.strip().lower().replace("-", " ")


def _fingerprint(files: list[File]) -> str:
    return digest(file.id + file.fingerprint for file in files)
