"""An open collection that follows its settings, its files and an editor's unsaved text."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from linkwright.errors import UnknownPageError, UsageError
from linkwright.index.index import Index
from linkwright.index.lookup import id_in_folder
from linkwright.runtime.compilers import compilers
from linkwright.runtime.inputs import read_input
from linkwright.runtime.workers import Progress, Workers
from linkwright.sources import read_draft
from linkwright.sources.base import Source, default_cache_root
from linkwright.sources.folder import LARGEST_FILE, Folder
from linkwright.types import Page, StrPath
from linkwright.workspace.changes import MOST_CHANGED_PAGES, Changes
from linkwright.workspace.collection import Collection, Origin, Versioned
from linkwright.workspace.rebuilder import Rebuilder
from linkwright.workspace.snapshot import Snapshot
from linkwright.workspace.watcher import MAY_CHOOSE_PAGES, Watcher
lazy from linkwright.edit.editor import Editor
lazy from linkwright.edit.fixes import Fixed
lazy from linkwright.report.survey import Fault

Listener = Callable[[bool], None]
"""Hears, on any thread, that answers may differ now; and whether settings may have changed."""

_ATTEMPTS = 3


def _ignore(of_settings: bool) -> None:
    pass


class Workspace:
    """An open collection. Threads may share it.

    `snapshot` looks at every page, and waits for the index. Within `following`, `answer` does
    neither: changed and unsaved text is laid over the last index while the next is built.
    """

    def __init__(
        self,
        collection: StrPath,
        *,
        index: StrPath | None = None,
        config: StrPath | None = None,
        namespace: int | Sequence[int] = (),
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        if not (location := os.fspath(collection)).strip():
            # An unset variable in a script must not stand for the working folder.
            raise UsageError("The collection's name is empty. For the working folder, give `.`")
        namespaces = (namespace,) if isinstance(namespace, int) else tuple(namespace)
        cache_root = Path(index).expanduser() if index else default_cache_root()
        origin = Origin(location, Path(config) if config else None, namespaces, cache_root)
        self._changes = Changes(Collection(origin))
        self._workers = Workers(workers, progress, scheduler)
        compilers.spare_cores = self._workers.count - 1
        self._progress: Progress = progress or (lambda step, done: None)
        self._unsaved: dict[str, str] = {}
        self._other_files: set[str] = set()
        self._rebuilder: Rebuilder | None = None
        self._watcher = Watcher(self.changed, self._look_anew)
        self._listener: Listener = _ignore
        self._reopening = threading.Lock()
        self.open_beside = partial(
            Workspace, index=index, workers=workers, scheduler=scheduler, progress=progress
        )
        """Open another collection, with its index in the same place as this one's."""

    @property
    def source(self) -> Source:
        return self._changes.collection.source

    @property
    def has_index(self) -> bool:
        """Can `answer` do without a build?"""
        return self._changes.collection.newest is not None

    @property
    def editor(self) -> Editor:
        """What writes links and records decisions. It goes by the pages as they are."""
        collection = self._current().collection
        return Editor(collection.source, collection.settings, partial(self._build, collection))

    def snapshot(self) -> Snapshot:
        """The saved pages exactly as they are now, with their index built first if need be."""
        collection = self._current().collection
        return self._snapshot(collection, self._build(collection))

    def answer[Answer](self, ask: Callable[[Snapshot], Answer], *, wait: bool = False) -> Answer:
        """What `ask` makes of the collection, at once. It may be called more than once.

        Each page that the answer consulted is then checked against its file, so none is stale,
        deleted or newly private. Counts and new names come with the rebuild, or if you `wait`.
        """
        self._recheck(list(self._unsaved))  # If one has just been saved, `ask` need not run twice.
        for _ in range(_ATTEMPTS if self._rebuilder and not wait else 0):
            try:
                answer = ask(now := self._latest())
            except UnknownPageError:
                break  # It may be newer than the index.
            if not self._recheck(now.consulted):
                return answer
        return ask(self._latest(wait=True))

    def fix(
        self,
        ask: Callable[[Snapshot], Sequence[Fault]],
        *,
        write: bool = False,
        yes: bool | Callable[[int], bool] = False,
        wiki: str | None = None,
    ) -> Fixed:
        """Show or save the sure repairs of the faults that `ask` finds in the saved pages."""
        collection = self._current().collection
        return self.editor.fix(
            lambda index: ask(self._snapshot(collection, index)), write=write, yes=yes, wiki=wiki
        )

    def edit(self, page_id: str, text: str | None) -> None:
        """Lay an editor's unsaved text over this page in every `answer`. None takes it away."""
        if text is None:
            self._unsaved.pop(page_id, None)
        else:
            self._unsaved[page_id] = text

    def changed(self, paths: Iterable[StrPath]) -> None:
        """Hear that these files or folders were saved, added, moved or deleted."""
        location, kept = self.source.location, self._changes.collection.cache.folder.resolve()
        # The index may be kept among the pages, and a rebuild must not ask for the next.
        theirs = (path for path in map(Path, paths) if not path.is_relative_to(kept))
        ids = {page_id for path in theirs if (page_id := id_in_folder(path, location))}
        if len(ids) > MOST_CHANGED_PAGES or any(map(MAY_CHOOSE_PAGES.search, ids)):
            self._look_anew()
        elif ids:
            self._current().recheck(ids)
            self._listener(False)
        if visible := {page_id for page_id in ids if "/." not in f"/{page_id}"}:
            self._rebuild_soon(self._are_any_new(visible))

    @contextmanager
    def following(self, listener: Listener = _ignore) -> Iterator[None]:
        """Watch for changes and rebuild in the background, for as long as a server runs."""
        with ExitStack() as running:
            self._listener = listener
            if isinstance(self.source, Versioned):
                self._rebuilder = Rebuilder(self._after_rebuild)
                running.callback(self._rebuilder.close)
                running.callback(setattr, self, "_rebuilder", None)
            if isinstance(self.source, Folder):
                running.enter_context(self._watcher.watching(self.source.root))
            yield

    def read_draft(self, draft: StrPath) -> Page:
        """The text in a file, or on standard input for "-", as a page of this collection."""
        if os.fspath(draft) != "-":
            page_id = id_in_folder(Path(draft), self.source.location) or os.fspath(draft)
            return read_draft(Path(draft), page_id, self.source)
        return Page("-", read_input(draft, LARGEST_FILE).text, self.source.draft_syntax)

    def verify_index(self) -> None:
        """Check the whole index against its checksums. A damaged one is built again when needed."""
        if not (collection := self._current().collection).cache.verify():
            collection.swap(collection.newest, None)

    def clear_index(self) -> None:
        """Remove the index, and any mirror of a live wiki, from the disk."""
        self._current().collection.clear()

    def _current(self) -> Changes:
        """The state under the settings as they are now. A slip in them is raised until mended."""
        with self._reopening:
            if (collection := self._changes.collection).has_new_settings:
                self._changes = Changes(Collection(collection.origin))
            return self._changes

    def _build(self, collection: Collection) -> Index:
        """The exact index. Whoever needs it must not wait in line behind a low priority."""
        make_way = rebuilder.interrupt if (rebuilder := self._rebuilder) else lambda: None
        return collection.build(self._workers, make_way).index

    def _latest(self, *, wait: bool = False) -> Snapshot:
        changes = self._current()
        if wait:
            self._build(changes.collection)
        elif not self._watcher.is_listening:
            self._look()
        while (index := changes.index(self._unsaved.copy())) is None:
            self._build(changes.collection)
        return self._snapshot(changes.collection, index)

    def _snapshot(self, collection: Collection, index: Index) -> Snapshot:
        source, settings = collection.source, collection.settings
        return Snapshot(source, settings, index, self._workers, self._progress)

    def _recheck(self, page_ids: Iterable[str]) -> bool:
        if has_changed := self._changes.recheck(page_ids):
            self._rebuild_soon()
        return has_changed

    def _are_any_new(self, file_ids: set[str]) -> bool:
        """Is one of these files neither a page of the build nor one that was heard of before?"""
        build = self._changes.collection.newest
        others = {name for name in file_ids if not (build and name in build.versions)}
        present = {name for name in others if os.path.exists(Path(self.source.location, name))}
        known, self._other_files = self._other_files, self._other_files - others | present
        return not present <= known

    def _look(self) -> None:
        if self._changes.look():
            self._rebuild_soon()

    def _look_anew(self) -> None:
        """Look under the settings as they are now. The listener hears even of a slip in them."""
        try:
            self._current()
            self._look()
        finally:
            self._listener(True)

    def _rebuild_soon(self, has_new_files: bool = False) -> None:
        if rebuilder := self._rebuilder:
            rebuilder.ask(self._changes.collection, has_new_files)

    def _after_rebuild(self) -> None:
        self._changes.recheck(())
        if self._changes.unlisted:  # Either they are back, or the build began before they went.
            self._look()
        self._listener(False)
