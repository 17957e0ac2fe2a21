"""What a method is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import ModuleType

import numpy as np

from linkwright.index.view import Query
from linkwright.options import Options
from linkwright.rank.candidates import Candidates
from linkwright.runtime.kernels import Array
from linkwright.types import NameKind

MEANT_ENTRY = np.dtype([("section", "i8"), ("start", "i4"), ("is_separate", "?")])
"""A section's key and offset, both 0 for the top. A separate entry, such as one function of a
reference page, is linked even if another part of its page is."""


@dataclass(frozen=True)
class Ranking:
    """A method's judgement of a text's candidates."""

    scores: Array
    """One for each candidate. 0 means that the method would not make this link."""
    spans: Array
    """Which spans the method would link."""
    why: Callable[[int], list[str]]
    """The reasons for a candidate, in a user's words."""
    tie_breaks: Array | None = None
    """Of equal scores, the higher of these comes first."""
    poor_spans: Array | None = None
    """Spans to use only for want of better. Given these, links are also kept from touching."""
    poor_score: float = 0.0
    """The most that a link scores on a poor span, touching another, or repeating its anchor."""
    entries: Array | None = None
    """For each candidate, the `MEANT_ENTRY`, if the method tells a target's sections apart."""


def destinations(found: Candidates, entries: Array | None) -> Array:
    """A key, never 0, for where each candidate leads. A page links each of these once."""
    keys = found.candidates["target"].astype(np.int64) + 1
    return keys if entries is None else keys ^ entries["section"] * entries["is_separate"]


RankOutgoing = Callable[[Query, Candidates, Options], Ranking]
"""A method's `rank(query, found, options)`."""

_NAMES = {
    NameKind.TITLE: "the target's title",
    NameKind.ALIAS: "an alias of the target",
    NameKind.REDIRECT: "a redirect to the target",
    NameKind.UNQUALIFIED: "the target's name without its qualifier",
    NameKind.HEADING: "a heading in the target",
    NameKind.PART: "part of the target's title",
}


def name_reason(kinds: int, *, is_exact: bool) -> str:
    return f"{'matches' if is_exact else 'resembles'} {_NAMES[NameKind(kinds & -kinds)]}"


def link_reason(links: int, pages: int, *, is_exact: bool) -> str:
    what = "it" if is_exact else "a form of it"
    if pages == 1:
        return f"linked in the one other page that mentions {what}"
    return f"linked in {links} of the {pages} pages that mention {what}"


@cache
def method_module(name: str | None) -> ModuleType:
    """The module that has a method's `rank` or `rank_incoming`."""
    room = "linkwright.rank" if name == "learned" else "linkwright.rank.baselines"
    return import_module(f"{room}.{name}")
