"""Each answer here can be worked out by hand from the pages above it."""

import math

import pytest
from samples import pairs, write_dump, write_files

import linkwright
from linkwright.rank.baselines import bm25

WIKI = {
    "Kea": "A parrot.",
    "Southern Alps": "Mountains.",
    "Snow": "Frozen.",
    "Tree line": "A limit.",
    "One": "A [[kea]] in the [[Southern Alps]], [[Tree line|above the trees]].",
    "Two": "A [[kea]] above the trees.",
    "Three": "A kea above the trees, in the [[Southern Alps]].",
    "Four": "A kea above the trees.",
    "Topic": "Snow, a kea, the Southern Alps, above the trees.",
}
CLICKS = (
    "other-search\tOne\texternal\t10\n"
    "other-search\tTwo\texternal\t20\n"
    "One\tThree\tother\t30\n"
    "other-empty\tTopic\texternal\t1000\n"
    "One\tKea\tlink\t4\n"
    "Two\tKea\tlink\t2\n"
    "One\tSouthern_Alps\tlink\t1\n"
    'Gone\t"Quoted\tlink\t9\n'
)


@pytest.fixture
def wiki(tmp_path):
    return linkwright.open(write_dump(tmp_path, WIKI))


def scores(links, end="target"):
    return pytest.approx({getattr(link, end): link.score for link in links}, rel=1e-4)


def test_hybrid_adds_name_length_to_a_share_of_gammas_range(wiki):
    # γ is 2/2, 2/4 and 1/4, and the longest mined anchor has 3 terms: 3/4 ÷ 3 = 1/4 a term.
    expected = {"Southern Alps": 2 + 2 / 4, "Kea": 1 + 1 / 4, "Snow": 1, "Tree line": 3 / 4}
    assert scores(wiki.suggest("Topic", method="hybrid")) == expected


@pytest.mark.parametrize(
    "saved",
    [
        CLICKS.encode(),
        CLICKS.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        f"prev\tcurr\ttype\tn\n{CLICKS}".encode("utf-16"),
    ],
)
def test_clicks_weigh_gamma_by_clicks_a_view(wiki, tmp_path, saved):
    clicks = write_files(tmp_path, {"clicks.tsv": saved}) / "clicks.tsv"
    expected = {"Kea": 2 / 4 * 6 / 60, "Southern Alps": 2 / 2 * 1 / 40}
    assert scores(wiki.suggest("Topic", method="clicks", clicks=clicks)) == expected


def test_clicks_leave_out_the_pages_own_clicks_and_views(wiki, tmp_path):
    clicks = write_files(tmp_path, {"clicks.tsv": CLICKS}) / "clicks.tsv"
    links = wiki.suggest(
        draft=linkwright.Page("One", "A kea.", "wikitext"), method="clicks", clicks=clicks
    )
    assert scores(links) == {"Kea": 1 / 4 * 2 / 1050}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("One,Kea,link,4", "line 9: a row has 4 columns"),
        ("One\tKea\tlink\t1,5", "line 9: n is a count"),
        ("One\tKea\t4\tlink", "line 9: the type"),
    ],
)
def test_a_bad_clickstream_row_is_named(wiki, tmp_path, row, message):
    clicks = write_files(tmp_path, {"clicks.tsv": CLICKS + row}) / "clicks.tsv"
    with pytest.raises(linkwright.LinkwrightError, match=message):
        wiki.suggest(method="clicks", clicks=clicks)


def test_clicks_need_their_file(wiki):
    with pytest.raises(linkwright.UsageError, match="--clicks FILE"):
        wiki.suggest(method="clicks")


@pytest.fixture
def parrots(tmp_path):
    pages = {
        "Kea parrot": "bird",
        "A": "kea kea parrot",
        "B": "one parrot",
        "C": "[[Kea parrot]] here too",
        "D": "nothing at all to see",
    }
    return linkwright.open(write_dump(tmp_path, pages))


def test_bm25(parrots):
    def term(pages_with_word, count, length):
        rarity = math.log(1 + (5 - pages_with_word + 0.5) / (pages_with_word + 0.5))
        return rarity * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * length / 3))

    links = parrots.incoming("Kea parrot", method="bm25")
    assert scores(links, "source") == {"A": term(2, 2, 3) + term(3, 1, 3), "B": term(3, 1, 2)}
    assert [(x.anchor, x.start, x.end) for x in links] == [("kea parrot", 4, 14), (None,) * 3]
    assert len(parrots.incoming("Kea parrot", method="bm25", limit=1)) == 1
    assert len(parrots.incoming("Kea parrot", method="bm25", min_score=1)) == 1


def test_a_very_common_word_only_adds_to_what_rarer_ones_found(parrots):
    index = parrots.index()
    pages, whole = bm25.search(index, "kea parrot", 9)
    capped = bm25.search(index, "kea parrot", 9, most_postings=2)
    assert [array.tolist() for array in capped] == [pages[:2].tolist(), whole[:2].tolist()]
    assert [len(bm25.search(index, query, 9)[0]) for query in ("", "?", "moa")] == [0, 0, 0]


def test_incoming_defaults_to_orphans_and_anchors_only_on_linkable_words(vault):
    linker = vault({"Kea.md": "x", "Moa.md": "x", "a.md": "[a kea](Moa.md), `kea`, a Kea, a moa"})
    links = [link for link in linker.incoming(method="bm25") if link.source == "a.md"]
    assert pairs(links) == [("Kea", "Kea.md")]


def test_a_method_of_the_other_direction_is_refused(wiki):
    with pytest.raises(linkwright.UsageError, match="bm25, learned"):
        wiki.incoming(method="iclm")
    with pytest.raises(linkwright.UsageError, match="iclm, gpnm"):
        wiki.suggest(method="bm25")
