"""Where pages live."""

import re
from itertools import islice
from pathlib import Path

from linkwright.errors import LinkwrightError
from linkwright.formats import draft_syntax
from linkwright.runtime.files import explained, is_packed, open_bytes, read_text, suffix_of
from linkwright.settings import Settings
from linkwright.sources.base import Source
from linkwright.sources.dump import Dump
from linkwright.sources.folder import LARGEST_FILE, Folder, title_of
from linkwright.sources.jsonl import JsonLines
from linkwright.sources.xml_folder import open_xml_folder
from linkwright.types import Page
lazy from linkwright.sources.live import LiveWiki

_HEAD_BYTES = 4096
_FILES_TRIED = 4
_DUMP_IN_7Z = re.compile(r"(?:(?:history|current|pages).*\.xml.*|-wikidump)\.7z\Z", re.IGNORECASE)
"""As Wikimedia, Fandom and WikiTeam name them."""


def open_source(collection: str, settings: Settings, cache_root: Path | None = None) -> Source:
    """Tell what kind of collection this is. A live wiki keeps its mirror under `cache_root`."""
    if collection.lstrip().lower().startswith(("http://", "https://")):
        return LiveWiki(collection, settings.namespaces, cache_root)
    path = Path(collection).expanduser()
    if not path.exists():
        hint = ". A wiki's URL starts with https://." if collection.endswith("api.php") else ""
        raise LinkwrightError(f"{collection}: no such file or folder{hint}")
    path = path.resolve()
    if path.is_dir():
        if parts := _dump_parts(path):
            return Dump(path, parts, settings.namespaces)
        return open_xml_folder(path) or Folder(path, settings)
    if path.suffix.lower() == ".7z":
        raise _packed_with_7z(path)
    if _is_dump(path):
        return Dump(path, [path], settings.namespaces)
    if suffix_of(path.name) in (".jsonl", ".ndjson") or _head(path).strip()[:1] == "{":
        return JsonLines(path)
    raise LinkwrightError(
        f"{collection}: neither a MediaWiki dump nor JSON Lines. For notes, give their folder."
    )


def read_draft(path: Path, page_id: str, source: Source) -> Page:
    """Read a draft, in the markup that its name says or else in the collection's own."""
    syntax = draft_syntax(suffix_of(path.name), source.draft_syntax)
    return Page(page_id, read_text(path, LARGEST_FILE), syntax, title_of(path.name))


def _dump_parts(folder: Path) -> list[Path]:
    """A dump's files, if one of the folder's first XML files is one and it has no notes."""
    with explained(folder):
        files = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    named_xml = (path for path in files if suffix_of(path.name).startswith(".xml"))
    xml = dict.fromkeys(filter(Path.is_file, named_xml))
    has_notes = sum(suffix_of(path.name) == ".md" for path in files) > 1
    if has_notes:
        return []
    if not any(map(_is_dump, islice(xml, _FILES_TRIED))):
        if archives := [path for path in files if _DUMP_IN_7Z.search(path.name)]:
            raise _packed_with_7z(archives[0])
        return []
    # Feeds and abstracts are published beside the parts. An empty part is kept, to be reported.
    parts = (path for path in xml if _is_dump(path) or not _head(path).lstrip().startswith("<"))
    return [path for path in parts if not (is_packed(path.name) and path.with_suffix("") in xml)]


def _packed_with_7z(path: Path) -> LinkwrightError:
    return LinkwrightError(
        f"{path}: 7z is not read. Unpack it with `7z x`, and give what it holds."
    )


def _is_dump(path: Path) -> bool:
    return "<mediawiki" in _head(path)


def _head(path: Path) -> str:
    """The ASCII at a file's start, which reads the same in every encoding once zeros are gone."""
    with explained(path), open_bytes(path) as stream:
        return stream.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
