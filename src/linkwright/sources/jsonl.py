"""A JSON Lines file with a page on each line."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from linkwright.errors import LinkwrightError
from linkwright.runtime.files import (
    digest,
    explained,
    fingerprint_of,
    is_packed,
    open_text,
)
from linkwright.sources.base import Contents, Part, Source
from linkwright.types import Link, Page
lazy from linkwright.runtime.schemas import PageRow

_CHARACTERS_A_PART = 4 << 20


@dataclass(frozen=True)
class _Lines:
    path: Path
    first_line: int
    lines: list[str]
    fingerprint: str
    share: float

    def read(self) -> Contents:
        contents = Contents()
        for number, line in enumerate(self.lines, self.first_line):
            try:
                contents.pages += [_page(json.loads(line))] if line.strip() else []
            except (ValueError, RecursionError) as error:
                cause = f"not JSON: {error.msg}" if type(error) is json.JSONDecodeError else error
                if line.lstrip().startswith("["):
                    cause = "a JSON array, not a page on each line (`jq -c '.[]'` converts it)"
                raise LinkwrightError(f"{self.path}: line {number}: {cause}") from error
        return contents


class JsonLines(Source):
    addressing = "names"
    draft_syntax = "text"

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self._path = path

    def fingerprint(self) -> str:
        with explained(self._path):
            return fingerprint_of(self._path.stat())

    def parts(self) -> Iterator[Part]:
        fingerprint, number = self.fingerprint(), 1
        unpacked_size = self._path.stat().st_size * (4 if is_packed(self._path.name) else 1)
        with open_text(self._path) as text:
            while lines := text.readlines(_CHARACTERS_A_PART):
                share = sum(map(len, lines)) / unpacked_size
                yield _Lines(self._path, number, lines, digest([fingerprint, str(number)]), share)
                number += len(lines)


def _page(fields: Any) -> Page:
    row = PageRow.read(fields)
    page_id = row.title if row.id is None else row.id
    if not page_id.strip():
        raise ValueError("the title is empty")
    links = tuple(_link(link.target, link.start, link.end, len(row.text)) for link in row.links)
    return Page(page_id, row.text, "text", row.title, tuple(row.aliases), links)


def _link(target: str, start: int | None, end: int | None, text_size: int) -> Link:
    if start is None and end is None:
        return Link(target, 0, 0, 0, 0)
    if start is None or end is None:
        raise ValueError(f"the link to {target!r} needs whole numbers for both start and end")
    if not 0 <= start <= end <= text_size:
        raise ValueError(f"the link to {target!r} has a start or end outside the text")
    return Link(target, start, end, start, end)
