"""The features that compare a page with a target: their words, tags and links."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT, Csr, find, size_of
from linkwright.index.keywords import UNIT
from linkwright.index.view import LeaveOneOutView, is_listed
from linkwright.rank.learned.features.neighbourhoods import Profile, shared_tags
from linkwright.rank.learned.features.text import Text, place_of, rarest_word, word_at
from linkwright.runtime.kernels import Array, Record, kernel, part, signed, unsigned
from linkwright.text.hashing import empty_slots, slot

FEATURES = {
    "similarity": "the cosine of the two pages' keywords",
    "similarity_lead": "that, less the best of the anchor's other targets",
    "keyword": "the weight of the anchor's words among this page's keywords",
    "target_keyword": "the weight of its rarest word among the target's",
    "target_uses": "how often the target uses that word, for its length",
    "target_uses_lead": "that, less the best of the anchor's other targets",
    "keywords_here": "how much of the target's other keywords this page has",
    "keywords_nearby": "the same for the words round the anchor",
    "shared_tags": "the categories and templates that the pages share",
    "tag_overlap": "their share of the target's",
    "links_back": "whether the target links here",
    "mentions_back": "whether it mentions this page's title",
    "target_links_topics": "the share of this page's likely targets that it links to",
    "topics_link_target": "the share of them that link to it",
    "target_has_topics": "the share of this page's likely anchors that it has",
}

_MOST_LIKELY_LINKS, _NEARBY = 12, 15


class _Scratch(NamedTuple):
    """The page's words as a hash set of rows plus one; then what is known by slot and by anchor.

    `near` is the last candidate, counted from 1, that a word stood near. `leaders` holds the two
    best values of similarity, and of the target's uses, among each anchor's targets.
    """

    slots: Array
    weights: Array
    near: Array
    leaders: Array


def describe_similarity(
    view: LeaveOneOutView, text: Text, profile: Profile, kept: Array, rows: Array
) -> None:
    slots = empty_slots(len(text.word_rows))
    weights, near = np.zeros((2, len(slots)), np.int32)
    leaders = np.zeros((len(text.found.anchors), 2, 2), np.float32)
    _describe(view, text, profile, _Scratch(slots, weights, near, leaders), kept, rows)


@kernel
def _describe(
    view: LeaveOneOutView, text: Text, profile: Profile, own: _Scratch, kept: Array, rows: Array
) -> None:
    for word in text.word_rows:
        own.slots[slot(own.slots, signed(word) + 1)] = word + 1
    for keyword in profile.keywords:
        own.weights[slot(own.slots, signed(keyword["row"]) + 1)] = keyword["weight"]
    title = find(view.tables.dictionary.phrases, profile.title)
    for number in range(len(kept)):
        pair, row = text.found.candidates[kept[number]], rows[number]
        target, (first, end) = signed(pair["target"]), place_of(text, kept[number])
        for token in range(max(0, first - _NEARBY), min(len(text.tokens.word), end + _NEARBY)):
            place = slot(own.slots, word_at(text, token) + 1)
            if first <= token < end:
                row["keyword"] += own.weights[place] / UNIT
            else:
                own.near[place] = number + 1
        _compare_words(view, own, number + 1, rarest_word(view, text, first, end), target, row)
        _compare_links(view, profile, title, target, row)
        _enter(own.leaders[pair["anchor"], 0], row["similarity"])
        _enter(own.leaders[pair["anchor"], 1], row["target_uses"])
    for number in range(len(kept)):
        row, leaders = rows[number], own.leaders[text.found.candidates[kept[number]]["anchor"]]
        row["similarity_lead"] = _lead(leaders[0], row["similarity"])
        row["target_uses_lead"] = _lead(leaders[1], row["target_uses"])


@part
def _compare_words(
    view: LeaveOneOutView, own: _Scratch, candidate: int, word: int, target: int, row: Record
) -> None:
    """Compare the target's keywords with the page's, and with the anchor's rarest `word`."""
    tables = view.tables
    for at in range(tables.keywords.offsets[target], tables.keywords.offsets[target + 1]):
        keyword = tables.keywords.items[at]
        place, weight = slot(own.slots, signed(keyword["row"]) + 1), keyword["weight"] / UNIT
        row["similarity"] += weight * own.weights[place] / UNIT
        if keyword["row"] == word:
            row["target_keyword"] = weight
        elif own.slots[place]:
            row["keywords_here"] += weight * weight
            row["keywords_nearby"] += weight * (own.near[place] == candidate)
    uses = 0 if word == ABSENT else uses_in_page(tables.postings, word, target)
    row["target_uses"] = uses / (tables.pages[target]["words"] + 50) ** 0.5


@part
def uses_in_page(postings: Csr, word: int, page: int) -> int:
    at, size = postings.offsets[word], size_of(postings, word)
    while size > 1:
        half = size >> 1
        at += half * (postings.items[unsigned(at + half)]["row"] <= page)
        size -= half
    return postings.items[at]["weight"] * (postings.items[at]["row"] == page)


@part
def _compare_links(
    view: LeaveOneOutView, profile: Profile, title: int, target: int, row: Record
) -> None:
    tables = view.tables
    row["shared_tags"] = shared_tags(view, profile, target)
    row["tag_overlap"] = row["shared_tags"] / (size_of(tables.tags, target) + 0.5)
    row["links_back"] = is_listed(tables.links, target, profile.page)
    row["mentions_back"] = _mentions(view, target, title)
    total = 0.5
    for likely in profile.likely_links[:_MOST_LIKELY_LINKS]:
        if likely["page"] != target:
            total += likely["weight"]
            row["target_has_topics"] += likely["weight"] * _mentions(view, target, likely["phrase"])
            row["target_links_topics"] += likely["weight"] * _links(view, target, likely["page"])
            row["topics_link_target"] += likely["weight"] * _links(view, likely["page"], target)
    row["target_has_topics"] /= total
    row["target_links_topics"] /= total
    row["topics_link_target"] /= total


@part
def _links(view: LeaveOneOutView, page: int, target: int) -> bool:
    return is_listed(view.tables.prose_links, page, target)


@part
def _mentions(view: LeaveOneOutView, page: int, phrase: int) -> bool:
    return phrase != ABSENT and is_listed(view.tables.mentions, phrase, page)


@part
def _enter(best_two: Array, value: float) -> None:
    best_two[0], best_two[1] = max(best_two[0], value), max(best_two[1], min(best_two[0], value))


@part
def _lead(best_two: Array, value: float) -> float:
    return value - (best_two[1] if value == best_two[0] else best_two[0])
