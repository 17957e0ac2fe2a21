"""What a project's `conf.py` says of its pages and links, with Sphinx's defaults for the rest."""

import os
import posixpath
import re
from pathlib import Path
from typing import Any, NamedTuple

from linkwright.errors import LinkwrightError
from linkwright.runtime.files import fingerprint_of, read_text, whole_text
from linkwright.sites.config import listed
from linkwright.sites.dialect import Directives
from linkwright.sites.ignoring import composed, matches_glob
from linkwright.sites.sphinx.conf import literals_of

LARGEST_CONF = 2_000_000
_MARKDOWN_PARSERS = {"myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2"}
_GENERATORS = (
    *("myst_nb", "nbsphinx", "sphinx_gallery", "autoapi", "autodoc2", "breathe", "exhale"),
    *("sphinx.ext.apidoc", "sphinxcontrib.apidoc"),
)
"""Extensions that write pages of their own."""
_REDIRECTORS = {"sphinx_reredirects", "sphinxext.rediraffe", "sphinxcontrib.redirects"}
_CHOOSING_SOURCES = ("exclude_patterns", "include_patterns", "source_suffix", "extensions")
_ALWAYS_EXCLUDED = ("**/_sources", ".#*", "**/.#*", "*.lproj/**")
_LOADS_AUTODOC = re.compile("autodoc|autosummary|napoleon|numpydoc|automodapi")
_TRIO_OPTIONS = ["with", "async-with", "for", "async-for", "decorator", "property"]
_CONTAINERS = {
    "sphinx_design": "dropdown tab-set tab-item grid grid-item grid-item-card card div",
    "sphinx_inline_tabs": "tab",
    "sphinx_tabs.tabs": "tabs tab group-tab",
    "sphinx_togglebutton": "toggle",
}
"""The directives with prose in them that an extension adds."""


class ProjectSettings(NamedTuple):
    """All is as JSON can hold it."""

    suffixes: dict[str, str]
    """The syntax of each suffix that a source file has."""
    roots: list[str]
    excluded: list[str]
    included: list[str]
    knows_sources: bool
    """Are the settings that choose the source files all plain?"""
    url: str
    knows_extensions: bool
    adds_files: bool
    """May the built site have pages that no source file stands for?"""
    generates: bool
    """Does an extension write documents, with labels, of its own?"""
    inventories: dict[str, list[str]]
    """Each project that intersphinx links, with the path and version of any inventory on disk.

    A `*` stands for any more.
    """
    disabled_reftypes: list[str]
    prefixes_headings: bool
    directives: dict[str, Any]

    def document_of(self, path: str) -> str | None:
        """A source file's name as a document: its path without the suffix."""
        suffixes = (suffix for suffix in self.suffixes if path.endswith(suffix))
        suffix = None if path.startswith("../") else next(suffixes, None)
        return composed(path.removesuffix(suffix)) if suffix else None

    def is_markdown(self, path: str) -> bool:
        return self.suffixes.get(posixpath.splitext(path)[1]) == "markdown"

    def builds(self, path: str) -> bool:
        """Is a source file left in? A pattern may match any folder above it."""
        steps = path.split("/")
        paths = ["/".join(steps[: size + 1]) for size in range(len(steps))]
        excluded = [*self.excluded, *_ALWAYS_EXCLUDED]
        if any(matches_glob(glob, own) for glob in excluded for own in paths):
            return False
        return not self.included or any(matches_glob(glob, path) for glob in self.included)

    def names_inventory(self, name: str) -> bool:
        """Does a name start with another project's, as `python:library/os` does?"""
        prefix, colon, _ = name.lower().partition(":")
        is_any = "*" in self.inventories or not self.knows_extensions
        return bool(colon) and (is_any or prefix in map(str.lower, self.inventories))

    def looks_abroad_for(self, role: str) -> bool:
        """Would intersphinx look for such a name, if it starts with no project's?"""
        kinds = {"*", "std:*", f"std:{role.replace('ref', 'label')}"}
        return kinds.isdisjoint(self.disabled_reftypes)


def read_conf(path: Path) -> dict[str, Any]:
    """The file's literals. Where there is none, any setting may have been given elsewhere."""
    if not path.is_file():
        return {"*": True}
    try:
        return literals_of(read_text(path, LARGEST_CONF))
    except LinkwrightError, SyntaxError, ValueError, RecursionError, MemoryError:
        # It may be written for a later Python than this one.
        return {"*": True}


