"""`[[Page|words]]` and `[words](page.md)`"""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import quote

from linkwright.formats.fragments import heading_words
from linkwright.formats.spelling import Insertion, Speller, Spelling, around, as_ascii
from linkwright.sites.routes import Address
lazy from linkwright.formats.markdown.myst import role_spellings

_REORDERING = "\u202a-\u202e\u2066-\u2069"
"""Unseen signs that make the text after them read in another order."""
_SCHEME = r"\A(?:[A-Za-z][A-Za-z0-9+.-]*:\S|(?i:javascript|vbscript|data):)"
"""Some renderers take a wikilink's name for its `href`."""
_NOT_IN_NAME = re.compile(rf"[\x00-\x1f{_REORDERING}\[\]|\\`<>]|%%|\{{[{{%]|\A\s|\s\Z|{_SCHEME}")
_NOT_IN_LABEL = re.compile(r"[\r\n\[\]|`]|&#?\w+;")
_NOT_IN_PATH = re.compile(rf"""[\s\x00-\x1f\x7f-\x9f{_REORDERING}"#%()<>?\[\\\]^`{{|}}:*]""")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_EMPHASIS = ("***", "**", "__", "~~", "==", "*", "_")
_PAIRED_BRACKETS = re.compile(r"(?:[^()]|\([^()]*\))*+")
_CLOSED_WORD = re.compile(r"[^\W_]+(\*{1,2}|_{1,2})(?!\w)")
_OPENED_WORD = re.compile(r"(?<!\w)(\*{1,2}|_{1,2})[^\W_]+\Z")


class MarkdownSpeller(Speller):
    def spellings(self, start: int, end: int, address: Address) -> Iterator[Spelling]:
        whole = self._with_whole_emphasis(start, end)
        labels = [span for span in self._labels(*whole) if not self._upsets_tildes(*span)]
        is_wikilink = address.style == "wikilink" and (start, end) in labels
        if is_wikilink and self.site.dialect.wikilinks.label == "outside":
            yield from self._wikilinks_without_pipe(start, end, address.name)
        elif is_wikilink:
            yield from self._wikilinks(start, end, address)
        elif address.style == "reference" and (settings := self.site.dialect.directives):
            yield from role_spellings(self.text, start, end, address, settings)
        elif address.style in ("path", "url", "reference"):
            for span in labels:
                for destination in _destinations(address) * self._is_followed(*span, address):
                    yield self._escape(span[0]) + around(*span, "[", f"]({destination})")

    def _is_followed(self, start: int, end: int, address: Address) -> bool:
        names_file = address.style == "path" and not address.name.endswith(("/", ".html"))
        wraps = "\n" in self.text[start:end]
        return not (wraps and names_file and self.site.dialect.file_links_on_one_line)

    def _wikilinks(self, start: int, end: int, address: Address) -> Iterator[Spelling]:
        anchor, name = self.text[start:end], address.name
        wikilinks = self.site.dialect.wikilinks
        is_unfit = _NOT_IN_NAME.search(name.removeprefix(wikilinks.scheme)) or {*name} & {*"#^"}
        if is_unfit or self._misleads(start, end) or _NOT_IN_LABEL.search(anchor):
            return
        if heading := "#".join(filter(None, map(heading_words, address.fragment.split("#")))):
            name += f"#{heading}"
        elif anchor == name or (address.any_case and anchor.lower() == name.lower()):
            if wikilinks.shows_name:
                yield self._escape(start) + around(start, end, "[[", "]]")
        pipe = "\\|" if bisect(self._table_bounds, start) % 2 else "|"
        if wikilinks.label == "first":
            yield self._escape(start) + around(start, end, "[[", f"{pipe}{name}]]")
        else:
            yield self._escape(start) + around(start, end, f"[[{name}{pipe}", "]]")

    def _wikilinks_without_pipe(self, start: int, end: int, name: str) -> Iterator[Spelling]:
        """`[[words]]` if they are the name in any letter case, or else `[words]([[Page]])`."""
        anchor = self.text[start:end]
        # An outliner would show the backslash of an escape.
        if _NOT_IN_NAME.search(name) or _NOT_IN_LABEL.search(anchor) or self._escape(start):
            return
        if anchor.lower() == name.lower() and not self._misleads(start, end):
            yield around(start, end, "[[", "]]")
        if _PAIRED_BRACKETS.fullmatch(name):
            yield around(start, end, "[", f"]([[{name}]])")

    def _misleads(self, start: int, end: int) -> bool:
        """Some renderers see another link in `[[Mars]](red)`, or lose one in `[ref][[Mars]]`."""
        follows_label = self.text.endswith("]", 0, start) and not self.text.endswith("]]", 0, start)
        return follows_label or self.text.startswith("(", end)

    def _with_whole_emphasis(self, start: int, end: int) -> tuple[int, int]:
        """Take in the other sign of an emphasised first or last word, as in `*Tide* Clock`."""
        closed, opened = (
            _CLOSED_WORD.match(self.text, start, end),
            _OPENED_WORD.search(self.text, start, end),
        )
        if closed and self.text.endswith(closed[1], 0, start):
            start -= len(closed[1])
        if opened and self.text.startswith(opened[1], end):
            end += len(opened[1])
        return start, end

    def _labels(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Emphasis inside a word cannot open on a bracket, but a link can go round it."""
        yield start, end
        for sign in _EMPHASIS:
            if self.text.endswith(sign, 0, start) and self.text.startswith(sign, end):
                yield start - len(sign), end + len(sign)
                return

    def _upsets_tildes(self, start: int, end: int) -> bool:
        """Renderers disagree on `~~` beside a bracket, unless it plainly goes round the words."""
        text = self.text
        if text.endswith("~~", 0, start):
            if text[start - 3 : start - 2].isalnum() or text.count("~~", 0, start) % 2 == 0:
                return True
        if text.startswith("~~", end):
            return text[end + 2 : end + 3].isalnum() or text.count("~~", 0, end) % 2 == 0
        return False

    def _escape(self, start: int) -> Spelling:
        """Before a bracket `!` makes an image, `^` a footnote, and a backslash plain text."""
        if not self.text.endswith(("!", "^", "\\"), 0, start):
            return ()
        first = start - 1
        while first and self.text[first - 1] == "\\":
            first -= 1
        return (Insertion(start - 1, "\\"),) if (start - first) % 2 else ()

    @cached_property
    def _table_bounds(self) -> list[int]:
        """Where tables start and end, as the most lenient renderer sees them."""
        bounds: list[int] = []
        previous = 0
        for line in _LINE.finditer(self.text):
            signs = set(line[0]) - set(" \t\r\n>")
            if len(bounds) % 2 and not signs:
                bounds.append(line.start())
            elif len(bounds) % 2 == 0 and signs - {":"} == {"|", "-"}:
                bounds.append(previous)
            previous = line.start()
        return bounds


def _destinations(address: Address) -> list[str]:
    """What may stand in the round brackets, best first. A reference comes as its site spells it."""
    if address.style == "reference":
        return [address.name]
    return list(dict.fromkeys([_readable(address), as_ascii(address)]))


def _readable(address: Address) -> str:
    """Letters of every script stay as they are."""
    if address.style == "url":
        return as_ascii(address)
    parts = filter(None, (address.name, *address.fragment.split("#")))
    return "#".join(_NOT_IN_PATH.sub(lambda sign: quote(sign[0]), part) for part in parts)
