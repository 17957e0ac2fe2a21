"""The verbs that work from a built index."""

import shutil
from functools import partial

import bm25s
import mwparserfromhell

import linkwright
from benchmarks.suite.measure import LINKWRIGHT, Row, command, in_turns, seconds, typical


def suggest(inputs):
    def parse():
        for text in inputs.texts:
            mwparserfromhell.parse(text)

    methods = ("iclm", "gpnm", "hybrid", "learned")
    calls = [partial(inputs.wiki.suggest, method=method) for method in methods]
    line = partial(command, *LINKWRIGHT, "suggest", inputs.mwlwiki, "--format", "jsonl")
    *in_python, parsing, as_command = in_turns(*calls, parse, line)
    against = "mwparserfromhell, parsing them", parsing
    for method, taken in zip(methods, in_python, strict=True):
        goal = 0.5 if method == "learned" else None
        yield Row(f"`suggest`, all of mwlwiki, {method} (Python)", taken, *against, goal)
    yield Row("`suggest`, all of mwlwiki (command)", as_command, *against, 0.35)
    clicks = _clickstream(inputs)
    inputs.wiki.suggest(inputs.usual_page, method="clicks", clicks=clicks)
    taken = typical(inputs.wiki.suggest, inputs.sample, method="clicks", clicks=clicks)
    plain = typical(inputs.wiki.suggest, inputs.sample, method="iclm")
    yield Row("`suggest`, one page, clicks (Python)", taken, "iclm", plain)


def entry_points(inputs):
    def taken(entry):
        return seconds(inputs.wiki.suggest, inputs.sample, entry=entry)

    taken("auto")  # Its kernels are loaded.
    top = taken("top")
    for entry in ("auto", "terms", "window"):
        what = f"`suggest`, {len(inputs.sample)} pages, entry {entry} (Python)"
        yield Row(what, taken(entry), "entry top", top)


def incoming(inputs):
    peer, quietly = bm25s.BM25(k1=1.2, b=0.75), {"show_progress": False}

    def tokens(texts):
        return bm25s.tokenize(texts, stopwords=None, **quietly)

    building = seconds(lambda: peer.index(tokens(inputs.texts), **quietly))
    indexing = inputs.index_seconds(inputs.mwlwiki)
    yield Row("Index mwlwiki", indexing, "bm25s, from texts in memory", building)
    query = typical(lambda title: peer.retrieve(tokens(title), k=15, **quietly), inputs.sample)
    for method in ("bm25", "learned"):
        taken = typical(inputs.wiki.incoming, inputs.sample, method=method)
        what = f"`incoming`, one page, {method} (Python)"
        yield Row(what, taken, "bm25s, which finds no anchors", query)


def evaluate(inputs):
    line = [*LINKWRIGHT, "evaluate", inputs.mwlwiki, "--topics"]
    against = "indexing it", inputs.index_seconds(inputs.mwlwiki)
    command(*line, "2", "--task", "all")  # Its own kernels are compiled.
    yield Row("`evaluate` mwlwiki, 400 topics", command(*line, "400"), *against, 10)
    for topics, options in (
        ("400", "--task entry"),
        ("400", "--task incoming --method bm25"),
        ("100", "--task incoming --method learned"),
    ):
        taken = command(*line, topics, *options.split())
        yield Row(f"`evaluate {options}`, {topics} topics", taken, *against)


def apply_and_report(inputs):
    site = shutil.copytree(inputs.vault("kubernetes"), inputs.scratch / "written")
    indexing, linker = inputs.index_seconds(site), linkwright.open(site)
    linker.report()
    yield Row("`report` kubernetes", command(*LINKWRIGHT, "report", site), "indexing it", indexing)
    links = linker.suggest(min_score=0)
    what = f"`apply`, {len(links):,} links in kubernetes"
    yield Row(f"{what}, as a diff (Python)", seconds(linker.apply, links), "indexing it", indexing)
    taken = seconds(linker.apply, links, write=True)
    yield Row(f"{what}, written (Python)", taken, "indexing it", indexing)
    yield Row("`undo` of that (Python)", seconds(linker.undo), "indexing it", indexing)
    indexing = inputs.index_seconds(inputs.mwlwiki)
    taken = command(*LINKWRIGHT, "report", inputs.mwlwiki)
    yield Row("`report` mwlwiki", taken, "indexing it", indexing)


def _clickstream(inputs):
    """Ten clicks on every link. Only the time matters here."""
    index, path = inputs.wiki.index(), inputs.scratch / "clicks.tsv"
    links, names = index.tables.prose_links, [n.replace(" ", "_") for n in index.ids.strings()]
    pairs = zip(links.owners(), links.items, strict=True)
    path.write_text("".join(f"{names[a]}\t{names[b]}\tlink\t10\n" for a, b in pairs), "utf-8")
    return path
