"""Train the learned method's model on collections that have links."""

import random
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linkwright.errors import LinkwrightError
from linkwright.index.arrays import ABSENT
from linkwright.index.index import Index
from linkwright.rank.learned.trees import BoostedTrees, FolderModel, Model, Models
from linkwright.runtime.workers import Workers
from linkwright.sources.base import Source
from linkwright.train.examples import Examples, first_stage_examples, rerank_examples
from linkwright.train.fit import Hyperparameters, fit, library, shifted
from linkwright.train.folder_queries import folder_queries
from linkwright.train.queries import TrainingQuery, training_queries

Collection = tuple[Source, Index]
Queries = Callable[[Source, Index, Path, random.Random], Iterable[TrainingQuery]]


class Recipe(NamedTuple):
    """How one model's three sets of trees are trained."""

    queries: Queries
    first: Hyperparameters
    outgoing: Hyperparameters
    incoming: Hyperparameters | None
    """None if the trees for outgoing links serve for incoming ones too."""
    shift: float
    """How much too cautious it is on collections that it has not seen, in log-odds."""


class Gathered(NamedTuple):
    """One collection's examples, of links out of a page and into one."""

    outgoing: Examples
    incoming: Examples


GENERAL = Recipe(
    training_queries,
    first=Hyperparameters(trees=70, depth=6, leaves=56, learning_rate=0.2),
    outgoing=Hyperparameters(trees=500, depth=7, leaves=80, learning_rate=0.05),
    incoming=Hyperparameters(trees=300, depth=6, leaves=40, learning_rate=0.05),
    shift=0.15,
)
FOR_FOLDERS = Recipe(
    folder_queries,
    first=Hyperparameters(trees=70, depth=6, leaves=32, learning_rate=0.15),
    outgoing=Hyperparameters(trees=400, depth=5, leaves=16, learning_rate=0.1, columns=0.15),
    incoming=None,
    shift=1.1,
)
_FEWEST_LINKS = 50
_QUERIES_A_FIRST_EXAMPLE = 2
"""Every candidate is a row for the first stage, so a share of the queries is plenty."""


def train(collections: Sequence[Collection], seed: int, workers: Workers) -> Models:
    """Train a model, with trees for folders if any is given. The same seed gives the same one."""
    library()
    if sum(index.manifest["prose_links"] for _, index in collections) < _FEWEST_LINKS:
        raise LinkwrightError(f"Training needs at least {_FEWEST_LINKS} links in prose.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        trained = partial(_trained, collections, Path(scratch), seed, workers)
        in_folders = sum(index.manifest["prose_links"] for _, index in collections if index.entries)
        folders = FolderModel(*trained(FOR_FOLDERS)) if in_folders >= _FEWEST_LINKS else None
        return Models(trained(GENERAL), folders)


def _trained(
    collections: Sequence[Collection], scratch: Path, seed: int, workers: Workers, recipe: Recipe
) -> Model:
    def gather(first: BoostedTrees | None) -> list[Gathered]:
        tasks = (partial(examples_of, recipe, each, scratch, seed, first) for each in collections)
        return list(workers.results(tasks))

    first = fit_first(recipe, gather(None), seed, workers.count)
    return fit_rest(recipe, first, gather(first), seed, workers.count)


def examples_of(
    recipe: Recipe, collection: Collection, scratch: Path, seed: int, first: BoostedTrees | None
) -> Gathered:
    """A collection's examples for reranking or, given no first stage, those for it."""
    outgoing, incoming = list[Examples](), list[Examples]()
    for number, query in enumerate(recipe.queries(*collection, scratch, random.Random(seed))):
        if first is not None:
            (outgoing if query.target == ABSENT else incoming).append(rerank_examples(query, first))
        elif query.target == ABSENT and number % _QUERIES_A_FIRST_EXAMPLE == 0:
            outgoing.append(first_stage_examples(query))
    return Gathered(_joined(outgoing), _joined(incoming))


def fit_first(recipe: Recipe, gathered: list[Gathered], seed: int, threads: int) -> BoostedTrees:
    return fit(_joined(each.outgoing for each in gathered), recipe.first, seed, threads)


def fit_rest(
    recipe: Recipe, first: BoostedTrees, gathered: list[Gathered], seed: int, threads: int
) -> Model:
    outgoing, incoming = map(_joined, zip(*gathered, strict=True))
    trees = shifted(fit(outgoing, recipe.outgoing, seed, threads), recipe.shift)
    if not recipe.incoming:
        return Model(first, trees, trees)
    examples = incoming if len(incoming.rows) else outgoing
    return Model(first, trees, fit(examples, recipe.incoming, seed, threads))


def _joined(pieces: Iterable[Examples]) -> Examples:
    found = [piece for piece in pieces if len(piece.rows)] or [Examples(*np.zeros((3, 0)))]
    return Examples(*map(np.concatenate, zip(*found, strict=True)))
