"""An index with newer text for some pages. Its counts and names stay those of the build."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from linkwright.formats.document import Batch, Document
from linkwright.index.index import Index
from linkwright.index.reading import read
from linkwright.resolve.sitemap import Sitemap
from linkwright.resolve.titles import NOWHERE
from linkwright.runtime.files import digest
from linkwright.runtime.kernels import Array
from linkwright.types import Page, Trait


class Revision(NamedTuple):
    """A newer version of an indexed page, with what filters and entry points must know of it."""

    page: Page | None
    """None if the page is gone."""
    fingerprint: str
    traits: int
    headings: int

    def over(self, saved: Revision) -> Revision:
        """This unsaved version, as no more public than the saved one."""
        is_published = self.traits & saved.traits & Trait.PUBLISHED
        traits = (self.traits | saved.traits) & ~int(Trait.PUBLISHED) | is_published
        return self._replace(traits=int(traits)) if saved.page else saved


GONE = Revision(None, "", int(Trait.NO_SOURCE | Trait.NO_TARGET), 0)


def revision_of(index: Index, number: int, page: Page) -> Revision:
    """A new version of a page. It keeps the traits that come from its place in the collection."""
    old, new = (read(index.formats.scan([version])) for version in (index.page(number), page))
    from_place = int(index.tables.pages["traits"][number]) & ~old.traits().item(0)
    if [fields for fields, _ in old.batch.placings] != [fields for fields, _ in new.batch.placings]:
        from_place |= Trait.NO_TARGET  # Only the next build can tell if it is still published.
    return Revision(page, page.revision, new.traits().item(0) | from_place, len(new.batch.headings))


class Overlay(Index):
    """`built`, with these revisions in place of the pages of their numbers."""

    def __init__(self, built: Index, revisions: Mapping[int, Revision]) -> None:
        self.built, self.revisions = built, revisions
        self._gone = {number for number, revision in revisions.items() if revision.page is None}
        pages = built.tables.pages.copy()
        for number, revision in revisions.items():
            pages["traits"][number], pages["headings"][number] = revision.traits, revision.headings
        # To Numba a writable array is of another type, for which it would compile again.
        pages.flags.writeable = built.tables.pages.flags.writeable
        self.tables = built.tables._replace(pages=pages)
        marks = sorted(f"{n} {r.fingerprint} {r.traits}" for n, r in revisions.items())
        fingerprint = digest([built.manifest["fingerprint"], *marks])
        self.manifest = built.manifest | {"fingerprint": fingerprint}

    def __getattr__(self, name: str) -> Any:
        return getattr(self.built, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Overlay, (self.built, self.revisions)

    @property
    def sitemap(self) -> Sitemap | None:
        return self.built.sitemap

    def page(self, number: int) -> Page:
        return self.revisions.get(number, GONE).page or self.built.page(number)

    def document(self, number: int) -> Document:
        if number in self.revisions:
            return self.formats.parse(self.page(number))
        return self.built.document(number)

    def kept_targets(self, number: int) -> Array | None:
        targets = None if number in self.revisions else self.built.kept_targets(number)
        return None if targets is None else self._without_gone(targets)

    def pages_named(self, name: str) -> list[int]:
        return [number for number in self.built.pages_named(name) if number not in self._gone]

    def targets_of(self, page: Page, batch: Batch) -> Array:
        return self._without_gone(self.built.targets_of(page, batch))

    def _without_gone(self, targets: Array) -> Array:
        for number in self._gone.intersection(targets.tolist()):
            targets[targets == number] = NOWHERE
        return targets


def as_built(index: Index) -> Index:
    """The index without any overlay."""
    return index.built if isinstance(index, Overlay) else index


def revised_pages(index: Index) -> list[int]:
    """The pages whose text, and so whose links, may differ from the build's."""
    return list(index.revisions) if isinstance(index, Overlay) else []
