"""Every link that a text could have. Each method scores these, and `choose` picks among them."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT
from linkwright.index.index import Index
from linkwright.index.match import hits_in, hits_starting_with
from linkwright.index.memo import per_index
from linkwright.index.overlay import revised_pages
from linkwright.index.prefetch import AHEAD, prefetch
from linkwright.index.view import LeaveOneOutView, Query, pages_linking, pages_with
from linkwright.rank.loose import LOOSE, with_loose_hits
from linkwright.rank.sifting import sift
from linkwright.runtime.kernels import Array, Record, kernel, part, signed
from linkwright.text.code import IN_CODE, LINKABLE_CODE, cuts_code
from linkwright.text.hashing import empty_slots, mix, slot
from linkwright.text.phrases import EXACT, ROOT, shape_of
from linkwright.text.tokens import LINKABLE, SEAM, Tokens
from linkwright.types import Trait

MOST_SENSES = (16, 8, 6)
"""How many of a phrase's names, and then of its other senses, are read, by match level."""
_PASSED_OVER = 32
"""This many senses that cannot be targets count as one that is read."""
_NO_TARGET = int(Trait.NO_TARGET)

SPAN = np.dtype(
    [("first", "i4"), ("end", "i4"), ("anchor", "i4"), ("next", "i4"), ("linkable", "?")]
)
"""Tokens that match a phrase. `next` is the anchor's next span."""

FOUND_ANCHOR = np.dtype(
    [
        *[(field, "i4") for field in ("first_span", "last_span", "spans", "size", "shape")],
        *[(field, "i4") for field in ("first_candidate", "end_candidate", "senses")],
        *[(field, "i4", 2) for field in ("rows", "pages", "links")],
    ]
)
"""Words that a text has, in one shape of letter case. By match level, exact then stem: the phrase's
row, how many other pages have it, and how many link it to anything. `senses` counts its targets
before any are sifted out."""

CANDIDATE = np.dtype(
    [
        *[(field, "i4") for field in ("anchor", "target")],
        *[(field, "i4", 2) for field in ("senses", "links")],
        ("kinds", "u1", 3),
        *[(field, "u1") for field in ("name_letters", "name_shape", "name_cut")],
        ("text_cut", "i1"),
    ]
)
"""An anchor and a target. By match level: its sense, the pages that link so, and its kinds of name.
The rest describes the name that fits the anchor most closely."""


class Candidates(NamedTuple):
    """A text's rows of `SPAN`, `FOUND_ANCHOR` and `CANDIDATE`."""

    spans: Array
    anchors: Array
    candidates: Array


def find_candidates(
    query: Query, target: int = ABSENT, *, loosely: bool = False, sifted: bool = False
) -> Candidates:
    """A text's candidates. Given a target, only those that start where a mention of it does.

    Loose matches are many, so with them the candidates are always sifted.
    """
    is_target = _possible_targets(query)
    tokens, dictionary = query.reading.tokens, query.view.tables.dictionary
    if target == ABSENT:
        hits = hits_in(dictionary, tokens)
    else:
        hits = hits_starting_with(dictionary, tokens, query.holdout.phrases_for(target))
    if loosely:
        hits = with_loose_hits(query, hits, is_target)
    slots, room = empty_slots(len(hits)), 3 * len(hits) + 256
    while True:
        spans, anchors = np.empty(len(hits), SPAN), np.empty(len(hits), FOUND_ANCHOR)
        found = Candidates(spans, anchors, np.empty(room, CANDIDATE))
        rows = np.empty(len(slots), np.int32)
        sizes = _gather(
            query.view, is_target, tokens, hits, loosely or sifted, (slots, rows), found
        )
        if sizes[0] >= 0:
            return Candidates(*(rows[:size] for rows, size in zip(found, sizes, strict=True)))
        slots[:], room = 0, 4 * room


