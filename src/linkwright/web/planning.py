"""Accepted links against their pages as they are now: where they stand, and what they would do."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
lazy from rapidfuzz import fuzz

from linkwright.edit.apply import Applied
from linkwright.edit.runs import read_run
from linkwright.output.rows import as_dict
from linkwright.text.sentences import sentences
from linkwright.types import Suggestion
from linkwright.workspace import Snapshot

_MOST_PLACES_COMPARED = 200
_SAME_SENTENCE = 85
"""How alike two sentences must be, out of 100."""


def as_row(link: Suggestion) -> dict[str, Any]:
    """The link as `apply` takes it. One with no words is a "See also" item."""
    return as_dict(link) | ({} if link.anchor else {"see_also": True})


def by_source(links: Iterable[Suggestion]) -> dict[str, list[Suggestion]]:
    pages = defaultdict(list)
    for link in links:
        pages[link.source].append(link)
    return dict(pages)


def preview(now: Snapshot, links: Sequence[Suggestion]) -> Applied:
    """What saving these links would do."""
    now.consulted.update(link.target for link in links)
    return now.editor.apply(map(as_row, links)) if now.editor.has_link_syntax else Applied()


def free_destinations(
    now: Snapshot, source: str, accepted: Sequence[Suggestion]
) -> Callable[[Suggestion], bool]:
    """A test of whether a page with these accepted links may also lead where another link does."""
    if (number := now.number_of(source)) is None:
        return lambda link: False
    page = now.index.page(number)
    if not now.index.formats[page.syntax].speller:
        linked = now.index.tables.links.of(number).tolist()
        taken = {source, *map(now.index.ids.string, linked), *(link.target for link in accepted)}
        return lambda link: link.target not in taken
    planner = now.editor.planner(page)
    planner.plan(read_run(map(as_row, accepted)))
    return lambda link: planner.may_lead_to(*read_run([as_row(link)]))


def relocated(now: Snapshot, links: Iterable[Suggestion]) -> list[Suggestion]:
    """The links, moved to where their sentences stand now. One that is lost stays as it was."""
    return [_relocated(now, link) or link for link in links]


def _relocated(now: Snapshot, link: Suggestion) -> Suggestion | None:
    """The link at its sentence, which links written since have moved but left the same to read."""
    index, number = now.index, now.number_of(link.source)
    if number is None or not link.anchor or link.start is None:
        return None
    page, was_at = index.page(number), link.start
    if page.revision == link.revision:
        return link
    spans = [found.span() for found in re.finditer(re.escape(link.anchor), page.text)]
    spans = sorted(spans, key=lambda span: abs(span[0] - was_at))[:_MOST_PLACES_COMPARED]
    if not spans:
        return None
    batch = index.formats.scan([page])
    contexts = sentences(batch.text.codes, batch.roles, np.array(spans))
    before, after = link.context[: link.context_offset], link.context[link.context_offset :]
    likeness = [
        min(fuzz.ratio(before, context[:offset]), fuzz.ratio(after, context[offset:]))
        for context, offset in contexts
    ]
    best = int(np.argmax(likeness))
    if likeness[best] < _SAME_SENTENCE:
        return None
    (start, end), (context, offset) = spans[best], contexts[best]
    return replace(
        link, start=start, end=end, context=context, context_offset=offset, revision=page.revision
    )
