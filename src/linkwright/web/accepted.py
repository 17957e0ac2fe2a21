"""What was accepted and is not saved yet. It outlives the server, and tabs share it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from fastapi import HTTPException, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from linkwright.edit.runs import Row
from linkwright.edit.state import keeping_records, locked, state_folder
from linkwright.errors import LinkwrightError
from linkwright.runtime.files import digest, read_text, replace_file
from linkwright.sources.base import Source
from linkwright.types import Suggestion
from linkwright.web.shapes import Destination, Name, Offset, Pair

FILE_NAME = "accepted.json"

Key = tuple[str, str, str]
"""A link's source, target and fragment. A page may link to several entries of one target."""


class AcceptedLink(Destination):
    """A link as the page sends it and the file keeps it. With no anchor it is a "See also" item."""

    model_config = ConfigDict(str_max_length=10_000, allow_inf_nan=False, from_attributes=True)

    title: str
    anchor: Name | None
    start: Offset | None
    end: Offset | None
    score: float = 0
    context: str
    context_offset: Offset
    revision: str

    def as_suggestion(self) -> Suggestion:
        return Suggestion(**dict(self), why=(), alternatives=())


class AcceptedRepair(Pair):
    """The repair of a page's links that name `target`, as it is written there, to say `new`."""

    model_config = ConfigDict(str_max_length=10_000)

    target: str
    new: str
    reason: str


class Choices(BaseModel):
    """Some links and repairs, to be accepted, withdrawn or saved together."""

    links: list[AcceptedLink] = Field(default_factory=list)
    repairs: list[AcceptedRepair] = Field(default_factory=list)

    @classmethod
    def of(cls, links: Iterable[Suggestion], repairs: Iterable[AcceptedRepair]) -> Choices:
        return cls(links=list(map(AcceptedLink.model_validate, links)), repairs=list(repairs))


class _File(Choices):
    format: Literal[1, 2]
    """Format 1 has no repairs, and every link in it has an anchor."""


@dataclass
class Waiting:
    """What waits to be saved, in the order of its acceptance."""

    links: dict[Key, Suggestion] = field(default_factory=dict)
    repairs: dict[tuple[str, str], AcceptedRepair] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.links) + len(self.repairs)

    @property
    def choices(self) -> Choices:
        return Choices.of(self.links.values(), self.repairs.values())

    def add(self, choices: Choices) -> None:
        for link in choices.links:
            self.links.setdefault(key_of(link), link.as_suggestion())
        self.repairs |= {repair.key: repair for repair in choices.repairs}

    def among(self, choices: Choices) -> Waiting:
        """Those of these choices that are waiting."""
        links, repairs = set(map(key_of, choices.links)), {each.key for each in choices.repairs}
        return Waiting(
            {key: link for key, link in self.links.items() if key in links},
            {key: repair for key, repair in self.repairs.items() if key in repairs},
        )

    def remove(self, choices: Choices) -> None:
        for link in choices.links:
            self.links.pop(key_of(link), None)
        for repair in choices.repairs:
            self.repairs.pop(repair.key, None)


def key_of(link: Suggestion | Destination | Row) -> Key:
    fragment = link.fragment if isinstance(link, Row) else link.entry.fragment
    return link.source, link.target, (fragment or "").strip()


class Accepted:
    """A collection's accepted links and repairs, in its state folder."""

    def __init__(self, source: Source) -> None:
        self.path = state_folder(source) / FILE_NAME
        self.collection_id = digest([source.location])

    async def check_tab(self, request: Request) -> None:
        """Refuse a tab that was opened when another collection was served on this port."""
        if request.headers.get("linkwright-collection", self.collection_id) != self.collection_id:
            raise HTTPException(412, "The server now has another collection. Reload the page.")

    def read(self) -> Waiting:
        waiting, text = Waiting(), read_text(self.path) if self.path.exists() else ""
        try:
            waiting.add(_File.model_validate_json(text) if text else Choices())
        except ValidationError as error:
            raise LinkwrightError(
                f"{self.path}: damaged, or written by a newer linkwright. Move it away to go on."
            ) from error
        return waiting

    @contextmanager
    def editing(self) -> Iterator[Waiting]:
        """Give what waits, to be changed under a lock, and store it unless the block fails."""
        with locked(str(self.path)):
            yield (waiting := self.read())
            kept = _File(format=2, **dict(waiting.choices))
            with keeping_records(self.path):
                self.path.touch()
                replace_file(self.path, kept.model_dump_json().encode())
