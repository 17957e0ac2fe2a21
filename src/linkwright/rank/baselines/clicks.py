"""Otago's η: γ, weighted by how often readers who see an anchor click it."""

from dataclasses import replace

import numpy as np

from linkwright.index.arrays import ABSENT, among
from linkwright.index.clicks import Clicks, load_clicks, phrases_of_senses
from linkwright.index.view import Query
from linkwright.options import Options
from linkwright.rank.baselines import iclm
from linkwright.rank.candidates import Candidates
from linkwright.rank.ranking import Ranking
from linkwright.runtime.kernels import Array
from linkwright.text.phrases import EXACT, STEM


def rank(query: Query, found: Candidates, options: Options) -> Ranking:
    """η = γ × clicks on the anchor ÷ views of the pages that contain it."""
    assert options.clicks, "Options refuses this method without a file"
    mined, counts = iclm.rank(query, found, options), load_clicks(query.index, options.clicks)
    # Clicks and views belong to the phrase that gave γ: the anchor as it stands, or its stem.
    levels = np.where(found.candidates["links"][:, EXACT] > 0, EXACT, STEM)
    phrases = found.anchors["rows"][found.candidates["anchor"], levels]
    is_mined = mined.scores > 0
    clicks, views = np.zeros((2, len(phrases)))
    clicks[is_mined] = _clicks_on(query, counts, phrases[is_mined])
    views[is_mined] = _views_of(query, counts, phrases[is_mined])

    def why(row: int) -> list[str]:
        return [*mined.why(row), f"clicks: {clicks[row]:,.0f}, in {views[row]:,.0f} views of those"]

    rates = np.divide(clicks, views, out=np.zeros(len(views)), where=views > 0)
    return replace(mined, scores=mined.scores * rates, why=why)


def _views_of(query: Query, counts: Clicks, phrases: Array) -> Array:
    views, page = counts.phrase_views[phrases], query.view.page
    if page == ABSENT:
        return views
    mentions = map(query.view.tables.mentions.of, phrases.tolist())
    is_own = np.array([among(own, np.array(page, np.int32)) for own in mentions])
    return views - counts.page_views[page] * is_own


def _clicks_on(query: Query, counts: Clicks, phrases: Array) -> Array:
    """The clicks on each phrase, less those on hidden links and on the page's own."""
    holdout, page = query.holdout, query.view.page
    distinct, places = np.unique(phrases, return_inverse=True)
    clicks = counts.phrase_clicks[distinct]
    for source in (holdout.sources - {query.number} | {page}) - {ABSENT}:
        own = phrases_of_senses(query.index, query.index.tables.page_senses.of(source))
        hidden = np.isin(own, distinct) & (source == page or holdout.hidden_senses(source))
        np.subtract.at(
            clicks, distinct.searchsorted(own[hidden]), counts.link_clicks.of(source)[hidden]
        )
    return clicks[places]
