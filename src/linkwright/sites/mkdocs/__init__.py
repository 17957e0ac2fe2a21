"""MkDocs, with the Material theme and the common plug-ins."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from linkwright.sites.base import Generator, relative_path
from linkwright.sites.config import at, listed, read_config, text_at
from linkwright.sites.dialect import Dialect
from linkwright.sites.editions import languages_of
from linkwright.sites.ignoring import composed
from linkwright.sites.menus import MenuItem, titles_of
from linkwright.sites.mkdocs.dialect import dialect_of
from linkwright.sites.mkdocs.menu import files_named, read_menus
from linkwright.sites.mkdocs.pages import FOLLOWING_NAMES, SUFFIXES, Pages
from linkwright.sites.mkdocs.settings import options_of, read_mkdocs
from linkwright.sites.parts import is_part, named_beside, with_parts
from linkwright.sites.routes import Address, Lookup, Route, SourceFile, inside, joined

_KEPT = "site_url use_directory_urls exclude_docs draft_docs not_in_nav validation".split()
_MAKING_PAGES = ("gen-files", "monorepo", "multirepo", "simple", "mkdocs-jupyter", "api-autonav")
_THEME_FILES = re.compile(r"(?:assets|search|css|js|img)/|sitemap\.xml|404\.html|feed_\w+\.\w+")
_BLOG_LISTS = re.compile(r"(?:archive|category|author|page)/|(?:index\.html)?\Z")
_SNIPPET = re.compile(r"""-8<-+[ \t]+["']([^"'\n:]+)""")
_SNIPPET_BLOCK = re.compile(r"-8<-+[ \t\r]*\n((?:(?!.*-8<-).*\n){1,100})")
_INCLUDE = re.compile(r"""\{%-?\s*include(?:-markdown)?\s+["']([^"'\n]+)""")
_PLAIN_NAME = re.compile(r"[\w -]+")


class MkDocs(Generator):
    name = "MkDocs"
    signs = ("mkdocs.yml", "mkdocs.yaml")
    fields_read = ("date", "draft", "slug")

    @classmethod
    def read_settings(cls, project: Path, root: Path) -> dict[str, Any]:
        settings = read_mkdocs(project / (cls.sign_in(project) or cls.signs[0]))
        named = text_at(settings, "docs_dir", default="docs") if cls.sign_in(project) else "."
        docs, plugins = project / named, settings["plugins"]
        meta_file = text_at(options_of(plugins, "meta"), "meta_file", default=".meta.yml")
        metas = files_named(docs, meta_file) if "meta" in plugins else ()
        menus = read_menus(settings, docs)
        return {name: settings[name] for name in _KEPT if name in settings} | {
            "docs": joined("", Path(os.path.relpath(docs, project)).as_posix()),
            "overrides": text_at(settings, "theme", "custom_dir"),
            "plugins": plugins,
            "extensions": settings["markdown_extensions"],
            "menus": {folder: [item.path for item in own] for folder, own in menus.items()},
            "titles": titles_of(
                MenuItem(joined(folder, path), label)
                for folder, own in menus.items()
                for path, label in own
            ),
            "drafts": {folder: text_at(read_config(file), "draft") for folder, file in metas},
        }

    @cached_property
    def dialect(self) -> Dialect:
        return dialect_of(self.config.get("extensions", {}))

    @property
    def content(self) -> str:
        return str(self.config["docs"])

    @property
    def url(self) -> str:
        return text_at(self.config, "site_url")

    def routes(self, files: Sequence[SourceFile]) -> Sequence[Route | None]:
        paths = [file.path for file in files]
        languages = languages_of(paths)
        routes = [
            self._pages.route(file, code) for file, code in zip(files, languages, strict=True)
        ]
        includes = self._pages.has("include-markdown", "macros") or self._snippet_folders
        return with_parts(self, paths, routes, self._included) if includes else routes

    def serves(self, url: str) -> bool | None:
        translations, (code, _, rest) = self._pages.translations, url.partition("/")
        if translations and code != translations.default and translations.is_built(code):
            return not rest or self.serves(rest)
        if translations and inside("", url):
            shared = translations.files_for(url, translations.default)[:-1]
            if any(os.path.isfile(self.on_disk(self.content, file)) for file in shared):
                return not url.endswith(SUFFIXES)
        folders = filter(None, [self.content or ".", self.config["overrides"]])
        if inside("", url) and any(os.path.isfile(self.on_disk(own, url)) for own in folders):
            return not url.endswith(SUFFIXES) and not self._pages.is_left_out(url)
        lists = (inside(blog.folder, url) for blog in self._pages.blogs)
        is_made = _THEME_FILES.match(url) or any(
            _BLOG_LISTS.match(u) for u in lists if u is not None
        )
        is_known = self.is_whole and not is_made and not self._pages.has("mike", *_MAKING_PAGES)
        has_theme = self.on_disk(self.config["overrides"] or "").is_dir()
        return False if is_known and has_theme else None

    def follow(self, link: Address, source: Route) -> Iterator[Lookup]:
        if link.style == "wikilink":
            yield from self._follow_wikilink(link.name, source)
        elif link.style == "path" and not is_part(source):
            yield from self._follow_path(link.name, source)

    def follow_in_browser(self, path: str, source: Route) -> Iterator[Lookup]:
        translations = self._pages.translations
        for lookup in super().follow_in_browser(path, source):
            yield lookup
            code, _, rest = lookup.key.partition("/")
            if translations and code != translations.default and translations.is_built(code):
                yield Lookup("url", rest, is_sure=False)  # An untranslated page is built there too.

    def references(self, source: Route, target: Route, fragment: str) -> Iterator[Address]:
        path = target.path
        if self._pages.translations and not self._pages.translations.by_folder:
            path = self._pages.translations.split(path)[1]
        path = relative_path(posixpath.dirname(source.path), path)
        is_sought = "/" not in path and self._pages.has(*FOLLOWING_NAMES)
        yield Address("path", f"./{path}" if is_sought else path, fragment)

    def keeps_sections(self, source: Route, target: Route) -> bool:
        if not self._pages.translations or source.edition != self._pages.translations.default:
            return True
        return self._pages.languages_with(target) <= self._pages.languages_with(source)

    def wikilink_names(self, source: Route, target: Route, shortest: str) -> Iterator[str]:
        """None: each plug-in misreads some labels, and makes fragments that the page lacks."""
        yield from ()

    def _follow_path(self, name: str, source: Route) -> Iterator[Lookup]:
        own = inside(self.content, source.path) or ""
        level = self._validation("absolute_links" if name.startswith("/") else "unrecognized_links")
        names_file = not name.startswith("/") or level == "relative_to_docs"
        if "/" not in name and self._pages.has(*FOLLOWING_NAMES):
            yield Lookup("name", composed(name))
        path = joined(posixpath.dirname(own), name).lstrip("/")
        if names_file and path.partition("/")[0] == ".." and posixpath.splitext(name)[1]:
            # No file outside the pages' folder is found, though it may be on the disk.
            yield Lookup("name", path)
        elif (
            names_file and inside("", path) and not os.path.isdir(self.on_disk(self.content, path))
        ):
            is_sure = "/" in name or not self._pages.has(*FOLLOWING_NAMES)
            yield from self._files_for(path, source.edition, is_sure)
        if not (names_file and name.endswith(SUFFIXES)):
            # It is left as it is, with a warning if it looks like a file. Lists show posts too.
            is_quiet = level in ("", "info", "ignore")
            if names_file:
                is_quiet &= not posixpath.splitext(name)[1] and not self._pages.blog_with(own)
            for lookup in self.follow_in_browser(name, source):
                yield lookup._replace(is_sure=is_quiet)

    def _files_for(self, path: str, language: str, is_sure: bool) -> Iterator[Lookup]:
        paths = [path]
        if self._pages.translations:
            paths = self._pages.translations.files_for(path, language)
            if self._pages.translations.split(path)[0] not in (
                language,
                self._pages.translations.default,
            ):
                return iter([Lookup("name", path)])  # Each language is built without the others.
            # An untranslated page is built in every language, and its links must work in each.
            is_sure &= (
                self._pages.translations.by_folder
                or self._pages.translations.split(path)[1] == path
            )
        return (Lookup("file", joined(self.content, own), is_sure) for own in paths)

    def _follow_wikilink(self, name: str, source: Route) -> Iterator[Lookup]:
        if self._pages.has(*FOLLOWING_NAMES[1:]):
            yield Lookup("vault", name)
        elif "wikilinks" in self.config["extensions"] and _PLAIN_NAME.fullmatch(name):
            options = options_of(self.config["extensions"], "wikilinks")
            start, end = (text_at(options, key, default="/") for key in ("base_url", "end_url"))
            yield from self.follow_in_browser(start + re.sub(" +_?|_ +", "_", name) + end, source)

    def _included(self, path: str, text: str) -> Iterator[str]:
        blocks = (line for block in _SNIPPET_BLOCK.findall(text) for line in block.splitlines())
        names = [*_SNIPPET.findall(text), *(line.partition(":")[0].strip() for line in blocks)]
        names += map(str, listed(self._snippets.get("auto_append")))
        yield from (joined(folder, name) for folder in self._snippet_folders for name in names)
        yield from named_beside(_INCLUDE, path, text)
        yield from (joined(self.content, name) for name in _INCLUDE.findall(text))

    def _validation(self, name: str) -> str:
        given = at(self.config, "validation")
        return text_at(given, "links", name) or text_at(given, name)

    @property
    def _snippets(self) -> dict[str, Any]:
        return options_of(self.config["extensions"], "pymdownx.snippets")

    @property
    def _snippet_folders(self) -> list[str]:
        if "pymdownx.snippets" not in self.config["extensions"]:
            return []
        named = map(str, listed(self._snippets.get("base_path")) or ["."])
        return [own.replace("$config_dir", ".").replace("$docs_dir", self.content) for own in named]

    @cached_property
    def _pages(self) -> Pages:
        return Pages(self.config, self.on_disk(self.content))
