"""What roles and directives mean, in whichever syntax they are written."""

import re
from collections import defaultdict
from typing import NamedTuple

from linkwright.formats.document import Document
from linkwright.formats.rst import vocabulary
from linkwright.formats.rst.inline import unescaped
from linkwright.formats.rst.labels import Labels
from linkwright.formats.rst.lines import Span
from linkwright.formats.rst.objects import Defined, Scope
from linkwright.formats.rst.vocabulary import DOMAIN_ROLES, OBJECT_ROLES, WORD_ROLES, Body
from linkwright.formats.targets import split_url
from linkwright.sites.dialect import Directives, ascii_form
from linkwright.text.roles import LABEL, MASKED, STYLE, SYNTAX
from linkwright.types import Link, LinkStyle, NameKind

_TITLED = re.compile(r"<(?<!\\<)([^<>]*)>\Z")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_COMPOUND = re.compile(r"\.\w*(?:_|[a-z][A-Z])\w*\Z")
"""The end of a dotted name, if it is no word and so names its object by itself."""
_AFTER_QUOTE = re.compile(
    r"""["'](?:(?<=[-(\[{"'\u2013\u2014\uff08].)|(?<=\s')(?=\d))(\w++(?: \w++){0,4})"""
)
"""Smart quotes tell that `("` opens only by the word after it, and would not see that in a link."""
_UNINDEXED = frozenset(("noindex", "no-index"))
_CUTS = ("start-after", "end-before", "start-at", "end-at")


class Directive(NamedTuple):
    name: str
    start: int
    argument: Span
    options: dict[str, Span]
    body: Span


def split_title(text: str, first: int, last: int) -> tuple[Span | None, Span]:
    """The two parts of `Some words <target>`, of which the words may be missing."""
    titled = _TITLED.search(text, first, last) if text.endswith(">", first, last) else None
    if not titled:
        return None, (first, last)
    return (first, first + len(text[first : titled.start()].rstrip())), titled.span(1)


