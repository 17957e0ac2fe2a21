"""Read files as people save them, packed or not and in whatever encoding; replace them whole."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from compression import zstd
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from hashlib import blake2b
from pathlib import Path
from typing import IO, Any, NamedTuple
from unicodedata import normalize
from uuid import uuid4

lazy import chardet

from linkwright.errors import UnreadablePageError

_UNPACKERS: dict[str, Callable[..., Any]] = {
    ".bz2": bz2.open,
    ".gz": gzip.open,
    ".xz": lzma.open,
    # WikiTeam packs with `--long=31`, a window that zstd refuses unless it is told otherwise.
    ".zst": partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),
}
_SAMPLE_BYTES = 1 << 20
_BYTE_ORDERS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_RETRIES, _SECONDS_TO_RETRY = 20, 0.05
_UNFINISHED = ".linkwright-unfinished-"


class Decoded(NamedTuple):
    """Text with its line ends as they were and its BOM left off, and the codec that read it."""

    text: str
    encoding: str


def is_packed(name: str) -> bool:
    return os.path.splitext(name)[1].lower() in _UNPACKERS


@lru_cache(maxsize=1 << 12)
def suffix_of(name: str) -> str:
    """A file's type in lower case, whether or not it is packed."""
    return os.path.splitext(os.path.splitext(name)[0] if is_packed(name) else name)[1].lower()


def fingerprint_of(status: os.stat_result) -> str:
    """A string that changes whenever the file does, even if its modification time is put back."""
    return f"{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"


def repository_of(folder: Path) -> Path | None:
    """The top of the Git repository that a folder is in."""
    return next((top for top in [folder, *folder.parents] if os.path.exists(top / ".git")), None)


def digest(strings: Iterable[str]) -> str:
    """A short name that differs whenever the strings do."""
    return blake2b("\0".join(strings).encode(errors="replace"), digest_size=12).hexdigest()


@contextmanager
def explained(path: Path | str) -> Iterator[None]:
    """Turn a failure to read a file into a message that names it."""
    try:
        yield
    except UnicodeError as error:
        raise UnreadablePageError(f"{path}: mixes encodings, or is damaged ({error})") from error
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError) as error:
        cause = getattr(error, "strerror", None) or f"truncated or corrupt ({error})"
        raise UnreadablePageError(f"{path}: {cause}") from error


def open_bytes(path: Path) -> IO[bytes]:
    unpack = _UNPACKERS.get(path.suffix.lower(), open)
    stream: IO[bytes] = unpack(path, "rb")
    return stream


def encoding_of(data: bytes, name: Path | str) -> str:
    # chardet would also guess the language, which takes as long as parsing the note.
    if _is_plain_utf8(data):
        return "utf-8"
    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadablePageError(f"{name}: not text")
    # Of ASCII's supersets, UTF-8 is the one that the rest of a file, or a new link, will be in.
    return "utf-8" if encoding == "Windows-1252" and data.isascii() else encoding


def _is_plain_utf8(data: bytes) -> bool:
    """Is it UTF-8 with no BOM? UTF-16 and ISO 2022 pass for it, but for zeros and escapes."""
    if data.startswith(codecs.BOM_UTF8) or b"\0" in data or b"\x1b" in data:
        return False
    return data.decode(errors="ignore").encode() == data


def decode(data: bytes, name: Path | str, encoding: str = "") -> Decoded:
    encoding = encoding or encoding_of(data, name)
    with explained(name):
        return Decoded(data.decode(encoding), encoding)


def whole_text(text: str) -> str:
    """The text with `?` for each half of a surrogate pair, which JSON and file names can hold."""
    return text.encode(errors="replace").decode()


def accent_forms(name: str) -> list[str]:
    """The name as given, then with its accents composed and decomposed, as machines differ."""
    return list(dict.fromkeys([name, normalize("NFC", name), normalize("NFD", name)]))


def encode_like(original: bytes, encoding: str, text: str) -> bytes:
    """The text with the encoding, BOM and byte order of the original."""
    for bom, ordered in _BYTE_ORDERS.items():
        if original.startswith(bom):
            return bom + text.encode(ordered)
    return text.encode(encoding)


def read_text(path: Path, most_bytes: int = 1 << 30) -> str:
    return decode(read_bytes(path, most_bytes), path).text


def read_bytes(path: Path, most_bytes: int) -> bytes:
    with explained(path), open_bytes(path) as stream:
        data = b"".join(_chunks(stream, most_bytes + 1))
    if len(data) > most_bytes:
        raise UnreadablePageError(f"{path}: larger than {most_bytes:,} bytes")
    return data


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """Stream a file that may be too large to hold. Its start decides its encoding."""
    with explained(path):
        with open_bytes(path) as stream:
            encoding = encoding_of(stream.read(_SAMPLE_BYTES), path)
        with io.TextIOWrapper(open_bytes(path), encoding, newline="") as text:
            yield text


def read_lines(path: Path) -> list[str]:
    """The lines that are not blank, trimmed."""
    return [line.strip() for line in read_text(path).splitlines() if line.strip()]


def replace_file(path: Path, data: bytes, check: Callable[[], None] = lambda: None) -> None:
    """Rename a finished copy over the file, which is never half written. `check` may veto."""
    handle, name = tempfile.mkstemp(prefix=_UNFINISHED, dir=path.parent)
    try:
        with open(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        _copy_permissions(path, name)
        _swap_in(name, path, check)
    except BaseException:
        with suppress(OSError):
            os.unlink(name)
        raise


def rewrite_file(path: Path, data: bytes, check: Callable[[], None] = lambda: None) -> None:
    """As `replace_file`, but it stays the same file: its creation time and attributes are kept.

    While the copy stands in for it, the original is rewritten under a second name, and then
    renamed back. Where that fails, as without hard links, the copy stays.
    """

    def check_copy() -> None:
        if path.read_bytes() != data:
            raise FileExistsError("Someone has saved the file meanwhile.")

    original = path.with_name(_UNFINISHED + uuid4().hex)
    with suppress(OSError):
        os.link(path, original)
    try:
        replace_file(path, data, check)
        with suppress(OSError):
            with open(original, "r+b") as file:
                file.write(data)
                file.truncate()
                os.fsync(file.fileno())
            _swap_in(str(original), path, check_copy)
    finally:
        with suppress(OSError):
            original.unlink()


def remove_unfinished(folder: Path) -> None:
    """Clear away what `replace_file` left when it was killed."""
    with suppress(OSError):
        for path in folder.glob(f"{_UNFINISHED}*"):
            path.unlink()


def _swap_in(name: str, path: Path, check: Callable[[], None]) -> None:
    """Rename, with retries: Windows refuses while a scanner or sync client has the file open."""
    for _ in range(_RETRIES):
        check()
        with suppress(PermissionError):
            return os.replace(name, path)
        time.sleep(_SECONDS_TO_RETRY)
    check()
    return os.replace(name, path)


def _copy_permissions(original: Path, copy: str) -> None:
    status = original.stat()
    if hasattr(os, "chown"):
        # Anyone may keep a group that they are in; only root may keep another's ownership.
        for owner in (-1, status.st_uid):
            with suppress(OSError):
                os.chown(copy, owner, status.st_gid)
    # Some file systems, such as a memory card's, have no permissions to set.
    with suppress(PermissionError):
        shutil.copystat(original, copy)
    os.utime(copy)


def _chunks(stream: IO[bytes], most_bytes: int) -> Iterator[bytes]:
    while most_bytes > 0 and (chunk := stream.read(min(most_bytes, 1 << 16))):
        most_bytes -= len(chunk)
        yield chunk
