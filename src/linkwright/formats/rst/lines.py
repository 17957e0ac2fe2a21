"""A page's lines and their indents, by which reStructuredText nests its blocks."""

import sys
from itertools import accumulate
from operator import add, sub

Span = tuple[int, int]

BLANK = sys.maxsize
"""A blank line's indent, so that it never ends an indented block."""
_TAB_WIDTH = 8


class Lines:
    """For each line its words, without the space round them; where they start; and their column."""

    def __init__(self, text: str, start: int = 0) -> None:
        whole = text.replace("\v", " ").replace("\f", " ").splitlines(keepends=True)
        self.words, sizes = list(map(str.strip, whole)), list(map(len, whole))
        spaces = list(map(sub, sizes, map(len, map(str.lstrip, whole)), strict=True))
        self.starts = list(map(add, accumulate(sizes, initial=start), spaces, strict=False))
        if "\t" in text:
            pairs = zip(whole, spaces, strict=True)
            spaces = [len(line[:space].expandtabs(_TAB_WIDTH)) for line, space in pairs]
        self.indents = [s if words else BLANK for s, words in zip(spaces, self.words, strict=True)]

    def __len__(self) -> int:
        return len(self.words)

    def span(self, first: int, stop: int) -> Span:
        """From the first of these lines' words to the last."""
        return self.starts[first], self.starts[stop - 1] + len(self.words[stop - 1])

    def next_outdent(self, at: int, stop: int, margin: int) -> int:
        """The first line from here that is not indented past the margin."""
        indents = self.indents
        while at < stop and indents[at] > margin:
            at += 1
        return at

    def next_blank(self, at: int, stop: int) -> int:
        words = self.words
        while at < stop and words[at]:
            at += 1
        return at

    def next_off_margin(self, at: int, stop: int, margin: int) -> int:
        """The first line from here that is blank or indented."""
        indents = self.indents
        while at < stop and indents[at] == margin:
            at += 1
        return at

    def margin(self, first: int, stop: int) -> int:
        return min(self.indents[first:stop], default=BLANK)

    def skip(self, at: int, size: int) -> None:
        """Take a marker, and the space after it, off a line."""
        words = self.words[at]
        rest = self.words[at] = words[size:].lstrip()
        marker, indent = words[: len(words) - len(rest)], self.indents[at]
        self.starts[at] += len(marker)
        width = len((" " * (indent % _TAB_WIDTH) + marker).expandtabs(_TAB_WIDTH))
        self.indents[at] = indent - indent % _TAB_WIDTH + width if rest else BLANK

    def hang(self, at: int, size: int, stop: int) -> None:
        """Take a marker off a line, and line up what follows it with the rest of its block."""
        self.skip(at, size)
        if self.words[at] and (margin := self.margin(at + 1, stop)) != BLANK:
            self.indents[at] = margin
