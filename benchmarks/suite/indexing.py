"""Building the index: by size, by kind of source, and against wikipedia2vec."""

import bz2
import gzip
import shutil
import subprocess
from functools import partial

import linkwright
from benchmarks.suite.measure import (
    LINKWRIGHT,
    Row,
    Unavailable,
    command,
    fact,
    in_turns,
    judged,
    peak_memory,
    typical_in_turns,
)

_INEX_COPIES = 100


def dumps(inputs):
    for name, dump, goal in (
        ("mwlwiki", inputs.mwlwiki, None),
        ("minwiki", inputs.dump("min"), 2),
        ("mwlwiki × 10", inputs.grown("mwl", 10), 1.2),
        ("gdwiki × 12", inputs.grown("gd", 12), 1.2),
    ):
        linker = linkwright.open(dump)
        unpack, index = (
            partial(command, "bzcat", dump),
            partial(command, *LINKWRIGHT, "index", dump),
        )
        unpacking, _, indexing = in_turns(unpack, linker.clear_index, index)
        yield Row(f"Index {name}", indexing, "`bzcat`", unpacking, goal)
        xml = len(subprocess.check_output(["bzcat", dump]))
        share = sum(path.stat().st_size for path in linker.index().folder.iterdir()) / xml
        yield fact("Its size on disk", f"{share:.2f} × the XML", judged("≤ 1", share <= 1))
        if goal:
            linker.clear_index()  # Or writing it to the disk would slow the next.


def sources(inputs):
    """Each is set against the multistream dump, so its size is given."""
    xml = bz2.decompress(inputs.mwlwiki.read_bytes())
    packings = {"xml": bytes, "xml.gz": lambda xml: gzip.compress(xml, 1), "xml.bz2": bz2.compress}
    for suffix, pack in packings.items():
        (inputs.scratch / f"whole.{suffix}").write_bytes(pack(xml))
    collections = {
        "plain XML (mwlwiki)": inputs.scratch / "whole.xml",
        "gzip (mwlwiki)": inputs.scratch / "whole.xml.gz",
        "one bzip2 stream (mwlwiki)": inputs.scratch / "whole.xml.bz2",
        "JSON Lines in xz (Schools Wikipedia)": inputs.data / "schools-wikipedia/pages.jsonl.xz",
        "Markdown (kubernetes)": inputs.vault("kubernetes"),
        "text (mwlwiki's pages)": _text_files(inputs),
        "INEX XML": _inex_files(inputs),
        **({"HTML": inputs.asked.html} if inputs.asked.html else {}),
    }
    for name, collection in collections.items():
        seconds = inputs.index_seconds(collection)
        index = linkwright.open(collection).index()
        size = sum(len(index.page(n).text.encode()) for n in range(len(index))) / 1e6
        what = f"Index {name}, {len(index):,} pages, {size:.0f} MB"
        yield Row(what, seconds, "indexing mwlwiki", inputs.index_seconds(inputs.mwlwiki))


def mention_database(inputs):
    program = shutil.which(inputs.asked.wikipedia2vec)
    if not program:
        raise Unavailable("wikipedia2vec is not installed; give its command with --wikipedia2vec")
    pages, words, mentions = (inputs.scratch / name for name in ("db", "dictionary", "mentions"))
    peer = command(program, "build-dump-db", inputs.mwlwiki, pages)
    peer += command(program, "build-dictionary", pages, words)
    peer += command(program, "build-mention-db", pages, words, mentions)
    seconds = inputs.index_seconds(inputs.mwlwiki)
    yield Row("Index mwlwiki", seconds, "wikipedia2vec's mention database", peer)


def grown_100_times(inputs):
    dump, tenth = inputs.grown("mwl", 100), inputs.index_seconds(inputs.grown("mwl", 10))
    with peak_memory() as (watch, samples):
        seconds = inputs.index_seconds(dump, watch=watch)
    yield Row("Index mwlwiki × 100", seconds, "indexing mwlwiki × 10", tenth, 12)
    peak, large = max(samples) / 1e9, linkwright.open(dump)
    yield fact("Its memory, mapped files aside", f"{peak:.2f} GB", judged("≤ 2 GB", peak <= 2))
    size = sum(path.stat().st_size for path in large.index().folder.iterdir())
    yield fact("Its size on disk", f"{size / 1e9:.2f} GB")
    for verb in ("suggest", "incoming"):
        calls = [getattr(wiki, verb) for wiki in (large, inputs.wiki)]
        times = typical_in_turns(calls, inputs.sample)
        what = f"`{verb}`, one page of mwlwiki × 100 (Python)"
        yield Row(what, times[0], "the same in mwlwiki", times[1], 2)
    large.clear_index()


def _text_files(inputs):
    folder = inputs.scratch / "text"
    folder.mkdir()
    for number, text in enumerate(inputs.texts):
        (folder / f"{number}.txt").write_text(text, "utf-8")
    return folder


def _inex_files(inputs):
    folder = inputs.scratch / "inex"
    folder.mkdir()
    articles = sorted(inputs.data.glob("formats/inex/*.xml")) * _INEX_COPIES
    for number, article in enumerate(articles, 1):
        xml = article.read_text("utf-8").replace(f"<id>{article.stem}<", f"<id>{number}<")
        (folder / f"{number}.xml").write_text(xml, "utf-8")
    return folder
