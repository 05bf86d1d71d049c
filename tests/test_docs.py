"""Every relative link in the README and the manual leads to a file, and to a heading if it names one."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def parse_page(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def list_links(page):
    """Return the address of every link and picture on the page."""
    tokens = [token for block in parse_page(page) for token in block.children or ()]
    return [token.attrs[name] for token in tokens for name in ("href", "src") if name in token.attrs]


def list_anchors(page):
    """Return the anchor that GitHub gives to each heading of the page."""
    tokens = parse_page(page)
    headings = [
        tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"
    ]
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    for link in list_links(page):
        parts = urlsplit(link)
        if parts.scheme:
            continue
        target = page.parent / unquote(parts.path) if parts.path else page
        assert target.exists(), f"{link} leads to no file."
        if parts.fragment:
            assert unquote(parts.fragment) in list_anchors(target), f"{link} leads to no heading."
