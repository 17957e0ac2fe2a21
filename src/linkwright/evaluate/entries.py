"""Give each way of finding entry points the real links, and compare with the sections they name."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple, get_args

from linkwright.evaluate.results import EntryResult
from linkwright.evaluate.topics import Topic, anchored_links
from linkwright.formats.document import section_key
from linkwright.index.index import Index
from linkwright.index.reading import name_phrases
from linkwright.index.view import Query, query_of
from linkwright.options import EntryMethod
from linkwright.rank.entry import TOP, AnchoredLink, entry_points
from linkwright.rank.entry.outline import outline_of
from linkwright.resolve.titles import NOWHERE
from linkwright.text.hashing import keys_of
from linkwright.types import Entry

METHODS: tuple[EntryMethod, ...] = get_args(EntryMethod)
_FAR = 1000


class EntryTrial(NamedTuple):
    true: Entry
    found: tuple[Entry, ...]
    """One for each of `METHODS`."""


def try_entries(index: Index, topic: Topic) -> list[EntryTrial]:
    query = query_of(index, index.page(topic.page), topic.page)
    true = dict(_true_entries(query))
    found = zip(*(entry_points(query, list(true), method) for method in METHODS), strict=True)
    return list(map(EntryTrial, true.values(), found, strict=True))


def measure_entries(trials: Sequence[EntryTrial]) -> list[EntryResult]:
    results = []
    for number, method in enumerate(METHODS if trials else ()):
        pairs = [(trial.true, trial.found[number]) for trial in trials]
        deep = [pair for pair in pairs if pair[0].section is not None]
        deep_scores = _scores(deep) if deep else (None, None)
        results.append(EntryResult(method, len(pairs), *_scores(pairs), len(deep), *deep_scores))
    return results


def closeness(distance: int) -> float:
    """INEX's score for an entry this many characters from the true one."""
    return (_FAR - 0.9 * min(distance, _FAR)) / _FAR


def _scores(pairs: list[tuple[Entry, Entry]]) -> tuple[float, float]:
    return (
        fmean(true.fragment == found.fragment for true, found in pairs),
        fmean(closeness(abs(true.offset - found.offset)) for true, found in pairs),
    )


def _true_entries(query: Query) -> Iterator[tuple[AnchoredLink, Entry]]:
    """Each link in prose with its entry, but for those whose fragment names no heading."""
    index, written = query.index, query.index.formats.parse(query.page).links
    for row, link in anchored_links(query).items():
        if written[row].fragment:
            keys = keys_of([section_key(written[row].fragment)]).tolist()
        else:
            keys = _redirect_sections(index, written[row].target, link.target)
        if entry := outline_of(index, link.target).entry_named(keys[0]) if keys else TOP:
            yield link, entry


def _redirect_sections(index: Index, written: str, target: int) -> list[int]:
    deep = index.deep_links.of(target)
    if not len(redirects := deep[deep["source"] == NOWHERE]):
        return []
    [name] = name_phrases([written.replace("_", " ")]).phrases["exact"]
    return redirects["section"][redirects["phrase"] == name].tolist()
