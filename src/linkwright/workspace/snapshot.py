"""A collection at one moment, and the questions that can be put to it."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import filterfalse, groupby
from pathlib import Path

from linkwright.edit.decisions import Decisions
from linkwright.index.arrays import ABSENT
from linkwright.index.clicks import load_clicks
from linkwright.index.holdout import Holdout
from linkwright.index.index import Index
from linkwright.index.lookup import find_page
from linkwright.index.reading import read
from linkwright.index.view import Query, stored_query
from linkwright.options import Options
from linkwright.rank.incoming import PLACES, links_in, with_incoming_method
from linkwright.rank.outgoing import with_outgoing_method
from linkwright.rank.suggestions import (
    cross_collection_suggestions,
    suggestions_for,
    suggestions_into,
)
from linkwright.report.baseline import Baseline
from linkwright.report.finding import MOST_FIXES, Finding, kinds_named
from linkwright.runtime.inputs import read_input
from linkwright.runtime.workers import Progress, Workers
from linkwright.settings import Settings
from linkwright.sources.base import Source
from linkwright.types import Page, StrPath, Suggestion
from linkwright.workspace.selection import is_other_file, select_pages
from linkwright.workspace.tasks import ITEMS_A_TASK, Tasks
lazy from linkwright.edit.editor import Editor
lazy from linkwright.report.findings import (
    Report,
    faults_in,
    faults_to_report,
    grouped,
    report_on,
    survey_of,
)
lazy from linkwright.report.survey import Fault
lazy from linkwright.workspace.sources_first import source_by_source

PageNames = StrPath | Iterable[StrPath]

_PAGES_A_TARGET = 20
"""With a target for every so many pages, the targets share most of their sources."""
_DEFAULTS = Options()
_QUOTED = 40
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Snapshot:
    """One index of a collection, for a run of questions. Only decisions are read afresh."""

    source: Source
    settings: Settings
    index: Index
    workers: Workers
    progress: Progress
    consulted: set[str] = field(default_factory=set)
    """The ids of the pages that were asked about, or that an answer names."""

    @property
    def editor(self) -> Editor:
        """What previews links and records decisions. To write, take the workspace's."""
        return Editor(self.source, self.settings, lambda: self.index)

    def find(self, name: StrPath) -> int:
        """The number of the page with this id, path, title or alias."""
        number = find_page(self.index, os.fspath(name), self.source.location)
        self.consulted.add(self.index.ids.string(number))
        return number

    def page(self, name: StrPath) -> Page:
        """The page with this id, path, title or alias."""
        return self.index.page(self.find(name))

    def number_of(self, page_id: str) -> int | None:
        """The number of the page with exactly this id, if there is one."""
        self.consulted.add(page_id)
        return self.index.number_of(page_id)

    def select(
        self, *pages: PageNames, pages_from: StrPath | None = None, among_files: bool = False
    ) -> list[int] | None:
        """The numbers of these pages. None if none were asked for; an empty list asks for none.

        With `among_files`, as from a list of a commit's, a file that is no page is passed over.
        """
        if not pages and pages_from is None:
            return None
        groups = ([page] if isinstance(page, str | os.PathLike) else page for page in pages)
        names = [os.fspath(name) for group in groups for name in group]
        lines = [] if pages_from is None else read_input(pages_from).text.splitlines()
        if among_files:
            is_other = partial(is_other_file, self.index, self.source.location)
            names, lines = list(filterfalse(is_other, names)), list(filterfalse(is_other, lines))
        numbers = select_pages(self.index, names, lines, self.source.location)
        self.consulted.update(map(self.index.ids.string, numbers))
        return numbers

    def suggest(
        self,
        pages: Sequence[int] | Page | None,
        options: Options = _DEFAULTS,
        to: Index | None = None,
    ) -> Iterator[Suggestion]:
        """Links out of these pages, or of a draft, or of all; into `to`, if it is given."""
        index, options = self.index, self._completed(with_outgoing_method(options))
        if options.method == "clicks" and options.clicks:
            load_clicks(to or index, options.clicks)  # A bad file fails before the first row.
        if isinstance(pages, Page):
            # A draft with a stored page's id is a new version of it.
            number = self.number_of(pages.id)
            return self._noted(_links_out(index, to, options, pages, number))
        numbers = range(len(index)) if pages is None else pages
        return self._all_noted(
            self._tasks.each(partial(_links_out_of, index, to, options), numbers)
        )

    def incoming(
        self, pages: Sequence[int] | None, options: Options = _DEFAULTS
    ) -> Iterator[Suggestion]:
        """Links into these pages, or into the orphans."""
        options = self._completed(with_incoming_method(options))
        numbers = self.index.orphans().tolist() if pages is None else pages
        are_many = len(numbers) > max(ITEMS_A_TASK, len(self.index) / _PAGES_A_TARGET)
        if are_many and options.method == "learned":
            return self._all_noted(source_by_source(self.index, numbers, options, self._tasks))
        return self._all_noted(self._tasks.each(partial(_links_into, self.index, options), numbers))

    def report(
        self,
        kind: str | Iterable[str] = "any",
        baseline: StrPath | None = None,
        pages: Sequence[int] | None = None,
    ) -> Report:
        """The findings of these kinds in these pages or in all, less those in an earlier report."""
        kinds, known = kinds_named(kind), Baseline(Path(baseline)) if baseline else None
        return report_on(self.index, self.source, self.workers, kinds, pages, known)

    def faults(
        self,
        kind: str | Iterable[str] = "any",
        baseline: StrPath | None = None,
        pages: Sequence[int] | None = None,
    ) -> list[Fault]:
        """As `report`, link by link, and without what is about whole pages."""
        kinds, known = kinds_named(kind), Baseline(Path(baseline)) if baseline else None
        survey = survey_of(self.index, self.workers, pages)
        return faults_to_report(self.index, survey, kinds, known)

    def check(self, page: Page) -> list[Finding]:
        """The links that do not work in one text, which need not be saved or indexed."""
        faults = faults_in(self.index, page)
        self.consulted.update(self.index.ids.string(f.target) for f in faults if f.target >= 0)
        return grouped(self.index, faults)

    def with_fixes(self, findings: list[Finding], most: int = MOST_FIXES) -> list[Finding]:
        """The findings, with its best link as the fix for the first `most` pages of each kind."""

        def pages(kind: str) -> list[int] | None:
            return self.select([found.page for found in findings if found.kind == kind][:most])

        if all(found.places for found in findings):
            return findings
        fixes: dict[tuple[str, str], str] = {}
        for kind in ("orphan", "menu-only"):
            ranked = self.incoming(pages(kind), Options(limit=PLACES))
            for orphan, links in groupby(ranked, lambda link: link.target):
                fixes[kind, orphan] = _advice_for_orphan(list(links))
        for kind in ("dead-end", "underlinked"):
            for link in self.suggest(pages(kind), Options(limit=1)):
                fixes[kind, link.source] = f"{_advice(link)} to {link.target}."
        return [
            replace(f, fix=fix) if (fix := fixes.get((f.kind, f.page))) else f for f in findings
        ]

    def _completed(self, options: Options) -> Options:
        """The options with the collection's exclusions. A file that goes unused is mentioned."""
        for name, method in (("clicks", "clicks"), ("model", "learned")):
            if getattr(options, name) and options.method != method:
                _log.warning("--%s is not used, since the method is not %s.", name, method)
        decisions = Decisions(self.source, self.settings)
        return replace(options, exclusions=decisions.exclusions(lambda: self.index))

    @property
    def _tasks(self) -> Tasks:
        return Tasks(self.workers, self.progress)

    def _all_noted(self, results: Iterable[list[Suggestion]]) -> Iterator[Suggestion]:
        return (link for links in map(self._noted, results) for link in links)

    def _noted(self, links: list[Suggestion]) -> Iterator[Suggestion]:
        for link in links:
            self.consulted.update((link.source, link.target), (a.target for a in link.alternatives))
        return iter(links)


