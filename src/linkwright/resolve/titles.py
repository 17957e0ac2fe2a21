"""Find pages by the key of a title or id, through any redirects."""

from typing import NamedTuple

import numpy as np

from linkwright.formats.document import number_address, plain_address
from linkwright.runtime.kernels import Array

NOWHERE = -1
"""The target of a link that leads to no page."""

MOST_REDIRECTS = 8


class Addresses(NamedTuple):
    """Pages by key; the keys are sorted. Where several pages share a key, the first is meant."""

    keys: Array
    pages: Array

    def resolve(self, keys: Array) -> Array:
        if not len(self.keys):
            return np.full(len(keys), NOWHERE, np.int32)
        places = self.keys[:-1].searchsorted(keys)
        return np.where(self.keys[places] == keys, self.pages[places], NOWHERE)

    def has(self, keys: Array) -> Array:
        """Which keys are listed. A redirect that leads to no page is."""
        return self.keys[self.keys[:-1].searchsorted(keys)] == keys

    def all_at(self, key: int) -> list[int]:
        found = self.pages[self.keys.searchsorted(key) : self.keys.searchsorted(key, "right")]
        return list(dict.fromkeys(found.tolist()))


def addresses_of(keys: Array, pages: Array, ranks: Array) -> Addresses:
    """A lower rank wins a contested key."""
    order = np.lexsort((ranks, keys))
    return Addresses(keys[order], pages[order].astype(np.int32))


def follow_redirects(pages: Addresses, redirects: Array, targets: Array) -> Array:
    """The page at which each redirect ends. One that loops or breaks ends nowhere."""
    numbers = np.arange(len(redirects))
    next_redirect = addresses_of(redirects, numbers, numbers).resolve(targets)
    ends = pages.resolve(targets)
    for _ in range(MOST_REDIRECTS):
        pending = (ends == NOWHERE) & (next_redirect != NOWHERE)
        ends[pending] = ends[next_redirect[pending]]
    return ends


def spellings(page_id: str, names: list[str]) -> list[str]:
    """What a link outside a wiki or folder may call a page, best first."""
    exact = [plain_address(name) for name in (page_id, *names)]
    recased = [name[:1].swapcase() + name[1:] for name in exact]
    numbered = [number_address(page_id)] * page_id.isdecimal()
    return list(dict.fromkeys([*exact, *recased, *numbered]))
