"""Build an index: parse, name, merge, count, invert. Every task takes and leaves files."""

import json
import shutil
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial, reduce
from hashlib import blake2b
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from linkwright.errors import LinkwrightError
from linkwright.index.arrays import (
    ArrayStore,
    check_rows,
    concatenated,
    csr_of,
    distinct,
    key_ranges,
)
from linkwright.index.count import count_shard
from linkwright.index.cues import join_cues
from linkwright.index.dictionary import merge_range, save_prefixes
from linkwright.index.entries import join_entries
from linkwright.index.invert import INVERSIONS, TARGET_PHRASES, invert, spill_targets
from linkwright.index.npy import PARTIAL, appending
from linkwright.index.parse import Rules, load_kernels, parse_part
from linkwright.index.places import save_places
from linkwright.index.resolve import (
    Shard,
    load_addresses,
    name_by_path,
    name_by_title,
    resolve_shard,
)
from linkwright.index.revisions import Newest, superseded
from linkwright.index.word_counts import join_word_counts
from linkwright.resolve.titles import NOWHERE, addresses_of
from linkwright.runtime.files import digest
from linkwright.runtime.workers import MANY_TASKS, Task, Workers
from linkwright.sites import site_to_json
from linkwright.sources.base import Part, Source

_WORK = "work"
_BYTES_A_MERGE = 48 << 20
_COLUMNS = ("titles", "tags")
_FOR_COUNTING = ("senses_by_target", "word_pages", "is_title")
_BY_PAGE = ("titles_mentioned", "page_senses", "keywords", "links", "prose_links")


def build(
    source: Source, rules: Rules, version: str, folder: Path, workers: Workers
) -> dict[str, Any]:
    """Fill `folder`, and return the facts for its manifest. Shards are kept beside it."""
    index, work = ArrayStore(folder), folder / _WORK
    work.mkdir()
    parse = partial(_parse, source, rules, version, index, workers)
    parsed = parse(source.parts_unpacked_on(workers.count))
    if old := superseded([ArrayStore(shard).load("revisions") for shard in parsed]):
        for shard in parsed:
            shutil.rmtree(shard)
        parsed = parse(map(Newest, source.parts_unpacked_on(workers.count), old, strict=True))
    summaries = [json.loads(ArrayStore(shard).load_csr("summary").string(0)) for shard in parsed]
    ends = np.cumsum([summary["pages"] for summary in summaries]).tolist()
    unreadable = [problem for summary in summaries for problem in summary["unreadable"]]
    if not ends or not ends[-1]:
        raise LinkwrightError(
            "; ".join([f"{source.location}: no page has any text", *unreadable[:3]])
        )
    check_rows(ends[-1], "pages")
    shards = [
        Shard(shard, work / str(number), range(start, end))
        for number, (shard, start, end) in enumerate(zip(parsed, [0, *ends], ends, strict=False))
    ]
    workers = workers.for_job(is_large=len(shards) >= MANY_TASKS)
    _name(index, shards, rules, workers)
    merged = _merge(index, shards, work, rules, workers)
    if rules.has_entries:
        _join_entries(index, parsed, workers)
    _count(index, shards, workers, keep_parsed=source.changes_in_parts)
    _invert(index, shards, merged, workers)
    remove = partial(shutil.rmtree, ignore_errors=True)
    workers.run("Clearing up", [partial(remove, scratch) for scratch in work.iterdir()])
    remove(work)
    for leftover in [*map(index.path, _FOR_COUNTING), *folder.glob(f"*{PARTIAL}")]:
        leftover.unlink()
    pages = index.map("pages")
    skipped = [*source.skipped(), *(what for summary in summaries for what in summary["skipped"])]
    return {
        "site": site_to_json(rules.site),
        "pages": len(pages),
        "words": int(pages["words"].sum(dtype=np.int64)),
        "links": len(index.map("links")),
        "prose_links": len(index.map("prose_links")),
        "anchored_pages": int(np.count_nonzero(np.diff(index.csr("page_senses").offsets))),
        "skipped": dict(Counter(skipped)),
        "unreadable": unreadable,
        "shards": [shard.name for shard in parsed] if source.changes_in_parts else [],
    }


def _parse(
    source: Source,
    rules: Rules,
    version: str,
    index: ArrayStore,
    workers: Workers,
    parts: Iterable[Part],
) -> list[Path]:
    """Make each part's shard, unless it is kept. Its text is moved in while the workers read on."""
    folder, shards, waiting = index.folder.with_name("shards"), [], deque[Path]()
    folder.mkdir(exist_ok=True)

    def tasks() -> Iterator[tuple[Task, float]]:
        for part in parts:
            shards.append(shard := folder / digest([version, repr(rules.site), part.fingerprint]))
            if is_missing := not ArrayStore(shard).is_intact():
                shutil.rmtree(shard, ignore_errors=True)
            waiting.append(shard)
            if is_missing:
                yield partial(parse_part, part, rules, shard), part.share

    def move_texts() -> None:
        while waiting and waiting[0].exists():
            shard = ArrayStore(waiting.popleft())
            append(shard.map("texts"))
            if not source.changes_in_parts:
                shard.path("texts").unlink()

    warm_up = partial(load_kernels, source.draft_syntax, rules, index.folder / _WORK / "warm-up")
    with appending(index.path("texts")) as append:
        workers.run_stream("Reading", tasks(), warm_up, move_texts)
        move_texts()
    return shards


