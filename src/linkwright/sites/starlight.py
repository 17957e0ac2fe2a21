"""Starlight, the documentation theme of Astro. It neither rewrites links nor checks them."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from linkwright.runtime.files import read_text
from linkwright.sites.base import Generator, portable, relative_path
from linkwright.sites.config import flag_at, listed, text_at
from linkwright.sites.dialect import Dialect, github_slug
from linkwright.sites.editions import languages_of
from linkwright.sites.ignoring import composed
from linkwright.sites.javascript import (
    CALL,
    argument_of,
    literal,
    literal_text,
    names_in,
    read_exported,
)
from linkwright.sites.parts import is_part, part
from linkwright.sites.routes import Address, Form, Lookup, Route, SourceFile, inside, joined
from linkwright.types import Section

_SUFFIXES = (".md", ".mdx", ".markdown", ".mdown", ".mkdn", ".mkd", ".mdwn", ".mdoc")
_COLLECTIONS = ("content.config", "content/config")
_FOLLOWING_FILES = re.compile(r"relative-?(?:markdown-?)?links", re.IGNORECASE)
"""In the name of a plug-in that turns a link to a file into one to its page."""


def _slug(title: str) -> str:
    """Astro 5 cuts a last hyphen and Astro 6 keeps it, so such a slug is not known."""
    slug = github_slug(title)
    return "" if slug.endswith("-") else slug


def _more_ids(text: str, sections: Sequence[Section]) -> list[str]:
    unknown = [github_slug(section.title) for section in sections if not section.fragment]
    return [
        "_top",
        "starlight__on-this-page",
        *unknown,
        *(slug.removesuffix("-") for slug in unknown),
    ]


class Starlight(Generator):
    name = "Starlight"
    signs = tuple(f"astro.config.{kind}" for kind in ("mjs", "js", "ts", "mts", "cjs"))
    fields_read = ("slug", "draft", "sidebar")

    @classmethod
    def sign_in(cls, folder: Path) -> str | None:
        """Other sites are made with Astro too."""
        if not (sign := super().sign_in(folder)):
            return None
        files = filter(os.path.isfile, (folder / sign, folder / "package.json"))
        return sign if any("@astrojs/starlight" in read_text(file) for file in files) else None

    @classmethod
    def read_settings(cls, project: Path, root: Path) -> dict[str, Any]:
        file = project / (cls.sign_in(project) or cls.signs[0])
        astro = read_exported(file)
        theme = argument_of("starlight", listed(literal(astro, "integrations")))
        src = joined("", literal_text(astro, "srcDir") or "src")
        collections = [own for name in _COLLECTIONS for own in (project / src).glob(f"{name}.*")]
        locales, redirects = literal(theme, "locales"), literal(astro, "redirects")
        versions = argument_of("starlightVersions", listed(literal(theme, "plugins")))
        listings = list(_listings(literal(theme, "sidebar")))
        return {
            "src": src,
            "public": literal_text(astro, "publicDir") or "public",
            "host": "/".join((literal_text(astro, "site") or "").split("/")[:3]),
            "base": literal_text(astro, "base"),
            "format": literal_text(astro or {}, "build", "format", default="directory"),
            "slash": literal_text(astro or {}, "trailingSlash", default="ignore"),
            "own_ids": any("generateId" in read_text(own) for own in collections),
            "follows_files": file.is_file() and bool(_FOLLOWING_FILES.search(read_text(file))),
            "rewrites_links": any(
                literal(astro, "markdown", f"{kind}Plugins") for kind in ("remark", "rehype")
            ),
            "smart": literal(astro, "markdown", "smartypants") != "false",
            "locales": [name for name in names_in(locales) if name != "root"],
            "versions": [
                literal_text(own, "slug") for own in listed(literal(versions, "versions"))
            ],
            "redirects": redirects if isinstance(redirects, dict) else {},
            "listed_slugs": [name for kind, name in listings if kind == "slug"],
            "listed_folders": [name for kind, name in listings if kind == "folder"],
            "has_more_pages": bool(literal(theme, "plugins")) or (project / src / "pages").is_dir(),
        }

    @cached_property
    def dialect(self) -> Dialect:
        smart = self.config.get("smart", True)
        return Dialect(_slug, typesets_dashes=smart, id_attributes=False, more_ids=_more_ids)

    @property
    def usual_form(self) -> Form:
        return "site"

    @property
    def content(self) -> str:
        return joined(self.config["src"], "content/docs")

    @property
    def url(self) -> str:
        if self.config["base"] is None:
            return self.given_url
        return f"{self.config['host']}/{self.config['base'].strip('/')}"

    def routes(self, files: Sequence[SourceFile]) -> Sequence[Route | None]:
        return list(
            map(self._route, files, languages_of([file.path for file in files]), strict=True)
        )

    def serves(self, url: str) -> bool | None:
        if (
            os.path.isfile(self.on_disk(self.config["public"], url))
            or url.strip("/") in self._redirects
        ):
            return True
        is_made = self.config["has_more_pages"] or self.config["own_ids"] or url.endswith(".xml")
        return False if self.is_whole and not is_made else None

    def follow(self, link: Address, source: Route) -> Iterator[Lookup]:
        name = link.name
        if link.style != "path" or is_part(source) or (name.startswith("/") and not self.url):
            return
        is_page_file = name.endswith(_SUFFIXES)
        if self.config["follows_files"] if is_page_file else posixpath.splitext(name)[1]:
            yield Lookup("file", joined(posixpath.dirname(source.path), name), is_page_file)
        # An untranslated page shows in every locale, where a relative link finds a translation.
        stays_put = self._knows_folder and not self.config["locales"]
        is_sure = self._knows_base if name.startswith("/") else stays_put
        if self.config["slash"] != "ignore" and self.config["format"] == "directory":
            is_sure &= name.endswith("/") == (self.config["slash"] == "always")
        for lookup in self.follow_in_browser(name, source):
            yield lookup._replace(is_sure=is_sure)
            # A locale shows the default one's page where it has none of its own.
            locale, _, rest = lookup.key.partition("/")
            for other in ["", *self.config["locales"]] if locale in self.config["locales"] else ():
                yield Lookup("url", posixpath.join(other, rest), is_sure=False)

    def references(self, source: Route, target: Route, fragment: str) -> Iterator[Address]:
        """It checks no link, so these are the URLs that the settings make sure."""
        if target.url is not None and self._knows_base:
            yield Address("path", self.base_path + portable(target.url), fragment)
        elif target.url is not None and source.url is not None and self._knows_folder:
            path = relative_path(posixpath.dirname(source.url), target.url)
            yield Address("path", path + "/" * (not path.endswith(".html")), fragment)

    def keeps_sections(self, source: Route, target: Route) -> bool:
        return self._knows_base or not self.config["locales"]

    def _route(self, file: SourceFile, language: str) -> Route | None:
        path, fields = inside(self.content, file.path), file.front_matter.fields
        if path is None or not path.endswith(_SUFFIXES):
            return None
        if posixpath.basename(path).startswith("_"):
            return part(Route(file.path, is_built=False))
        usual = "/".join(map(github_slug, composed(posixpath.splitext(path)[0]).split("/")))
        whole = (text_at(fields, "slug") or usual).strip("/")
        slug = "" if whole == "index" else whole.removesuffix("/index")
        locale, plain = _without(self.config["locales"], slug)
        version = _without(self.config["versions"], plain)[0]
        in_folder = any(
            inside(own, _without([locale], path)[1]) for own in self.config["listed_folders"]
        )
        is_built = not flag_at(fields, "draft") and "/." not in f"/{path}"
        return Route(
            file.path,
            self._url_of(slug, whole),
            aliases=[old for old, new in self._redirects.items() if new == slug],
            edition=f"{locale if self.config['locales'] else language} {version}",
            is_published=is_built,
            is_built=is_built,
            in_menu=plain in self.config["listed_slugs"]
            or (in_folder and not flag_at(fields, "sidebar", "hidden")),
            needs_no_links=plain in ("", "404"),
        )

    def _url_of(self, slug: str, whole: str) -> str | None:
        if (
            self.config["own_ids"]
            or self.config["format"] not in ("directory", "file")
            or "//" in whole
        ):
            return None
        if not slug or self.config["format"] == "file":
            return slug and f"{slug}.html"
        return slug if self.config["slash"] == "never" else f"{slug}/"

    @property
    def _knows_base(self) -> bool:
        """Is it sure what starts a path from the host's root? A plug-in may add the base itself."""
        return bool(self.url) and (self.base_path == "/" or not self.config["rewrites_links"])

    @property
    def _knows_folder(self) -> bool:
        """Is it sure where a relative link starts? Hosts differ on a URL with no last slash."""
        return self.config["format"] == "file" or self.config["slash"] in ("always", "ignore")

    @cached_property
    def _redirects(self) -> dict[str, str]:
        moves = (
            (old, text_at(new) or text_at(new, "destination"))
            for old, new in self.config["redirects"].items()
        )
        return {old.strip("/"): new.removeprefix(self.base_path).strip("/") for old, new in moves}


def _without(folders: Sequence[str], path: str) -> tuple[str, str]:
    """A path's first step if it is one of these, and the rest."""
    first, _, rest = path.partition("/")
    return (first, rest) if first and first in folders else ("", path)


def _listings(item: Any) -> Iterator[tuple[str, str]]:
    """The slugs that a sidebar names, and the folders that it lists. With none, all are listed."""
    match item:
        case str(name) | {"slug": str(name)} | {"link": str(name)}:
            yield "slug", name.strip("/").removesuffix("index").rstrip("/")
        case {"autogenerate": {"directory": str(name)}}:
            yield "folder", name.strip("/")
        case {"items": inner} if CALL not in item:
            yield from _listings(inner)
        case list():
            yield from (listing for inner in item for listing in _listings(inner))
        case _:
            yield "folder", ""
