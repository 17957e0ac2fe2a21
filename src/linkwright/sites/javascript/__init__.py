"""Read the plain literals of settings written in JavaScript or TypeScript, and run nothing.

Values come as `config` gives them: dicts, lists and text. What only running could tell is None.
Constants, imports of the project's own files and functions that just return are followed.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from linkwright.errors import LinkwrightError
from linkwright.runtime.files import read_text
from linkwright.sites.ignoring import matches_glob
from linkwright.sites.javascript.tokens import Group, Text, Token, changed_names, tokens_of

CALL = "()"
"""A call such as `theme({…})` reads as its argument, with the function's name under this key."""
SUFFIXES = (".js", ".ts", ".mjs", ".mts", ".cjs", ".cts", ".json")

_LARGEST_SOURCE, _MOST_VALUES = 10_000_000, 500_000
_WORDS = {"true": "true", "false": "false", "null": "null", "undefined": "null"}
_DECLARING = ("const", "let", "var")


def read_exported(path: Path) -> Any:
    """What a module exports by default. Its suffix may be left out."""
    try:
        return _Reader().module(path).value_of("default")
    except (OverflowError, RecursionError) as error:
        cause = f"over {_MOST_VALUES:,} values, or nested too deep"
        raise LinkwrightError(f"{path}: the site's settings cannot be read: {cause}") from error


def literal(data: Any, *names: str, default: Any = None) -> Any:
    """The value under these nested names: `default` if it is not set, and None if computed."""
    for name in names:
        if data is None:
            return None
        if not isinstance(data, dict) or data.get(name, "null") == "null":
            return default
        data = data[name]
    return data


def literal_text(data: Any, *names: str, default: str = "") -> str | None:
    value = literal(data, *names, default=default)
    return value if isinstance(value, str) else None


def texts(value: Any) -> list[str]:
    """The items of a list that are plainly text."""
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def names_in(value: Any) -> list[str]:
    """The names of an object's fields. None at all, if some are computed."""
    is_plain = isinstance(value, dict) and value.keys().isdisjoint([CALL, "..."])
    return list(value) if is_plain else []


def argument_of(function: str, values: Any) -> dict[str, Any] | None:
    """What the first call of a function in a list is given."""
    calls = (value for value in values if isinstance(value, dict)) if values else ()
    return next((call for call in calls if call.get(CALL) == function), None)


def is_globbed(globs: Sequence[str], path: str) -> bool:
    """Does a list of globs take in a path? One that starts with `!` leaves paths out."""
    verdicts = {glob[0] != "!" for glob in globs if glob and _matches(glob.lstrip("!"), path)}
    return verdicts == {True}


def _matches(glob: str, path: str) -> bool:
    """A folder's name stands for all that it holds."""
    glob = glob.removeprefix("./").rstrip("/")
    return matches_glob(glob, path) or matches_glob(f"{glob}/**", path)


class _Reader:
    """The modules that one file of settings draws on."""

    def __init__(self) -> None:
        self._modules: dict[Path, _Scope] = {}
        self._values = 0

    def module(self, path: Path) -> _Scope:
        path = Path(os.path.normpath(path))
        if path not in self._modules:
            # TypeScript imports `x.ts` as `x.js`.
            stems = (path, path / "index", str(path).removesuffix(".js"))
            names = [path, *(Path(f"{stem}{suffix}") for stem in stems for suffix in SUFFIXES)]
            file = next(filter(os.path.isfile, names), path)
            is_code = os.path.isfile(file) and file.suffix in SUFFIXES
            source = read_text(file, _LARGEST_SOURCE) if is_code else ""
            source = source.replace("\r\n", "\n").replace("\r", "\n")
            source = f"export default {source}" if file.suffix == ".json" else source
            self._modules[path] = _Scope(self, file, tokens_of(source), changed_names(source))
        return self._modules[path]

    def count_value(self) -> None:
        """A few constants that name each other can stand for more values than memory holds."""
        self._values += 1
        if self._values > _MOST_VALUES:
            raise OverflowError


