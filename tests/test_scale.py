"""What only a large collection would meet, brought within reach of a small one."""

import bz2
import json
import time

import indexed_bzip2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import EXAMPLE, pairs, write_dump, write_files

import linkwright
from linkwright.index.arrays import ArrayStore, Csr, among, highest, rows_of
from linkwright.index.dictionary import merge_range
from linkwright.index.invert import Inversion, invert, spill
from linkwright.index.match import hits_in
from linkwright.index.pages import PackedPages, pack_pages
from linkwright.index.reading import read
from linkwright.index.records import KEYED_SENSE, PAGE_COUNTS, SENSE, WEIGHTED, WORD_COUNTS
from linkwright.index.word_counts import load_word_counts
from linkwright.runtime.processes import shared_pool
from linkwright.runtime.workers import Workers
from linkwright.text.hashing import keys_of


def arrays_of(index):
    """The words' counts are spelled out, since which share a row depends on the merge."""
    counts, files = index.tables.word_counts, index.folder.glob("*.npy")
    arrays = {path.name: path.read_bytes() for path in files if "word_counts" not in path.name}
    return arrays | {"word_counts": counts.distinct[counts.rows].tolist()}


def wiki(tmp_path):
    pages = {
        f"Topic {n}": f"[[Topic {n * 7 % 300}|name {n % 9}]] is topic {n // 2}, word{n % 31}."
        for n in range(300)
    }
    return write_dump(tmp_path, pages)


def test_the_index_is_the_same_in_many_small_pieces(tmp_path, monkeypatch):
    whole = linkwright.open(wiki(tmp_path), index=tmp_path / "whole", workers=1).index()
    monkeypatch.setattr("linkwright.index.build._BYTES_A_MERGE", 2000)
    monkeypatch.setattr("linkwright.index.invert.ITEMS_IN_MEMORY", 50)
    monkeypatch.setattr("linkwright.index.arrays._BUCKETS_IN_MEMORY", 16)
    pieces = linkwright.open(wiki(tmp_path), index=tmp_path / "pieces", workers=3).index()
    assert arrays_of(pieces) == arrays_of(whole)


def test_every_task_may_run_twice_at_once(tmp_path, monkeypatch):
    once = linkwright.open(wiki(tmp_path), index=tmp_path / "once").index()
    results = Workers._results

    def doubled(self, tasks):
        yield from list(results(self, (task for task in tasks for _ in range(2))))[::2]

    monkeypatch.setattr(Workers, "_results", doubled)
    monkeypatch.setattr(Workers, "for_job", lambda self, is_large: self)
    while not shared_pool(2).is_ready():
        time.sleep(0.05)
    twice = linkwright.open(wiki(tmp_path), index=tmp_path / "twice", workers=2).index()
    assert arrays_of(twice) == arrays_of(once)


@given(st.lists(st.lists(st.lists(st.integers(0, 4999), unique=True), min_size=1), min_size=1))
def test_inverting_against_a_sort(tmp_path_factory, shards):
    index, first, spills, expected = ArrayStore(tmp_path_factory.mktemp("index")), 0, [], []
    index.save(words=np.zeros(5000, np.uint8))
    for pages in shards:
        items = [
            (row, page, (row + page) % 256)
            for page, rows in enumerate(pages, first)
            for row in rows
        ]
        bounds = np.cumsum([0, *map(len, pages)])
        lists = Csr(bounds, np.array([(row, weight) for row, _, weight in items], WEIGHTED))
        spills.append(index.folder / str(first))
        ArrayStore(spills[-1]).save(postings=spill(lists, first, 5000))
        first, expected = first + len(pages), expected + items
    invert(Inversion("", "postings", "words"), spills, index.folder)
    postings = index.csr("postings")
    found = zip(postings.owners().tolist(), postings.items.tolist(), strict=True)
    assert [(row, *item) for row, item in found] == sorted(expected)


