"""The merge: every shard's senses and words, one range of keys at a time."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import (
    ABSENT,
    ArrayStore,
    Csr,
    Keys,
    as_matrix,
    concatenated,
    find,
    order_by_key,
    rows_of,
    run_starts,
)
from linkwright.index.bloom import add_keys, empty_bloom, may_hold, sifted
from linkwright.index.prefetch import AHEAD, prefetch
from linkwright.index.records import PHRASE_COUNTS, SENSE, WORD_COUNTS
from linkwright.index.word_counts import save_word_counts
from linkwright.runtime.kernels import Array, kernel, part, signed
from linkwright.types import NameKind

_PREFIX = 1
"""In the Bloom filter, the bit for a prefix is beside that for the same words as a whole phrase."""
_MOST_COUNTED = np.iinfo(np.int32).max
_MOST_PARTS = 8
_SPARE_KEYS = 1000
_MOST_LINKS = (1 << 30) - 1
_FIRST_KIND = np.array([(kinds & -kinds).bit_length() or 9 for kinds in range(256)], np.uint16)


class Dictionary(NamedTuple):
    """Phrases of every match level, their senses, and Bloom filters of phrases and prefixes."""

    phrases: Keys
    counts: Array
    senses: Csr
    bloom: Array
    prefixes: Array


def load_dictionary(index: ArrayStore) -> Dictionary:
    counts, both = index.map("phrase_counts"), index.map("prefixes")
    return Dictionary(index.keys("phrases"), counts, index.csr("senses"), both, both)


def narrowed(dictionary: Dictionary, rows: Array) -> Dictionary:
    """A dictionary that finds these phrases and hardly any other, so seldom waits for memory."""
    bloom = empty_bloom(len(rows) + _SPARE_KEYS)
    add_keys(bloom, dictionary.phrases.keys.take(rows))
    bloom.flags.writeable = False  # Or Numba would compile its readers a second time.
    return dictionary._replace(bloom=bloom)


def summed_senses(senses: Array) -> Array:
    """One row for each key and target, in order. Its first kind of name describes the sense."""
    rank = _FIRST_KIND.take(senses["kinds"]) << 12 | senses["cut"].astype("u2") << 8
    senses = senses.take(np.argsort(rank | senses["letters"], stable=True))
    order = order_by_key(senses["key"], senses["target"])
    starts = run_starts(senses["key"][order], senses["target"][order])
    if not len(starts):
        return senses
    summed = senses.take(np.minimum.reduceat(order, starts))
    summed["links"] = np.add.reduceat(senses["links"][order], starts)
    summed["kinds"] = np.bitwise_or.reduceat(senses["kinds"][order], starts)
    return summed


def merge_range(
    key_range: tuple[int, int],
    parsed: Sequence[Path],
    work: Sequence[Path],
    index_folder: Path,
    folder: Path,
) -> None:
    """Merge the keys from `key_range[0]` to `key_range[1]`, both included."""
    merged = ArrayStore(folder)
    _, senses = _gather(work, "sense_keys", "senses", key_range)
    senses = _without_common_parts(summed_senses(senses))
    is_anchor_only = (senses["kinds"] == 0).astype(np.int64)
    starts = run_starts(senses["key"])
    phrases = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(senses)))
    rank = is_anchor_only << 30 | _MOST_LINKS - senses["links"]
    order = np.argsort(phrases << 32 | rank, stable=True)
    senses, by_target = senses.take(order), np.empty(len(order), np.int32)
    by_target[order] = np.arange(len(order)) - starts.take(phrases)
    counts = np.zeros(len(starts), PHRASE_COUNTS)
    counts["links"] = np.minimum(np.bincount(phrases, senses["links"]), _MOST_COUNTED)
    counts["names"] = np.bincount(phrases, senses["kinds"] != 0)
    items = senses[list(SENSE.names or ())].astype(SENSE)
    titles = ArrayStore(index_folder).map("pages")["title"][senses["target"][starts]]
    merged.save(
        phrases=senses["key"][starts],
        is_title=(titles == senses["key"][starts]) & (counts["names"] > 0),
        phrase_counts=counts,
        senses=Csr(np.append(starts, len(senses)), items),
        senses_by_target=by_target,
    )
    keys, counts = _gather(parsed, "word_keys", "word_counts", key_range)
    order = np.argsort(keys)
    keys = keys.take(order)
    words = keys.take(run_starts(keys))
    totals = np.zeros(len(words), WORD_COUNTS)
    _add_up(keys, order, as_matrix(counts), as_matrix(totals))
    # Every shard reads this column from end to end, so it is kept apart while the build lasts.
    merged.save(words=words, word_pages=totals["pages"])
    save_word_counts(merged, totals)


@kernel
def _add_up(keys: Array, order: Array, counts: Array, totals: Array) -> None:
    """Sum the counts of equal keys. `order` gives the row of `counts` for each sorted key."""
    total = -1
    for place in range(len(keys)):
        prefetch(counts, order[min(place + AHEAD, len(keys) - 1)] * counts.shape[1])
        total += (place == 0) | (keys[place] != keys[place - 1])
        for field in range(counts.shape[1]):
            added = signed(totals[total, field]) + counts[order[place], field]
            totals[total, field] = min(added, _MOST_COUNTED)


def _without_common_parts(senses: Array) -> Array:
    """Drop the parts that many titles share: "Douro" names the River Douro, but "River" not."""
    is_part, starts = senses["kinds"] == NameKind.PART, run_starts(senses["key"])
    phrases = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(senses)))
    is_common = np.bincount(phrases, is_part).take(phrases) > _MOST_PARTS
    senses["kinds"][is_part & is_common] = 0
    return senses.compress((senses["kinds"] > 0) | (senses["links"] > 0))


def save_prefixes(index: ArrayStore, parsed: Sequence[Path], merged: Sequence[Path]) -> None:
    """Save one Bloom filter for the phrases' prefixes and the whole phrases."""
    files = [(ArrayStore(folder), "prefixes", _PREFIX) for folder in parsed]
    files += [(ArrayStore(folder), "phrases", 0) for folder in merged]
    bloom = empty_bloom(sum(len(store.map(name)) for store, name, _ in files))
    for store, name, flipped in files:
        add_keys(bloom, store.load(name) ^ flipped)
    index.save(prefixes=bloom)


