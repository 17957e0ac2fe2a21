"""Split JavaScript or TypeScript into words, texts and bracketed groups."""

import re
from collections import defaultdict
from typing import NamedTuple

from linkwright.runtime.files import whole_text

_TOKEN = re.compile(
    r"""(?P<skip>\s+|//.*|/\*(?s:.*?)(?:\*/|\Z))
    |(?P<text>"(?:[^"\\\n]|\\(?s:.))*+"?|'(?:[^'\\\n]|\\(?s:.))*+'?|`(?:[^`\\$]|\\(?s:.)|\$(?!\{))*+`)
    |(?P<template>`(?:\$\{(?:[^{}]|\{[^{}]*+\})*+\}|[^`\\]|\\(?s:.))*+`?)
    |\d[\w.]*|[\w$]+|\.\.\.|=>|[=!]==?|.""",
    re.VERBOSE,
)
_PATTERN = re.compile(r"/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,500}+/\w*")
_BEFORE_PATTERN = frozenset([*",=:?&|!;", "=>", "return"])
_ESCAPE = re.compile(
    r"\\(?:u\{(10[\da-f]{4}|[\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|(.))", re.I | re.S
)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_CHANGE = re.compile(
    r"(?:^|[;{)])[ \t]*+([\w$]++)((?:\.[\w$]++){0,10}?)(?:[ \t]*+[+|?]{0,2}=(?![=>])|(\.push)\()",
    re.MULTILINE,
)
_COMPUTED = "#"
"""Stands for a template or a regular expression."""


class Text(NamedTuple):
    text: str


class Group(NamedTuple):
    bracket: str
    tokens: list[Token]


Token = str | Text | Group


def tokens_of(source: str) -> list[Token]:
    """The tokens of the top level, without comments. A bracket left open runs to the end."""
    levels: list[list[Token]] = [[]]
    at = 0
    while found := _TOKEN.match(source, at):
        word, tokens, at = found[0], levels[-1], found.end()
        if found.lastgroup == "text":
            tokens.append(Text(whole_text(_ESCAPE.sub(_unescaped, word[1:-1]))))
        elif found.lastgroup == "template":
            tokens.append(_COMPUTED)
        elif word in ("(", "[", "{"):
            levels.append([])
            tokens.append(Group(word, levels[-1]))
        elif word in (")", "]", "}"):
            del levels[max(1, len(levels) - 1) :]
        elif word == "/" and _wants_value(tokens) and (pattern := _PATTERN.match(source, at - 1)):
            tokens.append(_COMPUTED)
            at = pattern.end()
        elif not found.lastgroup:
            tokens.append(word)
    return levels[0]


def changed_names(source: str) -> dict[str, list[list[str]]]:
    """For each variable, the fields that statements such as `config.base = …` assign or add to."""
    changes = defaultdict(list)
    for name, fields, adding in _CHANGE.findall(source):
        changes[name].append((fields + adding).split(".")[1:])
    return changes


def _wants_value(before: list[Token]) -> bool:
    return not before or (isinstance(before[-1], str) and before[-1] in _BEFORE_PATTERN)


def _unescaped(escape: re.Match[str]) -> str:
    if sign := escape[4]:
        return _ESCAPED.get(sign, sign)
    return chr(int(escape[escape.lastindex or 0], 16))