def _advice(link: Suggestion) -> str:
    """What to do to make the link, on one line, though its anchor may wrap."""
    return f'Link "{" ".join((link.anchor or "").split())}"'


def _advice_for_orphan(links: list[Suggestion]) -> str:
    """Its best link; or, if no page has words for one, the places in which to mention it."""
    if links[0].anchor:
        return f"{_advice(links[0])} in {links[0].source}."
    return f"Mention it in {' or '.join(map(_place, links))}."


def _place(link: Suggestion) -> str:
    opening = link.context[:_QUOTED].rstrip() + "…" * (len(link.context) > _QUOTED)
    return f'{link.source} (near "{opening}")' if opening else link.source


def _links_out(
    index: Index, to: Index | None, options: Options, page: Page, number: int | None
) -> list[Suggestion]:
    if to is not None:
        return cross_collection_suggestions(index, page, to, options)
    # `query_of` would remember each text, and an editor sends a new one for every key.
    reading, stored = read(index.formats.scan([page])), ABSENT if number is None else number
    return suggestions_for(Query(Holdout(index), page, stored, reading), options)


def _links_out_of(
    index: Index, to: Index | None, options: Options, number: int
) -> list[Suggestion]:
    if to is not None:
        return cross_collection_suggestions(index, index.page(number), to, options)
    return suggestions_for(stored_query(Holdout(index), number), options)


def _links_into(index: Index, options: Options, target: int) -> list[Suggestion]:
    return suggestions_into(target, links_in(index, target, options), options)
