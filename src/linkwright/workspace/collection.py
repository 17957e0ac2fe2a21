"""A collection under one version of its settings, and the newest index built of it."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from linkwright.index.cache import IndexCache
from linkwright.index.index import Index
from linkwright.runtime.compilers import compilers
from linkwright.runtime.files import fingerprint_of
from linkwright.runtime.workers import Workers
from linkwright.settings import load_settings, settings_file
from linkwright.sources import open_source
from linkwright.types import Page

_log = logging.getLogger(__name__)


@runtime_checkable
class Versioned(Protocol):
    """A source that can tell which of its pages have changed."""

    def versions(self) -> dict[str, str]: ...

    def fetch(self, page_id: str) -> Page: ...


class Origin(NamedTuple):
    """All that it takes to open a collection, in this process or another."""

    location: str
    config: Path | None
    namespaces: tuple[int, ...]
    cache_root: Path


@dataclass(frozen=True, eq=False)
class Build:
    """An index, and the version of each page that went into it."""

    index: Index
    versions: dict[str, str]


class Collection:
    """A source with its settings and its index. Threads may share it."""

    def __init__(self, origin: Origin) -> None:
        location, config, namespaces, cache_root = origin
        self._settings_file = settings_file(location, config).absolute()
        self._settings_version = file_version(self._settings_file)
        settings = load_settings(location, config)
        self.settings = replace(settings, namespaces=namespaces or settings.namespaces)
        self.source = open_source(location, self.settings, cache_root)
        compilers.kind = "folder" if self.source.has_entries else "wiki"
        # The working folder may change before it is opened again.
        self.origin = Origin(
            self.source.location, config and config.absolute(), namespaces, cache_root.absolute()
        )
        self.newest: Build | None = None
        self.cache = IndexCache(self.source, self.settings, cache_root)
        # A build reads what its source last saw, so nobody else may look meanwhile.
        self._lock = threading.Lock()

    @property
    def has_new_settings(self) -> bool:
        return file_version(self._settings_file) != self._settings_version

    def build(self, workers: Workers, make_way: Callable[[], None] = lambda: None) -> Build:
        """The index of the pages as they are now, built after `make_way` if they have changed."""
        with self._lock:
            fingerprint, build = self.cache.fingerprint(), self.newest
            if build is None or build.index.manifest["fingerprint"] != fingerprint:
                make_way()
                versions = self._versions()
                build = self.newest = Build(self.cache.open(fingerprint, workers), versions)
                for problem in build.index.manifest["unreadable"]:
                    _log.warning("Skipped %s", problem)
            return build

    def look(self, unless: str) -> tuple[str, dict[str, str] | None]:
        """The fingerprint as it is now, and each page's version, `unless` it is that one still."""
        with self._lock:
            fingerprint = self.cache.fingerprint()
            return fingerprint, None if fingerprint == unless else self._versions()

    def swap(self, old: Build | None, new: Build | None) -> bool:
        """Take `new` as the newest build, if `old` still is. Returns whether it was."""
        with self._lock:
            if was_newest := self.newest is old:
                self.newest = new
            return was_newest

    def clear(self) -> None:
        """Remove the index, and any mirror of a live wiki, from the disk."""
        with self._lock:
            self.newest = None
            self.cache.clear()
            self.source.clear_cache()

    def _versions(self) -> dict[str, str]:
        return self.source.versions() if isinstance(self.source, Versioned) else {}


def file_version(path: Path) -> str:
    """What changes whenever the file does, or comes or goes."""
    with suppress(OSError, ValueError):
        return fingerprint_of(path.stat())
    return "absent"
