"""Turn a method's choices into the records that users see."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from linkwright.index.index import Index
from linkwright.index.view import Query, stored_query
from linkwright.options import Options
from linkwright.rank.cross_collection import cross_collection_query, linked_by_url, url_of
from linkwright.rank.entry import TOP, AnchoredLink, entry_points
from linkwright.rank.entry.objects import with_objects
from linkwright.rank.entry.outline import outline_of
from linkwright.rank.incoming import PLACES, Inbound
from linkwright.rank.outgoing import Outgoing, links_out
from linkwright.rank.related.paragraphs import best_paragraph
from linkwright.rank.related.topics import topic_of
from linkwright.text.sentences import sentences
from linkwright.types import Alternative, Entry, Page, Suggestion

_SIGNIFICANT_DIGITS = 5


def suggestions_for(query: Query, options: Options) -> list[Suggestion]:
    return suggestions_out(query, links_out(query, options), options)


def cross_collection_suggestions(
    home: Index, page: Page, other: Index, options: Options
) -> list[Suggestion]:
    """Links from a page of one collection into another."""
    query = cross_collection_query(home, page, other)
    outgoing = links_out(query, options, linked_by_url(page.text, other))
    links = zip(suggestions_out(query, outgoing, options), outgoing.choices, strict=True)
    return [replace(link, url=url_of(other, choice.target)) for link, choice in links]


def suggestions_out(query: Query, outgoing: Outgoing, options: Options) -> list[Suggestion]:
    choices, ranking = outgoing
    if not choices:
        return []
    index, page, batch = query.index, query.page, query.reading.batch
    spans = np.array([(choice.start, choice.end) for choice in choices])
    contexts, revision = sentences(batch.text.codes, batch.roles, spans), page.revision
    links = [AnchoredLink(choice.target, choice.start, choice.end) for choice in choices]
    links += [AnchoredLink(o.target, c.start, c.end) for c in choices for o in c.alternatives]
    if ranking.entries is not None and options.entry == "auto":
        rows = [choice.candidate for choice in choices]
        rows += [other.candidate for choice in choices for other in choice.alternatives]
        meant = zip(links, ranking.entries[rows].tolist(), strict=True)
        entries = [_meant_entry(index, link.target, *entry[:2]) for link, entry in meant]
    else:
        entries = entry_points(query, links, options.entry)
    entries = with_objects(query, links, entries)
    other_entries, id_of, title_of = (
        iter(entries[len(choices) :]),
        index.ids.string,
        index.titles.string,
    )
    return [
        Suggestion(
            source=page.id,
            target=id_of(choice.target),
            title=title_of(choice.target),
            anchor=page.text[choice.start : choice.end],
            start=choice.start,
            end=choice.end,
            score=_rounded(choice.score),
            context=context,
            entry=entry,
            why=tuple(ranking.why(choice.candidate)),
            alternatives=tuple(
                Alternative(id_of(other), title_of(other), _rounded(score), next(other_entries))
                for _, other, score in choice.alternatives
            ),
            revision=revision,
            context_offset=context_offset,
        )
        for choice, (context, context_offset), entry in zip(
            choices, contexts, entries, strict=False
        )
    ]


def _meant_entry(index: Index, target: int, section: int, start: int) -> Entry:
    return (start and outline_of(index, target).entry_indexed(start, section)) or TOP


def suggestions_into(target: int, links: Iterable[Inbound], options: Options) -> list[Suggestion]:
    """The links as suggestions. The first few that have no words each get a paragraph."""
    links = list(links)
    suggestions = [_suggestion_into(target, link, options) for link in links]
    if wordless := [at for at, link in enumerate(links) if link.start is None][:PLACES]:
        holdout = links[0].query.holdout
        topic = topic_of(holdout, target)
        for at in wordless:
            query = stored_query(holdout, links[at].query.number)
            if paragraph := best_paragraph(query, topic, options.exclusions):
                batch, span = query.reading.batch, np.array([(paragraph.start, paragraph.start)])
                [(opening, _)] = sentences(batch.text.codes, batch.roles, span)
                suggestions[at] = replace(suggestions[at], paragraph=paragraph, context=opening)
    return suggestions


def _suggestion_into(target: int, link: Inbound, options: Options) -> Suggestion:
    query, score, why, start, end = link
    index, page, batch = query.index, query.page, query.reading.batch
    anchor, context, context_offset, entry = None, "", 0, TOP
    if start is not None and end is not None:
        anchor = page.text[start:end]
        [(context, context_offset)] = sentences(
            batch.text.codes, batch.roles, np.array([(start, end)])
        )
        links = [AnchoredLink(target, start, end)]
        [entry] = with_objects(query, links, entry_points(query, links, options.entry))
    return Suggestion(
        source=page.id,
        target=index.ids.string(target),
        title=index.titles.string(target),
        anchor=anchor,
        start=start,
        end=end,
        score=_rounded(score),
        context=context,
        entry=entry,
        why=tuple(why),
        alternatives=(),
        revision=page.revision,
        context_offset=context_offset,
    )


def _rounded(score: float) -> float:
    return float(f"{score:.{_SIGNIFICANT_DIGITS}g}")
