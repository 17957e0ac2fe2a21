"""The features of how an anchor fits its target's names. The best fit says which entry is meant."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT, Csr, size_of
from linkwright.index.entries import word_weights
from linkwright.index.names import Names, cover, forms_at, place_in, weight_of
from linkwright.index.view import Query
from linkwright.rank.learned.features.text import UNKNOWN, Text, place_of
from linkwright.runtime.kernels import Array, Record, kernel, part, signed
from linkwright.text.code import IN_CODE, sigil_at
from linkwright.text.phrases import EXACT

FEATURES = {
    "code": "the share of the anchor's words that are code",
    "sigil": "the sign that the code has before or after its name",
    "fit": "how well the anchor fits the target's best name",
    "name_cover": "the share of that name, by weight, that the anchor has",
    "anchor_cover": "the share of the anchor that the name has",
    "fit_weight": "the weight of the words that they share",
    "fit_exact": "the share of those that are spelled alike",
    "fit_ordered": "whether they come in the same order",
    "fit_ends": "whether they start the name, and whether they end it",
    "fit_sigil": "whether the code and the name have the same sign",
    "name_words": "the words of that name",
    "title_cover": "the most that the anchor has of one of the page's own names",
    "shown_cover": "the share that it has of the title that readers see",
    "sections_fitting": "the target's headings that have half of their weight in the anchor",
    "entry_level": "the level of the heading or term that is meant; 0 for the top",
    "entry_is_reference": "whether that is a function, an option, a term or the like",
    "entry_is_code": "whether its title looks like code",
    "entry_votes": "the links that lead these words there",
    "titles_with_word": "the names of pages that have the anchor's rarest word",
    "headings_with_word": "the same for headings",
    "fit_lead": "the fit, less the best of the anchor's other targets",
    "own_fit": "how well the anchor fits a name or heading of this very page",
}

_MOST_NAMES_READ, _MOST_LINKS_READ = 32, 512
_TOP_BONUS, _SIGIL_BONUS, _REFERENCE_BONUS = 0.1, 0.1, 0.15
_HALF = 0.5

WHOLE_FIT = {
    **dict.fromkeys(("name_cover", "anchor_cover", "title_cover", "fit_exact", "fit_ordered"), 1.0),
    **dict.fromkeys(("fit_weight", "name_words", "titles_with_word", "fit_lead"), 1.0),
    "shown_cover": 1.0,
    "fit": 1 + _TOP_BONUS,
    "fit_ends": 3.0,
}
"""What a page's own name has, at the least."""


class Fitting(NamedTuple):
    """What fits are measured with, and the entry that each candidate is found to mean.

    `weights` are those of the text's distinct words. Links out of `hidden[0]` and `hidden[1]`, and
    into `hidden[2]`, do not count.
    """

    names: Names
    weights: Array
    roles: Array
    phrase_keys: Array
    deep_links: Csr
    hidden: Array
    entries: Array


def describe_fit(query: Query, text: Text, rows: Array) -> Fitting:
    index, holdout = query.index, query.holdout
    fitting = Fitting(
        query.names,
        word_weights(query.word_counts["pages"], len(index)),
        query.reading.batch.roles,
        index.tables.dictionary.phrases.keys,
        index.deep_links,
        np.array([query.view.page, holdout.out_of, holdout.into]),
        np.empty(len(rows), np.int32),
    )
    _describe(fitting, text, rows)
    return fitting


@kernel
def _describe(fitting: Fitting, text: Text, rows: Array) -> None:
    for anchor in text.found.anchors:
        candidates = range(anchor["first_candidate"], anchor["end_candidate"])
        first, end = place_of(text, signed(anchor["first_candidate"]))
        rarest, code = _rarest_name_word(fitting.names, first, end), 0.0
        for token in range(first, end):
            code += (text.tokens.flags[token] & IN_CODE > 0) / (end - first)
        sigil = sigil_at(text.codes, fitting.roles, text.tokens, first, end)
        own = best = second = 0.0
        for candidate in candidates:
            row, pair = rows[candidate], text.found.candidates[candidate]
            row["code"], row["sigil"] = code, sigil
            entry = _fit_target(fitting, signed(pair["target"]), (first, end, rarest), row)
            entry = _voted_entry(fitting, anchor, pair, entry, row)
            fitting.entries[candidate], meant = entry, fitting.names.entries.rows.items[entry]
            row["entry_level"], row["entry_is_reference"] = meant["level"], meant["is_reference"]
            row["entry_is_code"] = meant["is_code"]
            if pair["target"] == fitting.hidden[0]:
                own = row["fit"]
            else:
                best, second = max(best, row["fit"]), max(second, min(best, row["fit"]))
        for candidate in candidates:
            row = rows[candidate]
            row["fit_lead"] = row["fit"] - (second if row["fit"] == best else best)
            row["own_fit"] = own


@part
def _rarest_name_word(names: Names, first: int, end: int) -> int:
    """The token whose forms the fewest headings have, or ABSENT if none has any."""
    rarest, fewest = ABSENT, 0
    for token in range(first, end):
        headings = _names_with(names, token, signed(1))
        if headings and (rarest == ABSENT or headings < fewest):
            rarest, fewest = token, headings
    return rarest


@part
def _names_with(names: Names, token: int, is_section: int) -> int:
    count = 0
    for form in forms_at(names, token):
        if form != ABSENT:
            count += size_of(names.entries.postings, 2 * form + is_section)
    return count


