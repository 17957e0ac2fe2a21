"""Grow boosted trees with LightGBM, and lay them out for the kernel."""

from typing import Any, NamedTuple

import numpy as np

from linkwright.errors import LinkwrightError, MissingExtraError
from linkwright.rank.learned.trees import BoostedTrees
from linkwright.runtime.kernels import Array
from linkwright.train.examples import Examples


class Hyperparameters(NamedTuple):
    trees: int
    depth: int
    leaves: int
    learning_rate: float
    columns: float = 0.3
    """The share of the features that each tree may choose from."""


def library() -> Any:
    """LightGBM, which only the `train` extra installs."""
    try:
        import lightgbm
    except ImportError as error:
        raise MissingExtraError("train") from error
    return lightgbm


def fit(examples: Examples, params: Hyperparameters, seed: int, threads: int) -> BoostedTrees:
    if not len(examples.rows):
        raise LinkwrightError("Too few of the pages have links to learn from.")
    return trees_of(grow(examples, params, seed, threads), params.depth)


def shifted(trees: BoostedTrees, log_odds: float) -> BoostedTrees:
    """The same trees, with this added to every score."""
    values = trees.values.copy()
    values[0, trees.features.shape[1] :] += log_odds
    return BoostedTrees(trees.features, values)


def grow(examples: Examples, params: Hyperparameters, seed: int, threads: int) -> Any:
    settings = {
        "objective": "cross_entropy",
        "max_depth": params.depth,
        "num_leaves": params.leaves,
        "learning_rate": params.learning_rate,
        "min_data_in_leaf": int(np.clip(len(examples.rows) // 200, 5, 150)),
        "lambda_l2": 20,
        "feature_fraction": params.columns,
        "max_bin": 63,
        "seed": seed,
        "deterministic": True,
        "force_row_wise": True,
        "num_threads": threads,
        "verbosity": -1,
    }
    data = library().Dataset(examples.rows, examples.labels, weight=examples.weights)
    return library().train(settings, data, params.trees)


def trees_of(booster: Any, depth: int) -> BoostedTrees:
    trees = booster.dump_model()["tree_info"]
    features = np.zeros((len(trees), 1 << depth), np.uint8)
    values = np.zeros((len(trees), 2 << depth), np.float32)
    for number, tree in enumerate(trees):
        _lay_out(tree["tree_structure"], 1, features[number], values[number])
    return BoostedTrees(features, values)


def _lay_out(node: dict[str, Any], at: int, features: Array, values: Array) -> None:
    """Write a node and its children. A leaf above the last level is repeated down both sides."""
    if at >= len(features):
        values[at] = node["leaf_value"]
        return
    if "split_feature" in node:
        threshold = np.float32(np.clip(node["threshold"], -1e30, 1e30))
        # Rounding must not carry the threshold up over a value that went right.
        is_over = float(threshold) > node["threshold"]
        features[at] = node["split_feature"]
        values[at] = np.nextafter(threshold, np.float32(-np.inf)) if is_over else threshold
    _lay_out(node.get("left_child", node), 2 * at, features, values)
    _lay_out(node.get("right_child", node), 2 * at + 1, features, values)
