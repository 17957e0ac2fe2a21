"""Text for people: made safe to show, and listed under headings, in colour at a terminal."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, TextIO

lazy from rich.console import Console
lazy from rich.text import Text

Line = Sequence[tuple[str, str]]
"""Pieces of text, each with its style as Rich names it."""

_MARGIN = "  "
_NARROWEST = 20
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Item(NamedTuple):
    heading: str
    label: str
    lines: list[Line]


def printable(text: str) -> str:
    """The text without anything that could move the cursor, set the title or reverse the line."""
    return _CONTROLS.sub("\ufffd", text)


def write_listing(items: Sequence[Item], footer: str, out: TextIO) -> None:
    """Write items under their headings. In a pipe no line is cut, so that paths stay whole."""
    write = _Terminal(out).write if out.isatty() else _Pipe(out).write
    width = max((len(item.label) for item in items), default=0)
    for heading, own in groupby(items, lambda item: item.heading):
        write("", [(heading, "bold")])
        for _, label, lines in own:
            lead = _MARGIN + (label.rjust(width) + _MARGIN if width else "")
            for number, line in enumerate(lines):
                write(" " * max(len(lead), 2 * len(_MARGIN)) if number else lead, line)
        out.write("\n")
    write("", [(footer, "dim" if items else "")])


def _on_one_line(line: Line) -> Iterable[tuple[str, str]]:
    return ((printable(text).replace("\n", " ").replace("\t", " "), style) for text, style in line)


class _Pipe:
    def __init__(self, out: TextIO) -> None:
        self._out = out

    def write(self, lead: str, line: Line) -> None:
        self._out.write(lead + "".join(text for text, _ in _on_one_line(line)) + "\n")


class _Terminal:
    def __init__(self, out: TextIO) -> None:
        self._console = Console(file=out, highlight=False)

    def write(self, lead: str, line: Line) -> None:
        width = max(_NARROWEST, self._console.width - len(lead))
        for part in Text.assemble(*_on_one_line(line)).wrap(self._console, width):
            part.rstrip()
            self._console.print(Text(lead) + part, soft_wrap=True)
            lead = " " * len(lead)
