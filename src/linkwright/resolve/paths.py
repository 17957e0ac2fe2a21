"""Guess the page that a wikilink, relative path or site path means, under any tool."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product

from linkwright.formats import SYNTAX_BY_SUFFIX
from linkwright.resolve.titles import NOWHERE
from linkwright.sites.base import FOLDER_PAGES
from linkwright.sites.routes import joined
from linkwright.text.alphabet import fold

PAGE_SUFFIX = re.compile(
    rf"(?:{'|'.join(map(re.escape, SYNTAX_BY_SUFFIX))})(?:\.(?:gz|bz2|xz|zst))?\Z", re.I
)
FOLDER_PAGE = re.compile(rf"(?:\A|/)(?:{'|'.join(FOLDER_PAGES)})\Z", re.I)
_SPELLED_OUT = str.maketrans({" ": "-", "&": "-and-", "%": "-percent", "?": "", "#": ""})
_ORDINAL = re.compile(r"(?<![^/])\d{1,3} ?[-_.] ?(?=[^\d/])")
_DEEPEST_BASE = 4


class Paths:
    """`base` is where the site's root lies, as `find_base` gives it."""

    def __init__(
        self,
        ids: Sequence[str],
        routes: Iterable[tuple[int, str]],
        aliases: Iterable[tuple[int, str]],
        base: tuple[str, str] = ("", ""),
    ) -> None:
        self.base = base
        self._files = {page_id: page for page, page_id in enumerate(ids)}
        self._ids, self._routes, self.aliases = ids, list(routes), list(aliases)

    def resolve(self, source_id: str, style: str, target: str) -> int:
        """The page that a link in this source leads to."""
        if not target:
            return self._files.get(source_id, NOWHERE)
        exact = self._files.get(joined(posixpath.dirname(source_id), target))
        if exact is not None and (style != "wikilink" or "/" not in source_id):
            return exact
        stem = _stem(target.replace("\\", "/"))
        found = self._readings(_stem(source_id), style, stem)
        return next((page for page in found if page is not None), NOWHERE)

    def is_exact(self, source_id: str, path: str) -> bool:
        """Would a browser find this path's page too? A vault is more forgiving."""
        source, target = _stem(source_id), _stem(path.replace("\\", "/"))
        return path.startswith("/") or any(
            joined(folder, target) in self._tables.by_path
            for folder in (posixpath.dirname(source), source)
        )

    def place_of(self, source_id: str, path: str) -> str | None:
        """Where in the folder a path's page would be. None if that may be outside it."""
        if not path.startswith("/"):
            place = joined(posixpath.dirname(source_id), path)
            return None if place.partition("/")[0] == ".." else place
        (prefix, folder), rooted = self.base, joined("", path.strip("/"))
        if not _stem(rooted).startswith(prefix):
            return None
        # A site has more than its pages' folder gives it, so the place must be beside some page.
        place = joined(folder, rooted[len(prefix) :])
        parent = _stem(posixpath.dirname(place))
        is_file = parent == "" and (prefix or PAGE_SUFFIX.search(place))
        return place if is_file or (parent and parent in self._folders) else None

    @cached_property
    def _tables(self) -> _Tables:
        """Made when a link first needs a guess."""
        return _Tables(self._ids, self._routes, self.aliases)

    @cached_property
    def _folders(self) -> set[str]:
        return {_stem(posixpath.dirname(page_id)) for page_id in self._files}

    def _namesake(self, folder: str, ending: str) -> int | None:
        """Of the files under a folder whose paths end alike, a vault takes the shortest path."""
        return self._tables.namesakes(posixpath.basename(ending)).get((folder, ending))

    def find_base(self, site_paths: Iterable[str]) -> tuple[str, str]:
        """The prefix that site paths have and the folder that it stands for, by majority."""
        votes: Counter[tuple[str, str]] = Counter()
        stems = {page: _stem(page_id) for page_id, page in self._files.items()}
        for path in {_stem(path).strip("/") for path in site_paths}:
            steps = path.split("/")
            for depth in range(min(_DEEPEST_BASE, len(steps))):
                rest = "/".join(steps[depth:])
                page = self._tables.by_path.get(rest, self._tables.by_ending.get(rest))
                if page is not None:
                    folder = FOLDER_PAGE.sub("", stems[page]).removesuffix(rest)
                    votes["".join(f"{step}/" for step in steps[:depth]), folder] += 1
                    break
        return min(votes, key=lambda base: (-votes[base], base), default=("", ""))

    def _readings(self, source: str, style: str, target: str) -> Iterator[int | None]:
        """Each page that the link could mean, likeliest first."""
        rooted = target.strip("/")
        if target.startswith("/"):
            prefix, folder = self.base
            if f"{rooted}/".startswith(prefix):
                yield self._tables.by_path.get(joined(folder, rooted[len(prefix) :]))
            yield self._tables.by_route.get(rooted)
            yield self._tables.by_route.get(rooted.removeprefix(prefix))
            yield self._tables.by_path.get(rooted)
            return
        if style == "wikilink":
            yield self._tables.by_path.get(rooted)
        yield self._tables.by_path.get(joined(posixpath.dirname(source), target))
        if style == "path":
            # A site that serves `page.md` as `page/` reads relative paths from one level down.
            yield self._tables.by_path.get(joined(source, target))
        # A vault takes any path that ends a page's own, in either kind of link.
        yield self._tables.by_path.get(rooted)
        yield self._namesake(posixpath.dirname(source), rooted)
        yield self._namesake("", rooted)
        yield self._tables.by_ending.get(rooted)
        if style != "path":
            yield self._tables.by_ending.get(rooted.replace(" ", "-"))
            yield self._tables.by_ending.get(rooted.replace(" ", "_")) if style == "macro" else None
            yield self._tables.by_alias.get(rooted)


