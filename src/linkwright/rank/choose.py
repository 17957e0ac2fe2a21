"""From scored candidates to links that can all be made at once."""

from typing import NamedTuple

import numpy as np

from linkwright.index.arrays import ABSENT
from linkwright.index.view import Query
from linkwright.rank.candidates import Candidates
from linkwright.rank.ranking import Ranking, destinations
from linkwright.runtime.kernels import Array, Record, kernel, part
from linkwright.text.code import with_whole_code
from linkwright.text.hashing import empty_slots, slot
from linkwright.text.tokens import CASE_FORM, IN_LABEL, Tokens

MOST_ALTERNATIVES = 4

_PICK = np.dtype([("candidate", "i8"), ("start", "i8"), ("end", "i8"), ("is_poor", "i8")])
_FREE, _TAKEN, _POOR = range(3)
_BRACKETS = {"(": ")", "\uff08": "\uff09", "\u201c": "\u201d", "\u00ab": "\u00bb"}


class Rival(NamedTuple):
    """Another candidate for the same anchor."""

    candidate: int
    target: int
    score: float


class Choice(NamedTuple):
    """A link to make."""

    candidate: int
    target: int
    score: float
    start: int
    end: int
    alternatives: list[Rival]


class _Occupancy(NamedTuple):
    """Which spans are usable or poor, and which tokens, anchors and destinations are taken."""

    destinations: Array
    usable: Array
    poor: Array
    tokens: Array
    anchors: Array
    reached: Array


def choose(
    query: Query,
    found: Candidates,
    ranking: Ranking,
    min_score: float,
    limit: int,
) -> list[Choice]:
    """The links to make. Best first, each destination takes its anchor's first free span."""
    scores = ranking.scores
    [rows] = ((scores > 0) & (scores >= min_score)).nonzero()
    if not len(rows):
        return []
    targets, tokens = found.candidates["target"], query.reading.tokens
    ties = () if ranking.tie_breaks is None else (-ranking.tie_breaks[rows],)
    order = rows[
        np.lexsort((targets[rows], found.candidates["anchor"][rows], *ties, -scores[rows]))
    ]
    usable = ranking.spans & found.spans["linkable"]
    taken, used = np.zeros(len(tokens.word) + 1, np.uint8), np.zeros(len(found.anchors), bool)
    avoids_poor = ranking.poor_spans is not None
    poor = np.zeros_like(usable) if ranking.poor_spans is None else ranking.poor_spans
    keys = destinations(found, ranking.entries)
    state = _Occupancy(keys, usable, poor, taken, used, empty_slots(len(order)))
    picks = np.empty(len(order), _PICK)
    picks = picks[: _pick(found, tokens, order, avoids_poor, state, picks)]
    final = scores[picks["candidate"]]
    if avoids_poor:
        final = np.where(picks["is_poor"], squeezed(final, ranking.poor_score), final)
    best = np.argsort(-final, stable=True)[: min(limit, np.count_nonzero(final >= min_score))]
    anchors = found.anchors.take(found.candidates["anchor"][picks["candidate"][best]])
    rivals = anchors[["first_candidate", "end_candidate"]].tolist()
    choices = []
    for (row, start, end, _), score, (first, last) in zip(
        picks[best].tolist(), final[best].tolist(), rivals, strict=True
    ):
        columns = range(first, last), targets[first:last].tolist(), scores[first:last].tolist()
        others = sorted(map(Rival, *columns, strict=True), key=lambda other: -other.score)
        target = int(targets[row])
        alternatives = [other for other in others if other.score > 0 and other.target != target]
        end = with_closing_bracket(query, start, end)
        if ranking.entries is not None:
            end = _with_call(query, end)
        start, end = with_whole_code(query.reading.batch.roles, start, end)
        choices.append(Choice(row, target, score, start, end, alternatives[:MOST_ALTERNATIVES]))
    return choices


def squeezed(scores: Array, ceiling: float) -> Array:
    """Scores kept under a ceiling, in the same order."""
    return np.minimum(scores, ceiling * (0.8 + 0.2 * scores))


def with_closing_bracket(query: Query, start: int, end: int) -> int:
    """An anchor's end, moved past a bracket that it opens: "Mercury (planet" is no anchor."""
    text, roles = query.page.text, query.reading.batch.roles
    for opener, closer in _BRACKETS.items():
        if text.startswith(closer, end) and roles[end] == roles[end - 1]:
            return end + (text.count(opener, start, end) > text.count(closer, start, end))
    return end


def _with_call(query: Query, end: int) -> int:
    """An anchor's end, moved past the brackets of a function that is named in prose."""
    roles = query.reading.batch.roles
    is_call = query.page.text.startswith("()", end)
    return end + 2 * bool(is_call and roles[end - 1] == roles[end] == roles[end + 1])


@kernel
def _pick(
    found: Candidates,
    tokens: Tokens,
    order: Array,
    avoids_poor: bool,
    state: _Occupancy,
    picks: Array,
) -> int:
    count = 0
    for row in order:
        destination, anchor = state.destinations[row], found.candidates[row]["anchor"]
        place = slot(state.reached, destination)
        if state.reached[place]:
            continue
        chosen, is_poor, at = ABSENT, False, found.anchors[anchor]["first_span"]
        while at != ABSENT and (chosen == ABSENT or is_poor):
            span = found.spans[at]
            if state.usable[at] and _is_free(state, span):
                this_is_poor = avoids_poor and (
                    state.poor[at] or _touches_link(tokens, state, span)
                )
                if chosen == ABSENT or not this_is_poor:
                    chosen, is_poor = at, this_is_poor
            at = span["next"]
        if chosen == ABSENT:
            continue
        span, pick = found.spans[chosen], picks[count]
        pick["candidate"], pick["is_poor"] = row, is_poor or state.anchors[anchor]
        pick["start"], pick["end"] = tokens.start[span["first"]], tokens.end[span["end"] - 1]
        for token in range(span["first"], span["end"]):
            state.tokens[token] = _POOR if pick["is_poor"] else _TAKEN
        state.reached[place], state.anchors[anchor] = destination, True
        count += 1
    return count


@part
def _is_free(state: _Occupancy, span: Record) -> bool:
    for token in range(span["first"], span["end"]):
        if state.tokens[token] != _FREE:
            return False
    return True


@part
def _touches_link(tokens: Tokens, state: _Occupancy, span: Record) -> bool:
    """Is there only a space between this span and a link? The two would read as one."""
    first, end = span["first"], span["end"]
    if tokens.gap[first] == 0 and not tokens.flags[first - 1] & CASE_FORM:
        if state.tokens[first - 1] == _TAKEN or tokens.flags[first - 1] & IN_LABEL:
            return True
    if end < len(tokens.gap) and tokens.gap[end] == 0 and not tokens.flags[end - 1] & CASE_FORM:
        return bool(state.tokens[end] == _TAKEN or tokens.flags[end] & IN_LABEL)
    return False