class Meanings:
    """Notes in a document the links and labels that its roles and directives make."""

    def __init__(self, document: Document, settings: Directives) -> None:
        self.document, self.settings, self._text = document, settings, document.page.text
        self.labels, self.scope = Labels(document), Scope(settings.primary_domain)
        self.default_role = settings.default_role
        self.fields: dict[str, list[str]] = defaultdict(list)
        """What the site must know to place the page: its menus, its includes, its modules."""
        self._own_roles: dict[str, str] = {}

    def start_from(self, shared: Meanings) -> None:
        """Take over what the site has put above every page."""
        self.scope = Scope(shared.scope.domain, dict(shared.scope.modules))
        self.default_role, self._own_roles = shared.default_role, dict(shared._own_roles)
        self.document.ids |= shared.document.ids

    def finish(self) -> None:
        """Complete a document that has its names and its front matter."""
        self.document.front_matter.fields.update(self.fields)
        for quoted in _AFTER_QUOTE.finditer(self._text):
            self.document.fix(*quoted.span(1))
        for term in self.document.terms:
            own = term.title.rpartition(".")[2] if _COMPOUND.search(term.title) else term.title
            self.document.names += [
                (name, NameKind.HEADING) for name in dict.fromkeys((term.title, own))
            ]

    def add_role(self, name: str, whole: Span, content: Span, role: int) -> None:
        """Read a role that stands in text with this part to play."""
        name = name.lower() or self.default_role
        name = self._own_roles.get(name, name).removeprefix("std:")
        is_plain = (
            name in vocabulary.PLAIN_ROLES and name not in self.settings.object_roles.values()
        )
        if not name or is_plain or self._text.startswith("!", content[0]):
            return
        title, (first, last) = split_title(self._text, *content)
        written = self._text[first:last]
        if name in DOMAIN_ROLES.get(self.scope.domain, ()):
            name = f"{self.scope.domain}:{name}"
        label = title or self._shown_part(name, first, last)
        if (url := self.settings.url_roles.get(name)) is not None:
            style, target, fragment = split_url(url.replace("%s", written))
            link = Link(target, *whole, *label, style, fragment, role != MASKED, "href")
        else:
            fragment = written if name in ("ref", "term") or ":" in name else ""
            link = Link(written, *whole, *label, "reference", fragment, role != MASKED, name)
        self.document.links.append(link)
        if role != MASKED and label[0] < label[1] and name not in WORD_ROLES and url is None:
            shown = [(label[0], self._text[label[0] : label[1]])]
            self.document.paint(whole[0], whole[0] + 1, SYNTAX)
            self.document.paint_code(*whole, shown, LABEL | role & STYLE)
        elif role != MASKED and label[0] < label[1]:
            self.document.paint(*whole, SYNTAX)
            self.document.paint(*label, LABEL | role & STYLE)

    def _shown_part(self, role: str, first: int, last: int) -> Span:
        """Of a role with no title. A page or a label is shown by a title that is not here."""
        if role in WORD_ROLES and role not in ("term", "any"):
            return last, last
        if self._text.startswith("~", first):
            return max(self._text.rfind(".", first, last), first) + 1, last
        return first, last

    def add_term(self, term: str, start: int, is_shown: bool) -> None:
        spelled = re.sub(r"[^A-Za-z0-9._]+", "-", ascii_form(term)).strip("-")
        self.labels.add_term("term", term, f"term-{spelled or term}" if is_shown else "", start)

    def add_directive(self, directive: Directive, is_shown: bool) -> Body:
        """Read a directive, and tell what its body is. It may leave another holder in the scope."""
        name, argument = directive.name, self._at(directive.argument)
        domain, kind = self.scope.kind_of(name)
        if "name" in directive.options:
            self.labels.add_label(self._at(directive.options["name"]))
        if kind.removeprefix("auto") in OBJECT_ROLES.get(domain, ()):
            self._add_objects(directive, domain, kind, is_shown)
            return Body.PROSE
        self._change_scope(domain, kind, argument)
        self._add_links(directive)
        if body := self._known_body(directive, argument):
            return body
        # An extension's own kind of object is most often linked by a role of the same name.
        role = self.settings.object_roles.get(name)
        if argument and "\n" not in argument:
            fragment = f"{name}-{argument}" if role and is_shown else ""
            self.labels.add_term(role or name, argument, fragment, directive.start)
        return Body.PROSE if role else Body.ASIDE

    def _known_body(self, directive: Directive, argument: str) -> Body | None:
        name = directive.name
        if name in vocabulary.LITERALS or "code" in name:
            return Body.LITERAL
        if name == "glossary":
            return Body.TERMS
        if name == "only":
            return Body.PROSE if argument == "html" else Body.ASIDE
        if name in self.settings.containers:
            # All of a card with a link is that link.
            return Body.ASIDE if "link" in directive.options else Body.PROSE
        prose = vocabulary.ADMONITIONS, vocabulary.VERSION_NOTES, vocabulary.CONTAINERS
        return Body.PROSE if any(name in names for names in prose) else None

    def _change_scope(self, domain: str, kind: str, argument: str) -> None:
        if kind in ("currentmodule", "namespace", "program"):
            self.scope.modules[domain] = "" if argument in ("None", "NULL", "0") else argument
            self.fields["modules"] += [argument] * (kind == "currentmodule")
        elif kind == "namespace-push":
            self.scope.modules[f"{domain}:pushed"] = argument
        elif kind == "default-domain":
            self.scope.domain = argument.lower()
        elif kind == "default-role":
            self.default_role = argument.lower()
        elif kind == "role":
            name, _, base = argument.lower().rstrip(")").partition("(")
            self._own_roles[name.strip()] = base.strip() or "literal"

    def _add_objects(self, directive: Directive, domain: str, kind: str, is_shown: bool) -> None:
        options, defined = directive.options, list[Defined]()
        module = self._at(options["module"]) if "module" in options else None
        outer_module = self.scope.modules.get(domain, "")
        for signature in _LINE.finditer(self._text, *directive.argument):
            defined += self.scope.define(domain, kind, signature[0], module)
        self.scope.holder = self.scope.holder_within(defined)
        if domain == "py" and self.scope.modules.get(domain, "") != outer_module:
            self.fields["modules"].append(self.scope.modules[domain])
        # A directive that lacks its extension, or has an option that does, defines nothing.
        unknown = options.keys() - vocabulary.OBJECT_OPTIONS - {*self.settings.object_options}
        is_shown &= not unknown and (self.settings.has_autodoc or not kind.startswith("auto"))
        for role, name, fragment in defined if _UNINDEXED.isdisjoint(options) else ():
            self.labels.add_term(role, name, fragment if is_shown else "", directive.start)
            if kind in ("automodule", "autoclass", "autoexception"):
                self.labels.add("py:members", name)

    def _add_links(self, directive: Directive) -> None:
        name, options = directive.name, directive.options
        if name == "toctree":
            for entry in _LINE.finditer(self._text, *directive.body):
                self._add_menu_entry(entry.span(), "glob" in options)
        elif name in ("include", "literalinclude", "mdinclude"):
            self._add_include(directive)
        elif name in vocabulary.FILE_DIRECTIVES:
            self.document.links.append(self._link(directive.argument, "image"))
        elif name in ("raw", "csv-table") and "file" in options:
            self.fields["quotes"].append(self._at(options["file"]))
        elif name == "autosummary" and "toctree" in options:
            self.fields["generated"].append(self._at(options["toctree"]) or ".")
        elif "link" in options and "link-type" in options:
            role = self._at(options["link-type"])
            self.document.links.append(self._link(options["link"], role.replace("url", "href")))

    def _add_menu_entry(self, entry: Span, has_globs: bool) -> None:
        title, target = split_title(self._text, *entry)
        link = self._link(target, "toctree")
        if has_globs and not title and re.search(r"[*?\[]", link.target):
            self.fields["menu globs"].append(link.target)
        elif link.style != "url" and link.target != "self":
            self.fields["menu"].append(link.target)
            self.document.navigation.append(link)

    def _add_include(self, directive: Directive) -> None:
        link, options = self._link(directive.argument, "include"), directive.options
        if link.target.startswith("<"):  # One of Docutils' own files.
            return
        # A link would change a page that is shown as its source, or cut at some of its words.
        cuts = [self._at(options[name]).strip("\"'") for name in _CUTS if name in options]
        is_quoted = directive.name == "literalinclude" or "literal" in options or "code" in options
        is_cut = any(cut[:1].isalnum() and " " in cut for cut in cuts)
        self.fields["includes"] += [link.target] * (not is_quoted)
        self.fields["quotes"] += [link.target] * (is_quoted or is_cut)
        self.document.navigation.append(link)

    def _link(self, span: Span, role: str) -> Link:
        """A directive's argument or option that names a page or a file."""
        written = self._at(span)
        if "://" in written or written.startswith(("data:", "mailto:")):
            return Link(written, *span, span[1], span[1], "url", in_prose=False)
        style: LinkStyle = "path" if role in ("image", "href") else "reference"
        return Link(unescaped(written), *span, span[1], span[1], style, "", False, role)

    def _at(self, span: Span) -> str:
        return self._text[span[0] : span[1]].strip()
