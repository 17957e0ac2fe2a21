"""An earlier report, whose findings are no longer news."""

from collections import Counter
from pathlib import Path
from unicodedata import normalize

from linkwright.errors import LinkwrightError
from linkwright.runtime.files import read_text
from linkwright.runtime.records import read_records
from linkwright.text.alphabet import fold
lazy from linkwright.runtime.schemas import FindingRow

_HOW = "A baseline is the output of: linkwright report COLLECTION --format jsonl"


class Baseline:
    """The findings of one file, each of which can be used once."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise LinkwrightError(f"{path}: no such file. {_HOW}")
        self._left: Counter[tuple[str, str, str]] = Counter()
        for where, row in read_records(read_text(path), str(path), ("kind", "page"), _HOW):
            try:
                found = FindingRow.read(row)
            except ValueError as error:
                raise LinkwrightError(f"{where}: not a finding: {error}. {_HOW}") from error
            places = [(place.page, place.target) for place in found.places]
            for page, target in places or [(found.page, found.target)]:
                self._left[_identity(found.kind, page, target)] += 1

    def excuses(self, kind: str, page: str, target: str = "") -> bool:
        """Is this known? Each place excuses one link, so a fault that is copied is new.

        A missing page is one fault, however many links want it.
        """
        identity = _identity(kind, page, target)
        is_known = self._left[identity] > 0
        self._left[identity] -= kind != "wanted-page"
        return is_known


def _identity(kind: str, page: str, target: str) -> tuple[str, str, str]:
    """What stays the same when lines move, and when macOS has decomposed a file's accents."""
    page, target = (" ".join(normalize("NFC", text).split()) for text in (page, target))
    if (kind := kind.strip().lower()) == "wanted-page":
        return kind, "", fold(target.replace("_", " "))
    return "orphan" if kind == "menu-only" else kind, page, target