@pytest.mark.parametrize(
    "array", [np.zeros(0, SENSE), np.ones(3, SENSE), np.ones((2, 0)), np.eye(4)[:, ::2]]
)
def test_numpy_reads_the_arrays_too(tmp_path, array):
    store = ArrayStore(tmp_path)
    store.save(saved=array)
    for loaded in (np.load(store.path("saved")), store.load("saved"), store.map("saved")):
        assert (loaded.dtype, loaded.shape) == (array.dtype, array.shape)
        assert loaded.tobytes() == array.tobytes()


def test_words_with_equal_counts_share_a_row(tmp_path):
    pages = {"A": "kea kea moa tui weka", "B": "kea ruru " + " ".join(f"w{n}" for n in range(99))}
    tables = linkwright.open(write_dump(tmp_path, pages)).index().tables
    rows = rows_of(tables.words, keys_of(["kea", "moa", "tui", "weka", "ruru", "unheard"]))
    counts = tables.word_counts.of(rows)[["pages", "uses"]].tolist()
    assert counts == [(2, 3), (1, 1), (1, 1), (1, 1), (1, 1), (0, 0)]
    assert len(tables.word_counts.distinct) < 10


def test_wide_offsets_give_the_same_links(tmp_path, monkeypatch):
    narrow = linkwright.open(dump := wiki(tmp_path), index=tmp_path / "narrow", workers=1)
    links = narrow.suggest(method="gpnm")
    for module in ("arrays", "invert"):
        monkeypatch.setattr(f"linkwright.index.{module}.offset_type", lambda items: np.int64)
    wide = linkwright.open(dump, index=tmp_path / "wide", workers=1)
    assert [own.index().tables.mentions.offsets.itemsize for own in (narrow, wide)] == [4, 8]
    assert wide.suggest(method="gpnm") == links != []


@given(st.lists(st.integers(0, 5)), st.integers(0, 12))
def test_the_highest_against_a_stable_sort(scores, most):
    expected = sorted(range(len(scores)), key=lambda place: -scores[place])[:most]
    assert highest(np.array(scores, float), most).tolist() == expected


@given(st.lists(st.integers(-1, 5)), st.lists(st.integers(-1, 5)))
def test_among_against_a_set(listed, values):
    found = among(np.array(sorted(listed), int), np.array(values, int))
    assert found.tolist() == [value in listed for value in values]


def test_bounds_go_past_32_bits(tmp_path):
    stores = [ArrayStore(tmp_path / name) for name in "abc"]
    for store in stores:
        store.save(texts=Csr(np.array([0, 2**31 - 1], np.int32), np.zeros(0, np.uint8)))
    ArrayStore(tmp_path).join_csr("texts", stores)
    assert ArrayStore(tmp_path).csr("texts").offsets.tolist() == [n * (2**31 - 1) for n in range(4)]


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("index.arrays.MOST_ROWS", 10, "at most 10 pages"),
        ("index.arrays.MOST_ROWS", 100, "at most 100 senses"),
        ("text.hashing.MOST_CODE_POINTS", 100, "over 100 characters"),
    ],
)
def test_what_32_bits_cannot_hold_is_refused(monkeypatch, limit, value, message):
    monkeypatch.setattr(f"linkwright.{limit}", value)
    with pytest.raises(linkwright.LinkwrightError, match=message):
        linkwright.open(EXAMPLE).index()


def test_one_anchor_for_thousands_of_pages_with_one_title(tmp_path):
    size = 5000
    links = ([{"target": str(n * 7 % size), "start": 0, "end": 4}] for n in range(size))
    rows = [{"id": n, "title": "Same", "text": "same", "links": to} for n, to in enumerate(links)]
    write_files(tmp_path, {"pages.jsonl": "\n".join(map(json.dumps, rows))})
    tables = linkwright.open(tmp_path / "pages.jsonl").index().tables
    linked = tables.dictionary.senses.items["target"][tables.page_senses.items]
    assert np.array_equal(linked, tables.page_senses.owners() * 7 % size)
    assert len(linked) == 2 * (size - 2)


