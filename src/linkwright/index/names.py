"""Compare a text's words with the names of a folder's entries, in any order and inflection."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT
from linkwright.index.entries import Entries
from linkwright.runtime.kernels import Array, Record, kernel, part, signed
from linkwright.text.alphabet import LETTER
from linkwright.text.code import IN_CODE
from linkwright.text.tokens import LETTERS_KEPT, Tokens

MOST_FORMS = 4
_NEIGHBOURS_READ = 12
_SHORTEST_ROOT, _LONGEST_ENDINGS = 4, (3, 5)
_S = ord("s")


class Names(NamedTuple):
    """A text beside the entries' names.

    `forms` has, for each of the text's distinct words, its own row among the names' words, its
    plural's or singular's, and then those of its other forms. Any may be ABSENT.
    """

    entries: Entries
    tokens: Tokens
    forms: Array


def names_in(tokens: Tokens, entries: Entries) -> Names:
    names = Names(entries, tokens, np.full((len(tokens.words), MOST_FORMS), ABSENT, np.int32))
    _find_forms(names)
    return names


@kernel
def _find_forms(names: Names) -> None:
    words = names.entries.words
    for number in range(len(names.forms)):
        word, forms, count = names.tokens.words[number], names.forms[number], 2
        place, is_open = _place_among(words, word), 0b11
        for step in range(2 * _NEIGHBOURS_READ):
            side = step % 2
            row = place - 1 - step // 2 if side else place + step // 2
            if not is_open >> side & 1 or not 0 <= row < len(words):
                continue
            if words[row]["key"] == word["key"]:
                forms[0] = row
            elif _is_plural(word, words[row]) or _is_plural(words[row], word):
                forms[1] = row
            elif count < MOST_FORMS and _share_root(word, words[row]):
                forms[count] = row
                count += 1
            elif _first_difference(word, words[row]) < _SHORTEST_ROOT - 1:
                is_open &= ~(1 << side)  # The words further on are yet less like it.


@part
def _place_among(words: Array, word: Record) -> int:
    """The first of the sorted words whose letters do not come before this one's."""
    low, high = 0, len(words)
    while low < high:
        middle = (low + high) // 2
        at = min(_first_difference(word, words[middle]), LETTERS_KEPT - 1)
        if words[middle]["letters"][at] < word["letters"][at]:
            low = middle + 1
        else:
            high = middle
    return low


@part
def _first_difference(one: Record, other: Record) -> int:
    at = 0
    while at < LETTERS_KEPT and one["letters"][at] == other["letters"][at]:
        at += 1
    return at


@part
def _shared_letters(one: Record, other: Record) -> int:
    shared = min(_first_difference(one, other), signed(one["length"]))
    return shared if one["kind"] == LETTER else 0


@part
def _is_plural(word: Record, singular: Record) -> bool:
    length = signed(singular["length"])
    if word["length"] != length + 1 or length < _SHORTEST_ROOT - 1:
        return False
    return bool(word["letters"][length] == _S and _shared_letters(word, singular) == length)


@part
def _share_root(one: Record, other: Record) -> bool:
    shared = _shared_letters(one, other)
    shorter, longer = min(one["length"], other["length"]), max(one["length"], other["length"])
    if shared < _SHORTEST_ROOT or 2 * shared < longer:
        return False
    return bool(shorter - shared <= _LONGEST_ENDINGS[0] and longer - shared <= _LONGEST_ENDINGS[1])


@part
def forms_at(names: Names, token: int) -> tuple[int, int, int, int]:
    """The rows that a token matches. Code does not inflect, but `list` may mean "Lists"."""
    forms = names.forms[names.tokens.word[token]]
    if names.tokens.flags[token] & IN_CODE:
        return signed(forms[0]), signed(forms[1]), signed(ABSENT), signed(ABSENT)
    return signed(forms[0]), signed(forms[1]), signed(forms[2]), signed(forms[3])


@part
def place_in(names: Names, name: Record, token: int, used: int) -> int:
    """Which word of a name a token matches, or ABSENT. `used` has a bit for each that is taken."""
    forms = forms_at(names, token)
    for place in range(signed(name["size"])):
        if not used >> place & 1:
            for form in forms:
                if form == name["words"][place]:
                    return place
    return ABSENT


@part
def weight_of(names: Names, name: Record, used: int) -> float:
    """The weight of those of a name's words that have a bit in `used`."""
    weight = 0.0
    for place in range(signed(name["size"])):
        weight += names.entries.weights[name["words"][place]] * (used >> place & 1)
    return weight


@part
def cover(names: Names, name: Record, used: int) -> float:
    """The share of a name, by weight, that these of its words make."""
    return weight_of(names, name, used) / weight_of(names, name, signed(-1)) if used else 0.0
