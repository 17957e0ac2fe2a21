"""Suggestions for programs and spreadsheets."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, TextIO

from linkwright.output.terminal import printable
from linkwright.runtime.records import disarmed
from linkwright.types import Entry, Suggestion

_CSV_COLUMNS = (
    *("source", "target", "title", "anchor", "start", "end", "score", "context"),
    *("entry_offset", "entry_section", "entry_fragment", "why", "revision", "url"),
)
# JSON allows these in a string, but some readers of lines and most terminals act on them.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def as_dict(link: Suggestion) -> dict[str, Any]:
    alternatives = [
        {"target": other.target, "title": other.title, "score": other.score}
        | {"entry": _entry(other.entry)}
        for other in link.alternatives
    ]
    row = {
        "source": link.source,
        "target": link.target,
        "title": link.title,
        "anchor": link.anchor,
        "start": link.start,
        "end": link.end,
        "score": link.score,
        "context": link.context,
        "entry": _entry(link.entry),
        "why": list(link.why),
        "alternatives": alternatives,
        "revision": link.revision,
    }
    if link.paragraph:
        row["paragraph"] = asdict(link.paragraph)
    return row | {"url": link.url} if link.url else row


def write_json_lines(rows: Iterable[dict[str, Any]], out: TextIO) -> None:
    # PowerShell recodes what it redirects, and only ASCII is sure to come through.
    encode = json.JSONEncoder(ensure_ascii=sys.platform == "win32", check_circular=False).encode
    for row in rows:
        out.write(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", encode(row)) + "\n")


def write_csv(columns: Sequence[str], rows: Iterable[Sequence[object]], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(columns)
    if out.isatty():  # In a file, ids and anchors have to stay exact.
        rows = ([printable(cell) if type(cell) is str else cell for cell in row] for row in rows)
    for row in rows:
        writer.writerow([disarmed(cell) if isinstance(cell, str) else cell for cell in row])


def write_suggestions_jsonl(links: Iterable[Suggestion], out: TextIO) -> None:
    write_json_lines(map(as_dict, links), out)


def write_suggestions_csv(links: Iterable[Suggestion], out: TextIO) -> None:
    rows = (
        as_dict(link)
        | {f"entry_{name}": value for name, value in _entry(link.entry).items()}
        | {"why": "; ".join(link.why)}
        for link in links
    )
    write_csv(_CSV_COLUMNS, ([row.get(column) for column in _CSV_COLUMNS] for row in rows), out)


def _entry(entry: Entry) -> dict[str, Any]:
    return {"offset": entry.offset, "section": entry.section, "fragment": entry.fragment}