def test_one_word_repeated(tmp_path):
    pages = {" ".join(["Kea"] * size): "x" for size in range(1, 13)} | {"Long": "kea " * 20_000}
    linker = linkwright.open(write_dump(tmp_path, pages))
    tables = linker.index().tables
    assert tables.postings.items["weight"].max() == 255
    assert (tables.mentions.items == 12).sum() == 12 * 3
    assert pairs(linker.suggest("Long", method="gpnm"))[0][1] == " ".join(["Kea"] * 12)


def test_there_is_at_least_one_worker():
    with pytest.raises(linkwright.UsageError):
        Workers(0)


@pytest.mark.parametrize("suffix", ["", ".bz2", ".gz"])
def test_a_part_that_was_never_downloaded(tmp_path, suffix):
    write_files(wiki(tmp_path).parent, {f"wiki2.xml{suffix}": ""})
    with pytest.raises(linkwright.LinkwrightError, match=r"wiki2\.xml.*truncated"):
        linkwright.open(tmp_path).index()


@pytest.mark.parametrize("workers", [1, 3])
def test_one_bzip2_stream_is_unpacked_by_as_many_workers_as_asked(tmp_path, monkeypatch, workers):
    asked, unpack = [], indexed_bzip2.open

    def spy(file, parallelization):
        asked.append(parallelization)
        return unpack(file, parallelization)

    monkeypatch.setattr(indexed_bzip2, "open", spy)
    write_files(tmp_path, {"wiki.xml.bz2": bz2.compress(wiki(tmp_path).read_bytes())})
    assert len(linkwright.open(tmp_path / "wiki.xml.bz2", workers=workers).index()) == 300
    assert asked == [workers]


def test_a_count_stays_at_the_most_that_32_bits_hold(tmp_path):
    counts, most = np.zeros(2, WORD_COUNTS), 2**31 - 1
    counts["pages"] = most - 1, 5
    stores = [ArrayStore(tmp_path / name) for name in "ab"]
    for store in stores:
        store.save(word_keys=np.array([7, 9]), word_counts=counts)
        store.save(sense_keys=np.zeros(0, np.int64), senses=np.zeros(0, KEYED_SENSE))
    folders = [store.folder for store in stores]
    ArrayStore(tmp_path).save(pages=np.zeros(0, PAGE_COUNTS))
    merge_range((0, 10), folders, folders, tmp_path, tmp_path)
    assert load_word_counts(ArrayStore(tmp_path)).of([0, 1])["pages"].tolist() == [most, 10]


def test_a_large_sieve_finds_the_same_phrases():
    index = linkwright.open(EXAMPLE).index()
    small = index.tables.dictionary
    bloom = np.tile(small.bloom, (16 << 20) // len(small.bloom))
    bloom.flags.writeable = False
    tokens = read(index.formats.scan([index.page(index.number_of("moons/Europa.md"))])).tokens
    hits = hits_in(small._replace(bloom=bloom, prefixes=bloom), tokens)
    assert hits.tolist() == hits_in(small, tokens).tolist()
    assert hits["size"].max() > 1


def test_pages_without_a_word(vault):
    linker = vault({"Kea.md": "...", "Kakapo.md": "`x + 1`"})
    assert not len(linker.index().tables.words.keys)
    draft = linkwright.Page("New", "A kakapo is a parrot.", "markdown")
    assert pairs(linker.suggest(draft=draft, min_score=0)) == [("kakapo", "Kakapo.md")]


@given(st.lists(st.lists(st.tuples(st.text(), st.sampled_from([0, 1, 9000])), max_size=6)))
def test_packed_pages_come_back_from_any_shards(shards):
    shards = [[linkwright.Page("p", text * n, "text", "a\nb") for text, n in own] for own in shards]
    packed = [pack_pages(own) for own in [[], *shards]]
    sizes = np.concatenate([[0], *(np.diff(own.offsets) for own in packed)])
    joined = PackedPages(Csr(sizes.cumsum(), np.concatenate([own.items for own in packed])))
    pages = [page for own in shards for page in own]
    assert [joined.page(number, "p") for number in range(len(pages))] == pages
