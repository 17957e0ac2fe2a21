"""Read a run: the links to write, from JSON Lines, CSV or Python."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from linkwright.errors import LinkwrightError
from linkwright.runtime.inputs import read_input
from linkwright.runtime.records import read_records
from linkwright.types import Suggestion
lazy from linkwright.runtime.schemas import RunRow

_NEEDED = ("source", "target", "anchor", "start", "end")
_ADVICE = "Make a run with `suggest --format jsonl`."


@dataclass(frozen=True, slots=True)
class Row:
    """One link to write. An incoming link may have no anchor yet."""

    source: str
    target: str
    anchor: str | None
    start: int
    end: int
    revision: str = ""
    section: str = ""
    fragment: str = ""
    url: str = ""
    """Where the target is, if it is in another collection."""
    see_also: bool = False
    """Is a link with no anchor to be written as a "See also" item?"""


Rows = Iterable[Suggestion | Row | Mapping[str, Any]]
Run = str | os.PathLike[str] | Rows


def read_run(run: Run) -> list[Row]:
    """Read a whole run, so that a malformed one changes nothing. `-` is standard input."""
    if not isinstance(run, str | os.PathLike):
        return [_row(fields, f"row {number}") for number, fields in enumerate(run, 1)]
    name, text = read_input(run)
    return [_row(fields, where) for where, fields in read_records(text, name, _NEEDED, _ADVICE)]


def _row(given: Any, where: str) -> Row:
    if isinstance(given, Row):
        return given
    try:
        row = RunRow.read(asdict(given) if isinstance(given, Suggestion) else given)
    except ValueError as error:
        raise LinkwrightError(f"{where}: {error}") from error
    return replace(Row(**vars(row)), anchor=row.anchor or None)
