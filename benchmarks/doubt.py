"""Fit the weights of `rank/learned/doubt.py`: python benchmarks/doubt.py SHARED WORK

`senses.tsv` lists default links of sixteen collections, each model-labelled as right or wrong by
reading its sentence and its target's title. None is from a site that `sites.py --sample` draws on.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.stats import mannwhitneyu
from sites import Bench

import linkwright
from linkwright.index.holdout import Holdout
from linkwright.index.view import stored_query
from linkwright.rank.candidates import find_candidates
from linkwright.rank.learned.doubt import FROM_LINKS, SIGNS, signs_in
from linkwright.rank.learned.stages import first_stage, priors_of, rerank_stage
from linkwright.rank.learned.trees import load_model

PENALTY, FOLDS = 5, 4


def features_of(index, link):
    """The row of the likeliest candidate for this target whose words overlap the link's."""
    query = stored_query(Holdout(index), index.number_of(link["source"]))
    found, tokens = find_candidates(query, loosely=True), query.reading.tokens
    stage = first_stage(query, found, in_folder=True)
    reranked = rerank_stage(query, stage, priors_of(query, stage, load_model(None, index).first))
    starts, ends = tokens.start[found.spans["first"]], tokens.end[found.spans["end"] - 1]
    anchors = found.spans["anchor"][(starts < int(link["end"])) & (ends > int(link["start"]))]
    pairs = found.candidates[reranked.kept]
    is_meant = (pairs["target"] == index.number_of(link["target"])) & np.isin(
        pairs["anchor"], anchors
    )
    return reranked.matrix[is_meant][:1]


def labelled_signs(bench):
    """Each link's signs, whether it is wrong, and its collection's number."""
    with Path(__file__).with_name("senses.tsv").open(encoding="utf-8") as table:
        links = list(csv.DictReader(table, delimiter="\t"))
    paths = bench.paths | {"mdn": bench.work / "sites" / "mdn" / bench.pages["mdn"]}
    names = sorted({link["collection"] for link in links})
    indexes = {name: linkwright.open(paths[name]).index() for name in names}
    rows = [features_of(indexes[link["collection"]], link) for link in links]
    links = [link for link, row in zip(links, rows, strict=True) if len(row)]
    is_wrong = np.array([link["label"] == "wrong" for link in links])
    numbers = np.array([names.index(link["collection"]) for link in links])
    return signs_in(np.vstack(rows)).astype(float), is_wrong, numbers


def fitted(signs, is_wrong):
    """A logistic regression's weights, with a ridge penalty on the standardised ones."""
    spread = signs.std(axis=0)
    standard = (signs - signs.mean(axis=0)) / spread

    def loss(weights):
        odds = weights[0] + standard @ weights[1:]
        errors = np.logaddexp(0, np.where(is_wrong, -odds, odds))
        return errors.sum() + PENALTY * weights[1:] @ weights[1:] / 2

    return minimize(loss, np.zeros(1 + len(spread))).x[1:] / spread


def main():
    signs, is_wrong, collections = labelled_signs(Bench(*map(Path, sys.argv[1:])))
    weights, doubts = fitted(signs, is_wrong).round(2), np.zeros(len(signs))
    for fold in range(FOLDS):
        is_out = collections % FOLDS == fold
        centred = signs[is_out] - signs[~is_out].mean(axis=0)
        doubts[is_out] = centred @ fitted(signs[~is_out], is_wrong[~is_out])
    wrong, right = doubts[is_wrong], doubts[~is_wrong]
    auc = mannwhitneyu(wrong, right).statistic / len(wrong) / len(right)
    print(f"{len(wrong)} of {len(signs)} are wrong. AUC on collections left out: {auc:.3f}")
    for name, weight in zip(SIGNS, weights, strict=True):
        print(f"{weight:6.2f}  {name}")
    means = signs.mean(axis=0) * weights
    from_links = means[np.isin(list(SIGNS), FROM_LINKS)].sum()
    print(f"USUAL, USUAL_FROM_LINKS = {means.sum():.2f}, {from_links:.2f}")


if __name__ == "__main__":
    main()