@part
def may_open(dictionary: Dictionary, key: int) -> bool:
    """Might a phrase open with the words that have this root key? A no is certain."""
    return may_hold(dictionary.prefixes, key ^ _PREFIX)


@part
def phrase_row(dictionary: Dictionary, key: int) -> int:
    """The row of the phrase with this key, or ABSENT."""
    return find(dictionary.phrases, key) if may_hold(dictionary.bloom, key) else ABSENT


def phrase_rows(dictionary: Dictionary, keys: Array) -> Array:
    """As `phrase_row`, but the searches wait for memory together. A key of 0 is none."""
    rows, places = np.full(keys.shape, ABSENT, np.int32), sifted(dictionary.bloom, keys.ravel())
    rows.put(places, rows_of(dictionary.phrases, keys.take(places)))
    return rows


def _gather(
    folders: Sequence[Path], keys_name: str, rows_name: str, key_range: tuple[int, int]
) -> tuple[Array, Array]:
    """Each shard's keys and rows in a range, copied so that thousands of files may close."""
    found_keys, found_rows = [], []
    for store in map(ArrayStore, folders):
        keys = store.map(keys_name)
        span = slice(keys.searchsorted(key_range[0]), keys.searchsorted(key_range[1], "right"))
        found_keys.append(keys[span].copy())
        found_rows.append(concatenated([store.map(rows_name)[span]]))
    return np.concatenate(found_keys), concatenated(found_rows)
