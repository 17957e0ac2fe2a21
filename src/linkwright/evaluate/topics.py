"""The pages that are asked about, and the right answers for each."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linkwright.index.index import Index
from linkwright.index.view import Query, query_of
from linkwright.options import Task
from linkwright.rank.entry import AnchoredLink
from linkwright.text.alphabet import fold
from linkwright.types import Trait

DEPTH = 250
"""The length of a run, as at INEX."""
_FEWEST_LINKS, _FEWEST_TOPICS = 3, 30
_MISSING_SHARE = 1 / 3


class Topic(NamedTuple):
    """A page that systems are asked about, with the right answers."""

    page: int
    relevant: dict[int, frozenset[str]]
    """The pages at the other end of its true links, with the anchors that a truth file gives."""
    neutral: frozenset[int] = frozenset()
    """Linked only outside prose: to suggest these is neither right nor wrong."""
    hides_all: bool = False
    """Does the page lose every link, or only those to `relevant` and `neutral`?"""


def sample_topics(
    index: Index, task: Task, pages: Sequence[int] | None, count: int, seed: int
) -> list[Topic]:
    """Topics for these pages, or else for a sample of those with enough links in prose."""
    rng, tables = random.Random(seed), index.tables
    prose = tables.prose_backlinks if task == "incoming" else tables.prose_links
    if pages is None:
        barred = Trait.NO_TARGET if task == "incoming" else Trait.NO_SOURCE
        sizes = np.diff(prose.offsets) * (tables.pages["traits"] & int(barred) == 0)
        is_apt = (sizes >= _FEWEST_LINKS) & (sizes <= DEPTH)
        can_be_choosy = task != "entry" and is_apt.sum() >= min(count, _FEWEST_TOPICS)
        eligible = np.flatnonzero(is_apt if can_be_choosy else sizes).tolist()
        pages = sorted(rng.sample(eligible, min(count, len(eligible))))
    topics = []
    for page in pages:
        true = prose.of(page).tolist()
        if task != "incoming" and tables.pages["traits"][page] & Trait.LINK_LIST:
            # The index keeps a list's links out of its statistics, but a user may still name one.
            links = anchored_links(query_of(index, index.page(page), page)).values()
            true = sorted({link.target for link in links})
        if true and task == "missing":
            true = rng.sample(true, max(1, round(len(true) * _MISSING_SHARE)))
        linked = (tables.backlinks if task == "incoming" else tables.links).of(page).tolist()
        neutral = frozenset(() if task == "missing" else set(linked) - set(true))
        topics.append(Topic(page, dict.fromkeys(true, frozenset()), neutral, task == "outgoing"))
    return [topic for topic in topics if topic.relevant]


def anchored_links(query: Query) -> dict[int, AnchoredLink]:
    """The links in prose to other pages, by their rows. An anchor runs to the end of its word."""
    reading, targets = query.reading, query.targets
    rows = np.flatnonzero(
        (reading.label_ends > reading.label_firsts) & (targets >= 0) & (targets != query.number)
    )
    starts = reading.tokens.start[reading.label_firsts[rows]].tolist()
    ends = reading.tokens.end[reading.label_ends[rows] - 1].tolist()
    links = map(AnchoredLink, targets[rows].tolist(), starts, ends, strict=True)
    return dict(zip(rows.tolist(), links, strict=True))


def anchor_form(anchor: str) -> str:
    """The form in which anchors are compared: their letters and digits, in one case."""
    return "".join(filter(str.isalnum, fold(anchor)))
