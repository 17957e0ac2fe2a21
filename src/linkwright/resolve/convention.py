"""How a folder's Markdown pages write their links, and how they would name any one page."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import NamedTuple
from unicodedata import normalize

from linkwright.resolve.paths import PAGE_SUFFIX
from linkwright.sites.base import portable, relative_path
from linkwright.sites.front_matter import FrontMatter
from linkwright.sites.routes import Form, Route
from linkwright.text.alphabet import fold
from linkwright.types import LinkStyle

OWN_SUFFIX = ".md"

_SERVED_AS_FOLDER = ("index", "_index")
"""A read-me is its folder's page to some tools only, so no path is written as if it were."""
_ODDITIES = {
    "capital": re.compile(r"[A-Z]"),
    "space": re.compile(r" "),
    "accent": re.compile(r"[^\x00-\x7f]"),
    "number": re.compile(r"(?<![^/])\d+[-_. ]"),
    "folder page": re.compile(r"(?<![^/])readme\Z", re.IGNORECASE),
    "hidden": re.compile(r"(?<![^/])_"),
}
_SIGN = re.compile(r"[^\w /-]")
_URL_FIELDS = ("url", "permalink", "slug", "path", "id", "date")
_FEWEST_EXPLAINED, _FEWEST_BY_FILE = 0.8, 0.2


class Example(NamedTuple):
    """A link that leads to a page: as written, and the ids at its two ends."""

    style: LinkStyle
    written: str
    label: str
    source: str
    target: str


@dataclass(frozen=True)
class Convention:
    """What most of a collection's links have in common."""

    form: Form = "relative"
    any_case: bool = False
    """Do wikilinks ignore the letter case of file names?"""
    ending: str = OWN_SUFFIX
    """What follows a page's name in a path: its own suffix, `.html`, a slash or nothing."""
    dotted: bool = False
    """Do relative paths start with `./`?"""
    from_below: bool = False
    """Is `page.md` served as `page/`, so that relative paths start one level down?"""
    prefix: str = "/"
    folder: str = ""
    """Site paths start with `prefix`, which stands for this folder."""
    keeps_case: bool = False
    """Do site paths keep the capitals and spaces of file names?"""
    oddities: frozenset[str] | None = frozenset()
    """The oddities of names that existing links show `path` to get right. None if it is wrong."""
    links_files: bool = True
    """Do enough links name a file to show that such links work?"""

    def path(self, source_id: str, target_id: str, front_matter: FrontMatter) -> str | None:
        """The path that a link would have, to judge by the files' names and the front matter."""
        if self.form == "site":
            return self.site_path(target_id, front_matter)
        start = _served_at(source_id) if self.from_below else posixpath.dirname(source_id)
        path = relative_path(start, self._ended(target_id)) + "/" * (self.ending == "/")
        return self._with_dot(path)

    def is_vouched_for(self, target_id: str, front_matter: FrontMatter) -> bool:
        """Do the existing links show that `path` works for a page with such a name?"""
        if self.form == "relative" and self.ending == OWN_SUFFIX:
            return True
        return self.oddities is not None and _oddities(target_id, front_matter) <= self.oddities

    def urls(self, source: Route, target: Route, base_path: str) -> Iterator[str]:
        """The paths to a page whose URL is known. Some tools add the base path themselves."""
        if target.url is None:
            return
        url = target.url.rstrip("/") if self.ending == "" else target.url
        if self.form == "site":
            starts = [base_path, "/"] if self.prefix.startswith(base_path) else ["/", base_path]
            yield from (start + portable(url) for start in starts)
        elif source.url is not None:
            path = relative_path(posixpath.dirname(source.url), url)
            yield self._with_dot(path + "/" * (url.endswith("/") or path.endswith(".")))

    def site_path(self, target_id: str, front_matter: FrontMatter) -> str | None:
        """A page's path from the host's root. None for a page outside the site's folder."""
        if not target_id.lower().startswith(self.folder):
            return None
        path = self._ended(target_id[len(self.folder) :])
        if self.ending != OWN_SUFFIX:
            for url in front_matter.strings("url", "permalink"):
                return "/" + url.lstrip("/")
            path = path if self.keeps_case else path.lower().replace(" ", "-")
            for slug in front_matter.strings("slug")[:1]:
                folder = "" if "/" in slug else posixpath.dirname(path)
                path = posixpath.join(folder, slug.strip("/")) + ".html" * (self.ending == ".html")
        return self.prefix + portable(path) + "/" * bool(path and self.ending == "/")

    def _ended(self, page_id: str) -> str:
        if self.ending == OWN_SUFFIX:
            return page_id
        return _stem(page_id) + ".html" if self.ending == ".html" else _served_at(page_id)

    def _with_dot(self, path: str) -> str:
        return f"./{path}" if self.dotted and not path.startswith(".") else path


def manner_of(path: str, base: tuple[str, str]) -> Convention:
    """The convention that one written path shows by itself. `base` is as `Paths` has it."""
    ending = next((ending for ending in ("/", ".html") if path.endswith(ending)), "")
    ending = ending or OWN_SUFFIX * bool(PAGE_SUFFIX.search(path))
    if not path.startswith("/"):
        return Convention("relative", ending=ending, dotted=path.startswith("./"))
    written = path[: len(base[0]) + 1]
    prefix = written if written.lower() == f"/{base[0]}" else "/"
    return Convention("site", ending=ending, prefix=prefix, folder=base[1] * (prefix == written))


