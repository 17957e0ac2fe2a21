"""What a wiki says of itself."""

import re
from dataclasses import dataclass

from linkwright.sites.mediawiki import MediaWiki
from linkwright.sources.live.api import Api

_PCRE = re.compile(r"/(.*)/([a-zA-Z]*)", re.DOTALL)
_PCRE_CODE_POINT = re.compile(r"\\x\{([0-9a-fA-F]+)\}")


@dataclass(frozen=True)
class SiteInfo:
    """A wiki's rules for links, its MediaWiki version, its namespaces and its size."""

    site: MediaWiki
    version: tuple[int, ...]
    namespaces: frozenset[int]
    content_namespaces: tuple[int, ...]
    articles: int


def read_siteinfo(api: Api) -> SiteInfo:
    wanted = "general|namespaces|namespacealiases|interwikimap|statistics"
    info = api.call("query", {"meta": "siteinfo", "siprop": wanted})["query"]
    general, namespaces = info["general"], info["namespaces"].values()
    names = {
        name: namespace["id"]
        for namespace in (*info.get("namespacealiases", ()), *namespaces)
        for key in ("alias", "canonical", "name")
        if (name := namespace.get(key))
    }
    site = MediaWiki(
        namespaces=names,
        base_url=general.get("base", ""),
        interwiki=[entry["prefix"] for entry in info.get("interwikimap", ())],
        link_trail=trail_characters(general.get("linktrail", "")),
    ).with_cases({0: ""} | {each["id"]: each.get("case", "") for each in namespaces})
    return SiteInfo(
        site=site,
        version=tuple(map(int, re.findall(r"\d+", general.get("generator", ""))[:2])),
        namespaces=frozenset(namespace["id"] for namespace in namespaces),
        content_namespaces=tuple(each["id"] for each in namespaces if each.get("content")) or (0,),
        articles=info.get("statistics", {}).get("articles", 0),
    )


def trail_characters(pattern: str) -> str:
    """The characters that the first group of this PHP pattern takes; none if it is unreadable."""
    written = _PCRE.fullmatch(pattern)
    if not written:
        return ""
    try:
        source = _PCRE_CODE_POINT.sub(lambda code: re.escape(chr(int(code[1], 16))), written[1])
        trail = re.compile(source, re.DOTALL)
        # Twice over, since some languages allow one apostrophe but not the two that start italics.
        tried = (trail.match(chr(code) * 2) for code in range(0x10000))
        return "".join(found[1][0] for found in tried if found and len(found[1] or "") == 2)
    except re.error, ValueError, IndexError:
        return ""
