"""Sections and terms as targets, loose matches, and an editor's taste."""

import numpy as np
import pytest
from samples import EXAMPLE, write_files

import linkwright
from linkwright.index.arrays import ABSENT
from linkwright.index.holdout import Holdout
from linkwright.index.view import query_of, stored_query
from linkwright.rank.candidates import find_candidates
from linkwright.rank.learned.features import IN_FOLDERS
from linkwright.rank.learned.stages import first_stage, priors_of, rerank_stage
from linkwright.rank.learned.taste import is_changelog
from linkwright.rank.learned.trees import load_model

API = """# The clock object

Controls time in a test.

## `clock.useFakeTimers(config?)`

Stops the clock, so that a test can move it.

## `clock.advanceBy(ms)`

Moves a stopped clock on.

## `--runInBand`

Runs the tests one after another.
"""
FILLER = {"garden.md": "Plant the beans in spring.", "shop.md": "Buy bread and a new kettle."}
HUGO = {"hugo.toml": "[markup.goldmark.parser]\nautoDefinitionTermID = true\n"}
TERMS = (
    "---\ntitle: Settings\n---\n## All\n\n`cacheDir`\n: For files.\n\n`timeZone`\n: For dates.\n"
)


def query(linker, page_id):
    index = linker.index()
    return query_of(index, linker.page(page_id), index.number_of(page_id))


def entries(links):
    return sorted((link.anchor, link.target, link.entry.fragment) for link in links)


def test_several_entries_of_one_page_are_linked_and_written_once(vault):
    text = "Call `clock.useFakeTimers()` first. Then use `clock.advanceBy(5)` to move on.\n"
    linker = vault(FILLER | {"api.md": API, "guide.md": text})
    links = linker.suggest("guide.md", min_score=0.2)
    assert entries(links) == [
        ("`clock.advanceBy(5)`", "api.md", "clockadvancebyms"),
        ("`clock.useFakeTimers()`", "api.md", "clockusefaketimersconfig"),
    ]
    linker.apply(links, write=True)
    assert linker.page("guide.md").text.count("](api.md#clock") == 2
    assert linker.suggest("guide.md", min_score=0.01) == []


def test_an_entry_is_linked_though_its_page_is_but_not_twice(vault):
    text = (
        "See [this](api.md#--runinband). Pass `--runInBand`, and call `clock.advanceBy()` there.\n"
    )
    linker = vault(FILLER | {"api.md": API, "guide.md": text})
    links = linker.suggest("guide.md", min_score=0)
    assert entries(links) == [("`clock.advanceBy()`", "api.md", "clockadvancebyms")]
    linker.apply(links, write=True)
    assert "[`clock.advanceBy()`](api.md#clockadvancebyms)" in linker.page("guide.md").text


def test_a_section_of_a_linked_page_that_one_word_names_is_not(vault):
    pages = {
        "birds.md": "# Birds\n\n## Parrots\n\nKeas.",
        "trip.md": "[Birds](birds.md): Parrots came.",
    }
    assert vault(FILLER | pages).suggest("trip.md", min_score=0) == []


@pytest.mark.parametrize(("settings", "fragment"), [(HUGO, "timezone"), ({"hugo.toml": ""}, "all")])
def test_a_defined_term_is_linked_as_closely_as_its_site_allows(vault, settings, fragment):
    pages = {"content/settings.md": TERMS, "content/dates.md": "Set `timeZone` to your own.\n"}
    linker = vault(settings | pages)
    links = linker.suggest("content/dates.md", min_score=0.01)
    assert entries(links) == [("`timeZone`", "content/settings.md", fragment)]
    linker.apply(links, write=True)
    assert f"#{fragment}" in linker.page("content/dates.md").text


def loose_anchors(linker, page_id):
    asked = query(linker, page_id)
    found, tokens = find_candidates(asked, loosely=True), asked.reading.tokens
    spans = found.spans[["first", "end"]].tolist()
    return {asked.page.text[tokens.start[first] : tokens.end[end - 1]] for first, end in spans}


