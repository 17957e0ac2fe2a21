"""A folder's entries: each page's top, sections and terms, with their names and opening words."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from linkwright.formats.document import TERM_LEVEL, Name, section_key
from linkwright.index.arrays import ABSENT, ArrayStore, Csr, concatenated, csr_of, rows_of
from linkwright.index.reading import Reading, unqualified
from linkwright.index.short_names import initialism_of, other_headings
from linkwright.runtime.kernels import Array, kernel, part, signed
from linkwright.text.alphabet import fold
from linkwright.text.code import name_in, sigil_of
from linkwright.text.hashing import keys_of
from linkwright.text.tokens import tokenize_strings
from linkwright.types import NameKind, Section

MOST_NAME_WORDS, OPENING_WORDS = 10, 48
STEM_HASHES = 1 << 14

ENTRY = np.dtype(
    [
        ("section", "i8"),
        ("start", "i4"),
        ("words", "i4"),
        ("level", "u1"),
        ("is_reference", "?"),
        ("is_code", "?"),
        ("opening", "u2", OPENING_WORDS),
    ]
)
"""A place to link to. `section` is its fragment's key, and 0 for a page's top. A reference entry
is looked up alone, as a function or a glossary's term is. `is_code` if its title looks like
that. `opening` holds `stem_hashes`."""

ENTRY_NAME = np.dtype(
    [
        *[(field, "i4") for field in ("page", "entry")],
        *[(field, "u1") for field in ("size", "sigil", "is_section")],
        ("words", "i4", MOST_NAME_WORDS),
    ]
)
"""A title, alias, heading or term, as rows of the names' words."""

NAME_HINT = np.dtype([("page", "i4"), ("others", "i8"), ("share", "f4"), ("is_last", "?")])
"""What a search can tell without reading a name: its page, the `word_bit` of each of its other
words, this word's share of its weight, and whether it ends with this word."""

_IDENTIFIER = re.compile(r"\A[-.$@<]\S*\w|\w\(|[a-z][A-Z]\S*\Z|\w(?:_|::|\.)[^\W\d]")
_GLOSSARY = re.compile(r"glos+[aá]|глоссар|用語集|术语表|術語表|용어집", re.IGNORECASE)
_FEWEST_SORTED, _MOSTLY_SORTED = 10, 0.85
_LEAST_WEIGHT = 0.1
_SIGNATURE_BITS = 63
_STEM_FACTORS = np.array([1, 131, 17161, 7919, 104729])


class Entries(NamedTuple):
    """What only a folder's index has. A page's entries and names start with its top's."""

    rows: Csr
    names: Csr
    words: Array
    """The names' distinct words, in the order of their letters, so that a word's forms lie near."""
    weights: Array
    postings: Csr
    """The names that have each word: those of pages at twice its row, then those of sections."""
    hints: Array
    """A `NAME_HINT` for each posting."""
    places: Array
    cue_counts: Array


def load_entries(index: ArrayStore) -> Entries:
    rows, names, postings = map(index.csr, ("entries", "entry_names", "name_postings"))
    words, weights = index.map("name_words"), index.map("name_weights")
    others = map(index.map, ("name_hints", "places", "cue_counts"))
    return Entries(rows, names, words, weights, postings, *others)


def stem_hashes(words: Array) -> Array:
    """A small number, never 0, for the first letters of each word."""
    return words["letters"][:, : len(_STEM_FACTORS)] @ _STEM_FACTORS % (STEM_HASHES - 3) + 1


def _spellings_of(words: Array) -> Array:
    """Words as strings of bytes that sort as their letters do."""
    letters = words["letters"].astype(">u2")
    return letters.view(f"S{2 * letters.shape[1]}").ravel()


@part
def word_bit(row: int) -> int:
    """One of 63 bits for a row of the names' words, and none for ABSENT."""
    return 0 if row == ABSENT else 1 << row % _SIGNATURE_BITS


