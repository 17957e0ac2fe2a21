"""`linkwright undo`"""

from collections import defaultdict
from typing import Annotated

from typer import Exit, Option

from linkwright.cli.apply import Wiki
from linkwright.cli.common import Collection, Config, IndexFolder, open_linker
from linkwright.cli.messages import say
from linkwright.errors import LinkwrightError, UsageError
from linkwright.output.terminal import printable
from linkwright.text.phrasing import counted
lazy from linkwright.edit.undo import Undone, Write

_MOST_PAGES_LISTED = 5


def undo(
    collection: Collection,
    listing: Annotated[bool, Option("--list", help="List the writes, and change nothing.")] = False,
    write: Annotated[
        int | None, Option(metavar="N", min=1, help="Take back this write from the list.")
    ] = None,
    wiki: Wiki = None,
    index_folder: IndexFolder = None,
    config: Config = None,
) -> None:
    """Take back the last write; run it again for the one before.

    Example: linkwright undo examples/solar-system
    """
    if listing and write:
        raise UsageError("Give --list or --write, not both.")
    linker = open_linker(collection, index_folder, config, None, None)
    if listing:
        return _list(linker.writes(wiki=wiki))
    undone = linker.undo(write=write, wiki=wiki)
    if undone.write is None:
        raise LinkwrightError(
            f"Write {write} is already undone." if write else "There is nothing to undo."
        )
    _tell(undone, is_last=not write)
    if undone.skipped or not undone.restored:
        raise Exit(1)
    return None


def _list(writes: list[Write]) -> None:
    if not writes:
        say("Nothing has been written.")
    for write in writes:
        time = f"{write.time.astimezone():%Y-%m-%d %H:%M}  " if write.time else ""
        print(f"{write.number}  {time}{write.summary} in {counted(len(write.pages), 'page')}")
        by_state = defaultdict(list)
        for page, state in write.pages.items():
            by_state[state].append(page)
        for state, pages in by_state.items():
            more = len(pages) - _MOST_PAGES_LISTED
            names = ", ".join(pages[:_MOST_PAGES_LISTED]) + f" and {more:,} more" * (more > 0)
            print(printable(f"    {state}: {names}"))


def _tell(undone: Undone, *, is_last: bool) -> None:
    for page in undone.restored:
        say(f"Restored {page}")
    for page in undone.gone:
        say(f"Left {page} as it is: the write is no longer in it")
    for page, reason in undone.skipped.items():
        say(f"Left {page} as it is: {reason}")
    if undone.restored or undone.skipped:
        say(f"Restored {counted(len(undone.restored), 'page')} of write {undone.write}.")
    elif is_last:
        say(f"The last write, number {undone.write}, is already gone. Nothing was changed.")
        say("Another `undo` goes on to the write before; `undo --list` shows them all.")
    else:
        say(f"Write {undone.write} is already gone. Nothing was changed.")
