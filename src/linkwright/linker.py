"""The Python API: a collection, with a method for each command."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Unpack

from linkwright.errors import LinkwrightError, MissingExtraError, UsageError
from linkwright.index.index import Index
from linkwright.options import (
    DEFAULT_HOST,
    DEFAULT_PORT,
    DEFAULT_TOPICS,
    MethodValues,
    Options,
    OptionValues,
    Orphaning,
    check_choice,
    listed,
)
from linkwright.report.finding import MOST_FIXES, Finding
from linkwright.runtime.workers import Progress
from linkwright.sources.base import Source
from linkwright.types import Page, StrPath, Suggestion
from linkwright.workspace import Workspace
from linkwright.workspace.snapshot import PageNames, Snapshot
lazy from linkwright.edit.apply import Applied
lazy from linkwright.edit.fixes import Fixed
lazy from linkwright.edit.runs import Rows, Run
lazy from linkwright.edit.undo import Undone, Write
lazy from linkwright.evaluate.experiment import Experiment
lazy from linkwright.evaluate.plan import plan
lazy from linkwright.evaluate.results import Evaluation
lazy from linkwright.evaluate.topics import DEPTH
lazy from linkwright.rank.learned.trees import save_models
lazy from linkwright.report.survey import Fault
lazy from linkwright.train import train
lazy from linkwright.web import serve


class Linker:
    """A collection and its verbs. Every call answers from the pages as they are at that moment."""

    def __init__(
        self,
        collection: StrPath,
        *,
        index: StrPath | None = None,
        config: StrPath | None = None,
        namespace: int | Sequence[int] = (),
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.workspace = Workspace(
            collection,
            index=index,
            config=config,
            namespace=namespace,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )

    def __repr__(self) -> str:
        return f"Linker({self.source.location!r})"

    @property
    def source(self) -> Source:
        """Where the pages live."""
        return self.workspace.source

    def suggest(
        self,
        *pages: PageNames,
        pages_from: StrPath | None = None,
        draft: StrPath | Page | None = None,
        to: StrPath | Linker | None = None,
        to_config: StrPath | None = None,
        **options: Unpack[OptionValues],
    ) -> list[Suggestion]:
        """Links out of these pages, or of all, or of a draft: page by page, best first.

        The targets are in the collection `to`, if one is given.
        """
        return list(
            self.iter_suggest(
                *pages, pages_from=pages_from, draft=draft, to=to, to_config=to_config, **options
            )
        )

    def iter_suggest(
        self,
        *pages: PageNames,
        pages_from: StrPath | None = None,
        draft: StrPath | Page | None = None,
        to: StrPath | Linker | None = None,
        to_config: StrPath | None = None,
        **options: Unpack[OptionValues],
    ) -> Iterator[Suggestion]:
        """As `suggest`, one link at a time, for results too large to hold."""
        if draft is not None and (pages or pages_from):
            raise UsageError("Give pages or a draft, not both.")
        if to is None and to_config is not None:
            raise UsageError("--to-config needs --to.")
        chosen = Options(**options)
        other = self.workspace if to is None else self._workspace_of(to, to_config)
        now = self.workspace.snapshot()
        targets = None if other.source.location == now.source.location else other.snapshot().index
        if draft is None:
            return now.suggest(now.select(*pages, pages_from=pages_from), chosen, targets)
        page = draft if isinstance(draft, Page) else self.workspace.read_draft(draft)
        return now.suggest(page, chosen, targets)

    def incoming(
        self, *pages: PageNames, pages_from: StrPath | None = None, **options: Unpack[OptionValues]
    ) -> list[Suggestion]:
        """Links into these pages, or into the orphans: page by page, best first."""
        return list(self.iter_incoming(*pages, pages_from=pages_from, **options))

    def iter_incoming(
        self, *pages: PageNames, pages_from: StrPath | None = None, **options: Unpack[OptionValues]
    ) -> Iterator[Suggestion]:
        """As `incoming`, one link at a time, for results too large to hold."""
        chosen, now = Options(**options), self.workspace.snapshot()
        return now.incoming(now.select(*pages, pages_from=pages_from), chosen)

    def apply(
        self,
        run: Run,
        *,
        write: bool = False,
        yes: bool | Callable[[int], bool] = False,
        wiki: str | None = None,
        see_also: bool = False,
    ) -> Applied:
        """Show a run's links as a diff, or save them. `yes` may be asked, with the page count."""
        return self.workspace.editor.apply(run, write=write, yes=yes, wiki=wiki, see_also=see_also)

    def undo(self, *, write: int | None = None, wiki: str | None = None) -> Undone:
        """Take back the write with this number, or else the last."""
        return self.workspace.editor.undo(write=write, wiki=wiki)

    def writes(self, *, limit: int | None = None, wiki: str | None = None) -> list[Write]:
        """The writes so far, newest first, and what has become of each."""
        return self.workspace.editor.writes(limit=limit, wiki=wiki)

    def link_draft(self, page: Page, links: Rows) -> str:
        """The draft's text with these links written in, but for any that would harm it."""
        return self.workspace.editor.link_draft(page, links)

    def reject(self, source: StrPath, target: StrPath) -> None:
        """Never suggest a link from this page to that one again."""
        self.workspace.editor.reject(source, target)

    def unreject(self, source: StrPath, target: StrPath) -> bool:
        """Take back a rejection, even of pages that are gone. Returns whether there was one."""
        return self.workspace.editor.unreject(source, target)

    def never_link(self, words: str) -> None:
        """Never suggest this word or phrase as an anchor again."""
        self.workspace.editor.never_link(words)

    def allow_link(self, words: str) -> bool:
        """Take back a `never_link`. Returns whether there was one."""
        return self.workspace.editor.allow_link(words)

    def report(
        self,
        *pages: PageNames,
        pages_from: StrPath | None = None,
        kind: str | Iterable[str] = "any",
        baseline: StrPath | None = None,
        fixes: int = MOST_FIXES,
    ) -> list[Finding]:
        """Broken links, wanted pages and cut-off pages, less those in an earlier report.

        The first `fixes` cut-off pages of each kind get a ranked link, which is the slow part.
        """
        now = self.workspace.snapshot()
        chosen = now.select(*pages, pages_from=pages_from, among_files=True)
        findings, notes = now.report(kind, baseline, chosen)
        for note in notes:
            logging.getLogger(__name__).info(note)
        return now.with_fixes(findings, fixes)

    def fix(
        self,
        *pages: PageNames,
        pages_from: StrPath | None = None,
        kind: str | Iterable[str] = "any",
        baseline: StrPath | None = None,
        write: bool = False,
        yes: bool | Callable[[int], bool] = False,
        wiki: str | None = None,
    ) -> Fixed:
        """Show as a diff the sure repairs of the links that `report` lists, or save them."""

        def faults(now: Snapshot) -> list[Fault]:
            chosen = now.select(*pages, pages_from=pages_from, among_files=True)
            return now.faults(kind, baseline, chosen)

        return self.workspace.fix(faults, write=write, yes=yes, wiki=wiki)

    def serve(
        self,
        *,
        host: str = DEFAULT_HOST,
        port: int = DEFAULT_PORT,
        token: str | bool = True,
        method: str | None = None,
        announce: Callable[[str], None] = print,
    ) -> None:
        """Serve the review page and the HTTP API until interrupted. `announce` hears where.

        Requests need `token`: by default LINKWRIGHT_TOKEN or a random one, and none if False.
        """
        serve(self, host=host, port=port, token=token, method=method, announce=announce)

    def evaluate(
        self,
        *pages: PageNames,
        pages_from: StrPath | None = None,
        task: str | Sequence[str] = (),
        method: str | Sequence[str] = (),
        topics: int = DEFAULT_TOPICS,
        seed: int = 0,
        truth: StrPath | None = None,
        orphan: Orphaning = "one",
        uncorrected: bool = False,
        out: StrPath | None = None,
        plots: bool = True,
        **options: Unpack[MethodValues],
    ) -> Evaluation:
        """Hide the links of these pages, or of a sample, and compare methods at finding them."""
        libraries = ["ir_measures", "scipy", *["matplotlib"] * bool(out and plots)]
        if not all(map(find_spec, libraries)):
            raise MissingExtraError("evaluate")
        check_choice("orphan", orphan, Orphaning)
        if topics < 1:
            raise UsageError("topics is at least 1")
        exclusions = self.workspace.editor.exclusions()
        chosen = Options(limit=DEPTH, min_score=0, exclusions=exclusions, **options)
        planned = plan(listed(task), listed(method), chosen, uncorrected)
        now = self.workspace.snapshot()
        experiment = Experiment(
            index=now.index,
            location=now.source.location,
            workers=now.workers,
            pages=now.select(*pages, pages_from=pages_from),
            count=topics,
            seed=seed,
            truth=Path(truth) if truth else None,
            orphan=orphan,
            out=Path(out) if out else None,
        )
        return experiment.run(planned, plots)

    def train(self, *others: StrPath | Linker, out: StrPath, seed: int = 0) -> None:
        """Train a model on this collection's links and the others', for `model=` to use."""
        if not Path(out).absolute().parent.is_dir():
            raise LinkwrightError(f"{Path(out).parent}: no such folder")
        snapshots = [self._workspace_of(each).snapshot() for each in (self, *others)]
        collections = [(each.source, each.index) for each in snapshots]
        save_models(train(collections, seed, snapshots[0].workers), Path(out))

    def page(self, name: StrPath) -> Page:
        """The page with this id, path, title or alias."""
        return self.workspace.snapshot().page(name)

    def index(self) -> Index:
        """The index, built first if the collection has changed or a checksum fails."""
        self.workspace.verify_index()
        return self.workspace.snapshot().index

    def clear_index(self) -> None:
        """Remove the index, and any mirror of a live wiki, from the disk."""
        self.workspace.clear_index()

    def _workspace_of(self, other: StrPath | Linker, config: StrPath | None = None) -> Workspace:
        if isinstance(other, Linker):
            return other.workspace
        return self.workspace.open_beside(other, config=config)