class _Scope:
    """A module or a function's body, and the names that it defines."""

    def __init__(
        self,
        reader: _Reader,
        file: Path,
        tokens: list[Token],
        changes: dict[str, list[list[str]]],
        outer: _Scope | None = None,
    ) -> None:
        self._reader, self._file, self._tokens = reader, file, tokens
        self._changes, self._outer = changes, outer
        self._starts: dict[str, int] = {}
        self._imports: dict[str, tuple[str, str]] = {}
        self._passed_on: list[str] = []
        self._open: set[str] = set()
        for at, token in enumerate(tokens):
            if isinstance(token, str):
                self._declare(token, at)

    def value_of(self, name: str) -> Any:
        if name in self._open:
            return None
        self._open.add(name)
        value = self._defined(name)
        self._open.remove(name)
        for names in self._changes.get(name, ()):
            value = _forgotten(value, names)
        return value

    def _defined(self, name: str) -> Any:
        if name in self._starts:
            return self._expression(self._tokens, self._starts[name])
        if name in self._imports:
            return self._imported(*self._imports[name])
        if self._outer:
            return self._outer.value_of(name)
        passed_on = (self._imported(source, name) for source in self._passed_on)
        return next((value for value in passed_on if value is not None), None)

    def _imported(self, source: str, name: str) -> Any:
        is_own = source.startswith(".")
        return self._reader.module(self._file.parent / source).value_of(name) if is_own else None

    def _declare(self, word: str, at: int) -> None:
        match [word, *self._tokens[at + 1 : at + 7]]:
            case ["export", "default", *_]:
                self._starts["default"] = at + 2
            case ["module", ".", "exports", "=", *_]:
                self._starts["default"] = at + 4
            case ["function", str(name), *_]:
                self._starts[name] = at
            case ["return", *_]:
                self._starts.setdefault("return", at + 1)
            case [_, str(name), "=" | ":", *_] if word in _DECLARING:
                ahead = self._tokens[at : at + 40]
                self._starts[name] = at + ahead.index("=") + 1 if "=" in ahead else at
            case ["export", "*", "from", Text(source), *_]:
                self._passed_on.append(source)
            case ["import", str(name), "from", Text(source), *_]:
                self._imports[name] = source, "default"
            case ["import" | "export", Group("{", names), "from", Text(source), *_]:
                for item in _split(names):
                    self._imports[str(item[-1])] = source, str(item[0])

    def _expression(self, tokens: Sequence[Token], at: int = 0) -> Any:
        """The value that starts here, unless an operator makes something else of it."""
        self._reader.count_value()
        match tokens[at : at + 3]:
            case ["async" | "await", *_]:
                return self._expression(tokens, at + 1)
            case ["function", *_] | [Group("("), "=>" | ":", *_] | [str(), "=>", *_]:
                return self._returned(tokens[at : at + 40])
        value, at = self._operand(tokens, at)
        after = tokens[at] if at < len(tokens) else ";"
        ends = isinstance(after, str) and (after in (";", ",") or after.isidentifier())
        return value if ends else None

    def _operand(self, tokens: Sequence[Token], at: int) -> tuple[Any, int]:
        match tokens[at : at + 4]:
            case [Text(text), *_]:
                return text, at + 1
            case [Group("(", inner), *_]:
                return self._expression(inner), at + 1
            case [Group("[", inner), *_]:
                return [value for item in _split(inner) for value in self._items(item)], at + 1
            case [Group("{", inner), *_]:
                return dict(field for item in _split(inner) for field in self._fields(item)), at + 1
            case ["require", Group("(", [Text(source)]), *_]:
                return self._imported(source, "default"), at + 2
            case ["require", ".", "resolve", Group("(", [Text(source)])]:
                return source, at + 4
            case [str(word), *_] if word in _WORDS or word[0].isdigit():
                return _WORDS.get(word, word), at + 1
            case [str(word), *_] if word.isidentifier():
                return self._named(word, tokens, at + 1)
        return None, at

    def _named(self, name: str, tokens: Sequence[Token], at: int) -> tuple[Any, int]:
        """A name, with the fields that are taken from it or the call that is made of it."""
        value = self.value_of(name)
        if tokens[at : at + 1] == ["<"] and ">" in (ahead := tokens[at : at + 20]):
            at += ahead.index(">") + 1
        while True:
            match tokens[at : at + 2]:
                case [".", str(name)]:
                    value, at = value.get(name) if isinstance(value, dict) else None, at + 2
                case [Group("(", arguments), *_]:
                    if arguments:
                        given = self._expression(arguments)
                        value = given | {CALL: name} if isinstance(given, dict) else None
                    at += 1
                case _:
                    return value, at

    def _returned(self, function: Sequence[Token]) -> Any:
        """What a function returns, if it takes nothing and has one way out."""
        groups = [token for token in function if isinstance(token, Group)]
        if not groups or groups[0].tokens or (function[1:2] == ["=>"] and function[0] != groups[0]):
            return None
        if function[0] != "function" and "=>" in function:
            start = function.index("=>") + 1
            match function[start : start + 1]:
                case [Group("{", _)]:
                    pass
                case _:
                    return self._expression(function, start)
        body = next((group.tokens for group in groups if group.bracket == "{"), [])
        if "if" in body or "switch" in body:
            return None
        return _Scope(self._reader, self._file, body, self._changes, self).value_of("return")

    def _items(self, item: list[Token]) -> list[Any]:
        if item[0] != "...":
            return [self._expression(item)]
        spread = self._expression(item, 1)
        return spread if isinstance(spread, list) else [None]

    def _fields(self, item: list[Token]) -> Iterator[tuple[str, Any]]:
        match item:
            case [Text(name) | str(name), ":", *_]:
                yield name, self._expression(item, 2)
            case [str(name)]:
                yield name, self.value_of(name)
            case ["async", str(name), *_] | [str(name), Group("("), Group("{")] if name != "...":
                yield name, None
            case ["...", *_] if isinstance(spread := self._expression(item, 1), dict):
                yield from spread.items()
            case _:
                yield "...", None


def _split(tokens: list[Token]) -> Iterator[list[Token]]:
    """The runs between commas."""
    commas = [at for at, token in enumerate(tokens) if token == ","]
    bounds = zip([-1, *commas], [*commas, len(tokens)], strict=True)
    return (tokens[start + 1 : end] for start, end in bounds if end > start + 1)


def _forgotten(value: Any, names: list[str]) -> Any:
    """A value without the part under these names, which the program changes later."""
    if names and isinstance(value, dict):
        return value | {names[0]: _forgotten(value.get(names[0]), names[1:])}
    return [*value, None] if names and isinstance(value, list) else None
