"""Find the dictionary's phrases in a run of tokens."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT, distinct
from linkwright.index.bloom import expect
from linkwright.index.dictionary import Dictionary, may_open, narrowed, phrase_row, phrase_rows
from linkwright.index.prefetch import AHEAD, prefetch
from linkwright.index.vocabulary import CUTS, put_root_keys
from linkwright.runtime.kernels import Array, Record, collect, kernel, part, signed, unsigned
from linkwright.text.phrases import (
    EXACT,
    LONGEST_PHRASE,
    ROOT,
    STEM,
    PhraseKeys,
    join_key,
    join_keys,
    word_keys,
)
from linkwright.text.tokens import BREAK, INSIDE_WORD, STARTS_PARTICLE, Tokens

_MOST_ROOTS = 3
_CACHED_BYTES = 8 << 20
"""A Bloom filter up to this size stays in the cache, where prefetching only costs time."""

KNOWN_WORD = np.dtype(
    [
        *[(level, "i8") for level in PhraseKeys._fields],
        ("rows", "i4", ROOT + _MOST_ROOTS),
        ("cuts", "i1", ROOT + _MOST_ROOTS),
    ]
)
"""A word's keys, and its rows as a phrase: exact, stem, then roots. A negative cut is in front."""

HIT = np.dtype([("first", "i4"), ("row", "i4"), ("size", "u1"), ("level", "u1"), ("cut", "i1")])
"""Tokens that match a phrase, once `cut` letters are taken off."""


class Passage(NamedTuple):
    """Tokens as rows of `known`, with the gap before each."""

    words: Array
    gaps: Array
    known: Array


def look_up_words(dictionary: Dictionary, words: Array) -> Array:
    """Each distinct word's keys, and its rows as a phrase of one word."""
    known, keys = np.empty(len(words), KNOWN_WORD), np.zeros((len(words), ROOT + len(CUTS)), int)
    _fill_keys(words, known, keys)
    _fill_rows(phrase_rows(dictionary, keys), known)
    return known


def hits_in(dictionary: Dictionary, tokens: Tokens) -> Array:
    """Every match of a phrase by whole words, in the order of its first token, then of its size."""
    passage = Passage(tokens.word, tokens.gap, look_up_words(dictionary, tokens.words))
    hits = _hits_from(dictionary, passage, np.arange(len(tokens.word), dtype=np.int32))
    return whole_words(hits, tokens)


def hits_starting_with(dictionary: Dictionary, tokens: Tokens, phrases: Array) -> Array:
    """As `hits_in`, but only from the tokens where one of these phrases starts."""
    few = narrowed(dictionary, phrases)
    passage = Passage(tokens.word, tokens.gap, look_up_words(few, tokens.words))
    own = _hits_from(few, passage, np.arange(len(tokens.word), dtype=np.int32))
    firsts = distinct(own["first"])
    words = distinct(tokens.word.take(firsts))
    passage.known.put(words, look_up_words(dictionary, tokens.words.take(words)))
    hits = _hits_from(dictionary, passage, firsts)
    return whole_words(hits, tokens)


def whole_words(hits: Array, tokens: Tokens) -> Array:
    """The hits that split no word."""
    return hits[: _keep_whole_words(hits, tokens.flags)]


def _hits_from(dictionary: Dictionary, passage: Passage, firsts: Array) -> Array:
    return collect(_find_hits, HIT, 4 * len(firsts), dictionary, passage, firsts)


@kernel
def _find_hits(dictionary: Dictionary, passage: Passage, firsts: Array, hits: Array) -> int:
    count = signed(0)
    for at in range(len(firsts)):
        first = signed(firsts[at])
        count = _add_word(passage, first, hits, count)
        count = _add_longer(dictionary, passage, first, hits, count)
    return count


@kernel
def _keep_whole_words(hits: Array, flags: Array) -> int:
    """Move to the front the hits that split no word, and return how many they are."""
    count = 0
    for at in range(len(hits)):
        first, end = hits[at]["first"], hits[at]["first"] + hits[at]["size"]
        is_cut = end < len(flags) and flags[end] & (INSIDE_WORD | STARTS_PARTICLE) == INSIDE_WORD
        if not is_cut and not flags[first] & INSIDE_WORD:
            hits[count] = hits[at]
            count += 1
    return count


def hits_by_page(dictionary: Dictionary, passage: Passage, bounds: Array) -> Array:
    """As `hits_in`, less the hits of a single word that its page has already had."""
    last_pages, room = np.empty(len(passage.known), np.int32), 2 * len(passage.words)
    return collect(_find_hits_by_page, HIT, room, dictionary, passage, bounds, last_pages)


