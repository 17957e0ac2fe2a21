"""What a format finds in one page, and the same for many pages as flat arrays."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from linkwright.formats.addresses import mask_addresses
from linkwright.runtime.kernels import Array
from linkwright.sites.front_matter import NO_FRONT_MATTER, FrontMatter
from linkwright.sites.routes import Address
from linkwright.text.alphabet import fold
from linkwright.text.code import name_in
from linkwright.text.hashing import Strings, code_points, keys_of
from linkwright.text.roles import CODE, CROSSABLE, FIXED, MASKED, PROSE, ROLE, SILENT, STYLE, SYNTAX
from linkwright.types import Link, NameKind, Page, Section, Trait

LINK = np.dtype(
    [
        *[(offset, "i4") for offset in ("start", "end", "label_start", "label_end")],
        *[(offset, "i4") for offset in ("target_start", "target_end")],
        ("address", "i8"),
        ("has_fragment", "?"),
        ("in_prose", "?"),
    ]
)
"""A link. `address` is the key of the name by which it asks for its target."""
HEADING = np.dtype([("start", "i4"), ("title_start", "i4"), ("title_end", "i4"), ("level", "i4")])
TAG = np.dtype([("start", "i8"), ("key", "i8")])
"""A category, tag or template that a page has."""

TERM_LEVEL = 7
"""The level of a term, which is under every heading's."""

INKS = [bytes([role]) for role in range(256)]
"""Each role as a byte."""
_AS_FIXED = bytes(
    role & ~ROLE | {PROSE: FIXED, SILENT: SYNTAX}.get(role & ROLE, role & ROLE)
    for role in range(256)
)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


@dataclass
class Document:
    """One parsed page. A format starts from a blank one and paints the prose onto it."""

    page: Page
    title: str
    roles: bytearray
    names: list[tuple[str, NameKind]] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    terms: list[Section] = field(default_factory=list)
    """What the page defines without a heading, as a glossary does. Some have no fragment."""
    objects: list[Section] = field(default_factory=list)
    """Those of the terms that are code, such as functions and options."""
    tags: list[str] = field(default_factory=list)
    traits: Trait = Trait(0)  # noqa: RUF009
    front_matter: FrontMatter = NO_FRONT_MATTER
    """The fields that place the page in its site."""
    labels: dict[str, str] = field(default_factory=dict)
    """The names that it defines for the whole site to link, each with its fragment."""
    shown: dict[int, str] = field(default_factory=dict)
    """Offsets at which a reader sees another character than the source has."""
    ids: set[str] = field(default_factory=set)
    """What a fragment may name in HTML, besides the sections."""
    navigation: list[Link] = field(default_factory=list)
    """The site's links round the page. They save pages from orphanhood, and say nothing else."""
    may_have_title_heading: bool = True

    @classmethod
    def blank(cls, page: Page, title: str = "") -> Document:
        return cls(page, title or page.title or page.id, bytearray(len(page.text)))

    def paint(self, start: int, end: int, role: int) -> None:
        self.roles[start:end] = INKS[role] * (end - start)

    def paint_character(self, start: int, end: int, character: str, role: int) -> None:
        """Paint one character that takes several to spell, such as an entity."""
        self.paint(start, end, (SILENT if role & ROLE == PROSE else SYNTAX) | role & STYLE)
        self.roles[start], self.shown[start] = role, character

    def mask(self, spans: Iterable[tuple[int, int]]) -> None:
        for start, end in merged(spans):
            self.paint(start, end, MASKED)

    def fix(self, start: int, end: int) -> None:
        """Leave these words to be counted, but not to be linked."""
        self.roles[start:end] = self.roles[start:end].translate(_AS_FIXED)

    def paint_code(
        self, start: int, end: int, pieces: Sequence[tuple[int, str]], role: int
    ) -> None:
        """Paint a code span, if it names something. `pieces` are its text, each at its offset."""
        if not (name := name_in("".join(text for _, text in pieces))):
            return
        self.paint(start, end, SYNTAX | CODE)
        before = 0
        for at, text in pieces:
            first, last = max(name.start - before, 0), min(name.stop - before, len(text))
            self.paint(at, at + len(text), SILENT | CODE)
            self.paint(at + first, at + max(first, last), role | CODE)
            before += len(text)

    def is_linkable(self, start: int, end: int) -> bool:
        """Is all of this span prose, with no character or code span of it cut in two?"""
        if not 0 <= start < end <= len(self.roles):
            return False
        inside = self.roles[start:end]
        before, after = (
            self.roles[at] if 0 <= at < len(self.roles) else 0 for at in (start - 1, end)
        )
        if before & inside[0] & CODE or inside[-1] & after & CODE:
            return False
        roles = [role & ROLE for role in inside if role != SYNTAX | CODE and not role & CROSSABLE]
        return (
            (inside[0] & ROLE == PROSE or inside[0] & CODE > 0)
            and not inside[-1] & CROSSABLE
            and after & (ROLE | CODE) != SILENT
            and PROSE in roles
            and set(roles) <= {PROSE, SILENT}
        )

    @property
    def leading_heading(self) -> Section | None:
        """The first heading, if no prose stands before it."""
        if not self.sections:
            return None
        end = self.sections[0].start
        roles = self.roles[:end].lstrip(INKS[MASKED])
        before = zip(roles, self.page.text[end - len(roles) : end], strict=False)
        has_prose = any(role & ROLE != MASKED and not sign.isspace() for role, sign in before)
        return None if has_prose else self.sections[0]

    @property
    def has_title_heading(self) -> bool:
        """Does the first heading stand for the whole page, and so open no section?"""
        if not (self.may_have_title_heading and (first := self.leading_heading)):
            return False
        is_alone = first.level == 1 and all(other.level > 1 for other in self.sections[1:])
        return is_alone or heading_key(first.title) == heading_key(self.title)

    @property
    def outline(self) -> list[Section]:
        """Its sections and terms in order, without a heading that stands for the whole page."""
        sections = self.sections[self.has_title_heading :]
        return sorted([*sections, *self.terms], key=lambda section: section.start)

    def mask_addresses(self) -> None:
        """Take URLs and e-mail addresses out of the prose."""
        codes = code_points([self.page.text]).codes
        mask_addresses(codes, np.frombuffer(self.roles, np.uint8))


