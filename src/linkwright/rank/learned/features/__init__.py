"""What the model knows of a candidate. All are counts and ratios, never words.

Each group's module names and explains its features in `FEATURES`, and fills them in. Stored models
find their features by name, so a name keeps its meaning for good: a new meaning takes a new name.
"""

import numpy as np

from linkwright.rank.learned.features import (
    anchor,
    competition,
    context,
    cues,
    entry,
    fit,
    layout,
    match,
    neighbours,
    similarity,
    target,
    tree,
    usage,
)
from linkwright.runtime.kernels import Array

FIRST_STAGE = [*anchor.FEATURES, *match.FEATURES, *target.FEATURES]
"""The features of every candidate. The anchor's come first, as its candidates share them."""
_IN_CONTEXT = (competition, similarity, neighbours, layout, usage)
ALL = FIRST_STAGE + [name for group in _IN_CONTEXT for name in group.FEATURES]
"""The features of the candidates that are reranked."""

FOLDER_FIRST = [*fit.FEATURES, *cues.FEATURES]
FOLDER_RERANK = [*entry.FEATURES, *context.FEATURES, *tree.FEATURES]
IN_FOLDERS = FOLDER_FIRST + ALL + FOLDER_RERANK
"""What the trees for folders read. In both lists, the first stage's features come first."""

FOLDER_FIRST_ROW = np.dtype([(name, "f4") for name in FOLDER_FIRST])
FOLDER_RERANK_ROW = np.dtype([(name, "f4") for name in FOLDER_RERANK])
FIRST_STAGE_ROW = np.dtype([(name, "f4") for name in FIRST_STAGE])
FULL_ROW = np.dtype([(name, "f4") for name in ALL])
COLUMN = {name: column for column, name in enumerate(ALL)}

RENAMED = {
    "buried": "nested",
    "proper": "capitalisation",
    "proper_last": "capitalisation_last",
    "proper_before": "capitalisation_before",
    "proper_after": "capitalisation_after",
    "title_proper": "title_capitalisation",
    "linked": "link_probability",
    "stem_linked": "stem_link_probability",
    "burst": "burstiness",
    "title_burst": "title_burstiness",
    "habit": "mean_gamma",
    "likeness": "similarity",
    "likeness_lead": "similarity_lead",
    "alike_link": "similar_link",
    "alike_mention": "similar_mention",
    "alike_gamma": "similar_gamma",
    "alike_closeness": "similar_closeness",
    "alike_density": "similar_density",
    "alike_habit": "similar_agreement",
    "kindred_link": "peer_link",
    "kindred_mention": "peer_mention",
    "kindred_gamma": "peer_gamma",
    "kindred_closeness": "peer_closeness",
    "kindred_density": "peer_density",
    "keen_pages": "dense_pages",
    "keen_gamma": "dense_gamma",
}
"""Former names, which stored models still use, and today's."""


def blank_rows(count: int, row: np.dtype[np.void]) -> tuple[Array, Array]:
    """The same memory twice: a matrix for the trees, and records for kernels to fill by name."""
    matrix = np.zeros((count, row.itemsize // 4), np.float32)
    return matrix, np.ndarray(count, row, matrix)
