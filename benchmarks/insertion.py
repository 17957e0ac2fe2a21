"""Links with no mention: delete real links' sentences, then rank pages and paragraphs for them.

    python benchmarks/insertion.py [--fit] COLLECTION...

A collection is a folder or a dump. Each is copied without the sentences, and indexed afresh, so
that no count remembers them. `--fit` prints the weights that suit these collections best.
"""

import random
import re
import shutil
import sys
import tempfile
from bisect import bisect_left, bisect_right
from collections import defaultdict
from pathlib import Path

import numpy as np
from lxml import etree
from scipy.optimize import minimize

import linkwright
from linkwright.index.holdout import Holdout
from linkwright.index.view import stored_query
from linkwright.rank.baselines.bm25 import K1, B, search
from linkwright.rank.filters import is_source
from linkwright.rank.related import pages, paragraphs, topics
from linkwright.runtime.files import open_bytes
from linkwright.settings import Exclusions
from linkwright.text.roles import MASKED, PROSE, ROLE
from linkwright.text.search import terms_of

MOST_TARGETS, TARGET_SHARE, MOST_SOURCES, DEPTH = 300, 0.3, 5, 250
DRAWS = 4
"""One draw from a small wiki has some 60 paragraphs, too few to tell two systems apart."""
SENTENCE_END = re.compile(r"[.!?](?=\s)|[。．！？।\n]")
DECAY = 0.002
SYSTEMS = ("ours", "bm25 title", "bm25 lead")


def choose_targets(index, seed):
    """A seeded sample of the pages that have a few links in, as an orphan would come to."""
    linked = np.diff(index.tables.prose_backlinks.offsets)
    eligible = np.flatnonzero((linked > 0) & (linked <= MOST_SOURCES)).tolist()
    count = min(MOST_TARGETS, round(TARGET_SHARE * len(index)), len(eligible))
    return random.Random(seed).sample(eligible, count)


def without_sentences(query, targets):
    """The page's text less each sentence that links to a target, and where each target's were."""
    text, batch = query.page.text, query.reading.batch
    roles, stops = batch.roles & ROLE, [0]
    for stop in SENTENCE_END.finditer(text):
        if roles[stop.start()] == (MASKED if stop[0] == "\n" else PROSE):
            stops.append(stop.start() if stop[0] == "\n" else stop.end())
    stops.append(len(text))
    # Only what is seen goes, and the links: the markup of lists and templates stays.
    is_seen = roles[:-1] != MASKED
    for start, end in batch.links[["start", "end"]].tolist():
        is_seen[start:end] = True
    is_gone, places = np.zeros(len(text), bool), defaultdict(list)
    for link, target in zip(batch.links, query.targets.tolist(), strict=True):
        if target in targets:
            start = stops[bisect_right(stops, link["start"]) - 1]
            end = stops[bisect_left(stops, link["end"])]
            is_gone[start:end] = is_seen[start:end]
            places[target] += [int(link["start"])] * bool(link["in_prose"])
    kept = "".join(sign for sign, gone in zip(text, is_gone.tolist(), strict=True) if not gone)
    return kept, {target: [at - is_gone[:at].sum() for at in own] for target, own in places.items()}


def copy_with(collection, texts, scratch):
    """A copy of the collection in which these pages have these texts."""
    if collection.is_dir():
        # The site's settings may lie above its pages.
        root = next(
            (up for up in collection.parents[:3] if any(up.glob("LICEN[CS]E*"))), collection
        )
        copy = shutil.copytree(root, scratch / "site") / collection.relative_to(root)
        for page_id, text in texts.items():
            (copy / page_id).write_text(text, "utf-8", newline="")
        return copy
    with open_bytes(collection) as dump:
        tree = etree.parse(dump, etree.XMLParser(huge_tree=True))
    for page in tree.iter("{*}page"):
        if (title := page.findtext("{*}title")) in texts:
            page.find("{*}revision/{*}text").text = texts[title]
    tree.write(scratch / "dump.xml", encoding="utf-8")
    return scratch / "dump.xml"


def make_task(collection, seed, scratch):
    """The index without the sentences; and by target, then by source, where they stood."""
    index = linkwright.open(collection, index=scratch / "before").workspace.snapshot().index
    targets, texts, truth = set(choose_targets(index, seed)), {}, defaultdict(dict)
    for source in sorted({s for t in targets for s in index.tables.backlinks.of(t).tolist()}):
        query = stored_query(Holdout(index), source)
        texts[query.page.id], places = without_sentences(query, targets - {source})
        for target, own in places.items():
            if own and is_source(query, Exclusions()):
                truth[index.ids.string(target)][query.page.id] = own
    copy = copy_with(collection, texts, scratch)
    after = linkwright.open(copy, index=scratch / "after").workspace.snapshot().index
    number = after.number_of
    numbered = defaultdict(dict)
    for target, sources in truth.items():
        for source, places in sources.items():
            # A page that loses all its text may be a page no more.
            if None not in (number(target), number(source)):
                numbered[number(target)][number(source)] = places
    return after, numbered


