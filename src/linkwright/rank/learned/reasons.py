"""Say why, from the same features that gave the score. Each reason is a checkable fact."""

from collections.abc import Iterator
from itertools import chain, islice

from linkwright.rank.learned.features import COLUMN
from linkwright.rank.ranking import link_reason, name_reason
from linkwright.runtime.kernels import Array

_MOST_REASONS = 3
_OFTEN, _SIMILAR = 0.15, 0.1
_COUNTS = ("links", "pages", "gamma", "stem_links", "stem_pages", "stem_gamma")
_TIES = ("links_back", "mentions_back", "similar_link", "similarity")
_COLUMNS = {name: COLUMN[name] for name in _COUNTS + _TIES}


def reasons(row: Array, kinds: Array, is_section: bool) -> list[str]:
    """The reasons for a row of either stage's features, given its kinds of name by match level."""
    values, levels = row.tolist(), kinds.tolist()
    features = {name: values[at] if at < len(values) else 0 for name, at in _COLUMNS.items()}
    found = _reasons(features, *levels)
    if not (any(levels) or features["links"] or features["stem_links"]):
        name = "a heading or term in the target" if is_section else "the target's name or headings"
        found = chain([f"shares words with {name}"], found)
    return list(islice(found, _MOST_REASONS))


def _reasons(row: dict[str, float], exact: int, stem: int, root: int) -> Iterator[str]:
    links = _link_reason(row)
    is_named = exact or stem or root
    links_lead = links and (max(row["gamma"], row["stem_gamma"]) >= _OFTEN or not is_named)
    if links and links_lead:
        yield links
    if is_named:
        yield name_reason(is_named, is_exact=exact > 0)
    if row["links_back"]:
        yield "the target links back here"
    elif row["mentions_back"]:
        yield "the target mentions this page"
    if row["similar_link"] >= _OFTEN:
        yield "similar pages link there"
    if row["similarity"] >= _SIMILAR:
        yield "the two pages share keywords"
    if links and not links_lead:
        yield links


def _link_reason(row: dict[str, float]) -> str | None:
    if row["links"]:
        return link_reason(int(row["links"]), int(row["pages"]), is_exact=True)
    if row["stem_links"]:
        return link_reason(int(row["stem_links"]), int(row["stem_pages"]), is_exact=False)
    return None
