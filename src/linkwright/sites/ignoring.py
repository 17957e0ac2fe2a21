"""What a folder's keeper has told Git or an editor to leave alone."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from unicodedata import normalize

lazy from pathspec import GitIgnoreSpec

from linkwright.runtime.files import read_text, repository_of

Rule = Callable[[str], bool | None]
"""Whether a path is excluded; None where the rule has no opinion. A folder's ends in a slash."""
BUILD_FOLDERS = frozenset("_site site public build _build dist out book _book htmlcov".split())
_GLOB_PIECE = re.compile(r"\*\*/?|\[[^\[\]]+\]|\\.|.")

composed = partial(normalize, "NFC")
"""macOS may store a name decomposed that was typed composed."""


def is_ignored(path: str, rules: list[Rule]) -> bool:
    """Is a path excluded? The first rule with an opinion decides."""
    verdicts = (rule(composed(path)) for rule in rules)
    return next((verdict for verdict in verdicts if verdict is not None), False)


def pattern_rule(lines: Iterable[str]) -> Rule:
    """A rule from patterns in the syntax of `.gitignore`."""
    patterns = GitIgnoreSpec([])
    for line in lines:
        # To Git, a malformed line matches nothing.
        with suppress(ValueError, re.error):
            patterns += GitIgnoreSpec.from_lines([composed(line)])
    return lambda path: patterns.check_file(path).include


def matches_glob(glob: str, path: str, *, star_crosses_folders: bool = False) -> bool:
    """Does the whole path match a glob with `*`, `**`, `?`, `[a-z]` and `{one,other}`?"""
    pattern = _glob_pattern(composed(glob), star_crosses_folders)
    return bool(pattern and pattern.fullmatch(composed(path)))


@lru_cache(maxsize=1024)
def _glob_pattern(glob: str, star_crosses_folders: bool) -> re.Pattern[str] | None:
    one = "." if star_crosses_folders else "[^/]"
    signs = {"**/": "(?:.*/)?", "**": ".*", "*": f"{one}*", "?": one, "{": "(?:", "}": ")"}
    pieces, depth = [], 0
    for piece in _GLOB_PIECE.findall(glob):
        depth += (piece == "{") - (piece == "}")
        if piece == "," and depth:
            pieces.append("|")
        elif piece[0] == "[" and piece[1:]:
            pieces.append("[^" + piece[2:] if piece[1] == "!" else piece)
        else:
            pieces.append(signs.get(piece) or re.escape(piece[-1]))
    try:
        return re.compile("".join(pieces))
    except re.error:
        return None


def gitignore_rule(root: Path, folder: str) -> Rule:
    """The rule of the `.gitignore` in one of the collection's folders."""
    rule = pattern_rule(read_text(root / folder / ".gitignore").splitlines())
    return lambda path: rule(path.removeprefix(composed(folder)))


def seen_from_above(rule: Rule, above: Path, root: Path) -> Rule:
    """A rule about paths from a folder above the collection, as one about the collection's."""
    prefix = composed("".join(f"{step}/" for step in root.relative_to(above).parts))
    return lambda path: rule(prefix + path)


def rules_of_project(root: Path, sign: str, rules_in: Callable[[Path], list[Rule]]) -> list[Rule]:
    """The rules of the nearest folder with this sign. They spare a root that they exclude."""
    project = next((at for at in [root, *root.parents] if os.path.exists(at / sign)), None)
    rules = [seen_from_above(rule, project, root) for rule in rules_in(project)] if project else []
    return [] if project != root and is_ignored("", rules) else rules


def outer_git_rules(root: Path, project: Path) -> list[Rule]:
    """What Git ignores by files that are not in the collection, the strongest first.

    A folder that is itself ignored, such as a built site, was asked for by name, and is read.
    """
    line = [root, *root.parents]
    top = repository_of(root)
    last = top or (project if project in line else root)
    files = [(folder, folder / ".gitignore") for folder in line[1 : line.index(last) + 1]]
    if top:
        own = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))
        files += [(top, git_folder(top) / "info" / "exclude"), (top, own / "git" / "ignore")]
    rules = [
        seen_from_above(pattern_rule(lines), folder, root)
        for folder, file in files
        if os.path.isfile(file) and (lines := _patterns(file))
    ]
    return [] if root != last and is_ignored("", rules) else rules


def _patterns(file: Path) -> list[str]:
    return [line for line in read_text(file).splitlines() if line.strip() and line[0] != "#"]


def git_folder(top: Path) -> Path:
    """In a linked work tree or a submodule, `.git` is a file that says where the folder is."""
    folder = top / ".git"
    if os.path.isfile(folder):
        folder = top / read_text(folder).removeprefix("gitdir:").strip()
    common = folder / "commondir"
    return folder / read_text(common).strip() if os.path.isfile(common) else folder
