"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import linkwright
from linkwright.cli.messages import ProgressBar
lazy from linkwright.linker import Linker

Collection = Annotated[
    str,
    Argument(
        metavar="COLLECTION", help="A folder, a MediaWiki dump or api.php URL, or JSON Lines."
    ),
]
Pages = Annotated[
    list[str] | None,
    Argument(metavar="PAGE", help="Ids, paths, titles, aliases or folders.", show_default=False),
]
PagesFrom = Annotated[
    Path | None, Option(metavar="FILE", help="Read pages, one a line; - is stdin.")
]
IndexFolder = Annotated[
    Path | None, Option("--index", metavar="DIR", help="Keep the index here, not in the cache.")
]
Config = Annotated[Path | None, Option(metavar="FILE", help="Read settings from this file.")]
Namespaces = Annotated[
    list[int] | None,
    Option("--namespace", metavar="N", help="A wiki namespace to read; repeatable."),
]
WorkerCount = Annotated[
    int | None, Option("--workers", min=1, metavar="N", help="Cores to use; default: all cores.")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]


def open_linker(
    collection: str,
    index: Path | None,
    config: Path | None,
    namespace: list[int] | None,
    workers: int | None,
    scheduler: str | None = None,
    *,
    shows_ranking: bool = False,
) -> Linker:
    return linkwright.open(
        collection,
        index=index,
        config=config,
        namespace=namespace or (),
        workers=workers,
        scheduler=scheduler,
        progress=ProgressBar(shows_ranking=shows_ranking),
    )
