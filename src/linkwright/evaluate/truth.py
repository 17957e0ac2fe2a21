"""True links from a file: JSON Lines, TREC qrels, or a source and a target between tabs."""

import json
import logging
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from linkwright.errors import LinkwrightError
from linkwright.evaluate.topics import Topic, anchor_form
from linkwright.index.index import Index
from linkwright.options import Task
from linkwright.runtime.files import open_text
lazy from linkwright.runtime.schemas import TruthRow

_HEADER = ["source", "target"]
_log = logging.getLogger(__name__)


class TrueLink(NamedTuple):
    source: int
    target: int
    topic: int | None
    """The one end for which the link counts, if the file says."""
    anchors: frozenset[str]
    neutral: bool


def read_truth(index: Index, path: Path) -> list[TrueLink]:
    @cache
    def page_of(name: str) -> int | None:
        exact = index.number_of(name)
        return next(iter(index.pages_named(name)), None) if exact is None else exact

    links, unknown = [], []
    for number, row in _rows(path):
        source, target = page_of(row.source), page_of(row.target)
        if source is None or target is None:
            unknown.append(f"line {number}: {row.source if source is None else row.target!r}")
        elif source != target:
            topic = None if row.topic is None else page_of(row.topic)
            anchors = frozenset(map(anchor_form, row.anchors or row.anchor))
            links.append(TrueLink(source, target, topic, anchors, row.neutral))
    if not links:
        example = f" ({unknown[0]})" if unknown else ""
        raise LinkwrightError(f"{path}: no row joins two pages of this collection{example}")
    if unknown:
        _log.warning("%s: skipped %d rows that name no page (%s)", path, len(unknown), unknown[0])
    return links


def topics_from(
    links: list[TrueLink], task: Task, pages: Sequence[int] | None, count: int, seed: int
) -> list[Topic]:
    relevant: dict[int, dict[int, frozenset[str]]] = defaultdict(dict)
    neutral: dict[int, set[int]] = defaultdict(set)
    for link in links:
        page, other = (link.target, link.source) if task == "incoming" else link[:2]
        if link.neutral:
            neutral[page].add(other)
        elif link.topic in (None, page):
            relevant[page][other] = relevant[page].get(other, frozenset()) | link.anchors
    if pages is None:
        pages = sorted(random.Random(seed).sample(sorted(relevant), min(count, len(relevant))))
    return [
        Topic(page, relevant[page], frozenset(neutral[page] - relevant[page].keys()))
        for page in pages
        if page in relevant
    ]


def _rows(path: Path) -> Iterator[tuple[int, TruthRow]]:
    with open_text(path) as text:
        for number, line in enumerate(text, 1):
            try:
                if line.strip() and (fields := _fields(line.strip())) is not None:
                    yield number, TruthRow.read(fields)
            except (ValueError, RecursionError) as error:
                cause = f"not JSON: {error.msg}" if type(error) is json.JSONDecodeError else error
                raise LinkwrightError(f"{path}: line {number}: {cause}") from error


def _fields(line: str) -> Any:
    """A line's fields, or None for a header or a pair that is judged not relevant."""
    if line.startswith("{"):
        return json.loads(line)
    cells, words = [cell.strip() for cell in line.split("\t")], line.split()
    if len(cells) in (2, 3):
        is_header = [cell.lower() for cell in cells[:2]] == _HEADER
        return None if is_header else {"source": cells[0], "target": cells[1], "anchors": cells[2:]}
    if len(words) == 4 and words[1] in ("0", "Q0") and words[3].removeprefix("-").isdecimal():
        source, target = unquote(words[0]), unquote(words[2])
        row = {"source": source, "target": target, "topic": source}
        return row if int(words[3]) > 0 else None
    raise ValueError("a row is JSON, a line of qrels, or a source and a target between tabs")
