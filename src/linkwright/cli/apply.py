"""`linkwright apply`"""

import sys
from typing import Annotated, Any

from typer import Argument, Exit, Option, style

from linkwright.cli.common import (
    Collection,
    Config,
    IndexFolder,
    Namespaces,
    WorkerCount,
    open_linker,
)
from linkwright.cli.messages import say
from linkwright.cli.questions import Questions
from linkwright.output.terminal import printable
from linkwright.text.phrasing import counted
lazy from linkwright.edit.apply import Applied
lazy from linkwright.edit.plan import ALREADY_LINKED, Skipped
lazy from linkwright.edit.rewrites import Rewrites
lazy from linkwright.edit.runs import Run

Wiki = Annotated[
    str | None, Option(metavar="URL", help="For a dump: the api.php of the wiki to edit.")
]
Yes = Annotated[bool, Option("--yes", help="Allow more than 20 edits to a wiki.")]

_MOST_REPEATS_NAMED = 10
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def apply(
    collection: Collection,
    run: Annotated[
        str, Argument(metavar="RUN", help="Rows from suggest, as JSON Lines or CSV; - for stdin.")
    ],
    write: Annotated[bool, Option("--write", help="Save the links.")] = False,
    interactive: Annotated[bool, Option("--interactive", help="Ask link by link.")] = False,
    see_also: Annotated[
        bool, Option("--see-also", help='List each orphan under "See also" in its first page.')
    ] = False,
    yes: Yes = False,
    wiki: Wiki = None,
    index_folder: IndexFolder = None,
    config: Config = None,
    namespace: Namespaces = None,
    workers: WorkerCount = None,
) -> None:
    """Show a run's links as a diff, or save them with --write.

    Example: linkwright suggest examples/solar-system Europa --format jsonl |
    linkwright apply examples/solar-system -
    """
    linker = open_linker(collection, index_folder, config, namespace, workers)
    questions = Questions(stdin_is_taken=run == "-")
    rows: Run = run
    skipped = []
    if interactive:
        planned = linker.apply(run, wiki=wiki, see_also=see_also)
        rows, skipped = questions.review(planned, linker), planned.skipped
        write = write or (bool(rows) and questions.agrees("Save the accepted links?"))
    allows = yes or questions.allows_edits
    done = linker.apply(rows, write=write, yes=allows, wiki=wiki, see_also=see_also)
    if not write:
        show_diff(done)
    skipped += done.skipped
    _name(skipped)
    say(_summary(done, len(skipped), write))
    # An incoming link with no words to hang on is no fault of the run's.
    if any(row.anchor or row.see_also for row, _ in skipped):
        raise Exit(1)


def show_diff(done: Rewrites[Any]) -> None:
    if sys.stdout.isatty():
        for line in done.diff.split("\n")[:-1]:
            print(style(printable(line.removesuffix("\r")), _COLOURS.get(line[:1])))
    else:
        sys.stdout.buffer.write(done.patch)
    sys.stdout.flush()


def _name(skipped: list[Skipped]) -> None:
    """Name the skipped rows. Many that are already linked are counted, not to bury the rest."""
    repeated = sum(reason == ALREADY_LINKED for _, reason in skipped)
    if repeated > _MOST_REPEATS_NAMED:
        say(f"Skipped {repeated:,} links that their pages already have.")
        skipped = [skip for skip in skipped if skip.reason != ALREADY_LINKED]
    for row, reason in skipped:
        anchor = f" {row.anchor!r}" if row.anchor else ""
        say(f"Skipped {row.source}:{anchor} -> {row.target}: {reason}")


def _summary(done: Applied, skipped: int, is_written: bool) -> str:
    links, pages = len(done.applied), len(done.pages)
    summary = f"{counted(links, 'link')} in {counted(pages, 'page')}"
    summary += f"; skipped {skipped:,}." if skipped else "."
    if is_written:
        return f"Wrote {summary}" + " `linkwright undo` takes this back." * bool(links)
    return f"Would write {summary}" + " Add --write to save." * bool(links)