def word_weights(pages_with_word: Array, pages: int) -> Array:
    """IDF, scaled so that the rarest words weigh 1 in a collection of any size."""
    idf = np.log((pages + 10) / (np.maximum(pages_with_word, 1) + 0.5)) / np.log((pages + 10) / 1.5)
    return np.maximum(idf, _LEAST_WEIGHT).astype(np.float32)


class _Entry(NamedTuple):
    """An entry of a shard. It starts at an offset in the shard's text."""

    page: int
    start: int
    key: str = ""
    level: int = 0
    is_reference: bool = False
    is_code: bool = False


class _Name(NamedTuple):
    page: int
    entry: int
    text: str
    is_section: bool


def save_shard_entries(store: ArrayStore, reading: Reading, texts: Sequence[str]) -> list[Name]:
    """Returns the shorter names that were found, which are for the dictionary too."""
    batch = reading.batch
    page_names: list[dict[str, None]] = [{} for _ in batch.titles]
    for page, text, kind in batch.names:
        if kind is not NameKind.HEADING:
            page_names[page][unqualified(text)] = None
    entries, names, short_names = list[_Entry](), list[_Name](), list[Name]()
    for page, base in enumerate(batch.text.offsets[:-1].tolist()):
        if short := initialism_of(batch.titles[page], texts[page]):
            page_names[page][short] = None
            short_names.append(Name(page, short, NameKind.ALIAS))
        names += [_Name(page, len(entries), text, is_section=False) for text in page_names[page]]
        entries.append(_Entry(page, base, is_code=_looks_like_code(batch.titles[page])))
        sections = batch.outlines[page] if batch.outlines else ()
        for section, key, is_reference in _sections(batch.titles[page], sections):
            names.append(_Name(page, len(entries), section.title, is_section=True))
            for short in other_headings(section.title, texts[page], section.start):
                names.append(_Name(page, len(entries), short, is_section=True))
                short_names.append(Name(page, short, NameKind.HEADING))
            start, is_code = base + section.start, _looks_like_code(section.title)
            entries.append(_Entry(page, start, key, section.level, is_reference, is_code))
    _save_rows(store, reading, entries)
    _save_names(store, names, len(batch.titles))
    return short_names


def _sections(title: str, sections: Sequence[Section]) -> Iterator[tuple[Section, str, bool]]:
    """Each section, its key, and whether it is a reference entry."""
    is_glossary, key = bool(_GLOSSARY.search(title)) or _is_alphabetical(sections), ""
    for section in sections:
        is_term = section.level == TERM_LEVEL
        if is_term and not section.fragment:
            yield section, key, False  # A link can only lead to the section round it.
        elif section.fragment:
            is_reference = is_glossary or is_term or _looks_like_code(section.title)
            yield section, section_key(section.fragment), is_reference
            key = key if is_term else section_key(section.fragment)


@lru_cache(maxsize=4096)
def _looks_like_code(title: str) -> bool:
    return bool(_IDENTIFIER.search(title))


def _is_alphabetical(sections: Sequence[Section]) -> bool:
    if len(sections) < _FEWEST_SORTED:
        return False
    titles = [fold(section.title) for section in sections if section.title[:1].isalpha()]
    in_order = sum(one < other for one, other in pairwise(titles))
    return len(titles) >= _FEWEST_SORTED and in_order >= _MOSTLY_SORTED * (len(titles) - 1)


def _save_rows(store: ArrayStore, reading: Reading, entries: list[_Entry]) -> None:
    rows, tokens = np.zeros(len(entries), ENTRY), reading.tokens
    owners = np.array([entry.page for entry in entries], np.int32)
    starts = np.array([entry.start for entry in entries], np.int32)
    firsts = tokens.start.searchsorted(starts)
    for field in ("level", "is_reference", "is_code"):
        rows[field] = list(map(attrgetter(field), entries))
    rows["section"] = keys_of([entry.key for entry in entries])
    rows["section"] *= np.array([bool(entry.key) for entry in entries], bool)
    rows["start"] = starts - reading.batch.text.offsets[owners]
    rows["words"] = np.diff(firsts, append=len(tokens.word))
    # A page's top opens with whatever comes first, under a heading or not.
    ends = np.where(rows["level"], firsts + rows["words"], reading.offsets[owners + 1])
    hashes = np.append(stem_hashes(tokens.words)[tokens.word], 0)
    places = firsts[:, None] + np.arange(OPENING_WORDS)
    rows["opening"] = hashes[np.where(places < ends[:, None], places, -1)]
    store.save(entries=csr_of(owners, rows, len(reading.offsets) - 1))


