"""Nearest-neighbour features: whether pages like this one link the target where they could."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT, Csr, size_of
from linkwright.index.view import LeaveOneOutView, is_listed
from linkwright.rank.learned.features.neighbourhoods import (
    CITING,
    CLOSEST,
    COCITING,
    NEIGHBOURHOODS,
    NEIGHBOURS,
    PEERS,
    SIMILAR,
)
from linkwright.rank.learned.features.text import UNKNOWN, Text, phrase_of
from linkwright.runtime.kernels import Array, Record, kernel, part, signed, unsigned
from linkwright.text.hashing import empty_slots, slot

FEATURES = {
    "similar_link": "the share of the pages with the most similar words that link to the target",
    "similar_mention": "the share of them that have the anchor",
    "similar_gamma": "the share of those that link to the target",
    "cociting_link": "the share of the pages with this one's likely links that link to the target",
    "cociting_mention": "the share of them that have the anchor",
    "cociting_gamma": "the share of those that link to the target",
    "peer_link": "the share of the pages with the most similar tags and length that link there",
    "peer_mention": "the share of them that have the anchor",
    "peer_gamma": "the share of those that link to the target",
    "closest_gamma": "the same for the five pages with the most similar words",
    "citing_gamma": "the same for the pages that link here",
    "similar_closeness": "how similar the pages with similar words are",
    "similar_density": "their links for each word",
    "similar_agreement": "how many of this page's likely links they make",
    "peer_closeness": "how similar the pages with similar tags are",
    "peer_density": "their links for each word",
    "mentioners_link": "the share of all pages with the anchor that link there by any words",
    "dense_pages": "how many of those pages are densely linked",
    "dense_gamma": "the share of these that link to the target",
}

_SCANNED_A_NEIGHBOUR = 6
"""A list of pages up to this many times the neighbours is scanned; a longer one is searched."""
_MOST_MENTIONERS = 32
_DENSE = 0.04
"""The links a word of a densely linked page. That a barer one left a link out says less."""


class _Neighbours(NamedTuple):
    """The neighbours as a hash set, with the slots in use and their weights by neighbourhood.

    `counted` is the last candidate for which each was counted. `sums` holds, by neighbourhood, the
    weight of all neighbours, of those that link, and of the rest that mention.
    """

    slots: Array
    filled: Array
    weights: Array
    counted: Array
    sums: Array


def describe_neighbours(
    view: LeaveOneOutView, text: Text, groups: Array, kept: Array, is_needed: Array, rows: Array
) -> None:
    """A row that is not needed gets only what it adds to the others' `similar_agreement`."""
    slots = empty_slots(2 * groups.size)
    filled, counted = np.zeros((2, len(slots)), np.int64)
    weights, sums = np.zeros((len(slots), NEIGHBOURHOODS)), np.zeros((3, NEIGHBOURHOODS))
    near = _Neighbours(slots, filled, weights, counted, sums)
    _describe(view, text, groups, (kept, is_needed), near, rows)


@kernel
def _describe(
    view: LeaveOneOutView,
    text: Text,
    groups: Array,
    chosen: tuple[Array, Array],
    near: _Neighbours,
    rows: Array,
) -> None:
    (kept, is_needed), everyone, sums = chosen, _register(groups, near), near.sums
    for number in range(len(kept)):
        # The similar pages were registered first.
        count = everyone if is_needed[number] else min(everyone, NEIGHBOURS)
        pair, row = text.found.candidates[kept[number]], rows[number]
        target, phrase = signed(pair["target"]), phrase_of(text.found.anchors[pair["anchor"]])
        own = slot(near.slots, target + 1)
        near.counted[own] = number + 1
        _count(near, count, view.tables.prose_backlinks, target, number + 1, sums[1])
        _count(near, count, view.tables.mentions, phrase, number + 1, sums[2])
        _record(near, own, row)
        if is_needed[number]:
            _describe_mentioners(view, phrase, target, row)
    _describe_neighbourhoods(view, groups, rows)


@part
def _register(groups: Array, near: _Neighbours) -> int:
    """Put the neighbours in the hash set, and return how many there are."""
    count = 0
    for group in range(NEIGHBOURHOODS):
        for member in groups[group]:
            if member["weight"]:
                place = slot(near.slots, member["page"] + 1)
                near.filled[count] = place
                count += not near.slots[place]
                near.slots[place] = member["page"] + 1
                near.weights[place, group] = member["weight"]
                near.sums[0, group] += member["weight"]
    return count


