"""Turn a training query into labelled rows of features."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT
from linkwright.index.view import Query, stored_query
from linkwright.rank.candidates import find_candidates
from linkwright.rank.filters import allowed_targets
from linkwright.rank.learned.features import COLUMN
from linkwright.rank.learned.stages import FirstStage, first_stage, priors_of, rerank_stage
from linkwright.rank.learned.trees import BoostedTrees
from linkwright.runtime.kernels import Array
from linkwright.settings import Exclusions
from linkwright.train.queries import TrainingQuery
from linkwright.train.truth import Words, real_links, words_of

_RIGHT_TARGET = 0.05
"""The label of a link to the right page from other words than its editor chose."""
_ONLY_ANCHOR = 0.35
"""The same, where no candidate has the editor's words."""
_IN_FOLDERS = {True: (0.045, 0.025), False: (0.2, 0.1)}
"""Those two for the trees for folders: where some of the words are the editor's, and where none."""
_SECTION_WEIGHT = 1.6
"""A section is harder to find than a page, so authors leave out more of the apt links to one."""
_FOLDER_WEIGHT = 0.25
"""The weight, in the general trees, of notes and docs, where many an apt link was never made."""
_EASY, _EASY_IN_FOLDERS, _EASY_ROWS_A_SAMPLE = 0.04, 0.02, 5
"""Most candidates are plainly wrong. A few of them, weighted, teach as much as all would."""


class Examples(NamedTuple):
    """Rows of features, each with a label from 0 to 1 and a weight."""

    rows: Array
    labels: Array
    weights: Array


def first_stage_examples(case: TrainingQuery) -> Examples:
    query = stored_query(case.holdout, case.page)
    stage = _first_stage(query, case)
    features = stage.features
    is_easy = (features[:, COLUMN["name"]] == 0) & (features[:, COLUMN["gamma"]] < _EASY)
    return _labelled(case, query, stage, np.arange(len(features)), stage.matrix, is_easy)


def rerank_examples(case: TrainingQuery, first: BoostedTrees) -> Examples:
    query = stored_query(case.holdout, case.page)
    stage = _first_stage(query, case)
    asked = [] if case.target == ABSENT else [case.target]
    priors, kept, _, matrix = rerank_stage(query, stage, priors_of(query, stage, first), asked)
    is_easy = (priors[kept] < (_EASY_IN_FOLDERS if case.in_folder else _EASY)) & (
        case.target == ABSENT
    )
    return _labelled(case, query, stage, kept, matrix, is_easy)


def _first_stage(query: Query, case: TrainingQuery) -> FirstStage:
    found = find_candidates(query, loosely=case.in_folder)
    return first_stage(query, found, case.in_folder)


def _labelled(
    case: TrainingQuery, query: Query, stage: FirstStage, kept: Array, rows: Array, is_easy: Array
) -> Examples:
    """Label and weight the rows that could be suggested, and are not linked outside prose."""
    text, truth = stage.text, _real_anchors(case)
    pairs = text.found.candidates.take(kept)
    spans = text.found.spans.take(text.best_spans[pairs["anchor"]])
    labels, usable = np.zeros(len(kept)), spans["linkable"].copy()
    usable &= allowed_targets(query, pairs["target"], Exclusions())
    for target in truth.keys() & set(pairs["target"].tolist()):
        is_target, real_anchors = pairs["target"] == target, truth[target]
        if not real_anchors:
            usable &= ~is_target
        else:
            anchors = [
                words_of(text.tokens, *at) for at in spans[is_target][["first", "end"]].tolist()
            ]
            is_name = stage.features[kept[is_target], COLUMN["name"]] > 0
            labels[is_target] = _labels(anchors, real_anchors, is_name, bool(stage.folder))
    titles = query.index.titles
    # Editors link years by the thousand, and would teach the model little else.
    usable &= titles.items[titles.offsets[pairs["target"]]] - ord("0") > 9
    is_sampled = is_easy & (labels == 0)
    usable &= ~is_sampled | ((kept + case.page) % _EASY_ROWS_A_SAMPLE == 0)
    weights = np.where(labels > 0, case.link_weight, np.where(is_sampled, _EASY_ROWS_A_SAMPLE, 1))
    if stage.folder:
        weights[(labels == 1) & (stage.folder.meant_entries["start"][kept] > 0)] *= _SECTION_WEIGHT
    elif case.home.entries:
        weights = weights * _FOLDER_WEIGHT
    if case.target == ABSENT:
        weights = weights * min(1, (20 / max(len(truth), 1)) ** 0.5)
    return Examples(rows[usable], labels[usable], case.weight * weights[usable])


def _labels(anchors: list[Words], real: set[Words], is_name: Array, in_folder: bool) -> Array:
    """The labels of a real target's candidates, which have these words."""
    if real == {()}:
        return np.where(is_name, 1, _ONLY_ANCHOR)
    is_real = np.array([anchor in real for anchor in anchors])
    labels = np.where(is_real, 1, _RIGHT_TARGET if is_real.any() else _ONLY_ANCHOR)
    if not in_folder:
        return labels
    overlaps = [any(set(anchor) & set(words) for words in real) for anchor in anchors]
    near, far = _IN_FOLDERS[bool(is_real.any())]
    return np.where(is_real, 1, np.where(overlaps, near, far))


def _real_anchors(case: TrainingQuery) -> dict[int, set[Words]]:
    """Each real target's anchors: empty where the words are unknown, and none outside prose."""
    home, variant = case.home, case.holdout.index
    number = home.number_of(variant.ids.string(case.page))
    assert number is not None
    links, truth = real_links(home, number), defaultdict[int, set[Words]](set)
    for target, words, is_prose in zip(
        links.targets.tolist(), links.words, links.rows["in_prose"], strict=True
    ):
        if target != ABSENT and variant is not home:
            target = variant.number_of(home.ids.string(target))
        if target not in (ABSENT, None):
            truth[target] |= {words} if is_prose else set()
    return truth
