"""Cut painted text into words, with their offsets in the source."""

from typing import NamedTuple

import numpy as np

from linkwright.runtime.kernels import Array, kernel, part, signed, unsigned
from linkwright.text.alphabet import (
    CAPITAL,
    DIGIT,
    FOLD_BITS,
    IGNORED,
    LETTER,
    MARK,
    PUNCTUATION,
    SOLO,
    SPACE,
    Alphabet,
    alphabet_for,
)
from linkwright.text.hashing import SEED, Strings, code_points, empty_slots, mix, slot
from linkwright.text.roles import CROSSABLE, LABEL, MASKED, PROSE, ROLE, SILENT, STYLE, SYNTAX

LINKABLE = 1
SEAM = 2
"""Something other than plain prose lies between this token and the one before."""
IN_LABEL = 4
CAPITALISED = 64
ACRONYM = 128
OPENS_SENTENCE = 256
"""A token's flags. Its style from `roles` fills the bits between."""
INSIDE_WORD = 512
"""It continues the word or the dotted number before it, so no anchor starts or ends there."""
STARTS_PARTICLE = 1024
"""It is inside a word, but what comes before may be a whole noun, so an anchor may end there."""
CASE_FORM = 2048
"""It ends a name in a case form. Such a language sets nouns side by side, with no preposition."""

BREAK = 255
"""The gap that no phrase crosses. 0 is space or a hyphen; the others stand for punctuation."""

LETTERS_KEPT = 16
WORD = np.dtype(
    [
        ("key", "i8"),
        ("letters", "u2", LETTERS_KEPT),
        ("length", "u1"),
        ("kind", "u1"),
        ("lenited", "?"),
    ]
)
"""A distinct word. Its letters have no case, accents or lenition; its key keeps the last two."""

_FOLD_MASK = (1 << FOLD_BITS) - 1
_SENTENCE_ENDS = tuple(map(ord, '.!?:"\u201c\u00ab\u3002'))
_LENITABLE = tuple(map(ord, "bcdfgmpst"))
_HYPHEN, _DOT, _COMMA, _PLUS, _SHARP, _UNDERSCORE, _SPACE, _H, _I, _X = map(ord, "-.,+#_ hix")
_DOTLESS_I, _DOT_ABOVE = map(ord, "\u0131\u0307")
_DIGITS_IN_GROUP = 3


class Tokens(NamedTuple):
    """Each token's row in `words`, the gap before it, its flags, and its offsets."""

    word: Array
    gap: Array
    flags: Array
    start: Array
    end: Array
    words: Array


class _Text(NamedTuple):
    codes: Array
    roles: Array
    alphabet: Alphabet