def _join(name: str, folders: Sequence[Path], index_folder: Path) -> None:
    ArrayStore(index_folder).join_csr(name, [ArrayStore(folder) for folder in folders])


def _name(index: ArrayStore, shards: list[Shard], rules: Rules, workers: Workers) -> None:
    parsed = [shard.parsed for shard in shards]
    index.join_from("pages", [ArrayStore(folder) for folder in parsed])
    _join("ids", parsed, index.folder)
    index.join_offsets("texts", [ArrayStore(folder) for folder in parsed])
    by_path = partial(name_by_path, rules.site, rules.settings.link_macros)
    name = by_path if rules.addressing == "paths" else name_by_title
    columns = [partial(_join, column, parsed, index.folder) for column in _COLUMNS]
    workers.run("Naming", [partial(name, index, shards), *columns])
    workers.run("Resolving links", [partial(resolve_shard, s, index.folder) for s in shards])


def _merge(
    index: ArrayStore, shards: list[Shard], work: Path, rules: Rules, workers: Workers
) -> list[Path]:
    parsed, resolved = [shard.parsed for shard in shards], [shard.work for shard in shards]
    size = sum(ArrayStore(s.work).path("senses").stat().st_size for s in shards)
    size += sum(ArrayStore(s.parsed).path("word_counts").stat().st_size for s in shards)
    lows = key_ranges(max(1, (size // _BYTES_A_MERGE).bit_length())).tolist()
    highs = [low - 1 for low in lows[1:]] + [np.iinfo(np.int64).max]
    pieces = [ArrayStore(work / f"range-{number}") for number in range(len(lows))]
    merges = [
        partial(merge_range, (low, high), parsed, resolved, index.folder, piece.folder)
        for low, high, piece in zip(lows, highs, pieces, strict=True)
    ]
    workers.run("Merging", merges)
    for name in ("senses", "words"):
        check_rows(sum(len(piece.map(name)) for piece in pieces), name)
    columns = ("phrase_counts", *_FOR_COUNTING)
    merged, pages = [piece.folder for piece in pieces], shards[-1].pages.stop
    firsts = accumulate((len(piece.map("phrases")) for piece in pieces), initial=0)
    joins = [
        partial(_save_page_tables, index, shards, rules),
        partial(save_prefixes, index, parsed, merged),
        *(partial(spill_targets, *piece, pages) for piece in zip(merged, firsts, strict=False)),
        *(partial(index.join_keys, name, pieces) for name in ("phrases", "words")),
        *(partial(index.join_from, name, pieces) for name in columns),
        partial(index.join_csr, "senses", pieces),
        partial(join_word_counts, index, pieces),
    ]
    workers.run("Merging", joins)
    return merged


def _join_entries(index: ArrayStore, parsed: list[Path], workers: Workers) -> None:
    shards = list(map(ArrayStore, parsed))
    joins = [partial(join, index, shards) for join in (join_entries, join_cues)]
    workers.run("Merging", [*joins, partial(save_places, index)])


def _count(index: ArrayStore, shards: list[Shard], workers: Workers, *, keep_parsed: bool) -> None:
    waiting = deque(shard.parsed for shard in shards)

    def free_the_disk() -> None:
        if not keep_parsed:
            shutil.rmtree(waiting.popleft(), ignore_errors=True)

    fingerprint = (
        blake2b(index.map("phrases").data, digest_size=12).hexdigest() if keep_parsed else None
    )
    tasks = [partial(count_shard, shard, index.folder, fingerprint) for shard in shards]
    workers.run("Counting", tasks, free_the_disk)


def _invert(index: ArrayStore, shards: list[Shard], merged: list[Path], workers: Workers) -> None:
    counted = [shard.work for shard in shards]
    tasks = [
        *(partial(invert, inversion, counted, index.folder) for inversion in INVERSIONS),
        partial(invert, TARGET_PHRASES, merged, index.folder),
        *(partial(_join, name, counted, index.folder) for name in _BY_PAGE),
    ]
    workers.run("Inverting", tasks)


def _save_page_tables(index: ArrayStore, shards: list[Shard], rules: Rules) -> None:
    pages = len(index.map("pages"))
    lookups = concatenated([ArrayStore(shard.work).load("lookups") for shard in shards])
    table = addresses_of(lookups["key"], lookups["owner"], lookups["rank"])
    deep_links = concatenated([ArrayStore(shard.work).load("deep_links") for shard in shards])
    deep_links = deep_links[np.argsort(deep_links["target"], stable=True)]
    in_template = np.zeros(pages, bool)
    if rules.addressing == "wiki":
        links = np.concatenate(
            [ArrayStore(shard.parsed).load("template_links") for shard in shards]
        )
        used = links[np.isin(links[:, 0], distinct(index.map("tags")))]
        targets = load_addresses(index, "addresses").resolve(used[:, 1])
        in_template[targets[targets != NOWHERE]] = True
    index.save(
        deep_links=csr_of(deep_links["target"], deep_links, pages),
        in_template=in_template,
        affixes=reduce(np.add, (ArrayStore(shard.parsed).load("affixes") for shard in shards)),
        **{"lookups.keys": table.keys, "lookups.pages": table.pages},
    )