class _Tables:
    """The pages by their paths, the ends of their paths, the URLs that they claim, and aliases."""

    def __init__(
        self, ids: Sequence[str], routes: list[tuple[int, str]], aliases: list[tuple[int, str]]
    ) -> None:
        self.by_path: dict[str, int] = {}
        self.by_ending: dict[str, int] = {}
        self.by_route: dict[str, int] = {}
        stems = [_stem(page_id) for page_id in ids]
        # Where names clash, the page nearest the root wins, and a file wins over a folder.
        ranks = [(stem.count("/"), stem.endswith("readme")) for stem in stems]
        nearest_first = sorted(range(len(ids)), key=ranks.__getitem__)
        for page in nearest_first:
            self._add(stems[page], page)
        for page in nearest_first:
            if FOLDER_PAGE.search(stems[page]):
                self._add(posixpath.dirname(stems[page]), page)
        for page in nearest_first:
            self._add_as_served(stems[page], page)
        for page, route in routes:
            self.by_route.setdefault(_stem(route).strip("/"), page)
            if not route.startswith("/"):
                folder = posixpath.dirname(FOLDER_PAGE.sub("", stems[page]))
                self.by_path.setdefault(joined(folder, _stem(route)), page)
        self.by_alias = {_stem(alias): page for page, alias in reversed(aliases)}
        self._by_name: dict[str, list[int]] = {}
        for page in sorted(range(len(ids)), key=lambda page: len(ids[page])):
            self._by_name.setdefault(posixpath.basename(stems[page]), []).append(page)
        self._stems, self._namesakes = stems, dict[str, dict[tuple[str, str], int]]()

    def namesakes(self, name: str) -> dict[tuple[str, str], int]:
        """The files that share this name, by each folder above them and each end of their path.

        It is made for one name at a time, since every page of a site may be an `index.md`.
        """
        if len(pages := self._by_name.get(name, ())) > 1 and name not in self._namesakes:
            found: dict[tuple[str, str], int] = {}
            for page in pages:
                steps = self._stems[page].split("/")
                for folder, ending in product(range(len(steps)), repeat=2):
                    found.setdefault(("/".join(steps[:folder]), "/".join(steps[ending:])), page)
            self._namesakes[name] = found
        return self._namesakes.get(name, {})

    def _add(self, stem: str, page: int) -> None:
        self.by_path.setdefault(stem, page)
        while stem:
            self.by_ending.setdefault(stem, page)
            stem = stem.partition("/")[2]

    def _add_as_served(self, stem: str, page: int) -> None:
        """Add the paths that sites make of a name: with hyphens, and without its number."""
        for served in {stem.replace(" ", "-"), stem.translate(_SPELLED_OUT)} - {stem}:
            self._add(FOLDER_PAGE.sub("", served), page)
        if (served := _ORDINAL.sub("", stem)) != stem:
            self.by_path.setdefault(FOLDER_PAGE.sub("", served.replace(" ", "-")), page)


@lru_cache(maxsize=1 << 14)
def _stem(path: str) -> str:
    return PAGE_SUFFIX.sub("", path.lower() if path.isascii() else fold(path))