def tokenize(codes: Array, roles: Array) -> Tokens:
    """Tokens of text that ends in a masked character."""
    text = _Text(codes, roles, alphabet_for(codes))
    kinds = (np.int64, np.uint8, np.uint16, np.int32, np.int32)
    cut = Tokens._make([np.empty(len(codes), kind) for kind in kinds] + [np.empty(0, WORD)])
    count = _cut(text, cut)
    keys, *columns = [column[:count] for column in cut[:-1]]
    room = min(count, 4096 + count // 6)
    while True:
        tokens = Tokens._make([np.empty(count, np.int32), *columns, np.zeros(room, WORD)])
        slots = empty_slots(room)
        distinct = _find_words(text, keys, tokens, slots, np.empty(len(slots), np.int32))
        if distinct >= 0:
            return Tokens._make([*tokens[:-1], tokens.words[:distinct]])
        room = min(count, 3 * room)


def tokenize_strings(strings: list[str]) -> tuple[Tokens, Array]:
    """Tokens of plain strings, and the bounds of each string's tokens."""
    text: Strings = code_points(strings)
    roles = np.full(len(text.codes), PROSE, np.uint8)
    roles[text.offsets[1:] - 1] = MASKED
    tokens = tokenize(text.codes, roles)
    return tokens, np.searchsorted(tokens.start, text.offsets.astype(np.int32))


@kernel
def _cut(text: _Text, tokens: Tokens) -> int:
    """Returns how many tokens there are. Each has its word's key in place of its row."""
    count, end = signed(0), signed(0)
    while True:
        start, gap, gap_flags = _read_gap(text, end)
        if start == len(text.codes):
            return count
        is_close = count > 0 and start == end + 1 and gap != 0
        end, key, flags = _read_word(text, start)
        if is_close and _continues_number(text, start, end):
            flags |= INSIDE_WORD
        token, gap = unsigned(count), gap if count else BREAK
        tokens.word[token], tokens.gap[token] = key, gap
        tokens.flags[token] = flags | gap_flags | (OPENS_SENTENCE if gap == BREAK else 0)
        tokens.start[token], tokens.end[token] = start, end
        count += 1


@kernel
def _find_words(text: _Text, keys: Array, tokens: Tokens, slots: Array, rows: Array) -> int:
    """Returns how many distinct words there are, or -1 if `tokens.words` is too small.

    In a loop of their own, the searches wait for memory together and not in turn.
    """
    distinct = 0
    for token in range(len(keys)):
        place = unsigned(slot(slots, keys[token]))
        if slots[place] == 0:
            if distinct == len(tokens.words):
                return -1
            slots[place], rows[place] = keys[token], distinct
            start, end = signed(tokens.start[token]), signed(tokens.end[token])
            _spell(text, start, end, keys[token], tokens.words[distinct])
            distinct += 1
        tokens.word[token] = rows[place]
    return distinct


@part
def _read_gap(text: _Text, start: int) -> tuple[int, int, int]:
    """Returns where the next word starts, what the gap before it is, and the flags that gives."""
    gap = flags = 0
    broken = False
    for at in range(unsigned(start), unsigned(len(text.codes))):
        role = text.roles[at] & ROLE
        if role == MASKED:
            broken = True
        elif role == SYNTAX:
            flags |= 0 if text.roles[at] & CROSSABLE else SEAM
        elif role != SILENT:
            code = np.uint32(text.codes[at])
            kind = text.alphabet.kind[code]
            if kind >= SOLO or (code == _DOT and _leads_word(text, signed(at))):
                return signed(at), BREAK if broken else gap, flags
            if role != PROSE:
                flags |= SEAM
            if kind == PUNCTUATION and not _is_hyphen(text, signed(at)):
                gap = 1 + (gap * 31 + text.alphabet.folded[code]) % (BREAK - 1)
                if code in _SENTENCE_ENDS:
                    flags |= OPENS_SENTENCE
    return len(text.codes), BREAK, flags


@part
def _read_word(text: _Text, start: int) -> tuple[int, int, int]:
    """Returns the word's end, key and flags. It runs on over syntax, as in `[[cat]]s`."""
    key, end, capitals, others, roles_seen, crossed = SEED, start, 0, 0, 0, 0
    first_kind = text.alphabet.kind[text.codes[start]]
    if first_kind >= LETTER:
        end, key = _read_small_letters(text, start)
        others, roles_seen = end - start, (end > start) << PROSE
    for at in range(unsigned(end), unsigned(len(text.codes))):
        role = text.roles[at] & ROLE
        if role == MASKED:
            break
        if role == SYNTAX:
            crossed = 1 << SYNTAX
            continue
        code = np.uint32(text.codes[at])
        kind = text.alphabet.kind[code]
        if role != SILENT:
            if kind == IGNORED:
                continue
            if end > start and kind != MARK:
                if first_kind == SOLO or (kind <= SOLO and not _joins(text, signed(at))):
                    break
            folded = _folded(text, start, signed(at))
            while folded:
                key = mix(key, folded & _FOLD_MASK)
                folded >>= FOLD_BITS
            capitals += kind == CAPITAL
            others += kind == LETTER
            roles_seen |= 1 << role | crossed
        end = signed(at) + 1
    flags = text.roles[start] & STYLE
    flags |= LINKABLE if roles_seen == 1 << PROSE else 0
    flags |= IN_LABEL if roles_seen & 1 << LABEL else 0
    flags |= CAPITALISED if first_kind == CAPITAL else 0
    flags |= ACRONYM if capitals >= 2 and capitals > others else 0
    return end, key, flags


@part
def _folded(text: _Text, start: int, at: int) -> int:
    """What a character adds to its word's key. A capital I may stand for either of Turkish's."""
    code, folds = text.codes[at], text.alphabet.folded
    if code == _DOTLESS_I and at == start:
        return _I
    return 0 if code == _DOT_ABOVE and folds[text.codes[at - 1]] == _I else signed(folds[code])


@part
def _continues_number(text: _Text, start: int, end: int) -> bool:
    """Is this word the rest of a number, as in "1.26.2", "1.x" and "12,000"?"""
    kinds, sign, first = text.alphabet.kind, text.codes[start - 1], text.codes[start]
    if kinds[text.codes[start - 2]] != DIGIT:
        return False
    if kinds[first] == DIGIT:
        return bool(sign == _DOT or (sign == _COMMA and end - start <= _DIGITS_IN_GROUP))
    return bool(sign == _DOT and end - start == 1 and text.alphabet.folded[first] == _X)


@part
def _read_small_letters(text: _Text, start: int) -> tuple[int, int]:
    """Most words are nothing else. Returns where they end, and their key."""
    key, at = SEED, start
    while text.roles[unsigned(at)] & ROLE == PROSE:
        code = np.uint32(text.codes[unsigned(at)])
        folded = text.alphabet.folded[code]
        if text.alphabet.kind[code] != LETTER or folded > _FOLD_MASK:
            break
        key, at = mix(key, folded), at + 1
    return at, key


@part
def _is_hyphen(text: _Text, at: int) -> bool:
    """A dash with a space on each side parts its words, as in a list."""
    kinds = text.alphabet.kind
    is_dash = kinds[text.codes[at - 1]] == SPACE and kinds[text.codes[at + 1]] == SPACE
    return bool(text.alphabet.folded[text.codes[at]] == _HYPHEN and not is_dash)


@part
def _leads_word(text: _Text, at: int) -> bool:
    """Is this the dot of ".NET", and not the end of a sentence?"""
    after_space = at == 0 or text.codes[at - 1] <= _SPACE
    return bool(after_space and text.alphabet.kind[text.codes[at + 1]] >= LETTER)


@part
def _joins(text: _Text, at: int) -> bool:
    """Is this sign part of its word, as in "snake_case", "C++" and "C#"?"""
    code = text.codes[at]
    if code != _UNDERSCORE and code != _PLUS and code != _SHARP:
        return False
    word_follows = text.alphabet.kind[text.codes[at + 1]] >= DIGIT
    return bool(word_follows == (code == _UNDERSCORE))


@part
def _spell(text: _Text, start: int, end: int, key: int, word: Array) -> None:
    word["key"] = key
    word["kind"] = min(text.alphabet.kind[text.codes[start]], LETTER)
    length = 0
    for at in range(start, end):
        role, code = text.roles[at] & ROLE, text.codes[at]
        if role == SYNTAX or role == SILENT or text.alphabet.kind[code] == IGNORED:
            continue
        folded = text.alphabet.folded[code]
        while folded and length < LETTERS_KEPT:
            letter = folded & _FOLD_MASK
            folded >>= FOLD_BITS
            if length == 1 and letter == _H and word["letters"][0] in _LENITABLE:
                word["lenited"] = True
            elif not 0x300 <= letter < 0x370:
                word["letters"][length] = letter
                length += 1
    word["length"] = length
