"""Keep a collection's index on disk: fresh, whole, and built by one process at a time."""

import json
import logging
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

lazy from filelock import FileLock, Timeout

from linkwright.errors import LinkwrightError
from linkwright.index.index import Index
from linkwright.index.npy import verify_array
from linkwright.runtime.files import digest
from linkwright.runtime.version import code_version
from linkwright.runtime.workers import Workers
from linkwright.settings import Settings
from linkwright.sources.base import Source, default_cache_root
lazy from linkwright.index.build import build
lazy from linkwright.index.parse import Rules

_MANIFEST = "manifest.json"
_LOCATION = "location"
"""Names the collection. Its date is when the collection was last seen there."""
_VERIFIED = "verified"
"""Its date is when every array of the generation was last known to match its checksum.
A generation without it is damaged."""
_BYTES_VERIFIED_AT_OPEN = 128 << 20
_DAY = 24 * 60 * 60
_DAYS_KEPT = 30
_DAMAGE = (OSError, ValueError, LookupError, TypeError)
"""What reading a damaged cache may raise. Whatever the damage, the cure is to build again."""
_log = logging.getLogger(__name__)


class IndexCache:
    """One collection's index, in a folder of its own under `root`, which may hold other things."""

    def __init__(self, source: Source, settings: Settings, root: Path | None) -> None:
        self._source, self._settings = source, settings
        self.folder = _cache_folder(source.location, root)
        self._version = digest([code_version(), repr(settings.for_index)])

    def fingerprint(self) -> str:
        """Changes when the collection, the settings or the index's format does."""
        return digest([self._version, self._source.fingerprint()])

    def open(self, fingerprint: str, workers: Workers, *, quietly: bool = False) -> Index:
        """The index as of this fingerprint, built first if need be."""
        _drop_abandoned(self.folder)
        if index := self._open_if_fresh(fingerprint):
            return index
        with _locked(self.folder):
            if index := self._open_if_fresh(fingerprint):
                return index
            index = self._open(self._build(fingerprint, workers))
        if not quietly:
            _log.info(index.summary())
        return index

    def verify(self) -> bool:
        """Does every array match its checksum? If not, the next `open` builds the index again."""
        with suppress(*_DAMAGE):
            generation = self.folder / self._manifest()["generation"]
            self._source.mend_cache()
            _verify(generation, most_bytes=sys.maxsize)
            return True
        return False

    def clear(self) -> None:
        _remove(self.folder)

    def _open(self, manifest: dict[str, Any]) -> Index:
        return Index(self.folder / manifest["generation"], manifest, self._settings)

    def _open_if_fresh(self, fingerprint: str) -> Index | None:
        with suppress(*_DAMAGE):
            if (manifest := self._manifest())["fingerprint"] == fingerprint:
                _verify(self.folder / manifest["generation"], _BYTES_VERIFIED_AT_OPEN)
                return self._open(manifest)
        return None

    def _manifest(self) -> dict[str, Any]:
        manifest = json.loads((self.folder / _MANIFEST).read_text("utf-8"))
        if manifest.pop("checksum") != digest([json.dumps(manifest)]):
            raise ValueError("the manifest is damaged")
        return manifest

    def _build(self, fingerprint: str, workers: Workers) -> dict[str, Any]:
        """Build the next generation, sweeping away what killed runs left and what it replaces."""
        (self.folder / _LOCATION).write_bytes(os.fsencode(self._source.location))
        self._source.mend_cache()
        self._sweep()
        try:
            if any(self.folder.glob("shards/*")):
                with suppress(*_DAMAGE):
                    return self._build_generation(fingerprint, workers)
                self._sweep(keep_shards=False)
            return self._build_generation(fingerprint, workers)
        finally:
            self._sweep()

    def _build_generation(self, fingerprint: str, workers: Workers) -> dict[str, Any]:
        source = self._source
        rules = Rules(source.addressing, source.site(), self._settings, source.has_entries)
        generation = Path(tempfile.mkdtemp(prefix="generation-", dir=self.folder))
        manifest = build(source, rules, self._version, generation, workers)
        manifest |= {
            "fingerprint": fingerprint,
            "generation": generation.name,
            "addressing": rules.addressing,
            "has_entries": rules.has_entries,
        }
        signed = manifest | {"checksum": digest([json.dumps(manifest)])}
        (generation / _MANIFEST).write_text(json.dumps(signed), "utf-8")
        (generation / _VERIFIED).touch()
        _sync(generation)
        (generation / _MANIFEST).replace(self.folder / _MANIFEST)
        return manifest

    def _sweep(self, *, keep_shards: bool = True) -> None:
        """Remove all that the manifest does not name. Whoever has a file mapped still reads it."""
        kept = set()
        with suppress(*_DAMAGE):
            manifest = self._manifest()
            kept = {manifest["generation"], *(manifest["shards"] if keep_shards else [])}
        for folder in [*self.folder.glob("generation-*"), *self.folder.glob("shards/*")]:
            if folder.name not in kept:
                shutil.rmtree(folder, ignore_errors=True)


