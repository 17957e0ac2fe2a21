"""Plan the sure repairs of a page's broken links, and check that nothing else changes."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from typing import NamedTuple

from linkwright.edit.rewrites import Rewrite, Rewrites, repertoire
from linkwright.edit.splices import Splice
from linkwright.errors import NotWrittenError, UnreadablePageError
from linkwright.formats.document import Document
from linkwright.formats.respelling import Respelling
from linkwright.index.index import Index
from linkwright.report.finding import Place
from linkwright.report.findings import faults_in
from linkwright.report.repairs import Repairs, repairs_for
from linkwright.report.survey import Fault
from linkwright.sites.routes import Address
from linkwright.sources.base import Source, Writable
from linkwright.text.phrasing import counted
from linkwright.types import Link, Page

_MOST_WAYS = 24
_FEWEST_PARSES, _CHARACTERS_PARSED = 60, 30_000_000
"""What checking one page may cost, which keeps the time linear in its size."""
_CANNOT_SPELL = "the link cannot be changed without changing how the page reads"


@dataclass(frozen=True)
class Fix:
    """The sure repair of one link."""

    place: Place
    new: str
    """The link's target as it will be, with its fragment."""
    reason: str
    splice: Splice
    """The change to the page's text. Links that share a definition have the same."""


class Unfixed(NamedTuple):
    """A link whose repair is sure, and why it was not made."""

    place: Place
    reason: str


@dataclass(frozen=True)
class PageFixes(Rewrite):
    """The fixes of one page, which can all be made together."""

    fixes: list[Fix]
    skipped: list[Unfixed]


@dataclass
class Fixed(Rewrites[PageFixes]):
    """What `fix` did, or would do if it were asked to write."""

    skipped: list[Unfixed] = field(default_factory=list)
    unsure: int = 0
    """How many links that do not work have no sure repair."""

    @property
    def fixes(self) -> list[Fix]:
        return [fix for edit in self.edits for fix in edit.fixes]


def fixing(edits: Sequence[PageFixes]) -> str:
    """A write's summary."""
    return f"Fix {counted(sum(len(edit.fixes) for edit in edits), 'link')}"


class _Wanted(NamedTuple):
    number: int
    """The link's, among its page's."""
    place: Place
    address: Address
    reason: str
    ways: list[Respelling]


def plan_all(index: Index, source: Source, destination: Source, faults: Sequence[Fault]) -> Fixed:
    """The sure fixes of these faults, against the pages as `destination` has them now."""
    planned, repairs = Fixed(), repairs_for(index, source)
    for page_id, own in groupby(faults, lambda fault: fault.place.page):
        page = index.page(index.number_of(page_id) or 0)
        document = index.formats.parse(page)
        if not (sure := [fault.place for fault in own if repairs.of(fault, document)]):
            continue
        try:
            now = destination.fetch(page_id) if isinstance(destination, Writable) else page
            # A wiki's page may have changed since its dump was made, and its links moved.
            edit = plan_page(index, repairs, now, set(sure) if now.text == page.text else None)
            planned.edits += [edit] if edit.fixes else []
            planned.skipped += edit.skipped
        except (NotWrittenError, UnreadablePageError) as error:
            planned.skipped += [Unfixed(place, str(error)) for place in sure]
    planned.unsure = max(0, len(faults) - len(planned.fixes) - len(planned.skipped))
    return planned


def plan_page(
    index: Index, repairs: Repairs, page: Page, only: Container[Place] | None = None
) -> PageFixes:
    """The sure fixes of a text, or `only` those of some links. It need not be saved or indexed."""
    document, can_hold = index.formats.parse(page), repertoire(page)
    links, wanted = _links_of(document), []
    numbers = {(link.start, link.end): n for n, link in enumerate(links)}
    for fault in faults_in(index, page, repairs.past):
        number = numbers.get((fault.place.start, fault.place.end))
        if number is None or not fault.place.end or not (only is None or fault.place in only):
            continue
        if repair := repairs.of(fault, document):
            address = repair.link
            if fault.kind == "broken-fragment":
                address = address._replace(name=links[number].target)
            spelled = index.formats[page.syntax].respellings(document, links[number], address)
            ways = (way for way in spelled if all(can_hold(text) for _, text, _ in way))
            reason = repair.reason
            wanted.append(
                _Wanted(number, fault.place, address, reason, [*islice(ways, _MOST_WAYS)])
            )
    return _Mender(index.formats.parse, document, wanted).plan()