class Name(NamedTuple):
    page: int
    text: str
    kind: NameKind


class Batch(NamedTuple):
    """Parsed pages, end to end. Every offset counts from the start of the first."""

    text: Strings
    """As shown: entities are decoded where they stand."""
    roles: Array
    links: Array
    written: list[Address]
    """Each link as written, where its key alone cannot find the page."""
    fragments: list[str]
    """One for each link that has one."""
    headings: Array
    heading_titles: list[str]
    title_headings: list[bool]
    """For each page, whether its first heading is its title."""
    tags: Array
    titles: list[str]
    names: list[Name]
    placings: list[tuple[FrontMatter, dict[str, str]]]
    """Each page's front matter and labels, by which its site places it."""
    traits: Array
    outlines: Sequence[list[Section]] = ()
    """Each page's sections and terms, at their offsets in it. A wiki's pages have none."""


def batch_of(documents: Sequence[Document]) -> Batch:
    text = code_points([document.page.text for document in documents])
    placed = list(zip(text.offsets.tolist(), documents, strict=False))
    for base, document in placed:
        for offset, character in document.shown.items():
            text.codes[base + offset] = ord(character)
    links = [(base, link) for base, document in placed for link in document.links]
    addresses = keys_of([_keyed_name(link) for d in documents for link in d.links]).tolist()
    sections = [(base, section) for base, document in placed for section in document.sections]
    tags = np.zeros(sum(len(document.tags) for document in documents), TAG)
    tags["start"] = [base for base, document in placed for _ in document.tags]
    tags["key"] = keys_of([fold(tag) for document in documents for tag in document.tags])
    return Batch(
        text=text,
        roles=np.frombuffer(bytearray().join(d.roles + b"\0" for d in documents), np.uint8),
        links=np.array(
            [_row(*link, key) for link, key in zip(links, addresses, strict=True)], LINK
        ),
        written=[address_of(link) for _, link in links],
        fragments=[link.fragment for _, link in links if link.fragment],
        headings=np.array([(base + s.start, 0, 0, s.level) for base, s in sections], HEADING),
        heading_titles=[section.title for _, section in sections],
        title_headings=[document.has_title_heading for document in documents],
        tags=tags,
        titles=[document.title for document in documents],
        names=[Name(n, *name) for n, document in enumerate(documents) for name in document.names],
        placings=[(document.front_matter, document.labels) for document in documents],
        traits=np.array([document.traits for document in documents], np.uint8),
        outlines=[document.outline for document in documents],
    )


def merged(spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The spans in order, none covering what another has, so that nested ones are painted once."""
    done = 0
    for start, end in sorted(spans):
        yield max(start, done), (done := max(end, done))


def address_of(link: Link) -> Address:
    """How a link names its page."""
    return Address(link.style, link.target, "", link.role)


def out_of_prose(link: Link) -> Link:
    return replace(link, in_prose=False) if link.in_prose else link


def plain_address(name: str) -> str:
    """A page's name as a link outside a wiki may spell it."""
    return " ".join(normalize("NFC", name).replace("_", " ").split())


def number_address(page_id: str) -> str:
    """How INEX links an article. Page 1984 need not be the one titled "1984"."""
    return f"\N{NUMERO SIGN}{page_id}"


@lru_cache(maxsize=4096)
def section_key(heading_or_fragment: str) -> str:
    """What a heading has in common with every renderer's spelling of its fragment."""
    return _NOT_ALPHANUMERIC.sub("", fold(heading_or_fragment))


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """A heading's key without its numbering, unless it is only a number."""
    key = section_key(heading)
    return key.lstrip("0123456789") or key or heading


def _keyed_name(link: Link) -> str:
    return number_address(link.target) if link.style == "number" else plain_address(link.target)


def _row(base: int, link: Link, address: int) -> tuple[int, ...]:
    offsets = link.start, link.end, link.label_start, link.label_end, link.start, link.start
    return *(base + offset for offset in offsets), address, bool(link.fragment), link.in_prose
