"""Number distinct keys in the order in which they are met."""

from typing import NamedTuple

import numpy as np

from linkwright.runtime.kernels import Array, part
from linkwright.text.hashing import empty_slots, slot


class Tally(NamedTuple):
    """The keys so far, how many they are, and a hash table of their rows."""

    keys: Array
    size: Array
    slots: Array
    rows: Array

    def met(self) -> Array:
        return self.keys[: self.size[0]]


def empty_tally(capacity: int) -> Tally:
    slots, size = empty_slots(capacity), np.zeros(1, np.int64)
    return Tally(np.empty(capacity, np.int64), size, slots, np.empty(len(slots), np.int32))


@part
def row_for(tally: Tally, key: int) -> int:
    """A key's row. It takes the next one if it has none yet."""
    place = slot(tally.slots, key + 1)
    if not tally.slots[place]:
        tally.slots[place], tally.rows[place] = key + 1, tally.size[0]
        tally.keys[tally.size[0]] = key
        tally.size[0] += 1
    return tally.rows[place]