def commonest_form(examples: Iterable[Example], default: Form) -> Form:
    return _commonest(map(_form_of, examples), default)


def convention_of(
    examples: Sequence[Example],
    form: Form,
    base: tuple[str, str],
    front_matter_of: Callable[[str], FrontMatter],
) -> Convention:
    """What most links of this form do. `base` is as `Paths` has it."""
    alike = [link for link in examples if _form_of(link) == form and link.style != "macro"]
    by_file = [link.style == "wikilink" or _ending_of(link) == OWN_SUFFIX for link in examples]
    shared = Convention(form, links_files=sum(by_file) >= _FEWEST_BY_FILE * len(by_file))
    if form == "reference":
        return shared
    if form == "wikilink":
        cased = [link for link in alike if link.label != _name(link.target)]
        cased = [link for link in cased if link.label.lower() == _name(link.target).lower()]
        return replace(shared, any_case=_mostly(link.written == link.label for link in cased))
    ending = _commonest(map(_ending_of, alike), "/" if form == "site" else OWN_SUFFIX)
    if form == "relative":
        level = [link.written for link in alike if not link.written.startswith("..")]
        dotted = _mostly(written.startswith("./") for written in level)
        inner = [link for link in alike if _name(link.source) not in _SERVED_AS_FOLDER]
        below = ending in ("", "/") and _mostly(map(_starts_below, inner))
        found = replace(shared, ending=ending, dotted=dotted, from_below=below)
    else:
        prefix, folder = f"/{base[0]}", base[1]
        prefixes = (link.written[: len(prefix)] for link in alike)
        prefix = _commonest((written for written in prefixes if written.lower() == prefix), prefix)
        names = [(_name(link.target), link.written) for link in alike]
        keeps = _mostly(name in path for name, path in names if name != name.lower() or " " in name)
        found = replace(shared, ending=ending, prefix=prefix, folder=folder, keeps_case=keeps)
    alike = [link for link in alike if (_ending_of(link) == OWN_SUFFIX) == (ending == OWN_SUFFIX)]
    return replace(found, oddities=_explained_oddities(found, alike, front_matter_of))


class ShortNames:
    """For each page, the shortest wikilink that can mean no other."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._uses = Counter(fold(end) for page_id in ids for end in _endings(_stem(page_id)))

    def of(self, page_id: str) -> str:
        endings = _endings(_stem(page_id))
        name = next((end for end in endings if self._uses[fold(end)] == 1), endings[-1])
        suffix = posixpath.splitext(page_id)[1]
        # Accents are composed, as a keyboard types them and as note apps name their files.
        return normalize("NFC", name if suffix.lower() in (".md", ".markdown") else name + suffix)


def _explained_oddities(
    convention: Convention, links: Sequence[Example], front_matter_of: Callable[[str], FrontMatter]
) -> frozenset[str] | None:
    """The oddities with which most links are just as the convention would have written them."""
    seen: Counter[str] = Counter()
    explained: Counter[str] = Counter()
    for link in links:
        front_matter = front_matter_of(link.target)
        path = convention.path(link.source, link.target, front_matter) or ""
        oddities = {"any", *_oddities(link.target, front_matter)}
        seen.update(oddities)
        if posixpath.normpath(path) == posixpath.normpath(link.written):
            explained.update(oddities)
    sure = {oddity for oddity in seen if explained[oddity] >= _FEWEST_EXPLAINED * seen[oddity]}
    return frozenset(sure) if "any" in sure or not links else None


def _oddities(page_id: str, front_matter: FrontMatter) -> set[str]:
    """What about a page tools make different URLs of."""
    is_given = any("/" in url for url in front_matter.strings("url", "permalink", "slug"))
    path = "" if is_given else _served_at(page_id)
    found = {name for name, pattern in _ODDITIES.items() if pattern.search(path)}
    found |= {name for name in _URL_FIELDS if name in front_matter.fields}
    return found | set(_SIGN.findall(path))


def _form_of(link: Example) -> Form:
    if link.style == "wikilink" or link.style == "reference":
        return link.style
    return "site" if link.style == "macro" or link.written.startswith("/") else "relative"


def _ending_of(link: Example) -> str:
    if link.written.lower().endswith(posixpath.splitext(link.target)[1].lower()):
        return OWN_SUFFIX
    return next((ending for ending in ("/", ".html") if link.written.endswith(ending)), "")


def _starts_below(link: Example) -> bool:
    reached = posixpath.normpath(posixpath.join(_served_at(link.source), link.written))
    return fold(reached) == fold(_served_at(link.target))


def _stem(page_id: str) -> str:
    return posixpath.splitext(page_id)[0]


def _name(page_id: str) -> str:
    return PurePosixPath(page_id).stem


def _served_at(page_id: str) -> str:
    return posixpath.dirname(page_id) if _name(page_id) in _SERVED_AS_FOLDER else _stem(page_id)


def _endings(path: str) -> list[str]:
    """The ends of a path, shortest first."""
    steps = path.split("/")
    return ["/".join(steps[first:]) for first in reversed(range(len(steps)))]


def _commonest[Vote](votes: Iterable[Vote], default: Vote) -> Vote:
    return next((vote for vote, _ in Counter(votes).most_common(1)), default)


def _mostly(votes: Iterable[bool]) -> bool:
    counts = Counter(votes)
    return counts[True] > counts[False]
