"""The YAML, TOML or JSON block at the top of a note, and what it says about the page."""

import json
import re
from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple

import yaml

from linkwright.errors import UnreadablePageError
from linkwright.runtime.files import whole_text
from linkwright.sites.config import parsed, plain
from linkwright.types import Trait

DEEPEST_NESTING = 200

_BLOCK = re.compile(r"(?:[ \t]*\r?\n)*(---|\+\+\+)[ \t]*\r?\n")
_CLOSERS = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*\r?$", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*\r?$", re.MULTILINE),
}
_FIELD = re.compile(
    r"""(?:^[ \t]*+|(?<=[{,] )|(?<=[{,]))["']?([\w-]++)["']?[ \t]*+[:=][ \t]*+(?=(.{0,1000}))""",
    re.MULTILINE,
)
_VALUE = re.compile(
    r""""([^"]*)"|'([^']*)'|(true|false)\b(?=\s*(?:[#,}]|\Z))|(.*?)(?:\s#|\Z)""", re.I
)
_NEXT_FIELD = re.compile(r"^(?=[\w\[\"'])", re.MULTILINE)
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_UNREADABLE = (yaml.YAMLError, ValueError, RecursionError)
_JSON_OPENER = re.compile(r'\s*+\{\s*+"')
_BARE_FIELDS = re.compile(r"(?: {0,3}[\w-]+:.*\n(?:(?: {4}|\t)[ \t]*+\S.*\n)*+)++", re.ASCII)
_NESTING = re.compile(r"[\[\]{}]|[-?:] |\n")
_YES, _NO = {"true", "yes", "on"}, {"false", "no", "off"}
_PUBLISHING = ("publish", "dg-publish", "published")
_NOT_A_TARGET = ("draft", "headless")
_MOVED = ("redirect", "redirect_to", "redirect-to", "redirect_url", "moved", "moved_to")
_PRIVACY = (*_PUBLISHING, *_NOT_A_TARGET, "private", "unlisted", "linkwright")
_CLAIMING = ("url", "permalink", "slug", "redirect_from", "aliases", "alias")
_MENU_TITLES = ("linktitle", "menutitle", "sidebar_label", "short-title", "shorttitle")
_MOST_VALUES = 10_000


class FrontMatter(NamedTuple):
    """`end` is where the body starts. Field names are in lower case."""

    end: int
    fields: dict[str, Any]

    def strings(self, *names: str) -> list[str]:
        """The text under these names, whether each holds one value or a list."""
        values = [self.fields[name] for name in names if name in self.fields]
        if not values:
            return []
        items = [item for value in values for item in (value if type(value) is list else [value])]
        texts = [whole_text(str(v)).strip() for v in items if isinstance(v, str | int | float)]
        return [text for text in texts if text not in ("", "null", "~")]

    def listed(self, *names: str) -> list[str]:
        """Older notes of Obsidian's write a list as one text with commas."""
        found: list[str] = []
        for name in names:
            is_one_text = type(self.fields.get(name)) is str
            for text in self.strings(name):
                found += filter(None, map(str.strip, text.split(","))) if is_one_text else [text]
        return found

    def says(self, answers: set[str], *names: str) -> bool:
        return any(value.lower() in answers for value in self.strings(*names))

    def only(self, names: Iterable[str], page_id: str) -> FrontMatter:
        """These fields and those that claim a URL, as JSON can hold them."""
        kept = {name: self.fields[name] for name in (*names, *_CLAIMING) if name in self.fields}
        try:
            return FrontMatter(min(self.end, 1), plain(kept, _MOST_VALUES))
        except ValueError as error:
            raise UnreadablePageError(f"{page_id}: front matter with {error}") from error

    @property
    def menu_titles(self) -> list[str]:
        """The shorter titles that one tool or another shows in its menus."""
        return self.strings(*_MENU_TITLES)

    @property
    def aliases(self) -> list[str]:
        """The page's other names."""
        return [alias for alias in self.listed("aliases", "alias") if not _is_url(alias)]

    @property
    def claimed_urls(self) -> list[str]:
        """The URLs that the page would have, or be redirected from, under one tool or another."""
        old = filter(_is_url, self.listed("aliases", "alias"))
        return [*self.strings("url", "permalink", "slug"), *old, *self.strings("redirect_from")]

    @property
    def is_plugin_file(self) -> bool:
        return "excalidraw-plugin" in self.fields

    @property
    def traits(self) -> Trait:
        traits = Trait(0)
        exclusions = {wish.lower() for wish in self.strings("linkwright")}
        moved = any(value.lower() not in _NO for value in self.strings(*_MOVED))
        if exclusions & {"no-source", "ignore", *_NO}:
            traits |= Trait.NO_SOURCE
        if exclusions & {"no-target", "ignore", *_NO} or moved or self.says(_YES, *_NOT_A_TARGET):
            traits |= Trait.NO_TARGET
        if "kanban-plugin" in self.fields:
            # A board's cards lead to notes, but its plug-in owns its text.
            traits |= Trait.NO_SOURCE | Trait.NO_TARGET | Trait.LINK_LIST
        if self.says(_NO, *_PUBLISHING) or self.says(_YES, "private"):
            traits |= Trait.PRIVATE
        elif self.says(_YES, "publish", "dg-publish"):
            traits |= Trait.PUBLISHED
        return traits


