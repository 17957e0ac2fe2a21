"""One collection with its open files, whose diagnostics it keeps up to date."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pygls.uris import to_fs_path

from linkwright.errors import LinkwrightError
from linkwright.lsp.buffer import Buffer
from linkwright.lsp.client import Client
from linkwright.options import Options
from linkwright.types import Page
lazy from linkwright.lsp.assistant import Assistant
lazy from linkwright.lsp.discovery import Place
lazy from linkwright.lsp.review import Review

type LazyPlace = Place
"""For a record's field. The class itself would be imported at once, and Numba with it."""

_SECONDS_AFTER_KEY, _SECONDS_AFTER_SAVE = 1.0, 0.2
"""The pause after which the files that are not being typed in are looked at again."""
_THREADS = 2
"""One for diagnostics, so that they need not wait behind a request."""
_log = logging.getLogger(__name__)


class Setup(NamedTuple):
    """What the command line says of every collection."""

    options: Options
    index_folder: Path | None = None
    workers: int | None = None


class OpenFile(NamedTuple):
    buffer: Buffer
    place: LazyPlace

    @property
    def page(self) -> Page:
        return replace(self.place.page, text=self.buffer.text)

    def uri_of(self, page_id: str) -> str:
        """The URI of another page, by the same way round any symbolic link as this one's."""
        own, steps = Path(to_fs_path(self.buffer.uri) or ""), Path(self.place.page.id).parts
        root = Path(*own.parts[: -len(steps)])
        is_same = root.is_absolute() and root.resolve() == self.place.root
        return ((root if is_same else self.place.root) / page_id).as_uri()


class Session:
    """It lives on the event loop, and does its work on threads.

    `relocate` is called when a change on the disk may have changed which files are its pages.
    """

    def __init__(
        self, root: Path, setup: Setup, client: Client, relocate: Callable[[], None]
    ) -> None:
        self.root, self._setup, self._client, self._relocate = root, setup, client, relocate
        self.files: dict[str, OpenFile] = {}
        """By URI. The one that was edited last comes last."""
        self._due: set[str] = set()
        self._stale: set[str] = set()
        """The files that will be due after the next pause."""
        self._reviews: dict[str, Review] = {}
        self._failure = ""
        self._is_stuck = self._is_prepared = False
        self._assistant: Assistant | None = None
        self._loop, self._threads = asyncio.get_running_loop(), ThreadPoolExecutor(_THREADS)
        self._opening, self._has_work = asyncio.Lock(), asyncio.Event()
        self._following = ExitStack()
        self._pause = self._loop.call_later(0, self._end_pause)
        self._task = asyncio.create_task(self._keep_reviewing())

    def put(self, file: OpenFile) -> None:
        """Take a file's newest text."""
        uri = file.buffer.uri
        self.files.pop(uri, None)
        self.files[uri] = file
        if self._assistant:
            self._assistant.edit(file.place, file.buffer.text)
        self._due.add(uri)
        self._has_work.set()
        # Unsaved text can mend or break the others' links, or make their target private.
        self._review_all_after(_SECONDS_AFTER_KEY)
        self._stale.remove(uri)

    def remove(self, uri: str) -> None:
        buffer, place = self.files.pop(uri)
        if self._assistant:
            self._assistant.edit(place, None)
        self._reviews.pop(uri, None)
        self._due.discard(uri)
        self._client.publish(buffer, [])
        self._review_all_after(_SECONDS_AFTER_KEY)

    def save(self, uri: str) -> None:
        """Hear of a save, which a watcher may miss, as on a network drive."""
        if self._assistant:
            self._threads.submit(self._assistant.save, self.files[uri].place)
        self.refresh()

    def refresh(self) -> None:
        """Look at every open file again. A build that has failed is tried again."""
        self._is_stuck = False
        self._review_all_after(_SECONDS_AFTER_SAVE)

    async def ask[Result](self, question: Callable[[Assistant], Result]) -> Result | None:
        """The answer, worked out on a thread. None if that fails, which the user is told once."""
        if self._is_stuck or self._task.done():
            return None
        try:
            with self._client.progress.working():
                return await self._in_thread(question, await self._opened())
        except Exception as error:
            self._fail(error)
            return None

    async def review(self, file: OpenFile) -> Review | None:
        """What there is to say of this version of a file."""
        uri = file.buffer.uri
        last = self._reviews.get(uri)
        if last and last.file == file and uri not in self._due | self._stale:
            return last
        return await self.ask(lambda assistant: assistant.review(file))

    def close(self) -> None:
        self._task.cancel()

    async def _keep_reviewing(self) -> None:
        try:
            while await self._has_work.wait():
                if uri := next((uri for uri in reversed(self.files) if uri in self._due), None):
                    self._due.remove(uri)
                    await self._publish(self.files[uri])
                else:
                    self._has_work.clear()
        finally:
            self._pause.cancel()
            self._threads.submit(self._following.close)
            self._threads.shutdown(wait=False)

    async def _publish(self, file: OpenFile) -> None:
        uri = file.buffer.uri
        last = self._reviews.pop(uri, None)
        review = await self.ask(lambda assistant: assistant.review(file))
        if self.files.get(uri) != file:
            return  # Its newer text is due.
        if not review:
            self._client.publish(file.buffer, [])
            return
        self._reviews[uri], self._failure = review, ""
        if self._assistant and not self._is_prepared:
            self._is_prepared = True
            self._threads.submit(self._assistant.prepare)
        if not (last and last.file == file and last.diagnostics == review.diagnostics):
            self._client.publish(file.buffer, review.diagnostics)

    def _review_all_after(self, seconds: float) -> None:
        self._stale = set(self.files)
        self._pause.cancel()
        self._pause = self._loop.call_later(seconds, self._end_pause)

    def _end_pause(self) -> None:
        self._due, self._stale = self._due | self._stale, set()
        self._has_work.set()

    async def _opened(self) -> Assistant:
        async with self._opening:
            if not self._assistant:
                self._client.progress.report(f"Opening {self.root.name}", 0)
                self._assistant = await self._in_thread(self._open)
                for buffer, place in self.files.values():
                    self._assistant.edit(place, buffer.text)
        return self._assistant

    def _open(self) -> Assistant:
        assistant = Assistant(self.root, self._setup, self._report)
        self._following.enter_context(assistant.workspace.following(self._hear_of_change))
        return assistant

    def _report(self, step: str, done: float) -> None:
        self._is_prepared = False  # It is building in this process.
        self._client.report(step, done)

    def _hear_of_change(self, of_settings: bool) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            self._loop.call_soon_threadsafe(self._relocate if of_settings else self.refresh)

    def _fail(self, error: Exception) -> None:
        is_expected = isinstance(error, LinkwrightError | OSError)
        if (failure := str(error) if is_expected else repr(error)) != self._failure:
            self._client.show(f"No links for {self.root}: {failure}")
            _log.warning("%s", failure, exc_info=None if is_expected else error)
        self._failure = failure
        # A build that has failed would fail again at every key, until something else changes.
        self._is_stuck = bool(self._assistant and not self._assistant.workspace.has_index)

    def _in_thread[Result](
        self, work: Callable[..., Result], *arguments: object
    ) -> asyncio.Future[Result]:
        return self._loop.run_in_executor(self._threads, work, *arguments)
