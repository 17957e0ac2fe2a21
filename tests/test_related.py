import pytest

from linkwright.output.rows import as_dict

PAGES = {
    "Kea.md": "An alpine parrot that nests in beech forest and steals from skiers.\n",
    "Alps.md": (
        "# Alps\n\nThe range was raised by two plates that meet.\n\n## Wildlife\n\n"
        "One alpine parrot lives here. It nests\nin the beech forest.\n\n"
        "## Travel\n\nTwo roads and a railway cross the range.\n"
    ),
    "Skiing.md": "Lifts open in June for all the skiers.\n",
    "Beech.md": "A tree that makes up most of the forest.\n",
    "Ferry.md": "It crosses the strait four times a day.\n",
    "Harbour.md": "Ships unload coal here four times a week.\n",
    "Empty.md": "",
}


def test_an_orphan_that_no_text_mentions_gets_three_pages_and_their_paragraphs(vault):
    links = vault(PAGES).incoming("Kea")
    assert [link.source for link in links[:1]] == ["Alps.md"]
    assert {link.source for link in links[1:]} == {"Beech.md", "Skiing.md"}
    assert all(link.anchor is None and link.paragraph and link.why for link in links)
    start, end, section = as_dict(links[0])["paragraph"].values()
    assert (
        PAGES["Alps.md"][start:end] == "One alpine parrot lives here. It nests\nin the beech forest"
    )
    assert (section, links[0].context) == ("Wildlife", "One alpine parrot lives here.")


@pytest.mark.parametrize("ferry", ["A Kea flew over it.\n", "A [bird](Kea.md) flew over it.\n"])
def test_a_page_with_a_mention_or_a_link_gets_no_places(vault, ferry):
    assert all(link.anchor for link in vault(PAGES | {"Ferry.md": ferry}).incoming("Kea"))


def test_places_heed_the_limit_the_threshold_and_rejections(vault):
    linker = vault(PAGES)
    assert len(linker.incoming("Kea", limit=1)) == 1
    assert linker.incoming("Kea", min_score=0.5) == []
    linker.reject("Alps", "Kea")
    sources = {link.source for link in linker.incoming("Kea")}
    assert len(sources) == 3
    assert sources.isdisjoint({"Alps.md", "Empty.md"})


def test_a_paragraph_with_other_forms_of_the_targets_words_is_the_place(vault):
    roads, birds = "Two roads cross over there.\n\n", "Mischievous parrots inhabit mountains.\n\n"
    pages = {
        "Kea.md": "Mountain parrot, known for mischief.\n",
        "Alps.md": 3 * roads + birds + roads,
    }
    [link] = vault(pages).incoming("Kea")
    assert link.context == birds.strip()


def test_a_skipped_section_is_no_place(vault):
    linker = vault(PAGES | {"linkwright.toml": 'skip_sections = ["Wildlife"]'})
    assert linker.incoming("Kea")[0].paragraph.section != "Wildlife"


def test_the_report_names_the_places(vault):
    [finding] = [f for f in vault(PAGES).report(kind="orphan") if f.page == "Kea.md"]
    assert finding.fix.startswith('Mention it in Alps.md (near "One alpine parrot lives here')
    assert finding.fix.count(" or ") == 2
