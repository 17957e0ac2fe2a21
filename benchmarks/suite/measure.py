"""Clocks, and the rows of the table."""

import os
import platform
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from statistics import median
from typing import NamedTuple

import psutil

HEADER = "| What | Measured | Against | Measured | Ratio | Goal |\n|---|--:|---|--:|--:|--:|"
LINKWRIGHT = (sys.executable, "-m", "linkwright")


class Unavailable(Exception):
    """A command failed, or an input is missing."""


class Row(NamedTuple):
    """Two wall times in seconds, and the highest ratio that is aimed for."""

    what: str
    seconds: float
    peer: str
    peer_seconds: float
    goal: float | None = None

    def __str__(self):
        ratio = self.seconds / self.peer_seconds
        measured = self.what, _time(self.seconds), self.peer, _time(self.peer_seconds)
        goal = judged(f"≤ {self.goal}", ratio <= self.goal) if self.goal else ""
        return _line(*measured, f"{ratio:.2f}", goal)


def fact(what, measured, goal=""):
    return _line(what, measured, "", "", "", goal)


def judged(goal, is_met):
    return goal if is_met else f"{goal}, **missed**"


def machine():
    memory = psutil.virtual_memory().total / 2**30
    python = f"Python {platform.python_version()}, load {psutil.getloadavg()[0]:.1f} at the start"
    system = f"{platform.system()} {platform.machine()}"
    return f"{system}, {os.cpu_count()} cores, {memory:.0f} GB, {python}."


def seconds(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def typical(function, inputs, **options):
    """The median time of a call."""
    return median(seconds(function, one, **options) for one in inputs)


def typical_in_turns(functions, inputs):
    """Each function's median time. They take turns, so that a busy machine slows them alike."""
    rounds = [[seconds(function, one) for function in functions] for one in inputs]
    return [median(times) for times in zip(*rounds, strict=True)]


def in_turns(*calls, rounds=3):
    """As `typical_in_turns`, for calls that take no input."""
    return typical_in_turns([lambda _, call=call: call() for call in calls], range(rounds))


def command(*line, watch=lambda process: None, **options):
    """The wall time of a command, whose output is thrown away."""
    start = time.perf_counter()
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, **streams, **options) as process:
        watch(process)
        messages = process.communicate()[1]
    if process.returncode:
        raise Unavailable(f"{' '.join(map(str, line))}: {messages[-500:]}")
    return time.perf_counter() - start


def typical_command(*line, runs=5):
    return median(command(*line) for _ in range(runs))


@contextmanager
def peak_memory():
    """Yields a `watch` for `command`, and its samples: bytes in all workers, mapped files aside."""
    samples, threads = [], []

    def sample(process):
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            while own := _own_memory(parent):
                samples.append(own + sum(map(_own_memory, parent.children(recursive=True))))
                time.sleep(0.2)

    def watch(process):
        threads.append(threading.Thread(target=sample, args=[process]))
        threads[-1].start()

    yield watch, samples
    for thread in threads:
        thread.join()


def _own_memory(process):
    """What forks share is counted in each, so the sum errs on the high side."""
    with suppress(psutil.Error):
        memory = process.memory_info()
        return memory.rss - getattr(memory, "shared", 0)
    return 0


def _time(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.3g} s"


def _line(*cells):
    return f"| {' | '.join(cells)} |"
