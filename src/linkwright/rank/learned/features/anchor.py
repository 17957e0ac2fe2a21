"""The features of an anchor: where it stands, and how the collection uses its words."""

import numpy as np

from linkwright.index.arrays import ABSENT
from linkwright.index.prefetch import prefetch
from linkwright.index.view import LeaveOneOutView
from linkwright.rank.learned.features.match import closeness, describe_match
from linkwright.rank.learned.features.target import describe_target
from linkwright.rank.learned.features.text import (
    UNKNOWN,
    Text,
    burstiness,
    capitalisation_rate,
    is_name_word,
    pages_with_word,
    place_of,
    rarest_word,
    runs_into,
    share_of_pages,
    word_at,
)
from linkwright.runtime.kernels import Array, Record, kernel, part, signed
from linkwright.text.phrases import EXACT, STEM, letters_in
from linkwright.text.roles import EMPHASIS, STRONG, STYLE
from linkwright.text.tokens import BREAK, OPENS_SENTENCE

FEATURES = {
    "smallness": "how far the collection is short of a hundred pages",
    "page_words": "the length of this page",
    "words": "the anchor's words",
    "letters": "its letters",
    "script": "whether it starts with an ideograph, a digit or a letter",
    "shape": "its capitals, and its lenition",
    "repeats": "how often this page has it",
    "position": "the words before it",
    "depth": "how far down the page it is",
    "style": "whether it is bold, italic or in a list",
    "style_runs_on": "whether that emphasis takes in the words beside it",
    "opens_sentence": "whether it starts a sentence",
    "before": "the kind of punctuation before it",
    "after": "the kind of punctuation after it",
    "capitals_before": "the capitalised words among the two that run into it",
    "capitals_after": "the same for the two that it runs into",
    "nested": "the share of its occurrences that lie inside a longer name",
    "pages": "the other pages that have it",
    "stem_pages": "the other pages that have any form of it",
    "spread": "their share of the collection",
    "rarest_word": "the share of pages that have its rarest word",
    "commonest_word": "the same for its commonest word",
    "word_before": "the same for the word before it",
    "word_after": "the same for the word after it",
    "cohesion": "the share of its rarest word's pages that have all of it",
    "burstiness": "how often a page that has its rarest word uses that word",
    "capitalisation": "how often its first word is capitalised inside a sentence",
    "capitalisation_last": "the same for its last word",
    "capitalisation_before": "the same for the word before it",
    "capitalisation_after": "the same for the word after it",
    "link_probability": "the share of the pages with it that link it to anything",
    "stem_link_probability": "the same for any form of it",
    "senses": "the targets that it could have",
    "own_name": "the kind of name that it is of this very page, if any",
}

_ANCHOR_COLUMNS = len(FEATURES)
_PUNCTUATION_KINDS = (" ", "'\u2019", "-", "/", "", '"\u201c\u201d', ".", ":;", "(", ")", ",")
_PUNCTUATION = np.array(
    [
        next((n for n, signs in enumerate(_PUNCTUATION_KINDS, 1) if chr(code) in signs), 5)
        for code in range(128)
    ]
)
_FEW_PAGES = 100


@kernel
def describe_anchors(view: LeaveOneOutView, text: Text, rows: Array, matrix: Array) -> None:
    """Fill in each candidate's anchor, match and target. `matrix` is the same memory as `rows`."""
    for pair in text.found.candidates:
        prefetch(view.tables.pages, pair["target"])
        prefetch(view.tables.prose_backlinks.offsets, pair["target"])
    for anchor in text.found.anchors:
        first, end = place_of(text, signed(anchor["first_candidate"]))
        for token in range(max(0, first - 1), min(end + 1, len(text.tokens.word))):
            prefetch(view.tables.word_counts.rows, word_at(text, token))
            prefetch(view.tables.postings.offsets, word_at(text, token))
    for anchor in text.found.anchors:
        lead = signed(anchor["first_candidate"])
        first, end = place_of(text, lead)
        rows[lead]["smallness"] = max(0, _FEW_PAGES - len(view.tables.pages))
        rows[lead]["own_name"] = _own_name(view, text.found.candidates, anchor)
        _describe_place(text, anchor, first, end, rows[lead])
        _describe_beside(view, text, first, end, rows[lead])
        _describe_use(view, text, anchor, first, end, rows[lead])
        for candidate in range(lead, anchor["end_candidate"]):
            for column in range(_ANCHOR_COLUMNS):
                matrix[candidate, column] = matrix[lead, column]
            describe_match(view, text, candidate, rows[candidate])
            describe_target(
                view, signed(text.found.candidates[candidate]["target"]), rows[candidate]
            )


