"""Find the pages that a user means, by a name or by a pattern."""

import fnmatch
import os
import posixpath
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

lazy from rapidfuzz import fuzz, process

from linkwright.errors import LinkwrightError, UnknownPageError
from linkwright.index.index import Index
from linkwright.index.reading import lookup_form

_MOST_TITLES_COMPARED = 2_000_000


def find_page(index: Index, name: str, location: str) -> int:
    """The number of the page with this id, or else path, or else title or alias."""
    if (number := index.number_of(name)) is not None:
        return number
    page_id = id_in_folder(Path(name), location) or name
    if (number := index.number_of(page_id)) is not None:
        return number
    found = index.pages_named(name) or index.pages_named(Path(page_id).as_posix())
    if not found and index.sitemap:
        page = index.sitemap.paths.resolve("", "wikilink", page_id)
        found = [page] if page >= 0 and index.number_of(index.ids.string(page)) == page else []
    if not found or not name.strip():
        raise UnknownPageError(f"No page is called {name!r}.{_nearest(index, name)}")
    return _best_of(index, name, found)


def id_in_folder(path: Path, location: str) -> str | None:
    """The id that this file has, or would have, in the folder."""
    with suppress(ValueError, OSError):
        return Path(os.path.realpath(path)).relative_to(location).as_posix()
    return None


def _best_of(index: Index, name: str, found: list[int]) -> int:
    titles = {page: index.titles.string(page) for page in found}
    titled = [page for page in found if titles[page] == name]
    titled = titled or [page for page in found if lookup_form(titles[page]) == lookup_form(name)]
    best = titled or found
    if len(best) > 1:
        ids = ", ".join(index.ids.string(page) for page in best[:5])
        raise LinkwrightError(f"{name!r} names {len(best)} pages. Give one's id: {ids}")
    return best[0]


def _nearest(index: Index, name: str) -> str:
    names = index.ids if "/" in name or name.endswith(".md") else index.titles
    titles = names._replace(offsets=names.offsets[:_MOST_TITLES_COMPARED]).strings()
    nearest = process.extract(name, titles, scorer=fuzz.ratio, processor=str.casefold, limit=3)
    return f" Nearest: {', '.join(dict.fromkeys(repr(title) for title, _, _ in nearest))}."


def is_among(patterns: tuple[str, ...], page_id: str, title: str) -> bool:
    """Does any of these patterns name the page, or a folder that holds it?"""
    if not patterns:
        return False
    stem, suffix = posixpath.splitext(page_id)
    names = [page_id, title, *[stem] * (suffix.lower() in (".md", ".html"))]
    return any(_matcher(patterns).match(lookup_form(name)) for name in names)


@lru_cache(maxsize=8)
def _matcher(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """Each pattern names pages, or a folder of them. Only `*` is special: titles have `?` too."""
    paths = (
        lookup_form(path).replace("\\", "/").removeprefix("./").strip("/") for path in patterns
    )
    globs = (re.sub(r"[?\[]", r"[\g<0>]", path) + end for path in paths for end in ("", "/*"))
    return re.compile("|".join(map(fnmatch.translate, globs)))
