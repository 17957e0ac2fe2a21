"""Score every candidate of a text."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from linkwright.index.arrays import among
from linkwright.index.index import Index
from linkwright.index.view import Query
from linkwright.options import Options
from linkwright.rank.candidates import Candidates
from linkwright.rank.choose import squeezed
from linkwright.rank.learned.doubt import doubted
from linkwright.rank.learned.noise import CEILING, is_noise
from linkwright.rank.learned.reasons import reasons
from linkwright.rank.learned.stages import (
    FirstStage,
    RerankStage,
    first_stage,
    priors_of,
    rerank_stage,
)
from linkwright.rank.learned.taste import are_labels, is_tasteless
from linkwright.rank.learned.trees import FolderModel, Model, load_model, predict
from linkwright.rank.ranking import Ranking, destinations
from linkwright.runtime.kernels import Array

FIRST_STAGE_HOPE = 0.1
"""A candidate whose prior is under this share of the threshold will not reach it."""
_UNCHECKED_CEILING = 0.008
"""The most that a candidate scores if it is not reranked."""
_OTHER_WORDS = 0.3
"""What a link is worth if an editor would have made it, but from other words."""


def rank(query: Query, found: Candidates, options: Options) -> Ranking:
    model = load_model(options.model, query.index)
    stage = first_stage(query, found, isinstance(model, FolderModel))
    priors = priors_of(query, stage, model.first)
    hopeful = _hopeful(query, stage, priors, options.threshold) if options.threshold else None
    if hopeful is None or np.count_nonzero(hopeful):
        reranked = rerank_stage(query, stage, priors, hopeful=hopeful)
        final = _final_scores(query, stage, reranked, model, is_outgoing=True)
        if hopeful is None or np.count_nonzero(final >= options.threshold):
            return _ranking(query, stage, reranked, final, _UNCHECKED_CEILING)
    return _nothing(found)


def matches_loosely(index: Index, options: Options) -> bool:
    """Can the model judge loose matches in this collection?"""
    return isinstance(load_model(options.model, index), FolderModel)


def ranking_of(
    query: Query,
    stage: FirstStage,
    priors: Array,
    model: Model,
    targets: Sequence[int] = (),
    least: float = 0.0,
) -> Ranking:
    """Score all of a text's candidates; or, given targets, only the links into them.

    If none reaches `least`, all score 0.
    """
    reranked = rerank_stage(query, stage, priors, targets)
    final = _final_scores(query, stage, reranked, model, is_outgoing=not targets)
    if final.max(initial=0) < least:
        return _nothing(stage.text.found)
    return _ranking(query, stage, reranked, final, 0 if targets else _UNCHECKED_CEILING)


def _nothing(found: Candidates) -> Ranking:
    return Ranking(np.zeros(len(found.candidates)), np.zeros(len(found.spans), bool), lambda _: [])


def _hopeful(query: Query, stage: FirstStage, priors: Array, threshold: float) -> Array:
    """Which candidates may reach the threshold, have words to link, and lead somewhere new."""
    is_hopeful = priors >= FIRST_STAGE_HOPE * threshold
    (spans, _, candidates), [rows] = stage.text.found, is_hopeful.nonzero()
    is_new = ~among(query.linked, candidates["target"][rows])
    if stage.folder:
        is_new |= stage.folder.meant_entries["is_separate"][rows]
    is_hopeful[rows] = is_new & spans["linkable"][stage.text.best_spans[candidates["anchor"][rows]]]
    return is_hopeful


def _final_scores(
    query: Query, stage: FirstStage, reranked: RerankStage, model: Model, *, is_outgoing: bool
) -> Array:
    final = predict(model.outgoing if is_outgoing else model.incoming, reranked.matrix)
    if stage.folder:
        final = doubted(final, reranked.matrix, query.index)
    if is_outgoing:
        entries = stage.folder.meant_entries if stage.folder else None
        _add_second_chances(final, destinations(stage.text.found, entries)[reranked.kept])
    return final


def _ranking(
    query: Query, stage: FirstStage, reranked: RerankStage, final: Array, unchecked: float
) -> Ranking:
    """Noise is capped, and what was not reranked scores at most `unchecked`."""
    found, entries = stage.text.found, stage.folder.meant_entries if stage.folder else None
    noise, poor_spans = is_noise(query, stage, reranked, final), stage.text.is_nested
    if stage.folder:
        noise |= is_tasteless(query, stage, reranked, final)
        poor_spans = poor_spans | are_labels(query.reading, found.spans)
    scores = squeezed(reranked.priors, unchecked)
    scores[reranked.kept] = np.where(noise, squeezed(final, CEILING), final)

    def why(candidate: int) -> list[str]:
        [places] = (reranked.kept == candidate).nonzero()
        row = reranked.features[places[0]] if len(places) else stage.features[candidate]
        is_section = entries is not None and entries["start"][candidate] > 0
        return reasons(row, found.candidates["kinds"][candidate], is_section)

    return Ranking(
        scores=scores,
        spans=np.ones(len(found.spans), bool),
        why=why,
        poor_spans=poor_spans,
        poor_score=CEILING,
        entries=entries,
    )


def _add_second_chances(scores: Array, targets: Array) -> None:
    """Give a target's best anchor a share of its second's score, as only one is suggested."""
    order, rows_by_target = (-scores).argsort(stable=True), defaultdict[int, list[int]](list)
    for row, target in zip(order.tolist(), targets[order].tolist(), strict=True):
        rows_by_target[target].append(row)
    for best, *others in rows_by_target.values():
        if others:
            scores[best] += _OTHER_WORDS * scores[others[0]] * (1 - scores[best])