NO_FRONT_MATTER = FrontMatter(0, {})


def read_front_matter(text: str, page_id: str, bare: bool = False) -> FrontMatter:
    """With `bare`, lines such as `title: Kea` at the top need no fence round them."""
    if opener := _BLOCK.match(text):
        end, fields = _fenced(text, opener, page_id)
    elif _JSON_OPENER.match(text):
        end, fields = _json(text)
    elif bare and (lines := _BARE_FIELDS.match(text)):
        end, fields = lines.end(), _plain_fields(lines[0])
    else:
        end, fields = 0, {}
    named = fields.items() if isinstance(fields, dict) else ()
    return FrontMatter(end, {str(name).lower(): value for name, value in named})


def _fenced(text: str, opener: re.Match[str], page_id: str) -> tuple[int, Any]:
    closer = _CLOSERS[opener[1]].search(text, opener.end())
    if not closer:
        # With its fence left open, the lines at the top still say that a page is a draft.
        return 0, _plain_fields(_BLANK_LINE.split(text[opener.end() :], maxsplit=1)[0], _PRIVACY)
    block = text[opener.end() : closer.start()]
    may_be_deep = sum(map(block.count, "[{-?:")) > DEEPEST_NESTING
    if may_be_deep and any(depth > DEEPEST_NESTING for depth in _depths(block)):
        raise UnreadablePageError(f"{page_id}: front matter nested over {DEEPEST_NESTING} deep")
    suffix = ".toml" if opener[1] == "+++" else ".yaml"
    try:
        return closer.end(), _mapping(parsed(block, suffix))
    except _UNREADABLE:
        return closer.end(), _salvaged(block, suffix)


def _json(text: str) -> tuple[int, Any]:
    try:
        fields, end = json.JSONDecoder().raw_decode(text, text.index("{"))
    except ValueError, RecursionError:
        return 0, _plain_fields(_BLANK_LINE.split(text, maxsplit=1)[0], _PRIVACY)
    return end, fields


def _mapping(fields: Any) -> dict[str, Any]:
    if not isinstance(fields, dict):
        raise ValueError("not fields")
    return fields


def _salvaged(block: str, suffix: str) -> dict[str, Any]:
    """The fields of a block that has a slip. One bad line must not make a draft public."""
    fields: dict[str, Any] = {}
    pieces = re.split(r"(?m)^(?=\[)", block) if suffix == ".toml" else _NEXT_FIELD.split(block)
    for piece in pieces:
        try:
            fields |= _mapping(parsed(piece, suffix))
        except _UNREADABLE:
            fields |= _plain_fields(piece)
    return fields | _plain_fields(block, _PRIVACY)


def _plain_fields(block: str, wanted: Container[str] | None = None) -> dict[str, str]:
    """Whatever reads as `name: value`, without quotes or a comment. The first of a name counts."""
    fields: dict[str, str] = {}
    for name, rest in _FIELD.findall(block):
        if (wanted is None or name.lower() in wanted) and (value := _VALUE.match(rest.strip())):
            fields.setdefault(name, value[value.lastindex or 0].strip())
    return fields


def _is_url(alias: str) -> bool:
    """Is this alias an old address, as on a site, and not a name such as "TCP/IP"?"""
    return alias.startswith(("/", "./", "../")) or alias.endswith(("/", ".html"))


def _depths(block: str) -> Iterator[int]:
    """Upper bounds on the nesting, taken first because the C parser recurses unchecked."""
    brackets = on_line = 0
    for sign in (found[0] for found in _NESTING.finditer(block)):
        brackets = max(0, brackets + (sign in "[{") - (sign in "]}"))
        on_line = 0 if sign == "\n" else on_line + (len(sign) == 2)
        yield brackets + on_line
