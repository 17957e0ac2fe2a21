"""The labels and terms that no page defines, and that a build may find all the same."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

lazy from rapidfuzz import fuzz, process

from linkwright.errors import LinkwrightError
from linkwright.runtime.files import read_bytes, read_text
from linkwright.sites.routes import Address
from linkwright.sites.sphinx.names import CHECKED_ROLES, key_of
from linkwright.sites.sphinx.settings import ProjectSettings

_LABEL = re.compile(r"^[ \t]*+(?:\.\. _`?([^\n`]+?)`?:|\(([^\n()]+)\)=)[ \t\r]*$", re.MULTILINE)
_ENTRY = re.compile(r"^(.{1,500}?) std:(label|term) -?\d", re.MULTILINE)
_LARGEST_FILE, _MOST_MODULES, _LEVELS_UP = 50_000_000, 5000, 3
_NEAR_MISS, _MOST_SEARCHES = 90, 500


def foreign_keys(
    settings: ProjectSettings, project: Path, links: Sequence[Address], own: Iterable[str]
) -> set[str]:
    """Of the keys that the links ask for and that are not `own`, those that are no fault."""
    own = set(own)
    unknown = {key_of(k.role, k.name) for k in links if k.role in CHECKED_ROLES} - own
    foreign = {key for key in unknown if settings.names_inventory(key.partition(" ")[2])}
    marks_others = bool(foreign) or any(link.role.startswith("external") for link in links)
    if unknown - foreign:
        foreign |= unknown.intersection(_in_docstrings(project, own))
    abroad = {key for key in unknown - foreign if settings.looks_abroad_for(key.partition(" ")[0])}
    for file, *_ in filter(None, settings.inventories.values()) if abroad else ():
        foreign |= abroad.intersection(_in_inventory(Path(file)))
    is_online = not all(settings.inventories.values())
    is_online |= marks_others and not settings.knows_extensions
    doubtful = (unknown if settings.generates else abroad if is_online else set()) - foreign
    return foreign | doubtful.difference(_slips(sorted(doubtful)[:_MOST_SEARCHES], own))


def labels_in(file: Path) -> list[str]:
    """The keys of the labels in a file that is not among the pages."""
    with suppress(LinkwrightError):
        if file.is_file():
            found = _LABEL.findall(read_text(file, _LARGEST_FILE))
            return [key_of("ref", in_rst or in_myst) for in_rst, in_myst in found]
    return []


def _in_docstrings(project: Path, own: set[str]) -> Iterator[str]:
    """The labels in the packages that autodoc documents, if the repository has them."""
    packages = {key[3:].partition(".")[0] for key in own if key.startswith("py ")} - {""}
    folders = [above / name for above in project.parents[:_LEVELS_UP] for name in ("", "src")]
    for package in (folder / name for folder in folders for name in sorted(packages)):
        if (package / "__init__.py").is_file():
            for module in islice(package.rglob("*.py"), _MOST_MODULES):
                yield from labels_in(module)


def _in_inventory(file: Path) -> Iterator[str]:
    """An `objects.inv` has four lines of text, and then its entries, compressed."""
    try:
        packed = read_bytes(file, _LARGEST_FILE).split(b"\n", 4)[-1]
        entries = zlib.decompressobj().decompress(packed, _LARGEST_FILE)
    except LinkwrightError, zlib.error:
        return  # Sphinx warns, and finds nothing there either.
    for name, kind in _ENTRY.findall(entries.decode(errors="replace")):
        yield key_of(kind.replace("label", "ref"), name)


def _slips(keys: list[str], own: set[str]) -> Iterator[str]:
    """Those that are nearly one of the project's own, and so a slip more likely than not."""
    if not keys:
        return
    names = [key for key in own if key.startswith(("ref ", "term "))]
    for key in keys:
        if process.extractOne(key, names, scorer=fuzz.ratio, score_cutoff=_NEAR_MISS):
            yield key
