"""Tell whether a fragment leads somewhere in a folder's page."""

import re
from functools import cached_property
from typing import Literal

from linkwright.formats.document import section_key
from linkwright.formats.fragments import ANY_ENDING, HasFragment, any_spelling_of, compared_words
from linkwright.index.checkable import Fragments

Strictness = Literal["id", "words", "any"]
"""A fragment must be an id exactly, or a heading's words, or may be any renderer's spelling."""

_BROWSERS_OWN = re.compile(r"top\Z|:~:|[/!]|\Z", re.IGNORECASE)
"""The top of the page, a search for text, or a script's route."""
_NUMBERED = re.compile(
    r"cite[_ ](?:note|ref)|CITEREF|(?:user-content-)?fn(?:ref)?[:-]|id\d+\Z", re.I
)
"""The ids that a build gives to notes, and to whatever has no name."""
_REPEAT = re.compile(r"_\d\Z")
_HOSTS_OWN = re.compile(r"(?:toc|readme|L\d+(?:-L\d+)?)\Z")


def is_always_sound(fragment: str) -> bool:
    """Does this lead somewhere, or may it, whatever headings and ids the page has?"""
    return bool(_BROWSERS_OWN.match(fragment) or _NUMBERED.match(fragment))


class FragmentTest:
    """Tests fragments against one page's."""

    def __init__(self, title: str, fragments: Fragments) -> None:
        self._title, self.headings, self.are_known = title, fragments[0], fragments.ids is not None
        self._ids = {*(fragments.ids or ()), *(fragment for _, fragment in self.headings)}

    def has(self, fragment: str, strictness: Strictness) -> bool:
        if fragment in self._ids or is_always_sound(fragment):
            return True
        if self._starts and section_key(fragment).startswith(self._starts):
            return True
        if strictness == "words":
            return compared_words(fragment.rpartition("#")[2]) in self._words
        if strictness != "any":
            return False
        if fragment.replace("_", "-") in self._ids:  # Spares working out every other spelling.
            return True
        spellings = fragment, _REPEAT.sub("", fragment)
        return bool(_HOSTS_OWN.match(fragment)) or any(map(self._has_any, spellings))

    @cached_property
    def _starts(self) -> tuple[str, ...]:
        return tuple(own[:-1] for own in self._ids if own.endswith(ANY_ENDING))

    @cached_property
    def _words(self) -> set[str]:
        return {compared_words(name) for heading in self.headings for name in heading}

    @cached_property
    def _has_any(self) -> HasFragment:
        return any_spelling_of([self._title, *self._ids, *(title for title, _ in self.headings)])