def _possible_targets(query: Query) -> Array:
    """For each of a folder's pages, whether it is published in the text's edition. Else empty.

    The others would crowd these out, and look like rivals to them.
    """
    index = query.index
    if not index.entries:
        return np.zeros(0, bool)
    is_target, revised = _built_targets(index).copy(), revised_pages(index)
    if revised:
        is_target[revised] = index.tables.pages["traits"][revised] & _NO_TARGET == 0
    if index.has_editions:
        is_target &= index.share_edition(query.page.id, np.arange(len(index)))
    if query.number != ABSENT:
        is_target[query.number] = True  # That an anchor names its own page is a feature.
    return is_target


@per_index(1)
def _built_targets(index: Index) -> Array:
    is_target: Array = index.tables.pages["traits"] & _NO_TARGET == 0
    return is_target


def outermost(found: Candidates, eligible: Array) -> Array:
    """The spans of eligible candidates that no longer such span covers: the paper's best match."""
    is_eligible = np.zeros(len(found.anchors), bool)
    is_eligible[found.candidates["anchor"][eligible]] = True
    firsts, ends = found.spans["first"], found.spans["end"] * is_eligible[found.spans["anchor"]]
    order = np.lexsort((-ends, firsts))
    reach = np.maximum.accumulate(np.concatenate(([0], ends[order])))
    kept = np.zeros(len(ends), bool)
    kept[order] = ends[order] > reach[:-1]
    return kept


@kernel
def _gather(
    view: LeaveOneOutView,
    is_target: Array,
    tokens: Tokens,
    hits: Array,
    sifts: bool,
    seen: tuple[Array, Array],
    found: Candidates,
) -> tuple[int, int, int]:
    """Fill in `found`. Returns how many rows of each kind there are, or -1 for want of room."""
    slots, rows = seen
    spans = anchors = candidates = at = 0
    while at < len(hits):
        first, size, start = signed(hits[at]["first"]), hits[at]["size"], at
        while at < len(hits) and hits[at]["first"] == first and hits[at]["size"] == size:
            _look_ahead(view, hits, at)
            at += 1
        if cuts_code(tokens, first) or cuts_code(tokens, first + size):
            continue
        shape = shape_of(tokens, first, first + size)
        key = mix(_spelling(tokens, first, first + size), shape | tokens.flags[first] & IN_CODE)
        place = slot(slots, key)
        if not slots[place]:
            if candidates + 2 * (at - start) * max(MOST_SENSES) > len(found.candidates):
                return -1, -1, -1
            anchor = found.anchors[anchors]
            anchor["size"], anchor["shape"], anchor["first_span"] = size, shape, spans
            anchor["first_candidate"] = anchor["end_candidate"] = candidates
            anchor["spans"] = 0
            for level in range(ROOT):
                anchor["rows"][level], anchor["pages"][level], anchor["links"][level] = ABSENT, 0, 0
            for hit in range(start, at):
                if hits[hit]["level"] == LOOSE:
                    _candidate_for(anchor, hits[hit]["row"], found.candidates)
                else:
                    _add_senses(view, is_target, hits[hit], anchor, found.candidates)
            anchor["senses"] = anchor["end_candidate"] - candidates
            if sifts:
                is_word = size == 1 and not tokens.flags[first] & IN_CODE
                sift(anchor, found.candidates, is_word, view.page)
            for candidate in range(candidates, anchor["end_candidate"]):
                found.candidates[candidate]["anchor"] = anchors
            is_live = anchor["end_candidate"] > candidates
            slots[place], rows[place] = key, anchors if is_live else ABSENT
            anchors, candidates = anchors + is_live, anchor["end_candidate"]
        if rows[place] != ABSENT:
            _add_span(tokens, found, spans, rows[place], first)
            spans += 1
    return spans, anchors, candidates


