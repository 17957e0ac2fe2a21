"""Say what is wrong with a link, and what it was likely meant to be. This is advice, not proof."""

import posixpath
import re
from collections.abc import Sequence

lazy from rapidfuzz import fuzz, process
lazy from rapidfuzz.distance import OSA

from linkwright.formats.document import section_key
from linkwright.index.index import Index
from linkwright.index.memo import per_index
from linkwright.report.survey import Fault
from linkwright.report.verdicts import is_attachment
from linkwright.resolve.convention import manner_of
from linkwright.resolve.paths import FOLDER_PAGE, PAGE_SUFFIX
from linkwright.resolve.sitemap import Sitemap
from linkwright.resolve.titles import NOWHERE
from linkwright.sites.base import relative_path
from linkwright.sites.front_matter import NO_FRONT_MATTER
from linkwright.text.alphabet import fold

_MOST_COMPARISONS, _MOST_LOOKUPS = 20_000_000, 10_000
_LONGEST_NAME = 300
_NUMBERS = re.compile(r"\d+|\b[IVX]+\b")


class Adviser:
    """Words the faults of one report. Only so many get a search for the name that was meant."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._comparisons_left, self._lookups_left = _MOST_COMPARISONS, _MOST_LOOKUPS

    def explain(self, fault: Fault, pages: int) -> tuple[str, str]:
        """The message and the fix for a fault that this many pages have."""
        if fault.kind == "broken-fragment":
            return self._broken_fragment(fault)
        if fault.kind == "broken-link":
            return self._broken_link(fault)
        meant = self.page_meant(fault)
        linking = "1 page links" if pages == 1 else f"{pages:,} pages link"
        message = f"{linking} to {fault.link.name}, which does not exist."
        if meant == NOWHERE:
            return message, "Write the page."
        return message, f"Link to {self._index.ids.string(meant)}, or write the page."

    def page_meant(self, fault: Fault) -> int:
        """The page that a link to nothing was likely meant for, or NOWHERE."""
        if fault.kind == "wanted-page":
            return self._meant(fault.link.name, typos=1)
        if is_attachment(fault.link.name):
            return NOWHERE
        meant = fault.target if fault.target != NOWHERE else self._meant(fault.link.name, typos=3)
        meant = self._in_edition_of(fault.place.page, meant)
        is_itself = meant != NOWHERE and self._index.ids.string(meant) == fault.place.page
        return NOWHERE if is_itself else meant

    def fragment_meant(self, fault: Fault) -> str | None:
        """What a broken fragment was likely meant to be."""
        fragment, key = fault.link.fragment, section_key(fault.link.fragment)
        titles = {own: title for title, own in fault.headings if own}
        if not self._may_compare(len(titles)):
            return None
        longer = [own for own in titles if key and section_key(own).startswith(key)]
        better = min(longer, key=len, default=None) or _nearest(fragment, list(titles), 70)
        # A wikilink names a heading as it reads, and not by its slug.
        names_heading = " " in fragment and fault.link.style in ("wikilink", "title")
        return titles[better] if better and names_heading else better

    def _broken_link(self, fault: Fault) -> tuple[str, str]:
        name, sitemap = fault.link.name, self._index.sitemap
        message = f"There is nothing at {name}."
        if fault.missing_folder:
            return f"There is no folder {fault.missing_folder}.", "Add it, or mend the paths."
        if is_attachment(name):
            return message, "Remove the link, or add the file."
        if sitemap and fault.target != NOWHERE and not sitemap.routes[fault.target].is_built:
            page_id = self._index.ids.string(fault.target)
            return (
                f"The site's build leaves out {page_id}.",
                "Remove the link, or publish the page.",
            )
        if sitemap and fault.link.role and _seeks_name(sitemap, fault):
            return f"No page defines the name {name}.", "Correct the name, or define it."
        if (meant := self.page_meant(fault)) == NOWHERE:
            return message, "Remove the link, or add the page."
        return message, f"Link to {self._spelled_like(name, fault.place.page, meant)}."

    def _broken_fragment(self, fault: Fault) -> tuple[str, str]:
        page_id = fault.place.page if fault.target < 0 else self._index.ids.string(fault.target)
        message = f"{page_id} has no section #{fault.link.fragment}."
        if better := self.fragment_meant(fault):
            return message, f"Link to #{better}."
        return message, "Link to the page without the fragment."

    def _in_edition_of(self, source_id: str, meant: int) -> int:
        """The page's namesake in the source's own language and version, if it has one."""
        if meant == NOWHERE or not (sitemap := self._index.sitemap):
            return meant
        edition, name = sitemap.route_of(source_id).edition, _name_in(sitemap.routes[meant].path)
        namesakes = [meant, *_names_of(self._index)[0].get(fold(name), ())]
        return next((n for n in namesakes if sitemap.routes[n].edition == edition), NOWHERE)

    def _spelled_like(self, written: str, source_id: str, target: int) -> str:
        target_id, sitemap = self._index.ids.string(target), self._index.sitemap
        if not (sitemap and written.startswith("/")):
            return relative_path(posixpath.dirname(source_id), target_id)
        manner = manner_of(written, sitemap.paths.base)
        by_url = manner.urls(
            sitemap.route_of(source_id), sitemap.routes[target], sitemap.site.base_path
        )
        return next(by_url, None) or manner.site_path(target_id, NO_FRONT_MATTER) or target_id

    def _meant(self, target: str, *, typos: int) -> int:
        """The page with this name in another place or case, or with nearly this name."""
        if self._lookups_left <= 0:
            return NOWHERE
        self._lookups_left -= 1
        index = self._index
        if not index.checkable and (named := index.pages_named(target)):
            return named[0]
        name, (pages, names) = _name_in(target) if index.checkable else target, _names_of(index)
        if fold(name) in pages:
            return pages[fold(name)][0]
        near = _nearest_name(fold(name), names, typos) if self._may_compare(len(names)) else None
        if near is None:
            return NOWHERE
        # "Apollo 12" is no misspelling of "Apollo 11".
        known = index.ids.string(pages[near][0])
        known = _name_in(known) if index.checkable else known
        return pages[near][0] if _NUMBERS.findall(known) == _NUMBERS.findall(name) else NOWHERE

    def _may_compare(self, names: int) -> bool:
        self._comparisons_left -= names
        return self._comparisons_left >= 0


def _seeks_name(sitemap: Sitemap, fault: Fault) -> bool:
    """Is this a reference to a label or a term, which no file's path would mend?"""
    return {own.table for own in sitemap.lookups(fault.place.page, fault.link)} == {"name"}


