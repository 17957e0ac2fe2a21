"""What `linkwright.toml` may say."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, NamedTuple

lazy from pydantic import TypeAdapter, ValidationError

from linkwright.errors import LinkwrightError
from linkwright.runtime.files import read_text

FILE_NAME = "linkwright.toml"

LinkForm = Literal["auto", "wikilink", "relative", "site"]


LEAD = "%LEAD%"
"""Among sections, the text before the first heading."""

REFERENCE_SECTIONS = (
    *("References", "Footnotes", "Citations", "Notes and references", "Bibliography"),
    *("Works cited", "Further reading", "External links"),
    *("Références", "Notes et références", "Bibliographie", "Liens externes"),
    *("Einzelnachweise", "Weblinks", "Referenties", "Externe links", "Referenser"),
    *("Referencias", "Referências", "Bibliografia", "Bibliografía", "Enlaces externos"),
    *("Ligações externas", "Collegamenti esterni", "Przypisy", "Linki zewnętrzne"),
    *("Примечания", "Примітки", "Kaynakça", "مراجع", "المراجع", "منابع", "הערות שוליים"),
    *("参考文献", "參考文獻", "参考资料", "參考資料", "外部链接", "外部連結"),
    *("脚注", "外部リンク", "각주", "Tham khảo", "Referensi"),
)


class LinkMacro(NamedTuple):
    """A macro's arguments, each by its name or by its position from 1."""

    target: str | int
    label: str | int = "text"
    prefix: str = ""
    """What the macro puts before the target's name."""


@dataclass(frozen=True)
class Settings:
    """A collection's settings, each under its key in the file."""

    namespaces: tuple[int, ...] = ()
    """A wiki's namespaces that count as pages; none means its content namespaces."""
    disambiguation_templates: tuple[str, ...] = ()
    """Templates that mark a disambiguation page, besides the well-known ones."""
    link_macros: dict[str, LinkMacro] = field(default_factory=dict)
    """Shortcodes and macros that make a link."""

    base_url: str = ""
    """The URL under which the pages are published, for links from other collections."""

    never_link: tuple[str, ...] = ()
    """Words and phrases that are never an anchor."""
    skip_sources: tuple[str, ...] = ()
    """Pages and folders that get no new links."""
    skip_targets: tuple[str, ...] = ()
    """Pages and folders that no new link leads to."""
    skip_sections: tuple[str, ...] = REFERENCE_SECTIONS
    """Headings under which nothing is linked."""
    ignore_links: tuple[str, ...] = ()
    """Links that a report passes over, as they are written."""
    ignore_pages: tuple[str, ...] = ()
    """Pages and folders of which a report says nothing."""
    site: str = "auto"
    """The tool that builds or opens a folder's pages; by default, as its files show."""
    link_style: LinkForm = "auto"
    """How Markdown links are spelled; by default, as most of the collection's are."""
    decisions: str = ""
    """The file of rejected links, relative to the settings' own."""

    @property
    def for_index(self) -> dict[str, Any]:
        """The settings that change what an index holds."""
        names = ("namespaces", "disambiguation_templates", "link_macros")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class Exclusions:
    """What a collection's keeper has ruled out, in settings of the same names or in decisions."""

    never_link: frozenset[str] = frozenset()
    skip_sources: tuple[str, ...] = ()
    skip_targets: tuple[str, ...] = ()
    skip_sections: tuple[str, ...] = ()
    rejected: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """By a source's id, the ids of the targets that it is not to link to."""


def settings_file(collection: str, config: Path | None) -> Path:
    """The file given, or else the one that a folder may have at its root."""
    return config or Path(os.path.expanduser(collection), FILE_NAME)


def load_settings(collection: str, config: Path | None) -> Settings:
    """Read a collection's settings. With no file given and none at its root, the defaults."""
    path = settings_file(collection, config)
    if not config and not path.is_file():
        return Settings()
    try:
        written = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise LinkwrightError(f"{path}: {error}") from error
    known = [setting.name for setting in fields(Settings)]
    for key in sorted(written.keys() - known):
        nearest = get_close_matches(key, known, n=1, cutoff=0)[0]
        raise LinkwrightError(f"{path}: unknown setting {key!r}. Did you mean {nearest!r}?")
    settings = _validated(written, path)
    if settings.decisions:
        decisions = path.parent / os.path.expanduser(settings.decisions)
        return replace(settings, decisions=str(decisions.resolve()))
    return settings


def _validated(written: dict[str, Any], path: Path) -> Settings:
    if isinstance(macros := written.get("link_macros"), dict):
        # An argument alone is the one that names the target.
        written["link_macros"] = {
            name: macro if isinstance(macro, dict) else {"target": macro}
            for name, macro in macros.items()
        }
    try:
        return TypeAdapter(Settings).validate_python(written)
    except ValidationError as error:
        problem = error.errors()[0]
        cause = 'give a list, as in ["a"]' if problem["type"] == "tuple_type" else problem["msg"]
        key = ".".join(map(str, problem["loc"][: 3 if problem["loc"][0] == "link_macros" else 1]))
        raise LinkwrightError(f"{path}: {key}: {cause}") from error
