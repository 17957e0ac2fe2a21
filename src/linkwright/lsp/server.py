"""The Language Server Protocol's messages, on standard input and output."""

import logging
import os
import signal
import threading
from functools import cached_property, partial
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from linkwright import __version__
from linkwright.lsp.buffer import Buffer
from linkwright.lsp.client import NAME, Client
from linkwright.lsp.commands import CHANGED, INTO_PAGE, Command, Outcome
from linkwright.lsp.desk import Desk
from linkwright.lsp.session import Setup
from linkwright.runtime.tuning import take_standard_streams

_KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.Refactor, types.CodeActionKind.Source]
_EXIT_SECONDS = 1.0


def serve(setup: Setup) -> int:
    """Serve one editor until it leaves. Returns the exit status that the protocol asks for."""
    streams = take_standard_streams()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's would wait for the next message.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    server = _Server(setup)
    server.start_io(*streams)
    status = 0 if server.is_shut_down else 1
    # A thread that compiles or builds cannot be stopped, and neither needs to be finished.
    deadline = threading.Timer(_EXIT_SECONDS, os._exit, [status])
    deadline.daemon = True
    deadline.start()
    return status


class _Protocol(LanguageServerProtocol):
    """Hands changes straight to the server: pygls's own handler keeps a future for each."""

    _server: _Server

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        self._server.did_change(params)


class _Server(LanguageServer):
    def __init__(self, setup: Setup) -> None:
        # With whole texts, no disagreement about a column can put the two copies out of step.
        super().__init__(NAME, __version__, types.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self._setup, self.is_shut_down = setup, False
        for method, handler, options in (
            (types.TEXT_DOCUMENT_DID_OPEN, _Server.did_open, None),
            (types.TEXT_DOCUMENT_DID_SAVE, _Server.did_save, None),
            (types.TEXT_DOCUMENT_DID_CLOSE, _Server.did_close, None),
            (types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, _Server.did_change_folders, None),
            (types.TEXT_DOCUMENT_HOVER, _Server.hover, None),
            (types.TEXT_DOCUMENT_REFERENCES, _Server.references, None),
            (types.TEXT_DOCUMENT_CODE_ACTION, _Server.actions, types.CodeActionOptions(_KINDS)),
            (types.SHUTDOWN, _Server.shut_down, None),
        ):
            self.feature(method, options)(partial(handler, self))
        for command in Command:
            self._register(command)

    @cached_property
    def client(self) -> Client:
        client = Client(self)
        logging.getLogger(NAME).handlers = [client]
        return client

    @cached_property
    def desk(self) -> Desk:
        return Desk(self.client, self._setup, self._folder_uris)

    def did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        file = params.text_document
        self.desk.open(self._buffer(file.uri, file.version, file.text), file.language_id)

    def did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes[-1:]:
            file = params.text_document
            self.desk.change(self._buffer(file.uri, file.version, change.text))

    def did_save(self, params: types.DidSaveTextDocumentParams) -> None:
        self.desk.save(params.text_document.uri)

    def did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self.desk.close(params.text_document.uri)

    def did_change_folders(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        self.desk.relocate()

    def shut_down(self, params: None) -> None:
        self.is_shut_down = True
        self.desk.clear()

    async def hover(self, params: types.HoverParams) -> types.Hover | None:
        kinds = self.client.can("text_document.hover.content_format") or ()
        is_markdown = types.MarkupKind.Markdown in kinds
        return await self.desk.ask(
            params.text_document.uri,
            lambda assistant, review, _: assistant.hover(review, params.position, is_markdown),
        )

    async def references(self, params: types.ReferenceParams) -> list[types.Location] | None:
        return await self.desk.ask(
            params.text_document.uri,
            lambda assistant, review, files: assistant.references(review.file, files),
        )

    async def actions(self, params: types.CodeActionParams) -> list[types.CodeAction] | None:
        actions = await self.desk.ask(
            params.text_document.uri, lambda assistant, review, _: assistant.actions(review, params)
        )
        if not actions or self.client.can("workspace.apply_edit"):
            return actions
        return [ready for action in actions if (ready := await self._with_its_edit(action))]

    async def _with_its_edit(self, action: types.CodeAction) -> types.CodeAction | None:
        """An action for an editor that takes no edits from a command."""
        assert action.command
        if action.command.command in (Command.REJECT, Command.NEVER_LINK):
            return action
        arguments: Any = action.command.arguments
        outcome = await self._outcome(action.command.command, *arguments)
        if not all(self.desk.is_current(change.buffer) for change in outcome.changes):
            return None
        action.edit, action.command = self.client.workspace_edit(outcome.changes), None
        return action if outcome.changes else None

    def _register(self, command: Command) -> None:
        @self.command(command.value)
        async def run(uri: str, details: dict[str, Any]) -> None:
            await self._carry_out(command, await self._outcome(command, uri, details))
            self.desk.refresh(uri)

    async def _outcome(self, command: str, uri: str, details: dict[str, Any]) -> Outcome:
        outcome = await self.desk.ask(
            uri,
            lambda assistant, own, files: assistant.perform(command, details, own.file, files),
        )
        return outcome or Outcome()

    async def _carry_out(self, command: Command, outcome: Outcome) -> None:
        """Send each page's edits by themselves: Neovim checks only the first version in a list."""
        edited, notes = [], [outcome.message]
        for change in outcome.changes:
            if not self.desk.is_current(change.buffer):
                notes.append(f"{change.page_id}: {CHANGED}")
            elif await self.client.apply(change):
                edited.append(change.page_id)
            else:
                notes.append(f"{change.page_id}: The editor did not take the edit.")
        if edited and command in INTO_PAGE:
            notes.insert(0, f"Linked from {', '.join(edited)}. Save to keep the links.")
        if any(notes):
            kind = types.MessageType.Info if edited else types.MessageType.Warning
            self.client.show(" ".join(filter(None, notes)), kind)

    def _buffer(self, uri: str, version: int, text: str) -> Buffer:
        encoding = types.PositionEncodingKind(self.workspace.position_encoding)
        return Buffer(uri, version, text, encoding.value)

    def _folder_uris(self) -> list[str]:
        folders = [folder.uri for folder in self.workspace.folders.values()]
        return folders or list(filter(None, [self.workspace.root_uri]))
