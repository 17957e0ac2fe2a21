"""From parsed pages to their words, anchors and names. Indexing and linking share this step."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from linkwright.formats.document import Batch, Document, Name, batch_of, plain_address
from linkwright.runtime.kernels import Array, kernel
from linkwright.text.alphabet import fold
from linkwright.text.boundaries import mark_boundaries
from linkwright.text.code import flag_code
from linkwright.text.phrases import Phrases, phrases_of
from linkwright.text.roles import MASKED, ROLE
from linkwright.text.tokens import BREAK, IN_LABEL, Tokens, tokenize, tokenize_strings
from linkwright.types import NameKind, Trait

_QUALIFIED = re.compile(r"(.+?)(?:\s?[(\uff08][^()]*[)\uff09]\Z|, .*\Z)")
_NEWLINE = ord("\n")
_LONGEST_NAME, _MOST_WORDS_TO_PART = 300, 5
_LINK_LIST_LINKS, _LINK_LIST_SHARE = 20, 0.85


class Reading(NamedTuple):
    """A batch, its tokens, the bounds of each page's tokens, and each link's label in tokens."""

    batch: Batch
    tokens: Tokens
    offsets: Array
    label_firsts: Array
    label_ends: Array

    def owners(self, offsets: Array) -> Array:
        """The page that each offset falls in."""
        return (self.batch.text.offsets.searchsorted(offsets, "right") - 1).astype(np.int32)

    def traits(self) -> Array:
        """Each page's traits, with those that only counting shows."""
        if len(self.batch.links) < _LINK_LIST_LINKS:
            return self.batch.traits
        labelled = (self.tokens.flags & IN_LABEL > 0).nonzero()[0].searchsorted(self.offsets)
        links = np.bincount(self.owners(self.batch.links["start"]), minlength=len(self.offsets) - 1)
        words = self.offsets[1:] - self.offsets[:-1]
        mostly_labels = labelled[1:] - labelled[:-1] > _LINK_LIST_SHARE * words
        is_list = mostly_labels & (links >= _LINK_LIST_LINKS)
        return self.batch.traits | is_list * np.uint8(Trait.LINK_LIST)


def read(batch: Batch) -> Reading:
    """Read a page that is to be linked."""
    reading = read_for_counting(batch)
    mark_boundaries(batch.text.codes, batch.roles, reading.tokens)
    return reading


def read_document(document: Document) -> Reading:
    return read(batch_of([document]))


def read_for_counting(batch: Batch) -> Reading:
    """Read pages for the index, which has no need to know where unspaced words end."""
    tokens = tokenize(batch.text.codes, batch.roles)
    flag_code(tokens, batch.roles)
    bounds = tokens.start.searchsorted(batch.text.offsets.astype(np.int32))
    firsts = tokens.end.searchsorted(batch.links["label_start"], "right")
    ends = tokens.start.searchsorted(batch.links["label_end"])
    return Reading(batch, tokens, bounds, firsts, np.where(batch.links["in_prose"], ends, firsts))


def block_openers(reading: Reading) -> Array:
    """Which tokens open a paragraph, list item or the like. The end of the text counts as one."""
    opens = np.ones(len(reading.tokens.word) + 1, bool)
    _mark_openers(reading.tokens, reading.batch.text.codes, reading.batch.roles, opens)
    return opens


@kernel
def _mark_openers(tokens: Tokens, codes: Array, roles: Array, opens: Array) -> None:
    for token in range(1, len(tokens.word)):
        opens[token] = False
        if tokens.gap[token] == BREAK:
            for at in range(tokens.end[token - 1], tokens.start[token]):
                opens[token] |= codes[at] == _NEWLINE and roles[at] & ROLE == MASKED


def with_unqualified(names: list[Name]) -> list[Name]:
    """Add "Mercury" for "Mercury (planet)", and "Perth" for "Perth, Scotland"."""
    return names + [
        Name(name.page, bare, NameKind.UNQUALIFIED)
        for name in names
        if name.kind is not NameKind.HEADING and (bare := unqualified(name.text)) != name.text
    ]


def title_parts(names: list[Name]) -> list[Name]:
    """Give "Douro" for "River Douro", "Minsk" for "Minsk Region", "Ada Byron" for "Byron, Ada"."""
    return [
        Name(page, part, NameKind.PART)
        for page, title, kind in names
        if " " in title and kind is NameKind.TITLE
        for part in _parts_of(title)
        if len(part) > 3
    ]


def _parts_of(title: str) -> Iterator[str]:
    words = unqualified(title).split()
    if len(words) > 1:
        yield from (words[0], words[-1])
    if 2 < len(words) <= _MOST_WORDS_TO_PART:
        yield from (" ".join(words[1:]), " ".join(words[:-1]))
    if len(words) > 3:
        yield " ".join(words[:2])
    if ", " in title:
        yield " ".join(title.split(", ")[::-1])


def unqualified(name: str) -> str:
    may_be_qualified = len(name) < _LONGEST_NAME and (name.endswith((")", "\uff09")) or "," in name)
    qualified = _QUALIFIED.match(name) if may_be_qualified else None
    return qualified[1] if qualified else name


def name_phrases(names: list[str]) -> Phrases:
    tokens, bounds = tokenize_strings(names or [""])
    return phrases_of(tokens, bounds[: len(names)], bounds[1 : len(names) + 1])


def short_tags(keys: Array) -> Array:
    """A tag's top bits are enough to tell it from the few others that it is compared with."""
    return (keys >> 33) & 0x7FFFFFFF | 1


def lookup_form(name: str) -> str:
    """A page's name as a user may type it."""
    return fold(plain_address(name))
