"""Loose matches: runs of words that have much of an entry's name, and the phrases round them."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT, concatenated, size_of
from linkwright.index.entries import word_bit
from linkwright.index.match import HIT, whole_words
from linkwright.index.names import MOST_FORMS, Names, cover, forms_at, place_in
from linkwright.index.view import Query
from linkwright.runtime.kernels import Array, Record, collect, kernel, part, signed
from linkwright.text.alphabet import LETTER
from linkwright.text.code import CONTINUES_CODE, IN_CODE, cuts_code
from linkwright.text.phrases import LONGEST_PHRASE, ROOT
from linkwright.text.tokens import ACRONYM, BREAK, OPENS_SENTENCE, Tokens

LOOSE = ROOT + 1
"""The match level of these hits. Their `row` is a page."""

_MOST_NAMES, _MOST_READ = 24, 400
"""A word that more names have starts no match. Those of other editions are read, not counted."""
_OF_TITLE, _OF_HEADING, _TO_EXTEND = 0.25, 0.5, 0.6
"""The shares of a name that make a match, and one that a phrase may be built round."""
_NEVER, _ROUNDING = 2.0, 1e-4
_UNKNOWN, _TELLING, _COMMON = range(3)
_SMALL_WORD, _FEWEST_LINKS, _USUAL = 3, 2, 0.35


class _Search(NamedTuple):
    """Which pages may be targets, and how other pages use each of the text's distinct words.

    `verdicts` remembers `_is_telling` for each such word's forms, in titles and in headings.
    """

    names: Names
    is_target: Array
    counts: Array
    verdicts: Array


def with_loose_hits(query: Query, hits: Array, is_target: Array) -> Array:
    """The dictionary's hits and the text's loose matches, in the order of the first."""
    tokens = query.reading.tokens
    verdicts = np.zeros((len(tokens.words), 2 * MOST_FORMS), np.int8)
    search = _Search(query.names, is_target, query.word_counts, verdicts)
    loose = whole_words(collect(_find, HIT, _MOST_NAMES * len(tokens.word), search), tokens)
    hits = concatenated([hits, loose])
    return hits.take(np.argsort(hits["first"].astype(np.int64) << 8 | hits["size"], stable=True))


@kernel
def _find(search: _Search, hits: Array) -> int:
    count, names = signed(0), search.names
    postings, rows, tokens = names.entries.postings, names.entries.names.items, names.tokens
    for token in range(len(tokens.word)):
        forms, verdicts = forms_at(names, token), search.verdicts[tokens.word[token]]
        beside = _bits_beside(names, token, signed(-1)) | _bits_beside(names, token, signed(1))
        is_code = tokens.flags[token] & IN_CODE > 0
        may_extend = _is_usually_inside(search, token + 1, token + 1)
        may_extend |= _is_usually_inside(search, token - 1, token)
        for kind in range(2 * MOST_FORMS):
            # A word of prose is enough only for a title that spells it so.
            row, is_enough = 2 * forms[kind // 2] + kind % 2, is_code or kind == 0
            if row < 0 or not (is_enough or may_extend or beside):
                continue
            if verdicts[kind] == _UNKNOWN:
                verdicts[kind] = _TELLING if _is_telling(search, row) else _COMMON
            if verdicts[kind] != _TELLING:
                continue
            least = _TO_EXTEND if may_extend else _NEVER
            if is_enough:
                least = _OF_HEADING if kind % 2 else _OF_TITLE
            for at in range(postings.offsets[row], postings.offsets[row + 1]):
                hint = names.entries.hints[at]
                is_close = hint["share"] > least - _ROUNDING or (is_code and hint["is_last"])
                if (is_close or hint["others"] & beside) and search.is_target[hint["page"]]:
                    name = rows[postings.items[at]]
                    count = _add_match(search, name, token, is_enough, hits, count)
    return count


@part
def _bits_beside(names: Names, token: int, step: int) -> int:
    """The `word_bit` of each word that a match could take in next, on one side of a token."""
    bits, at = 0, token + step
    for _ in range(2):
        if not 0 <= at < len(names.tokens.word) or _is_parted(names.tokens, max(at, at - step)):
            break
        for form in forms_at(names, at):
            bits |= word_bit(form)
        if not _is_small(names, at):
            break
        at += step
    return bits


@part
def _is_parted(tokens: Tokens, token: int) -> bool:
    """Does a sentence or a block end just before this token?"""
    is_new = tokens.gap[token] == BREAK or tokens.flags[token] & OPENS_SENTENCE > 0
    return bool(is_new and not tokens.flags[token] & CONTINUES_CODE)


@part
def _is_telling(search: _Search, row: int) -> bool:
    postings, count = search.names.entries.postings, 0
    if not _MOST_NAMES < size_of(postings, row) <= _MOST_READ:
        return size_of(postings, row) <= _MOST_NAMES
    for at in range(postings.offsets[row], postings.offsets[row + 1]):
        count += search.is_target[search.names.entries.hints[at]["page"]]
        if count > _MOST_NAMES:
            return False
    return True


@part
def _add_match(
    search: _Search, name: Record, token: int, is_enough: bool, hits: Array, count: int
) -> int:
    names, tokens = search.names, search.names.tokens
    place = place_in(names, name, token, signed(0))
    first, used = _grown(names, name, token, signed(-1), 1 << place)
    last, used = _grown(names, name, token, signed(1), used)
    share, is_code = cover(names, name, used), tokens.flags[token] & IN_CODE > 0
    if share < 1:
        while first < last and _is_small(names, first):
            first += 1
        while first < last and _is_small(names, last):
            last -= 1
    if first == last and not is_code:
        word = tokens.words[tokens.word[first]]
        if word["length"] < 2 or (share < 1 and _is_small(names, first)):
            return count
    # `isCustomElement` is enough for `app.config.isCustomElement`.
    ends_name = is_code and used >> (name["size"] - 1) > 0
    if share < (_OF_HEADING if name["is_section"] else _OF_TITLE) and not ends_name:
        return count
    end = last + 1
    while cuts_code(tokens, first):
        first -= 1
    while cuts_code(tokens, end):
        end += 1
    if is_enough or end - first > 1:
        count = _put(hits, count, first, end, name)
    if share >= _TO_EXTEND:
        if _is_usually_inside(search, end, end):
            count = _put(hits, count, first, end + 1, name)
        if _is_usually_inside(search, first - 1, first):
            count = _put(hits, count, first - 1, end, name)
    return count


@part
def _grown(names: Names, name: Record, token: int, step: int, used: int) -> tuple[int, int]:
    """Walk on while the words are the name's, over one small word. Returns the last, and `used`."""
    tokens, reached, at = names.tokens, token, token + step
    while 0 <= at < len(tokens.word) and abs(at - token) < LONGEST_PHRASE // 2:
        later = max(at, at - step)
        if _is_parted(tokens, later):
            break
        place = place_in(names, name, at, used)
        if place != ABSENT:
            reached, used = at, used | 1 << place
        elif at != reached + step or tokens.gap[later] or not _is_small(names, at):
            break
        at += step
    return reached, used


