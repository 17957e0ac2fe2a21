"""Progress and messages, on stderr."""

import logging
import sys

lazy from rich.console import Console
lazy from rich.progress import Progress

from linkwright.options import RANKING
from linkwright.output.terminal import printable


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def show_messages() -> None:
    logger = logging.getLogger("linkwright")
    logger.setLevel(logging.INFO)
    logger.handlers = [_Messages()]


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class ProgressBar:
    """A bar for each step while it runs, if stderr is a terminal."""

    def __init__(self, *, shows_ranking: bool) -> None:
        self._shows_ranking = shows_ranking
        self._bar: Progress | None = None

    def __call__(self, step: str, done: float) -> None:
        if not sys.stderr.isatty() or (step == RANKING and not self._shows_ranking):
            return
        if self._bar is None:
            self._bar = self._start(step)
        self._bar.update(self._bar.task_ids[0], completed=done, refresh=True)
        if done >= 1:
            self._bar.stop()
            self._bar = None

    @staticmethod
    def _start(step: str) -> Progress:
        # A thread to refresh it would make it unsafe to fork the workers.
        console = Console(stderr=True)
        bar = Progress(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
        bar.add_task(step, total=1)
        bar.start()
        return bar
