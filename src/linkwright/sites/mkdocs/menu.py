"""Which pages MkDocs lists: by `nav`, or by the plug-ins that make it from other files."""

import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import repeat
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from linkwright.runtime.files import read_text
from linkwright.sites.config import flag_at, listed, read_config, text_at
from linkwright.sites.ignoring import matches_glob
from linkwright.sites.menus import MenuItem, items_in
from linkwright.sites.mkdocs.settings import options_of
from linkwright.sites.routes import joined

_FOLDER_FILES = {"awesome-pages": ".pages", "awesome-nav": ".nav.yml"}
_MAKING_MENUS = ("gen-files", "monorepo", "multirepo", "include_dir_to_nav")
_WILDCARD = re.compile(r"^[ \t]*[-*+] +([^\[\]\s]*\*\S*)[ \t\r]*$", re.MULTILINE)
_REST = re.compile(r"\.\.\.(?: *\| *flat)?(?: *\| *(?:(regex=)|glob=)?(.+))?")
_ALL = "**"


def read_menus(settings: dict[str, Any], docs: Path) -> dict[str, list[MenuItem]]:
    """For each folder that has a menu of its own, the paths and globs in it, from that folder."""
    plugins = settings["plugins"]
    nav = settings.get("nav") or settings.get("pages")
    is_written = isinstance(nav, list) and not any(name in plugins for name in _MAKING_MENUS)
    menus = {"": list(_entries(nav))} if is_written else {}
    if "literate-nav" in plugins:
        name = text_at(options_of(plugins, "literate-nav"), "nav_file", default="SUMMARY.md")
        for folder, file in files_named(docs, name):
            wildcards = _WILDCARD.findall(read_text(file))
            items = [MenuItem(unquote(url), label) for url, label in items_in(file)]
            menus.setdefault(folder, [MenuItem(name), *items, *map(MenuItem, wildcards)])
    for plugin in filter(plugins.__contains__, _FOLDER_FILES):
        name = text_at(options_of(plugins, plugin), "filename", default=_FOLDER_FILES[plugin])
        for folder, file in files_named(docs, name):
            own = read_config(file)
            if flag_at(own, "hide") or own.get("nav"):
                menus[folder] = [] if flag_at(own, "hide") else list(_entries(own["nav"]))
    return menus


def files_named(docs: Path, name: str) -> Iterator[tuple[str, Path]]:
    """Each file of a name among the pages, after its folder's path."""
    for file in sorted(docs.rglob(posixpath.basename(name) or ".")):
        if file.is_file():
            yield joined("", file.parent.relative_to(docs).as_posix()), file


def menu_rule(menus: dict[str, list[str]]) -> Callable[[str], bool]:
    """Is a page in the menu? A folder that is listed brings its own menu, or else all it holds."""
    entries = {folder: {joined("", entry) for entry in own} for folder, own in menus.items()}
    globs = {folder: [entry for entry in own if "*" in entry] for folder, own in entries.items()}

    def lists(folder: str, steps: list[str]) -> bool:
        if folder in entries and "/".join(steps) in entries[folder]:
            return True
        for taken in range(1, len(steps) + 1):
            path, rest = "/".join(steps[:taken]), steps[taken:]
            is_named = folder not in entries or path in entries[folder]
            if is_named or any(matches_glob(glob, path) for glob in globs[folder]):
                return not rest or lists(joined(folder, path), rest)
        return False

    return lambda path: lists("", path.split("/"))


def _entries(nav: Any, section: str = "") -> Iterator[MenuItem]:
    """A section's label goes to its `index.md`, unless that has one of its own."""
    for label, item in nav.items() if isinstance(nav, dict) else zip(repeat(""), listed(nav)):
        if not isinstance(item, str):
            yield from _entries(item, label)
        elif rest := _REST.fullmatch(item):
            yield MenuItem(_ALL if rest[1] or not rest[2] else rest[2])
        else:
            path, _, fragment = item.removeprefix("/").partition("#")
            is_index = posixpath.basename(path) == "index.md"
            yield MenuItem(path, "" if fragment else label or section * is_index)
