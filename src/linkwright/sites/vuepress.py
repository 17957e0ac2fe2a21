"""VuePress, versions 1 and 2. It has VitePress's slugs, and its own ways with files and links."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from linkwright.runtime.files import read_text
from linkwright.sites.base import Generator
from linkwright.sites.config import text_at
from linkwright.sites.dialect import Dialect
from linkwright.sites.editions import languages_of
from linkwright.sites.javascript import (
    CALL,
    is_globbed,
    literal,
    literal_text,
    names_in,
    read_exported,
    texts,
)
from linkwright.sites.parts import is_part, with_parts
from linkwright.sites.routes import (
    Address,
    Lookup,
    Route,
    SourceFile,
    inside,
    joined,
    url_beside,
)
from linkwright.sites.vitepress import dialect_of, has_own_slugs, included

_FOLDER_PAGE = re.compile(r"(?<![^/])(?:readme|index)\Z", re.IGNORECASE)
_CHANGED_IN_URL = re.compile(r"""[#$%&*+,:;<=>?\[\]^`{|}"]|(?<![^/])_""")
"""What version 2 takes out of a file's name, and version 1 does not."""
_PATTERNS = ["**/*.md", "!**/.*", "!**/.*/**", "!**/node_modules/**"]


class VuePress(Generator):
    name = "VuePress"
    signs = (".vuepress",)
    fields_read = ("permalink", "permalinkpattern")

    @classmethod
    def read_settings(cls, project: Path, root: Path) -> dict[str, Any]:
        exported = read_exported(project / ".vuepress/config")
        settings = exported if isinstance(exported, dict) else {}
        theme = literal(exported, "themeConfig", default=literal(exported, "theme", default={}))
        locales = own if isinstance(own := literal(theme, "locales"), dict) else {}
        menus = [
            literal(own, name, default=[])
            for own in (theme, *locales.values())
            for name in ("nav", "navbar", "sidebar")
        ]
        links = list(_menu_links(menus, "/"))
        cnames = filter(os.path.isfile, (project / ".vuepress/public/CNAME", project / "CNAME"))
        host = next((f"https://{read_text(file).strip()}" for file in cnames), "")
        return {
            "url": host + (literal_text(settings, "base") or ""),
            "patterns": texts(settings.get("pagePatterns") or settings.get("patterns"))
            or _PATTERNS,
            "has_pattern": any(
                literal(settings, name, default="") != ""
                for name in ("permalink", "permalinkPattern")
            ),
            "locales": [
                name.strip("/") for name in names_in(settings.get("locales")) if name != "/"
            ],
            "menu": None if None in links else links,
            "own_slugs": has_own_slugs(settings),
        }

    @cached_property
    def dialect(self) -> Dialect:
        return dialect_of(self.config)

    @property
    def content(self) -> str:
        return ""

    def routes(self, files: Sequence[SourceFile]) -> Sequence[Route | None]:
        paths = [file.path for file in files]
        routes = list(map(self._route, files, languages_of(paths), strict=True))
        return with_parts(self, paths, routes, lambda *page: included("", *page))

    def serves(self, url: str) -> bool | None:
        if os.path.isfile(self.on_disk(".vuepress/public", url)):
            return True
        return False if self.is_whole and not self.config["has_pattern"] else None

    def follow(self, link: Address, source: Route) -> Iterator[Lookup]:
        if link.style != "path" or is_part(source):
            return
        name, is_absolute = link.name, link.name.startswith("/")
        path = joined(posixpath.dirname(source.path), name).lstrip("/")
        if name.endswith(".md"):
            yield from [Lookup("file", path)] * (inside("", path) is not None)
            yield Lookup("url", _url_of(path), is_sure=False)
            return
        # Other endings are left to the host, and the versions differ on who adds the base.
        is_sure = name.endswith(("/", ".html")) and not (is_absolute and self.base_path != "/")
        url = url_beside(source.path, name.replace(self.base_path, "/", is_absolute)).lstrip("/")
        yield Lookup("url", url, is_sure)
        if posixpath.splitext(name)[1] not in ("", ".html"):
            yield Lookup("file", path, is_sure=False)

    def _route(self, file: SourceFile, language: str) -> Route | None:
        path, fields = file.path, file.front_matter.fields
        if inside("", path) is None or not path.endswith(".md"):
            return None
        usual, permalink = _url_of(path), text_at(fields, "permalink")
        is_unknown = (
            self.config["has_pattern"]
            or "permalinkpattern" in fields
            or _CHANGED_IN_URL.search(path)
        )
        url = None if is_unknown or ":" in permalink else usual
        locale = next((code for code in self.config["locales"] if inside(code, path)), "")
        is_built = is_globbed(self.config["patterns"], path)
        return Route(
            path,
            permalink.lstrip("/") if permalink and ":" not in permalink else url,
            aliases=[usual],
            edition=locale if self.config["locales"] else language,
            is_published=is_built,
            is_built=is_built,
            in_menu=self.config["menu"] is None or usual in self._listed,
            needs_no_links=usual.rstrip("/") in (locale, language, "404.html"),
        )

    @cached_property
    def _listed(self) -> set[str]:
        return {_url_of(link.lstrip("/")) for link in self.config["menu"]}


def _url_of(path: str) -> str:
    stem = _FOLDER_PAGE.sub("", re.sub(r"\.(?:md|html)\Z", "", path))
    return stem if not stem or stem.endswith("/") else f"{stem}.html"


def _menu_links(item: Any, prefix: str) -> Iterator[str | None]:
    """The links of a menu. None for those that are computed, or made from the files."""
    if item is None or item == "structure" or (isinstance(item, dict) and CALL in item):
        yield None
    elif isinstance(item, str):
        yield posixpath.join(prefix, item.partition("#")[0])
    elif isinstance(item, list):
        yield from (link for inner in item for link in _menu_links(inner, prefix))
    else:
        yield from _menu_links(texts([item.get("link"), item.get("path")]), prefix)
        prefix = posixpath.join(prefix, literal_text(item, "prefix") or "")
        for key, inner in item.items():
            if key in ("children", "items", "...") or key.startswith("/"):
                yield from _menu_links(inner, key if key.startswith("/") else prefix)