def test_a_name_matches_in_another_order_and_inflection(vault):
    pages = {
        "a.md": "# Debugging and testing queries\n\nHow.",
        "b.md": "Read on query debugging here.",
    }
    assert "query debugging" not in loose_anchors(vault(FILLER | {"b.md": pages["b.md"]}), "b.md")
    assert "query debugging" in loose_anchors(vault(FILLER | pages), "b.md")


def test_the_whole_phrase_is_learned_in_any_language(vault):
    pages = {f"{n}.md": f"Lies die [Thema{n} Anleitung](https://example.org) dazu." for n in "ab"}
    pages |= {"prefetch.md": "# Prefetch\n\nLaden.", "c.md": "Lies die Prefetch Anleitung dazu."}
    assert "Prefetch Anleitung" in loose_anchors(vault(pages), "c.md")


def test_cues_are_learned_from_other_pages_alone(vault):
    cued = "Es regnet oft im Land. Siehe [dies](https://example.org). Wir essen Brot und Obst gern."
    text = "Siehe Kakapo. Wir essen Takahe. Siehe [das](https://example.org)."
    birds = {"Kakapo.md": "Ein Vogel.", "Takahe.md": "Ein Vogel.", "note.md": text}

    def cues(pages):
        asked = query(vault(birds | pages), "note.md")
        stage = first_stage(asked, find_candidates(asked), in_folder=True)
        return stage.matrix[:, IN_FOLDERS.index("cue_next")]

    assert np.allclose(cues({}), 1)
    kakapo, takahe = cues({f"{n}.md": cued for n in range(9)})
    assert kakapo > 1 > takahe


def test_other_editions_do_not_crowd_out_a_page(vault):
    codes = [f"l{letter}" for letter in "abcdefghijklmnopqrst"]
    settings = "".join(f'[languages.{code}]\ncontentDir = "content/{code}"\n' for code in codes)
    pages = {f"content/{code}/devops.md": "---\ntitle: DevOps\n---\nWork." for code in codes}
    linker = vault(pages | {"hugo.toml": settings, "content/lt/team.md": "We use DevOps daily."})
    asked = query(linker, "content/lt/team.md")
    targets = find_candidates(asked).candidates["target"].tolist()
    assert list(map(asked.index.ids.string, targets)) == ["content/lt/devops.md"]


@pytest.mark.parametrize(
    ("page_id", "text", "expected"),
    [
        ("CHANGELOG.md", "Words.", True),
        ("release-notes/june.md", "Words.", True),
        ("announce/release-2.8.7.md", "Words.", True),
        ("release-process.md", "Words.", False),
        ("verlauf.md", "".join(f"## 1.{n}.0\n\n### Neu\n\nText.\n\n" for n in range(5)), True),
        ("guide.md", "".join(f"## 1.{n} Step\n\nText.\n\n" for n in range(5)), False),
        ("climate-change.md", "Words.", False),
    ],
)
def test_what_is_a_changelog(vault, page_id, text, expected):
    assert is_changelog(query(vault({page_id: text}), page_id)) == expected


SENTENCE = "The kea lives in the Southern Alps, up high."


@pytest.mark.parametrize(
    "pages",
    [
        {"changelog.md": SENTENCE},
        {"note.md": "We went.\n\n**Southern Alps:**\n\nIt was cold."},
        {"note.md": SENTENCE, "Southern Alps.md": "This page is deprecated."},
        {f"note{n or ''}.md": SENTENCE for n in range(30)},
    ],
    ids=["changelog", "label", "stub", "hub"],
)
def test_taste_keeps_a_link_under_the_default(vault, pages):
    linker, source = vault(FILLER | {"Southern Alps.md": "Peaks."} | pages), next(iter(pages))
    assert linker.suggest(source) == []
    assert [link.anchor for link in linker.suggest(source, min_score=0.01)] == ["Southern Alps"]


