"""What is left out before it is scored, and the doubt that is cast afterwards."""

import numpy as np
import pytest
from samples import EXAMPLE

import linkwright
from linkwright.index.holdout import Holdout
from linkwright.index.view import stored_query
from linkwright.rank.candidates import find_candidates
from linkwright.rank.learned.doubt import FROM_LINKS, SIGNS, doubted
from linkwright.rank.learned.features import IN_FOLDERS


def targets_of(linker, page_id, **how):
    index = linker.index()
    found = find_candidates(stored_query(Holdout(index), index.number_of(page_id)), **how)
    return sorted({index.ids.string(target) for target in found.candidates["target"].tolist()})


def with_heading(count):
    return {f"{'pqrstuvw'[n] * 5}.md": "Intro.\n\n## Syntax\n\nText." for n in range(count)}


@pytest.mark.parametrize(("pages", "kept"), [(3, 3), (4, 0)])
def test_a_word_that_many_pages_have_as_a_heading_names_none_of_them(vault, pages, kept):
    linker = vault(with_heading(pages) | {"a.md": "Mind the syntax here."})
    assert len(targets_of(linker, "a.md")) == pages
    assert len(targets_of(linker, "a.md", sifted=True)) == kept


def test_a_link_or_a_title_keeps_its_target_among_many(vault):
    pages = {"a.md": "Mind the syntax here.", "b.md": "Read the [syntax](ppppp.md) with care."}
    linker = vault(with_heading(6) | pages | {"syntax.md": "Rules."})
    assert targets_of(linker, "a.md", sifted=True) == ["ppppp.md", "syntax.md"]


@pytest.mark.parametrize("threshold", [0.2, 0.5, 0.8])
def test_a_link_scores_the_same_at_any_threshold(threshold):
    linker = linkwright.open(EXAMPLE)
    likely = [link for link in linker.suggest(min_score=0, limit=250) if link.score >= threshold]
    assert linker.suggest(min_score=threshold, limit=250) == likely
    assert len(likely) > 20


def row_with(**features):
    row = np.zeros((1, len(IN_FOLDERS)), np.float32)
    usual = {"words": 2, "pages": 8, "burstiness": 2, "target_uses": 0.3, "word_after": 0.9}
    for name, value in (usual | features).items():
        row[0, IN_FOLDERS.index(name)] = value
    return row


@pytest.mark.parametrize(
    "worse",
    [{"rival_target": 0.5}, {"capitals_after": 2}, {"sentence_lift": -0.4}, {"target_uses": 0}],
)
def test_each_sign_of_another_sense_lowers_the_score(worse):
    index, even = linkwright.open(EXAMPLE).index(), np.array([0.5])
    assert doubted(even, row_with(**worse), index) < doubted(even, row_with(), index)


def test_doubt_counts_for_little_in_a_few_notes(vault):
    few = vault({"a.md": "One.", "b.md": "Two.", "c.md": "Three."}).index()
    dubious, score = row_with(words=1, target_uses=0, rival_target=0.5), np.array([0.8])
    assert doubted(score, dubious, few) > 0.75
    assert doubted(score, dubious, linkwright.open(EXAMPLE).index()) < 0.5


def test_the_signs_that_links_give_are_among_the_signs():
    assert set(FROM_LINKS) < set(SIGNS)
