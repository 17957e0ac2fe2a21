"""MediaWiki's XML dumps, cut into runs of whole pages."""

import bz2
import codecs
import io
import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

lazy import indexed_bzip2

from linkwright.errors import LinkwrightError
from linkwright.runtime.files import digest, explained, fingerprint_of, open_bytes
from linkwright.sites.mediawiki import MediaWiki
from linkwright.sources.base import Contents, Part, Source
lazy from linkwright.sources.export import TAIL_BYTES, Wanted, read_pages, read_site

_STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_MEBIBYTE = 1 << 20
_PAGE_END = b"</page>"
LONGEST_PAGE_XML = 1024 * _MEBIBYTE
"""One page with all its revisions."""


@dataclass(frozen=True)
class _Pages:
    """Some of a dump: its XML in UTF-8, or the range of a multistream file that unpacks to it."""

    path: Path
    namespaces: tuple[int, ...]
    prefixes: dict[str, int]
    content: bytes | range
    first_line: int | None
    is_last: bool
    fingerprint: str
    share: float

    def read(self) -> Contents:
        xml = self.content if isinstance(self.content, bytes) else self._unpack(self.content)
        if self.is_last and b"</mediawiki>" not in xml[-TAIL_BYTES:]:
            raise LinkwrightError(f"{self.path}: truncated: it ends before </mediawiki>")
        wanted = Wanted(self.namespaces or (0,), self.prefixes)
        return read_pages(xml, wanted, self.path, self.first_line)

    def _unpack(self, span: range) -> bytes:
        with explained(self.path), self.path.open("rb") as file:
            file.seek(span.start)
            with _unpacked(io.BytesIO(file.read(len(span))), threads=1) as stream:
                return stream.read()


class Dump(Source):
    """One wiki's export, in one file or several."""

    addressing = "wiki"
    draft_syntax = "wikitext"

    def __init__(self, location: Path, files: list[Path], namespaces: tuple[int, ...]) -> None:
        super().__init__(str(location))
        self._files, self._namespaces = files, namespaces

    def fingerprint(self) -> str:
        with explained(self.location):
            return digest(path.name + fingerprint_of(path.stat()) for path in self._files)

    def site(self) -> MediaWiki:
        return _site_in(self._files[0])

    def parts(self) -> Iterator[Part]:
        return self.parts_unpacked_on(1)

    def parts_unpacked_on(self, cores: int) -> Iterator[Part]:
        total = sum(path.stat().st_size for path in self._files)
        sites = [_site_in(path) for path in self._files]
        if len(wikis := {site.url_prefix.partition("//")[2] for site in sites} - {""}) > 1:
            names = " and ".join(sorted(wikis)[:2])
            raise LinkwrightError(f"{self.location} holds dumps of both {names}. Name one file.")
        wanted = self._namespaces, sites[0].namespaces
        for path in self._files:
            with explained(path):
                fingerprint = path.name + fingerprint_of(path.stat())
                for number, (content, line, is_last, size) in enumerate(_pieces(path, cores)):
                    name = digest([fingerprint, str(number)])
                    yield _Pages(path, *wanted, content, line, is_last, name, size / total)


def _site_in(path: Path) -> MediaWiki:
    with explained(path), open_bytes(path) as stream:
        head = stream.read(_MEBIBYTE // 16)
    return read_site(head.decode(_encoding(head, path), "ignore"), path)


def _pieces(path: Path, cores: int) -> Iterator[tuple[bytes | range, int | None, bool, float]]:
    """Each piece, its first line if known, whether it is the last, and its size on disk."""
    size = path.stat().st_size
    step = min(max(size // 32, _MEBIBYTE // 2), 8 * _MEBIBYTE)
    if starts := _page_aligned_streams(path, step):
        for start, end in pairwise([0, *starts, size]):
            yield range(start, end), None, end == size, end - start
        return
    line, rest = 1, b""
    for chunk, packed_size in _utf8_chunks(path, 4 * step, cores):
        pages, page_end, rest = (rest + chunk).rpartition(_PAGE_END)
        if len(rest) > LONGEST_PAGE_XML:
            raise LinkwrightError(f"{path}: line {line}: a page's XML is over 1 GiB")
        if page_end:
            yield pages + page_end, line, False, packed_size
            line += pages.count(b"\n")
    yield rest, line, True, 0


def _page_aligned_streams(path: Path, step: int) -> list[int]:
    """Where to cut a multistream dump. Parallel packers also write streams, but cut anywhere."""
    starts: list[int] = []
    if path.suffix.lower() != ".bz2" or path.stat().st_size < step:
        return starts
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        at = step
        while found := _STREAM_START.search(data, at, at + 4 * _MEBIBYTE):
            starts.append(at := found.start())
            at += step
        samples = [data[start : start + _MEBIBYTE] for start in starts[:2]]
        rest = len(data) - (starts[-1] if starts else 0)
    heads = (bz2.BZ2Decompressor().decompress(sample, 64).lstrip() for sample in samples)
    is_aligned = all(head.startswith((b"<page>", b"</mediawiki>")) for head in heads)
    return starts if is_aligned and rest < step + 4 * _MEBIBYTE and _is_utf8(path) else []


def _is_utf8(path: Path) -> bool:
    with open_bytes(path) as stream:
        return _encoding(stream.read(1024), path) == "utf-8"


def _utf8_chunks(path: Path, size: int, cores: int) -> Iterator[tuple[bytes, float]]:
    with open_bytes(path) as stream:
        encoding = _encoding(stream.read(1024), path)
    decoder = codecs.getincrementaldecoder(encoding)()
    is_bzip2 = path.suffix.lower() == ".bz2"
    with _unpacked(str(path), cores) if is_bzip2 else open_bytes(path) as stream:
        while chunk := stream.read(size):
            # Text packs to about a quarter; only the progress bar relies on it.
            packed_size = len(chunk) / (1 if path.suffix.lower() == ".xml" else 4)
            yield chunk if encoding == "utf-8" else decoder.decode(chunk).encode(), packed_size


def _encoding(head: bytes, path: Path) -> str:
    """The encoding that XML says it is in: by its first bytes, else by its declaration."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in head[:2]:
        return "utf-16-le" if head[0] else "utf-16-be"
    declared = _DECLARED_ENCODING.match(head)
    try:
        return codecs.lookup(declared[1].decode()).name if declared else "utf-8"
    except LookupError as error:
        raise LinkwrightError(f"{path}: {error}") from error


@contextmanager
def _unpacked(file: io.BytesIO | str, threads: int) -> Iterator[io.BufferedReader]:
    try:
        with indexed_bzip2.open(file, parallelization=threads) as stream:
            yield stream
    except UnicodeError:
        raise
    except (RuntimeError, ValueError) as error:
        raise EOFError("bzip2 cannot unpack it") from error
