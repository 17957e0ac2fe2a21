"""The shorter names that a title or heading holds: its initials, or one side of a slash."""

import re
from functools import lru_cache

_WORD = re.compile(r"[^\W\d_]+")
_IN_BRACKETS = re.compile(r"[(\uff08]([A-Z][A-Za-z\d]*[A-Z])s?[)\uff09]\Z")
_WITH_ASIDE = re.compile(r"([^()]{2,100}?)(?: \(|\uff08)[^()]{1,100}[)\uff09]")
_FEWEST_WORDS, _MOST_WORDS, _SMALL_WORD = 2, 6, 3
_REACH = 2000
"""How far into its text, in characters, a page or section brings in its short name."""


def other_headings(heading: str, text: str, start: int) -> list[str]:
    """Give "FIDO" for "FIDO (Fast Identity Online)", and "JSX" and "TSX" for "JSX / TSX"."""
    bare = found[1] if (found := _WITH_ASIDE.fullmatch(heading)) else heading
    names = [bare, *bare.split(" / "), initialism_of(heading, text, start)]
    return [name for name in dict.fromkeys(names) if name and name != heading]


def initialism_of(name: str, text: str, start: int = 0) -> str | None:
    """A name's initials, if it has them in brackets, or its text uses them soon after `start`."""
    if name.endswith((")", "\uff09")) and (found := _IN_BRACKETS.search(name)):
        # In "Routing (SSR)" the brackets hold a qualifier.
        letters = iter(name[: found.start()].lower())
        is_short_form = name[0].lower() == found[1][0].lower() or not name[0].isascii()
        is_spelled = not name[0].isascii() or all(own in letters for own in found[1].lower())
        return found[1] if is_short_form and is_spelled else None
    return next((own for own in _initials_of(name) if _has_word(text, own, start)), None)


@lru_cache(maxsize=4096)
def _initials_of(name: str) -> list[str]:
    """Those of all its words, and of those that are not small, as "of" is."""
    if " " not in name or len(words := _WORD.findall(name)) > _MOST_WORDS:
        return []
    large = [word for word in words if len(word) > _SMALL_WORD or not word.islower()]
    both = dict.fromkeys("".join([word[0] for word in kept]).upper() for kept in (words, large))
    return [own for own in both if len(own) >= _FEWEST_WORDS and own.isupper() and own not in words]


def _has_word(text: str, word: str, start: int) -> bool:
    at = text.find(word, start, start + _REACH)
    while at >= 0:
        before, after = text[max(at - 1, 0) : at], text[at + len(word) : at + len(word) + 1]
        if not any(sign.isascii() and sign.isalnum() for sign in before + after.strip("s")):
            return True
        at = text.find(word, at + 1, start + _REACH)
    return False
