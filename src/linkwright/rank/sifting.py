"""Sift out the candidates that have too little going for them to be worth describing.

On a large docs site they are three in four: "value" is a heading or a name of hundreds of pages.
"""

from linkwright.runtime.kernels import Array, Record, part, signed
from linkwright.text.phrases import EXACT, ROOT, STEM
from linkwright.types import NameKind

_LINKED, _NAMED, _WEAK, _HOPELESS = range(4)
"""The best evidence that a candidate has: links, a page's name, or a heading or loose match."""
_PAGE_NAME = int(~(NameKind.HEADING | NameKind.PART))
_PAGES_A_LINK = 100
"""Links by fewer of the pages that have an anchor are no evidence."""
_MOST_NAMESAKES, _MOST_FOR_WORD, _MOST_FOR_PHRASE = 4, 3, 6
"""Where more of an anchor's targets have the same evidence, it singles out none of them."""


@part
def sift(anchor: Record, candidates: Array, is_word: bool, own_page: int) -> None:
    """Close up an anchor's candidates, which are the last so far. `is_word` is for one of prose."""
    first, end = signed(anchor["first_candidate"]), signed(anchor["end_candidate"])
    named = weak = 0
    for at in range(first, end):
        evidence = _evidence(anchor, candidates[at], is_word)
        named, weak = named + (evidence == _NAMED), weak + (evidence == _WEAK)
    keeps_named = not is_word or named <= _MOST_NAMESAKES
    keeps_weak = weak <= (_MOST_FOR_WORD if is_word else _MOST_FOR_PHRASE)
    wanted, kept = 1 << _LINKED | keeps_named << _NAMED | keeps_weak << _WEAK, first
    for at in range(first, end):
        evidence = _evidence(anchor, candidates[at], is_word)
        if wanted >> evidence & 1 or candidates[at]["target"] == own_page:
            candidates[kept] = candidates[at]
            kept += 1
    anchor["end_candidate"] = kept


@part
def _evidence(anchor: Record, candidate: Record, is_word: bool) -> int:
    kinds, links = candidate["kinds"], max(candidate["links"][EXACT], candidate["links"][STEM])
    if links and _PAGES_A_LINK * links >= max(anchor["pages"][EXACT], anchor["pages"][STEM]):
        return _LINKED
    if (kinds[EXACT] | kinds[STEM] | kinds[ROOT]) & _PAGE_NAME:
        return _NAMED
    is_inexact = links or kinds[STEM] or kinds[ROOT]
    return _HOPELESS if is_word and is_inexact and not kinds[EXACT] else _WEAK
