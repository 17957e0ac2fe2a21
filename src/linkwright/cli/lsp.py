"""`linkwright lsp`"""

from typing import Annotated

from typer import Exit, Option

from linkwright.cli.common import IndexFolder, WorkerCount
from linkwright.cli.ranking import MinScore, Model
from linkwright.options import Options
lazy from linkwright.lsp import Setup, serve

_MOST_HINTS = 100


def lsp(
    limit: Annotated[int, Option(min=0, metavar="N", help="Most hints in a file.")] = _MOST_HINTS,
    min_score: MinScore = None,
    model: Model = None,
    index_folder: IndexFolder = None,
    workers: WorkerCount = None,
    stdio: Annotated[
        bool, Option("--stdio", help="Changes nothing; some editors add it.", show_default=False)
    ] = False,
) -> None:
    """Suggest links in an editor: a language server on stdin and stdout.

    Example: vim.lsp.start({ name = "linkwright", cmd = { "linkwright", "lsp" } })
    """
    options = Options(limit=limit, min_score=min_score, model=model)
    raise Exit(serve(Setup(options, index_folder, workers)))
