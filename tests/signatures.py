"""Print the signatures of the kernels that a first run needs. `make signatures` saves them."""

import tempfile
from collections import defaultdict
from pathlib import Path

import numba
from samples import EXAMPLE, write_dump

import linkwright
from linkwright.runtime import compiling
from linkwright.runtime.signatures import written_signatures

WIKI = {
    "Kea": "The kea eats [[Snow berry|snow berries]] in the [[Southern Alps#Peaks]].",
    "Snow berry": "A snow berry grows in the Southern Alps, where the kea lives.",
    "Southern Alps": "Home of the [[kea]].\n== Peaks ==\nSnow berries grow there.",
}


def signatures_of(collection, scratch):
    """Each kernel that the collection needs, in the order of their first calls, with its types."""
    called, compiled = defaultdict(dict), compiling.compiled

    def noted(function):
        def call(*arguments):
            called[compiling.name_of(function)][tuple(map(numba.typeof, arguments))] = None
            return compiled(function)(*arguments)

        call.overloads = True
        return call

    compiling.compiled = noted
    linkwright.open(collection, index=scratch, workers=1).suggest()
    compiling.compiled = compiled
    return called


def main():
    with tempfile.TemporaryDirectory() as scratch:
        collections = {"wiki": write_dump(Path(scratch), WIKI), "folder": EXAMPLE}
        kinds = {kind: signatures_of(path, scratch) for kind, path in collections.items()}
    print(written_signatures(kinds), end="")


if __name__ == "__main__":
    main()
