"""Find where each comment, tag, template and link ends, as MediaWiki's preprocessor does."""

from typing import NamedTuple

import numpy as np

from linkwright.formats.wikitext.dialect import ASIDE, OPAQUE, UNKNOWN, Dialect, look_up
from linkwright.formats.wikitext.titles import name_key
from linkwright.runtime.kernels import Array, part, signed, unsigned
from linkwright.text.alphabet import DIGIT, LETTER, Alphabet

UNCLOSED_TAGS_KEPT = 64

_LESS, _GREATER, _SLASH, _BANG, _DASH, _SPACE = map(ord, "<>/!- ")
_OPEN_BRACE, _CLOSE_BRACE, _OPEN_BRACKET, _CLOSE_BRACKET = map(ord, "{}[]")
_IS_SIGN = np.array([chr(code) in "<{}[]" for code in range(128)])


class Source(NamedTuple):
    """One page's code points, closed by a newline, and the tables to read them by."""

    codes: Array
    alphabet: Alphabet
    dialect: Dialect


class Pairs(NamedTuple):
    """A page's pairs: `ends[at]` is the end of what opens at `at`, or 0. The rest is scratch."""

    ends: Array
    open_at: Array
    open_count: Array
    tag_searches: Array


class Tag(NamedTuple):
    """An opening, closing or empty tag. `end` is 0 where a `<` starts no tag."""

    end: int
    name: int
    kind: int
    closes: bool
    is_empty: bool


@part
def find_pairs(source: Source, pairs: Pairs) -> None:
    codes, size = source.codes, len(source.codes) - 1
    for at in range(size):
        pairs.ends[at] = 0
    pairs.tag_searches[0, 0] = 0
    at, depth = _next_sign(codes, signed(0)), signed(0)
    while at < size:
        code = codes[unsigned(at)]
        if code == _LESS:
            at = _pair_tag(source, pairs, at)
        elif (code == _OPEN_BRACE or code == _OPEN_BRACKET) and codes[at + 1] == code:
            pairs.open_at[depth], pairs.open_count[depth] = at, run_length(codes, at, size)
            at += pairs.open_count[depth]
            depth += 1
        elif (code == _CLOSE_BRACE or code == _CLOSE_BRACKET) and codes[at + 1] == code and depth:
            at, depth = _close(codes, pairs, at, depth)
        else:
            at += 1
        at = _next_sign(codes, at)


@part
def _next_sign(codes: Array, start: int) -> int:
    """Where the next bracket, brace or `<` is, or else the end."""
    for at in range(unsigned(start), unsigned(len(codes))):
        if _IS_SIGN[min(unsigned(codes[at]), unsigned(len(_IS_SIGN) - 1))]:
            return signed(at)
    return len(codes)


@part
def run_length(codes: Array, start: int, limit: int) -> int:
    end = start + 1
    while end < limit and codes[end] == codes[start]:
        end += 1
    return end - start


@part
def _close(codes: Array, pairs: Pairs, at: int, depth: int) -> tuple[int, int]:
    """Close the innermost opener if this is its kind of closer."""
    opener, count = pairs.open_at[depth - 1], pairs.open_count[depth - 1]
    if codes[opener] + 2 != codes[at]:
        return at + 1, depth
    is_parameter = codes[at] == _CLOSE_BRACE and count >= 3 and codes[at + 2] == _CLOSE_BRACE
    width = 3 if is_parameter else 2
    pairs.ends[opener + count - width] = at + width
    pairs.open_count[depth - 1] = count - width
    return at + width, depth - (count - width < 2)


@part
def is_comment(codes: Array, at: int) -> bool:
    return bool(codes[at + 1] == _BANG and codes[at + 2] == _DASH and codes[at + 3] == _DASH)


@part
def read_tag(source: Source, at: int) -> Tag:
    codes, kinds = source.codes, source.alphabet.kind
    closes = codes[at + 1] == _SLASH
    start = end = at + 1 + closes
    while codes[end] < 128 and kinds[codes[end]] >= (DIGIT if end > start else LETTER):
        end += 1
    if end > start and (codes[end] <= _SPACE or codes[end] == _SLASH or codes[end] == _GREATER):
        name = name_key(codes, start, end, source.alphabet)
        while end < len(codes) - 1 and codes[end] != _GREATER and codes[end] != _LESS:
            end += 1
        if codes[end] == _GREATER:
            kind = look_up(source.dialect.tags, name)
            return Tag(end + 1, name, kind, closes, codes[end - 1] == _SLASH)
    return Tag(0, 0, UNKNOWN, False, False)


@part
def _pair_tag(source: Source, pairs: Pairs, start: int) -> int:
    """Pair a comment or an extension's tag with its end, and return where to go on."""
    codes, size = source.codes, len(source.codes) - 1
    if is_comment(codes, start):
        at = start + 6
        while at < size and not (codes[at] == _GREATER and codes[at - 1] == codes[at - 2] == _DASH):
            at += 1
        pairs.ends[start] = min(at + 1, size)
        return min(at + 1, size)
    tag = read_tag(source, start)
    if not tag.end or tag.closes or tag.is_empty or tag.kind > ASIDE:
        return start + 1
    pairs.ends[start] = _closing_tag_end(source, pairs.tag_searches, tag)
    return max(tag.end, pairs.ends[start] if tag.kind <= OPAQUE else 0)


@part
def _closing_tag_end(source: Source, searches: Array, tag: Tag) -> int:
    """Where the tag that closes this one ends, or 0.

    Each name's last search is remembered, so that a page of open tags still takes linear time.
    Row 0 of `searches` holds their count; each of the others, a name and its closing tag's end.
    """
    row = 1
    while row <= searches[0, 0] and searches[row, 0] != tag.name:
        row += 1
    if row <= searches[0, 0] and not 0 < searches[row, 1] <= tag.end:
        return searches[row, 1]
    if tag.kind == UNKNOWN and row > UNCLOSED_TAGS_KEPT:
        return 0
    end = 0
    for at in range(tag.end, len(source.codes) - 1):
        if source.codes[at] == _LESS and source.codes[at + 1] == _SLASH:
            closer = read_tag(source, at)
            if closer.name == tag.name:
                end = closer.end
                break
    if row < len(searches) and (not end or tag.kind == ASIDE):
        searches[row, 0], searches[row, 1] = tag.name, end
        searches[0, 0] = max(searches[0, 0], row)
    return end