def settings_of(project: Path) -> ProjectSettings:
    conf = _Conf(read_conf(project / "conf.py"))
    extensions = set(conf.texts("extensions"))
    assets = ("templates_path", "html_static_path", "html_extra_path")
    excluded = [path for name in ("exclude_patterns", *assets) for path in conf.texts(name)]
    adds_files = any(map(conf.values.get, ("html_extra_path", "html_additional_pages")))
    return ProjectSettings(
        suffixes=_suffixes(conf, extensions, project),
        roots=conf.texts("root_doc") or conf.texts("master_doc") or ["index", "contents"],
        excluded=[posixpath.normpath(path) for path in excluded],
        included=conf.texts("include_patterns"),
        knows_sources=all(map(conf.is_known, _CHOOSING_SOURCES)),
        url=conf.text("html_baseurl"),
        knows_extensions=conf.knows_extensions,
        adds_files=adds_files or not extensions.isdisjoint(_REDIRECTORS),
        generates=any(name.startswith(_GENERATORS) for name in extensions),
        inventories=_inventories(conf, project),
        disabled_reftypes=conf.texts("intersphinx_disabled_reftypes", ["std:doc"]),
        prefixes_headings=bool(conf.values.get("autosectionlabel_prefix_document")),
        directives=_directives(conf, extensions)._asdict(),
    )


class _Conf:
    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values

    @property
    def knows_extensions(self) -> bool:
        """Every real project names some, so a file that names none is not all that there is."""
        return "extensions" in self.values and self.is_known("extensions")

    def is_known(self, name: str) -> bool:
        """Is all of a setting plainly there, or plainly left at its default?"""
        if name not in self.values:
            return "*" not in self.values
        value = self.values[name]
        if isinstance(value, list | dict):
            return None not in value and not (isinstance(value, dict) and "*" in value)
        return value is not None

    def text(self, name: str, default: str = "") -> str:
        value = self.values.get(name)
        return whole_text(value) if isinstance(value, str) else default

    def texts(self, name: str, default: list[str] | None = None) -> list[str]:
        """A list's items, a dictionary's keys, or the one text."""
        value = self.values.get(name, default)
        items = value if isinstance(value, list | dict) else [value]
        return [whole_text(item) for item in items if item and isinstance(item, str)]

    def mapping(self, name: str) -> dict[str, Any]:
        value = self.values.get(name)
        return value if isinstance(value, dict) else {}

    def depth(self, name: str, default: int) -> int:
        value = self.values.get(name, "")
        return value if isinstance(value, int) else default if value == "" else 0


def _suffixes(conf: _Conf, extensions: set[str], project: Path) -> dict[str, str]:
    parsers = conf.mapping("source_suffix")
    suffixes = {}
    for suffix in conf.texts("source_suffix") or [".rst"]:
        parser = parsers.get(suffix) or ("markdown" if suffix == ".md" else "restructuredtext")
        if suffix.startswith(".") and suffix != ".ipynb":
            suffixes[suffix] = "rst" if parser == "restructuredtext" else "markdown"
    has_parser = not extensions.isdisjoint(_MARKDOWN_PARSERS) or not conf.is_known("extensions")
    is_unsaid = "extensions" not in conf.values and not (project / "index.rst").exists()
    if has_parser or is_unsaid or (project / "index.md").exists():
        suffixes.setdefault(".md", "markdown")
    return suffixes


def _inventories(conf: _Conf, project: Path) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {} if conf.is_known("intersphinx_mapping") else {"*": []}
    for name, entry in conf.mapping("intersphinx_mapping").items():
        places = listed(entry[-1] if entry and isinstance(entry, list) else None)
        files = (project / place for place in places if place and isinstance(place, str))
        file = next(filter(os.path.isfile, files), None)
        found[name] = [str(file), fingerprint_of(file.stat())] if file else []
    return found


def _directives(conf: _Conf, extensions: set[str]) -> Directives:
    labels_headings = "sphinx.ext.autosectionlabel" in extensions and conf.is_known(
        "autosectionlabel_prefix_document"
    )
    has_own_slugs = "myst_heading_slug_func" in conf.values
    shared = ("rst_prolog", "rst_epilog")
    links = conf.mapping("extlinks").items()
    urls = {name: value[0] if value and type(value) is list else None for name, value in links}
    return Directives(
        default_role=conf.text("default_role"),
        primary_domain=conf.text("primary_domain", "py" if conf.is_known("primary_domain") else ""),
        adds_parentheses=conf.is_known("add_function_parentheses")
        and bool(conf.values.get("add_function_parentheses", True)),
        labelled_levels=conf.depth("autosectionlabel_maxdepth", 99) * labels_headings,
        slugged_levels=conf.depth("myst_heading_anchors", 0) * (not has_own_slugs),
        knows_slugs=conf.is_known("myst_heading_anchors")
        and "extensions" in conf.values
        and not has_own_slugs,
        url_roles={name: url if isinstance(url, str) else "https:" for name, url in urls.items()},
        object_roles=conf.mapping("object_types"),
        object_options=_TRIO_OPTIONS if "sphinxcontrib_trio" in extensions else [],
        has_autodoc=not conf.knows_extensions or any(map(_LOADS_AUTODOC.search, extensions)),
        containers=[n for own in sorted(extensions) for n in _CONTAINERS.get(own, "").split()],
        shared_text="\n\n".join(map(conf.text, shared))
        if all(map(conf.is_known, shared))
        else None,
    )
