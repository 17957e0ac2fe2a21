"""Find the links that a wiki, notes vault or docs site is missing."""

import os
from typing import Any

from linkwright.errors import LinkwrightError, UnknownPageError, UsageError
from linkwright.report.finding import Finding, Place
from linkwright.types import Alternative, Entry, Page, Suggestion
lazy from linkwright.index.cache import clear_index_of
lazy from linkwright.linker import Linker

__version__ = "0.1.0"
__all__ = [
    "Alternative",
    "Entry",
    "Finding",
    "Linker",
    "LinkwrightError",
    "Page",
    "Place",
    "Suggestion",
    "UnknownPageError",
    "UsageError",
    "clear_index",
    "open",
]


def open(collection: str | os.PathLike[str], **options: Any) -> Linker:  # noqa: A001
    """Open a folder, a dump, a wiki's `api.php` or JSON Lines, with `Linker`'s options."""
    return Linker(collection, **options)


def clear_index(collection: str | os.PathLike[str], **options: Any) -> None:
    """Remove a collection's index, even if the collection has been moved or deleted."""
    if "://" in os.fspath(collection) or not os.fspath(collection).strip():
        open(collection, **options).clear_index()
    else:
        clear_index_of(collection, options.get("index"))
