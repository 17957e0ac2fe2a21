import numpy as np
import pytest
from samples import EXAMPLE, pairs, write_dump

import linkwright
from linkwright.index.view import query_of
from linkwright.rank.candidates import find_candidates
from linkwright.rank.learned import incoming
from linkwright.rank.learned.incoming import mentions_in
from linkwright.rank.learned.trees import SHIPPED, predict
from linkwright.train.examples import Examples
from linkwright.train.fit import Hyperparameters, grow, trees_of

FILLER = {
    "Garden.md": "Plant the beans in spring and water them well.",
    "Shopping.md": "Buy bread, rice and a new kettle.",
    "Reading.md": "Finish the novel before the club meets.",
}


def anchors(vault, names, text):
    notes = {f"{name}.md": "Some words about it." for name in names}
    return [link.anchor for link in vault(FILLER | notes | {"note.md": text}).suggest("note")]


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (["Photosynthesis"], "Leaves make sugar by photosynthesis in the sun.", ["photosynthesis"]),
        (["Southern Alps"], "The kea lives in the Southern Alps, up high.", ["Southern Alps"]),
        (["Kakapo"], "We hoped to hear kakapos on the island.", ["kakapos"]),
        (["Beurla"], "Tha e sgrìobhte anns a' Bheurla a-mhàin.", ["Bheurla"]),
        (["北京"], "我住在北京市区。", ["北京"]),
        (["Time", "Index"], "It went better this time, as the index shows.", []),
        (["Planet", "Art"], "The artist has plants and a planer.", []),
        (["Overview"], "Read the Overview first.", []),
        (["WHO"], "Those who came were glad.", []),
        (["WHO"], "Those who came asked the WHO for advice.", ["WHO"]),
        (["York"], "She flew to New York City that night.", []),
        (["York", "New York City"], "She flew to New York City.", ["New York City"]),
        (["York", "New York City"], "From [[New York City]] to New York City.", []),
        (["B", "B-52"], "They saw a B-52 overhead.", ["B-52"]),
        (["1984", "March 5", "2020-01-02"], "In 1984, on March 5, and on 2020-01-02.", []),
        (["Kakapo", "Takahe"], "We saw [[Takahe]] Kakapo there.", []),
        (["Kakapo", "Takahe"], "Birds seen: [[Takahe]] - Kakapo - others.", ["Kakapo"]),
    ],
)
def test_a_vault_of_five_notes(vault, names, text, expected):
    assert anchors(vault, names, text) == expected


@pytest.mark.parametrize(
    ("task", "floor"), [("outgoing", 0.73), ("missing", 0.67), ("incoming", 0.68)]
)
def test_accuracy_on_the_example_has_a_floor(task, floor):
    evaluation = linkwright.open(EXAMPLE).evaluate(task=task, method="learned")
    assert evaluation.result(task, "learned").map >= floor


def test_the_first_good_occurrence_is_linked(vault):
    text = "She left New York for good, and settled in York, by the river."
    [link] = vault(FILLER | {"York.md": "A city.", "note.md": text}).suggest("note")
    assert link.start == text.rindex("York")


def test_one_stray_link_changes_little(vault):
    notes = FILLER | {"Kakapo.md": "A parrot.", "note.md": "We saw a kakapo there."}
    [before] = vault(notes).suggest("note")
    [after] = vault(notes | {"Garden.md": "Plant beans, then go [[Shopping]]."}).suggest("note")
    assert after.score == pytest.approx(before.score, abs=0.1)


def test_dates_and_disambiguation_pages_in_any_language(tmp_path):
    pages = {f"{day} an Cèitean": "Latha." for day in range(1, 32)}
    pages |= {"Peairt": "{{disambig}} Peairt.", "Glaschu": "Baile."}
    pages |= {f"P{n}": "Air [[5 an Cèitean]], ann am [[Peairt]], no [[Glaschu]]." for n in range(9)}
    pages |= {"Topic": "Air 5 an Cèitean, ann am Peairt, no Glaschu."}
    wiki = linkwright.open(write_dump(tmp_path, pages))
    assert pairs(wiki.suggest("Topic")) == [("Glaschu", "Glaschu")]
    assert len(wiki.suggest("Topic", min_score=0)) == 3


