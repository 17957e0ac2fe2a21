"""Markdown, as CommonMark, note apps and site generators read it."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from linkwright.errors import NotAPageError
from linkwright.formats.base import Format
from linkwright.formats.document import Document, out_of_prose
from linkwright.formats.markdown import see_also
from linkwright.formats.markdown.events import Painter
from linkwright.formats.markdown.extensions import mask_extensions
from linkwright.formats.markdown.headings import sections_of
from linkwright.formats.markdown.ids import (
    is_built_in_part,
    macro_arguments,
    macro_names,
    made_ids,
    written_ids,
)
from linkwright.formats.markdown.outlines import (
    property_links,
    with_properties,
    with_queries_as_tags,
)
from linkwright.formats.markdown.spelling import MarkdownSpeller
from linkwright.formats.markdown.templates import Templates
from linkwright.formats.markdown.terms import term_names, terms_of
from linkwright.formats.markdown.wikilinks import label_places, wikilinks_in
from linkwright.formats.see_also import ListConvention, Slot
from linkwright.formats.switches import fix_switched_off
from linkwright.sites.base import FOLDER_PAGES
from linkwright.sites.dialect import Dialect
from linkwright.sites.front_matter import FrontMatter, read_front_matter
from linkwright.text.roles import CODE, PROSE, ROLE
from linkwright.types import Link, NameKind, Page, Trait
lazy from linkwright.formats.markdown.myst import Myst

_LONE_RETURN = re.compile(r"\r(?!\n)")
_MOVED_NOTICE = re.compile(r"\b(?:deprecated|moved|merged|renamed)\b", re.IGNORECASE)
_REFRESH = re.compile(r"""<meta http-equiv=["']?refresh""", re.IGNORECASE)
_LONGEST_NOTICE = 500
_PLAIN_PROSE = re.compile(
    b"[%b]+" % re.escape(bytes(role for role in range(256) if role & (ROLE | CODE) == PROSE))
)


class Markdown(Format):
    speller = MarkdownSpeller
    link_styles = ("wikilink", "path", "reference", "url")
    label_places = staticmethod(label_places)
    mentions = staticmethod(macro_arguments)
    macros = staticmethod(macro_names)

    def parse(self, page: Page) -> Document:
        text, dialect = _LONE_RETURN.sub("\n", page.text), self.site.dialect
        front_matter = read_front_matter(text, page.id, dialect.bare_front_matter)
        if front_matter.is_plugin_file:
            raise NotAPageError("plug-in file")
        document = Document.blank(page)
        myst = self._myst(document, text)
        painter = Painter(document, myst.open_up(front_matter.end) if myst else text, dialect)
        painter.paint(front_matter.end)
        if myst:
            myst.read_roles(painter.verbatim)
        document.links += wikilinks_in(text, front_matter.end, dialect.wikilinks)
        if dialect.is_outline:
            front_matter = with_properties(front_matter, text)
            document.links += property_links(text, painter.verbatim)
            document.links = with_queries_as_tags(document.links, text)
        templates = Templates(document, painter.verbatim, self.settings.link_macros, dialect)
        mask_extensions(painter, templates, front_matter.end)
        document.mask_addresses()
        _unlist_bare_links(document, painter.block_starts)
        fix_switched_off(document, painter.verbatim)
        document.sections = sections_of(painter.headings, dialect)
        document.terms += terms_of(document, dialect)
        document.tags += front_matter.listed("tags", "tag", "categories", "category")
        document.traits = self.site.traits_of(page.id, front_matter)
        if _is_moved_notice(document, front_matter.end):
            document.traits |= Trait.NO_TARGET
        _name(document, front_matter, dialect, self.site.menu_title(page.id))
        document.front_matter = front_matter.only(self.site.fields_read, page.id)
        if myst:
            myst.finish(painter.verbatim)
        return document

    def _myst(self, document: Document, text: str) -> Myst | None:
        """A read-me above the site's folder is plain Markdown."""
        settings = self.site.dialect.directives
        if not settings or self.site.path_of(document.page.id).startswith("../"):
            return None
        return Myst(document, text, settings)

    def see_also_slots(self, document: Document, convention: ListConvention) -> Iterator[Slot]:
        return see_also.slots(document, convention)

    def labels(self, title: str) -> Iterator[str]:
        return see_also.labels(title)

    def ids(self, document: Document) -> set[str] | None:
        text = document.page.text
        added = self.site.dialect.more_ids(text, document.sections)
        if added is None or is_built_in_part(text) or (made := made_ids(document)) is None:
            return None
        terms = () if self.site.name else term_names(document)
        return {*added, *made, *terms, *written_ids(text), *(super().ids(document) or ())}


def _unlist_bare_links(document: Document, block_starts: list[int]) -> None:
    """Links with no words round them belong to a list of links, and say nothing about prose."""
    text, roles, links = document.page.text, document.roles, list[Link]()
    bounds = [0, *block_starts, len(text)]
    for block, own in groupby(document.links, lambda link: bisect_right(bounds, link.start)):
        runs = _PLAIN_PROSE.finditer(roles, bounds[block - 1], bounds[block])
        has_words = any(any(map(str.isalpha, text[run.start() : run.end()])) for run in runs)
        links += [link if has_words else out_of_prose(link) for link in own]
    document.links = links


def _name(document: Document, front_matter: FrontMatter, dialect: Dialect, in_menu: str) -> None:
    *folders, name = document.page.id.split("/")
    stem = posixpath.splitext(name)[0]
    file_name = document.page.title or stem
    if dialect.page_name:
        file_name = dialect.page_name(file_name)
    else:
        is_folder_page = stem.lower() in FOLDER_PAGES and folders and folders[-1]
        file_name = (folders[-1] if is_folder_page else file_name).replace("_", " ")
    first = document.leading_heading
    is_title = first and first.level == 1 and first.title and not dialect.is_outline
    leading = [first.title] if first and is_title else []
    titles = [*front_matter.strings("title"), *leading, *filter(None, [in_menu]), file_name]
    titles += front_matter.menu_titles
    document.title = titles[0]
    document.names = [(title, NameKind.TITLE) for title in dict.fromkeys(titles)]
    document.names += [(alias, NameKind.ALIAS) for alias in front_matter.aliases]
    document.names += [(s.title, NameKind.HEADING) for s in document.sections[len(leading) :]]


def _is_moved_notice(document: Document, body_start: int) -> bool:
    """A few words that say so, and the one link to where the page went; or a refresh."""
    body = document.page.text[body_start:]
    is_short = len(body) < _LONGEST_NOTICE and len(document.links) == 1
    if len(body) < _LONGEST_NOTICE and _REFRESH.search(body):
        return True
    return is_short and any(_MOVED_NOTICE.search(section.title) for section in document.sections)
