"""`linkwright report`"""

import os
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from typer import Exit, Option

from linkwright.cli.apply import Wiki, Yes, show_diff
from linkwright.cli.common import (
    Collection,
    Config,
    IndexFolder,
    Namespaces,
    Pages,
    PagesFrom,
    WorkerCount,
    open_linker,
)
from linkwright.cli.messages import say
from linkwright.cli.questions import Questions
from linkwright.errors import UsageError
from linkwright.output import annotations
from linkwright.output import findings as writers
from linkwright.report.finding import KINDS, MOST_FIXES, kinds_named
from linkwright.runtime.files import repository_of
from linkwright.text.phrasing import counted
lazy from linkwright.edit.fixes import Fixed
lazy from linkwright.sources.base import Source

FOUND_SOMETHING = 3

Format = Literal["table", "jsonl", "csv", "github", "sarif"]
_WRITERS = {
    "table": writers.write_findings_table,
    "jsonl": writers.write_findings_jsonl,
    "csv": writers.write_findings_csv,
}
_KIND_HELP = f"Look only for this: {', '.join(KINDS)}; or broken, any or all. Repeatable."
_ANNOTATORS = {"github": annotations.write_github, "sarif": annotations.write_sarif}


def report(
    collection: Collection,
    pages: Pages = None,
    pages_from: PagesFrom = None,
    kind: Annotated[list[str] | None, Option("--kind", metavar="KIND", help=_KIND_HELP)] = None,
    fail_on: Annotated[
        list[str] | None,
        Option(metavar="KIND", help="Exit with 3 if there is one of these, or any; repeatable."),
    ] = None,
    baseline: Annotated[
        Path | None, Option(metavar="FILE", help="Leave out the findings of this earlier report.")
    ] = None,
    output: Annotated[Format, Option("--format", help="How to print the rows.")] = "table",
    fix: Annotated[bool, Option("--fix", help="Show the sure repairs as a diff.")] = False,
    write: Annotated[bool, Option("--write", help="With --fix: save them.")] = False,
    yes: Yes = False,
    wiki: Wiki = None,
    index_folder: IndexFolder = None,
    config: Config = None,
    namespace: Namespaces = None,
    workers: WorkerCount = None,
) -> None:
    """List broken links, orphans, dead ends and underlinked pages, or mend links with --fix.

    Example: linkwright report examples/solar-system --fail-on broken
    """
    if not fix and (write or yes or wiki):
        raise UsageError("--write, --yes and --wiki need --fix.")
    if fix and (fail_on or output != "table"):
        raise UsageError("--fix prints a diff. Run the report again for --format or --fail-on.")
    failing = kinds_named(fail_on) if fail_on else set()
    kinds = kinds_named(kind or "any") | failing
    linker = open_linker(collection, index_folder, config, namespace, workers, shows_ranking=True)
    if fix:
        allows = yes or Questions(stdin_is_taken=str(pages_from) == "-").allows_edits
        done = linker.fix(
            *pages or (),
            pages_from=pages_from,
            kind=kinds,
            baseline=baseline,
            write=write,
            yes=allows,
            wiki=wiki,
        )
        _tell(done, is_written=write)
        return
    fixes = writers.MOST_ROWS_OF_A_KIND if output == "table" else MOST_FIXES
    findings = linker.report(
        *pages or (), pages_from=pages_from, kind=kinds, baseline=baseline, fixes=fixes
    )
    if output in _ANNOTATORS:
        _ANNOTATORS[output](findings, sys.stdout, _folder_in_repository(linker.source))
    else:
        _WRITERS[output](findings, sys.stdout)
    sys.stdout.flush()
    if failures := [finding for finding in findings if finding.kind in failing]:
        say(f"Failed on {writers.summary(failures)}{' not in the baseline' if baseline else ''}.")
        raise Exit(FOUND_SOMETHING)


def _tell(done: Fixed, *, is_written: bool) -> None:
    """Show the repairs, and say why each is sure and what is left."""
    if not is_written:
        show_diff(done)
    for place, reason in done.skipped:
        say(f"Skipped {place.page}:{place.line}: {place.target}: {reason}")
    reasons = Counter(fix.reason for fix in done.fixes)
    summary = f"{counted(reasons.total(), 'link')} in {counted(len(done.pages), 'page')}"
    if reasons:
        summary += f" ({', '.join(f'{reason}: {n:,}' for reason, n in reasons.most_common())})"
    summary += f". No repair is sure for {done.unsure:,} more." if done.unsure else "."
    if is_written:
        say(f"Fixed {summary}" + " `linkwright undo` takes this back." * bool(reasons))
    else:
        say(f"Would fix {summary}" + " Add --write to save." * bool(reasons))
    if done.skipped:
        raise Exit(1)


def _folder_in_repository(source: Source) -> str | None:
    """A folder's path as CI names it: from its repository's top, or else from here."""
    if source.addressing != "paths":
        return None
    root = Path(source.location)
    return Path(os.path.relpath(root, repository_of(root) or Path.cwd())).as_posix()