def _save_names(store: ArrayStore, names: list[_Name], pages: int) -> None:
    rows, texts = np.zeros(len(names), ENTRY_NAME), [name.text for name in names]
    for field in ("page", "entry", "is_section"):
        rows[field] = [getattr(name, field) for name in names]
    rows["sigil"] = list(map(sigil_of, texts))
    tokens, bounds = tokenize_strings([text[name_in(text) or slice(None)] for text in texts] + [""])
    rows["size"] = np.minimum(np.diff(bounds)[:-1], MOST_NAME_WORDS)
    places = bounds[:-2, None] + np.arange(MOST_NAME_WORDS)
    is_used = np.arange(MOST_NAME_WORDS) < rows["size"][:, None]
    rows["words"] = np.append(tokens.word, ABSENT)[np.where(is_used, places, -1)]
    store.save(entry_names=csr_of(rows["page"], rows, pages), name_words=tokens.words)


def join_entries(index: ArrayStore, shards: Sequence[ArrayStore]) -> None:
    """Join the shards' entries, and list the names that have each word."""
    index.join_csr("entries", shards)
    index.join_offsets("entry_names", shards)
    own_words = [shard.load("name_words") for shard in shards]
    words = concatenated(own_words)
    _, firsts, distinct_rows = np.unique(words["key"], return_index=True, return_inverse=True)
    order = np.argsort(_spellings_of(words[firsts]), stable=True)
    words, new_rows = words[firsts[order]], np.append(np.argsort(order)[distinct_rows], ABSENT)
    pieces, pages, entries, words_before = [], 0, 0, 0
    for shard, own in zip(shards, own_words, strict=True):
        names, own_entries = concatenated([shard.load("entry_names")]), shard.csr("entries")
        names["page"] += pages
        names["entry"] += entries
        names["words"] = new_rows[np.where(names["words"] < 0, -1, names["words"] + words_before)]
        pieces.append(names)
        pages, entries = pages + len(own_entries.offsets) - 1, entries + len(own_entries.items)
        words_before += len(own)
    names = concatenated(pieces)
    owners, columns = (names["words"] != ABSENT).nonzero()
    lists = 2 * names["words"][owners, columns] + names["is_section"][owners]
    order = np.argsort(lists, stable=True)
    counts = np.append(index.map("word_pages"), 0)
    weights = word_weights(counts[rows_of(index.keys("words"), words["key"])], pages)
    index.save(
        entry_names=names,
        name_words=words,
        name_weights=weights,
        name_postings=csr_of(lists[order], owners[order].astype(np.int32), 2 * len(words)),
        name_hints=_hints(names, weights, owners[order], columns[order]),
    )


def _hints(names: Array, weights: Array, owners: Array, columns: Array) -> Array:
    """A `NAME_HINT` for each of these words of these names."""
    hints = np.zeros(len(owners), NAME_HINT)
    _fill_hints(names, weights, owners, columns, hints)
    return hints


@kernel
def _fill_hints(names: Array, weights: Array, owners: Array, columns: Array, hints: Array) -> None:
    for at in range(len(hints)):
        name, own, hint, whole = names[owners[at]], columns[at], hints[at], 0.0
        for column in range(signed(name["size"])):
            whole += weights[name["words"][column]]
            hint["others"] |= word_bit(name["words"][column]) * (column != own)
        hint["page"], hint["is_last"] = name["page"], own + 1 == name["size"]
        hint["share"] = weights[name["words"][own]] / whole