@part
def _fit_target(fitting: Fitting, target: int, anchor: tuple[int, int, int], row: Record) -> int:
    """Describe the best fit among a target's names, and return its entry."""
    entries, (first, end, rarest) = fitting.names.entries, anchor
    start, stop = entries.names.offsets[target], entries.names.offsets[target + 1]
    entry = top = signed(entries.rows.offsets[target])
    for at in range(start, min(stop, start + _MOST_NAMES_READ)):
        if entries.names.items[at]["is_section"]:
            break
        _fit_name(fitting, entries.names.items[at], first, end, row)
        if at == start:
            row["shown_cover"] = row["title_cover"]
    word = first if rarest == ABSENT else rarest
    row["titles_with_word"] = _names_with(fitting.names, word, signed(0))
    row["headings_with_word"] = _names_with(fitting.names, word, signed(1))
    for form in forms_at(fitting.names, word):
        if form == ABSENT:
            continue
        lists = entries.postings.offsets[2 * form + 1 : 2 * form + 3]
        listed = entries.postings.items[lists[0] : lists[1]]
        for at in listed[np.searchsorted(listed, start) :][:_MOST_NAMES_READ]:
            if at >= stop:
                break
            if _fit_name(fitting, entries.names.items[at], first, end, row):
                is_telling = row["anchor_cover"] == 1 and (row["code"] or end - first > 1)
                is_meant = row["name_cover"] >= _HALF or is_telling
                entry = signed(entries.names.items[at]["entry"]) if is_meant else top
    return entry


@part
def _fit_name(fitting: Fitting, name: Record, first: int, end: int, row: Record) -> bool:
    """Describe the anchor's fit to a name, if it is the best so far. Returns whether it is."""
    names, used, shared, exact, last, is_ordered = fitting.names, 0, 0, 0, ABSENT, True
    inside = whole = 0.0
    for token in range(first, end):
        word, place = names.tokens.word[token], place_in(names, name, token, used)
        whole += fitting.weights[word]
        if place != ABSENT:
            used, shared, inside = used | 1 << place, shared + 1, inside + fitting.weights[word]
            exact += names.forms[word, 0] == name["words"][place]
            is_ordered, last = is_ordered and place > last, place
    if not used:
        return False
    share, same_sigil = cover(names, name, used), row["code"] > 0 and name["sigil"] == row["sigil"]
    fit = share * (1 + inside / whole) / 2 * (0.9 + 0.1 * exact / shared)
    fit *= 1 + _SIGIL_BONUS * same_sigil
    if not name["is_section"]:
        row["title_cover"], fit = max(row["title_cover"], share), fit * (1 + _TOP_BONUS)
    else:
        row["sections_fitting"] += share >= _HALF
        is_reference = names.entries.rows.items[name["entry"]]["is_reference"]
        fit *= 1 + _REFERENCE_BONUS * (is_reference and row["code"] > 0 and row["title_cover"] < 1)
    if np.float32(fit) <= row["fit"]:
        return False
    row["fit"], row["name_cover"], row["anchor_cover"] = fit, share, inside / whole
    row["fit_weight"], row["fit_exact"] = weight_of(names, name, used), exact / shared
    row["fit_ordered"], row["name_words"] = is_ordered, name["size"]
    row["fit_ends"] = (used & 1) + 2 * (used >> (name["size"] - 1))
    row["fit_sigil"] = same_sigil * (1 + (name["sigil"] > 0)) if row["code"] else UNKNOWN
    return True


@part
def deep_links_of(fitting: Fitting, target: int) -> slice:
    """Where some of the links to a target's sections are. Check each with `is_seen`."""
    start, end = fitting.deep_links.offsets[target], fitting.deep_links.offsets[target + 1]
    most = 0 if target == fitting.hidden[2] else _MOST_LINKS_READ
    return slice(start, min(end, start + most))


@part
def is_seen(fitting: Fitting, link: Record) -> bool:
    return bool(link["source"] != fitting.hidden[0] and link["source"] != fitting.hidden[1])


@part
def _voted_entry(fitting: Fitting, anchor: Record, pair: Record, entry: int, row: Record) -> int:
    """The entry to which most links with these words lead, or else the given one."""
    rows = fitting.names.entries.rows
    top = signed(rows.offsets[pair["target"]])
    # "See the Queue page for an example" may lead to a section, but "Queue" means the page.
    if not pair["links"][EXACT] or (entry == top and row["title_cover"] == 1):
        return entry
    key = fitting.phrase_keys[anchor["rows"][EXACT]]
    links = fitting.deep_links.items[deep_links_of(fitting, signed(pair["target"]))]
    section = lead = deep = 0
    for link in links:  # Boyer and Moore's vote: a majority, if there is one, is left in the lead.
        if link["phrase"] == key and is_seen(fitting, link):
            section, deep = section if lead else link["section"], deep + 1
            lead += 1 if link["section"] == section else -1
    for link in links:
        is_alike = link["phrase"] == key and link["section"] == section
        row["entry_votes"] += is_alike and is_seen(fitting, link)
    at_top = max(pair["links"][EXACT] - deep, 0)
    # That the anchor is much of the page's own name counts as one vote for the top.
    if 2 * row["entry_votes"] > deep + at_top + (entry == top and row["title_cover"] >= _HALF):
        for voted in range(top + 1, rows.offsets[pair["target"] + 1]):
            if rows.items[voted]["section"] == section:
                return voted
    return top if at_top > deep else entry