@kernel
def _find_hits_by_page(
    dictionary: Dictionary, passage: Passage, bounds: Array, last_pages: Array, hits: Array
) -> int:
    count = signed(0)
    for word in range(len(last_pages)):
        last_pages[word] = ABSENT
    for page in range(len(bounds) - 1):
        for first in range(bounds[page], bounds[page + 1]):
            word = unsigned(passage.words[unsigned(first)])
            if last_pages[word] != page:
                last_pages[word] = page
                count = _add_word(passage, first, hits, count)
            count = _add_longer(dictionary, passage, first, hits, count)
    return count


@part
def _add_word(passage: Passage, token: int, hits: Array, count: int) -> int:
    word = _known(passage, token)
    for place in range(ROOT + _MOST_ROOTS):
        # Each is written and then kept or not, as a branch here would often be mispredicted.
        row = signed(word["rows"][place])
        _put(hits, count, (token, row, signed(1), min(place, ROOT), signed(word["cuts"][place])))
        count += row != ABSENT
    return count


@part
def _add_longer(
    dictionary: Dictionary, passage: Passage, first: int, hits: Array, count: int
) -> int:
    _look_ahead(dictionary.prefixes, passage, first + 2 * AHEAD)
    if len(dictionary.bloom) > _CACHED_BYTES:
        _expect_phrases(dictionary, passage, first + AHEAD)
    keys = _keys(_known(passage, first))
    for last in range(first + 1, min(first + LONGEST_PHRASE, len(passage.words))):
        gap, following = passage.gaps[unsigned(last)], _keys(_known(passage, last))
        prefix = join_key(keys.root, gap, following.root)
        if not may_open(dictionary, prefix) or gap == BREAK:
            break
        keys = join_keys(keys, gap, following)
        for level in range(len(keys)):
            row = phrase_row(dictionary, keys[level])
            if row != ABSENT:
                _put(hits, count, (first, row, last + 1 - first, level, signed(0)))
                count += 1
    return count


@part
def _look_ahead(prefixes: Array, passage: Passage, token: int) -> None:
    """Ask for the memory that later tokens will need."""
    if token + AHEAD < len(passage.words):
        prefetch(passage.known, passage.words[unsigned(token + AHEAD)])
        root, following = _known(passage, token)["root"], _known(passage, token + 1)["root"]
        expect(prefixes, join_key(root, passage.gaps[unsigned(token + 1)], following))


@part
def _expect_phrases(dictionary: Dictionary, passage: Passage, token: int) -> None:
    """Prefetch more if two words open a phrase. The product spares a mispredicted branch."""
    if token + 2 < len(passage.words):
        gaps, third = passage.gaps, _known(passage, token + 2)["root"]
        first, second = _keys(_known(passage, token)), _keys(_known(passage, token + 1))
        keys = join_keys(first, gaps[unsigned(token + 1)], second)
        opens = signed(may_open(dictionary, keys.root))
        expect(dictionary.bloom, opens * keys.exact)
        expect(dictionary.bloom, opens * keys.stem)
        expect(dictionary.prefixes, opens * join_key(keys.root, gaps[unsigned(token + 2)], third))


@part
def _known(passage: Passage, token: int) -> Record:
    return passage.known[unsigned(passage.words[unsigned(token)])]


@part
def _keys(known: Record) -> PhraseKeys:
    return PhraseKeys(known["exact"], known["stem"], known["root"])


@part
def _put(hits: Array, count: int, values: tuple[int, int, int, int, int]) -> None:
    if count < len(hits):
        hit = hits[unsigned(count)]
        hit["first"], hit["row"], hit["size"], hit["level"], hit["cut"] = values


@kernel
def _fill_keys(words: Array, known: Array, keys: Array) -> None:
    for number in range(len(words)):
        own = known[number]
        own["exact"], own["stem"], own["root"] = word_keys(words[number])
        keys[number, EXACT], keys[number, STEM] = own["exact"], own["stem"]
        put_root_keys(words[number], keys[number, ROOT:])


@kernel
def _fill_rows(found: Array, known: Array) -> None:
    for number in range(len(known)):
        rows, cuts, place = known[number]["rows"], known[number]["cuts"], ROOT
        for own in range(len(rows)):
            rows[own], cuts[own] = found[number, own] if own < ROOT else ABSENT, 0
        for way in range(len(CUTS)):
            if place < len(rows) and found[number, ROOT + way] != ABSENT:
                rows[place], cuts[place] = found[number, ROOT + way], CUTS[way]
                place += 1