@part
def _count(
    near: _Neighbours, count: int, lists: Csr, row: int, candidate: int, sums: Array
) -> None:
    """Sum the weights of the neighbours in this list not yet counted for this candidate."""
    for group in range(NEIGHBOURHOODS):
        sums[group] = 0
    if row == ABSENT:
        return
    start, size = lists.offsets[row], size_of(lists, row)
    is_short = size <= _SCANNED_A_NEIGHBOUR * count
    for at in range(size if is_short else count):
        if is_short:
            place = unsigned(slot(near.slots, signed(lists.items[unsigned(start + at)]) + 1))
            is_in = near.slots[place] != 0
        else:
            place = unsigned(near.filled[at])
            is_in = is_listed(lists, row, near.slots[place] - 1)
        if is_in and near.counted[place] != candidate:
            near.counted[place] = candidate
            for group in range(NEIGHBOURHOODS):
                sums[group] += near.weights[place, group]


@part
def _record(near: _Neighbours, own: int, row: Record) -> None:
    similar = _shares(near, own, signed(SIMILAR))
    cociting = _shares(near, own, signed(COCITING))
    peers = _shares(near, own, signed(PEERS))
    row["similar_link"], row["similar_mention"], row["similar_gamma"] = similar
    row["cociting_link"], row["cociting_mention"], row["cociting_gamma"] = cociting
    row["peer_link"], row["peer_mention"], row["peer_gamma"] = peers
    row["closest_gamma"] = _shares(near, own, signed(CLOSEST))[2]
    row["citing_gamma"] = _shares(near, own, signed(CITING))[2]


@part
def _shares(near: _Neighbours, own: int, group: int) -> tuple[float, float, float]:
    """The shares, by weight, that link to the target, that mention it, and of those, that link."""
    total, linking, others = near.sums[:, group]
    total, mentioning = total - near.weights[own, group], linking + others
    if not mentioning:
        return 0.0, 0.0, UNKNOWN
    total = max(total, mentioning)  # The target's own weight may have rounded the rest away.
    return linking / total, mentioning / total, linking / (mentioning + total / (4 * NEIGHBOURS))


@part
def _describe_mentioners(view: LeaveOneOutView, phrase: int, target: int, row: Record) -> None:
    """Describe a sample of all the pages that have the anchor."""
    if phrase == ABSENT:
        row["mentioners_link"] = row["dense_pages"] = row["dense_gamma"] = UNKNOWN
        return
    mentions, backlinks = view.tables.mentions, view.tables.prose_backlinks
    step, sampled, linking, dense = 1 + size_of(mentions, phrase) // _MOST_MENTIONERS, 0, 0, 0.0
    for at in range(mentions.offsets[phrase], mentions.offsets[phrase + 1], step):
        page = signed(mentions.items[unsigned(at)])
        if page != view.page and page != target:
            links = is_listed(backlinks, target, page)
            sampled, linking = sampled + 1, linking + links
            dense += min(1, _density(view, page) / _DENSE + links)
    row["mentioners_link"] = linking / (sampled + 0.5)
    row["dense_pages"], row["dense_gamma"] = dense * step, (linking + 0.1) / (dense + 0.6)


@part
def _describe_neighbourhoods(view: LeaveOneOutView, groups: Array, rows: Array) -> None:
    similar, peers = _mean_density(view, groups[SIMILAR]), _mean_density(view, groups[PEERS])
    made = chances = 0.0
    for row in rows:
        made += row["prior"] * row["similar_mention"] * max(row["similar_gamma"], 0)
        chances += row["prior"] * row["similar_mention"]
    for row in rows:
        row["similar_agreement"] = made / (chances + 0.1)
        row["similar_closeness"], row["similar_density"] = groups[SIMILAR, 2]["weight"], similar
        row["peer_closeness"], row["peer_density"] = groups[PEERS, 2]["weight"], peers


@part
def _mean_density(view: LeaveOneOutView, group: Array) -> float:
    total = weights = 0.0
    for member in group:
        total += member["weight"] * _density(view, member["page"])
        weights += member["weight"]
    return total / weights if weights else UNKNOWN


@part
def _density(view: LeaveOneOutView, page: int) -> float:
    return size_of(view.tables.prose_links, page) / (view.tables.pages[page]["words"] + 20)
