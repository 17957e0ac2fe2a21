"""What both stages add in a folder: the entry that each candidate means, and further features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkwright.index.cues import sentence_numbers
from linkwright.index.view import Query
from linkwright.rank.learned.features import (
    FOLDER_FIRST,
    FOLDER_FIRST_ROW,
    FOLDER_RERANK_ROW,
    blank_rows,
)
from linkwright.rank.learned.features.context import describe_context
from linkwright.rank.learned.features.cues import describe_cues
from linkwright.rank.learned.features.entry import describe_entries
from linkwright.rank.learned.features.fit import WHOLE_FIT, Fitting, describe_fit
from linkwright.rank.learned.features.text import Text
from linkwright.rank.learned.features.tree import describe_tree
from linkwright.rank.ranking import MEANT_ENTRY
from linkwright.runtime.kernels import Array

_WHOLE_NAME = ["title_in_sentence", "title_on_page", "shown_in_sentence", "shown_on_page"]
_NAMING = list(map(FOLDER_FIRST.index, ("code", "name_cover", "name_words", "entry_votes")))


@dataclass(frozen=True)
class FolderStage:
    """Each candidate's fit, each token's sentence, and a matrix of `FOLDER_FIRST`."""

    fitting: Fitting
    sentences: Array
    is_trusted: Array
    features: Array

    def in_context(self, query: Query, text: Text, kept: Array, *, apart: bool) -> Array:
        """A matrix of `FOLDER_RERANK`. Judged `apart`, a target has no rivals for its anchor."""
        features, rows = blank_rows(len(kept), FOLDER_RERANK_ROW)
        describe_entries(query, text, self.fitting, self.sentences, kept, rows)
        if apart:
            rows["sense_lead"] = rows["opening_in_sentence"]
        if (is_trusted := self.is_trusted[kept]).any():
            rows[_WHOLE_NAME][is_trusted] = 1
        describe_context(query, text, self.fitting.weights, self.sentences, kept, rows)
        describe_tree(query, text, self.fitting.names.entries.places, kept, rows)
        return features

    @cached_property
    def meant_entries(self) -> Array:
        """Each candidate's `MEANT_ENTRY`.

        A heading is separate if code or several words name it in full, or are linked to it.
        """
        meant = self.fitting.names.entries.rows.items.take(self.fitting.entries)
        code, cover, words, votes = self.features[:, _NAMING].T
        is_named = ((code == 1) | (words > 1)) & (cover == 1)
        entries = np.empty(len(meant), MEANT_ENTRY)
        entries["section"], entries["start"] = meant["section"], meant["start"]
        entries["is_separate"] = meant["is_reference"] | is_named | (votes > 0)
        entries["is_separate"] &= entries["section"] != 0
        return entries


def folder_stage(query: Query, text: Text, is_trusted: Array) -> FolderStage:
    """`is_trusted` marks the inflected names that are taken for the names themselves."""
    features, rows = blank_rows(len(text.found.candidates), FOLDER_FIRST_ROW)
    fitting, sentences = describe_fit(query, text, rows), sentence_numbers(query.reading)
    describe_cues(query, text, sentences, rows)
    if is_trusted.any():
        for feature, value in WHOLE_FIT.items():
            rows[feature][is_trusted] = np.maximum(rows[feature][is_trusted], value)
    return FolderStage(fitting, sentences, is_trusted, features)
