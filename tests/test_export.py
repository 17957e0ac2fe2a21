"""Dumps as MediaWiki and WikiTeam write them."""

from compression import zstd
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import DUMP_HEAD, dump_xml, pairs, write_files

import linkwright
from linkwright import LinkwrightError
from linkwright.sources.export import Wanted, read_pages

PAGE = """<page>
    <title>{0}</title>
    <ns>0</ns>
    <id>12</id>{redirect}
    <revision>
      <id>34</id>
      <parentid>33</parentid>
      <timestamp>2024-01-01T00:00:00Z</timestamp>
      <contributor>
        <username>{0}</username>
        <id>56</id>
      </contributor>
      <minor />
      <comment>{0}</comment>
      <origin>34</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="9" sha1="abc" xml:space="preserve">{1}</text>
      <sha1>abc</sha1>
    </revision>
  </page>
"""
AWKWARD = ["&", "<", ">", '"', "'", "\n", "\t", " ", "é", "😀", "\x85", "&amp;", "&copy;", "&#65;"]
texts = st.lists(st.sampled_from([*AWKWARD, "lt;", "</text>"])).map("".join)
XML = dump_xml({"Kea": "A bird.", "Alps": "A kea."})


def read(xml):
    return read_pages(xml, Wanted((0,), {}), Path("wiki.xml"), 1)


def batch(title, *revisions, attributes=""):
    """A `<page>` as WikiTeam makes one from the API: no `<redirect>`, and no `<format>`."""
    written = (
        f"<revision><id>{number}</id><timestamp>{year}-01-01T00:00:00Z</timestamp>"
        f"<model>wikitext</model><text>{escape(text)}</text></revision>"
        for year, number, text in revisions
    )
    return f"<page{attributes}><title>{title}</title><ns>0</ns><id>1</id>{''.join(written)}</page>"


def export(*pages):
    return DUMP_HEAD + "\n".join(pages) + "\n</mediawiki>\n"


@given(texts, texts, st.sampled_from(["", "<!-- Only lxml reads this. -->"]))
def test_any_title_and_text_come_back_as_written(title, text, unusual):
    title, text = f"A{title}", f"{text}."
    escaped = (escape(each, {'"': "&quot;"}) for each in (title, text))
    [page] = read(PAGE.format(*escaped, redirect=unusual).encode()).pages
    assert (page.id, page.text, page.wiki_page_id, page.wiki_revision_id) == (title, text, 12, 34)


@pytest.mark.parametrize("text", [b"caf\xe9", b"\0", b"&nbsp;", b"<b>"])
def test_malformed_xml_is_refused_with_its_line(text):
    with pytest.raises(LinkwrightError, match="malformed XML at line 18"):
        read(PAGE.format("Kea", "?", redirect="").encode().replace(b"?", text))


@pytest.mark.parametrize("apart", ["not", "in parts", "in files"])
def test_the_newest_batch_of_a_repeated_page_counts(tmp_path, apart):
    own_namespace = ' xmlns="http://www.mediawiki.org/xml/export-0.10/"'
    first = [
        batch("Kea", (2001, 1, "Old."), (2002, 2, "Older than the next.")),
        batch("Imported", (2009, 3, "Newer, with a lower id.")),
        batch("Nestor", (2001, 4, "Once a page.")),
        batch("Tui", (2001, 5, "#REDIRECT [[Kea]]")),
        batch("Blanked", (2001, 6, "Once had text.")),
        batch("Twice", (2001, 7, "The same.")),
    ]
    second = [
        batch("Kea", (2003, 8, "A bird."), attributes=own_namespace),
        batch("Imported", (2001, 9, "Older.")),
        batch("Nestor", (2002, 10, "#WEITERLEITUNG [[Kea]]")),
        batch("Tui", (2002, 11, "No nestor.")),
        batch("Blanked", (2002, 12, "")),
        batch("Twice", (2001, 7, "The same."), (2001, 7, "")),
    ]
    filler = batch("Help:Filler", (2001, 13, "x" * 3_000_000)).replace("<ns>0", "<ns>12")
    files = {
        "not": {"w.xml": export(*first, *second)},
        "in parts": {"w.xml": export(*first, filler, *second)},
        "in files": {"w1.xml": export(*second), "w2.xml": export(*first)},
    }
    linker = linkwright.open(write_files(tmp_path / "dump", files[apart]))
    assert {name: linker.page(name).text for name in linker.index().ids.strings()} == {
        "Kea": "A bird.",
        "Imported": "Newer, with a lower id.",
        "Tui": "No nestor.",
        "Twice": "The same.",
    }
    assert pairs(linker.suggest(method="gpnm")) == [("nestor", "Kea")]


def test_dumps_of_two_wikis_are_not_mixed(tmp_path):
    files = {"a.xml": XML, "b.xml": XML.replace("wiki.example", "other.example")}
    with pytest.raises(LinkwrightError, match=r"both other\.example/wiki/ and wiki\.example"):
        linkwright.open(write_files(tmp_path / "dumps", files)).index()


def test_a_wikiteam_folder(tmp_path):
    # A stream of unknown size asks for the whole window, as `zstd --long=31` does.
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    packed = packer.compress(XML.encode()) + packer.flush()
    beside = {"index.html": "<p>Main Page</p>", "SpecialVersion.html": "<p>1.39</p>"}
    folder = write_files(tmp_path / "zst", {**beside, "w-20240101-history.xml.zst": packed})
    assert pairs(linkwright.open(folder).suggest(method="gpnm")) == [("kea", "Kea")]
    for damaged in (packed[:-9], packed[:20] + bytes(40)):
        write_files(folder, {"w-20240101-history.xml.zst": damaged})
        with pytest.raises(LinkwrightError, match="truncated or corrupt"):
            linkwright.open(folder).index()
    folder = write_files(tmp_path / "7z", {**beside, "w-20240101-history.xml.7z": b"7z\xbc\xaf"})
    for named in (folder, folder / "w-20240101-history.xml.7z"):
        with pytest.raises(LinkwrightError, match="Unpack it with `7z x`"):
            linkwright.open(named)
    write_files(folder, {"w-20240101-history.xml": XML})
    assert linkwright.open(folder).index().ids.strings() == ["Kea", "Alps"]


def test_a_dump_in_utf32(tmp_path):
    write_files(tmp_path, {"wiki.xml": dump_xml({"Café": "Crème."}).encode("utf-32")})
    assert linkwright.open(tmp_path / "wiki.xml").page("Café").text == "Crème."
