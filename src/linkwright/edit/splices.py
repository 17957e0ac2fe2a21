"""Replace spans of a text, and put them back."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import NamedTuple


class Replacement(NamedTuple):
    """`text` takes the place of `removed`, which starts at `offset`. Either may be empty."""

    offset: int
    text: str
    removed: str = ""

    @property
    def end(self) -> int:
        return self.offset + len(self.removed)


class Splice:
    """Replacements in one text, none overlapping. Insertions at one offset keep their order."""

    def __init__(self, replacements: Iterable[tuple[int, str] | tuple[int, str, str]]) -> None:
        given = (Replacement(*replacement) for replacement in replacements)
        self.replacements = ordered = sorted(given, key=lambda each: (each.offset, each.end))
        if any(first.end > second.offset for first, second in pairwise(ordered)):
            raise ValueError("Two replacements overlap.")
        self._starts, self._ends = [each.offset for each in ordered], [each.end for each in ordered]
        self._growth = [0, *accumulate(len(text) - len(removed) for _, text, removed in ordered)]

    def into(self, text: str) -> str:
        """The text with the replacements made."""
        pieces, done = [], 0
        for replacement in self.replacements:
            pieces += [text[done : replacement.offset], replacement.text]
            done = replacement.end
        return "".join(pieces) + text[done:]

    def inverse(self) -> Splice:
        """The splice that turns the new text back into the old."""
        grown = zip(self.replacements, self._growth, strict=False)
        return Splice((offset + growth, removed, text) for (offset, text, removed), growth in grown)

    def moved(self, start: int, end: int) -> tuple[int, int] | None:
        """Where a span of the old text stands in the new. None if the splice changes it."""
        before = bisect_right(self._ends, start)
        if before < bisect_left(self._starts, end):
            return None
        return start + self._growth[before], end + self._growth[before]

    def after(self, others: Iterable[Splice]) -> Splice | None:
        """This splice for a text that others have changed first. None if they got in its way."""
        replacements = list(self.replacements)
        for other in others:
            for number, replacement in enumerate(replacements):
                if not (span := other.moved(replacement.offset, replacement.end)):
                    return None
                replacements[number] = replacement._replace(offset=span[0])
        return Splice(replacements)
