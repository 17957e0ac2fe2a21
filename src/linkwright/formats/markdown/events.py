"""Paint a document from the events of a CommonMark parser."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pyromark
from pyromark import Options

from linkwright.formats.document import INKS, Document
from linkwright.formats.markdown.headings import Heading, with_attributes
from linkwright.formats.markdown.outlines import without_false_code
from linkwright.formats.markdown.wikilinks import (
    name_in_destination,
    wikilink_at,
    with_plain_destinations,
    with_plain_labels,
)
from linkwright.formats.offsets import character_offsets
from linkwright.formats.targets import split_url
from linkwright.sites.dialect import Dialect
from linkwright.text.roles import (
    CODE,
    CROSSABLE,
    EMPHASIS,
    ITEM,
    LABEL,
    MASKED,
    PROSE,
    SILENT,
    STRONG,
    STYLE,
    SYNTAX,
)
from linkwright.types import Link, Page

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_WIKILINKS
)
_STYLES = {"Strong": STRONG, "Emphasis": EMPHASIS, "Item": ITEM}
_INLINE = {"Strong", "Emphasis", "Strikethrough"}
_HIDING = {"Heading", "CodeBlock", "HtmlBlock", "Image", "FootnoteDefinition"}
_WITH_SYNTAX = {*_INLINE, "Link", "Image", "Heading"}
_VERBATIM = {"Code", "InlineMath", "DisplayMath"}
_BLOCKS = {"Paragraph", "Item", "TableCell"}
_ADMONITION = re.compile(r"""^([ \t]*)((?:!!!|\?\?\?\+?|===\+?) [\w"][^\r\n]{2,})""", re.MULTILINE)
_ADMONITION_SIGN = re.compile(r"\s{0,7}[!?=]")
_ONE_WORD = re.compile(r"(?<![^\W_])(\*{1,2}|_{1,2})[^\W_]+\1(?![^\W_])")
_INLINE_TAG = re.compile(r"</?(?:b|i|u|s|em|strong|mark|span|font|small|sub|sup|del|ins)\b", re.I)


@dataclass(slots=True)
class _Open:
    """An element whose end is still to come, and the extent of its content so far."""

    name: str
    details: Any
    outer_role: int
    first: int = -1
    last: int = -1


_ID_BELOW = re.compile(r" {0,3}\{:(?:[^{}\n]{0,200}\s)?#([\w:-]+)[^{}\n]{0,200}\}")


class Painter:
    """Walks the events once. `verbatim` marks code and maths, where no extension applies."""

    def __init__(self, document: Document, text: str, dialect: Dialect) -> None:
        self.document, self.text, self.dialect = document, text, dialect
        self.block_starts: list[int] = []
        self.verbatim = bytearray(len(self.text))
        self.html: list[tuple[int, int]] = []
        self.headings: list[Heading] = []
        self._open = [_Open("Document", None, PROSE)]
        self._role = PROSE
        self._heading: list[tuple[str, str]] | None = None

    def paint(self, body_start: int) -> None:
        text, opened, roles = with_plain_labels(self.text), self._open, self.document.roles
        if self.dialect.indented_admonitions:
            text = text[:body_start] + _ADMONITION.sub(_as_list_item, text[body_start:])
        if self.dialect.is_outline:
            text = without_false_code(text)
        if self.dialect.wikilinks.label == "outside":
            text = with_plain_destinations(text)
        offsets = character_offsets(text, body_start)
        events: Any = pyromark.events_with_range(text[body_start:], options=_OPTIONS)
        for event, span in events:
            start, end = offsets[span["start"]], offsets[span["end"]]
            name, details = (event, " ") if type(event) is str else event.popitem()
            is_plain = name == "Text" and self._role and len(details) == end - start
            if is_plain and opened[-1].last in (start, -1):  # By far the commonest case.
                roles[start:end] = INKS[self._role] * (end - start)
            elif name == "End":
                self._role = (element := opened.pop()).outer_role
                if element.name in _WITH_SYNTAX:
                    self._close(element, start, end)
            elif name == "Text" or name == "SoftBreak":
                self._add_text(name, details, start, end)
            elif name == "Start":
                self._start(details, start, end)
                continue
            else:
                self._add_leaf(name, details, start, end)
            parent = opened[-1]
            parent.last = end
            if parent.first < 0:
                parent.first = start

    def _start(self, tag: Any, start: int, end: int) -> None:
        name, details = tag.popitem() if type(tag) is dict else (tag, tag)
        self._open.append(_Open(name, details, self._role))
        if name in _BLOCKS:
            self.block_starts.append(start)
        elif name == "Heading":
            self._heading = []
        elif name == "CodeBlock":
            self.verbatim[start:end] = b"\1" * (end - start)
        elif name == "HtmlBlock":
            self.html.append((start, end))
        if name in _HIDING or (name == "Link" and details["link_type"] in ("Autolink", "Email")):
            self._role = MASKED
        elif self._role != MASKED and name == "Link":
            self._role = LABEL | self._role & STYLE
        elif self._role != MASKED and name in _STYLES:
            is_admonition = name == "Item" and _ADMONITION_SIGN.match(self.text, start)
            self._role |= 0 if is_admonition else _STYLES[name]

    def _add_text(self, name: str, value: str, start: int, end: int) -> None:
        role, parent = self._role, self._open[-1]
        if role == MASKED:
            self._add_to_heading(name, value)
        elif len(value) == end - start or name == "SoftBreak":
            self.document.paint(start, end, role)
            if name == "SoftBreak" and self.dialect.has_plain_labels:
                self.document.fix(start, end)
            # A phrase may wrap over the spaces round a soft break. A quote's `>` stays masked.
            last = parent.last
            if 0 < last < start and self.text[last:start].isspace():
                self.document.paint(last, start, self.document.roles[last - 1] and role)
        elif len(value) == 1 and start < end:
            self.document.paint_character(start, end, value, role)

    def _add_leaf(self, name: str, value: Any, start: int, end: int) -> None:
        if name in _VERBATIM:
            self.verbatim[start:end] = b"\1" * (end - start)
            self._add_to_heading(name, value)
            if name == "Code" and self._role != MASKED:
                self._add_code(start, end)
        elif name == "InlineHtml":
            self.html.append((start, end))
            if self._role != MASKED and _INLINE_TAG.match(value):
                self.document.paint(start, end, SYNTAX)

    def _add_code(self, start: int, end: int) -> None:
        """Braces beside a code span make it a role's argument, or give it attributes."""
        if self.text.endswith("}", 0, start) or self.text.startswith("{", end):
            return
        if roles := _roles_of_code(self.text[start:end], self._role, self.dialect.has_plain_labels):
            self.document.roles[start:end] = roles

    def _add_to_heading(self, name: str, value: str) -> None:
        if self._heading is not None:
            self._heading.append(("Image" if self._open[-1].name == "Image" else name, value))

    def _close(self, element: _Open, start: int, end: int) -> None:
        first, last = (element.first, element.last) if element.first >= 0 else (end, end)
        if element.name in ("Link", "Image"):
            first, last = self._add_link(element, start, end, first, last)
        elif element.name == "Heading":
            self._add_heading(element, start, end)
        if self._role != MASKED and (element.name in _INLINE or element.name == "Link"):
            word = element.name != "Link" and _ONE_WORD.match(self.text, start)
            is_crossable = word and word.end() == end and not self.dialect.has_plain_labels
            role = SYNTAX | CROSSABLE if is_crossable else SYNTAX
            self.document.paint(start, first, role)
            self.document.paint(last, end, role)

    def _add_link(
        self, element: _Open, start: int, end: int, first: int, last: int
    ) -> tuple[int, int]:
        """Returns the extent of its label."""
        kind, destination = element.details["link_type"], element.details["dest_url"]
        if kind == "Email" or destination.lower() == self.dialect.contents_marker:
            return first, last
        in_prose = self._role != MASKED and element.name == "Link" and kind != "Autolink"
        wikilinks = self.dialect.wikilinks
        if isinstance(kind, dict):
            link = wikilink_at(self.text, start, end, wikilinks, in_prose)
            if wikilinks.label != "last":
                first, last = link.label_start, link.label_end
                self._relabel(link)
        elif wikilinks.label == "outside" and (name := name_in_destination(self.text, last)):
            link = Link(name, start, end, first, last, "wikilink", "", in_prose)
        else:
            style, target, fragment = split_url(destination)
            link = Link(target, start, end, first, last, style, fragment, in_prose)
        self.document.links.append(link)
        return first, last

    def _relabel(self, link: Link) -> None:
        """The parser takes whatever follows a wikilink's pipe for its label."""
        if link.in_prose:
            self.document.paint(link.label_start, link.label_end, LABEL | self._role & STYLE)
        elif self._heading:
            self._heading[-1] = self._heading[-1][0], self.text[link.label_start : link.label_end]

    def _add_heading(self, element: _Open, start: int, end: int) -> None:
        level, own_id = int(element.details["level"][1]), element.details["id"] or ""
        heading, self._heading = Heading(start, level, self._heading or [], own_id), None
        line, tail = self.text[start:end], self.text[max(start, element.last) : end]
        if self.dialect.ids_on_next_line and (below := _ID_BELOW.match(self.text, end)):
            heading = heading._replace(own_id=below[1])
        self.headings.append(with_attributes(heading, line, tail, self.dialect))


@lru_cache(maxsize=1 << 14)
def _roles_of_code(source: str, role: int, is_fixed: bool) -> bytes:
    """A code span's roles, or none if it names nothing. A site has the same ones many times."""
    span, code = Document.blank(Page("", source, "markdown")), source.strip("`").strip(" ")
    span.paint_code(0, len(source), [(source.find(code), code)], role)
    if is_fixed:
        span.fix(0, len(source))
    elif span.roles[0]:
        # Readers know code by its backticks, so they are shown in a sentence.
        span.roles[0] = span.roles[-1] = SILENT | CODE
    return bytes(span.roles) if span.roles[0] else b""


def _as_list_item(marker: re.Match[str]) -> str:
    """A list item's marker in place of an admonition's, so that its body is not read as code."""
    return marker[1] + "-   ***".ljust(len(marker[2]))
