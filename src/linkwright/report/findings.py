"""Run the checks that were asked for, and make one finding of all the links with one cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from linkwright.index.index import Index
from linkwright.index.lookup import is_among
from linkwright.report.advice import Adviser
from linkwright.report.baseline import Baseline
from linkwright.report.finding import KINDS, LINK_KINDS, Finding, Kind, Place
from linkwright.report.folder_links import FolderLinks
from linkwright.report.isolation import Isolation
from linkwright.report.past import Past, past_of
from linkwright.report.survey import Fault, Survey, Unchecked
from linkwright.runtime.workers import Workers
from linkwright.sources.base import Source
from linkwright.text.phrasing import counted
from linkwright.types import Page
lazy from linkwright.report.named_links import survey_named, survey_named_page

_FILES_OF_A_FOLDER = 5
_NOT_FOR_LOGS = re.compile(r"\s+|(?<=##)(?=\[)")
"""On a line of its own, or after `##[`, a page's text would be a command to a CI runner."""


class Report(NamedTuple):
    findings: list[Finding]
    """Kind by kind, and in each by page and line, but the most wanted page first."""
    notes: list[str]
    """One sentence for each class of links or pages that the findings leave out."""


def report_on(
    index: Index,
    source: Source,
    workers: Workers,
    kinds: Set[Kind],
    numbers: Sequence[int] | None = None,
    baseline: Baseline | None = None,
) -> Report:
    """What is wrong in these pages, or in all, less what the settings or the baseline excuse."""
    needs_survey = kinds & LINK_KINDS or (index.checkable and "dead-end" in kinds)
    survey = survey_of(index, workers, numbers) if needs_survey else Survey()
    findings = grouped(index, faults_to_report(index, survey, kinds, baseline))
    notes = list(_unchecked(index, survey)) if kinds & LINK_KINDS else []
    chosen = np.full(len(index), numbers is None)
    chosen[list(numbers or ())] = True
    isolation = Isolation(index, source, workers, chosen)
    checks: dict[Kind, Iterable[Finding]] = {
        "orphan": isolation.orphans(),
        "dead-end": isolation.dead_ends(survey),
        "underlinked": isolation.underlinked(),
        "menu-only": isolation.menu_only(),
    }
    for kind in filter(kinds.__contains__, checks):
        own = (found for found in checks[kind] if not _is_ignored_page(index, found.page))
        new = (found for found in own if not (baseline and baseline.excuses(kind, found.page)))
        findings += sorted(new, key=lambda found: found.page)
    if "orphan" in kinds and "menu-only" not in kinds and (quiet := list(isolation.menu_only())):
        notes.append(f"Only the menu leads to {counted(len(quiet), 'page')}: see --kind menu-only.")
    return Report(findings, notes)


def survey_of(index: Index, workers: Workers, numbers: Sequence[int] | None) -> Survey:
    """Check the links of these pages, or of all."""
    if index.checkable:
        return FolderLinks(index, index.checkable, past_of(index, recent=True)).survey(numbers)
    return survey_named(index, range(len(index)) if numbers is None else numbers, workers)


def faults_in(index: Index, page: Page, past: Past | None = None) -> list[Fault]:
    """The links that do not work in one text, which may be newer than the index, or not in it."""
    if index.checkable:
        FolderLinks(index, index.checkable, past).check_page(page, survey := Survey())
    else:
        survey = survey_named_page(index, page)
    return faults_to_report(index, survey)


def faults_to_report(
    index: Index, survey: Survey, kinds: Set[Kind] = LINK_KINDS, baseline: Baseline | None = None
) -> list[Fault]:
    """The faults that neither the settings nor the baseline excuse, by page and place."""
    asked = (fault for fault in survey.faults if fault.kind in kinds)
    faults = (fault for fault in asked if not _is_ignored(index, fault.place, fault.link.name))
    return [
        fault
        for fault in sorted(faults, key=lambda fault: (fault.place.page, fault.place.start))
        if not (baseline and baseline.excuses(fault.kind, fault.place.page, fault.place.target))
    ]


def grouped(index: Index, faults: Sequence[Fault]) -> list[Finding]:
    """One finding for each cause. A missing folder is one, if it is to hold many files."""
    files = Counter(folder for folder, _ in {(f.missing_folder, f.cause) for f in faults} if folder)
    by_cause: dict[Hashable, list[Fault]] = defaultdict(list)
    for fault in faults:
        if files[fault.missing_folder] >= _FILES_OF_A_FOLDER:
            by_cause[fault.missing_folder].append(fault)
        else:
            by_cause[fault.kind, fault.cause].append(fault._replace(missing_folder=""))
    groups = [(own, len({fault.place.page for fault in own})) for own in by_cause.values()]

    def order(group: tuple[list[Fault], int]) -> tuple[int, int, str]:
        (first, *_), pages = group
        is_wanted = first.kind == "wanted-page"
        return KINDS.index(first.kind), -pages * is_wanted, first.place.target * is_wanted

    findings, adviser = [], Adviser(index)
    for own, pages in sorted(groups, key=order):
        kind, at, places = own[0].kind, own[0].place, tuple(fault.place for fault in own)
        message, fix = adviser.explain(own[0], pages)
        findings.append(
            Finding(kind, at.page, at.line, at.target, message, fix, pages, at.column, places)
        )
    return findings


def _unchecked(index: Index, survey: Survey) -> Iterator[str]:
    for why in Unchecked:
        places = [p for p in survey.unchecked.get(why, ()) if not _is_ignored(index, p, p.target)]
        if places:
            example = _NOT_FOR_LOGS.sub(" ", f"{places[0].target} in {places[0].page}")
            yield f"Not checked: {counted(len(places), 'link')} {why.value}, such as {example}."


def _is_ignored(index: Index, place: Place, name: str) -> bool:
    is_listed = is_among(index.settings.ignore_links, name, place.target)
    return is_listed or _is_ignored_page(index, place.page)


def _is_ignored_page(index: Index, page_id: str) -> bool:
    return is_among(index.settings.ignore_pages, page_id, page_id)