@part
def _is_small(names: Names, token: int) -> bool:
    """Is it a word such as "of" or "the"? An acronym has a capital, and code is never one."""
    word, flags = names.tokens.words[names.tokens.word[token]], names.tokens.flags[token]
    is_plain = not flags & (IN_CODE | ACRONYM)
    return bool(is_plain and word["kind"] == LETTER and word["length"] <= _SMALL_WORD)


@part
def _is_usually_inside(search: _Search, token: int, later: int) -> bool:
    """Do authors take this word into a link that it stands beside, as they do "guide"?"""
    tokens = search.names.tokens
    if token < 0 or later == len(tokens.word) or tokens.gap[later] or tokens.flags[token] & IN_CODE:
        return False
    counts = search.counts[tokens.word[token]]
    inside = counts["closes_link"] if token == later else counts["opens_link"]
    outside = counts["follows_link"] if token == later else counts["precedes_link"]
    is_word = tokens.words[tokens.word[token]]["length"] > 1
    return bool(is_word and inside >= _FEWEST_LINKS and inside >= _USUAL * (inside + outside))


@part
def _put(hits: Array, count: int, first: int, end: int, name: Record) -> int:
    if end - first > LONGEST_PHRASE:
        return count
    if count < len(hits):
        hit = hits[count]
        hit["first"], hit["size"], hit["row"] = first, end - first, name["page"]
        hit["level"], hit["cut"] = LOOSE, 0
    return count + 1