@part
def _own_name(view: LeaveOneOutView, candidates: Array, anchor: Record) -> int:
    for at in range(anchor["first_candidate"], anchor["end_candidate"]):
        if candidates[at]["target"] == view.page:
            return closeness(candidates[at]["kinds"][EXACT])
    return 0


@part
def _describe_place(text: Text, anchor: Record, first: int, end: int, row: Record) -> None:
    tokens = text.tokens
    row["page_words"], row["words"] = len(tokens.word), anchor["size"]
    row["letters"] = letters_in(tokens, first, end)
    row["script"], row["shape"] = tokens.words[tokens.word[first]]["kind"], anchor["shape"]
    row["repeats"], row["position"], row["depth"] = anchor["spans"], first, first / len(tokens.word)
    row["style"] = tokens.flags[first] & STYLE
    row["opens_sentence"] = tokens.flags[first] & OPENS_SENTENCE > 0
    row["before"] = _punctuation(text, first, tokens.start[first] - 1)
    row["after"] = _punctuation(text, end, signed(tokens.end[end - 1]))
    nested, at = 0, anchor["first_span"]
    while at != ABSENT:
        nested += text.is_nested[at]
        at = text.found.spans[at]["next"]
    row["nested"] = nested / anchor["spans"]
    row["senses"] = anchor["senses"]


@part
def _punctuation(text: Text, token: int, at: int) -> int:
    """The kind of gap before a token, by the character at one end of it."""
    if token == len(text.tokens.gap) or text.tokens.gap[token] == BREAK:
        return len(_PUNCTUATION_KINDS) + 1
    if text.tokens.start[token] == text.tokens.end[token - 1]:
        return 0
    kind = _PUNCTUATION[min(text.codes[at], len(_PUNCTUATION) - 1)]
    # Link and bold syntax must look like the space that it will be to a reader.
    if kind == 1 or kind == 5 or kind == 2:
        if not text.tokens.gap[token]:
            return 1
    return 5 if kind == 1 else kind


@part
def _describe_beside(view: LeaveOneOutView, text: Text, first: int, end: int, row: Record) -> None:
    tokens, emphasis = text.tokens, text.tokens.flags[first] & (STRONG | EMPHASIS)
    row["word_before"] = row["capitalisation_before"] = row["word_after"] = row[
        "capitalisation_after"
    ] = UNKNOWN
    if runs_into(tokens, first):
        word = word_at(text, first - 1)
        row["word_before"] = share_of_pages(view, pages_with_word(view, word))
        row["capitalisation_before"] = capitalisation_rate(view, word)
        row["style_runs_on"] += tokens.flags[first - 1] & emphasis > 0
        further = runs_into(tokens, first - 1) and is_name_word(tokens, first - 2)
        row["capitals_before"] = 2 * is_name_word(tokens, first - 1) + further
    if runs_into(tokens, end):
        word = word_at(text, end)
        row["word_after"] = share_of_pages(view, pages_with_word(view, word))
        row["capitalisation_after"] = capitalisation_rate(view, word)
        row["style_runs_on"] += tokens.flags[end] & emphasis > 0
        further = runs_into(tokens, end + 1) and is_name_word(tokens, end + 1)
        row["capitals_after"] = 2 * is_name_word(tokens, end) + further


@part
def _describe_use(
    view: LeaveOneOutView, text: Text, anchor: Record, first: int, end: int, row: Record
) -> None:
    rarest, most = rarest_word(view, text, first, end), signed(0)
    fewest = pages_with_word(view, rarest)
    for token in range(first, end):
        most = max(most, pages_with_word(view, word_at(text, token)))
    row["rarest_word"] = share_of_pages(view, fewest)
    row["commonest_word"] = share_of_pages(view, most)
    row["burstiness"] = burstiness(view, rarest)
    row["capitalisation"] = capitalisation_rate(view, word_at(text, first))
    row["capitalisation_last"] = capitalisation_rate(view, word_at(text, end - 1))
    pages, stem_pages = signed(anchor["pages"][EXACT]), signed(anchor["pages"][STEM])
    if anchor["rows"][EXACT] == ABSENT:
        pages = fewest - 1 if end - first == 1 else -1
    row["pages"] = pages
    row["stem_pages"] = UNKNOWN if anchor["rows"][STEM] == ABSENT else stem_pages
    row["spread"] = share_of_pages(view, max(pages, stem_pages))
    row["cohesion"] = (max(pages, 0) + 1) / (fewest + 1)
    row["link_probability"] = anchor["links"][EXACT] / (max(pages, 0) + 1)
    row["stem_link_probability"] = anchor["links"][STEM] / (stem_pages + 1)
