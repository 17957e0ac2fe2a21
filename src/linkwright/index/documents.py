"""A folder's pages as their formats parsed them, so that linking one need not parse it again.

Each is a zstd frame: a line of JSON, and then the roles. What only the link check reads, such as
a page's ids and the navigation round it, is left to `checkable`.
"""

import json
from collections.abc import Iterable
from compression import zstd
from operator import attrgetter

from linkwright.formats.document import Document
from linkwright.index.arrays import Csr, bytes_csr
from linkwright.index.pages import unpacked
from linkwright.runtime.kernels import Array
from linkwright.sites.front_matter import FrontMatter
from linkwright.types import Link, NameKind, Page, Section, Trait

_LEVEL = 1
_link_fields, _section_fields = attrgetter(*Link.__slots__), attrgetter(*Section.__slots__)
_NAME_KINDS = {int(kind): kind for kind in NameKind}


def pack_documents(documents: Iterable[Document]) -> Csr:
    packer = zstd.ZstdCompressor(_LEVEL)
    return bytes_csr([packer.compress(_record(own), packer.FLUSH_FRAME) for own in documents])


def unpack_document(page: Page, packed: Array) -> Document:
    details, _, roles = unpacked(packed).partition(b"\n")
    title, names, links, sections, terms, objects, tags, traits, *rest = json.loads(
        details.decode()
    )
    front_matter, labels, shown, may_have_title_heading = rest
    return Document(
        page,
        title,
        bytearray(roles),
        names=[(name, _NAME_KINDS[kind]) for name, kind in names],
        links=[Link(*link) for link in links],
        sections=[Section(*section) for section in sections],
        terms=[Section(*term) for term in terms],
        objects=[Section(*own) for own in objects],
        tags=tags,
        traits=Trait(traits),
        front_matter=FrontMatter(*front_matter),
        labels=labels,
        shown=dict(shown),
        may_have_title_heading=may_have_title_heading,
    )


def _record(document: Document) -> bytes:
    details = (
        document.title,
        document.names,
        list(map(_link_fields, document.links)),
        list(map(_section_fields, document.sections)),
        list(map(_section_fields, document.terms)),
        list(map(_section_fields, document.objects)),
        document.tags,
        document.traits,
        document.front_matter,
        document.labels,
        list(document.shown.items()),
        document.may_have_title_heading,
    )
    return b"\n".join((json.dumps(details).encode(), document.roles))
