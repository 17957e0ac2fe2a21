"""The files that the editor has open, each handed to the session of its collection."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from pygls.uris import to_fs_path

from linkwright.errors import LinkwrightError
from linkwright.lsp.buffer import Buffer
from linkwright.lsp.client import Client
from linkwright.lsp.session import LazyPlace, OpenFile, Session, Setup
lazy from linkwright.lsp.assistant import Assistant
lazy from linkwright.lsp.discovery import Place, locate
lazy from linkwright.lsp.review import Review

type _Question[Answer] = Callable[[Assistant, Review, dict[str, OpenFile]], Answer]
"""It is given a file's review, and all of the collection's open files by id."""

_IDLE_SECONDS = 300
"""For this long a collection stays open with no file, as an editor goes from one to the next."""


@dataclass
class _Tab:
    buffer: Buffer
    language: str
    place: LazyPlace | None = None
    locating: asyncio.Task[None] | None = None
    problem: str = ""


class Desk:
    """It lives on the event loop. `folders` gives the URIs of the editor's folders."""

    def __init__(self, client: Client, setup: Setup, folders: Callable[[], Sequence[str]]) -> None:
        self._client, self._setup, self._folders = client, setup, folders
        self._tabs: dict[str, _Tab] = {}
        self._sessions: dict[Path, Session] = {}
        self._idling: dict[Session, asyncio.TimerHandle] = {}
        self._loop, self._thread = asyncio.get_running_loop(), ThreadPoolExecutor(1)

    def open(self, buffer: Buffer, language: str) -> None:
        self.close(buffer.uri)
        tab = self._tabs[buffer.uri] = _Tab(buffer, language)
        self.relocate([tab])

    def change(self, buffer: Buffer) -> None:
        if tab := self._tabs.get(buffer.uri):
            tab.buffer = buffer
            if tab.place:
                self._sessions[tab.place.root].put(OpenFile(buffer, tab.place))
            elif tab.problem:
                self.relocate([tab])

    def save(self, uri: str) -> None:
        if session := self._session_of(uri):
            session.save(uri)
        else:
            self.relocate()

    def close(self, uri: str) -> None:
        if tab := self._tabs.pop(uri, None):
            self._move(tab, None)

    def refresh(self, uri: str) -> None:
        if session := self._session_of(uri):
            session.refresh()

    def relocate(self, tabs: Sequence[_Tab] = ()) -> None:
        """Find again where these files belong, or all, and have their collections look again."""
        for tab in tabs or self._tabs.values():
            if tab.locating:
                tab.locating.cancel()
            tab.locating = asyncio.create_task(self._locate(tab))

    def is_current(self, buffer: Buffer) -> bool:
        """Is this still what the editor has? For a file read from the disk, it must have none."""
        if buffer.version is None:  # Editors differ in what they escape in a URI.
            return to_fs_path(buffer.uri) not in map(to_fs_path, self._tabs)
        return any(tab.buffer is buffer for tab in self._tabs.values())

    async def ask[Answer](self, uri: str, question: _Question[Answer]) -> Answer | None:
        """An answer about a file as it is now. None if it is no page, or its collection fails."""
        if not (tab := self._tabs.get(uri)):
            return None
        buffer = tab.buffer
        # A file that has only just been opened may hold a link to this one, or make it private.
        while locating := self._locating():
            await asyncio.wait(locating)
        if not (tab.place and (session := self._session_of(uri))):
            return None
        if not (review := await session.review(OpenFile(buffer, tab.place))):
            return None
        files = {file.place.page.id: file for file in session.files.values() if file.place.has_path}
        return await session.ask(lambda assistant: question(assistant, review, files))

    def clear(self) -> None:
        """Close every file and collection."""
        self._tabs.clear()
        while self._sessions:
            self._sessions.popitem()[1].close()

    def _locating(self) -> list[asyncio.Task[None]]:
        tasks = (tab.locating for tab in self._tabs.values())
        return [task for task in tasks if task and not task.done()]

    def _session_of(self, uri: str) -> Session | None:
        tab = self._tabs.get(uri)
        return self._sessions[tab.place.root] if tab and tab.place else None

    async def _locate(self, tab: _Tab) -> None:
        uri, place, problem = tab.buffer.uri, None, ""
        arguments = uri, tab.language, self._folders()
        try:
            with self._client.progress.working():
                place = await self._loop.run_in_executor(self._thread, _place_of, *arguments)
        except (LinkwrightError, OSError, ValueError) as error:
            problem = str(error)
        if self._tabs.get(uri) is tab:
            if problem and all(other.problem != problem for other in self._tabs.values()):
                self._client.show(problem)
            tab.problem = problem
            self._move(tab, place)
            self.refresh(uri)

    def _move(self, tab: _Tab, place: Place | None) -> None:
        if place == tab.place:
            return
        if tab.place:
            (session := self._sessions[tab.place.root]).remove(tab.buffer.uri)
            if not session.files:
                self._idling[session] = self._loop.call_later(_IDLE_SECONDS, self._retire, session)
        tab.place = place
        if place:
            if not (own := self._sessions.get(place.root)):
                own = Session(place.root, self._setup, self._client, self.relocate)
                self._sessions[place.root] = own
            if idling := self._idling.pop(own, None):
                idling.cancel()
            own.put(OpenFile(tab.buffer, place))

    def _retire(self, session: Session) -> None:
        del self._idling[session], self._sessions[session.root]
        session.close()


def _place_of(uri: str, language: str, folders: Sequence[str]) -> Place | None:
    """Naming `locate` imports it, which is slow, so that is left to the thread that runs this."""
    return locate(uri, language, folders)
