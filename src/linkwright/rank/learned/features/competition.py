"""The features of competition: how a candidate stands among the others on its page."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT
from linkwright.rank.learned.features.neighbourhoods import LIKELY_LINK, NEIGHBOURS
from linkwright.rank.learned.features.text import Text, phrase_of, place_of
from linkwright.runtime.kernels import Array, Record, kernel, part, signed
from linkwright.text.hashing import empty_slots, slot
from linkwright.text.phrases import LONGEST_PHRASE
from linkwright.text.tokens import BREAK, IN_LABEL

FEATURES = {
    "prior": "its first-stage score",
    "rank": "the candidates on this page with a higher one",
    "mean_gamma": "the mean γ of this page's likely links",
    "expected_links": "the sum of their scores for each hundred words",
    "already_linked": "the share of them that the page has",
    "target_total": "the sum of the scores of all the anchors for this target",
    "target_repeats": "how often the page mentions the target in any way",
    "rival_anchor": "the best score of another anchor for it",
    "rival_distance": "how many words later than that anchor this one is",
    "rival_size": "how many more words that one has",
    "target_seen_before": "the best score of an earlier anchor for the target",
    "outer_anchor": "the best score of a longer one in the same place",
    "inner_anchor": "the best score of a shorter one in the same place",
    "rival_target": "the best score of another target for this anchor",
    "outer": "the best score of a longer phrase that overlaps the anchor",
    "inner": "the best score of a shorter one",
    "left": "the best score just before the anchor",
    "right": "the best score just after it",
    "nearby": "the sum of the scores of the words round it",
    "passage": "the sum of the scores in its passage",
    "passage_linked": "the share of that which is in links",
}

_NEARBY, _PASSAGE = 12, 50
"""In words on either side."""
_LEAST_LIKELY = 0.05
_MOST_RIVALS = 12


class _Scores(NamedTuple):
    """The best score of each anchor and over each token; a chain of rows for each target.

    `sums` runs over the tokens: their scores, and the scores of those in links.
    """

    likely: int
    by_anchor: Array
    by_token: Array
    sums: Array
    slots: Array
    latest: Array
    first: Array
    following: Array


def describe_competition(
    text: Text, priors: Array, kept: Array, likely: int, linked: Array, rows: Array
) -> Array:
    """Fill in the rows of the `kept` candidates, given best first. Returns the likely links.

    Those after the first `likely` are rivals only to the other anchors of their own target.
    """
    slots, likely_links, words = (
        empty_slots(len(kept)),
        np.zeros(NEIGHBOURS, LIKELY_LINK),
        len(text.tokens.word),
    )
    scores = np.zeros(len(text.found.anchors)), np.zeros(words), np.zeros((words + 1, 2))
    page = _Scores(likely, *scores, slots, *np.empty((3, len(slots)), np.int64))
    return likely_links[: _describe(text, priors, kept, linked, page, likely_links, rows)]


@kernel
def _describe(
    text: Text,
    priors: Array,
    kept: Array,
    linked: Array,
    page: _Scores,
    likely_links: Array,
    rows: Array,
) -> int:
    for number in range(len(kept)):
        rows[number]["prior"], rows[number]["rank"] = priors[kept[number]], number
    expected, count = _chain_targets(text, kept, page, likely_links, rows)
    _score_tokens(text, page)
    present = known = gammas = 0.0
    for target in linked:
        place = slot(page.slots, signed(target) + 1)
        present += rows[page.first[place]]["prior"] if _is_likely(page, place) else 0
        for likely in likely_links[:count]:
            likely["weight"] = 1 if likely["page"] == target else likely["weight"]
    for row in rows[: page.likely]:
        known += row["prior"] * (row["pages"] > 0)
        gammas += row["prior"] * (row["pages"] > 0) * row["gamma"]
    for number in range(len(kept)):
        row, anchor = rows[number], text.found.candidates[kept[number]]["anchor"]
        row["mean_gamma"], row["already_linked"] = gammas / (known + 1), present / (expected + 1)
        row["expected_links"] = 100 * expected / len(text.tokens.word)
        bounds = text.found.anchors[anchor]
        for rival in range(bounds["first_candidate"], bounds["end_candidate"]):
            row["rival_target"] = max(row["rival_target"], priors[rival] * (rival != kept[number]))
        _describe_other_anchors(text, kept, number, page, rows)
        _describe_overlaps(text, signed(text.best_spans[anchor]), page, row)
        _describe_passage(text, kept[number], page, row)
    return count


@part
def _chain_targets(
    text: Text, kept: Array, page: _Scores, likely_links: Array, rows: Array
) -> tuple[float, int]:
    """Chain each target's rows, and list the likely links. Returns the expected and the listed."""
    expected, count = 0.0, 0
    for number in range(len(kept)):
        pair, prior = text.found.candidates[kept[number]], rows[number]["prior"]
        place = slot(page.slots, signed(pair["target"]) + 1)
        if number >= page.likely:
            following = rows[page.latest[place]]["rank"] + 1 if page.slots[place] else 0
            rows[number]["rank"], prior = max(page.likely, following), np.float32(0)
        page.by_anchor[pair["anchor"]] = max(page.by_anchor[pair["anchor"]], prior)
        if page.slots[place]:
            page.following[page.latest[place]] = number
        else:
            page.slots[place], page.first[place] = pair["target"] + 1, number
            expected += prior
            if count < len(likely_links) and prior > _LEAST_LIKELY:
                likely = likely_links[count]
                likely["page"], likely["weight"] = pair["target"], prior
                likely["phrase"] = phrase_of(text.found.anchors[pair["anchor"]])
                count += 1
        page.latest[place], page.following[number] = number, ABSENT
    return expected, count


