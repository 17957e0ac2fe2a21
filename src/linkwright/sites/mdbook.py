"""mdBook."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from linkwright.runtime.files import read_text
from linkwright.sites.base import Generator, relative_path
from linkwright.sites.config import at, flag_at, read_config, text_at
from linkwright.sites.dialect import Dialect, hyphenated
from linkwright.sites.editions import languages_of
from linkwright.sites.menus import MenuItem, items_in, titles_of
from linkwright.sites.parts import is_part, named_beside, part, with_parts
from linkwright.sites.routes import (
    Address,
    Lookup,
    Route,
    SourceFile,
    inside,
    joined,
    url_beside,
)
from linkwright.types import Section

_SUMMARY = "SUMMARY.md"
_VOWEL_SIGN = re.compile("VOWEL|POINT|ARABIC| SARA | MAI HAN|ANUSVARA|VISARGA|BINDU")
"""In the name of a mark."""
_INCLUDE = re.compile(r"(?<!\\)\{\{\s*#(?:rustdoc_)?include\s+([^\s:{}]+)")
_FOOTNOTE = re.compile(r"^\[\^([^\[\]\n]+)\]:", re.MULTILINE)
_GENERATED = ("", "index.html", "print.html", "toc.html", "404.html")


@cache
def _is_alphanumeric(sign: str) -> bool:
    """As Rust has it: vowel signs are letters, and accents, tones and viramas are not."""
    is_mark = unicodedata.category(sign).startswith("M")
    return bool(_VOWEL_SIGN.search(unicodedata.name(sign, ""))) if is_mark else sign.isalnum()


def _slug(title: str) -> str:
    return hyphenated(re.sub(r"\s", " ", title.strip().lower()), _is_alphanumeric)


def _more_ids(text: str, sections: Sequence[Section]) -> Iterable[str]:
    return [prefix + name for name in _FOOTNOTE.findall(text) for prefix in ("", "footnote-")]


class MdBook(Generator):
    name = "mdBook"
    signs = ("book.toml",)

    @classmethod
    def read_settings(cls, project: Path, root: Path) -> dict[str, Any]:
        settings = read_config(project / "book.toml")
        html, preprocessors = at(settings, "output", "html"), at(settings, "preprocessor") or {}
        usual = "src" if cls.sign_in(project) else "."
        src = joined("", text_at(settings, "book", "src", default=usual))
        summary, cname = project / src / _SUMMARY, project / "CNAME"
        is_written = summary.is_file() and not any("summary" in name for name in preprocessors)
        has_usual = flag_at(settings, "build", "use-default-preprocessors", default=True)
        host = text_at(html, "cname") or (read_text(cname).strip() if cname.is_file() else "")
        base, chapters = text_at(html, "site-url"), _chapters(summary) if is_written else []
        return {
            "src": src,
            "chapters": [chapter.path for chapter in chapters] if is_written else None,
            "titles": titles_of(chapters),
            "renames_readme": has_usual or "index" in preprocessors,
            "url": f"https://{host}/{base.lstrip('/')}" if host and "//" not in base else base,
            "redirects": at(html, "redirect") or {},
            "smart": flag_at(html, "smart-punctuation", default=True),
            "not_found": text_at(html, "input-404", default="404.md"),
        }

    @cached_property
    def dialect(self) -> Dialect:
        smart = self.config.get("smart", True)
        return Dialect(_slug, typesets_dashes=smart, avoids_ids=False, more_ids=_more_ids)

    @property
    def content(self) -> str:
        return str(self.config["src"])

    def routes(self, files: Sequence[SourceFile]) -> Sequence[Route | None]:
        paths = [file.path for file in files]
        routes = list(map(self._route, paths, languages_of(paths), strict=True))
        return with_parts(self, paths, routes, partial(named_beside, _INCLUDE))

    def serves(self, url: str) -> bool | None:
        is_copied = not url.endswith(".md") and os.path.isfile(self.on_disk(self.content, url))
        if is_copied or url in _GENERATED or url in self._redirects:
            return True
        if url in self._chapter_urls or posixpath.join(url, "index.html") in self._chapter_urls:
            return True
        # A book is often one of several on its host.
        return None if url.startswith("..") or self.config["chapters"] is None else False

    def follow(self, link: Address, source: Route) -> Iterator[Lookup]:
        if link.style != "path" or "{{" in link.name:
            return
        if source.path == joined(self.content, _SUMMARY):
            yield Lookup("file", joined(self.content, link.name))
        elif not is_part(source) and (self.url or not link.name.startswith("/")):
            # Only the suffix is changed, so a link to `README.md` misses its `index.html`.
            path = re.sub(r"\.md\Z", ".html", link.name)
            is_sure = path.startswith("/") or not self._is_copied_to_top(source)
            for lookup in self.follow_in_browser(path, source):
                yield lookup._replace(is_sure=is_sure)

    def references(self, source: Route, target: Route, fragment: str) -> Iterator[Address]:
        if source.url is None or target.url is None:
            return
        path = target.url.removesuffix(".html") + ".md"
        if not self._is_copied_to_top(source):
            yield Address("path", relative_path(posixpath.dirname(source.url), path), fragment)
        elif self.url:
            yield Address("path", self.base_path + relative_path("", path), fragment)

    def _route(self, path: str, language: str) -> Route | None:
        if (own := inside(self.content, path)) is None:
            return None
        if own in (_SUMMARY, self.config["not_found"]):
            return part(Route(path))
        url, chapters = self._url_of(own), self.config["chapters"]
        is_listed = chapters is None or own in self._chapters
        is_first = own == chapters[0] if chapters else url == "index.html"
        aliases = [*self._moved_to.get(url, ()), *[""] * (is_first and url != "index.html")]
        return Route(
            path,
            url,
            aliases,
            edition=language,
            is_published=is_listed,
            is_built=is_listed,
            in_menu=is_listed,
            needs_no_links=is_first,
        )

    def _url_of(self, path: str) -> str:
        folder, name = posixpath.split(posixpath.splitext(path)[0])
        is_index = name.lower() == "readme" and self.config["renames_readme"]
        return posixpath.join(folder, "index.html" if is_index else f"{name}.html")

    def _is_copied_to_top(self, source: Route) -> bool:
        """The first chapter is also the book's `index.html`, with its links as they are."""
        return (
            source.needs_no_links
            and "/" in (source.url or "")
            and "index.html" not in self._chapter_urls
        )

    @cached_property
    def _chapters(self) -> set[str]:
        return set(self.config["chapters"] or ())

    @cached_property
    def _chapter_urls(self) -> set[str]:
        return set(map(self._url_of, self._chapters))

    @cached_property
    def _redirects(self) -> dict[str, str]:
        given = self.config["redirects"]
        moves = given.items() if isinstance(given, dict) else ()
        return {old.lstrip("/"): str(new).partition("#")[0] for old, new in moves if "#" not in old}

    @cached_property
    def _moved_to(self) -> dict[str, list[str]]:
        old_urls: dict[str, list[str]] = {}
        for old, new in self._redirects.items():
            url = url_beside(old, new).removeprefix(self.base_path)
            old_urls.setdefault(url, []).append(old)
        return old_urls


def _chapters(summary: Path) -> list[MenuItem]:
    """Of all escapes, only a space's is read."""
    return [MenuItem(joined("", url.replace("%20", " ")), own) for url, own in items_in(summary)]
