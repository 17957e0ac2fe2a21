"""Hear of changes to a folder's files, and to the settings of its site above it."""

import logging
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy from watchfiles import watch

from linkwright.errors import LinkwrightError
from linkwright.sites import project_folders

MAY_CHOOSE_PAGES = re.compile(r"(ignore|\.(toml|ya?ml|json|edn|py|[cm]?[jt]s))\Z")
"""The names of files in which a tool may be told to leave pages out."""

_MILLISECONDS = 200
_log = logging.getLogger(__name__)


class Watcher:
    """Tells `changed` the paths that change. `look` finds what changed before the watch began."""

    def __init__(self, changed: Callable[[list[str]], None], look: Callable[[], None]) -> None:
        self._changed, self._look = changed, look
        self.is_listening = False

    @contextmanager
    def watching(self, root: Path) -> Iterator[None]:
        stop = threading.Event()
        threads = [threading.Thread(target=self._watch_pages, args=(root, stop), daemon=True)]
        if above := list(project_folders(root))[1:]:
            threads += [threading.Thread(target=self._watch_above, args=(above, stop), daemon=True)]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stop.set()
            for thread in threads:
                thread.join()

    def _watch_pages(self, root: Path, stop: threading.Event) -> None:
        try:
            for paths in _changes([root], stop, recursive=True):
                with suppress(LinkwrightError, OSError):  # The next question is told of it.
                    if not self.is_listening:
                        self._look()
                        self.is_listening = True
                    if paths:
                        self._changed(paths)
        except (OSError, RuntimeError) as error:
            _log.warning("Cannot watch %s, so each answer walks it: %s", root, error)
        finally:
            self.is_listening = False

    def _watch_above(self, folders: list[Path], stop: threading.Event) -> None:
        with suppress(LinkwrightError, OSError, RuntimeError):  # They need not be ours to read.
            for paths in _changes(folders, stop, recursive=False):
                if any(map(MAY_CHOOSE_PAGES.search, paths)):
                    self._look()


def _changes(folders: list[Path], stop: threading.Event, recursive: bool) -> Iterator[list[str]]:
    """The paths that change, in batches. An empty batch shows that the watch is on."""
    for events in watch(
        *folders,
        recursive=recursive,
        debounce=_MILLISECONDS,
        rust_timeout=_MILLISECONDS,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    ):
        yield [path for _, path in events]
