"""The names that a page has besides its title: in its site's menu, and by its initials."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkwright.index.short_names import initialism_of, other_headings

FILLER = {"garden.md": "Plant the beans in spring.", "shop.md": "Buy bread and a new kettle."}
PAGES = {
    "kdt.md": "Splits space along one axis after another.\n",
    "guide.md": "# Guide\n\nKeep the points in a spatial tree to find the nearest.\n",
} | FILLER


def under(folder, pages):
    return {f"{folder}/{name}": text for name, text in pages.items()}


@pytest.mark.parametrize(
    ("settings", "folder"),
    [
        ({"mkdocs.yml": "nav:\n  - guide.md\n  - Data:\n    - Spatial tree: kdt.md\n"}, "docs"),
        (
            {
                "mkdocs.yml": "plugins: [literate-nav]\n",
                "docs/SUMMARY.md": "- [Guide](guide.md)\n- [Spatial `tree`](kdt.md)\n",
            },
            "docs",
        ),
        (
            {
                "book.toml": "",
                "src/SUMMARY.md": "- [Guide](guide.md)\n- [Spatial *tree*](./kdt.md)\n",
            },
            "src",
        ),
    ],
)
def test_a_page_with_no_title_has_its_menus(vault, settings, folder):
    [link] = vault(settings | under(folder, PAGES)).suggest(f"{folder}/guide.md")
    assert (link.anchor, link.target) == ("spatial tree", f"{folder}/kdt.md")
    assert link.title == "Spatial tree"


def test_a_sections_label_names_its_front_page(vault):
    pages = {"trees/index.md": PAGES["kdt.md"], "guide.md": PAGES["guide.md"]} | FILLER
    nav = "nav:\n  - guide.md\n  - Spatial tree:\n    - trees/index.md\n"
    [link] = vault({"mkdocs.yml": nav} | under("docs", pages)).suggest("docs/guide.md")
    assert (link.anchor, link.target) == ("spatial tree", "docs/trees/index.md")


def test_a_label_that_several_pages_have_names_none(vault):
    nav = "nav:\n  - A:\n    - Spatial tree: kdt.md\n  - B:\n    - Spatial tree: shop.md\n"
    assert vault({"mkdocs.yml": nav} | under("docs", PAGES)).suggest("docs/guide.md") == []


@pytest.mark.parametrize("field", ["linkTitle", "sidebar_label", "short-title"])
def test_a_short_title_in_front_matter_is_a_name_but_not_the_title(vault, field):
    page = f"---\ntitle: Splitting space\n{field}: Spatial tree\n---\n{PAGES['kdt.md']}"
    [link] = vault(PAGES | {"kdt.md": page}).suggest("guide.md")
    assert (link.anchor, link.title) == ("spatial tree", "Splitting space")


@pytest.mark.parametrize(
    ("name", "text", "short"),
    [
        ("Multi-factor authentication", "Turn MFA on.", "MFA"),
        ("Multi-factor authentication", "Turn it on.", None),
        ("Multi-factor authentication", "Ask the AMFAR.", None),
        ("Virtual machine", "Two VMs share a host.", "VM"),
        ("Table of contents", "The TOC is made for you.", "TOC"),
        ("Bureau of Investigation", "The BI was founded.", "BI"),
        ("Transport Layer Security (TLS)", "", "TLS"),
        ("后缀自动机 (SAM)", "", "SAM"),
        ("Routing (SSR)", "SSR", None),
    ],
)
def test_initials_are_a_name_only_where_the_page_uses_them(name, text, short):
    assert initialism_of(name, text) == short


def test_initials_are_linked_in_capitals_only(vault):
    pages = {
        "sign-in.md": "# Single sign on\n\nWith SSO one password opens every service.\n",
        "capitals.md": "Staff reach the wiki through SSO from any desk.",
        "small.md": "Staff reach the wiki through sso from any desk.",
    }
    links = vault(FILLER | pages).suggest()
    assert [(link.source, link.anchor) for link in links] == [("capitals.md", "SSO")]


@pytest.mark.parametrize(
    ("heading", "others"),
    [
        ("FIDO (Fast Identity Online)", ["FIDO"]),
        ("JSX / TSX", ["JSX", "TSX"]),
        ("主定理（Master Theorem）", ["主定理"]),
        ("clock.advanceBy(ms)", []),
        ("Input/output", []),
    ],
)
def test_a_heading_has_the_names_beside_its_slash_or_before_its_aside(heading, others):
    assert other_headings(heading, "", 0) == others


@given(st.text("aB C()/（）é数", max_size=20), st.text("aB Cs.", max_size=20))
def test_any_other_heading_is_new_and_not_empty(heading, text):
    others = other_headings(heading, text, 0)
    assert all(others) and heading not in others and len(set(others)) == len(others)
