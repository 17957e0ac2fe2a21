"""Links that a site's or vault's editor would strike out. Like noise, they rank under the rest."""

import re
from typing import NamedTuple

from linkwright.index.index import Index
from linkwright.index.memo import per_index
from linkwright.index.reading import Reading, block_openers
from linkwright.index.view import Query
from linkwright.rank.entry.outline import outline_of
from linkwright.rank.learned.features import IN_FOLDERS
from linkwright.rank.learned.noise import CEILING, is_habit
from linkwright.rank.learned.senses import Place
from linkwright.rank.learned.stages import FirstStage, RerankStage
from linkwright.runtime.kernels import Array

_LOG_NAME = re.compile(
    r"change[ _-]?logs?|release[ _-]?notes|\Areleases\Z|\A(?:changes|what.?s[ _-]new)\b"
    r"|\Arelease[ _-]v?\d+\.\d|更新日志|更新日誌|変更履歴|リリースノート|변경 ?(?:이력|로그)",
    re.IGNORECASE,
)
_RELEASE = re.compile(
    r"\A\W*(?:[^\W\d]+\W+){0,2}v?(?:\d+\.\d+\.[\dx]+|\d{4}-\d\d-\d\d)|\A\W*v\d+\.\d"
)
_LICENCE = re.compile(r"licen[cs]e|copying", re.IGNORECASE)
_FEWEST_RELEASES = 4
_OBSOLETE = re.compile(
    r"\b(?:(?:page|document|article|note|guide|section|content|feature|this)\b[^.\n]{0,30}"
    r"\b(?:is|been|was) (?:now )?(?:deprecated|obsolete|outdated|superseded|moved|merged|removed)"
    r"|has moved|moved (?:to|here)|no longer maintained)\b|\{\{[^{}]*(?:deprecated|obsolete)"
    r"|^\W*(?:(?:status|title|tags)\W.*)?(?:deprecated|obsolete)\b",
    re.IGNORECASE | re.MULTILINE,
)
_LONGEST_STUB = 80
_HUB_PAGES, _HUB_SPREAD = 10, 0.3
_CODE_USES, _DECLINED_PAGES, _DECLINED_GAMMA = 2, 10, 0.06
_LINKED_PAGES = 0.25
"""Where fewer of the pages link in prose, that a word is not linked says nothing."""


class _Row(NamedTuple):
    """The features that the rules read."""

    pages: float
    spread: float
    links: float
    gamma: float
    stem_gamma: float
    words: float
    code: float
    entry_level: float
    name: float
    name_cover: float


_COLUMNS = [IN_FOLDERS.index(name) for name in _Row._fields]


def is_tasteless(query: Query, stage: FirstStage, reranked: RerankStage, scores: Array) -> Array:
    """Which of the reranked candidates are. Those far under the ceiling are not examined."""
    is_likely = scores > CEILING * 0.8
    if (
        not is_likely.any()
        or is_changelog(query)
        or _LICENCE.fullmatch(query.reading.batch.titles[0])
    ):
        return is_likely
    pairs = stage.text.found.candidates[reranked.kept[is_likely]]
    spans = stage.text.found.spans[stage.text.best_spans[pairs["anchor"]]]
    rows = map(_Row._make, reranked.matrix[is_likely][:, _COLUMNS].tolist())
    is_linked = query.index.manifest["anchored_pages"] > _LINKED_PAGES * len(query.index)
    links = zip(pairs["target"].tolist(), spans[["first", "end"]].tolist(), rows, strict=True)
    is_likely[is_likely] = [
        (is_linked and _is_declined(query, span[0], row))
        or _is_obsolete_stub(query.index, target)
        or (row.entry_level > 0 and _is_kind_of_change(query, target, span))
        or _is_poor(Place(query, *span), target, row)
        for target, span, row in links
    ]
    return is_likely


def _is_declined(query: Query, token: int, row: _Row) -> bool:
    """Is it one word of prose that the collection's authors have shown that they do not link?"""
    if row.words > 1 or row.code:
        return False
    word = query.reading.tokens.word[token]
    uses, cues = query.word_counts[word], query.cue_counts[word]
    if cues["in_code"] >= _CODE_USES and uses["in_link"] <= cues["code_in_link"]:
        return True  # The target is the function `filter`, and the word is just a word.
    is_seldom = row.pages >= _DECLINED_PAGES and max(row.gamma, row.stem_gamma) < _DECLINED_GAMMA
    return row.entry_level > 0 and is_seldom


def _is_poor(place: Place, target: int, row: _Row) -> bool:
    is_hub = row.pages >= _HUB_PAGES and row.spread > _HUB_SPREAD
    if not is_habit(row.links, row.gamma) and (is_hub or place.is_verb()):
        return True
    is_known = row.name > 0 or row.name_cover == 1 or row.links > 0
    return place.is_scrap(is_known) or place.is_foreign(target)


def is_changelog(query: Query) -> bool:
    """Is the page called so, or are many of its headings versions or dates?"""
    batch = query.reading.batch
    headings = zip(batch.heading_titles, batch.headings["level"].tolist(), strict=True)
    return _is_log(query.page.id, batch.titles[0], list(headings))


@per_index(1 << 12)
def _is_stored_log(index: Index, page: int) -> bool:
    headings = [(section.title, section.level) for section in outline_of(index, page).sections]
    return _is_log(index.ids.string(page), index.titles.string(page), headings)


def _is_log(page_id: str, title: str, headings: list[tuple[str, int]]) -> bool:
    if any(map(_LOG_NAME.search, (title, *page_id.rsplit(".", 1)[0].split("/")))):
        return True
    releases = [level for heading, level in headings if _RELEASE.match(heading)]
    levels = set(releases)
    beside = sum(level in levels for _, level in headings)
    return len(releases) >= _FEWEST_RELEASES and 2 * len(releases) > beside


def _is_kind_of_change(query: Query, target: int, span: tuple[int, int]) -> bool:
    """Do words such as "bug fixes" lead into a changelog, where every release has that heading?"""
    tokens = query.reading.tokens
    words = query.page.text[tokens.start[span[0]] : tokens.end[span[1] - 1]]
    return not any(map(str.isdigit, words)) and _is_stored_log(query.index, target)


def are_labels(reading: Reading, spans: Array) -> Array:
    """Which spans stand alone on their line, as a heading does."""
    opens_block, codes = block_openers(reading), reading.batch.text.codes
    stops = reading.tokens.end[spans["end"] - 1]
    # A definition list's term has its colon on the next line.
    is_term = (codes[stops] == ord("\n")) & (codes.take(stops + 1, mode="clip") == ord(":"))
    return opens_block[spans["first"]] & (opens_block[spans["end"]] | is_term)


@per_index(1 << 12)
def _is_obsolete_stub(index: Index, page: int) -> bool:
    is_short = index.tables.pages["words"][page] < _LONGEST_STUB
    return bool(is_short and _OBSOLETE.search(index.page(page).text))
