"""The page that is being scanned, and the strokes that every kind of markup paints with."""

from typing import NamedTuple

import numpy as np

from linkwright.formats.wikitext.pairs import Source
from linkwright.runtime.kernels import Array, Record, part, signed, unsigned
from linkwright.text.roles import FIXED, LABEL, MASKED, PROSE, SYNTAX

FREE_LINK_SIGNS = tuple(map(ord, "NDC:"))
"""The ends of "ISBN", "PMID", "RFC" and of a URL's scheme."""
IS_SPECIAL = np.array([chr(c) in "\n\r'&_<{[]" or c in FREE_LINK_SIGNS for c in range(128)])
STATE = np.dtype(
    [
        (field, "i8")
        for field in (
            *("base", "links", "headings", "tags"),
            *(
                "hidden_until",
                "fixed_until",
                "label_end",
                "tables",
                "style",
                "bold_start",
                "in_lead",
            ),
            *("no_bracket_until", "no_heading_until", "frames", "frames_passed"),
        )
    ]
)


class Scan(NamedTuple):
    roles: Array
    links: Array
    headings: Array
    tags: Array


class Canvas(NamedTuple):
    """One page being scanned. `found` is shared by the batch; `roles` is this page's slice."""

    source: Source
    title: Array
    roles: Array
    ends: Array
    frames: Array
    """Where the tables that are never closed start. The state counts them, or has -1 until then."""
    found: Scan
    state: Record


@part
def role_at(page: Canvas, at: int) -> int:
    state = page.state
    if at < state["hidden_until"] or state["tables"]:
        return MASKED
    role = LABEL if at < state["label_end"] else FIXED if at < state["fixed_until"] else PROSE
    return int(role | state["style"])


@part
def hide(page: Canvas, end: int) -> None:
    page.state["hidden_until"] = max(page.state["hidden_until"], end)


@part
def paint_words(page: Canvas, start: int) -> int:
    """Paint up to the next character that may be markup."""
    codes, role = page.source.codes, role_at(page, start)
    hidden_until = page.state["hidden_until"]
    limit = unsigned(hidden_until if start < hidden_until else len(codes) - 1)
    page.roles[start] = role
    for at in range(unsigned(start + 1), limit):
        if IS_SPECIAL[min(unsigned(codes[at]), unsigned(len(IS_SPECIAL) - 1))]:
            return signed(at)
        page.roles[at] = role
    return signed(limit)


@part
def paint_syntax(page: Canvas, start: int, end: int) -> int:
    if role_at(page, start) != MASKED:
        for at in range(start, end):
            page.roles[at] = SYNTAX
    return end


@part
def add_tag(page: Canvas, key: int) -> None:
    tag = page.found.tags[page.state["tags"]]
    tag["start"], tag["key"] = page.state["base"], key
    page.state["tags"] += 1
