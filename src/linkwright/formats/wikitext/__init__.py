"""MediaWiki's wikitext."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

import numpy as np

from linkwright.formats.addresses import mask_addresses
from linkwright.formats.base import Format
from linkwright.formats.document import Batch, Document, Name, plain_address
from linkwright.formats.fragments import HasFragment, in_any_spelling
from linkwright.formats.respelling import Respelling
from linkwright.formats.see_also import ListConvention, Slot
from linkwright.formats.wikitext import see_also
from linkwright.formats.wikitext.dialect import dialect_of, disambiguation_templates
from linkwright.formats.wikitext.headings import fragments, shown, without_entities
from linkwright.formats.wikitext.scan import scan
from linkwright.formats.wikitext.spelling import WikitextSpeller
from linkwright.formats.wikitext.titles import title_keys
from linkwright.runtime.kernels import Array
from linkwright.settings import Settings
from linkwright.sites.base import Site
from linkwright.sites.mediawiki import as_wiki
from linkwright.sites.routes import Address
from linkwright.text.alphabet import alphabet_for, fold
from linkwright.text.hashing import code_points, keys_of
from linkwright.text.roles import ROLE, SILENT
from linkwright.types import Link, NameKind, Page, Section, Trait

_ESCAPABLE_LETTERS = "".join(map(chr, range(0x590)))
"""`[[&eacute;t&eacute;]]` needs the capital of a letter that its page may not hold."""
_MADE_BY_TEMPLATE = re.compile(r".\Z|(?:ref|note|endnote)[A-Z\d_ ]|Reference-")
"""The fragment of a letter of an index, or of a note or citation."""
_ARGUMENT = re.compile(r"""[|{]([^|{}=]{1,200})(?=[|}])|=\s*["']?([^|{}<>"'=\n]{1,200})""")
_NAMING_ARGUMENT = re.compile(r"(?:\|(?:[^|{}\[\]=]{1,60}=)?|\{\{:)([^|{}\[\]<>=]{1,255})(?=[|}])")
"""A template's argument that could be a title, or a page that is included whole."""
_TRANSCLUDED_PAGE = re.compile(r"\{\{\s*(?::|/|#lst|#section|excerpt)", re.IGNORECASE)
_SWITCHES = {
    "disambig": Trait.DISAMBIGUATION,
    "noautolinks": Trait.NO_SOURCE,
    "noautolinktarget": Trait.NO_TARGET,
}


class Wikitext(Format):
    speller = WikitextSpeller
    link_styles = ("title", "url")
    has_kernel = links_by_key = True

    def __init__(self, site: Site, settings: Settings) -> None:
        super().__init__(site, settings)
        self._dialect = dialect_of(as_wiki(site))
        alphabet_for(code_points([_ESCAPABLE_LETTERS]).codes)
        templates = disambiguation_templates(settings.disambiguation_templates).tolist()
        traits = dict.fromkeys(templates, Trait.DISAMBIGUATION)
        traits |= zip(keys_of(list(_SWITCHES)).tolist(), _SWITCHES.values(), strict=True)
        self._tag_traits = {key: int(trait) for key, trait in traits.items()}

    def addresses(self, titles: list[str]) -> Array:
        """The key that a link to each of these titles has, however it is spelled."""
        return title_keys(titles, self._dialect)

    def scan(self, pages: Sequence[Page]) -> Batch:
        sources, titles = [page.text for page in pages], [page.title or page.id for page in pages]
        text = code_points(sources)
        found = scan(text, code_points(titles), self._dialect)
        mask_addresses(text.codes, found.roles)

        def spans(starts: Array, ends: Array) -> list[str]:
            if not len(starts):
                return []
            owners = text.offsets.searchsorted(starts, "right") - 1
            bases = text.offsets[owners]
            columns = owners.tolist(), (starts - bases).tolist(), (ends - bases).tolist()
            return [sources[page][start:end] for page, start, end in zip(*columns, strict=True)]

        deep_links = found.links[found.links["has_fragment"]]
        targets = spans(deep_links["target_start"], deep_links["target_end"])
        headings = spans(found.headings["title_start"], found.headings["title_end"])
        return Batch(
            text=text,
            roles=found.roles,
            links=found.links,
            written=[],
            fragments=[split_target(target)[1] for target in targets],
            headings=found.headings,
            heading_titles=[shown(heading) for heading in headings],
            title_headings=[False] * len(pages),
            tags=found.tags,
            titles=titles,
            names=[Name(page, title, NameKind.TITLE) for page, title in enumerate(titles)],
            placings=[],
            traits=self._traits(found.tags, text.offsets),
        )

    def parse(self, page: Page) -> Document:
        batch = self.scan([page])
        document = Document(page, batch.titles[0], bytearray(batch.roles[:-1].data))
        document.may_have_title_heading = False
        document.names = [(document.title, NameKind.TITLE)]
        document.traits = Trait(int(batch.traits[0]))
        for start in np.flatnonzero(batch.roles[1:] & ROLE == SILENT).tolist():
            if page.text[start] == "&":
                document.shown[start] = chr(batch.text.codes[start])
        for *offsets, target_start, target_end, _, _, in_prose in batch.links.tolist():
            start, end, label_start, label_end = offsets
            target, fragment = split_target(page.text[target_start:target_end])
            link = Link(target, start, end, label_start, label_end, "title", fragment, in_prose)
            document.links.append(link)
        written = (page.text[start:end] for _, start, end, _ in batch.headings.tolist())
        columns = batch.heading_titles, batch.headings.tolist(), fragments(written)
        for title, (start, _, _, level), fragment in zip(*columns, strict=True):
            document.sections.append(Section(title, level, start, fragment))
        return document

    def see_also_slots(self, document: Document, convention: ListConvention) -> Iterator[Slot]:
        return see_also.slots(document, convention)

    def fragments(self, document: Document) -> HasFragment:
        """Templates make anchors out of their arguments, and bring in other pages' headings."""
        text = document.page.text
        if _TRANSCLUDED_PAGE.search(text):
            return lambda fragment: True
        has = in_any_spelling(document, map("".join, _ARGUMENT.findall(text)))
        return lambda fragment: bool(_MADE_BY_TEMPLATE.match(fragment)) or has(fragment)

    @staticmethod
    def mentions(text: str) -> Iterator[str]:
        for argument in _NAMING_ARGUMENT.finditer(
            text, max(text.find("{{"), 0), text.rfind("}}") + 1
        ):
            yield argument[1].partition("#")[0]

    def respellings(self, document: Document, link: Link, address: Address) -> Iterator[Respelling]:
        """A link with no label shows its target. If that gets other words, the old ones stay."""
        text = document.page.text
        closer = text.rfind("]]", link.start, link.end)
        is_bare = "|" not in text[link.start : closer]
        is_reworded = fold(plain_address(link.target)) != fold(plain_address(address.name))
        label = (closer, f"|{text[link.start + 2 : closer].removeprefix(':')}", "")
        for way in super().respellings(document, link, address):
            yield (*way, label) if is_bare and is_reworded else way

    def category_keys(self, titles: Sequence[str]) -> list[int]:
        text = "".join(f"[[{title.lstrip(':')}]]" for title in titles if "{" not in title)
        return list(self.scan([Page("Categories", text, "wikitext")]).tags["key"].tolist())

    def may_redirect(self, page: Page) -> bool:
        return page.text.lstrip().startswith(("#", "\uff03"))

    def _traits(self, tags: Array, bounds: Array) -> Array:
        traits, keys = np.zeros(len(bounds) - 1, np.uint8), tags["key"].tolist()
        for key in self._tag_traits.keys() & keys:
            traits[bounds.searchsorted(tags["start"][tags["key"] == key])] |= self._tag_traits[key]
        return traits


def split_target(written: str) -> tuple[str, str]:
    title, _, fragment = without_entities(unquote(written)).partition("#")
    return title.strip().removeprefix(":"), fragment.strip()