def clear_index_of(path: str | os.PathLike[str], root: str | os.PathLike[str] | None) -> None:
    """Remove the index of the local collection that is, or once was, at this path."""
    location = Path(path).expanduser().resolve()
    folder = _cache_folder(str(location), Path(root) if root else None)
    if not (folder.exists() or location.exists()):
        raise LinkwrightError(f"{path}: no such file or folder, and no index of one")
    _remove(folder)


def _cache_folder(location: str, root: Path | None) -> Path:
    """Where the index of the collection at this location is kept."""
    return (root or default_cache_root()).expanduser().absolute() / f"index-{digest([location])}"


def _remove(folder: Path) -> None:
    """Remove a collection's folder, once no other run is building in it."""
    if folder.exists():
        with _locked(folder):
            (folder / _MANIFEST).unlink(missing_ok=True)
            for inner in filter(Path.is_dir, list(folder.iterdir())):
                shutil.rmtree(inner, ignore_errors=True)
        shutil.rmtree(folder, ignore_errors=True)


def _drop_abandoned(own: Path) -> None:
    """Remove the neighbouring caches whose local collections have not been seen for a month."""
    for folder in own.parent.glob("index-" + "[0-9a-f]" * len(digest([]))):
        with suppress(OSError, LinkwrightError):
            # Version 0.1.0 noted no location. Its indexes are of no more use, so their age decides.
            note = folder / _LOCATION
            days = (time.time() - (note if note.exists() else folder).stat().st_mtime) / _DAY
            if days > 1 and note.exists() and _may_exist(os.fsdecode(note.read_bytes())):
                note.touch()
            elif days > _DAYS_KEPT and folder != own:
                _remove(folder)


def _may_exist(location: str) -> bool:
    return "://" in location or os.path.exists(location)


def _verify(generation: Path, most_bytes: int) -> None:
    """Verify the smallest arrays, up to `most_bytes`, and any that was written to since."""
    marker = generation / _VERIFIED
    verified, is_touched = marker.stat().st_mtime_ns, False
    arrays = {path: path.stat() for path in generation.glob("*.npy")}
    for path, status in sorted(arrays.items(), key=lambda array: array[1].st_size):
        most_bytes -= status.st_size
        is_newer = max(status.st_mtime_ns, status.st_ctime_ns) >= verified
        is_touched |= is_newer
        if most_bytes >= 0 or is_newer:
            try:
                verify_array(path)
            except ValueError:
                _log.info("The index is damaged, and is built again.")
                marker.unlink(missing_ok=True)
                raise
    if is_touched:
        with suppress(OSError):  # The cache may be read-only.
            os.utime(marker)


def _sync(folder: Path) -> None:
    """Have the system write a folder's files to the disk, so that a power cut cannot blank them."""
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Make a collection's folder, private to its user, and keep other runs from writing in it."""
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(folder / "lock")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            _log.info("Waiting for another run to finish this index.")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        cause = error.strerror or error
        raise LinkwrightError(f"Cannot write the index in {folder.parent}: {cause}") from error
