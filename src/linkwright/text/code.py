"""Code spans that name something: `jest.fn()`, `--watch`, `uv pip`. Each is linked whole or not."""

import re
from functools import lru_cache

from linkwright.runtime.kernels import Array, kernel, part, signed
from linkwright.text.roles import CODE, SILENT, SYNTAX
from linkwright.text.tokens import LINKABLE, SEAM, Tokens

IN_CODE = 1 << 13
CONTINUES_CODE = 1 << 14
"""The token before is in the same code span."""
LINKABLE_CODE = 1 << 15
"""A token's flags. Code is never `LINKABLE`, which stands for words that may be linked alone."""

_LONGEST_SPAN, _LONGEST_NAME = 100, 60
_SIGILS, _CALL = "-.$@:<", ord("(")
_SIGIL_CODES = tuple(map(ord, _SIGILS))
_NAME = re.compile(
    rf"""
    (?:[-.$@:<&%_/#]{{0,3}}|\#\[)
    (?P<name>[^\W_](?:[\w.:/-]|[ ](?=\w)){{0,{_LONGEST_NAME - 1}}}?)
    [!?:/]?
    (?:[ ]?[(\[<].*[)\]>][;?]?|[ ]?[<=].*|[ ]?/?>|\]|(?<=\w)[ ]-.*)?
    """,
    re.VERBOSE,
)
"""A sigil, the name, and then its arguments, type or value."""
_NO_NAME = re.compile(r"://|\{[{%]|\A[\d.]+\Z|(?: \S+){4}")


@lru_cache(maxsize=1 << 14)
def name_in(code: str) -> slice | None:
    """Where the name is in some code: `fn` in `.fn(a, b)`. None if it is an expression or data."""
    if code.isalpha() and len(code) <= _LONGEST_NAME:  # Most are, and the pattern is slow.
        return slice(0, len(code))
    found = _NAME.fullmatch(code) if len(code) <= _LONGEST_SPAN else None
    if not found or _NO_NAME.search(found["name"]) or "{{" in code or "{%" in code:
        return None
    return slice(*found.span("name"))


def sigil_of(code: str) -> int:
    """The sign that opens some code, or else the bracket of a call, or else 0."""
    return ord(code[0]) if code[:1] in tuple(_SIGILS) else _CALL * ("(" in code)


@kernel
def flag_code(tokens: Tokens, roles: Array) -> None:
    """Give the tokens that stand in code their flags."""
    reach = 0
    for token in range(len(tokens.start)):
        start, flags = signed(tokens.start[token]), signed(tokens.flags[token])
        if roles[start] & CODE:
            flags = flags & ~LINKABLE | IN_CODE | (flags & LINKABLE) * LINKABLE_CODE
            tokens.flags[token] = flags & ~SEAM | CONTINUES_CODE if start < reach else flags
            reach = max(reach, start)
            while roles[reach] & CODE:
                reach += 1


def with_whole_code(roles: Array, start: int, end: int) -> tuple[int, int]:
    """An anchor's offsets, moved out to take in the code spans at its ends."""
    while start and roles[start] & roles[start - 1] & CODE:
        start -= 1
    while roles[end - 1] & roles[end] & CODE:
        end += 1
    return start, end


@part
def sigil_at(codes: Array, roles: Array, tokens: Tokens, first: int, end: int) -> int:
    """As `sigil_of`, for the code among these tokens."""
    sigil = 0
    for token in range(first, end):
        if tokens.flags[token] & IN_CODE:
            at = tokens.start[token] - 1
            while at > 0 and roles[at] == SYNTAX | CODE:
                at -= 1
            if roles[at] == SILENT | CODE and codes[at] in _SIGIL_CODES:
                return int(codes[at])
            for at in range(tokens.start[token], tokens.end[token]):
                sigil = _CALL if codes[at] == _CALL else sigil
    return sigil


@part
def cuts_code(tokens: Tokens, token: int) -> bool:
    """Would an anchor that starts or ends just before this token split a code span?"""
    return bool(token < len(tokens.flags) and tokens.flags[token] & CONTINUES_CODE)
