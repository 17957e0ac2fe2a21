"""What a page's text shows of its built form: ids that are no headings, and pages that it names."""

import re
from collections.abc import Iterator
from functools import lru_cache

from linkwright.formats.document import Document, section_key
from linkwright.formats.fragments import ANY_ENDING
from linkwright.formats.markdown.clues import CluedPatterns

_ATTRIBUTE_VALUE = r"""\s*=\s*(?:"([^"<>\n]+)"|'([^'<>\n]+)'|([^"'<>\s]+))"""
_WRITTEN_IDS = [
    ("id=", rf"id(?<!\wid){_ATTRIBUTE_VALUE}"),
    ("name=", rf"name(?<!\wname){_ATTRIBUTE_VALUE}"),
    ("{#", r"\{#([^\s{}]+)"),
    ("#", r"\{(?::|\s)[^{}#\n]{0,100}#([^\s{}]+)"),
    (" ^", r" (\^[\w-]+)[ \t]*(?![^\r\n])"),
    ("\n^", r"\n(\^[\w-]+)[ \t]*(?![^\r\n])"),
    (")=", r"\((?<![^\n]\()([^\s()]+)\)="),
]
"""A clue, and the pattern of an attribute, a block's id or a label. Each opens with a literal."""
_ID_PATTERNS = CluedPatterns(_WRITTEN_IDS)
_INCLUDES = [
    ("{{<", r"\{\{<\s*(?:include|readfile|insert|heading)"),
    ("{%", r"\{%-?\s*(?:include|readfile|insert|heading)"),
    ("#include", r"\{(?<!\\\{)\{\s*#include"),
    ("{include}", r"[`:]\{include\}"),
    ("--8<--", "--8<--"),
    ("import ", r"""(?m)import (?<=^import ).*\.mdx?['"]"""),
]
_INCLUDE_PATTERNS = CluedPatterns(_INCLUDES)
_CODE = re.compile(
    r"^[ \t]*+(`{3,}+(?!.*`)|~{3,}+)(?!\{[a-z])(?s:.*?)(?:^[ \t]*+\1|\Z)|`(?<!``)[^`\n]++`", re.M
)
"""A fenced block that is no directive, or a span. What is included there is shown as code."""
_OPENS_BLOCK = re.compile(r"\n::: ")
_CLOSES_BLOCK = re.compile(r":::[ \t]*(?![^\r\n])")
_MAKES_CONTENT = re.compile(r"\n(?:\{\{[<%]|\{%|<[A-Z][a-z]|<script)")
_MADE_HEADING = re.compile(r"([^\n]{0,300}?)(?:\{[{%]|<!--|<[A-Z])")
_MADE_TERM = re.compile(r"\n<!--[^\n]{0,200}-->\s{1,4}:[ \t]")
"""A definition whose term is a comment, for a hook to word."""
_MACRO = re.compile(r"\{[{%][^{}]{1,500}")
_MACRO_NAME = re.compile(r"\{[{%][<%-]?\s*+(?:include\s++)?([\w./-]+)")
_QUOTED = re.compile(r""""([^"\n]{1,200})"|'([^'\n]{1,200})'""")


def written_ids(text: str) -> Iterator[str]:
    """What a fragment may name besides the headings."""
    for pattern in _ID_PATTERNS.to_try(text):
        yield from (found[found.lastindex or 0] for found in pattern.finditer(text))


@lru_cache(maxsize=1)
def is_built_in_part(text: str) -> bool:
    """Does the page bring in headings and definitions that only the site's build knows?"""
    return _includes(text) and _includes(_CODE.sub("", text))


def _includes(text: str) -> bool:
    # A block that is closed holds the page's own text. An open one stands for an object's docs.
    if "::: " in text and _OPENS_BLOCK.search(f"\n{text}") and not _CLOSES_BLOCK.search(text):
        return True
    return any(pattern.search(text) for pattern in _INCLUDE_PATTERNS.to_try(text))


def made_ids(document: Document) -> list[str] | None:
    """What is known of the ids of headings that the build words. None if nothing is."""
    text, sections = document.page.text, document.sections
    if all(section.level == 1 for section in sections) and _MAKES_CONTENT.search(text):
        return None
    if "-->" in text and _MADE_TERM.search(text):
        return None
    unnamed = (section for section in sections if not (section.title and section.fragment))
    made = filter(None, (_MADE_HEADING.match(text, section.start) for section in unnamed))
    starts = [section_key(heading[1]) for heading in made]
    return [start + ANY_ENDING for start in starts] if all(starts) else None


def macro_names(text: str) -> list[str]:
    """The shortcodes, macros and included templates that the page calls."""
    return _MACRO_NAME.findall(_CODE.sub("", text)) if "{" in text else []


def macro_arguments(text: str) -> Iterator[str]:
    """What is quoted in the page's shortcodes and template tags."""
    for macro in _MACRO.findall(text):
        yield from map("".join, _QUOTED.findall(macro))
