"""Gather a text's features in two stages: a few for every candidate, then all for the best."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT, among, highest
from linkwright.index.keywords import keywords_of
from linkwright.index.reading import name_phrases, short_tags, unqualified
from linkwright.index.view import Query
from linkwright.index.vocabulary import bags_of_words
from linkwright.rank.candidates import Candidates
from linkwright.rank.learned.features import (
    FIRST_STAGE,
    FIRST_STAGE_ROW,
    FULL_ROW,
    blank_rows,
)
from linkwright.rank.learned.features.anchor import describe_anchors
from linkwright.rank.learned.features.cases import trust_case_forms
from linkwright.rank.learned.features.competition import describe_competition
from linkwright.rank.learned.features.layout import describe_layout
from linkwright.rank.learned.features.match import LEAST_PAGE_NAME
from linkwright.rank.learned.features.neighbourhoods import Profile, neighbourhoods_of
from linkwright.rank.learned.features.neighbours import describe_neighbours
from linkwright.rank.learned.features.similarity import describe_similarity
from linkwright.rank.learned.features.text import Text, text_of
from linkwright.rank.learned.features.usage import describe_usage
from linkwright.rank.learned.folders import FolderStage, folder_stage
from linkwright.rank.learned.trees import BoostedTrees, predict
from linkwright.runtime.kernels import Array
from linkwright.text.phrases import EXACT

_LEAST_PRIOR = 0.004
_MOST_KEPT, _KEPT_A_LINK, _SPARE = 600, 6, 10
"""Limits on reranking. A larger collection has more chance matches, but a page no more links."""
_IN_FOLDERS = 0.002, 25
"""The least prior, and the spare candidates, where links are few and less predictable."""


class FirstStage(NamedTuple):
    """A text, and a matrix with a row of first-stage features for each candidate."""

    text: Text
    features: Array
    folder: FolderStage | None = None

    @property
    def matrix(self) -> Array:
        """What the trees read."""
        return np.hstack([self.folder.features, self.features]) if self.folder else self.features


class RerankStage(NamedTuple):
    """Every candidate's first-stage score, those kept for reranking, and all their features."""

    priors: Array
    kept: Array
    features: Array
    matrix: Array
    """What the trees read: `features`, and in a folder those of its own round them."""


def first_stage(query: Query, found: Candidates, in_folder: bool = False) -> FirstStage:
    """Describe every candidate by its anchor, its target and how the two match."""
    text = text_of(query, found)
    features, rows = blank_rows(len(found.candidates), FIRST_STAGE_ROW)
    describe_anchors(query.view, text, rows, features)
    trust_case_forms(query, text, rows)
    if not in_folder:
        return FirstStage(text, features)
    is_trusted = (rows["name"] >= LEAST_PAGE_NAME) & (found.candidates["kinds"][:, EXACT] == 0)
    return FirstStage(text, features, folder_stage(query, text, is_trusted))


def priors_of(query: Query, stage: FirstStage, first: BoostedTrees) -> Array:
    """Each candidate's first-stage score."""
    priors = predict(first, stage.matrix)
    priors[stage.text.found.candidates["target"] == query.number] = 0
    return priors


def rerank_stage(
    query: Query,
    stage: FirstStage,
    priors: Array,
    targets: Sequence[int] = (),
    hopeful: Array | None = None,
) -> RerankStage:
    """Describe the likeliest candidates in context; or all those of some targets, and no others.

    Each of `targets` is described as it would be if no other were asked for. So are the
    candidates that `hopeful` marks, if it is given, though most of the others are then left out.
    """
    view, text = query.view, stage.text
    least, spare = _IN_FOLDERS if stage.folder else (_LEAST_PRIOR, _SPARE)
    most = min(round(_KEPT_A_LINK * priors.sum()) + spare, _MOST_KEPT)
    kept = _likeliest(priors, priors > least, most)
    likely, owners = len(kept), text.found.candidates["target"]
    if targets:
        is_asked = among(np.sort(targets), owners)
        others = is_asked.copy()
        others[kept] = False
        kept = np.append(kept, _likeliest(priors, others, len(priors)))
    features, rows = blank_rows(len(kept), FULL_ROW)
    features[:, : len(FIRST_STAGE)] = stage.features.take(kept, axis=0)
    likely_links = describe_competition(text, priors, kept, likely, query.linked, rows)
    if targets:
        kept, features, rows = _only(is_asked[kept], kept, features)
    if len(kept):
        profile = _profile(query, text, likely_links)
        is_needed = _with_rivals(text.found.candidates, kept, hopeful)
        describe_neighbours(view, text, neighbourhoods_of(view, profile), kept, is_needed, rows)
        kept, features, rows = _only(is_needed, kept, features)
        if stage.folder or not targets:  # The general trees for incoming links know no usage.
            describe_usage(query, text, kept, rows)
        describe_layout(query, text, kept, rows)
        describe_similarity(view, text, profile, kept, rows)
        if targets:
            _judge_apart(owners[kept], rows)
    if not (folder := stage.folder):
        return RerankStage(priors, kept, features, features)
    more = folder.in_context(query, text, kept, apart=bool(targets))
    return RerankStage(priors, kept, features, np.hstack([folder.features[kept], features, more]))


def _only(is_wanted: Array, kept: Array, features: Array) -> tuple[Array, Array, Array]:
    """Some of the kept candidates, with their features as a matrix and as records."""
    features = features.compress(is_wanted, axis=0)
    return kept[is_wanted], features, np.ndarray(len(features), FULL_ROW, features)


def _with_rivals(candidates: Array, kept: Array, hopeful: Array | None) -> Array:
    """Which of the kept are hopeful, are their alternatives, or bear on the scores of those."""
    if hopeful is None:
        return np.ones(len(kept), bool)
    anchors, targets = candidates["anchor"][kept].tolist(), candidates["target"][kept].tolist()
    is_marked = hopeful[kept].tolist()
    for keys in (anchors, targets, anchors):
        marked = set(compress(keys, is_marked))
        is_marked = [key in marked for key in keys]
    return np.array(is_marked)


def _judge_apart(targets: Array, rows: Array) -> None:
    """Set the features that compare the rows to what they would be among one target's alone."""
    rows["similarity_lead"], rows["target_uses_lead"] = rows["similarity"], rows["target_uses"]
    chances, groups = (
        rows["prior"] * rows["similar_mention"],
        np.sort(targets).searchsorted(targets),
    )
    made = np.bincount(groups, chances * np.maximum(rows["similar_gamma"], 0))
    rows["similar_agreement"] = (made / (np.bincount(groups, chances) + 0.1))[groups]


def _likeliest(priors: Array, is_eligible: Array, most: int) -> Array:
    [eligible] = is_eligible.nonzero()
    return eligible[highest(priors[eligible], most)]


def _profile(query: Query, text: Text, likely_links: Array) -> Profile:
    tables, batch, page = query.view.tables, query.reading.batch, query.number
    bag = bags_of_words(text.tokens, query.reading.offsets)
    word_pages = tables.word_counts.of(text.word_rows)["pages"]
    keywords = keywords_of(bag, word_pages, len(tables.pages)).items
    keywords["row"] = text.word_rows.take(keywords["row"])
    if page == ABSENT:
        title = name_phrases([unqualified(batch.titles[0])]).phrases["exact"][0]
    else:
        title = tables.pages["title"][page]
    tags = np.array(sorted(set(short_tags(batch.tags["key"]).tolist())), np.int64)
    return Profile(page, int(title), len(text.tokens.word), keywords, tags, likely_links)
