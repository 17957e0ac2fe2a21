"""What every site offers, and how a folder is read when its tool is unknown."""

import os
import posixpath
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from linkwright.runtime.files import read_text
from linkwright.sites.dialect import Dialect, LabelPlace, Wikilinks, by_slug
from linkwright.sites.editions import languages_of
from linkwright.sites.front_matter import FrontMatter, read_front_matter
from linkwright.sites.ignoring import Rule
from linkwright.sites.routes import (
    Address,
    Form,
    Lookup,
    Route,
    SourceFile,
    inside,
    joined,
    url_beside,
)
from linkwright.types import Trait

FOLDER_PAGES = ("index", "_index", "readme")
"""The names of the files that stand for their folder."""

_HOME = re.compile(r"(?:index|readme|home)\.\w+", re.IGNORECASE)
_LIST_PAGE = re.compile(r"(?:\A|/)_index\.\w+\Z")
_DIALECTS = {
    "last": Dialect(open_comment_hides_rest=True),
    "first": Dialect(wikilinks=Wikilinks("first", by_slug, shows_name=False)),
    "outside": Dialect(
        lambda title: "", wikilinks=Wikilinks("outside"), has_plain_labels=True, is_outline=True
    ),
}
"""What the place of a wikilink's label tells of an unknown tool."""


@dataclass(frozen=True)
class Site:
    """The tool that renders or opens a collection's pages. Its fields are stored as JSON.

    This class itself stands for an unknown tool, which may have the ways of any. It also reads the
    files of a known tool's repository that are not the tool's pages.
    """

    name: ClassVar[str] = ""
    signs: ClassVar[tuple[str, ...]] = ()
    """The files or folders by which a project of this tool is known."""
    own_folder_names: ClassVar[tuple[str, ...]] = ()
    """The names, in lower case, of the folders that `own_folder` may claim."""
    fields_read: ClassVar[tuple[str, ...]] = ()
    """The fields of front matter that `routes` needs, in lower case."""
    has_private_notes: ClassVar[bool] = False
    """Is an unpublished page still read by its keeper, and so a target for others like it?"""

    root: str = ""
    """The collection's folder."""
    project: str = ""
    """The folder with the tool's settings: the root, or one above or below it."""
    sign: str = ""
    """What showed that this is the tool."""
    config: dict[str, Any] = field(default_factory=dict)
    """What `read_settings` gave."""
    given_url: str = ""
    """Where the keeper says that the pages are published."""
    boilerplate: list[int] = field(default_factory=list)
    """Hashes of the blocks and parts of titles that most of the site's built pages repeat."""
    label_place: LabelPlace = "last"
    """Where most of the pages' wikilinks have their label, if the tool is unknown."""

    # Recognising the tool

    @classmethod
    def sign_in(cls, folder: Path) -> str | None:
        """The file that shows a folder to be a project of this tool."""
        return next((sign for sign in cls.signs if os.path.exists(folder / sign)), None)

    @classmethod
    def read_settings(cls, project: Path, root: Path) -> dict[str, Any]:
        """All that the site needs from files that are not among the pages, as JSON can hold it.

        This runs whenever the collection is looked at, and any change in it rebuilds the index.
        """
        return {}

    @classmethod
    def ignore_rules(cls, root: Path) -> list[Rule]:
        """What the tool's settings exclude from this folder, whichever tool publishes it."""
        return []

    @classmethod
    def own_folder(cls, folder: Path, beside: set[str]) -> str | None:
        """What a folder is, if it is one of this tool's and holds no pages."""
        return None

    # Its settings

    @property
    def dialect(self) -> Dialect:
        return _DIALECTS[self.label_place]

    @property
    def usual_form(self) -> Form:
        """How links are written where the pages have none to go by."""
        return "relative"

    @property
    def content(self) -> str:
        """The path of the folder that holds all of the site's pages."""
        return self.path_of("")

    @property
    def page_folders(self) -> Sequence[str]:
        """The paths of the folders that the settings name for pages. They may start with `..`."""
        return ()

    @property
    def is_whole(self) -> bool:
        """Does the collection hold all of those folders?"""
        return all(self.on_disk(path).is_relative_to(self.root) for path in self.page_folders)

    @property
    def url(self) -> str:
        """The URL of the site's root, or only its path, as far as the settings tell."""
        return str(self.config.get("url", ""))

    @property
    def url_prefix(self) -> str:
        """What stands before a page's URL in a link from elsewhere, if that is known."""
        return f"{self.url.rstrip('/')}/" if urlsplit(self.url).netloc else ""

    @cached_property
    def base_path(self) -> str:
        """What stands before a page's URL in a link from the host's root, as in `/project/`."""
        path = unquote(urlsplit(self.url).path).strip("/")
        return f"/{path}/" if path else "/"

    def page_suffixes(self, usual: Mapping[str, str]) -> Mapping[str, str]:
        """The syntax of each suffix that a page may have."""
        return usual

    def path_of(self, page_id: str) -> str:
        """A page's path from the project's folder."""
        if self.root == self.project:
            return page_id
        return Path(os.path.relpath(os.path.join(self.root, page_id), self.project)).as_posix()

    def on_disk(self, *paths: str) -> Path:
        """Where a path from the project's folder is."""
        return Path(os.path.normpath(os.path.join(self.project, *paths)))

    # Its pages

    def routes(self, files: Sequence[SourceFile]) -> Sequence[Route | None]:
        """What the build makes of each file. None for one that is no page of the tool's."""
        paths = [file.path for file in files]
        parts = _bundle_parts(paths)
        return [
            Route(
                path,
                edition=language,
                is_published=path not in parts,
                needs_no_links=bool(_HOME.fullmatch(path) or _LIST_PAGE.search(path)),
            )
            for path, language in zip(paths, languages_of(paths), strict=True)
        ]

    def traits_of(self, page_id: str, front_matter: FrontMatter) -> Trait:
        """What a page's fields, and the tool's settings, say about linking from it and to it."""
        return front_matter.traits

    def menu_title(self, page_id: str) -> str:
        """What the menu in the tool's settings calls a page, if anything."""
        if not (titles := self.config.get("titles")):
            return ""
        return str(titles.get(inside(self.content, self.path_of(page_id)), ""))

    def needs_no_links(self, page_id: str) -> bool:
        """Is this where readers come in? A folder's routes say that of its pages."""
        return False

    def lists_its_folder(self, page_id: str) -> bool:
        """Is this a section's page, under whose text the section's pages are listed?"""
        return bool(_LIST_PAGE.search(page_id))

    def serves(self, url: str) -> bool | None:
        """Does the built site have a file at this URL, which is no page's? None if unknown."""
        return None

    def bundle_of(self, page: Route) -> str | None:
        """The folder whose files are published wherever this page is, if it has one."""
        return None

    # Its links

    def follow(self, link: Address, source: Route) -> Iterator[Lookup]:
        """Where the tool looks for a link's page, in order. Nothing, if that cannot be known."""
        if link.style == "wikilink":
            yield Lookup("vault", link.name)
        elif link.style == "path" and not link.name.startswith("/"):
            yield Lookup("file", joined(posixpath.dirname(source.path), link.name))

    def follow_in_browser(self, path: str, source: Route) -> Iterator[Lookup]:
        """As `follow`, for a link that the build leaves as it is."""
        if not path.startswith("/"):
            yield from [] if source.url is None else [Lookup("url", url_beside(source.url, path))]
        elif f"{path}/".startswith(self.base_path):
            yield Lookup("url", url_beside("", path[len(self.base_path) :]))

    def follows_from_part(self, link: Address) -> bool:
        """Is this link in an included part followed from the part's place, and not the page's?"""
        return False

    def is_reference(self, link: Address) -> bool:
        """Does the tool itself make this link's URL? Then it counts for that convention."""
        return link.style == "reference"

    def takes_fragment(self, path: str, target: Route, fragment: str) -> bool:
        """Does a path that leads to a page also lead to this section of it?"""
        return True

    def references(self, source: Route, target: Route, fragment: str) -> Iterator[Address]:
        """The links that are sure to work whatever the convention: those that the tool checks."""
        yield Address("path", relative_path(posixpath.dirname(source.path), target.path), fragment)

    def keeps_sections(self, source: Route, target: Route) -> bool:
        """Does a link reach this very page in every build, and not a translation of it?"""
        return True

    def wikilink_names(self, source: Route, target: Route, shortest: str) -> Iterator[str]:
        """How a wikilink may name a page, best first. The first that `follow` finds is written.

        `shortest` is the least of its path that no other page of the collection has.
        """
        yield shortest

    def follows_loose_paths(self, has_wikilinks: bool) -> bool:
        """Does any path that ends a page's own lead to it, as in a vault?"""
        return has_wikilinks and not self.name


