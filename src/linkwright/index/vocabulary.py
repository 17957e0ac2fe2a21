"""Count a shard's words, and learn from them how the language inflects."""

import numpy as np

from linkwright.index.arrays import ArrayStore, Csr
from linkwright.index.bloom import add_keys, empty_bloom, may_hold
from linkwright.index.reading import Reading
from linkwright.index.records import WEIGHTED, WORD_COUNTS
from linkwright.runtime.kernels import Array, Record, kernel, part, signed
from linkwright.text.alphabet import LETTER
from linkwright.text.hashing import empty_slots, mix, slot
from linkwright.text.phrases import ROOT_LETTERS, slice_key
from linkwright.text.tokens import CAPITALISED, IN_LABEL, OPENS_SENTENCE, Tokens

AFFIX_SLOTS = 1 << 14
WORDS_SEEN, LENITION = 0, 1
"""The first two slots of the affix counts."""
LONGEST_ENDING, LONGEST_PREFIX = 6, 2
CUTS = np.array([*range(LONGEST_ENDING + 1), *range(-1, -LONGEST_PREFIX - 1, -1)])
"""How many letters may be cut from a word to leave its root, best first. In front is negative."""


def count_words(store: ArrayStore, reading: Reading) -> None:
    """Save the tokens, and the words in the order of their keys with each page's counts."""
    tokens = reading.tokens
    order = np.argsort(tokens.words["key"])
    new_rows = np.empty(len(order), np.int32)
    new_rows[order] = np.arange(len(order))
    tokens = tokens._replace(word=new_rows.take(tokens.word), words=tokens.words.take(order))
    counts, bag = word_uses(reading._replace(tokens=tokens)), bags_of_words(tokens, reading.offsets)
    counts["pages"] = np.bincount(bag.items["row"], minlength=len(counts))
    store.save(
        tokens=Csr(reading.offsets, tokens.word),
        gaps=tokens.gap,
        words=tokens.words,
        word_keys=np.ascontiguousarray(tokens.words["key"]),
        word_counts=counts,
        bags=bag,
        affixes=_affixes(tokens.words),
    )


def word_uses(reading: Reading) -> Array:
    """The counts of each distinct word, but for its pages."""
    counts = np.zeros(len(reading.tokens.words), WORD_COUNTS)
    _count(reading.tokens, reading.label_firsts, reading.label_ends, counts)
    return counts


def bags_of_words(tokens: Tokens, bounds: Array) -> Csr:
    """Each page's distinct words, with how often it has each."""
    bags = Csr(np.zeros(len(bounds), np.int64), np.empty(len(tokens.word), WEIGHTED))
    _fill_bags(tokens.word, bounds, np.full(len(tokens.words), -1), bags)
    return Csr(bags.offsets, bags.items[: bags.offsets[-1]])


def _affixes(words: Array) -> Array:
    roots, affixes = np.zeros((len(words), len(CUTS)), np.int64), np.zeros(AFFIX_SLOTS, np.int64)
    _fill_root_keys(words, roots)
    bloom = empty_bloom(len(words))
    add_keys(bloom, np.ascontiguousarray(roots[:, 0]))
    _count_affixes(words, roots, bloom, empty_slots(len(words)), affixes)
    return affixes


@part
def affix_slot(word: Record, start: int, end: int) -> int:
    """Where the count for this beginning or ending of a word is kept."""
    return 2 + (slice_key(word, start, end) ^ (start == 0)) % (AFFIX_SLOTS - 2)


@kernel
def _fill_bags(words: Array, bounds: Array, places: Array, bags: Csr) -> None:
    size = 0
    for page in range(len(bounds) - 1):
        for word in words[bounds[page] : bounds[page + 1]]:
            if places[word] < bags.offsets[page]:
                places[word] = size
                bags.items[size]["row"], bags.items[size]["weight"] = word, 0
                size += 1
            bags.items[places[word]]["weight"] += 1
        bags.offsets[page + 1] = size


@kernel
def _count(tokens: Tokens, label_firsts: Array, label_ends: Array, counts: Array) -> None:
    for token in range(len(tokens.word)):
        flags, count = tokens.flags[token], counts[tokens.word[token]]
        count["capitalised"] += flags & (CAPITALISED | OPENS_SENTENCE) == CAPITALISED
        count["lower_case"] += not flags & CAPITALISED
        count["in_link"] += flags & IN_LABEL > 0
        count["uses"] += 1
    for link in range(len(label_firsts)):
        first, end = label_firsts[link], label_ends[link]
        if first < end:
            counts[tokens.word[first]]["opens_link"] += 1
            counts[tokens.word[end - 1]]["closes_link"] += 1
            counts[tokens.word[first - 1]]["precedes_link"] += not tokens.gap[first]
            if end < len(tokens.gap):
                counts[tokens.word[end]]["follows_link"] += not tokens.gap[end]


@kernel
def _fill_root_keys(words: Array, keys: Array) -> None:
    for row in range(len(words)):
        put_root_keys(words[row], keys[row])


@part
def put_root_keys(word: Record, keys: Array) -> None:
    """Write the key of what each of `CUTS` leaves of a word, unless that is too little."""
    if word["kind"] == LETTER:
        key, length = slice_key(word, signed(0), signed(0)), signed(word["length"])
        for end in range(1, length + 1):
            key = mix(key, word["letters"][end - 1])
            keys[min(length - end, LONGEST_ENDING)] = key
        for start in range(1, min(LONGEST_PREFIX, length - ROOT_LETTERS - 1) + 1):
            keys[LONGEST_ENDING + start] = slice_key(word, start, length)


@kernel
def _count_affixes(words: Array, roots: Array, bloom: Array, known: Array, affixes: Array) -> None:
    """Count how often taking off each affix leaves another word."""
    for row in range(len(words)):
        if words[row]["kind"] == LETTER:
            place = slot(known, roots[row, 0])
            affixes[LENITION] += known[place] != 0 and words[row]["lenited"]
            affixes[WORDS_SEEN] += 1
            known[place] = roots[row, 0]
    for row in range(len(words)):
        word, length = words[row], signed(words[row]["length"])
        for way in range(1, len(CUTS)):
            key, cut = roots[row, way], CUTS[way]
            is_likely = may_hold(bloom, key) & (key != 0) & (length - cut >= ROOT_LETTERS)
            if is_likely and known[slot(known, key)]:
                start, end = (length - cut, length) if cut > 0 else (signed(0), -cut)
                affixes[affix_slot(word, start, end)] += 1
