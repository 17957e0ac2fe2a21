"""The options and the output that `suggest`, `incoming` and `evaluate` share."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from linkwright import options
from linkwright.cli.messages import say
from linkwright.output.rows import write_suggestions_csv, write_suggestions_jsonl
from linkwright.output.table import write_table
from linkwright.types import Page, Suggestion
lazy from linkwright.linker import Linker
lazy from linkwright.output.inex import write_inex
lazy from linkwright.output.runs import Run, Side
lazy from linkwright.output.trec import write_trec

Format = Literal["table", "jsonl", "csv", "trec", "inex"]

Limit = Annotated[int, Option(min=0, metavar="N", help="Most rows for each page asked about.")]
MinScore = Annotated[
    float | None, Option(metavar="X", help="Lowest score shown; default: 0.5 for learned, else 0.")
]
Match = Annotated[options.Match, Option(help="Longest phrases only, or parts too.")]
Names = Annotated[options.Names, Option(help="The names that gpnm matches.")]
Entry = Annotated[options.EntryMethod, Option(help="How to find where in the target to start.")]
Clicks = Annotated[
    Path | None, Option(metavar="FILE", help="A Wikimedia clickstream, for the clicks method.")
]
Model = Annotated[
    Path | None, Option(metavar="FILE", help="A model of your own, for the learned method.")
]
Output = Annotated[Format, Option("--format", help="How to print the rows.")]
Level = Annotated[
    options.Level | None,
    Option(help="A run's detail: file-to-file (trec's default) or anchor-to-BEP (inex's)."),
]


type _Linker = Linker
"""A dataclass would import the class itself at once, and Numba with it."""


@dataclass(frozen=True)
class Origin:
    """Where rows came from, which the research formats have to state."""

    linker: _Linker
    method: str | None
    incoming: bool = False
    to: _Linker | None = None
    draft: Page | None = None


def has_room(output: Format) -> bool:
    """Is there room for a progress bar? Not if rows are printed beside it as they come."""
    return output == "table" or not sys.stdout.isatty()


def write_links(
    links: Iterable[Suggestion], output: Format, level: options.Level | None, origin: Origin
) -> None:
    if output == "table":
        write_table(links, sys.stdout, incoming=origin.incoming)
    elif output == "jsonl":
        write_suggestions_jsonl(links, sys.stdout)
    elif output == "csv":
        write_suggestions_csv(links, sys.stdout)
    else:
        _write_run(links, output, level or ("f2f" if output == "trec" else "a2b"), origin)
    sys.stdout.flush()
    if output == "table" and sys.stdout.isatty() and (advice := _next_step(origin)):
        say(advice)


def _next_step(origin: Origin) -> str:
    weaker = "A lower --min-score shows more. " if origin.method in (None, "learned") else ""
    can_write = origin.linker.workspace.editor.has_link_syntax and not origin.draft
    return weaker + "`linkwright apply` writes links saved with --format jsonl." * can_write


def _write_run(
    links: Iterable[Suggestion], output: Format, level: options.Level, origin: Origin
) -> None:
    now = origin.linker.workspace.snapshot()
    sources = targets = Side(now.source.location, now.index, origin.draft)
    if origin.to:
        targets = Side(origin.to.source.location, origin.to.workspace.snapshot().index)
    run = Run(origin.method or "linkwright", level, sources, targets)
    if output == "trec":
        write_trec(links, run, sys.stdout, origin.incoming)
    elif origin.incoming:
        write_inex((), links, run, sys.stdout)
    else:
        write_inex(links, (), run, sys.stdout)
