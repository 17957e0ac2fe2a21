"""Share the first run's compiling between the machine's cores.

The program compiles each kernel as it comes to it. Meanwhile other processes start from the last
kernel that it will need, and leave what they compile in Numba's cache.
"""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal

lazy from filelock import FileLock, Timeout

from linkwright.runtime.tuning import may_fork
lazy from linkwright.runtime.signatures import read_signatures

type Kind = Literal["folder", "wiki"]

_MOST_COMPILERS = 6
"""More would only wait for the largest kernel."""


class Compilers:
    """The other processes, which start once something has to be compiled."""

    def __init__(self) -> None:
        self.spare_cores = 0
        self.kind: Kind = "folder"
        """Of the collection, which decides the kernels that will be needed."""
        self._claims: Path | None = None

    def start(self) -> None:
        if self._claims or not self.spare_cores:
            return
        with suppress(OSError):  # Without them, the program compiles alone.
            self._claims = Path(tempfile.mkdtemp(prefix="linkwright-"))
            atexit.register(shutil.rmtree, self._claims, ignore_errors=True)
            program = "from linkwright.runtime.kernels import compile_ahead; compile_ahead()"
            for _ in range(min(self.spare_cores, _MOST_COMPILERS)):
                process = subprocess.Popen(
                    [sys.executable, "-P", "-c", program, self._claims, self.kind],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )
                atexit.register(_end, process)
                if not may_fork():  # A program that may run for long leaves no zombie.
                    threading.Thread(target=process.wait, daemon=True).start()

    @contextmanager
    def turn_for(self, kernel: str) -> Iterator[None]:
        """Wait until no other process is compiling this kernel, and keep them from starting."""
        if not self._claims:
            yield
            return
        with FileLock(_claim(self._claims, kernel)):
            yield


compilers = Compilers()


def unclaimed_kernels() -> Iterator[tuple[object, tuple[object, ...]]]:
    """In one of the other processes: each kernel and signature that nobody else is at."""
    threading.Thread(target=_end_with_input, daemon=True).start()
    for name, signature in reversed(list(read_signatures(sys.argv[2]))):
        with suppress(Timeout), FileLock(_claim(Path(sys.argv[1]), name), timeout=0):
            yield resolve_name(name), signature


def _claim(claims: Path, kernel: str) -> Path:
    return claims / kernel.replace(":", ".")


def _end(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.kill()


def _end_with_input() -> None:
    """End this process when the program that started it does, even if that is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
