"""`linkwright evaluate` and `linkwright train`"""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from linkwright.cli import common, ranking
from linkwright.cli.messages import say
from linkwright.options import DEFAULT_TOPICS, Orphaning
lazy from linkwright.evaluate.tables import write_evaluation


def evaluate(
    collection: common.Collection,
    pages: common.Pages = None,
    pages_from: common.PagesFrom = None,
    task: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="outgoing, missing, incoming, entry or all; repeatable. Default: the first two.",
        ),
    ] = None,
    method: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A method to compare; repeatable. The first is the baseline."),
    ] = None,
    topics: Annotated[
        int, Option(min=1, metavar="N", help="How many pages to sample, if none is named.")
    ] = DEFAULT_TOPICS,
    seed: Annotated[int, Option(metavar="N", help="Decides the sample.")] = 0,
    truth: Annotated[
        Path | None, Option(metavar="FILE", help="True links: JSON Lines, TSV or qrels.")
    ] = None,
    orphan: Annotated[
        Orphaning, Option(help="Hide a topic's links in the task's direction, or in both.")
    ] = "one",
    uncorrected: Annotated[
        bool, Option("--uncorrected", help="Add runs that count the topic's own links.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write runs, qrels, JSON and plots here.")
    ] = None,
    plots: Annotated[bool, Option(help="Draw the plots for --out.")] = True,
    match: ranking.Match = "best",
    names: ranking.Names = "all",
    entry: ranking.Entry = "auto",
    clicks: ranking.Clicks = None,
    model: ranking.Model = None,
    output: Annotated[
        Literal["table", "json"], Option("--format", help="How to print the figures.")
    ] = "table",
    index_folder: common.IndexFolder = None,
    config: common.Config = None,
    namespace: common.Namespaces = None,
    workers: common.WorkerCount = None,
) -> None:
    """Hide real links, and compare methods at finding them.

    Example: linkwright evaluate examples/solar-system --task all
    """
    evaluation = common.open_linker(collection, index_folder, config, namespace, workers).evaluate(
        *pages or (),
        pages_from=pages_from,
        task=task or (),
        method=method or (),
        topics=topics,
        seed=seed,
        truth=truth,
        orphan=orphan,
        uncorrected=uncorrected,
        out=out,
        plots=plots,
        match=match,
        names=names,
        entry=entry,
        clicks=clicks,
        model=model,
    )
    if output == "json":
        print(json.dumps(evaluation.as_dict()), flush=True)
    else:
        write_evaluation(evaluation, sys.stdout)


def train(
    collections: Annotated[
        list[str], Argument(metavar="COLLECTION", help="Collections that have links.")
    ],
    out: Annotated[Path, Option(metavar="FILE", help="Where to save the model.")],
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same model.")] = 0,
    index_folder: common.IndexFolder = None,
    config: common.Config = None,
    namespace: common.Namespaces = None,
    workers: common.WorkerCount = None,
) -> None:
    """Train a model of your own, to pass with --model.

    Example: linkwright train examples/solar-system --out model.npz
    """
    first, *others = (
        common.open_linker(collection, index_folder, config, namespace, workers)
        for collection in sorted(collections)
    )
    first.train(*others, out=out, seed=seed)
    say(f"Saved the model as {out}")
