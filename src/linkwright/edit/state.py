"""The state folder: what linkwright keeps of a collection and, unlike an index, cannot remake."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import platformdirs
lazy from filelock import FileLock

from linkwright.edit.history import History
from linkwright.errors import LinkwrightError, NotWrittenError
from linkwright.runtime.files import digest, replace_file
from linkwright.sources.base import Source
from linkwright.sources.folder import Folder

_OWNER = "folder.json"
_MOST_NAMES = 200


class _Identity(NamedTuple):
    """What a folder is known by after a move. Inodes are reused, so half its names must agree."""

    path: str
    device: int
    inode: int
    names: list[str]

    @classmethod
    def of(cls, folder: Path) -> _Identity:
        status = folder.stat()
        names = sorted(os.listdir(folder))[:_MOST_NAMES]
        return cls(str(folder), status.st_dev, status.st_ino, names)

    def is_at(self, folder: Path) -> bool:
        with suppress(OSError):
            status = folder.stat()
            if (status.st_dev, status.st_ino) == (self.device, self.inode) and self.inode:
                return (
                    2 * sum((folder / name).exists() for name in self.names) >= len(self.names) > 0
                )
        return False

    def is_near(self, folder: Path) -> bool:
        """Does it still stand, by whatever name, beside its old place or beside this folder?"""
        parents = {Path(self.path).parent, folder.parent}
        return any(self.is_at(path) for parent in parents for path in parent.glob("*"))


def state_folder(source: Source) -> Path:
    """This collection's own folder, made if need be. It follows a collection that has moved."""
    state = state_path(source.location)
    if not isinstance(source, Folder):
        return made(state)
    with keeping_records(state):
        if _owner(state) != (identity := _Identity.of(source.root)):
            with locked(str(state.parent)):
                _follow(source, state)
                (made(state) / _OWNER).touch()
                replace_file(state / _OWNER, json.dumps(identity).encode())
    return state


def state_path(location: str) -> Path:
    return platformdirs.user_state_path("linkwright", appauthor=False) / digest([location])


def made(folder: Path) -> Path:
    """Make a state folder, which only its user can read."""
    with keeping_records(folder):
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


@contextmanager
def locked(location: str) -> Iterator[None]:
    """Wait until no other thread or process is changing what is at this location."""
    folder = made(state_path(location))
    with ExitStack() as held:
        with keeping_records(folder):
            held.enter_context(FileLock(folder / "lock"))
        yield


@contextmanager
def keeping_records(path: Path) -> Iterator[None]:
    """Turn a failure to write into a message that names the path."""
    try:
        yield
    except OSError as error:
        raise LinkwrightError(f"Cannot write {path}: {error.strerror or error}") from error


def _follow(folder: Folder, state: Path) -> None:
    """Bring a moved folder's state to its new place, and set aside another's that is there."""
    owner, root = _owner(state), folder.root
    if owner and owner.is_at(root):
        return
    others = {path: found for path in state.parent.iterdir() if (found := _owner(path))}
    own = next((path for path, other in others.items() if other.is_at(root)), None)
    if not own and not History(state).writes() and not owner:
        # A move to another disk makes a new folder, which differs from a copy only in being alone.
        left = (path for path, other in others.items() if not os.path.exists(other.path))
        alike = (path for path in left if _has_pages_written(folder, History(path)))
        own = next((path for path in alike if not others[path].is_near(root)), None)
    if state.exists() and (own or (owner and owner.is_near(root))):
        state.rename(state.with_name(uuid4().hex))
    if own:
        own.rename(state)


def _owner(state: Path) -> _Identity | None:
    with suppress(OSError, ValueError, TypeError):
        return _Identity(*json.loads((state / _OWNER).read_bytes()))
    return None


def _has_pages_written(folder: Folder, history: History) -> bool:
    """Is any page just as one of these writes left it? A damaged history says no."""
    with suppress(LinkwrightError):
        for number, _, _ in history.writes():
            for change in history.changes(number):
                with suppress(NotWrittenError):
                    if folder.fetch(change.page, change.encoding).revision == change.new:
                        return True
    return False
