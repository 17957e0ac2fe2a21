"""A function that only kernels call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Part:
    """It stands in for Numba's function, which is made only if a kernel has to be compiled."""

    __wrapped__: Callable[..., Any]