def queries_for(holdout, target):
    """What BM25 searches for: the title; and the title with the first paragraph."""
    query, title = stored_query(holdout, target), holdout.index.titles.string(target)
    firsts, ends = paragraphs.paragraphs_of(query.reading)
    lead, tokens = range(firsts[0], ends[0]) if len(firsts) else (), query.reading.tokens
    words = (query.page.text[tokens.start[at] : tokens.end[at]] for at in lead)
    return title, " ".join([title, *words])


def bm25_of_paragraphs(tokens, firsts, ends, words):
    keys, wanted = tokens.words["key"][tokens.word], np.unique(terms_of(words).keys)
    counts = np.array(
        [(keys[a:b, None] == wanted).sum(0) for a, b in zip(firsts, ends, strict=True)]
    )
    spread, lengths = (counts > 0).sum(0), (ends - firsts) / (ends - firsts).mean()
    idf = np.log(1 + (len(firsts) - spread + 0.5) / (spread + 0.5))
    return (idf * counts * (K1 + 1) / (counts + K1 * (1 - B + B * lengths[:, None]))).sum(1)


def rank_of(is_true):
    """The rank of the first true answer."""
    return is_true.argmax() + 1 if is_true.any() else np.inf


def trials(index, truth):
    """For each target and each of its links: the task, each system's rank, and our features."""
    for target, sources in truth.items():
        holdout = Holdout(index, into=target)
        searches, topic = queries_for(holdout, target), topics.topic_of(holdout, target)
        lists = [pages.related_pages(holdout, target).pages]
        lists += [search(index, words, DEPTH + 1)[0] for words in searches]
        ranks = [rank_of(np.isin(found[found != target], list(sources))) for found in lists]
        found, features = pages.describe_pages(holdout, target)
        yield "pages", ranks, features, np.isin(found, list(sources))
        for source, places in sources.items():
            query = stored_query(Holdout(index), source)
            firsts, ends = paragraphs.paragraphs_of(query.reading)
            is_true = holds_any(query, firsts, ends, places)
            if len(firsts) > 1 and is_true.any():
                features = paragraphs.describe_paragraphs(query, topic, firsts, ends)
                scores = [features @ paragraphs.weights_for(index)]
                scores += [
                    bm25_of_paragraphs(query.reading.tokens, firsts, ends, s) for s in searches
                ]
                ranks = [rank_of(is_true[np.argsort(-own, stable=True)]) for own in scores]
                yield "paragraphs", ranks, features, is_true


def holds_any(query, firsts, ends, places):
    """Which paragraphs share a line with one of these offsets."""
    text, tokens = query.page.text + "\n", query.reading.tokens
    lines = [(text.rfind("\n", 0, at), text.find("\n", at)) for at in places]
    starts, stops = tokens.start[firsts], tokens.end[ends - 1]
    return np.any([(starts < end) & (start < stops) for start, end in lines], axis=0)


def fitted(groups):
    """The weights that maximise the root of the softmax's chance of a true answer.

    Unlike the logarithm, the root lets hopeless cases go. Each collection counts alike.
    """
    cases = [(x, y, 1 / len(own)) for own in groups for x, y in own if y.any()]
    features, truth = (np.concatenate([case[at] for case in cases]) for at in (0, 1))
    sizes, shares = np.array([len(y) for _, y, _ in cases]), np.array([case[2] for case in cases])
    starts = sizes.cumsum() - sizes

    def loss(weights):
        odds = np.exp(features @ weights)
        total, true = np.add.reduceat(odds, starts), np.add.reduceat(odds * truth, starts)
        gains = shares * np.sqrt(true / total)
        pulls = gains.repeat(sizes) * odds * (1 / total.repeat(sizes) - truth / true.repeat(sizes))
        return DECAY * weights @ weights - 2 * gains.sum(), 2 * DECAY * weights + pulls @ features

    return minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x


def show(name, task, ranks):
    """Hits@3 for pages, of which three are shown, and Hits@1 for paragraphs."""
    ranks, cut = np.array(ranks), 3 if task == "pages" else 1
    cells = zip(SYSTEMS, (1 / ranks).mean(0), (ranks <= cut).mean(0), strict=True)
    figures = (f"{system}: MRR {mrr:.3f} Hits@{cut} {hits:.3f}" for system, mrr, hits in cells)
    print(f"{name:24} {task:10} {len(ranks):4}", *figures, sep="  ", flush=True)


def main(*arguments):
    examples = defaultdict(list)
    for collection in (Path(name).resolve() for name in arguments if name != "--fit"):
        done = []
        for seed in range(DRAWS):
            with tempfile.TemporaryDirectory() as scratch:
                done += trials(*make_task(collection, seed, Path(scratch)))
        for task in ("pages", "paragraphs"):
            own = [trial[1:] for trial in done if trial[0] == task]
            show("/".join(collection.parts[-2:])[-24:], task, [ranks for ranks, *_ in own])
            examples[task].append([example for _, *example in own])
    if "--fit" in arguments:
        for task, names in (("pages", pages.SIGNALS), ("paragraphs", paragraphs.WEIGHTS)):
            print(dict(zip(names, fitted(examples[task]).round(2).tolist(), strict=True)))


if __name__ == "__main__":
    main(*sys.argv[1:])
