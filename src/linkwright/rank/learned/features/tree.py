"""The features of where a page and its target stand in the folder tree, the menu and its lists."""

from linkwright.index.arrays import ABSENT, size_of
from linkwright.index.places import MOST_DEPTH
from linkwright.index.view import LeaveOneOutView, Query, is_listed, links_into
from linkwright.rank.learned.features.text import UNKNOWN, Text
from linkwright.runtime.kernels import Array, Record, kernel, part, signed

FEATURES = {
    "steps_up": "the steps from this page up to the folder that holds both",
    "steps_down": "the steps from there down to the target",
    "target_depth": "the steps from the top down to the target",
    "target_children": "the pages in the folder that the target stands for",
    "target_siblings": "the share of all pages that are in the folder that holds it",
    "in_menu": "whether the site's menu has the target",
    "listed_links": "the pages that link to it only in lists and menus",
    "sibling_inlinks": "the links into the pages beside the target, for each of them",
    "siblings_link": "the share of the pages beside this one that link to the target",
    "siblings_link_folder": "the share of their links that lead into the target's folder",
    "links_to_folder": "this page's own links into that folder",
    "links_shared": "the share of this page's targets that the target links to, or that link to it",
    "cited_together": "the share of the pages that link here that also link to the target",
}

_BESIDE, _MOST_LINKS = 8, 32
"""How many pages on each side, in the order of their paths, and how many links are read."""


def describe_tree(query: Query, text: Text, places: Array, kept: Array, rows: Array) -> None:
    linked = query.linked[query.linked != query.number]
    targets = text.found.candidates["target"][kept]
    _describe(query.view, places, query.number, linked, targets, rows)


@kernel
def _describe(
    view: LeaveOneOutView, places: Array, page: int, linked: Array, targets: Array, rows: Array
) -> None:
    for number in range(len(targets)):
        target, row = signed(targets[number]), rows[number]
        _describe_target(view, places, target, row)
        ties = others = 0
        for other in linked[:_MOST_LINKS]:
            if other != target:
                row["links_to_folder"] += places[other]["parent"] == places[target]["parent"]
                ties += is_listed(view.tables.links, target, signed(other))
                ties += is_listed(view.tables.links, signed(other), target)
                others += 2
        row["links_shared"] = ties / (others + 1) if others else UNKNOWN
        row["steps_up"] = row["steps_down"] = row["cited_together"] = UNKNOWN
        row["siblings_link"] = row["siblings_link_folder"] = UNKNOWN
        if page != ABSENT:
            _describe_way(places[page], places[target], row)
            _describe_siblings(view, places, page, target, row)
            _describe_citing(view, page, target, row)


@part
def _describe_target(view: LeaveOneOutView, places: Array, target: int, row: Record) -> None:
    place, tables = places[target], view.tables
    row["target_depth"], row["target_children"] = place["depth"], place["children"]
    row["target_siblings"], row["in_menu"] = place["siblings"] / len(places), place["in_menu"]
    is_own = view.page != ABSENT and is_listed(tables.links, view.page, target)
    row["listed_links"] = size_of(tables.backlinks, target) - is_own - links_into(view, target)
    links = siblings = 0
    for other in range(max(0, target - _BESIDE), min(len(places), target + _BESIDE + 1)):
        if other != target and places[other]["parent"] == place["parent"]:
            links, siblings = links + links_into(view, other), siblings + 1
    row["sibling_inlinks"] = links / siblings if siblings else UNKNOWN


@part
def _describe_way(source: Record, target: Record, row: Record) -> None:
    shared, most = 0, min(source["depth"], target["depth"], MOST_DEPTH)
    while shared < most and source["path"][shared] == target["path"][shared]:
        shared += 1
    row["steps_up"], row["steps_down"] = source["depth"] - shared, target["depth"] - shared


@part
def _describe_siblings(
    view: LeaveOneOutView, places: Array, page: int, target: int, row: Record
) -> None:
    lists, siblings, linking, links, to_folder = view.tables.prose_links, 0, 0, 0, 0
    for other in range(max(0, page - _BESIDE), min(len(places), page + _BESIDE + 1)):
        if other not in (page, target) and places[other]["parent"] == places[page]["parent"]:
            siblings, linking = siblings + 1, linking + is_listed(lists, other, target)
            for its in lists.items[lists.offsets[other] : lists.offsets[other + 1]][:_MOST_LINKS]:
                links += 1
                to_folder += places[its]["parent"] == places[target]["parent"]
    if links:
        row["siblings_link"] = linking / (siblings + 1)
        row["siblings_link_folder"] = to_folder / (links + 2)


@part
def _describe_citing(view: LeaveOneOutView, page: int, target: int, row: Record) -> None:
    lists, citing, both = view.tables.backlinks, 0, 0.0
    for other in lists.items[lists.offsets[page] : lists.offsets[page + 1]][:_MOST_LINKS]:
        if other != target:
            citing += 1
            both += is_listed(view.tables.links, signed(other), target)
    if citing:
        row["cited_together"] = both / (citing + 1)
