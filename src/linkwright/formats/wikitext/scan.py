"""Paint wikitext's prose and list its links, headings, categories and templates."""

import numpy as np

from linkwright.formats.document import HEADING, LINK, TAG
from linkwright.formats.wikitext.canvas import (
    FREE_LINK_SIGNS,
    IS_SPECIAL,
    STATE,
    Canvas,
    Scan,
    paint_syntax,
    paint_words,
)
from linkwright.formats.wikitext.dialect import Dialect
from linkwright.formats.wikitext.inline import (
    paint_entity,
    skip_free_link,
    skip_switch,
    toggle_style,
)
from linkwright.formats.wikitext.lines import start_line
from linkwright.formats.wikitext.openers import open_brace, open_bracket, open_link, open_tag
from linkwright.formats.wikitext.pairs import UNCLOSED_TAGS_KEPT, Pairs, Source, find_pairs
from linkwright.runtime.kernels import Array, kernel, part, signed
from linkwright.text.alphabet import Alphabet, alphabet_for
from linkwright.text.hashing import Strings

_NEWLINE, _RETURN, _QUOTE, _AMPERSAND, _UNDERSCORE = map(ord, "\n\r'&_")
_LESS, _OPEN_BRACE, _OPEN_BRACKET, _CLOSE_BRACKET = map(ord, "<{[]")


def scan(text: Strings, titles: Strings, dialect: Dialect) -> Scan:
    """Scan pages. Entities in their prose are decoded in `text`, where they stand."""
    size, longest = len(text.codes), max((text.offsets[1:] - text.offsets[:-1]).tolist())
    found = Scan(
        np.zeros(size, np.uint8), *(np.empty(size // 4 + 1, row) for row in (LINK, HEADING, TAG))
    )
    ends, open_at, open_count = np.empty((3, longest), np.int32)
    pairs = Pairs(ends, open_at, open_count, np.empty((2 * UNCLOSED_TAGS_KEPT, 2), np.int64))
    state = np.zeros(1, STATE)
    alphabet_for(titles.codes)
    _scan(text, titles, alphabet_for(text.codes), dialect, pairs, found, state)
    _, links, headings, tags, *_ = state[0].item()
    return Scan(found.roles, found.links[:links], found.headings[:headings], found.tags[:tags])


@kernel
def _scan(
    text: Strings,
    titles: Strings,
    alphabet: Alphabet,
    dialect: Dialect,
    pairs: Pairs,
    found: Scan,
    states: Array,
) -> None:
    state = states[0]
    for number in range(len(text.offsets) - 1):
        start, end = text.offsets[number], text.offsets[number + 1]
        source = Source(text.codes[start:end], alphabet, dialect)
        title = titles.codes[titles.offsets[number] : titles.offsets[number + 1]]
        state["base"], state["in_lead"], state["label_end"] = start, True, -1
        state["hidden_until"] = state["fixed_until"] = state["tables"] = state["style"] = 0
        state["no_bracket_until"] = state["no_heading_until"] = state["frames_passed"] = 0
        state["frames"], roles = -1, found.roles[start:end]
        find_pairs(source, pairs)
        _paint_page(Canvas(source, title, roles, pairs.ends, pairs.open_at, found, state))


@part
def _paint_page(page: Canvas) -> None:
    codes, state = page.source.codes, page.state
    at = start_line(page, signed(0))
    while at < len(codes) - 1:
        code = codes[at]
        if code >= len(IS_SPECIAL) or not IS_SPECIAL[code]:
            at = paint_words(page, at)
        elif code == _NEWLINE:
            at = at + 1 if at < state["hidden_until"] else start_line(page, at + 1)
        elif code == _OPEN_BRACKET:
            at = open_link(page, at) if page.ends[at] else open_bracket(page, at)
        elif code == _CLOSE_BRACKET and at == state["label_end"]:
            at = paint_syntax(page, at, at + 2)
        elif code == _OPEN_BRACE:
            at = open_brace(page, at)
        elif code == _LESS:
            at = open_tag(page, at)
        elif code == _QUOTE and codes[at + 1] == _QUOTE:
            at = toggle_style(page, at)
        elif code == _AMPERSAND:
            at = paint_entity(page, at)
        elif code == _UNDERSCORE and codes[at + 1] == _UNDERSCORE:
            at = skip_switch(page, at)
        elif code == _RETURN or code == _CLOSE_BRACKET:
            at += 1
        elif code in FREE_LINK_SIGNS:
            at = skip_free_link(page, at)
        else:
            at = paint_words(page, at)
