"""What the keeper has decided about suggested links: a sorted file with one decision a line."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from linkwright.edit.renames import Sketch, new_ids, sketch_of
from linkwright.edit.state import keeping_records, locked, made, state_path
from linkwright.errors import LinkwrightError
from linkwright.index.index import Index
from linkwright.index.memo import per_index
from linkwright.index.overlay import as_built
from linkwright.runtime.files import (
    accent_forms,
    fingerprint_of,
    read_text,
    replace_file,
    rewrite_file,
)
from linkwright.settings import Exclusions, Settings
from linkwright.sources.base import Source
from linkwright.sources.folder import Folder

FILE_NAME = "linkwright-decisions.jsonl"
FORMAT = 1

Decision = dict[str, Any]

_CONFLICT_MARKER = re.compile(r"[<=>|]{7}")


class Decisions:
    """One collection's file of decisions. Lines of kinds unknown here are kept."""

    def __init__(self, source: Source, settings: Settings) -> None:
        self._settings, self._state = settings, state_path(source.location)
        folder = source.root if isinstance(source, Folder) else self._state
        self.path = Path(settings.decisions or folder / FILE_NAME)

    def exclusions(self, index: Callable[[], Index]) -> Exclusions:
        """What the settings and the decisions rule out. Only rejections call for the index."""
        fingerprint = fingerprint_of(self.path.stat()) if self.path.exists() else ""
        decisions, rejected = _remembered(self.path, fingerprint), {}
        if any(map(_pair, decisions)):
            # An overlay adds no page, and an editor makes a new one for every key.
            rejected = _rejected(as_built(index()), self.path, fingerprint)
        words = (phrase for each in decisions if isinstance(phrase := each.get("never_link"), str))
        return Exclusions(
            never_link=frozenset([*words, *self._settings.never_link]),
            skip_sources=self._settings.skip_sources,
            skip_targets=self._settings.skip_targets,
            skip_sections=self._settings.skip_sections,
            rejected=rejected,
        )

    def reject(self, index: Index, source_id: str, target_id: str) -> None:
        """Record a rejection, and sketch its pages and any others that have no sketch yet."""
        with self._editing() as decisions:
            known = (page for page in _pages(decisions) if index.number_of(page) is not None)
            due = {source_id, target_id} | (set(known) - _sketches(decisions).keys())
            decisions[:] = [each for each in decisions if _sketched(each) not in due]
            decisions.append({"source": source_id, "reject": target_id})
            decisions += ({"page": page, **sketch_of(index, page)._asdict()} for page in due)

    def unreject(self, index: Index, pairs: Iterable[tuple[str, str]]) -> bool:
        """Remove these rejections, under whatever ids they were made. Was there one?"""
        with self._editing() as decisions:
            names, unwanted = _names(index, decisions), set(pairs)
            kept = [
                each
                for each in decisions
                if not (pair := _pair(each))
                or not any(s in names[pair[0]] and t in names[pair[1]] for s, t in unwanted)
            ]
            was_there, needed = len(kept) < len(decisions), {None, *_pages(kept)}
            decisions[:] = [each for each in kept if _sketched(each) in needed]
        return was_there

    def never_link(self, words: str) -> None:
        with self._editing() as decisions:
            decisions.append(_never_linking(words))

    def allow_link(self, words: str) -> bool:
        """Remove a `never_link`. Was there one?"""
        with self._editing() as decisions:
            was_there = _never_linking(words) in decisions
            decisions[:] = [each for each in decisions if each != _never_linking(words)]
        return was_there

    @contextmanager
    def _editing(self) -> Iterator[list[Decision]]:
        path = self.path.resolve()
        with locked(str(path)), keeping_records(path):
            old = set(map(_line, decisions := _read(path)))
            yield decisions
            if (new := set(map(_line, decisions))) != old:
                if self.path.parent == self._state:
                    made(self._state)
                path.touch()
                lines = [_line({"format": FORMAT}), *sorted(new)]
                # Readers take no lock, so only a file that collections share is rewritten.
                save = rewrite_file if path.stat().st_nlink > 1 else replace_file
                save(path, "".join(lines).encode(errors="replace"))


@lru_cache(maxsize=8)
def _remembered(path: Path, fingerprint: str) -> list[Decision]:
    return _read(path)


@per_index(2)
def _rejected(index: Index, path: Path, fingerprint: str) -> dict[str, frozenset[str]]:
    """By a source's id, the ids of its rejected targets."""
    decisions, rejected = _remembered(path, fingerprint), defaultdict(set)
    names = _names(index, decisions)
    for source_id, target_id in filter(None, map(_pair, decisions)):
        for name in names[source_id]:
            rejected[name].update(names[target_id])
    return {source: frozenset(targets) for source, targets in rejected.items()}


def _names(index: Index, decisions: list[Decision]) -> dict[str, list[str]]:
    """For each page in a rejection, the ids that it may have here and now."""
    names, sketches = {page: accent_forms(page) for page in _pages(decisions)}, _sketches(decisions)
    lost = (page for page in names if all(index.number_of(name) is None for name in names[page]))
    for page, new_id in new_ids(index, {page: sketches.get(page) for page in lost}).items():
        names[page].append(new_id)
    return names


def _never_linking(words: str) -> Decision:
    return {"never_link": " ".join(words.lower().split())}


def _pair(decision: Decision) -> tuple[str, str] | None:
    """A rejection's source and target."""
    match decision:
        case {"source": str(source_id), "reject": str(target_id)}:
            return source_id, target_id
    return None


def _pages(decisions: list[Decision]) -> set[str]:
    return {page for decision in decisions for page in _pair(decision) or ()}


def _sketched(decision: Decision) -> str | None:
    """The id of the page that this line is a sketch of."""
    match decision:
        case {"page": str(page_id), "title": str(), "sentences": str()}:
            return page_id
    return None


def _sketches(decisions: list[Decision]) -> dict[str, Sketch]:
    return {
        page: Sketch(each["title"], each["sentences"])
        for each in decisions
        if (page := _sketched(each))
    }


def _read(path: Path) -> list[Decision]:
    """The file's decisions. A merge that is still in conflict counts as both its sides."""
    decisions = []
    for number, line in enumerate(read_text(path).split("\n") if path.exists() else [], 1):
        if not line.strip() or _CONFLICT_MARKER.match(line):
            continue
        try:
            decision = json.loads(line)
        except ValueError, RecursionError:
            decision = None
        if not isinstance(decision, dict):
            raise LinkwrightError(f"{path}: line {number}: not a decision")
        if "format" not in decision:
            decisions.append(decision)
        elif decision["format"] != FORMAT:
            raise LinkwrightError(f"{path}: format {decision['format']} needs a newer linkwright")
    return decisions


def _line(decision: Decision) -> str:
    """The decision as JSON. Its page comes first, so that a page's lines stand together."""
    ordered = dict(sorted(decision.items(), key=lambda it: (it[0] == "page", it[0]), reverse=True))
    return json.dumps(ordered, ensure_ascii=False) + "\n"