@part
def _is_likely(page: _Scores, place: int) -> bool:
    return bool(page.slots[place] and page.first[place] < page.likely)


@part
def _score_tokens(text: Text, page: _Scores) -> None:
    for span in text.found.spans:
        for token in range(span["first"], span["end"]):
            page.by_token[token] = max(page.by_token[token], page.by_anchor[span["anchor"]])
    for token in range(len(page.by_token)):
        score, is_linked = page.by_token[token], text.tokens.flags[token] & IN_LABEL > 0
        page.sums[token + 1, 0] = page.sums[token, 0] + score
        page.sums[token + 1, 1] = page.sums[token, 1] + score * is_linked


@part
def _describe_other_anchors(
    text: Text, kept: Array, number: int, page: _Scores, rows: Array
) -> None:
    row, (first, end) = rows[number], place_of(text, kept[number])
    target = signed(text.found.candidates[kept[number]]["target"])
    other = page.first[slot(page.slots, target + 1)]
    for _ in range(_MOST_RIVALS):
        if other == ABSENT:
            break
        score, (its_first, its_end) = rows[other]["prior"], place_of(text, kept[other])
        row["target_total"] += score
        row["target_repeats"] += rows[other]["repeats"]
        if other != number:
            longer_by = its_end - its_first - (end - first)
            if score > row["rival_anchor"]:
                row["rival_anchor"] = score
                row["rival_distance"], row["rival_size"] = first - its_first, longer_by
            if its_end <= first:
                row["target_seen_before"] = max(row["target_seen_before"], score)
            elif its_first < end and longer_by > 0:
                row["outer_anchor"] = max(row["outer_anchor"], score)
            elif its_first < end:
                row["inner_anchor"] = max(row["inner_anchor"], score)
        other = page.following[other]


@part
def _describe_overlaps(text: Text, place: int, page: _Scores, row: Record) -> None:
    spans = text.found.spans
    first, end, at = spans[place]["first"], spans[place]["end"], place
    while at and spans[at - 1]["first"] > first - LONGEST_PHRASE:
        at -= 1
    while at < len(spans) and spans[at]["first"] < end:
        other, score = spans[at], page.by_anchor[spans[at]["anchor"]]
        if at != place and other["end"] > first:
            if other["first"] >= first and other["end"] <= end:
                row["inner"] = max(row["inner"], score)
            else:
                row["outer"] = max(row["outer"], score)
        at += 1


@part
def _describe_passage(text: Text, candidate: int, page: _Scores, row: Record) -> None:
    gaps, (first, end) = text.tokens.gap, place_of(text, candidate)
    row["left"] = -1 if gaps[first] == BREAK else page.by_token[first - 1]
    row["right"] = -1 if end == len(gaps) or gaps[end] == BREAK else page.by_token[end]
    row["nearby"], _ = _sums_round(page.sums, first, end, signed(_NEARBY))
    scores, linked = _sums_round(page.sums, first, end, signed(_PASSAGE))
    row["passage"], row["passage_linked"] = scores, linked / (scores + 0.5)


@part
def _sums_round(sums: Array, first: int, end: int, reach: int) -> tuple[float, float]:
    low, high = sums[max(0, first - reach)], sums[min(len(sums) - 1, end + reach)]
    return (
        high[0] - sums[end, 0] + (sums[first, 0] - low[0]),
        high[1] - sums[end, 1] + (sums[first, 1] - low[1]),
    )
