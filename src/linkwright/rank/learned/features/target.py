"""The features of a target: its size, its links, and how the collection uses its title."""

from linkwright.index.arrays import ABSENT, find, size_of
from linkwright.index.view import LeaveOneOutView, links_into
from linkwright.rank.learned.features.text import burstiness, capitalisation_rate, share_of_pages
from linkwright.runtime.kernels import Record, part
from linkwright.types import Trait

FEATURES = {
    "inlinks": "the pages that link to the target",
    "inlink_rate": "those, for each page that has the target's title",
    "inlinks_per_mention": "those, for each page that has this anchor",
    "target_words": "the target's length",
    "target_links": "its links in prose",
    "title_words": "the words of its title",
    "title_share": "the anchor's words, for each of those",
    "title_spread": "the share of pages that have its title",
    "title_capitalisation": "how often a title of one word is capitalised inside a sentence",
    "title_burstiness": "how often a page that has that word uses it",
    "disambiguates": "whether the target is a disambiguation page",
}

_DISAMBIGUATION = int(Trait.DISAMBIGUATION)


@part
def describe_target(view: LeaveOneOutView, target: int, row: Record) -> None:
    """Fill in a row that already has its anchor's features."""
    tables, inlinks, page = view.tables, links_into(view, target), view.tables.pages[target]
    phrase, word = find(tables.dictionary.phrases, page["title"]), find(tables.words, page["title"])
    title_pages = 0 if phrase == ABSENT else size_of(tables.mentions, phrase)
    row["title_capitalisation"] = capitalisation_rate(view, word)
    row["title_burstiness"] = burstiness(view, word)
    row["inlinks"], row["inlink_rate"] = inlinks, inlinks / (title_pages + 1)
    row["inlinks_per_mention"] = inlinks / (max(row["pages"], row["stem_pages"], 0) + 1)
    row["target_words"] = page["words"]
    row["target_links"] = size_of(tables.prose_links, target)
    row["title_words"] = page["title_words"]
    row["title_share"] = row["words"] / max(page["title_words"], 1)
    row["title_spread"] = share_of_pages(view, title_pages)
    row["disambiguates"] = page["traits"] & _DISAMBIGUATION > 0