@pytest.mark.parametrize(
    ("title", "text", "is_linked"),
    [
        ("System Settings", "Open the System Settings and pick a theme.", True),
        ("System Settings", "Open the macOS System Settings and pick a theme.", False),
        ("Loop", "Each pass of the loop reads one line.", True),
        ("Loop", "The video and its sound loop endlessly.", False),
        ("Loop", "The video will loop until you stop it.", False),
    ],
)
def test_senses_are_told_apart_by_the_sentence(vault, title, text, is_linked):
    linker = vault(FILLER | {f"{title}.md": "Some words about it.", "note.md": text})
    assert bool(linker.suggest("note.md")) == is_linked


@pytest.mark.parametrize("hides_links_into", [False, True])
def test_hidden_links_leave_no_trace_in_a_folder(tmp_path, hides_links_into):
    index = linkwright.open(EXAMPLE).index()
    mars, europa = (index.pages_named(name)[0] for name in ("Mars", "Europa"))
    holdout = Holdout(index, into=mars if hides_links_into else ABSENT, out_of=europa)
    pages = {page.id: page.text for page in map(holdout.page, range(len(index)))}
    deleted = Holdout(linkwright.open(write_files(tmp_path / "deleted", pages)).index())

    def features(holdout):
        asked = stored_query(holdout, europa)
        stage = first_stage(asked, find_candidates(asked, loosely=True), in_folder=True)
        return rerank_stage(
            asked, stage, priors_of(asked, stage, load_model(None, index).first)
        ).matrix

    differs = ~np.isclose(features(holdout), features(deleted), atol=1e-5).all(axis=0)
    assert np.array(IN_FOLDERS)[differs].tolist() == []


@pytest.mark.parametrize(("name", "is_linked"), [("manual.md", True), ("changelog.md", False)])
def test_a_changelogs_headings_are_no_targets_by_default(vault, name, is_linked):
    sections = "Notes.\n\n## Breaking Rudder Changes\n\nThe rudder is longer.\n"
    linker = vault(
        FILLER | {name: sections, "a.md": "See the Breaking Rudder Changes for details."}
    )
    assert [link.target for link in linker.suggest("a")] == [name] * is_linked


def test_a_heading_that_is_named_in_full_is_linked_beside_its_page(vault):
    pages = {
        "transition.md": "# Transition\n\nAnimates.\n\n## Entry modes\n\nIn first, or out first.\n",
        "a.md": "A [transition](transition.md) runs once. Choose one of the entry modes for it.",
    }
    links = vault(FILLER | pages).suggest("a.md", min_score=0.05)
    assert entries(links) == [("entry modes", "transition.md", "entry-modes")]


def test_a_pages_own_name_means_its_top_wherever_others_link_it(vault):
    see = "See the [Job queue](queue.md#examples) page for an example of this."
    pages = {
        "queue.md": "# Job queue\n\nHolds work.\n\n## Examples\n\nPush one.\n",
        "a.md": "Work waits in the job queue until a worker is free.",
    }
    linker = vault(FILLER | pages | {f"method-{letter}.md": see for letter in "xyz"})
    assert entries(linker.suggest("a.md")) == [("job queue", "queue.md", None)]


def test_a_function_that_is_named_in_prose_is_linked_with_its_brackets(vault):
    pages = {"nextTick.md": "Waits for the update.", "a.md": "Await nextTick() before you read it."}
    linker = vault(FILLER | pages)
    linker.apply(linker.suggest("a.md", min_score=0.1), write=True)
    assert linker.page("a.md").text == "Await [nextTick()](nextTick.md) before you read it."


def test_a_heading_of_a_page_of_releases_is_no_target_whatever_the_page_is_called(vault):
    releases = "".join(f"## 1.{minor}.0\n\nSome work.\n\n" for minor in range(5))
    pages = {
        "history.md": f"# History\n\n{releases}### Forward ports\n\nOne fix.\n",
        "a.md": "Label the forward ports before you merge them.",
    }
    [link] = vault(FILLER | pages).suggest("a.md", min_score=0.001)
    assert link.entry.section == "Forward ports" and link.score < 0.5
