"""What `apply` asks at the terminal."""

import os
import sys
from contextlib import suppress
from itertools import zip_longest

from typer import echo, style

from linkwright.cli.messages import say
from linkwright.errors import UsageError
from linkwright.output.terminal import printable
lazy from linkwright.edit.apply import Applied
lazy from linkwright.edit.runs import Row
lazy from linkwright.linker import Linker

_TERMINAL = "CON" if os.name == "nt" else "/dev/tty"
_KEYS = "[y]es, [n]o and never again, [s]kip, never these [w]ords, [a]ll the rest, [q]uit"
_CONTEXT = 70
_AS_ITEM = 'As an item under "See also"'


class Questions:
    """Asks on stderr. If the run came through standard input, the terminal itself answers."""

    def __init__(self, *, stdin_is_taken: bool) -> None:
        self._stdin_is_taken = stdin_is_taken

    def review(self, planned: Applied, linker: Linker) -> list[Row]:
        """The rows accepted. Rejections are recorded as they are made."""
        accepted, banned, answer = [], set(), ""
        queue = [
            (row, _in_context(edit.plan.page.text, link.start, link.end) if link else _AS_ITEM)
            for edit in planned.edits
            for row, link in zip_longest(edit.plan.applied, edit.plan.links)
        ]
        for number, (row, context) in enumerate(queue, 1):
            words = " ".join((row.anchor or "").lower().split())
            if words in banned:
                continue
            if answer != "a":
                target = (row.url or row.target) + f"#{row.fragment}" * bool(row.fragment)
                say(f"\n{number}/{len(queue)}  {row.source} -> {target}")
                echo(f"    {context}", err=True)
                answer = self._choice(f"{_KEYS}?", "ynswaq", "q")
            if answer in "ya":
                accepted.append(row)
            elif answer == "n":
                linker.workspace.editor.reject_row(row)
            elif answer == "w" and words:
                linker.never_link(words)
                banned.add(words)
            elif answer == "q":
                break
        return accepted

    def agrees(self, question: str) -> bool:
        return self._choice(f"{question} [y]es, [n]o?", "yn", "n") == "y"

    def allows_edits(self, edits: int) -> bool:
        """Ask whether to make so many edits. With nobody there to ask, the answer is no."""
        with suppress(UsageError):
            return sys.stderr.isatty() and self.agrees(f"Make {edits} edits to the wiki?")
        return False

    def _choice(self, question: str, keys: str, at_end_of_input: str) -> str:
        while True:
            echo(f"{question} ", nl=False, err=True)
            if not (line := self._line()):
                say("")
                return at_end_of_input
            if (key := line.strip().lower()[:1]) and key in keys:
                return key

    def _line(self) -> str:
        if not self._stdin_is_taken:
            return sys.stdin.readline()
        try:
            with open(_TERMINAL, errors="replace") as terminal:
                return terminal.readline()
        except OSError as error:
            raise UsageError("There is no terminal to ask at. Give the run as a file.") from error


def _in_context(text: str, start: int, end: int) -> str:
    before = text[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT].partition("\n")[0].rstrip()
    anchor = printable(" ".join(text[start:end].split()))
    return printable(before) + style(f"«{anchor}»", "cyan", bold=True) + printable(after)
