"""The files round a folder's pages, named as a server on Linux would need them."""

import os
import posixpath
from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path

from linkwright.runtime.files import fingerprint_of, repository_of
from linkwright.sites.ignoring import Rule, composed, gitignore_rule, is_ignored
from linkwright.text.alphabet import fold

_FOLDERS_REMEMBERED = 1 << 14


class Disk:
    """What is in a project's folder at this moment. Paths start there, and may lead out of it."""

    def __init__(self, project: Path) -> None:
        self._project = project
        self._listings: dict[str, dict[str, list[str]]] = {}
        self._rules: dict[str, list[Rule]] = {}

    def has(self, path: str) -> bool:
        """Is there a file or folder, in just this letter case?"""
        return self.spelled(path) == composed(path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self._project / path)

    def spelled(self, path: str) -> str | None:
        """The path as the disk has it, in whatever letter case. None if nothing is there."""
        found = ""
        for step in filter(None, path.split("/")):
            names = [step] if step == ".." else self._listing(found).get(fold(step), [])
            exact = [name for name in names if composed(name) == composed(step)]
            if len(exact or names) != 1:
                return None
            found = posixpath.join(found, (exact or names)[0])
        return composed(found)

    def missing_folder(self, path: str) -> str:
        """The first folder on the way to a file that is not there. Empty if all are."""
        folders = accumulate(path.split("/")[:-1], posixpath.join)
        return next((folder for folder in folders if not self.spelled(folder)), "")

    def ending_in(self, name: str) -> list[str]:
        """The files whose paths end so, in any letter case, as a vault seeks them."""
        ending = fold(f"/{name.lstrip('/')}")
        namesakes = self._by_name.get(ending.rpartition("/")[2], [])
        return [path for path in namesakes if fold(f"/{path}").endswith(ending)]

    def from_top(self, path: str) -> str | None:
        """A path from the top of the repository, or None if it leads out of that."""
        whole = Path(os.path.normpath(self._project / path))
        steps, top = whole.parts, self._top.parts
        return "/".join(steps[len(top) :]) or "." if steps[: len(top)] == top else None

    def is_ignored(self, path: str) -> bool:
        """Would Git pass over this file? In a folder that it ignores whole, that tells nothing."""
        return self._is_ignored(path) and not self._is_ignored("")

    def _is_ignored(self, path: str) -> bool:
        if (rooted := self.from_top(path)) in (None, "."):
            return False
        assert rooted
        rules = self._rules_in(posixpath.dirname(rooted))
        return is_ignored(rooted, rules) or is_ignored(f"{rooted}/", rules)

    def _rules_in(self, folder: str) -> list[Rule]:
        """The rules of each `.gitignore` from a folder up to the top."""
        rules: list[Rule] = []
        for end in [0, *(at + 1 for at, sign in enumerate(f"{folder}/") if sign == "/" and at)]:
            if (above := f"{folder}/"[:end]) not in self._rules:
                has_file = os.path.isfile(self._top / above / ".gitignore")
                self._rules[above] = [gitignore_rule(self._top, above)] if has_file else []
            rules = self._rules[above] + rules
        return rules

    @cached_property
    def _top(self) -> Path:
        return repository_of(self._project) or self._project

    def _listing(self, folder: str) -> dict[str, list[str]]:
        """A folder's names, by their form without letter case."""
        if folder not in self._listings:
            listing = self._listings[folder] = defaultdict[str, list[str]](list)
            for folded, name, _ in _entries(os.path.join(self._project, folder)):
                listing[folded].append(name)
        return self._listings[folder]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths, folders = defaultdict(list), [""]
        while folders:
            folder = folders.pop()
            for folded, name, is_folder in _entries(os.path.join(self._project, folder)):
                if not is_folder:
                    paths[folded].append(folder + name)
                elif name[0] != "." and name != "node_modules":
                    folders.append(f"{folder}{name}/")
        return paths


def _entries(folder: str) -> list[tuple[str, str, bool]]:
    """Each entry's folded name, its name, and whether it is a folder. A file has none."""
    try:
        return _entries_as_of(folder, fingerprint_of(os.stat(folder)))
    except OSError, ValueError:
        return []


@lru_cache(maxsize=_FOLDERS_REMEMBERED)
def _entries_as_of(folder: str, fingerprint: str) -> list[tuple[str, str, bool]]:
    """Remembered, since an editor asks again at every key."""
    with os.scandir(folder) as entries:
        return [(fold(e.name), e.name, e.is_dir(follow_symlinks=False)) for e in entries]
