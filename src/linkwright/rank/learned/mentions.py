"""Score a page's mentions of some targets. What the targets have in common is done once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from linkwright.index.arrays import ABSENT
from linkwright.index.view import Query
from linkwright.options import Options
from linkwright.rank.candidates import Candidates, find_candidates
from linkwright.rank.choose import choose
from linkwright.rank.filters import filtered
from linkwright.rank.learned.namesakes import among_namesakes, unqualified_spans
from linkwright.rank.learned.outgoing import FIRST_STAGE_HOPE, ranking_of
from linkwright.rank.learned.stages import first_stage, priors_of
from linkwright.rank.learned.trees import FolderModel, Model, load_model, predict
from linkwright.runtime.kernels import Array

LEAST_MENTION = 0.01
"""A match that scores under this is a chance resemblance, and no mention."""
_HOPE = 0.5
"""The share of the threshold under which a final score is hopeless."""
_GENERAL_HOPE = 0.04
"""The same for a first score, where the general trees for incoming links rerank."""


class Mention(NamedTuple):
    """A page's best words for a link to a target."""

    score: float
    why: list[str]
    start: int
    end: int


Mentions = dict[int, Mention | None]
"""None is for a mention that is not good enough to show, but not hopeless either."""


def mentions_in(query: Query, targets: Sequence[int], options: Options) -> Mentions:
    """The best mention of each target that has any hope here."""
    model = load_model(options.model, query.index)
    first_hope = FIRST_STAGE_HOPE if isinstance(model, FolderModel) else _GENERAL_HOPE
    least_prior = first_hope * options.threshold
    # Most sources only have letters like a target's name, which its own anchors soon show.
    if least_prior and len(targets) == 1 and _first_score(query, targets[0], model) < least_prior:
        return {}
    found = _candidates(query, model)
    if not _among(targets, owners := found.candidates["target"]):
        return {}
    stage = first_stage(query, found, isinstance(model, FolderModel))
    priors = priors_of(query, stage, model.first)
    if not (hopeful := _among(targets, owners[priors >= least_prior])):
        return {}
    hope, least = (max(LEAST_MENTION, share * options.threshold) for share in (_HOPE, 1))
    rank = partial(ranking_of, query, stage, priors, model)
    ranking = filtered(query, found, rank(hopeful, hope), options.exclusions)
    mentions: Mentions = dict.fromkeys(_among(hopeful, owners[ranking.scores >= hope]))
    if (is_likely := ranking.scores >= least).any():
        scores, is_namesake = among_namesakes(query, found, ranking.scores * is_likely, rank)
        for target in _among(hopeful, owners[scores >= least]):
            is_own = (owners == target) & (scores >= least)
            spans = ranking.spans & unqualified_spans(query, found, is_namesake, *is_own.nonzero())
            own = replace(ranking, scores=scores * is_own, spans=spans)
            for best in choose(query, found, own, least, 1):
                mentions[target] = Mention(
                    best.score, own.why(best.candidate), best.start, best.end
                )
    return mentions


def _among(targets: Sequence[int], found: Array) -> list[int]:
    return sorted(set(found.tolist()).intersection(targets))


def _candidates(query: Query, model: Model, target: int = ABSENT) -> Candidates:
    return find_candidates(query, target, sifted=isinstance(model, FolderModel))


def _first_score(query: Query, target: int, model: Model) -> float:
    stage = first_stage(query, _candidates(query, model, target), isinstance(model, FolderModel))
    features = stage.matrix[stage.text.found.candidates["target"] == target]
    return float(predict(model.first, features).max(initial=0))
