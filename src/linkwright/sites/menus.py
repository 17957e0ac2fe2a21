"""The entries of a menu, and the titles that it gives its pages."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import pyromark

from linkwright.runtime.files import read_text
from linkwright.sites.config import at


class MenuItem(NamedTuple):
    """Where an entry leads, and its label, which may be empty."""

    path: str
    label: str = ""


def items_in(file: Path) -> list[MenuItem]:
    """The links of a Markdown file, as written. Those in comments and code are none."""
    events: Any = pyromark.events(read_text(file))
    items, path, label = [], None, ""
    for event in events:
        if url := at(event, "Start", "Link", "dest_url"):
            path, label = url, ""
        elif path and at(event, "End") == "Link":
            items.append(MenuItem(path, label))
            path = None
        elif path:
            label += at(event, "Text") or at(event, "Code") or ""
    return items


def titles_of(items: Iterable[MenuItem]) -> dict[str, str]:
    """Each page's label. One that several pages have, such as "Overview", names none of them."""
    labels = {path: label.strip() for path, label in items if label.strip()}
    uses = Counter(labels.values())
    return {path: label for path, label in labels.items() if uses[label] == 1}