class _Mender:
    """Finds, for each wanted repair, a way to write it that leaves the rest of the page alone."""

    def __init__(
        self, parse: Callable[[Page], Document], document: Document, wanted: list[_Wanted]
    ) -> None:
        self._parse, self._document, self._wanted = parse, document, wanted
        self._goals = {own.number: (own.address.name, own.address.fragment) for own in wanted}
        self._parses_left = max(_FEWEST_PARSES, _CHARACTERS_PARSED // (len(document.roles) + 1))
        self._chosen: dict[int, Respelling] = {}

    def plan(self) -> PageFixes:
        self._accept([own for own in self._wanted if own.ways])
        fixes, skipped = [], []
        for number, place, address, reason, _ in self._wanted:
            if number in self._chosen:
                new = address.name + f"#{address.fragment}" * bool(address.fragment)
                fixes.append(Fix(place, new, reason, Splice(self._chosen[number])))
            else:
                skipped.append(Unfixed(place, _CANNOT_SPELL))
        return PageFixes(self._document.page, _splice_of(self._chosen), fixes, skipped)

    def _accept(self, wanted: list[_Wanted]) -> None:
        """One parse usually clears all; halving finds the others."""
        if len(wanted) == 1:
            any(self._add({wanted[0].number: way}) for way in wanted[0].ways)
        elif wanted and not self._add({own.number: own.ways[0] for own in wanted}):
            self._accept(wanted[: len(wanted) // 2])
            self._accept(wanted[len(wanted) // 2 :])

    def _add(self, ways: dict[int, Respelling]) -> bool:
        self._parses_left -= 1
        if is_sound := self._parses_left >= 0 and self._is_harmless(self._chosen | ways):
            self._chosen |= ways
        return is_sound

    def _is_harmless(self, ways: dict[int, Respelling]) -> bool:
        """Make the changes, parse the result, and compare it with the page as it was."""
        old = self._document
        try:
            splice = _splice_of(ways)
            new = self._parse(replace(old.page, text=splice.into(old.page.text)))
        except ValueError, UnreadablePageError:
            return False
        before, after = _links_of(old), _links_of(new)
        return (
            len(before) == len(after)
            and all(self._may_become(n, link, after[n], n in ways) for n, link in enumerate(before))
            and _roles_outside(old, splice) == _roles_outside(new, splice.inverse())
            and [s.fragment for s in old.sections] == [s.fragment for s in new.sections]
        )

    def _may_become(self, number: int, old: Link, new: Link, must_change: bool) -> bool:
        """A link that shares its definition with another changes when that one does."""
        was, now = (old.target, old.fragment), (new.target, new.fragment)
        goal = self._goals.get(number, was)
        is_right = now in (goal, (goal[0], goal[1].rpartition("#")[2]))
        is_same_kind = (old.style, old.role) == (new.style, new.role)
        return is_same_kind and (is_right or (now == was and not must_change))


def _splice_of(ways: dict[int, Respelling]) -> Splice:
    return Splice({change for way in ways.values() for change in way})


def _links_of(document: Document) -> list[Link]:
    return document.links + document.navigation


def _roles_outside(document: Document, splice: Splice) -> bytes:
    """The part that each character plays, but for those that the splice replaces."""
    ends = [0, *(at for change in splice.replacements for at in (change.offset, change.end)), None]
    return b"".join(document.roles[a:b] for a, b in zip(ends[::2], ends[1::2], strict=True))