class Generator(Site):
    """A tool that builds a site from a folder of pages, which its settings name."""

    @property
    def usual_form(self) -> Form:
        return "reference"

    @property
    def page_folders(self) -> Sequence[str]:
        return [self.content]


def relative_path(folder: str, path: str) -> str:
    """The way from a folder to a path. Either may start with `..`."""
    depth = "/_" * (folder.count("..") + path.count(".."))
    return portable(posixpath.relpath(f"{depth}/{path}", f"{depth}/{folder}"))


def portable(path: str) -> str:
    """A path as it is committed. On macOS that is with composed accents, whatever the disk has."""
    return normalize("NFC", path) if sys.platform == "darwin" else path


def front_matter_above(project: Path, root: Path, pattern: str) -> dict[str, FrontMatter]:
    """By path, the front matter of the pages with such names between the project and the root.

    A collection that is one folder of a site inherits from the sections round it.
    """
    found = {}
    for folder in (above for above in root.parents if above.is_relative_to(project)):
        for file in filter(Path.is_file, sorted(folder.glob(pattern))):
            path = file.relative_to(project).as_posix()
            found[path] = read_front_matter(read_text(file), path)
    return found


def holds(folder: Path, *names: str) -> bool:
    """Does the folder have any of these?"""
    return any((folder / name).exists() for name in names)


def _bundle_parts(paths: Sequence[str]) -> set[str]:
    """Where sections have an `_index.md`, the files beside an `index.md` are that page's parts."""
    places = [posixpath.split(path) for path in paths]
    if not any(name == "_index.md" for _, name in places):
        return set()
    bundles = {folder for folder, name in places if folder and name == "index.md"}
    return {
        f"{folder}/{name}" for folder, name in places if name != "index.md" and folder in bundles
    }
