"""The features of the entry that a candidate means: its links, and its words beside the page's."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT, size_of
from linkwright.index.entries import STEM_HASHES, stem_hashes
from linkwright.index.names import cover, place_in
from linkwright.index.view import Query
from linkwright.rank.learned.features.cues import sentence_round
from linkwright.rank.learned.features.fit import Fitting, deep_links_of, is_seen
from linkwright.rank.learned.features.text import UNKNOWN, Text, place_of
from linkwright.runtime.kernels import Array, Record, kernel, part, signed

FEATURES = {
    "entry_links": "the links to the section that is meant",
    "deep_links": "the links to any of the target's sections",
    "entry_words": "the length of that section",
    "entry_number": "the sections before it",
    "target_entries": "the target's sections",
    "opening_in_sentence": "the weight of the sentence's other words that the entry opens with",
    "top_in_sentence": "the same for the opening of the target",
    "opening_on_page": "the share of the target's opening, by weight, that this page has",
    "entry_on_page": "the same for the entry's opening",
    "anchor_in_opening": "the share of the anchor that the target opens with",
    "title_in_sentence": "the share of the target's name that the anchor's sentence has",
    "title_on_page": "the same for this page",
    "shown_in_sentence": "the share that the sentence has of the title that readers see",
    "shown_on_page": "the same for this page",
    "titles_shared": "the same for this page's own names",
    "title_in_headings": "the same for its best heading",
    "sense_lead": "the sentence's weight in the opening, less the best other target's",
}

_MOST_NAMES, _MOST_HEADINGS = 4, 40


class _Context(NamedTuple):
    """The text's words' hashes, their weights by hash, its sentences, and its sorted forms.

    `marks` has, by hash, the last opening that had it, counted from 1.
    """

    hashes: Array
    weights: Array
    sentences: Array
    forms: Array
    marks: Array
    leaders: Array


def describe_entries(
    query: Query, text: Text, fitting: Fitting, sentences: Array, kept: Array, rows: Array
) -> None:
    hashes, weights = stem_hashes(text.tokens.words), np.zeros(STEM_HASHES, np.float32)
    weights[hashes] = fitting.weights
    forms, leaders = np.sort(fitting.names.forms, None), np.zeros((len(text.found.anchors), 2))
    context = _Context(hashes, weights, sentences, forms, np.zeros(STEM_HASHES, np.int32), leaders)
    _describe(text, fitting, context, query.number, kept, rows)


@kernel
def _describe(
    text: Text, fitting: Fitting, context: _Context, page: int, kept: Array, rows: Array
) -> None:
    entries = fitting.names.entries.rows
    for number in range(len(kept)):
        pair, row, place = (
            text.found.candidates[kept[number]],
            rows[number],
            place_of(text, kept[number]),
        )
        target, meant = signed(pair["target"]), fitting.entries[kept[number]]
        entry, top = entries.items[meant], entries.items[entries.offsets[target]]
        for link in fitting.deep_links.items[deep_links_of(fitting, target)]:
            row["deep_links"] += is_seen(fitting, link)
            row["entry_links"] += is_seen(fitting, link) and link["section"] == entry["section"]
        row["entry_words"], row["entry_number"] = entry["words"], meant - entries.offsets[target]
        row["target_entries"] = size_of(entries, target)
        row["opening_in_sentence"], _, row["entry_on_page"] = _compare(
            text, context, entry, 2 * number + 1, place
        )
        shares = _compare(text, context, top, 2 * number + 2, place)
        row["top_in_sentence"], row["anchor_in_opening"], row["opening_on_page"] = shares
        _compare_names(fitting, context, (page, target), place, row)
        best, sense = context.leaders[pair["anchor"]], row["opening_in_sentence"]
        best[0], best[1] = max(best[0], sense), max(best[1], min(best[0], sense))
    for number in range(len(kept)):
        best = context.leaders[text.found.candidates[kept[number]]["anchor"]]
        sense = rows[number]["opening_in_sentence"]
        rows[number]["sense_lead"] = sense - (best[1] if sense == best[0] else best[0])


@part
def _compare(
    text: Text, context: _Context, entry: Record, mark: int, place: tuple[int, int]
) -> tuple[float, float, float]:
    """What an entry's opening shares with the rest of the sentence, the anchor, and the page."""
    in_anchor = in_sentence = on_page = 0.0
    count, (first, end) = 1, place
    for stem in entry["opening"]:
        if stem and context.marks[stem] != mark:
            context.marks[stem], on_page, count = mark, on_page + context.weights[stem], count + 1
    for token in range(first, end):
        in_anchor += context.marks[context.hashes[text.tokens.word[token]]] == mark
    for token in range(first, end):
        context.marks[context.hashes[text.tokens.word[token]]] = 0
    start, stop = sentence_round(context.sentences, first, end)
    for token in range(start, stop):
        stem = context.hashes[text.tokens.word[token]]
        if context.marks[stem] == mark:
            context.marks[stem], in_sentence = 0, in_sentence + context.weights[stem] ** 2
    return in_sentence, in_anchor / (end - first), on_page / count


@part
def _compare_names(
    fitting: Fitting, context: _Context, pages: tuple[int, int], place: tuple[int, int], row: Record
) -> None:
    names, lists, (page, target) = fitting.names, fitting.names.entries.names, pages
    start, stop = sentence_round(context.sentences, place[0], place[1])
    row["titles_shared"] = row["title_in_headings"] = UNKNOWN
    titles = lists.items[lists.offsets[target] : lists.offsets[target + 1]][:_MOST_NAMES]
    for number, name in enumerate(titles):
        if name["is_section"]:
            break
        in_sentence = on_page = 0
        for token in range(start, stop):
            word = place_in(names, name, token, in_sentence)
            if word != ABSENT:
                in_sentence |= 1 << word
        for word in range(signed(name["size"])):
            at = min(np.searchsorted(context.forms, name["words"][word]), len(context.forms) - 1)
            on_page |= (context.forms[at] == name["words"][word]) << word
        row["title_in_sentence"] = max(row["title_in_sentence"], cover(names, name, in_sentence))
        row["title_on_page"] = max(row["title_on_page"], cover(names, name, on_page))
        if number == 0:
            row["shown_in_sentence"] = row["title_in_sentence"]
            row["shown_on_page"] = row["title_on_page"]
        if page != ABSENT:
            for own in lists.items[lists.offsets[page] : lists.offsets[page + 1]][:_MOST_HEADINGS]:
                share = cover(names, name, _shared_words(name, own))
                if own["is_section"]:
                    row["title_in_headings"] = max(row["title_in_headings"], share)
                else:
                    row["titles_shared"] = max(row["titles_shared"], share)


@part
def _shared_words(name: Record, other: Record) -> int:
    """A bit for each word of a name that the other has too."""
    shared = 0
    for place in range(signed(name["size"])):
        for other_place in range(signed(other["size"])):
            shared |= (name["words"][place] == other["words"][other_place]) << place
    return shared