def _nearest(name: str, names: Sequence[str], cutoff: int) -> str | None:
    """The name that a misspelt one was most likely meant to be."""
    if len(name) > _LONGEST_NAME:
        return None
    found = process.extractOne(fold(name), names, scorer=fuzz.ratio, score_cutoff=cutoff)
    return found[0] if found else None


def _nearest_name(name: str, names: Sequence[str], typos: int) -> str | None:
    near = _nearest(name, names, cutoff=85)
    return near if near and OSA.distance(name, near) <= typos else None


@per_index(1)
def _names_of(index: Index) -> tuple[dict[str, list[int]], list[str]]:
    """The pages with each folded name or title, and the names alone."""
    ids, pages = index.ids.strings(), dict[str, list[int]]()
    names = [fold(_name_in(page_id) if index.checkable else page_id) for page_id in ids]
    for number, name in [*enumerate(names), *enumerate(map(fold, index.titles.strings()))]:
        pages.setdefault(name, []).append(number)
    return pages, list(dict.fromkeys(names))


def _name_in(path: str) -> str:
    """The name of a path's file, or of its folder if the file stands for that."""
    *_, folder, file = f"/{path.rstrip('/')}".split("/")
    stem = PAGE_SUFFIX.sub("", file)
    return folder or stem if FOLDER_PAGE.match(stem) else stem
