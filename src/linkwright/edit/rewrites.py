"""Changes to pages, whatever they are for: shown as a diff, or saved as one write."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from linkwright.edit.diff import changed_blocks, unified_diff
from linkwright.edit.history import History
from linkwright.edit.splices import Splice
from linkwright.errors import LinkwrightError, NotWrittenError
from linkwright.sources.base import Writable
from linkwright.sources.folder import FilePage, Folder
from linkwright.types import Page

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rewrite:
    """The change to one page."""

    page: Page
    splice: Splice

    @property
    def text(self) -> str:
        return self.splice.into(self.page.text)

    @property
    def patch(self) -> bytes:
        if isinstance(page := self.page, FilePage):
            return self._patch(page.data, page.encoded(self.text))
        return self._plain_patch

    @property
    def diff(self) -> str:
        is_utf8 = isinstance(self.page, FilePage) and self.page.encoding.lower().startswith("utf-8")
        return (self.patch if is_utf8 else self._plain_patch).decode()

    @property
    def _plain_patch(self) -> bytes:
        return self._patch(self.page.text.encode(), self.text.encode())

    def _patch(self, old: bytes, new: bytes) -> bytes:
        return unified_diff(self.page.id, old, new, changed_blocks(self.page.text, self.splice))


@dataclass
class Rewrites[Kind: Rewrite]:
    """The changes that were saved together, or that would be."""

    edits: list[Kind] = field(default_factory=list)
    write: int | None = field(default=None, kw_only=True)
    """The number that `undo` knows it by, if anything was written."""

    @property
    def pages(self) -> list[str]:
        return [edit.page.id for edit in self.edits]

    @property
    def diff(self) -> str:
        return "".join(edit.diff for edit in self.edits)

    @property
    def patch(self) -> bytes:
        """The diff for `git apply`. It differs from `diff` only for files that are not UTF-8."""
        return b"".join(edit.patch for edit in self.edits)

    def save(
        self, history: History, writable: Writable, summary: Callable[[Sequence[Kind]], str]
    ) -> list[tuple[Kind, NotWrittenError]]:
        """Save the edits as one write. Those that a page refuses are taken out, and returned."""
        if not self.edits:
            return []
        write, saved, refused = history.begin(), [], []
        if isinstance(writable, Folder):
            writable.tidy(self.pages)
        for edit in self.edits:
            try:
                history.save(write, writable, edit.page, edit.splice, summary([edit]))
                saved.append(edit)
                if writable.is_remote:
                    _log.info("Saved %s", edit.page.id)
            except NotWrittenError as error:
                refused.append((edit, error))
            except LinkwrightError:
                if saved:
                    _log.warning("Stopped after %d of %d pages.", len(saved), len(self.edits))
                raise
        self.edits = saved
        if saved:
            self.write = write
            history.describe(write, summary(saved))
        return refused


def repertoire(page: Page) -> Callable[[str], bool]:
    """Tells what text a page can hold. In an older encoding, a guess, only its own characters."""
    if isinstance(page, FilePage) and not page.encoding.lower().startswith("utf"):
        return {*page.text, *map(chr, range(128))}.issuperset
    return lambda text: True
