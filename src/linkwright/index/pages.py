"""The pages themselves, as the index keeps them: packed with zstd, a few neighbours to a block.

They are a CSR with a row for each page, in which a block's first page has all of its bytes.
"""

import json
from collections.abc import Iterator, Sequence
from compression import zstd
from dataclasses import astuple
from functools import lru_cache, partial

import numpy as np

from linkwright.errors import LinkwrightError
from linkwright.index.arrays import Csr
from linkwright.runtime.kernels import Array
from linkwright.types import Link, Page

_BLOCK_BYTES = 1 << 15
"""Short pages pack well only together, and a block of this size is unpacked in 0.05 ms."""
_LEVEL = 3
_BLOCKS_REMEMBERED = 8
_BETWEEN_PAGES = b"\xff"
"""UTF-8 never has this byte."""


def pack_pages(pages: Sequence[Page]) -> Csr:
    sizes, packed, first = np.zeros(len(pages) + 1, np.int64), [], 0
    packer = zstd.ZstdCompressor(_LEVEL)
    for block in _blocks(pages):
        packed.append(packer.compress(_BETWEEN_PAGES.join(block), packer.FLUSH_FRAME))
        sizes[first + 1] = len(packed[-1])
        first += len(block)
    return Csr(sizes.cumsum(), np.frombuffer(b"".join(packed), np.uint8))


class PackedPages:
    """Reads what `pack_pages` made, or several of those end to end."""

    def __init__(self, packed: Csr) -> None:
        self._offsets, self._last = packed.offsets, (-1, Page("", "", "text"))
        self._block = lru_cache(_BLOCKS_REMEMBERED)(partial(_records, packed))

    def page(self, number: int, page_id: str) -> Page:
        """A query asks for its page several times in a row, so the last one is kept."""
        if (last := self._last)[0] != number:
            last = self._last = number, self._unpacked(number, page_id)
        return last[1]

    def _unpacked(self, number: int, page_id: str) -> Page:
        first = int(self._offsets.searchsorted(self._offsets[number + 1])) - 1
        block, bounds = self._block(first)
        start, end = bounds[number - first : number - first + 2]
        details, _, text = block[start + 1 : end].decode().partition("\n")
        (syntax, title, aliases, links), *wiki_ids = json.loads(details)
        title, standoff = page_id if title is None else title, tuple(Link(*link) for link in links)
        return Page(page_id, text, syntax, title, tuple(aliases), standoff, *wiki_ids)


def _records(packed: Csr, first: int) -> tuple[bytes, list[int]]:
    """A block, and where the byte before each of its pages is. `split` would take far longer."""
    block = unpacked(packed.of(first))
    [between] = (np.frombuffer(block, np.uint8) == ord(_BETWEEN_PAGES)).nonzero()
    return block, [-1, *between.tolist(), len(block)]


def unpacked(frame: Array) -> bytes:
    try:
        return zstd.decompress(frame.data)
    except zstd.ZstdError as error:
        raise LinkwrightError("The index is damaged. Run `linkwright index` to mend it.") from error


def _blocks(pages: Sequence[Page]) -> Iterator[list[bytes]]:
    """A long page has a block to itself, so that its neighbours are read without it."""
    block, size = list[bytes](), 0
    for page in pages:
        title = None if page.title == page.id else page.title
        details = _details(page.syntax, title, page.aliases, page.links)
        record = f"[{details},{page.wiki_page_id},{page.wiki_revision_id}]\n{page.text}".encode()
        if block and size + len(record) > _BLOCK_BYTES:
            yield block
            block, size = [], 0
        block.append(record)
        size += len(record)
    if block:
        yield block


@lru_cache(maxsize=1)
def _details(
    syntax: str, title: str | None, aliases: tuple[str, ...], links: tuple[Link, ...]
) -> str:
    """What it takes, besides its id and text, to make a page again. A wiki's are all the same."""
    return json.dumps([syntax, title, aliases, list(map(astuple, links))])