@part
def _look_ahead(view: LeaveOneOutView, hits: Array, at: int) -> None:
    """Ask for the memory that later hits will need."""
    if at + 2 * AHEAD < len(hits) and hits[at + AHEAD]["level"] != LOOSE:
        dictionary, far = view.tables.dictionary, signed(hits[at + 2 * AHEAD]["row"])
        prefetch(dictionary.senses.offsets, far)
        prefetch(dictionary.counts, far)
        prefetch(view.tables.mentions.offsets, far)
        prefetch(dictionary.senses.items, dictionary.senses.offsets[hits[at + AHEAD]["row"]])


@part
def _spelling(tokens: Tokens, first: int, end: int) -> int:
    key = tokens.words[tokens.word[first]]["key"]
    for token in range(first + 1, end):
        key = mix(mix(key, tokens.gap[token]), tokens.words[tokens.word[token]]["key"])
    return key


@part
def _add_span(tokens: Tokens, found: Candidates, number: int, row: int, first: int) -> None:
    span, anchor = found.spans[number], found.anchors[row]
    span["first"], span["end"] = first, first + anchor["size"]
    span["anchor"], span["next"] = row, ABSENT
    span["linkable"] = True
    for token in range(first, span["end"]):
        flags = tokens.flags[token]
        span["linkable"] &= flags & (LINKABLE | LINKABLE_CODE) > 0
        span["linkable"] &= token == first or not flags & SEAM
    if anchor["spans"]:
        found.spans[anchor["last_span"]]["next"] = number
    anchor["last_span"] = number
    anchor["spans"] += 1


@part
def _add_senses(
    view: LeaveOneOutView, is_target: Array, hit: Record, anchor: Record, candidates: Array
) -> None:
    dictionary, row, level = view.tables.dictionary, hit["row"], hit["level"]
    start, end = dictionary.senses.offsets[row], dictionary.senses.offsets[row + 1]
    names_end, most = start + dictionary.counts[row]["names"], MOST_SENSES[level]
    left_out, is_live = 0, False
    sense, room = start, most * _PASSED_OVER
    while sense < end:
        known, links = dictionary.senses.items[sense], pages_linking(view, sense)
        left_out += known["links"] - links
        is_possible = not len(is_target) or is_target[known["target"]]
        if is_possible and (links or known["kinds"]):
            candidate = _candidate_for(anchor, known["target"], candidates)
            if level != ROOT:
                candidate["senses"][level], candidate["links"][level] = sense, links
            # A root says more than a stem: how many letters the two really share.
            if known["kinds"] and not (candidate["kinds"][EXACT] or candidate["kinds"][level]):
                candidate["name_letters"], candidate["text_cut"] = known["letters"], hit["cut"]
                candidate["name_shape"], candidate["name_cut"] = known["shape"], known["cut"]
            candidate["kinds"][level] |= known["kinds"]
            is_live = True
        sense, room = sense + 1, room - (_PASSED_OVER if is_possible else 1)
        if room <= 0 and sense > names_end:
            break
        if room <= 0 or sense == names_end:
            sense, room = names_end, most * _PASSED_OVER
    if is_live and level != ROOT:
        anchor["rows"][level], anchor["pages"][level] = row, pages_with(view, row)
        anchor["links"][level] = dictionary.counts[row]["links"] - left_out


@part
def _candidate_for(anchor: Record, target: int, candidates: Array) -> Record:
    for number in range(anchor["first_candidate"], anchor["end_candidate"]):
        if candidates[number]["target"] == target:
            return candidates[number]
    candidate = candidates[anchor["end_candidate"]]
    candidate["target"] = target
    # One that was sifted out may have had this row.
    for level in range(ROOT):
        candidate["senses"][level], candidate["links"][level] = ABSENT, 0
    for level in range(ROOT + 1):
        candidate["kinds"][level] = 0
    candidate["name_letters"] = candidate["name_shape"] = candidate["name_cut"] = 0
    candidate["text_cut"] = 0
    anchor["end_candidate"] += 1
    return candidate