def test_an_inflected_date_is_a_date(tmp_path):
    pages = {f"{year} ие": "Ие." for year in range(1980, 1999)} | {"Саран": "Ош."}
    pages |= {f"P{n}": "Чачсь [[1989 ие|1989-це иестэ]], [[Саран]]." for n in range(9)}
    wiki = linkwright.open(write_dump(tmp_path, pages | {"Topic": "Чачсь 1989-це иестэ, Саран."}))
    assert pairs(wiki.suggest("Topic")) == [("Саран", "Саран")]
    assert len(wiki.suggest("Topic", min_score=0)) == 2


def test_incoming_stops_reading_at_a_run_of_hopeless_sources(tmp_path, monkeypatch):
    pages = {"Kea": "A parrot."} | {f"P{n}": f"Kea{n % 9 * 'x'}ton is far." for n in range(60)}
    wiki, read = linkwright.open(write_dump(tmp_path, pages)), []

    def noted(query, *asked):
        read.append(query)
        return mentions_in(query, *asked)

    assert wiki.incoming("Kea", min_score=0.5) == []
    monkeypatch.setattr(incoming, "mentions_in", noted)
    # These sources score about half the default threshold, so only a higher one makes all hopeless.
    assert wiki.incoming("Kea", min_score=0.9) == []
    assert len({query.number for query in read}) == 10
    wiki.incoming("Kea", min_score=0)
    assert len(read) > 30


def test_a_search_for_one_target_finds_its_anchors_as_a_full_search_does():
    index, compared = linkwright.open(EXAMPLE).index(), 0

    def rows(found, target):
        own = found.candidates[found.candidates["target"] == target]
        spans = (found.spans[found.spans["anchor"] == anchor] for anchor in own["anchor"])
        places = [span[["first", "end"]].tolist() for span in spans]
        return places, own["links"].tolist(), own["kinds"].tolist()

    for number in range(len(index)):
        query = query_of(index, index.page(number), number)
        everything = find_candidates(query)
        for target in range(len(index)):
            assert rows(find_candidates(query, target), target) == rows(everything, target)
            compared += target in everything.candidates["target"]
    assert compared > 100


def test_scores_are_probabilities_with_true_reasons():
    linker = linkwright.open(EXAMPLE)
    assert all(0 < x.score < 1 and 1 <= len(x.why) <= 3 for x in linker.suggest(min_score=0))
    [link] = [x for x in linker.suggest("Europa") if x.title == "Tidal heating"]
    assert link.why[0] == "linked in 2 of the 2 pages that mention it"


def test_incoming_puts_mentions_before_related_pages():
    links = linkwright.open(EXAMPLE).incoming("Deimos", min_score=0)
    assert (links[0].source, links[0].anchor) == ("planets/Mars.md", "Deimos")
    assert links[0].score > 0.5
    assert [link.anchor for link in links[1:]] == [None] * (len(links) - 1) != []


def test_the_kernel_walks_trees_as_lightgbm_does():
    rows = np.random.default_rng(0).normal(size=(999, 5)).astype(np.float32).round(1)
    examples = Examples(rows, (rows[:, 0] * rows[:, 1] > 0).astype(float), np.ones(len(rows)))
    booster = grow(examples, Hyperparameters(trees=20, depth=4, leaves=9, learning_rate=0.3), 0, 1)
    assert predict(trees_of(booster, 4), rows) == pytest.approx(booster.predict(rows), abs=1e-5)


def test_training_is_seeded_and_its_model_can_be_used(tmp_path):
    linker, models = linkwright.open(EXAMPLE), [tmp_path / "a.npz", tmp_path / "b.npz"]
    for model in models:
        linker.train(out=model, seed=1)
    first, second = (linker.suggest("Europa", model=model, min_score=0) for model in models)
    assert first == second != linker.suggest("Europa", min_score=0)


def test_the_model_is_small_and_a_bad_one_is_refused(tmp_path):
    assert SHIPPED.stat().st_size <= 2_000_000
    (tmp_path / "model.npz").write_bytes(SHIPPED.read_bytes()[:1000])
    with pytest.raises(linkwright.LinkwrightError, match="not a model"):
        linkwright.open(EXAMPLE).suggest("Europa", model=tmp_path / "model.npz")
